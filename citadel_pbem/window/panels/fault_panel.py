"""This module says what an illegal turn did, and which rule it broke. The board beside it shows where."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from ...chain.verdict import Verdict
from ...story.broken_rules import rule_for, what_it_did
from ..dialogs.manual import show_page
from ..screen import Shell
from ..widgets.controls import Command, button, label, link


def add_fault_panel(app: Shell, parent: tk.Misc, illegal: Verdict, save_picture: Command) -> None:
    """Makes and packs a red panel about the illegal turn, with a link to the rule and a button to save a picture."""
    px = app.theme.px
    rule = rule_for(str(illegal.code))
    panel = ttk.Frame(parent, style="Fault.TFrame", padding=(px(12), px(8)))
    panel.pack(fill="x", pady=(0, px(6)))
    label(panel, f"Turn {illegal.turn} is illegal", "FaultHeading.TLabel")
    label(panel, what_it_did(illegal), "Fault.TLabel", pady=px(4))
    link(panel, f"The rule: {rule.name}", partial(show_page, app, "rules", rule.passage), "FaultLink.TLabel")
    button(panel, "Save a picture of it…", save_picture, anchor="w", pady=(px(8), 0))
