"""This module shows notices a few at a time, so that any number of them leaves room for the rest of the screen."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter import ttk

from ...games.game import load, set_address
from ...games.notices import dismiss
from ...profile.state import Notice
from ...rules.words import counted
from ..screen import Shell
from ..widgets.controls import button, destroy_children, label, row, shrink


class NoticeList(ttk.Frame):
    """A `NoticeList` shows a page of notices, and a button that turns to the next page.

    With `open_game`, each notice names its game and has a button that calls that with the game's id. Leave it out on
    the screen of the game that the notices are about.
    """

    def __init__(
        self, parent: tk.Misc, app: Shell, at_once: int, open_game: Callable[[str], object] | None = None
    ) -> None:
        super().__init__(parent)
        self.notices: list[Notice] = []
        self._app = app
        self._page_size = at_once
        self._open_game = open_game

    def show(self, notices: Sequence[Notice]) -> None:
        """Shows the first page of these notices. If they are the same as before, the page stays as it is."""
        if list(notices) != self.notices:
            self.notices = list(notices)
            self._show_page(0)

    def _show_page(self, start: int) -> None:
        """Shows the page that begins with the notice at index `start`, or the first page if that is past the end."""
        if start >= len(self.notices):
            start = 0
        end = start + self._page_size
        destroy_children(self)
        shrink(self)
        page = self.notices[start:end]
        for notice in page:
            self._add_line(notice)
        other_count = len(self.notices) - len(page)
        if other_count:
            text = f"{counted(other_count, 'more notice')} ›"
            button(self, text, partial(self._show_page, end), anchor="e", pady=(0, self._app.theme.px(6)))

    def _add_line(self, notice: Notice) -> None:
        px = self._app.theme.px
        line = row(self, pady=(0, px(6)))
        if notice.may_dismiss:
            dismiss_button = button(line, "×", partial(self._dismiss, notice), side="right", fill="y")
            dismiss_button.configure(padding=(px(6), 0))
        if self._open_game and notice.game_opens:
            button(line, "Look", partial(self._open_game, notice.game), side="right", fill="y")
        if notice.address:
            button(line, "Use it", partial(self._use_address, notice), side="right", fill="y")
        text = notice.message if self._open_game else notice.text
        label(line, self._app.with_names(text), "warn.TLabel", side="left", expand=True)

    def _use_address(self, notice: Notice) -> None:
        set_address(load(self._app.profile, notice.game), notice.address)
        self._app.refresh()

    def _dismiss(self, notice: Notice) -> None:
        dismiss(self._app.profile, notice)
        self._app.refresh()
