"""Orders in the making: where a unit can go, what it can act on, and why not."""

from collections.abc import Sequence

from ..errors import Illegal
from .cards import Card, Cards
from .levels import level_of
from .movement import Ground
from .orders import Action, Move, Orders
from .outcome import Odds, fight_odds
from .position import Position
from .turn import give_orders, wake
from .units import Unit
from .values import Side
from .words import counted

_MINIONS_STAY = "Minions stay on their level: they never step onto a doorway or the Main Entrance."


class Plan:
    """One side's orders for a turn, which are always legal, because the engine itself plays them.

    Each change returns a new plan, which makes undo free, or raises Illegal with the reason.
    """

    def __init__(self, before: Position, side: Side, orders: Orders | None = None, woken: Cards | None = None) -> None:
        """With no orders, as many heroes enter as there is room for."""
        self.side = side
        self.orders = orders or before.entering(before.reserve() if side == "good" else [])
        self.woken = woken or {}  # in the order of waking
        self._before_waking = before
        # `self.before` is the position after the waking and before the orders, and `self.after` is after both.
        self.before, waking_events = wake(before, self.woken)
        self.after, order_events = give_orders(self.before, side, self.orders)
        self.events = [*waking_events, *order_events]
        self._ground = Ground(self.before, side)

    # What the plan holds

    def was_woken(self, unit_id: str) -> bool:
        return unit_id in self.before.minions and unit_id not in self._before_waking.minions

    def move_of(self, unit_id: str) -> Move | None:
        for move in self.orders.moves:
            if move.unit == unit_id:
                return move
        return None

    def action_of(self, unit_id: str) -> Action | None:
        for action in self.orders.actions:
            if unit_id in action.by:
                return action
        return None

    def has_orders(self, unit_id: str) -> bool:
        """Entering and waking do not count."""
        return bool(self.move_of(unit_id) or self.action_of(unit_id))

    def units_needing_orders(self) -> list[str]:
        """A minion counts only when it could attack."""
        if self.after.ending:
            return []
        idle = [unit.id for unit in self.after.on_board(self.side) if not self.has_orders(unit.id)]
        if self.side == "good":
            return idle
        return [minion_id for minion_id in idle if self.targets(minion_id)]

    def odds(self, action: Action, enemy: Unit) -> Odds:
        attackers = [self.after.unit(unit_id) for unit_id in action.by]
        return fight_odds(attackers, enemy, self.before.terms.fight_rounds, action.break_off)

    # What could be added to it

    def may_enter(self) -> list[Unit]:
        if self.side == "good" and len(self.orders.enter) < self.before.room_inside():
            return self.after.reserve()
        return []

    def paths(self, unit_id: str) -> dict[str, tuple[str, ...]]:
        """A path to each square where the unit could end its move, from where it began the turn."""
        taken = {unit.square for unit in self.after.on_board(self.side) if unit.id != unit_id}
        movers = [move.unit for move in self.orders.moves]
        if unit_id in movers:  # Otherwise it would move last.
            not_left_yet = movers[movers.index(unit_id) + 1 :]
            taken |= {self._start_of(mover_id) for mover_id in not_left_yet}
        taken -= self.before.found.gates
        paths = self._ground.paths(self._start_of(unit_id))
        return {square: path for square, path in paths.items() if square not in taken}

    def targets(self, unit_id: str) -> list[str]:
        """The squares of the markers and enemies that the unit could reach and act on, nearest first."""
        all_targets = self._targets_by_square()
        squares: list[str] = []
        for end_of_move in self.paths(unit_id):
            for square in self._ground.floor[end_of_move]:
                if square in all_targets and square not in squares:
                    squares.append(square)
        return squares

    def in_reach(self, unit_id: str, square: str) -> bool:
        return square in self.paths(unit_id) or square in self.targets(unit_id)

    def enemy_at(self, square: str) -> str:
        """The id of the enemy that an order to this square would attack, or ""."""
        return self._targets_by_square()[square] if square in self._ground.enemies else ""

    # Changes

    def with_orders(self, orders: Orders, woken: Cards | None = None) -> "Plan":
        """The same minions wake, unless `woken` is given."""
        return Plan(self._before_waking, self.side, orders, self.woken if woken is None else woken)

    def wake(self, square: str, card: Card) -> "Plan":
        return self.with_orders(self.orders, self.woken | {square: card})

    def enter(self, hero_id: str) -> "Plan":
        return self._with_entering((*self.orders.enter, hero_id))

    def order(self, unit_id: str, square: str) -> "Plan":
        """Move the unit to the square, or have it go up to the square and search or attack it."""
        paths = self.paths(unit_id)
        if square in paths:
            return self._with_unit_orders(unit_id, paths[square], target=None)
        target = self._targets_by_square().get(square)
        if target is None:
            raise Illegal("out-of-reach", self._why_cannot_move(unit_id, square))

        beside_target = self._ground.floor[square]
        reachable = [neighbour for neighbour in beside_target if neighbour in paths]
        if not reachable:
            if not self._ground.paths(self._start_of(unit_id)).keys().isdisjoint(beside_target):
                raise Illegal("no-room", f"{unit_id} has no room beside it: a friend is on each side that is in reach.")
            reason = self._why_out_of_reach(unit_id, beside_target)
            raise Illegal("out-of-reach", f"{unit_id} cannot get beside it this turn. {reason}")
        end_of_move = self.after.unit(unit_id).square
        if end_of_move not in reachable:
            end_of_move = min(reachable, key=lambda neighbour: len(paths[neighbour]))
        return self._with_unit_orders(unit_id, paths[end_of_move], target)

    def towards(self, unit_id: str, square: str) -> "Plan":
        """Move the unit as near to the square as one turn allows."""
        goals: Sequence[str] = ()
        if square in self._targets_by_square():
            goals = self._ground.floor[square]
        elif square in self._ground.floor:
            goals = [square]
        steps_to_goal = self._ground.steps_to(goals)

        paths = self.paths(unit_id)
        on_the_way = [end_of_move for end_of_move in paths if end_of_move in steps_to_goal]
        if on_the_way:
            nearest = min(on_the_way, key=steps_to_goal.__getitem__)
            if paths[nearest]:
                return self._with_unit_orders(unit_id, paths[nearest], target=None)
        return self.order(unit_id, square)  # The unit can get no nearer. Unless it is there already, this says why.

    def retarget(self, unit_id: str) -> "Plan":
        """Have the unit attack the next of the enemies that share its target's gate."""
        action = self.action_of(unit_id)
        assert action
        enemy_ids = [unit.id for unit in self.before.units_at(self.before.target_square(action))]
        next_target = enemy_ids[enemy_ids.index(action.target) - 1]  # The last one follows the first.
        move = self.move_of(unit_id)
        return self._with_unit_orders(unit_id, move.path if move else (), next_target)

    def cancel(self, unit_id: str) -> "Plan":
        """Take back the unit's orders or, if it has none, its entry or its waking."""
        if self.has_orders(unit_id):
            start = self._start_of(unit_id)
            if start not in self.paths(unit_id):
                raise Illegal("square-taken", f"Another unit now ends on {start}. Take back its move first.")
            return self._with_unit_orders(unit_id, path=(), target=None)
        if self.was_woken(unit_id):
            *earlier_squares, last_square = self.woken
            if self._start_of(unit_id) != last_square:
                raise Illegal("woken-later", "Minions are numbered as they wake. Take back the later one first.")
            return self.with_orders(self.orders, {square: self.woken[square] for square in earlier_squares})
        return self._with_entering(tuple(hero_id for hero_id in self.orders.enter if hero_id != unit_id))

    def with_break_off(self, action: Action, break_off: int) -> "Plan":
        return self._with_action_replaced(action, Action.against(action.target, action.by, break_off))

    def with_leader(self, action: Action, unit_id: str) -> "Plan":
        followers = [other_id for other_id in action.by if other_id != unit_id]
        led_action = Action.against(action.target, (unit_id, *followers), action.break_off)
        return self._with_action_replaced(action, led_action)

    def _with_entering(self, hero_ids: tuple[str, ...]) -> "Plan":
        return self.with_orders(Orders(hero_ids, self.orders.moves, self.orders.actions))

    def _with_action_replaced(self, old: Action, new: Action) -> "Plan":
        actions = tuple(new if action == old else action for action in self.orders.actions)
        return self.with_orders(Orders(self.orders.enter, self.orders.moves, actions))

    def _with_unit_orders(self, unit_id: str, path: tuple[str, ...], target: str | None) -> "Plan":
        """Replace the unit's orders. Its move keeps its place among the others, and an empty path is no move."""
        path_by_unit = {move.unit: move.path for move in self.orders.moves}
        path_by_unit[unit_id] = path
        moves = tuple(Move(mover_id, steps) for mover_id, steps in path_by_unit.items() if steps)
        moves_only = self.with_orders(Orders(self.orders.enter, moves, ()))
        if moves_only.after.ending:  # A turn that wins by its moves has no actions.
            return moves_only

        old_actions = list(self.orders.actions)
        if target and not any(action.target == target for action in old_actions):
            old_actions.append(Action.against(target, ()))
        actions = []
        for action in old_actions:
            by = action.by
            if action.target != target:
                by = tuple(other_id for other_id in by if other_id != unit_id)
            elif unit_id not in by:
                by = (*by, unit_id)
            if by:
                actions.append(Action.against(action.target, by, action.break_off))
        return self.with_orders(Orders(self.orders.enter, moves, tuple(actions)))

    # Squares and reasons

    def _start_of(self, unit_id: str) -> str:
        return self.before.unit(unit_id).square or self.before.layout.main_entrance

    def _targets_by_square(self) -> dict[str, str]:
        """All that this side could act on: a marker's square for a search, or an enemy's id for an attack.

        Where enemies share a gate, the target is the carrier, or else the one with the fewest wound points left.
        """
        targets: dict[str, str] = {}
        if self.side == "good":
            targets = {square: square for square in self.before.found.unopened}
        for square in self._ground.enemies:
            enemies = self.before.units_at(square)
            targets[square] = min(enemies, key=lambda enemy: (enemy.id != self.before.carrier, enemy.wounds_left)).id
        return targets

    def _why_cannot_move(self, unit_id: str, square: str) -> str:
        found = self.before.found
        start = self._start_of(unit_id)
        if square not in self._ground.floor:
            return "That is a wall."
        if square in found.unopened:  # For a hero it is a target.
            return f"No minion may step onto a face-down marker. {_MINIONS_STAY}"
        if square in found.blocked:
            return "That is a sinkhole, which nobody can cross."
        if self.side == "evil" and (square in found.gates or level_of(square) != level_of(start)):
            return _MINIONS_STAY
        if square in self._ground.paths(start):
            return "A friend is there. Units may share only a doorway or the Main Entrance."
        return f"{unit_id} cannot get there this turn. {self._why_out_of_reach(unit_id, [square])}"

    def _why_out_of_reach(self, unit_id: str, goals: Sequence[str]) -> str:
        start = self._start_of(unit_id)
        steps = self._ground.steps_to(goals).get(start)
        if steps is None:
            if self.side == "good":
                return "No known way leads there."
            if any(level_of(goal) == level_of(start) for goal in goals):
                return f"The way is barred. {_MINIONS_STAY}"
            return _MINIONS_STAY
        if steps > self._ground.limit:
            return f"It is {counted(steps, 'step')} away, and the limit is {self._ground.limit}."
        return "The free squares are too far, or an enemy is near the way: a step beside one ends a move."
