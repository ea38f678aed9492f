"""The window names a game by its kind, its opponent and the day that it started. The commands go by its id."""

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

_LONGEST_OPPONENT = 30  # characters
# It finds "game 3fa9c2d1", but not "Citadel game 3fa9c2d1": the player may have to look for that subject in their mail.
_MENTION = re.compile(r"(?<!Citadel )\b[Gg]ame ([0-9a-f]{8})\b")


class GameName(NamedTuple):
    """A `GameName` holds the parts of a name such as Hunt with “Kim” (25 Dec)."""

    kind: str
    opponent: str
    day: str

    def __str__(self) -> str:
        name = f"{self.kind} with {_shortened(self.opponent)}"
        return f"{name} ({self.day})" if self.day else name


def _shortened(opponent: str) -> str:
    """Returns the opponent's name, cut short if it is long. A quotation mark that the cut leaves open is closed."""
    if len(opponent) <= _LONGEST_OPPONENT:
        return opponent
    short = f"{opponent[:_LONGEST_OPPONENT]}…"
    if short.count("“") > short.count("”"):
        short += "”"
    return short


def game_names(games: Sequence[Summary]) -> dict[str, GameName]:
    """Returns a name for each game, by its id.

    Games that would share a name get the time of day too, and a number if that is not enough.
    """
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
    """Returns the name that the window shows for this game."""
    title = stored.title()
    same_opponent = [summary for summary in summaries(stored.profile) if summary.title == title]
    return str(game_names(same_opponent).get(stored.game.id, title))


def with_game_names(profile: Profile, text: str) -> str:
    """Returns the message with each of the profile's games named in place of its id."""
    mentioned_ids = set(_MENTION.findall(text))
    if not mentioned_ids:
        return text
    try:
        games = summaries(profile, update_cache=False)
    except Refusal:  # The message may be about this very trouble.
        return text
    names = {game_id[:8]: name for game_id, name in game_names(games).items()}
    for short_id in mentioned_ids & names.keys():
        # A notice gives the opponent after the id, and the name would give them again.
        text = text.replace(f"{short_id} with {names[short_id].opponent}:", f"{short_id}:")

    def name_or_unchanged(mention: re.Match[str]) -> str:
        short_id = mention[1]
        return str(names[short_id]) if short_id in names else mention[0]

    return _MENTION.sub(name_or_unchanged, text)


def _day(time: str, this_year: int) -> str:
    """Returns the local day of a signed time, such as "25 Dec", with its year unless that is this year."""
    if not time:
        return ""
    day = _local_time(time)
    if day.year == this_year:
        return f"{day.day} {day:%b}"
    return f"{day.day} {day:%b} {day.year}"


@lru_cache(maxsize=2048)  # Home asks twice for each game, at every visit.
def _local_time(time: str) -> datetime:
    """Returns a signed time in this computer's time zone, or unchanged if the system cannot convert it."""
    moment = datetime.fromisoformat(time)
    with suppress(OverflowError, OSError, ValueError):  # A signed time can be of any year.
        return moment.astimezone()
    return moment
