"""For a beginner: what to try next, in a line above the board."""

import tkinter as tk
from tkinter import ttk

from ..widgets.controls import label
from ..widgets.theme import Theme


class HintLine(ttk.Frame):
    """It always has room for two lines, so that the board never moves."""

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent, height=2 * theme.line + theme.px(8))
        self.pack_propagate(False)
        self._words = label(self, "", "Hint.TLabel", fill="both", expand=True)
        self.pack(fill="x")

    def show(self, hint: str) -> None:
        self._words.configure(text=f"Hint: {hint}")
