"""The screen on which Good picks the party."""

from functools import partial
from tkinter import ttk
from typing import TYPE_CHECKING

from ..editors.roster import RosterDraft
from ..games.game import StoredGame, reloaded
from ..games.listing import name_of
from ..games.opponents import wants_hints
from ..picture.counters import portrait
from ..picture.level import cell_to_fit, draw_level
from ..picture.scene import scene_of_view
from ..rules.units import Hero, full_wounds
from ..story.hints import roster_warning
from ..story.risks import hero_worth
from .menus import Item
from .screen import Screen, points_left
from .theme import px
from .widgets import Command, Scroller, add_image, button, empty, enable, label, picture, row

if TYPE_CHECKING:
    from .app import App

_RECRUITS = {25: "Squire", 30: "Scout", 35: "Soldier", 40: "Knight", 50: "Champion"}  # by cost
_CARD_WIDTH = 136


class RosterScreen(Screen):
    def __init__(self, app: "App", stored: StoredGame, draft: RosterDraft) -> None:
        super().__init__(app)
        self.stored = stored
        self.draft = draft
        self.build()

    def build(self) -> None:
        tools = self.add_header("Choose your party", name_of(self.stored))
        for item, change in ((Item.UNDO, self.draft.undo), (Item.REDO, self.draft.redo)):
            self.commands[item] = partial(self._edit, change)
            button(tools, item.label, self.commands[item], "Night.TButton", side="left", padx=px(2))
        self._fill_side_panel(self.add_side_panel(276))
        page = row(self, fill="both", expand=True, padx=px(14), pady=px(10))
        label(page, "The first three go in at once. Five may be inside, and the rest wait in reserve.", pady=(0, px(6)))
        recruits = row(page, side="bottom")
        label(page, "Add to the party", "Bold.TLabel", side="bottom", pady=px(4))
        for number, (cost, name) in enumerate(_RECRUITS.items(), 1):
            add_hero = partial(self._edit, partial(self.draft.add, cost))
            recruit = button(recruits, f"{name}\n{cost}", add_hero, side="left", padx=px(2))
            add_image(recruit, portrait(number, cost, px(36)), compound="left", padding=px(4))
        scroller = Scroller(page)
        scroller.pack(fill="both", expand=True)
        self._grid = scroller.content
        self._grid.bind("<Configure>", lambda _: self._lay_out_cards(), add=True)
        self._show_party()

    def _fill_side_panel(self, panel: ttk.Frame) -> None:
        self._points = label(panel, "", "Title.TLabel")
        label(panel, f"of {self.draft.terms.good_points}. A hero's cost is their strength.", "Quiet.TLabel")
        self._take_button = button(panel, "Take this party", self._take_party, "Main.TButton", side="bottom", fill="x")
        self.first_focus = self._take_button
        button(panel, "Suggested party", partial(self._edit, self.draft.suggest), side="bottom", fill="x", pady=px(6))
        self._warning = label(panel, "", side="bottom", pady=px(6))
        if wants_hints(self.app.profile, self.stored):
            hint = "Hint: The suggested party is a good one, so you can just take it."
            label(panel, hint, "warn.TLabel", pady=(px(6), 0))
        label(panel, "The citadel", "Quiet.TLabel", pady=(px(10), px(2)))
        grid = row(panel)
        scene = scene_of_view(self.stored.view)
        for index, level in enumerate(scene.levels):
            image = draw_level(scene, index + 1, cell_to_fit(level, px(124), px(84)))
            picture(grid, image).grid(row=index // 2, column=index % 2, padx=1, pady=1)

    def _edit(self, change: Command) -> None:
        change()
        self._show_party()

    def _show_party(self) -> None:
        empty(self._grid)
        self._cards = [self._make_card(index, hero) for index, hero in enumerate(self.draft.heroes)]
        self._lay_out_cards()
        self._points.configure(text=points_left(self.draft.points_left))
        fault = self.draft.fault()
        enable(self._take_button, not fault)
        if fault:
            self._warning.configure(text=fault, style="bad.TLabel")
        else:
            advice = roster_warning(self.draft.heroes)
            self._warning.configure(text=advice, style="warn.TLabel" if advice else "TLabel")
        self._warning.configure(wraplength=px(228))

    def _make_card(self, index: int, hero: Hero) -> ttk.Frame:
        draft = self.draft
        card = ttk.Frame(self._grid, padding=px(3), relief="solid", borderwidth=1)
        picture(card, portrait(index + 1, hero.points, px(72))).pack()
        ttk.Label(card, text=f"H{index + 1}", style="Quiet.TLabel").place(x=0, y=0)
        remove = button(card, "×", partial(self._edit, partial(draft.remove, index)))
        remove.configure(padding=(px(2), 0))
        remove.place(relx=1, y=0, anchor="ne")

        name = ttk.Entry(card, justify="center", width=1)
        name.insert(0, hero.name or "")
        name.pack(fill="x", pady=px(4))
        name.bind("<KeyRelease>", lambda _: draft.rename(index, name.get()))

        strength = row(card)
        for text, side, steps in (("-", "left", -1), ("+", "right", 1)):
            strengthen = partial(self._edit, partial(draft.strengthen, index, steps))
            button(strength, text, strengthen, side=side).configure(padding=(px(5), 0))
        ttk.Label(strength, text=hero.points, style="Heading.TLabel").pack()

        worth = hero_worth(hero.points, max(draft.terms.fight_rounds, 10))  # A shorter fight would tell little.
        text = f"{full_wounds(hero.points)} wound points\n{worth}"
        ttk.Label(card, text=text, style="Quiet.TLabel", justify="center", wraplength=px(_CARD_WIDTH - 14)).pack()
        return card

    def _lay_out_cards(self) -> None:
        columns = max(1, self._grid.winfo_width() // px(_CARD_WIDTH))
        for index, card in enumerate(self._cards):
            card.grid(row=index // columns, column=index % columns, sticky="nsew", padx=px(2), pady=px(3))
            self._grid.columnconfigure(index % columns, minsize=px(_CARD_WIDTH))

    def _take_party(self) -> None:
        self.draft.finish()
        self.app.show_game(reloaded(self.stored))
