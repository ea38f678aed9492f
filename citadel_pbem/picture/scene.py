"""What lies on the table at any moment of a game, ready to be drawn or put in words. It needs no Pillow."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ..rules import events as happened
from ..rules.cards import MINION_NAMES, PITFALL, CardKind, Cards, far_end, runs_both_ways, squares_with
from ..rules.events import Event, Moved
from ..rules.levels import Level, in_order, level_of, square_at
from ..rules.position import Position, View
from ..rules.setup import Setup
from ..rules.units import Unit, full_wounds
from ..rules.words import listed, quoted
from ..story.deeds import events_of
from ..story.ending import audited_hiding_place
from ..story.names import level_name, square_name, unit_label

# A face has its card's kind, except that a doorway is never an "exit" or "entrance": it shows which way it runs.
FaceKind = CardKind | Literal["two-way", "one-way", "arrival", "main", "face-down"]


class Face(NamedTuple):
    """How a marker or the Main Entrance looks to one viewer."""

    kind: FaceKind
    label: str = ""  # a minion's points, or the square at a doorway's far end
    hidden: bool = False  # known to this viewer, and never opened


class Scene(NamedTuple):
    """Everything on the six levels at one moment, as one viewer may see it."""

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

    def unit_squares(self) -> dict[str, str]:
        """Where each unit stands or fell, by id."""
        return {unit.id: unit.square for unit in (*self.fallen, *self.units)}

    def describe(self, square: str) -> str:
        """A square's name and all that is on it, as the window writes it, with the level set apart."""
        units = [unit for unit in self.units if unit.square == square]
        if len(units) > 2:
            sentences = [listed(_label_and_id(unit) for unit in units)]
        else:
            sentences = [_describe_unit(unit, self.carrier) for unit in units]

        if square == self.dropped_at:
            sentences.append("The Talisman lies here")
        if square in self.faces:
            sentences.append(_describe_face(self.faces[square], self._square_and_level_name))
        elif square in self.sprung:
            sentences.append("A sprung pitfall, which is plain floor now")
        fallen = [_label_and_id(unit) for unit in self.fallen if unit.square == square]
        if fallen:
            sentences.append(f"{listed(fallen, 3)} fell here")

        if not sentences:
            return square_name(square)
        return f"{square_name(square)}: {'. '.join(sentences)}."

    def _square_and_level_name(self, square: str) -> str:
        return f"{square_name(square)} in {level_name(self.levels, level_of(square))}"


def face_of(cards: Cards, square: str, hidden: bool = False) -> Face:
    """The other cards tell where a doorway leads, and which way."""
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
    """`cards` has the unopened cards too if the viewer may know them, and is otherwise empty. Moves leave trails."""
    found = position.found
    faces = {position.layout.main_entrance: Face("main")}
    for square in position.layout.markers:
        if square in found.unopened:
            faces[square] = face_of(cards, square, hidden=True) if square in cards else Face("face-down")
        elif square in found.gates or square in found.blocked:
            faces[square] = face_of(cards or found.cards, square)

    units = position.on_board("good") + position.on_board("evil")
    return Scene(
        levels=position.layout.levels,
        faces=faces,
        units=units,
        carrier=position.carrier,
        dropped_at=position.dropped_at,
        carried_out_at=position.layout.main_entrance if position.talisman_is_out() else "",
        trails=[event for event in events if isinstance(event, Moved)],
        aims=position.aims(),
        sprung=squares_with(found.cards, PITFALL),
        on_top={position.stack_at(unit.square)[0].id for unit in units},
    )


def scene_of_view(view: View, position: Position | None = None, events: Iterable[Event] | None = None) -> Scene:
    """The game as it stands. `position` and `events` replace the last turn's, as for orders not yet signed."""
    position = position or view.position
    assert position
    if events is None:
        events = view.chapters[-1].events
    scene = scene_of(position, view.cards, events)
    next_turn = len(view.chapters) + 1
    return scene._replace(fallen=_fallen_before(view, next_turn), hiding_place=audited_hiding_place(view))


def scene_of_setup(setup: Setup) -> Scene:
    """Every card is face-up. The set-up may be unfinished."""
    faces = {square: face_of(setup.cards, square) for square in setup.cards}
    if setup.main_entrance:
        faces[setup.main_entrance] = Face("main")
    return Scene(setup.levels, faces)


