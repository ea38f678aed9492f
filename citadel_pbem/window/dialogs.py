"""Questions and messages over the screen, the progress of slow work, and the system's file dialogs."""

import gc
import os
import tkinter as tk
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tkinter import filedialog, ttk
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import platformdirs

from ..errors import Refusal
from ..games.mailbox import Progress
from ..picture import NIGHT, SECRET
from .theme import px
from .widgets import Command, Scroller, button, empty, label, row

if TYPE_CHECKING:
    from .app import App

T = TypeVar("T")


class Dialog(tk.Frame):
    """It takes all clicks and keys until it closes. A form goes in `body`. Enter calls `default`, Escape `cancel`."""

    def __init__(self, app: "App", title: str, text: str = "", width: int = 520, colour: str = SECRET) -> None:
        root = app.root
        super().__init__(root, background=colour, highlightthickness=px(3))
        self.configure(highlightbackground=NIGHT, highlightcolor=NIGHT)
        self.app = app
        self.title = title
        self.default: Command | None = None
        self.cancel: Command | None = self.close
        self._focus_before = root.focus_lastfor()

        least_width, least_height = root.minsize()  # A window that is not on the screen yet has no size.
        inner = ttk.Frame(self, padding=px(18))
        inner.pack(fill="both", expand=True, pady=(px(5), 0))
        label(inner, title, "Heading.TLabel", pady=(0, px(6)))
        scroller = Scroller(inner, tallest=max(least_height, root.winfo_height()) - px(190))
        scroller.pack(fill="x")
        if text:
            label(scroller.content, app.with_names(text), pady=(0, px(4)))
        self.body = row(scroller.content)
        self._complaint = row(inner)
        self._buttons = row(inner, pady=(px(14), 0))
        self.place(relx=0.5, rely=0.5, anchor="center", width=min(px(width), max(least_width, root.winfo_width())))
        app.dialogs.append(self)
        self._come_to_front()

    def _come_to_front(self) -> None:
        self.lift()
        with suppress(tk.TclError):  # It fails while the window is not on the screen.
            self.grab_set()
        self.focus_set()

    def complain(self, text: str) -> None:
        """It shows above the buttons, until one of them is next pressed."""
        empty(self._complaint)
        label(self._complaint, self.app.with_names(text), "bad.TLabel", pady=(px(10), 0))

    def add(self, text: str, command: Command | None = None, main: bool = False, stay: bool = False) -> ttk.Button:
        """Adds a button at the left of the others. It closes the dialog first, unless `stay` is set."""

        def press() -> None:
            empty(self._complaint)
            if not stay:
                self.close()
            if command:
                command()

        if main:
            self.default = press
        style = "Main.TButton" if main else "TButton"
        return button(self._buttons, text, press, style, side="right", fill="y", padx=(px(8), 0))

    def add_submit(self, text: str, submit: Command, cancel: str = "Cancel") -> ttk.Button:
        """A form's two buttons. `submit` closes the dialog itself, so that a Refusal leaves it open."""
        main_button = self.add(text, submit, main=True, stay=True)
        self.add(cancel)
        return main_button

    def close(self) -> None:
        dialogs = self.app.dialogs
        if self not in dialogs:
            return
        dialogs.remove(self)
        self.destroy()
        if dialogs:
            dialogs[-1]._come_to_front()
        if self._focus_before and self._focus_before.winfo_exists():
            self._focus_before.focus_set()


def show_message(app: "App", title: str, text: str, colour: str = SECRET) -> Dialog:
    dialog = Dialog(app, title, text, colour=colour)
    dialog.add("OK", main=True)
    return dialog


def confirm(app: "App", title: str, text: str, yes: str, command: Command) -> None:
    dialog = Dialog(app, title, text)
    dialog.add(yes, command, main=True)
    dialog.add("Cancel")
    dialog.default = None  # A held Enter key must not say yes.


class Jobs:
    """Slow work, each piece in a thread of its own. Only the main thread may touch Tk."""

    def __init__(self, app: "App") -> None:
        self._app = app
        # The work is held here, so that no other thread is the last to let go of a widget.
        self.running: dict[Future[Any], object] = {}
        self._in_background: set[str] = set()

    def run(
        self,
        caption: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] = lambda _: None,
        shown: Literal["dialog", "strip", "hidden"] = "dialog",
        refused: Callable[[Refusal], object] | None = None,
    ) -> None:
        """Passes the result to `done`, or a Refusal to `refused`, in the main thread. Other errors are raised there.

        The player waits only for a "dialog" job, and that shows only if the work is slow. Any other kind does nothing
        while one with the same caption is running.
        """
        if caption in self._in_background:
            return
        if shown != "dialog":
            self._in_background.add(caption)
        gc.disable()  # The collector could free a Tk image from the wrong thread.
        reports = [caption]
        pool = ThreadPoolExecutor(1)
        future = pool.submit(work, reports.append)
        self.running[future] = work

        def finish() -> None:
            pool.shutdown()
            del self.running[future]
            self._in_background.discard(caption)
            if not self.running:
                gc.enable()
            error = future.exception()
            if refused and isinstance(error, Refusal):
                refused(error)
            else:
                done(future.result())

        if wait([future], 0.25 if shown == "dialog" else 0).done:
            finish()
        else:
            self._poll(future, None if shown == "hidden" else _ProgressView(self._app, shown, reports), finish)

    def _poll(self, future: Future[Any], view: "_ProgressView | None", finish: Command) -> None:
        if future.done():
            if view:
                view.close()
            finish()
            return
        if view:
            view.advance()
        self._app.root.after(30, self._poll, future, view, finish)


class _ProgressView:
    """A moving bar beside the newest of a job's reports."""

    def __init__(self, app: "App", shown: Literal["dialog", "strip"], reports: list[str]) -> None:
        self._app = app
        self._reports = reports
        if shown == "dialog":
            dialog = Dialog(app, "One moment", width=420)
            dialog.cancel = None
            self._frame, self.close = dialog.body, dialog.close
        else:
            self._frame = ttk.Frame(app.root, padding=(px(12), px(4)))
            self._frame.place(relx=0, rely=1, anchor="sw", width=px(480))
            self.close = self._frame.destroy
        self._bar = ttk.Progressbar(self._frame, mode="indeterminate", length=px(110))
        self._bar.pack(side="right")
        self._words = label(self._frame, "")

    def advance(self) -> None:
        while self._reports:
            self._words.configure(text=self._app.with_names(self._reports.pop(0)))
        self._bar.step(4)
        self._frame.lift()  # A new screen may have covered the strip.


def _nearest_existing(folder: Path | None) -> Path:
    """Given a missing folder, a file dialog starts wherever the program was started.

    Backups and set-ups go with no folder, and get Documents. Files among the turns get attached to emails.
    """
    folder = folder or platformdirs.user_documents_path()
    return next(filter(os.path.isdir, (folder, *folder.parents)), folder)


def ask_which(title: str, folder: Path | None = None) -> str:
    """It is empty if the player cancels."""
    return filedialog.askopenfilename(title=title, initialdir=_nearest_existing(folder)) or ""


def ask_where(title: str, name: str, folder: Path | None = None) -> Path | None:
    chosen = filedialog.asksaveasfilename(
        title=title, initialdir=_nearest_existing(folder), initialfile=name, defaultextension=Path(name).suffix
    )
    return Path(chosen) if chosen else None
