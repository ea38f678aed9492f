"""Work that may take a while runs in a thread. Only the main thread touches Tk."""

import gc
import queue
import threading
from collections.abc import Callable
from tkinter import ttk
from typing import TypeVar

from .controls import label
from .dialog import Dialog, Host

T = TypeVar("T")
Progress = Callable[[str], None]


class Jobs:
    def __init__(self, app: Host) -> None:
        self.app = app
        self.running = 0
        self._in_background: set[str] = set()

    def run(self, doing: str, work: Callable[[Progress], T], done: Callable[[T], object], quiet: bool = False) -> None:
        """Quick work finishes before this returns. Longer work shows progress.

        With `quiet`, that is a strip at the foot of the window, and the player can carry on meanwhile.
        Nothing at all is shown for quiet work whose `doing` is in brackets.
        """
        if doing in self._in_background:  # A second click on the same thing.
            return
        if quiet:
            self._in_background.add(doing)
        news: queue.SimpleQueue[str] = queue.SimpleQueue()
        results: list[T] = []
        errors: list[Exception] = []

        def in_thread() -> None:
            try:
                results.append(work(news.put))
            except Exception as error:
                errors.append(error)

        def finish() -> None:
            self.running -= 1
            self._in_background.discard(doing)
            if not self.running:
                gc.enable()
            if errors:
                raise errors[0]
            done(results[0])

        # The collector could free a Tk image from the wrong thread.
        self.running += 1
        gc.disable()
        thread = threading.Thread(target=in_thread, daemon=True)
        thread.start()
        thread.join(0 if quiet else 0.25)
        if not thread.is_alive():
            finish()
            return

        self._show_progress(doing, quiet, thread, news, finish)

    def _show_progress(
        self,
        doing: str,
        quiet: bool,
        thread: threading.Thread,
        news: queue.SimpleQueue[str],
        finish: Callable[[], None],
    ) -> None:
        px = self.app.theme.px
        if quiet:
            holder = ttk.Frame(self.app.root, padding=(px(12), px(4)))
            close = holder.destroy
            if not doing.startswith("("):
                holder.place(relx=0, rely=1, anchor="sw", width=px(480))
        else:
            dialog = Dialog(self.app, "One moment", width=420)
            dialog.cancel = None
            holder, close = dialog.body, dialog.close
        bar = ttk.Progressbar(holder, mode="indeterminate", length=px(110))
        bar.pack(side="right")
        words = label(holder, self.app.with_names(doing))

        def watch() -> None:
            while not news.empty():
                words.configure(text=self.app.with_names(news.get()))
            if thread.is_alive():
                bar.step(4)
                if quiet:
                    holder.lift()
                self.app.root.after(30, watch)
            else:
                close()
                finish()

        watch()
