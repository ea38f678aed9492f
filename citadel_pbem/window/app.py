"""The window itself: how it opens, which screen is showing, and how the player gets from one to the next."""

import sys
import tkinter as tk
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from tkinter import filedialog, messagebox, ttk
from types import TracebackType

from .. import __version__
from ..chain.game import Game
from ..chain.verdict import Verdict
from ..crash import log_crash
from ..editors.roster import RosterDraft
from ..editors.setup import SetupDraft
from ..errors import Refusal
from ..games.game import Step, StoredGame, draft_file, load, mark_seen
from ..games.listing import games_waiting, summaries, with_game_names
from ..games.mailbox import MailSession, Progress
from ..games.practice import computers_answer, practice_games
from ..picture import GOLD
from ..picture.poster import app_icon
from ..profile.profile import Profile
from ..profile.state import Notice, NoticeKind
from ..rules.words import counted
from . import account, opening, settings
from .board import Board
from .dialogs import Dialog, Jobs, show_message
from .game import GameScreen
from .help import HelpWindow
from .home import HomeScreen, Overview, WelcomeScreen
from .invitation import InvitationScreen, NewGameScreen
from .menus import Item, add_menus
from .playback import SkipGuard
from .roster import RosterScreen
from .screen import Banner, News, Screen
from .setup_editor import SetupScreen
from .theme import ALARM, USUAL_SIZE, place_window, px, sizes_that_fit, system, use_text_size
from .widgets import Command, Event, is_typing, keeping_the_cursor, make_scrollers_follow, photo

# A file's bytes, the reason why it could not be read, the verdict on the demo's game, or nothing.
OpenedAtStart = bytes | Refusal | Verdict | None

TITLE = "Citadel by email"


def make_root() -> tk.Tk:
    if sys.platform == "win32":
        import ctypes

        with suppress(AttributeError, OSError):
            ctypes.windll.shcore.SetProcessDpiAwareness(1)
    try:
        root = tk.Tk(className="Citadel")
    except tk.TclError:
        raise Refusal("no-window", "There is no screen.") from None
    if system(root) == "x11":  # Tk's own file dialog would list every dot folder.
        root.tk.call("auto_load", "::tk::dialog::file::")
        root.tk.call("set", "::tk::dialog::file::showHiddenVar", 0)
        root.tk.call("set", "::tk::dialog::file::showHiddenBtn", 1)
    return root


def run_window(home: str | Path | None, arrived: OpenedAtStart) -> None:
    """Returns when the player has closed the window, and any work under way, such as sending a turn, has ended."""
    root = make_root()
    try:
        app = App(root, Profile.open(home))
    except Refusal as refusal:  # Started from an icon, the program has no terminal in which anyone would see this.
        root.withdraw()
        messagebox.showerror(TITLE, refusal.message)
        root.destroy()
        raise
    app.takes_drops = opening.accept_drops(app)
    root.after_idle(app.begin, arrived)
    try:
        root.mainloop()
    except KeyboardInterrupt:
        app.quit()
        raise
    for job in wait(app.jobs.running).done:
        if (error := job.exception()) and not isinstance(error, Refusal):
            log_crash(error, app.profile.home)


