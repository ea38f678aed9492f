"""This module holds what all screens share, and all that a screen may know of the window around it."""

import tkinter as tk
from collections.abc import Sequence
from tkinter import ttk
from typing import NamedTuple, Protocol, Self

from ..chain.verdict import Verdict
from ..games.briefing import Receipt
from ..games.game import StoredGame
from ..games.mail_session import MailSession
from ..profile.profile import Profile
from ..profile.state import Notice
from ..rules.position import View
from .command_ids import CommandId
from .widgets.controls import Command, button, label, one_line, row
from .widgets.dialog import Host
from .widgets.jobs import Jobs
from .widgets.scroller import Scroller
from .widgets.skipping import SkipGuard
from .widgets.theme import Tone


class Banner(NamedTuple):
    """A `Banner` is a message that a screen shows first, in the colour of its tone."""

    text: str
    tone: Tone = "good"


class Shell(Host, Protocol):
    """A `Shell` is the window, as its screens, panels and dialogs know it."""

    profile: Profile
    jobs: Jobs
    mail: MailSession
    skip_guard: SkipGuard
    takes_drops: bool  # whether a file can be dropped on the window

    def home(self, banner: Banner | None = None, then: Command | None = None) -> None:
        """Shows Home, and calls `then` once it is there. A player with no name yet sees Welcome first."""

    def after_welcome(self, command: Command) -> None:
        """Runs the command at once, or as soon as a new player has given their name."""

    def show_game(self, stored: StoredGame, banner: Banner | None = None, just_signed: bool = False) -> None:
        """Shows whichever screen the game needs now. With `just_signed`, the newest turn is then sent."""

    def show_unstored_game(self, view: View, banner: Banner, illegal: Verdict | None = None) -> None:
        """Shows a game from a file that the profile does not hold. `illegal` is the verdict on its refused turn."""

    def begin_first_turn(self, stored: StoredGame | None) -> None:
        """Shows the roster or the set-up editor. With no game, the editor builds the citadel of an invitation."""

    def show_receipt(self, receipt: Receipt) -> None:
        """Shows the player what an arrival has come to."""

    def announce(self, text: str, actions: Sequence[tuple[str, Command]] = (), key: str = "") -> None:
        """Adds a line of news above the screen, with a button for each action. It interrupts nothing.

        The line's key is its text, unless one is given. If that is a game's id, the line goes when the game is shown.
        """

    def withdraw_news(self, key: str) -> None:
        """Removes the line of news that has this key, if there is one."""

    def run(self, command_id: CommandId) -> None:
        """Runs the command, if it applies just now."""

    def give_keys_to_board(self) -> None:
        """Moves the keyboard focus to the screen's board, if it has one and no dialog is open."""

    def set_text_size(self, size: int) -> None:
        """Shows all text at this size, in per cent, and stores the size in the settings."""

    def refresh(self) -> None:
        """Brings the screen, the title and the notices up to date, after the profile has changed."""

    def update_title_and_notices(self) -> None:
        """Reads the games again in the background. The screen is refreshed only if the notices have changed."""


class Screen(ttk.Frame):
    """A `Screen` fills the window. It owns all that it shows, so nothing of it outlives it.

    What the player has done is kept apart from the widgets, so that those can be made again at another size of text.
    """

    def __init__(self, app: Shell) -> None:
        super().__init__(app.root)
        self.app = app
        self.theme = app.theme
        self.px = app.theme.px
        self.commands: dict[CommandId, Command] = {}  # those that work on this screen
        self.first_focus: tk.Misc = self  # the widget that has the keyboard when the screen is shown

    def prepare(self) -> Self:
        """Reads what the screen needs from the profile, makes its widgets for the first time, and returns the screen.

        The constructor does neither, since reading the list of games may write the profile's index.
        """
        self.build()
        return self

    def build(self) -> None:
        """Makes the widgets and the commands."""

    def rebuild(self) -> None:
        """Throws the widgets and the commands away, and makes them again."""
        for child in self.winfo_children():
            child.destroy()
        self.commands = {}
        self.build()

    def refresh(self) -> None:
        """Shows what has changed in the profile, and leaves alone whatever the player is in the middle of."""

    def shows_notice(self, notice: Notice) -> bool:
        """Returns whether the notice belongs on this screen, and so needs no announcing."""
        return False

    def add_header(self, title: str, detail: str = "") -> ttk.Frame:
        """Adds the dark bar with the Home button and the title, and returns the frame for tools at its right end."""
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

    def add_banner(self, banner: Banner | None) -> None:
        """Adds the banner across the screen, if there is one."""
        if banner:
            label(self, self.app.with_names(banner.text), f"{banner.tone}.TLabel")

    def add_form_column(self, width: int) -> ttk.Frame:
        """Adds a centred column that scrolls if it must, and returns the frame for its content."""
        scroller = Scroller(self, self.px(width + 24))
        scroller.pack(fill="both", expand=True)
        scroller.content.configure(padding=self.px(12))
        return scroller.content

    def add_side_panel(self, width: int = 380) -> ttk.Frame:
        """Adds a panel of a fixed width at the right, and returns it."""
        panel = ttk.Frame(self, padding=self.px(10), width=self.px(width))
        panel.pack(side="right", fill="y")
        panel.pack_propagate(False)
        return panel
