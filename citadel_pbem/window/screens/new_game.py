"""On this screen the player chooses the kind of game and a side, for an invitation or for practice."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import Self

from ...games.opponents import Opponent, past_opponents
from ...games.signing import typed_terms
from ...mail.address import full_address
from ...rules.terms import PRESETS, TERMS, Terms, term_value
from ...rules.values import SIDES, Side
from ...rules.words import quoted
from ...story.terms import departures
from ..dialogs.starting import start_invitation, start_practice
from ..panels.roles import Role, add_two_boxes
from ..screen import Screen, Shell
from ..widgets.controls import button, enable, field, label, row
from ..widgets.dialog import Dialog

_SKILLS = {
    "easy": "Does the nearest sensible thing. Start here.",
    "strong": "Plans its citadel, gangs up and weighs the odds.",
}


class NewGameScreen(Screen):
    """A `NewGameScreen` is the form for a new game: its preset and terms, the opponent, and the player's side."""

    def __init__(self, app: Shell, is_practice: bool = False) -> None:
        super().__init__(app)
        self._is_practice = is_practice
        self._term_values = {name: tk.StringVar(self) for name in TERMS}
        self._preset_name = tk.StringVar(self, "Classic" if is_practice else "")  # For a real game, the players choose.
        self._departures_text = tk.StringVar(self)  # how the terms differ from the preset's
        self._skill = tk.StringVar(self, "easy")
        self.opponent = tk.StringVar(self)
        self._comment = tk.StringVar(self)
        self._past_opponents: dict[str, Opponent] = {}  # by their lines in the drop-down list

    def prepare(self) -> Self:
        if not self._is_practice:
            for opponent in past_opponents(self.app.profile):
                self._past_opponents[_list_line_for(opponent)] = opponent
        self.build()
        self._use_preset()
        return self

    # Making the widgets

    def build(self) -> None:
        if self._is_practice:
            self.add_header("Practice", "against the computer")
        else:
            self.add_header("New game")
        form = self.add_form_column(820)
        preset_buttons = self._add_presets(form)
        if self._is_practice:
            self._add_skills(form)
        else:
            self._add_opponent_fields(form)
        self._add_sides(form)
        self.first_focus = self._play_buttons[0] if self._is_practice else preset_buttons[0]
        self._enable_if_preset_chosen()

    def _add_presets(self, form: ttk.Frame) -> list[ttk.Radiobutton]:
        """Adds a box for each preset and the button that changes the terms, and returns the boxes' radio buttons."""
        px = self.px
        label(form, "The game", "Heading.TLabel", pady=(0, px(4)))
        boxes = add_two_boxes(form, self.theme)
        preset_buttons = [self._fill_preset_box(box, name) for box, name in zip(boxes, PRESETS, strict=True)]
        line = row(form, pady=(px(6), 0))
        self._terms_button = button(line, "Change the terms…", self._ask_terms, side="right", anchor="n")
        if self._is_practice:
            label(line, "To have more to do as Evil, choose Hunt.", "Bold.TLabel")
        else:
            label(line, "If you both want decisions, choose Hunt.", "Bold.TLabel")
        label(line, "", "Quiet.TLabel").configure(textvariable=self._departures_text)
        return preset_buttons

    def _fill_preset_box(self, box: ttk.Frame, name: str) -> ttk.Radiobutton:
        """Describes the preset on the box, and returns its radio button. A click anywhere on the box chooses it."""
        preset = PRESETS[name]
        choice = ttk.Radiobutton(box, text=f"{name}: {preset.length}", variable=self._preset_name, value=name)
        choice.configure(style="Heading.TRadiobutton", command=self._use_preset)
        choice.pack(fill="x")

        def choose(_: object) -> None:
            if self._preset_name.get() != name:  # Choosing it again would undo any change of its terms.
                choice.invoke()

        box.bind("<Button-1>", choose)
        for text in (preset.meaning, f"As Good: {preset.as_good}", f"As Evil: {preset.as_evil}"):
            label(box, text, pady=(self.px(4), 0)).bind("<Button-1>", choose)
        return choice

    def _add_skills(self, form: ttk.Frame) -> None:
        label(form, "The computer", "Heading.TLabel", pady=(0, self.px(4)))
        for skill, meaning in _SKILLS.items():
            line = row(form, pady=self.px(2))
            ttk.Radiobutton(line, text=skill.title(), variable=self._skill, value=skill, width=10).pack(side="left")
            label(line, meaning, side="left", expand=True)

    def _add_opponent_fields(self, form: ttk.Frame) -> None:
        px = self.px
        label(form, "Your opponent", "Heading.TLabel")
        line = row(form)
        left = row(line, side="left", expand=True, padx=(0, px(14)))
        right = row(line, side="left", expand=True)
        if self._past_opponents:
            label(left, "Choose someone you have played, or type an address", "Quiet.TLabel", pady=(px(8), px(2)))
            ttk.Combobox(left, values=list(self._past_opponents), textvariable=self.opponent).pack(fill="x")
        else:
            field(left, self.theme, "Their email address (you can add it later)", self.opponent)
        field(right, self.theme, "A word for them (optional)", self._comment)

    def _add_sides(self, form: ttk.Frame) -> None:
        """Adds a box for each side, with the button that starts the game on that side."""
        px = self.px
        self._side_heading = label(form, "", "Heading.TLabel", pady=(px(12), px(6)))
        self._play_buttons = []
        for box, side in zip(add_two_boxes(form, self.theme), SIDES, strict=True):
            Role(box, self.theme, side)
            play_button = button(box, f"Play {side.title()}", partial(self._start_as, side), "Main.TButton")
            play_button.pack(side="bottom", fill="x", pady=(px(10), 0))
            self._play_buttons.append(play_button)

    def _enable_if_preset_chosen(self) -> None:
        """Lets the player change the terms and pick a side only once a preset is chosen."""
        is_chosen = bool(self._preset_name.get())
        self._side_heading.configure(text="Your side" if is_chosen else "Your side, once you have chosen the game")
        for widget in (self._terms_button, *self._play_buttons):
            enable(widget, is_chosen)

    # What the player does

    def _use_preset(self) -> None:
        """Sets every term to the chosen preset's value."""
        if preset := PRESETS.get(self._preset_name.get()):
            for name, value in self._term_values.items():
                value.set(str(term_value(preset.terms, name)))
        self._departures_text.set("")
        self._enable_if_preset_chosen()

    def _ask_terms(self) -> None:
        """Opens the dialog with a box for each term. It closes only when every value is allowed."""
        px = self.px
        text = "The points are in the published game. It is silent on the rest, so the players choose."
        dialog = Dialog(self.app, "The terms", text, width=800)
        for name, term in TERMS.items():
            line = row(dialog.body, pady=px(2))
            ttk.Label(line, text=term.label, width=16).pack(side="left")
            box = ttk.Spinbox(line, from_=term.least, to=term.most, width=5, textvariable=self._term_values[name])
            box.configure(increment=25 if name.endswith("points") else 1)
            box.pack(side="left", padx=(0, px(12)))
            label(line, f"{term.meaning} {term.least} to {term.most}.", "Quiet.TLabel", side="left", expand=True)

        def check_and_close() -> None:
            changes = departures(self._chosen_terms())
            self._departures_text.set(". ".join(changes.values()))
            dialog.close()

        dialog.add("Done", check_and_close, main=True, stay=True)
        dialog.cancel = check_and_close

    def _chosen_terms(self) -> Terms:
        """Returns the preset's terms with the player's changes. It raises a Refusal if a value is not allowed."""
        preset = PRESETS[self._preset_name.get()]
        typed = {name: value.get() for name, value in self._term_values.items()}
        return typed_terms(preset.terms, typed)

    def _chosen_opponent(self) -> Opponent:
        """Returns the past opponent whom the player has picked, or else a nameless one at the typed address."""
        typed = self.opponent.get()
        if typed in self._past_opponents:
            return self._past_opponents[typed]
        return Opponent("", full_address(typed))

    def _start_as(self, side: Side) -> None:
        if self._is_practice:
            start_practice(self.app, side, self._chosen_terms(), self._skill.get())
        else:
            opponent = self._chosen_opponent()
            terms = self._chosen_terms()
            start_invitation(self.app, side, terms, opponent.address, self._comment.get(), friend=opponent.name)


def _list_line_for(opponent: Opponent) -> str:
    """Returns the line for a past opponent in the drop-down list."""
    name = quoted(opponent.name)
    return f"{name} <{opponent.address}>" if opponent.address else name
