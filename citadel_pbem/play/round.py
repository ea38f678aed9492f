"""This module holds the record of what one round of mail has done, and puts that into words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..errors import Refusal
from ..mail.account import refuses_password
from .notices import Notice
from .receipt import Receipt


@dataclass
class MailRound:
    """A `MailRound` collects what one round of mail has received, answered and sent, and what went wrong."""

    received: list[Receipt] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)  # the ids of the games in which it signed a reply
    sent: list[str] = field(default_factory=list)  # the ids of the games whose turn it sent
    problems: list[Refusal] = field(default_factory=list)  # only those of this round
    notes: list[str] = field(default_factory=list)  # neither a turn nor trouble

    def lines(self, notices: Sequence[Notice]) -> list[str]:
        """Returns lines that say what the round did, and then the notices. What a notice says is not said twice."""
        notice_lines = [notice.message for notice in notices]
        if not (self.received or self.answered or self.sent or self.problems or self.notes):
            return ["There is no new turn, and nothing to send.", *notice_lines]
        lines = []
        for receipt in self.received:
            if not _has_a_notice(receipt, notices):
                lines.append(about_game(receipt.stored.game.id if receipt.stored else "", receipt.message))
        for game_id in self.answered:
            lines.append(about_game(game_id, "there was nothing to decide, so your reply is signed."))
        for game_id in self.sent:
            lines.append(about_game(game_id, "your turn is sent."))
        problems = dict.fromkeys(problem.message for problem in self.problems)
        lines += [problem for problem in problems if not _is_said_by_a_notice(problem, notices)]
        lines += dict.fromkeys(self.notes)
        return lines + notice_lines

    def password_refusal(self) -> Refusal | None:
        """Returns the first problem that is a refusal of the password, or None if there is none."""
        for problem in self.problems:
            if refuses_password(problem):
                return problem
        return None

    @contextmanager
    def reporting_refusals(self, game_id: str = "") -> Iterator[None]:
        """Adds a Refusal from within the block to the problems, so that it holds up nothing else."""
        try:
            yield
        except Refusal as refusal:
            self.problems.append(Refusal(refusal.code, about_game(game_id, refusal.message)))


def about_game(game_id: str, text: str) -> str:
    """Returns the text with the game's short id in front, or as it is if no game is given."""
    return f"Game {game_id[:8]}: {text}" if game_id else text


def _has_a_notice(receipt: Receipt, notices: Sequence[Notice]) -> bool:
    """Returns whether one of the notices tells what the receipt does."""
    short_turn = receipt.verdict.unjoined  # The notice of such a turn has words of its own.
    if short_turn and any(notice.game == short_turn.game_id and notice.kind == short_turn.code for notice in notices):
        return True
    return _is_said_by_a_notice(receipt.message, notices)


def _is_said_by_a_notice(text: str, notices: Sequence[Notice]) -> bool:
    """Returns whether one of the notices holds the text, apart from the game's id in front of it."""
    for notice in notices:
        game_prefix = about_game(notice.game, "")
        if text.removeprefix(game_prefix) in notice.text:
            return True
    return False
