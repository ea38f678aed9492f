"""This module is the clock that times playback and the guard that skips it.

Call its functions through the module, as in `clock.seconds()`, so that a test can put its own in their place.
"""

import time
import tkinter as tk
from collections.abc import Callable


def seconds() -> float:
    """Returns the time in seconds, counted from an arbitrary start."""
    return time.monotonic()


def after(widget: tk.Misc, milliseconds: int, command: Callable[[], object]) -> str:
    """Starts a timer that calls `command` once, and returns the timer's id."""
    return widget.after(milliseconds, command)


def cancel(widget: tk.Misc, timer: str) -> None:
    """Stops the timer with that id, unless it has already run."""
    widget.after_cancel(timer)
