"""This module is the window itself: which screen is showing, and how the player gets from one to the next."""

import tkinter as tk
from collections.abc import Sequence
from functools import partial
from tkinter import filedialog, ttk
from types import TracebackType

from .. import __version__
from ..chain.verdict import Verdict
from ..crash import log_crash
from ..editors.roster import RosterDraft
from ..editors.setup import SetupDraft
from ..errors import Refusal
from ..games.briefing import Receipt
from ..games.game import Step, StoredGame, draft_file, load, mark_seen
from ..games.listing import games_waiting, summaries
from ..games.mail_session import MailSession
from ..games.names import with_game_names
from ..games.practice import Practice, practice_games
from ..picture.pen import GOLD
from ..picture.poster import app_icon
from ..profile.profile import Profile
from ..profile.state import Notice, NoticeKind
from ..rules.position import View
from ..rules.words import counted
from .command_ids import CommandId
from .dialogs import account, backup, manual, opening, receipts, settings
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
from .widgets.dialog import Dialog, show_message
from .widgets.jobs import Jobs, Progress
from .widgets.news import News
from .widgets.scroller import follow_wheel_and_focus
from .widgets.skipping import SkipGuard
from .widgets.theme import ALARM, USUAL_SIZE, Theme

# A file's bytes, the reason why it could not be read, the verdict on the demo's game, or nothing.
OpenedAtStart = bytes | Refusal | Verdict | None

TITLE = "Citadel by email"
_DEMO_BANNER = Banner("Two practice players played this game. Step through it with the arrows, or go Home to play.")
_UPDATE_DELAY_MILLISECONDS = 300  # between showing a screen, and reading the games for the title and the notices
_MOST_DIALOGS_FOR_BUGS = 3  # A bug that repeats must not bury the window.


