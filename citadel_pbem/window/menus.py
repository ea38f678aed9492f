"""The menu bar, and every key that it shows, on any keyboard layout."""

import tkinter as tk
from enum import Enum
from functools import partial
from itertools import groupby
from string import ascii_uppercase
from tkinter import ttk
from typing import TYPE_CHECKING

from .theme import system
from .widgets import Command, Event, is_typing, step_focus

if TYPE_CHECKING:
    from .app import App


class Item(Enum):
    """A menu, a group between two of its separators, a label and a key. `App.command_for` says what the item does.

    On a Mac, Ctrl is Cmd. No key has both Ctrl and Shift. Items that never apply together may share a key.
    """

    NEW_GAME = "File", 1, "New game", "Ctrl+N"
    PRACTICE = "File", 1, "Practice", "Ctrl+P"
    OPEN_TURN = "File", 1, "Open turn…", "Ctrl+O"
    OPEN_DOWNLOADS = "File", 1, "Open newest in Downloads", "Ctrl+D"
    PASTE_TURN = "File", 1, "Paste a turn", "Ctrl+V"
    CHECK_MAIL = "File", 1, "Check mail", "F5"
    SAVE_SETUP = "File", 2, "Save set-up…", "Ctrl+S"
    EXPORT_BOARD = "File", 2, "Export board as picture…"
    EXPORT_STORY = "File", 2, "Export story as text…"
    BACK_UP = "File", 3, "Back up…"
    RESTORE = "File", 3, "Restore…"
    MAIL_ACCOUNT = "File", 3, "Mail account…"
    SETTINGS = "File", 3, "Settings…"
    OPEN_PROFILE = "File", 3, "Open another profile…"
    HOME = "File", 4, "Home", "Ctrl+W"
    QUIT = "File", 4, "Quit", "Ctrl+Q"

    UNDO = "Edit", 1, "Undo", "Ctrl+Z"
    REDO = "Edit", 1, "Redo", "Ctrl+Y"
    SUGGEST_ORDERS = "Edit", 2, "Suggest orders", "Ctrl+J"

    LARGER_TEXT = "View", 1, "Larger text", "Ctrl++"
    SMALLER_TEXT = "View", 1, "Smaller text", "Ctrl+-"
    USUAL_TEXT = "View", 1, "Usual text", "Ctrl+0"
    LEVEL_1 = "View", 2, "Level 1", "1"
    LEVEL_2 = "View", 2, "Level 2", "2"
    LEVEL_3 = "View", 2, "Level 3", "3"
    LEVEL_4 = "View", 2, "Level 4", "4"
    LEVEL_5 = "View", 2, "Level 5", "5"
    LEVEL_6 = "View", 2, "Level 6", "6"
    LEVEL_ABOVE = "View", 2, "Level above", "Page Up"
    LEVEL_BELOW = "View", 2, "Level below", "Page Down"

    SELECT_NEXT_UNIT = "Board", 1, "Select the next unit", "N"
    SELECT_IDLE_UNITS = "Board", 1, "Select all idle units", "A"
    NEXT_TARGET = "Board", 1, "Point at the next target", "T"
    WAKE = "Board", 1, "Wake it where it lies", "W"
    SEND_IN_HERO = "Board", 1, "Send in a hero", "E"
    CHANGE_BREAK_OFF = "Board", 1, "Change the break-off", "B"
    CHANGE_LEADER = "Board", 1, "Change the leader", "L"
    TAKE_BACK = "Board", 1, "Take back", "Delete"
    MOVE_MARKER = "Board", 1, "Move the marker to the cursor", "M"
    REMOVE_MARKER = "Board", 1, "Remove the marker", "Delete"
    MOVE_CURSOR = "Board", 2, "Move the cursor", "Arrows"
    CLICK_AT_CURSOR = "Board", 2, "Click at the cursor", "Enter"
    SHIFT_CLICK_AT_CURSOR = "Board", 2, "Shift-click at the cursor", "Shift+Enter"
    STEP_BACK = "Board", 3, "Step back", ","
    STEP_FORWARD = "Board", 3, "Step forward", "."
    GO_TO_START = "Board", 3, "Go to the start", "Home"
    GO_TO_PRESENT = "Board", 3, "Go to the present", "End"
    GO_THROUGH_STORY = "Board", 4, "Go through the story", "S"

    SIGN = "Game", 1, "Sign…", "Ctrl+Enter"
    WHAT_GOOD_SEES = "Game", 1, "What Good sees", "Ctrl+G"
    DETAILS = "Game", 1, "Details…", "Ctrl+I"
    RESIGN = "Game", 2, "Resign…"

    GUIDE = "Help", 1, "Player's guide", "F1"
    RULES = "Help", 1, "Rules", "F2"
    ABOUT = "Help", 1, "About"

    ENTER = "", 0, "what Enter does while no dialog is open"
    ESCAPE = "", 0, "what Escape does then"

    def __init__(self, menu: str, group: int, label: str, key: str = "") -> None:
        self.menu = menu
        self.group = group
        self.label = label
        self.key = key


