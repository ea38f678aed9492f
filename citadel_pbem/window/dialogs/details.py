"""This dialog shows one game's players, terms and mail settings."""

import tkinter as tk
from tkinter import ttk

from ...chain.keys import fingerprint
from ...games.game import StoredGame, set_address, set_auto_reply
from ...games.names import name_of
from ...games.opponents import acquaintance
from ...games.sending import letter_for
from ...mail.address import full_address
from ...rules.words import quoted
from ..screen import Shell
from ..widgets.controls import field, label
from ..widgets.dialog import Dialog
from .terms import add_terms


def show_details(app: Shell, stored: StoredGame) -> None:
    """Opens the game's Details. Only a player of a real game has anything to change there."""
    dialog = Dialog(app, name_of(stored), width=800)
    if not stored.is_practice:  # Practice has keys of its own, whose fingerprints would only mislead.
        _add_players(app, dialog, stored)
    if stored.illegal_turns or stored.folder.evidence("fork"):
        what = "the illegal turn" if stored.illegal_turns else "a turn that exists in two versions"
        evidence = f"The signed evidence of {what} is in {stored.folder.evidence_path}"
        label(dialog.body, evidence, pady=(0, app.theme.px(8)))
    add_terms(dialog.body, app.theme, stored)
    if stored.is_practice or not stored.side:
        dialog.add("Close", main=True)
    else:
        _add_mail_settings(app, dialog, stored)


def _add_players(app: Shell, dialog: Dialog, stored: StoredGame) -> None:
    """Adds the players' fingerprints, the subject of their emails, and whether the opponent's key is known."""
    for side, player in stored.game.players.items():
        label(dialog.body, f"{side.title()} is {quoted(player.name)}. Fingerprint: {fingerprint(player.key)}")
    label(dialog.body, f"Its emails have the subject “{letter_for(stored).subject}”.")
    text, is_warning = acquaintance(stored)
    label(dialog.body, text, "bad.TLabel" if is_warning else "Quiet.TLabel", pady=(0, app.theme.px(8)))


def _add_mail_settings(app: Shell, dialog: Dialog, stored: StoredGame) -> None:
    address = field(dialog.body, app.theme, "Your opponent's email address", stored.address)
    auto_reply = tk.BooleanVar(dialog, stored.state.auto_reply)
    text = "When checking mail, answer by itself if I have nothing to decide (needs a mail account)"
    ttk.Checkbutton(dialog.body, text=text, variable=auto_reply).pack(anchor="w", pady=(app.theme.px(8), 0))

    def save() -> None:
        if address.get() != stored.address:
            set_address(stored, full_address(address.get()))
        set_auto_reply(stored, auto_reply.get())
        dialog.close()
        app.refresh()

    dialog.add("Save", save, main=True, stay=True)
    dialog.add("Cancel")
