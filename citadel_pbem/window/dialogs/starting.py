"""This module starts a new game or a practice game, from whichever screen asks for one."""

from ...games.game import StoredGame
from ...games.practice import Practice
from ...games.signing import invite
from ...rules.terms import Terms
from ...rules.values import Side
from ..screen import Shell
from .signing import sign_with


def start_practice(app: Shell, side: Side, terms: Terms, skill: str) -> None:
    """Starts a game against the computer, with the player on `side`, and shows it."""
    app.jobs.run("Setting up…", lambda _: Practice(app.profile).start(side, terms, skill), app.show_game)


def start_invitation(
    app: Shell, side: Side, terms: Terms, address: str, comment: str = "", rematch_of: str = "", friend: str = ""
) -> None:
    """Begins an invitation. Good's is signed and sent at once, and Evil goes on to build the citadel.

    `rematch_of` is the id of the game before, and `friend` is the name of a past opponent.
    """

    def attempt(confirmed: tuple[str, ...]) -> StoredGame | None:
        return invite(app.profile, side, terms, address, comment, rematch_of, confirmed, friend)

    sign_with(app, attempt)
