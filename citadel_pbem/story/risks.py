"""What an order risks. It all follows from the position, so no unopened card can show in it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..rules.cards import GREAT_MONSTER, MONSTER, MOST_ALLOWED, TALISMAN, TRAPS, Card
from ..rules.clues import possible_cards, times_found
from ..rules.orders import Action
from ..rules.outcome import PER_WOUND, chance_to_wound, fight_odds, loss_by_next_turn, target_sum, trap_wounds
from ..rules.plan import Plan
from ..rules.position import Position
from ..rules.units import Unit, full_wounds
from ..rules.words import counted
from .names import capital, conjugated, square_name, unit_name, unit_names

_SEVERAL_DEATHS = 1.5  # on average, in the fights in which anyone dies
_COUNTS_NEXT_TURN = "That counts its attack in Evil's next turn."
_HALF_A_PERCENT = 0.005
_ROUNDING_ERROR = 1e-12  # by which a sum of chances may fall short of a certainty


def percent(chance: float) -> str:
    """A whole percentage, which never rounds a possibility into a certainty."""
    if 0 < chance < _HALF_A_PERCENT:
        return "under 1%"
    if 1 - _HALF_A_PERCENT <= chance < 1 - _ROUNDING_ERROR:
        return "over 99%"
    return f"{chance:.0%}"


def unhurt_unit(points: int) -> Unit:
    """A unit on no side, to weigh a fight against."""
    return Unit("", points, full_wounds(points))


class Preview(NamedTuple):
    """Which order it is, the one figure that matters most, and the rest for those who ask."""

    order: str = ""
    figure: str = ""
    note: str = ""
    more: Sequence[str] = ()


def preview(plan: Plan, action: Action) -> Preview:
    return _search_preview(plan, action) if action.search else _attack_preview(plan, action)


def _search_preview(plan: Plan, action: Action) -> Preview:
    """Lead with the worst ordinary minion, and never hold back a trap that would kill."""
    position = plan.after
    possible = possible_cards(position, action.target)
    traps = [card for card in possible if card in TRAPS]
    minions = _worst_minions(possible)
    leader = position.unit(action.by[0])
    name = unit_name(position, leader.id)
    does = "leads the search of" if len(action.by) > 1 else "searches"
    order = capital(f"{name} {does} {square_name(action.target)}.")
    if not traps and not minions:
        what = "a doorway or the Talisman" if TALISMAN in possible else "a doorway"
        return Preview(order, "No minion or trap", f"By the rules it must be {what}.")

    trap_lines = [_trap_line(position, leader, trap) for trap in traps]
    if not minions:
        return Preview(order, trap_lines[-1], "By the rules it is no minion.", trap_lines[:-1])
    more = []
    for card in minions:
        minion = unhurt_unit(card.points)
        kill = percent(plan.odds(action, minion).kill)
        more.append(f"If a {card.name}, it dies: {kill}, and {_loss_text(plan, action, minion)}")
    note = _COUNTS_NEXT_TURN
    if deadly := [f"a {trap.name}" for trap in traps if trap_wounds(position.terms, trap) >= leader.wounds_left]:
        note += " " + capital(f"{' or '.join(deadly)} would kill {name}.")
    figure = f"If a {minions[0].name}, {_loss_text(plan, action, unhurt_unit(minions[0].points))}"
    return Preview(order, figure, note, more + trap_lines)


def _trap_line(position: Position, leader: Unit, trap: Card) -> str:
    after = leader.wounded(trap_wounds(position.terms, trap))
    fate = f"has {after.wounds_left} left"
    if not after.wounds_left:
        fate = "dies"
    elif after.halved and not leader.halved:
        fate += ", halved"
    most_left = MOST_ALLOWED[trap] - times_found(position, trap)
    return f"If a {trap.name} (up to {most_left} more): {unit_name(position, leader.id)} {fate}"


def _attack_preview(plan: Plan, action: Action) -> Preview:
    """Lead with the chance that a hero dies, whichever side attacks."""
    position = plan.after
    enemy = position.unit(action.target)
    enemy_name = unit_name(position, enemy.id)
    order = capital(f"{unit_names(position, action.by)} {conjugated('attack', action.by)} {enemy_name}.")
    odds = plan.odds(action, enemy)
    loss = capital(_loss_text(plan, action, enemy))
    if plan.side == "good":
        figure = loss
        note = f"{_COUNTS_NEXT_TURN} It dies: {percent(odds.kill)}."
    else:
        figure = capital(f"{enemy_name} dies: {percent(odds.kill)}")
        note = f"{loss}."
    attackers = [position.unit(unit_id) for unit_id in action.by]
    if helpless := [unit.id for unit in attackers if not chance_to_wound(unit.strength, enemy.strength)]:
        note += " " + capital(f"{unit_names(position, helpless)} cannot wound {enemy_name}.")

    averages = f"On average {odds.wounds_dealt:.1f} wounds are dealt, and {odds.wounds_taken:.1f} taken."
    if odds.loss and odds.deaths / odds.loss >= _SEVERAL_DEATHS:
        averages += f" If one attacker dies, about {odds.deaths / odds.loss:.0f} do."
    return Preview(order, figure, note, [averages])


def _worst_minions(possible: list[Card]) -> list[Card]:
    """The strongest lesser minion, since the others can do no worse, and the great monster."""
    lesser = [card for card in possible if card.kind == "minion" and card != GREAT_MONSTER]
    worst = lesser[-1:]
    if GREAT_MONSTER in possible:
        worst.append(GREAT_MONSTER)
    return worst


def _loss(plan: Plan, action: Action, enemy: Unit) -> float:
    """The chance that an attacker dies. For heroes it counts the minion's next turn too."""
    if plan.side == "evil":
        return plan.odds(action, enemy).loss
    attackers = [plan.after.unit(unit_id) for unit_id in action.by]
    return loss_by_next_turn(attackers, enemy, plan.after.terms.fight_rounds, action.break_off)


