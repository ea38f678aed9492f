"""What a player should know before signing: orders, warnings and hints."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from ..errors import Illegal
from ..rules.cards import GREAT_MONSTER, MONSTER, MOST_ALLOWED, PITFALL, TRAPS, Card
from ..rules.outcome import chance_to_wound, fight_odds, trap_wounds
from ..rules.plan import Plan
from ..rules.position import Position
from ..rules.terms import Terms
from ..rules.units import Hero, Unit
from ..rules.words import counted
from .names import capital, place_name, square_name, unit_name, unit_names
from .risks import percent, unhurt_unit

_SQUARE_IN_MESSAGE = re.compile(r"\b[1-6][A-Z][1-9][0-9]?\b")
_HERO_ID_IN_MESSAGE = re.compile(r"\bH[1-9][0-9]?\b")
_FAIR_CHANCE_TO_WOUND = 0.1  # the great monster, with one blow


def readable(message: str, position: Position | None = None) -> str:
    """Write a message's squares as the screen does, and the position's heroes by name."""
    message = _SQUARE_IN_MESSAGE.sub(lambda match: square_name(match[0]), message)
    if position is None:
        return message
    return _HERO_ID_IN_MESSAGE.sub(lambda match: _hero_name_or_id(position, match[0]), message)


def _hero_name_or_id(position: Position, unit_id: str) -> str:
    return unit_name(position, unit_id) if unit_id in position.heroes else unit_id


def order_text(plan: Plan, unit_id: str) -> str:
    if action := plan.action_of(unit_id):
        if action.search:
            return f"search {square_name(action.search)}"
        return f"attack {_hero_name_or_id(plan.after, action.target)}"
    if move := plan.move_of(unit_id):
        return f"go to {square_name(move.path[-1])}"
    if unit_id in plan.orders.enter:
        return "enter"
    if plan.was_woken(unit_id):
        return "wake"
    return ""


def warnings(plan: Plan) -> list[str]:
    """A sentence for each thing in the plan that looks like an oversight."""
    position = plan.after
    sentences = []
    if idle_ids := plan.units_needing_orders():
        have = "has" if len(idle_ids) == 1 else "have"
        text = f"{capital(unit_names(position, idle_ids))} {have} no orders"
        if plan.side == "evil":
            text += ", and could attack"
        sentences.append(f"{text}.")
    woken_ids = [minion_id for minion_id in position.minions if plan.was_woken(minion_id)]
    if exposed_ids := [minion_id for minion_id in woken_ids if not plan.action_of(minion_id)]:
        sentences.append(f"Waking shows {unit_names(position, exposed_ids)} to Good, with no attack to gain by it.")
    if plan.may_enter() and not position.ending:
        sentences.append("There is room inside for another hero from your reserve.")
    for action in plan.orders.actions:
        if action.attack and not plan.odds(action, position.unit(action.attack)).wounds_dealt:
            attackers = capital(unit_names(position, action.by))
            sentences.append(f"{attackers} cannot wound {unit_name(position, action.attack)}.")
    return sentences


def roster_warning(heroes: Sequence[Hero]) -> str:
    if not heroes:
        return ""
    best_chance = max(chance_to_wound(hero.points, GREAT_MONSTER.points) for hero in heroes)
    if best_chance >= _FAIR_CHANCE_TO_WOUND:
        return ""
    weakness = f"wounds it with only {percent(best_chance)} of blows" if best_chance else "cannot wound it at all"
    return f"A great monster may guard the Talisman, and your best hero {weakness}. Add a hero of 40 or 50."


def reserve_note(position: Position, hero_id: str) -> str:
    if position.room_inside() or not position.reserve() or not position.unit(hero_id).halved:
        return ""
    name = capital(unit_name(position, hero_id))
    return f"{name} is halved, but keeps your reserve out: five may be inside, and only a death makes room."


def hint(plan: Plan, selected_id: str) -> str:
    """What a new player should try next. `selected_id` is "" if no unit is selected."""
    position = plan.after
    if position.ending:
        return "The Talisman is at the Main Entrance. Sign the turn, and you have won."
    if selected_id and not plan.has_orders(selected_id):
        return _hint_for_idle_unit(plan, selected_id)
    if idle_ids := plan.units_needing_orders():
        name = unit_name(position, idle_ids[0])
        return f"Now click {name}, on the board or in the list. Several may join in on one target."
    if plan.may_enter():
        return "Up to five heroes may be inside. Use Send in to bring another."
    return "When you are happy, sign the turn. Until then, Undo takes anything back."


def _hint_for_idle_unit(plan: Plan, unit_id: str) -> str:
    position = plan.after
    name = unit_name(position, unit_id)
    targets = plan.targets(unit_id)
    if unit_id == position.carrier:
        return f"{capital(name)} has the Talisman. Click the Main Entrance, or follow the gold diamonds."
    if plan.side == "evil":
        if targets:
            return f"Click a hero for {name} to attack, or a blue square to move there."
        return f"No hero is in reach of {name}. Click a blue square to move it, or leave it where it is."
    if position.dropped_at:
        return f"The Talisman lies at {place_name(position, position.dropped_at)}. A hero who stops there picks it up."
    if not targets:
        return f"No marker is in reach. Click a far one, on any level, and {name} walks towards it."
    if minions := [minion for minion in position.on_board("evil") if minion.square in targets]:
        return _hint_for_fight(plan, position.unit(unit_id), minions)
    if position.terms.wakes and position.good_turns == 2:
        return "In this game Evil may wake a face-down minion and attack at once, so guard the wounded."
    return f"Click a framed ? marker, and {name} walks up and searches it. One hides the Talisman."


def _hint_for_fight(plan: Plan, hero: Unit, minions: list[Unit]) -> str:
    name = unit_name(plan.after, hero.id)
    minions = [minion for minion in minions if chance_to_wound(hero.strength, minion.strength)]
    if not minions:
        return f"{capital(name)} is too weak to wound any minion in reach. Leave the fighting to a stronger hero."
    for minion, friend in product(minions, plan.after.on_board("good")):
        if friend.id != hero.id and chance_to_wound(friend.strength, minion.strength):
            with suppress(Illegal):
                plan.order(hero.id, minion.square).order(friend.id, minion.square)
                return "Click a minion to attack it. It strikes back at only one hero, so gang up."
    return f"Click a minion to attack it. No other hero can join in just now, so look at the odds for {name} alone."


def marker_text(card: Card | None, terms: Terms, two_way: bool = False) -> str:
    """With no card, it is the Main Entrance. `two_way` is for a doorway."""
    if card is None:
        steps = counted(terms.hero_move, "step")
        return f"Heroes come in here, and must bring the Talisman back. They walk {steps} a turn."
    if card.is_doorway:
        ways = "from either end to the other" if two_way else "from its start to its far end, and never back"
        return f"It takes the heroes who search it {ways}. Minions never use it."

    hero = unhurt_unit(MONSTER.points)  # The suggested party is mostly of these.
    if card in TRAPS:
        wounds = trap_wounds(terms, card)
        text = f"It deals {counted(wounds, 'wound')} to the leading hero"
        if wounds >= hero.wounds_left:
            text += f", which kills one with {hero.wounds_left}"
        elif hero.wounded(wounds).halved:
            text += f", which halves the strength of one with {hero.wounds_left}"
        afterwards = "it is plain floor" if card == PITFALL else "nobody can cross it"
        return f"{text}. Then {afterwards}. At most {MOST_ALLOWED[card]}."
    if card.kind == "minion":
        minion = unhurt_unit(card.points)
        odds = fight_odds([hero], minion, terms.fight_rounds, break_off=0)
        once = "Once found or woken" if terms.wakes else "Once found"
        walks = f"walks {counted(terms.minion_move, 'step')} a turn" if terms.minion_move else "stays put"
        return (
            f"It has {minion.wounds_left} wound points. {once}, it {walks}. "
            f"In a full fight with one hero of {hero.points}, the hero dies {percent(odds.loss)} "
            f"and the minion {percent(odds.kill)}."
        )
    return f"The hero who leads its search carries it. Good has {counted(terms.turn_limit, 'turn')} to bring it out."
