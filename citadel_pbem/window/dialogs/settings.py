"""This dialog holds the player's own name and address, and how the window behaves."""

import tkinter as tk
from tkinter import ttk

from ...chain.keys import fingerprint
from ...games.sending import checked_link
from ...games.signing import checked_name
from ...mail.address import full_address
from ..screen import Shell
from ..text_size import sizes_that_fit
from ..widgets.controls import field, label, row
from ..widgets.dialog import Dialog

# By the name of the setting that each one turns on or off.
_SWITCHES = {
    "playback": "Play each new turn on the board",
    "watch_mail": "While this window is open, check the mail account every few minutes",
}


class IdentityFields:
    """An `IdentityFields` holds the player's name and address as they are being typed, in Welcome or in Settings."""

    def __init__(self, app: Shell) -> None:
        self._app = app
        settings = app.profile.settings()
        self._name = tk.StringVar(app.root, settings.name)
        self._email = tk.StringVar(app.root, settings.email)

    def show_in(self, parent: tk.Misc) -> ttk.Entry:
        """Adds the two fields to the parent, and returns the one for the name."""
        name_entry = field(parent, self._app.theme, "Your name, as opponents will see it", self._name)
        field(parent, self._app.theme, "Your email address (optional), so that they can reply", self._email)
        return name_entry

    def save(self) -> None:
        """Stores the name and the address in the settings. It raises a Refusal if either cannot be used."""
        name = checked_name(self._name.get())
        email = full_address(self._email.get())
        self._app.profile.change_settings(name=name, email=email)


def ask_settings(app: Shell) -> None:
    """Opens the Settings dialog."""
    dialog = Dialog(
        app, "Settings", "A new name shows in new games only. Your emails tell of a new address.", width=600
    )
    identity = IdentityFields(app)
    name_entry = identity.show_in(dialog.body)
    settings = app.profile.settings()
    px = app.theme.px
    link_entry = field(dialog.body, app.theme, "The link at which invited friends get this program", settings.app_link)
    sizes_by_label = {f"{size}%": size for size in sizes_that_fit(app.theme)}
    size_box = _add_size_box(app, dialog.body, list(sizes_by_label))
    switches = {}
    for setting, text in _SWITCHES.items():
        switches[setting] = tk.BooleanVar(dialog, getattr(settings, setting))
        ttk.Checkbutton(dialog.body, text=text, variable=switches[setting]).pack(anchor="w", pady=(px(8), 0))
    if secret := app.profile.secret():
        label(dialog.body, f"Your fingerprint is {fingerprint(secret.key)}.", pady=(px(12), 0))

    def save() -> None:
        app_link = link_entry.get()
        if app_link != settings.app_link:
            app_link = checked_link(app_link)
        identity.save()
        ticks = {setting: switch.get() for setting, switch in switches.items()}
        app.profile.change_settings(app_link=app_link, **ticks)
        size = sizes_by_label.get(size_box.get(), app.theme.size)
        dialog.close()
        if size != app.theme.size:
            app.set_text_size(size)
        app.refresh()

    dialog.add("Save", save, main=True, stay=True)
    dialog.add("Cancel")
    name_entry.focus_set()


def _add_size_box(app: Shell, parent: tk.Misc, size_labels: list[str]) -> ttk.Combobox:
    """Adds the drop-down list of the sizes of text, and returns it."""
    px = app.theme.px
    line = row(parent, pady=(px(12), 0))
    ttk.Label(line, text="Size of text").pack(side="left", padx=(0, px(8)))
    size_box = ttk.Combobox(line, state="readonly", values=size_labels, width=6)
    size_box.set(f"{app.theme.size}%")
    size_box.pack(side="left")
    return size_box
