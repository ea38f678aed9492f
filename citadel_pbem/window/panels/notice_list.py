"""Notices, a few at a time, so that any number of them leaves room for the rest of the screen."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter import ttk

from ...play.noticeboard import dismiss
from ...play.notices import Notice
from ...rules.words import counted
from ..screen import Shell
from ..widgets.controls import button, label, row


class NoticeList(ttk.Frame):
    """With `open_game` it names each notice's game, and leads there. Without it, it is in that game."""

    def __init__(
        self, parent: tk.Misc, app: Shell, at_once: int, open_game: Callable[[str], object] | None = None
    ) -> None:
        super().__init__(parent)
        self.notices: list[Notice] = []
        self._app = app
        self._at_once = at_once
        self._open_game = open_game

    def show(self, notices: Sequence[Notice]) -> None:
        if list(notices) != self.notices:
            self.notices = list(notices)
            self._turn_to(0)

    def _turn_to(self, first: int) -> None:
        if first >= len(self.notices):
            first = 0
        for child in self.winfo_children():
            child.destroy()
        self.configure(height=1)  # An emptied frame would keep its size.
        shown = self.notices[first : first + self._at_once]
        for notice in shown:
            self._line(notice)
        if others := len(self.notices) - len(shown):
            turn = partial(self._turn_to, first + self._at_once)
            button(self, f"{counted(others, 'more notice')} ›", turn, anchor="e", pady=(0, self._app.theme.px(6)))

    def _line(self, notice: Notice) -> None:
        px = self._app.theme.px
        line = row(self, pady=(0, px(6)))
        if notice.may_dismiss:
            button(line, "✕", partial(self._dismiss, notice), side="right", fill="y").configure(padding=(px(6), 0))
        if self._open_game and notice.game_opens:
            button(line, "Look", partial(self._open_game, notice.game), side="right", fill="y")
        text = self._app.with_names(notice.message if self._open_game else notice.text)
        label(line, text, "warn.TLabel", side="left", expand=True)

    def _dismiss(self, notice: Notice) -> None:
        dismiss(self._app.profile, notice)
        self._app.refresh()
