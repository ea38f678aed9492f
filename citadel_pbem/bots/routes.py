"""These searches of the board are quick enough for a player that asks about many units in one turn."""

from collections.abc import Iterable, Sequence

from ..rules.movement import Ground
from ..rules.squares import level_of

UNREACHABLE = 10_000  # more steps than any route has


class Routes:
    """`Routes` holds the quickest way from one square to every other, over any number of turns."""

    def __init__(self, start: str, onward: dict[str, Sequence[str]], halts: set[str], steps_per_turn: int) -> None:
        """Searches outwards from `start`. `onward` gives the steps from each square, and `halts` end a move."""
        steps = {start: 0}
        came_from = {start: ""}
        step_count = 0
        frontier = [start]
        halted: list[str] = []
        while steps_per_turn and (frontier or halted):
            if step_count % steps_per_turn == 0:  # A new turn begins.
                frontier += halted
                halted = []
            step_count += 1
            next_frontier = []
            for square in frontier:
                for step in onward[square]:
                    if step not in steps:
                        steps[step] = step_count
                        came_from[step] = square
                        if step in halts:
                            halted.append(step)
                        else:
                            next_frontier.append(step)
            frontier = next_frontier
        self.steps = steps  # nearest first, counting those that a halt beside an enemy wastes
        self._came_from = came_from

    def steps_to_nearest(self, squares: Iterable[str]) -> int:
        """Returns the steps to the nearest of the squares, or `UNREACHABLE`."""
        return min([self.steps.get(square, UNREACHABLE) for square in squares], default=UNREACHABLE)

    def path(self, square: str) -> tuple[str, ...]:
        """Returns the steps that lead to a square, without the start."""
        backwards = []
        while self._came_from[square]:
            backwards.append(square)
            square = self._came_from[square]
        return tuple(reversed(backwards))


def onward_steps(ground: Ground) -> dict[str, Sequence[str]]:
    """Returns `Ground.steps_from` for every square.

    Most have nothing but floor around them, so only the others are worked out.
    """
    onward: dict[str, Sequence[str]] = dict(ground.floor)
    beside_barred = {side for square in ground.barred for side in ground.floor[square]}
    for square in beside_barred.union(ground.doorways):
        onward[square] = ground.steps_from(square)
    return onward


def level_depths(main_entrance: str, doorways: dict[str, str]) -> dict[int, int]:
    """Returns how many of these doorways lie between the Main Entrance and each level that they lead to."""
    depths = {level_of(main_entrance): 0}
    queue = list(depths)
    for level in queue:
        for start, end in doorways.items():
            if level_of(start) == level and level_of(end) not in depths:
                depths[level_of(end)] = depths[level] + 1
                queue.append(level_of(end))
    return depths
