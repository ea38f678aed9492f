"""This module reads the set-up file, the orders file and the map file, and writes the set-up file.

The files in `schemas/` are made from the records here, and publish their names and docstrings.
"""

from collections.abc import Iterator
from typing import Annotated

from msgspec import UNSET, UnsetType

from ..chain.seat import Decision
from ..chain.writing import readable_json
from ..errors import Illegal, Refusal
from ..maps import read_map, standard_maps
from ..rules import cards
from ..rules.cards import Card
from ..rules.levels import Level, check_levels, in_order
from ..rules.orders import Action, Move, Orders
from ..rules.setup import Setup
from ..rules.units import Hero
from ..rules.values import FEW, Count, Record, ShortName, Square, UnitId
from ..rules.words import quoted
from .text import read_typed_json, typed_text

Squares = Annotated[tuple[Square, ...], FEW]


# One doorway of a set-up file. While the set-up is half done, either end may be missing.
class Doorway(Record, frozen=True, omit_defaults=True):
    exit: Square | UnsetType = UNSET
    entrance: Square | UnsetType = UNSET
    two_way: bool = False


class SetupFile(Record, frozen=True, omit_defaults=True):
    """Evil's set-up. Keep it secret. A level is the name of a standard map, or a map of its own."""

    levels: Annotated[tuple[ShortName | Level, ...], FEW]
    main_entrance: Square | UnsetType = UNSET
    talisman: Square | UnsetType = UNSET
    great_monster: Square | UnsetType = UNSET
    monsters: Squares = ()
    near_humans: Squares = ()
    humans: Squares = ()
    sinkholes: Squares = ()
    pitfalls: Squares = ()
    doorways: Annotated[tuple[Doorway, ...], FEW] = ()


# One action of an orders file, where `break_off` may be left out.
class TypedAction(Action, frozen=True, kw_only=True):
    break_off: Count = 0


class OrdersFile(Record, frozen=True, omit_defaults=True):
    """A turn's orders, with the roster when it is due."""

    heroes: Annotated[tuple[Hero, ...], FEW] | UnsetType = UNSET
    wake: Squares = ()
    enter: Annotated[tuple[UnitId, ...], FEW] = ()
    moves: Annotated[tuple[Move, ...], FEW] = ()
    actions: Annotated[tuple[TypedAction, ...], FEW] = ()


def read_decision(data: bytes) -> Decision:
    """Returns the decision in an orders file. Raises `Refusal` if the file cannot be read."""
    file = read_typed_json(data, OrdersFile, "orders")
    actions = tuple(Action.against(action.target, action.by, action.break_off) for action in file.actions)
    heroes = None if file.heroes is UNSET else file.heroes
    return Decision(heroes=heroes, wake=file.wake, orders=Orders(file.enter, file.moves, actions))


def read_map_file(data: bytes, name: str) -> Level:
    """Returns the level in a map file, which is called `name` unless the file names it."""
    return read_map(typed_text(data, "a map"), name)


def read_setup(data: bytes) -> Setup:
    """Returns the set-up in a set-up file, which may be half done. Raises `Refusal` if the file cannot be read."""
    return setup_from(read_typed_json(data, SetupFile, "a set-up"))


def write_setup(setup: Setup) -> bytes:
    """Returns the bytes of the set-up's file."""
    return readable_json(setup_file(setup))


def setup_from(file: SetupFile) -> Setup:
    """Returns the set-up that a `SetupFile` describes.

    The maps are checked here. The placement rules are not, since a set-up may be saved half done.
    """
    levels = tuple(_standard_map(level) if isinstance(level, str) else level for level in file.levels)
    check_levels(levels)
    placed: dict[str, Card] = {}
    for square, card in _markers(file):
        if square in placed or square == file.main_entrance:
            raise Illegal("square-shared", f"There are two markers on {square}, and a square holds only one.")
        placed[square] = card
    return Setup(levels, file.main_entrance or None, placed)


def _standard_map(name: str) -> Level:
    """Returns the standard map of that name, whatever its capitals and spacing, or raises `Refusal`."""
    wanted = " ".join(name.casefold().split())
    for level in standard_maps():
        if level.name.casefold() == wanted:
            return level
    known = ", ".join(level.name for level in standard_maps())
    raise Refusal("unknown-map", f"There is no standard map called {quoted(name)}. Choose from {known}.")


def _markers(file: SetupFile) -> Iterator[tuple[str, Card]]:
    """Yields the square and the card of each marker in a set-up file."""
    if file.talisman:
        yield file.talisman, cards.TALISMAN
    if file.great_monster:
        yield file.great_monster, cards.GREAT_MONSTER
    for squares, card in (
        (file.monsters, cards.MONSTER),
        (file.near_humans, cards.NEAR_HUMAN),
        (file.humans, cards.HUMAN),
        (file.sinkholes, cards.SINKHOLE),
        (file.pitfalls, cards.PITFALL),
    ):
        for square in squares:
            yield square, card
    for doorway in file.doorways:
        yield from _doorway_markers(doorway)


def _doorway_markers(doorway: Doorway) -> Iterator[tuple[str, Card]]:
    """Yields the square and the card of each end that the doorway has."""
    exit_square = doorway.exit or None
    entrance_square = doorway.entrance or None
    if exit_square:
        yield exit_square, Card("exit", to=entrance_square)
    if entrance_square:
        yield entrance_square, Card("entrance", to=exit_square if doorway.two_way else None)


def setup_file(setup: Setup) -> SetupFile:
    """Returns the `SetupFile` that describes a set-up. A standard map is given by its name alone."""
    return SetupFile(
        levels=tuple(level.name if level in standard_maps() else level for level in setup.levels),
        main_entrance=setup.main_entrance or UNSET,
        talisman=_first_square_with(setup, cards.TALISMAN),
        great_monster=_first_square_with(setup, cards.GREAT_MONSTER),
        monsters=_squares_with(setup, cards.MONSTER),
        near_humans=_squares_with(setup, cards.NEAR_HUMAN),
        humans=_squares_with(setup, cards.HUMAN),
        sinkholes=_squares_with(setup, cards.SINKHOLE),
        pitfalls=_squares_with(setup, cards.PITFALL),
        doorways=tuple(_doorways(setup)),
    )


def _squares_with(setup: Setup, wanted: Card) -> tuple[str, ...]:
    """Returns the squares whose marker has this card, in order."""
    return tuple(in_order(square for square, card in setup.cards.items() if card == wanted))


def _first_square_with(setup: Setup, wanted: Card) -> str | UnsetType:
    squares = _squares_with(setup, wanted)
    return squares[0] if squares else UNSET


def _doorways(setup: Setup) -> Iterator[Doorway]:
    """Yields a doorway for each Exit, and then one for each Entrance that no Exit leads to yet."""
    for square, card in setup.cards.items():
        if card.kind == "exit":
            yield Doorway(exit=square, entrance=card.to or UNSET, two_way=cards.runs_both_ways(setup.cards, square))
    for square in _squares_with(setup, Card("entrance")):
        if not cards.far_end(setup.cards, square):
            yield Doorway(entrance=square)
