"""This module holds the table of games on Home."""

import tkinter as tk
from collections.abc import Sequence
from functools import partial
from tkinter import font as tkfont
from tkinter import ttk
from typing import NamedTuple

from ...games.listing import Summary
from ...games.names import GameName
from ...picture.pen import cut_to_fit
from ..widgets.controls import table
from ..widgets.theme import ALARM, QUIET, Theme

_HEADINGS = ("Opponent", "Game", "You play", "Status", "Waited")
_ROWS_IN_A_BATCH = 30  # a screenful
_NEAR_THE_END = 0.9  # Once this share of the listed rows has been scrolled through, more are listed.


class GameRow(NamedTuple):
    """A `GameRow` is one game as the table shows it."""

    summary: Summary
    name: GameName
    is_practice: bool

    @property
    def is_over(self) -> bool:
        """Says whether the player is done with the game: it was put away, or has ended and needs nothing more."""
        return (self.summary.over and not self.summary.needs_me) or self.summary.put_away

    def cells(self) -> tuple[str, ...]:
        """Returns the words under each heading."""
        game = f"{self.name.kind}, {self.name.day}" if self.name.day else ""
        side = (self.summary.side or "").title()
        status = self.summary.words()
        if self.is_practice:
            status = f"Practice: {status}"
        if self.summary.put_away:
            status += " (put away)"
        waited = "" if self.is_over else self.summary.waited()
        return self.name.opponent, game, side, status, waited

    def tag(self) -> str:
        """Returns the Tk tag that gives the row its colours."""
        if self.is_over:
            return "over"
        if self.summary.needs_me and not self.is_practice:
            return "mine"
        return self.summary.status


class GameList(ttk.Frame):
    """A `GameList` is a table of games, which it lists a screenful at a time as the player scrolls.

    A row's id is its game's id.
    """

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent)
        self._theme = theme
        self._bold_font = tkfont.Font(self, theme.bold)
        self._whole_cells: dict[str, tuple[str, ...]] = {}  # of the listed games, by id
        self._shown_cells: dict[str, list[str]] = {}  # the same cells, as far as they fit
        self._unlisted: Sequence[GameRow] = ()
        self.tree = table(self, theme, dict.fromkeys(_HEADINGS, 20), rows=3, style="Roomy.Treeview")
        scrollbar_command = str(self.tree.cget("yscrollcommand"))
        self.tree.configure(yscrollcommand=partial(self._on_scroll, scrollbar_command))
        self.tree.tag_configure("mine", font=theme.bold, background="#fdf3d6")
        self.tree.tag_configure("over", foreground=QUIET)
        self.tree.tag_configure("damaged", foreground=ALARM)
        self.tree.bind("<Configure>", lambda _: self._fit_columns())
        self.tree.bind("<Map>", lambda _: self._scroll_to_selection())

    def show(self, rows: Sequence[GameRow], chosen_id: str) -> None:
        """Shows these games, and selects the chosen one if it is among them, or else the first."""
        self.tree.delete(*self.tree.get_children())
        self._whole_cells = {}
        self._unlisted = rows
        self._list_next_batch()
        if not rows:
            return
        if not any(row.summary.game == chosen_id for row in rows):
            chosen_id = rows[0].summary.game
        while chosen_id not in self._whole_cells:
            self._list_next_batch()
        self.tree.selection_set(chosen_id)
        self.tree.focus(chosen_id)
        self._scroll_to_selection()

    def _scroll_to_selection(self) -> None:
        if self.tree.winfo_ismapped():
            for game_id in self.tree.selection():
                self.tree.see(game_id)

    def _list_next_batch(self) -> None:
        batch = self._unlisted[:_ROWS_IN_A_BATCH]
        self._unlisted = self._unlisted[_ROWS_IN_A_BATCH:]
        for row in batch:
            game_id = row.summary.game
            cells = row.cells()
            self._whole_cells[game_id] = cells
            self._shown_cells[game_id] = list(cells)
            self.tree.insert("", "end", game_id, values=cells, tags=[row.tag()])
        self._fit_columns()

    def _on_scroll(self, scrollbar_command: str, top: float, bottom: float) -> None:
        """Moves the scrollbar, and lists more games when the view comes near the end. Both edges are fractions."""
        self.tk.call(scrollbar_command, top, bottom)
        if self._unlisted and float(bottom) > _NEAR_THE_END and self.tree.winfo_ismapped():
            self._list_next_batch()

    def _fit_columns(self) -> None:
        """Makes each column as wide as its longest cell. Short of room, the widest give way, and end in an ellipsis."""
        room = self.tree.winfo_width() - self._theme.px(4)
        if room < len(_HEADINGS):  # It has not been laid out yet.
            return
        gap = self._theme.px(16)
        columns = zip(_HEADINGS, *self._whole_cells.values(), strict=True)
        needed_widths = [self._bold_font.measure(max(column, key=len)) + gap for column in columns]
        spare_for_each = max(0, room - sum(needed_widths)) // len(needed_widths)
        limit = _width_limit(needed_widths, room)
        for index, needed in enumerate(needed_widths):
            self.tree.column(index, width=min(needed, limit) + spare_for_each, stretch=False)
        narrowed = [index for index, needed in enumerate(needed_widths) if needed > limit]
        self._cut_cells(narrowed, limit - gap / 2)

    def _cut_cells(self, column_indexes: list[int], width: float) -> None:
        """Cuts the cells of these columns to that width, and shows the other cells whole."""
        for game_id, whole_cells in self._whole_cells.items():
            cells = list(whole_cells)
            for index in column_indexes:
                cells[index] = cut_to_fit(cells[index], width, self._bold_font.measure)
            if cells != self._shown_cells[game_id]:
                self._shown_cells[game_id] = cells
                self.tree.item(game_id, values=cells)


def _width_limit(needed_widths: list[int], room: int) -> int:
    """Returns the most that any one column may have, if all of them together are to fit the room."""
    limit = max(needed_widths)
    while sum(min(needed, limit) for needed in needed_widths) > room:
        limit -= 1
    return limit
