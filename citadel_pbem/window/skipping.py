"""While a turn plays on the board, a click or a key skips it and does nothing else."""

import tkinter as tk
from tkinter import ttk

from .widgets import Command

_TAG = "SkipGuard"
_MILLISECONDS = 500  # as long as a double click, or as a hand that was already on its way
_MODIFIERS = ("Shift", "Control", "Alt", "Meta", "Super", "Win", "Caps", "ISO_Level")


class SkipGuard:
    """It hears each click and key before the widgets that it covers do."""

    def __init__(self, root: tk.Tk, news: tk.Misc) -> None:
        self._root = root
        self._news = news
        self._skip: Command | None = None
        self._timer = ""
        self._skipped_by: tk.Event[tk.Misc] | None = None
        self._let_go_at: int | None = None
        for press, release in (("<Key>", "<KeyRelease>"), ("<Button>", "<ButtonRelease>")):
            root.bind_class(_TAG, press, self._pressed)
            root.bind_class(_TAG, release, self._released)

    def cover(self, screen: tk.Misc, skip: Command) -> None:
        """The next click or key on the screen, or on the news above it, only calls `skip`."""
        self.lift()
        self._skip = skip
        _tag_with_children(screen)
        _tag_with_children(self._news)

    def lift(self, only: Command | None = None) -> None:
        """With `only`, a cover that another screen has asked for since then stays."""
        if only and only != self._skip:
            return
        if self._timer:
            self._root.after_cancel(self._timer)
        self._timer = ""
        self._skip = None

    def lift_soon(self) -> None:
        """A click that was meant to skip may come just after the end."""
        if self._skip and not self._timer:
            self._timer = self._root.after(_MILLISECONDS, self.lift)

    def _pressed(self, event: "tk.Event[tk.Misc]") -> str:
        if event.keysym.startswith(_MODIFIERS):  # Else Ctrl would skip, and the Enter that goes with it would sign.
            return ""
        if skip := self._skip:
            self.lift()
            self._skipped_by = event
            self._let_go_at = None
            skip()
            return "break"
        if self._is_a_repeat(event):
            self._let_go_at = None
            return "break"
        self._skipped_by = None
        return ""

    def _is_a_repeat(self, event: "tk.Event[tk.Misc]") -> bool:
        """True of the second half of a double click, and of a key that is held down."""
        first = self._skipped_by
        if first is None or not _is_same_key_or_button(first, event):
            return False
        if event.type is tk.EventType.ButtonPress:
            moved = max(abs(event.x_root - first.x_root), abs(event.y_root - first.y_root))
            if moved > self._root.winfo_pixels("8p"):
                return False
        return self._let_go_at is None or 0 <= event.time - self._let_go_at < _MILLISECONDS

    def _released(self, event: "tk.Event[tk.Misc]") -> str:
        if self._skipped_by is None or not _is_same_key_or_button(self._skipped_by, event):
            return ""
        self._let_go_at = event.time
        if isinstance(event.widget, ttk.Button):  # A window manager can leave it pressed, with no press event.
            event.widget.state(["!pressed"])
        return "break"


def _is_same_key_or_button(one: "tk.Event[tk.Misc]", other: "tk.Event[tk.Misc]") -> bool:
    return (one.keycode, one.num) == (other.keycode, other.num)


def _tag_with_children(widget: tk.Misc) -> None:
    tags = widget.bindtags()
    if _TAG not in tags:
        widget.bindtags((_TAG, *tags))
    for child in widget.winfo_children():
        _tag_with_children(child)
