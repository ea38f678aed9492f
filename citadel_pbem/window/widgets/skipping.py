"""While a turn plays on the board, a click or a key skips it and does nothing else."""

import tkinter as tk
from tkinter import ttk

from .controls import Command

_TAG = "SkipGuard"
_MILLISECONDS = 500  # as long as a double click, or as a hand that was already on its way
_AUTO_REPEAT = 30  # X11 reports a held key as let go, and pressed again within so many milliseconds
_WHEEL = (4, 5, 6, 7)  # buttons, on X11
_MODIFIERS = ("Shift", "Control", "Alt", "Meta", "Super", "Win", "Caps", "ISO_Level")


class SkipGuard:
    """It hears each click and key before the widgets that it covers do."""

    def __init__(self, root: tk.Tk, news: tk.Misc) -> None:
        self._root = root
        self._news = news
        self._skip: Command | None = None
        self._timer = ""
        self._swallowed: tk.Event[tk.Misc] | None = None  # the last press, if it was kept from the widgets
        self._let_go_at: int | None = None  # when that key or button came up again
        self._deaf_from = 0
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
        # Else Ctrl or a turn of the wheel would use up the skip, and the Enter or the click after it would sign.
        if event.keysym.startswith(_MODIFIERS) or event.num in _WHEEL:
            return ""
        skip = self._skip
        if not skip and not self._is_part_of_the_skip(event):
            self._swallowed = None
            return ""
        self._swallowed = event
        self._let_go_at = None
        if skip:
            self._deaf_from = event.time
            self.lift()
            skip()
        return "break"

    def _is_part_of_the_skip(self, event: "tk.Event[tk.Misc]") -> bool:
        """True of whatever comes just after a skip, and of a key that has been held down ever since."""
        if self._swallowed is None:
            return False
        if 0 <= event.time - self._deaf_from < _MILLISECONDS:
            return True
        is_held = self._let_go_at is None or 0 <= event.time - self._let_go_at < _AUTO_REPEAT
        return is_held and event.type is tk.EventType.KeyPress and _is_same_key_or_button(self._swallowed, event)

    def _released(self, event: "tk.Event[tk.Misc]") -> str:
        if self._swallowed is None or not _is_same_key_or_button(self._swallowed, event):
            return ""
        self._let_go_at = event.time
        if event.type is tk.EventType.ButtonRelease:  # Someone who keeps clicking is still hurrying it along.
            self._deaf_from = event.time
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
