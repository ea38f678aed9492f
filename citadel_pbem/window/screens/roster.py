"""Good picks the party: a card for each hero, and recruits to add."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import ttk

from ...picture.counters import portrait
from ...picture.level import cell_to_fit, draw_level
from ...picture.scene import scene_of_view
from ...play.game_names import name_of
from ...play.opponents import wants_hints
from ...play.roster_draft import RosterDraft
from ...play.stored_game import StoredGame, reloaded
from ...rules.units import Hero, full_wounds
from ...story.hints import roster_warning
from ...story.risks import hero_worth
from ..screen import Screen, Shell
from ..widgets.controls import button, enable, label, row
from ..widgets.scroller import Scroller

_RECRUITS = {25: "Squire", 30: "Scout", 35: "Soldier", 40: "Knight", 50: "Champion"}
_CARD_WIDTH = 136


class RosterScreen(Screen):
    def __init__(self, app: Shell, stored: StoredGame) -> None:
        super().__init__(app)
        self.stored = stored
        self.draft = RosterDraft.open(stored)
        self.build()

    def build(self) -> None:
        px = self.px
        tools = self.header("Choose your party", name_of(self.stored))
        for text, change in (("Undo", self.draft.undo), ("Redo", self.draft.redo)):
            self.commands[text] = partial(self._do, change)
            button(tools, text, self.commands[text], "Night.TButton", side="left", padx=px(2))
        side = self.side_panel(276)
        self.points = label(side, "", "Title.TLabel")
        label(side, f"of {self.draft.terms.good_points}. A hero's cost is their strength.", "Quiet.TLabel")
        self.first_focus = self.go_on = button(
            side, "Take this party", self._done, "Main.TButton", side="bottom", fill="x"
        )
        button(side, "Suggested party", partial(self._do, self.draft.suggest), side="bottom", fill="x", pady=px(6))
        self.warning = label(side, "", side="bottom", pady=px(6))
        if wants_hints(self.app.profile, self.stored):
            label(
                side,
                "Hint: The suggested party is a good one, so you can just take it.",
                "warn.TLabel",
                pady=(px(6), 0),
            )
        self._citadel(side)

        page = row(self, fill="both", expand=True, padx=px(14), pady=px(10))
        label(page, "The first three go in at once. Five may be inside, and the rest wait in reserve.", pady=(0, px(6)))
        recruits = row(page, side="bottom")
        label(page, "Add to the party", "Bold.TLabel", side="bottom", pady=px(4))
        self._recruits = [self.theme.photo(portrait(number, cost, px(36))) for number, cost in enumerate(_RECRUITS, 1)]
        for (cost, name), picture in zip(_RECRUITS.items(), self._recruits, strict=True):
            add = button(
                recruits, f"{name}\n{cost}", partial(self._do, partial(self.draft.add, cost)), side="left", padx=px(2)
            )
            add.configure(image=picture, compound="left", padding=px(4))
        scroller = Scroller(page)
        scroller.pack(fill="both", expand=True)
        self._cards = scroller.content
        self._cards.bind("<Configure>", lambda _: self._lay_out(), add=True)
        self._do(lambda: None)

    def _citadel(self, parent: tk.Misc) -> None:
        px, scene = self.px, scene_of_view(self.stored.view)
        label(parent, "The citadel", "Quiet.TLabel", pady=(px(10), px(2)))
        grid = row(parent)
        self._levels = [
            self.theme.photo(draw_level(scene, number, cell_to_fit(level, px(124), px(84))))
            for number, level in enumerate(scene.levels, 1)
        ]
        for index, picture in enumerate(self._levels):
            ttk.Label(grid, image=picture).grid(row=index // 2, column=index % 2, padx=1, pady=1)

    def _do(self, change: Callable[[], object]) -> None:
        change()
        for card in self._cards.winfo_children():
            card.destroy()
        heroes, left, fault = self.draft.heroes, self.draft.points_left, self.draft.fault()
        self._portraits = [
            self.theme.photo(portrait(number, hero.points, self.px(72))) for number, hero in enumerate(heroes, 1)
        ]
        for index, hero in enumerate(heroes):
            self._card(index, hero)
        self._lay_out()
        self.points.configure(text=f"{left} points left" if left >= 0 else f"{-left} points over")
        text = fault or roster_warning(heroes)
        self.warning.configure(text=text, style="bad.TLabel" if fault else "warn.TLabel" if text else "TLabel")
        self.warning.configure(wraplength=self.px(228))
        enable(self.go_on, not fault)

    def _card(self, index: int, hero: Hero) -> None:
        px, draft = self.px, self.draft
        card = ttk.Frame(self._cards, padding=px(3), relief="solid", borderwidth=1)
        ttk.Label(card, image=self._portraits[index]).pack()
        ttk.Label(card, text=f"H{index + 1}", style="Quiet.TLabel").place(x=0, y=0)
        dismiss = button(card, "✕", partial(self._do, partial(draft.remove, index)))
        dismiss.configure(padding=(px(2), 0))
        dismiss.place(relx=1, y=0, anchor="ne")
        name = ttk.Entry(card, justify="center", width=1)
        name.insert(0, hero.name or "")
        name.pack(fill="x", pady=px(4))
        name.bind("<KeyRelease>", lambda _: draft.rename(index, name.get()))
        line = row(card)
        for text, side, steps in (("−", "left", -1), ("+", "right", 1)):
            change = partial(self._do, partial(draft.strengthen, index, steps))
            button(line, text, change, side=side).configure(padding=(px(5), 0))
        ttk.Label(line, text=hero.points, style="Heading.TLabel").pack()
        for text in ("♥" * full_wounds(hero.points), hero_worth(hero.points, max(draft.terms.fight_rounds, 10))):
            ttk.Label(card, text=text, style="Quiet.TLabel", justify="center", wraplength=px(_CARD_WIDTH - 14)).pack()

    def _lay_out(self) -> None:
        columns = max(1, self._cards.winfo_width() // self.px(_CARD_WIDTH))
        for index, card in enumerate(self._cards.winfo_children()):
            assert isinstance(card, ttk.Frame)
            card.grid(row=index // columns, column=index % columns, sticky="nsew", padx=self.px(2), pady=self.px(3))
            self._cards.columnconfigure(index % columns, minsize=self.px(_CARD_WIDTH))

    def _done(self) -> None:
        self.draft.finish()
        self.app.show_game(reloaded(self.stored))
