"""This module words a game's news, next step and notices for the command line."""

from collections.abc import Sequence
from typing import Any

from ..chain.seat import Due
from ..play.notices import Notice
from ..play.receipt import Receipt
from ..play.stored_game import StoredGame, reloaded
from .output import paragraphs

_NOTHING_TO_DECIDE = "There is nothing to decide, so play --out FILE is all it takes."
_NEXT_STEP: dict[Due, str] = {
    "setup": "Give your set-up with play --setup FILE, or let play --auto make one.",
    "roster": "Give your heroes and first orders with play --orders FILE, or use play --auto.",
    "orders": "Give your orders with play --orders FILE, or use play --auto or play --resign.",
    "reply": _NOTHING_TO_DECIDE,
    "closing": _NOTHING_TO_DECIDE,
}


def next_step(stored: StoredGame) -> str:
    """Returns a sentence on which command to run next in this game, or "" if there is nothing to do."""
    if stored.illegal_turn:
        return "To play on, use game --play-on." if stored.offered_turn else ""
    if stored.must_send_again:
        return f"Turn {stored.turns} needs sending again. The export command writes it."
    if stored.in_outbox:
        return f"Turn {stored.turns} is not known to be sent. The export command writes it again."
    if not stored.due:
        return ""
    step = _NEXT_STEP[stored.due]
    if stored.due == "orders" and stored.side == "evil" and stored.game.terms.wakes:
        step += ' Orders may hold "wake": [SQUARE], and {} is a pass.'
    return step


def news_and_next_step(receipt: Receipt) -> str:
    """Returns the briefing on a turn that has arrived, and then the next step. It is "" if the turn is no news."""
    if not (receipt.briefing and receipt.stored):
        return ""
    stored = reloaded(receipt.stored)  # The turn may have been answered since.
    return paragraphs(receipt.briefing.text(), next_step(stored))


def notices_text(notices: Sequence[Notice]) -> str:
    return "\n".join(notice.message for notice in notices)


def notices_keys(notices: Sequence[Notice]) -> dict[str, Any]:
    return {"notices": [notice.report() for notice in notices]}
