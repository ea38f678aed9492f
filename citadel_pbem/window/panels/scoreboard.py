"""One strip that says how the game stands."""

import tkinter as tk
from collections.abc import Sequence
from tkinter import font as tkfont

from ...picture.style import GOLD, IVORY, MIST, NIGHT, STONE, cut_to_fit
from ..widgets.theme import Theme

_LEAST_FOR_THE_LAST = 110


class Scoreboard(tk.Canvas):
    """Each value stands under its label, and the last, in gold, takes the room that is left. Its height is fixed."""

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        self._small, self._bold = tkfont.Font(parent, theme.small), tkfont.Font(parent, theme.bold)
        height = self._small.metrics("linespace") + self._bold.metrics("linespace") + theme.px(6)
        super().__init__(parent, width=1, height=height, background=NIGHT, highlightthickness=0)
        self._px = theme.px
        self.facts: Sequence[tuple[str, str]] = ()
        self.bind("<Configure>", lambda _: self._draw())

    def show(self, facts: Sequence[tuple[str, str]]) -> None:
        if facts != self.facts:  # Measuring words is slow.
            self.facts = facts
            self._draw()

    def _draw(self) -> None:
        self.delete("all")
        small, bold, width = self._small, self._bold, self.winfo_width()
        if width == 1:  # It has not been laid out yet.
            return
        facts = list(self.facts)
        gap = self._px(12)
        if self._span(facts, bold, gap) > width:  # In a narrow window the values give up their bold letters first.
            bold = small
            gap = self._px(6)
        # Then the counts make way for the Talisman.
        while len(facts) > 2 and self._span(facts[:-1], bold, gap) + self._px(_LEAST_FOR_THE_LAST) > width:
            del facts[1]
        left, top = gap, self._px(2)
        for number, (label, value) in enumerate(facts, 1):
            if number > 1:
                self.create_line(left - gap, 2 * top, left - gap, self.winfo_reqheight() - 3 * top, fill=STONE)
            if bold.measure(value) > width - left:  # Its level can be seen on the board.
                value = cut_to_fit(value.rsplit(" in ", 1)[0], width - left, bold.measure)
            self.create_text(left, top, text=label, anchor="nw", font=small, fill=MIST)
            colour = GOLD if number == len(facts) else IVORY
            self.create_text(left, top + small.metrics("linespace"), text=value, anchor="nw", font=bold, fill=colour)
            left += max(small.measure(label), bold.measure(value)) + 2 * gap

    def _span(self, facts: Sequence[tuple[str, str]], font: tkfont.Font, gap: int) -> int:
        return sum(max(self._small.measure(label), font.measure(value)) + 2 * gap for label, value in facts)