class Replay:
    """A turn played again, to just after its event at `index`. No index means its end, and -1 its start."""

    def __init__(self, view: View, turn: int, index: int | None = None) -> None:
        self.view = view
        self.chapter = view.chapters[turn - 1]
        after = self.chapter.position
        assert after
        self._opened_cards = after.found.cards
        self.fallen: list[Unit] = []  # in this turn, each on the square where it died

        before = view.chapters[turn - 2].position if turn > 1 else None
        self.position = (before or after).copy()
        if not self.position.heroes:  # Good's first turn brings the roster.
            for hero in after.heroes.values():
                self.position.put(Unit(hero.id, hero.points, full_wounds(hero.points), name=hero.name))

        events = events_of(self.chapter)
        self.events = events if index is None else events[: index + 1]
        for event in self.events:
            self.play(event)
        self.position.pending = after.pending if len(self.events) == len(events) else ()

    def scene(self, events: Iterable[Event] = ()) -> Scene:
        scene = scene_of(self.position, self.view.cards, events)
        fallen = [*self._fallen_earlier, *self.fallen]
        return scene._replace(fallen=fallen, hiding_place=audited_hiding_place(self.view))

    @cached_property
    def _fallen_earlier(self) -> list[Unit]:
        return _fallen_before(self.view, self.chapter.number)

    def play(self, event: Event) -> None:
        position = self.position
        match event:
            case happened.Blow():
                self._wound(event.target, event.wounds)
            case happened.Entered(heroes):
                self.move(heroes, position.layout.main_entrance)
            case happened.Moved():
                self.move([event.unit], event.path[-1])
            case happened.Searched(square, searchers, card):
                self._open_card(square)
                if card.to:
                    self._open_card(card.to)
                    self.move(searchers, card.to)
            case happened.Woke(square):
                self._open_card(square)
            case happened.Hurt():
                # After a fight this is 0, since the blows have dealt the wounds already.
                wounds_still_to_deal = position.unit(event.unit).wounds_left - event.wounds_left
                self._wound(event.unit, wounds_still_to_deal)
            case happened.TookTalisman(hero_id):
                position.carrier = hero_id
                position.dropped_at = ""
            case happened.Ended():
                position.ending = event

    def move(self, unit_ids: Iterable[str], square: str) -> None:
        for unit_id in unit_ids:
            self.position.put(self.position.unit(unit_id).at(square))

    def _open_card(self, square: str) -> None:
        self.position.turn_up({square: self._opened_cards[square]})
        if self._opened_cards[square].points:
            self.position.add_minion(square)

    def _wound(self, unit_id: str, wounds: int) -> None:
        if not wounds:
            return
        position = self.position
        unit = position.unit(unit_id)
        wounded = unit.wounded(wounds)
        position.put(wounded)
        if wounded.wounds_left:
            return
        self.fallen.append(wounded.at(unit.square))
        if position.carrier == unit_id:
            position.carrier = ""
            position.dropped_at = unit.square


def position_at(view: View, turn: int, index: int | None = None) -> Position:
    return Replay(view, turn, index).position


def _fallen_before(view: View, turn: int) -> list[Unit]:
    fallen = []
    for chapter in view.chapters[: turn - 1]:
        # Only a turn with a death is worth the time of a replay.
        if any(isinstance(event, happened.Hurt) and not event.wounds_left for event in chapter.outcome):
            fallen += Replay(view, chapter.number).fallen
    return fallen


_FIXED_DESCRIPTIONS: dict[FaceKind, str] = {
    "main": "The Main Entrance",
    "face-down": "A face-down marker",
    "talisman": "The Talisman",
    "pitfall": "A pitfall",
    "sinkhole": "A sinkhole, which nobody can cross",
}
_SYMBOLS: dict[FaceKind, str] = {
    "main": "@",
    "face-down": "?",
    "talisman": "*",
    "pitfall": "^",
    "sinkhole": "O",
    "minion": "m",
    "two-way": "=",
    "one-way": ">",
    "arrival": "<",
}
_LEGEND = (
    "# wall  ? face-down  @ Main Entrance  = two-way doorway  > one-way doorway  < its arriving end\n"
    "* Talisman  O sinkhole  ^ pitfall  _ sprung pitfall  m minion that was never found"
)


def board_text(scene: Scene) -> str:
    """The board in plain characters. A square shows its uppermost thing, and of several units the first."""
    symbols = dict.fromkeys(scene.sprung, "_")
    for square, face in scene.faces.items():
        symbols[square] = _SYMBOLS[face.kind]
    if scene.dropped_at:
        symbols[scene.dropped_at] = _SYMBOLS["talisman"]
    for unit in reversed(scene.units):
        symbols[unit.square] = unit.id

    lines = []
    for number, level in enumerate(scene.levels, 1):
        lines.append(f"Level {number}: {quoted(level.name)}")
        letters = [chr(ord("A") + x) for x in range(len(level.rows[0]))]
        lines.append(_in_columns(["", *letters]))
        for y, row in enumerate(level.rows):
            cells = [symbols.get(square_at(number, x, y), ground) for x, ground in enumerate(row)]
            lines.append(_in_columns([str(y + 1), *cells]))
        for square in in_order(scene.faces):
            face = scene.faces[square]
            if level_of(square) == number and face.label:  # Its symbol cannot tell all.
                lines.append(f"    {square}: {_describe_face(face)}.")
        lines.append("")

    lines.append(_LEGEND)
    if scene.units:
        lines.append("")
    for unit in scene.units:
        lines.append(f"{unit.square}: {_describe_unit(unit, scene.carrier)}.")
    return "\n".join(lines)


def _in_columns(cells: Iterable[str]) -> str:
    return "".join(cell.rjust(3) for cell in cells)


def _label_and_id(unit: Unit) -> str:
    label = unit_label(unit)
    return f"{label} ({unit.id})" if label else unit.id


def _describe_unit(unit: Unit, carrier: str) -> str:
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


def _describe_face(face: Face, name_square: Callable[[str], str] = str) -> str:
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
