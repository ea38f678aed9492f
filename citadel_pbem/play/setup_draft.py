"""Evil's citadel in the making: the tool in hand, what a click means, and what is still wrong."""

from collections.abc import Collection
from math import ceil
from random import SystemRandom
from typing import Self

from .. import bots
from ..chain.seat import Decision
from ..input_files.files import setup_file, setup_from
from ..picture.level import Marks
from ..picture.scene import Face, Scene, scene_of_setup
from ..profile.drafts import DraftFile
from ..profile.home import Profile
from ..rules import cards
from ..rules.cards import Card
from ..rules.setup import Fault, Setup, check_setup, lacking, round_trip, setup_faults
from ..rules.squares import LEVELS
from ..rules.terms import DEFAULT_TERMS
from ..rules.words import counted
from ..story.hints import readable
from ..story.markers import marker_text
from . import setup_edits as edits
from . import signing
from .rematch import rematch_comment
from .stored_game import StoredGame, draft_file
from .undo import Undoable

_EXIT = Card("exit")
_FOR_SALE = (cards.HUMAN, cards.NEAR_HUMAN, cards.MONSTER, cards.GREAT_MONSTER, cards.PITFALL, cards.SINKHOLE)
TOOLS: dict[str, tuple[Face, Card | None]] = {
    "Main Entrance": (Face("main"), None),
    "Talisman": (Face("talisman"), cards.TALISMAN),
    "Two-way doorway": (Face("two-way"), _EXIT),
    "One-way doorway": (Face("one-way"), _EXIT),
    **{f"{card.name.capitalize()} {card.cost}": (Face(card.kind, str(card.points or "")), card) for card in _FOR_SALE},
}


