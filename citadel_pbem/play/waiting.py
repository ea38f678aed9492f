"""When a turn that could not be used is worth trying again, whether it lies in the inbox or in Downloads."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from .. import __version__
from ..chain.turns import NEWEST_VERSION
from ..profile.home import Profile
from ..profile.waits import Cause, Wait
from .listing import Summary, games_not_joined, summaries

Key = TypeVar("Key")

THIS_PROGRAM = f"{__version__}, which reads version {NEWEST_VERSION}"


def no_longer_waiting(profile: Profile, waits: Mapping[Key, Wait]) -> Iterator[Key]:
    """Gives one at a time and then looks again, since taking a turn may end another's wait, or use up the room."""
    tried: set[tuple[Key, Wait]] = set()
    while waits:
        games = summaries(profile)
        over = [(key, wait) for key, wait in waits.items() if (key, wait) not in tried and _is_over(wait, games)]
        if not over:
            return
        key, wait = min(over, key=lambda it: not it[1].from_friend)
        tried.add((key, wait))
        yield key


def _is_over(wait: Wait, games: list[Summary]) -> bool:
    copy = next((summary for summary in games if summary.game == wait.game), None)
    match wait.cause:
        case Cause.UPDATE:
            return wait.seen != THIS_PROGRAM
        case Cause.EARLIER_TURNS:
            return copy is not None and copy.turns >= wait.needs
        case Cause.OTHER_COPY:
            return copy is not None and copy.newest not in ("", wait.seen)
        case Cause.ROOM:
            return copy is not None or games_not_joined(games) < wait.needs
