"""This module holds the window's colours, fonts and sizes. Sizes follow the font, so a dense screen stays sharp."""

import io
import tkinter as tk
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any, Literal, NamedTuple

from PIL import Image

from ...picture.pen import GOLD, INK, IVORY, MIST, NIGHT, SECRET, STONE

FontSpec = tuple[str, int, str]  # the family, the size in points, and the weight
Tone = Literal["good", "warn", "bad"]  # of a message, which gives it its colours


class Colours(NamedTuple):
    """`Colours` are a background, and the colour of the words on it."""

    background: str
    foreground: str


class _ButtonColours(NamedTuple):
    """`_ButtonColours` are the colours of one kind of button."""

    background: str
    foreground: str
    hovered: str  # the background under the pointer
    border: str
    disabled: str  # the background when it is greyed out


PAPER = "#f6f1e5"
WHITE = "#fffdf8"
EDGE = "#c2b69c"
QUIET = "#655f58"
ALARM = "#a3162a"
CHOSEN = "#e9defa"
TONES: dict[Tone, Colours] = {
    "good": Colours("#dcefd9", "#17491b"),
    "warn": Colours("#fdebc0", "#5c3d00"),
    "bad": Colours("#fadadd", "#7d0f1f"),
}
USUAL_SIZE = 100
TEXT_SIZES = (80, 90, USUAL_SIZE, 110, 120, 130, 150, 170, 200)  # per cent

_PLAIN_BUTTON = _ButtonColours(WHITE, INK, hovered="#efe6d2", border=EDGE, disabled=PAPER)
_MAIN_BUTTON = _ButtonColours(SECRET, IVORY, hovered="#6f4aa8", border=SECRET, disabled="#ddd6c8")
_NIGHT_BUTTON = _ButtonColours(STONE, IVORY, hovered="#4a5064", border=STONE, disabled=NIGHT)
_GOLD_BUTTON = _ButtonColours(GOLD, INK, hovered="#ffcb57", border=GOLD, disabled=NIGHT)
_MENU_OPTIONS = {
    "background": WHITE,
    "foreground": INK,
    "activeBackground": SECRET,
    "activeForeground": IVORY,
    "relief": "flat",
    "activeBorderWidth": 0,
    "tearOff": 0,
}


def _points_for_mac(points: float, dots_to_an_inch: float) -> float:
    """Returns the size of font that looks on a Mac as `points` does elsewhere.

    On a Mac, Tk 8.6 takes an inch for 72 dots. Tk 9 takes it for 96, as other systems do.
    """
    return points * 96 / dots_to_an_inch


def _density_for(line_height: int) -> float:
    """Returns how many times denser than usual a screen is, from the height of a line of text on it.

    A line is 16 pixels high on a usual screen. The result is in whole quarters, and at least 1.
    """
    quarters = int(line_height / 4 + 0.3)
    return max(1.0, quarters / 4)