def _loss_text(plan: Plan, action: Action, enemy: Unit) -> str:
    anyone = "a hero" if plan.side == "good" else "a minion"
    who = unit_name(plan.after, action.by[0]) if len(action.by) == 1 else anyone
    return f"{who} dies: {percent(_loss(plan, action, enemy))}"


def roll_sums(position: Position, action: Action) -> list[str]:
    """What lies behind an action's odds: the first blows, each way."""
    if action.attack:
        enemies = {unit_name(position, action.attack): position.unit(action.attack)}
    else:
        minions = _worst_minions(possible_cards(position, action.target))
        enemies = {f"a {card.name}": unhurt_unit(card.points) for card in minions}
    attackers = [position.unit(unit_id) for unit_id in action.by]

    lines = []
    for enemy_name, enemy in enemies.items():
        ids_by_blow: dict[str, list[str]] = {}
        for unit in attackers:
            ids_by_blow.setdefault(_blow_text(unit, enemy), []).append(unit.id)
        for blow, unit_ids in ids_by_blow.items():
            lines.append(f"{unit_names(position, unit_ids)} at {enemy_name}: {blow}")
        victim = min(attackers, key=lambda unit: unit.wounds_left)
        lines.append(f"{enemy_name} at {unit_name(position, victim.id)}: {_blow_text(enemy, victim)}")
    if lines:
        lines.append(f"A fight lasts at most {counted(position.terms.fight_rounds, 'round')}")
    return [capital(line) for line in lines]


def _blow_text(striker: Unit, target: Unit) -> str:
    chance = chance_to_wound(striker.strength, target.strength)
    blow_sum = target_sum(striker.strength, target.strength)
    if not chance:
        return f"sum {blow_sum}, cannot wound"
    return f"sum {blow_sum}, {percent(chance)} to wound (roll {blow_sum + PER_WOUND}+)"


def prospect(plan: Plan, action: Action) -> str:
    """The odds of an attack that has not been ordered yet, as the end of a sentence."""
    enemy = plan.after.unit(action.target)
    return f"kills {percent(plan.odds(action, enemy).kill)}, dies {percent(_loss(plan, action, enemy))}"


def hero_worth(points: int, rounds: int) -> str:
    odds = fight_odds([unhurt_unit(points)], unhurt_unit(MONSTER.points), rounds, break_off=0)
    return f"Against a monster: wins {percent(odds.kill)}, dies {percent(odds.loss)}"
