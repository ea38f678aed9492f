"""This module draws the legend that says what the board's counters and markers are."""

import tkinter as tk
from tkinter import font as tkfont

from PIL import Image

from ...picture.pen import IVORY, MIST
from ...picture.poster import legend
from ..widgets.theme import Theme

LEGEND_TAG = "legend"  # on all of the legend's items
HIDDEN_CARD_ICON_TAG = "hidden"  # on the icon that stands for hidden cards


class Legend:
    """A `Legend` is the rows of icons and names at the foot of the board. `top` is where they begin.

    The entry for hidden cards is apart from them, at the top right.
    """

    def __init__(self, canvas: tk.Canvas, theme: Theme) -> None:
        self.top = 0
        self._canvas = canvas
        self._theme = theme
        self._font = tkfont.Font(canvas, theme.small)
        self._icons: list[tk.PhotoImage] = []  # Tk shows an image only while we keep it.

    def draw(self, width: int, height: int, hidden_name: str) -> None:
        """Draws the legend on a canvas of that size. With `hidden_name`, hidden cards get an entry of that name."""
        px = self._theme.px
        self._icons = []
        entries = legend(self._icon_size(), hidden_name)
        if hidden_name:  # Its entry stands apart, above the board, where it cannot be missed.
            sprite, name = entries.pop()
            left = width - px(15) - self._icon_size() - self._font.measure(name)
            icon_item = self._draw_entry(sprite, name, left, 0, IVORY)
            self._canvas.addtag_withtag(HIDDEN_CARD_ICON_TAG, icon_item)

        places = self._lay_out([name for _, name in entries], width)
        _, last_row = places[-1]
        row_height = self._icon_size() + px(3)
        self.top = height - (last_row + 1) * row_height - px(3)
        for (sprite, name), (left, row) in zip(entries, places, strict=True):
            self._draw_entry(sprite, name, left, self.top + row * row_height, MIST)

    def _icon_size(self) -> int:
        return self._theme.px(24)

    def _lay_out(self, names: list[str], width: int) -> list[tuple[int, int]]:
        """Returns the left edge and the row of each entry. An entry that would not fit begins a new row."""
        px = self._theme.px
        places = []
        left = px(10)
        row = 0
        for name in names:
            entry_width = self._icon_size() + px(3) + self._font.measure(name)
            if left + entry_width > width:
                left = px(10)
                row += 1
            places.append((left, row))
            left += entry_width + px(7)
        return places

    def _draw_entry(self, sprite: Image.Image, name: str, left: int, top: int, colour: str) -> int:
        """Draws an icon with its name beside it, and returns the icon's item on the canvas."""
        icon = self._theme.photo(sprite)
        self._icons.append(icon)
        name_left = left + self._icon_size() + self._theme.px(3)
        middle = top + self._icon_size() // 2
        self._canvas.create_text(
            name_left, middle, anchor="w", text=name, fill=colour, font=self._theme.small, tags=LEGEND_TAG
        )
        return self._canvas.create_image(left, top, image=icon, anchor="nw", tags=LEGEND_TAG)
