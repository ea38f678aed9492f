"""These sentences say what an order risks. All follow from the position, so no unopened card can show in them."""

from ..rules.cards import GREAT_MONSTER, MONSTER, MOST_ALLOWED, TALISMAN, TRAPS, Card
from ..rules.clues import possible_cards, times_found
from ..rules.odds import Odds, chance_to_wound, fight_odds
from ..rules.orders import Action
from ..rules.outcome import PER_WOUND, target_sum, trap_wounds
from ..rules.plan import Plan
from ..rules.position import Position
from ..rules.units import Unit, full_wounds
from ..rules.words import counted
from .names import capital, conjugated, square_name, unit_name, unit_names

_SEVERAL_DEATHS = 1.5  # on average, in the fights in which anyone dies
_HALF_A_PERCENT = 0.005
_ROUNDING_ERROR = 1e-12  # by which a sum of chances may fall short of a certainty


def percent(chance: float) -> str:
    """Returns a chance as a whole percentage, without rounding a possibility into a certainty."""
    if 0 < chance < _HALF_A_PERCENT:
        return "under 1%"
    if 1 - _HALF_A_PERCENT <= chance < 1 - _ROUNDING_ERROR:
        return "over 99%"
    return f"{chance:.0%}"


def unhurt_unit(points: int) -> Unit:
    """Returns an unhurt unit of that strength, on no side, to weigh a fight against."""
    return Unit("", points, full_wounds(points))


def preview(plan: Plan, action: Action) -> list[str]:
    """Returns the lines that give the odds of a search or an attack."""
    return _search_preview(plan, action) if action.search else _attack_preview(plan, action)


def _search_preview(plan: Plan, action: Action) -> list[str]:
    """Returns a line for who leads a search, and one for each danger that the marker could be."""
    position = plan.after
    possible = possible_cards(position, action.target)
    traps = [card for card in possible if card in TRAPS]
    minions = _worst_minions(possible)
    lines = [_leader_line(position, action, may_be_trap=bool(traps), may_be_talisman=TALISMAN in possible)]
    if not traps and not minions:
        what = "a doorway or the Talisman" if TALISMAN in possible else "a doorway"
        return [*lines, f"By the rules it must be {what}."]

    for card in minions:
        odds = plan.odds(action, unhurt_unit(card.points))
        lines.append(f"If a {card.name}: {_death_chances(position, action, 'it', odds)}")
    if minions:
        lines += _risk_after_breaking_off(position, action, unhurt_unit(minions[-1].points))
    leader = position.unit(action.by[0])
    return lines + [_trap_line(position, leader, trap) for trap in traps]


def _worst_minions(possible: list[Card]) -> list[Card]:
    """Returns the strongest possible lesser minion, since the others can do no worse, and then the great monster."""
    lesser = [card for card in possible if card.kind == "minion" and card != GREAT_MONSTER]
    worst = lesser[-1:]
    if GREAT_MONSTER in possible:
        worst.append(GREAT_MONSTER)
    return worst


def _leader_line(position: Position, action: Action, may_be_trap: bool, may_be_talisman: bool) -> str:
    """Returns the line that says who leads a search, and what would fall to them."""
    leader = capital(unit_name(position, action.by[0]))
    does = "leads at" if len(action.by) > 1 else "searches"
    text = f"{leader} {does} {square_name(action.target)}"
    if may_be_trap and may_be_talisman:
        return f"{text}, and takes any trap or the Talisman."
    if may_be_trap:
        return f"{text}, and takes any trap."
    if may_be_talisman:
        return f"{text}, and takes the Talisman if it is there."
    return f"{text}."


def _trap_line(position: Position, leader: Unit, trap: Card) -> str:
    """Returns the line that says what a trap would do to the leader, and how many such traps may be left."""
    after = leader.wounded(trap_wounds(position.terms, trap))
    if not after.wounds_left:
        fate = "dies"
    elif after.halved and not leader.halved:
        fate = f"has {after.wounds_left} left, halved"
    else:
        fate = f"has {after.wounds_left} left"
    most_left = MOST_ALLOWED[trap] - times_found(position, trap)
    return f"If a {trap.name} (up to {most_left} more): {unit_name(position, leader.id)} {fate}"


