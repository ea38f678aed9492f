"""This dialog lets Evil choose the face of each sheet, the order of the levels, and maps of their own."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tkinter import ttk

from ...editors import setup_edits
from ...maps import maps_notice, sheets
from ...picture.level import cell_to_fit, draw_level
from ...picture.pen import cut_to_fit
from ...picture.scene import Scene
from ...profile.disk import read_file
from ...rules.levels import LEVELS, Level
from ...rules.setup import Setup
from ...rules.words import plain
from ...typed import MAX_TYPED, read_map_file
from ..screen import Shell
from ..widgets.controls import button, enable, label, row
from ..widgets.dialog import Dialog
from ..widgets.file_dialogs import ask_which, secrets_folder

_LONGEST_NAME = 14  # letters under a map's picture


class MapChooser(Dialog):
    """A `MapChooser` shows a column of maps for each level. It calls `on_change` with the set-up after each choice."""

    def __init__(self, app: Shell, setup: Setup, on_change: Callable[[Setup], object]) -> None:
        advice = "Click the front or the back of each sheet. The arrows change the order."
        super().__init__(app, "The six levels", advice, width=960)
        self.setup = setup
        self._on_change = on_change
        self.add("Done", main=True)
        self._show_levels()

    def _show_levels(self) -> None:
        """Makes the six columns anew."""
        levels = self.setup.levels
        for child in self.body.winfo_children():
            child.destroy()
        self._pictures: list[tk.PhotoImage] = []  # Tk shows an image only while Python keeps it.
        grid = row(self.body, pady=self.app.theme.px(6))
        for number, maps in enumerate(_maps_on_offer(levels), 1):
            self._add_column(grid, number, maps)
        label(self.body, f"Good will be told: {maps_notice(levels)}", "Quiet.TLabel")

    def _add_column(self, grid: ttk.Frame, number: int, maps: Sequence[Level]) -> None:
        """Adds the column for the level with this number: its arrows, its maps, and a button to load another."""
        px = self.app.theme.px
        column = ttk.Frame(grid)
        column.grid(row=0, column=number, sticky="n")
        grid.columnconfigure(number, weight=1, uniform="levels")
        top = row(column, pady=(0, px(4)))
        for text, side, neighbour in (("‹", "left", number - 1), ("›", "right", number + 1)):
            arrow = button(top, text, partial(self._swap_levels, number, neighbour), side=side)
            enable(arrow, neighbour in LEVELS)
        ttk.Label(top, text=f"Level {number}", style="Bold.TLabel").pack(expand=True)
        for level in maps:
            self._add_map_button(column, number, level)
        button(column, "Load a map…", partial(self._load_map, number), fill="x", pady=px(2))

    def _add_map_button(self, column: ttk.Frame, number: int, level: Level) -> None:
        px = self.app.theme.px
        is_chosen = level == self.setup.levels[number - 1]
        empty_scene = Scene([level] * len(LEVELS), {})
        picture = self.app.theme.photo(draw_level(empty_scene, number, cell_to_fit(level, px(120), px(84))))
        self._pictures.append(picture)
        text = cut_to_fit(plain(level.name), _LONGEST_NAME, len)
        if is_chosen:
            text = f"» {text}"
        choice = button(column, text, partial(self._choose_map, number, level), pady=px(2))
        choice.configure(image=picture, compound="top", padding=px(2))
        choice.state(["selected" if is_chosen else "!selected"])

    def _swap_levels(self, first: int, second: int) -> None:
        self._use_setup(setup_edits.swap_levels(self.setup, first, second))

    def _choose_map(self, number: int, level: Level) -> None:
        self._use_setup(setup_edits.change_map(self.setup, number, level))

    def _load_map(self, number: int) -> None:
        if name := ask_which(f"Choose a map file for level {number}", secrets_folder()):
            self._choose_map(number, read_map_file(read_file(name, MAX_TYPED), Path(name).stem))

    def _use_setup(self, setup: Setup) -> None:
        self.setup = setup
        self._on_change(setup)
        self._show_levels()
        self.focus_set()


def _maps_on_offer(levels: Sequence[Level]) -> list[Sequence[Level]]:
    """Returns the two maps to offer for each level, which are usually the front and the back of its sheet."""
    unused_sheets = [sheet for sheet in sheets() if not any(level in sheet for level in levels)]
    offers: list[Sequence[Level]] = []
    for level in levels:
        if sheet := _sheet_with(level):
            offers.append(sheet)
        else:  # A map of one's own stands in for a sheet, whose front is still on offer below it.
            spare_sheet = unused_sheets.pop()
            offers.append((level, spare_sheet[0]))
    return offers


def _sheet_with(level: Level) -> Sequence[Level] | None:
    """Returns the standard sheet that has this map on one face, or None for a map of the player's own."""
    for sheet in sheets():
        if level in sheet:
            return sheet
    return None
