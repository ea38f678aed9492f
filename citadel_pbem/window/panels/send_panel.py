"""This panel gets a signed turn to the opponent, and waits for the reply. It says "sent" only when that is so."""

import tkinter as tk
from functools import partial
from pathlib import Path
from tkinter import ttk

from ... import desktop
from ...errors import Refusal
from ...games.game import StoredGame
from ...games.listing import summary_of
from ...games.mailbox import about_game
from ...games.sending import (
    WAYS,
    HandedOver,
    Way,
    hand_over,
    lacks_app_link,
    letter_for,
    save_as,
    save_folder,
    usual_way,
)
from ...mail.account import Account
from ...profile.state import Delivery
from ..command_ids import CommandId
from ..dialogs.account import run_with_account
from ..dialogs.backup import offer_backup_once
from ..dialogs.sending_form import SendingForm, has_questions
from ..screen import Shell
from ..widgets.controls import Command, button, label, row
from ..widgets.file_dialogs import ask_where
from ..widgets.jobs import Progress
from .endings import add_rematch_button


class SendPanel(ttk.Frame):
    """A `SendPanel` says in one line where the player's newest turn stands, above at most three controls.

    It is empty until `show` gives it a game. `note` says what is left to do, if the turn has just been handed over.
    """

    stored: StoredGame

    def __init__(self, parent: tk.Misc, app: Shell, note: str = "") -> None:
        super().__init__(parent)
        self.app = app
        self.note = note

    # What the panel shows

    def show(self, stored: StoredGame) -> None:
        """Makes the line and the controls anew, for the game as it now stands."""
        self.stored = stored
        px = self.app.theme.px
        for child in self.winfo_children():
            child.destroy()
        has_left = stored.delivery in (Delivery.SENT, Delivery.HANDED_OVER)
        if has_left and self.note:
            label(self, self.note, "good.TLabel", pady=(px(8), 0))
        else:
            label(self, _delivery_text(stored), "Bold.TLabel", pady=(px(8), 0))
        controls = row(self, pady=(px(6), 0))
        self._add_more_menu(controls, has_left)
        if has_left:
            self._add_waiting_buttons(controls)
        else:
            button(controls, self._send_label(), self.send_turn, "Main.TButton", side="left", fill="x", expand=True)

    def _send_label(self) -> str:
        """Returns the words on the button that sends the turn."""
        way = usual_way(self.app.profile)
        if self.stored.delivery is Delivery.BOUNCED:
            return "Check the address…"
        if way is None or has_questions(self.stored):
            return "Send it…"
        return WAYS[way].button

    def _add_waiting_buttons(self, controls: ttk.Frame) -> None:
        """Adds at most two buttons for a turn that has left: a rematch or a reminder, and ways to open the reply.

        A rematch is not offered sooner, so that it cannot bury the closing turn.
        """
        app = self.app
        stored = self.stored
        if usual_way(app.profile) is Way.ACCOUNT:
            reply_buttons = [("Check mail", CommandId.CHECK_MAIL)]
        else:
            reply_buttons = [("Paste reply", CommandId.PASTE_TURN), ("From Downloads", CommandId.OPEN_DOWNLOADS)]
        places_left = 2
        if stored.winner:
            add_rematch_button(app, controls, stored)
            places_left -= 1
        elif summary_of(stored).wants_reminder:
            button(controls, "Send a reminder", partial(self.send_turn, whole=True), "Main.TButton", side="left")
            places_left -= 1
        if stored.game.to_move:
            for text, command_id in reply_buttons[:places_left]:
                button(controls, text, partial(app.run, command_id), side="left", fill="y", padx=(0, app.theme.px(4)))

    def _add_more_menu(self, controls: ttk.Frame, has_left: bool) -> None:
        entries = self._more_entries(has_left)
        more = ttk.Menubutton(controls, text="More", takefocus=True, direction="above")
        menu = tk.Menu(more, relief="solid", borderwidth=1)
        more["menu"] = menu
        for text, command in entries.items():
            menu.add_command(label=text, command=command)
        more.pack(side="right", fill="y", padx=(self.app.theme.px(4), 0))

    def _more_entries(self, has_left: bool) -> dict[str, Command]:
        """Returns the entries of the More menu, by their labels."""
        entries: dict[str, Command] = {}
        if has_left:
            entries["Send it again"] = self.send_turn
        way = usual_way(self.app.profile)
        if self.stored.turns > 1 and not (way and WAYS[way].attaches_game):
            entries["Send the whole game, if they cannot open it"] = partial(self.send_turn, whole=True)
        entries["Send it another way…"] = partial(self.send_turn, ask_way=True)
        entries["Copy it as text"] = partial(self._send_by, self.stored, Way.TEXT)
        entries["Save it as a file…"] = self._save_as_file
        if has_left and self.stored.state.saved_as:
            entries["Show the saved game"] = partial(self._show_in_file_manager, Path(self.stored.state.saved_as))
        return entries

    # Sending

    def send_turn(self, whole: bool = False, ask_way: bool = False) -> None:
        """Sends the turn the usual way, after asking for whatever is missing.

        With `whole`, the whole game goes. With `ask_way`, the player chooses the way again.
        """
        way = usual_way(self.app.profile)
        self.app.give_keys_to_board()
        if way is None or ask_way or has_questions(self.stored):
            send = partial(self._send_by, whole=whole)
            SendingForm(self.app, self.stored, send, ask_way, ask_link=lacks_app_link(self.stored))
        else:
            self._send_by(self.stored, way, whole)

    def _send_by(self, stored: StoredGame, way: Way, whole: bool = False) -> None:
        """Sends the turn by the mail account, or hands it over to the player's own email or chat."""
        self.stored = stored
        if way is Way.ACCOUNT:
            doing = about_game(stored.game.id, "sending…")
            run_with_account(self.app, doing, self._send_by_account, self._finish_sending_by_account)
        else:
            self.app.jobs.run("Getting it ready…", lambda _: hand_over(stored, way, whole), self._finish_handing_over)

    def _save_as_file(self) -> None:
        if file := ask_where("Save the turn", letter_for(self.stored).file_name(), save_folder()):
            self.app.jobs.run("Saving…", lambda _: save_as(self.stored, file), self._finish_handing_over)

    def _finish_handing_over(self, handed_over: HandedOver) -> None:
        """Copies whatever is to be pasted, and shows what is left for the player to do."""
        self.note = handed_over.note
        if handed_over.to_copy:
            self.app.root.clipboard_clear()
            self.app.root.clipboard_append(handed_over.to_copy)
        self.app.refresh()
        offer_backup_once(self.app)

    def _send_by_account(self, account: Account, password: str, _: Progress) -> str | Refusal:
        """Sends the turn, and returns the Refusal if that fails, so that the panel is refreshed in either case."""
        try:
            return self.app.mail.send(self.stored, account, password)
        except Refusal as refusal:
            return refusal

    def _finish_sending_by_account(self, outcome: str | Refusal) -> None:
        self.note = outcome if isinstance(outcome, str) else ""
        self.app.refresh()
        if isinstance(outcome, Refusal):
            raise outcome
        offer_backup_once(self.app)

    def _show_in_file_manager(self, file: Path) -> None:
        def check_opened(opened: bool) -> None:
            if not opened:
                raise Refusal("nothing-opened", f"No file manager opened. The game is saved as {file}.")

        self.app.jobs.run("Opening the folder…", lambda _: desktop.show_file(file), check_opened, in_background=True)


def _delivery_text(stored: StoredGame) -> str:
    """Returns the line that says whether the player's newest turn has left."""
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
