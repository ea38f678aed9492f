"""A clock that moves only when a test moves it, to stand in for the window's own."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple


class Timer(NamedTuple):
    due: int  # in milliseconds
    command: Callable[[], object]


class ManualClock:
    """A `ManualClock` has the functions of `window.widgets.clock`, and the means to let time pass."""

    def __init__(self):
        self.milliseconds = 0
        self.timers = {}  # by id, those that have neither run nor been cancelled
        self._numbers = count(1)

    def seconds(self):
        return self.milliseconds / 1000

    def after(self, widget, milliseconds, command):
        if milliseconds == 0:  # No time need pass, so Tk runs it at its next update.
            return widget.after(0, command)
        timer_id = f"manual#{next(self._numbers)}"
        self.timers[timer_id] = Timer(self.milliseconds + milliseconds, command)
        return timer_id

    def cancel(self, widget, timer_id):
        if timer_id.startswith("manual#"):
            self.timers.pop(timer_id, None)
        else:
            widget.after_cancel(timer_id)

    def advance(self, milliseconds):
        """Lets that much time pass, and runs each timer at the moment when it is due."""
        end = self.milliseconds + milliseconds
        while any(timer.due <= end for timer in self.timers.values()):
            self.run_next_timer()
        self.milliseconds = end

    def advance_until(self, condition):
        """Runs one timer after another, and stops the time as soon as the condition holds."""
        while not condition():
            self.run_next_timer()

    def stall(self, milliseconds):
        """Lets that much time pass with no timer run, as on a busy computer."""
        self.milliseconds += milliseconds

    def run_next_timer(self):
        assert self.timers, "no timer is set, so nothing more will happen"
        timer_id = min(self.timers, key=lambda timer_id: self.timers[timer_id].due)
        timer = self.timers.pop(timer_id)
        self.milliseconds = max(self.milliseconds, timer.due)
        timer.command()
