"""Colours, fonts and sizes. Sizes follow the font, so a dense screen gets a sharp window."""

import io
import tkinter as tk
from tkinter import font as tkfont
from tkinter import ttk
from typing import Any

from PIL import Image

from ...picture.style import GOLD, INK, IVORY, MIST, NIGHT, SECRET, STONE

PAPER = "#f6f1e5"
WHITE = "#fffdf8"
EDGE = "#c2b69c"
QUIET = "#655f58"
ALARM = "#a3162a"
TONES = {"good": ("#dcefd9", "#17491b"), "warn": ("#fdebc0", "#5c3d00"), "bad": ("#fadadd", "#7d0f1f")}
USUAL_SIZE = 100
TEXT_SIZES = (80, 90, USUAL_SIZE, 110, 120, 130, 150, 170, 200)  # per cent


def points_for_mac(points: float, dots_to_an_inch: float) -> float:
    """On a Mac, Tk 8.6 takes an inch for 72 dots. Tk 9 takes it for 96, as other systems do."""
    return points * 96 / dots_to_an_inch


class Theme:
    def __init__(self, root: tk.Tk) -> None:
        self.root = root
        self.system = str(root.tk.call("tk", "windowingsystem"))
        self._family = tkfont.nametofont("TkDefaultFont", root).actual("family")
        usual_line = tkfont.Font(root, self._font(10, USUAL_SIZE)).metrics("linespace")
        self.density = max(1.0, int(usual_line / 4 + 0.3) / 4)
        self.resize(USUAL_SIZE)

    @property
    def mac(self) -> bool:
        return self.system == "aqua"

    def resize(self, size: int) -> None:
        """Widgets that were made before keep their old measures, and must be made again."""
        self.size = size
        self.scale = self.density * size / USUAL_SIZE
        self.text = self._font(10, size)
        self.bold = self._font(10, size, "bold")
        self.small = self._font(9, size)
        self.heading = self._font(12, size, "bold")
        self.title = self._font(18, size, "bold")
        for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont", "TkHeadingFont"):
            tkfont.nametofont(name, self.root).configure(size=self.text[1])
        self.line = tkfont.Font(self.root, self.text).metrics("linespace")
        self._style()

    def _font(self, points: int, size: int, weight: str = "normal") -> tuple[str, int, str]:
        sized = points * size / USUAL_SIZE
        if self.mac:
            sized = points_for_mac(sized, self.root.winfo_fpixels("1i"))
        return self._family, round(sized), weight

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def photo(self, image: Image.Image) -> tk.PhotoImage:
        """Without PIL.ImageTk, which some Python builds lack. The caller must keep the result."""
        file = io.BytesIO()
        image.save(file, "PNG" if image.mode == "RGBA" else "PPM")
        return tk.PhotoImage(master=self.root, data=file.getvalue())

    def _style(self) -> None:
        px, style = self.px, ttk.Style(self.root)
        style.theme_use("clam")
        self.root.configure(background=PAPER)
        menu = {"background": WHITE, "foreground": INK, "activeBackground": SECRET, "activeForeground": IVORY}
        for option, value in (menu | {"relief": "flat", "activeBorderWidth": 0, "tearOff": 0}).items():
            self.root.option_add(f"*Menu.{option}", value)
        style.configure(".", background=PAPER, foreground=INK, font=self.text, bordercolor=EDGE, focuscolor=SECRET)
        style.configure(".", lightcolor=PAPER, darkcolor=PAPER, troughcolor=PAPER, selectbackground=SECRET)
        style.map(".", background=[], foreground=[("disabled", "#a39c90")])

        def button(name: str, fill: str, words: str, hover: str, edge: str, dull: str, **more: Any) -> None:
            colours: dict[str, Any] = {"background": fill, "lightcolor": fill, "darkcolor": fill}
            style.configure(name, foreground=words, bordercolor=edge, focuscolor=words, **colours, **more)
            states = [("disabled", dull), ("selected", "#e9defa"), ("active", hover)]
            style.map(name, background=states, lightcolor=states, darkcolor=states)
            style.map(name, bordercolor=[("selected", SECRET)], foreground=[("disabled", "#8f8a84")])

        button("TButton", WHITE, INK, "#efe6d2", EDGE, PAPER, padding=(px(9), px(4)), width=0)
        button(
            "TMenubutton",
            WHITE,
            INK,
            "#efe6d2",
            EDGE,
            PAPER,
            padding=(px(7), px(5)),
            width=0,
            arrowsize=px(4),
        )
        button(
            "Main.TButton",
            SECRET,
            IVORY,
            "#6f4aa8",
            SECRET,
            "#ddd6c8",
            font=self.bold,
            padding=(px(14), px(7)),
        )
        button("Night.TButton", STONE, IVORY, "#4a5064", STONE, NIGHT)
        button("Side.TButton", STONE, IVORY, "#4a5064", STONE, NIGHT, padding=(px(14), px(7)), anchor="w")
        button(
            "Gold.TButton",
            GOLD,
            INK,
            "#ffcb57",
            GOLD,
            NIGHT,
            font=self.bold,
            padding=(px(14), px(7)),
            anchor="w",
        )
        button("Toolbutton", WHITE, INK, "#efe6d2", EDGE, PAPER, padding=(px(6), px(3)), relief="raised")
        style.map("Toolbutton", relief=[])
        style.configure("Small.TButton", font=self.small, padding=(px(5), px(4)))
        style.configure("Small.Toolbutton", font=self.small, padding=(px(3), px(2)))

        style.configure("Night.TFrame", background=NIGHT)
        style.configure("Night.TLabel", background=NIGHT, foreground=MIST)
        style.configure("NightSmall.TLabel", background=NIGHT, foreground=IVORY, font=self.small, padding=0)
        style.configure("NightHeading.TLabel", background=NIGHT, foreground=IVORY, font=self.heading, padding=0)
        style.configure("Title.TLabel", font=self.title)
        style.configure("Heading.TLabel", font=self.heading)
        style.configure("Bold.TLabel", font=self.bold)
        style.configure("Quiet.TLabel", foreground=QUIET, font=self.small)
        style.configure("Small.TLabel", font=self.small)
        style.configure("Hint.TLabel", background=TONES["warn"][0], foreground=TONES["warn"][1], padding=(px(12), 0))
        fault_ground, fault_words = TONES["bad"]
        style.configure("Fault.TFrame", background=fault_ground)
        for name, font in (
            ("Fault", self.text),
            ("FaultHeading", self.heading),
            ("FaultLink", (*self.bold, "underline")),
        ):
            style.configure(f"{name}.TLabel", background=fault_ground, foreground=fault_words, font=font)
        style.map("FaultLink.TLabel", background=[("focus", WHITE)])
        for tone, (back, words) in TONES.items():
            style.configure(f"{tone}.TLabel", background=back, foreground=words, padding=(px(12), px(6)))
        for name in ("TCheckbutton", "TRadiobutton"):
            style.configure(name, indicatorsize=px(13), indicatormargin=(0, 0, px(6), 0), indicatorbackground=WHITE)
            style.map(name, background=[])
        style.configure("Heading.TRadiobutton", font=self.heading)
        style.configure("Night.TCheckbutton", background=NIGHT, foreground=IVORY, focuscolor=IVORY)
        for name in ("TEntry", "TSpinbox", "TCombobox"):
            style.configure(name, fieldbackground=WHITE, padding=px(3), arrowsize=px(12))
            style.map(name, bordercolor=[("focus", SECRET)], fieldbackground=[("readonly", WHITE)])
        style.map("TCombobox", foreground=[])
        style.configure("Treeview", background=WHITE, fieldbackground=WHITE, rowheight=self.line + px(4))
        style.map("Treeview", background=[("selected", "#e2d5f6")], foreground=[("selected", INK)])
        style.layout("Treeview.Item", [("Treeitem.image", {"side": "left"})])  # No list of ours folds.
        style.configure("Roomy.Treeview", rowheight=self.line + px(18))
        style.configure("Treeview.Heading", background=PAPER, foreground=QUIET, font=self.small, relief="flat")
        style.configure("Treeview.Heading", padding=(px(3), px(1)))
        style.configure("TScrollbar", background=EDGE, bordercolor=PAPER, arrowsize=px(11), gripcount=0, gripsize=0)
        style.map("TScrollbar", background=[("disabled", PAPER)], arrowcolor=[("disabled", PAPER)])
        style.configure("TProgressbar", background=SECRET)
