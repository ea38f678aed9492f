"""A practice player's orders, which are legal at every step, and the strong players' choice of fights."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..rules.cards import Cards
from ..rules.levels import in_order, level_of
from ..rules.movement import Ground
from ..rules.orders import NO_ORDERS, Action, Move, Orders
from ..rules.outcome import chance_to_wound, fight_odds
from ..rules.position import Position
from ..rules.turn import wake
from ..rules.units import Unit, full_wounds
from ..rules.values import Side
from .routes import UNREACHABLE, Routes, onward_steps

NEVER_BREAK_OFF = 0
LOOK_AND_LEAVE = 7  # a break-off that ends any fight after one round
TO_THE_DEATH = 10  # the urgency of a fight from which nobody breaks off

_ROUNDS_TO_JUDGE = 8  # A blow-by-blow fight goes on next turn, so one round says too little about it.
_LARGEST_GANG = 4
_PULL_BACK_STEPS = 3  # that are far enough from a fight, for the wounded

# These are counted in wounds.
_WORTH_OF_A_LIFE = 2
_COST_PER_ATTACKER = 0.25  # Each unit that joins in could have been doing something else.

Gang = list[tuple[Unit, str]]  # those who act on one target, each with its square, and the leader first


def face_down_minions(position: Position, cards: Cards) -> list[str]:
    return [square for square in in_order(position.found.unopened) if cards[square].points]


def with_woken(position: Position, cards: Cards, squares: Iterable[str]) -> Position:
    after, _events = wake(position, {square: cards[square] for square in squares})
    return after


def levels_found(position: Position) -> set[int]:
    return set(map(level_of, position.found.gates))


class Squad:
    """One side's units, and their orders so far in this turn. The `given` ones stay as they are."""

    def __init__(self, position: Position, side: Side, given: Orders = NO_ORDERS) -> None:
        self.position = position.copy()  # It follows the moves as they are ordered.
        self.side = side
        self.entering = given.enter
        for hero_id in given.enter:
            self.position.put(position.heroes[hero_id].at(position.layout.main_entrance))
        self.ground = Ground(self.position, side)
        self.idle = {unit.id: unit for unit in self.position.on_board(side)}  # those with no orders yet
        self.actions = {action.target: action for action in given.actions}
        self.held_ids: set[str] = set()  # These may act, but not move.
        self._onward = onward_steps(self.ground)
        self._routes_from: dict[str, Routes] = {}
        self._moves: list[Move] = []
        for move in given.moves:
            self._follow(self.idle.pop(move.unit), move.path)
        for action in given.actions:
            for unit_id in action.by:
                self.idle.pop(unit_id, None)

    def routes(self, unit: Unit) -> Routes:
        if unit.square not in self._routes_from:
            ground = self.ground
            self._routes_from[unit.square] = Routes(unit.square, self._onward, ground.beside_enemy, ground.limit)
        return self._routes_from[unit.square]

    def in_reach(self, unit: Unit, squares: Iterable[str] | None = None) -> list[str]:
        """Where the unit could end its move, nearest first, of all squares or only of these."""
        steps = self.routes(unit).steps
        if squares is None:
            squares = steps
        limit = 0 if unit.id in self.held_ids else self.ground.limit
        taken = {friend.square for friend in self.position.units(self.side).values() if friend.id != unit.id}
        taken -= self.position.found.gates
        free = [square for square in squares if steps.get(square, UNREACHABLE) <= limit and square not in taken]
        return sorted(free, key=steps.__getitem__)

    def farthest_towards(self, unit: Unit, goal: str) -> str:
        way = (unit.square, *self.routes(unit).path(goal))
        return self.in_reach(unit, way)[-1]

    def gang(self, units: Iterable[Unit], square: str) -> Gang:
        """Those of the units that can all stand beside the square at once. It orders nothing."""
        gang: Gang = []
        for unit in units:
            taken = {side for _, side in gang} - self.position.found.gates
            free_sides = [side for side in self.in_reach(unit, self.ground.floor[square]) if side not in taken]
            if free_sides:
                gang.append((unit, free_sides[0]))
        return gang

    def move(self, unit: Unit, square: str) -> None:
        """The square must be in the unit's reach, and may be its own."""
        del self.idle[unit.id]
        if square != unit.square:
            self._follow(unit, self.routes(unit).path(square))

    def _follow(self, unit: Unit, path: tuple[str, ...]) -> None:
        self._moves.append(Move(unit.id, path))
        self.position.put(unit.at(path[-1]))
        self.position.pick_up_talisman([])

    def approach(self, unit: Unit, steps_to_goal: dict[str, int]) -> bool:
        """Move to the square in reach with the fewest steps to a goal, and say if there is a way."""
        nearest = min(self.in_reach(unit), key=lambda square: steps_to_goal.get(square, UNREACHABLE))
        if nearest not in steps_to_goal:
            return False
        self.move(unit, nearest)
        return True

    def head_for(self, unit: Unit, goals: Iterable[str]) -> bool:
        """As `approach`, but by the fewest turns, not steps: a step beside an enemy ends a move."""
        steps = self.routes(unit).steps
        reachable = [goal for goal in goals if goal in steps]
        if not reachable:
            return False
        if in_reach := self.in_reach(unit, reachable):
            self.move(unit, in_reach[0])
        else:
            nearest = min(reachable, key=steps.__getitem__)
            self.move(unit, self.farthest_towards(unit, nearest))
        return True

    def sides_of(self, squares: Iterable[str]) -> list[str]:
        return [side for square in squares for side in self.ground.floor[square]]

    def steps_to_sides_of(self, squares: Iterable[str]) -> dict[str, int]:
        return self.ground.steps_to(self.sides_of(squares))

    def act(self, gang: Gang, target: str, break_off: int = 0) -> None:
        """Move the gang into place to search a square or attack a unit, joining any who already do."""
        unit_ids = list(self.actions[target].by) if target in self.actions else []
        for unit, square in gang:
            self.move(unit, square)
            unit_ids.append(unit.id)
        self.actions[target] = Action.against(target, tuple(unit_ids), break_off)

    def attack_nearest(self, unit: Unit, enemies: Iterable[Unit]) -> bool:
        """False if none is in reach."""
        enemy_beside = {side: enemy for enemy in enemies for side in self.ground.floor[enemy.square]}
        in_reach = self.in_reach(unit, enemy_beside)
        if not in_reach:
            return False
        nearest = in_reach[0]
        self.act([(unit, nearest)], enemy_beside[nearest].id)
        return True

    def orders(self) -> Orders:
        """A turn that wins by its moves has no actions."""
        actions = () if self.position.talisman_is_out() else tuple(self.actions.values())
        return Orders(self.entering, tuple(self._moves), actions)


