"""Questions and notices, shown over the screen in the same window."""

import tkinter as tk
from contextlib import suppress
from tkinter import ttk
from typing import Protocol

from ...picture.style import NIGHT, SECRET
from .controls import Command, button, label, row
from .scroller import Scroller
from .theme import Theme

_AROUND_THE_BODY = 190  # for the title, a complaint and the buttons


class Host(Protocol):
    """All that a dialog needs of the window."""

    root: tk.Tk
    theme: Theme
    dialogs: list["Dialog"]

    def with_names(self, text: str) -> str:
        """A message as the screen shows it, with games by name and not by id."""


class Dialog(tk.Frame):
    def __init__(self, app: Host, title: str, text: str = "", width: int = 520, colour: str = SECRET) -> None:
        px = app.theme.px
        super().__init__(app.root, background=colour, highlightthickness=px(3), highlightbackground=NIGHT)
        self.configure(highlightcolor=NIGHT)
        self.app, self.title = app, title
        self.default: Command | None = None
        self.cancel: Command | None = self.close
        self._focus_before = app.root.focus_lastfor()
        inner = ttk.Frame(self, padding=px(18))
        inner.pack(fill="both", expand=True, pady=(px(5), 0))
        label(inner, title, "Heading.TLabel", pady=(0, px(6)))
        across, down = _room_in(app.root)
        scroller = Scroller(inner, tallest=down - px(_AROUND_THE_BODY))
        scroller.pack(fill="x")
        if text:
            label(scroller.content, app.with_names(text), pady=(0, px(4)))
        self.body = row(scroller.content)
        self._trouble = row(inner)
        self.buttons = row(inner, pady=(px(14), 0))
        self.place(relx=0.5, rely=0.5, anchor="center", width=min(px(width), across))
        app.dialogs.append(self)
        self._hold()

    def _hold(self) -> None:
        self.lift()
        with suppress(tk.TclError):  # It fails while the window is not on the screen.
            self.grab_set()
        self.focus_set()

    def complain(self, text: str) -> None:
        """Inside the form that it is about. It goes at the next press of a button."""
        for old in self._trouble.winfo_children():
            old.destroy()
        self._trouble.configure(height=1)
        if text:
            label(self._trouble, self.app.with_names(text), "bad.TLabel", pady=(self.app.theme.px(10), 0))

    def add(self, text: str, command: Command | None = None, main: bool = False, stay: bool = False) -> ttk.Button:
        """Buttons go in from the right. Return presses the main one."""

        def pressed() -> None:
            self.complain("")
            if not stay:
                self.close()
            if command:
                command()

        if main:
            self.default = pressed
        style = "Main.TButton" if main else "TButton"
        return button(self.buttons, text, pressed, style, side="right", fill="y", padx=(self.app.theme.px(8), 0))

    def close(self) -> None:
        if self in self.app.dialogs:
            self.app.dialogs.remove(self)
            self.destroy()
            if self.app.dialogs:
                self.app.dialogs[-1]._hold()
            if self._focus_before and self._focus_before.winfo_exists():
                self._focus_before.focus_set()


def _room_in(root: tk.Tk) -> tuple[int, int]:
    """Until the window is on the screen it has no size, but it will have at least its smallest."""
    across, down = root.minsize()
    return max(across, root.winfo_width()), max(down, root.winfo_height())


def notice(app: Host, title: str, text: str, colour: str = SECRET) -> None:
    Dialog(app, title, text, colour=colour).add("OK", main=True)


def confirm(app: Host, title: str, text: str, yes: str, command: Command) -> None:
    """Return does nothing here, so that a held key cannot say yes."""
    dialog = Dialog(app, title, text)
    dialog.add(yes, command, main=True)
    dialog.add("Cancel")
    dialog.default = None
