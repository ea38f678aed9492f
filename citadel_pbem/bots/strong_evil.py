"""The strong Evil player keeps the guards hidden, springs the other minions on the weak, and hunts the carrier."""

from collections import Counter
from random import Random

from ..chain.seat import Decision
from ..rules.cards import TALISMAN, Cards
from ..rules.levels import level_of
from ..rules.movement import way_home
from ..rules.orders import NO_ORDERS, Orders
from ..rules.position import Position
from ..rules.units import Unit
from .routes import UNREACHABLE, is_shut_in, level_depths
from .squad import TO_THE_DEATH, Squad, face_down_minions, levels_found, pick_fights, with_woken

_USUAL_URGENCY = 1.3  # of a fight with any hero but the carrier

# These say what a waking is worth besides this turn's fights, in wounds dealt.
_BARRING_THE_WAY_HOME = 2.0
_PACK_ON_A_NEXT_LEVEL = 0.2
_PACK_ON_ANOTHER_LEVEL = 0.1
_WAITING_ON_A_FOUND_LEVEL = 0.05
_WAITING_ON_AN_UNFOUND_LEVEL = 0.025
_WAITING_AMONG_HEROES = 0.005


def evil_turn(position: Position, cards: Cards, rng: Random, wakes: int, given: Orders = NO_ORDERS) -> Decision:
    """Choose up to `wakes` minions to wake, one at a time, and then add to the given orders."""
    woken: list[str] = []
    for _ in range(wakes):
        wakeable = [square for square in face_down_minions(position, cards) if not _is_guard(position, cards, square)]
        shuffled = rng.sample(wakeable, len(wakeable))  # Chance breaks ties.
        worths = _worths_of_waking(position, cards, shuffled)
        for square in sorted(worths, key=worths.__getitem__, reverse=True):
            if worths[square] > 0 and _would_get_orders(position, cards, given, square):
                woken.append(square)
                position = with_woken(position, cards, [square])
                break
    return Decision(wake=woken, orders=_orders(position, cards, given))


def _worths_of_waking(position: Position, cards: Cards, wakeable: list[str]) -> dict[str, float]:
    fit = [minion.square for minion in position.on_board("evil") if not minion.halved]
    pack_sizes = Counter(map(level_of, wakeable + fit))
    hero_levels = {level_of(hero.square) for hero in position.on_board("good")}
    homeward_levels = set(map(level_of, way_home(position)))
    found_levels = levels_found(position)
    far_levels = {level_of(card.to) for square, card in cards.items() if card.to and level_of(square) in found_levels}
    next_levels = far_levels - found_levels
    fights_without_waking = _attack_heroes(Squad(position, "evil"), cards)

    worths = {}
    for square in wakeable:
        level = level_of(square)
        barring = _BARRING_THE_WAY_HOME if level in homeward_levels else 0
        if level in hero_levels:
            squad = Squad(with_woken(position, cards, [square]), "evil")
            worths[square] = _attack_heroes(squad, cards) - fights_without_waking + barring + _WAITING_AMONG_HEROES
        elif pack_sizes[level] > 1 and not homeward_levels:  # A pack has to gather before the heroes come.
            worths[square] = _PACK_ON_A_NEXT_LEVEL if level in next_levels else _PACK_ON_ANOTHER_LEVEL
        else:  # A waking that is not used is lost.
            waiting = _WAITING_ON_A_FOUND_LEVEL if level in found_levels else _WAITING_ON_AN_UNFOUND_LEVEL
            worths[square] = barring + waiting
    return worths


def _would_get_orders(position: Position, cards: Cards, given: Orders, square: str) -> bool:
    """Standing still is done better face-down."""
    after_waking = with_woken(position, cards, [square])
    minion = after_waking.units_at(square)[0]
    orders = _orders(after_waking, cards, given)
    moves = any(move.unit == minion.id for move in orders.moves)
    attacks = any(minion.id in action.by for action in orders.actions)
    return moves or attacks


def _attack_heroes(squad: Squad, cards: Cards) -> float:
    """Hold the guards in place, order the attacks that are worth their wounds, and return their total worth."""
    position = squad.position
    for minion in squad.idle.values():
        if _is_guard(position, cards, minion.square):
            squad.held_ids.add(minion.id)

    def urgency(hero: Unit) -> float:
        return TO_THE_DEATH if hero.id == position.carrier else _USUAL_URGENCY

    return pick_fights(squad, position.on_board("good"), urgency)


def _orders(position: Position, cards: Cards, given: Orders) -> Orders:
    squad = Squad(position, "evil", given)
    _attack_heroes(squad, cards)
    # Standing on the carrier's way home, or on the fallen Talisman, costs Good a fight. Beside a doorway, a turn.
    squares_to_bar = [position.dropped_at] if position.dropped_at else way_home(position)[1:]
    ambush_squares = _ambush_squares(squad, cards)
    for minion in list(squad.idle.values()):
        prey = [hero.square for hero in position.on_board("good") if hero.strength <= minion.strength]
        for goals in (squares_to_bar, squad.sides_of(prey), ambush_squares):
            if squad.head_for(minion, goals):
                break
    return squad.orders()


def _ambush_squares(squad: Squad, cards: Cards) -> list[str]:
    """Beside the known doorways, and beside those by which heroes will first reach a new level."""
    position = squad.position
    doorways = {square: card.to for square, card in cards.items() if card.to}
    depths = level_depths(position.layout.main_entrance, doorways)
    found_levels = levels_found(position)
    beside_arrivals = []
    for start, end in doorways.items():
        leads_further_in = depths.get(level_of(end), 0) > depths.get(level_of(start), UNREACHABLE)
        if leads_further_in and level_of(end) not in found_levels:
            beside_arrivals += squad.sides_of([end])

    # Heroes who arrive in a nest come out past its mouth.
    mouths = [square for square in beside_arrivals if square in position.found.unopened]
    return [*squad.sides_of(position.found.doorways), *beside_arrivals, *squad.sides_of(mouths)]


def _is_guard(position: Position, cards: Cards, square: str) -> bool:
    """A guard shuts in the Talisman, or a doorway to a level that Good has yet to find."""
    if TALISMAN in position.found.cards.values():
        return False
    layout = position.layout
    for side in layout.floor[square]:
        if side in position.found.unopened and is_shut_in(layout.floor, layout.markers, side):
            card = cards[side]
            if card == TALISMAN or (card.to and level_of(card.to) not in levels_found(position)):
                return True
    return False
