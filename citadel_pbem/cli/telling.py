"""A game's next step and notices, in the words of the command line."""

from collections.abc import Sequence
from typing import Any

from ..play.notices import Notice
from ..play.receipt import Receipt
from ..play.stored_game import Forfeit, StoredGame, reloaded

_NOTHING_TO_DECIDE = "There is nothing to decide, so play --out FILE is all it takes."
_NEXT_STEP = {
    "setup": "Give your set-up with play --setup FILE, or let play --auto make one.",
    "roster": "Give your heroes and first orders with play --orders FILE, or use play --auto.",
    "orders": "Give your orders with play --orders FILE, or use play --auto or play --resign.",
    "reply": _NOTHING_TO_DECIDE,
    "closing": _NOTHING_TO_DECIDE,
}


def next_step(stored: StoredGame) -> str:
    if stored.illegal_turn:
        return "To play on, use game --play-on." * (stored.forfeit is Forfeit.LEGAL_TURN_OFFERED)
    if stored.in_outbox:
        return f"Turn {stored.turns} is not known to be sent. The export command writes it again."
    waking = stored.due == "orders" and stored.side == "evil" and bool(stored.game.terms.wakes)
    return _NEXT_STEP.get(stored.due or "", "") + ' Orders may hold "wake": [SQUARE], and {} is a pass.' * waking


def news_and_next_step(receipt: Receipt) -> str:
    if not (receipt.briefing and receipt.stored):
        return ""
    now = reloaded(receipt.stored)  # It may have been answered since.
    return "\n\n".join(filter(None, [receipt.briefing.text(), next_step(now)]))


def notices_text(notices: Sequence[Notice]) -> str:
    return "\n".join(notice.message for notice in notices)


def notices_keys(notices: Sequence[Notice]) -> dict[str, Any]:
    return {"notices": [notice.report() for notice in notices]}
