"""This module makes a click or a key skip the playback of a turn, and do nothing else."""

import tkinter as tk
from tkinter import ttk

from . import clock
from .controls import Command

_BIND_TAG = "SkipGuard"
_GRACE_MILLISECONDS = 500  # as long as a double click, or as a hand that was already on its way
_AUTO_REPEAT_MILLISECONDS = 30  # X11 reports a held key as released, and pressed again within this time.
_WHEEL_BUTTONS = (4, 5, 6, 7)  # on X11
_MODIFIERS = ("Shift", "Control", "Alt", "Meta", "Super", "Win", "Caps", "ISO_Level")

# What a binding returns to Tk:
_PASS_ON = ""
_SWALLOW = "break"


class SkipGuard:
    """A `SkipGuard` gets each click and key before the widgets that it covers do, and swallows those that skip."""

    def __init__(self, root: tk.Tk, news: tk.Misc) -> None:
        self._root = root
        self._news = news
        self._skip: Command | None = None  # It is set while a screen is covered.
        self._lift_timer = ""
        self._swallowed: tk.Event[tk.Misc] | None = None  # the last press, if it was kept from the widgets
        # These two are the times of events, in milliseconds.
        self._released_at: int | None = None  # when the swallowed key or button came up again
        self._grace_began_at = 0
        for press, release in (("<Key>", "<KeyRelease>"), ("<Button>", "<ButtonRelease>")):
            root.bind_class(_BIND_TAG, press, self._on_press)
            root.bind_class(_BIND_TAG, release, self._on_release)

    def cover(self, screen: tk.Misc, skip: Command) -> None:
        """Makes the next click or key on the screen, or on the news above it, call `skip` and nothing else."""
        self.lift()
        self._skip = skip
        _tag_with_children(screen)
        _tag_with_children(self._news)

    def lift(self, only: Command | None = None) -> None:
        """Takes the cover off, so that clicks and keys work as usual.

        With `only`, it does so only if that is the cover's `skip`. A cover that another screen has put on since stays.
        """
        if only and only != self._skip:
            return
        if self._lift_timer:
            clock.cancel(self._root, self._lift_timer)
        self._lift_timer = ""
        self._skip = None

    def lift_soon(self) -> None:
        """Takes the cover off after a moment, since a click that was meant to skip may come just after the end."""
        if self._skip and not self._lift_timer:
            self._lift_timer = clock.after(self._root, _GRACE_MILLISECONDS, self.lift)

    def _on_press(self, event: "tk.Event[tk.Misc]") -> str:
        """Skips if the cover is on. Swallows that press, and any later one that is part of the same skip."""
        # Else Ctrl or a turn of the wheel would use up the skip, and the Enter or the click after it would sign.
        if event.keysym.startswith(_MODIFIERS) or event.num in _WHEEL_BUTTONS:
            return _PASS_ON
        skip = self._skip
        if not skip and not self._is_part_of_the_skip(event):
            self._swallowed = None
            return _PASS_ON
        self._swallowed = event
        self._released_at = None
        if skip:
            self._grace_began_at = event.time
            self.lift()
            skip()
        return _SWALLOW

    def _is_part_of_the_skip(self, event: "tk.Event[tk.Misc]") -> bool:
        """Returns whether the press comes just after a skip, or is of a key that has been held down ever since."""
        if self._swallowed is None:
            return False
        if 0 <= event.time - self._grace_began_at < _GRACE_MILLISECONDS:
            return True
        if event.type is not tk.EventType.KeyPress or not _is_same_key_or_button(self._swallowed, event):
            return False
        return self._released_at is None or 0 <= event.time - self._released_at < _AUTO_REPEAT_MILLISECONDS

    def _on_release(self, event: "tk.Event[tk.Misc]") -> str:
        """Swallows the release of the key or button whose press was swallowed."""
        if self._swallowed is None or not _is_same_key_or_button(self._swallowed, event):
            return _PASS_ON
        self._released_at = event.time
        if event.type is tk.EventType.ButtonRelease:  # Someone who keeps clicking is still trying to skip.
            self._grace_began_at = event.time
        if isinstance(event.widget, ttk.Button):  # A window manager can leave it pressed, with no press event.
            event.widget.state(["!pressed"])
        return _SWALLOW


def _is_same_key_or_button(one: "tk.Event[tk.Misc]", other: "tk.Event[tk.Misc]") -> bool:
    return one.keycode == other.keycode and one.num == other.num


def _tag_with_children(widget: tk.Misc) -> None:
    """Puts the guard's bindings before all others, on the widget and on everything inside it."""
    tags = widget.bindtags()
    if _BIND_TAG not in tags:
        widget.bindtags((_BIND_TAG, *tags))
    for child in widget.winfo_children():
        _tag_with_children(child)
