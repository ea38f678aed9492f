"""Choosing the face of each sheet, the order of the levels, and maps of one's own."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tkinter import ttk

from ...input_files.files import read_map_file
from ...input_files.text import MAX_TYPED
from ...maps import maps_notice, sheets
from ...picture.level import cell_to_fit, draw_level
from ...picture.scene import Scene
from ...picture.style import cut_to_fit
from ...play import setup_edits
from ...profile.disk import read_file
from ...rules.levels import Level
from ...rules.setup import Setup
from ...rules.words import plain
from ..screen import Shell
from ..widgets.controls import button, enable, label, row
from ..widgets.dialog import Dialog
from ..widgets.file_dialogs import ask_which, secrets_folder


class MapChooser(Dialog):
    def __init__(self, app: Shell, setup: Setup, changed: Callable[[Setup], object]) -> None:
        super().__init__(
            app,
            "The six levels",
            "Click the front or the back of each sheet. The arrows change the order.",
            960,
        )
        self.setup, self.changed = setup, changed
        self.add("Done", main=True)
        self._fill()

    def _change(self, setup: Setup) -> None:
        self.setup = setup
        self.changed(setup)
        self._fill()
        self.focus_set()

    def _fill(self) -> None:
        px, levels = self.app.theme.px, self.setup.levels
        for child in self.body.winfo_children():
            child.destroy()
        self._pictures: list[tk.PhotoImage] = []
        grid = row(self.body, pady=px(6))
        unused = [sheet for sheet in sheets() if not any(level in sheet for level in levels)]
        for number, level in enumerate(levels, 1):
            column = ttk.Frame(grid)
            column.grid(row=0, column=number, sticky="n")
            grid.columnconfigure(number, weight=1, uniform="levels")
            top = row(column, pady=(0, px(4)))
            for text, side, to in (("‹", "left", number - 1), ("›", "right", number + 1)):
                enable(button(top, text, partial(self._swap, number, to), side=side), 1 <= to <= 6)
            ttk.Label(top, text=f"Level {number}", style="Bold.TLabel").pack(expand=True)
            # A map of one's own stands in for a sheet, which is still on offer below it.
            for face in next((sheet for sheet in sheets() if level in sheet), None) or (
                level,
                unused.pop()[0],
            ):
                self._offer(column, number, face, face == level)
            button(column, "Load a map…", partial(self._load, number), fill="x", pady=px(2))
        label(self.body, f"Good will be told: {maps_notice(levels)}", "Quiet.TLabel")

    def _offer(self, column: ttk.Frame, number: int, face: Level, chosen: bool) -> None:
        px = self.app.theme.px
        picture = draw_level(Scene([face] * 6, {}), number, cell_to_fit(face, px(120), px(84)))
        self._pictures.append(self.app.theme.photo(picture))
        choice = button(
            column,
            "✓ " * chosen + cut_to_fit(plain(face.name), 14, len),
            partial(self._choose, number, face),
            pady=px(2),
        )
        choice.configure(image=self._pictures[-1], compound="top", padding=px(2))
        choice.state(["selected" if chosen else "!selected"])

    def _swap(self, first: int, second: int) -> None:
        self._change(setup_edits.swap_levels(self.setup, first, second))

    def _choose(self, number: int, face: Level) -> None:
        self._change(setup_edits.change_map(self.setup, number, face))

    def _load(self, number: int) -> None:
        if name := ask_which(f"Choose a map file for level {number}", secrets_folder()):
            self._choose(number, read_map_file(read_file(name, MAX_TYPED), Path(name).stem))
