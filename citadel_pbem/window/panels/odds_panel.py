"""This module shows what the order in hand risks, and offers the choices that change the risk."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import font as tkfont
from tkinter import ttk

from ...editors import break_off
from ...editors.orders import OrdersDraft
from ...picture.pen import cut_to_fit
from ...rules.clues import may_be_a_fight
from ...rules.orders import Action
from ...story.names import unit_name
from ..widgets.controls import button, destroy_children, label, show_only, shrink
from ..widgets.theme import Theme

Change = Callable[[], str | None]  # It changes the draft, and may return a square to look at.

_WIDTH_FOR_LEADERS = 290  # for all their buttons together


class OddsPanel(ttk.Frame):
    """An `OddsPanel` shows the odds of the draft's current action, and offers its leader, break-off and target.

    Each change that the player asks for is passed to `apply`.
    """

    def __init__(self, parent: tk.Misc, theme: Theme, draft: OrdersDraft, apply: Callable[[Change], object]) -> None:
        super().__init__(parent)
        self._theme = theme
        self._draft = draft
        self._apply = apply
        self._timer = ""
        self._small_font = tkfont.Font(self, theme.small)
        self._lead_row = ttk.Frame(self)
        self._wants_more = tk.BooleanVar(self, False)
        self._more_button = ttk.Checkbutton(self._lead_row, text="More", variable=self._wants_more, command=self._show)
        self._more_button.configure(style="Small.Toolbutton")
        self._figure_label = label(self._lead_row, "", "Heading.TLabel", side="bottom")
        self._order_label = label(self._lead_row, "", "Small.TLabel", side="bottom")
        self._note_label = label(self, "", "Small.TLabel")
        self._note_label.configure(anchor="nw")

        self._leader_id = tk.StringVar(self)
        self._leader_row = ttk.Frame(self)
        self._offered_leaders: list[str] = []  # the ids of the heroes who have a button in that row

        self._break_off_choices: dict[str, int | None] = {}
        self._break_off_row = ttk.Frame(self)
        _add_caption(self._break_off_row, "Break off")
        self.break_off = ttk.Combobox(self._break_off_row, state="readonly", width=8)
        self.break_off.pack(side="left", fill="x", expand=True)
        self.break_off.bind("<<ComboboxSelected>>", lambda _: self._apply_chosen_break_off())

        self._retarget_button = button(self, "Attack another hero there", partial(apply, draft.retarget))

    def show_soon(self) -> None:
        """Shows the odds once the board has been drawn, since a large party's are slow to work out."""
        self._cancel_timer()

        def once_drawn() -> None:
            self._timer = self.after(0, self._show)

        self._timer = self.after_idle(once_drawn)

    def clear(self) -> None:
        """Hides the odds and the choices, and calls off any `show_soon`."""
        self._cancel_timer()
        for widget in self.pack_slaves():
            widget.pack_forget()
        shrink(self)

    def destroy(self) -> None:
        self._cancel_timer()
        super().destroy()

    def _cancel_timer(self) -> None:
        if self._timer:
            self.after_cancel(self._timer)
        self._timer = ""

    def _show(self) -> None:
        action = self._draft.action
        preview = self._draft.odds()
        self.clear()
        # The choices are packed first, so that in a small window the last words are cut off, and not the choices.
        if action:
            self._show_choices(action)
        if preview.figure:
            self._order_label.configure(text=preview.order)
            self._figure_label.configure(text=preview.figure)
            show_only({self._more_button: preview.more}, side="right", before=self._order_label)
            self._lead_row.pack(fill="x", pady=(self._theme.px(6), 0))
        if preview.note:
            more = preview.more if self._wants_more.get() else ()
            self._note_label.configure(text="\n".join([preview.note, *more]))
            self._note_label.pack(fill="x", pady=(self._theme.px(2), 0))

    def _show_choices(self, action: Action) -> None:
        """Packs the choices that apply to the action, from the bottom up."""
        plan = self._draft.plan
        gap_above = (self._theme.px(2), 0)
        if may_be_a_fight(plan.after, action):
            self._offer_break_offs(action)
            self._break_off_row.pack(side="bottom", fill="x", pady=gap_above)
        if len(self._draft.searchers()) > 1:
            self._offer_leaders(action)
            self._leader_row.pack(side="bottom", fill="x", pady=gap_above)
        units_at_target = plan.before.units_at(plan.before.target_square(action))
        if len(units_at_target) > 1:
            self._retarget_button.pack(side="bottom", anchor="w", pady=gap_above)

    def _offer_leaders(self, action: Action) -> None:
        """Gives each searcher a button, and marks the leader's."""
        px = self._theme.px
        self._leader_id.set(action.by[0])
        searchers = self._draft.searchers()
        if searchers == self._offered_leaders:
            return
        self._offered_leaders = searchers
        destroy_children(self._leader_row)
        _add_caption(self._leader_row, "Leader")
        room_for_a_name = px(_WIDTH_FOR_LEADERS) / len(searchers) - px(10)
        for hero_id in searchers:
            name = unit_name(self._draft.plan.after, hero_id)
            make_leader = partial(self._draft.set_leader, hero_id)
            choice = ttk.Radiobutton(
                self._leader_row,
                text=cut_to_fit(name, room_for_a_name, self._small_font.measure),
                value=hero_id,
                variable=self._leader_id,
                command=partial(self._apply, make_leader),
                style="Small.Toolbutton",
            )
            choice.pack(side="left", padx=(0, px(2)))

    def _offer_break_offs(self, action: Action) -> None:
        """Fills the list of break-offs, and shows the one that the action has."""
        position = self._draft.plan.after
        self._break_off_choices = break_off.choices(position, action)
        self.break_off.configure(values=list(self._break_off_choices))
        remembered = self._draft.own_break_off
        current = break_off.current_choice(position, action, remembered)
        if action.break_off == remembered:
            current += " (remembered)"
        self.break_off.set(current)

    def _apply_chosen_break_off(self) -> None:
        self.break_off.selection_clear()
        choice = self._break_off_choices[self.break_off.get()]
        self._apply(partial(self._draft.set_break_off, choice))


def _add_caption(choice_row: ttk.Frame, text: str) -> None:
    ttk.Label(choice_row, text=text, width=8).pack(side="left")
