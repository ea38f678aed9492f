"""Lines of news above the screen, until they are dealt with. They cover nothing, and move no button at its foot."""

import tkinter as tk
from collections.abc import Sequence
from functools import partial
from tkinter import ttk

from .controls import Command, button, label, row

_MOST_LINES = 2


class News(ttk.Frame):
    def __init__(self, root: tk.Tk) -> None:
        super().__init__(root)
        self._lines: dict[str, ttk.Frame] = {}  # oldest first

    def add(self, text: str, actions: Sequence[tuple[str, Command]], key: str) -> None:
        """It replaces an earlier line with the same key."""
        self.drop(key)
        self._lines[key] = line = row(self)
        for name, command in (("✕", lambda: None), *actions):
            button(line, name, partial(self.drop, key, command), side="right", fill="y").configure(takefocus=False)
        label(line, text, "warn.TLabel", side="left", expand=True)
        self._show_newest()

    def drop(self, key: str, then: Command = lambda: None) -> None:
        if key in self._lines:
            self._lines.pop(key).destroy()
            self._show_newest()
        then()

    def _show_newest(self) -> None:
        """Older lines are not lost. They come back as these are dealt with."""
        lines = list(self._lines.values())
        for line in lines:
            line.pack_forget()
        for line in lines[-_MOST_LINES:]:
            line.pack(fill="x")
        if lines:
            screens = [widget for widget in self.master.pack_slaves() if widget is not self]
            self.pack(fill="x")
            for screen in screens:
                screen.pack_configure(after=self)
        else:
            self.pack_forget()
