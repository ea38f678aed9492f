"""Fitting a window into the part of the screen that the taskbar or the Dock leaves free."""

import ctypes
import sys
import tkinter as tk

_SPI_GETWORKAREA = 0x30
_WS_OVERLAPPEDWINDOW = 0xCF0000


def free_room(window: tk.Tk | tk.Toplevel) -> tuple[int, int, int, int]:
    """The left, the top, the width and the height that the inside of a window may have."""
    if sys.platform == "win32":
        from ctypes.wintypes import RECT

        free, frame = RECT(), RECT()
        ctypes.windll.user32.SystemParametersInfoW(_SPI_GETWORKAREA, 0, ctypes.byref(free), 0)
        ctypes.windll.user32.AdjustWindowRect(ctypes.byref(frame), _WS_OVERLAPPEDWINDOW, True)  # with a menu bar
        across = free.right - free.left - (frame.right - frame.left)
        down = free.bottom - free.top - (frame.bottom - frame.top)
        return free.left, free.top, across, down
    widest, tallest = window.maxsize()  # On a Mac this leaves out the menu bar and the Dock.
    across = min(widest, window.winfo_screenwidth() - window.winfo_pixels("6p"))
    down = min(tallest, window.winfo_screenheight() - window.winfo_pixels("57p"))
    return 0, 0, across, down


def place_window(window: tk.Tk | tk.Toplevel, size: tuple[int, int], least: tuple[int, int] = (1, 1)) -> None:
    """It opens at `size`, and can be shrunk to `least`, or at less where the screen has no more room."""
    left, top, across, down = free_room(window)
    # Left to itself, Windows steps each new window further down, and a window that grows runs off any screen.
    is_new = not window.winfo_ismapped()
    grows = min(size[0], across) > window.winfo_width() or min(size[1], down) > window.winfo_height()
    if (is_new and sys.platform == "win32") or (not is_new and grows):
        window.geometry(f"+{left + max(0, across - size[0]) // 2}+{top + max(0, down - size[1]) // 2}")
    window.minsize(min(least[0], across), min(least[1], down))
    window.geometry(f"{min(size[0], across)}x{min(size[1], down)}")
