"""The panel that gets a signed turn to the opponent, and waits for the reply. It says "sent" only when that is so."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tkinter import ttk
from typing import TYPE_CHECKING

from .. import desktop
from ..errors import Refusal
from ..games import sending
from ..games.game import StoredGame, set_address
from ..games.listing import summary_of
from ..games.mailbox import about_game
from ..games.sending import WAYS, HandedOver, Way, usual_way
from ..mail.account import stored_account
from ..mail.address import full_address
from ..profile.state import Delivery
from .account import AccountDialog, run_with_account
from .dialogs import Dialog, ask_where
from .menus import Item
from .settings import offer_backup_once
from .signing import add_rematch_button
from .theme import px
from .widgets import Command, MenuButton, button, copy_to_clipboard, empty, field, label, row

if TYPE_CHECKING:
    from .app import App


class SendPanel(ttk.Frame):
    """One line and at most three controls. `note` says what is left to do, if the turn has just been handed over."""

    def __init__(self, parent: tk.Misc, app: "App", stored: StoredGame, note: str) -> None:
        super().__init__(parent)
        self.pack(fill="x")
        self.app = app
        self.note = note
        self.show(stored)

    def show(self, stored: StoredGame) -> None:
        self.stored = stored
        way = usual_way(self.app.profile)
        has_left = stored.delivery in (Delivery.SENT, Delivery.HANDED_OVER)
        empty(self)
        if has_left and self.note:
            label(self, self.note, "good.TLabel", pady=(px(8), 0))
        else:
            label(self, _delivery_text(stored), "Bold.TLabel", pady=(px(8), 0))
        controls = row(self, pady=(px(6), 0))

        entries: dict[str, Command] = {"Send it again": self.send_turn} if has_left else {}
        if stored.turns > 1 and not (way and WAYS[way].attaches_game):
            entries["Send the whole game, if they cannot open it"] = partial(self.send_turn, whole=True)
        entries["Send it another way…"] = partial(self.send_turn, ask_way=True)
        entries["Copy it as text"] = partial(self._send_by, stored, Way.TEXT)
        entries["Save it as a file…"] = self._save_as_file
        if has_left and stored.state.saved_as:
            entries["Show the saved game"] = partial(self._show_in_file_manager, Path(stored.state.saved_as))
        more = MenuButton(controls)
        more.show("More", entries.items())
        more.pack(side="right", fill="y", padx=(px(4), 0))

        if has_left:
            self._add_waiting_buttons(controls, way)
            return
        if stored.delivery is Delivery.BOUNCED:
            text = "Check the address…"
        else:
            text = WAYS[way].button if way and not _has_questions(stored) else "Send it…"
        button(controls, text, self.send_turn, "Main.TButton", side="left", fill="x", expand=True)

    def _add_waiting_buttons(self, controls: ttk.Frame, way: Way | None) -> None:
        """A rematch is not offered sooner, so that it cannot bury the closing turn."""
        if way is Way.ACCOUNT:
            replies = [("Check mail", Item.CHECK_MAIL)]
        else:
            replies = [("Paste reply", Item.PASTE_TURN), ("From Downloads", Item.OPEN_DOWNLOADS)]
        if self.stored.winner:
            add_rematch_button(self.app, controls, self.stored)
            replies = replies[:1]
        elif summary_of(self.stored).wants_reminder:
            button(controls, "Send a reminder", partial(self.send_turn, whole=True), "Main.TButton", side="left")
            replies = replies[:1]
        if self.stored.game.to_move:
            for text, item in replies:
                button(controls, text, partial(self.app.run, item), side="left", fill="y", padx=(0, px(4)))

    def send_turn(self, whole: bool = False, ask_way: bool = False) -> None:
        way = usual_way(self.app.profile)
        self.app.give_keys_to_board()
        if way is None or ask_way or _has_questions(self.stored):
            _ask_how(self.app, self.stored, ask_way or way is None, partial(self._send_by, whole=whole))
        else:
            self._send_by(self.stored, way, whole)

    def _send_by(self, stored: StoredGame, way: Way, whole: bool = False) -> None:
        app = self.app
        self.stored = stored

        def show_refusal(refusal: Refusal) -> None:
            self.note = ""
            app.refresh()
            raise refusal

        if way is Way.ACCOUNT:
            run_with_account(
                app,
                about_game(stored.game.id, "sending…"),
                lambda account, password, _: HandedOver(app.mail.send(stored, account, password), ""),
                self._show_what_is_left,
                show_refusal,
            )
        else:
            app.jobs.run("Getting it ready…", lambda _: sending.hand_over(stored, way, whole), self._show_what_is_left)

    def _save_as_file(self) -> None:
        if file := ask_where("Save the turn", sending.letter_for(self.stored).file_name(), sending.save_folder()):
            self.app.jobs.run("Saving…", lambda _: sending.save_as(self.stored, file), self._show_what_is_left)

    def _show_what_is_left(self, handed_over: HandedOver) -> None:
        self.note = handed_over.note
        if handed_over.to_copy:
            copy_to_clipboard(self.app.root, handed_over.to_copy)
        self.app.refresh()
        offer_backup_once(self.app)

    def _show_in_file_manager(self, file: Path) -> None:
        def show(_: object) -> None:
            if not desktop.show_file(file):
                raise Refusal("nothing-opened", f"No file manager opened. The game is saved as {file}.")

        self.app.jobs.run("Opening the folder…", show, shown="strip")


def _delivery_text(stored: StoredGame) -> str:
    turn = f"Turn {stored.turns}"
    if stored.delivery is Delivery.BOUNCED:
        return f"{turn} has bounced."
    if stored.must_send_again:
        return f"{turn} needs sending, since their other copy lacks a turn."
    if stored.delivery is Delivery.SENT:
        return f"{turn} is sent. Waiting for their reply." if stored.game.to_move else f"{turn} is sent."
    if stored.delivery is Delivery.HANDED_OVER:
        return f"Waiting for their reply to turn {stored.turns}." if stored.game.to_move else f"{turn} is the last."
    if stored.from_elsewhere:
        return f"{turn} was signed on another computer. If it went from there, all is well."
    return f"{turn} is signed, not sent yet."


def _has_questions(stored: StoredGame) -> bool:
    """Whether to ask for an address or a link before the turn goes the usual way."""
    way = usual_way(stored.profile)
    if stored.delivery is Delivery.BOUNCED or (way is Way.ACCOUNT and not stored.address):
        return True
    is_first_email = stored.turns <= 2 and not stored.outgoing.emails
    lacks_address = not stored.address and way is not Way.TEXT
    return is_first_email and (lacks_address or sending.lacks_app_link(stored))


def _ask_how(app: "App", stored: StoredGame, ask_way: bool, send: Callable[[StoredGame, Way], object]) -> None:
    """Asks for the address, and if need be the way of sending and the link at which a friend can get the program."""
    dialog = Dialog(app, "Send your invitation" if stored.turns == 1 else f"Send turn {stored.turns}", width=600)
    form = dialog.body
    chosen = tk.StringVar(dialog, usual_way(app.profile) or "")

    def name_the_button() -> None:  # A turn that is only copied must not seem to be sent.
        send_button.configure(text="Copy it" if chosen.get() == Way.TEXT else "Send")

    if ask_way:
        label(form, "How do you send email? The program remembers it.", "Bold.TLabel", pady=(px(4), px(2)))
        for way, words in WAYS.items():
            choice = ttk.Radiobutton(form, text=words.choice, value=way, variable=chosen, command=name_the_button)
            choice.pack(anchor="w", pady=px(3))
    address_field = field(form, "Your opponent's email address", stored.address)
    link = None
    if sending.lacks_app_link(stored):
        label(form, "Where can your friend get this program?", "Bold.TLabel", pady=(px(14), px(2)))
        advice = (
            "If you were sent a link to it, paste that one. Or put the file that you start it from, such as "
            "Citadel-Windows.exe, in your Google Drive or Dropbox, and paste its sharing link. "
            "Without a link, the invitation asks your friend to write back for one."
        )
        label(form, advice)
        link = field(form, "The link")
    if not ask_way:
        first_empty = link if link and stored.address else address_field
        first_empty.focus_set()

    def store_and_send() -> None:
        if not chosen.get():
            raise Refusal("no-way", "First choose how you send email.")
        way = Way(chosen.get())
        address = full_address(address_field.get())
        if way is Way.ACCOUNT and not address:
            raise Refusal("no-address", "Type your opponent's email address, so that the program can send it there.")
        if link:
            app.profile.change_settings(app_link=sending.checked_link(link.get()))
        addressed = stored if address == stored.address else set_address(stored, address)
        dialog.close()

        def remember_and_send() -> None:
            app.profile.change_settings(send_by=way)
            send(addressed, way)

        if way is Way.ACCOUNT and not stored_account(app.profile):
            AccountDialog(app, on_saved=remember_and_send)
        else:
            remember_and_send()

    send_button = dialog.add_submit("Send", store_and_send, "Not now")
    name_the_button()
