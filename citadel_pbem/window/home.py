"""Welcome, which asks a new player's name, and Home, with their games and the ways to start one or open a turn."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import TYPE_CHECKING, NamedTuple

from ..games.game import load, put_away
from ..games.listing import GameName, Summary, game_names, games_waiting
from ..games.practice import practice_profile
from ..games.sending import Way, hand_over
from ..games.signing import has_unsigned_citadel
from ..mail.account import stored_account
from ..picture.poster import emblem
from ..profile.profile import Profile
from ..profile.state import Notice
from ..rules.words import counted
from .menus import Item
from .opening import open_clipboard
from .screen import Banner, NoticeList, Screen
from .settings import Identity
from .theme import ALARM, QUIET, fitted, px, text_width
from .widgets import Command, Event, button, copy_to_clipboard, label, picture, row, show_only, table

if TYPE_CHECKING:
    from .app import App

_HEADINGS = ("Opponent", "Game", "You play", "Status", "Waited")


def _add_sidebar(screen: Screen) -> ttk.Frame:
    strip = ttk.Frame(screen, style="Night.TFrame", padding=(px(16), px(12)))
    strip.pack(side="left", fill="y")
    picture(strip, emblem(px(30)), "Night.TLabel").pack(pady=(0, px(8)))
    return strip


class WelcomeScreen(Screen):
    """`open_turn` opens a turn that is waiting for the player's name, if there is one."""

    def __init__(self, app: "App", open_turn: Command | None) -> None:
        super().__init__(app)
        self._identity = Identity(app)
        self._open_turn = open_turn
        self.build()

    def hold_until_named(self, open_turn: Command) -> None:
        self._open_turn = open_turn
        self.rebuild()
        self.first_focus.focus_set()

    def build(self) -> None:
        the_game = "Evil hides a Talisman among minions, traps and doorways. Good sends in heroes to carry it out."
        label(_add_sidebar(self), the_game, "Night.TLabel")
        form = self.add_form_column(420)
        label(form, "Welcome", "Title.TLabel", pady=(px(90), px(6)))
        label(
            form, "There is no account and no server. Your games stay on this computer, and travel by your own email."
        )
        if self._open_turn:
            label(form, "The turn is here. It opens once you have given your name.", "good.TLabel", pady=(px(10), 0))
        self.first_focus = self._identity.add_fields(form)
        button(form, "Continue", self._go_on, "Main.TButton", anchor="w", pady=px(18))
        label(form, "Moving from another computer? Choose File, Restore.", "Quiet.TLabel")
        self.commands[Item.ENTER] = self._go_on
        self.commands[Item.PASTE_TURN] = partial(open_clipboard, self.app)

    def _go_on(self) -> None:
        self._identity.save()
        self.app.home(then=self._open_turn)


class Overview(NamedTuple):
    games: list[Summary]
    practice_games: list[Summary]
    notices: list[Notice]
    banner: Banner | None


class _Row(NamedTuple):
    game: Summary
    name: GameName
    is_practice: bool

    def cells_and_tag(self) -> tuple[list[str], str]:
        game = self.game
        is_done_with = (game.over and not game.needs_me) or game.put_away
        status = f"Practice: {game.words()}" if self.is_practice else game.words()
        if game.put_away:
            status += " (put away)"
        kind = f"{self.name.kind}, {self.name.day}" if self.name.day else ""
        cells = [self.name.opponent, kind, (game.side or "").title(), status, "" if is_done_with else game.waited()]
        if is_done_with:
            return cells, "over"
        return cells, "mine" if game.needs_me and not self.is_practice else game.status


