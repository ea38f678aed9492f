"""Resolving the pending actions, with the dice and the cards as inputs, and the exact odds of a fight."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from .cards import Card, Cards
from .events import Attacked, Blow, BrokeOff, DroppedTalisman, Event, Hurt, NobodyHurt, Searched, TookTalisman
from .orders import Action
from .position import Position
from .terms import Terms
from .units import Unit, strength_of
from .values import Side

Dice = Callable[[], int]  # Each call gives the next roll, from 1 to 100.
PER_WOUND = 20  # how far a roll must pass the target sum, for each wound


def target_sum(striker_strength: int, target_strength: int) -> int:
    """The number that a blow's roll must pass."""
    return 60 + target_strength - striker_strength


def wounds_from(roll: int, needed: int) -> int:
    return max(0, (roll - needed) // PER_WOUND)


def trap_wounds(terms: Terms, trap: Card) -> int:
    return terms.pitfall_wounds if trap.kind == "pitfall" else terms.sinkhole_wounds


def resolve(before: Position, side: Side, revealed: Cards, dice: Dice) -> tuple[Position, list[Event]]:
    """Resolve `side`'s actions, whose searches open `revealed`, and end the game if it is decided."""
    out_of_time = side == "good" and before.good_turns >= before.terms.turn_limit
    if before.ending or not (before.pending or out_of_time):
        return before, []

    position = before.copy()
    position.pending = ()
    events: list[Event] = []
    if revealed:
        position.turn_up(revealed)
    for action in before.pending:
        if action.search:
            _search(position, action, dice, events)
        else:
            events.append(Attacked(action.target, action.by, action.break_off))
            _fight(position, action.target, action, dice, events)
        position.pick_up_talisman(events)

    if position.talisman_is_out():
        position.end("good", "talisman", events)
    elif not any(hero.wounds_left for hero in position.heroes.values()):
        position.end("evil", "no-heroes", events)
    elif out_of_time:
        position.end("evil", "turn-limit", events)
    return position, events


def _search(position: Position, action: Action, dice: Dice, events: list[Event]) -> None:
    """Give the card its effect on the searchers. The Entrance of a one-way doorway has none."""
    square = action.target
    card = position.found.cards[square]
    if card.kind == "minion":
        minion_id = position.add_minion(square)
        events.append(Searched(square, action.by, card, minion_id, action.break_off))
        _fight(position, minion_id, action, dice, events)
        return
    events.append(Searched(square, action.by, card))
    leader = position.heroes[action.by[0]]
    if card.to:
        for hero_id in action.by:
            position.put(position.heroes[hero_id].at(card.to))
    elif card.kind == "talisman":
        position.carrier = leader.id
        events.append(TookTalisman(leader.id))
    elif card.kind in ("pitfall", "sinkhole"):
        position.put(leader.wounded(trap_wounds(position.terms, card)))
        _record_losses(position, leader, events)


def _fight(position: Position, target_id: str, action: Action, dice: Dice, events: list[Event]) -> None:
    def wounds_left(unit_id: str) -> int:
        return position.unit(unit_id).wounds_left

    units_at_start = [position.unit(unit_id) for unit_id in (*action.by, target_id)]
    attacker_ids = list(action.by)
    for _ in range(position.terms.fight_rounds):
        for attacker_id in attacker_ids:
            if wounds_left(target_id):
                _strike(position, attacker_id, target_id, dice, events)
        if not wounds_left(target_id):
            break
        _strike(position, target_id, min(attacker_ids, key=wounds_left), dice, events)

        for attacker_id in attacker_ids:
            if 0 < wounds_left(attacker_id) <= action.break_off:
                events.append(BrokeOff(attacker_id))
        attacker_ids = [unit_id for unit_id in attacker_ids if wounds_left(unit_id) > action.break_off]
        if not attacker_ids:
            break

    if all(unit == position.unit(unit.id) for unit in units_at_start):
        events.append(NobodyHurt())
    for unit in units_at_start:
        _record_losses(position, unit, events)


def _strike(position: Position, striker_id: str, victim_id: str, dice: Dice, events: list[Event]) -> None:
    victim = position.unit(victim_id)
    needed = target_sum(position.unit(striker_id).strength, victim.strength)
    roll = dice()
    wounds = wounds_from(roll, needed)
    position.put(victim.wounded(wounds))
    events.append(Blow(striker_id, victim_id, roll, needed, wounds))


def _record_losses(position: Position, before: Unit, events: list[Event]) -> None:
    """Record a unit's wounds since it was as `before`. A carrier who died drops the Talisman."""
    after = position.unit(before.id)
    if wounds := before.wounds_left - after.wounds_left:
        events.append(Hurt(after.id, wounds, after.wounds_left, halved=after.halved and not before.halved))
    if not after.wounds_left and position.carrier == after.id:
        position.carrier = ""
        position.dropped_at = before.square
        events.append(DroppedTalisman(before.square))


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
