"""This module signs a turn from any screen, and puts to the player whatever caution that raises."""

from collections.abc import Callable
from typing import NamedTuple

from ...chain.seat import Decision
from ...errors import Caution
from ...games import signing
from ...games.game import StoredGame
from ...games.sending import WAYS, usual_way
from ...games.signing import UNSIGNED_INVITATION
from ..screen import Shell
from ..widgets.dialog import confirm
from ..widgets.jobs import Progress


class _Question(NamedTuple):
    """A `_Question` words the dialog for one caution."""

    title: str
    yes: str  # the button that signs all the same


_QUESTIONS = {
    signing.CONFIRM_NEWEST: _Question("Have you answered this before?", "I have not: sign here"),
    signing.GIVES_CITADEL_AWAY: _Question("Give your citadel away?", "Sign it anyway"),
    UNSIGNED_INVITATION: _Question("Replace your unsigned invitation?", "Replace it"),
}


def sign_and_send(app: Shell, stored: StoredGame, decision: Decision) -> None:
    """Signs the decision as the game's next turn, shows the game, and sends the turn."""
    sign_with(app, lambda confirmed: signing.sign(stored, decision, confirmed))


def sign_with(
    app: Shell, attempt: Callable[[tuple[str, ...]], StoredGame | None], confirmed: tuple[str, ...] = ()
) -> None:
    """Signs a turn by calling `attempt` in the background, shows the game, and sends the turn.

    `attempt` is given the codes of the cautions that the player has confirmed, and is called again after each one.
    If it returns None, it has begun an invitation whose citadel is still to be built.
    """

    def try_signing(_: Progress) -> StoredGame | Caution | None:
        try:
            return attempt(confirmed)
        except Caution as caution:
            return caution

    def show_outcome(outcome: StoredGame | Caution | None) -> None:
        if isinstance(outcome, Caution):
            question = _QUESTIONS[outcome.code]
            now_confirmed = (*confirmed, outcome.code)
            confirm(app, question.title, outcome.message, question.yes, lambda: sign_with(app, attempt, now_confirmed))
        elif outcome:
            app.show_game(outcome, just_signed=True)
        else:
            app.begin_first_turn(None)

    app.jobs.run("Signing…", try_signing, show_outcome)


def sign_label(app: Shell, stored: StoredGame | None, turn_name: str = "") -> str:
    """Returns the words for a button that signs. They promise only what the remembered way of sending will do."""
    if stored and stored.is_practice:
        return f"Sign and play {turn_name}".strip()
    way = usual_way(app.profile)
    if not way:
        return f"Sign {turn_name or 'the turn'}"
    return f"Sign and {WAYS[way].verb} {turn_name}".strip()
