"""Choosing the kind of game and a side, for an invitation or for practice."""

import tkinter as tk
from functools import partial
from tkinter import ttk

from ...mail.address import full_address
from ...play.inviting import invite, typed_terms
from ...play.opponents import Opponent, past_opponents
from ...play.practice import Practice
from ...rules.presets import OFFERED, PRESETS
from ...rules.terms import TERMS, Terms, term_value
from ...rules.values import SIDES, Side
from ...rules.words import quoted
from ...story.terms import departures
from ..dialogs.signing import sign_with
from ..panels.roles import Role, two_cards
from ..screen import Screen, Shell
from ..widgets.controls import button, enable, field, label, row
from ..widgets.dialog import Dialog


class NewGameScreen(Screen):
    def __init__(self, app: Shell, practice: bool = False) -> None:
        super().__init__(app)
        self.practice = practice
        self.values = {name: tk.StringVar(self) for name in TERMS}
        self.preset = tk.StringVar(self, "Classic" if practice else "")  # For a real game, the players choose.
        self._changes = tk.StringVar(self)
        self.skill = tk.StringVar(self, "easy")
        self.opponent = tk.StringVar(self)
        self.comment = tk.StringVar(self)
        self._past = {} if practice else {_offered_as(it): it for it in past_opponents(app.profile)}
        self.build()
        self._use_preset()

    def build(self) -> None:
        px, practice = self.px, self.practice
        self.header("Practice" if practice else "New game", "against the computer" if practice else "")
        form = self.column(820)
        label(form, "The game", "Heading.TLabel", pady=(0, px(4)))
        offers = [self._offer(card, name) for card, name in zip(two_cards(form, self.theme), OFFERED, strict=True)]
        line = row(form, pady=(px(6), 0))
        self._changer = button(line, "Change the terms…", self._change_terms, side="right", anchor="n")
        advice = "To have more to do as Evil, choose Hunt." if practice else "If you both want decisions, choose Hunt."
        label(line, advice, "Bold.TLabel")
        label(line, "", "Quiet.TLabel").configure(textvariable=self._changes)

        if practice:
            label(form, "The computer", "Heading.TLabel", pady=(0, px(4)))
            self._offer_skill(form, "easy", "Does the nearest sensible thing. Start here.")
            self._offer_skill(form, "strong", "Plans its citadel, gangs up and weighs the odds.")
        else:
            self._ask_opponent(form)

        self._side_heading = label(form, "", "Heading.TLabel", pady=(px(12), px(6)))
        self._starters = []
        for card, side in zip(two_cards(form, self.theme), SIDES, strict=True):
            Role(card, self.theme, side)
            play = button(card, f"Play {side.title()}", partial(self._play, side), "Main.TButton")
            play.pack(side="bottom", fill="x", pady=(px(10), 0))
            self._starters.append(play)
        self.first_focus = self._starters[0] if practice else offers[0]
        self._offer_sides()

    def _ask_opponent(self, form: ttk.Frame) -> None:
        px = self.px
        label(form, "Your opponent", "Heading.TLabel")
        line = row(form)
        left, right = (row(line, side="left", expand=True, padx=pad) for pad in ((0, px(14)), 0))
        if self._past:
            label(left, "Choose someone you have played, or type an address", "Quiet.TLabel", pady=(px(8), px(2)))
            ttk.Combobox(left, values=list(self._past), textvariable=self.opponent).pack(fill="x")
        else:
            field(left, self.theme, "Their email address (you can add it later)", self.opponent)
        field(right, self.theme, "A word for them (optional)", self.comment)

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
        ttk.Radiobutton(line, text=skill.title(), variable=self.skill, value=skill, width=10).pack(side="left")
        label(line, meaning, side="left", expand=True)

    def _use_preset(self) -> None:
        if preset := PRESETS.get(self.preset.get()):
            for name, value in self.values.items():
                value.set(str(term_value(preset.terms, name)))
        self._changes.set("")
        self._offer_sides()

    def _offer_sides(self) -> None:
        is_chosen = self.preset.get()
        self._side_heading.configure(text="Your side" if is_chosen else "Your side, once you have chosen the game")
        for widget in (self._changer, *self._starters):
            enable(widget, is_chosen)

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
            self._changes.set(". ".join(departures(self._terms()).values()))
            dialog.close()

        dialog.add("Done", done, main=True, stay=True)
        dialog.cancel = done

    def _terms(self) -> Terms:
        return typed_terms(PRESETS[self.preset.get()].terms, {name: value.get() for name, value in self.values.items()})

    def _play(self, side: Side) -> None:
        if self.practice:
            start_practice(self.app, side, self._terms(), self.skill.get())
        else:
            typed = self.opponent.get()
            friend, address = self._past.get(typed) or Opponent("", full_address(typed))
            start_game(self.app, side, self._terms(), address, self.comment.get(), friend=friend)


def _offered_as(opponent: Opponent) -> str:
    name = quoted(opponent.name)
    return f"{name} <{opponent.address}>" if opponent.address else name


def start_practice(app: Shell, side: Side, terms: Terms, skill: str) -> None:
    app.jobs.run("Setting up…", lambda _: Practice(app.profile).start(side, terms, skill), app.show_game)


def start_game(
    app: Shell, side: Side, terms: Terms, address: str, comment: str = "", rematch_of: str = "", friend: str = ""
) -> None:
    sign_with(app, lambda confirmed: invite(app.profile, side, terms, address, comment, rematch_of, confirmed, friend))
