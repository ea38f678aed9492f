"""What an illegal turn did, and the rule that it broke. The board beside it shows where."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from ...chain.verdict import Verdict
from ...story.broken_rules import rule_for, what_it_did
from ..dialogs.manual import show_page
from ..screen import Shell
from ..widgets.controls import Command, button, label, link


def fault_panel(app: Shell, parent: tk.Misc, illegal: Verdict, save_picture: Command) -> None:
    px, rule = app.theme.px, rule_for(str(illegal.code))
    card = ttk.Frame(parent, style="Fault.TFrame", padding=(px(12), px(8)))
    card.pack(fill="x", pady=(0, px(6)))
    label(card, f"Turn {illegal.turn} is illegal", "FaultHeading.TLabel")
    label(card, what_it_did(illegal), "Fault.TLabel", pady=px(4))
    link(card, f"The rule: {rule.name}", partial(show_page, app, "rules", rule.passage), "FaultLink.TLabel")
    button(card, "Save a picture of it…", save_picture, anchor="w", pady=(px(8), 0))
