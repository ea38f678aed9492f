"""What the order in hand risks, and the two choices that change it: who leads, and when to break off."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import font as tkfont
from tkinter import ttk

from ...picture.style import cut_to_fit
from ...play import break_off
from ...play.orders_draft import OrdersDraft
from ...rules.clues import may_be_a_fight
from ...rules.orders import Action
from ...story.names import unit_name
from ..widgets.controls import button, label
from ..widgets.theme import Theme

Change = Callable[[], str | None]  # to the draft. It may return a square to look at


class OddsPanel(ttk.Frame):
    """Each change that the player asks for is passed to `do`."""

    def __init__(self, parent: tk.Misc, theme: Theme, draft: OrdersDraft, do: Callable[[Change], object]) -> None:
        super().__init__(parent)
        self._theme = theme
        self._draft = draft
        self._do = do
        self._timer = ""
        self._small = tkfont.Font(self, theme.small)
        self.odds = label(self, "", "Small.TLabel")
        self.odds.configure(anchor="nw")

        self._leader = tk.StringVar(self)
        self._leader_row = ttk.Frame(self)
        self._searchers: list[str] = []

        self._choices: dict[str, int | None] = {}
        self._break_off_row = ttk.Frame(self)
        self._caption(self._break_off_row, "Break off")
        self.break_off = ttk.Combobox(self._break_off_row, state="readonly", width=8)
        self.break_off.pack(side="left", fill="x", expand=True)
        self.break_off.bind("<<ComboboxSelected>>", lambda _: self._break_off_chosen())
        for wheel in ("<MouseWheel>", "<Button-4>", "<Button-5>"):  # A stray notch would be remembered all game.
            self.break_off.bind(wheel, lambda _: "break")
        self._other = button(self, "Attack another hero there", partial(do, draft.retarget))

    def show_soon(self) -> None:
        """A large party's odds are slow to work out, so they wait until the board has been drawn."""
        self._cancel()

        def once_drawn() -> None:
            self._timer = self.after(0, self._show)

        self._timer = self.after_idle(once_drawn)

    def clear(self) -> None:
        self._cancel()
        for widget in self.pack_slaves():
            widget.pack_forget()
        self.configure(height=1)  # An empty frame would keep its last size.

    def destroy(self) -> None:
        self._cancel()
        super().destroy()

    def _cancel(self) -> None:
        if self._timer:
            self.after_cancel(self._timer)
        self._timer = ""

    def _show(self) -> None:
        px, draft = self._theme.px, self._draft
        action, lines = draft.action, draft.odds()
        self.clear()
        # From the bottom up, so that in a small window the last words are cut off, and not the choices.
        if action and may_be_a_fight(draft.plan.after, action):
            self._offer_break_offs(action)
            self._break_off_row.pack(side="bottom", fill="x", pady=(px(2), 0))
        if action and len(draft.searchers()) > 1:
            self._offer_leaders(action)
            self._leader_row.pack(side="bottom", fill="x", pady=(px(2), 0))
        if action and len(draft.plan.before.units_at(draft.plan.before.target_square(action))) > 1:
            self._other.pack(side="bottom", anchor="w", pady=(px(2), 0))
        if lines:
            self.odds.configure(text="\n".join(lines))
            self.odds.pack(fill="x", pady=(px(6), 0))

    def _caption(self, line: ttk.Frame, text: str) -> None:
        ttk.Label(line, text=text, width=8).pack(side="left")

    def _offer_leaders(self, action: Action) -> None:
        px, draft = self._theme.px, self._draft
        self._leader.set(action.by[0])
        if draft.searchers() == self._searchers:
            return
        self._searchers = draft.searchers()
        for old in self._leader_row.winfo_children():
            old.destroy()
        self._caption(self._leader_row, "Leader")
        room = px(290) / len(self._searchers) - px(10)
        for id in self._searchers:
            name = cut_to_fit(unit_name(draft.plan.after, id), room, self._small.measure)
            choose = partial(self._do, partial(draft.set_leader, id))
            choice = ttk.Radiobutton(self._leader_row, text=name, value=id, variable=self._leader, command=choose)
            choice.configure(style="Small.Toolbutton")
            choice.pack(side="left", padx=(0, px(2)))

    def _offer_break_offs(self, action: Action) -> None:
        plan = self._draft.plan
        self._choices = break_off.choices(plan.after, action)
        self.break_off.configure(values=list(self._choices))
        own = self._draft.own_break_off
        words = break_off.current_choice(plan.after, action, own)
        self.break_off.set(f"{words} (remembered)" if action.break_off == own else words)

    def _break_off_chosen(self) -> None:
        self.break_off.selection_clear()
        self._do(partial(self._draft.set_break_off, self._choices[self.break_off.get()]))
