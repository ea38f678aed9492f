"""Both strong players choose their fights in this way, by the odds."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..rules.odds import Odds, chance_to_wound, fight_odds
from ..rules.orders import Action
from ..rules.position import Position
from ..rules.units import Unit, full_wounds
from .routes import UNREACHABLE
from .squad import Gang, Squad

NEVER_BREAK_OFF = 0
LOOK_AND_LEAVE = 7  # a break-off that ends any fight after one round
TO_THE_DEATH = 10  # the urgency of a fight from which nobody breaks off

# A blow-by-blow fight goes on next turn, so one round says too little about it.
_ROUNDS_TO_JUDGE = 8
_LARGEST_GANG = 4
_PULL_BACK_STEPS = 3  # that are far enough from a fight, for the wounded

# These are counted in wounds.
_WORTH_OF_A_LIFE = 2
_COST_PER_ATTACKER = 0.25  # Each unit that joins in could have been doing something else.


class _Attack(NamedTuple):
    """An `_Attack` is one that could be ordered, with what it is worth in wounds."""

    worth: float
    enemy: Unit
    gang: Gang
    break_off: int


def strongest_first(units: Iterable[Unit]) -> list[Unit]:
    """Sorts units by their strength and then by their wound points, the highest first."""
    return sorted(units, key=lambda unit: (-unit.strength, -unit.wounds_left))


def break_off_at_half_strength(units: Iterable[Unit]) -> int:
    """Returns the break-off at which the units leave a fight on being halved, or never if one is halved already."""
    return min(NEVER_BREAK_OFF if unit.halved else full_wounds(unit.points) // 2 for unit in units)


def usual_break_off(position: Position, action: Action) -> int:
    """Returns the break-off that the strong players would choose, for an action that a person has ordered.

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
    """Moves the halved heroes away from beside these squares. In a narrow place they would keep a fit hero out."""
    steps_to_fight = squad.steps_to_sides_of(targets)

    def safety(square: str) -> int:
        return min(steps_to_fight.get(square, UNREACHABLE), _PULL_BACK_STEPS)

    for hero in list(squad.idle.values()):
        if hero.halved and steps_to_fight.get(hero.square) == 0:
            squad.move(hero, max(squad.in_reach(hero), key=safety))


def pick_fights(squad: Squad, enemies: list[Unit], urgency: Callable[[Unit], float]) -> float:
    """Orders the best attack again and again, until none is worth its wounds, and returns their total worth.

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
    """Returns the attacks on an enemy by the strongest idle unit in reach, by the two strongest, and so on."""
    able = [unit for unit in squad.idle.values() if chance_to_wound(unit.strength, enemy.strength)]
    whole_gang = squad.gang(strongest_first(able), enemy.square)[:_LARGEST_GANG]
    attacks = []
    for size in range(1, len(whole_gang) + 1):
        gang = whole_gang[:size]
        units = [placement.unit for placement in gang]
        break_off = NEVER_BREAK_OFF if urgency >= TO_THE_DEATH else break_off_at_half_strength(units)
        odds = fight_odds(units, enemy, _ROUNDS_TO_JUDGE, break_off)
        attacks.append(_Attack(_worth(odds, urgency, size), enemy, gang, break_off))
    return attacks


def _worth(odds: Odds, urgency: float, attacker_count: int) -> float:
    """Returns what a fight gains on average less what it costs, in wounds."""
    gain = urgency * (odds.wounds_dealt + _WORTH_OF_A_LIFE * odds.kill)
    return gain - odds.wounds_taken - _WORTH_OF_A_LIFE * odds.loss - _COST_PER_ATTACKER * attacker_count
