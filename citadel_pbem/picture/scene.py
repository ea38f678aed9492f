"""This module says what lies on the table, ready to be drawn, and describes it in words."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from ..rules.cards import MINION_NAMES, PITFALL, CardKind, Cards, far_end, runs_both_ways
from ..rules.events import Event, Moved
from ..rules.levels import Level
from ..rules.position import Position
from ..rules.setup import Setup
from ..rules.squares import level_of
from ..rules.units import Unit, full_wounds
from ..rules.view import View
from ..rules.words import listed
from ..story.ending import audited_hiding_place
from ..story.names import level_name, square_name, unit_label
from .history import fallen_before

# A face has its card's kind, except that a doorway is never an "exit" or "entrance": it shows which way it runs.
FaceKind = CardKind | Literal["two-way", "one-way", "arrival", "main", "face-down"]

_FIXED_DESCRIPTIONS: dict[FaceKind, str] = {
    "main": "The Main Entrance",
    "face-down": "A face-down marker",
    "talisman": "The Talisman",
    "pitfall": "A pitfall",
    "sinkhole": "A sinkhole, which nobody can cross",
}


class Face(NamedTuple):
    """A `Face` is how a marker or the Main Entrance looks to one viewer."""

    kind: FaceKind
    label: str = ""  # a minion's points, or the square at a doorway's far end
    hidden: bool = False  # known to this viewer, and never opened

    @property
    def is_unopened(self) -> bool:
        return self.hidden or self.kind == "face-down"


class Scene(NamedTuple):
    """A `Scene` is everything on the six levels at one moment, as one viewer may see it."""

    levels: Sequence[Level]
    faces: dict[str, Face]  # by square
    units: Sequence[Unit] = ()
    carrier: str = ""  # the id of the hero who has the Talisman
    dropped_at: str = ""  # the square where the Talisman lies, if it was dropped
    trails: Sequence[Moved] = ()  # the moves to draw as arrows
    aims: Sequence[tuple[str, str]] = ()  # actions, from a unit's square to its target's
    fallen: Sequence[Unit] = ()  # each on the square where it died
    hiding_place: str = ""  # of a Talisman that was never found, after the audit
    carried_out_at: str = ""  # the Main Entrance, once the carrier stands on it
    sprung: Sequence[str] = ()  # the squares of opened pitfalls
    on_top: Collection[str] = ()  # the id of the unit that shows, of those on each square

    def describe(self, square: str) -> str:
        """Returns the name of a square and all that is on it, as the window writes it, with the level set apart."""
        sentences = self._describe_units(square)
        if square == self.dropped_at:
            sentences.append("The Talisman lies here")
        if square in self.faces:
            sentences.append(describe_face(self.faces[square], self._square_and_level_name))
        elif square in self.sprung:
            sentences.append("A sprung pitfall, which is plain floor now")
        fallen = [_label_and_id(unit) for unit in self.fallen if unit.square == square]
        if fallen:
            sentences.append(f"{listed(fallen, 3)} fell here")
        if not sentences:
            return square_name(square)
        return f"{square_name(square)}: {'. '.join(sentences)}."

    def _describe_units(self, square: str) -> list[str]:
        """Returns a sentence on each unit on the square, or for more than two units, one that only names them."""
        units = [unit for unit in self.units if unit.square == square]
        if len(units) > 2:
            return [listed(_label_and_id(unit) for unit in units)]
        return [describe_unit(unit, self.carrier) for unit in units]

    def _square_and_level_name(self, square: str) -> str:
        return f"{square_name(square)} in {level_name(self.levels, level_of(square))}"


def _label_and_id(unit: Unit) -> str:
    """Returns a name such as "Oak (H1)", or the id alone for a unit with no label."""
    label = unit_label(unit)
    return f"{label} ({unit.id})" if label else unit.id


def describe_unit(unit: Unit, carrier: str = "") -> str:
    """Returns a unit's name, strength and wound points in words. `carrier` is the id of the Talisman's carrier."""
    name = _label_and_id(unit)
    if not unit.wounds_left:
        return f"{name}, dead"
    text = f"{name}, strength {unit.strength}"
    if unit.halved:
        text += " (halved)"
    text += f", {unit.wounds_left} of {full_wounds(unit.points)} wound points"
    if unit.id == carrier:
        text += ", carries the Talisman"
    return text


def describe_face(face: Face, name_square: Callable[[str], str] = str) -> str:
    """Returns what a marker is, in words. `name_square` words the square at a doorway's far end."""
    match face.kind:
        case "one-way" | "two-way" if not face.label:
            return "A doorway with no far end yet"
        case "one-way" | "two-way":
            text = f"A {face.kind} doorway to {name_square(face.label)}"
        case "arrival":
            text = "A one-way doorway arrives here"
            if face.label:
                text += f" from {name_square(face.label)}"
        case "minion":
            text = f"A {MINION_NAMES[int(face.label)]}, strength {face.label}"
        case _:
            text = _FIXED_DESCRIPTIONS[face.kind]
    if face.hidden:
        text += " (face-down)"
    return text


