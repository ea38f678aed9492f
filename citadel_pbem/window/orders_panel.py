"""Giving orders: the units, undo, and the summary before signing."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from ..errors import Illegal
from ..picture import counters
from ..play.orders_draft import OrdersDraft
from ..rules.position import MOST_INSIDE, Position
from ..rules.squares import is_square
from ..rules.units import Unit, full_wounds
from ..story import hints
from ..story.names import capital, listed_name, square_name, unit_label, unit_name
from ..story.narration import tell_orders
from .board import Board
from .dialog import Dialog
from .odds_panel import Change, OddsPanel
from .screen import Shell
from .signing import sign, sign_label
from .widgets import Command, TextBox, button, cut_for, enable, label, row, table

_HERO_COLUMNS = {"Hero": 104, "Str.": 30, "Health": 52, "Orders": 116}
_MINION_COLUMNS = {"Minion": 144, "Str.": 28, "Health": 50, "Orders": 116}


class OrdersPanel(ttk.Frame):
    """After each change it calls `changed` with the square to look at, if any, and is then asked to `fill`."""

    def __init__(
        self, parent: tk.Misc, app: Shell, draft: OrdersDraft, board: Board, changed: Callable[[str], object]
    ) -> None:
        super().__init__(parent)
        px, self.app, self.draft, self.board, self._changed = app.theme.px, app, draft, board, changed
        self._live = self.cards_shown = True

        def does(change: Change) -> Command:
            return partial(self._do, change)

        # The odds come and go above the list, so that it stays under the pointer. Short of room, they give way first.
        self.odds = OddsPanel(self, app.theme, draft, self._do)
        controls = row(self, side="bottom")
        self.odds.pack(fill="x")
        self._list = row(controls, pady=(px(6), px(4)))
        self._quiet = ttk.Label(controls, text="No minion can reach a hero this turn.", style="Bold.TLabel")
        if draft.side == "good":
            self.tree = table(self._list, app.theme, _HERO_COLUMNS, MOST_INSIDE)
            self.tree.configure(show="tree headings")
            self.tree.column("#0", width=app.theme.line + px(12), minwidth=0, stretch=False)
        else:
            self.tree = table(self._list, app.theme, _MINION_COLUMNS, 4)
        self._shields: dict[str, tk.PhotoImage] = {}
        self.tree.configure(selectmode="extended")
        self.tree.bind("<<TreeviewSelect>>", lambda _: self._rows_chosen())
        self.tree.bind("<ButtonRelease-1>", lambda _: board.focus_set())
        tools = row(controls)
        self._reserve = tk.Menu(self)
        self._enter = ttk.Menubutton(tools, text="Send in", menu=self._reserve, takefocus=True)
        if draft.side == "good":
            self._enter.pack(side="left", padx=(0, px(4)))
        button(tools, "All together", does(draft.select_idle), side="left")
        button(tools, "Suggest orders", does(draft.suggest), side="right")
        tools = row(controls, pady=(px(4), 0))
        self._cancel = button(tools, "Take back", does(draft.take_back), side="left")
        self._walk_on = button(tools, "Walk on", does(draft.walk_on), side="left", padx=px(4))
        self._redo = button(tools, "Redo", does(draft.redo), side="right")
        self._undo = button(tools, "Undo", does(draft.undo), side="right", padx=px(4))

        foot = row(controls, pady=(px(8), 0))
        if draft.heroes:
            button(foot, "‹ Heroes", lambda: app.begin_first_turn(draft.stored), side="left", fill="y", padx=(0, px(6)))
        self._pass = button(foot, "Pass and sign", self._sign)
        if draft.side == "evil":
            self._pass.pack(side="left", fill="both", padx=(0, px(6)))
        self._reviewer = button(foot, "Review and sign…", self._review, "Main.TButton", side="left", fill="both")

        board.detail = self._detail
        for key, change in (
            ("n", draft.select_next),
            ("t", self._next_target),
            ("a", draft.select_idle),
            ("w", draft.walk_on),
            ("e", draft.send_in),
            ("b", draft.next_break_off),
            ("l", draft.next_leader),
            ("Delete", draft.take_back),
            ("BackSpace", draft.take_back),
        ):
            board.on_key(key, partial(self._when_live, change))
        self.commands: dict[str, Command] = {
            "Undo": does(draft.undo),
            "Redo": does(draft.redo),
            "Suggest orders": does(draft.suggest),
            "Sign…": self._review,
            "cancel": does(draft.select),
        }

    def clicked(self, square: str, shift: bool) -> None:
        self._do(lambda: self.draft.click(square, shift))

    def fill(self, earlier: Position | None) -> None:
        """Given an earlier position, the list shows the units as they were then."""
        draft, plan, self._live = self.draft, self.draft.plan, earlier is None
        position = earlier or plan.after
        self.tree.delete(*self.tree.get_children())
        for unit in position.on_board(draft.side):
            order = "" if earlier else hints.order_text(plan, unit.id, draft.goals.get(unit.id, ""))
            self._list_unit(position, unit, order)
        if earlier:
            self.odds.clear()
            return
        # Sleepers that can strike come first, or far-off minions would push them out of sight.
        ambushers = draft.ambushers() if self.cards_shown else {}
        for place, (square, minion) in enumerate(ambushers.items()):
            cells = (f"? {unit_label(minion)}", minion.strength, "asleep", f"lies at {square_name(square)}")
            self.tree.insert("", place, square, values=cells)
        self.tree.selection_set(draft.group)
        if draft.selected:
            self.tree.focus(draft.selected)
            self.tree.see(draft.selected)
        self._reserve.delete(0, "end")
        for hero in plan.may_enter():
            text = f"{listed_name(plan.after, hero.id)}, strength {hero.strength}"
            self._reserve.add_command(label=text, command=partial(self._do, partial(draft.send_in, hero.id)))
        self._enter.configure(text=f"Send in ({len(plan.after.reserve())})")
        for widget, on in (
            (self._enter, plan.may_enter()),
            (self._cancel, any(hints.order_text(plan, id) for id in draft.group)),
            (self._walk_on, draft.old_goals()),
            (self._undo, draft.past),
            (self._redo, draft.future),
            (self._pass, draft.is_pass),
        ):
            enable(widget, on)
        self._show_main_button()
        self.odds.show_soon()

    def _list_unit(self, position: Position, unit: Unit, order: str) -> None:
        name = listed_name(position, unit.id)
        if unit.id == position.carrier:
            name = f"★ {name}"
        health = f"{unit.wounds_left} of {full_wounds(unit.points)}"
        self.tree.insert("", "end", unit.id, values=(name, unit.strength, health, order))
        if self.draft.side == "good":
            self.tree.set(unit.id, 0, cut_for(self.tree, 0, name))
            self.tree.item(unit.id, image=self._shield(unit))

    def _shield(self, hero: Unit) -> tk.PhotoImage:
        """It ties a name in the list to its counter on the board."""
        if hero.id not in self._shields:
            theme = self.app.theme
            size = theme.line + theme.px(3)
            sprite = counters.counter(hero.id, hero.points, hero.wounds_left, False, size, brief=True)
            self._shields[hero.id] = theme.photo(sprite)
        return self._shields[hero.id]

    def _show_main_button(self) -> None:
        """With nothing to attack, it is the pass. Sleepers count, so that is not told while Evil's cards are hidden."""
        may_tell = self.cards_shown or not self.draft.plan.after.terms.wakes
        quiet = may_tell and self.draft.is_pass and self.draft.nothing_in_reach()
        if quiet:
            self._quiet.pack(fill="x", before=self._list, pady=(self.app.theme.px(6), 0))
        else:
            self._quiet.pack_forget()
        for widget, is_main in ((self._pass, quiet), (self._reviewer, not quiet)):
            widget.configure(style="Main.TButton" if is_main else "TButton")
            if widget.winfo_manager():
                widget.pack_configure(expand=is_main)

    def _do(self, change: Change) -> None:
        self.board.focus_set()
        try:
            look_at = change()
        except Illegal as illegal:
            self.board.complain(hints.readable(illegal.message, self.draft.plan.after))
        else:
            self._changed(look_at or "")

    def _when_live(self, change: Change) -> None:
        if self._live:
            self._do(change)

    def _detail(self, square: str) -> str:
        plan, id = self.draft.plan, self.draft.selected
        if not self._live:
            return ""
        if self.cards_shown and square in self.draft.may_wake():
            return "Click to wake it."
        if id and (enemy := plan.enemy_at(square)):
            fight = f"{unit_name(plan.after, id)} alone against {unit_name(plan.after, enemy)}"
            return capital(f"{fight}: {self.draft.prospect(enemy)}.")
        if id and plan.side == "good" and square in plan.after.found.doorways:
            return "Click to go through, or Shift-click to stop on it."
        return ""

    def _rows_chosen(self) -> None:
        rows = self.tree.selection()
        chosen = [unit.id for unit in self.draft.plan.after.on_board(self.draft.side) if unit.id in rows]
        if square := next(filter(is_square, rows), ""):
            self._do(lambda: self.draft.click(square) or square)
        elif chosen and not (self._live and set(chosen) == set(self.draft.group)):
            self._changed(self.draft.select(*chosen))

    def _next_target(self) -> str:
        draft, cursor = self.draft, self.board.cursor
        targets = [*(draft.plan.targets(draft.selected) if draft.selected else ()), *draft.may_wake()]
        if not targets:
            raise Illegal("out-of-reach", "There is no marker or enemy in reach.")
        return targets[(targets.index(cursor) + 1) % len(targets) if cursor in targets else 0]

    def _sign(self) -> None:
        sign(self.app, self.draft.stored, self.draft.decision())

    def _review(self) -> None:
        app, draft, plan, px = self.app, self.draft, self.draft.plan, self.app.theme.px
        self.board.focus_set()  # The keys go back to it afterwards.
        dialog = Dialog(app, f"Turn {draft.stored.turns + 1}", "A signed turn is final.", 560)
        lines = tell_orders(plan.events, plan.orders.actions, plan.after)
        summary = TextBox(dialog.body, app.theme, max(4, min(12, len(lines) + 3)))
        summary.pack(fill="x")
        summary.show(lines or [("event", "You give no orders.")])
        if warnings := hints.warnings(plan):
            label(dialog.body, " ".join(warnings), "warn.TLabel", pady=(px(8), 0))
        label(dialog.body, "A comment for your opponent (optional)", "Quiet.TLabel", pady=(px(8), px(2)))
        comment = TextBox(dialog.body, app.theme, 2, lambda text: draft.file.change(comment=text))
        comment.pack(fill="x")
        comment.show([("", draft.file.draft.comment)])

        def signed() -> None:
            draft.file.change(comment=comment.get())
            dialog.close()
            self._sign()

        dialog.add(sign_label(app, draft.stored), signed, main=True, stay=True)
        dialog.add("Go back")
        comment.text.focus_set()  # There, a stray Return signs nothing.
