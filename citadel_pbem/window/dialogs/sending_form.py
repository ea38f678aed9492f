"""The few questions that must be answered before a turn can go. Each is asked only while its answer is missing."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from ...errors import Refusal
from ...mail.address import full_address
from ...play.changes import set_address
from ...play.sending import Way, checked_link, lacks_app_link, usual_way
from ...play.stored_game import StoredGame
from ...profile.state import Delivery
from ..screen import Shell
from ..widgets.controls import field, label
from ..widgets.dialog import Dialog

_WAYS = {
    Way.GMAIL: "Gmail, in my web browser",
    Way.OUTLOOK: "Outlook.com or Hotmail, in my web browser",
    Way.TEXT: "Yahoo, GMX, another website or a chat: I will paste the turn in",
    Way.MAIL_PROGRAM: "A mail program on this computer, such as Apple Mail or Thunderbird",
    Way.ACCOUNT: "Let this program send it for me (it needs an app password)",
}
# A player who has one of these may keep it.
_OLDER_WAYS = {
    Way.MAIL_LINK: "Whatever opens when I click an email address",
    Way.FILE: "I attach the saved file myself",
}
_ONLY: dict[str, str] = {Way.TEXT: "Copy it", Way.FILE: "Save it"}
_WHY_A_LINK = (
    "If you were sent a link to it, paste that one. Or put the file that you start it from, such as "
    "Citadel-Windows.exe, in your Google Drive or Dropbox, and paste its sharing link. "
    "Without a link, the invitation asks your friend to write back for one."
)


def has_questions(stored: StoredGame) -> bool:
    way = usual_way(stored.profile)
    if way is None or stored.delivery is Delivery.BOUNCED:
        return True
    if way is Way.ACCOUNT and not stored.address:
        return True
    is_first_email = stored.turns <= 2 and not stored.outgoing.emails
    lacks_address = not stored.address and way not in (Way.TEXT, Way.FILE)
    return is_first_email and (lacks_address or lacks_app_link(stored))


def ask_and_send(app: Shell, stored: StoredGame, send: Callable[[StoredGame, Way], object], ask_way: bool) -> None:
    px, usual = app.theme.px, usual_way(app.profile)
    ask_way = ask_way or usual is None
    title = "Send your invitation" if stored.turns == 1 else f"Send turn {stored.turns}"
    dialog = Dialog(app, title, width=600)
    chosen = tk.StringVar(dialog, usual or "")
    if ask_way:
        label(dialog.body, "How do you send email? The program remembers it.", "Bold.TLabel", pady=(px(4), px(2)))
        for way, words in (_WAYS | _OLDER_WAYS).items():
            if way in _WAYS or way is usual:
                ttk.Radiobutton(dialog.body, text=words, value=way, variable=chosen).pack(anchor="w", pady=px(3))
    address = field(dialog.body, app.theme, "Your opponent's email address", stored.address)
    link = None
    if lacks_app_link(stored):
        label(dialog.body, "Where can your friend get this program?", "Bold.TLabel", pady=(px(14), px(2)))
        label(dialog.body, _WHY_A_LINK)
        link = field(dialog.body, app.theme, "The link")

    def go_on() -> None:
        if not chosen.get():
            raise Refusal("no-way", "First choose how you send email.")
        way = Way(chosen.get())
        typed_address = full_address(address.get())
        if way is Way.ACCOUNT and not typed_address:
            raise Refusal("no-address", "Type your opponent's email address, so that the program can send it there.")
        if link:
            app.profile.change_settings(app_link=checked_link(link.get()))
        app.profile.change_settings(send_by=way)
        addressed = stored if typed_address == stored.address else set_address(stored, typed_address)
        dialog.close()
        send(addressed, way)

    def name_the_button(*_: object) -> None:
        """A turn that is only copied must not seem to be sent."""
        main.configure(text=_ONLY.get(chosen.get(), "Send"))

    main = dialog.add("Send", go_on, main=True, stay=True)
    chosen.trace_add("write", name_the_button)
    name_the_button()
    dialog.add("Not now")
    if not ask_way:
        first_empty = link if link and stored.address else address
        first_empty.focus_set()
