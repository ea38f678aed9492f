"""On this screen Good picks the party. It has a card for each hero, and recruits to add."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from ...editors.roster import RosterDraft
from ...games.game import StoredGame, reloaded
from ...games.names import name_of
from ...games.opponents import wants_hints
from ...picture.counters import portrait
from ...picture.level import cell_to_fit, draw_level
from ...picture.scene import scene_of_view
from ...rules.units import Hero, full_wounds
from ...story.hints import roster_warning
from ...story.risks import hero_worth
from ..command_ids import CommandId
from ..screen import Screen, Shell
from ..widgets.controls import Command, button, enable, label, row
from ..widgets.scroller import Scroller

_RECRUITS_BY_COST = {25: "Squire", 30: "Scout", 35: "Soldier", 40: "Knight", 50: "Champion"}
_CARD_WIDTH = 136
_FEWEST_ROUNDS_FOR_ODDS = 10  # A card tells how a hero fares in a fight of at least so many rounds.
_HINT = "Hint: The suggested party is a good one, so you can just take it."


class RosterScreen(Screen):
    """A `RosterScreen` edits the draft of Good's party for a game."""

    def __init__(self, app: Shell, stored: StoredGame, draft: RosterDraft) -> None:
        super().__init__(app)
        self.stored = stored
        self.draft = draft

    def build(self) -> None:
        px = self.px
        tools = self.add_header("Choose your party", name_of(self.stored))
        for command_id, change in ((CommandId.UNDO, self.draft.undo), (CommandId.REDO, self.draft.redo)):
            self.commands[command_id] = self._edit_command(change)
            button(tools, command_id.label, self.commands[command_id], "Night.TButton", side="left", padx=px(2))
        self._fill_side_panel(self.add_side_panel(276))
        page = row(self, fill="both", expand=True, padx=px(14), pady=px(10))
        label(page, "The first three go in at once. Five may be inside, and the rest wait in reserve.", pady=(0, px(6)))
        self._add_recruits(page)
        scroller = Scroller(page)
        scroller.pack(fill="both", expand=True)
        self._card_grid = scroller.content
        self._card_grid.bind("<Configure>", lambda _: self._lay_out_cards(), add=True)
        self._show_party()

    def _fill_side_panel(self, panel: ttk.Frame) -> None:
        px = self.px
        self._points_label = label(panel, "", "Title.TLabel")
        label(panel, f"of {self.draft.terms.good_points}. A hero's cost is their strength.", "Quiet.TLabel")
        self._take_button = button(panel, "Take this party", self._take_party, "Main.TButton", side="bottom", fill="x")
        self.first_focus = self._take_button
        button(panel, "Suggested party", self._edit_command(self.draft.suggest), side="bottom", fill="x", pady=px(6))
        self._warning_label = label(panel, "", side="bottom", pady=px(6))
        if wants_hints(self.app.profile, self.stored):
            label(panel, _HINT, "warn.TLabel", pady=(px(6), 0))
        self._add_citadel_pictures(panel)

    def _add_citadel_pictures(self, panel: ttk.Frame) -> None:
        """Adds a small picture of each level, in two columns."""
        px = self.px
        scene = scene_of_view(self.stored.view)
        label(panel, "The citadel", "Quiet.TLabel", pady=(px(10), px(2)))
        grid = row(panel)
        self._level_pictures: list[tk.PhotoImage] = []  # Tk shows an image only while Python keeps it.
        for index, level in enumerate(scene.levels):
            picture = self.theme.photo(draw_level(scene, index + 1, cell_to_fit(level, px(124), px(84))))
            self._level_pictures.append(picture)
            ttk.Label(grid, image=picture).grid(row=index // 2, column=index % 2, padx=1, pady=1)

    def _add_recruits(self, page: ttk.Frame) -> None:
        """Adds the row of buttons that each add one kind of hero to the party."""
        px = self.px
        recruits = row(page, side="bottom")
        label(page, "Add to the party", "Bold.TLabel", side="bottom", pady=px(4))
        self._recruit_pictures: list[tk.PhotoImage] = []
        for number, (cost, name) in enumerate(_RECRUITS_BY_COST.items(), 1):
            picture = self.theme.photo(portrait(number, cost, px(36)))
            self._recruit_pictures.append(picture)
            add_hero = self._edit_command(partial(self.draft.add, cost))
            recruit = button(recruits, f"{name}\n{cost}", add_hero, side="left", padx=px(2))
            recruit.configure(image=picture, compound="left", padding=px(4))

    def _edit_command(self, change: Callable[[], object]) -> Command:
        """Returns a command that makes the change to the draft, and then shows the party anew."""

        def edit() -> None:
            change()
            self._show_party()

        return edit

    def _show_party(self) -> None:
        """Makes the heroes' cards anew, and shows the points that are left and what is wrong."""
        for card in self._card_grid.winfo_children():
            card.destroy()
        self._hero_pictures: list[tk.PhotoImage] = []
        for index, hero in enumerate(self.draft.heroes):
            self._add_hero_card(index, hero)
        self._lay_out_cards()
        left = self.draft.points_left
        self._points_label.configure(text=f"{left} points left" if left >= 0 else f"{-left} points over")
        fault = self.draft.fault()
        self._show_warning(fault)
        enable(self._take_button, not fault)

    def _show_warning(self, fault: str) -> None:
        """Shows the rule that the party breaks, or else any advice against it."""
        if fault:
            self._warning_label.configure(text=fault, style="bad.TLabel")
        elif warning := roster_warning(self.draft.heroes):
            self._warning_label.configure(text=warning, style="warn.TLabel")
        else:
            self._warning_label.configure(text="", style="TLabel")
        self._warning_label.configure(wraplength=self.px(228))

    def _add_hero_card(self, index: int, hero: Hero) -> None:
        px = self.px
        draft = self.draft
        card = ttk.Frame(self._card_grid, padding=px(3), relief="solid", borderwidth=1)
        picture = self.theme.photo(portrait(index + 1, hero.points, px(72)))
        self._hero_pictures.append(picture)
        ttk.Label(card, image=picture).pack()
        ttk.Label(card, text=f"H{index + 1}", style="Quiet.TLabel").place(x=0, y=0)
        remove_button = button(card, "×", self._edit_command(partial(draft.remove, index)))
        remove_button.configure(padding=(px(2), 0))
        remove_button.place(relx=1, y=0, anchor="ne")

        name_entry = ttk.Entry(card, justify="center", width=1)
        name_entry.insert(0, hero.name or "")
        name_entry.pack(fill="x", pady=px(4))
        name_entry.bind("<KeyRelease>", lambda _: draft.rename(index, name_entry.get()))

        strength_row = row(card)
        for text, side, steps in (("-", "left", -1), ("+", "right", 1)):
            change_strength = self._edit_command(partial(draft.strengthen, index, steps))
            button(strength_row, text, change_strength, side=side).configure(padding=(px(5), 0))
        ttk.Label(strength_row, text=hero.points, style="Heading.TLabel").pack()

        worth = hero_worth(hero.points, max(draft.terms.fight_rounds, _FEWEST_ROUNDS_FOR_ODDS))
        text = f"{full_wounds(hero.points)} wound points\n{worth}"
        ttk.Label(card, text=text, style="Quiet.TLabel", justify="center", wraplength=px(_CARD_WIDTH - 14)).pack()

    def _lay_out_cards(self) -> None:
        """Arranges the cards in as many columns as there is room for."""
        px = self.px
        columns = max(1, self._card_grid.winfo_width() // px(_CARD_WIDTH))
        for index, card in enumerate(self._card_grid.winfo_children()):
            assert isinstance(card, ttk.Frame)
            card.grid(row=index // columns, column=index % columns, sticky="nsew", padx=px(2), pady=px(3))
            self._card_grid.columnconfigure(index % columns, minsize=px(_CARD_WIDTH))

    def _take_party(self) -> None:
        """Marks the party as chosen, and goes on to its first orders."""
        self.draft.finish()
        self.app.show_game(reloaded(self.stored))
