"""The player's own name and address, and how the window behaves."""

import tkinter as tk
from tkinter import ttk

from ...chain.keys import fingerprint
from ...mail.address import full_address
from ...play.sending import checked_link
from ...play.signing import checked_name
from ..screen import Shell
from ..text_size import sizes_that_fit
from ..widgets.controls import field, label, row
from ..widgets.dialog import Dialog

_SWITCHES = {
    "playback": "Play each new turn on the board",
    "watch_downloads": "While this window is open, notice new turns in Downloads",
    "watch_mail": "While this window is open, check the mail account every few minutes",
}


class Identity:
    """The player's name and address, as they are being typed."""

    def __init__(self, app: Shell) -> None:
        self._app = app
        settings = app.profile.settings()
        self._name = tk.StringVar(app.root, settings.name)
        self._email = tk.StringVar(app.root, settings.email)

    def show_in(self, parent: tk.Misc) -> ttk.Entry:
        """Returns the first field."""
        name = field(parent, self._app.theme, "Your name, as opponents will see it", self._name)
        field(parent, self._app.theme, "Your email address (optional), so that they can reply", self._email)
        return name

    def save(self) -> None:
        self._app.profile.change_settings(name=checked_name(self._name.get()), email=full_address(self._email.get()))


def ask_settings(app: Shell) -> None:
    dialog = Dialog(app, "Settings", "A new name or address shows in new games only.", 600)
    identity = Identity(app)
    name = identity.show_in(dialog.body)
    settings, px = app.profile.settings(), app.theme.px
    link = field(dialog.body, app.theme, "The link at which invited friends get this program", settings.app_link)
    sizes = {f"{size}%": size for size in sizes_that_fit(app.theme)}
    line = row(dialog.body, pady=(px(12), 0))
    ttk.Label(line, text="Size of text").pack(side="left", padx=(0, px(8)))
    text_size = ttk.Combobox(line, state="readonly", values=list(sizes), width=6)
    text_size.set(f"{app.theme.size}%")
    text_size.pack(side="left")
    switches = {key: tk.BooleanVar(dialog, getattr(settings, key)) for key in _SWITCHES}
    for key, text in _SWITCHES.items():
        ttk.Checkbutton(dialog.body, text=text, variable=switches[key]).pack(anchor="w", pady=(px(8), 0))
    if secret := app.profile.secret():
        label(dialog.body, f"Your fingerprint is {fingerprint(secret.key)}.", pady=(px(12), 0))

    def done() -> None:
        app_link = settings.app_link if link.get() == settings.app_link else checked_link(link.get())
        identity.save()
        chosen = {key: switch.get() for key, switch in switches.items()}
        app.profile.change_settings(app_link=app_link, **chosen)
        size = sizes.get(text_size.get(), app.theme.size)
        dialog.close()
        if size != app.theme.size:
            app.set_text_size(size)
        app.refresh()

    dialog.add("Save", done, main=True, stay=True)
    dialog.add("Cancel")
    name.focus_set()
