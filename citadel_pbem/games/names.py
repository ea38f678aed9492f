"""The window names a game by its kind, its opponent and the day that it started. The commands go by its id."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from ..errors import Refusal
from ..profile.profile import Profile
from .game import StoredGame
from .listing import Summary, summaries

# Not "Citadel game 3fa9c2d1": the player may have to look for that subject in their mail.
_MENTION = re.compile(r"(?<!Citadel )\b[Gg]ame ([0-9a-f]{8})\b")


class GameName(NamedTuple):
    kind: str
    opponent: str
    day: str

    def __str__(self) -> str:
        opponent = self.opponent
        if len(opponent) > 30:
            opponent = f"{opponent[:30]}…"
            if opponent.count("“") > opponent.count("”"):
                opponent += "”"
        return f"{self.kind} with {opponent} ({self.day})" if self.day else f"{self.kind} with {opponent}"


def game_names(games: Sequence[Summary]) -> dict[str, GameName]:
    """By id. Games that would share a name get the time of day too, and a number if that is not enough."""
    this_year = datetime.now(UTC).astimezone().year
    names = {game.game: GameName(game.kind or "A game", game.title, _day(game.started, this_year)) for game in games}
    games_per_name = Counter(names.values())
    namesakes = [game for game in games if games_per_name[names[game.game]] > 1 and game.started]
    times_used: Counter[GameName] = Counter()
    for game in sorted(namesakes, key=lambda game: (game.started, game.game)):
        name = names[game.game]
        name = name._replace(day=f"{name.day} {_local_time(game.started):%H:%M}")
        times_used[name] += 1
        if times_used[name] > 1:
            name = name._replace(day=f"{name.day} #{times_used[name]}")
        names[game.game] = name
    return names


def name_of(stored: StoredGame) -> str:
    title = stored.title()
    same_opponent = [summary for summary in summaries(stored.profile) if summary.title == title]
    return str(game_names(same_opponent).get(stored.game.id, title))


def with_game_names(profile: Profile, text: str) -> str:
    mentioned = set(_MENTION.findall(text))
    names = {}
    if mentioned:
        with suppress(Refusal):  # The message may be about this very trouble.
            names = {game_id[:8]: name for game_id, name in game_names(summaries(profile, update_cache=False)).items()}
    for short_id in mentioned & names.keys():  # A notice gives the opponent after the id, as the name would again.
        text = text.replace(f"{short_id} with {names[short_id].opponent}:", f"{short_id}:")
    return _MENTION.sub(lambda mention: str(names.get(mention[1], mention[0])), text)


def _day(time: str, this_year: int) -> str:
    if not time:
        return ""
    day = _local_time(time)
    return f"{day.day} {day:%b}" if day.year == this_year else f"{day.day} {day:%b} {day.year}"


@lru_cache(maxsize=2048)  # Home asks twice for each game, at every visit.
def _local_time(time: str) -> datetime:
    moment = datetime.fromisoformat(time)
    with suppress(OverflowError, OSError, ValueError):  # A signed time can be of any year.
        return moment.astimezone()
    return moment
