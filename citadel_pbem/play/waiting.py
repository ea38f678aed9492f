"""This module says when a turn that could not be used, in the inbox or in Downloads, is worth trying again."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from .. import __version__
from ..chain.turns import NEWEST_VERSION
from ..profile.home import Profile
from ..profile.waits import Cause, Wait
from .listing import Summary, count_not_joined, summaries

Key = TypeVar("Key")  # an email's UID, or a file's mark

THIS_PROGRAM = f"{__version__}, which reads version {NEWEST_VERSION}"


def no_longer_waiting(profile: Profile, waits: Mapping[Key, Wait]) -> Iterator[Key]:
    """Yields the key of each wait that is over, those from friends first.

    After each key it looks at `waits` and the profile again, since taking a turn may end another's wait, or use up
    the room.
    """
    tried: set[tuple[Key, Wait]] = set()
    while waits:
        games = summaries(profile)
        ready = [key for key, wait in waits.items() if (key, wait) not in tried and _is_over(wait, games)]
        if not ready:
            return
        from_friends = [key for key in ready if waits[key].from_friend]
        key = from_friends[0] if from_friends else ready[0]
        tried.add((key, waits[key]))
        yield key


def _is_over(wait: Wait, games: list[Summary]) -> bool:
    """Returns whether what the wait names has come about, going by the profile's games."""
    copy = next((summary for summary in games if summary.game == wait.game), None)
    match wait.cause:
        case Cause.UPDATE:
            return wait.seen != THIS_PROGRAM
        case Cause.EARLIER_TURNS:
            return copy is not None and copy.turns >= wait.needs
        case Cause.OTHER_COPY:  # A damaged copy has no newest turn.
            return copy is not None and copy.newest not in ("", wait.seen)
        case Cause.ROOM:
            return copy is not None or count_not_joined(games) < wait.needs
