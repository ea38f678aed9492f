"""This module holds the strip of announcements above the screen."""

import tkinter as tk
from collections.abc import Sequence
from functools import partial
from tkinter import ttk

from .controls import Command, button, label, row

_MOST_LINES_SHOWN = 2


class News(ttk.Frame):
    """`News` shows lines above the screen until they are dealt with.

    The lines cover nothing, and move no button at the screen's foot.
    """

    def __init__(self, root: tk.Tk) -> None:
        super().__init__(root)
        self._lines: dict[str, ttk.Frame] = {}  # by key, oldest first

    def add(self, text: str, actions: Sequence[tuple[str, Command]], key: str) -> None:
        """Adds a line, in place of any with the same key. Each action is a button's label and its command."""
        self.drop(key)
        line = row(self)
        self._lines[key] = line
        _line_button(line, "×", partial(self.drop, key))
        for button_text, command in actions:
            _line_button(line, button_text, partial(self._drop_and_run, key, command))
        label(line, text, "warn.TLabel", side="left", expand=True)
        self._show_newest()

    def drop(self, key: str) -> None:
        """Removes the line with that key, if there is one."""
        if key in self._lines:
            self._lines.pop(key).destroy()
            self._show_newest()

    def _drop_and_run(self, key: str, command: Command) -> None:
        self.drop(key)
        command()

    def _show_newest(self) -> None:
        """Shows only the newest lines. The older ones come back as these are dealt with."""
        lines = list(self._lines.values())
        for line in lines:
            line.pack_forget()
        for line in lines[-_MOST_LINES_SHOWN:]:
            line.pack(fill="x")
        if lines:
            self._pack_above_the_screen()
        else:
            self.pack_forget()

    def _pack_above_the_screen(self) -> None:
        screens = [widget for widget in self.master.pack_slaves() if widget is not self]
        self.pack(fill="x")
        for screen in screens:
            screen.pack_configure(after=self)


def _line_button(line: ttk.Frame, text: str, command: Command) -> None:
    """Adds a button to the line, from the right. Tab passes it by."""
    button(line, text, command, side="right", fill="y").configure(takefocus=False)
