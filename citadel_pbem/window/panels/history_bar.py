"""This module holds the arrows that step through a game."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from ...editors.timeline import Timeline
from ..command_ids import CommandId
from ..widgets.controls import Command, button, enable


class HistoryBar(ttk.Frame):
    """A `HistoryBar` has arrows that step through the turns, and between them a label that says which is shown.

    `step` is called with the number of turns to go forward, which is negative to go back. The bar packs itself, unless
    there is only one turn.
    """

    def __init__(self, parent: tk.Misc, turns: int, step: Callable[[int], object]) -> None:
        super().__init__(parent, style="Night.TFrame")
        go_to_start = partial(step, -turns)
        step_back = partial(step, -1)
        step_forward = partial(step, 1)
        go_to_present = partial(step, turns)

        self._back_arrows = [self._add_arrow("|‹", go_to_start), self._add_arrow("‹", step_back)]
        self._turn_label = ttk.Label(self, style="Night.TLabel", width=14, anchor="center")
        self._turn_label.pack(side="left")
        self._forward_arrows = [self._add_arrow("›", step_forward), self._add_arrow("›|", go_to_present)]

        self.commands: dict[CommandId, Command] = {}
        if turns > 1:
            self.pack(side="left")
            self.commands = {
                CommandId.GO_TO_START: go_to_start,
                CommandId.STEP_BACK: step_back,
                CommandId.STEP_FORWARD: step_forward,
                CommandId.GO_TO_PRESENT: go_to_present,
            }

    def _add_arrow(self, text: str, command: Command) -> ttk.Button:
        return button(self, text, command, "Night.TButton", side="left", padx=1)

    def show(self, timeline: Timeline) -> None:
        """Says where the timeline stands, and greys out the arrows that lead nowhere."""
        self._turn_label.configure(text=timeline.label())
        for arrow in self._back_arrows:
            enable(arrow, not timeline.at_start)
        for arrow in self._forward_arrows:
            enable(arrow, not timeline.live)
