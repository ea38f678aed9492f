"""This module shows Evil the heroes who are inside, side by side, with their strength and wounds."""

import tkinter as tk
from collections.abc import Callable
from tkinter import font as tkfont
from typing import NamedTuple

from ...picture import counters
from ...picture.pen import GOLD, IVORY, MIST, NIGHT, cut_to_fit
from ...rules.position import MOST_INSIDE, Position
from ...rules.units import Unit, full_wounds
from ...story.names import unit_name
from ..widgets.theme import Theme


class _Entry(NamedTuple):
    """An `_Entry` is one hero as the strip shows them."""

    hero: Unit
    name: str
    is_carrier: bool


class HeroStrip(tk.Canvas):
    """A `HeroStrip` is a row of the heroes who are inside. A click on one calls `on_hero` with their square.

    Its height is fixed, so the board never moves.
    """

    def __init__(self, parent: tk.Misc, theme: Theme, on_hero: Callable[[str], object]) -> None:
        self._small_font = tkfont.Font(parent, theme.small)
        self._bold_font = tkfont.Font(parent, theme.bold)
        self._icon_size = self._small_font.metrics("linespace") + self._bold_font.metrics("linespace")
        super().__init__(parent, width=1, height=self._icon_size + theme.px(4), background=NIGHT, highlightthickness=0)
        self._theme = theme
        self._on_hero = on_hero
        self._entries: list[_Entry] = []
        self._icons: list[tk.PhotoImage] = []  # Tk shows an image only while we keep it.
        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Button-1>", self._on_click)

    def show(self, position: Position | None) -> None:
        """Shows the heroes who are on the board in that position."""
        entries = []
        if position:
            for hero in position.on_board("good"):
                entries.append(_Entry(hero, unit_name(position, hero.id), hero.id == position.carrier))
        if entries != self._entries:  # Measuring words is slow.
            self._entries = entries
            self._draw()

    def _entry_width(self) -> int:
        return self.winfo_width() // MOST_INSIDE

    def _draw(self) -> None:
        self.delete("all")
        self._icons = []
        if self._entry_width() <= self._icon_size:  # It has not been laid out yet.
            return
        for index, entry in enumerate(self._entries):
            self._draw_entry(entry, self._theme.px(8) + index * self._entry_width())

    def _draw_entry(self, entry: _Entry, left: int) -> None:
        """Draws the hero's counter, and beside it their name over their strength and wounds."""
        px = self._theme.px
        hero = entry.hero
        sprite = counters.counter(hero.id, hero.points, hero.wounds_left, entry.is_carrier, self._icon_size, brief=True)
        icon = self._theme.photo(sprite)
        self._icons.append(icon)
        self.create_image(left, 0, image=icon, anchor="nw")

        text_left = left + self._icon_size + px(2)
        room = self._entry_width() - self._icon_size - px(8)
        name = cut_to_fit(entry.name, room, self._bold_font.measure)
        self.create_text(text_left, 0, text=name, anchor="nw", font=self._bold_font, fill=IVORY)
        condition = self._strength_and_wounds(hero, room)
        second_line = self._bold_font.metrics("linespace")
        colour = GOLD if hero.halved else MIST
        self.create_text(text_left, second_line, text=condition, anchor="nw", font=self._small_font, fill=colour)

    def _strength_and_wounds(self, hero: Unit, room: int) -> str:
        """Returns the hero's strength and wound points, in the longest wording that fits the room."""
        most_wounds = full_wounds(hero.points)
        shortest = f"{hero.strength}, {hero.wounds_left}/{most_wounds}"
        for wording in (f"Strength {hero.strength}, {hero.wounds_left} of {most_wounds}", f"Str. {shortest}"):
            if self._small_font.measure(wording) <= room:
                return wording
        return shortest

    def _on_click(self, event: "tk.Event[HeroStrip]") -> None:
        index = event.x // self._entry_width()
        if index < len(self._entries):
            self._on_hero(self._entries[index].hero.square)
