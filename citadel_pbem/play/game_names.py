"""What the window calls a game: its kind, its opponent and the day it started. The commands go by its id."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from ..errors import Refusal
from ..profile.home import Profile
from .listing import Summary, summaries
from .stored_game import StoredGame

_LONGEST_OPPONENT = 30
# "Citadel game 3fa9c2d1" is the subject of its emails, which the player may have to look for.
_MENTION = re.compile(r"(?<!Citadel )\b[Gg]ame ([0-9a-f]{8})\b")


class GameName(NamedTuple):
    kind: str
    opponent: str
    day: str

    def __str__(self) -> str:
        opponent = self.opponent
        if len(opponent) > _LONGEST_OPPONENT:
            opponent = f"{opponent[:_LONGEST_OPPONENT]}…"
            if opponent.count("“") > opponent.count("”"):
                opponent += "”"
        name = f"{self.kind} with {opponent}"
        return f"{name} ({self.day})" if self.day else name


def game_names(games: Sequence[Summary]) -> dict[str, GameName]:
    """By id. Games that would share a name have the time of day too, and a number if that is not enough."""
    this_year = datetime.now(UTC).astimezone().year
    names = {game.game: GameName(game.kind or "A game", game.title, _day(game.started, this_year)) for game in games}
    shared = Counter(names.values())
    taken: Counter[GameName] = Counter()
    twins = [game for game in games if shared[names[game.game]] > 1 and game.started]
    for game in sorted(twins, key=lambda it: (it.started, it.game)):
        name = names[game.game]
        name = name._replace(day=f"{name.day} {_local(game.started):%H:%M}")
        taken[name] += 1
        names[game.game] = name if taken[name] == 1 else name._replace(day=f"{name.day} #{taken[name]}")
    return names


def name_of(stored: StoredGame) -> str:
    title = stored.title()
    games = [it for it in summaries(stored.profile) if it.title == title]
    return str(game_names(games).get(stored.game.id, title))


def with_game_names(profile: Profile, text: str) -> str:
    """The same message, with each of the profile's games named in place of its id."""
    if not _MENTION.search(text):
        return text
    try:
        games = summaries(profile)
    except Refusal:  # The message may be about just that.
        return text
    names = {game_id[:8]: name for game_id, name in game_names(games).items()}
    for start in set(_MENTION.findall(text)) & names.keys():  # A notice gives the opponent after the id.
        text = text.replace(f"{start} with {names[start].opponent}:", f"{start}:")
    return _MENTION.sub(lambda mention: str(names.get(mention[1], mention[0])), text)


def _day(time: str, this_year: int) -> str:
    if not time:
        return ""
    day = _local(time)
    if day.year == this_year:
        return f"{day.day} {day:%b}"
    return f"{day.day} {day:%b} {day.year}"


@lru_cache(maxsize=2048)  # Home asks twice for each game, at every visit.
def _local(time: str) -> datetime:
    moment = datetime.fromisoformat(time)
    with suppress(OverflowError, OSError, ValueError):  # A signed time can be of any year.
        return moment.astimezone()
    return moment
