"""This module names a pressed key as the menus write it, on any keyboard layout, and knows each system's modifiers.

A `system` is Tk's name for the windowing system: "aqua", "win32" or "x11".
"""

import tkinter as tk
from string import ascii_uppercase

# With one of these held, a key is the system's. On Windows, Mod1 and Command would mean Num Lock.
SYSTEM_MODIFIERS = {"aqua": ("Control", "Option"), "win32": ("Alt",), "x11": ("Alt", "Mod4")}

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
_LAST_ASCII_KEYSYM = 0x7F
_FUNCTION_KEYSYMS = range(0xFE00, 0x10000)
_UNKNOWN_KEYSYM = "??"


def _keys_from(first_code: int, keys: str) -> dict[int, str]:
    """Numbers the keys in order from `first_code`. A space stands for a code that is left out."""
    return {code: key for code, key in enumerate(keys, first_code) if key != " "}


# These say, by key code, what the key is on an American keyboard.
_X11_KEYS = _keys_from(24, "QWERTYUIOP") | _keys_from(38, "ASDFGHJKL") | _keys_from(52, "ZXCVBNM,.")
_WINDOWS_KEYS = _keys_from(ord("A"), ascii_uppercase) | {188: ",", 190: "."}
_MAC_KEYS = _keys_from(0, "ASDFHGZXCV BQWERYT") | _keys_from(31, "OU IP LJ K  , NM.")


def shortcut_modifier(system: str) -> str:
    """Returns Tk's name for the modifier that the menus call Ctrl."""
    return "Command" if system == "aqua" else "Control"


def key_name(event: "tk.Event[tk.Misc]", system: str) -> str:
    """Returns the menus' name for the pressed key. A letter comes as a capital, whatever Caps Lock says."""
    if is_other_alphabet(event):
        return _american_key(event.keycode, system)
    name = _NAME_OF_KEYSYM.get(event.keysym, event.keysym)
    return name.upper() if len(name) == 1 else name


def _american_key(keycode: int, system: str) -> str:
    """Returns the letter, comma or full stop that an American keyboard has in that place, or an empty string."""
    if system == "win32":
        return _WINDOWS_KEYS.get(keycode, "")
    if system == "aqua":  # Tk keeps the key's own code in the top byte.
        return _MAC_KEYS.get(keycode >> 24, "")
    return _X11_KEYS.get(keycode, "")


def is_other_alphabet(event: "tk.Event[tk.Misc]") -> bool:
    """Returns whether the key types something beyond ASCII, such as a Russian or a Greek letter.

    No shortcut would match such a key, nor any of Tk's own.
    """
    if event.keysym == _UNKNOWN_KEYSYM:
        return True
    return event.keysym_num > _LAST_ASCII_KEYSYM and event.keysym_num not in _FUNCTION_KEYSYMS
