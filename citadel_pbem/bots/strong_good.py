"""The strong Good player searches where the layout points, fights on good odds, and sees the carrier home."""

from math import ceil
from random import Random

from ..rules.levels import LEVELS, level_of
from ..rules.movement import way_home
from ..rules.orders import NO_ORDERS, Orders
from ..rules.position import Position
from ..rules.terms import Terms
from ..rules.units import CHAMPION_COST, HIGHEST_ORDINARY_COST, LOWEST_COST, Hero, Unit
from .exploring import Hunch, explore, hunches
from .routes import UNREACHABLE
from .squad import TO_THE_DEATH, Squad, pick_fights, pull_back_wounded, woundable

_USUAL_URGENCY = 0.8  # of a fight with a minion that is not in the way
_HURRY_BELOW_TURNS = 15  # that Good has left
_SPARE_STEPS = 5  # that the carrier keeps in hand, for minions that may step into its way


def roster(terms: Terms) -> list[Hero]:
    """Only five can be inside, so strength beats numbers."""
    heroes = []
    points_left = terms.good_points
    if points_left >= CHAMPION_COST:
        heroes.append(Hero(CHAMPION_COST))
        points_left -= CHAMPION_COST
    while points_left >= LOWEST_COST:
        cost = min(HIGHEST_ORDINARY_COST, points_left)
        heroes.append(Hero(cost))
        points_left -= cost
    return heroes


def good_orders(position: Position, rng: Random) -> Orders | None:
    """None is to resign, when it is too late or there is nothing left to try."""
    if position.good_turns and not position.found.unopened:  # No shorter way home is left to find.
        steps_home = len(way_home(position)) - 1
        if steps_home > _turns_left(position) * position.terms.hero_move:
            return None
    strongest = sorted(position.reserve(), key=lambda hero: -hero.points)
    orders = best_orders(position, position.entering(strongest), rng)
    return None if orders == NO_ORDERS else orders


def best_orders(position: Position, given: Orders, rng: Random) -> Orders:
    """The given orders with the best for the other heroes, however hopeless the game is."""
    squad = Squad(position, "good", given)
    marker_hunches = hunches(position)
    if carrier := squad.idle.get(squad.position.carrier):
        _carry_talisman(squad, carrier, marker_hunches)
    elif squad.position.dropped_at and squad.idle:
        _fetch_talisman(squad, squad.position.dropped_at)

    is_barred = squad.position.carrier in squad.idle
    _fight_minions(squad)
    may_break_through = any(not hero.halved for hero in squad.position.on_board("good"))
    if not way_home(squad.position) or (is_barred and not may_break_through):
        hurried = _turns_left(position) < _HURRY_BELOW_TURNS
        explore(squad, marker_hunches, hurried, rng)
    elif not is_barred:  # Each side of the carrier that an escort fills is one fewer from which to ambush it.
        for hero in list(squad.idle.values()):
            squad.head_for(hero, squad.ground.floor[squad.position.talisman_at()])
    orders = squad.orders()
    return _last_stand(position) if orders == NO_ORDERS else orders


def _turns_left(position: Position) -> int:
    return position.terms.turn_limit - position.good_turns


def _carry_talisman(squad: Squad, carrier: Unit, marker_hunches: dict[str, Hunch]) -> None:
    """Go home in the fewest turns, and rest where the fewest minions could strike, awake or not."""
    ground = squad.ground
    found = squad.position.found
    main_entrance = squad.position.layout.main_entrance
    if main_entrance not in squad.routes(carrier).steps:
        return
    farthest = squad.farthest_towards(carrier, main_entrance)
    if farthest == main_entrance:
        squad.move(carrier, main_entrance)
        return

    # The carrier may stop short of the farthest square, as long as that gains ground and costs no turn.
    steps_home = ground.steps_to([main_entrance])
    turns_home = ceil(steps_home[farthest] / ground.limit)
    most_steps_left = max(steps_home[farthest], turns_home * ground.limit - _SPARE_STEPS)
    most_steps_left = min(most_steps_left, steps_home[carrier.square] - 1)
    stops = [square for square in squad.in_reach(carrier) if steps_home.get(square, UNREACHABLE) <= most_steps_left]
    threats = {level: _threat_on_level(squad.position, level, marker_hunches) for level in LEVELS}

    def cost_of_stopping(square: str) -> float:
        open_sides = [side for side in ground.floor[square] if side not in found.blocked and side not in found.gates]
        return steps_home[square] + threats[level_of(square)] * len(open_sides)

    squad.move(carrier, min(stops, key=cost_of_stopping, default=farthest))