class SetupDraft(Undoable[Setup]):
    """With no game, it is the citadel of an invitation. A method that changes it raises Illegal if it cannot."""

    def __init__(self, profile: Profile, stored: StoredGame | None = None) -> None:
        self.profile, self.stored = profile, stored
        self.file = draft_file(stored) if stored else DraftFile(profile)
        draft = self.file.draft
        self.terms = stored.game.terms if stored else draft.terms or DEFAULT_TERMS
        self.tool, self.selected = "Main Entrance", ""
        self.faults: list[Fault] = []
        super().__init__(
            setup_from(draft.setup) if draft.setup else Setup(bots.random_levels(SystemRandom()), None, {})
        )
        self._changed()

    @classmethod
    def open(cls, profile: Profile, stored: StoredGame | None = None) -> Self:
        """Opens the saved citadel of a game or a new invitation, or saves an empty one if there is none."""
        draft = cls(profile, stored)
        draft._save(draft.setup)
        return draft

    @property
    def setup(self) -> Setup:
        return self._now

    @property
    def points_left(self) -> int:
        return self.terms.evil_points - self.setup.cost

    @property
    def far_end(self) -> str:
        """Of the selected doorway."""
        return (self.selected in self.setup.cards and cards.far_end(self.setup.cards, self.selected)) or ""

    def advice(self) -> str:
        if self._is_linking():
            return "Now choose another level, and click where this doorway leads."
        if TOOLS[self.tool][1] == _EXIT:
            return "Click a square for one end, and then a square on another level."
        return "Click a square to place it. Drag a marker to move it, or right-click to remove it."

    def tool_text(self) -> str:
        """What the marker in hand does."""
        face, card = TOOLS[self.tool]
        text = marker_text(card, self.terms, two_way=face.kind == "two-way")
        return f"{self.tool}: {text}"

    def text_at(self, square: str) -> str:
        """What the marker on that square does, if there is one."""
        if square not in self.setup.taken:
            return ""
        card = self.setup.cards.get(square)
        two_way = card is not None and cards.runs_both_ways(self.setup.cards, square)
        return marker_text(card, self.terms, two_way)

    def report(self) -> list[tuple[str, str]]:
        """Lines of a style and words. The first are the faults, in their order."""
        lines = [
            ("todo", f"To do: {it.message}") if it.unfinished else ("fault", f"✗ {it.message}") for it in self.faults
        ]
        if not lines:
            lines.append(("big", "✓ This citadel keeps every rule."))
        if warning := bots.talisman_stands_out(self.setup):
            lines.append(("caution", warning))
        return [(style, readable(text)) for style, text in lines]

    def routes(self) -> str:
        doorways = sum(card.kind == "exit" for card in self.setup.cards.values())
        way = "No way to the Talisman yet."
        if (steps := round_trip(self.setup)) is not None:
            turns = ceil(steps / self.terms.hero_move)
            way = f"To the Talisman and back: {counted(steps, 'step')}, or {counted(turns, 'turn')} of walking."
        return f"Doorways: {doorways} of {self.terms.max_doorways}. {way}"

    def lacks(self) -> dict[int, str]:
        """The doorway ends that each level still needs."""
        short = {"out": lacking(self.setup, "exit"), "in": lacking(self.setup, "entrance")}
        notes = {
            level: ", ".join(f"{by[level]} {way}" for way, by in short.items() if by.get(level)) for level in LEVELS
        }
        return {level: f"lacks {note}" for level, note in notes.items() if note}

    def scene(self) -> Scene:
        scene = scene_of_setup(self.setup)
        if self._is_linking():  # A lone Exit has no direction yet, so it shows the one that it is about to get.
            scene.faces[self.selected] = TOOLS[self.tool][0]
        return scene

    def marks(self) -> Marks:
        faults = {square for fault in self.faults if not fault.unfinished for square in fault.squares}
        return Marks(selected=self.selected, faults=faults, targets=[self.far_end])

    def click(self, square: str) -> None:
        setup, (face, card) = self.setup, TOOLS[self.tool]
        if self._is_linking() and (square not in setup.taken or setup.cards.get(square) == Card("entrance")):
            self.replace(edits.link(setup, self.selected, square, face.kind == "two-way"), square)
        elif square in setup.taken:
            self.selected = square
        else:
            self.replace(edits.place(setup, square, card), square)

    def move(self, start: str, square: str) -> None:
        self.replace(edits.move(self.setup, start, square), square)

    def remove(self, square: str) -> None:
        self.replace(edits.remove(self.setup, square))

    def redirect(self) -> None:
        self.replace(edits.redirect(self.setup, self.selected), self.selected)

    def clear(self) -> None:
        self.replace(Setup(self.setup.levels, None, {}))

    def fill_in(self) -> None:
        """A half-placed doorway is finished as the board shows it: one-way, or two-way."""
        faces = self.scene().faces
        loose_ends = {
            square: faces[square].kind == "two-way"
            for square, card in self.setup.cards.items()
            if card.is_doorway and not cards.far_end(self.setup.cards, square)
        }
        self.replace(bots.fill_in(self.setup, self.terms, SystemRandom(), two_way_at=loose_ends))

    def replace(self, setup: Setup, select: str = "") -> None:
        self.selected = select
        self._do(edits.with_exits_chosen(setup))

    def sign(self, confirmed: Collection[str] = ()) -> StoredGame:
        check_setup(self.setup, self.terms)
        draft = self.file.draft
        decision = Decision(setup=self.setup, comment=rematch_comment(draft.rematch_of, draft.comment))
        if self.stored:
            return signing.sign(self.stored, decision, confirmed)
        invitation = decision._replace(terms=self.terms)
        stored = signing.start(self.profile, "evil", invitation, draft.address, confirmed, draft.invited_friend)
        self.file.discard()
        return stored

    def _is_linking(self) -> bool:
        return self.setup.cards.get(self.selected) == TOOLS[self.tool][1] == _EXIT

    def _changed(self) -> None:
        self.selected *= self.selected in self.setup.taken
        self.faults = sorted(setup_faults(self.setup, self.terms), key=lambda fault: fault.unfinished)

    def _save(self, changed: Setup) -> None:
        self.file.change(setup=setup_file(changed))
