"""This module changes the size of text. It knows which sizes have room, and keeps the player's place in a field."""

import tkinter as tk
from collections.abc import Iterator
from contextlib import contextmanager
from tkinter import ttk
from typing import NamedTuple

from .widgets.controls import is_typing
from .widgets.placing import free_room, place_window
from .widgets.theme import TEXT_SIZES, USUAL_SIZE, Theme


class _WindowSize(NamedTuple):
    """A `_WindowSize` is a width and a height in pixels, at the usual size of text."""

    width: int
    height: int

    def scaled(self, theme: Theme) -> tuple[int, int]:
        """Returns the width and the height at the theme's size of text."""
        return theme.px(self.width), theme.px(self.height)


_FIRST_WINDOW = _WindowSize(1360, 820)
_SMALLEST_WINDOW = _WindowSize(980, 600)
_LEAST_ROOM = _WindowSize(820, 520)  # With less, a game's buttons would not all fit.


def sizes_that_fit(theme: Theme) -> list[int]:
    """Returns the sizes of text that this screen has room for. The usual size and the smaller ones always fit."""
    _, _, width, height = free_room(theme.root)
    room_to_grow = min(width / _LEAST_ROOM.width, height / _LEAST_ROOM.height)
    largest = USUAL_SIZE * room_to_grow / theme.density
    return [size for size in TEXT_SIZES if size <= max(largest, USUAL_SIZE)]


def nearest_size(theme: Theme, wanted: int) -> int:
    """Returns the size of text that fits this screen and is nearest to the wanted one.

    A size that was chosen on a larger screen gives way, and is still remembered for that one.
    """
    return min(sizes_that_fit(theme), key=lambda size: abs(size - wanted))


def resize(theme: Theme, size: int) -> None:
    """Sets the theme's size of text. The window grows with its text, and otherwise stays as the player has made it."""
    root = theme.root
    growth = max(1, size / theme.size)
    theme.resize(size)
    if root.winfo_ismapped():
        window_size = (round(root.winfo_width() * growth), round(root.winfo_height() * growth))
    else:
        window_size = _FIRST_WINDOW.scaled(theme)
    place_window(root, window_size, _SMALLEST_WINDOW.scaled(theme))


@contextmanager
def keeping_the_cursor(screen: tk.Misc) -> Iterator[None]:
    """Puts the cursor back in the field where the player was typing, after the screen has been made again."""
    focused = screen.focus_lastfor()
    fields = _editable_fields_in(screen)
    if not isinstance(focused, ttk.Entry | tk.Text) or focused not in fields:
        yield
        return
    field_index = fields.index(focused)
    cursor = focused.index("insert")
    yield
    new_field = _editable_fields_in(screen)[field_index]
    new_field.focus_set()
    if isinstance(new_field, tk.Text):
        new_field.mark_set("insert", cursor)
    else:
        new_field.icursor(cursor)


def _editable_fields_in(widget: tk.Misc) -> list[ttk.Entry | tk.Text]:
    if isinstance(widget, ttk.Entry | tk.Text):
        return [widget] if is_typing(widget) else []
    return [field for child in widget.winfo_children() for field in _editable_fields_in(child)]
