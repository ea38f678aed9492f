"""This module says which step a game needs from its player now."""

from enum import Enum, auto

from .stored_game import StoredGame, draft_file


class Step(Enum):
    """A `Step` is what the player is to do next in a game."""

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
    """Returns the step that the game needs now. An invitation that has `just_arrived` is shown even if it is begun."""
    if stored.illegal_turn or stored.behind or stored.secret_lost:
        return Step.LOOK
    if stored.last_is_own or stored.in_outbox:
        return _step_after_own_turn(stored)
    match stored.due:
        case "setup" | "roster":
            return _step_of_first_turn(stored, just_arrived)
        case "orders":
            return Step.ORDERS
        case "reply":
            return Step.REPLY
        case "closing":
            return Step.CLOSING
        case _:
            return Step.LOOK


def _step_after_own_turn(stored: StoredGame) -> Step:
    if not stored.is_practice:
        return Step.SEND
    return Step.COMPUTER if stored.game.to_move else Step.LOOK


def _step_of_first_turn(stored: StoredGame, just_arrived: bool) -> Step:
    """Returns the step for a player whose set-up or party is due, which depends on how far their draft has got."""
    draft = draft_file(stored).draft
    if draft.roster_done:
        return Step.ORDERS
    is_begun = draft.setup is not None or draft.heroes is not None
    if not stored.is_practice and (just_arrived or not is_begun):
        return Step.INVITATION
    return Step.SETUP if stored.due == "setup" else Step.ROSTER