def face_of(cards: Cards, square: str, hidden: bool = False) -> Face:
    """Returns the face of the card on that square. The other cards tell where a doorway leads, and which way."""
    card = cards[square]
    if not card.is_doorway:
        points = str(card.points) if card.points else ""
        return Face(card.kind, points, hidden)
    far_square = far_end(cards, square) or ""
    if runs_both_ways(cards, square):
        return Face("two-way", far_square, hidden)
    if card.kind == "exit":
        return Face("one-way", far_square, hidden)
    return Face("arrival", far_square, hidden)


def scene_of(position: Position, cards: Cards, events: Iterable[Event] = ()) -> Scene:
    """Returns the scene of a position, with a trail for each move among the events.

    `cards` holds the unopened cards too if the viewer may know them, and is otherwise empty.
    """
    units = position.on_board("good") + position.on_board("evil")
    return Scene(
        levels=position.layout.levels,
        faces=_faces_of(position, cards),
        units=units,
        carrier=position.carrier,
        dropped_at=position.dropped_at,
        carried_out_at=position.layout.main_entrance if position.talisman_is_out() else "",
        trails=[event for event in events if isinstance(event, Moved)],
        aims=position.aims(),
        sprung=[square for square, card in position.found.cards.items() if card == PITFALL],
        on_top={position.stack_at(unit.square)[0].id for unit in units},
    )


def _faces_of(position: Position, cards: Cards) -> dict[str, Face]:
    """Returns the faces of the Main Entrance, and of each marker that is still on the board."""
    found = position.found
    known_cards = cards or found.cards
    faces = {position.layout.main_entrance: Face("main")}
    for square in position.layout.markers:
        if square in found.unopened:
            faces[square] = face_of(cards, square, hidden=True) if square in cards else Face("face-down")
        elif square in found.gates or square in found.blocked:
            faces[square] = face_of(known_cards, square)
    return faces


def scene_of_view(view: View, position: Position | None = None, events: Iterable[Event] | None = None) -> Scene:
    """Returns the scene of the game as it stands, with the trails of its last turn.

    `position` and `events` take the place of the last turn's, as for orders that are not signed yet.
    """
    position = position or view.position
    assert position
    if events is None:
        events = view.chapters[-1].events
    scene = scene_of(position, view.cards, events)
    next_turn = len(view.chapters) + 1
    return scene._replace(fallen=fallen_before(view, next_turn), hiding_place=audited_hiding_place(view))


def scene_of_setup(setup: Setup) -> Scene:
    """Returns the scene of a set-up, which may be unfinished, with every card face-up."""
    faces = {square: face_of(setup.cards, square) for square in setup.cards}
    if setup.main_entrance:
        faces[setup.main_entrance] = Face("main")
    return Scene(setup.levels, faces)
