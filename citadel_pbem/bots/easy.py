"""The easy players, and the baseline for balance: each unit does the nearest sensible thing, by itself."""

from random import Random

from ..chain.seat import Decision
from ..rules.cards import Cards
from ..rules.levels import in_order, level_of
from ..rules.orders import NO_ORDERS, Orders
from ..rules.position import Position
from ..rules.terms import Terms
from ..rules.units import CHAMPION_COST, HIGHEST_ORDINARY_COST, LOWEST_COST, Hero, Unit
from .squad import Squad, face_down_minions, with_woken, woundable


def roster(terms: Terms, rng: Random) -> list[Hero]:
    heroes = []
    points_left = terms.good_points
    if points_left >= CHAMPION_COST and rng.random() < 0.5:
        heroes.append(Hero(CHAMPION_COST))
        points_left -= CHAMPION_COST
    while points_left >= LOWEST_COST:
        cost = rng.randint(LOWEST_COST, min(HIGHEST_ORDINARY_COST, points_left))
        heroes.append(Hero(cost))
        points_left -= cost
    return heroes


def good_orders(position: Position, rng: Random) -> Orders | None:
    """None is to resign, when there is nothing left to try."""
    squad = Squad(position, "good", position.entering(position.reserve()))
    if position.carrier:
        steps_home = squad.ground.steps_to([position.layout.main_entrance])
        squad.approach(squad.idle[position.carrier], steps_home)
    elif position.dropped_at:
        steps = squad.ground.steps_to([position.dropped_at])
        if heroes := [hero for hero in squad.idle.values() if hero.square in steps]:
            nearest = min(heroes, key=lambda hero: steps[hero.square])
            squad.approach(nearest, steps)

    markers = in_order(position.found.unopened)
    rng.shuffle(markers)
    for hero in list(squad.idle.values()):
        _attack_or_search(squad, hero, markers)
    orders = squad.orders()
    return None if orders == NO_ORDERS else orders


def _attack_or_search(squad: Squad, hero: Unit, markers: list[str]) -> None:
    enemies = woundable(hero, squad.position.on_board("evil"))
    if squad.attack_nearest(hero, enemies):
        return
    unclaimed = [marker for marker in markers if marker not in squad.actions]
    marker_beside = {side: marker for marker in unclaimed for side in squad.ground.floor[marker]}
    if in_reach := squad.in_reach(hero, marker_beside):
        nearest = in_reach[0]
        squad.act([(hero, nearest)], marker_beside[nearest])
    elif not squad.approach(hero, squad.ground.steps_to(marker_beside)):
        squad.approach(hero, squad.steps_to_sides_of(enemy.square for enemy in enemies))


def evil_turn(position: Position, cards: Cards, rng: Random) -> Decision:
    heroes = position.on_board("good")
    hero_levels = {level_of(hero.square) for hero in heroes}
    near_heroes = [square for square in face_down_minions(position, cards) if level_of(square) in hero_levels]
    wake_count = min(len(near_heroes), position.terms.wakes or 0)
    woken = rng.sample(near_heroes, wake_count)

    squad = Squad(with_woken(position, cards, woken), "evil")
    for minion in list(squad.idle.values()):
        on_its_level = [hero for hero in heroes if level_of(hero.square) == level_of(minion.square)]
        enemies = woundable(minion, on_its_level)
        if enemies and not squad.attack_nearest(minion, enemies):
            squad.approach(minion, squad.steps_to_sides_of(enemy.square for enemy in enemies))
    return Decision(wake=woken, orders=squad.orders())
