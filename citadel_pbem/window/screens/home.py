"""This screen lists the player's games, and the ways to start one or to open a turn."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import NamedTuple

from ...games.game import load, put_away
from ...games.listing import Summary, games_waiting
from ...games.names import game_names
from ...games.practice import Practice
from ...games.sending import Way, hand_over
from ...games.signing import has_unsigned_citadel
from ...mail.account import stored_account
from ...profile.profile import Profile
from ...profile.state import Notice
from ...rules.words import counted
from ..command_ids import CommandId
from ..panels.game_list import GameList, GameRow
from ..panels.notice_list import NoticeList
from ..panels.sidebar import ScreenWithSidebar
from ..screen import Banner, Shell
from ..widgets.controls import button, label, row, show_only

_SIDEBAR_COMMANDS = (
    CommandId.NEW_GAME,
    CommandId.PRACTICE,
    CommandId.PASTE_TURN,
    CommandId.OPEN_DOWNLOADS,
    CommandId.OPEN_TURN,
)
# Each is a question, with its answer.
_IF_INVITED = {
    "Has a friend invited you?": "If their email has a file attached, save it, and choose Open newest in Downloads. "
    "If not, copy the whole email, and choose Paste a turn.",
}
_FIRST_STEPS = _IF_INVITED | {
    "New to Citadel?": "Practice teaches you the game in a few minutes.",
    "Ready to play?": "New game invites a friend.",
}


class Overview(NamedTuple):
    """An `Overview` holds all that Home lists."""

    games: list[Summary]
    practice_games: list[Summary]
    notices: list[Notice]


class HomeScreen(ScreenWithSidebar):
    """A `HomeScreen` shows the notices and the games, or the first steps to a player who has no real game yet."""

    def __init__(self, app: Shell, overview: Overview, banner: Banner | None) -> None:
        super().__init__(app)
        self._shows_put_away = tk.BooleanVar(self, False)
        self._chosen_game_id = ""
        self._overview = overview
        self._banner = banner

    def show(self, overview: Overview, banner: Banner | None) -> None:
        """Shows the overview in place of the last one. What the player has ticked and selected stays."""
        self._overview = overview
        self._banner = banner
        self.rebuild()

    def refresh(self) -> None:
        self.app.home()

    def shows_notice(self, notice: Notice) -> bool:
        return True

    # Making the widgets

    def build(self) -> None:
        px = self.px
        self._rows = _rows_by_id(self._overview.games, is_practice=False)
        self._rows |= _rows_by_id(self._overview.practice_games, is_practice=True)
        self._fill_sidebar(self.sidebar())
        self.add_banner(self._banner)
        page = row(self, fill="both", expand=True, padx=px(20), pady=px(16))
        label(page, "My games", "Title.TLabel")
        label(page, self._subtitle(), pady=(px(2), px(12)))
        self._notice_list = NoticeList(page, self.app, 2, self._open_game)
        self._notice_list.show(self._overview.notices)
        self._notice_list.pack(fill="x")
        if has_unsigned_citadel(self.app.profile):
            open_editor = partial(self.app.begin_first_turn, None)
            button(page, "Go on with your unsigned citadel", open_editor, anchor="w", pady=(0, px(10)))
        self.first_focus = self
        if self._rows:
            self._add_game_buttons(page)
            self._add_game_list(page)
        if not self._overview.games:
            self._add_first_steps(page)

    def _fill_sidebar(self, sidebar: ttk.Frame) -> None:
        app = self.app
        command_ids = list(_SIDEBAR_COMMANDS)
        has_account = stored_account(app.profile) is not None
        if has_account:
            command_ids.append(CommandId.CHECK_MAIL)
        for command_id in command_ids:
            style = "Gold.TButton" if command_id is CommandId.NEW_GAME else "Side.TButton"
            button(sidebar, command_id.label, partial(app.run, command_id), style, fill="x", pady=self.px(2))
        if has_account:
            self._is_watching = tk.BooleanVar(self, app.profile.settings().watch_mail)
            switch = ttk.Checkbutton(sidebar, text="Watch for new turns", variable=self._is_watching)
            switch.configure(style="Night.TCheckbutton", command=self._store_watching)
            switch.pack(anchor="w", pady=self.px(6))

    def _subtitle(self) -> str:
        """Returns the line under the title, which says how many games wait for the player."""
        waiting = games_waiting(self._overview.games)
        if not self._rows:
            text = "None yet."
        elif waiting:
            text = f"{counted(waiting, 'game')} waiting for you."
        else:
            text = "No game is waiting for you."
        if self.app.takes_drops:
            text += " You can drop a turn's file on this window."
        return text

    def _add_first_steps(self, page: ttk.Frame) -> None:
        frame = ttk.Frame(page)
        if self._rows:  # The player has practised, and may still have an invitation to open.
            frame.pack(fill="x", before=self._notice_list, pady=(0, self.px(12)))
            steps = _IF_INVITED
        else:
            frame.pack(fill="x")
            steps = _FIRST_STEPS
        for question, answer in steps.items():
            label(frame, question, "Heading.TLabel", pady=(self.px(10), self.px(2)))
            label(frame, answer)

    def _add_game_buttons(self, page: ttk.Frame) -> None:
        """Adds the controls below the list. The buttons show only while they apply to the selected game."""
        foot = row(page, side="bottom", pady=(self.px(12), 0))
        self._open_button = button(foot, "Open game", self._open_selected_game, "Main.TButton")
        self._copy_button = button(foot, "Copy it again", self._copy_again)
        self._put_away_button = button(foot, "Put away", self._put_away_or_bring_back)
        if any(game_row.summary.put_away for game_row in self._rows.values()):
            switch = ttk.Checkbutton(foot, text="Show games that are put away", variable=self._shows_put_away)
            switch.configure(command=self._fill_game_list)
            switch.pack(side="right")

    def _add_game_list(self, page: ttk.Frame) -> None:
        self._game_list = GameList(page, self.theme)
        self._game_list.pack(fill="both", expand=True)
        self.tree = self._game_list.tree
        self.tree.bind("<<TreeviewSelect>>", lambda _: self._on_selection_changed())
        self.tree.bind("<Double-1>", self._on_double_click)
        self.first_focus = self.tree
        self.commands[CommandId.DEFAULT] = self._open_selected_game
        self._fill_game_list()

    def _fill_game_list(self) -> None:
        """Lists the games, with the finished ones last."""
        rows = list(self._rows.values())
        if not self._shows_put_away.get():
            rows = [game_row for game_row in rows if not game_row.summary.put_away]
        rows.sort(key=lambda game_row: game_row.summary.status == "finished")
        self._game_list.show(rows, self._chosen_game_id)
        self._on_selection_changed()

    # What the player does

    def _on_selection_changed(self) -> None:
        """Shows the buttons that apply to the selected game, and remembers the choice."""
        selection = self.tree.selection()
        was_copied = selection and self._rows[selection[0]].summary.copied
        buttons = {self._open_button: selection, self._copy_button: was_copied, self._put_away_button: selection}
        show_only(buttons, side="left", fill="y", padx=(0, self.px(8)))
        if not selection:
            return
        game_id = selection[0]
        self._put_away_button.configure(text="Bring back" if self._rows[game_id].summary.put_away else "Put away")
        # The top row is no choice of the player's, so a game that comes to the top is selected in its place.
        is_top_row = self.tree.index(game_id) == 0
        self._chosen_game_id = "" if is_top_row else game_id

    def _on_double_click(self, event: "tk.Event[ttk.Treeview]") -> str:
        if self.tree.identify_row(event.y):
            self._open_selected_game()
        return "break"  # The list may be gone by now.

    def _open_selected_game(self) -> None:
        if selection := self.tree.selection():
            self._open_game(selection[0])

    def _open_game(self, game_id: str) -> None:
        profile = self._profile_of(game_id)
        self.app.jobs.run("Checking the game…", lambda _: load(profile, game_id), self.app.show_game)

    def _copy_again(self) -> None:
        """On X11 the clipboard empties when the program ends, so the turn may never have been pasted."""
        (game_id,) = self.tree.selection()
        note, to_copy = hand_over(load(self.app.profile, game_id), Way.TEXT)
        self.clipboard_clear()
        self.clipboard_append(to_copy)
        self.app.home(Banner(note))

    def _put_away_or_bring_back(self) -> None:
        for game_id in self.tree.selection():
            put_away(self._profile_of(game_id), game_id, not self._rows[game_id].summary.put_away)
            self.app.home()

    def _profile_of(self, game_id: str) -> Profile:
        """Returns the profile that holds the game. Practice games have one of their own."""
        return Practice(self.app.profile).player if self._rows[game_id].is_practice else self.app.profile

    def _store_watching(self) -> None:
        self.app.profile.change_settings(watch_mail=self._is_watching.get())
        self.app.update_title_and_notices()


def _rows_by_id(games: list[Summary], is_practice: bool) -> dict[str, GameRow]:
    names = game_names(games)
    return {summary.game: GameRow(summary, names[summary.game], is_practice) for summary in games}
