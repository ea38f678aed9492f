"""Resolving the pending actions. The dice and the cards are inputs."""

from collections.abc import Callable

from .cards import Card, Cards
from .events import Attacked, Blow, BrokeOff, DroppedTalisman, Event, Hurt, NobodyHurt, Searched, TookTalisman
from .orders import Action
from .position import Position
from .terms import Terms
from .units import Unit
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
