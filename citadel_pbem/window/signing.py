"""Signing from any screen: the review and the cautions, and the panels for turns that leave nothing to decide."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..chain.seat import Decision
from ..errors import Caution, Refusal
from ..games import signing
from ..games.game import StoredGame, draft_file
from ..games.opponents import rematch_offers, score_sentence
from ..games.practice import new_practice_game
from ..games.sending import WAYS, usual_way
from ..profile.drafts import DraftFile
from ..rules.terms import Terms
from ..rules.values import Side, other
from .dialogs import Dialog, confirm
from .opening import ask_to_play_on
from .theme import px
from .widgets import Command, TextBox, button, caption, field, label, row

if TYPE_CHECKING:
    from .app import App

_QUESTIONS = {  # for each caution, the title and the button that signs all the same
    signing.CONFIRM_NEWEST: ("Have you answered this before?", "I have not: sign here"),
    signing.GIVES_CITADEL_AWAY: ("Give your citadel away?", "Sign it anyway"),
    signing.UNSIGNED_INVITATION: ("Replace your unsigned invitation?", "Replace it"),
}


def sign_with(
    app: "App", attempt: Callable[[tuple[str, ...]], StoredGame | None], confirmed: tuple[str, ...] = ()
) -> None:
    """Signs by calling `attempt`, and again after each caution that the player confirms. Then it sends the turn.

    If `attempt` returns None, it has begun an invitation whose citadel is still to be built.
    """

    def show(stored: StoredGame | None) -> None:
        if stored:
            app.show_game(stored, just_signed=True)
        else:
            app.begin_first_turn(None)

    def ask(refusal: Refusal) -> None:
        if not isinstance(refusal, Caution):
            raise refusal
        title, yes = _QUESTIONS[refusal.code]
        confirm(app, title, refusal.message, yes, lambda: sign_with(app, attempt, (*confirmed, refusal.code)))

    app.jobs.run("Signing…", lambda _: attempt(confirmed), show, refused=ask)


def sign_and_send(app: "App", stored: StoredGame, decision: Decision) -> None:
    sign_with(app, partial(signing.sign, stored, decision))


def sign_label(app: "App", stored: StoredGame | None, turn_name: str = "") -> str:
    """It promises only what the remembered way of sending will do."""
    if stored and stored.is_practice:
        return f"Sign and play {turn_name}".strip()
    if way := usual_way(app.profile):
        return f"Sign and {WAYS[way].verb} {turn_name}".strip()
    return f"Sign {turn_name or 'the turn'}"


def show_review(
    app: "App",
    title: str,
    lines: Sequence[tuple[str, str]],
    warnings: Sequence[str],
    file: DraftFile,
    sign_text: str,
    sign: Command,
) -> None:
    """A last look at orders or a citadel. The comment that the player types is kept in `file`."""
    dialog = Dialog(app, title, "A signed turn is final.", width=560)
    summary = TextBox(dialog.body, min(12, len(lines) + 3))  # Some lines wrap.
    summary.pack(fill="x")
    summary.show(lines)
    if warnings:
        label(dialog.body, " ".join(warnings), "warn.TLabel", pady=(px(8), 0))
    caption(dialog.body, "A comment for your opponent (optional)")
    comment = TextBox(dialog.body, 2, lambda text: file.change(comment=text))
    comment.pack(fill="x")
    comment.show([("", file.draft.comment)])
    comment.text.focus_set()  # There, a stray Enter signs nothing.

    def keep_comment_and_sign() -> None:
        file.change(comment=comment.get())
        dialog.close()
        sign()

    dialog.add_submit(sign_text, keep_comment_and_sign, "Go back")


def ask_resign(app: "App", stored: StoredGame) -> None:
    text = "Your opponent wins, and it cannot be taken back."
    if stored.side == "evil":
        text += " It also shows Good your whole citadel."
    confirm(app, "Resign this game?", text, "Resign", lambda: sign_and_send(app, stored, Decision(resign=True)))


def start_practice(app: "App", side: Side, terms: Terms, skill: str) -> None:
    app.jobs.run("Setting up…", lambda _: new_practice_game(app.profile, side, terms, skill), app.show_game)


def start_invitation(
    app: "App", side: Side, terms: Terms, address: str, friend: str, comment: str = "", rematch_of: str = ""
) -> None:
    """Good's is signed and sent at once, and Evil goes on to build the citadel. `friend` names a past opponent."""
    sign_with(app, partial(signing.invite, app.profile, side, terms, address, comment, rematch_of, friend=friend))


