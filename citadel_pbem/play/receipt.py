"""What an arrival has come to: taken, refused for good, or waiting for something that is named."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from ..chain.verdict import Verdict
from ..profile.waits import Wait
from .briefing import Briefing, briefing
from .stored_game import StoredGame


class Source(Enum):
    PLAYER = auto()  # opened, pasted or dropped
    MAIL = auto()  # the only one that may be answered automatically
    DOWNLOADS = auto()  # noticed there, with nobody asking


class Receipt(NamedTuple):
    verdict: Verdict
    message: str
    relation: Literal["new", "known", "fork"] | None = None
    stored: StoredGame | None = None
    may_switch: bool = False
    briefing: Briefing | None = None
    wait: Wait | None = None  # if it may be of use later
    is_news: bool = True  # It is not, if the profile held all of it before, or has gone past it.

    def with_briefing(self) -> "Receipt":
        stored = self.stored
        if stored and (self.relation == "new" or (self.relation == "known" and stored.state.seen < stored.turns)):
            return self._replace(briefing=briefing(stored))
        return self

    def report(self) -> dict[str, Any]:
        """The documented JSON keys."""
        more = {"relation": self.relation, "briefing": self.briefing and self.briefing.text()}
        return self.verdict.report() | {"message": self.message} | {key: it for key, it in more.items() if it}


def most_telling(receipts: Sequence[Receipt]) -> Receipt:
    """Of several, the one to report: a cheat, a fork, or else the last that changed anything or could not."""
    order = ("illegal", "fork", "new", "valid", "newer", "damaged", "known")
    return min(reversed(receipts), key=lambda receipt: order.index(receipt.relation or receipt.verdict.kind))


def first_wait(receipts: Sequence[Receipt]) -> Wait | None:
    """When it is over, the whole arrival is read again, and any other wait shows then."""
    return next((receipt.wait for receipt in receipts if receipt.wait), None)
