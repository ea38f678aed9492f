"""A receipt says what became of an arrival: it was taken, it was refused for good, or it waits for something."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from ..chain.verdict import Verdict
from ..profile.waits import Wait
from .briefing import Briefing, briefing
from .stored_game import StoredGame

# How legal turns compare with the profile's copy: they go beyond it, are all in it, or differ from it.
Relation = Literal["new", "known", "fork"]

_MOST_IMPORTANT_FIRST = ("illegal", "fork", "new", "valid", "newer", "damaged", "known")


class Source(Enum):
    """A `Source` says by which way an arrival came."""

    PLAYER = auto()  # opened, pasted or dropped
    MAIL = auto()  # the only one that may be answered automatically
    DOWNLOADS = auto()  # noticed there, with nobody asking


class Receipt(NamedTuple):
    """A `Receipt` says what one verdict means for this profile, and holds all that the player must be told."""

    verdict: Verdict
    message: str
    relation: Relation | None = None
    stored: StoredGame | None = None  # the profile's copy afterwards, unless the arrival could not be used
    offers_switch: bool = False  # It is another person's answer to the invitation, so the player must choose.
    briefing: Briefing | None = None
    wait: Wait | None = None  # what it waits for, if it may be of use later
    is_news: bool = True  # It is not, if the profile held all of it before, or has gone past it.

    def with_briefing(self) -> "Receipt":
        """Returns the receipt with its game's briefing added, if the turn is new or the player has yet to see it."""
        stored = self.stored
        if stored is None:
            return self
        is_known_but_unseen = self.relation == "known" and stored.state.seen < stored.turns
        if self.relation == "new" or is_known_but_unseen:
            return self._replace(briefing=briefing(stored))
        return self

    def report(self) -> dict[str, Any]:
        """Returns the receipt under its documented JSON keys."""
        report = self.verdict.report() | {"message": self.message}
        if self.relation:
            report["relation"] = self.relation
        briefing_text = self.briefing.text() if self.briefing else ""
        if briefing_text:
            report["briefing"] = briefing_text
        return report


def most_important(receipts: Sequence[Receipt]) -> Receipt:
    """Returns the one receipt to report: a cheat, a fork, or else the last that changed anything or could not."""
    return min(reversed(receipts), key=lambda it: _MOST_IMPORTANT_FIRST.index(it.relation or it.verdict.kind))


def first_wait(receipts: Sequence[Receipt]) -> Wait | None:
    """One wait is enough: when it is over, the whole arrival is read again, and any other shows then."""
    return next((receipt.wait for receipt in receipts if receipt.wait), None)
