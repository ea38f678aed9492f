"""Getting a signed turn to the opponent. It says "saved" and "sent" only when that is so."""

import tkinter as tk
from functools import partial
from pathlib import Path
from tkinter import ttk

from .. import desktop
from ..errors import Refusal
from ..mail.account import Account
from ..mail.address import full_address
from ..play.changes import set_address
from ..play.listing import summary_of
from ..play.sending import HandedOver, Way, hand_over, letter_for, save_folder, usual_way
from ..play.stored_game import StoredGame
from ..profile.state import Delivery
from .account import with_account
from .backup import ask_backup
from .endings import rematch_button
from .file_dialogs import ask_where
from .jobs import Progress
from .screen import Shell
from .widgets import Command, button, field, label, row

_WAYS = {
    Way.GMAIL: "Gmail",
    Way.OUTLOOK: "Outlook.com",
    Way.OTHER_WEBMAIL: "Other webmail",
    Way.MAIL_PROGRAM: "Mail program",
    Way.TEXT: "Copy as text",
    Way.ACCOUNT: "Mail account",
    Way.FILE: "Just save it",
}
_STANDING = {Delivery.SENT: "sent", Delivery.HANDED_OVER: "ready for you to send"}


class SendPanel(ttk.Frame):
    def __init__(self, parent: tk.Misc, app: Shell, stored: StoredGame, give_back_keys: Command) -> None:
        super().__init__(parent)
        self.app, self.stored, self._give_back_keys = app, stored, give_back_keys
        self._done: HandedOver | None = None
        self._choosing = False
        self.address: ttk.Entry | None = None
        self.fill()

    def show(self, stored: StoredGame) -> None:
        self.stored = stored
        self.fill()

    def fill(self) -> None:
        px, stored, way = self.app.theme.px, self.stored, usual_way(self.app.profile)
        typed = self.address.get() if self.address else stored.address
        for child in self.winfo_children():
            child.destroy()
        delivery, summary = stored.delivery, summary_of(stored)
        standing = _STANDING.get(delivery, "signed, not sent yet")
        if delivery is Delivery.HANDED_OVER and not self._done:
            standing = "waiting for their reply" if stored.game.to_move else "the last"
        heading = f"Turn {stored.turns} is {standing}"
        if delivery is Delivery.BOUNCED:
            heading = f"Turn {stored.turns} has bounced"
        label(self, heading, "Heading.TLabel", pady=(px(8), 0))
        if self._done and delivery in _STANDING:
            label(self, self._done.note, "good.TLabel", pady=(px(4), 0))
        elif stored.from_elsewhere:
            label(self, "It was signed on another computer. If it went from there, all is well.", pady=(px(4), 0))
        if way and summary.wants_reminder:
            button(
                self, "Send a reminder", partial(self.send_by, way, whole=True), "Main.TButton", fill="x", pady=px(4)
            )

        self.address = None
        if self._choosing or not way or delivery not in _STANDING:
            self._ways(typed)
        else:
            self._again(way)
        if delivery in _STANDING:
            self._next_step()
        if not self.app.profile.settings().backup_offered:
            offer = row(self, pady=(px(8), 0))
            button(offer, "No", self._no_backup, side="right", padx=(px(4), 0))
            button(offer, "Back up…", lambda: ask_backup(self.app, self.app.refresh), side="right")
            label(offer, "Back up? One file protects all your games.", "Quiet.TLabel", side="left", expand=True)

    def _ways(self, address: str) -> None:
        px = self.app.theme.px
        self.address = field(self, self.app.theme, "Your opponent's email address", address)
        label(self, "How shall it travel?", "Quiet.TLabel", pady=(px(8), px(2)))
        grid = row(self)
        choices = {name: partial(self.send_by, way) for way, name in _WAYS.items()} | {"Save as…": self._save_as}
        for index, (name, command) in enumerate(choices.items()):
            choice = button(grid, name, command)
            choice.configure(padding=(0, px(4)))
            choice.grid(row=index // 3, column=index % 3, sticky="ew", padx=1, pady=1)
            grid.columnconfigure(index % 3, weight=1, uniform="ways")

    def _again(self, way: Way) -> None:
        px = self.app.theme.px
        line = row(self, pady=(px(6), 0))
        again = {Way.FILE: "Save it again", Way.TEXT: "Copy it again"}.get(way, "Send again")
        button(line, again, partial(self.send_by, way), side="left")
        button(line, "Another way…", self._choose, side="left", padx=px(4))
        if self._done and not self._done.short:
            button(line, "Show file", partial(self._show_file, self._done.file), side="left")
        if (
            way not in (Way.FILE, Way.MAIL_PROGRAM, Way.ACCOUNT)
            and not self.stored.sends_whole
            and self.stored.turns > 1
        ):
            line = row(self, pady=(px(4), 0))
            button(line, "Send the whole game", partial(self.send_by, way, whole=True), side="left", padx=(0, px(6)))
            label(line, "if they cannot open this turn", "Quiet.TLabel", side="left", expand=True)

    def _next_step(self) -> None:
        """A rematch waits until now, so that it cannot bury the closing turn."""
        px = self.app.theme.px
        if self.stored.winner:
            rematch_button(self.app, row(self, pady=(px(8), 0)), self.stored)
        if self.stored.game.to_move:
            keys = "Cmd+V" if self.app.theme.mac else "Ctrl+V"
            label(
                self,
                f"When the reply comes, copy the whole email and press {keys} here.",
                "Quiet.TLabel",
                pady=(px(8), px(2)),
            )
            line = row(self)
            for name in ("Paste a turn", "Open newest in Downloads"):
                button(line, name, partial(self.app.run, name), side="left", padx=(0, px(4)))

    def _choose(self) -> None:
        self._choosing = True
        self.fill()

    def _keep_address(self) -> None:
        if self.address and self.address.get() != self.stored.address:
            self.stored = set_address(self.stored, full_address(self.address.get()))

    def send_the_usual_way(self) -> None:
        if way := usual_way(self.app.profile):
            self.send_by(way)

    def send_by(self, way: Way, whole: bool = False, file: Path | None = None) -> None:
        self._keep_address()
        self._choosing = False
        self._give_back_keys()
        app, stored = self.app, self.stored
        if way is Way.ACCOUNT:
            with_account(app, f"Sending game {stored.game.id[:8]}…", self._by_account, self._sent_by_account)
        else:
            app.jobs.run("Saving…", lambda _: hand_over(stored, way, whole, file), self._handed_over)

    def _save_as(self) -> None:
        if file := ask_where("Save the turn", letter_for(self.stored).file_name(), save_folder(self.app.profile)):
            self.send_by(Way.FILE, file=file)

    def _handed_over(self, done: HandedOver) -> None:
        self._done = done
        if done.to_copy:
            self.app.root.clipboard_clear()
            self.app.root.clipboard_append(done.to_copy)
        self.app.refresh()

    def _by_account(self, account: Account, password: str, _: Progress) -> Refusal | None:
        try:
            self.app.watch.mail.send(self.stored, account, password)
        except Refusal as refusal:
            return refusal
        return None

    def _sent_by_account(self, refusal: Refusal | None) -> None:
        self._done = None
        self.app.refresh()
        if refusal:
            raise refusal

    def _show_file(self, file: Path) -> None:
        def shown(opened: bool) -> None:
            if not opened:
                raise Refusal("nothing-opened", f"No file manager opened. The turn is saved as {file}.")

        self.app.jobs.run("Opening the folder…", lambda _: desktop.show_file(file), shown, quiet=True)

    def _no_backup(self) -> None:
        self.app.profile.change_settings(backup_offered=True)
        self.fill()
