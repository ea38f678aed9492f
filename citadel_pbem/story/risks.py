"""What an order risks, in words. All of it follows from the position, so no unopened card can show in it."""

from ..rules.cards import GREAT_MONSTER, MONSTER, MOST_ALLOWED, TALISMAN, TRAPS, Card
from ..rules.clues import possible_cards, times_found
from ..rules.odds import Odds, chance_to_wound, fight_odds
from ..rules.orders import Action
from ..rules.outcome import PER_WOUND, target_sum, trap_wounds
from ..rules.plan import Plan
from ..rules.position import Position
from ..rules.units import Unit, full_wounds
from ..rules.words import counted
from .names import capital, square_name, unit_name, unit_names, verb

_SEVERAL_DEATHS = 1.5  # on average, in the fights in which anyone dies


def percent(chance: float) -> str:
    """Never rounds a possibility into a certainty."""
    if 0 < chance < 0.005:
        return "under 1%"
    if 0.995 <= chance < 1 - 1e-12:
        return "over 99%"
    return f"{chance:.0%}"


def fresh(points: int) -> Unit:
    """An unhurt unit of that strength, to weigh a fight against."""
    return Unit("", points, full_wounds(points))


def preview(plan: Plan, action: Action) -> list[str]:
    """The plain odds of a search or an attack."""
    return _search_preview(plan, action) if action.search else _attack_preview(plan, action)


def sums(position: Position, action: Action) -> list[str]:
    """The sums and rolls behind the preview: those of the first blows, each way."""
    if action.attack:
        enemies = {unit_name(position, action.attack): position.unit(action.attack)}
    else:
        minions = _worst_minions(possible_cards(position, action.target))
        enemies = {f"a {card.name}": fresh(card.points) for card in minions}
    lines = [line for name, enemy in enemies.items() for line in _first_blows(position, action, enemy, name)]
    if lines:
        lines.append(f"A fight lasts at most {counted(position.terms.fight_rounds, 'round')}")
    return lines


def _search_preview(plan: Plan, action: Action) -> list[str]:
    position = plan.after
    possible = possible_cards(position, action.target)
    traps = [card for card in possible if card in TRAPS]
    minions = _worst_minions(possible)
    lines = [_lead(position, action, bool(traps), TALISMAN in possible)]
    if not traps and not minions:
        what = "a doorway or the Talisman" if TALISMAN in possible else "a doorway"
        return [*lines, f"By the rules it must be {what}."]

    for card in minions:
        odds = plan.odds(action, fresh(card.points))
        lines.append(f"If a {card.name}: {_chances('it', odds, position, action)}")
    if minions:
        lines += _after_breaking_off(position, action, fresh(minions[-1].points))
    return lines + [_trap_line(position, position.unit(action.by[0]), card) for card in traps]


def _worst_minions(possible: list[Card]) -> list[Card]:
    """The strongest of the lesser minions, since the others can do no worse, and the great monster."""
    lesser = [card for card in possible if card.kind == "minion" and card != GREAT_MONSTER]
    great = [card for card in possible if card == GREAT_MONSTER]
    return lesser[-1:] + great


def _lead(position: Position, action: Action, may_be_trap: bool, may_be_talisman: bool) -> str:
    leader = capital(unit_name(position, action.by[0]))
    does = "leads at" if len(action.by) > 1 else "searches"
    text = f"{leader} {does} {square_name(action.target)}"
    takes = []
    if may_be_trap:
        takes.append("any trap")
    if may_be_talisman:
        takes.append("the Talisman" if may_be_trap else "the Talisman if it is there")
    if takes:
        text += f", and takes {' or '.join(takes)}"
    return f"{text}."


def _trap_line(position: Position, leader: Unit, trap: Card) -> str:
    after = leader.wounded(trap_wounds(position.terms, trap))
    if not after.wounds_left:
        fate = "dies"
    elif after.halved and not leader.halved:
        fate = f"has {after.wounds_left} left, halved"
    else:
        fate = f"has {after.wounds_left} left"
    more = MOST_ALLOWED[trap] - times_found(position, trap)
    return f"If a {trap.name} (up to {more} more): {unit_name(position, leader.id)} {fate}"


def _attack_preview(plan: Plan, action: Action) -> list[str]:
    position = plan.after
    enemy = position.unit(action.target)
    name = unit_name(position, enemy.id)
    odds = plan.odds(action, enemy)
    lines = [
        capital(f"{unit_names(position, action.by)} {verb(action.by, 'attack')} {name}."),
        capital(_chances(name if enemy.id in position.heroes else "it", odds, position, action)),
        f"On average: {odds.wounds_dealt:.1f} wounds dealt, {odds.wounds_taken:.1f} taken",
    ]
    if plan.side == "good":
        lines += _after_breaking_off(position, action, enemy)
    if helpless := [id for id in action.by if not chance_to_wound(position.unit(id).strength, enemy.strength)]:
        lines.append(capital(f"{unit_names(position, helpless)} cannot wound {name}"))
    return lines


def _chances(enemy: str, odds: Odds, position: Position, action: Action) -> str:
    if len(action.by) == 1:
        yours = unit_name(position, action.by[0])
    else:
        yours = "a hero" if action.by[0] in position.heroes else "a minion"
    text = f"{enemy} dies {percent(odds.kill)}, {yours} dies {percent(odds.loss)}"
    if odds.loss and odds.deaths / odds.loss >= _SEVERAL_DEATHS:
        text += f" (then about {odds.deaths / odds.loss:.0f} die)"
    return text


def _after_breaking_off(position: Position, action: Action, minion: Unit) -> list[str]:
    """The odds are of one fight, but a hero who leaves it is still beside the minion when Evil's turn comes."""
    if not action.break_off:
        return []
    hero = min((position.unit(id) for id in action.by), key=lambda unit: unit.wounds_left)
    halved = hero if hero.halved else hero.wounded(hero.wounds_left - full_wounds(hero.points) // 2)
    kill = fight_odds([minion], halved, position.terms.fight_rounds, 0).kill
    if not kill:
        return []
    return [f"If it lives, it can then kill a halved hero: {percent(kill)}"]


def _first_blows(position: Position, action: Action, enemy: Unit, name: str) -> list[str]:
    attackers = [position.unit(id) for id in action.by]
    alike: dict[str, list[str]] = {}
    for unit in attackers:
        alike.setdefault(_blow_text(unit, enemy), []).append(unit.id)
    lines = [f"{unit_names(position, ids)} at {name}: {text}" for text, ids in alike.items()]
    victim = min(attackers, key=lambda unit: unit.wounds_left)
    lines.append(f"{name} at {unit_name(position, victim.id)}: {_blow_text(enemy, victim)}")
    return [capital(line) for line in lines]


def _blow_text(striker: Unit, target: Unit) -> str:
    chance = chance_to_wound(striker.strength, target.strength)
    needed = target_sum(striker.strength, target.strength)
    wound = f"{percent(chance)} to wound (roll {needed + PER_WOUND}+)" if chance else "cannot wound"
    return f"sum {needed}, {wound}"


def prospect(plan: Plan, action: Action) -> str:
    """How an attack would go that has not been ordered yet, as the end of a sentence."""
    odds = plan.odds(action, plan.after.unit(action.target))
    return f"kills {percent(odds.kill)}, dies {percent(odds.loss)}, deals {odds.wounds_dealt:.1f} wounds"


def hero_worth(points: int, rounds: int) -> str:
    odds = fight_odds([fresh(points)], fresh(MONSTER.points), rounds, 0)
    return f"Against a monster: wins {percent(odds.kill)}, dies {percent(odds.loss)}"
