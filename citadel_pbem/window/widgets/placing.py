"""This module fits a window into the part of the screen that the taskbar or the Dock leaves free."""

import ctypes
import sys
import tkinter as tk
from typing import NamedTuple

_SPI_GETWORKAREA = 0x30
_WS_OVERLAPPEDWINDOW = 0xCF0000


class ScreenArea(NamedTuple):
    """A `ScreenArea` is a rectangle of the screen, in pixels."""

    left: int
    top: int
    width: int
    height: int


def free_room(window: tk.Tk | tk.Toplevel) -> ScreenArea:
    """Returns where the free part of the screen starts, and how large the inside of a window may be there."""
    if sys.platform == "win32":
        from ctypes.wintypes import RECT

        work_area = RECT()
        ctypes.windll.user32.SystemParametersInfoW(_SPI_GETWORKAREA, 0, ctypes.byref(work_area), 0)
        border = RECT()
        ctypes.windll.user32.AdjustWindowRect(ctypes.byref(border), _WS_OVERLAPPEDWINDOW, True)  # with a menu bar
        width = work_area.right - work_area.left - (border.right - border.left)
        height = work_area.bottom - work_area.top - (border.bottom - border.top)
        return ScreenArea(work_area.left, work_area.top, width, height)
    widest, tallest = window.maxsize()  # On a Mac this leaves out the menu bar and the Dock.
    width = min(widest, window.winfo_screenwidth() - window.winfo_pixels("6p"))
    height = min(tallest, window.winfo_screenheight() - window.winfo_pixels("57p"))
    return ScreenArea(0, 0, width, height)


def place_window(window: tk.Tk | tk.Toplevel, size: tuple[int, int], least: tuple[int, int] = (1, 1)) -> None:
    """Gives the window that size, and lets the player shrink it to `least`. Both are cut to the screen's free room."""
    room = free_room(window)
    wanted_width, wanted_height = size
    width = min(wanted_width, room.width)
    height = min(wanted_height, room.height)
    if _needs_centring(window, width, height):
        left = room.left + (room.width - width) // 2
        top = room.top + (room.height - height) // 2
        window.geometry(f"+{left}+{top}")
    least_width, least_height = least
    window.minsize(min(least_width, room.width), min(least_height, room.height))
    window.geometry(f"{width}x{height}")


def _needs_centring(window: tk.Tk | tk.Toplevel, width: int, height: int) -> bool:
    """Returns whether the window could run off the screen at that size, if it were left where it is."""
    if not window.winfo_ismapped():
        return sys.platform == "win32"  # Left to itself, Windows steps each new window further down.
    return width > window.winfo_width() or height > window.winfo_height()