class App:
    """An `App` is the window. Screens know it only as a `Shell`, which says what each of those methods does."""

    def __init__(self, root: tk.Tk, profile: Profile) -> None:
        self.root = root
        self.profile = profile
        self.theme = Theme(root)
        self.dialogs: list[Dialog] = []
        self.jobs = Jobs(self)
        self.mail = MailSession(profile)
        self.takes_drops = False
        self._known_notices: list[Notice] | None = None  # as they were when the games were last read
        self._updates_requested = 0  # of the title and the notices, since the last one ended
        self.screen = Screen(self)
        self.watcher = Watcher(self)
        self.news = News(root)
        self.skip_guard = SkipGuard(root, self.news)
        root.title(TITLE)
        self._use_stored_text_size()
        self._icon = self.theme.photo(app_icon(512 if self.theme.mac else 64))  # The Dock shows it large.
        root.iconphoto(True, self._icon)
        root.report_callback_exception = self._report_error
        root.protocol("WM_DELETE_WINDOW", self.quit)
        root.bind("<ButtonRelease-1>", self._give_keys_back_after_click)
        Menus(self, self._command_for)
        follow_wheel_and_focus(root)
        opening.open_turns_pasted_in_fields(self)

    def begin(self, arrived: OpenedAtStart = None) -> None:
        """Starts watching for turns, shows the first screen, and opens whatever the program was started with."""
        self.watcher.start()
        if arrived is None:
            self.home()
        elif isinstance(arrived, Verdict):
            self._show_demo(arrived)
        else:
            self.home(then=partial(self._open_arrival, arrived))

    def _show_demo(self, verdict: Verdict) -> None:
        """Plays the demo's game on the board. The profile does not keep it."""
        screen = GameScreen(self, verdict.game.public_view(), _DEMO_BANNER).prepare()
        screen.start_playback()
        self._show_screen(screen)

    def _open_arrival(self, arrived: bytes | Refusal) -> None:
        if isinstance(arrived, Refusal):
            raise arrived
        opening.open_data(self, lambda: arrived)

    def open_file(self, name: str = "") -> None:
        """Opens the turn in the named file, or in one that the player is asked to choose."""
        opening.open_file(self, name)

    def quit(self) -> None:
        """Cancels every timer, and closes the window."""
        for timer in self.root.tk.splitlist(self.root.tk.call("after", "info")):
            self.root.tk.call("after", "cancel", timer)
        self.root.destroy()

    # Getting from screen to screen

    def home(self, banner: Banner | None = None, then: Command | None = None) -> None:
        if not self.profile.settings().name:
            self._show_screen(WelcomeScreen(self, then).prepare())
            return

        def show(overview: Overview | Refusal) -> None:
            if isinstance(overview, Refusal):  # Home must still open, since Restore is there.
                self._show_home(Overview([], [], []), Banner(overview.message, "bad"))
            else:
                self._show_home(overview, banner)
            if then:
                then()

        self.jobs.run("Reading your games…", self._read_overview, show)

    def _read_overview(self, progress: Progress) -> Overview | Refusal:
        """Returns what Home lists, or the reason why the profile cannot be read."""
        try:
            games = summaries(self.profile, progress)
            return Overview(games, practice_games(self.profile), self.mail.notices(games))
        except Refusal as refusal:
            return refusal

    def _show_home(self, overview: Overview, banner: Banner | None) -> None:
        self._withdraw_notices(self._known_notices or [])  # Home lists them all.
        self._known_notices = overview.notices
        if isinstance(self.screen, HomeScreen):
            self.screen.show(overview, banner)
            self._focus_screen()
        else:
            self._replace_screen(HomeScreen(self, overview, banner).prepare())
        self._set_title(games_waiting(overview.games))

    def after_welcome(self, command: Command) -> None:
        if isinstance(self.screen, WelcomeScreen):
            self.screen.hold_until_named(command)
        else:
            command()

    def show_game(self, stored: StoredGame, banner: Banner | None = None, just_signed: bool = False) -> None:
        self._withdraw_news_of_game(stored.game.id)
        if stored.is_practice and stored.step is Step.WAIT:
            self.jobs.run("The computer is thinking…", lambda _: Practice(self.profile).answer(stored), self.show_game)
        elif stored.due in ("setup", "roster") and not (draft := draft_file(stored).draft).roster_done:
            is_begun = draft.setup is not None or draft.heroes is not None
            if stored.is_practice or (is_begun and banner is None):  # A banner means that it has just been opened.
                self.begin_first_turn(stored)
            else:
                self._show_invitation(stored, banner)
        else:
            self._show_game_screen(stored, banner, just_signed)

    def _show_invitation(self, stored: StoredGame, banner: Banner | None) -> None:
        """Shows the invitation, and marks it as seen."""
        screen = InvitationScreen(self, stored, banner).prepare()
        mark_seen(stored)
        self._show_screen(screen)

    def _show_game_screen(self, stored: StoredGame, banner: Banner | None, just_signed: bool) -> None:
        """Shows the board, and marks the turns as seen. A turn just signed is sent, and any other new one is played."""
        screen = GameScreen(self, stored, banner).prepare()
        has_new_turns = stored.state.seen < stored.turns
        mark_seen(stored)
        if just_signed:
            screen.send_turn_when_idle()
        elif has_new_turns and not stored.illegal_turn:
            screen.start_playback()
        self._show_screen(screen)

    def show_unstored_game(self, view: View, banner: Banner, illegal: Verdict | None = None) -> None:
        self._show_screen(GameScreen(self, view, banner, illegal).prepare())

    def begin_first_turn(self, stored: StoredGame | None) -> None:
        if stored and stored.due == "roster":
            roster = RosterDraft.open(stored)
            self._show_screen(RosterScreen(self, stored, roster).prepare())
        else:
            profile = stored.profile if stored else self.profile  # Practice has a profile of its own.
            setup = SetupDraft.open(profile, stored)
            self._show_screen(SetupScreen(self, setup).prepare())

    def show_receipt(self, receipt: Receipt) -> None:
        receipts.show_receipt(self, receipt)

    def refresh(self) -> None:
        self.screen.refresh()
        self.update_title_and_notices()

    def _show_screen(self, screen: Screen) -> None:
        """Puts the prepared screen in the window, and updates the title and the notices a moment later."""
        self._replace_screen(screen)
        self.root.after(_UPDATE_DELAY_MILLISECONDS, self.update_title_and_notices)

    def _replace_screen(self, screen: Screen) -> None:
        self.screen.destroy()
        self.screen = screen
        screen.pack(fill="both", expand=True)
        screen.lower()  # An open dialog stays in front.
        self._focus_screen()

    # The keyboard focus

    def _focus_screen(self) -> None:
        """Gives the keyboard to the screen, unless a dialog is open."""
        if not self.dialogs:
            self.screen.first_focus.focus_set()

    def give_keys_to_board(self) -> None:
        if isinstance(self.screen.first_focus, Board):
            self._focus_screen()

    def _give_keys_back_after_click(self, event: "tk.Event[tk.Misc]") -> None:
        """Keeps a click on a tab, a button or the story from taking the arrows and Enter from the board."""
        widget = event.widget
        is_selecting = isinstance(widget, tk.Text) and widget.tag_ranges("sel")
        # A widget that Tk made for itself, such as a drop-down list, comes as its name.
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
            manual.reopen_pages(self)
        self.profile.change_settings(text_size=size)

    def _use_stored_text_size(self) -> None:
        resize(self.theme, nearest_size(self.theme, self.profile.settings().text_size))

    def _step_text_size(self, step: int) -> None:
        """Makes the text one size larger (1) or smaller (-1), or says that the screen has no room for that."""
        sizes = sizes_that_fit(self.theme)
        index = sizes.index(nearest_size(self.theme, self.theme.size)) + step
        if index == len(sizes):
            show_message(self, f"The text is at {sizes[-1]}%", "This screen has no room for larger text.")
        else:
            self.set_text_size(sizes[max(0, index)])

    # The news above the screen

    def with_names(self, text: str) -> str:
        """Returns the message with each game's name in place of its id."""
        return with_game_names(self.profile, text)

    def announce(self, text: str, actions: Sequence[tuple[str, Command]] = (), key: str = "") -> None:
        self.news.add(self.with_names(text), actions, key or text)

    def withdraw_news(self, key: str) -> None:
        self.news.drop(key)

    def _withdraw_news_of_game(self, game_id: str) -> None:
        self.withdraw_news(game_id)
        self._withdraw_notices([known for known in self._known_notices or [] if known.is_about(game_id)])

    def _withdraw_notices(self, notices: list[Notice]) -> None:
        """Removes the lines of news that announced these notices."""
        for announced in notices:
            self.withdraw_news(announced.message)

    # Keeping the title and the notices true

    def update_title_and_notices(self) -> None:
        def read_games(_: Progress) -> tuple[int, list[Notice]]:
            try:
                games = summaries(self.profile)
                return games_waiting(games), self.mail.notices(games)
            except Refusal:  # Home says why.
                return 0, []

        def update(result: tuple[int, list[Notice]]) -> None:
            changed_meanwhile = self._updates_requested > 1
            self._updates_requested = 0
            if changed_meanwhile:
                self.update_title_and_notices()
                return
            waiting, notices = result
            self._set_title(waiting)
            self._update_notices(notices)

        self._updates_requested += 1
        self.jobs.run_hidden("title and notices", read_games, update)

    def _set_title(self, waiting: int) -> None:
        """Puts the number of games that wait for the player in the window's title."""
        self.root.title(f"({counted(waiting, 'game')} waiting) {TITLE}" if waiting else TITLE)

    def _update_notices(self, notices: list[Notice]) -> None:
        """Announces the notices that are new, withdraws those that have gone, and then refreshes the screen."""
        before = self._known_notices
        self._known_notices = notices
        if before is None or before == notices:
            return
        self._withdraw_notices([old for old in before if old not in notices])
        for current in notices:
            if current not in before and self._needs_announcing(current):
                self.announce(current.message, [("Look at it", partial(self._go_to_notice, current))])
        self.screen.refresh()

    def _needs_announcing(self, new_notice: Notice) -> bool:
        if self.screen.shows_notice(new_notice):
            return False
        # A fork or an illegal turn is announced with its receipt, which can do more.
        return new_notice.kind not in (NoticeKind.FORK, NoticeKind.ILLEGAL_TURN)

    def _go_to_notice(self, announced: Notice) -> None:
        """Shows the notice's game, or Home if it has no game that can be opened."""
        if announced.game_opens:
            self.jobs.run("Checking the game…", lambda _: load(self.profile, announced.game), self.show_game)
        else:
            self.home()

    # The commands

    def run(self, command_id: CommandId) -> None:
        if command := self._command_for(command_id):
            command()

    def _command_for(self, command_id: CommandId) -> Command | None:
        """Returns what the command does just now, or None if it does not apply."""
        if self.dialogs and command_id != CommandId.QUIT:
            return None
        if command_id in self.screen.commands:
            return self.screen.commands[command_id]
        return self._window_commands().get(command_id)

    def _window_commands(self) -> dict[CommandId, Command]:
        """Returns the commands that work on any screen. Some wait until the player has given their name."""
        commands: dict[CommandId, Command] = {
            CommandId.RESTORE: lambda: backup.ask_restore(self),
            CommandId.OPEN_PROFILE: self._open_another_profile,
            CommandId.HOME: self.home,
            CommandId.QUIT: self.quit,
            CommandId.LARGER_TEXT: partial(self._step_text_size, 1),
            CommandId.SMALLER_TEXT: partial(self._step_text_size, -1),
            CommandId.USUAL_TEXT: partial(self.set_text_size, USUAL_SIZE),
            CommandId.GUIDE: lambda: manual.show_page(self, "guide"),
            CommandId.RULES: lambda: manual.show_page(self, "rules"),
            CommandId.ABOUT: self._show_about,
        }
        has_name = bool(self.profile.settings().name)
        if has_name or isinstance(self.screen, WelcomeScreen):
            commands[CommandId.PASTE_TURN] = lambda: opening.open_clipboard(self)
        if has_name:
            commands |= {
                CommandId.NEW_GAME: lambda: self._show_screen(NewGameScreen(self).prepare()),
                CommandId.PRACTICE: lambda: self._show_screen(NewGameScreen(self, is_practice=True).prepare()),
                CommandId.OPEN_TURN: self.open_file,
                CommandId.OPEN_DOWNLOADS: lambda: opening.open_downloads(self),
                CommandId.CHECK_MAIL: lambda: account.check_mail(self),
                CommandId.BACK_UP: lambda: backup.ask_backup(self),
                CommandId.MAIL_ACCOUNT: lambda: account.AccountDialog(self),
                CommandId.SETTINGS: lambda: settings.ask_settings(self),
            }
        return commands

    def _show_about(self) -> None:
        text = (
            f"Version {__version__}. An unofficial aid for playing Citadel (Fantasy Games Unlimited, 1976) by email, "
            f"with maps of its own.\n\nYour profile is in {self.profile.home}"
        )
        show_message(self, TITLE, text)

    def _open_another_profile(self) -> None:
        """Asks for a profile's folder, and starts afresh with that profile."""
        folder = filedialog.askdirectory(title="Choose a profile's folder, or an empty one for a new profile")
        if not folder:
            return
        self.profile = Profile.open(folder)
        self.mail = MailSession(self.profile)
        self.watcher.stop()
        self.watcher = Watcher(self)
        self._use_stored_text_size()
        self._show_screen(Screen(self))  # The old profile's screen goes at once, however long Home takes.
        self.begin()

    def _report_error(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Tells the player what a callback has raised. Any callback may raise a Refusal; all else is a bug of ours."""
        if isinstance(error, Refusal) and self.dialogs:
            self.dialogs[-1].complain(error.message)
        elif isinstance(error, Refusal):
            show_message(self, "That did not work", error.message, GOLD)
        elif len(self.dialogs) < _MOST_DIALOGS_FOR_BUGS:
            show_message(self, "Sorry, this is our fault", log_crash(error, self.profile.home), ALARM)
