"""Where units may step."""

from collections.abc import Iterable, Sequence

from .breach import Breach
from .position import Position
from .squares import spread
from .units import Unit
from .values import Side, other
from .words import spelled


class Ground:
    """The board as one side finds it during its moves. Its enemies stand still, so this holds all turn."""

    def __init__(self, position: Position, side: Side) -> None:
        self.position = position
        self.side = side
        self.floor = position.layout.floor
        self.enemies = {unit.square: unit.id for unit in position.on_board(other(side))}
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
        """How far each square is from the nearest goal, over any number of turns."""
        back = {end: start for start, end in self.doorways.items()}

        def leading_to(square: str) -> list[str]:
            steps = [step for step in self.floor[square] if step not in self.barred]
            return [*steps, back[square]] if square in back else steps

        return spread((goal for goal in goals if goal not in self.barred), leading_to)

    def check_path(self, unit: Unit, path: Sequence[str], friends: Iterable[Unit]) -> None:
        if not path:
            raise self._refuse(unit, path, 0, "empty-path", "along a path with no steps")
        if len(path) > self.limit:
            steps = f"{spelled(len(path))} step{'s' * (len(path) > 1)}"
            how = f"{steps}, and the limit is {spelled(self.limit)}"
            raise self._refuse(unit, path, self.limit + 1, "move-too-far", how)
        floor, barred, beside_enemy = self.floor, self.barred, self.beside_enemy
        here, halted = unit.square, False
        for number, step in enumerate(path, 1):
            if halted or step in barred or (step not in floor[here] and self.doorways.get(here) != step):
                raise self._refuse(unit, path, number, *self._why_not(here, step, halted))
            here, halted = step, step in beside_enemy
        if here not in self.position.found.gates:
            for friend in friends:
                if friend.square == here and friend.id != unit.id:
                    raise self._refuse(unit, path, len(path), "ends-on-friend", f"to {here}, where {friend.id} stands")

    def _why_not(self, here: str, step: str, halted: bool) -> tuple[str, str]:
        """The code of the rule that this step breaks, and how the unit moved."""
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

    def _refuse(self, unit: Unit, path: Sequence[str], step: int, code: str, how: str) -> Breach:
        route = (unit.square, *path)
        message = f"{self.side.title()} moved {unit.id} {how}."
        return Breach(code, message, [route[step]], self.position, route=route, step=step)


def way_home(position: Position) -> tuple[str, ...]:
    """The carrier's shortest known way to the Main Entrance, from its own square on. Minions may bar it."""
    if not position.carrier:
        return ()
    cleared = position.copy()
    cleared.minions = {}
    start = position.heroes[position.carrier].square
    path = Ground(cleared, "good").paths(start, len(position.layout.floor)).get(position.layout.main_entrance)
    return (start, *path) if path else ()
