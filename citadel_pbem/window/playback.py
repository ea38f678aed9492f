"""Playing new turns on the board, and making a click or a key skip that and do nothing else."""

import tkinter as tk
from collections.abc import Callable
from itertools import islice
from time import monotonic
from tkinter import ttk

from ..picture.playback import PER_SECOND, frames
from ..rules.position import View
from .board import Board
from .widgets import DOUBLE_CLICK_MILLISECONDS, Command, Event, Timer, widgets_in


class Playback:
    """It starts at once, with what has happened since turn `since`.

    `on_moment` gets the turn's number and the event's index whenever either changes. `on_done` is called when it ends
    or is stopped, unless the board has gone by then.
    """

    def __init__(
        self, board: Board, view: View, since: int, on_done: Command, on_moment: Callable[[int, int], object]
    ) -> None:
        self.running = True
        self._board = board
        self._on_done = on_done
        self._on_moment = on_moment
        self._frames = frames(view, since)
        self._moment: tuple[int, int] | None = None
        self._next_frame_at = monotonic()
        self._timer = Timer(board)
        self._timer.start(0, self._show_next_frame)

    def stop(self) -> None:
        if self.running:
            self.running = False
            self._timer.cancel()
            self._on_done()

    def _show_next_frame(self) -> None:
        now = monotonic()
        frames_late = max(0, int((now - self._next_frame_at) * PER_SECOND))
        # On a slow computer it falls behind, rather than jump over what happened.
        due = list(islice(self._frames, min(frames_late, 3) + 1))
        if not due:
            self.stop()
            return
        frame = due[-1]
        self._board.play(frame)
        self._next_frame_at = max(self._next_frame_at + len(due) / PER_SECOND, now)
        wait = round((self._next_frame_at - monotonic()) * 1000)
        self._timer.start(max(4, wait), self._show_next_frame)  # With no wait, Tk would find no idle time to draw.
        if self._moment != (frame.turn, frame.event):
            self._moment = (frame.turn, frame.event)
            self._on_moment(*self._moment)


class SkipGuard:
    """It gets each click and key before the widgets that it covers do, and swallows those that skip."""

    def __init__(self, news: tk.Misc) -> None:
        self._news = news
        self._skip: Command | None = None  # It is set while a screen is covered.
        self._lifting = Timer(news)
        self._swallowed: Event | None = None  # the last press, if it was kept from the widgets
        # These two are the times of events, in milliseconds.
        self._released_at: int | None = None
        self._skipped_at = 0
        for press, release in (("<Key>", "<KeyRelease>"), ("<Button>", "<ButtonRelease>")):
            news.bind_class("SkipGuard", press, self._on_press)
            news.bind_class("SkipGuard", release, self._on_release)

    def cover(self, screen: tk.Misc, skip: Command) -> None:
        """Makes the next click or key on the screen, or on the news above it, call `skip`."""
        self._lifting.cancel()
        self._skip = skip
        for widget in (screen, *widgets_in(screen), self._news, *widgets_in(self._news)):
            if "SkipGuard" not in widget.bindtags():
                widget.bindtags(("SkipGuard", *widget.bindtags()))

    def lift(self, skip: Command) -> None:
        """A cover that another screen has put on since stays."""
        if skip == self._skip:
            self._skip = None

    def lift_soon(self) -> None:
        """A click that was meant to skip may come just after the end."""
        if skip := self._skip:
            self._lifting.start(DOUBLE_CLICK_MILLISECONDS, lambda: self.lift(skip))

    def _on_press(self, event: Event) -> str:
        # Else Ctrl or a turn of the wheel would use up the skip, and the Enter or the click after it would sign.
        is_modifier = event.keysym.startswith(("Shift", "Control", "Alt", "Meta", "Super", "Win", "Caps", "ISO_Level"))
        if is_modifier or event.num in (4, 5, 6, 7):
            return ""
        if not self._skip and not self._is_part_of_the_skip(event):
            self._swallowed = None
            return ""
        self._swallowed = event
        self._released_at = None
        if skip := self._skip:
            self._skipped_at = event.time
            self._skip = None
            skip()
        return "break"

    def _is_part_of_the_skip(self, event: Event) -> bool:
        """Whether the press comes just after a skip, or is of a key that has been held down ever since."""
        if self._swallowed and 0 <= event.time - self._skipped_at < DOUBLE_CLICK_MILLISECONDS:
            return True
        if event.type is not tk.EventType.KeyPress or not self._was_swallowed(event):
            return False
        # X11 reports a held key as released, and at once pressed again.
        return self._released_at is None or 0 <= event.time - self._released_at < 30

    def _was_swallowed(self, event: Event) -> bool:
        last = self._swallowed
        return last is not None and (last.keycode, last.num) == (event.keycode, event.num)

    def _on_release(self, event: Event) -> str:
        if not self._was_swallowed(event):
            return ""
        self._released_at = event.time
        if event.type is tk.EventType.ButtonRelease:  # Someone who keeps clicking is still trying to skip.
            self._skipped_at = event.time
        if isinstance(event.widget, ttk.Button):  # A window manager can leave it pressed, with no press event.
            event.widget.state(["!pressed"])
        return "break"
