"""Which step a game needs from its player now."""

from enum import Enum, auto

from .stored_game import StoredGame, draft_file


class Step(Enum):
    INVITATION = auto()  # read who it is and on what terms
    SETUP = auto()
    ROSTER = auto()
    ORDERS = auto()
    REPLY = auto()  # Evil has nothing to decide
    CLOSING = auto()
    COMPUTER = auto()  # the practice player's move
    SEND = auto()  # the newest turn is the player's own: send it, or wait
    LOOK = auto()  # it is over, forfeited, or other people's


def step_for(stored: StoredGame, just_arrived: bool = False) -> Step:
    if stored.illegal_turn or stored.behind or stored.secret_lost:
        return Step.LOOK
    if stored.last_is_own:
        return Step.SEND if not stored.is_practice else Step.COMPUTER if stored.game.to_move else Step.LOOK
    if stored.due in ("setup", "roster"):
        draft = draft_file(stored).draft
        if draft.roster_done:
            return Step.ORDERS
        begun = draft.setup is not None or draft.heroes is not None
        if not stored.is_practice and (just_arrived or not begun):
            return Step.INVITATION
        return Step.SETUP if stored.due == "setup" else Step.ROSTER
    return {"orders": Step.ORDERS, "reply": Step.REPLY, "closing": Step.CLOSING}.get(stored.due or "", Step.LOOK)
