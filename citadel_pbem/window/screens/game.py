"""A game: the board, the story, and whatever the player has to do next."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from ...chain.verdict import Verdict
from ...picture.poster import poster_png
from ...play.changes import keep_notes, mark_seen, notes_on
from ...play.listing import notices_of
from ...play.notices import Notice
from ...play.orders_draft import OrdersDraft
from ...play.sending import save_folder
from ...play.steps import Step, step_for
from ...play.stored_game import StoredGame, load_if_sound, reloaded
from ...play.timeline import Timeline
from ...profile.saving import write_outside
from ...rules.view import View
from ...story.narration import Moment, as_text, tell
from ...story.scoreboard import level_clue, scoreboard
from ..dialogs.details import show_details
from ..panels import endings
from ..panels.board import Board
from ..panels.diagram import Diagram
from ..panels.fault_panel import fault_panel
from ..panels.game_words import first_hint, titles, verdict_and_warnings
from ..panels.hero_strip import HeroStrip
from ..panels.hint_line import HintLine
from ..panels.history_bar import HistoryBar
from ..panels.notice_list import NoticeList
from ..panels.orders_panel import OrdersPanel
from ..panels.playback import Playback
from ..panels.scoreboard import Scoreboard
from ..panels.send_panel import SendPanel
from ..panels.story_panel import StoryPanel
from ..screen import Banner, Screen, Shell
from ..widgets.controls import button, is_typing, row
from ..widgets.file_dialogs import ask_where


class GameScreen(Screen):
    """Given a view, it shows a file that the profile does not hold. `illegal` is the verdict on that file's end."""

    def __init__(
        self,
        app: Shell,
        game: StoredGame | View,
        banner: Banner | None,
        just_signed: bool = False,
        play_back: bool = False,
        illegal: Verdict | None = None,
    ) -> None:
        super().__init__(app)
        self.stored = stored = game if isinstance(game, StoredGame) else None
        self.view = view = game.view if isinstance(game, StoredGame) else game
        self.step = step_for(stored) if stored else Step.LOOK
        draft = OrdersDraft(stored) if stored and self.step is Step.ORDERS else None
        self.timeline = Timeline(view, draft, stored.illegal_turn if stored else illegal)
        self.orders: OrdersPanel | None = None
        self.sender: SendPanel | None = None
        self.playback: Playback | None = None
        self.as_good_sees = tk.BooleanVar(self, False)
        self._lead = verdict_and_warnings(stored, self.step, self.timeline.illegal, banner)
        self._since = stored.news_since if stored else 0
        self.build()
        if stored:
            play_back = stored.state.seen < stored.turns and not just_signed and not stored.illegal_turn
            mark_seen(stored)
        if play_back and app.profile.settings().playback:
            self.playback = Playback(self.board, self._visible(), self._since, self._played, self._follow)
            app.skip_guard.cover(self, self.skip)
        if just_signed and self.sender:
            self.after_idle(self.sender.send)

    def build(self) -> None:
        stored = self.stored
        self.commands = {"Export board as picture…": self._export_board, "Export story as text…": self._export_story}
        self._tools(self.header(*titles(stored, self.view, self.timeline.illegal)))
        # All that comes and goes is in the side panel, so that the board keeps its size.
        panel = self.side_panel()
        self._make_board()
        if illegal := self.timeline.illegal:
            fault_panel(self.app, panel, illegal, self._export_board)
        self.notices = NoticeList(panel, self.app, 1)
        self.notices.pack(fill="x")
        task = row(panel, side="bottom")
        self._make_story(panel)
        if stored:
            self.notices.show(notices_of(stored))
            self._task(task, stored)
        self._draw(self.timeline.first_look())

    def rebuild(self) -> None:
        self.skip()
        level, page, rolls = self.board.level, self.story.page.get(), self.story.rolls.get()
        super().rebuild()
        self.board.show_level(level)
        self.story.rolls.set(rolls)
        self.story.replay(0 if self.timeline.live else self.timeline.turn)
        self.story.page.set(page)
        self.story.show()

    def destroy(self) -> None:
        self.app.skip_guard.lift(self.skip)
        super().destroy()

    def _tools(self, bar: ttk.Frame) -> None:
        px = self.px
        if self.view.cards and not self.view.audited:
            toggle = ttk.Checkbutton(bar, text="What Good sees", variable=self.as_good_sees, command=self._draw)
            toggle.configure(style="Night.TCheckbutton")
            toggle.pack(side="left", padx=px(12))
            self.commands["What Good sees"] = toggle.invoke
        self._history = HistoryBar(bar, self.timeline.length, self._step)
        self.commands |= self._history.commands
        if self.stored:
            self.commands["Details…"] = self._details
            button(bar, "Details", self._details, "Night.TButton", side="left", padx=(px(12), 0))

    def _make_board(self) -> None:
        stored = self.stored
        self._hint = None
        if stored and (hint := first_hint(stored, self.step)) is not None:
            self._hint = HintLine(self, self.theme)
            self._hint.show(hint)
        self.scoreboard = Scoreboard(self, self.theme)
        self.scoreboard.pack(fill="x")
        self.heroes: HeroStrip | None = None
        if stored and stored.side == "evil":
            self.heroes = HeroStrip(self, self.theme, self._draw)
            self.heroes.pack(fill="x")
        self.first_focus = self.board = board = Board(self, self.theme)
        board.pack(fill="both", expand=True)
        board.empty_text = "The citadel appears when Evil has accepted."
        board.on_click = self._clicked
        board.on_other_click = partial(self._clicked, shift=True)
        board.on_level = lambda level: self.diagram.show(board.scene, level)
        self.commands["cancel"] = board.focus_set
        if self.view.position:
            self.commands |= board.commands

    def _make_story(self, panel: ttk.Frame) -> None:
        stored = self.stored
        self.story = StoryPanel(
            panel,
            self.theme,
            self.view,
            self._since,
            lead=self._lead,
            with_names=self.app.with_names,
            notes=notes_on(stored) if stored else None,
            on_notes=partial(keep_notes, stored) if stored else None,
            on_moment=self._go_to,
        )
        self.diagram = Diagram(self.story, self.theme, self.board.show_level)
        if self.view.position:
            self.story.add_page("Doorways", self.diagram)
            self.commands["Go through the story"] = self.story.go_through
        self.story.pack(fill="both", expand=True)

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
            self.sender = SendPanel(task, self.app, stored, self.sender.note if self.sender else "")
            self.sender.pack(fill="x")

    def refresh(self) -> None:
        if not self.stored:
            return
        now = load_if_sound(self.stored.profile, self.stored.game.id)
        if not now:  # Home tells of the damage.
            return
        self.notices.show(notices_of(now))
        if now.game.hashes == self.stored.game.hashes and step_for(now) is self.step:
            self.stored = now
            if self.sender:
                self.sender.show(now)
        # A new screen would show Evil's cards to whoever is looking on, or take typing for orders.
        elif not (self.orders or self.app.dialogs or self.as_good_sees.get() or is_typing(self.focus_lastfor())):
            self.app.show_game(now)

    def shows(self, notice: Notice) -> bool:
        return self.stored is not None and notice.game == self.stored.game.id

    def skip(self) -> None:
        self.app.skip_guard.lift(self.skip)
        if self.playback:
            self.playback.stop()

    def _played(self) -> None:
        self.app.skip_guard.lift_soon()
        self._draw(self.timeline.first_look())

    def _follow(self, turn: int, event: int) -> None:
        """The scoreboard and the list keep time with the playback."""
        moment = Timeline(self.view)
        moment.go_to(turn, event)
        self._history.show(moment)
        self._show_numbers(moment, playing=True)

    def _details(self) -> None:
        assert self.stored
        self.board.focus_set()  # The keys go back to it afterwards.
        show_details(self.app, reloaded(self.stored))

    def _order_given(self, look_at: str) -> None:
        if not self.timeline.live:
            self.timeline.go_live()
            self.story.replay(0)
        self.story.scroll_past_lead()
        self._draw(look_at)

    def _step(self, steps: int) -> None:
        self.timeline.step(steps)
        self.board.focus_set()
        self.story.replay(0 if self.timeline.live else self.timeline.turn)
        self._draw(self.timeline.busiest())

    def _go_to(self, moment: Moment) -> None:
        self.timeline.go_to(moment.turn, moment.index)
        self._draw(moment.square)

    def _clicked(self, square: str, shift: bool = False) -> None:
        if self.orders and self.timeline.live:
            self.orders.clicked(square, shift)
        elif self.orders:
            self._order_given("")
            self.board.complain("That was an earlier moment. Now you are back at your orders.")

    def _visible(self) -> View:
        return self.view._replace(cards={}) if self.as_good_sees.get() else self.view

    def _draw(self, look_at: str = "") -> None:
        if self.playback:
            self.playback.stop()
        timeline, cards = self.timeline, self._visible().cards
        self._history.show(timeline)
        self.board.hidden_name = "" if not cards else "Never opened" if self.view.audited else "Hidden from Good"
        self.board.show(*timeline.picture(bool(cards)), look_at)
        self.diagram.show(self.board.scene, self.board.level)
        self._show_numbers(timeline)
        if self._hint and timeline.draft:
            self._hint.show(timeline.draft.hint(cards_shown=not self.as_good_sees.get()))

    def _show_numbers(self, timeline: Timeline, playing: bool = False) -> None:
        position = timeline.position
        at_the_end = timeline.live and not timeline.draft and not timeline.breach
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
            self.orders.fill(None if timeline.ordering else position or self.orders.draft.plan.before, playing)

    def _public(self) -> View:
        """Exports show what the file proves, whoever makes them."""
        return self.stored.game.public_view() if self.stored else self.view

    def _export_board(self) -> None:
        folder = save_folder(self.app.profile)
        if path := ask_where("Export the board, as both players may see it", "citadel-board.png", folder):
            picture = partial(poster_png, self._public(), self.timeline.illegal)
            self.app.jobs.run("Drawing…", lambda _: write_outside(path, picture()), lambda _: None)

    def _export_story(self) -> None:
        if path := ask_where("Export the story", "citadel-story.txt", save_folder(self.app.profile)):
            write_outside(path, (as_text(tell(self._public(), rolls=True)) + "\n").encode())
