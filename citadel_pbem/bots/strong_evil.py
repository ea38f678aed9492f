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
    """Chooses up to `wakes` minions to wake, one at a time, and then adds to the given orders."""
    woken: list[str] = []
    for _ in range(wakes):
        if square := _best_to_wake(position, cards, given, rng):
            woken.append(square)
            position = with_woken(position, cards, [square])
    return Decision(wake=woken, orders=_orders(position, cards, given))


def _best_to_wake(position: Position, cards: Cards, given: Orders, rng: Random) -> str:
    """Returns the square of the face-down minion that is most worth waking, or "" if none is."""
    wakeable = [square for square in face_down_minions(position, cards) if not _is_guard(position, cards, square)]
    appraiser = _WakingAppraiser(position, cards, wakeable)
    shuffled = rng.sample(wakeable, len(wakeable))  # Chance breaks ties.
    worths = {square: appraiser.worth(square) for square in shuffled}
    for square in sorted(worths, key=worths.__getitem__, reverse=True):
        if worths[square] > 0 and _would_get_orders(position, cards, given, square):
            return square
    return ""


class _WakingAppraiser:
    """A `_WakingAppraiser` says what it would be worth to wake each minion in one position."""

    def __init__(self, position: Position, cards: Cards, wakeable: list[str]) -> None:
        self.position = position
        self.cards = cards
        fit = [minion.square for minion in position.on_board("evil") if not minion.halved]
        self.pack_sizes = Counter(map(level_of, wakeable + fit))  # by level
        self.hero_levels = {level_of(hero.square) for hero in position.on_board("good")}
        self.homeward_levels = set(map(level_of, way_home(position)))
        self.found_levels = levels_found(position)
        self.next_levels = _next_levels(cards, self.found_levels)
        self.fights_without_waking = _worth_of_fights(position, cards)

    def worth(self, square: str) -> float:
        """Returns what waking the minion on this square is worth, in wounds dealt."""
        level = level_of(square)
        barring = _BARRING_THE_WAY_HOME if level in self.homeward_levels else 0
        if level not in self.hero_levels:
            return barring + self._worth_of_waiting(level)
        fights = _worth_of_fights(with_woken(self.position, self.cards, [square]), self.cards)
        return fights - self.fights_without_waking + barring + _WAITING_AMONG_HEROES

    def _worth_of_waiting(self, level: int) -> float:
        """Returns the worth of a minion that lies in wait on a level with no hero.

        A waking that is not used is lost, and a pack has to gather before the heroes come.
        """
        if self.pack_sizes[level] > 1 and not self.homeward_levels:
            return _PACK_ON_A_NEXT_LEVEL if level in self.next_levels else _PACK_ON_ANOTHER_LEVEL
        return _WAITING_ON_A_FOUND_LEVEL if level in self.found_levels else _WAITING_ON_AN_UNFOUND_LEVEL


def _next_levels(cards: Cards, found_levels: set[int]) -> set[int]:
    """Returns the levels that Good has yet to find, and that are one doorway from a level that it has found."""
    far_levels = {level_of(card.to) for square, card in cards.items() if card.to and level_of(square) in found_levels}
    return far_levels - found_levels


def _would_get_orders(position: Position, cards: Cards, given: Orders, square: str) -> bool:
    """Says whether the minion on this square would move or attack if woken. Standing still is done better face-down."""
    after_waking = with_woken(position, cards, [square])
    minion = after_waking.units_at(square)[0]
    orders = _orders(after_waking, cards, given)
    moves = any(move.unit == minion.id for move in orders.moves)
    attacks = any(minion.id in action.by for action in orders.actions)
    return moves or attacks


def _squad_with_guards_held(position: Position, cards: Cards, given: Orders = NO_ORDERS) -> Squad:
    squad = Squad(position, "evil", given)
    for minion in squad.idle.values():
        if _is_guard(position, cards, minion.square):
            squad.hold(minion)
    return squad


def _attack_heroes(squad: Squad) -> float:
    """Orders the attacks that are worth their wounds, and returns their total worth."""

    def urgency(hero: Unit) -> float:
        return TO_THE_DEATH if hero.id == squad.position.carrier else _USUAL_URGENCY

    return pick_fights(squad, squad.position.on_board("good"), urgency)


def _worth_of_fights(position: Position, cards: Cards) -> float:
    """Returns the total worth of the attacks that Evil would order in this position."""
    return _attack_heroes(_squad_with_guards_held(position, cards))


def _orders(position: Position, cards: Cards, given: Orders) -> Orders:
    """Orders the attacks, and sends each other minion to bar the way, to chase a hero, or to lie in wait."""
    squad = _squad_with_guards_held(position, cards, given)
    _attack_heroes(squad)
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
    """Returns the squares beside the known doorways, and beside those by which heroes will reach a new level."""
    found = squad.position.found
    beside_arrivals = squad.sides_of(_arrival_squares(squad.position, cards))
    # Heroes who arrive in a nest come out past its mouth.
    mouths = [square for square in beside_arrivals if square in found.unopened]
    return [*squad.sides_of(found.doorways), *beside_arrivals, *squad.sides_of(mouths)]


def _arrival_squares(position: Position, cards: Cards) -> list[str]:
    """Returns the squares where Good will first set foot on the levels that it has yet to find."""
    doorways = {square: card.to for square, card in cards.items() if card.to}
    depths = level_depths(position.layout.main_entrance, doorways)
    found_levels = levels_found(position)
    arrivals = []
    for start, end in doorways.items():
        leads_further_in = depths.get(level_of(end), 0) > depths.get(level_of(start), UNREACHABLE)
        if leads_further_in and level_of(end) not in found_levels:
            arrivals.append(end)
    return arrivals


def _is_guard(position: Position, cards: Cards, square: str) -> bool:
    """Says whether a minion on this square shuts in the Talisman, or a doorway to a level that Good has yet to find.

    Once the Talisman is found, nothing needs a guard.
    """
    if TALISMAN in position.found.cards.values():
        return False
    layout = position.layout
    for side in layout.floor[square]:
        if side in position.found.unopened and is_shut_in(layout.floor, layout.markers, side):
            card = cards[side]
            if card == TALISMAN or (card.to and level_of(card.to) not in levels_found(position)):
                return True
    return False
