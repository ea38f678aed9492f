"""The terms of a game, as the invitation and Details both show them."""

import tkinter as tk
from tkinter import ttk

from ...maps import are_standard, maps_notice
from ...play.stored_game import StoredGame
from ...rules.terms import TERMS, term_value
from ...story.terms import departures, kind_of_game, part_to_play, waking_rule
from ..widgets.controls import label, row
from ..widgets.theme import Theme


def terms_facts(parent: tk.Misc, theme: Theme, stored: StoredGame) -> None:
    """Only what departs from the nearest preset stands out."""
    px, terms = theme.px, stored.game.terms
    label(parent, kind_of_game(terms), "Bold.TLabel")
    if stored.side and (part := part_to_play(terms, stored.side)):
        label(parent, part, pady=(px(4), 0))
    if rule := waking_rule(terms):
        label(parent, rule, pady=(px(4), 0))
    grid, changed = row(parent, pady=px(4)), departures(terms)
    for index, name in enumerate(name for name in TERMS if name != "wakes" or name in changed):
        text = changed.get(name) or f"{TERMS[name].label}: {term_value(terms, name)}"
        cell = ttk.Label(grid, text=text, style="warn.TLabel" if name in changed else "Quiet.TLabel", padding=px(2))
        cell.grid(row=index // 3, column=index % 3, sticky="ew", padx=(0, px(6)), pady=1)
        grid.columnconfigure(index % 3, weight=1)
    if position := stored.game.position:
        levels = position.layout.levels
        label(parent, maps_notice(levels), "Quiet.TLabel" if are_standard(levels) else "warn.TLabel")
