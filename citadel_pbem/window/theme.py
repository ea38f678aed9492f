"""Colours, fonts and sizes, and how much room the screen has. Sizes follow the font, so a dense screen stays sharp."""

import ctypes
import sys
import tkinter as tk
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any, Literal

from ..picture import GOLD, INK, IVORY, MIST, NIGHT, SECRET, STONE
from ..picture.pen import cut_to_fit

Tone = Literal["good", "warn", "bad"]

PAPER = "#f6f1e5"
WHITE = "#fffdf8"
EDGE = "#c2b69c"
QUIET = "#655f58"
ALARM = "#a3162a"
CHOSEN = "#e9defa"
TONES: dict[Tone, dict[str, Any]] = {
    "good": {"background": "#dcefd9", "foreground": "#17491b"},
    "warn": {"background": "#fdebc0", "foreground": "#5c3d00"},
    "bad": {"background": "#fadadd", "foreground": "#7d0f1f"},
}

_FONTS = {  # by Tk's name for each, the points at the usual size of text, and the weight
    "Plain": (10, "normal"),
    "Bold": (10, "bold"),
    "Link": (10, "bold"),
    "Square": (10, "bold"),  # Its I is not l or 1, and its O is not 0.
    "Small": (9, "normal"),
    "SmallBold": (9, "bold"),
    "Heading": (12, "bold"),
    "Title": (18, "bold"),
    "Result": (28, "bold"),
}
USUAL_SIZE = 100  # per cent

_scale = 1.0  # A process has one window.


def px(length: float) -> int:
    """The pixels for a length that is given for a usual screen, at the usual size of text."""
    return round(length * _scale)


def system(widget: tk.Misc) -> str:
    """It is "aqua", "win32" or "x11"."""
    return str(widget.tk.call("tk", "windowingsystem"))


def line_height(widget: tk.Misc, font: Any = "Plain") -> int:
    return int(widget.tk.call("font", "metrics", font, "-linespace"))


def text_width(widget: tk.Misc, text: str, font: str) -> int:
    return int(widget.tk.call("font", "measure", font, "-displayof", ".", text))


def fitted(widget: tk.Misc, text: str, room: float, font: str) -> str:
    """The text, cut short with an ellipsis if it is wider than `room`."""
    return cut_to_fit(text, room, lambda part: text_width(widget, part, font))


# The size of text


def _points(root: tk.Tk, points: float) -> int:
    if system(root) == "aqua":  # There Tk 8.6 takes an inch for 72 dots, and Tk 9 for 96, as other systems do.
        points *= 96 / root.winfo_fpixels("1i")
    return round(points)


def _family(root: tk.Tk, font: str) -> str:
    return tkfont.nametofont(font, root).actual("family")


def _density(root: tk.Tk) -> float:
    """How many times denser than usual the screen is, in whole quarters. On a usual one, a line is 16 pixels high."""
    line = line_height(root, (_family(root, "TkDefaultFont"), _points(root, 10)))
    return max(1.0, int(line / 4 + 0.3) / 4)


def sizes_that_fit(root: tk.Tk) -> list[int]:
    _, _, width, height = _free_room(root)
    largest = USUAL_SIZE * min(width / 820, height / 520) / _density(root)  # With less, a game's buttons would not fit.
    return [size for size in (80, 90, 100, 110, 120, 130, 150, 170, 200) if size <= max(largest, USUAL_SIZE)]


