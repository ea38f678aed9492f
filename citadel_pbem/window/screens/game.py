"""This screen shows a game: the board, the story, and whatever the player has to do next."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import Self

from ...chain.verdict import Verdict
from ...editors.orders import OrdersDraft
from ...editors.timeline import Timeline
from ...games.game import StoredGame, load_if_sound, reloaded
from ...games.notices import notices_of
from ...profile.state import Notice
from ...rules.position import Position, View
from ...story.deeds import Moment
from ...story.scoreboard import level_clue, scoreboard
from ..command_ids import CommandId
from ..dialogs.details import show_details
from ..dialogs.exporting import export_board, export_story
from ..panels.board import Board
from ..panels.diagram import Diagram
from ..panels.endings import add_end_panel, add_reply_panel, ask_resign
from ..panels.fault_panel import add_fault_panel
from ..panels.game_words import first_hint, header_titles, result_title, verdict_and_warnings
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
from ..widgets.controls import button, is_typing, row, show_only


class GameScreen(Screen):
    """A `GameScreen` shows one of the profile's games, or the view of a file that the profile does not hold.

    `illegal` is the verdict on that file's refused turn, if it has one.
    """

    def __init__(
        self, app: Shell, game: StoredGame | View, banner: Banner | None, illegal: Verdict | None = None
    ) -> None:
        super().__init__(app)
        self.stored: StoredGame | None
        if isinstance(game, StoredGame):
            self.stored = game
            self.view = game.view
            draft = OrdersDraft(game) if game.due in ("roster", "orders") else None
            self.timeline = Timeline(game.view, draft, None if game.needs_mending else game.illegal_turn)
            self._news_since = game.news_since
        else:
            self.stored = None
            self.view = game
            self.timeline = Timeline(game, None, illegal)
            self._news_since = 0
        self.orders: OrdersPanel | None = None
        self.send_panel: SendPanel | None = None
        self.playback: Playback | None = None
        self._as_good_sees = tk.BooleanVar(self, False)
        self._banner = banner

    def prepare(self) -> Self:
        self._lead_banners = verdict_and_warnings(self.stored, self.timeline.illegal, self._banner)
        return super().prepare()

    def send_turn_when_idle(self) -> None:
        """Sends the turn that the player has just signed, as soon as the screen is up."""
        if self.send_panel:
            self.after_idle(self.send_panel.send_turn)

    # Making the widgets

    def build(self) -> None:
        self.commands[CommandId.EXPORT_BOARD] = self._export_board
        self.commands[CommandId.EXPORT_STORY] = self._export_story
        title, detail = header_titles(self.stored, self.view, self.timeline.illegal)
        self._add_tools(self.add_header(title, detail))
        # All that comes and goes is in the side panel, so that the board keeps its size.
        panel = self.add_side_panel()
        self._add_strips_above_board()
        self._add_board()
        if self.timeline.illegal:
            add_fault_panel(self.app, panel, self.timeline.illegal, self._export_board)
        self._notice_list = NoticeList(panel, self.app, 1)
        self._notice_list.pack(fill="x")
        self._foot = row(row(panel, side="bottom"))
        self._add_story(panel)
        if self.stored:
            self._notice_list.show(notices_of(self.stored))
            self._add_step_panels(self._foot, self.stored)
        self._redraw(self.timeline.first_square_to_show())

    def rebuild(self) -> None:
        """Makes the widgets again, and keeps the board's level and the story's page."""
        self.skip()
        level = self.board.level
        page = self.story.page.get()
        shows_rolls = self.story.rolls.get()
        super().rebuild()
        self.board.show_level(level)
        self.story.rolls.set(shows_rolls)
        self._match_story_to_timeline()
        self.story.page.set(page)
        self.story.show()

    def destroy(self) -> None:
        self.app.skip_guard.lift(self.skip)
        super().destroy()

    def _add_tools(self, bar: ttk.Frame) -> None:
        """Adds What Good sees, the history's arrows and Details to the header, as far as they apply."""
        px = self.px
        has_secret_cards = self.view.cards and not self.view.audited
        if has_secret_cards:
            toggle = ttk.Checkbutton(bar, text="What Good sees", variable=self._as_good_sees, command=self._turn_cards)
            toggle.configure(style="Night.TCheckbutton")
            toggle.pack(side="left", padx=px(12))
            self.commands[CommandId.WHAT_GOOD_SEES] = toggle.invoke
        self._history_bar = HistoryBar(bar, self.timeline.length, self._step_through_history)
        self.commands |= self._history_bar.commands
        if self.stored:
            self.commands[CommandId.DETAILS] = self._show_details
            button(bar, "Details", self._show_details, "Night.TButton", side="left", padx=(px(12), 0))

    def _add_strips_above_board(self) -> None:
        """Adds the result or a beginner's hint, the scoreboard, and Evil's list of the heroes."""
        self._hint_line: HintLine | None = None
        self._hint = first_hint(self.stored) if self.stored else None
        self._result = result_title(self.stored, self.view)
        self._result_label = ttk.Label(self, style="Result.TLabel", anchor="center")
        if self._result:
            self._result_label.pack(fill="x")
        elif self._hint is not None:
            self._hint_line = HintLine(self, self.theme)
        self.scoreboard = Scoreboard(self, self.theme)
        self.scoreboard.pack(fill="x")
        self.heroes: HeroStrip | None = None
        if self.stored and self.stored.side == "evil":
            self.heroes = HeroStrip(self, self.theme, self._redraw)
            self.heroes.pack(fill="x")

    def _add_board(self) -> None:
        board = Board(self, self.theme)
        board.pack(fill="both", expand=True)
        board.empty_text = "The citadel appears when Evil has accepted."
        board.on_click = self._on_square_clicked
        board.on_other_click = partial(self._on_square_clicked, shift=True)
        board.on_level = lambda level: self._diagram.show(board.scene, level)
        self.board = board
        self.first_focus = board
        self.commands[CommandId.CANCEL] = board.focus_set
        if self.view.position:
            self.commands |= board.commands

    def _add_story(self, panel: ttk.Frame) -> None:
        stored = self.stored
        self.story = StoryPanel(
            panel,
            self.theme,
            self.view,
            self._news_since,
            lead=self._lead_banners,
            with_names=self.app.with_names,
            notes=stored.folder.notes() if stored else None,
            on_notes=stored.folder.keep_notes if stored else None,
            on_moment=self._go_to_moment,
        )
        self._diagram = Diagram(self.story, self.theme, self.board.show_level)
        if self.view.position:
            self.story.add_page("Doorways", self._diagram)
            self.commands[CommandId.GO_THROUGH_STORY] = self.story.go_through
        self.story.pack(fill="both", expand=True)

    def _add_step_panels(self, foot: ttk.Frame, stored: StoredGame) -> None:
        """Adds the panels for what the player has to do next: give orders, reply, read the result, or send."""
        if self.timeline.draft:
            self.orders = OrdersPanel(foot, self.app, self.timeline.draft, self.board, self._show_orders)
            self.orders.pack(fill="x")
            self.commands |= self.orders.commands
        elif stored.due in ("reply", "closing"):
            self.commands[CommandId.SIGN] = add_reply_panel(self.app, foot, stored)
        elif stored.winner or stored.illegal_turn:
            add_end_panel(self.app, foot, stored, still_to_send=stored.may_send)
        if stored.may_resign:
            self.commands[CommandId.RESIGN] = partial(ask_resign, self.app, stored)
        if stored.may_send:
            note = self.send_panel.note if self.send_panel else ""  # The note outlasts a rebuild.
            self.send_panel = SendPanel(foot, self.app, note)
            self.send_panel.show(stored)
            self.send_panel.pack(fill="x")

    # Following the profile

    def refresh(self) -> None:
        """Shows the game as it is on the disk now. A game that has moved on gets a new screen, if that can be done."""
        if not self.stored:
            return
        current = load_if_sound(self.stored.profile, self.stored.game.id)
        if not current:  # Home tells of the damage.
            return
        self._notice_list.show(notices_of(current))
        has_same_panels = (current.due, current.may_send) == (self.stored.due, self.stored.may_send)
        if current.game.hashes == self.stored.game.hashes and has_same_panels:
            self.stored = current
            if self.send_panel:
                self.send_panel.show(current)
        elif not self._must_stay():
            self.app.show_game(current)

    def _must_stay(self) -> bool:
        """Returns whether the player is in the middle of something that a new screen would upset.

        A new screen would show Evil's cards to whoever is looking on, or take typing for orders.
        """
        return bool(self.orders or self.app.dialogs or self._as_good_sees.get() or is_typing(self.focus_lastfor()))

    def shows_notice(self, notice: Notice) -> bool:
        return self.stored is not None and notice.is_about(self.stored.game.id)

    # Playing the new turns on the board

    def start_playback(self) -> None:
        """Plays the turns that are news, unless the settings have turned that off. Any click or key skips it."""
        if not self.app.profile.settings().playback:
            return
        self.playback = Playback(
            self.board, self._visible_view(), self._news_since, self._on_playback_done, self._on_playback_moment
        )
        self.app.skip_guard.cover(self, self.skip)
        self._show_outcome(is_playing_back=True)

    def _show_outcome(self, is_playing_back: bool) -> None:
        """Shows all that tells how the new turns ended, or holds it back while they play."""
        draft = self.timeline.draft
        self.story.hold_back(is_playing_back)
        self._result_label.configure(text=self._result if self.timeline.live and not is_playing_back else "")
        show_only({self._foot: self.orders or not is_playing_back}, fill="x")
        if not self._hint_line:
            return
        if is_playing_back:
            self._hint_line.show("Any key or click skips this.")
        else:
            self._hint_line.show(draft.hint(cards_shown=not self._as_good_sees.get()) if draft else self._hint or "")

    def skip(self) -> None:
        """Ends the playback at once, if it is running."""
        self.app.skip_guard.lift(self.skip)
        if self.playback:
            self.playback.stop()

    def _on_playback_moment(self, turn: int, event: int) -> None:
        """Keeps the history bar, the scoreboard and the lists of units in time with the playback."""
        timeline = Timeline(self.view)
        timeline.go_to(turn, event)
        self._history_bar.show(timeline)
        self._update_panels(timeline, is_playing_back=True)

    def _on_playback_done(self) -> None:
        self.app.skip_guard.lift_soon()
        self._redraw(self.timeline.first_square_to_show())

    # What the player does

    def _on_square_clicked(self, square: str, shift: bool = False) -> None:
        if not self.orders:
            return
        if self.timeline.live:
            self.orders.clicked(square, shift)
        else:
            self._show_orders()
            self.board.complain("That was an earlier moment. Now you are back at your orders.")

    def _turn_cards(self) -> None:
        if self.timeline.draft:
            self.timeline.draft.stop_looking()  # Else that sleeper would stay face-up for an onlooker.
        self._redraw()

    def _show_orders(self, look_at: str = "") -> None:
        """Comes back to the present if need be, and draws the orders as they now stand."""
        if not self.timeline.live:
            self.timeline.go_live()
            self._match_story_to_timeline()
        self.story.scroll_past_lead()
        self._redraw(look_at)

    def _step_through_history(self, turns: int) -> None:
        """Goes forward by so many turns, or back if the number is negative."""
        self.timeline.step(turns)
        self.board.focus_set()
        self._match_story_to_timeline()
        self._redraw(self.timeline.busiest_square())

    def _go_to_moment(self, moment: Moment) -> None:
        """Shows the place and the time of a line of the story."""
        self.timeline.go_to(moment.turn, moment.index)
        self._redraw(moment.square)

    def _show_details(self) -> None:
        assert self.stored
        self.board.focus_set()  # The keys go back to the board when the dialog closes.
        show_details(self.app, reloaded(self.stored))

    def _export_board(self) -> None:
        export_board(self.app, self._public_view(), self.timeline.illegal)

    def _export_story(self) -> None:
        export_story(self.app, self._public_view())

    # Drawing

    def _public_view(self) -> View:
        """Returns the view that exports show: what the file proves, whoever makes them."""
        return self.stored.game.public_view() if self.stored else self.view

    def _visible_view(self) -> View:
        """Returns the view that the board shows, which has no face-down cards while What Good sees is ticked."""
        return self.view._replace(cards={}) if self._as_good_sees.get() else self.view

    def _match_story_to_timeline(self) -> None:
        self.story.replay(None if self.timeline.live else self.timeline.turn)

    def _redraw(self, look_at: str = "") -> None:
        """Ends any playback, and draws everything at the timeline's moment. `look_at` is a square to bring in view."""
        if self.playback:
            self.playback.stop()
        timeline = self.timeline
        cards_shown = bool(self._visible_view().cards)
        self._history_bar.show(timeline)
        self.board.hidden_name = self._name_for_hidden_cards() if cards_shown else ""
        scene, marks = timeline.picture(cards_shown)
        self.board.show(scene, marks, look_at)
        self._diagram.show(self.board.scene, self.board.level)
        self._update_panels(timeline)
        self._show_outcome(is_playing_back=False)

    def _name_for_hidden_cards(self) -> str:
        return "Never opened" if self.view.audited else "Hidden from Good"

    def _update_panels(self, timeline: Timeline, is_playing_back: bool = False) -> None:
        """Shows the timeline's moment on the scoreboard, in the levels' clues, and in the lists of units."""
        position = _position_to_count(timeline)
        if position:
            is_after_last_turn = timeline.live and not timeline.draft and not timeline.breach
            self.scoreboard.show(scoreboard(self.view if is_after_last_turn else position))
            self.board.show_clues(partial(level_clue, position))
        else:
            self.scoreboard.show([])
        if self.heroes:
            self.heroes.show(position)
        if not self.orders:
            return
        self.orders.cards_shown = not self._as_good_sees.get()
        if timeline.ordering:
            self.story.show_sums(timeline.ordering.sums())
            self.orders.fill(None, is_playing_back)
        else:
            self.story.show_sums([])
            self.orders.fill(position or self.orders.draft.plan.before, is_playing_back)


def _position_to_count(timeline: Timeline) -> Position | None:
    """Returns the position at the timeline's moment. A turn that is only being planned is not yet counted as had."""
    position = timeline.position
    if position and timeline.ordering:
        position = position.copy()
        position.good_turns = timeline.ordering.plan.before.good_turns
    return position
