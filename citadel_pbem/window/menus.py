"""The menu bar and its keys. Every key that the window has is in these tables."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from ..rules.squares import LEVELS
from .screen import Shell
from .widgets.controls import Command, is_typing, step_focus
from .widgets.keys import SYSTEM_MODIFIERS, is_other_alphabet, key_name, shortcut_modifier

Group = dict[str, str]  # entries that stand between two lines, each with its key. On a Mac, Ctrl is Cmd.

_LEVELS = {f"Level {number}": str(number) for number in LEVELS} | {"Level above": "Page Up", "Level below": "Page Down"}
_MENUS: dict[str, list[Group]] = {
    "File": [
        {
            "New game": "Ctrl+N",
            "Practice": "Ctrl+P",
            "Open turn…": "Ctrl+O",
            "Open newest in Downloads": "Ctrl+D",
            "Paste a turn": "Ctrl+V",
            "Check mail": "F5",
        },
        {"Save set-up…": "Ctrl+S", "Export board as picture…": "", "Export story as text…": ""},
        {"Back up…": "", "Restore…": "", "Mail account…": "", "Settings…": "", "Open another profile…": ""},
        {"Home": "Ctrl+W", "Quit": "Ctrl+Q"},
    ],
    "Edit": [{"Undo": "Ctrl+Z", "Redo": "Ctrl+Y"}, {"Suggest orders": "Ctrl+J"}],
    "View": [{"Larger text": "Ctrl++", "Smaller text": "Ctrl+-", "Usual text": "Ctrl+0"}, _LEVELS],
    "Board": [
        {
            "Select the next unit": "N",
            "Select all idle units": "A",
            "Point at the next target": "T",
            "Walk on": "W",
            "Send in a hero": "E",
            "Change the break-off": "B",
            "Change the leader": "L",
            "Take back": "Delete",
            "Move the marker to the cursor": "M",
            "Remove the marker": "Delete",
        },
        {"Move the cursor": "Arrows", "Click at the cursor": "Enter", "Shift-click at the cursor": "Shift+Enter"},
        {"Step back": ",", "Step forward": ".", "Go to the start": "Home", "Go to the present": "End"},
        {"Go through the story": "S"},
    ],
    "Game": [{"Sign…": "Ctrl+Enter", "What Good sees": "Ctrl+G", "Details…": "Ctrl+I"}, {"Resign…": ""}],
    "Help": [{"Player's guide": "F1", "Rules": "F2", "About": ""}],
}
_KEYS = [(key, name) for groups in _MENUS.values() for group in groups for name, key in group.items()]
_KEYS.append(("Ctrl+Shift+Z", "Redo"))
# A text field has its own use for any other key.
_WHILE_TYPING = {"F1", "F2", "F5", "Ctrl+S", "Ctrl+Q", "Ctrl+J", "Ctrl+G", "Ctrl++", "Ctrl+-", "Ctrl+0"}
_SCROLLING = ("Home", "End", "Page Up", "Page Down")
_EDITING = {"A": "<<SelectAll>>", "C": "<<Copy>>", "V": "<<Paste>>", "X": "<<Cut>>", "Z": "<<Undo>>"}


class Menus:
    """`command_for` gives what an entry does just now, if anything. Enter and Escape are "default" and "cancel"."""

    def __init__(self, app: Shell, command_for: Callable[[str], Command | None]) -> None:
        self._app = app
        self._command_for = command_for
        bar = tk.Menu(app.root)
        for title in _MENUS:
            menu = tk.Menu(bar)
            menu.configure(postcommand=partial(self._fill, menu, title))
            bar.add_cascade(label=title, menu=menu, underline=0)
            self._fill(menu, title)
        app.root.configure(menu=bar)
        self._bind_keys()

    def _fill(self, menu: tk.Menu, title: str) -> None:
        """The board's entries differ from screen to screen, so those that cannot apply are left out."""
        menu.delete(0, "end")
        for group in _MENUS[title]:
            names = [name for name in group if title != "Board" or self._command_for(name)]
            if names and menu.index("end") is not None:
                menu.add_separator()
            for name in names:
                self._add(menu, name, group[name])
        if menu.index("end") is None:
            menu.add_command(label="The board's keys are here once a game is open", state="disabled")

    def _add(self, menu: tk.Menu, name: str, key: str) -> None:
        words = name
        if self._app.theme.mac:
            key = key.replace("Ctrl", "Cmd").replace("Enter", "Return")
            if key and not key.startswith(("Cmd", "F")):  # A Mac's menu would take a bare key from a text field.
                words = f"{name} ({key})"
                key = ""
        menu.add_command(label=words, accelerator=key, command=partial(self._app.run, name))
        if not self._command_for(name):
            menu.entryconfigure("end", state="disabled")

    def _bind_keys(self) -> None:
        root = self._app.root
        system = self._app.theme.system
        control = shortcut_modifier(system)
        root.bind("<Key>", partial(self._pressed, ""))
        root.bind(f"<{control}-Key>", partial(self._pressed, "Ctrl+"))
        root.bind(f"<{control}-Shift-Key>", partial(self._pressed, "Ctrl+Shift+"))
        for modifier in SYSTEM_MODIFIERS[system]:
            for sequence in (f"<{modifier}-Key>", f"<{control}-{modifier}-Key>"):
                root.bind(sequence, lambda _: None)
        root.bind_class("Text", f"<{control}-Return>", lambda _: None)  # Signing must not add a line to the comment.
        for sequence, onward in (("<<NextWindow>>", True), ("<<PrevWindow>>", False)):
            root.bind(sequence, partial(self._keep_in_dialog, onward))
        root.event_delete("<<LineStart>>", "<Control-a>")  # X11's Emacs habit, where people expect Select All.
        root.event_add("<<SelectAll>>", f"<{control}-a>")

    def _pressed(self, held: str, event: "tk.Event[tk.Misc]") -> None:
        widget, name = event.widget, key_name(event, self._app.theme.system)
        if not isinstance(widget, tk.Misc) or isinstance(widget, tk.Menu):
            return
        if held == "Ctrl+Shift+" and name != "Z":  # Many layouts need Shift for a plus or a digit.
            held = "Ctrl+"
        key = held + name
        if held == "Ctrl+" and name in _EDITING and is_other_alphabet(event):
            widget.event_generate(_EDITING[name])
        if key in ("Enter", "Ctrl+Enter", "Escape") and self._answer(key, widget):
            return
        if key in _SCROLLING and isinstance(widget, tk.Text | ttk.Treeview):
            return
        if key in _WHILE_TYPING or not is_typing(widget):
            for command in filter(None, (self._command_for(entry) for its_key, entry in _KEYS if its_key == key)):
                command()
                return

    def _answer(self, key: str, widget: tk.Misc) -> bool:
        """Enter and Escape go to the dialog or the form. Returns whether the key is dealt with."""
        dialogs = self._app.dialogs
        if key == "Ctrl+Enter" and not dialogs:
            return False
        if key == "Escape":
            command = dialogs[-1].cancel if dialogs else self._command_for("cancel")
        elif key == "Enter" and isinstance(widget, tk.Text):
            command = None
        else:
            command = dialogs[-1].default if dialogs else self._command_for("default")
        if command:
            command()
        return True

    def _keep_in_dialog(self, onward: bool, event: "tk.Event[tk.Misc]") -> str:
        return step_focus(event.widget, onward) if self._app.dialogs else ""
