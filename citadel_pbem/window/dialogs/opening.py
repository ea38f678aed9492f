"""Opening a turn from a file, the clipboard or Downloads."""

import tkinter as tk
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from ...chain.turns import MAX_ARRIVAL
from ...errors import Refusal
from ...picture.style import GOLD
from ...play.downloads import Downloaded, Downloads
from ...play.receipt import Receipt, most_telling
from ...play.receiving import holds_a_turn, take_in
from ...play.round import about
from ...profile.disk import read_file
from ..screen import Shell
from ..widgets.controls import is_typing
from ..widgets.dialog import notice
from ..widgets.file_dialogs import ask_which


def open_data(app: Shell, get: Callable[[], bytes]) -> None:
    def check() -> None:
        app.jobs.run("Checking the turn…", lambda _: take_in(app.profile, get()), partial(_show, app))

    app.after_welcome(check)


def open_file(app: Shell, name: str | Path = "") -> None:
    if chosen := name or ask_which("Open a turn", platformdirs.user_downloads_path()):
        open_data(app, lambda: read_file(chosen, MAX_ARRIVAL))


def open_paste(app: Shell) -> None:
    try:
        text = app.root.clipboard_get()
    except tk.TclError:
        raise Refusal("nothing-to-paste", "There is no text to paste. Copy the whole email first.") from None
    open_data(app, lambda: text.encode(errors="replace"))


def open_turns_pasted_in_fields(app: Shell) -> None:
    """A turn is never meant as a name, an address or a note. So it opens, wherever the keyboard happens to be."""

    def pasted(event: "tk.Event[tk.Misc]") -> str:
        with suppress(tk.TclError):  # The clipboard may hold no text.
            if is_typing(event.widget) and not app.dialogs and holds_a_turn(app.profile, app.root.clipboard_get()):
                app.root.after_idle(open_paste, app)
                return "break"
        return ""

    for kind in ("TEntry", "TCombobox", "Text"):
        usual = app.root.bind_class(kind, "<<Paste>>")
        app.root.bind_class(kind, "<<Paste>>", pasted)
        app.root.bind_class(kind, "<<Paste>>", f"+{usual}")


def open_downloads(app: Shell) -> None:
    def done(found: Downloaded) -> None:
        _show(app, found.receipts)
        if found.problems:
            notice(app, "Not everything could be opened", "\n\n".join(found.problems[-4:]), GOLD)

    downloads = Downloads(app.profile, platformdirs.user_downloads_path())
    app.jobs.run("Looking in Downloads…", lambda _: downloads.open_unread(), done)


def _show(app: Shell, receipts: list[Receipt]) -> None:
    """One comes on the screen, and other games are named."""
    if receipts:
        shown = most_telling(receipts)
        app.show_receipt(shown)
        announce_receipts(app, [it for it in receipts if it.verdict.game.hashes[:1] != shown.verdict.game.hashes[:1]])
    app.look_over_games()


def announce_receipts(app: Shell, receipts: list[Receipt]) -> None:
    for receipt in receipts:
        if not receipt.stored:
            app.announce(receipt.message)
        elif receipt.relation != "known":
            look = ("Look at it", partial(app.show_receipt, receipt))
            game_id = receipt.stored.game.id
            app.announce(about(game_id, receipt.message), [look], game_id)
