"""Giving orders: minions are woken, entries and moves are made, and actions are checked and left pending."""

from collections.abc import Sequence

from ..errors import Illegal
from .breach import Breach
from .cards import Cards
from .events import Entered, Event, Moved, Woke
from .movement import Ground
from .orders import Action, Orders
from .position import Position
from .squares import is_square
from .units import Unit
from .values import Side, other
from .words import counted


def check_wake(position: Position, squares: Sequence[str]) -> None:
    """All that can be told without a look at the cards."""
    most = position.terms.wakes or 0
    if not squares:
        raise Illegal("wake-count", "Evil gave an empty list of minions to wake.")
    if len(squares) > most:
        message = f"Evil woke {counted(len(squares), 'minion')}, and the limit is {most} a turn."
        raise Breach("wake-count", message, squares, position)
    for place, square in enumerate(squares):
        if square in squares[:place]:
            raise Breach("nothing-to-wake", f"Evil woke {square} twice.", [square], position)
        if square not in position.found.unopened:
            message = f"Evil woke {square}, where there is no unopened marker."
            raise Breach("nothing-to-wake", message, [square], position)


def wake(before: Position, cards: Cards) -> tuple[Position, list[Event]]:
    """Evil turns up these cards, in this order, before its moves. With none, nothing happens."""
    if not cards:
        return before, []
    check_wake(before, list(cards))
    for square, card in cards.items():
        if card.kind != "minion":
            message = f"Evil woke the marker at {square}, which is not a minion."
            raise Breach("not-a-minion", message, [square], before, cards=cards)
    position = before.copy()
    position.turn_up(cards)
    return position, [Woke(square, position.add_minion(square), card) for square, card in cards.items()]


def give_orders(before: Position, side: Side, orders: Orders) -> tuple[Position, list[Event]]:
    position = before.copy()
    events: list[Event] = []
    if side == "good":
        _enter(position, orders.enter, events)
        position.good_turns += 1
    elif orders.enter:
        raise _bad_entry(position, "evil-enters", "Evil sent units in, and only Good may do that.")

    if orders.moves:
        ground = Ground(position, side)
        friends = position.units(side)
        moved: set[str] = set()
        for move in orders.moves:
            unit = _own_unit(position, side, move.unit, move.path[-1:])
            if unit.id in moved:
                message = f"{side.title()} moved {unit.id} twice."
                raise Breach("moved-twice", message, [unit.square], position, route=(unit.square, *move.path))
            moved.add(unit.id)
            ground.check_path(unit, move.path, friends.values())
            friends[unit.id] = unit.at(move.path[-1])
            events.append(Moved(unit.id, unit.square, move.path))
            position.pick_up_talisman(events)

    if position.talisman_is_out():
        if orders.actions:
            message = "Good won by moving, and such a turn has no actions."
            raise _bad_action(position, orders.actions[0], "action-after-victory", message)
        position.end("good", "talisman", events)
    named: set[str] = set()
    for action in orders.actions:
        _check_action(position, side, action, named)
    position.pending = orders.actions
    return position, events


def resign(before: Position, side: Side) -> tuple[Position, list[Event]]:
    position = before.copy()
    events: list[Event] = []
    position.end(other(side), "resigned", events)
    return position, events


def _enter(position: Position, heroes: Sequence[str], events: list[Event]) -> None:
    if not heroes:
        if not position.on_board("good"):
            raise _bad_entry(position, "must-enter", "No hero is inside, so Good must send at least one in.")
        return
    if len(heroes) > position.room_inside():
        if position.good_turns:
            raise _bad_entry(position, "too-many-inside", "Good may never have more than five heroes inside.")
        raise _bad_entry(position, "too-many-enter", "Good may send in at most three heroes on the first turn.")
    for id in heroes:
        hero = position.heroes.get(id)
        if not hero or not hero.in_reserve:
            raise _bad_entry(position, "not-in-reserve", f"Good sent in {id}, which is not a hero in reserve.")
        position.put(hero.at(position.layout.main_entrance))
    events.append(Entered(tuple(heroes)))


def _bad_entry(position: Position, code: str, message: str) -> Breach:
    return Breach(code, message, [position.layout.main_entrance], position)


def _own_unit(position: Position, side: Side, id: str, ordered_to: Sequence[str]) -> Unit:
    """`ordered_to` is the square to mark, if the unit is nowhere on the board."""
    unit = position.units(side).get(id)
    if unit is None:
        message = f"{side.title()} gave an order to {id}, and has no such unit."
        raise Breach("not-own-unit", message, _squares_of(position, [id]) or ordered_to, position)
    if not unit.square:
        state = "still in reserve" if unit.wounds_left else "dead"
        raise Breach("not-on-board", f"{side.title()} gave an order to {id}, who is {state}.", ordered_to, position)
    return unit


def _check_action(position: Position, side: Side, action: Action, named: set[str]) -> None:
    who, target = side.title(), action.target
    if action.search:
        if side == "evil":
            raise _bad_action(position, action, "evil-searches", "Evil ordered a search, and only Good may search.")
        if target not in position.found.unopened:
            message = f"Good searched {target}, where there is no unopened marker."
            raise _bad_action(position, action, "nothing-to-search", message)
    else:
        enemy = position.units(other(side)).get(target)
        if not enemy or not enemy.square:
            message = f"{who} attacked {target}, which is not an enemy on the board."
            raise _bad_action(position, action, "not-an-enemy", message)
    if not action.by:
        raise _bad_action(position, action, "nobody-acts", f"{who} named no unit to act against {target}.")
    if action.break_off > 7:
        message = f"{who} set break_off to {action.break_off}, and the most is 7."
        raise _bad_action(position, action, "break-off-out-of-range", message)
    for name in (target, *action.by):
        if name in named:
            raise _bad_action(position, action, "named-twice", f"{who} named {name} twice in one turn's actions.", name)
        named.add(name)
    square = position.target_square(action)
    beside = position.layout.floor[square]
    for id in action.by:
        unit = _own_unit(position, side, id, (square,))
        if unit.square not in beside:
            verb = "search" if action.search else "attack"
            message = f"{who} had {id} {verb} {target} from {unit.square}, not beside it."
            raise _bad_action(position, action, "not-adjacent", message, id)


def _bad_action(position: Position, action: Action, code: str, message: str, offender: str = "") -> Breach:
    """It marks the offender, or else the target, or else those who act."""
    starts = _squares_of(position, action.by)
    ends = _squares_of(position, [action.target])
    aims = [(start, end) for start in starts for end in ends]
    return Breach(code, message, _squares_of(position, [offender]) or ends or starts, position, aims=aims)


def _squares_of(position: Position, names: Sequence[str]) -> list[str]:
    """A name is a square or a unit's id. Units that are not on the board are left out."""
    units = position.heroes | position.minions
    squares = []
    for name in filter(None, names):
        if is_square(name):
            squares.append(name)
        elif name in units and units[name].square:
            squares.append(units[name].square)
    return squares