class HomeScreen(Screen):
    def __init__(self, app: "App", overview: Overview) -> None:
        super().__init__(app)
        self._shows_put_away = tk.BooleanVar(self, False)
        self._chosen_id = ""
        self.show(overview)

    def show(self, overview: Overview) -> None:
        """What the player has ticked and selected stays."""
        self._overview = overview
        self._rows: dict[str, _Row] = {}
        for games, is_practice in ((overview.games, False), (overview.practice_games, True)):
            names = game_names(games)
            self._rows |= {game.game: _Row(game, names[game.game], is_practice) for game in games}
        self.rebuild()

    def refresh(self) -> None:
        self.app.home()

    def shows_notice(self, notice: Notice) -> bool:
        return True

    def build(self) -> None:
        self._fill_sidebar(_add_sidebar(self))
        self.add_banner(self._overview.banner)
        page = row(self, fill="both", expand=True, padx=px(20), pady=px(16))
        label(page, "My games", "Title.TLabel")
        if not self._rows:
            subtitle = "None yet."
        elif waiting := games_waiting(self._overview.games):
            subtitle = f"{counted(waiting, 'game')} waiting for you."
        else:
            subtitle = "No game is waiting for you."
        if self.app.takes_drops:
            subtitle += " You can drop a turn's file on this window."
        label(page, subtitle, pady=(px(2), px(12)))

        def add_step(question: str, answer: str, gap_below: int = 0) -> None:
            label(page, question, "Heading.TLabel", pady=(px(10), px(2)))
            label(page, answer, pady=(0, gap_below))

        if_invited = (
            "Has a friend invited you?",
            "If their email has a file attached, save it, and choose Open newest in Downloads. "
            "If not, copy the whole email, and choose Paste a turn.",
        )
        if self._rows and not self._overview.games:  # The player has only practised.
            add_step(*if_invited, px(12))
        NoticeList(page, self.app, 2, self._open_game).show(self._overview.notices)
        if has_unsigned_citadel(self.app.profile):
            open_editor = partial(self.app.begin_first_turn, None)
            button(page, "Go on with your unsigned citadel", open_editor, anchor="w", pady=(0, px(10)))
        if self._rows:
            self._add_games(page)
        else:
            add_step(*if_invited)
            add_step("New to Citadel?", "Practice teaches you the game in a few minutes.")
            add_step("Ready to play?", "New game invites a friend.")

    def _fill_sidebar(self, sidebar: ttk.Frame) -> None:
        app = self.app

        def add(item: Item, style: str = "Side.TButton") -> None:
            button(sidebar, item.label, partial(app.run, item), style, fill="x", pady=px(2))

        def store_watching() -> None:
            app.profile.change_settings(watch_mail=is_watching.get())
            app.update_title_and_notices()

        add(Item.NEW_GAME, "Gold.TButton")
        for item in (Item.PRACTICE, Item.PASTE_TURN, Item.OPEN_DOWNLOADS, Item.OPEN_TURN):
            add(item)
        if stored_account(app.profile):
            add(Item.CHECK_MAIL)
            is_watching = tk.BooleanVar(self, app.profile.settings().watch_mail)
            watch = ttk.Checkbutton(sidebar, text="Watch for new turns", variable=is_watching, command=store_watching)
            watch.configure(style="Night.TCheckbutton")
            watch.pack(anchor="w", pady=px(6))

    def _add_games(self, page: ttk.Frame) -> None:
        foot = row(page, side="bottom", pady=(px(12), 0))
        self._open_button = button(foot, "Open game", self._open_selected, "Main.TButton")
        self._copy_button = button(foot, "Copy it again", self._copy_again)
        self._put_away_button = button(foot, "Put away", self._put_away_or_bring_back)
        if any(game.put_away for game, _, _ in self._rows.values()):
            text = "Show games that are put away"
            ttk.Checkbutton(foot, text=text, variable=self._shows_put_away, command=self._list_games).pack(side="right")
        self._list = _GameList(row(page, fill="both", expand=True))
        self.first_focus = self.tree = self._list.tree
        self.tree.bind("<<TreeviewSelect>>", lambda _: self._follow_selection())
        self.tree.bind("<Double-1>", self._on_double_click)
        self.commands[Item.ENTER] = self._open_selected
        self._list_games()

    def _list_games(self) -> None:
        rows = [each for each in self._rows.values() if self._shows_put_away.get() or not each.game.put_away]
        rows.sort(key=lambda each: each.game.status == "finished")
        self._list.show(rows, self._chosen_id)
        self._follow_selection()

    def _selected(self) -> Summary | None:
        selection = self.tree.selection()
        return self._rows[selection[0]].game if selection else None

    def _follow_selection(self) -> None:
        game = self._selected()
        buttons = {self._open_button: game, self._copy_button: game and game.copied, self._put_away_button: game}
        show_only(buttons, side="left", fill="y", padx=(0, px(8)))
        if game:
            self._put_away_button.configure(text="Bring back" if game.put_away else "Put away")
            # The top row is no choice of the player's, so a game that comes to the top is selected in its place.
            self._chosen_id = game.game if self.tree.index(game.game) else ""

    def _profile_of(self, game_id: str) -> Profile:
        return practice_profile(self.app.profile) if self._rows[game_id].is_practice else self.app.profile

    def _open_game(self, game_id: str) -> None:
        self.app.open_game(game_id, self._profile_of(game_id))

    def _open_selected(self) -> None:
        if game := self._selected():
            self._open_game(game.game)

    def _on_double_click(self, event: Event) -> str:
        if self.tree.identify_row(event.y):
            self._open_selected()
        return "break"  # The list may be gone by now.

    def _copy_again(self) -> None:
        """On X11 the clipboard empties when the program ends, so the turn may never have been pasted."""
        note, to_copy = hand_over(load(self.app.profile, self.tree.selection()[0]), Way.TEXT)
        copy_to_clipboard(self, to_copy)
        self.app.home(Banner(note))

    def _put_away_or_bring_back(self) -> None:
        if game := self._selected():
            put_away(self._profile_of(game.game), game.game, not game.put_away)
            self.app.home()


