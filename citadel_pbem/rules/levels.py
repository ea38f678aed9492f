"""Squares, the maps of the six levels, and where the markers lie. A square is level, column and row: 2C7."""

from collections import deque
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import Annotated, TypeVar

from ..errors import Illegal
from .values import FEW, ONE_LINE, Record, ShortName

T = TypeVar("T")
LEVELS = range(1, 7)
_SHORTEST_SIDE = 4
_LONGEST_SIDE = 26
_FIRST_COLUMN = ord("A")
_ROW_NUMBERS = [str(row) for row in range(1, 100)]
# Every square that a file can name, on the board or off it.
SQUARES = frozenset(map("".join, product("123456", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", _ROW_NUMBERS)))

Neighbours = dict[str, tuple[str, ...]]  # the floor squares adjacent to each floor square


def square_at(level: int, column: int, row: int) -> str:
    """The column and the row count from 0."""
    return f"{level}{chr(_FIRST_COLUMN + column)}{row + 1}"


def level_of(square: str) -> int:
    return int(square[0])


def without_level(square: str) -> str:
    return square[1:]


def is_square(name: str) -> bool:
    """The target of an action may be a square or a unit's id."""
    return name in SQUARES


def column_and_row(square: str) -> tuple[int, int]:
    """Both count from 0."""
    return ord(square[1]) - _FIRST_COLUMN, int(square[2:]) - 1


def in_order(squares: Iterable[str]) -> list[str]:
    """Sorted by level, then row, then column."""
    return sorted(squares, key=lambda square: (level_of(square), int(square[2:]), square[1]))


def spread(starts: Iterable[T], onward: Callable[[T], Iterable[T]]) -> dict[T, int]:
    """The fewest steps from the starts to each square, or level, that can be reached, nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for place in queue:  # The queue grows as it is read.
        steps_to_next = steps[place] + 1
        for next_place in onward(place):
            if next_place not in steps:
                steps[next_place] = steps_to_next
                queue.append(next_place)
    return steps


class Level(Record, frozen=True):
    """A level is a named map. Each row is a string of # for wall and . for floor."""

    name: ShortName
    rows: Annotated[tuple[Annotated[str, ONE_LINE], ...], FEW]


@lru_cache(maxsize=128)
def floor_of(number: int, level: Level) -> Neighbours:
    """The floor of level `number`, in reading order."""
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
    floor: Neighbours = {}
    for number, level in enumerate(levels, 1):
        floor.update(floor_of(number, level))
    return floor


def map_fault(level: Level, number: int = 1) -> str | None:
    """What is wrong with a map, as words to follow "The map", or None if it is sound."""
    rows = level.rows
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

    floor = floor_of(number, level)
    if not floor:
        return "has no floor"
    first = next(iter(floor))
    reached = spread([first], floor.__getitem__)
    if cut_off := [square for square in floor if square not in reached]:
        return f"is in pieces: there is no way from {without_level(first)} to {without_level(cut_off[0])}"
    return None


def check_levels(levels: Sequence[Level]) -> None:
    if len(levels) != 6:
        raise Illegal("level-count", f"A citadel has six levels, and this one has {len(levels)}.")
    for number, level in enumerate(levels, 1):
        if fault := map_fault(level, number):
            raise Illegal("bad-map", f"The map of level {number} {fault}.")


_FEWEST_MARKERS = 25
_MOST_MARKERS = 120


class Layout:
    def __init__(self, levels: Sequence[Level], main_entrance: str, markers: Sequence[str]) -> None:
        self.levels = tuple(levels)
        self.main_entrance = main_entrance
        self.markers = tuple(markers)
        self.floor = floor_of_all(levels)


def checked_layout(levels: Sequence[Level], main_entrance: str, markers: Sequence[str]) -> Layout:
    check_levels(levels)
    if not _FEWEST_MARKERS <= len(markers) <= _MOST_MARKERS:
        message = f"A citadel has {_FEWEST_MARKERS} to {_MOST_MARKERS} markers, and this one has {len(markers)}."
        raise Illegal("marker-count", message)
    layout = Layout(levels, main_entrance, markers)
    taken: set[str] = set()
    for square in (main_entrance, *markers):
        if square not in layout.floor:
            raise Illegal("marker-off-floor", f"The marker at {square} is not on a floor square.")
        if square in taken:
            raise Illegal("square-shared", f"There are two markers on {square}.")
        taken.add(square)
    if list(markers) != in_order(markers):
        raise Illegal("marker-order", "The markers are not listed by level, row and column.")
    return layout


def empty_pieces(floor: Neighbours, taken: Container[str]) -> list[dict[str, int]]:
    """The connected pieces of a level's empty squares, largest first. A piece's keys are its squares."""
    pieces: list[dict[str, int]] = []
    seen: set[str] = set()
    for square in floor:
        if square not in seen and square not in taken:
            piece = spread([square], lambda here: [step for step in floor[here] if step not in taken])
            pieces.append(piece)
            seen.update(piece)
    return sorted(pieces, key=len, reverse=True)


def open_to_all(floor: Neighbours, pieces: Sequence[Container[str]], square: str) -> bool:
    """Whether every empty piece touches this square, so that set-up rule 3 allows a minion or trap on it."""
    if not pieces:
        return False
    return all(any(step in piece for step in floor[square]) for piece in pieces)


def markers_in_the_way(
    floor: Neighbours, taken: Container[str], start: Collection[str], goal: Collection[str]
) -> set[str]:
    """The markers on those ways between two parts of a level that pass the fewest markers."""
    from_start = _markers_passed(floor, taken, start)
    from_goal = _markers_passed(floor, taken, goal)
    fewest = min(from_start[square] for square in goal)
    markers = [square for square in floor if square in taken and square not in start]
    # Both counts include the marker itself.
    return {marker for marker in markers if from_start[marker] + from_goal[marker] - 1 == fewest}


def _markers_passed(floor: Neighbours, taken: Container[str], starts: Iterable[str]) -> dict[str, int]:
    """The fewest markers that a way from the starts steps on, to each square and counting that square."""
    passed = dict.fromkeys(starts, 0)
    queue = deque(passed)
    while queue:
        square = queue.popleft()
        for step in floor[square]:
            if step in passed:
                continue
            if step in taken:
                passed[step] = passed[square] + 1
                queue.append(step)
            else:  # It costs nothing, so it goes first, and the queue stays in order of cost.
                passed[step] = passed[square]
                queue.appendleft(step)
    return passed


def pockets(floor: Neighbours, pieces: Sequence[dict[str, int]], dangers: Sequence[str]) -> list[str]:
    """The empty squares, outside the largest piece, from which some minion or trap is out of reach."""
    squares: list[str] = []
    for piece in pieces[1:]:
        if not all(open_to_all(floor, [piece], danger) for danger in dangers):
            squares.extend(piece)
    return squares
