"""Where units may step, and the checking of their paths."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from .levels import spread
from .position import Breach, Position
from .units import Unit
from .values import Side, other
from .words import spelled


class Ground:
    """The board as one side finds it during its moves. The enemies stand still, so it holds all turn."""

    def __init__(self, position: Position, side: Side) -> None:
        self.position = position
        self.side = side
        self.floor = position.layout.floor
        self.enemies = {unit.square: unit.id for unit in position.on_board(other(side))}  # ids by square
        self.beside_enemy = {step for square in self.enemies for step in self.floor[square]}
        found = position.found
        if side == "good":
            self.limit = position.terms.hero_move
            self.doorways = found.doorways
            self.barred = found.blocked.union(self.enemies)
        else:
            self.limit = position.terms.minion_move
            self.doorways = {}
            self.barred = found.blocked.union(self.enemies, found.gates)

    def steps_from(self, square: str) -> list[str]:
        steps = [step for step in self.floor[square] if step not in self.barred]
        if square in self.doorways:
            steps.append(self.doorways[square])
        return steps

    def paths(self, start: str, limit: int | None = None) -> dict[str, tuple[str, ...]]:
        """A shortest legal path to each square in reach, nearest first. A friend may be standing on it."""
        limit = self.limit if limit is None else limit
        paths: dict[str, tuple[str, ...]] = {start: ()}
        queue = [start]
        for square in queue:
            path = paths[square]
            if len(path) == limit:
                break
            if path and square in self.beside_enemy:
                continue
            for step in self.steps_from(square):
                if step not in paths:
                    paths[step] = (*path, step)
                    queue.append(step)
        return paths

    def steps_to(self, goals: Iterable[str]) -> dict[str, int]:
        """How many steps each square is from the nearest goal, over any number of turns."""
        doorway_into = {end: start for start, end in self.doorways.items()}

        def squares_leading_to(square: str) -> list[str]:
            squares = [step for step in self.floor[square] if step not in self.barred]
            if square in doorway_into:
                squares.append(doorway_into[square])
            return squares

        open_goals = [goal for goal in goals if goal not in self.barred]
        return spread(open_goals, squares_leading_to)

    def check_path(self, unit: Unit, path: Sequence[str], friends: Iterable[Unit]) -> None:
        """Raise Breach unless the unit may take this path, with its friends standing where they do."""
        if not path:
            raise self._breach(unit, path, 0, "empty-path", "along a path with no steps")
        if len(path) > self.limit:
            noun = "step" if len(path) == 1 else "steps"
            how = f"{spelled(len(path))} {noun}, and the limit is {spelled(self.limit)}"
            raise self._breach(unit, path, self.limit + 1, "move-too-far", how)

        # Most of a long game is steps, and local names are quicker.
        floor = self.floor
        barred = self.barred
        beside_enemy = self.beside_enemy
        here = unit.square
        halted = False  # by a step beside an enemy
        for number, step in enumerate(path, 1):
            if halted or step in barred or (step not in floor[here] and self.doorways.get(here) != step):
                code, how = self._step_fault(here, step, halted)
                raise self._breach(unit, path, number, code, how)
            here = step
            halted = step in beside_enemy

        end = path[-1]
        if end not in self.position.found.gates:
            for friend in friends:
                if friend.square == end and friend.id != unit.id:
                    raise self._breach(unit, path, len(path), "ends-on-friend", f"to {end}, where {friend.id} stands")

    def _step_fault(self, here: str, step: str, halted: bool) -> tuple[str, str]:
        """The code of the rule that the step breaks, and the words for how the unit moved."""
        found = self.position.found
        if halted:
            return "past-enemy", f"on from {here}, but a step beside an enemy ends a move"
        if step not in self.floor:
            return "into-wall", f"to {step}, which is not floor"
        if step not in self.floor[here]:
            if self.doorways.get(step) == here:
                return "wrong-way", f"from {here} to {step}, against a one-way doorway"
            return "not-a-step", f"from {here} to {step}, which is not one step"
        if step in found.unopened:
            return "onto-marker", f"onto the unopened marker at {step}"
        if step in found.blocked:
            return "onto-sinkhole", f"onto the sinkhole at {step}"
        if step in self.enemies:
            return "onto-enemy", f"onto {self.enemies[step]} at {step}"
        return "minion-on-gate", f"onto the gate at {step}, where no minion may go"

    def _breach(self, unit: Unit, path: Sequence[str], step_number: int, code: str, how: str) -> Breach:
        route = (unit.square, *path)
        message = f"{self.side.title()} moved {unit.id} {how}."
        return Breach(code, message, [route[step_number]], self.position, route=route, step=step_number)


def _without_minions(position: Position) -> Ground:
    return Ground(replace(position, minions={}), "good")


def steps_to_main_entrance(position: Position) -> dict[str, int]:
    """To the Main Entrance from each square, by the known doorways. Minions are left out of account."""
    return _without_minions(position).steps_to([position.layout.main_entrance])


def way_home(position: Position) -> tuple[str, ...]:
    """The carrier's shortest such way, from its own square on, or ()."""
    if not position.carrier:
        return ()
    start = position.talisman_at()
    paths = _without_minions(position).paths(start, limit=len(position.layout.floor))
    path = paths.get(position.layout.main_entrance)
    return (start, *path) if path else ()
