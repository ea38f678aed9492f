"""Orders in the making: where a unit can go, what it can act on, and why not."""

from collections.abc import Sequence

from ..errors import Illegal
from .cards import Card, Cards
from .movement import Ground
from .odds import Odds, fight_odds
from .orders import Action, Move, Orders
from .position import Position
from .squares import level_of
from .turn import give_orders, wake
from .units import Unit
from .values import Side
from .words import counted

Paths = dict[str, tuple[str, ...]]

_MINIONS_STAY = "Minions stay on their level: they never step onto a doorway or the Main Entrance."


class Plan:
    """Always legal, because the engine itself plays it. Each change gives a new plan, which makes undo free."""

    def __init__(self, before: Position, side: Side, orders: Orders | None = None, woken: Cards | None = None) -> None:
        """With no orders, as many heroes enter as there is room for. `woken` is in the order of waking."""
        if orders is None:
            entering = before.reserve()[: before.room_inside()] if side == "good" else []
            orders = Orders(tuple(hero.id for hero in entering), (), ())
        self.side, self.orders, self.woken, self._asleep = side, orders, woken or {}, before
        self.before, waking = wake(before, self.woken)
        self.after, moving = give_orders(self.before, side, orders)
        self.events = [*waking, *moving]
        self._ground = Ground(self.before, side)

    def with_orders(self, orders: Orders, woken: Cards | None = None) -> "Plan":
        return Plan(self._asleep, self.side, orders, self.woken if woken is None else woken)

    def wake(self, square: str, card: Card) -> "Plan":
        return self.with_orders(self.orders, self.woken | {square: card})

    def was_woken(self, id: str) -> bool:
        return id in self.before.minions and id not in self._asleep.minions

    def move_of(self, id: str) -> Move | None:
        return next((move for move in self.orders.moves if move.unit == id), None)

    def action_of(self, id: str) -> Action | None:
        return next((action for action in self.orders.actions if id in action.by), None)

    def has_orders(self, id: str) -> bool:
        return bool(self.move_of(id) or self.action_of(id))

    def may_enter(self) -> list[Unit]:
        room = self.side == "good" and len(self.orders.enter) < self.before.room_inside()
        return self.after.reserve() if room else []

    def paths(self, id: str) -> Paths:
        """Where the unit could end its move, from where it began the turn."""
        moves = self.orders.moves
        place = next((at for at, move in enumerate(moves) if move.unit == id), len(moves))
        taken = {unit.square for unit in self.after.on_board(self.side) if unit.id != id}
        taken |= {self._start(move.unit) for move in moves[place + 1 :]}  # They have not left yet.
        taken -= self.before.found.gates
        return {square: path for square, path in self._ground.paths(self._start(id)).items() if square not in taken}

    def targets(self, id: str) -> list[str]:
        """The squares of the markers and enemies that the unit could reach and act on, nearest first."""
        targets = self._all_targets()
        beside = (square for spot in self.paths(id) for square in self._ground.floor[spot])
        return list(dict.fromkeys(square for square in beside if square in targets))

    def enemy_at(self, square: str) -> str:
        """The one that an order to that square would attack, if any."""
        return self._all_targets()[square] if square in self._ground.enemies else ""

    def order(self, id: str, square: str) -> "Plan":
        """Go there, or go up to it and search or attack it."""
        paths, floor = self.paths(id), self._ground.floor
        if square in paths:
            return self._with(id, paths[square], None)
        target = self._all_targets().get(square)
        if target is None:
            raise Illegal("out-of-reach", self._why_not(id, square))
        sides = [side for side in floor[square] if side in paths]
        if not sides:
            raise Illegal(
                "out-of-reach",
                f"{id} cannot get beside it this turn. {self._how_far(id, floor[square])}",
            )
        here = self.after.unit(id).square
        side = here if here in sides else min(sides, key=lambda side: len(paths[side]))
        return self._with(id, paths[side], target)

    def towards(self, id: str, square: str) -> "Plan":
        """Go as near as one turn allows."""
        floor = self._ground.floor
        sides = floor[square] if square in self._all_targets() else [square] * (square in floor)
        steps, paths = self._ground.steps_to(sides), self.paths(id)
        nearest = min((spot for spot in paths if spot in steps), key=steps.__getitem__, default="")
        if not nearest or not paths[nearest]:
            return self.order(id, square)  # It says why not.
        return self._with(id, paths[nearest], None)

    def in_reach(self, id: str, square: str) -> bool:
        return square in self.paths(id) or square in self.targets(id)

    def enter(self, id: str) -> "Plan":
        return self.with_orders(Orders((*self.orders.enter, id), self.orders.moves, self.orders.actions))

    def cancel(self, id: str) -> "Plan":
        """Take back the unit's orders or, if it has none, its entry or its waking."""
        if self.has_orders(id):
            start = self._start(id)
            if start not in self.paths(id):
                raise Illegal("square-taken", f"Another unit now ends on {start}. Take back its move first.")
            return self._with(id, (), None)
        if self.was_woken(id):
            *earlier, last = self.woken
            if self._start(id) != last:
                raise Illegal("woken-later", "Minions are numbered as they wake. Take back the later one first.")
            return self.with_orders(self.orders, {square: self.woken[square] for square in earlier})
        entering = tuple(hero for hero in self.orders.enter if hero != id)
        return self.with_orders(Orders(entering, self.orders.moves, self.orders.actions))

    def with_break_off(self, action: Action, break_off: int) -> "Plan":
        return self._replacing(action, Action.against(action.target, action.by, break_off))

    def with_leader(self, action: Action, id: str) -> "Plan":
        others = [unit for unit in action.by if unit != id]
        return self._replacing(action, Action.against(action.target, (id, *others), action.break_off))

    def _replacing(self, old: Action, new: Action) -> "Plan":
        actions = tuple(new if action == old else action for action in self.orders.actions)
        return self.with_orders(Orders(self.orders.enter, self.orders.moves, actions))

    def odds(self, action: Action, enemy: Unit) -> Odds:
        attackers = [self.after.unit(id) for id in action.by]
        return fight_odds(attackers, enemy, self.before.terms.fight_rounds, action.break_off)

    def forgotten(self) -> list[str]:
        """Units with no orders. A minion counts only when it could attack."""
        idle = [unit.id for unit in self.after.on_board(self.side) if not self.has_orders(unit.id)]
        return [] if self.after.ending else [id for id in idle if self.side == "good" or self.targets(id)]

    def _start(self, id: str) -> str:
        return self.before.unit(id).square or self.before.layout.main_entrance

    def _all_targets(self) -> dict[str, str]:
        """By square. Where enemies share a gate, the carrier or else the weakest."""
        unopened = self.before.found.unopened if self.side == "good" else frozenset()
        targets = {square: square for square in self.before.layout.markers if square in unopened}
        for square in self._ground.enemies:
            enemies = self.before.units_at(square)
            targets[square] = min(enemies, key=lambda it: (it.id != self.before.carrier, it.wounds_left)).id
        return targets

    def retarget(self, id: str) -> "Plan":
        """Attack the next of the enemies that share the target's gate."""
        action, move = self.action_of(id), self.move_of(id)
        assert action
        stack = [unit.id for unit in self.before.units_at(self.before.target_square(action))]
        return self._with(id, move.path if move else (), stack[stack.index(action.target) - 1])

    def _with(self, id: str, path: tuple[str, ...], target: str | None) -> "Plan":
        moves = {move.unit: move.path for move in self.orders.moves} | {id: path}
        actions = {action.target: action for action in self.orders.actions}
        if target and target not in actions:
            actions[target] = Action.against(target, ())
        for name, action in actions.items():
            by = [unit for unit in action.by if unit != id or name == target]
            by += [id] * (name == target and id not in by)
            actions[name] = Action.against(name, tuple(by), action.break_off)
        enter, steps = self.orders.enter, tuple(Move(unit, path) for unit, path in moves.items() if path)
        moved = self.with_orders(Orders(enter, steps, ()))
        if moved.after.ending:  # A turn that wins by its moves has no actions.
            return moved
        return self.with_orders(Orders(enter, steps, tuple(it for it in actions.values() if it.by)))

    def _why_not(self, id: str, square: str) -> str:
        found = self.before.found
        if square not in self._ground.floor:
            return "That is a wall."
        if square in found.unopened:  # For a hero it is a target.
            return f"No minion may step onto a face-down marker. {_MINIONS_STAY}"
        if square in found.blocked:
            return "That is a sinkhole, which nobody can cross."
        if self.side == "evil" and (square in found.gates or level_of(square) != level_of(self._start(id))):
            return _MINIONS_STAY
        if square in self._ground.paths(self._start(id)):
            return "A friend is there. Units may share only a doorway or the Main Entrance."
        return f"{id} cannot get there this turn. {self._how_far(id, [square])}"

    def _how_far(self, id: str, goals: Sequence[str]) -> str:
        steps, limit = self._ground.steps_to(goals).get(self._start(id)), self._ground.limit
        if steps is None and self.side == "evil":
            on_its_level = level_of(self._start(id)) in map(level_of, goals)
            return f"The way is barred. {_MINIONS_STAY}" if on_its_level else _MINIONS_STAY
        if steps is None:
            return "No known way leads there."
        if steps > limit:
            return f"It is {counted(steps, 'step')} away, and the limit is {limit}."
        return "The free squares are too far, or an enemy is near the way: a step beside one ends a move."
