"""A game: the board, the story, and whatever the player has to do next."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from ..picture.poster import poster_png
from ..play.briefing import briefing
from ..play.changes import keep_notes, mark_seen, notes_on
from ..play.listing import notices_of
from ..play.notices import Notice
from ..play.orders_draft import OrdersDraft
from ..play.sending import save_folder
from ..play.steps import Step, step_for
from ..play.stored_game import StoredGame, draft_file, load_if_sound, reloaded
from ..play.timeline import Timeline
from ..profile.saving import write_outside
from ..rules.view import View
from ..rules.words import quoted
from ..story.narration import Moment, as_text, tell
from ..story.scoreboard import level_clue, scoreboard
from . import endings
from .board import Board
from .details import show_details
from .diagram import Diagram
from .file_dialogs import ask_where
from .hero_strip import HeroStrip
from .notice_list import NoticeList
from .orders_panel import OrdersPanel
from .playback import Playback
from .scoreboard import Scoreboard
from .screen import Banner, Screen, Shell
from .send_panel import SendPanel
from .story_panel import StoryPanel
from .widgets import button, enable, is_typing, label, row


class GameScreen(Screen):
    """Given a view, it shows a file that the profile does not hold."""

    def __init__(
        self,
        app: Shell,
        game: StoredGame | View,
        banner: Banner | None,
        just_signed: bool = False,
        play_back: bool = False,
    ) -> None:
        super().__init__(app)
        self.stored = stored = game if isinstance(game, StoredGame) else None
        self.view = view = game.view if isinstance(game, StoredGame) else game
        self.step = step_for(stored) if stored else Step.LOOK
        self.timeline = Timeline(view, OrdersDraft(stored) if stored and self.step is Step.ORDERS else None)
        self.orders: OrdersPanel | None = None
        self.sender: SendPanel | None = None
        self.playback: Playback | None = None
        self.as_good_sees = tk.BooleanVar(self, False)
        self._skipping = False
        self.commands = {"Export board as picture…": self._export_board, "Export story as text…": self._export_story}
        self.after_idle(self.commands.update, {"skip": self.skip})  # Not by the key or click that opened this.
        self._tools(self.header(*self._titles()))

        # All that comes and goes is in the side panel, so that the board keeps its size.
        panel = self.side_panel()
        self._notices(panel, banner)
        self.scoreboard = Scoreboard(self, self.theme)
        self.scoreboard.pack(fill="x")
        self.heroes: HeroStrip | None = None
        if stored and stored.side == "evil":
            self.heroes = HeroStrip(self, self.theme, self._draw)
            self.heroes.pack(fill="x")
        self.first_focus = self.board = board = Board(self, self.theme)
        board.pack(fill="both", expand=True)
        board.empty_text = "The citadel appears when Evil has accepted."
        board.on_input, board.on_click, board.on_other_click = (
            self.skip,
            self._clicked,
            partial(self._clicked, shift=True),
        )
        board.on_level = lambda level: self.diagram.show(board.scene, level)
        for key, step in (("Home", -len(view.chapters)), ("comma", -1), ("period", 1), ("End", len(view.chapters))):
            board.on_key(key, partial(self._step, step))
        task, since = row(panel, side="bottom"), stored.news_since if stored else 0
        notes, on_notes = (notes_on(stored), partial(keep_notes, stored)) if stored else (None, None)
        self.story = StoryPanel(panel, self.theme, view, since, notes=notes, on_notes=on_notes, on_moment=self._go_to)
        self.diagram = Diagram(self.story, self.theme, board.show_level)
        self.story.add_page("Doorways", self.diagram)
        self.story.pack(fill="both", expand=True)
        if stored:
            self._task(task, stored)
            play_back = stored.state.seen < stored.turns and not just_signed
            mark_seen(stored)
        self._draw(self.timeline.first_look())
        if play_back and app.profile.settings().playback:
            self.playback = Playback(board, self._visible(), since, self._played, self._follow)
        if just_signed and self.sender:
            self.after_idle(self.sender.send_the_usual_way)

    def _titles(self) -> tuple[str, str]:
        if self.stored and self.stored.side:
            return f"You play {self.stored.side.title()}", f"against {self.stored.title()}"
        return "Watching", "  ·  ".join(f"{side.title()}: {quoted(name)}" for side, name in self.view.names.items())

    def _tools(self, bar: ttk.Frame) -> None:
        px, turns = self.px, len(self.view.chapters)
        if self.view.cards and not self.view.audited:
            toggle = ttk.Checkbutton(bar, text="What Good sees", variable=self.as_good_sees, command=self._draw)
            toggle.configure(style="Night.TCheckbutton")
            toggle.pack(side="left", padx=px(12))
            self.commands["What Good sees"] = toggle.invoke
        self._steps = {}
        for text, step in (("|‹", -turns), ("‹", -1), ("›", 1), ("›|", turns)):
            if text == "›":
                self._where = ttk.Label(bar, style="Night.TLabel", width=14, anchor="center")
                self._where.pack(side="left")
            self._steps[text] = button(bar, text, partial(self._step, step), "Night.TButton", side="left", padx=1)
        if self.stored:
            self.commands["Details…"] = self._details
            button(bar, "Details", self._details, "Night.TButton", side="left", padx=(px(12), 0))

    def _notices(self, panel: ttk.Frame, banner: Banner | None) -> None:
        stored = self.stored
        if stored and not banner and not stored.is_practice and self.step is not Step.SEND:
            illegal = stored.illegal_turn
            lead = illegal.message if illegal else f"Turn {stored.turns} is genuine and legal."
            banner = Banner(f"{lead} {stored.standing()}", "bad" if illegal else "good")
        self.banner(banner, panel)
        self.notices = NoticeList(panel, self.app, 1)
        self.notices.pack(fill="x")
        if stored:
            self.notices.show(notices_of(stored))
            told = briefing(stored)
            if told.opponent and not draft_file(stored).draft.roster_done:  # Else the invitation has told it.
                label(panel, told.opponent, "Quiet.TLabel", pady=(0, self.px(6)))
            for warning in told.warnings:
                self.banner(Banner(warning, "warn"), panel)
        teaching = stored and stored.is_practice and self.step in (Step.ORDERS, Step.REPLY)
        hint = "Minions take orders only once a hero has found them. Until then, just reply."
        self._hint = label(panel, f"Hint: {hint}", "warn.TLabel", pady=(0, self.px(6))) if teaching else None

    def _task(self, task: ttk.Frame, stored: StoredGame) -> None:
        if self.timeline.draft:
            self.orders = OrdersPanel(task, self.app, self.timeline.draft, self.board, self._order_given)
            self.orders.pack(fill="x")
            self.commands |= self.orders.commands
        elif self.step in (Step.REPLY, Step.CLOSING):
            self.commands["Sign…"] = endings.reply_panel(self.app, task, stored)
        elif stored.winner:
            endings.end_panel(self.app, task, stored, still_to_send=self.step is Step.SEND)
        if stored.may_resign:
            self.commands["Resign…"] = lambda: endings.ask_resign(self.app, stored)
        if self.step is Step.SEND:
            self.sender = SendPanel(task, self.app, stored, self.board.focus_set)
            self.sender.pack(fill="x")

    def refresh(self) -> None:
        if not self.stored:
            return
        now = load_if_sound(self.stored.profile, self.stored.game.id)
        if not now:  # Home tells of the damage.
            return
        self.notices.show(notices_of(now))
        if now.game.hashes == self.stored.game.hashes and step_for(now) is self.step:
            if self.sender:
                self.sender.show(now)
        # A new screen would show Evil's cards to whoever is looking on, or take typing for orders.
        elif not (self.orders or self.app.dialogs or self.as_good_sees.get() or is_typing(self.focus_lastfor())):
            self.app.show_game(now)

    def shows(self, notice: Notice) -> bool:
        return self.stored is not None and notice.game == self.stored.game.id

    def skip(self) -> None:
        """Any key or click ends the playback. A click on the board does no more, since it was aimed at the past."""
        if self.playback and self.playback.running:
            self._skipping = True
            self.after_idle(setattr, self, "_skipping", False)
            self.playback.stop()

    def _played(self) -> None:
        self._draw(self.timeline.first_look())

    def _follow(self, turn: int, event: int) -> None:
        """The scoreboard and the list keep time with the playback."""
        moment = Timeline(self.view)
        moment.go_to(turn, event)
        self._where.configure(text=moment.label())
        self._show_numbers(moment)

    def _details(self) -> None:
        assert self.stored
        self.board.focus_set()  # The keys go back to it afterwards.
        show_details(self.app, reloaded(self.stored))

    def _order_given(self, look_at: str) -> None:
        if not self.timeline.live:
            self.timeline.go_live()
            self.story.replay(0)
        self._draw(look_at)

    def _step(self, steps: int) -> None:
        self.timeline.step(steps)
        self.board.focus_set()
        self.story.replay(0 if self.timeline.live else self.timeline.turn)
        self._draw(self.timeline.busiest())

    def _go_to(self, moment: Moment) -> None:
        self.timeline.go_to(moment.turn, moment.index)
        self.board.focus_set()
        self._draw(moment.square)

    def _clicked(self, square: str, shift: bool = False) -> None:
        if self.orders and self.timeline.live and not self._skipping:
            self.orders.clicked(square, shift)
        elif self.orders and not self._skipping:
            self._order_given("")
            self.board.complain("That was an earlier moment. Now you are back at your orders.")

    def _visible(self) -> View:
        return self.view._replace(cards={}) if self.as_good_sees.get() else self.view

    def _draw(self, look_at: str = "") -> None:
        self.skip()
        timeline, cards = self.timeline, self._visible().cards
        self._where.configure(text=timeline.label())
        for text, step_button in self._steps.items():
            enable(step_button, not timeline.live if "›" in text else not timeline.at_start)
        self.board.hidden_name = "" if not cards else "Never opened" if self.view.audited else "Hidden from Good"
        self.board.show(*timeline.picture(bool(cards)), look_at)
        self.diagram.show(self.board.scene, self.board.level)
        self._show_numbers(timeline)
        if self._hint and timeline.draft:
            self._hint.configure(text=f"Hint: {timeline.draft.hint()}")

    def _show_numbers(self, timeline: Timeline) -> None:
        position = timeline.position
        at_the_end = timeline.live and not timeline.draft
        if position and timeline.ordering:  # The turn that is being planned has not been had yet.
            position = position.copy()
            position.good_turns = timeline.ordering.plan.before.good_turns
        self.scoreboard.show(scoreboard(self.view if at_the_end else position) if position else [])
        if position:
            self.board.show_clues(partial(level_clue, position))
        if self.heroes:
            self.heroes.show(position)
        if self.orders:
            self.orders.cards_shown = not self.as_good_sees.get()
            self.story.show_sums(timeline.ordering.sums() if timeline.ordering else [])
            self.orders.fill(None if timeline.ordering else position or self.orders.draft.plan.before)

    def _public(self) -> View:
        """Exports show what the file proves, whoever makes them."""
        return self.stored.game.public_view() if self.stored else self.view

    def _export_board(self) -> None:
        profile = self.app.profile
        if path := ask_where("Export the board, as both players may see it", "citadel-board.png", save_folder(profile)):
            self.app.jobs.run("Drawing…", lambda _: write_outside(path, poster_png(self._public())), lambda _: None)

    def _export_story(self) -> None:
        if path := ask_where("Export the story", "citadel-story.txt", save_folder(self.app.profile)):
            write_outside(path, (as_text(tell(self._public(), rolls=True)) + "\n").encode())