def add_reply_panel(app: "App", parent: tk.Misc, stored: StoredGame) -> Command:
    """For an empty reply or a closing turn. It returns the command that signs."""
    if stored.due == "closing":
        turn_name = "the closing turn"
        _add_result(parent, stored)
        effect = "shows Good the whole citadel" if stored.side == "evil" else "asks Evil to show the citadel"
        label(parent, f"Your closing turn {effect}.", "Quiet.TLabel")
    else:
        turn_name = "the reply"
        label(parent, "Nothing to decide", "Heading.TLabel", pady=(px(8), 0))
        label(parent, "No minion is awake, so none can reach a hero. Your reply shows Good what any search has found.")
    file = draft_file(stored)
    comment = field(parent, "A comment (optional)", file.draft.comment)
    comment.bind("<KeyRelease>", lambda _: file.change(comment=comment.get()))

    def sign() -> None:
        sign_and_send(app, stored, Decision(comment=comment.get()))

    button(parent, sign_label(app, stored, turn_name), sign, "Main.TButton", fill="x", pady=(px(8), 0))
    return sign


def add_end_panel(app: "App", parent: tk.Misc, stored: StoredGame) -> None:
    if stored.winner:
        _add_result(parent, stored)
    if not stored.side or stored.may_send:  # The panel that sends the player's last turn has its own buttons.
        return
    buttons = row(parent, pady=(px(6), 0))
    add_rematch_button(app, buttons, stored)
    if stored.illegal_turn and (stored.offered_turn or stored.due):
        text = "The illegal turn is set aside, and the game goes on as if it had not been sent."
        button(buttons, "Play on anyway…", partial(ask_to_play_on, app, stored, text), side="left")
    elif stored.illegal_turn:
        label(parent, "To play on, ask for a legal turn in its place.", "Quiet.TLabel", pady=px(4))


def _add_result(parent: tk.Misc, stored: StoredGame) -> None:
    is_proven = stored.game.audit or stored.illegal_turn
    if stored.known_winner == "evil" and stored.side != "evil" and not is_proven:
        label(parent, "That is unconfirmed until Evil shows the set-up.")
    label(parent, score_sentence(stored), "Quiet.TLabel", pady=(px(8), 0))


def add_rematch_button(app: "App", parent: tk.Misc, stored: StoredGame) -> None:
    assert stored.side
    side = other(stored.side)
    friend = stored.opponent.name if stored.opponent else ""

    def start() -> None:
        terms = stored.game.terms
        invite = partial(start_invitation, app, side, terms, stored.address, friend, rematch_of=stored.game.id)
        if stored.is_practice:
            start_practice(app, side, terms, stored.state.practice)
        elif side == "good":  # Good has nothing to build first, so one stray click would send an email.
            text = f"This invites {stored.title()} to a new game on the same terms, with you as Good."
            confirm(app, "Offer a rematch?", text, sign_label(app, None, "the invitation"), invite)
        else:
            invite()

    if offered := rematch_offers(stored, stored.game.id):
        rematch = button(parent, "Go to the rematch", partial(app.open_game, offered[0].game, stored.profile))
    else:
        rematch = button(parent, f"Rematch, as {side.title()}", start)
    rematch.pack(side="left", fill="y", padx=(0, px(4)))
