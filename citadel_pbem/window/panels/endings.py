"""This module holds the panels for a turn with nothing to decide and for a finished game, and asks about resigning."""

import tkinter as tk
from functools import partial

from ...chain.seat import Decision
from ...games.game import StoredGame, draft_file, load
from ...games.opponents import rematch_offers, score_sentence
from ...games.signing import resign
from ...rules.values import Side, other
from ..dialogs.receipts import ask_to_play_on
from ..dialogs.signing import sign_and_send, sign_label, sign_with
from ..dialogs.starting import start_invitation, start_practice
from ..screen import Shell
from ..widgets.controls import Command, button, field, label, row
from ..widgets.dialog import confirm

_WHAT_PLAYING_ON_DOES = "The illegal turn is set aside, and the game goes on as if it had not been sent."


def add_reply_panel(app: Shell, parent: tk.Misc, stored: StoredGame) -> Command:
    """Adds the panel for an empty reply or a closing turn, and returns the command that signs the turn."""
    px = app.theme.px
    file = draft_file(stored)
    if stored.due == "closing":
        turn_name = "the closing turn"
        _add_result(app, parent, stored)
        effect = "shows Good the whole citadel" if stored.side == "evil" else "asks Evil to show the citadel"
        label(parent, f"Your closing turn {effect}.", "Quiet.TLabel")
    else:
        turn_name = "the reply"
        label(parent, "Nothing to decide", "Heading.TLabel", pady=(px(8), 0))
        label(parent, "No minion is awake, so none can reach a hero. Your reply shows Good what any search has found.")
    comment = field(parent, app.theme, "A comment (optional)", file.draft.comment)
    comment.bind("<KeyRelease>", lambda _: file.change(comment=comment.get()))

    def sign_turn() -> None:
        sign_and_send(app, stored, Decision(comment=comment.get()))

    button(parent, sign_label(app, stored, turn_name), sign_turn, "Main.TButton", fill="x", pady=(px(8), 0))
    return sign_turn


def add_end_panel(app: Shell, parent: tk.Misc, stored: StoredGame, still_to_send: bool) -> None:
    """Adds the result of a finished game, and a player's buttons for a rematch or for playing on.

    With `still_to_send`, the last turn is the player's own, and the buttons are left to the panel that sends it.
    """
    if stored.winner:
        _add_result(app, parent, stored)
    if not stored.side or still_to_send:
        return
    buttons = row(parent, pady=(app.theme.px(6), 0))
    add_rematch_button(app, buttons, stored)
    if stored.illegal_turn and (stored.offered_turn or stored.due):
        button(buttons, "Play on anyway…", partial(ask_to_play_on, app, stored, _WHAT_PLAYING_ON_DOES), side="left")
    elif stored.illegal_turn:
        label(parent, "To play on, ask for a legal turn in its place.", "Quiet.TLabel", pady=app.theme.px(4))


def _add_result(app: Shell, parent: tk.Misc, stored: StoredGame) -> None:
    is_proven = stored.game.audit or stored.illegal_turn
    if stored.known_winner == "evil" and stored.side != "evil" and not is_proven:
        label(parent, "That is unconfirmed until Evil shows the set-up.")
    label(parent, score_sentence(stored), "Quiet.TLabel", pady=(app.theme.px(8), 0))


def add_rematch_button(app: Shell, parent: tk.Misc, stored: StoredGame) -> None:
    """Adds the button that starts a rematch with the sides swapped, or goes to one that has been offered."""
    assert stored.side
    new_side = other(stored.side)
    if offered := rematch_offers(stored, stored.game.id):
        rematch = button(parent, "Go to the rematch", lambda: app.show_game(load(stored.profile, offered[0].game)))
    else:
        rematch = button(parent, f"Rematch, as {new_side.title()}", partial(_start_rematch, app, stored, new_side))
    rematch.pack(side="left", fill="y", padx=(0, app.theme.px(4)))


def _start_rematch(app: Shell, stored: StoredGame, new_side: Side) -> None:
    terms = stored.game.terms
    friend = stored.opponent.name if stored.opponent else ""

    def invite_opponent() -> None:
        start_invitation(app, new_side, terms, stored.address, rematch_of=stored.game.id, friend=friend)

    if stored.is_practice:
        start_practice(app, new_side, terms, stored.state.practice)
    elif new_side == "good":  # Good has nothing to build first, so one stray click would send an email.
        text = f"This invites {stored.title()} to a new game on the same terms, with you as Good."
        confirm(app, "Offer a rematch?", text, sign_label(app, None, "the invitation"), invite_opponent)
    else:
        invite_opponent()


def ask_resign(app: Shell, stored: StoredGame) -> None:
    """Asks whether the player means to resign, and signs the resignation if so."""
    text = "Your opponent wins, and it cannot be taken back."
    if stored.side == "evil":
        text += " It also shows Good your whole citadel."

    def sign_resignation() -> None:
        sign_with(app, partial(resign, stored))

    confirm(app, "Resign this game?", text, "Resign", sign_resignation)
