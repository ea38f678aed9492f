"""What all screens share: the header, the notices, and the lines of news above them."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter import ttk
from typing import TYPE_CHECKING, NamedTuple

from ..games.game import load, set_address
from ..games.notices import dismiss
from ..profile.state import Notice
from ..rules.words import counted
from .menus import Item
from .theme import Tone, line_height, px
from .widgets import Command, Scroller, button, empty, label, one_line, row

if TYPE_CHECKING:
    from .app import App


class Banner(NamedTuple):
    text: str
    tone: Tone = "good"


class Screen(ttk.Frame):
    """It fills the window, and nothing of it outlives it.

    What the player has done is kept apart from the widgets, since `build` runs again when the size of text changes.
    """

    def __init__(self, app: "App") -> None:
        super().__init__(app.root)
        self.app = app
        self.commands: dict[Item, Command] = {}  # those that work on this screen
        self.first_focus: tk.Misc = self

    def build(self) -> None:
        """Makes the widgets and the commands."""

    def rebuild(self) -> None:
        empty(self)
        self.commands = {}
        self.first_focus = self
        self.build()

    def refresh(self) -> None:
        """Shows what has changed in the profile, and leaves alone whatever the player is in the middle of."""

    def shows_notice(self, notice: Notice) -> bool:
        """If so, it needs no announcing."""
        return False

    def add_header(self, title: str, detail: str = "") -> ttk.Frame:
        """Returns the frame for tools at its right end."""
        bar = row(self, "Night.TFrame")
        bar.configure(padding=(px(10), px(4)))
        button(bar, "‹ Home", self.app.home, "Night.TButton", side="left", pady=px(2))
        tools = row(bar, "Night.TFrame", side="right", fill="none")
        words = row(bar, "Night.TFrame", side="left", expand=True, padx=px(12))
        one_line(words, title, "NightHeading.TLabel")
        if detail:
            one_line(words, detail, "NightSmall.TLabel")
        return tools

    def add_banner(self, banner: Banner | None) -> None:
        if banner:
            label(self, self.app.with_names(banner.text), f"{banner.tone}.TLabel")

    def add_hint_line(self) -> ttk.Label:
        """It always has room for two lines, so that the board never moves."""
        holder = row(self)
        holder.configure(height=2 * line_height(self) + px(8))
        holder.pack_propagate(False)
        return label(holder, "", "Hint.TLabel", fill="both", expand=True)

    def add_form_column(self, width: int) -> ttk.Frame:
        scroller = Scroller(self, px(width + 24))
        scroller.pack(fill="both", expand=True)
        scroller.content.configure(padding=px(12))
        return scroller.content

    def add_side_panel(self, width: int = 380) -> ttk.Frame:
        panel = ttk.Frame(self, padding=px(10), width=px(width))
        panel.pack(side="right", fill="y")
        panel.pack_propagate(False)
        return panel


def points_left(points: int) -> str:
    return f"{points} points left" if points >= 0 else f"{-points} points over"


class NoticeList(ttk.Frame):
    """A few notices at a time, so that any number of them leaves room for the rest of the screen.

    With `open_game`, each names its game and has a button for it. A game's own screen leaves that out.
    """

    def __init__(
        self, parent: tk.Misc, app: "App", at_once: int, open_game: Callable[[str], object] | None = None
    ) -> None:
        super().__init__(parent)
        self.pack(fill="x")
        self._app = app
        self._at_once = at_once
        self._open_game = open_game
        self._notices: list[Notice] = []

    def show(self, notices: list[Notice]) -> None:
        if notices != self._notices:
            self._notices = notices
            self._show_page(0)

    def _show_page(self, start: int) -> None:
        empty(self)
        end = start + self._at_once
        page = self._notices[start:end]
        for notice in page:
            line = row(self, pady=(0, px(6)))
            if notice.may_dismiss:
                button(line, "×", partial(self._dismiss, notice), side="right", fill="y").configure(padding=(px(6), 0))
            if self._open_game and notice.game_opens:
                button(line, "Look", partial(self._open_game, notice.game), side="right", fill="y")
            if notice.address:
                button(line, "Use it", partial(self._use_address, notice), side="right", fill="y")
            text = notice.message if self._open_game else notice.text
            label(line, self._app.with_names(text), "warn.TLabel", side="left", expand=True)
        if others := len(self._notices) - len(page):
            turn_page = partial(self._show_page, end if end < len(self._notices) else 0)
            button(self, f"{counted(others, 'more notice')} ›", turn_page, anchor="e", pady=(0, px(6)))

    def _use_address(self, notice: Notice) -> None:
        set_address(load(self._app.profile, notice.game), notice.address)
        self._app.refresh()

    def _dismiss(self, notice: Notice) -> None:
        dismiss(self._app.profile, notice)
        self._app.refresh()


class News(ttk.Frame):
    """Lines above the screen, which interrupt nothing. Only the two newest show, until those are dealt with."""

    def __init__(self, app: "App") -> None:
        super().__init__(app.root)
        self._app = app
        self._lines: dict[str, ttk.Frame] = {}  # by key, oldest first

    def add(self, text: str, actions: Sequence[tuple[str, Command]] = (), key: str = "") -> None:
        """The key is the text, unless one is given. If that is a game's id, the line goes when the game is shown."""
        key = key or text

        def drop_and_run(command: Command | None) -> None:
            self.drop(key)
            if command:
                command()

        self.drop(key)
        line = self._lines[key] = ttk.Frame(self)
        for words, command in (("×", None), *actions):
            button(line, words, partial(drop_and_run, command), side="right", fill="y").configure(takefocus=False)
        label(line, self._app.with_names(text), "warn.TLabel", side="left", expand=True)
        self._show_newest()

    def drop(self, key: str) -> None:
        if key in self._lines:
            self._lines.pop(key).destroy()
            self._show_newest()

    def _show_newest(self) -> None:
        lines = list(self._lines.values())
        for line in lines:
            line.pack_forget()
        for line in lines[-2:]:
            line.pack(fill="x")
        if lines:
            self.pack(fill="x", before=self._app.screen)
        else:
            self.pack_forget()
