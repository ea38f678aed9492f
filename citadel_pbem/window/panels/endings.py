"""Turns with nothing to decide, resigning, and the end of a game."""

import tkinter as tk

from ...chain.seat import Decision
from ...play.forfeits import play_on
from ...play.rematch import offers, score
from ...play.signing import resign
from ...play.stored_game import StoredGame, draft_file, load
from ...rules.values import other
from ...story.ending import talisman_hiding_place
from ...story.names import place_name
from ..dialogs.signing import sign, sign_label, sign_with
from ..screen import Shell
from ..screens.new_game import start_game, start_practice
from ..widgets.controls import Command, button, field, label, row
from ..widgets.dialog import confirm


def _result(app: Shell, parent: tk.Misc, stored: StoredGame) -> None:
    position = stored.view.position
    winner = stored.known_winner
    title = f"{str(winner).title()} wins" if not stored.side else "You win" if winner == stored.side else "You lose"
    label(parent, title, "Title.TLabel", pady=(app.theme.px(8), 0))
    if position and (square := talisman_hiding_place(stored.view)):
        label(parent, f"The Talisman was hidden at {place_name(position, square)}.")
    if winner == "evil" and stored.side != "evil" and not (stored.game.audit or stored.illegal_turn):
        label(parent, "That is unconfirmed until Evil shows the set-up.")
    label(parent, score(stored), "Quiet.TLabel")


def reply_panel(app: Shell, parent: tk.Misc, stored: StoredGame) -> Command:
    """Returns the command that signs."""
    px, file = app.theme.px, draft_file(stored)
    if stored.due == "closing":
        _result(app, parent, stored)
        what = "shows Good the whole citadel" if stored.side == "evil" else "asks Evil to show the citadel"
        label(parent, f"Your closing turn {what}.", "Quiet.TLabel")
    else:
        label(parent, "Nothing to decide", "Heading.TLabel", pady=(px(8), 0))
        label(parent, "No minion is awake, so none can reach a hero. Your reply shows Good what any search has found.")
    comment = field(parent, app.theme, "A comment (optional)", file.draft.comment)
    comment.bind("<KeyRelease>", lambda _: file.change(comment=comment.get()))

    def signed() -> None:
        sign(app, stored, Decision(comment=comment.get()))

    turn = "the closing turn" if stored.due == "closing" else "the reply"
    button(parent, sign_label(app, stored, turn), signed, "Main.TButton", fill="x", pady=(px(8), 0))
    return signed


def end_panel(app: Shell, parent: tk.Misc, stored: StoredGame, still_to_send: bool) -> None:
    _result(app, parent, stored)
    if not stored.side or still_to_send:
        return

    def ask_to_play_on() -> None:
        text = "The illegal turn is set aside, and the game goes on as if it had not been sent."
        confirm(app, "Play on, and waive your win?", text, "Play on", lambda: app.show_receipt(play_on(stored)))

    buttons = row(parent, pady=(app.theme.px(6), 0))
    rematch_button(app, buttons, stored)
    if stored.has_a_turn_to_play_on_with:
        button(buttons, "Play on anyway…", ask_to_play_on, side="left")
    elif stored.illegal_turn:
        label(parent, "To play on, ask for a legal turn in its place.", "Quiet.TLabel", pady=app.theme.px(4))


def rematch_button(app: Shell, parent: tk.Misc, stored: StoredGame) -> None:
    assert stored.side
    side, terms = other(stored.side), stored.game.terms
    friend = stored.opponent.name if stored.opponent else ""

    def offer() -> None:
        start_game(app, side, terms, stored.address, rematch_of=stored.game.id, friend=friend)

    def rematch() -> None:
        if stored.is_practice:
            start_practice(app, side, terms, stored.state.practice)
        elif side == "good":  # Good has nothing to build first, so one stray click would send an email.
            text = f"This invites {stored.title()} to a new game on the same terms, with you as Good."
            confirm(app, "Offer a rematch?", text, sign_label(app, None, "the invitation"), offer)
        else:
            offer()

    if offered := offers(stored, stored.game.id):
        made = button(parent, "Go to the rematch", lambda: app.show_game(load(stored.profile, offered[0].game)))
    else:
        made = button(parent, f"Rematch, as {side.title()}", rematch)
    made.pack(side="left", fill="y", padx=(0, app.theme.px(4)))


def ask_resign(app: Shell, stored: StoredGame) -> None:
    also = " It also shows Good your whole citadel." if stored.side == "evil" else ""
    text = f"Your opponent wins, and it cannot be taken back.{also}"
    confirm(
        app, "Resign this game?", text, "Resign", lambda: sign_with(app, lambda confirmed: resign(stored, confirmed))
    )
