"""This module shows the terms of a game, for the invitation and for Details."""

import tkinter as tk
from tkinter import ttk

from ...games.game import StoredGame
from ...maps import are_standard, maps_notice
from ...rules.terms import TERMS, Terms, term_value
from ...story.terms import departures, kind_of_game, part_to_play, waking_rule
from ..widgets.controls import label, row
from ..widgets.theme import Theme

_COLUMNS = 3


def add_terms(parent: tk.Misc, theme: Theme, stored: StoredGame) -> None:
    """Makes and packs labels that tell the kind of game, the player's part in it, its terms and its maps."""
    gap_above = (theme.px(4), 0)
    terms = stored.game.terms
    label(parent, kind_of_game(terms, stored.game.position), "Bold.TLabel")
    if stored.side and (part := part_to_play(terms, stored.side)):
        label(parent, part, pady=gap_above)
    if rule := waking_rule(terms):
        label(parent, rule, pady=gap_above)
    _add_grid_of_terms(parent, theme, terms)
    if (position := stored.game.position) and not are_standard(position.layout.levels):
        label(parent, maps_notice(position.layout.levels), "warn.TLabel")


def _add_grid_of_terms(parent: tk.Misc, theme: Theme, terms: Terms) -> None:
    """Lists the terms in a grid. Only those that depart from the nearest preset stand out."""
    px = theme.px
    grid = row(parent, pady=px(4))
    changed = departures(terms)
    names = [name for name in TERMS if name != "wakes" or name in changed]  # Waking has its own sentence.
    for index, name in enumerate(names):
        text = changed.get(name) or f"{TERMS[name].label}: {term_value(terms, name)}"
        style = "warn.TLabel" if name in changed else "Quiet.TLabel"
        grid_row, grid_column = divmod(index, _COLUMNS)
        cell = ttk.Label(grid, text=text, style=style, padding=px(2))
        cell.grid(row=grid_row, column=grid_column, sticky="ew", padx=(0, px(6)), pady=1)
        grid.columnconfigure(grid_column, weight=1)
