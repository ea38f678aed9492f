"""This module names and sorts squares. A square is written as level, column letter and row number: 2C7.

A citadel has six levels. This module checks their maps, and finds their floor squares.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import product
from string import ascii_uppercase
from typing import Annotated

from ..errors import Illegal
from .values import FEW, ONE_LINE, Record, ShortName

LEVELS = range(1, 7)
_FIRST_COLUMN = ord("A")
_ROW_NUMBERS = [str(row) for row in range(1, 100)]
# Every square that a file can name, on the board or off it.
SQUARES = frozenset(map("".join, product("123456", ascii_uppercase, _ROW_NUMBERS)))


def square_at(level: int, column: int, row: int) -> str:
    """Returns the name of a square, from its level, and its column and row counted from 0."""
    return f"{level}{chr(_FIRST_COLUMN + column)}{row + 1}"


def level_of(square: str) -> int:
    return int(square[0])


def without_level(square: str) -> str:
    """Returns a square's column letter and row number: 2C7 gives C7."""
    return square[1:]


def is_square(name: str) -> bool:
    """Says whether a name is a square's, and not a unit's id. The target of an action may be either."""
    return name in SQUARES


def column_and_row(square: str) -> tuple[int, int]:
    """Returns a square's column and row, counted from 0."""
    return ord(square[1]) - _FIRST_COLUMN, int(square[2:]) - 1


def in_order(squares: Iterable[str]) -> list[str]:
    """Returns the squares sorted by level, then row, then column."""
    return sorted(squares, key=_level_row_and_column)


def _level_row_and_column(square: str) -> tuple[int, int, int]:
    column, row = column_and_row(square)
    return level_of(square), row, column


def spread(starts: Iterable[str], onward: Callable[[str], Iterable[str]]) -> dict[str, int]:
    """Returns the fewest steps from the starts to each square that can be reached, nearest first.

    `onward` gives the squares that are one step on from a square.
    """
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for square in queue:  # The queue grows as it is read.
        steps_to_next = steps[square] + 1
        for next_square in onward(square):
            if next_square not in steps:
                steps[next_square] = steps_to_next
                queue.append(next_square)
    return steps


Neighbours = dict[str, tuple[str, ...]]  # the floor squares adjacent to each floor square

_SHORTEST_SIDE = 4
_LONGEST_SIDE = 26


class Level(Record, frozen=True):
    """A level is a named map. Each row is a string of # for wall and . for floor."""

    name: ShortName
    rows: Annotated[tuple[Annotated[str, ONE_LINE], ...], FEW]


@lru_cache(maxsize=128)
def floor_of(number: int, level: Level) -> Neighbours:
    """Returns each floor square in reading order, with the floor squares adjacent to it. `number` is the level's."""
    squares = {
        (x, y): square_at(number, x, y)
        for y, row in enumerate(level.rows)
        for x, letter in enumerate(row)
        if letter == "."
    }
    floor: Neighbours = {}
    for (x, y), square in squares.items():
        adjacent = ((x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1))
        floor[square] = tuple([squares[point] for point in adjacent if point in squares])
    return floor


def floor_of_all(levels: Sequence[Level]) -> Neighbours:
    """Returns each floor square of a citadel, with the floor squares adjacent to it."""
    floor: Neighbours = {}
    for number, level in enumerate(levels, 1):
        floor.update(floor_of(number, level))
    return floor


def map_fault(level: Level, number: int = 1) -> str | None:
    """Returns what is wrong with a map, as words to follow "The map", or None if it is sound."""
    return _rows_fault(level.rows) or _floor_fault(floor_of(number, level))


def _rows_fault(rows: Sequence[str]) -> str | None:
    """Returns what is wrong with a map's size, shape or letters, if anything is."""
    if not _SHORTEST_SIDE <= len(rows) <= _LONGEST_SIDE:
        return f"must have {_SHORTEST_SIDE} to {_LONGEST_SIDE} rows, and has {len(rows)}"
    width = len(rows[0])
    if not _SHORTEST_SIDE <= width <= _LONGEST_SIDE:
        return f"must have {_SHORTEST_SIDE} to {_LONGEST_SIDE} columns, and has {width}"
    for row_number, row in enumerate(rows, 1):
        if len(row) != width:
            return f"is not a rectangle: row {row_number} has {len(row)} squares, and row 1 has {width}"
        if row.strip("#."):
            return f"has something other than # (wall) and . (floor) in row {row_number}"
    return None


def _floor_fault(floor: Neighbours) -> str | None:
    """Returns what is wrong with a map whose floor is not one connected piece, or None if it is one."""
    if not floor:
        return "has no floor"
    first = next(iter(floor))
    reached = spread([first], floor.__getitem__)
    if len(reached) < len(floor):
        cut_off = [square for square in floor if square not in reached]
        return f"is in pieces: there is no way from {without_level(first)} to {without_level(cut_off[0])}"
    return None


def check_levels(levels: Sequence[Level]) -> None:
    """Raises Illegal unless there are six levels, each with a sound map."""
    if len(levels) != 6:
        raise Illegal("level-count", f"A citadel has six levels, and this one has {len(levels)}.")
    for number, level in enumerate(levels, 1):
        if fault := map_fault(level, number):
            raise Illegal("bad-map", f"The map of level {number} {fault}.")