# A text field has its own use for any other key.
_KEYS_WHILE_TYPING = {"F1", "F2", "F5", "Ctrl+S", "Ctrl+Q", "Ctrl+J", "Ctrl+G", "Ctrl++", "Ctrl+-", "Ctrl+0"}
_EDITING_EVENTS = {"A": "<<SelectAll>>", "C": "<<Copy>>", "V": "<<Paste>>", "X": "<<Cut>>", "Z": "<<Undo>>"}


def add_menus(app: "App") -> None:
    root = app.root
    bar = tk.Menu(root)
    for title in dict.fromkeys(item.menu for item in Item if item.menu):
        menu = tk.Menu(bar)
        menu.configure(postcommand=partial(_fill_menu, app, menu, title))
        bar.add_cascade(label=title, menu=menu, underline=0)
        _fill_menu(app, menu, title)
    root.configure(menu=bar)

    control, *left_to_the_system = modifiers(root)
    root.bind("<Key>", partial(_on_key, app, ""))
    root.bind(f"<{control}-Key>", partial(_on_key, app, "Ctrl+"))
    root.bind(f"<{control}-Shift-Key>", partial(_on_key, app, "Ctrl+Shift+"))
    for modifier in left_to_the_system:  # Tk prefers these closer matches.
        root.bind(f"<{modifier}-Key>", lambda _: None)
        root.bind(f"<{control}-{modifier}-Key>", lambda _: None)
    root.bind_class("Text", f"<{control}-Return>", lambda _: None)  # Signing must not add a line to the comment.
    root.bind("<<NextWindow>>", lambda event: step_focus(event.widget, onward=True) if app.dialogs else "")
    root.bind("<<PrevWindow>>", lambda event: step_focus(event.widget, onward=False) if app.dialogs else "")
    root.event_delete("<<LineStart>>", "<Control-a>")  # X11's Emacs habit, where people expect Select All.
    root.event_add("<<SelectAll>>", f"<{control}-a>")


def _fill_menu(app: "App", menu: tk.Menu, title: str) -> None:
    items = [item for item in Item if item.menu == title]
    if title == "Board":  # Its items differ from screen to screen, so it shows only those that apply.
        items = [item for item in items if app.command_for(item)]
    menu.delete(0, "end")
    for index, (_, group) in enumerate(groupby(items, lambda item: item.group)):
        if index:
            menu.add_separator()
        for item in group:
            label, key = item.label, item.key
            if system(menu) == "aqua":
                key = key.replace("Ctrl", "Cmd").replace("Enter", "Return")
                if key and not key.startswith(("Cmd", "F")):  # A Mac's menu would take a bare key from a text field.
                    label, key = f"{label} ({key})", ""
            menu.add_command(label=label, accelerator=key, command=partial(app.run, item))
            menu.entryconfigure("end", state="normal" if app.command_for(item) else "disabled")
    if not items:
        menu.add_command(label="The board's keys are here once a game is open", state="disabled")


