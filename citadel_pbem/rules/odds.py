"""The exact odds of a blow, and of a whole fight."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from .outcome import target_sum, wounds_from
from .units import Unit, strength_of

Fighter = tuple[int, int]  # points, and wound points left


class Odds(NamedTuple):
    kill: float  # the target dies
    loss: float  # at least one attacker dies
    wounds_dealt: float  # on average
    wounds_taken: float


@cache
def _blow(needed: int) -> tuple[tuple[int, float], ...]:
    rolls = Counter(wounds_from(roll, needed) for roll in range(1, 101))
    return tuple((wounds, count / 100) for wounds, count in rolls.items())


def chance_to_wound(striker_strength: int, target_strength: int) -> float:
    return sum(chance for wounds, chance in _blow(target_sum(striker_strength, target_strength)) if wounds)


def fight_odds(attackers: Sequence[Unit], target: Unit, rounds: int, break_off: int) -> Odds:
    fighters = tuple((unit.points, unit.wounds_left) for unit in attackers)
    return _from_round(fighters, (target.points, target.wounds_left), rounds, break_off)


@lru_cache(maxsize=1 << 16)
def _from_round(attackers: tuple[Fighter, ...], target: Fighter, rounds: int, break_off: int) -> Odds:
    if not attackers or not rounds:
        return Odds(0, 0, 0, 0)
    points, at_start = target
    chances = {at_start: 1.0}
    for attacker in attackers:
        before, chances = chances, defaultdict(float)
        for left, chance in before.items():
            for wounds, share in _blow(target_sum(strength_of(*attacker), strength_of(points, left))):
                chances[max(0, left - wounds)] += chance * share

    kill = chances.pop(0, 0.0)
    loss, dealt, taken = 0.0, kill * at_start, 0.0
    index = min(range(len(attackers)), key=lambda place: attackers[place][1])
    victim = attackers[index]
    for left, chance in chances.items():
        for wounds, share in _blow(target_sum(strength_of(points, left), strength_of(*victim))):
            lost = min(wounds, victim[1])
            after = (*attackers[:index], (victim[0], victim[1] - lost), *attackers[index + 1 :])
            staying = tuple(fighter for fighter in after if fighter[1] > break_off)
            rest = _from_round(staying, (points, left), rounds - 1, break_off)
            weight = chance * share
            kill += weight * rest.kill
            loss += weight * (1 if lost == victim[1] else rest.loss)
            dealt += weight * (at_start - left + rest.wounds_dealt)
            taken += weight * (lost + rest.wounds_taken)
    return Odds(kill, loss, dealt, taken)
