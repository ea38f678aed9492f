"""This module shows what each side is trying to do, in two boxes side by side."""

import tkinter as tk
from tkinter import ttk

from ...picture import counters
from ...picture.scene import Face
from ...rules.values import Side
from ..widgets.controls import label, row
from ..widgets.theme import Theme

_AIMS = {
    "good": "Lead heroes in, search the face-down markers for the Talisman, and carry it out.",
    "evil": "Build the citadel, hide the Talisman among minions and traps, and kill every hero.",
}


def add_two_boxes(parent: tk.Misc, theme: Theme) -> list[ttk.Frame]:
    """Makes and packs two empty boxes of equal width, side by side, and returns them."""
    pair = row(parent)
    boxes = []
    for column, gap_before in enumerate((0, theme.px(14))):
        box = ttk.Frame(pair, padding=theme.px(12), relief="solid", borderwidth=1)
        box.grid(row=0, column=column, sticky="nsew", padx=(gap_before, 0))
        pair.columnconfigure(column, weight=1, uniform="boxes")
        boxes.append(box)
    return boxes


class Role(ttk.Frame):
    """A `Role` shows a picture for one side, and says what that side is trying to do. It packs itself."""

    def __init__(self, parent: tk.Misc, theme: Theme, side: Side, heading: str = "") -> None:
        super().__init__(parent)
        size = theme.px(64)
        sprite = counters.portrait(1, 50, size) if side == "good" else counters.marker(Face("minion", "50"), size)
        self._picture = theme.photo(sprite)
        ttk.Label(self, image=self._picture).pack(side="left", padx=(0, theme.px(14)))
        if heading:
            label(self, heading, "Heading.TLabel")
        label(self, _AIMS[side], expand=True)
        self.pack(fill="x")
