"""Evil's citadel while it is built: the tool in hand, what a click means, and what is wrong."""

from collections.abc import Collection
from enum import StrEnum
from math import ceil
from random import SystemRandom
from typing import Literal, NamedTuple, Self

from .. import bots
from ..bots.planner import is_shallow
from ..bots.routes import talisman_depth
from ..chain.seat import Decision
from ..errors import Illegal
from ..games import signing
from ..games.game import StoredGame, draft_file
from ..games.listing import rematch_comment
from ..picture.level import Marks
from ..picture.scene import Face, Scene, scene_of_setup
from ..profile.drafts import DraftFile
from ..profile.profile import Profile
from ..rules import cards
from ..rules.cards import Card, talisman_square
from ..rules.levels import LEVELS, level_of
from ..rules.setup import Fault, Setup, check_setup, lacking, round_trips, setup_faults
from ..rules.terms import DEFAULT_TERMS
from ..rules.words import counted
from ..story.hints import marker_text, readable
from ..typed import setup_file, setup_from
from . import setup_edits as edits
from .undo import Undoable

_LOOSE_EXIT = Card("exit")  # the first end of a doorway, which leads nowhere yet
# As measured in docs/balance.md.
_GOOD_WINS_AT_DEPTH = ("nearly always", "nearly always", "9 games in 10", "3 games in 4", "about half", "2 games in 5")


class Tool(StrEnum):
    """A kind of marker to place. Its value is its label."""

    MAIN_ENTRANCE = "Main Entrance"
    TALISMAN = "Talisman"
    TWO_WAY_DOORWAY = "Two-way doorway"
    ONE_WAY_DOORWAY = "One-way doorway"
    HUMAN = "Human 25"
    NEAR_HUMAN = "Near-human 35"
    MONSTER = "Monster 40"
    GREAT_MONSTER = "Great monster 50"
    PITFALL = "Pitfall 5"
    SINKHOLE = "Sinkhole 10"


class ToolMarker(NamedTuple):
    face: Face
    card: Card | None  # The Main Entrance has none.


class ReportLine(NamedTuple):
    style: Literal["todo", "fault", "big", "event", "caution"]
    text: str


def _minion_marker(card: Card) -> ToolMarker:
    return ToolMarker(Face("minion", str(card.points)), card)


TOOLS = {
    Tool.MAIN_ENTRANCE: ToolMarker(Face("main"), None),
    Tool.TALISMAN: ToolMarker(Face("talisman"), cards.TALISMAN),
    Tool.TWO_WAY_DOORWAY: ToolMarker(Face("two-way"), _LOOSE_EXIT),
    Tool.ONE_WAY_DOORWAY: ToolMarker(Face("one-way"), _LOOSE_EXIT),
    Tool.HUMAN: _minion_marker(cards.HUMAN),
    Tool.NEAR_HUMAN: _minion_marker(cards.NEAR_HUMAN),
    Tool.MONSTER: _minion_marker(cards.MONSTER),
    Tool.GREAT_MONSTER: _minion_marker(cards.GREAT_MONSTER),
    Tool.PITFALL: ToolMarker(Face("pitfall"), cards.PITFALL),
    Tool.SINKHOLE: ToolMarker(Face("sinkhole"), cards.SINKHOLE),
}
_DOORWAY_TOOLS = (Tool.TWO_WAY_DOORWAY, Tool.ONE_WAY_DOORWAY)


