"""The arrows that step through a game, and the words between them that say where the board is."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from ...play.timeline import Timeline
from ..widgets.controls import Command, button, enable


class HistoryBar(ttk.Frame):
    """`step` is called with a number of turns to go forward, or back. With one turn, there is no bar."""

    def __init__(self, parent: tk.Misc, turns: int, step: Callable[[int], object]) -> None:
        super().__init__(parent, style="Night.TFrame")

        def arrow(sign: str, steps: int) -> ttk.Button:
            return button(self, sign, partial(step, steps), "Night.TButton", side="left", padx=1)

        self._back = [arrow("|‹", -turns), arrow("‹", -1)]
        self._where = ttk.Label(self, style="Night.TLabel", width=14, anchor="center")
        self._where.pack(side="left")
        self._forward = [arrow("›", 1), arrow("›|", turns)]
        self.commands: dict[str, Command] = {}
        if turns > 1:
            self.pack(side="left")
            entries = {"Go to the start": -turns, "Step back": -1, "Step forward": 1, "Go to the present": turns}
            self.commands = {name: partial(step, steps) for name, steps in entries.items()}

    def show(self, timeline: Timeline) -> None:
        self._where.configure(text=timeline.label())
        for arrow in self._back:
            enable(arrow, not timeline.at_start)
        for arrow in self._forward:
            enable(arrow, not timeline.live)
