"""Choosing fights by their odds. Both strong players do it the same way."""

from collections.abc import Callable, Iterable

from ..rules.odds import chance_to_wound, fight_odds
from ..rules.orders import Action
from ..rules.position import Position
from ..rules.units import Unit, full_wounds
from .squad import Gang, Squad

# A blow-by-blow fight goes on next turn, so one round says too little about it.
_ROUNDS_TO_JUDGE = 8
MUST = 10  # the urgency of a fight to the death
LOOK_AND_LEAVE = 7  # a break-off that ends any fight after one round


def break_off_for(units: Iterable[Unit]) -> int:
    """Pull back on dropping to half strength, unless somebody is already there."""
    return min(0 if unit.halved else full_wounds(unit.points) // 2 for unit in units)


def usual_break_off(position: Position, action: Action) -> int:
    """What the strong players would choose, for an action that a person has ordered.

    They sometimes spend a wounded hero on purpose. A person must choose that, so here the wounded leave a
    fight that they cannot win.
    """
    if action.attack == position.carrier:
        return 0
    units = [position.unit(id) for id in action.by]
    if fit := [unit for unit in units if not unit.halved]:
        return break_off_for(fit)
    if action.attack and position.unit(action.attack).halved:
        return break_off_for(units)
    return LOOK_AND_LEAVE


def pick_fights(squad: Squad, enemies: list[Unit], urgency: Callable[[Unit], float]) -> float:
    """Order the best attack again and again, until none is worth its wounds, and say what they are worth in all.

    `urgency` weighs the wounds dealt to an enemy against those taken, where 1 is an even trade.
    """
    in_all = 0.0
    while options := [
        option
        for enemy in enemies
        if enemy.id not in squad.actions and (option := _best_attack(squad, enemy, urgency(enemy)))
    ]:
        worth, target, gang, break_off = max(options, key=lambda option: option[0])
        squad.act(gang, target, break_off)
        in_all += worth
    return in_all


def _best_attack(squad: Squad, enemy: Unit, urgency: float) -> tuple[float, str, Gang, int] | None:
    able = [unit for unit in squad.idle.values() if chance_to_wound(unit.strength, enemy.strength)]
    gang = squad.gang(sorted(able, key=lambda unit: (-unit.strength, -unit.wounds_left)), enemy.square)
    best = None
    for size in range(1, min(len(gang), 4) + 1):
        units = [unit for unit, _ in gang[:size]]
        break_off = 0 if urgency >= MUST else break_off_for(units)
        odds = fight_odds(units, enemy, _ROUNDS_TO_JUDGE, break_off)
        # Each unit that joins in could have been doing something else.
        worth = urgency * (odds.wounds_dealt + 2 * odds.kill) - odds.wounds_taken - 2 * odds.loss - 0.25 * size
        if worth > (best[0] if best else 0):
            best = (worth, enemy.id, gang[:size], break_off)
    return best
