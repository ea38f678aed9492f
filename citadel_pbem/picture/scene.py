"""What lies on the table, ready to be drawn or described."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from ..rules.cards import MINION_NAMES, PITFALL, Cards, far_end, runs_both_ways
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


class Face(NamedTuple):
    """How a marker looks. `kind` is a card's kind, main, face-down, two-way, one-way or arrival."""

    kind: str
    label: str = ""
    hidden: bool = False  # known to this viewer, and never opened


class Scene(NamedTuple):
    levels: Sequence[Level]
    faces: dict[str, Face]
    units: Sequence[Unit] = ()
    carrier: str = ""
    dropped_at: str = ""
    trails: Sequence[Moved] = ()
    aims: Sequence[tuple[str, str]] = ()  # actions, from a unit's square to its target's
    fallen: Sequence[Unit] = ()  # each on the square where it died
    hiding_place: str = ""  # the Talisman's, after the audit
    sprung: Sequence[str] = ()  # the squares of opened pitfalls
    on_top: Collection[str] = ()  # the unit that shows, of those on each square

    def describe(self, square: str) -> str:
        """For the screen, where a square's level is set apart."""
        units = [unit for unit in self.units if unit.square == square]
        parts = [describe_unit(unit, self.carrier) for unit in units]
        if len(units) > 2:
            parts = [listed(map(_who, units))]
        if square == self.dropped_at:
            parts.append("The Talisman lies here")
        if face := self.faces.get(square):
            parts.append(describe_face(face, self._place))
        elif square == self.hiding_place:
            parts.append("The Talisman was hidden here")
        elif square in self.sprung:
            parts.append("A sprung pitfall, which is plain floor now")
        if fallen := [_who(unit) for unit in self.fallen if unit.square == square]:
            parts.append(f"{listed(fallen, 3)} fell here")
        return f"{square_name(square)}: {'. '.join(parts)}." if parts else square_name(square)

    def _place(self, square: str) -> str:
        return f"{square_name(square)} in {level_name(self.levels, level_of(square))}"


def _who(unit: Unit) -> str:
    return f"{label} ({unit.id})" if (label := unit_label(unit)) else unit.id


def describe_unit(unit: Unit, carrier: str = "") -> str:
    if not unit.wounds_left:
        return f"{_who(unit)}, dead"
    return (
        f"{_who(unit)}, strength {unit.strength}{' (halved)' * unit.halved}, "
        f"{unit.wounds_left} of {full_wounds(unit.points)} wound points"
        f"{', carries the Talisman' * (unit.id == carrier)}"
    )


def describe_face(face: Face, spell: Callable[[str], str] = str) -> str:
    if face.kind in ("one-way", "two-way") and not face.label:
        return "A doorway with no far end yet"
    if face.kind == "minion":
        return f"A {MINION_NAMES[int(face.label)]}, strength {face.label}" + " (face-down)" * face.hidden
    far = face.label and spell(face.label)
    words = {
        "main": "The Main Entrance",
        "face-down": "A face-down marker",
        "talisman": "The Talisman",
        "pitfall": "A pitfall",
        "sinkhole": "A sinkhole, which nobody can cross",
        "two-way": f"A two-way doorway to {far}",
        "one-way": f"A one-way doorway to {far}",
        "arrival": f"A one-way doorway arrives here{f' from {far}' * bool(far)}",
    }
    return words[face.kind] + " (face-down)" * face.hidden


def face_of(cards: Cards, square: str, hidden: bool = False) -> Face:
    card = cards[square]
    if not card.is_doorway:
        return Face(card.kind, str(card.points or ""), hidden)
    kind = "two-way" if runs_both_ways(cards, square) else "one-way" if card.kind == "exit" else "arrival"
    return Face(kind, far_end(cards, square) or "", hidden)


def scene_of(position: Position, cards: Cards, events: Iterable[Event] = ()) -> Scene:
    """`cards` are the unopened ones that the viewer may know."""
    found = position.found
    known = cards or found.cards
    faces = {position.layout.main_entrance: Face("main")}
    for square in position.layout.markers:
        if square in found.unopened:
            faces[square] = face_of(cards, square, hidden=True) if square in cards else Face("face-down")
        elif square in found.gates or square in found.blocked:
            faces[square] = face_of(known, square)
    units = position.on_board("good") + position.on_board("evil")
    return Scene(
        position.layout.levels,
        faces,
        units,
        position.carrier,
        position.dropped_at,
        [event for event in events if isinstance(event, Moved)],
        position.aims(),
        sprung=[square for square, card in found.cards.items() if card == PITFALL],
        on_top={position.stack_at(unit.square)[0].id for unit in units},
    )


def scene_of_view(view: View, position: Position | None = None, events: Iterable[Event] | None = None) -> Scene:
    """The game as it stands, or with the position and events of orders that are not signed yet."""
    position = position or view.position
    assert position
    scene = scene_of(position, view.cards, view.chapters[-1].events if events is None else events)
    return scene._replace(fallen=fallen_before(view, len(view.chapters) + 1), hiding_place=audited_hiding_place(view))


def scene_of_setup(setup: Setup) -> Scene:
    faces = {square: face_of(setup.cards, square) for square in setup.cards}
    return Scene(setup.levels, faces | ({setup.main_entrance: Face("main")} if setup.main_entrance else {}))
