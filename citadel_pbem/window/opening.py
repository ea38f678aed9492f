"""Opening a turn from a file, the clipboard or Downloads, and telling the player what it has come to."""

import tkinter as tk
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import platformdirs

from ..chain.turns import MAX_ARRIVAL
from ..chain.verdict import last_good
from ..errors import Refusal
from ..games.briefing import LEGAL_TURN_OFFER, Receipt, most_important
from ..games.disputes import play_on, switch_version
from ..games.downloads import Downloaded, open_newest
from ..games.game import StoredGame, reloaded
from ..games.mailbox import about_game
from ..games.receiving import game_meant_by, holds_a_turn, take_in
from ..picture import GOLD
from ..profile.disk import read_file
from ..story.broken_rules import rule_for
from .dialogs import Dialog, ask_which, confirm, show_message
from .help import HelpWindow
from .screen import Banner
from .theme import ALARM, system
from .widgets import Event, is_typing

if TYPE_CHECKING:
    from .app import App


def open_data(app: "App", read: Callable[[], bytes]) -> None:
    def take_in_and_show() -> None:
        app.jobs.run("Checking the turn…", lambda _: take_in(app.profile, read()), partial(_show_receipts, app))

    app.after_welcome(take_in_and_show)


def open_file(app: "App", name: str = "") -> None:
    if chosen := name or ask_which("Open a turn", platformdirs.user_downloads_path()):
        open_data(app, lambda: read_file(chosen, MAX_ARRIVAL))


def open_clipboard(app: "App") -> None:
    try:
        text = app.root.clipboard_get()
    except tk.TclError:
        raise Refusal("nothing-to-paste", "There is no text to paste. Copy the whole email first.") from None
    open_data(app, lambda: text.encode(errors="replace"))


def open_downloads(app: "App") -> None:
    def show(found: Downloaded) -> None:
        _show_receipts(app, found.receipts)
        if found.problems:
            show_message(app, "Not everything could be opened", "\n\n".join(found.problems[-4:]), GOLD)

    folder = platformdirs.user_downloads_path()
    app.jobs.run("Looking in Downloads…", lambda _: open_newest(app.profile, folder), show)


def open_turns_pasted_in_fields(app: "App") -> None:
    """A turn is never meant as a name, an address or a note."""

    def open_if_turn(event: Event) -> str:
        with suppress(tk.TclError):  # The clipboard may hold no text.
            if is_typing(event.widget) and not app.dialogs and holds_a_turn(app.profile, app.root.clipboard_get()):
                app.root.after_idle(open_clipboard, app)
                return "break"
        return ""

    for field_class in ("TEntry", "TCombobox", "Text"):
        usual_paste = app.root.bind_class(field_class, "<<Paste>>")
        app.root.bind_class(field_class, "<<Paste>>", open_if_turn)
        app.root.bind_class(field_class, "<<Paste>>", f"+{usual_paste}")  # It runs second, unless a turn opened.


def accept_drops(app: "App") -> bool:
    """Returns whether a dropped file will open, since under Tk 9 some systems have no library for it.

    On a Mac, this also takes the system's Open and Quit requests.
    """
    root = app.root

    def open_first(*files: str) -> str:
        if files and not app.dialogs:
            root.after_idle(open_file, app, files[0])
        return "copy"  # tkdnd asks what kind of drop it was.

    if system(root) == "aqua":
        root.createcommand("::tk::mac::OpenDocument", open_first)
        root.createcommand("::tk::mac::Quit", app.quit)
    with suppress(ImportError, RuntimeError, tk.TclError):
        from tkinterdnd2 import TkinterDnD

        TkinterDnD.require(root)
        root.tk.call("tkdnd::drop_target", "register", str(root), "DND_Files")
        on_drop = root.register(lambda names: open_first(*root.tk.splitlist(names)))
        root.tk.call("bind", str(root), "<<Drop>>", f"{on_drop} %D")
        return True
    return False


# What an arrival has come to


def _show_receipts(app: "App", receipts: list[Receipt]) -> None:
    """Shows the one that matters most, and announces those of other games, which their first turns tell apart."""
    if receipts:
        shown = most_important(receipts)
        show_receipt(app, shown)
        first_turn = shown.verdict.game.hashes[:1]
        announce_receipts(app, [receipt for receipt in receipts if receipt.verdict.game.hashes[:1] != first_turn])
    app.update_title_and_notices()


def announce_receipts(app: "App", receipts: list[Receipt]) -> None:
    for receipt in receipts:
        if not receipt.stored:
            app.news.add(receipt.message)
        elif receipt.relation != "known":
            game_id = receipt.stored.game.id
            look = ("Look at it", partial(show_receipt, app, receipt))
            app.news.add(about_game(game_id, receipt.message), [look], game_id)


def show_receipt(app: "App", receipt: Receipt) -> None:
    if receipt.stored is None:
        show = _show_refused_turn if receipt.verdict.kind == "illegal" else _show_unreadable_file
        show(app, receipt)
        return
    stored = reloaded(receipt.stored)
    if receipt.offers_switch:
        app.show_game(stored)
        dialog = Dialog(app, "Two answers to one invitation", receipt.message)
        dialog.add("Keep my copy", main=True)
        dialog.add("Switch to the other", lambda: show_receipt(app, switch_version(receipt)))
    elif receipt.relation == "new" and stored.offered_turn:
        app.show_game(stored)
        ask_to_play_on(app, stored, LEGAL_TURN_OFFER)
    elif stored.turns != receipt.stored.turns:  # It has been answered since, so the message is out of date.
        app.show_game(stored)
    elif stored.illegal_turn:
        app.show_game(stored, Banner(receipt.message, "bad"))
    elif receipt.relation and not receipt.briefing:  # The file has brought no news.
        app.show_game(stored, Banner(receipt.message, "warn"))
    elif receipt.relation or stored.illegal_turns:
        app.show_game(stored, Banner(receipt.message))
    else:
        _show_refused_turn(app, receipt)


def ask_to_play_on(app: "App", stored: StoredGame, explanation: str) -> None:
    confirm(app, "Play on, and waive your win?", explanation, "Play on", lambda: show_receipt(app, play_on(stored)))


def _show_refused_turn(app: "App", receipt: Receipt) -> None:
    """It is illegal, and ends no game of this player's."""
    illegal = receipt.verdict
    if illegal.game.turns:
        app.show_file(illegal.game, Banner(receipt.message, "warn"), illegal)
    else:
        dialog = show_message(app, "This cannot be opened", receipt.message, ALARM)
        dialog.add("Read the rule", lambda: HelpWindow(app, "rules", rule_for(str(illegal.code)).passage))


def _show_unreadable_file(app: "App", receipt: Receipt) -> None:
    if stored := game_meant_by(app.profile, receipt.verdict):
        app.show_game(stored, Banner(f"{receipt.message} Your game has not changed.", "bad"))
    elif (salvaged := last_good(receipt.verdict)).turns:
        text = f"{receipt.message} This is the last good position, after turn {len(salvaged.turns)}."
        app.show_file(salvaged, Banner(text, "bad"))
    else:
        show_message(app, "This cannot be opened", receipt.message, ALARM)
