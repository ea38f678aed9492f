"""What all screens share, and all that a screen may know of the window around it."""

import tkinter as tk
from collections.abc import Sequence
from tkinter import ttk
from typing import NamedTuple, Protocol

from ..play.notices import Notice
from ..play.receipt import Receipt
from ..play.stored_game import StoredGame
from ..play.watch import Watch
from ..profile.home import Profile
from .widgets.controls import Command, button, label, one_line, row
from .widgets.dialog import Host
from .widgets.jobs import Jobs
from .widgets.scroller import Scroller
from .widgets.skipping import SkipGuard


class Banner(NamedTuple):
    text: str
    tone: str = "good"  # or warn, or bad


class Shell(Host, Protocol):
    profile: Profile
    jobs: Jobs
    watch: Watch
    skip_guard: SkipGuard
    takes_drops: bool  # whether a file can be dropped on the window

    def home(self, banner: Banner | None = None, then: Command | None = None) -> None: ...

    def after_welcome(self, command: Command) -> None:
        """Runs it at once, or as soon as a new player has given their name."""

    def show_game(self, stored: StoredGame, banner: Banner | None = None, just_signed: bool = False) -> None:
        """Whichever screen the game needs now."""

    def begin_first_turn(self, stored: StoredGame | None) -> None:
        """The roster or the set-up editor. With no game, it builds the citadel of an invitation."""

    def show_receipt(self, receipt: Receipt) -> None: ...

    def announce(self, text: str, actions: Sequence[tuple[str, Command]] = (), key: str = "") -> None:
        """News that interrupts nothing. If its key is a game's id, it goes when that game is shown."""

    def withdraw(self, key: str) -> None:
        """That news is no longer true."""

    def run(self, name: str) -> None:
        """An entry of the menus."""

    def give_keys_to_board(self) -> None: ...

    def set_text_size(self, size: int) -> None: ...

    def refresh(self) -> None:
        """The profile has changed behind the screen's back."""

    def look_over_games(self) -> None:
        """The profile may have changed. The screen is refreshed only if the notices have."""


class Screen(ttk.Frame):
    """A screen owns all that it shows, so nothing of it outlives it.

    What the player has done is kept apart from the widgets, so that those can be made again at another size of text.
    """

    def __init__(self, app: Shell) -> None:
        super().__init__(app.root)
        self.app, self.theme, self.px = app, app.theme, app.theme.px
        self.commands: dict[str, Command] = {}  # the menu entries that work here
        self.first_focus: tk.Misc = self

    def build(self) -> None:
        """Makes the widgets and the commands."""

    def rebuild(self) -> None:
        for child in self.winfo_children():
            child.destroy()
        self.commands = {}
        self.build()

    def refresh(self) -> None:
        """The profile has changed. Whatever the player is in the middle of must stay as it is."""

    def shows(self, notice: Notice) -> bool:
        """Whether the notice belongs on this screen, and so needs no announcing."""
        return False

    def header(self, title: str, detail: str = "") -> ttk.Frame:
        bar = row(self, "Night.TFrame")
        bar.configure(padding=(self.px(10), self.px(4)))
        button(bar, "‹ Home", self.app.home, "Night.TButton", side="left", pady=self.px(2))
        tools = ttk.Frame(bar, style="Night.TFrame")
        tools.pack(side="right")
        words = row(bar, "Night.TFrame", side="left", expand=True, padx=self.px(12))
        one_line(words, title, "NightHeading.TLabel")
        if detail:
            one_line(words, detail, "NightSmall.TLabel")
        return tools

    def banner(self, banner: Banner | None) -> None:
        if banner:
            label(self, self.app.with_names(banner.text), f"{banner.tone}.TLabel")

    def column(self, width: int) -> ttk.Frame:
        """A centred column for a form."""
        scroller = Scroller(self, self.px(width + 24))
        scroller.pack(fill="both", expand=True)
        scroller.content.configure(padding=self.px(12))
        return scroller.content

    def side_panel(self, width: int = 380) -> ttk.Frame:
        panel = ttk.Frame(self, padding=self.px(10), width=self.px(width))
        panel.pack(side="right", fill="y")
        panel.pack_propagate(False)
        return panel
