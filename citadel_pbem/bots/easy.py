"""The easy players have each unit do the nearest sensible thing, by itself. They are also the baseline for balance."""

from random import Random

from ..chain.seat import Decision
from ..rules.cards import Cards
from ..rules.levels import in_order, level_of
from ..rules.odds import chance_to_wound
from ..rules.orders import NO_ORDERS, Orders
from ..rules.position import Position
from ..rules.terms import Terms
from ..rules.units import CHAMPION_COST, HIGHEST_ORDINARY_COST, LOWEST_COST, Hero, Unit
from .squad import Placement, Squad, face_down_minions, with_woken

_CHAMPION_CHANCE = 0.5


def roster(terms: Terms, rng: Random) -> list[Hero]:
    """Spends Good's points on heroes of random costs."""
    heroes = []
    points_left = terms.good_points
    if points_left >= CHAMPION_COST and rng.random() < _CHAMPION_CHANCE:
        heroes.append(Hero(CHAMPION_COST))
        points_left -= CHAMPION_COST
    while points_left >= LOWEST_COST:
        cost = rng.randint(LOWEST_COST, min(HIGHEST_ORDINARY_COST, points_left))
        heroes.append(Hero(cost))
        points_left -= cost
    return heroes


def good_orders(position: Position, rng: Random) -> Orders | None:
    """Returns Good's orders, or None to resign when there is nothing left to try."""
    squad = Squad(position, "good", position.entering(position.reserve()))
    if position.carrier:
        steps_home = squad.ground.steps_to([position.layout.main_entrance])
        squad.approach(squad.idle[position.carrier], steps_home)
    elif position.dropped_at:
        _fetch_talisman(squad, position.dropped_at)

    markers = in_order(position.found.unopened)
    rng.shuffle(markers)
    for hero in list(squad.idle.values()):
        _attack_or_search(squad, hero, markers)
    orders = squad.orders()
    return None if orders == NO_ORDERS else orders


def _fetch_talisman(squad: Squad, square: str) -> None:
    """Sends the nearest hero towards the Talisman that was dropped on this square."""
    steps = squad.ground.steps_to([square])
    heroes = [hero for hero in squad.idle.values() if hero.square in steps]
    if heroes:
        nearest = min(heroes, key=lambda hero: steps[hero.square])
        squad.approach(nearest, steps)


def _attack_or_search(squad: Squad, hero: Unit, markers: list[str]) -> None:
    """Has a hero attack a minion in reach, or else search a marker in reach, or else walk towards one of them."""
    enemies = _woundable(hero, squad.position.on_board("evil"))
    if squad.attack_nearest(hero, enemies):
        return
    unclaimed = [marker for marker in markers if marker not in squad.actions]
    marker_beside = {side: marker for marker in unclaimed for side in squad.ground.floor[marker]}
    if in_reach := squad.in_reach(hero, marker_beside):
        nearest = in_reach[0]
        squad.act([Placement(hero, nearest)], marker_beside[nearest])
        return
    found_a_way = squad.approach(hero, squad.ground.steps_to(marker_beside))
    if not found_a_way:
        squad.approach(hero, squad.steps_to_sides_of(enemy.square for enemy in enemies))


def evil_turn(position: Position, cards: Cards, rng: Random) -> Decision:
    """Wakes minions at random among those that share a level with a hero, and gives Evil's orders."""
    hero_levels = {level_of(hero.square) for hero in position.on_board("good")}
    near_heroes = [square for square in face_down_minions(position, cards) if level_of(square) in hero_levels]
    wake_count = min(len(near_heroes), position.terms.wakes or 0)
    woken = rng.sample(near_heroes, wake_count)
    return Decision(wake=woken, orders=_evil_orders(with_woken(position, cards, woken)))


def _evil_orders(position: Position) -> Orders:
    """Has each minion attack, or walk towards, the nearest hero on its level that it can wound."""
    squad = Squad(position, "evil")
    for minion in list(squad.idle.values()):
        on_its_level = [hero for hero in position.on_board("good") if level_of(hero.square) == level_of(minion.square)]
        enemies = _woundable(minion, on_its_level)
        if not enemies:
            continue
        attacked = squad.attack_nearest(minion, enemies)
        if not attacked:
            squad.approach(minion, squad.steps_to_sides_of(enemy.square for enemy in enemies))
    return squad.orders()


def _woundable(unit: Unit, enemies: list[Unit]) -> list[Unit]:
    """Returns the enemies that the unit has a chance to wound."""
    return [enemy for enemy in enemies if chance_to_wound(unit.strength, enemy.strength)]
