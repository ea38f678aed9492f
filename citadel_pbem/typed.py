"""Internal. The files that a person types, as editors really save them: set-ups, orders and maps.

The files in `schemas/` are made from the records here, and publish their names and docstrings.
"""

import json
import logging
import re
from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, UnsetType

from .chain.form import form_fault, readable_json
from .chain.seat import Decision
from .errors import Illegal, Refusal
from .maps import read_map, standard_maps
from .rules import cards
from .rules.cards import Card
from .rules.levels import Level, check_levels, in_order
from .rules.orders import Action, Move, Orders
from .rules.setup import Setup
from .rules.units import Hero
from .rules.values import FEW, Count, Record, ShortName, Square, UnitId
from .rules.words import quoted

MAX_TYPED = 64 * 1024  # bytes. The largest citadel takes a quarter of that, and json5 is slow
T = TypeVar("T")
Squares = Annotated[tuple[Square, ...], FEW]


# While a set-up is half done, either end may be missing.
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
    file = _read_json(data, OrdersFile, "orders")
    actions = tuple(Action.against(action.target, action.by, action.break_off) for action in file.actions)
    heroes = None if file.heroes is UNSET else file.heroes
    return Decision(heroes=heroes, wake=file.wake, orders=Orders(file.enter, file.moves, actions))


def read_map_file(data: bytes, name: str) -> Level:
    """The level is called `name`, unless the file names it."""
    return read_map(typed_text(data, "a map"), name)


def read_setup(data: bytes) -> Setup:
    return setup_from(_read_json(data, SetupFile, "a set-up"))


def write_setup(setup: Setup) -> bytes:
    return readable_json(setup_file(setup))


def setup_from(file: SetupFile) -> Setup:
    """The maps are checked here. The placement rules are not, since a set-up may be saved half done."""
    levels = tuple(_standard_map(level) if isinstance(level, str) else level for level in file.levels)
    check_levels(levels)

    markers = [(file.talisman, cards.TALISMAN), (file.great_monster, cards.GREAT_MONSTER)]
    markers += [(square, cards.MONSTER) for square in file.monsters]
    markers += [(square, cards.NEAR_HUMAN) for square in file.near_humans]
    markers += [(square, cards.HUMAN) for square in file.humans]
    markers += [(square, cards.SINKHOLE) for square in file.sinkholes]
    markers += [(square, cards.PITFALL) for square in file.pitfalls]
    for doorway in file.doorways:
        way_back = doorway.exit if doorway.two_way else None
        markers.append((doorway.exit, Card("exit", to=doorway.entrance or None)))
        markers.append((doorway.entrance, Card("entrance", to=way_back or None)))

    placed: dict[str, Card] = {}
    for square, card in markers:
        if square is UNSET:
            continue
        if square in placed or square == file.main_entrance:
            raise Illegal("square-shared", f"There are two markers on {square}, and a square holds only one.")
        placed[square] = card
    return Setup(levels, file.main_entrance or None, placed)


def setup_file(setup: Setup) -> SetupFile:
    def squares_with(wanted: Card) -> tuple[str, ...]:
        return tuple(in_order(cards.squares_with(setup.cards, wanted)))

    doorways = []
    for square, card in setup.cards.items():
        if card.kind == "exit":
            doorways.append(Doorway(square, card.to or UNSET, cards.runs_both_ways(setup.cards, square)))
    for square in squares_with(Card("entrance")):
        if not cards.far_end(setup.cards, square):
            doorways.append(Doorway(entrance=square))
    return SetupFile(
        levels=tuple(level.name if level in standard_maps() else level for level in setup.levels),
        main_entrance=setup.main_entrance or UNSET,
        talisman=next(iter(squares_with(cards.TALISMAN)), UNSET),
        great_monster=next(iter(squares_with(cards.GREAT_MONSTER)), UNSET),
        monsters=squares_with(cards.MONSTER),
        near_humans=squares_with(cards.NEAR_HUMAN),
        humans=squares_with(cards.HUMAN),
        sinkholes=squares_with(cards.SINKHOLE),
        pitfalls=squares_with(cards.PITFALL),
        doorways=tuple(doorways),
    )


def _standard_map(name: str) -> Level:
    for level in standard_maps():
        if level.name.casefold() == " ".join(name.casefold().split()):
            return level
    known = ", ".join(level.name for level in standard_maps())
    raise Refusal("unknown-map", f"There is no standard map called {quoted(name)}. Choose from {known}.")


def decode_text(data: bytes) -> str:
    from bs4 import UnicodeDammit

    logging.getLogger("bs4").setLevel(logging.ERROR)  # It would warn on the console of every empty text.
    # The first is UTF-8, unless zero bytes show UTF-16. The last never fails.
    encodings = [json.detect_encoding(data), "windows-1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def typed_text(data: bytes, what: str) -> str:
    """The text with plain line ends, and without a chat's code fence. A refusal calls it `what`, such as "a map"."""
    if len(data) > MAX_TYPED:
        raise Refusal("unreadable", f"That file is far too large to be {what}. Check which file you chose.")
    text = re.sub(r"\r\n?", "\n", decode_text(data).lstrip("\ufeff"))
    text = re.sub(r"(?m)^```\w*$", "", text)
    if not text.strip():
        raise Refusal("unreadable", f"That file is empty, and should hold {what}.")
    if text.startswith(("{\\rtf", "PK\x03\x04")):
        raise Refusal("unreadable", "That is a word processor's file. Save it as plain text, and try again.")
    return text


def _read_json(data: bytes, shape: type[T], what: str) -> T:
    import json5

    text = re.sub("[\u200b\x1a]", "", typed_text(data, what))
    # Straight strings are matched too, so that the curly quotes in a name stay.
    strings = r'("(?:[^"\\\n]|\\.)*+"?)|[“„]([^“”"\n]*+)[”“"]?'
    text = re.sub(strings, lambda string: string[1] or f'"{string[2]}"', text)
    try:
        value, error, offset = json5.parse(text, object_pairs_hook=_tidy_object)
        if error:
            lines = text[:offset].split("\n")
            fault = f"something is wrong or missing at line {len(lines)}, column {len(lines[-1]) + 1}"
        elif isinstance(value, dict) and "format" in value:
            raise Refusal("unreadable", f"That is a turn file or a backup, not {what}. Choose another file.")
        else:
            return msgspec.json.decode(msgspec.json.encode(value), type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError, OverflowError) as wrong_form:
        fault = form_fault(str(wrong_form))
    raise Refusal("unreadable", f"That file cannot be read as {what}: {fault}. Mend it, and try again.")


def _tidy_object(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise Refusal("unreadable", f"The key {quoted(key[:40])} is there twice. Keep just one.")
        if key != "$schema":
            fields[key] = value if key in ("name", "rows", "levels") else _tidy_value(value)
    return fields


def _tidy_value(value: Any) -> Any:
    """Squares and units may be typed in small letters, and 40.0 counts as 40."""
    if isinstance(value, list):
        return [_tidy_value(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value.strip().upper() if isinstance(value, str) else value