class SetupDraft(Undoable[Setup]):
    """With no game, it is for a new invitation. A change that cannot be made raises Illegal."""

    def __init__(self, profile: Profile, stored: StoredGame | None = None) -> None:
        self.profile = profile
        self.stored = stored
        if stored:
            self.file = draft_file(stored)
            self.terms = stored.game.terms
        else:
            self.file = DraftFile(profile)
            self.terms = self.file.draft.terms or DEFAULT_TERMS
        self.tool = Tool.MAIN_ENTRANCE  # the one in hand
        self.selected = ""  # the square of the selected marker
        self.faults: list[Fault] = []  # The broken rules come before what is only unfinished.
        self._built: Setup | None = None  # the citadel that the builder made from nothing, if it has made one

        saved = self.file.draft.setup
        setup = setup_from(saved) if saved else Setup(bots.random_levels(SystemRandom()), None, {})
        super().__init__(setup)
        self._after_change()

    @classmethod
    def open(cls, profile: Profile, stored: StoredGame | None = None) -> Self:
        """Open the saved citadel, or save an empty one."""
        draft = cls(profile, stored)
        draft._save(draft.setup)
        return draft

    @property
    def setup(self) -> Setup:
        return self._value

    @property
    def points_left(self) -> int:
        return self.terms.evil_points - self.setup.cost

    @property
    def far_end(self) -> str:
        """The other end of the selected doorway, or "" if no whole doorway is selected."""
        if self.selected not in self.setup.cards:
            return ""
        return cards.far_end(self.setup.cards, self.selected) or ""

    def advice(self) -> str:
        if self._is_linking():
            return "Now choose another level, and click where this doorway leads."
        if self.tool in _DOORWAY_TOOLS:
            return "Click a square for one end, and then a square on another level."
        return "Click a square to place it. Drag a marker to move it, or right-click to remove it."

    def tool_text(self) -> str:
        text = marker_text(TOOLS[self.tool].card, self.terms, two_way=self.tool is Tool.TWO_WAY_DOORWAY)
        return f"{self.tool}: {text}"

    def text_at(self, square: str) -> str:
        if square not in self.setup.taken:
            return ""
        card = self.setup.cards.get(square)
        two_way = card is not None and cards.runs_both_ways(self.setup.cards, square)
        return marker_text(card, self.terms, two_way)

    def report(self) -> list[ReportLine]:
        """It begins with a line for each of the `faults`, in order."""
        lines = []
        for fault in self.faults:
            if fault.unfinished:
                lines.append(ReportLine("todo", f"To do: {fault.message}"))
            else:
                lines.append(ReportLine("fault", f"× {fault.message}"))
        if not lines:
            lines.append(ReportLine("big", "This citadel keeps every rule."))

        depth = talisman_depth(self.setup)
        if depth is not None:
            where = f"{counted(depth, 'doorway')} in" if depth else "on the Main Entrance's level"
            text = f"The Talisman is {where}. In Classic and Hunt, Good then wins {_GOOD_WINS_AT_DEPTH[depth]}."
            if is_shallow(self.setup):
                lines.append(ReportLine("caution", f"{text} For an even game, put it four or five doorways in."))
            else:
                lines.append(ReportLine("event", text))
        if warning := bots.talisman_stands_out(self.setup):
            lines.append(ReportLine("caution", warning))
        return [ReportLine(line.style, readable(line.text)) for line in lines]

    def routes(self) -> str:
        doorways = sum(card.kind == "exit" for card in self.setup.cards.values())
        steps = round_trips(self.setup).get(talisman_square(self.setup.cards))
        if steps is None:
            walk = "No way to the Talisman yet."
        else:
            turns = ceil(steps / self.terms.hero_move)
            walk = f"To the Talisman and back: {counted(steps, 'step')}, or {counted(turns, 'turn')} of walking."
        return f"Doorways: {doorways} of {self.terms.max_doorways}. {walk}"

    def lacks(self) -> dict[int, str]:
        """A note such as "lacks 2 out, 1 in" for each level that still needs doorway ends."""
        exits = lacking(self.setup, "exit")
        entrances = lacking(self.setup, "entrance")
        notes = {}
        for level in LEVELS:
            needs = []
            if level in exits:
                needs.append(f"{exits[level]} out")
            if level in entrances:
                needs.append(f"{entrances[level]} in")
            if needs:
                notes[level] = f"lacks {', '.join(needs)}"
        return notes

    def scene(self) -> Scene:
        scene = scene_of_setup(self.setup)
        if self._is_linking():  # A lone Exit has no direction yet, so it shows the one that it is about to get.
            scene.faces[self.selected] = TOOLS[self.tool].face
        return scene

    def marks(self) -> Marks:
        broken_rules = [fault for fault in self.faults if not fault.unfinished]
        squares = {square for fault in broken_rules for square in fault.squares}
        return Marks(selected=self.selected, faults=squares, targets=[self.far_end])

    def click(self, square: str) -> None:
        """Finish a half-placed doorway there, or place the marker in hand, or select the one there."""
        setup = self.setup
        is_free = square not in setup.taken
        is_entrance = setup.cards.get(square) == Card("entrance")
        if self._is_linking() and (is_free or is_entrance):
            is_loose_entrance = is_entrance and not cards.far_end(setup.cards, square)
            if not is_loose_entrance:
                edits.check_free(setup, square)
            if level_of(self.selected) == level_of(square):
                raise Illegal("doorway-same-level", "A doorway joins two levels. Choose another level for this end.")
            ends = cards.doorway(self.selected, square, two_way=self.tool is Tool.TWO_WAY_DOORWAY)
            self.replace(setup._replace(cards=setup.cards | ends), select=square)
        elif is_free:
            self.replace(edits.place(setup, square, TOOLS[self.tool].card), select=square)
        else:
            self.selected = square

    def move(self, start: str, square: str) -> None:
        self.replace(edits.move(self.setup, start, square), square)

    def remove(self, square: str) -> None:
        self.replace(edits.remove(self.setup, square))

    def redirect(self) -> None:
        """Give the selected doorway its next direction: both ways, away from this end, towards it."""
        setup = self.setup
        assert self.far_end
        if cards.runs_both_ways(setup.cards, self.selected):
            ends = cards.doorway(self.selected, self.far_end, two_way=False)
        elif setup.cards[self.selected].to:
            ends = cards.doorway(self.far_end, self.selected, two_way=False)
        else:
            ends = cards.doorway(self.selected, self.far_end, two_way=True)
        self.replace(setup._replace(cards=setup.cards | ends), self.selected)

    def clear(self) -> None:
        self.replace(Setup(self.setup.levels, None, {}))

    def fill_in(self) -> None:
        """Have the builder finish the citadel. A half-placed doorway keeps the direction that it shows."""
        faces = self.scene().faces
        is_two_way_at = {
            square: faces[square].kind == "two-way"
            for square, card in self.setup.cards.items()
            if card.is_doorway and not cards.far_end(self.setup.cards, square)
        }

        was_empty = not self.setup.taken
        self.replace(bots.fill_in(self.setup, self.terms, SystemRandom(), two_way_at=is_two_way_at))
        if was_empty:
            self._built = self.setup

    def replace(self, setup: Setup, select: str = "") -> None:
        self.selected = select
        self._change_to(edits.with_exits_chosen(setup))

    def sign(self, confirmed: Collection[str] = ()) -> StoredGame:
        """Sign the citadel, as the answer to Good's invitation or as a new invitation."""
        check_setup(self.setup, self.terms)
        if self.setup == self._built and not bots.talisman_stands_out(self.setup):  # No other game can have had it.
            confirmed = [*confirmed, signing.GIVES_CITADEL_AWAY]

        draft = self.file.draft
        decision = Decision(setup=self.setup, comment=rematch_comment(draft.rematch_of, draft.comment))
        if self.stored:
            return signing.sign(self.stored, decision, confirmed)
        invitation = decision._replace(terms=self.terms)
        stored = signing.start(self.profile, "evil", invitation, draft.address, confirmed, draft.invited_friend)
        self.file.discard()
        return stored

    def _is_linking(self) -> bool:
        """Whether the next click is to place the second end of the selected doorway."""
        return self.tool in _DOORWAY_TOOLS and self.setup.cards.get(self.selected) == _LOOSE_EXIT

    def _after_change(self) -> None:
        if self.selected not in self.setup.taken:
            self.selected = ""
        self.faults = sorted(setup_faults(self.setup, self.terms), key=lambda fault: fault.unfinished)

    def _save(self, value: Setup) -> None:
        self.file.change(setup=setup_file(value))