class _Attack(NamedTuple):
    worth: float  # in wounds
    enemy: Unit
    gang: Gang
    break_off: int


def strongest_first(units: Iterable[Unit]) -> list[Unit]:
    return sorted(units, key=lambda unit: (-unit.strength, -unit.wounds_left))


def woundable(unit: Unit, enemies: list[Unit]) -> list[Unit]:
    return [enemy for enemy in enemies if chance_to_wound(unit.strength, enemy.strength)]


def break_off_at_half_strength(units: Iterable[Unit]) -> int:
    return min(NEVER_BREAK_OFF if unit.halved else full_wounds(unit.points) // 2 for unit in units)


def usual_break_off(position: Position, action: Action) -> int:
    """The break-off that the strong players would choose, for an action that a person has ordered.

    They sometimes spend a wounded hero on purpose. A person must choose that, so here the wounded leave a
    fight that they cannot win.
    """
    if action.attack == position.carrier:
        return NEVER_BREAK_OFF
    units = [position.unit(unit_id) for unit_id in action.by]
    if fit := [unit for unit in units if not unit.halved]:
        return break_off_at_half_strength(fit)
    if action.attack and position.unit(action.attack).halved:
        return break_off_at_half_strength(units)
    return LOOK_AND_LEAVE


def pull_back_wounded(squad: Squad, targets: list[str]) -> None:
    """In a narrow place, halved heroes beside a target would keep a fit one out."""
    steps_to_fight = squad.steps_to_sides_of(targets)

    def safety(square: str) -> int:
        return min(steps_to_fight.get(square, UNREACHABLE), _PULL_BACK_STEPS)

    for hero in list(squad.idle.values()):
        if hero.halved and steps_to_fight.get(hero.square) == 0:
            squad.move(hero, max(squad.in_reach(hero), key=safety))


def pick_fights(squad: Squad, enemies: list[Unit], urgency: Callable[[Unit], float]) -> float:
    """Order the best attack again and again, until none is worth its wounds, and return their total worth.

    `urgency` weighs the wounds dealt to an enemy against those taken, where 1 is an even trade.
    """
    total_worth = 0.0
    while True:
        attacks = []
        for enemy in enemies:
            if enemy.id not in squad.actions:
                attacks += _possible_attacks(squad, enemy, urgency(enemy))
        best = max(attacks, key=lambda attack: attack.worth, default=None)
        if best is None or best.worth <= 0:
            return total_worth
        squad.act(best.gang, best.enemy.id, best.break_off)
        total_worth += best.worth


def _possible_attacks(squad: Squad, enemy: Unit, urgency: float) -> list[_Attack]:
    """By the strongest idle unit in reach, by the two strongest, and so on."""
    able = [unit for unit in squad.idle.values() if chance_to_wound(unit.strength, enemy.strength)]
    whole_gang = squad.gang(strongest_first(able), enemy.square)[:_LARGEST_GANG]
    attacks = []
    for size in range(1, len(whole_gang) + 1):
        gang = whole_gang[:size]
        units = [unit for unit, _ in gang]
        break_off = NEVER_BREAK_OFF if urgency >= TO_THE_DEATH else break_off_at_half_strength(units)
        odds = fight_odds(units, enemy, _ROUNDS_TO_JUDGE, break_off)
        gain = urgency * (odds.wounds_dealt + _WORTH_OF_A_LIFE * odds.kill)
        worth = gain - odds.wounds_taken - _WORTH_OF_A_LIFE * odds.loss - _COST_PER_ATTACKER * size
        attacks.append(_Attack(worth, enemy, gang, break_off))
    return attacks
