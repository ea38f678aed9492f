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
        lines = [
            *((it.stored.game.id if it.stored else "", it.message) for it in self.received),
            *((game, "there was nothing to decide, so your reply is signed.") for game in self.answered),
            *((game, "your turn is sent.") for game in self.sent),
        ]
        told = [about(game, text) for game, text in lines if not _is_in(text, notices)]
        told += dict.fromkeys(it.message for it in self.problems if not _is_in(it.message, notices))
        told += dict.fromkeys(self.notes)
        if not (lines or self.problems or self.notes):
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


def _is_in(text: str, notices: Sequence[Notice]) -> bool:
    return any(text.removeprefix(about(notice.game, "")) in notice.text for notice in notices)
