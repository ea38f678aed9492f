"""Changing the size of text: the sizes that the screen has room for, and what must outlast the change."""

import tkinter as tk
from collections.abc import Iterator
from contextlib import contextmanager
from tkinter import ttk

from .widgets.controls import is_typing
from .widgets.placing import free_room, place_window
from .widgets.theme import TEXT_SIZES, USUAL_SIZE, Theme

# At the usual size of text:
_FIRST_WINDOW = (1360, 820)
_SMALLEST_WINDOW = (980, 600)
_LEAST_ROOM = (820, 520)  # With less, a game's buttons would not all fit.


def sizes_that_fit(theme: Theme) -> list[int]:
    """The usual size and the smaller ones are always among them."""
    *_, across, down = free_room(theme.root)
    largest = USUAL_SIZE * min(across / _LEAST_ROOM[0], down / _LEAST_ROOM[1]) / theme.density
    return [size for size in TEXT_SIZES if size <= max(largest, USUAL_SIZE)]


def nearest_size(theme: Theme, wanted: int) -> int:
    """A size that was chosen on a larger screen gives way, and is still remembered for that one."""
    return min(sizes_that_fit(theme), key=lambda size: abs(size - wanted))


def resize(theme: Theme, size: int) -> None:
    """The window grows with its text, and otherwise stays as the player has made it."""
    root = theme.root
    growth = max(1, size / theme.size)
    theme.resize(size)
    across, down = theme.px(_FIRST_WINDOW[0]), theme.px(_FIRST_WINDOW[1])
    if root.winfo_ismapped():
        across, down = round(root.winfo_width() * growth), round(root.winfo_height() * growth)
    place_window(root, (across, down), (theme.px(_SMALLEST_WINDOW[0]), theme.px(_SMALLEST_WINDOW[1])))


@contextmanager
def keeping_the_cursor(screen: tk.Misc) -> Iterator[None]:
    """If the player is typing while the screen is made again, the next letters go to the same place as before."""
    typed_in = screen.focus_lastfor()
    fields = _fields_in(screen)
    if not isinstance(typed_in, ttk.Entry | tk.Text) or typed_in not in fields:
        yield
        return
    place = fields.index(typed_in)
    cursor = typed_in.index("insert")
    yield
    field = _fields_in(screen)[place]
    field.focus_set()
    if isinstance(field, tk.Text):
        field.mark_set("insert", cursor)
    else:
        field.icursor(cursor)


def _fields_in(widget: tk.Misc) -> list[ttk.Entry | tk.Text]:
    if isinstance(widget, ttk.Entry | tk.Text):
        return [widget] if is_typing(widget) else []
    return [field for child in widget.winfo_children() for field in _fields_in(child)]
