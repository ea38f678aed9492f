"""Giving orders: the units, undo, and the summary before signing."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from ...errors import Illegal
from ...picture import counters
from ...play.orders_draft import OrdersDraft
from ...rules.position import MOST_INSIDE, Position
from ...rules.squares import is_square
from ...rules.units import Unit, full_wounds
from ...story import hints
from ...story.names import capital, listed_name, square_name, unit_label, unit_name
from ...story.narration import tell_orders
from ..dialogs.signing import sign, sign_label
from ..screen import Shell
from ..widgets.controls import Command, TextBox, button, cut_for, enable, label, row, show_only, table
from ..widgets.dialog import Dialog
from .board import Board
from .odds_panel import Change, OddsPanel

_HERO_COLUMNS = {"Hero": 104, "Str.": 30, "Health": 52, "Orders": 116}
_MOST_MINIONS_LISTED = 4
_MINION_COLUMNS = {"Minion": 144, "Str.": 28, "Health": 50, "Orders": 116}


class OrdersPanel(ttk.Frame):
    """After each change it calls `changed` with the square to look at, if any, and is then asked to `fill`."""

    def __init__(
        self, parent: tk.Misc, app: Shell, draft: OrdersDraft, board: Board, changed: Callable[[str], object]
    ) -> None:
        super().__init__(parent)
        self.app = app
        self.draft = draft
        self.board = board
        self._changed = changed
        self._live = True
        self.cards_shown = True
        self._shields: dict[str, tk.PhotoImage] = {}

        # The odds come and go above the list, so that it stays under the pointer. Short of room, they give way first.
        self.odds = OddsPanel(self, app.theme, draft, self._do)
        controls = row(self, side="bottom")
        self.odds.pack(fill="x")
        self._make_list(row(controls, pady=(app.theme.px(6), 0)))
        self._make_tools(row(controls, pady=(app.theme.px(4), 0)))
        self._make_foot(row(controls, pady=(app.theme.px(6), 0)))
        board.detail = self._detail
        self.commands = self._commands()

    def _make_list(self, place: ttk.Frame) -> None:
        theme = self.app.theme
        self._quiet = ttk.Label(place, text="No minion can reach a hero this turn.", style="Bold.TLabel")
        self._list = ttk.Frame(place)
        if self.draft.side == "good":
            self.tree = table(self._list, theme, _HERO_COLUMNS, 1)
            self.tree.configure(show="tree headings")
            self.tree.column("#0", width=theme.line + theme.px(12), minwidth=0, stretch=False)
        else:
            self.tree = table(self._list, theme, _MINION_COLUMNS, 1)
        self.tree.configure(selectmode="extended")
        self.tree.bind("<<TreeviewSelect>>", lambda _: self._rows_chosen())

    def _make_tools(self, tools: ttk.Frame) -> None:
        """They come and go. Undo is at one end and Suggest at the other, so that those two never move."""

        def tool(parent: ttk.Frame, text: str, change: Change) -> ttk.Button:
            return button(parent, text, partial(self._do, change), "Small.TButton")

        draft = self.draft
        left, right = row(tools, side="left"), row(tools, side="right")
        self._suggest = tool(left, "Suggest", draft.suggest)
        self._together = tool(left, "All together", draft.select_idle)
        self._walk_on = tool(left, "Walk on", draft.walk_on)
        self._undo_button = tool(right, "Undo", self._undo)
        self._take_back = tool(right, "Take back", draft.take_back)
        tools.configure(height=self._suggest.winfo_reqheight())
        tools.pack_propagate(False)

    def _make_foot(self, foot: ttk.Frame) -> None:
        app, draft = self.app, self.draft
        self._heroes = button(foot, "‹ Heroes", lambda: app.begin_first_turn(draft.stored))
        self._enter = ttk.Menubutton(foot, takefocus=True, direction="above")
        self._enter["menu"] = self._reserve = tk.Menu(self._enter, relief="solid", borderwidth=1)
        self._pass = button(foot, "Pass and sign", self._sign)
        words = sign_label(app, draft.stored) if draft.stored.is_practice else "Review and sign…"
        self._reviewer = button(foot, words, self._review, "Main.TButton")

    def _commands(self) -> dict[str, Command]:
        draft = self.draft
        keys: dict[str, Change] = {
            "Select the next unit": draft.select_next,
            "Select all idle units": draft.select_idle,
            "Point at the next target": self._next_target,
            "Change the break-off": draft.next_break_off,
            "Take back": draft.take_back,
        }
        if draft.side == "good":
            keys |= {"Send in a hero": draft.send_in, "Change the leader": draft.next_leader}
        if draft.had_goals:
            keys["Walk on"] = draft.walk_on
        commands: dict[str, Command] = {name: partial(self._when_live, change) for name, change in keys.items()}
        changes: dict[str, Change] = {
            "Undo": self._undo,
            "Redo": self._redo,
            "Suggest orders": draft.suggest,
            "cancel": draft.select,
        }
        commands |= {name: partial(self._do, change) for name, change in changes.items()}
        commands["Sign…"] = self._review
        return commands

    def clicked(self, square: str, shift: bool) -> None:
        self._do(lambda: self.draft.click(square, shift))

    def fill(self, earlier: Position | None, playing: bool = False) -> None:
        """Given an earlier position, the list shows the units as they were then. `playing` is during playback."""
        draft, plan = self.draft, self.draft.plan
        self._live = earlier is None
        position = earlier or plan.after
        self.tree.delete(*self.tree.get_children())
        for unit in position.on_board(draft.side):
            order = "" if earlier else hints.order_text(plan, unit.id, draft.goals.get(unit.id, ""))
            self._list_unit(position, unit, order)
        if self.cards_shown and (self._live or playing):
            self._list_ambushers()
        if earlier:
            self.odds.clear()
            if not self.cards_shown:  # As they stand, the controls may tell of a sleeper.
                self._show_controls()
            return
        self.tree.selection_set(draft.group)
        if draft.selected:
            self.tree.focus(draft.selected)
            self.tree.see(draft.selected)
        self._show_controls()
        self.odds.show_soon()

    def _list_ambushers(self) -> None:
        """Sleepers that can strike come first, or far-off minions would push them out of sight."""
        for place, (square, minion) in enumerate(self.draft.ambushers().items()):
            cells = (f"? {unit_label(minion)}", minion.strength, "asleep", f"lies at {square_name(square)}")
            self.tree.insert("", place, square, values=cells)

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

    def _show_controls(self) -> None:
        """Only those that can apply just now."""
        draft, plan, px = self.draft, self.draft.plan, self.app.theme.px
        rows = len(self.tree.get_children())
        most_rows = MOST_INSIDE if draft.side == "good" else _MOST_MINIONS_LISTED
        # It never shrinks under the pointer, except that empty rows must not count sleepers for an onlooker.
        height = max(rows, int(self.tree.cget("height"))) if self.cards_shown else rows
        self.tree.configure(height=min(most_rows, height))
        # Sleepers count, so this is not told while Evil's cards are hidden.
        may_tell = self.cards_shown or not plan.after.terms.wakes
        quiet = may_tell and draft.is_pass and draft.nothing_in_reach()
        show_only({self._quiet: quiet, self._list: rows}, fill="x")

        units = len(plan.after.on_board(draft.side))
        left = {self._suggest: units or not quiet, self._together: units > 1, self._walk_on: draft.old_goals()}
        show_only(left, side="left", padx=(0, px(3)))
        right = {self._undo_button: draft.past, self._take_back: draft.may_take_back()}
        show_only(right, side="right", padx=(px(3), 0))
        self._show_foot(quiet)

    def _show_foot(self, quiet: bool) -> None:
        """`quiet` is a turn of Evil's with nothing to attack, whose main button is the pass."""
        draft, plan, px = self.draft, self.draft.plan, self.app.theme.px
        self._offer_reserve()
        may_pass = draft.side == "evil" and draft.is_pass
        only_pass = may_pass and draft.stored.is_practice  # There, the other button would do the very same.
        foot = {
            self._heroes: draft.heroes,
            self._enter: plan.may_enter(),
            self._pass: may_pass,
            self._reviewer: not only_pass,
        }
        show_only(foot, side="left", fill="both", padx=px(2))
        if draft.stored.is_practice and draft.side == "good":  # With no review, an impatient click would waste a turn.
            enable(self._reviewer, plan.orders.moves or plan.orders.actions)
        main = self._pass if quiet or only_pass else self._reviewer
        for signer in (self._pass, self._reviewer):
            signer.configure(style="Main.TButton" if signer is main else "TButton")
            if signer.winfo_manager():
                signer.pack_configure(expand=signer is main)

    def _offer_reserve(self) -> None:
        plan = self.draft.plan
        self._reserve.delete(0, "end")
        for hero in plan.may_enter():
            text = f"{listed_name(plan.after, hero.id)}, strength {hero.strength}"
            self._reserve.add_command(label=text, command=partial(self._do, partial(self.draft.send_in, hero.id)))
        self._enter.configure(text=f"Send in ({len(plan.after.reserve())})")

    def _undo(self) -> str:
        self.draft.undo()
        return self.draft.selected_square

    def _redo(self) -> str:
        self.draft.redo()
        return self.draft.selected_square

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
        if draft.stored.is_practice:  # Nothing is at stake, and nobody would read a comment.
            self._sign()
            return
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
