"""Many people double-click everything. The second half must not press whatever the first half brought up."""

import tkinter as tk
from weakref import WeakKeyDictionary

_MILLISECONDS = 500
_last: WeakKeyDictionary[tk.Misc, tuple[str, int, int, int]] = WeakKeyDictionary()


def is_stray(event: "tk.Event[tk.Misc]") -> bool:
    """True of a click in the same place as the last one, just after it, that falls on another widget."""
    window, widget = event.widget.winfo_toplevel(), str(event.widget)
    before, time, x, y = _last.get(window, (widget, 0, 0, 0))
    _last[window] = (widget, event.time, event.x_root, event.y_root)
    near = max(abs(event.x_root - x), abs(event.y_root - y)) <= window.winfo_pixels("4p")
    return widget != before and near and 0 <= event.time - time < _MILLISECONDS
