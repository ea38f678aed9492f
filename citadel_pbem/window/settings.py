"""The dialogs about the player: Settings, and backing up and restoring their secret."""

import tkinter as tk
from tkinter import ttk
from typing import TYPE_CHECKING

from ..chain.keys import fingerprint
from ..chain.turns import MAX_ARRIVAL
from ..errors import Refusal
from ..games.saving import back_up
from ..games.sending import checked_link
from ..games.signing import checked_name
from ..mail.address import full_address
from ..profile.backup import WHAT_A_BACKUP_DOES, check_passphrase, restore, what_a_restore_sets_aside
from ..profile.disk import read_file
from .dialogs import Dialog, ask_where, ask_which, show_message
from .screen import Banner
from .theme import px, sizes_that_fit
from .widgets import field, label, row, switch

if TYPE_CHECKING:
    from .app import App


class Identity:
    """The player's name and address as they are being typed, in Welcome or in Settings."""

    def __init__(self, app: "App") -> None:
        self._profile = app.profile
        self._name = tk.StringVar(app.root, app.profile.settings().name)
        self._email = tk.StringVar(app.root, app.profile.settings().email)

    def add_fields(self, parent: tk.Misc) -> ttk.Entry:
        first = field(parent, "Your name, as opponents will see it", self._name)
        field(parent, "Your email address (optional), so that they can reply", self._email)
        return first

    def save(self) -> None:
        self._profile.change_settings(name=checked_name(self._name.get()), email=full_address(self._email.get()))


def ask_settings(app: "App") -> None:
    settings = app.profile.settings()
    text = "A new name shows in new games only. Your emails tell of a new address."
    dialog = Dialog(app, "Settings", text, width=600)
    form = dialog.body
    identity = Identity(app)
    identity.add_fields(form).focus_set()
    link = field(form, "The link at which invited friends get this program", settings.app_link)
    line = row(form, pady=(px(12), 0))
    ttk.Label(line, text="Size of text").pack(side="left", padx=(0, px(8)))
    size_box = ttk.Combobox(line, state="readonly", values=[f"{size}%" for size in sizes_that_fit(app.root)], width=6)
    size_box.set(f"{app.text_size}%")
    size_box.pack(side="left")
    playback = switch(form, "Play each new turn on the board", settings.playback)
    watch = switch(form, "While this window is open, check the mail account every few minutes", settings.watch_mail)
    if secret := app.profile.secret():
        label(form, f"Your fingerprint is {fingerprint(secret.key)}.", pady=(px(12), 0))

    def save() -> None:
        app_link = settings.app_link if link.get() == settings.app_link else checked_link(link.get())
        identity.save()
        app.profile.change_settings(app_link=app_link, playback=playback.get(), watch_mail=watch.get())
        size = int(size_box.get().rstrip("%"))
        dialog.close()
        if size != app.text_size:  # Else one that was chosen on a larger screen would be forgotten.
            app.set_text_size(size)
        app.refresh()

    dialog.add_submit("Save", save)


def offer_backup_once(app: "App") -> None:
    if not app.profile.settings().backup_offered:
        app.profile.change_settings(backup_offered=True)
        offer = "One small backup protects all your games. You can also make it later, from the File menu."
        app.news.add(offer, [("Back up…", lambda: ask_backup(app))])


def ask_backup(app: "App") -> None:
    dialog = Dialog(app, "Back up, once", f"{WHAT_A_BACKUP_DOES} Nobody can recover a lost passphrase.")
    first = field(dialog.body, "Passphrase: several unrelated words make a good one", secret=True)
    second = field(dialog.body, "Once more", secret=True)
    first.focus_set()

    def save() -> None:
        passphrase = first.get()
        if passphrase != second.get():
            raise Refusal("passphrases-differ", "Type the same passphrase in both boxes.")
        check_passphrase(passphrase)  # before the player has chosen a file

        def show_success(_: None) -> None:
            dialog.close()
            advice = "Keep a copy away from this computer, and never send it to an opponent."
            show_message(app, "The backup is saved", f"It is {path}. {advice}")

        if path := ask_where("Save the backup", "SECRET-citadel-backup.json"):
            app.jobs.run("Locking the backup…", lambda _: back_up(app.profile, path, passphrase), show_success)

    dialog.add_submit("Save the backup…", save)


def ask_restore(app: "App") -> None:
    file_name = ask_which("Choose your backup")
    if not file_name:
        return
    warning = what_a_restore_sets_aside(app.profile)
    is_warned = bool(warning)  # The dialog shows the warning, so Restore confirms it.
    text = f"This brings your secret back. Your games then come from their emails. {warning}"
    dialog = Dialog(app, "Restore", text.strip())
    entry = field(dialog.body, "The backup's passphrase", secret=True)
    entry.focus_set()

    def show_success(_: object) -> None:
        dialog.close()
        app.home(Banner("Your backup is restored."))

    def start() -> None:
        data = read_file(file_name, MAX_ARRIVAL)
        passphrase = entry.get()
        app.jobs.run("Unlocking the backup…", lambda _: restore(app.profile, data, passphrase, is_warned), show_success)

    dialog.add_submit("Restore", start)
