"""The public part of a set-up: the maps, and where the markers lie."""

from collections import deque
from collections.abc import Collection, Container, Iterable, Sequence

from ..errors import Illegal
from .levels import Level, Neighbours, check_levels, floor_of_all, in_order, spread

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
