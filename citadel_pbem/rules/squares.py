"""This module names and sorts squares. A square is written as level, column letter and row number: 2C7."""

from collections.abc import Callable, Iterable
from itertools import product
from string import ascii_uppercase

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
