"""This module holds the table of the player's units and their orders."""

import tkinter as tk
from collections.abc import Mapping
from tkinter import ttk

from ...picture import counters
from ...rules.position import MOST_INSIDE, Position
from ...rules.units import Unit, full_wounds
from ...rules.values import Side
from ...story.names import name_for_list, square_name, unit_label
from ..widgets.controls import cut_to_column, table
from ..widgets.theme import Theme

# Each heading, with its width:
_HERO_COLUMNS = {"Hero": 104, "Str.": 30, "Health": 52, "Orders": 116}
_MINION_COLUMNS = {"Minion": 138, "Str.": 30, "Health": 58, "Orders": 112}
_NAME_COLUMN = 0
_PICTURE_COLUMN = "#0"  # Tk's name for it
_MOST_MINIONS_IN_VIEW = 4


class UnitList(ttk.Frame):
    """A `UnitList` is a table of one side's units. A row's id is its unit's id, or for a sleeper its square."""

    def __init__(self, parent: tk.Misc, theme: Theme, side: Side) -> None:
        super().__init__(parent)
        self._theme = theme
        self._side = side
        self._shields: dict[str, tk.PhotoImage] = {}  # by the hero's id
        if side == "good":
            self.tree = table(self, theme, _HERO_COLUMNS, rows=1)
            self.tree.configure(show="tree headings")
            self.tree.column(_PICTURE_COLUMN, width=theme.line + theme.px(12), minwidth=0, stretch=False)
        else:
            self.tree = table(self, theme, _MINION_COLUMNS, rows=1)
        self.tree.configure(selectmode="extended")

    def row_count(self) -> int:
        return len(self.tree.get_children())

    def clear(self) -> None:
        self.tree.delete(*self.tree.get_children())

    def add_unit(self, position: Position, unit: Unit, order: str = "") -> None:
        """Adds a row for the unit at the end. `order` says in words what it has been told to do."""
        name = name_for_list(position, unit.id)
        if unit.id == position.carrier:
            name = f"* {name}"
        health = f"{unit.wounds_left} of {full_wounds(unit.points)}"
        self.tree.insert("", "end", unit.id, values=(name, unit.strength, health, order))
        if self._side == "good":
            self.tree.set(unit.id, _NAME_COLUMN, cut_to_column(self.tree, _NAME_COLUMN, name))
            self.tree.item(unit.id, image=self._shield_of(unit))

    def add_ambushers(self, ambushers: Mapping[str, Unit]) -> None:
        """Adds a row for each sleeper that could strike at once. They are given by square.

        The rows go at the top, or far-off minions would push them out of sight.
        """
        for index, (square, minion) in enumerate(ambushers.items()):
            cells = (f"? {unit_label(minion)}", minion.strength, "asleep", f"lies at {square_name(square)}")
            self.tree.insert("", index, square, values=cells)

    def select(self, unit_ids: list[str]) -> None:
        """Selects the rows of these units, and scrolls to the first of them."""
        self.tree.selection_set(unit_ids)
        if unit_ids:
            self.tree.focus(unit_ids[0])
            self.tree.see(unit_ids[0])

    def fit_height(self, may_shrink: bool) -> None:
        """Makes the table as tall as its rows, up to a limit. It gets shorter only if `may_shrink` is set."""
        rows = self.row_count()
        if not may_shrink:
            rows = max(rows, int(self.tree.cget("height")))
        most_rows = MOST_INSIDE if self._side == "good" else _MOST_MINIONS_IN_VIEW
        self.tree.configure(height=min(rows, most_rows))

    def _shield_of(self, hero: Unit) -> tk.PhotoImage:
        """Returns a small picture of the hero's counter, which ties a name in the list to the board."""
        if hero.id not in self._shields:
            size = self._theme.line + self._theme.px(3)
            sprite = counters.counter(hero.id, hero.points, hero.wounds_left, False, size, brief=True)
            self._shields[hero.id] = self._theme.photo(sprite)
        return self._shields[hero.id]
