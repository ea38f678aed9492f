"""The table of games on Home."""

import tkinter as tk
from collections.abc import Sequence
from functools import partial
from tkinter import font as tkfont
from tkinter import ttk
from typing import NamedTuple

from ...picture.style import cut_to_fit
from ...play.game_names import GameName
from ...play.listing import Summary
from ..widgets.controls import table
from ..widgets.theme import ALARM, QUIET, Theme

_HEADINGS = ("Opponent", "Game", "You play", "Status", "Waited")
_SCREENFUL = 30


class Row(NamedTuple):
    summary: Summary
    name: GameName
    is_practice: bool

    @property
    def is_over(self) -> bool:
        return (self.summary.over and not self.summary.needs_me) or self.summary.put_away

    def cells(self) -> tuple[str, ...]:
        summary, name = self.summary, self.name
        status = summary.words()
        if self.is_practice:
            status = f"Practice: {status}"
        if summary.put_away:
            status += " (put away)"
        game = f"{name.kind}, {name.day}" if name.day else ""
        return name.opponent, game, (summary.side or "").title(), status, "" if self.is_over else summary.waited()

    def tag(self) -> str:
        if self.is_over:
            return "over"
        return "mine" if self.summary.needs_me and not self.is_practice else self.summary.status


class GameList(ttk.Frame):
    """It lists a screenful at a time, as the player scrolls. A row's id is its game's."""

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent)
        self._theme = theme
        self._measure = tkfont.Font(self, theme.bold).measure
        self._cells: dict[str, tuple[str, ...]] = {}
        self._shown: dict[str, list[str]] = {}  # the same cells, as far as they fit
        self._unlisted: Sequence[Row] = ()
        self.tree = tree = table(self, theme, dict.fromkeys(_HEADINGS, 20), 3, "Roomy.Treeview")
        tree.configure(yscrollcommand=partial(self._scrolled, str(tree.cget("yscrollcommand"))))
        tree.tag_configure("mine", font=theme.bold, background="#fdf3d6")
        tree.tag_configure("over", foreground=QUIET)
        tree.tag_configure("damaged", foreground=ALARM)
        tree.bind("<Configure>", lambda _: self._fit_columns())
        tree.bind("<Map>", lambda _: self._show_selection())

    def show(self, rows: Sequence[Row], chosen: str) -> None:
        """The chosen game is selected if it is among them, and else the first."""
        self.tree.delete(*self.tree.get_children())
        self._cells = {}
        self._unlisted = rows
        self._list_more()
        while chosen not in self._cells and any(row.summary.game == chosen for row in self._unlisted):
            self._list_more()
        if self._cells:
            game_id = chosen if chosen in self._cells else next(iter(self._cells))
            self.tree.selection_set(game_id)
            self.tree.focus(game_id)
            self._show_selection()

    def _show_selection(self) -> None:
        if self.tree.winfo_ismapped():
            for game_id in self.tree.selection():
                self.tree.see(game_id)

    def _list_more(self) -> None:
        batch, self._unlisted = self._unlisted[:_SCREENFUL], self._unlisted[_SCREENFUL:]
        for row in batch:
            game_id = row.summary.game
            self._cells[game_id] = row.cells()
            self._shown[game_id] = list(self._cells[game_id])
            self.tree.insert("", "end", game_id, values=self._cells[game_id], tags=[row.tag()])
        self._fit_columns()

    def _scrolled(self, set_bar: str, top: float, bottom: float) -> None:
        self.tk.call(set_bar, top, bottom)
        if self._unlisted and float(bottom) > 0.9 and self.tree.winfo_ismapped():
            self._list_more()

    def _fit_columns(self) -> None:
        """Each column is as wide as its longest cell. Short of room, the widest gives way, and ends in an ellipsis."""
        room = self.tree.winfo_width() - self._theme.px(4)
        if room < len(_HEADINGS):  # It has not been laid out yet.
            return
        gap = self._theme.px(16)
        columns = zip(_HEADINGS, *self._cells.values(), strict=True)
        needed = [self._measure(max(cells, key=len)) + gap for cells in columns]
        spare = max(0, room - sum(needed)) // len(needed)
        widest = next(width for width in range(max(needed), 0, -1) if sum(min(it, width) for it in needed) <= room)
        for column, width in enumerate(needed):
            self.tree.column(column, width=min(width, widest) + spare, stretch=False)
        for game_id, cells in self._cells.items():
            shown = [
                cut_to_fit(cell, widest - gap / 2, self._measure) if width > widest else cell
                for cell, width in zip(cells, needed, strict=True)
            ]
            if shown != self._shown[game_id]:
                self._shown[game_id] = shown
                self.tree.item(game_id, values=shown)
