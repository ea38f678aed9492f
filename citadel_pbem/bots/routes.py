"""Quick searches of the board, and what the face-down markers give away just by where they lie."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

from ..rules.cards import talisman_square
from ..rules.levels import Neighbours, floor_of_all, level_of, spread
from ..rules.movement import Ground
from ..rules.setup import Setup
from ..rules.words import counted

UNREACHABLE = 10_000  # more steps than any route has
_ENOUGH_LOOK_ALIKES = 3  # so that a first guess is right one time in four
_TELLING_CROWD = 6  # more markers than on any other level


class Routes:
    """The quickest way from one square to every other, over any number of turns."""

    def __init__(self, start: str, onward: dict[str, Sequence[str]], halts: set[str], steps_per_turn: int) -> None:
        """`onward` gives the steps from each square, and `halts` end a move."""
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
        return min([self.steps.get(square, UNREACHABLE) for square in squares], default=UNREACHABLE)

    def path(self, square: str) -> tuple[str, ...]:
        """The steps that lead to a square, without the start."""
        backwards = []
        while self._came_from[square]:
            backwards.append(square)
            square = self._came_from[square]
        return tuple(reversed(backwards))


def onward_steps(ground: Ground) -> dict[str, Sequence[str]]:
    """`Ground.steps_from` for every square. Most have only floor around them, and need no working out."""
    onward: dict[str, Sequence[str]] = dict(ground.floor)
    beside_barred = {side for square in ground.barred for side in ground.floor[square]}
    for square in beside_barred.union(ground.doorways):
        onward[square] = ground.steps_from(square)
    return onward


def level_depths(main_entrance: str, doorways: dict[str, str]) -> dict[int, int]:
    """How many of these doorways lie between the Main Entrance and each level that they lead to."""
    ways = [(level_of(start), level_of(end)) for start, end in doorways.items()]
    return spread([level_of(main_entrance)], lambda level: [end for start, end in ways if start == level])


def is_shut_in(floor: Neighbours, markers: Container[str], square: str) -> bool:
    """By rule 3 a marker that is shut in is no minion or trap, so it is the Talisman or a doorway."""
    return all(side in markers for side in floor[square])


def is_alcove(floor: Neighbours, square: str) -> bool:
    return len(floor[square]) == 1


def talisman_depth(setup: Setup) -> int | None:
    """The fewest doorways from the Main Entrance to the Talisman's level, or None while no way leads there."""
    talisman = talisman_square(setup.cards)
    if not (talisman and setup.main_entrance):
        return None
    doorways = {square: card.to for square, card in setup.cards.items() if card.to}
    return level_depths(setup.main_entrance, doorways).get(level_of(talisman))


def talisman_stands_out(setup: Setup) -> str:
    """A warning that says why Good could guess its square before the first move, or ""."""
    floor = floor_of_all(setup.levels)
    on_floor = {square: card for square, card in setup.cards.items() if square in floor}
    talisman = talisman_square(on_floor)
    if not talisman:
        return ""

    ways_to_lie = {
        "shut in behind other markers": [square for square in on_floor if is_shut_in(floor, on_floor, square)],
        "in an alcove": [square for square in on_floor if is_alcove(floor, square)],
    }
    for how_it_lies, alike in ways_to_lie.items():
        other_count = len(alike) - 1
        if talisman in alike and other_count < _ENOUGH_LOOK_ALIKES:
            others = f"only {counted(other_count, 'other marker')}" if other_count else "no other marker"
            do = "do" if other_count > 1 else "does"
            return (
                f"The Talisman stands out: it lies {how_it_lies}, and {others} {do}. "
                "Good sees where every marker lies, so hide a few doorways in the same way."
            )

    marker_counts = Counter(map(level_of, on_floor))
    on_talisman_level = marker_counts.pop(level_of(talisman))
    on_busiest_other_level = max(marker_counts.values(), default=0)
    if on_talisman_level < on_busiest_other_level + _TELLING_CROWD:
        return ""
    return (
        f"The Talisman stands out: level {level_of(talisman)} has far more markers than any other. "
        "Good sees where every marker lies, so make another level as busy."
    )
