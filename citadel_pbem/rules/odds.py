"""The exact odds of a blow, and of a whole fight."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from .outcome import target_sum, wounds_from
from .units import Unit, strength_of


class Odds(NamedTuple):
    kill: float  # the chance that the target dies
    loss: float  # the chance that at least one attacker dies
    deaths: float  # of attackers. This and the wounds are averages
    wounds_dealt: float
    wounds_taken: float


class _Fighter(NamedTuple):
    """All of a unit that bears on a fight, so that fights between equal units share their odds."""

    points: int
    wounds_left: int


_Party = tuple[_Fighter, ...]


class _RoundResult(NamedTuple):
    """One way in which a round can end with the target alive."""

    chance: float
    staying: _Party  # the attackers who fight on
    leaving: _Party
    target: _Fighter
    wounds_dealt: int
    wounds_taken: int
    attacker_died: bool


def chance_to_wound(striker_strength: int, target_strength: int) -> float:
    return sum(chance for wounds, chance in _wound_chances(target_sum(striker_strength, target_strength)) if wounds)


def fight_odds(attackers: Sequence[Unit], target: Unit, rounds: int, break_off: int) -> Odds:
    """The odds of a fight of up to this many rounds, in which the attackers strike in the order given."""
    party = tuple(_Fighter(unit.points, unit.wounds_left) for unit in attackers)
    return _odds_of_rounds(party, _Fighter(target.points, target.wounds_left), rounds, break_off)


def loss_by_next_turn(attackers: Sequence[Unit], target: Unit, rounds: int, break_off: int) -> float:
    """The chance that an attacker dies in the fight, or in the target's own attack if it survives.

    Those who break off are still beside it. It is taken to pick the one whom it is likeliest to kill.
    """
    party = tuple(_Fighter(unit.points, unit.wounds_left) for unit in attackers)
    return _loss(party, frozenset(), _Fighter(target.points, target.wounds_left), rounds, rounds, break_off)


@lru_cache(maxsize=1 << 16)
def _loss(
    party: _Party, resting: frozenset[_Fighter], target: _Fighter, left: int, rounds: int, break_off: int
) -> float:
    if not party or not left:
        return max(_odds_of_rounds((target,), victim, rounds, 0).kill for victim in resting.union(party))
    loss = 0.0
    for chance, staying, leaving, target_after, _, _, died in _one_round(party, target, break_off)[1]:
        later = 1 if died else _loss(staying, resting.union(leaving), target_after, left - 1, rounds, break_off)
        loss += chance * later
    return loss


@cache
def _wound_chances(needed: int) -> tuple[tuple[int, float], ...]:
    """Each number of wounds that a blow can deal against the target sum `needed`, with its chance."""
    rolls_by_wounds = Counter(wounds_from(roll, needed) for roll in range(1, 101))
    return tuple((wounds, rolls / 100) for wounds, rolls in rolls_by_wounds.items())


@lru_cache(maxsize=1 << 16)
def _odds_of_rounds(attackers: _Party, target: _Fighter, rounds: int, break_off: int) -> Odds:
    if not attackers or not rounds:
        return Odds(0, 0, 0, 0, 0)
    kill, results = _one_round(attackers, target, break_off)
    loss = 0.0
    deaths = 0.0
    dealt = kill * target.wounds_left
    taken = 0.0
    for chance, staying, _, target_after, wounds_dealt, wounds_taken, attacker_died in results:
        later = _odds_of_rounds(staying, target_after, rounds - 1, break_off)
        kill += chance * later.kill
        if attacker_died:
            loss += chance
            deaths += chance
        else:
            loss += chance * later.loss
        deaths += chance * later.deaths
        dealt += chance * (wounds_dealt + later.wounds_dealt)
        taken += chance * (wounds_taken + later.wounds_taken)
    return Odds(kill, loss, deaths, dealt, taken)


@lru_cache(maxsize=1 << 12)
def _one_round(attackers: _Party, target: _Fighter, break_off: int) -> tuple[float, list[_RoundResult]]:
    """The chance that the target dies in this round, and each way in which the round can end if it does not."""
    chances = {target.wounds_left: 1.0}  # by the wound points that the target has left
    for attacker in attackers:
        attacker_strength = strength_of(attacker.points, attacker.wounds_left)
        chances_after_blow: dict[int, float] = defaultdict(float)
        for wounds_left, chance in chances.items():
            needed = target_sum(attacker_strength, strength_of(target.points, wounds_left))
            for wounds, blow_chance in _wound_chances(needed):
                chances_after_blow[max(0, wounds_left - wounds)] += chance * blow_chance
        chances = chances_after_blow
    kill = chances.pop(0, 0.0)

    # The target strikes back at the first of the attackers with the fewest wound points left.
    victim = min(attackers, key=lambda attacker: attacker.wounds_left)
    victim_index = attackers.index(victim)
    victim_strength = strength_of(victim.points, victim.wounds_left)
    results = []
    for wounds_left, chance in chances.items():
        target_after = _Fighter(target.points, wounds_left)
        dealt = target.wounds_left - wounds_left
        needed = target_sum(strength_of(target.points, wounds_left), victim_strength)
        for wounds, blow_chance in _wound_chances(needed):
            taken = min(wounds, victim.wounds_left)
            party = list(attackers)
            party[victim_index] = _Fighter(victim.points, victim.wounds_left - taken)
            staying = tuple(attacker for attacker in party if attacker.wounds_left > break_off)
            leaving = tuple(attacker for attacker in party if attacker.wounds_left <= break_off)
            died = taken == victim.wounds_left
            results.append(_RoundResult(chance * blow_chance, staying, leaving, target_after, dealt, taken, died))
    return kill, results
