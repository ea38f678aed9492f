"""The exact odds of a blow, and of a whole fight."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from .outcome import target_sum, wounds_from
from .units import Unit, strength_of

Fighter = tuple[int, int]  # points, and wound points left
Party = tuple[Fighter, ...]


class Odds(NamedTuple):
    kill: float  # the target dies
    loss: float  # at least one attacker dies
    deaths: float  # of attackers. This and the wounds are averages
    wounds_dealt: float
    wounds_taken: float


class _RoundResult(NamedTuple):
    chance: float
    staying: Party
    target: Fighter
    wounds_dealt: int
    wounds_taken: int
    attacker_died: bool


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
def _from_round(attackers: Party, target: Fighter, rounds: int, break_off: int) -> Odds:
    if not attackers or not rounds:
        return Odds(0, 0, 0, 0, 0)
    kill, results = _one_round(attackers, target, break_off)
    dealt = kill * target[1]
    loss = deaths = taken = 0.0
    for chance, staying, target_after, wounds_dealt, wounds_taken, died in results:
        rest = _from_round(staying, target_after, rounds - 1, break_off)
        kill += chance * rest.kill
        if died:
            loss += chance
            deaths += chance
        else:
            loss += chance * rest.loss
        deaths += chance * rest.deaths
        dealt += chance * (wounds_dealt + rest.wounds_dealt)
        taken += chance * (wounds_taken + rest.wounds_taken)
    return Odds(kill, loss, deaths, dealt, taken)


@lru_cache(maxsize=1 << 12)
def _one_round(attackers: Party, target: Fighter, break_off: int) -> tuple[float, list[_RoundResult]]:
    """The chance that the target dies in this round, and each way in which the round can end if it does not."""
    points, at_start = target
    chances = {at_start: 1.0}  # by the wound points that the target has left
    for attacker in attackers:
        before = chances
        chances = defaultdict(float)
        for left, chance in before.items():
            for wounds, share in _blow(target_sum(strength_of(*attacker), strength_of(points, left))):
                chances[max(0, left - wounds)] += chance * share

    kill = chances.pop(0, 0.0)
    index = min(range(len(attackers)), key=lambda place: attackers[place][1])
    victim_points, victim_left = attackers[index]
    results = []
    for left, chance in chances.items():
        for wounds, share in _blow(target_sum(strength_of(points, left), strength_of(victim_points, victim_left))):
            lost = min(wounds, victim_left)
            after = (*attackers[:index], (victim_points, victim_left - lost), *attackers[index + 1 :])
            staying = tuple(fighter for fighter in after if fighter[1] > break_off)
            died = lost == victim_left
            results.append(_RoundResult(chance * share, staying, (points, left), at_start - left, lost, died))
    return kill, results