def _threat_on_level(position: Position, level: int, marker_hunches: dict[str, Hunch]) -> float:
    """Roughly how many fit minions could attack there in Evil's next turn, with those that may wake."""
    awake = sum(level_of(minion.square) == level and not minion.halved for minion in position.on_board("evil"))
    face_down = sum(hunch.minion_chance for square, hunch in marker_hunches.items() if level_of(square) == level)
    return awake + min(position.terms.wakes or 0, face_down)


def _fetch_talisman(squad: Squad, square: str) -> None:
    def cost_of_sending(hero: Unit) -> int:  # A wound point counts as one step nearer.
        return squad.routes(hero).steps_to_nearest([square]) - hero.wounds_left

    squad.head_for(min(squad.idle.values(), key=cost_of_sending), [square])


def _fight_minions(squad: Squad) -> None:
    """Order the attacks that are worth their wounds, and send other heroes towards the minions in the way."""
    minions = squad.position.on_board("evil")
    in_the_way = _minions_in_the_way(squad, minions)
    anyone_fit = any(not hero.halved for hero in squad.idle.values())
    if anyone_fit and in_the_way:
        pull_back_wounded(squad, [minion.square for minion in in_the_way])
    pick_fights(squad, minions, lambda minion: TO_THE_DEATH if minion in in_the_way else _USUAL_URGENCY)

    for hero in list(squad.idle.values()):
        if hero.halved and anyone_fit:
            continue
        targets = woundable(hero, in_the_way)
        sides = squad.sides_of(minion.square for minion in targets)
        if hero.square in sides and not squad.actions:  # No better fight has come of waiting there.
            squad.attack_nearest(hero, targets)
        else:
            squad.head_for(hero, sides)


def _minions_in_the_way(squad: Squad, minions: list[Unit]) -> list[Unit]:
    """Those that have to be fought, whatever the odds."""
    if not minions:
        return []
    position = squad.position
    floor = squad.ground.floor
    if route := set(way_home(position)):
        return [minion for minion in minions if route.intersection((minion.square, *floor[minion.square]))]

    reachable = {square for hero in squad.idle.values() for square in squad.routes(hero).steps}
    attackable = [minion for minion in minions if not reachable.isdisjoint(floor[minion.square])]
    if position.dropped_at:
        if position.dropped_at in reachable:
            return []
        on_talisman = [minion for minion in attackable if minion.square == position.dropped_at]
        return on_talisman or attackable

    cut_off = {marker for marker in position.found.unopened if reachable.isdisjoint(floor[marker])}
    if guards := [minion for minion in attackable if cut_off.intersection(floor[minion.square])]:
        return guards
    return attackable if cut_off == position.found.unopened else []


def _last_stand(position: Position) -> Orders:
    """When nothing better is left: any fight that can wound, or would make room for the reserve."""
    squad = Squad(position, "good")
    for hero in sorted(squad.idle.values(), key=lambda hero: -hero.strength):
        minions = position.on_board("evil")
        if not position.reserve():
            minions = woundable(hero, minions)
        if not squad.attack_nearest(hero, minions):
            squad.head_for(hero, squad.sides_of(minion.square for minion in minions))
    return squad.orders()
