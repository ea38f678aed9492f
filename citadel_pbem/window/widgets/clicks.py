"""This module guards against double clicks.

Many people double-click everything. The second half must not press whatever the first half brought up.
"""

import tkinter as tk
from typing import NamedTuple
from weakref import WeakKeyDictionary

_DOUBLE_CLICK_MILLISECONDS = 500
_DOUBLE_CLICK_DISTANCE = "4p"  # in points


class _Click(NamedTuple):
    """A `_Click` says which widget was clicked, when, and where on the screen."""

    widget_path: str
    milliseconds: int
    x: int
    y: int


_last_click_in: WeakKeyDictionary[tk.Misc, _Click] = WeakKeyDictionary()  # by window


def is_stray(event: "tk.Event[tk.Misc]") -> bool:
    """Returns whether the click is the second half of a double click that began on another widget.

    The click is remembered, to be compared with the next one in its window.
    """
    window = event.widget.winfo_toplevel()
    click = _Click(str(event.widget), event.time, event.x_root, event.y_root)
    previous = _last_click_in.get(window)
    _last_click_in[window] = click
    if previous is None or previous.widget_path == click.widget_path:
        return False
    distance = max(abs(click.x - previous.x), abs(click.y - previous.y))
    delay = click.milliseconds - previous.milliseconds
    return distance <= window.winfo_pixels(_DOUBLE_CLICK_DISTANCE) and 0 <= delay < _DOUBLE_CLICK_MILLISECONDS
