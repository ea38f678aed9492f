"""Evil's citadel while it is built: the tool in hand, what a click means, and what is wrong.

Each edit returns a new set-up, which may still break rules.
"""

from collections import Counter
from collections.abc import Callable, Collection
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
from ..rules.cards import MOST_ALLOWED, Card, Cards, doorway, far_end, runs_both_ways, talisman_square
from ..rules.levels import LEVELS, Level, floor_of, floor_of_all, level_of, without_level
from ..rules.setup import ENDS_OF_A_KIND, Fault, Setup, check_setup, lacking, round_trips, setup_faults
from ..rules.terms import DEFAULT_TERMS
from ..rules.words import counted
from ..story.hints import marker_text, readable
from ..typed import setup_file, setup_from
from .undo import Undoable


def check_free(setup: Setup, square: str) -> None:
    if square not in floor_of_all(setup.levels):
        raise Illegal("marker-off-floor", "That is a wall, and markers go on the floor.")
    if square in setup.taken:
        raise Illegal("square-shared", "There is a marker there already.")


def place(setup: Setup, square: str, card: Card | None) -> Setup:
    """None is the Main Entrance. Placing a second of something unique moves the first."""
    check_free(setup, square)
    if card is None:
        return setup._replace(main_entrance=square)
    cards = setup.cards
    if MOST_ALLOWED.get(card) == 1:
        cards = {other_square: other_card for other_square, other_card in cards.items() if other_card != card}
    return setup._replace(cards=cards | {square: card})


def move(setup: Setup, start: str, square: str) -> Setup:
    check_free(setup, square)
    return _with_markers_moved(setup, lambda old_square: square if old_square == start else old_square)


def remove(setup: Setup, square: str) -> Setup:
    """A doorway goes with both its ends."""
    other_end = far_end(setup.cards, square) if square in setup.cards else None
    cards = {kept: card for kept, card in setup.cards.items() if kept not in (square, other_end)}
    main_entrance = None if setup.main_entrance == square else setup.main_entrance
    return Setup(setup.levels, main_entrance, cards)


def swap_levels(setup: Setup, first: int, second: int) -> Setup:
    """The markers go with their levels."""
    levels = list(setup.levels)
    levels[first - 1], levels[second - 1] = levels[second - 1], levels[first - 1]
    swapped = {first: second, second: first}

    def new_square(square: str) -> str:
        level = level_of(square)
        return f"{swapped.get(level, level)}{without_level(square)}"

    return _with_markers_moved(setup._replace(levels=tuple(levels)), new_square)


def change_map(setup: Setup, number: int, level: Level) -> Setup:
    """Markers that would be in a wall are removed."""
    floor = floor_of(number, level)
    for square in setup.taken:
        if level_of(square) == number and square not in floor:
            setup = remove(setup, square)
    return setup._replace(levels=(*setup.levels[: number - 1], level, *setup.levels[number:]))


def _with_markers_moved(setup: Setup, new_square: Callable[[str], str]) -> Setup:
    """Doorways stay joined."""
    cards = {}
    for square, card in setup.cards.items():
        leads_to = new_square(card.to) if card.to else None
        cards[new_square(square)] = card._replace(to=leads_to)
    main_entrance = new_square(setup.main_entrance) if setup.main_entrance else None
    return Setup(setup.levels, main_entrance, cards)


def with_exits_chosen(setup: Setup) -> Setup:
    """Turn two-way doorways so that the levels lack the fewest Exits and Entrances.

    The two ends of such a doorway play alike, so the player need not choose which is the Exit.
    """
    cards = dict(setup.cards)
    while exits := _exits_to_turn_round(cards):
        for exit in exits:
            cards |= doorway(str(cards[exit].to), exit, two_way=True)
    return setup._replace(cards=cards)


def _exits_to_turn_round(cards: Cards) -> list[str]:
    """The Exits of a route of two-way doorways that is better turned round, if there is one.

    Turning a route round changes the counts of ends on its first and last level alone.
    """
    ends = Counter((level_of(square), card.kind) for square, card in cards.items())

    def ends_lacking(level: int, more_exits: int = 0) -> int:
        """How many ends the level would lack, if that many of its Entrances became Exits."""
        exits = ends[level, "exit"] + more_exits
        entrances = ends[level, "entrance"] - more_exits
        return max(0, ENDS_OF_A_KIND - exits) + max(0, ENDS_OF_A_KIND - entrances)

    leads_to = {}  # the level, by the square of each two-way doorway's Exit
    for square, card in cards.items():
        if card.kind == "exit" and card.to and runs_both_ways(cards, square):
            leads_to[square] = level_of(card.to)

    for first in LEVELS:
        for last, exits in _routes_from(first, leads_to).items():
            lacking_now = ends_lacking(first) + ends_lacking(last)
            lacking_if_turned = ends_lacking(first, more_exits=-1) + ends_lacking(last, more_exits=1)
            if exits and lacking_if_turned < lacking_now:
                return exits
    return []


def _routes_from(first: int, leads_to: dict[str, int]) -> dict[int, list[str]]:
    """The Exits on a shortest route to each level that two-way doorways reach, nearest first."""
    routes: dict[int, list[str]] = {first: []}
    queue = [first]
    for level in queue:
        for exit, next_level in leads_to.items():
            if level_of(exit) == level and next_level not in routes:
                routes[next_level] = [*routes[level], exit]
                queue.append(next_level)
    return routes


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
                check_free(setup, square)
            if level_of(self.selected) == level_of(square):
                raise Illegal("doorway-same-level", "A doorway joins two levels. Choose another level for this end.")
            ends = cards.doorway(self.selected, square, two_way=self.tool is Tool.TWO_WAY_DOORWAY)
            self.replace(setup._replace(cards=setup.cards | ends), select=square)
        elif is_free:
            self.replace(place(setup, square, TOOLS[self.tool].card), select=square)
        else:
            self.selected = square

    def move(self, start: str, square: str) -> None:
        self.replace(move(self.setup, start, square), square)

    def remove(self, square: str) -> None:
        self.replace(remove(self.setup, square))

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
        self._change_to(with_exits_chosen(setup))
        self.selected = select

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