def use_text_size(root: tk.Tk, size: int) -> None:
    """Sets up the fonts and the styles. Widgets that exist keep their old margins, and must be made again."""
    global _scale
    _scale = _density(root) * size / USUAL_SIZE
    for name, (points, weight) in _FONTS.items():
        if name not in tkfont.names(root):
            family = _family(root, "TkFixedFont" if name == "Square" else "TkDefaultFont")
            root.tk.call("font", "create", name, "-family", family, "-weight", weight, "-underline", name == "Link")
        tkfont.nametofont(name, root).configure(size=_points(root, points * size / USUAL_SIZE))
    for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont", "TkHeadingFont"):
        tkfont.nametofont(name, root).configure(size=_points(root, 10 * size / USUAL_SIZE))

    style = ttk.Style(root)
    style.theme_use("clam")
    style.configure(".", background=PAPER, foreground=INK, font="Plain", bordercolor=EDGE, focuscolor=SECRET)
    style.configure(".", lightcolor=PAPER, darkcolor=PAPER, troughcolor=PAPER, selectbackground=SECRET)
    style.map(".", background=[], foreground=[("disabled", "#a39c90")])
    _style_buttons(style)
    _style_labels(style)
    _style_fields_and_tables(style, line_height(root))

    root.configure(background=PAPER)
    root.option_add("*Canvas.foreground", INK)  # Tk's file dialog on X11 would take a dark theme's white.
    menu_colours = {"background": WHITE, "foreground": INK, "activeBackground": SECRET, "activeForeground": IVORY}
    for option, value in (menu_colours | {"relief": "flat", "activeBorderWidth": "0", "tearOff": "0"}).items():
        root.option_add(f"*Menu.{option}", value)


# The styles


def _style_buttons(style: ttk.Style) -> None:
    def flat(name: str, colours: tuple[str, ...], **options: Any) -> None:
        fill, words, hovered, border, disabled = colours
        style.configure(name, background=fill, lightcolor=fill, darkcolor=fill, bordercolor=border)
        style.configure(name, foreground=words, focuscolor=words, **options)
        fills = [("disabled", disabled), ("selected", CHOSEN), ("active", hovered)]
        style.map(name, background=fills, lightcolor=fills, darkcolor=fills)
        style.map(name, bordercolor=[("selected", SECRET)], foreground=[("disabled", "#8f8a84")])

    plain = (WHITE, INK, "#efe6d2", EDGE, PAPER)
    night = (STONE, IVORY, "#4a5064", STONE, NIGHT)
    roomy = (px(14), px(7))
    flat("TButton", plain, padding=(px(9), px(4)), width=0)
    flat("TMenubutton", plain, padding=(px(7), px(5)), width=0, arrowsize=px(4))
    flat("Main.TButton", (SECRET, IVORY, "#6f4aa8", SECRET, "#ddd6c8"), font="Bold", padding=roomy)
    flat("Night.TButton", night)
    flat("Side.TButton", night, padding=roomy, anchor="w")
    flat("Gold.TButton", (GOLD, INK, "#ffcb57", GOLD, NIGHT), font="Bold", padding=roomy, anchor="w")
    flat("Toolbutton", plain, padding=(px(6), px(3)), relief="raised")
    style.map("Toolbutton", relief=[])
    style.configure("Small.TButton", font="Small", padding=(px(5), px(4)))
    style.configure("Small.Toolbutton", font="Small", padding=(px(3), px(2)))


def _style_labels(style: ttk.Style) -> None:
    for font in ("Title", "Heading", "Bold", "Small"):
        style.configure(f"{font}.TLabel", font=font)
    for tone, colours in TONES.items():
        style.configure(f"{tone}.TLabel", padding=(px(12), px(6)), **colours)
    style.configure("Quiet.TLabel", foreground=QUIET, font="Small")
    style.configure("Hint.TLabel", padding=(px(12), 0), **TONES["warn"])
    style.configure("Night.TFrame", background=NIGHT)
    style.configure("Night.TLabel", background=NIGHT, foreground=MIST)
    style.configure("NightSmall.TLabel", background=NIGHT, foreground=IVORY, font="Small", padding=0)
    style.configure("NightHeading.TLabel", background=NIGHT, foreground=IVORY, font="Heading", padding=0)
    style.configure("Result.TLabel", background=NIGHT, foreground=GOLD, font="Result")
    style.configure("Fault.TFrame", background=TONES["bad"]["background"])
    for font in ("Plain", "Heading", "Link"):
        style.configure(f"Fault{font}.TLabel", font=font, **TONES["bad"])
    style.map("FaultLink.TLabel", background=[("focus", WHITE)])


