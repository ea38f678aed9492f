"""What one round of the mail account has done."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..errors import Refusal
from .notices import Notice
from .receipt import Receipt


@dataclass
class Round:
    received: list[Receipt] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    sent: list[str] = field(default_factory=list)
    problems: list[Refusal] = field(default_factory=list)  # only those of this round
    notes: list[str] = field(default_factory=list)  # neither a turn nor trouble

    def lines(self, notices: Sequence[Notice]) -> list[str]:
        """What it did, and then the notices. What a notice says is not said twice."""
        told = [_line(receipt) for receipt in self.received if not _has_a_notice(receipt, notices)]
        told += [about(game, "there was nothing to decide, so your reply is signed.") for game in self.answered]
        told += [about(game, "your turn is sent.") for game in self.sent]
        told += dict.fromkeys(it.message for it in self.problems if not _is_in(it.message, notices))
        told += dict.fromkeys(self.notes)
        if not (self.received or self.answered or self.sent or self.problems or self.notes):
            told.append("There is no new turn, and nothing to send.")
        return [*told, *(notice.message for notice in notices)]

    @contextmanager
    def reporting_refusals(self, game_id: str = "") -> Iterator[None]:
        """Trouble in here is reported, and blocks nothing else."""
        try:
            yield
        except Refusal as refusal:
            self.problems.append(Refusal(refusal.code, about(game_id, refusal.message)))


def about(game_id: str, text: str) -> str:
    return f"Game {game_id[:8]}: {text}" if game_id else text


def _line(receipt: Receipt) -> str:
    return about(receipt.stored.game.id if receipt.stored else "", receipt.message)


def _has_a_notice(receipt: Receipt, notices: Sequence[Notice]) -> bool:
    short = receipt.verdict.unjoined  # The notice of such a turn has words of its own.
    if short and any(notice.game == short.game_id and notice.kind == short.code for notice in notices):
        return True
    return _is_in(receipt.message, notices)


def _is_in(text: str, notices: Sequence[Notice]) -> bool:
    return any(text.removeprefix(about(notice.game, "")) in notice.text for notice in notices)
