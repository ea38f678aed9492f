"""Getting a signed turn to the opponent, and waiting for the reply. It says "sent" only when that is so."""

import tkinter as tk
from functools import partial
from pathlib import Path
from tkinter import ttk

from ... import desktop
from ...errors import Refusal
from ...mail.account import Account
from ...play.listing import summary_of
from ...play.round import about
from ...play.sending import HandedOver, Way, hand_over, letter_for, save_as, save_folder, usual_way
from ...play.stored_game import StoredGame
from ...profile.state import Delivery
from ..dialogs.account import with_account
from ..dialogs.backup import offer_backup_once
from ..dialogs.sending_form import ask_and_send, has_questions
from ..screen import Shell
from ..widgets.controls import Command, button, label, row
from ..widgets.file_dialogs import ask_where
from ..widgets.jobs import Progress
from .endings import rematch_button

_SEND = {Way.GMAIL: "Send it with Gmail", Way.OUTLOOK: "Send it with Outlook", Way.TEXT: "Copy it", Way.FILE: "Save it"}


class SendPanel(ttk.Frame):
    """One line, and at most three controls. `note` is what is left to do, if the turn has just been handed over."""

    def __init__(self, parent: tk.Misc, app: Shell, stored: StoredGame, note: str = "") -> None:
        super().__init__(parent)
        self.app = app
        self.note = note
        self.show(stored)

    def show(self, stored: StoredGame) -> None:
        self.stored = stored
        px = self.app.theme.px
        for child in self.winfo_children():
            child.destroy()
        has_left = stored.delivery in (Delivery.SENT, Delivery.HANDED_OVER)
        if has_left and self.note:
            label(self, self.note, "good.TLabel", pady=(px(8), 0))
        else:
            label(self, self._standing(), "Bold.TLabel", pady=(px(8), 0))
        controls = row(self, pady=(px(6), 0))
        self._more(controls, has_left)
        if has_left:
            self._while_waiting(controls)
        else:
            button(controls, self._send_label(), self.send, "Main.TButton", side="left", fill="x", expand=True)

    def _standing(self) -> str:
        stored = self.stored
        turn = f"Turn {stored.turns}"
        if stored.delivery is Delivery.BOUNCED:
            return f"{turn} has bounced."
        if stored.delivery is Delivery.SENT:
            return f"{turn} is sent. Waiting for their reply." if stored.game.to_move else f"{turn} is sent."
        if stored.delivery is Delivery.HANDED_OVER:
            return f"Waiting for their reply to turn {stored.turns}." if stored.game.to_move else f"{turn} is the last."
        if stored.from_elsewhere:
            return f"{turn} was signed on another computer. If it went from there, all is well."
        return f"{turn} is signed, not sent yet."

    def _send_label(self) -> str:
        way = usual_way(self.app.profile)
        if self.stored.delivery is Delivery.BOUNCED:
            return "Check the address…"
        if way is None or has_questions(self.stored):
            return "Send it…"
        return _SEND.get(way, "Send it")

    def _while_waiting(self, controls: ttk.Frame) -> None:
        """A rematch waits until now, so that it cannot bury the closing turn."""
        app, stored = self.app, self.stored
        ways_in = {"Paste reply": "Paste a turn", "From Downloads": "Open newest in Downloads"}
        if usual_way(app.profile) is Way.ACCOUNT:
            ways_in = {"Check mail": "Check mail"}
        room = 2
        if stored.winner:
            rematch_button(app, controls, stored)
            room = 1
        elif summary_of(stored).wants_reminder:
            button(controls, "Send a reminder", partial(self.send, whole=True), "Main.TButton", side="left")
            room = 1
        if stored.game.to_move:
            for words, entry in list(ways_in.items())[:room]:
                button(controls, words, partial(app.run, entry), side="left", fill="y", padx=(0, app.theme.px(4)))

    def _more(self, controls: ttk.Frame, has_left: bool) -> None:
        entries: dict[str, Command] = {}
        if has_left:
            entries["Send it again"] = self.send
        if self.stored.turns > 1 and usual_way(self.app.profile) not in (Way.FILE, Way.MAIL_PROGRAM, Way.ACCOUNT):
            entries["Send the whole game, if they cannot open it"] = partial(self.send, whole=True)
        entries["Send it another way…"] = partial(self.send, ask_way=True)
        entries["Copy it as text"] = partial(self._send_by, self.stored, Way.TEXT)
        entries["Save it as a file…"] = self._save_as
        if has_left and self.stored.state.saved_as:
            entries["Show the saved game"] = partial(self._show_file, Path(self.stored.state.saved_as))
        more = ttk.Menubutton(controls, text="More", takefocus=True, direction="above")
        more["menu"] = menu = tk.Menu(more, relief="solid", borderwidth=1)
        for words, command in entries.items():
            menu.add_command(label=words, command=command)
        more.pack(side="right", fill="y", padx=(self.app.theme.px(4), 0))

    def send(self, whole: bool = False, ask_way: bool = False) -> None:
        """Sends it the usual way, after asking for whatever is missing."""
        way = usual_way(self.app.profile)
        self.app.give_keys_to_board()
        if way is None or ask_way or has_questions(self.stored):
            ask_and_send(self.app, self.stored, partial(self._send_by, whole=whole), ask_way)
        else:
            self._send_by(self.stored, way, whole)

    def _send_by(self, stored: StoredGame, way: Way, whole: bool = False) -> None:
        self.stored = stored
        if way is Way.ACCOUNT:
            with_account(self.app, about(stored.game.id, "sending…"), self._by_account, self._sent_by_account)
        else:
            self.app.jobs.run("Getting it ready…", lambda _: hand_over(stored, way, whole), self._handed_over)

    def _save_as(self) -> None:
        if file := ask_where("Save the turn", letter_for(self.stored).file_name(), save_folder(self.app.profile)):
            self.app.jobs.run("Saving…", lambda _: save_as(self.stored, file), self._handed_over)

    def _handed_over(self, done: HandedOver) -> None:
        self.note = done.note
        if done.to_copy:
            self.app.root.clipboard_clear()
            self.app.root.clipboard_append(done.to_copy)
        self.app.refresh()
        offer_backup_once(self.app)

    def _by_account(self, account: Account, password: str, _: Progress) -> Refusal | None:
        try:
            self.app.watch.mail.send(self.stored, account, password)
        except Refusal as refusal:
            return refusal
        return None

    def _sent_by_account(self, refusal: Refusal | None) -> None:
        self.note = ""
        self.app.refresh()
        if refusal:
            raise refusal
        offer_backup_once(self.app)

    def _show_file(self, file: Path) -> None:
        def shown(opened: bool) -> None:
            if not opened:
                raise Refusal("nothing-opened", f"No file manager opened. The game is saved as {file}.")

        self.app.jobs.run("Opening the folder…", lambda _: desktop.show_file(file), shown, quiet=True)
