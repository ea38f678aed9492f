"""For Evil: the heroes who are inside, side by side, with their strength and wounds."""

import tkinter as tk
from collections.abc import Callable
from tkinter import font as tkfont
from typing import NamedTuple

from ...picture import counters
from ...picture.style import GOLD, IVORY, MIST, NIGHT, cut_to_fit
from ...rules.position import MOST_INSIDE, Position
from ...rules.units import Unit, full_wounds
from ...story.names import unit_name
from ..widgets.theme import Theme


class _Entry(NamedTuple):
    hero: Unit
    name: str
    carrier: bool


class HeroStrip(tk.Canvas):
    """Its height is fixed, so the board never moves. A click on a hero calls `on_hero` with their square."""

    def __init__(self, parent: tk.Misc, theme: Theme, on_hero: Callable[[str], object]) -> None:
        self._small = tkfont.Font(parent, theme.small)
        self._bold = tkfont.Font(parent, theme.bold)
        self._icon_size = self._small.metrics("linespace") + self._bold.metrics("linespace")
        super().__init__(parent, width=1, height=self._icon_size + theme.px(4), background=NIGHT, highlightthickness=0)
        self._theme = theme
        self._on_hero = on_hero
        self._entries: list[_Entry] = []
        self._icons: list[tk.PhotoImage] = []
        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Button-1>", self._clicked)

    def show(self, position: Position | None) -> None:
        entries = []
        if position:
            for hero in position.on_board("good"):
                entries.append(_Entry(hero, unit_name(position, hero.id), hero.id == position.carrier))
        if entries != self._entries:  # Measuring words is slow.
            self._entries = entries
            self._draw()

    def _pitch(self) -> int:
        return self.winfo_width() // MOST_INSIDE

    def _draw(self) -> None:
        self.delete("all")
        self._icons = []
        if self._pitch() > self._icon_size:  # Else it has not been laid out yet.
            for place, entry in enumerate(self._entries):
                self._draw_entry(entry, self._theme.px(8) + place * self._pitch())

    def _draw_entry(self, entry: _Entry, left: int) -> None:
        px, hero = self._theme.px, entry.hero
        icon = counters.counter(hero.id, hero.points, hero.wounds_left, entry.carrier, self._icon_size, brief=True)
        self._icons.append(self._theme.photo(icon))
        self.create_image(left, 0, image=self._icons[-1], anchor="nw")

        left += self._icon_size + px(2)
        room = self._pitch() - self._icon_size - px(8)
        name = cut_to_fit(entry.name, room, self._bold.measure)
        self.create_text(left, 0, text=name, anchor="nw", font=self._bold, fill=IVORY)
        full = full_wounds(hero.points)
        shortest = f"{hero.strength}, {hero.wounds_left}/{full}"
        longer = (f"Strength {hero.strength}, {hero.wounds_left} of {full}", f"Str. {shortest}")
        facts = next((words for words in longer if self._small.measure(words) <= room), shortest)
        top = self._bold.metrics("linespace")
        self.create_text(left, top, text=facts, anchor="nw", font=self._small, fill=GOLD if hero.halved else MIST)

    def _clicked(self, event: "tk.Event[HeroStrip]") -> None:
        place = event.x // self._pitch()
        if place < len(self._entries):
            self._on_hero(self._entries[place].hero.square)
