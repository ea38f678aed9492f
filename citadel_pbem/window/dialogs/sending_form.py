"""This dialog asks the few questions that must be answered before a turn can go."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from ...errors import Refusal
from ...games.game import StoredGame, set_address
from ...games.sending import WAYS, Way, checked_link, lacks_app_link, usual_way
from ...mail.account import stored_account
from ...mail.address import full_address
from ...profile.state import Delivery
from ..screen import Shell
from ..widgets.controls import field, label
from ..widgets.dialog import Dialog
from .account import AccountDialog

_WHY_A_LINK = (
    "If you were sent a link to it, paste that one. Or put the file that you start it from, such as "
    "Citadel-Windows.exe, in your Google Drive or Dropbox, and paste its sharing link. "
    "Without a link, the invitation asks your friend to write back for one."
)


def has_questions(stored: StoredGame) -> bool:
    """Returns whether the player must be asked for a way of sending, an address or a link before the turn can go."""
    way = usual_way(stored.profile)
    if way is None or stored.delivery is Delivery.BOUNCED:
        return True
    if way is Way.ACCOUNT and not stored.address:
        return True
    is_first_email = stored.turns <= 2 and not stored.outgoing.emails
    lacks_address = not stored.address and way is not Way.TEXT
    return is_first_email and (lacks_address or lacks_app_link(stored))


class SendingForm(Dialog):
    """A `SendingForm` asks for the opponent's address. Its main button stores the answers, and then calls `send`.

    It also asks for the way of sending, with `ask_way` or if there is none yet, and with `ask_link` for the link at
    which a friend can get the program.
    """

    def __init__(
        self, app: Shell, stored: StoredGame, send: Callable[[StoredGame, Way], object], ask_way: bool, ask_link: bool
    ) -> None:
        usual = usual_way(app.profile)
        title = "Send your invitation" if stored.turns == 1 else f"Send turn {stored.turns}"
        super().__init__(app, title, width=600)
        self._shell = app
        self._stored = stored
        self._send = send
        self._way = tk.StringVar(self, usual or "")
        shows_ways = ask_way or usual is None
        if shows_ways:
            self._add_ways()
        self._address = field(self.body, app.theme, "Your opponent's email address", stored.address)
        self._link = self._add_link_field() if ask_link else None
        self._send_button = self.add("Send", self._store_and_send, main=True, stay=True)
        self._way.trace_add("write", lambda *_: self._label_send_button())
        self._label_send_button()
        self.add("Not now")
        if not shows_ways:
            self._focus_first_empty_field()

    def _add_ways(self) -> None:
        px = self.app.theme.px
        label(self.body, "How do you send email? The program remembers it.", "Bold.TLabel", pady=(px(4), px(2)))
        for way, words in WAYS.items():
            ttk.Radiobutton(self.body, text=words.choice, value=way, variable=self._way).pack(anchor="w", pady=px(3))

    def _add_link_field(self) -> ttk.Entry:
        """Adds the question where a friend can get the program, and returns the field for the answer."""
        px = self.app.theme.px
        label(self.body, "Where can your friend get this program?", "Bold.TLabel", pady=(px(14), px(2)))
        label(self.body, _WHY_A_LINK)
        return field(self.body, self.app.theme, "The link")

    def _label_send_button(self) -> None:
        # A turn that is only copied must not seem to be sent.
        self._send_button.configure(text="Copy it" if self._way.get() == Way.TEXT else "Send")

    def _focus_first_empty_field(self) -> None:
        if self._link and self._stored.address:
            self._link.focus_set()
        else:
            self._address.focus_set()

    def _store_and_send(self) -> None:
        if not self._way.get():
            raise Refusal("no-way", "First choose how you send email.")
        way = Way(self._way.get())
        address = full_address(self._address.get())
        if way is Way.ACCOUNT and not address:
            raise Refusal("no-address", "Type your opponent's email address, so that the program can send it there.")
        if self._link:
            self._shell.profile.change_settings(app_link=checked_link(self._link.get()))
        stored = self._stored
        if address != stored.address:
            stored = set_address(stored, address)
        self.close()

        def remember_and_send() -> None:
            self._shell.profile.change_settings(send_by=way)
            self._send(stored, way)

        if way is Way.ACCOUNT and not stored_account(self._shell.profile):
            AccountDialog(self._shell, on_saved=remember_and_send)
        else:
            remember_and_send()
