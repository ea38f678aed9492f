"""This module holds the line above the board that tells a beginner what to try next."""

import tkinter as tk
from tkinter import ttk

from ..widgets.controls import label
from ..widgets.theme import Theme


class HintLine(ttk.Frame):
    """A `HintLine` shows one hint, and packs itself. It always has room for two lines, so the board never moves."""

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent, height=2 * theme.line + theme.px(8))
        self.pack_propagate(False)
        self._label = label(self, "", "Hint.TLabel", fill="both", expand=True)
        self.pack(fill="x")

    def show(self, hint: str) -> None:
        self._label.configure(text=f"Hint: {hint}")
