"""The player's games, and the ways to start one or to open a turn."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import NamedTuple

from ...mail.account import stored_account
from ...play.changes import put_away
from ...play.game_names import game_names
from ...play.inviting import has_unsigned_citadel
from ...play.listing import Summary, games_waiting
from ...play.notices import Notice
from ...play.practice import Practice
from ...play.stored_game import load
from ...profile.home import Profile
from ...rules.words import counted
from ..panels.game_list import GameList, Row
from ..panels.notice_list import NoticeList
from ..panels.sidebar import WithSidebar
from ..screen import Banner, Shell
from ..widgets.controls import button, label, row, show_only

_FIRST_STEPS = {
    "Has a friend invited you?": "If their email has a file attached, save it, and choose Open newest in Downloads. "
    "If not, copy the whole email, and choose Paste a turn.",
    "New to Citadel?": "Practice teaches you the game in a few minutes.",
    "Ready to play?": "New game invites a friend.",
}


class Overview(NamedTuple):
    games: list[Summary]
    practice: list[Summary]
    notices: list[Notice]


class HomeScreen(WithSidebar):
    def __init__(self, app: Shell, overview: Overview, banner: Banner | None) -> None:
        super().__init__(app)
        self._show_away = tk.BooleanVar(self, False)
        self._chosen = ""  # a game's id
        self.show(overview, banner)

    def show(self, overview: Overview, banner: Banner | None) -> None:
        """What the player has ticked and selected stays."""
        self._overview = overview
        self._banner = banner
        self._rows: dict[str, Row] = {}
        for games, is_practice in ((overview.games, False), (overview.practice, True)):
            names = game_names(games)
            self._rows |= {game.game: Row(game, names[game.game], is_practice) for game in games}
        self.rebuild()

    def build(self) -> None:
        px = self.px
        self._fill_sidebar(self.sidebar())
        self.banner(self._banner)
        main = row(self, fill="both", expand=True, padx=px(20), pady=px(16))
        label(main, "My games", "Title.TLabel")
        label(main, self._subtitle(), pady=(px(2), px(12)))
        self.notices = NoticeList(main, self.app, 2, self._open_game_by_id)
        self.notices.show(self._overview.notices)
        self.notices.pack(fill="x")
        if has_unsigned_citadel(self.app.profile):
            go_on = partial(self.app.begin_first_turn, None)
            button(main, "Go on with your unsigned citadel", go_on, anchor="w", pady=(0, px(10)))
        self.first_focus = self
        if self._rows:
            self._games(main)
        if not self._overview.games:
            self._first_steps(main)

    def _fill_sidebar(self, sidebar: ttk.Frame) -> None:
        app, px = self.app, self.px
        names = ["New game", "Practice", "Paste a turn", "Open newest in Downloads", "Open turn…"]
        if stored_account(app.profile):
            names.append("Check mail")
        for name in names:
            style = "Gold.TButton" if name == "New game" else "Side.TButton"
            button(sidebar, name, partial(app.run, name), style, fill="x", pady=px(2))
        settings = app.profile.settings()
        self._watching = tk.BooleanVar(self, settings.watch_downloads or settings.watch_mail)
        watch = ttk.Checkbutton(sidebar, text="Watch for new turns", variable=self._watching, command=self._watch)
        watch.configure(style="Night.TCheckbutton")
        watch.pack(anchor="w", pady=px(6))

    def _subtitle(self) -> str:
        words = "None yet."
        if self._rows:
            waiting = games_waiting(self._overview.games)
            words = f"{counted(waiting, 'game')} waiting for you." if waiting else "No game is waiting for you."
        if self.app.takes_drops:
            words += " You can drop a turn's file on this window."
        return words

    def _first_steps(self, main: ttk.Frame) -> None:
        steps = ttk.Frame(main)
        if self._rows:  # They have practised, and may still have an invitation to open.
            steps.pack(fill="x", before=self.notices, pady=(0, self.px(12)))
        else:
            steps.pack(fill="x")
        for question, answer in _FIRST_STEPS.items():
            label(steps, question, "Heading.TLabel", pady=(self.px(10), self.px(2)))
            label(steps, answer)
            if self._rows:
                break

    def _games(self, main: ttk.Frame) -> None:
        px = self.px
        foot = row(main, side="bottom", pady=(px(12), 0))
        self._open = button(foot, "Open game", self._open_game, "Main.TButton")
        self._away = button(foot, "Put away", self._put_away)
        if any(it.summary.put_away for it in self._rows.values()):
            away_too = ttk.Checkbutton(foot, text="Show games that are put away", variable=self._show_away)
            away_too.configure(command=self._fill)
            away_too.pack(side="right")
        self._list = GameList(main, self.theme)
        self._list.pack(fill="both", expand=True)
        self.first_focus = self.tree = self._list.tree
        self.tree.bind("<<TreeviewSelect>>", lambda _: self._selected())
        self.tree.bind("<Double-1>", self._double_clicked)
        self.commands["default"] = self._open_game
        self._fill()

    def refresh(self) -> None:
        self.app.home()

    def shows(self, notice: Notice) -> bool:
        return True

    def _fill(self) -> None:
        away_too = self._show_away.get()
        rows = [it for it in self._rows.values() if away_too or not it.summary.put_away]
        self._list.show(sorted(rows, key=lambda it: it.summary.status == "finished"), self._chosen)
        self._selected()

    def _selected(self) -> None:
        chosen = self.tree.selection()
        show_only({self._open: chosen, self._away: chosen}, side="left", fill="y", padx=(0, self.px(8)))
        if chosen:
            self._away.configure(text="Bring back" if self._rows[chosen[0]].summary.put_away else "Put away")
            # The top row is no choice of the player's, so a game that comes to the top is selected in its place.
            self._chosen = chosen[0] if self.tree.index(chosen[0]) else ""

    def _profile_of(self, game_id: str) -> Profile:
        return Practice(self.app.profile).player if self._rows[game_id].is_practice else self.app.profile

    def _open_game(self) -> None:
        if chosen := self.tree.selection():
            self._open_game_by_id(chosen[0])

    def _open_game_by_id(self, game_id: str) -> None:
        profile = self._profile_of(game_id)
        self.app.jobs.run("Checking the game…", lambda _: load(profile, game_id), self.app.show_game)

    def _double_clicked(self, event: "tk.Event[ttk.Treeview]") -> str:
        if self.tree.identify_row(event.y):
            self._open_game()
        return "break"  # The list may be gone by now.

    def _put_away(self) -> None:
        for game_id in self.tree.selection():
            put_away(self._profile_of(game_id), game_id, not self._rows[game_id].summary.put_away)
            self.app.home()

    def _watch(self) -> None:
        self.app.profile.change_settings(watch_downloads=self._watching.get(), watch_mail=self._watching.get())
        self.app.look_over_games()
