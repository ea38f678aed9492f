"""What all screens share."""

import tkinter as tk
from tkinter import ttk
from typing import TYPE_CHECKING, NamedTuple

from .widgets import Command, button, label, row

if TYPE_CHECKING:
    from .app import App


class Banner(NamedTuple):
    text: str
    tone: str = "good"  # or warn, or bad


class Screen(ttk.Frame):
    """A screen owns all that it shows, so nothing of it outlives it."""

    def __init__(self, app: "App") -> None:
        super().__init__(app.root)
        self.app, self.theme, self.px = app, app.theme, app.theme.px
        self.commands: dict[str, Command] = {}  # the menu entries that work here
        self.first_focus: tk.Misc = self

    def refresh(self) -> None:
        """The profile has changed behind this screen's back."""

    def header(self, title: str, detail: str = "") -> ttk.Frame:
        bar = row(self, "Night.TFrame")
        bar.configure(padding=(self.px(10), self.px(6)))
        button(bar, "‹ Home", self.app.home, "Night.TButton", side="left")
        ttk.Label(bar, text=title, style="NightHeading.TLabel").pack(side="left", padx=self.px(12))
        tools = ttk.Frame(bar, style="Night.TFrame")
        tools.pack(side="right")
        ttk.Label(bar, text=detail, style="Night.TLabel").pack(side="left")
        return tools

    def banner(self, banner: Banner | None) -> None:
        if banner:
            label(self, banner.text, f"{banner.tone}.TLabel")

    def column(self, width: int) -> ttk.Frame:
        """A centred column for a form."""
        holder = row(self, fill="both", expand=True)
        column = ttk.Frame(holder)
        column.place(relx=0.5, y=self.px(16), anchor="n", width=self.px(width), relheight=1, height=-self.px(32))
        return column

    def side_panel(self, width: int = 380) -> ttk.Frame:
        panel = ttk.Frame(self, padding=self.px(10), width=self.px(width))
        panel.pack(side="right", fill="y")
        panel.pack_propagate(False)
        return panel