def _attack_preview(plan: Plan, action: Action) -> list[str]:
    """Returns the lines that say who attacks whom, how likely each is to die, and the wounds to expect."""
    position = plan.after
    enemy = position.unit(action.target)
    enemy_name = unit_name(position, enemy.id)
    short_enemy_name = enemy_name if enemy.id in position.heroes else "it"
    odds = plan.odds(action, enemy)
    lines = [
        capital(f"{unit_names(position, action.by)} {conjugated('attack', action.by)} {enemy_name}."),
        capital(_death_chances(position, action, short_enemy_name, odds)),
        f"On average: {odds.wounds_dealt:.1f} wounds dealt, {odds.wounds_taken:.1f} taken",
    ]
    if plan.side == "good":
        lines += _risk_after_breaking_off(position, action, enemy)
    helpless_ids = [
        unit.id for unit in _attackers(position, action) if not chance_to_wound(unit.strength, enemy.strength)
    ]
    if helpless_ids:
        lines.append(capital(f"{unit_names(position, helpless_ids)} cannot wound {enemy_name}"))
    return lines


def _attackers(position: Position, action: Action) -> list[Unit]:
    return [position.unit(unit_id) for unit_id in action.by]


def _death_chances(position: Position, action: Action, enemy_name: str, odds: Odds) -> str:
    """Returns words such as "it dies 43%, Maud dies 40%", and says if several attackers would die together."""
    if len(action.by) == 1:
        attacker = unit_name(position, action.by[0])
    else:
        attacker = "a hero" if action.by[0] in position.heroes else "a minion"
    text = f"{enemy_name} dies {percent(odds.kill)}, {attacker} dies {percent(odds.loss)}"
    deaths_if_any = odds.deaths / odds.loss if odds.loss else 0
    if deaths_if_any >= _SEVERAL_DEATHS:
        text += f" (then about {deaths_if_any:.0f} die)"
    return text


def _risk_after_breaking_off(position: Position, action: Action, minion: Unit) -> list[str]:
    """Returns a line for the chance that the minion goes on to kill a hero who breaks off, if there is any.

    The odds are of one fight, but a hero who leaves it is still beside the minion when Evil's turn comes.
    """
    if not action.break_off:
        return []
    hero = min(_attackers(position, action), key=lambda unit: unit.wounds_left)
    if not hero.halved:
        wounds_to_halve = hero.wounds_left - full_wounds(hero.points) // 2
        hero = hero.wounded(wounds_to_halve)
    kill_chance = fight_odds([minion], hero, position.terms.fight_rounds, break_off=0).kill
    if not kill_chance:
        return []
    return [f"If it lives, it can then kill a halved hero: {percent(kill_chance)}"]


def roll_sums(position: Position, action: Action) -> list[str]:
    """Returns the lines that give the sums and rolls behind an action's odds: those of the first blows, each way."""
    lines = []
    if action.attack:
        lines += _first_blows(position, action, position.unit(action.attack), unit_name(position, action.attack))
    else:
        for card in _worst_minions(possible_cards(position, action.target)):
            lines += _first_blows(position, action, unhurt_unit(card.points), f"a {card.name}")
    if lines:
        lines.append(f"A fight lasts at most {counted(position.terms.fight_rounds, 'round')}")
    return lines


def _first_blows(position: Position, action: Action, enemy: Unit, enemy_name: str) -> list[str]:
    """Returns a line for each different blow that the attackers would strike, and one for the enemy's blow back."""
    attackers = _attackers(position, action)
    ids_by_blow: dict[str, list[str]] = {}
    for unit in attackers:
        ids_by_blow.setdefault(_blow_text(unit, enemy), []).append(unit.id)
    lines = [f"{unit_names(position, unit_ids)} at {enemy_name}: {blow}" for blow, unit_ids in ids_by_blow.items()]
    victim = min(attackers, key=lambda unit: unit.wounds_left)
    lines.append(f"{enemy_name} at {unit_name(position, victim.id)}: {_blow_text(enemy, victim)}")
    return [capital(line) for line in lines]


def _blow_text(striker: Unit, target: Unit) -> str:
    """Returns words such as "sum 70, 11% to wound (roll 90+)"."""
    chance = chance_to_wound(striker.strength, target.strength)
    blow_sum = target_sum(striker.strength, target.strength)
    if not chance:
        return f"sum {blow_sum}, cannot wound"
    return f"sum {blow_sum}, {percent(chance)} to wound (roll {blow_sum + PER_WOUND}+)"


def prospect(plan: Plan, action: Action) -> str:
    """Returns the odds of an attack that has not been ordered yet, as the end of a sentence."""
    odds = plan.odds(action, plan.after.unit(action.target))
    return f"kills {percent(odds.kill)}, dies {percent(odds.loss)}, deals {odds.wounds_dealt:.1f} wounds"


def hero_worth(points: int, rounds: int) -> str:
    """Returns the line that says how a hero of these points fares alone against a monster, in that many rounds."""
    odds = fight_odds([unhurt_unit(points)], unhurt_unit(MONSTER.points), rounds, break_off=0)
    return f"Against a monster: wins {percent(odds.kill)}, dies {percent(odds.loss)}"
