"""Resolving the pending actions. The dice and the cards are inputs."""

from collections.abc import Callable

from .cards import Card, Cards
from .events import Attacked, Blow, BrokeOff, DroppedTalisman, Event, Hurt, NobodyHurt, Searched, TookTalisman
from .orders import Action
from .position import Position
from .terms import Terms
from .units import Unit
from .values import Side

Dice = Callable[[], int]
PER_WOUND = 20  # how far a roll must pass the sum, for each wound


def target_sum(striker_strength: int, target_strength: int) -> int:
    return 60 + target_strength - striker_strength


def wounds_from(roll: int, needed: int) -> int:
    return max(0, (roll - needed) // PER_WOUND)


def trap_wounds(terms: Terms, trap: Card) -> int:
    return terms.pitfall_wounds if trap.kind == "pitfall" else terms.sinkhole_wounds


def resolve(before: Position, side: Side, revealed: Cards, dice: Dice) -> tuple[Position, list[Event]]:
    """`side` gave the orders, and `revealed` holds the cards that its searches open."""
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
            events.append(Attacked(action.target, action.by))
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
    square = action.target
    card = position.found.cards[square]
    first = position.heroes[action.by[0]]
    minion = position.add_minion(square) if card.kind == "minion" else ""
    events.append(Searched(square, action.by, card, minion))
    if card.to:
        for id in action.by:
            position.put(position.heroes[id].at(card.to))
    elif minion:
        _fight(position, minion, action, dice, events)
    elif card.kind == "talisman":
        position.carrier = first.id
        events.append(TookTalisman(first.id))
    elif card.kind != "entrance":
        position.put(first.wounded(trap_wounds(position.terms, card)))
        _count_losses(position, first, events)


def _fight(position: Position, target: str, action: Action, dice: Dice, events: list[Event]) -> None:
    def strike(striker_id: str, victim_id: str) -> None:
        victim = position.unit(victim_id)
        needed, roll = target_sum(position.unit(striker_id).strength, victim.strength), dice()
        wounds = wounds_from(roll, needed)
        position.put(victim.wounded(wounds))
        events.append(Blow(striker_id, victim_id, roll, needed, wounds))

    def wounds_left(id: str) -> int:
        return position.unit(id).wounds_left

    at_start = [position.unit(id) for id in (*action.by, target)]
    attackers = list(action.by)
    for _ in range(position.terms.fight_rounds):
        for id in attackers:
            if wounds_left(target):
                strike(id, target)
        if not wounds_left(target):
            break
        strike(target, min(attackers, key=wounds_left))
        events += [BrokeOff(id) for id in attackers if 0 < wounds_left(id) <= action.break_off]
        attackers = [id for id in attackers if wounds_left(id) > action.break_off]
        if not attackers:
            break
    if all(unit == position.unit(unit.id) for unit in at_start):
        events.append(NobodyHurt())
    for unit in at_start:
        _count_losses(position, unit, events)


def _count_losses(position: Position, before: Unit, events: list[Event]) -> None:
    now = position.unit(before.id)
    if lost := before.wounds_left - now.wounds_left:
        events.append(Hurt(now.id, lost, now.wounds_left, now.halved and not before.halved))
    if not now.wounds_left and position.carrier == now.id:
        position.carrier, position.dropped_at = "", before.square
        events.append(DroppedTalisman(before.square))
