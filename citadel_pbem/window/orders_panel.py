"""The panel in which the player gives a turn's orders: the odds, the list of units, and the buttons."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk
from typing import TYPE_CHECKING

from ..editors import break_off
from ..editors.orders import OrdersDraft
from ..errors import Illegal
from ..picture import counters
from ..rules.clues import may_be_a_fight
from ..rules.levels import is_square
from ..rules.orders import Action
from ..rules.position import MOST_INSIDE, Position
from ..rules.units import Unit, full_wounds
from ..story import hints
from ..story.names import capital, name_for_list, square_name, unit_label, unit_name
from ..story.narration import tell_orders
from .board import Board
from .menus import Item
from .signing import show_review, sign_and_send, sign_label
from .theme import fitted, line_height, px
from .widgets import Command, MenuButton, Timer, button, empty, enable, label, photo, row, show_only, table

if TYPE_CHECKING:
    from .app import App

Change = Callable[[], str | None]  # It changes the draft, and may return a square to look at.


class OrdersPanel(ttk.Frame):
    """After each change to the draft, `on_change` gets the square to look at, if any. The screen then calls `fill`."""

    def __init__(
        self, parent: tk.Misc, app: "App", draft: OrdersDraft, board: Board, on_change: Callable[[str], object]
    ) -> None:
        super().__init__(parent)
        self.pack(fill="x")
        self.draft = draft
        self.cards_shown = True  # It is false while Evil's cards are hidden from an onlooker.
        self._app = app
        self._board = board
        self._on_change = on_change
        self._is_live = True  # It is false while an earlier moment of the game is shown.
        board.detail = self._advice_for

        # The odds come and go above the list, so that it stays under the pointer. Short of room, they give way first.
        self._odds = _OddsPanel(self, draft, self._apply)
        controls = row(self, side="bottom")
        self._odds.pack(fill="x")
        self._make_list(row(controls, pady=(px(6), 0)))
        self._make_buttons(row(controls, pady=(px(4), 0)), row(controls, pady=(px(6), 0)))
        self.commands = self._make_commands()

    def _make_list(self, parent: ttk.Frame) -> None:
        """A row's id is its unit's id, or for a sleeper its square."""
        self._no_attack = ttk.Label(parent, text="No minion can reach a hero this turn.", style="Bold.TLabel")
        self._list = ttk.Frame(parent)
        self._shields: dict[str, tk.PhotoImage] = {}  # They tie a hero's name to their counter.
        if self.draft.side == "good":
            self.tree = table(self._list, {"Hero": 104, "Str.": 30, "Health": 52, "Orders": 116}, rows=1)
            self.tree.configure(show="tree headings")
            self.tree.column("#0", width=line_height(self) + px(12), minwidth=0, stretch=False)
        else:
            self.tree = table(self._list, {"Minion": 138, "Str.": 30, "Health": 58, "Orders": 112}, rows=1)
        self.tree.bind("<<TreeviewSelect>>", lambda _: self._follow_list_selection())

    def _make_buttons(self, tools: ttk.Frame, foot: ttk.Frame) -> None:
        """The tools come and go. Suggest is at one end and Undo at the other, so that those two never move."""

        def tool(group: ttk.Frame, text: str, change: Change) -> ttk.Button:
            return button(group, text, partial(self._apply, change), "Small.TButton")

        draft = self.draft
        left = row(tools, side="left")
        right = row(tools, side="right")
        self._suggest_button = tool(left, "Suggest", draft.suggest)
        self._together_button = tool(left, "All together", draft.select_idle)
        self._wake_button = tool(right, "Wake it", draft.wake)
        self._undo_button = tool(right, "Undo", partial(self._retrace, draft.undo))
        self._take_back_button = tool(right, "Take back", draft.take_back)
        tools.configure(height=self._suggest_button.winfo_reqheight())
        tools.pack_propagate(False)

        self._roster_button = button(foot, "‹ Heroes", lambda: self._app.begin_first_turn(draft.stored))
        self._send_in_button = MenuButton(foot)
        self._sign_button = button(foot, "", self._pass_or_review, "Main.TButton")
        self._sign_button.pack(side="right", fill="both", expand=True, padx=px(2))

    def _make_commands(self) -> dict[Item, Command]:
        draft = self.draft
        only_when_live: dict[Item, Change] = {
            Item.SELECT_NEXT_UNIT: draft.select_next,
            Item.SELECT_IDLE_UNITS: draft.select_idle,
            Item.NEXT_TARGET: self._next_target,
            Item.CHANGE_BREAK_OFF: draft.next_break_off,
            Item.TAKE_BACK: draft.take_back,
        }
        if draft.side == "good":
            only_when_live |= {Item.SEND_IN_HERO: draft.send_in, Item.CHANGE_LEADER: draft.next_leader}
        elif draft.plan.before.terms.wakes:
            only_when_live[Item.WAKE] = draft.wake

        def apply_if_live(change: Change) -> None:
            if self._is_live:
                self._apply(change)

        return {item: partial(apply_if_live, change) for item, change in only_when_live.items()} | {
            Item.UNDO: partial(self._apply, partial(self._retrace, draft.undo)),
            Item.REDO: partial(self._apply, partial(self._retrace, draft.redo)),
            Item.SUGGEST_ORDERS: partial(self._apply, draft.suggest),
            Item.ESCAPE: partial(self._apply, draft.select),  # That selects nobody.
            Item.SIGN: self._review,
        }

    # Showing the draft

    def fill(self, earlier: Position | None, is_playing_back: bool) -> None:
        """Shows the draft as it is now or, given an earlier position, lists the units as they were then."""
        draft = self.draft
        self._is_live = earlier is None
        self.tree.delete(*self.tree.get_children())
        if self.cards_shown and (self._is_live or is_playing_back):
            for square, minion in draft.ambushers().items():  # Far-off minions would push them out of sight.
                cells = (f"? {unit_label(minion)}", minion.strength, "asleep", f"lies at {square_name(square)}")
                self.tree.insert("", "end", square, values=cells)
        position = earlier or draft.plan.after
        for unit in position.on_board(draft.side):
            self._list_unit(position, unit)

        if self._is_live:
            self.tree.selection_set(draft.group)
            if draft.group:
                self.tree.focus(draft.group[0])
                self.tree.see(draft.group[0])
            self._odds.show_soon()
        else:
            self._odds.clear()
        if self._is_live or not self.cards_shown:  # As they stand, the controls may give a sleeper away.
            self._show_controls()

    def _list_unit(self, position: Position, unit: Unit) -> None:
        name = name_for_list(position, unit.id)
        if unit.id == position.carrier:
            name = f"* {name}"
        order = ""
        if self._is_live:
            order = "still asleep" if unit.id == self.draft.looked_at else hints.order_text(self.draft.plan, unit.id)
        if self.draft.side == "good" and len(name) > 13:  # A shorter one always fits, and measuring is slow.
            name = fitted(self, name, int(self.tree.column(0, "width")) * 0.93, "TkHeadingFont")
        if self.draft.side == "good" and unit.id not in self._shields:
            size = line_height(self) + px(3)
            sprite = counters.counter(unit.id, unit.points, unit.wounds_left, False, size, brief=True)
            self._shields[unit.id] = photo(self, sprite)
        cells = (name, unit.strength, f"{unit.wounds_left} of {full_wounds(unit.points)}", order)
        self.tree.insert("", "end", unit.id, values=cells, image=self._shields.get(unit.id, ""))

    def _show_controls(self) -> None:
        draft = self.draft
        rows = len(self.tree.get_children())
        # The list never shrinks under the pointer, except that empty rows must not count sleepers for an onlooker.
        height = max(rows, int(self.tree["height"])) if self.cards_shown else rows
        self.tree.configure(height=min(height, MOST_INSIDE if draft.side == "good" else 4))
        no_attack = self._has_no_attack()
        show_only({self._no_attack: no_attack, self._list: rows}, fill="x")

        units = len(draft.plan.after.on_board(draft.side))
        left = {self._suggest_button: units or not no_attack, self._together_button: units > 1}
        show_only(left, side="left", padx=(0, px(3)))
        right = {
            self._undo_button: draft.past,
            self._take_back_button: draft.may_take_back(),
            self._wake_button: draft.looked_at and not draft.may_take_back(),
        }
        show_only(right, side="right", padx=(px(3), 0))

        reserve = []
        for hero in draft.plan.may_enter():
            text = f"{name_for_list(draft.plan.after, hero.id)}, strength {hero.strength}"
            reserve.append((text, partial(self._apply, partial(draft.send_in, hero.id))))
        self._send_in_button.show(f"Send in ({len(draft.plan.after.reserve())})", reserve)
        foot = {self._roster_button: draft.heroes, self._send_in_button: reserve}
        show_only(foot, side="left", fill="both", padx=px(2))
        if no_attack:
            self._sign_button.configure(text="Pass and sign")
        elif self._needs_review():
            self._sign_button.configure(text="Review and sign…")
        else:
            self._sign_button.configure(text=sign_label(self._app, draft.stored))
        if draft.stored.is_practice and draft.side == "good":  # With no review, an impatient click would waste a turn.
            enable(self._sign_button, draft.plan.orders.moves or draft.plan.orders.actions)

    def _has_no_attack(self) -> bool:
        """Whether to tell Evil, who has given no orders, that no minion can reach a hero."""
        draft = self.draft
        if draft.plan.after.terms.wakes and not self.cards_shown:  # Sleepers count, so it would give them away.
            return False
        return draft.is_pass and draft.nothing_in_reach()

    def _advice_for(self, square: str) -> str:
        """What a click on the square would do or risk."""
        plan = self.draft.plan
        unit_id = self.draft.selected
        if self._is_live and self.cards_shown and square in self.draft.may_wake():
            return "Click to see what it could do."
        if not self._is_live or not unit_id:
            return ""
        if enemy_id := plan.enemy_at(square):
            fight = f"{unit_name(plan.after, unit_id)} alone against {unit_name(plan.after, enemy_id)}"
            return capital(f"{fight}: {self.draft.prospect(enemy_id)}.")
        if plan.side == "good" and square in plan.after.found.doorways:
            return "Click to go through, or Shift-click to stop on it."
        return ""

    # Changing the draft

    def clicked(self, square: str, shift: bool) -> None:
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

    def _apply(self, change: Change) -> None:
        self._board.focus_set()
        try:
            look_at = change()
        except Illegal as illegal:
            self._complain(illegal.message)
        else:
            self._on_change(look_at or "")

    def _complain(self, message: str) -> None:
        self._board.complain(hints.readable(message, self.draft.plan.after))

    def _retrace(self, undo_or_redo: Command) -> str:
        undo_or_redo()
        return self.draft.selected_square

    def _follow_list_selection(self) -> None:
        draft = self.draft
        row_ids = self.tree.selection()
        if sleeper := next(filter(is_square, row_ids), None):
            self._apply(lambda: draft.click(sleeper) or sleeper)
            return
        unit_ids = [unit.id for unit in draft.plan.after.on_board(draft.side) if unit.id in row_ids]
        is_selected_already = self._is_live and set(unit_ids) == set(draft.group)  # `fill` selects rows too.
        if unit_ids and not is_selected_already:
            self._on_change(draft.select(*unit_ids))

    def _next_target(self) -> str:
        draft = self.draft
        targets = [*draft.plan.targets(draft.selected)] if draft.selected else []
        targets += draft.may_wake()
        if not targets:
            raise Illegal("out-of-reach", "There is no marker or enemy in reach.")
        if self._board.cursor not in targets:
            return targets[0]
        return targets[(targets.index(self._board.cursor) + 1) % len(targets)]

    # Signing

    def _needs_review(self) -> bool:
        """In practice little is at stake and nobody would read a comment, so only passing up an attack gets one."""
        if not self.draft.stored.is_practice:
            return True
        return self.draft.side == "evil" and self.draft.is_pass and not self._has_no_attack()

    def _pass_or_review(self) -> None:
        if self._has_no_attack():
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


class _OddsPanel(ttk.Frame):
    """What the order in hand risks, and the choices that change the risk: its leader, break-off and target."""

    def __init__(self, parent: tk.Misc, draft: OrdersDraft, apply: Callable[[Change], object]) -> None:
        super().__init__(parent)
        self._draft = draft
        self._apply = apply
        self._timer = Timer(self)
        self._lead_row = ttk.Frame(self)
        self._wants_more = tk.BooleanVar(self, False)
        self._more_button = ttk.Checkbutton(self._lead_row, text="More", variable=self._wants_more, command=self._show)
        self._more_button.configure(style="Small.Toolbutton")
        self._figure = label(self._lead_row, "", "Heading.TLabel", side="bottom")
        self._order = label(self._lead_row, "", "Small.TLabel", side="bottom")
        self._note = label(self, "", "Small.TLabel")
        self._note.configure(anchor="nw")

        self._leader = tk.StringVar(self)
        self._leader_row = ttk.Frame(self)
        self._offered_leaders: list[str] = []

        self._break_offs: dict[str, int | None] = {}
        self._break_off_row = ttk.Frame(self)
        ttk.Label(self._break_off_row, text="Break off", width=8).pack(side="left")
        self._break_off = ttk.Combobox(self._break_off_row, state="readonly", width=8)
        self._break_off.pack(side="left", fill="x", expand=True)
        self._break_off.bind("<<ComboboxSelected>>", lambda _: self._use_break_off())
        self._retarget_button = button(self, "Attack another hero there", partial(apply, draft.retarget))

    def show_soon(self) -> None:
        """It waits until the board has been drawn, since a large party's odds are slow to work out."""
        self._timer.start("idle", lambda: self._timer.start(0, self._show))

    def clear(self) -> None:
        self._timer.cancel()
        for widget in self.pack_slaves():
            widget.pack_forget()
        self.configure(height=1)

    def _show(self) -> None:
        action = self._draft.action
        preview = self._draft.odds()
        plan = self._draft.plan
        self.clear()
        # The choices are packed first, so that in a small window the last words are cut off, and not the choices.
        if action and may_be_a_fight(plan.after, action):
            self._offer_break_offs(action)
        if action and len(self._draft.searchers()) > 1:
            self._offer_leaders(action)
        if action and len(plan.before.units_at(plan.before.target_square(action))) > 1:
            self._retarget_button.pack(side="bottom", anchor="w", pady=(px(2), 0))
        if preview.figure:
            self._order.configure(text=preview.order)
            self._figure.configure(text=preview.figure)
            show_only({self._more_button: preview.more}, side="right", before=self._order)
            self._lead_row.pack(fill="x", pady=(px(6), 0))
        if preview.note:
            more = preview.more if self._wants_more.get() else ()
            self._note.configure(text="\n".join([preview.note, *more]))
            self._note.pack(fill="x", pady=(px(2), 0))

    def _offer_leaders(self, action: Action) -> None:
        self._leader.set(action.by[0])
        self._leader_row.pack(side="bottom", fill="x", pady=(px(2), 0))
        searchers = self._draft.searchers()
        if searchers == self._offered_leaders:
            return
        self._offered_leaders = searchers
        empty(self._leader_row)
        ttk.Label(self._leader_row, text="Leader", width=8).pack(side="left")
        room = px(290) / len(searchers) - px(10)
        for hero_id in searchers:
            name = fitted(self, unit_name(self._draft.plan.after, hero_id), room, "Small")
            lead = partial(self._apply, partial(self._draft.set_leader, hero_id))
            choice = ttk.Radiobutton(self._leader_row, text=name, value=hero_id, variable=self._leader, command=lead)
            choice.configure(style="Small.Toolbutton")
            choice.pack(side="left", padx=(0, px(2)))

    def _offer_break_offs(self, action: Action) -> None:
        position = self._draft.plan.after
        remembered = self._draft.own_break_off
        self._break_offs = break_off.choices(position, action)
        self._break_off.configure(values=list(self._break_offs))
        current = break_off.current_choice(position, action, remembered)
        self._break_off.set(f"{current} (remembered)" if action.break_off == remembered else current)
        self._break_off_row.pack(side="bottom", fill="x", pady=(px(2), 0))

    def _use_break_off(self) -> None:
        self._break_off.selection_clear()
        self._apply(partial(self._draft.set_break_off, self._break_offs[self._break_off.get()]))
