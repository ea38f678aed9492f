"""This module holds the panel in which the player gives a turn's orders."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from ...editors.orders import OrdersDraft
from ...errors import Illegal
from ...rules.levels import is_square
from ...rules.position import Position
from ...story import hints
from ...story.names import capital, name_for_list, unit_name
from ...story.narration import tell_orders
from ..command_ids import CommandId
from ..dialogs.review import show_review
from ..dialogs.signing import sign_and_send, sign_label
from ..screen import Shell
from ..widgets.controls import Command, button, enable, row, show_only
from .board import Board
from .odds_panel import Change, OddsPanel
from .unit_list import UnitList


class OrdersPanel(ttk.Frame):
    """An `OrdersPanel` shows a draft's odds, its units and its buttons, and turns clicks and keys into changes to it.

    After each change it calls `on_change` with the square to look at, or an empty string. The screen then calls `fill`.
    """

    def __init__(
        self, parent: tk.Misc, app: Shell, draft: OrdersDraft, board: Board, on_change: Callable[[str], object]
    ) -> None:
        super().__init__(parent)
        px = app.theme.px
        self.draft = draft
        self.cards_shown = True  # It is false while Evil's cards are hidden from an onlooker.
        self._app = app
        self._board = board
        self._on_change = on_change
        self._is_live = True  # It is false while an earlier moment of the game is shown.

        # The odds come and go above the list, so that it stays under the pointer. Short of room, they give way first.
        self.odds = OddsPanel(self, app.theme, draft, self._apply)
        controls = row(self, side="bottom")
        self.odds.pack(fill="x")
        self._make_unit_list(row(controls, pady=(px(6), 0)))
        self._make_tool_buttons(row(controls, pady=(px(4), 0)))
        self._make_foot_buttons(row(controls, pady=(px(6), 0)))
        board.detail = self._advice_for
        self.commands = self._menu_commands()

    # Making the widgets

    def _make_unit_list(self, parent: ttk.Frame) -> None:
        self._no_attack_label = ttk.Label(parent, text="No minion can reach a hero this turn.", style="Bold.TLabel")
        self._unit_list = UnitList(parent, self._app.theme, self.draft.side)
        self.tree = self._unit_list.tree
        self.tree.bind("<<TreeviewSelect>>", lambda _: self._follow_list_selection())

    def _make_tool_buttons(self, parent: ttk.Frame) -> None:
        """Makes the small buttons under the list.

        They come and go. Suggest is at one end and Undo at the other, so that those two never move.
        """

        def tool_button(group: ttk.Frame, text: str, change: Change) -> ttk.Button:
            return button(group, text, partial(self._apply, change), "Small.TButton")

        left = row(parent, side="left")
        right = row(parent, side="right")
        self._suggest_button = tool_button(left, "Suggest", self.draft.suggest)
        self._together_button = tool_button(left, "All together", self.draft.select_idle)
        self._wake_button = tool_button(right, "Wake it", self.draft.wake)
        self._undo_button = tool_button(right, "Undo", self._undo)
        self._take_back_button = tool_button(right, "Take back", self.draft.take_back)
        parent.configure(height=self._suggest_button.winfo_reqheight())
        parent.pack_propagate(False)

    def _make_foot_buttons(self, parent: ttk.Frame) -> None:
        """Makes the large buttons at the foot, which choose heroes and sign."""
        self._roster_button = button(parent, "‹ Heroes", lambda: self._app.begin_first_turn(self.draft.stored))
        self._send_in_button = ttk.Menubutton(parent, takefocus=True, direction="above")
        self._reserve_menu = tk.Menu(self._send_in_button, relief="solid", borderwidth=1)
        self._send_in_button.configure(menu=self._reserve_menu)
        self._sign_button = button(parent, "", self._sign_or_review, "Main.TButton")
        self._sign_button.pack(side="right", fill="both", expand=True, padx=self._app.theme.px(2))

    def _menu_commands(self) -> dict[CommandId, Command]:
        """Returns, by its id, each command that the panel offers."""
        draft = self.draft
        only_when_live: dict[CommandId, Change] = {
            CommandId.SELECT_NEXT_UNIT: draft.select_next,
            CommandId.SELECT_IDLE_UNITS: draft.select_idle,
            CommandId.NEXT_TARGET: self._next_target,
            CommandId.CHANGE_BREAK_OFF: draft.next_break_off,
            CommandId.TAKE_BACK: draft.take_back,
        }
        if draft.side == "good":
            only_when_live[CommandId.SEND_IN_HERO] = draft.send_in
            only_when_live[CommandId.CHANGE_LEADER] = draft.next_leader
        if draft.side == "evil" and draft.plan.before.terms.wakes:
            only_when_live[CommandId.WAKE] = draft.wake
        at_any_moment: dict[CommandId, Change] = {
            CommandId.UNDO: self._undo,
            CommandId.REDO: self._redo,
            CommandId.SUGGEST_ORDERS: draft.suggest,
            CommandId.CANCEL: draft.select,  # Escape selects nobody.
        }

        commands: dict[CommandId, Command] = {}
        for command_id, change in only_when_live.items():
            commands[command_id] = partial(self._apply_if_live, change)
        for command_id, change in at_any_moment.items():
            commands[command_id] = partial(self._apply, change)
        commands[CommandId.SIGN] = self._review
        return commands

    # Showing the draft

    def fill(self, earlier: Position | None, playing: bool = False) -> None:
        """Shows the draft as it is now or, given an earlier position, lists the units as they were then.

        `playing` says that the earlier position is one of a playback.
        """
        self._is_live = earlier is None
        self._unit_list.clear()
        if earlier is None:
            self._show_draft()
        else:
            self._show_earlier(earlier, playing)

    def _show_draft(self) -> None:
        draft = self.draft
        position = draft.plan.after
        for unit in position.on_board(draft.side):
            order = "still asleep" if unit.id == draft.looked_at else hints.order_text(draft.plan, unit.id)
            self._unit_list.add_unit(position, unit, order)
        if self.cards_shown:
            self._unit_list.add_ambushers(draft.ambushers())
        self._unit_list.select(draft.group)
        self._show_controls()
        self.odds.show_soon()

    def _show_earlier(self, position: Position, playing: bool) -> None:
        for unit in position.on_board(self.draft.side):
            self._unit_list.add_unit(position, unit)
        if self.cards_shown and playing:
            self._unit_list.add_ambushers(self.draft.ambushers())
        self.odds.clear()
        if not self.cards_shown:  # As they stand, the controls may give a sleeper away.
            self._show_controls()

    def _show_controls(self) -> None:
        """Shows the list and the buttons that apply just now, and hides the rest."""
        # The list never shrinks under the pointer, except that empty rows must not count sleepers for an onlooker.
        self._unit_list.fit_height(may_shrink=not self.cards_shown)
        no_attack = self._should_say_no_attack()
        show_only({self._no_attack_label: no_attack, self._unit_list: self._unit_list.row_count()}, fill="x")
        self._show_tool_buttons(no_attack)
        self._show_foot_buttons(no_attack)

    def _should_say_no_attack(self) -> bool:
        """Returns whether to tell Evil, who has given no orders, that no minion can reach a hero."""
        draft = self.draft
        if draft.plan.after.terms.wakes and not self.cards_shown:  # Sleepers count, so it would give them away.
            return False
        return draft.is_pass and draft.nothing_in_reach()

    def _show_tool_buttons(self, no_attack: bool) -> None:
        draft = self.draft
        gap = self._app.theme.px(3)
        unit_count = len(draft.plan.after.on_board(draft.side))
        left = {
            self._suggest_button: unit_count > 0 or not no_attack,
            self._together_button: unit_count > 1,
        }
        show_only(left, side="left", padx=(0, gap))
        right = {
            self._undo_button: draft.past,
            self._take_back_button: draft.may_take_back(),
            self._wake_button: draft.looked_at and not draft.may_take_back(),
        }
        show_only(right, side="right", padx=(gap, 0))

    def _show_foot_buttons(self, no_attack: bool) -> None:
        draft = self.draft
        self._fill_reserve_menu()
        buttons = {self._roster_button: draft.heroes, self._send_in_button: draft.plan.may_enter()}
        show_only(buttons, side="left", fill="both", padx=self._app.theme.px(2))
        if no_attack:
            text = "Pass and sign"
        elif self._needs_review():
            text = "Review and sign…"
        else:
            text = sign_label(self._app, draft.stored)
        self._sign_button.configure(text=text)
        if draft.stored.is_practice and draft.side == "good":  # With no review, an impatient click would waste a turn.
            enable(self._sign_button, draft.plan.orders.moves or draft.plan.orders.actions)

    def _fill_reserve_menu(self) -> None:
        """Lists under Send in the heroes who may enter, and shows on it how many are in reserve."""
        plan = self.draft.plan
        self._reserve_menu.delete(0, "end")
        for hero in plan.may_enter():
            text = f"{name_for_list(plan.after, hero.id)}, strength {hero.strength}"
            send_in = partial(self.draft.send_in, hero.id)
            self._reserve_menu.add_command(label=text, command=partial(self._apply, send_in))
        self._send_in_button.configure(text=f"Send in ({len(plan.after.reserve())})")

    def _advice_for(self, square: str) -> str:
        """Returns what a click on the square would do or risk, for the line under the board. It may be empty."""
        if not self._is_live:
            return ""
        if self.cards_shown and square in self.draft.may_wake():
            return "Click to see what it could do."
        plan = self.draft.plan
        unit_id = self.draft.selected
        if not unit_id:
            return ""
        if enemy_id := plan.enemy_at(square):
            fight = f"{unit_name(plan.after, unit_id)} alone against {unit_name(plan.after, enemy_id)}"
            return capital(f"{fight}: {self.draft.prospect(enemy_id)}.")
        if plan.side == "good" and square in plan.after.found.doorways:
            return "Click to go through, or Shift-click to stop on it."
        return ""

    # Changing the draft

    def clicked(self, square: str, shift: bool) -> None:
        """Passes a click on a square of the board to the draft."""
        self._board.focus_set()
        try:
            far_end = self.draft.click(square, shift)
        except Illegal as illegal:
            self._complain(illegal.message)
            return
        self._on_change("")
        self._complain(self.draft.remark)
        if far_end:
            self._board.follow_to(far_end)

    def _complain(self, message: str) -> None:
        self._board.complain(hints.readable(message, self.draft.plan.after))

    def _apply(self, change: Change) -> None:
        """Makes the change and tells the screen. If the rules refuse it, the line under the board says why."""
        self._board.focus_set()
        try:
            look_at = change()
        except Illegal as illegal:
            self._complain(illegal.message)
        else:
            self._on_change(look_at or "")

    def _apply_if_live(self, change: Change) -> None:
        if self._is_live:
            self._apply(change)

    def _undo(self) -> str:
        """Undoes the last change, and returns the square of the unit that is then selected."""
        self.draft.undo()
        return self.draft.selected_square

    def _redo(self) -> str:
        """Makes the last undone change again, and returns the square of the unit that is then selected."""
        self.draft.redo()
        return self.draft.selected_square

    def _follow_list_selection(self) -> None:
        """Looks at the sleeper whose row was chosen in the list, or else selects the chosen units in the draft."""
        draft = self.draft
        row_ids = self.tree.selection()
        sleeper_squares = [row_id for row_id in row_ids if is_square(row_id)]
        if sleeper_squares:
            self._apply(lambda: draft.click(sleeper_squares[0]) or sleeper_squares[0])
            return
        unit_ids = [unit.id for unit in draft.plan.after.on_board(draft.side) if unit.id in row_ids]
        is_selected_already = self._is_live and set(unit_ids) == set(draft.group)  # `fill` selects rows too.
        if unit_ids and not is_selected_already:
            self._on_change(draft.select(*unit_ids))

    def _next_target(self) -> str:
        """Returns the square of the next marker, enemy or sleeper after the board's cursor that can be acted on."""
        draft = self.draft
        targets: list[str] = []
        if draft.selected:
            targets += draft.plan.targets(draft.selected)
        targets += draft.may_wake()
        if not targets:
            raise Illegal("out-of-reach", "There is no marker or enemy in reach.")
        if self._board.cursor not in targets:
            return targets[0]
        following = targets.index(self._board.cursor) + 1
        return targets[following % len(targets)]

    # Signing

    def _needs_review(self) -> bool:
        """In practice little is at stake and nobody would read a comment, so only passing up an attack gets one."""
        if not self.draft.stored.is_practice:
            return True
        return self.draft.side == "evil" and self.draft.is_pass and not self._should_say_no_attack()

    def _sign_or_review(self) -> None:
        if self._should_say_no_attack():
            self._sign()
        else:
            self._review()

    def _review(self) -> None:
        if not self._needs_review():
            self._sign()
            return
        self._apply(self.draft.stop_looking)  # That also gives the board the keys, for afterwards.
        draft = self.draft
        plan = draft.plan
        lines = tell_orders(plan.events, plan.orders.actions, plan.after) or [("event", "You give no orders.")]
        title = f"Turn {draft.stored.turns + 1}"
        sign_text = sign_label(self._app, draft.stored)
        show_review(self._app, title, lines, draft.warnings(self.cards_shown), draft.file, sign_text, self._sign)

    def _sign(self) -> None:
        sign_and_send(self._app, self.draft.stored, self.draft.decision())
