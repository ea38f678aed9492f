"""The name of the key that was pressed, as the menus write it, on any keyboard layout; and each system's modifiers."""

import tkinter as tk

# With one of these held, a key is the system's. On Windows, Mod1 and Command would mean Num Lock.
SYSTEM_MODIFIERS = {"aqua": ("Control", "Option"), "win32": ("Alt",), "x11": ("Alt", "Mod4")}

_NAMES = {
    "Return": "Enter",
    "KP_Enter": "Enter",
    "BackSpace": "Delete",
    "Prior": "Page Up",
    "Next": "Page Down",
    "comma": ",",
    "period": ".",
    "plus": "+",
    "equal": "+",  # the same key, without Shift
    "KP_Add": "+",
    "minus": "-",
    "KP_Subtract": "-",
    "KP_0": "0",
}
# By key code: what the key is on an American keyboard.
_X11_PLACES = {
    first + offset: letter
    for first, row in ((24, "QWERTYUIOP"), (38, "ASDFGHJKL"), (52, "ZXCVBNM,."))
    for offset, letter in enumerate(row)
}
_WINDOWS_PLACES = {ord(letter): letter for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} | {188: ",", 190: "."}
_MAC_PLACES = dict(enumerate("ASDFHGZXCV BQWERYT")) | dict(enumerate("OU IP LJ K  , NM.", 31))


def shortcut_modifier(system: str) -> str:
    """Tk's name for what the menus call Ctrl."""
    return "Command" if system == "aqua" else "Control"


def key_name(event: "tk.Event[tk.Misc]", system: str) -> str:
    """A letter comes as a capital, whatever Caps Lock says. `system` is Tk's name for the windowing system."""
    if is_other_alphabet(event):
        if system == "win32":
            return _WINDOWS_PLACES.get(event.keycode, "")
        if system == "aqua":  # Tk keeps the key's own code in the top byte.
            return _MAC_PLACES.get(event.keycode >> 24, "").strip()
        return _X11_PLACES.get(event.keycode, "")
    if len(event.keysym) == 1:
        return event.keysym.upper()
    return _NAMES.get(event.keysym, event.keysym)


def is_other_alphabet(event: "tk.Event[tk.Misc]") -> bool:
    """True of a key that types, say, a Russian or a Greek letter. No shortcut would match it, nor any of Tk's own."""
    is_function_key = 0xFE00 <= event.keysym_num <= 0xFFFF
    return event.keysym == "??" or (event.keysym_num > 0x7F and not is_function_key)