class _GameList:
    """It lists a screenful at a time as the player scrolls, so that Home is quick however many games there are."""

    def __init__(self, frame: ttk.Frame) -> None:
        self._cells: dict[str, list[str]] = {}  # of the listed games, by id, before they are cut to fit
        self._unlisted: list[_Row] = []
        tree = self.tree = table(frame, dict.fromkeys(_HEADINGS, 20), rows=3, style="Roomy.Treeview")
        tree.configure(selectmode="browse", yscrollcommand=partial(self._on_scroll, str(tree["yscrollcommand"])))
        tree.tag_configure("mine", font="Bold", background="#fdf3d6")
        tree.tag_configure("over", foreground=QUIET)
        tree.tag_configure("damaged", foreground=ALARM)
        tree.bind("<Configure>", lambda _: self._fit_columns())
        tree.bind("<Map>", lambda _: self._scroll_to_selection())

    def show(self, rows: list[_Row], chosen_id: str) -> None:
        """Selects the chosen game if it is among the rows, or else the first."""
        self.tree.delete(*self.tree.get_children())
        self._cells = {}
        self._unlisted = rows
        ids = [each.game.game for each in rows]
        index = ids.index(chosen_id) if chosen_id in ids else 0
        self._list_more(index + 30)
        if rows:
            self.tree.selection_set(ids[index])
            self.tree.focus(ids[index])
            self._scroll_to_selection()

    def _scroll_to_selection(self) -> None:
        if self.tree.winfo_ismapped() and self.tree.selection():
            self.tree.see(self.tree.selection()[0])

    def _list_more(self, count: int) -> None:
        for each in self._unlisted[:count]:
            cells, tag = each.cells_and_tag()
            self._cells[each.game.game] = cells
            self.tree.insert("", "end", each.game.game, values=cells, tags=[tag])
        self._unlisted = self._unlisted[count:]
        self._fit_columns()

    def _on_scroll(self, move_scrollbar: str, top: float, bottom: float) -> None:
        self.tree.tk.call(move_scrollbar, top, bottom)
        if self._unlisted and float(bottom) > 0.9 and self.tree.winfo_ismapped():
            self._list_more(30)

    def _fit_columns(self) -> None:
        """Each is as wide as its longest cell. Short of room, the widest give way, and end in an ellipsis."""
        tree = self.tree
        room = tree.winfo_width() - px(4)
        if room < len(_HEADINGS):  # It has not been laid out yet.
            return
        columns = zip(_HEADINGS, *self._cells.values(), strict=True)
        widths = [text_width(tree, max(column, key=len), "Bold") + px(16) for column in columns]
        limit = max(widths)
        while sum(min(width, limit) for width in widths) > room:
            limit -= 1
        spare = max(0, room - sum(widths)) // len(widths)
        for index, width in enumerate(widths):
            tree.column(index, width=min(width, limit) + spare, stretch=False)
        for game_id, cells in self._cells.items():
            shown = [
                fitted(tree, cell, limit - px(8), "Bold") if width > limit else cell
                for cell, width in zip(cells, widths, strict=True)
            ]
            tree.item(game_id, values=shown)
