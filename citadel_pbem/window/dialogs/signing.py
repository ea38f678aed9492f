"""Signing from any screen. Whatever caution it raises is put to the player."""

from collections.abc import Callable

from ...chain.seat import Decision
from ...errors import Caution
from ...play import signing
from ...play.inviting import UNSIGNED_INVITATION
from ...play.sending import Way, usual_way
from ...play.stored_game import StoredGame
from ..screen import Shell
from ..widgets.dialog import confirm
from ..widgets.jobs import Progress

_QUESTIONS = {
    signing.CONFIRM_NEWEST: ("Have you answered this before?", "I have not: sign here"),
    signing.LAYOUT_USED: ("Use this layout again?", "Use it anyway"),
    UNSIGNED_INVITATION: ("Replace your unsigned invitation?", "Replace it"),
}


def sign(app: Shell, stored: StoredGame, decision: Decision) -> None:
    sign_with(app, lambda confirmed: signing.sign(stored, decision, confirmed))


def sign_with(
    app: Shell, attempt: Callable[[tuple[str, ...]], StoredGame | None], confirmed: tuple[str, ...] = ()
) -> None:
    """An attempt that returns None has begun an invitation whose citadel is still to be built."""

    def work(_: Progress) -> StoredGame | Caution | None:
        try:
            return attempt(confirmed)
        except Caution as caution:
            return caution

    def done(result: StoredGame | Caution | None) -> None:
        if isinstance(result, Caution):
            title, yes = _QUESTIONS[result.code]
            confirm(app, title, result.message, yes, lambda: sign_with(app, attempt, (*confirmed, result.code)))
        elif result:
            app.show_game(result, just_signed=True)
        else:
            app.begin_first_turn(None)

    app.jobs.run("Signing…", work, done)


def sign_label(app: Shell, stored: StoredGame | None, what: str = "") -> str:
    """It promises only what the remembered way of sending will do."""
    if stored and stored.is_practice:
        return f"Sign and play {what}".strip()
    if not (way := usual_way(app.profile)):
        return f"Sign {what or 'the turn'}"
    then = {Way.FILE: "save", Way.TEXT: "copy", Way.ACCOUNT: "send"}.get(way, "email")
    return f"Sign and {then} {what}".strip()