def _on_key(app: "App", held: str, event: Event) -> None:
    widget = event.widget
    if not isinstance(widget, tk.Misc) or isinstance(widget, tk.Menu):
        return
    name = key_name(event, system(widget))
    if held + name == "Ctrl+Shift+Z":
        key = Item.REDO.key
    elif held:  # Many layouts need Shift for a plus or a digit.
        key = f"Ctrl+{name}"
        if name in _EDITING_EVENTS and _is_other_alphabet(event):
            widget.event_generate(_EDITING_EVENTS[name])  # Tk's own shortcuts know only Latin letters.
    else:
        key = name
    if command := _command_for_key(app, key, widget):
        command()


def _command_for_key(app: "App", key: str, widget: tk.Misc) -> Command | None:
    """None if the key is left to the widget that has the keyboard."""
    if key == "Escape":
        return app.dialogs[-1].cancel if app.dialogs else app.command_for(Item.ESCAPE)
    if key == "Enter" and isinstance(widget, tk.Text):
        return None
    if key in ("Enter", "Ctrl+Enter") and app.dialogs:
        return app.dialogs[-1].default
    if key == "Enter":
        return app.command_for(Item.ENTER)
    if key in ("Home", "End", "Page Up", "Page Down") and isinstance(widget, tk.Text | ttk.Treeview):
        return None
    if not key or (key not in _KEYS_WHILE_TYPING and is_typing(widget)):
        return None
    return next(filter(None, (app.command_for(item) for item in Item if item.key == key)), None)


# What each system calls its keys


def modifiers(widget: tk.Misc) -> tuple[str, ...]:
    """Tk's name for what the menus call Ctrl, and then the modifiers with which a key is the system's."""
    names = {
        "aqua": ("Command", "Control", "Option"),
        "win32": ("Control", "Alt"),  # There, Mod1 and Command would mean Num Lock.
        "x11": ("Control", "Alt", "Mod4"),
    }
    return names[system(widget)]


_NAME_OF_KEYSYM = {
    "Return": "Enter",
    "KP_Enter": "Enter",
    "BackSpace": "Delete",
    "Prior": "Page Up",
    "Next": "Page Down",
    "comma": ",",
    "period": ".",
    "plus": "+",
    "equal": "+",  # the same key, without Shift
    "=": "+",  # as Tk 9 names it
    "KP_Add": "+",
    "minus": "-",
    "KP_Subtract": "-",
    "KP_0": "0",
}


def _numbered(first_code: int, keys: str) -> dict[int, str]:
    return {code: key for code, key in enumerate(keys, first_code) if key != " "}


_AMERICAN_KEYS = {  # by system and key code
    "x11": _numbered(24, "QWERTYUIOP") | _numbered(38, "ASDFGHJKL") | _numbered(52, "ZXCVBNM,."),
    "win32": _numbered(ord("A"), ascii_uppercase) | {188: ",", 190: "."},
    "aqua": _numbered(0, "ASDFHGZXCV BQWERYT") | _numbered(31, "OU IP LJ K  , NM."),
}


def key_name(event: Event, system: str) -> str:
    """As the menus write it, whatever Caps Lock says. A Russian or a Greek letter goes by its place on the keyboard."""
    if _is_other_alphabet(event):
        code = event.keycode >> 24 if system == "aqua" else event.keycode
        return _AMERICAN_KEYS[system].get(code, "")
    name = _NAME_OF_KEYSYM.get(event.keysym, event.keysym)
    return name.upper() if len(name) == 1 else name


def _is_other_alphabet(event: Event) -> bool:
    is_function_key = 0xFE00 <= event.keysym_num <= 0xFFFF
    return event.keysym == "??" or (event.keysym_num > 0x7F and not is_function_key)