def _style_fields_and_tables(style: ttk.Style, line: int) -> None:
    for name in ("TCheckbutton", "TRadiobutton"):
        style.configure(name, indicatorsize=px(13), indicatormargin=(0, 0, px(6), 0), indicatorbackground=WHITE)
        style.map(name, background=[])
    style.configure("Heading.TRadiobutton", font="Heading")
    style.configure("Night.TCheckbutton", background=NIGHT, foreground=IVORY, focuscolor=IVORY)
    for name in ("TEntry", "TSpinbox", "TCombobox"):
        style.configure(name, fieldbackground=WHITE, padding=px(3), arrowsize=px(12))
        style.map(name, bordercolor=[("focus", SECRET)], fieldbackground=[("readonly", WHITE)])
    style.map("TCombobox", foreground=[])
    style.configure("Treeview", background=WHITE, fieldbackground=WHITE, rowheight=line + px(4))
    style.map("Treeview", background=[("selected", "#e2d5f6")], foreground=[("selected", INK)])
    style.layout("Treeview.Item", [("Treeitem.image", {"side": "left"})])  # No list of ours folds.
    style.configure("Roomy.Treeview", rowheight=line + px(18))
    style.configure("Treeview.Heading", background=PAPER, foreground=QUIET, font="Small", relief="flat")
    style.configure("Treeview.Heading", padding=(px(3), px(1)))
    style.configure("TScrollbar", background=EDGE, bordercolor=PAPER, arrowsize=px(11), gripcount=0, gripsize=0)
    style.map("TScrollbar", background=[("disabled", PAPER)], arrowcolor=[("disabled", PAPER)])
    style.configure("TProgressbar", background=SECRET)


# The room that the taskbar or the Dock leaves free


def _free_room(window: tk.Tk | tk.Toplevel) -> tuple[int, int, int, int]:
    """The left and top of that room, and how wide and tall the inside of a window may be there."""
    if sys.platform == "win32":
        from ctypes.wintypes import RECT

        area = RECT()
        border = RECT()
        ctypes.windll.user32.SystemParametersInfoW(0x30, 0, ctypes.byref(area), 0)  # SPI_GETWORKAREA
        ctypes.windll.user32.AdjustWindowRect(ctypes.byref(border), 0xCF0000, True)  # WS_OVERLAPPEDWINDOW, with a menu
        width = area.right - area.left - (border.right - border.left)
        height = area.bottom - area.top - (border.bottom - border.top)
        return area.left, area.top, width, height
    widest, tallest = window.maxsize()  # On a Mac this leaves out the menu bar and the Dock.
    width = min(widest, window.winfo_screenwidth() - window.winfo_pixels("6p"))
    height = min(tallest, window.winfo_screenheight() - window.winfo_pixels("57p"))
    return 0, 0, width, height


def place_window(window: tk.Tk | tk.Toplevel, width: int, height: int, least: tuple[int, int] = (1, 1)) -> None:
    """Gives the window that size, and lets the player shrink it to `least`. Both are cut to the free room."""
    left, top, room_width, room_height = _free_room(window)
    width = min(width, room_width)
    height = min(height, room_height)
    if window.winfo_ismapped():
        could_run_off = width > window.winfo_width() or height > window.winfo_height()
    else:
        could_run_off = sys.platform == "win32"  # Left to itself, Windows steps each new window further down.
    if could_run_off:
        window.geometry(f"+{left + (room_width - width) // 2}+{top + (room_height - height) // 2}")
    window.minsize(min(least[0], room_width), min(least[1], room_height))
    window.geometry(f"{width}x{height}")
