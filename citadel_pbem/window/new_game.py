"""Choosing the kind of game and a side, for an invitation or for practice."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from ..mail.address import full_address
from ..picture import counters
from ..picture.scene import Face
from ..play.inviting import invite, typed_terms
from ..play.practice import Practice
from ..rules.presets import OFFERED, PRESETS
from ..rules.terms import TERMS, Terms, term_value
from ..rules.values import SIDES, Side
from ..story.terms import departures
from .dialog import Dialog
from .screen import Screen, Shell
from .signing import sign_with
from .widgets import button, enable, field, label, row

_INDENT = 130
_ROLES = {
    "good": "Lead heroes in, search for the Talisman, and carry it out.",
    "evil": "Build the citadel, hide the Talisman, and hunt the heroes.",
}


class NewGameScreen(Screen):
    def __init__(self, app: Shell, practice: bool = False) -> None:
        super().__init__(app)
        px = self.px
        self.practice = practice
        self.header("Practice" if practice else "New game", "against the computer" if practice else "")
        form = self.column(820)
        self.values = {name: tk.StringVar(self) for name in TERMS}
        self.preset = tk.StringVar(self, "Classic" if practice else "")  # For a real game, the players choose.
        label(form, "The game", "Heading.TLabel", pady=(0, px(4)))
        offers = [self._offer(card, name) for card, name in zip(self._two_cards(form), OFFERED, strict=True)]
        line = row(form, pady=(px(6), 0))
        self._changer = button(line, "Change the terms…", self._change_terms, side="right", anchor="n")
        advice = "To have more to do as Evil, choose Hunt." if practice else "If you both want decisions, choose Hunt."
        label(line, advice, "Bold.TLabel")
        self._changed = label(line, "", "Quiet.TLabel")

        if practice:
            self.skill = tk.StringVar(self, "easy")
            label(form, "The computer", "Heading.TLabel", pady=(0, px(4)))
            self._offer_skill(form, "easy", "Does the nearest sensible thing. Start here.")
            self._offer_skill(form, "strong", "Plans its citadel, gangs up and weighs the odds.")
        else:
            label(form, "Your opponent", "Heading.TLabel")
            line = row(form)
            left, right = (row(line, side="left", expand=True, padx=pad) for pad in ((0, px(14)), 0))
            self.address = field(left, self.theme, "Their email address (you can add it later)")
            self.comment = field(right, self.theme, "A word for them (optional)")

        self._side_heading = label(form, "", "Heading.TLabel", pady=(px(12), px(6)))
        sprites = counters.portrait(1, 50, px(64)), counters.marker(Face("minion", "50"), px(64))
        self._pictures = [self.theme.photo(sprite) for sprite in sprites]
        self._starters = []
        for card, side, picture in zip(self._two_cards(form), SIDES, self._pictures, strict=True):
            play = button(card, f"Play {side.title()}", partial(self._play, side), "Main.TButton")
            play.pack(side="bottom", fill="x", pady=(px(12), 0))
            self._starters.append(play)
            ttk.Label(card, image=picture).pack(side="left", padx=(0, px(14)))
            label(card, _ROLES[side], expand=True)
        self.first_focus = self._starters[0] if practice else offers[0]
        self._use_preset()

    def _two_cards(self, parent: tk.Misc) -> list[ttk.Frame]:
        line = row(parent)
        cards = [ttk.Frame(line, padding=self.px(12), relief="solid", borderwidth=1) for _ in range(2)]
        for column, gap in enumerate((0, self.px(14))):
            cards[column].grid(row=0, column=column, sticky="nsew", padx=(gap, 0))
            line.columnconfigure(column, weight=1, uniform="cards")
        return cards

    def _offer(self, card: ttk.Frame, name: str) -> ttk.Radiobutton:
        """A click anywhere on the card chooses it."""
        preset = PRESETS[name]
        choice = ttk.Radiobutton(card, text=f"{name}: {preset.length}", variable=self.preset, value=name)
        choice.configure(style="Heading.TRadiobutton", command=self._use_preset)
        choice.pack(fill="x")
        words = [
            label(card, text, pady=(self.px(4), 0))
            for text in (preset.meaning, f"As Good: {preset.as_good}", f"As Evil: {preset.as_evil}")
        ]

        def choose(_: object) -> None:
            if self.preset.get() != name:  # Choosing it again would undo any change of its terms.
                choice.invoke()

        for widget in (card, *words):
            widget.bind("<Button-1>", choose)
        return choice

    def _offer_skill(self, parent: tk.Misc, skill: str, meaning: str) -> None:
        line = row(parent, pady=self.px(2))
        label(line, meaning, padx=(self.px(_INDENT), 0))
        ttk.Radiobutton(line, text=skill.title(), variable=self.skill, value=skill).place(rely=0.5, anchor="w")

    def _use_preset(self) -> None:
        preset = PRESETS.get(self.preset.get())
        self._side_heading.configure(text="Your side" if preset else "Your side, once you have chosen the game")
        for widget in (self._changer, *self._starters):
            enable(widget, preset)
        if preset:
            for name, value in self.values.items():
                value.set(str(term_value(preset.terms, name)))
        self._changed.configure(text="")

    def _change_terms(self) -> None:
        px = self.px
        text = "The points are in the published game. It is silent on the rest, so the players choose."
        dialog = Dialog(self.app, "The terms", text, 800)
        for name, term in TERMS.items():
            line = row(dialog.body, pady=px(2))
            ttk.Label(line, text=term.label, width=16).pack(side="left")
            box = ttk.Spinbox(line, from_=term.least, to=term.most, width=5, textvariable=self.values[name])
            box.configure(increment=25 if name.endswith("points") else 1)
            box.pack(side="left", padx=(0, px(12)))
            label(line, f"{term.meaning} {term.least} to {term.most}.", "Quiet.TLabel", side="left", expand=True)

        def done() -> None:
            self._changed.configure(text=". ".join(departures(self._terms()).values()))
            dialog.close()

        dialog.add("Done", done, main=True, stay=True)
        dialog.cancel = done

    def _terms(self) -> Terms:
        return typed_terms(PRESETS[self.preset.get()].terms, {name: value.get() for name, value in self.values.items()})

    def _play(self, side: Side) -> None:
        if self.practice:
            start_practice(self.app, side, self._terms(), self.skill.get())
        else:
            start_game(self.app, side, self._terms(), full_address(self.address.get()), self.comment.get())


def start_practice(app: Shell, side: Side, terms: Terms, skill: str) -> None:
    app.jobs.run("Setting up…", lambda _: Practice(app.profile).start(side, terms, skill), app.show_game)


def start_game(app: Shell, side: Side, terms: Terms, address: str, comment: str = "", rematch_of: str = "") -> None:
    sign_with(app, lambda confirmed: invite(app.profile, side, terms, address, comment, rematch_of, confirmed))
