"""A clock that moves only when a test moves it, for the window's timers and playback."""

import tkinter as tk
from itertools import count

from citadel_pbem.window.widgets import Timer


class ManualClock:
    def __init__(self, monkeypatch):
        self.milliseconds = 0
        self.timers = {}  # by id, when each is due and what it calls
        numbers, after, cancel = count(1), tk.Misc.after, tk.Misc.after_cancel

        def start(widget, wait, command, *arguments):
            if wait in (0, "idle") or not isinstance(getattr(command, "__self__", None), Timer):
                return after(widget, wait, command, *arguments)
            timer = f"manual#{next(numbers)}"
            self.timers[timer] = (self.milliseconds + wait, command)
            return timer

        monkeypatch.setattr(tk.Misc, "after", start)
        monkeypatch.setattr(tk.Misc, "after_cancel", lambda it, timer: self.timers.pop(timer, 0) or cancel(it, timer))
        monkeypatch.setattr("citadel_pbem.window.playback.monotonic", lambda: self.milliseconds / 1000)

    def advance(self, milliseconds):
        end = self.milliseconds + milliseconds
        while any(due <= end for due, _ in self.timers.values()):
            self.run_next_timer()
        self.milliseconds = end

    def advance_until(self, condition):
        while not condition():
            assert self.milliseconds < 600_000, "it never happened"
            self.run_next_timer()

    def run_next_timer(self):
        due, command = self.timers.pop(min(self.timers, key=lambda timer: self.timers[timer][0]))
        self.milliseconds = max(self.milliseconds, due)
        command()
