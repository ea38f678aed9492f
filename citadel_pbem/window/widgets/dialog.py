"""This module shows questions and messages over the screen, in the same window."""

import tkinter as tk
from contextlib import suppress
from tkinter import ttk
from typing import Protocol

from ...picture.pen import NIGHT, SECRET
from .controls import Command, button, destroy_children, label, row, shrink
from .scroller import Scroller
from .theme import Theme

_HEIGHT_AROUND_THE_BODY = 190  # for the title, a complaint and the buttons


class Host(Protocol):
    """A `Host` is all that a dialog needs of the window."""

    root: tk.Tk
    theme: Theme
    dialogs: list["Dialog"]  # The last is in front.

    def with_names(self, text: str) -> str:
        """Returns a message as the screen shows it, with games by name and not by id."""


class Dialog(tk.Frame):
    """A `Dialog` is a box in front of the screen, which takes all clicks and keys until it is closed.

    A form goes in `body`. Enter calls `default`, and Escape calls `cancel`.
    """

    def __init__(self, app: Host, title: str, text: str = "", width: int = 520, colour: str = SECRET) -> None:
        px = app.theme.px
        super().__init__(
            app.root, background=colour, highlightthickness=px(3), highlightbackground=NIGHT, highlightcolor=NIGHT
        )
        self.app = app
        self.title = title
        self.default: Command | None = None
        self.cancel: Command | None = self.close
        self._focus_before = app.root.focus_lastfor()

        window_width, window_height = _window_size(app.root)
        inner = ttk.Frame(self, padding=px(18))
        inner.pack(fill="both", expand=True, pady=(px(5), 0))
        label(inner, title, "Heading.TLabel", pady=(0, px(6)))
        scroller = Scroller(inner, tallest=window_height - px(_HEIGHT_AROUND_THE_BODY))
        scroller.pack(fill="x")
        if text:
            label(scroller.content, app.with_names(text), pady=(0, px(4)))
        self.body = row(scroller.content)
        self._complaint_row = row(inner)
        self.buttons = row(inner, pady=(px(14), 0))

        self.place(relx=0.5, rely=0.5, anchor="center", width=min(px(width), window_width))
        app.dialogs.append(self)
        self._come_to_front()

    def _come_to_front(self) -> None:
        """Raises the dialog, and gives it all clicks and keys."""
        self.lift()
        with suppress(tk.TclError):  # It fails while the window is not on the screen.
            self.grab_set()
        self.focus_set()

    def complain(self, text: str) -> None:
        """Shows what is wrong with the form, above the buttons, until a button is next pressed."""
        self._clear_complaint()
        if text:
            label(self._complaint_row, self.app.with_names(text), "bad.TLabel", pady=(self.app.theme.px(10), 0))

    def _clear_complaint(self) -> None:
        destroy_children(self._complaint_row)
        shrink(self._complaint_row)

    def add(self, text: str, command: Command | None = None, main: bool = False, stay: bool = False) -> ttk.Button:
        """Adds a button to the left of those that are there.

        The button closes the dialog, unless `stay` is set, and then calls `command`. Enter presses the `main` one.
        """

        def press() -> None:
            self._clear_complaint()
            if not stay:
                self.close()
            if command:
                command()

        if main:
            self.default = press
        style = "Main.TButton" if main else "TButton"
        return button(self.buttons, text, press, style, side="right", fill="y", padx=(self.app.theme.px(8), 0))

    def close(self) -> None:
        """Closes the dialog if it is still open, and gives the focus back to whatever had it before."""
        dialogs = self.app.dialogs
        if self not in dialogs:
            return
        dialogs.remove(self)
        self.destroy()
        if dialogs:
            dialogs[-1]._come_to_front()
        if self._focus_before and self._focus_before.winfo_exists():
            self._focus_before.focus_set()


def _window_size(root: tk.Tk) -> tuple[int, int]:
    """Returns the window's width and height, or its smallest size if it is not on the screen yet and so has none."""
    least_width, least_height = root.minsize()
    return max(least_width, root.winfo_width()), max(least_height, root.winfo_height())


def show_message(app: Host, title: str, text: str, colour: str = SECRET) -> None:
    """Shows a message in a dialog whose only button is OK."""
    Dialog(app, title, text, colour=colour).add("OK", main=True)


def confirm(app: Host, title: str, text: str, yes: str, command: Command) -> None:
    """Asks a question, and calls `command` if the player presses the button that is labelled `yes`."""
    dialog = Dialog(app, title, text)
    dialog.add(yes, command, main=True)
    dialog.add("Cancel")
    dialog.default = None  # A held Enter key must not say yes.