class App:
    def __init__(self, root: tk.Tk, profile: Profile) -> None:
        self.root = root
        self.profile = profile
        self.mail = MailSession(profile)
        self.jobs = Jobs(self)
        self.dialogs: list[Dialog] = []  # The last is in front.
        self.takes_drops = False
        self.text_size = USUAL_SIZE
        self._known_notices: list[Notice] | None = None  # as they were when the games were last read
        self._is_out_of_date = False  # The profile has changed since the games began to be read.
        self._resize(profile.settings().text_size)
        self.screen = Screen(self)
        self.screen.pack()
        self.news = News(self)
        self.skip_guard = SkipGuard(self.news)
        self._watcher = account.MailWatcher(self)
        self._icon = photo(root, app_icon(512 if system(root) == "aqua" else 64))  # The Dock shows it large.
        root.iconphoto(True, self._icon)
        root.title(TITLE)
        root.report_callback_exception = self._report_error
        root.protocol("WM_DELETE_WINDOW", self.quit)
        root.bind("<ButtonRelease-1>", self._give_keys_back_after_click)
        add_menus(self)
        make_scrollers_follow(root)
        opening.open_turns_pasted_in_fields(self)

    def begin(self, arrived: OpenedAtStart = None) -> None:
        self._watcher.start()
        if isinstance(arrived, Verdict):
            text = "Two practice players played this game. Step through it with the arrows, or go Home to play."
            screen = GameScreen(self, arrived.game, Banner(text))
            screen.start_playback()
            self.show(screen)
        elif isinstance(arrived, Refusal):
            self.home(then=partial(self.tell_refusal, arrived))
        elif isinstance(arrived, bytes):
            self.home(then=partial(opening.open_data, self, lambda: arrived))
        else:
            self.home()

    def quit(self) -> None:
        for timer in self.root.tk.splitlist(self.root.tk.call("after", "info")):
            self.root.tk.call("after", "cancel", timer)
        self.root.destroy()

    def with_names(self, message: str) -> str:
        """Messages name a game by its id, as the commands need. The window shows its name."""
        return with_game_names(self.profile, message)

    def tell_refusal(self, refusal: Refusal) -> None:
        if self.dialogs:
            self.dialogs[-1].complain(refusal.message)
        else:
            show_message(self, "That did not work", refusal.message, GOLD)

    def _report_error(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Any callback may raise a Refusal. All else is a bug of ours."""
        if isinstance(error, Refusal):
            self.tell_refusal(error)
        elif len(self.dialogs) < 3:  # A bug that repeats must not bury the window.
            show_message(self, "Sorry, this is our fault", log_crash(error, self.profile.home), ALARM)

    # Getting from screen to screen

    def show(self, screen: Screen) -> None:
        self.screen.destroy()
        self.screen = screen
        screen.pack(fill="both", expand=True)
        screen.lower()  # An open dialog stays in front.
        self._focus_screen()
        if not isinstance(screen, HomeScreen):
            self.root.after(300, self.update_title_and_notices)

    def home(self, banner: Banner | None = None, then: Command | None = None) -> None:
        """Calls `then` once Home is there. A player with no name yet sees Welcome first."""

        def read(progress: Progress) -> Overview:
            games = summaries(self.profile, progress)
            return Overview(games, practice_games(self.profile), self.mail.notices(games), banner)

        def show(overview: Overview) -> None:
            for notice in self._known_notices or []:  # Home lists them all.
                self.news.drop(notice.message)
            self._known_notices = overview.notices
            self._set_title(games_waiting(overview.games))
            if isinstance(self.screen, HomeScreen):
                self.screen.show(overview)
                self._focus_screen()
            else:
                self.show(HomeScreen(self, overview))
            if then:
                then()

        def show_refusal(refusal: Refusal) -> None:  # Home must still open, since Restore is there.
            show(Overview([], [], [], Banner(refusal.message, "bad")))

        if self.profile.settings().name:
            self.jobs.run("Reading your games…", read, show, refused=show_refusal)
        else:
            self.show(WelcomeScreen(self, then))

    def after_welcome(self, command: Command) -> None:
        if isinstance(self.screen, WelcomeScreen):
            self.screen.hold_until_named(command)
        else:
            command()

    def open_game(self, game_id: str, profile: Profile | None = None) -> None:
        self.jobs.run("Checking the game…", lambda _: load(profile or self.profile, game_id), self.show_game)

    def show_game(self, stored: StoredGame, banner: Banner | None = None, just_signed: bool = False) -> None:
        """Shows whichever screen the game needs now. A turn just signed is sent, and any other new one is played."""
        self.news.drop(stored.game.id)
        for notice in self._known_notices or []:
            if notice.is_about(stored.game.id):
                self.news.drop(notice.message)
        if stored.is_practice and stored.step is Step.WAIT:
            self.jobs.run("The computer is thinking…", lambda _: computers_answer(self.profile, stored), self.show_game)
            return

        screen: Screen
        if stored.due in ("setup", "roster") and not (draft := draft_file(stored).draft).roster_done:
            is_begun = draft.setup is not None or draft.heroes is not None
            if stored.is_practice or (is_begun and banner is None):  # A banner means that it has just been opened.
                self.begin_first_turn(stored)
                return
            screen = InvitationScreen(self, stored, banner)
        else:
            screen = GameScreen(self, stored, banner)
        has_new_turns = stored.state.seen < stored.turns
        mark_seen(stored)
        if isinstance(screen, GameScreen):
            if just_signed and screen.send_panel:
                screen.after_idle(screen.send_panel.send_turn)
            elif has_new_turns and not just_signed and not stored.illegal_turn:
                screen.start_playback()
        self.show(screen)

    def show_file(self, game: Game, banner: Banner, illegal: Verdict | None = None) -> None:
        """Shows a game that the profile does not hold. `illegal` is the verdict on its refused turn."""
        self.show(GameScreen(self, game, banner, illegal))

    def begin_first_turn(self, stored: StoredGame | None) -> None:
        """With no game, the editor builds the citadel of an invitation."""
        if stored and stored.due == "roster":
            self.show(RosterScreen(self, stored, RosterDraft.open(stored)))
        else:
            profile = stored.profile if stored else self.profile  # Practice has a profile of its own.
            self.show(SetupScreen(self, SetupDraft.open(profile, stored)))

    def _open_another_profile(self) -> None:
        if folder := filedialog.askdirectory(title="Choose a profile's folder, or an empty one for a new profile"):
            self.profile = Profile.open(folder)
            self.mail = MailSession(self.profile)
            self._resize(self.profile.settings().text_size)
            self.show(Screen(self))  # The old profile's screen goes at once, however long Home takes.
            self.begin()

    # Keeping the title and the notices true

    def refresh(self) -> None:
        self.screen.refresh()
        self.update_title_and_notices()

    def update_title_and_notices(self) -> None:
        """Reads the games again in the background. The screen is refreshed only if the notices have changed."""

        def read(_: Progress) -> tuple[int, list[Notice]]:
            self._is_out_of_date = False
            with suppress(Refusal):  # Home says why.
                games = summaries(self.profile)
                return games_waiting(games), self.mail.notices(games)
            return 0, []

        def update(result: tuple[int, list[Notice]]) -> None:
            if self._is_out_of_date:
                self.update_title_and_notices()
                return
            waiting, notices = result
            self._set_title(waiting)
            before, self._known_notices = self._known_notices, notices
            if before is not None and before != notices:
                self._announce_changes(before, notices)
                self.screen.refresh()

        self._is_out_of_date = True
        self.jobs.run("title and notices", read, update, "hidden")

    def _set_title(self, waiting: int) -> None:
        self.root.title(f"({counted(waiting, 'game')} waiting) {TITLE}" if waiting else TITLE)

    def _announce_changes(self, before: list[Notice], notices: list[Notice]) -> None:
        for notice in before:
            if notice not in notices:
                self.news.drop(notice.message)
        for notice in notices:
            has_receipt = notice.kind in (NoticeKind.FORK, NoticeKind.ILLEGAL_TURN)  # That is announced in its place.
            if notice not in before and not has_receipt and not self.screen.shows_notice(notice):
                look = partial(self.open_game, notice.game) if notice.game_opens else self.home
                self.news.add(notice.message, [("Look at it", look)])

    # The keyboard

    def _focus_screen(self) -> None:
        if not self.dialogs:
            self.screen.first_focus.focus_set()

    def give_keys_to_board(self) -> None:
        if isinstance(self.screen.first_focus, Board):
            self._focus_screen()

    def _give_keys_back_after_click(self, event: Event) -> None:
        """Keeps a click on a tab, a button or the story from taking the arrows and Enter from the board."""
        widget = event.widget
        is_selecting = isinstance(widget, tk.Text) and widget.tag_ranges("sel")
        # A widget that Tk made for itself, such as a drop-down list, comes as its name.
        is_choosing = isinstance(widget, ttk.Entry | ttk.Menubutton | tk.Menu | str)
        if not (is_selecting or is_choosing or is_typing(self.root.focus_lastfor())):
            self.give_keys_to_board()

    # The size of text

    def _resize(self, wanted: int) -> None:
        """Takes the nearest size that fits. The window grows with its text, and never shrinks with it."""
        root = self.root
        size = min(sizes_that_fit(root), key=lambda size: abs(size - wanted))
        growth = max(1, size / self.text_size)
        self.text_size = size
        use_text_size(root, size)
        width, height = px(1360), px(820)
        if root.winfo_ismapped():
            width, height = round(root.winfo_width() * growth), round(root.winfo_height() * growth)
        place_window(root, width, height, least=(px(980), px(600)))
        for window in root.winfo_children():
            if isinstance(window, HelpWindow):
                window.resize()

    def set_text_size(self, size: int) -> None:
        if size != self.text_size:
            with keeping_the_cursor(self.screen):
                self._resize(size)
                self.screen.rebuild()
                self._focus_screen()
        self.profile.change_settings(text_size=size)

    def _step_text_size(self, step: int) -> None:
        sizes = sizes_that_fit(self.root)
        index = sum(size < self.text_size for size in sizes) + step
        if index >= len(sizes):
            show_message(self, f"The text is at {sizes[-1]}%", "This screen has no room for larger text.")
        else:
            self.set_text_size(sizes[max(0, index)])

    # What the items of the menus do

    def run(self, item: Item) -> None:
        if command := self.command_for(item):
            command()

    def command_for(self, item: Item) -> Command | None:
        """None if the item does not apply just now. Those here work on any screen, but some need the player's name."""
        if self.dialogs and item is not Item.QUIT:
            return None
        if item in self.screen.commands:
            return self.screen.commands[item]
        commands: dict[Item, Command] = {
            Item.RESTORE: lambda: settings.ask_restore(self),
            Item.OPEN_PROFILE: self._open_another_profile,
            Item.HOME: self.home,
            Item.QUIT: self.quit,
            Item.LARGER_TEXT: partial(self._step_text_size, 1),
            Item.SMALLER_TEXT: partial(self._step_text_size, -1),
            Item.USUAL_TEXT: partial(self.set_text_size, USUAL_SIZE),
            Item.GUIDE: lambda: HelpWindow(self, "guide"),
            Item.RULES: lambda: HelpWindow(self, "rules"),
            Item.ABOUT: self._show_about,
        }
        if self.profile.settings().name:
            commands |= {
                Item.NEW_GAME: lambda: self.show(NewGameScreen(self, is_practice=False)),
                Item.PRACTICE: lambda: self.show(NewGameScreen(self, is_practice=True)),
                Item.OPEN_TURN: lambda: opening.open_file(self),
                Item.OPEN_DOWNLOADS: lambda: opening.open_downloads(self),
                Item.PASTE_TURN: lambda: opening.open_clipboard(self),
                Item.CHECK_MAIL: lambda: account.check_mail(self),
                Item.BACK_UP: lambda: settings.ask_backup(self),
                Item.MAIL_ACCOUNT: lambda: account.AccountDialog(self),
                Item.SETTINGS: lambda: settings.ask_settings(self),
            }
        return commands.get(item)

    def _show_about(self) -> None:
        text = (
            f"Version {__version__}. An unofficial aid for playing Citadel (Fantasy Games Unlimited, 1976) by email, "
            f"with maps of its own.\n\nYour profile is in {self.profile.home}"
        )
        show_message(self, TITLE, text)