class Theme:
    """A `Theme` holds one window's fonts and scale, and gives its ttk widgets their styles.

    `size` is the size of text in per cent, and `line` is the height of a line of text in pixels.
    """

    def __init__(self, root: tk.Tk) -> None:
        self.root = root
        self.system = str(root.tk.call("tk", "windowingsystem"))
        self._family = tkfont.nametofont("TkDefaultFont", root).actual("family")
        usual_font = tkfont.Font(root, self._font(10, USUAL_SIZE))
        self.density = _density_for(usual_font.metrics("linespace"))
        self.resize(USUAL_SIZE)

    @property
    def mac(self) -> bool:
        return self.system == "aqua"

    def resize(self, size: int) -> None:
        """Sets the size of text, in per cent. Widgets that exist keep their old measures, and must be made again."""
        self.size = size
        self.scale = self.density * size / USUAL_SIZE
        self.text = self._font(10, size)
        self.bold = self._font(10, size, "bold")
        self.small = self._font(9, size)
        self.heading = self._font(12, size, "bold")
        self.title = self._font(18, size, "bold")
        _, text_points, _ = self.text
        for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont", "TkHeadingFont"):
            tkfont.nametofont(name, self.root).configure(size=text_points)
        self.line = tkfont.Font(self.root, self.text).metrics("linespace")

        style = ttk.Style(self.root)
        self._style_defaults(style)
        self._style_buttons(style)
        self._style_labels(style)
        self._style_fault_panel(style)
        self._style_fields(style)
        self._style_tables_and_bars(style)

    def _font(self, points: int, size: int, weight: str = "normal") -> FontSpec:
        """Returns the font that has so many points at the usual size of text, scaled to `size` per cent."""
        scaled_points = points * size / USUAL_SIZE
        if self.mac:
            scaled_points = _points_for_mac(scaled_points, self.root.winfo_fpixels("1i"))
        return self._family, round(scaled_points), weight

    def square_font(self) -> FontSpec:
        """Returns the font in which a square is written. In it, I is not l or 1, and O is not 0."""
        family = tkfont.nametofont("TkFixedFont", self.root).actual("family")
        _, points, _ = self.text
        return family, points, "bold"

    def px(self, length: float) -> int:
        """Returns the pixels for a length that is given for a usual screen, at the usual size of text."""
        return round(length * self.scale)

    def photo(self, image: Image.Image) -> tk.PhotoImage:
        """Returns the image in Tk's form. The caller must keep the result for as long as it is shown.

        It does without PIL.ImageTk, which some Python builds lack.
        """
        file = io.BytesIO()
        image.save(file, "PNG" if image.mode == "RGBA" else "PPM")
        return tk.PhotoImage(master=self.root, data=file.getvalue())

    def _style_defaults(self, style: ttk.Style) -> None:
        """Styles the window, its menus, and whatever has no style of its own."""
        style.theme_use("clam")
        self.root.configure(background=PAPER)
        self.root.option_add("*Canvas.foreground", INK)  # Tk's file dialog on X11 would take a dark theme's white.
        for option, value in _MENU_OPTIONS.items():
            self.root.option_add(f"*Menu.{option}", value)
        style.configure(".", background=PAPER, foreground=INK, font=self.text, bordercolor=EDGE, focuscolor=SECRET)
        style.configure(".", lightcolor=PAPER, darkcolor=PAPER, troughcolor=PAPER, selectbackground=SECRET)
        style.map(".", background=[], foreground=[("disabled", "#a39c90")])

    def _style_buttons(self, style: ttk.Style) -> None:
        px = self.px
        roomy = (px(14), px(7))
        _style_button(style, "TButton", _PLAIN_BUTTON, padding=(px(9), px(4)), width=0)
        _style_button(style, "TMenubutton", _PLAIN_BUTTON, padding=(px(7), px(5)), width=0, arrowsize=px(4))
        _style_button(style, "Main.TButton", _MAIN_BUTTON, font=self.bold, padding=roomy)
        _style_button(style, "Night.TButton", _NIGHT_BUTTON)
        _style_button(style, "Side.TButton", _NIGHT_BUTTON, padding=roomy, anchor="w")
        _style_button(style, "Gold.TButton", _GOLD_BUTTON, font=self.bold, padding=roomy, anchor="w")
        _style_button(style, "Toolbutton", _PLAIN_BUTTON, padding=(px(6), px(3)), relief="raised")
        style.map("Toolbutton", relief=[])
        style.configure("Small.TButton", font=self.small, padding=(px(5), px(4)))
        style.configure("Small.Toolbutton", font=self.small, padding=(px(3), px(2)))

    def _style_labels(self, style: ttk.Style) -> None:
        px = self.px
        style.configure("Night.TFrame", background=NIGHT)
        style.configure("Night.TLabel", background=NIGHT, foreground=MIST)
        style.configure("NightSmall.TLabel", background=NIGHT, foreground=IVORY, font=self.small, padding=0)
        style.configure("NightHeading.TLabel", background=NIGHT, foreground=IVORY, font=self.heading, padding=0)
        result_font = self._font(28, self.size, "bold")
        style.configure("Result.TLabel", background=NIGHT, foreground=GOLD, font=result_font)
        style.configure("Title.TLabel", font=self.title)
        style.configure("Heading.TLabel", font=self.heading)
        style.configure("Bold.TLabel", font=self.bold)
        style.configure("Quiet.TLabel", foreground=QUIET, font=self.small)
        style.configure("Small.TLabel", font=self.small)
        warn = TONES["warn"]
        style.configure("Hint.TLabel", background=warn.background, foreground=warn.foreground, padding=(px(12), 0))
        for tone, (background, foreground) in TONES.items():
            style.configure(f"{tone}.TLabel", background=background, foreground=foreground, padding=(px(12), px(6)))

    def _style_fault_panel(self, style: ttk.Style) -> None:
        bad = TONES["bad"]
        style.configure("Fault.TFrame", background=bad.background)
        fonts = {"Fault": self.text, "FaultHeading": self.heading, "FaultLink": (*self.bold, "underline")}
        for name, font in fonts.items():
            style.configure(f"{name}.TLabel", background=bad.background, foreground=bad.foreground, font=font)
        style.map("FaultLink.TLabel", background=[("focus", WHITE)])

    def _style_fields(self, style: ttk.Style) -> None:
        px = self.px
        for name in ("TCheckbutton", "TRadiobutton"):
            style.configure(name, indicatorsize=px(13), indicatormargin=(0, 0, px(6), 0), indicatorbackground=WHITE)
            style.map(name, background=[])
        style.configure("Heading.TRadiobutton", font=self.heading)
        style.configure("Night.TCheckbutton", background=NIGHT, foreground=IVORY, focuscolor=IVORY)
        for name in ("TEntry", "TSpinbox", "TCombobox"):
            style.configure(name, fieldbackground=WHITE, padding=px(3), arrowsize=px(12))
            style.map(name, bordercolor=[("focus", SECRET)], fieldbackground=[("readonly", WHITE)])
        style.map("TCombobox", foreground=[])

    def _style_tables_and_bars(self, style: ttk.Style) -> None:
        px = self.px
        style.configure("Treeview", background=WHITE, fieldbackground=WHITE, rowheight=self.line + px(4))
        style.map("Treeview", background=[("selected", "#e2d5f6")], foreground=[("selected", INK)])
        style.layout("Treeview.Item", [("Treeitem.image", {"side": "left"})])  # No list of ours folds.
        style.configure("Roomy.Treeview", rowheight=self.line + px(18))
        style.configure("Treeview.Heading", background=PAPER, foreground=QUIET, font=self.small, relief="flat")
        style.configure("Treeview.Heading", padding=(px(3), px(1)))
        style.configure("TScrollbar", background=EDGE, bordercolor=PAPER, arrowsize=px(11), gripcount=0, gripsize=0)
        style.map("TScrollbar", background=[("disabled", PAPER)], arrowcolor=[("disabled", PAPER)])
        style.configure("TProgressbar", background=SECRET)


def _style_button(style: ttk.Style, name: str, colours: _ButtonColours, **options: Any) -> None:
    """Defines the style of a flat button, with any further ttk `options`."""
    fill = colours.background
    style.configure(name, background=fill, lightcolor=fill, darkcolor=fill, bordercolor=colours.border)
    style.configure(name, foreground=colours.foreground, focuscolor=colours.foreground, **options)
    fills = [("disabled", colours.disabled), ("selected", CHOSEN), ("active", colours.hovered)]
    style.map(name, background=fills, lightcolor=fills, darkcolor=fills)
    style.map(name, bordercolor=[("selected", SECRET)], foreground=[("disabled", "#8f8a84")])
