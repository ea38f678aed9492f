"""This module opens a turn from a file, the clipboard or Downloads."""

import tkinter as tk
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from ...chain.turns import MAX_ARRIVAL
from ...errors import Refusal
from ...games.briefing import Receipt, most_important
from ...games.downloads import Downloaded, open_newest
from ...games.receiving import holds_a_turn, take_in
from ...picture.pen import GOLD
from ...profile.disk import read_file
from ..screen import Shell
from ..widgets.controls import is_typing
from ..widgets.dialog import show_message
from ..widgets.file_dialogs import ask_which
from .receipts import announce_receipts

_MOST_PROBLEMS_SHOWN = 4
_FIELD_CLASSES = ("TEntry", "TCombobox", "Text")  # Tk's names for the widgets that take typing


def open_data(app: Shell, read: Callable[[], bytes]) -> None:
    """Takes in the bytes that `read` returns, and shows what they come to. A new player gives their name first."""

    def take_in_and_show() -> None:
        app.jobs.run("Checking the turn…", lambda _: take_in(app.profile, read()), partial(_show_receipts, app))

    app.after_welcome(take_in_and_show)


def open_file(app: Shell, name: str | Path = "") -> None:
    """Opens the turn in the named file, or in one that the player is asked to choose."""
    chosen = name or ask_which("Open a turn", platformdirs.user_downloads_path())
    if chosen:
        open_data(app, lambda: read_file(chosen, MAX_ARRIVAL))


def open_clipboard(app: Shell) -> None:
    """Opens the turn in the text on the clipboard."""
    try:
        text = app.root.clipboard_get()
    except tk.TclError:
        raise Refusal("nothing-to-paste", "There is no text to paste. Copy the whole email first.") from None
    open_data(app, lambda: text.encode(errors="replace"))


def open_turns_pasted_in_fields(app: Shell) -> None:
    """Makes a turn open when it is pasted into a field, since it is never meant as a name, an address or a note."""

    def open_if_turn(event: "tk.Event[tk.Misc]") -> str:
        with suppress(tk.TclError):  # The clipboard may hold no text.
            if is_typing(event.widget) and not app.dialogs and holds_a_turn(app.profile, app.root.clipboard_get()):
                app.root.after_idle(open_clipboard, app)
                return "break"
        return ""

    for field_class in _FIELD_CLASSES:
        usual_paste = app.root.bind_class(field_class, "<<Paste>>")
        app.root.bind_class(field_class, "<<Paste>>", open_if_turn)
        app.root.bind_class(field_class, "<<Paste>>", f"+{usual_paste}")  # It runs second, unless a turn opened.


def open_downloads(app: Shell) -> None:
    """Opens every turn in Downloads that has not been opened yet, or else the newest again."""

    def show(found: Downloaded) -> None:
        _show_receipts(app, found.receipts)
        if found.problems:
            problems = "\n\n".join(found.problems[-_MOST_PROBLEMS_SHOWN:])
            show_message(app, "Not everything could be opened", problems, GOLD)

    folder = platformdirs.user_downloads_path()
    app.jobs.run("Looking in Downloads…", lambda _: open_newest(app.profile, folder), show)


def _show_receipts(app: Shell, receipts: list[Receipt]) -> None:
    """Shows the receipt that matters most, and announces those of other games."""
    if receipts:
        shown = most_important(receipts)
        app.show_receipt(shown)
        of_other_games = [receipt for receipt in receipts if _first_hash(receipt) != _first_hash(shown)]
        announce_receipts(app, of_other_games)
    app.update_title_and_notices()


def _first_hash(receipt: Receipt) -> str | None:
    """Returns the hash of the first turn, which tells games apart, or None if no turn could be read."""
    hashes = receipt.verdict.game.hashes
    return hashes[0] if hashes else None
