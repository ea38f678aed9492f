"""This module works out the position at any moment of a turn, from the turn's events.

This module says what lies on the table, ready to be drawn, and describes it in words.

This module draws the board in plain characters, for the command line.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from ..rules import events as happened
from ..rules.cards import MINION_NAMES, PITFALL, CardKind, Cards, far_end, runs_both_ways
from ..rules.events import Event, Moved
from ..rules.levels import Level, in_order, level_of, square_at
from ..rules.position import Chapter, Found, Position, View
from ..rules.setup import Setup
from ..rules.units import Unit, full_wounds
from ..rules.words import listed, quoted
from ..story.deeds import events_of
from ..story.ending import audited_hiding_place
from ..story.names import level_name, square_name, unit_label


class Replay:
    """A `Replay` plays one turn again, event by event, from the position that the turn before left."""

    def __init__(self, view: View, turn: int) -> None:
        after = view.chapters[turn - 1].position
        assert after
        before = view.chapters[turn - 2].position if turn > 1 else None
        self.position = (before or after).copy()
        self.position.pending = ()
        if not self.position.heroes:  # Good's first turn brings the roster.
            for hero in after.heroes.values():
                self.position.put(Unit(hero.id, hero.points, full_wounds(hero.points), name=hero.name))
        self.fallen: list[Unit] = []  # in this turn, each on the square where it died
        self._opened_cards = after.found.cards

    def play(self, event: happened.Event) -> None:
        """Changes `position` in place, as the event did."""
        position = self.position
        match event:
            case happened.Blow():
                self._wound(event.target, event.wounds)
            case happened.Entered(heroes):
                self._move(heroes, position.layout.main_entrance)
            case happened.Moved():
                self._move((event.unit,), event.path[-1])
            case happened.Searched(square, searchers, card, minion_id):
                self._open_card(square, minion_id)
                if card.to:
                    self._open_card(card.to)
                    self._move(searchers, card.to)
            case happened.Woke(square, minion_id):
                self._open_card(square, minion_id)
            case happened.Hurt():
                # After a fight this is 0, since the blows have dealt the wounds already.
                wounds_still_to_deal = position.unit(event.unit).wounds_left - event.wounds_left
                self._wound(event.unit, wounds_still_to_deal)
            case happened.TookTalisman(hero_id):
                position.carrier = hero_id
                position.dropped_at = ""
            case happened.Ended():
                position.ending = event

    def _move(self, unit_ids: tuple[str, ...], square: str) -> None:
        for unit_id in unit_ids:
            unit = self.position.unit(unit_id)
            self.position.put(unit.at(square))

    def _open_card(self, square: str, minion_id: str = "") -> None:
        """Turns a marker over. With `minion_id`, the minion on its card comes onto the board."""
        position = self.position
        card = self._opened_cards[square]
        position.found = Found.of(position.layout, position.found.cards | {square: card})
        if minion_id:
            position.put(Unit(minion_id, card.points, full_wounds(card.points), square))

    def _wound(self, unit_id: str, wounds: int) -> None:
        """Takes wound points from a unit. One that dies joins `fallen`, and drops the Talisman if it has it."""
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


def events_up_to(chapter: Chapter, index: int | None) -> list[happened.Event]:
    """Returns a turn's events up to and including the one at `index`, or with no index all of them."""
    events = events_of(chapter)
    return events if index is None else events[: index + 1]


def replay_up_to(view: View, turn: int, index: int | None = None) -> Replay:
    """Returns a replay that stands just after that event of the turn. No index means its end, and -1 its start."""
    replay = Replay(view, turn)
    chapter = view.chapters[turn - 1]
    events = events_up_to(chapter, index)
    for event in events:
        replay.play(event)
    is_at_the_end = len(events) == len(events_of(chapter))
    if is_at_the_end and chapter.position:
        replay.position.pending = chapter.position.pending
    return replay


def position_at(view: View, turn: int, index: int | None = None) -> Position:
    """Returns the position just after that event of the turn. No index means its end, and -1 its start."""
    return replay_up_to(view, turn, index).position


def fallen_before(view: View, turn: int) -> list[Unit]:
    """Returns all who died in earlier turns, each on the square where it happened."""
    fallen = []
    for chapter in view.chapters[: turn - 1]:
        if _has_a_death(chapter):  # Only those turns are worth the time of a replay.
            fallen += replay_up_to(view, chapter.number).fallen
    return fallen


def _has_a_death(chapter: Chapter) -> bool:
    return any(isinstance(event, happened.Hurt) and not event.wounds_left for event in chapter.outcome)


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
_SPRUNG_PITFALL = "_"
_LEGEND = (
    "# wall  ? face-down  @ Main Entrance  = two-way doorway  > one-way doorway  < its arriving end\n"
    "* Talisman  O sinkhole  ^ pitfall  _ sprung pitfall  m minion that was never found"
)


def board_text(scene: Scene) -> str:
    """Returns each level as a grid with notes on its markers, then the legend, and then a line for each unit."""
    symbols = _symbols_by_square(scene)
    lines = []
    for number, level in enumerate(scene.levels, 1):
        lines.append(f"Level {number}: {quoted(level.name)}")
        lines += _grid_lines(level, number, symbols)
        lines += _marker_notes(scene, number)
        lines.append("")
    lines.append(_LEGEND)
    if scene.units:
        lines.append("")
    for unit in scene.units:
        lines.append(f"{unit.square}: {describe_unit(unit, scene.carrier)}.")
    return "\n".join(lines)


def _symbols_by_square(scene: Scene) -> dict[str, str]:
    """Returns the symbol of the uppermost thing on each square that has one. Of several units, the first shows."""
    symbols = dict.fromkeys(scene.sprung, _SPRUNG_PITFALL)
    for square, face in scene.faces.items():
        symbols[square] = _SYMBOLS[face.kind]
    if scene.dropped_at:
        symbols[scene.dropped_at] = _SYMBOLS["talisman"]
    for unit in reversed(scene.units):
        symbols[unit.square] = unit.id
    return symbols


def _grid_lines(level: Level, number: int, symbols: dict[str, str]) -> list[str]:
    column_letters = [chr(ord("A") + x) for x in range(len(level.rows[0]))]
    lines = [_in_columns(["", *column_letters])]
    for y, row in enumerate(level.rows):
        cells = [symbols.get(square_at(number, x, y), wall_or_floor) for x, wall_or_floor in enumerate(row)]
        lines.append(_in_columns([str(y + 1), *cells]))
    return lines


def _in_columns(cells: Iterable[str]) -> str:
    return "".join(cell.rjust(3) for cell in cells)


def _marker_notes(scene: Scene, number: int) -> list[str]:
    """Returns a line for each marker on the level whose symbol cannot tell all: a minion, or a doorway's far end."""
    notes = []
    for square in in_order(scene.faces):
        face = scene.faces[square]
        if level_of(square) == number and face.label:
            notes.append(f"    {square}: {describe_face(face)}.")
    return notes
