"""The screen of a game: the board, the story, and whatever the player has to do next."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import TYPE_CHECKING

from ..chain.game import Game
from ..chain.verdict import Verdict
from ..editors.orders import OrdersDraft
from ..editors.timeline import Timeline
from ..games.briefing import briefing
from ..games.disputes import signed_by
from ..games.game import StoredGame, draft_file, load_if_sound, reloaded
from ..games.listing import name_of
from ..games.notices import notices_of
from ..games.opponents import wants_hints
from ..games.saving import export_board, export_story
from ..games.sending import Way, save_folder, usual_way
from ..profile.state import Notice
from ..rules.position import View
from ..rules.words import quoted
from ..story.broken_rules import rule_for, what_it_did
from ..story.deeds import Moment
from ..story.scoreboard import level_clue, scoreboard
from .board import Board
from .dialogs import ask_where
from .help import HelpWindow
from .invitation import show_details
from .menus import Item
from .orders_panel import OrdersPanel
from .playback import Playback
from .screen import Banner, NoticeList, Screen
from .sending import SendPanel
from .signing import add_end_panel, add_reply_panel, ask_resign
from .story_panel import StoryPanel
from .strips import Diagram, HeroStrip, Scoreboard
from .theme import px
from .widgets import button, enable, is_typing, label, row, show_only

if TYPE_CHECKING:
    from .app import App


class GameScreen(Screen):
    """A plain `Game` is from a file that the profile does not hold, and `illegal` is the verdict on its next turn."""

    def __init__(
        self, app: "App", game: StoredGame | Game, banner: Banner | None, illegal: Verdict | None = None
    ) -> None:
        super().__init__(app)
        self.stored = game if isinstance(game, StoredGame) else None
        if isinstance(game, StoredGame):
            self._game = game.game
            self._news_since = game.news_since
            draft = OrdersDraft(game) if game.due in ("roster", "orders") else None
            self.timeline = Timeline(game.view, draft, None if game.needs_mending else game.illegal_turn)
        else:
            self._game = game
            self._news_since = 0
            self.timeline = Timeline(game.public_view(), None, illegal)
        self.view = self.timeline.view
        self.orders: OrdersPanel | None = None
        self.send_panel: SendPanel | None = None
        self.playback: Playback | None = None
        self._as_good_sees = tk.BooleanVar(self, False)
        self._lead = _verdict_and_warnings(self.stored, self.timeline.illegal, banner)
        self.build()

    # Making the widgets

    def build(self) -> None:
        stored = self.stored
        illegal = self.timeline.illegal
        self.commands = {Item.EXPORT_BOARD: self._export_board, Item.EXPORT_STORY: self._export_story}
        if stored:
            tools = self.add_header(f"You play {stored.side.title()}" if stored.side else "Watching", name_of(stored))
        else:
            players = "  ·  ".join(f"{side.title()}: {quoted(name)}" for side, name in self.view.names.items())
            tools = self.add_header("A refused turn" if illegal else "Watching", players)
        self._add_tools(tools)
        panel = self.add_side_panel()  # All that comes and goes is in it, so that the board keeps its size.
        self._add_board()
        if illegal:
            self._add_fault_panel(panel, illegal)
        self._notices = NoticeList(panel, self.app, 1)
        self._foot = row(row(panel, side="bottom"))

        self.story = StoryPanel(panel, self.app, self.view, self._news_since, self._lead, self._go_to_moment)
        self.story.pack(fill="both", expand=True)
        if stored:
            self.story.add_notes(stored.folder.notes(), stored.folder.keep_notes)
        self._diagram = Diagram(self.story, self.board.show_level)
        if self.view.position:
            self.story.add_page("Doorways", self._diagram)
            self.commands |= self.board.commands | {Item.GO_THROUGH_STORY: self.story.go_through}
        else:
            self.commands[Item.ESCAPE] = self.board.focus_set
        if stored:
            self._notices.show(notices_of(stored))
            self._add_next_step(stored)
        self._redraw(self.timeline.first_square_to_show())

    def rebuild(self) -> None:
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
        if self.view.cards and not self.view.audited:
            toggle = ttk.Checkbutton(bar, text="What Good sees", variable=self._as_good_sees, command=self._turn_cards)
            toggle.configure(style="Night.TCheckbutton")
            toggle.pack(side="left", padx=px(12))
            self.commands[Item.WHAT_GOOD_SEES] = toggle.invoke

        turns = self.timeline.length
        history = ttk.Frame(bar, style="Night.TFrame")

        def arrow(text: str, item: Item, steps: int) -> ttk.Button:
            step = partial(self._step_through_history, steps)
            if turns > 1:
                self.commands[item] = step
            return button(history, text, step, "Night.TButton", side="left", padx=1)

        self._back_arrows = [arrow("|‹", Item.GO_TO_START, -turns), arrow("‹", Item.STEP_BACK, -1)]
        self._turn_label = ttk.Label(history, style="Night.TLabel", width=14, anchor="center")
        self._turn_label.pack(side="left")
        self._forward_arrows = [arrow("›", Item.STEP_FORWARD, 1), arrow("›|", Item.GO_TO_PRESENT, turns)]
        if turns > 1:
            history.pack(side="left")
        if self.stored:
            self.commands[Item.DETAILS] = self._show_details
            button(bar, "Details", self._show_details, "Night.TButton", side="left", padx=(px(12), 0))

    def _add_board(self) -> None:
        """Above it are the result or a beginner's hint, the scoreboard, and for Evil the heroes."""
        stored = self.stored
        self._result = _result_title(stored, self.view)
        self._result_label = ttk.Label(self, style="Result.TLabel", anchor="center")
        self._hint = _first_hint(stored) if stored else None
        self._hint_line = None
        if self._result:
            self._result_label.pack(fill="x")
        elif stored and self._hint is not None and wants_hints(stored.profile, stored):
            self._hint_line = self.add_hint_line()
        self.scoreboard = Scoreboard(self)
        self.heroes = HeroStrip(self, self._redraw) if stored and stored.side == "evil" else None
        board = self.first_focus = self.board = Board(self)
        board.on_click = self._on_square_clicked
        board.on_other_click = partial(self._on_square_clicked, shift=True)
        board.on_level = lambda level: self._diagram.show(board.scene, level)

    def _add_fault_panel(self, parent: ttk.Frame, illegal: Verdict) -> None:
        rule = rule_for(str(illegal.code))
        panel = row(parent, "Fault.TFrame", pady=(0, px(6)))
        panel.configure(padding=(px(12), px(8)))
        label(panel, f"Turn {illegal.turn} is illegal", "FaultHeading.TLabel")
        label(panel, what_it_did(illegal), "FaultPlain.TLabel", pady=px(4))
        link = label(panel, f"The rule: {rule.name}", "FaultLink.TLabel")  # A button would not wrap.
        link.configure(cursor="hand2", takefocus=True)
        for sequence in ("<ButtonRelease-1>", "<Return>", "<KP_Enter>", "<space>"):
            link.bind(sequence, lambda _: HelpWindow(self.app, "rules", rule.passage))
        button(panel, "Save a picture of it…", self._export_board, anchor="w", pady=(px(8), 0))

    def _add_next_step(self, stored: StoredGame) -> None:
        if self.timeline.draft:
            self.orders = OrdersPanel(self._foot, self.app, self.timeline.draft, self.board, self._show_orders)
            self.commands |= self.orders.commands
        elif stored.due in ("reply", "closing"):
            self.commands[Item.SIGN] = add_reply_panel(self.app, self._foot, stored)
        elif stored.winner or stored.illegal_turn:
            add_end_panel(self.app, self._foot, stored)
        if stored.may_resign:
            self.commands[Item.RESIGN] = partial(ask_resign, self.app, stored)
        if stored.may_send:
            note = self.send_panel.note if self.send_panel else ""  # The note outlasts a rebuild.
            self.send_panel = SendPanel(self._foot, self.app, stored, note)

    # Following the profile

    def refresh(self) -> None:
        """A game that has moved on gets a new screen, unless that would upset the player."""
        if not self.stored or not (current := load_if_sound(self.stored.profile, self._game.id)):
            return  # Home tells of any damage.
        self._notices.show(notices_of(current))
        has_same_panels = (current.due, current.may_send) == (self.stored.due, self.stored.may_send)
        # A new screen would show Evil's cards to whoever is looking on, or take typing for orders.
        must_stay = self.orders or self.app.dialogs or self._as_good_sees.get() or is_typing(self.focus_lastfor())
        if current.game.hashes == self._game.hashes and has_same_panels:
            self.stored = current
            if self.send_panel:
                self.send_panel.show(current)
        elif not must_stay:
            self.app.show_game(current)

    def shows_notice(self, notice: Notice) -> bool:
        return self.stored is not None and notice.is_about(self._game.id)

    # Playing the new turns on the board

    def start_playback(self) -> None:
        def follow(turn: int, event: int) -> None:
            timeline = Timeline(self.view)
            timeline.go_to(turn, event)
            self._update_panels(timeline, is_playing_back=True)

        def finish() -> None:
            self.app.skip_guard.lift_soon()
            self._redraw(self.timeline.first_square_to_show())

        if self.app.profile.settings().playback:
            self.playback = Playback(self.board, self.view, self._news_since, finish, follow)
            self.app.skip_guard.cover(self, self.skip)
            self._show_outcome(is_playing_back=True)

    def skip(self) -> None:
        self.app.skip_guard.lift(self.skip)
        if self.playback:
            self.playback.stop()

    def _show_outcome(self, is_playing_back: bool) -> None:
        """Shows all that tells how the new turns ended, or holds it back while they play."""
        draft = self.timeline.draft
        self.story.hold_back(is_playing_back)
        self._result_label.configure(text=self._result if self.timeline.live and not is_playing_back else "")
        show_only({self._foot: self.orders or not is_playing_back}, fill="x")
        if self._hint_line and is_playing_back:
            self._hint_line.configure(text="Hint: Any key or click skips this.")
        elif self._hint_line:
            hint = draft.hint(cards_shown=not self._as_good_sees.get()) if draft else self._hint
            self._hint_line.configure(text=f"Hint: {hint}")

    # What the player does

    def _on_square_clicked(self, square: str, shift: bool = False) -> None:
        if self.orders and self.timeline.live:
            self.orders.clicked(square, shift)
        elif self.orders:
            self._show_orders()
            self.board.complain("That was an earlier moment. Now you are back at your orders.")

    def _turn_cards(self) -> None:
        if self.timeline.draft:
            self.timeline.draft.stop_looking()  # Else that sleeper would stay face-up for an onlooker.
        self._redraw()

    def _show_orders(self, look_at: str = "") -> None:
        if not self.timeline.live:
            self.timeline.go_live()
            self._match_story_to_timeline()
        self.story.scroll_past_lead()
        self._redraw(look_at)

    def _step_through_history(self, turns: int) -> None:
        self.timeline.step(turns)
        self.board.focus_set()
        self._match_story_to_timeline()
        self._redraw(self.timeline.busiest_square())

    def _go_to_moment(self, moment: Moment) -> None:
        self.timeline.go_to(moment.turn, moment.index)
        self._redraw(moment.square)

    def _show_details(self) -> None:
        assert self.stored
        self.board.focus_set()  # The keys go back to the board when the dialog closes.
        show_details(self.app, reloaded(self.stored))

    def _export_board(self) -> None:
        if path := ask_where("Export the board, as both players may see it", "citadel-board.png", save_folder()):
            self.app.jobs.run("Drawing…", lambda _: export_board(path, self._game, self.timeline.illegal))

    def _export_story(self) -> None:
        if path := ask_where("Export the story", "citadel-story.txt", save_folder()):
            export_story(path, self._game)

    # Drawing

    def _match_story_to_timeline(self) -> None:
        self.story.replay(None if self.timeline.live else self.timeline.turn)

    def _redraw(self, look_at: str = "") -> None:
        """Ends any playback, and draws everything at the timeline's moment. `look_at` is a square to bring in view."""
        if self.playback:
            self.playback.stop()
        cards_shown = bool(self.view.cards) and not self._as_good_sees.get()
        hidden_name = "Never opened" if self.view.audited else "Hidden from Good"
        self.board.hidden_name = hidden_name if cards_shown else ""
        self.board.show(*self.timeline.picture(cards_shown), look_at)
        self._diagram.show(self.board.scene, self.board.level)
        self._update_panels(self.timeline, is_playing_back=False)
        self._show_outcome(is_playing_back=False)

    def _update_panels(self, timeline: Timeline, is_playing_back: bool) -> None:
        self._turn_label.configure(text=timeline.label())
        for arrow in self._back_arrows:
            enable(arrow, not timeline.at_start)
        for arrow in self._forward_arrows:
            enable(arrow, not timeline.live)

        position = timeline.position
        ordering = timeline.ordering
        if position and ordering:  # A turn that is only being planned is not yet counted as had.
            position = position.copy()
            position.good_turns = ordering.plan.before.good_turns
        if position:
            is_after_last_turn = timeline.live and not timeline.draft and not timeline.breach
            self.scoreboard.set(scoreboard(self.view if is_after_last_turn else position))
            self.board.show_clues(partial(level_clue, position))
        else:
            self.scoreboard.set(None)
        if self.heroes:
            self.heroes.show(position)
        if self.orders:
            self.orders.cards_shown = not self._as_good_sees.get()
            self.story.show_sums(ordering.sums() if ordering else [])
            self.orders.fill(None if ordering else position or self.orders.draft.plan.before, is_playing_back)


