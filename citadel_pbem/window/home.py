"""The first start, and the list of games."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import NamedTuple

from ..mail.account import stored_account
from ..picture.poster import emblem
from ..play.changes import put_away
from ..play.inviting import has_unsigned_citadel
from ..play.listing import Summary, games_waiting
from ..play.notices import Notice
from ..play.practice import Practice
from ..play.stored_game import load
from ..profile.home import Profile
from ..rules.words import counted
from .notice_list import NoticeList
from .screen import Banner, Screen, Shell
from .settings import identity_fields
from .theme import ALARM, QUIET
from .widgets import Command, button, cut_for, enable, label, row, table


class Overview(NamedTuple):
    games: list[Summary]
    practice: list[Summary]
    notices: list[Notice]


class _WithSidebar(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        px = self.px
        self.sidebar = ttk.Frame(self, style="Night.TFrame", padding=(px(24), px(12)))
        self.sidebar.pack(side="left", fill="y")
        self._emblem = self.theme.photo(emblem(px(34)))
        ttk.Label(self.sidebar, image=self._emblem, style="Night.TLabel").pack(pady=(0, px(8)))


class WelcomeScreen(_WithSidebar):
    def __init__(self, app: Shell, then: Command) -> None:
        super().__init__(app)
        px = self.px
        story = "Evil hides a Talisman among minions, traps and doorways. Good sends in heroes to carry it out."
        label(self.sidebar, story, "Night.TLabel")
        form = self.column(420)
        label(form, "Welcome", "Title.TLabel", pady=(px(110), px(6)))
        label(
            form,
            "There is no account and no server. Your games stay on this computer, and travel by your own email.",
        )
        self.first_focus, save = identity_fields(app, form)

        def go_on() -> None:
            save()
            then()

        button(form, "Continue", go_on, "Main.TButton", anchor="w", pady=px(18))
        label(form, "Moving from another computer? Choose File, Restore.", "Quiet.TLabel")
        self.commands["default"] = go_on


class HomeScreen(_WithSidebar):
    def __init__(self, app: Shell, overview: Overview, banner: Banner | None) -> None:
        super().__init__(app)
        px = self.px
        games, practice, notices = overview
        self.games = {summary.game: (summary, False) for summary in games}
        self.games |= {summary.game: (summary, True) for summary in practice}
        names = ["New game", "Practice", "Open turn…", "Open newest in Downloads", "Paste a turn"]
        for name in names + ["Check mail"] * bool(stored_account(app.profile)):
            style = "Gold.TButton" if name == "New game" else "Side.TButton"
            button(self.sidebar, name, partial(app.run, name), style, fill="x", pady=px(2))
        settings = app.profile.settings()
        self._watching = tk.BooleanVar(self, settings.watch_downloads or settings.watch_mail)
        watch = ttk.Checkbutton(self.sidebar, text="Watch for new turns", variable=self._watching, command=self._watch)
        watch.configure(style="Night.TCheckbutton")
        watch.pack(anchor="w", pady=px(6))

        self.banner(banner)
        main = row(self, fill="both", expand=True, padx=px(24), pady=px(20))
        label(main, "My games", "Title.TLabel")
        waiting = games_waiting(games)
        lead = f"{counted(waiting, 'game')} waiting for you." if waiting else "No game is waiting for you."
        first = "None yet. Practice teaches you the game in a few minutes, and New game invites a friend."
        label(main, f"{lead if self.games else first} You can drop a turn on this window.", pady=(px(2), px(12)))
        self.notices = NoticeList(main, app, 2, self._open_game_by_id)
        self.notices.show(notices)
        self.notices.pack(fill="x")
        if has_unsigned_citadel(app.profile):
            button(
                main,
                "Go on with your unsigned citadel",
                lambda: app.begin_first_turn(None),
                anchor="w",
                pady=(0, px(10)),
            )

        foot = row(main, side="bottom", pady=(px(12), 0))
        self._open = button(foot, "Open game", self._open_game, "Main.TButton", side="left")
        self._away = button(foot, "Put away", self._put_away, side="left", fill="y", padx=px(8))
        self._show_away = tk.BooleanVar(self, False)
        ttk.Checkbutton(foot, text="Show games that are put away", variable=self._show_away, command=self._fill).pack(
            side="right"
        )
        columns = {"Opponent": 170, "You play": 60, "Turn": 40, "Status": 200, "Waited": 78, "Game": 80}
        self.tree = table(row(main, fill="both", expand=True), self.theme, columns, 5, "Roomy.Treeview")
        self.tree.configure(yscrollcommand=partial(self._scrolled, str(self.tree.cget("yscrollcommand"))))
        self.tree.tag_configure("mine", font=self.theme.bold, background="#fdf3d6")
        self.tree.tag_configure("over", foreground=QUIET)
        self.tree.tag_configure("damaged", foreground=ALARM)
        self.tree.bind("<<TreeviewSelect>>", lambda _: self._selected())
        self.tree.bind("<Double-1>", self._double_clicked)
        self.commands["default"] = self._open_game
        self.first_focus = self.tree
        self._fill()

    def refresh(self) -> None:
        self.app.home()

    def shows(self, notice: Notice) -> bool:
        return True

    def _fill(self) -> None:
        self.tree.delete(*self.tree.get_children())
        away_too = self._show_away.get()
        games = [game for game in self.games.values() if away_too or not game[0].put_away]
        self._unlisted = sorted(games, key=lambda game: game[0].status == "finished")
        self._list_more()
        for first in self.tree.get_children()[:1]:
            self.tree.selection_set(first)
            self.tree.focus(first)
        self._selected()

    def _list_more(self) -> None:
        """A screenful at a time, as the player scrolls."""
        batch, self._unlisted = self._unlisted[:30], self._unlisted[30:]
        for summary, practice in batch:
            over = (summary.over and not summary.needs_me) or summary.put_away
            tag = "over" if over else "mine" if summary.needs_me and not practice else summary.status
            status = "Practice: " * practice + summary.words() + " (put away)" * summary.put_away
            waited, title = "" if over else summary.waited(), cut_for(self.tree, 0, summary.title)
            cells = (title, (summary.side or "").title(), summary.turns or "", status, waited, summary.game[:8])
            self.tree.insert("", "end", summary.game, values=cells, tags=[tag])

    def _scrolled(self, set_bar: str, top: float, bottom: float) -> None:
        self.tk.call(set_bar, top, bottom)
        if float(bottom) > 0.9 and self.tree.winfo_ismapped():
            self._list_more()

    def _selected(self) -> None:
        chosen = self.tree.selection()
        enable(self._open, chosen)
        enable(self._away, chosen)
        self._away.configure(text="Bring back" if chosen and self.games[chosen[0]][0].put_away else "Put away")

    def _profile_of(self, game_id: str) -> Profile:
        return Practice(self.app.profile).player if self.games[game_id][1] else self.app.profile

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
            put_away(self._profile_of(game_id), game_id, not self.games[game_id][0].put_away)
            self.app.home()

    def _watch(self) -> None:
        self.app.profile.change_settings(watch_downloads=self._watching.get(), watch_mail=self._watching.get())
        self.app.look_over_games()
