"""This module makes the menu bar and binds its keys. Every key that a menu shows is in its tables."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk
from typing import Literal

from .command_ids import LEVEL_COMMANDS, CommandId
from .screen import Shell
from .widgets.controls import Command, is_typing, step_focus
from .widgets.keys import SYSTEM_MODIFIERS, is_other_alphabet, key_name, shortcut_modifier

# The entries between two separators of a menu, each with its key. On a Mac, Ctrl is Cmd.
# Ctrl+Shift works only with Z: see `_on_key`.
_Group = dict[CommandId, str]
_Modifiers = Literal["", "Ctrl+", "Ctrl+Shift+"]

_NO_KEY = ""
_BOARD_MENU = "Board"
_MENUS: dict[str, list[_Group]] = {
    "File": [
        {
            CommandId.NEW_GAME: "Ctrl+N",
            CommandId.PRACTICE: "Ctrl+P",
            CommandId.OPEN_TURN: "Ctrl+O",
            CommandId.OPEN_DOWNLOADS: "Ctrl+D",
            CommandId.PASTE_TURN: "Ctrl+V",
            CommandId.CHECK_MAIL: "F5",
        },
        {CommandId.SAVE_SETUP: "Ctrl+S", CommandId.EXPORT_BOARD: _NO_KEY, CommandId.EXPORT_STORY: _NO_KEY},
        {
            CommandId.BACK_UP: _NO_KEY,
            CommandId.RESTORE: _NO_KEY,
            CommandId.MAIL_ACCOUNT: _NO_KEY,
            CommandId.SETTINGS: _NO_KEY,
            CommandId.OPEN_PROFILE: _NO_KEY,
        },
        {CommandId.HOME: "Ctrl+W", CommandId.QUIT: "Ctrl+Q"},
    ],
    "Edit": [
        {CommandId.UNDO: "Ctrl+Z", CommandId.REDO: "Ctrl+Y"},
        {CommandId.SUGGEST_ORDERS: "Ctrl+J"},
    ],
    "View": [
        {CommandId.LARGER_TEXT: "Ctrl++", CommandId.SMALLER_TEXT: "Ctrl+-", CommandId.USUAL_TEXT: "Ctrl+0"},
        {
            **{command_id: str(level) for level, command_id in LEVEL_COMMANDS.items()},
            CommandId.LEVEL_ABOVE: "Page Up",
            CommandId.LEVEL_BELOW: "Page Down",
        },
    ],
    _BOARD_MENU: [
        {
            CommandId.SELECT_NEXT_UNIT: "N",
            CommandId.SELECT_IDLE_UNITS: "A",
            CommandId.NEXT_TARGET: "T",
            CommandId.WAKE: "W",
            CommandId.SEND_IN_HERO: "E",
            CommandId.CHANGE_BREAK_OFF: "B",
            CommandId.CHANGE_LEADER: "L",
            CommandId.TAKE_BACK: "Delete",
            CommandId.MOVE_MARKER: "M",
            CommandId.REMOVE_MARKER: "Delete",
        },
        {
            CommandId.MOVE_CURSOR: "Arrows",
            CommandId.CLICK_AT_CURSOR: "Enter",
            CommandId.SHIFT_CLICK_AT_CURSOR: "Shift+Enter",
        },
        {
            CommandId.STEP_BACK: ",",
            CommandId.STEP_FORWARD: ".",
            CommandId.GO_TO_START: "Home",
            CommandId.GO_TO_PRESENT: "End",
        },
        {CommandId.GO_THROUGH_STORY: "S"},
    ],
    "Game": [
        {CommandId.SIGN: "Ctrl+Enter", CommandId.WHAT_GOOD_SEES: "Ctrl+G", CommandId.DETAILS: "Ctrl+I"},
        {CommandId.RESIGN: _NO_KEY},
    ],
    "Help": [
        {CommandId.GUIDE: "F1", CommandId.RULES: "F2", CommandId.ABOUT: _NO_KEY},
    ],
}
_KEYS_IN_NO_MENU: _Group = {CommandId.REDO: "Ctrl+Shift+Z"}
# A text field has its own use for any other key.
_KEYS_WHILE_TYPING = {"F1", "F2", "F5", "Ctrl+S", "Ctrl+Q", "Ctrl+J", "Ctrl+G", "Ctrl++", "Ctrl+-", "Ctrl+0"}
_SCROLLING_KEYS = ("Home", "End", "Page Up", "Page Down")
_EDITING_EVENTS = {"A": "<<SelectAll>>", "C": "<<Copy>>", "V": "<<Paste>>", "X": "<<Cut>>", "Z": "<<Undo>>"}


def _commands_on_key(key: str) -> list[CommandId]:
    """Returns the commands that have this key. Two may share one, if they never apply on the same screen."""
    groups = [group for menu in _MENUS.values() for group in menu]
    groups.append(_KEYS_IN_NO_MENU)
    return [command_id for group in groups for command_id in group if group[command_id] == key]


class Menus:
    """A `Menus` is the window's menu bar, with the keys of its entries.

    `command_for` returns what a command does just now, or None if it does not apply.
    """

    def __init__(self, app: Shell, command_for: Callable[[CommandId], Command | None]) -> None:
        self._app = app
        self._command_for = command_for
        bar = tk.Menu(app.root)
        for title in _MENUS:
            menu = tk.Menu(bar)
            menu.configure(postcommand=partial(self._fill_menu, menu, title))
            bar.add_cascade(label=title, menu=menu, underline=0)
            self._fill_menu(menu, title)
        app.root.configure(menu=bar)
        self._bind_keys()

    def _fill_menu(self, menu: tk.Menu, title: str) -> None:
        """Makes the menu's entries anew, as they apply just now."""
        menu.delete(0, "end")
        for group in _MENUS[title]:
            command_ids = list(group)
            if title == _BOARD_MENU:  # Its entries differ from screen to screen, so it shows only those that apply.
                command_ids = [command_id for command_id in group if self._command_for(command_id)]
            if command_ids and not _is_empty(menu):
                menu.add_separator()
            for command_id in command_ids:
                self._add_entry(menu, command_id, group[command_id])
        if _is_empty(menu):
            menu.add_command(label="The board's keys are here once a game is open", state="disabled")

    def _add_entry(self, menu: tk.Menu, command_id: CommandId, key: str) -> None:
        label = command_id.label
        if self._app.theme.mac:
            key = key.replace("Ctrl", "Cmd").replace("Enter", "Return")
            if key and not key.startswith(("Cmd", "F")):  # A Mac's menu would take a bare key from a text field.
                label = f"{label} ({key})"
                key = _NO_KEY
        menu.add_command(label=label, accelerator=key, command=partial(self._app.run, command_id))
        if not self._command_for(command_id):
            menu.entryconfigure("end", state="disabled")

    def _bind_keys(self) -> None:
        root = self._app.root
        system = self._app.theme.system
        control = shortcut_modifier(system)
        root.bind("<Key>", partial(self._on_key, ""))
        root.bind(f"<{control}-Key>", partial(self._on_key, "Ctrl+"))
        root.bind(f"<{control}-Shift-Key>", partial(self._on_key, "Ctrl+Shift+"))
        for modifier in SYSTEM_MODIFIERS[system]:  # Tk prefers these closer matches, and leaves the key to the system.
            for sequence in (f"<{modifier}-Key>", f"<{control}-{modifier}-Key>"):
                root.bind(sequence, lambda _: None)
        root.bind_class("Text", f"<{control}-Return>", lambda _: None)  # Signing must not add a line to the comment.
        root.bind("<<NextWindow>>", partial(self._keep_tab_in_dialog, onward=True))
        root.bind("<<PrevWindow>>", partial(self._keep_tab_in_dialog, onward=False))
        root.event_delete("<<LineStart>>", "<Control-a>")  # X11's Emacs habit, where people expect Select All.
        root.event_add("<<SelectAll>>", f"<{control}-a>")

    def _on_key(self, modifiers: _Modifiers, event: "tk.Event[tk.Misc]") -> None:
        """Works out which key was pressed, as the menus write it, and acts on it."""
        widget = event.widget
        name = key_name(event, self._app.theme.system)
        if not isinstance(widget, tk.Misc) or isinstance(widget, tk.Menu):
            return
        if modifiers == "Ctrl+Shift+" and name != "Z":  # Many layouts need Shift for a plus or a digit.
            modifiers = "Ctrl+"
        if modifiers == "Ctrl+" and name in _EDITING_EVENTS and is_other_alphabet(event):
            widget.event_generate(_EDITING_EVENTS[name])  # Tk's own shortcuts know only Latin letters.
        if command := self._command_for_key(modifiers + name, widget):
            command()

    def _command_for_key(self, key: str, widget: tk.Misc) -> Command | None:
        """Returns what the key does while the widget has the keyboard, or None if it is left to the widget."""
        dialogs = self._app.dialogs
        if key == "Escape":
            return dialogs[-1].cancel if dialogs else self._command_for(CommandId.CANCEL)
        if key == "Enter" and isinstance(widget, tk.Text):
            return None
        if key in ("Enter", "Ctrl+Enter") and dialogs:
            return dialogs[-1].default
        if key == "Enter":
            return self._command_for(CommandId.DEFAULT)
        return self._menu_command_for_key(key, widget)

    def _menu_command_for_key(self, key: str, widget: tk.Misc) -> Command | None:
        """Returns the command of the first entry that has this key and applies, unless the widget needs the key."""
        if key in _SCROLLING_KEYS and isinstance(widget, tk.Text | ttk.Treeview):
            return None
        if key not in _KEYS_WHILE_TYPING and is_typing(widget):
            return None
        for command_id in _commands_on_key(key):
            if command := self._command_for(command_id):
                return command
        return None

    def _keep_tab_in_dialog(self, event: "tk.Event[tk.Misc]", onward: bool) -> str:
        """Moves the focus within the open dialog. With no dialog, Tab is left to Tk."""
        return step_focus(event.widget, onward) if self._app.dialogs else ""


def _is_empty(menu: tk.Menu) -> bool:
    return menu.index("end") is None