def _result_title(stored: StoredGame | None, view: View) -> str:
    ending = view.position.ending if view.position else None
    winner = stored.known_winner if stored else ending and ending.winner
    if not winner:
        return ""
    if stored and stored.side:
        return "You win" if winner == stored.side else "You lose"
    return f"{winner.title()} wins"


def _first_hint(stored: StoredGame) -> str | None:
    if stored.due in ("roster", "orders"):
        return ""  # The draft gives its own, order by order.
    if stored.due == "reply":
        return "Minions take orders only once a hero has found them. Until then, just reply."
    if stored.may_send and not stored.game.audit and usual_way(stored.profile) is not Way.ACCOUNT:
        return "Send this turn, if you have not. When the reply comes, copy that whole email, and press Paste reply."
    return None


def _verdict_and_warnings(stored: StoredGame | None, illegal: Verdict | None, banner: Banner | None) -> list[Banner]:
    """`banner` is what the opening of a file has come to, if one has just been opened."""
    if illegal and banner and banner.text.startswith(illegal.message):  # The offence has a panel of its own.
        banner = None if stored else Banner(banner.text.removeprefix(illegal.message), "warn")
    lead = [banner] if banner else []
    if stored is None:
        return lead
    if illegal and not banner:
        lead.append(Banner(f"{stored.standing()} {signed_by(illegal)}", "warn"))
    elif not (banner or stored.is_practice or stored.may_send or stored.needs_mending):
        lead.append(Banner(f"Turn {stored.turns} is genuine and legal. {stored.standing()}"))
    told = briefing(stored)
    if told.opponent and not draft_file(stored).draft.roster_done:  # Else the invitation has said it.
        lead.append(Banner(told.opponent))
    return lead + [Banner(warning, "warn") for warning in told.warnings]
