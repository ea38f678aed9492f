"""The window: which screen is showing, and how the player gets from one to the next."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter import filedialog, ttk
from types import TracebackType

from .. import __version__
from ..chain.salvage import last_good
from ..chain.verdict import Verdict
from ..crash import log_crash
from ..errors import Refusal
from ..picture.poster import app_icon
from ..picture.style import GOLD
from ..play.briefing import OFFER
from ..play.forfeits import play_on
from ..play.forks import switch
from ..play.game_names import with_game_names
from ..play.listing import games_waiting, summaries
from ..play.notices import Kind, Notice
from ..play.practice import Practice, practice_games
from ..play.receipt import Receipt
from ..play.steps import Step, step_for
from ..play.stored_game import Forfeit, StoredGame, load, reloaded
from ..play.unusable import game_meant_by
from ..play.watch import Watch
from ..profile.home import Profile
from ..rules.words import counted
from ..story.broken_rules import rule_for
from .dialogs import account, backup, manual, opening, settings
from .menus import Menus
from .panels.board import Board
from .screen import Banner, Screen
from .screens.game import GameScreen
from .screens.home import HomeScreen, Overview
from .screens.invitation import InvitationScreen
from .screens.new_game import NewGameScreen
from .screens.roster import RosterScreen
from .screens.setup_editor import SetupScreen
from .screens.welcome import WelcomeScreen
from .text_size import keeping_the_cursor, nearest_size, resize, sizes_that_fit
from .watching import Watcher
from .widgets.controls import Command, is_typing
from .widgets.dialog import Dialog, confirm, notice
from .widgets.jobs import Jobs, Progress
from .widgets.news import News
from .widgets.scroller import follow_wheel_and_focus
from .widgets.skipping import SkipGuard
from .widgets.theme import ALARM, USUAL_SIZE, Theme

_TITLE = "Citadel by email"


class App:
    """The `Shell` that screens know."""

    def __init__(self, root: tk.Tk, profile: Profile) -> None:
        self.root, self.profile = root, profile
        self.theme = Theme(root)
        self.dialogs: list[Dialog] = []
        self.jobs = Jobs(self)
        self.watch = Watch(profile)
        self.takes_drops = False
        self._notices: list[Notice] | None = None  # as they were at the last look
        self._looks_wanted = 0
        self.screen = Screen(self)
        self.watcher = Watcher(self)
        self.news = News(root)
        self.skip_guard = SkipGuard(root, self.news)
        root.title(_TITLE)
        resize(self.theme, nearest_size(self.theme, profile.settings().text_size))
        self._icon = self.theme.photo(app_icon(512 if self.theme.mac else 64))  # The Dock shows it large.
        root.iconphoto(True, self._icon)
        root.report_callback_exception = self._report
        root.protocol("WM_DELETE_WINDOW", self.quit)
        root.bind("<ButtonRelease-1>", self._after_a_click)
        Menus(self, self._command_for)
        follow_wheel_and_focus(root)
        opening.open_turns_pasted_in_fields(self)

    def begin(self, arrived: bytes | Refusal | Verdict | None = None) -> None:
        """A verdict is the demo's game, which is shown and not kept."""

        def open_arrival() -> None:
            if isinstance(arrived, Refusal):
                raise arrived
            if isinstance(arrived, bytes):
                opening.open_data(self, lambda: arrived)

        if isinstance(arrived, Verdict):
            banner = Banner(
                "Two practice players played this game. Step through it with the arrows, or go Home to play."
            )
            self._show(GameScreen(self, arrived.game.public_view(), banner, play_back=True))
        else:
            self.home(then=open_arrival if arrived is not None else None)

    def open_file(self, name: str = "") -> None:
        opening.open_file(self, name)

    def quit(self) -> None:
        for timer in self.root.tk.splitlist(self.root.tk.call("after", "info")):
            self.root.tk.call("after", "cancel", timer)
        self.root.destroy()

    # Getting from screen to screen

    def home(self, banner: Banner | None = None, then: Command | None = None) -> None:
        if not self.profile.settings().name:
            self._show(WelcomeScreen(self, then))
            return

        def listing(progress: Progress) -> tuple[Overview, Banner | None]:
            try:
                games = summaries(self.profile, progress)
                return Overview(games, practice_games(self.profile), self.watch.notices(games)), banner
            except Refusal as refusal:  # Home must still open, since Restore is there.
                return Overview([], [], []), Banner(refusal.message, "bad")

        def ready(found: tuple[Overview, Banner | None]) -> None:
            overview, shown = found
            self._withdraw_notices(self._notices or [])
            self._notices = overview.notices
            if isinstance(self.screen, HomeScreen):
                self.screen.show(overview, shown)
                self._focus_screen()
                self._entitle(games_waiting(overview.games))
            else:
                self._show(HomeScreen(self, overview, shown), games_waiting(overview.games))
            if then:
                then()

        self.jobs.run("Reading your games…", listing, ready)

    def after_welcome(self, command: Command) -> None:
        if isinstance(self.screen, WelcomeScreen):
            self.screen.hold(command)
        else:
            command()

    def show_game(self, stored: StoredGame, banner: Banner | None = None, just_signed: bool = False) -> None:
        step = step_for(stored, just_arrived=banner is not None)
        self.news.drop(stored.game.id)
        self._withdraw_notices([it for it in self._notices or [] if it.game == stored.game.id])
        if step is Step.COMPUTER:
            self.jobs.run("The computer is thinking…", lambda _: Practice(self.profile).answer(stored), self.show_game)
        elif step is Step.INVITATION:
            self._show(InvitationScreen(self, stored, banner))
        elif step in (Step.SETUP, Step.ROSTER):
            self.begin_first_turn(stored)
        else:
            self._show(GameScreen(self, stored, banner, just_signed=just_signed))

    def begin_first_turn(self, stored: StoredGame | None) -> None:
        self._show(RosterScreen(self, stored) if stored and stored.due == "roster" else SetupScreen(self, stored))

    def show_receipt(self, receipt: Receipt) -> None:
        verdict, seen = receipt.verdict, receipt.stored
        stored = seen and reloaded(seen)  # It may have been answered since.
        if stored and receipt.relation == "fork":
            self.show_game(stored, Banner("Two versions of this game exist. This is your copy.", "bad"))
            dialog = Dialog(self, "Two versions of one turn", receipt.message, colour=ALARM)
            dialog.add("Keep my copy", main=True)
            if receipt.may_switch:
                dialog.add("Switch to the other", lambda: self.show_receipt(switch(receipt)))
        elif stored and receipt.relation == "new" and stored.forfeit is Forfeit.LEGAL_TURN_OFFERED:
            self.show_game(stored)
            confirm(self, "Play on, and waive your win?", OFFER, "Play on", lambda: self.show_receipt(play_on(stored)))
        elif stored and seen and stored.turns != seen.turns:
            self.show_game(stored)
        elif stored and (receipt.relation or stored.forfeit is not Forfeit.NONE):
            tone = "bad" if stored.illegal_turn else "good" if receipt.briefing or not receipt.relation else "warn"
            self.show_game(stored, Banner(receipt.message, tone))
        elif verdict.kind == "illegal":
            self._show_refused(receipt)
        else:
            self._show_unreadable(receipt)

    def _show_refused(self, receipt: Receipt) -> None:
        """For an illegal turn that ends no game of this player's."""
        illegal = receipt.verdict
        if illegal.game.turns:
            self._show(GameScreen(self, illegal.game.public_view(), Banner(receipt.message, "warn"), illegal=illegal))
            return
        dialog = Dialog(self, "This cannot be opened", receipt.message, colour=ALARM)
        dialog.add("OK", main=True)
        dialog.add("Read the rule", partial(manual.show_page, self, "rules", rule_for(str(illegal.code)).passage))

    def _show_unreadable(self, receipt: Receipt) -> None:
        if own := game_meant_by(self.profile, receipt.verdict):
            self.show_game(own, Banner(f"{receipt.message} Your game has not changed.", "bad"))
        elif (game := last_good(receipt.verdict)).turns:
            banner = Banner(f"{receipt.message} This is the last good position, after turn {len(game.turns)}.", "bad")
            self._show(GameScreen(self, game.public_view(), banner))
        else:
            notice(self, "This cannot be opened", receipt.message, ALARM)

    def refresh(self) -> None:
        self.screen.refresh()
        self.look_over_games()

    def announce(self, text: str, actions: Sequence[tuple[str, Command]] = (), key: str = "") -> None:
        self.news.add(self.with_names(text), actions, key or text)

    def with_names(self, text: str) -> str:
        return with_game_names(self.profile, text)

    def withdraw(self, key: str) -> None:
        self.news.drop(key)

    def _show(self, screen: Screen, waiting: int | None = None) -> None:
        self.screen.destroy()
        self.screen = screen
        screen.pack(fill="both", expand=True)
        screen.lower()
        self._focus_screen()
        if waiting is None:
            self.root.after(300, self.look_over_games)
        else:
            self._entitle(waiting)

    def _focus_screen(self) -> None:
        if not self.dialogs:
            self.screen.first_focus.focus_set()

    def give_keys_to_board(self) -> None:
        if isinstance(self.screen.first_focus, Board):
            self._focus_screen()

    def _after_a_click(self, event: "tk.Event[tk.Misc]") -> None:
        """A click on a tab, a button or the story must not take the arrows and Enter from the board."""
        widget = event.widget
        is_selecting = isinstance(widget, tk.Text) and widget.tag_ranges("sel")
        is_choosing = isinstance(widget, ttk.Entry | ttk.Menubutton | tk.Menu | str)
        if not (is_selecting or is_choosing or is_typing(self.root.focus_lastfor())):
            self.give_keys_to_board()

    # The size of text

    def set_text_size(self, size: int) -> None:
        if size != self.theme.size:
            resize(self.theme, size)
            with keeping_the_cursor(self.screen):
                self.screen.rebuild()
                self._focus_screen()
            manual.show_again(self)
        self.profile.change_settings(text_size=size)

    def _step_text_size(self, step: int) -> None:
        sizes = sizes_that_fit(self.theme)
        place = sizes.index(nearest_size(self.theme, self.theme.size)) + step
        if place == len(sizes):
            notice(self, f"The text is at {sizes[-1]}%", "This screen has no room for larger text.")
        else:
            self.set_text_size(sizes[max(0, place)])

    def _entitle(self, waiting: int) -> None:
        self.root.title(f"({counted(waiting, 'game')} waiting) {_TITLE}" if waiting else _TITLE)

    # Keeping the title and the notices true

    def look_over_games(self) -> None:
        def look(_: Progress) -> tuple[int, list[Notice]]:
            try:
                games = summaries(self.profile)
                return games_waiting(games), self.watch.notices(games)
            except Refusal:  # Home says why.
                return 0, []

        def looked(found: tuple[int, list[Notice]]) -> None:
            changed_meanwhile = self._looks_wanted > 1
            self._looks_wanted = 0
            if changed_meanwhile:
                self.look_over_games()
                return
            waiting, notices = found
            self._entitle(waiting)
            self._follow_notices(notices)

        self._looks_wanted += 1
        self.jobs.run("(counting)", look, looked, quiet=True)

    def _follow_notices(self, notices: list[Notice]) -> None:
        before = self._notices
        self._notices = notices
        if before is None or before == notices:
            return
        self._withdraw_notices([it for it in before if it not in notices])
        for new in notices:
            # A fork or an illegal turn is announced with its receipt, which can do more.
            if new not in before and not self.screen.shows(new) and new.kind not in (Kind.FORK, Kind.ILLEGAL_TURN):
                self.announce(new.message, [("Look at it", partial(self._go_to, new))])
        self.screen.refresh()

    def _withdraw_notices(self, notices: list[Notice]) -> None:
        for gone in notices:
            self.withdraw(gone.message)

    def _go_to(self, about: Notice) -> None:
        if about.game_opens:
            self.jobs.run("Checking the game…", lambda _: load(self.profile, about.game), self.show_game)
        else:
            self.home()

    # The menus

    def run(self, name: str) -> None:
        if command := self._command_for(name):
            command()

    def _command_for(self, name: str) -> Command | None:
        if self.dialogs and name != "Quit":
            return None
        if name in self.screen.commands:
            return self.screen.commands[name]
        about = (
            f"Version {__version__}. An unofficial aid for playing Citadel (Fantasy Games Unlimited, 1976) by email, "
            f"with maps of its own.\n\nYour profile is in {self.profile.home}"
        )
        commands: dict[str, Callable[[], object]] = {
            "Restore…": lambda: backup.ask_restore(self),
            "Open another profile…": self._open_profile,
            "Home": self.home,
            "Quit": self.quit,
            "Larger text": partial(self._step_text_size, 1),
            "Smaller text": partial(self._step_text_size, -1),
            "Usual text": partial(self.set_text_size, USUAL_SIZE),
            "Player's guide": lambda: manual.show_page(self, "guide"),
            "Rules": lambda: manual.show_page(self, "rules"),
            "About": lambda: notice(self, _TITLE, about),
        }
        has_name = bool(self.profile.settings().name)
        if has_name or isinstance(self.screen, WelcomeScreen):
            commands["Paste a turn"] = lambda: opening.open_paste(self)
        if has_name:
            commands |= {
                "New game": lambda: self._show(NewGameScreen(self)),
                "Practice": lambda: self._show(NewGameScreen(self, practice=True)),
                "Open turn…": self.open_file,
                "Open newest in Downloads": lambda: opening.open_downloads(self),
                "Check mail": lambda: account.check_mail(self),
                "Back up…": lambda: backup.ask_backup(self),
                "Mail account…": lambda: account.AccountDialog(self),
                "Settings…": lambda: settings.ask_settings(self),
            }
        return commands.get(name)

    def _open_profile(self) -> None:
        if folder := filedialog.askdirectory(title="Choose a profile's folder, or an empty one for a new profile"):
            self.profile = Profile.open(folder)
            self.watch = Watch(self.profile)
            self.watcher.stop()
            self.watcher = Watcher(self)
            resize(self.theme, nearest_size(self.theme, self.profile.settings().text_size))
            self._show(Screen(self))
            self.begin()

    def _report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Any callback may raise a Refusal. Anything else is a bug of ours."""
        if isinstance(error, Refusal) and self.dialogs:
            self.dialogs[-1].complain(error.message)
        elif isinstance(error, Refusal):
            notice(self, "That did not work", error.message, GOLD)
        elif len(self.dialogs) < 3:
            notice(self, "Sorry, this is our fault", log_crash(error, self.profile.home), ALARM)
