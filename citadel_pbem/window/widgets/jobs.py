"""This module runs slow work in a thread, and shows its progress. Only the main thread touches Tk."""

import gc
import queue
import threading
from collections.abc import Callable
from enum import Enum, auto
from tkinter import ttk
from typing import Generic, TypeVar

from .controls import Command, label
from .dialog import Dialog, Host

T = TypeVar("T")
Progress = Callable[[str], None]  # Work calls it with a few words on how far it has got.

_QUICK_SECONDS = 0.25  # Work that is done within this time gets no dialog.
_POLL_MILLISECONDS = 30


class _Display(Enum):
    """A `_Display` says what the player sees while a job runs."""

    DIALOG = auto()  # The player has to wait.
    STRIP = auto()  # at the foot of the window. The player can carry on.
    NOTHING = auto()


class _Worker(threading.Thread, Generic[T]):
    """A `_Worker` is a thread that does one piece of work, and keeps its result or its error."""

    _result: T

    def __init__(self, work: Callable[[Progress], T]) -> None:
        super().__init__(daemon=True)
        self.reports: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._work = work
        self._error: Exception | None = None

    def run(self) -> None:
        try:
            self._result = self._work(self.reports.put)
        except Exception as error:
            self._error = error

    def result(self) -> T:
        """Returns what the finished work returned, or raises what it raised."""
        if self._error is not None:
            raise self._error
        return self._result


class _ProgressView:
    """A `_ProgressView` is a moving bar beside a job's latest words, in a dialog or in a strip."""

    def __init__(self, app: Host, caption: str, display: _Display) -> None:
        px = app.theme.px
        self._app = app
        self._dialog: Dialog | None = None
        if display is _Display.DIALOG:
            self._dialog = Dialog(app, "One moment", width=420)
            self._dialog.cancel = None
            self._frame = self._dialog.body
        else:
            self._frame = ttk.Frame(app.root, padding=(px(12), px(4)))
            self._frame.place(relx=0, rely=1, anchor="sw", width=px(480))
        self._bar = ttk.Progressbar(self._frame, mode="indeterminate", length=px(110))
        self._bar.pack(side="right")
        self._caption = label(self._frame, app.with_names(caption))

    def advance(self, reports: queue.SimpleQueue[str]) -> None:
        """Shows the newest of the work's reports, and moves the bar on."""
        while not reports.empty():
            self._caption.configure(text=self._app.with_names(reports.get()))
        self._bar.step(4)
        if not self._dialog:  # A new screen may have covered the strip.
            self._frame.lift()

    def close(self) -> None:
        if self._dialog:
            self._dialog.close()
        else:
            self._frame.destroy()


class Jobs:
    """`Jobs` runs the window's slow work, each piece in a thread of its own. `running` counts the unfinished ones."""

    def __init__(self, app: Host) -> None:
        self._app = app
        self.running = 0
        self._background_names: set[str] = set()  # of the jobs that the player does not wait for

    def run(
        self, caption: str, work: Callable[[Progress], T], done: Callable[[T], object], in_background: bool = False
    ) -> None:
        """Runs `work` in a thread, and then calls `done` with its result, or raises its error, in the main thread.

        Quick work finishes before this returns. Longer work shows the caption in a dialog.
        `in_background`, the caption is in a strip at the foot of the window, and the player can carry on meanwhile.
        It does nothing if a job with that caption is still running in the background.
        """
        self._start(caption, work, done, _Display.STRIP if in_background else _Display.DIALOG)

    def run_hidden(self, name: str, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Runs `work` in the background and shows nothing. It does nothing if a job of that name is still running."""
        self._start(name, work, done, _Display.NOTHING)

    def _start(self, name: str, work: Callable[[Progress], T], done: Callable[[T], object], display: _Display) -> None:
        """Starts a job, unless one of that name is running in the background."""
        if name in self._background_names:  # This is a second click on the same thing.
            return
        if display is not _Display.DIALOG:
            self._background_names.add(name)
        worker = _Worker(work)

        def finish() -> None:
            self.running -= 1
            self._background_names.discard(name)
            if not self.running:
                gc.enable()
            done(worker.result())

        self.running += 1
        gc.disable()  # The collector could free a Tk image from the wrong thread.
        worker.start()
        worker.join(_QUICK_SECONDS if display is _Display.DIALOG else 0)
        if not worker.is_alive():
            finish()
        elif display is _Display.NOTHING:
            self._poll(worker, None, finish)
        else:
            self._poll(worker, _ProgressView(self._app, name, display), finish)

    def _poll(self, worker: _Worker[T], view: _ProgressView | None, finish: Command) -> None:
        """Keeps the view moving until the worker has ended, and then closes it and calls `finish`."""
        if worker.is_alive():
            if view:
                view.advance(worker.reports)
            self._app.root.after(_POLL_MILLISECONDS, self._poll, worker, view, finish)
            return
        if view:
            view.close()
        finish()
