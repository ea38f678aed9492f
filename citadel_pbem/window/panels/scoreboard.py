"""This module holds the strip that says how the game stands."""

import tkinter as tk
from collections.abc import Sequence
from tkinter import font as tkfont

from ...picture.pen import GOLD, IVORY, MIST, NIGHT, STONE, cut_to_fit
from ..widgets.theme import Theme

Facts = Sequence[tuple[str, str]]  # Each is a label and its value. The last says where the Talisman is.

_LEAST_WIDTH_OF_THE_LAST_FACT = 110


class Scoreboard(tk.Canvas):
    """A `Scoreboard` shows facts side by side, each value under its label.

    The last value, in gold, takes the room that is left. The height is fixed.
    """

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        self._small_font = tkfont.Font(parent, theme.small)
        self._bold_font = tkfont.Font(parent, theme.bold)
        height = self._small_font.metrics("linespace") + self._bold_font.metrics("linespace") + theme.px(6)
        super().__init__(parent, width=1, height=height, background=NIGHT, highlightthickness=0)
        self._theme = theme
        self.facts: Facts = ()
        self.bind("<Configure>", lambda _: self._draw())

    def show(self, facts: Facts) -> None:
        if facts != self.facts:  # Measuring words is slow.
            self.facts = facts
            self._draw()

    def _draw(self) -> None:
        self.delete("all")
        if self.winfo_width() == 1:  # It has not been laid out yet.
            return
        value_font = self._bold_font
        gap = self._theme.px(12)
        # In a narrow window the values give up their bold letters first, and only then are facts left out.
        if self._width_of(self.facts, value_font, gap) > self.winfo_width():
            value_font = self._small_font
            gap = self._theme.px(6)
        self._draw_facts(self._facts_that_fit(value_font, gap), value_font, gap)

    def _facts_that_fit(self, value_font: tkfont.Font, gap: int) -> Facts:
        """Returns the facts, with as many left out from the second on as it takes to give the last one room."""
        facts = list(self.facts)
        room_for_the_others = self.winfo_width() - self._theme.px(_LEAST_WIDTH_OF_THE_LAST_FACT)
        while len(facts) > 2 and self._width_of(facts[:-1], value_font, gap) > room_for_the_others:
            del facts[1]
        return facts

    def _draw_facts(self, facts: Facts, value_font: tkfont.Font, gap: int) -> None:
        """Draws the facts from left to right, with a line between neighbours and `gap` on each side of it."""
        label_top = self._theme.px(2)
        value_top = label_top + self._small_font.metrics("linespace")
        left = gap
        for number, (label, value) in enumerate(facts, 1):
            if number > 1:
                line_bottom = self.winfo_reqheight() - 3 * label_top
                self.create_line(left - gap, 2 * label_top, left - gap, line_bottom, fill=STONE)
            shown_value = _shortened(value, self.winfo_width() - left, value_font)
            colour = GOLD if number == len(facts) else IVORY
            self.create_text(left, label_top, text=label, anchor="nw", font=self._small_font, fill=MIST)
            self.create_text(left, value_top, text=shown_value, anchor="nw", font=value_font, fill=colour)
            left += self._width_of([(label, shown_value)], value_font, gap)

    def _width_of(self, facts: Facts, value_font: tkfont.Font, gap: int) -> int:
        """Returns the width that these facts take, with `gap` on both sides of each."""
        return sum(max(self._small_font.measure(label), value_font.measure(value)) + 2 * gap for label, value in facts)


def _shortened(value: str, room: int, font: tkfont.Font) -> str:
    """Returns the value if it fits the room. Otherwise it loses its level, and if need be ends in an ellipsis."""
    if font.measure(value) <= room:
        return value
    without_level = value.rsplit(" in ", 1)[0]  # The level can be seen on the board.
    return cut_to_fit(without_level, room, font.measure)
