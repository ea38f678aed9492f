"""Who plays, and on what terms: the form for a new game, an invitation that has come, and a game's Details."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import TYPE_CHECKING

from ..chain.keys import fingerprint
from ..games.briefing import briefing
from ..games.game import StoredGame, put_away, reloaded, set_address, set_auto_reply
from ..games.listing import name_of
from ..games.notices import notices_of
from ..games.opponents import Opponent, acquaintance, past_opponents
from ..games.sending import letter_for
from ..games.signing import typed_terms
from ..mail.address import full_address, usable_address
from ..maps import are_standard, maps_notice
from ..picture import counters
from ..picture.scene import Face
from ..profile.state import Notice
from ..rules.terms import PRESETS, TERMS, Terms, term_value
from ..rules.values import SIDES, Side, other
from ..rules.words import quoted
from ..story.terms import departures, kind_of_game, part_to_play, waking_rule
from .dialogs import Dialog
from .screen import Banner, NoticeList, Screen
from .signing import start_invitation, start_practice
from .story_panel import StoryBox
from .theme import px
from .widgets import button, caption, enable, field, label, picture, row, switch, two_columns

if TYPE_CHECKING:
    from .app import App

_SKILLS = {
    "easy": "Does the nearest sensible thing. Start here.",
    "strong": "Plans its citadel, gangs up and weighs the odds.",
}
_AIMS = {
    "good": "Lead heroes in, search the face-down markers for the Talisman, and carry it out.",
    "evil": "Build the citadel, hide the Talisman among minions and traps, and kill every hero.",
}


class NewGameScreen(Screen):
    def __init__(self, app: "App", is_practice: bool) -> None:
        super().__init__(app)
        self._is_practice = is_practice
        self._preset = tk.StringVar(self, "Classic" if is_practice else "")  # For a real game, the players choose.
        self._typed_terms = {name: tk.StringVar(self) for name in TERMS}
        self._departures = tk.StringVar(self)
        self._skill = tk.StringVar(self, "easy")
        self._opponent = tk.StringVar(self)
        self._comment = tk.StringVar(self)
        self._past_opponents: dict[str, Opponent] = {}  # by their lines in the drop-down list
        for opponent in [] if is_practice else past_opponents(app.profile):
            name = quoted(opponent.name)
            self._past_opponents[f"{name} <{opponent.address}>" if opponent.address else name] = opponent
        self.build()
        self._use_preset()

    def build(self) -> None:
        if self._is_practice:
            self.add_header("Practice", "against the computer")
        else:
            self.add_header("New game")
        form = self.add_form_column(820)
        label(form, "The game", "Heading.TLabel", pady=(0, px(4)))
        choices = [self._add_preset(box, name) for box, name in zip(_add_two_boxes(form), PRESETS, strict=True)]
        line = row(form, pady=(px(6), 0))
        self._buttons = [button(line, "Change the terms…", self._ask_terms, side="right", anchor="n")]
        reason = "To have more to do as Evil" if self._is_practice else "If you both want decisions"
        label(line, f"{reason}, choose Hunt.", "Bold.TLabel")
        label(line, "", "Quiet.TLabel").configure(textvariable=self._departures)
        if self._is_practice:
            self._add_skills(form)
        else:
            self._add_opponent(form)

        self._side_heading = label(form, "", "Heading.TLabel", pady=(px(12), px(6)))
        for box, side in zip(_add_two_boxes(form), SIDES, strict=True):
            _add_role(box, side)
            play = button(box, f"Play {side.title()}", partial(self._start_as, side), "Main.TButton")
            play.pack(side="bottom", fill="x", pady=(px(10), 0))
            self._buttons.append(play)
        self.first_focus = self._buttons[1] if self._is_practice else choices[0]
        self._enable_if_chosen()

    def _add_preset(self, box: ttk.Frame, name: str) -> ttk.Radiobutton:
        preset = PRESETS[name]
        choice = ttk.Radiobutton(box, text=f"{name}: {preset.length}", variable=self._preset, value=name)
        choice.configure(style="Heading.TRadiobutton", command=self._use_preset)
        choice.pack(fill="x")

        def choose(_: object) -> None:
            if self._preset.get() != name:  # Choosing it again would undo any change of its terms.
                choice.invoke()

        box.bind("<Button-1>", choose)
        for text in (preset.meaning, f"As Good: {preset.as_good}", f"As Evil: {preset.as_evil}"):
            label(box, text, pady=(px(4), 0)).bind("<Button-1>", choose)
        return choice

    def _add_skills(self, form: ttk.Frame) -> None:
        label(form, "The computer", "Heading.TLabel", pady=(0, px(4)))
        for skill, meaning in _SKILLS.items():
            line = row(form, pady=px(2))
            ttk.Radiobutton(line, text=skill.title(), variable=self._skill, value=skill, width=10).pack(side="left")
            label(line, meaning, side="left", expand=True)

    def _add_opponent(self, form: ttk.Frame) -> None:
        label(form, "Your opponent", "Heading.TLabel")
        left, right = two_columns(form, px(14))
        if self._past_opponents:
            caption(left, "Choose someone you have played, or type an address")
            ttk.Combobox(left, values=list(self._past_opponents), textvariable=self._opponent).pack(fill="x")
        else:
            field(left, "Their email address (you can add it later)", self._opponent)
        field(right, "A word for them (optional)", self._comment)

    def _enable_if_chosen(self) -> None:
        is_chosen = self._preset.get()
        self._side_heading.configure(text="Your side" if is_chosen else "Your side, once you have chosen the game")
        for widget in self._buttons:
            enable(widget, is_chosen)

    def _use_preset(self) -> None:
        if preset := PRESETS.get(self._preset.get()):
            for name, value in self._typed_terms.items():
                value.set(str(term_value(preset.terms, name)))
        self._departures.set("")
        self._enable_if_chosen()

    def _ask_terms(self) -> None:
        """The dialog closes only when every value is allowed."""
        text = "The points are in the published game. It is silent on the rest, so the players choose."
        dialog = Dialog(self.app, "The terms", text, width=800)
        for name, term in TERMS.items():
            line = row(dialog.body, pady=px(2))
            ttk.Label(line, text=term.label, width=16).pack(side="left")
            box = ttk.Spinbox(line, from_=term.least, to=term.most, width=5, textvariable=self._typed_terms[name])
            box.configure(increment=25 if name.endswith("points") else 1)
            box.pack(side="left", padx=(0, px(12)))
            label(line, f"{term.meaning} {term.least} to {term.most}.", "Quiet.TLabel", side="left", expand=True)

        def check_and_close() -> None:
            self._departures.set(". ".join(departures(self._terms()).values()))
            dialog.close()

        dialog.add("Done", check_and_close, main=True, stay=True)
        dialog.cancel = check_and_close

    def _terms(self) -> Terms:
        typed = {name: value.get() for name, value in self._typed_terms.items()}
        return typed_terms(PRESETS[self._preset.get()].terms, typed)

    def _start_as(self, side: Side) -> None:
        if self._is_practice:
            start_practice(self.app, side, self._terms(), self._skill.get())
            return
        typed = self._opponent.get()
        opponent = self._past_opponents.get(typed) or Opponent("", full_address(typed))
        start_invitation(self.app, side, self._terms(), opponent.address, opponent.name, self._comment.get())


class InvitationScreen(Screen):
    """It also greets a player whose own invitation has been accepted."""

    def __init__(self, app: "App", stored: StoredGame, banner: Banner | None) -> None:
        super().__init__(app)
        self.stored = stored
        self._banner = banner
        self._briefing = briefing(stored)
        self.build()

    def build(self) -> None:
        stored = self.stored
        assert stored.opponent and stored.side
        if stored.invited:
            title, what_they_did, accept = "An invitation", "invites you to play", "Accept"
        else:
            title, what_they_did, accept = "Your invitation is accepted", "has accepted", "Choose your heroes"
        self.add_header(title, name_of(stored))
        self.add_banner(self._banner)

        foot = row(self, side="bottom", fill="none", pady=px(12))
        self.first_focus = button(foot, accept, self._accept, "Main.TButton", side="left")
        practise = partial(start_practice, self.app, stored.side, stored.game.terms, "easy")
        button(foot, "Practice first", practise, side="left", fill="y", padx=px(8))
        button(foot, "Decline", self._decline, side="left", fill="y")
        text = "Nothing is signed until your first turn is ready.\nWhile you practise, this game waits on Home."
        ttk.Label(foot, text=text, style="Quiet.TLabel").pack(side="left", padx=(px(12), 0))

        form = self.add_form_column(820)
        label(form, f"{stored.title()} {what_they_did}", "Title.TLabel")
        for warning in self._briefing.warnings:
            label(form, self.app.with_names(warning), "bad.TLabel", pady=px(2))
        self._notices = NoticeList(form, self.app, 1)
        self._notices.show(notices_of(stored))
        if comments := [line for line in self._briefing.news if line.style in ("speaker", "comment")]:
            box = StoryBox(form, self.app, min(6, len(comments) + 3))
            box.pack(fill="x", pady=(px(4), 0))
            box.tell([line._replace(side="good") for line in comments])  # That side speaks from the left.
        mine, theirs = _add_two_boxes(row(form, pady=(px(10), 0)))
        _add_role(mine, stored.side, "You play")
        _add_role(theirs, other(stored.side), "They play")
        _add_terms(row(form, pady=(px(12), px(6))), stored)
        if address := usable_address(stored.opponent.email or ""):
            label(form, f"Address: {quoted(address)}", "Quiet.TLabel")
        label(form, self._briefing.opponent, "Quiet.TLabel")

    def refresh(self) -> None:
        self._notices.show(notices_of(reloaded(self.stored)))

    def shows_notice(self, notice: Notice) -> bool:
        return notice.is_about(self.stored.game.id)

    def _accept(self) -> None:
        put_away(self.stored.profile, self.stored.game.id, away=False)  # It may have been declined before.
        self.app.begin_first_turn(self.stored)

    def _decline(self) -> None:
        put_away(self.stored.profile, self.stored.game.id)
        text = "The invitation is put away. Nothing was sent, so you may want to tell them yourself."
        self.app.home(Banner(text, "warn"))


def show_details(app: "App", stored: StoredGame) -> None:
    dialog = Dialog(app, name_of(stored), width=800)
    form = dialog.body
    if not stored.is_practice:  # Practice has keys of its own, whose fingerprints would only mislead.
        for side, player in stored.game.players.items():
            label(form, f"{side.title()} is {quoted(player.name)}. Fingerprint: {fingerprint(player.key)}")
        label(form, f"Its emails have the subject “{letter_for(stored).subject}”.")
        text, is_warning = acquaintance(stored)
        label(form, text, "bad.TLabel" if is_warning else "Quiet.TLabel", pady=(0, px(8)))
    if stored.illegal_turns or stored.folder.evidence("fork"):
        what = "the illegal turn" if stored.illegal_turns else "a turn that exists in two versions"
        label(form, f"The signed evidence of {what} is in {stored.folder.evidence_path}", pady=(0, px(8)))
    _add_terms(form, stored)
    if stored.is_practice or not stored.side:
        dialog.add("Close", main=True)
        return
    address = field(form, "Your opponent's email address", stored.address)
    text = "When checking mail, answer by itself if I have nothing to decide (needs a mail account)"
    auto_reply = switch(form, text, stored.state.auto_reply)

    def save() -> None:
        if address.get() != stored.address:
            set_address(stored, full_address(address.get()))
        set_auto_reply(stored, auto_reply.get())
        dialog.close()
        app.refresh()

    dialog.add_submit("Save", save)


def _add_terms(parent: tk.Misc, stored: StoredGame) -> None:
    """Only the terms that depart from the nearest preset stand out."""
    terms = stored.game.terms
    position = stored.game.position
    label(parent, kind_of_game(terms, position), "Bold.TLabel")
    for sentence in (stored.side and part_to_play(terms, stored.side), waking_rule(terms)):
        if sentence:
            label(parent, sentence, pady=(px(4), 0))
    grid = row(parent, pady=px(4))
    grid.columnconfigure((0, 1, 2), weight=1)
    changed = departures(terms)
    for index, name in enumerate(name for name in TERMS if name != "wakes" or name in changed):
        text = changed.get(name) or f"{TERMS[name].label}: {term_value(terms, name)}"
        cell = ttk.Label(grid, text=text, style="warn.TLabel" if name in changed else "Quiet.TLabel", padding=px(2))
        cell.grid(row=index // 3, column=index % 3, sticky="ew", padx=(0, px(6)), pady=1)
    if position and not are_standard(position.layout.levels):
        label(parent, maps_notice(position.layout.levels), "warn.TLabel")


def _add_two_boxes(parent: tk.Misc) -> list[ttk.Frame]:
    pair = row(parent)
    pair.columnconfigure((0, 1), weight=1, uniform="boxes")
    boxes = [ttk.Frame(pair, padding=px(12), relief="solid", borderwidth=1) for _ in range(2)]
    boxes[0].grid(row=0, column=0, sticky="nsew")
    boxes[1].grid(row=0, column=1, sticky="nsew", padx=(px(14), 0))
    return boxes


def _add_role(box: ttk.Frame, side: Side, who_plays: str = "") -> None:
    role = row(box)
    sprite = counters.portrait(1, 50, px(64)) if side == "good" else counters.marker(Face("minion", "50"), px(64))
    picture(role, sprite).pack(side="left", padx=(0, px(14)))
    if who_plays:
        label(role, f"{who_plays} {side.title()}", "Heading.TLabel")
    label(role, _AIMS[side], expand=True)
