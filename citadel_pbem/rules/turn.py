"""Playing a turn's orders. Each public function changes only a copy, and raises Illegal for a broken rule."""

from collections.abc import Sequence

from ..errors import Illegal
from .cards import Cards
from .events import Entered, Event, Moved, Woke
from .levels import is_square
from .movement import Ground
from .orders import Action, Move, Orders
from .position import Breach, Position
from .units import Unit
from .values import Side, other
from .words import counted

_HIGHEST_BREAK_OFF = 7


def check_wake(position: Position, squares: Sequence[str]) -> None:
    """Check all that can be told without a look at the cards."""
    most = position.terms.wakes or 0
    if not squares:
        raise Illegal("wake-count", "Evil gave an empty list of minions to wake.")
    if len(squares) > most:
        message = f"Evil woke {counted(len(squares), 'minion')}, and the limit is {most} a turn."
        raise Breach("wake-count", message, squares, position)
    for index, square in enumerate(squares):
        if square in squares[:index]:
            raise Breach("nothing-to-wake", f"Evil woke {square} twice.", [square], position)
        if square not in position.found.unopened:
            message = f"Evil woke {square}, where there is no unopened marker."
            raise Breach("nothing-to-wake", message, [square], position)


def wake(before: Position, cards: Cards) -> tuple[Position, list[Event]]:
    """Wake the minions of these cards, if any, in this order."""
    if not cards:
        return before, []
    check_wake(before, list(cards))
    for square, card in cards.items():
        if card.kind != "minion":
            message = f"Evil woke the marker at {square}, which is not a minion."
            raise Breach("not-a-minion", message, [square], before, cards=cards)

    position = before.copy()
    position.turn_up(cards)
    events: list[Event] = []
    for square, card in cards.items():
        events.append(Woke(square, position.add_minion(square), card))
    return position, events


def give_orders(before: Position, side: Side, orders: Orders) -> tuple[Position, list[Event]]:
    """Make a side's entries and moves, and leave its actions pending."""
    position = before.copy()
    events: list[Event] = []
    if side == "good":
        _enter_heroes(position, orders.enter, events)
        position.good_turns += 1
    elif orders.enter:
        raise _entry_breach(position, "evil-enters", "Evil sent units in, and only Good may do that.")
    if orders.moves:
        _move_units(position, side, orders.moves, events)
    if position.talisman_is_out():
        if orders.actions:
            message = "Good won by moving, and such a turn has no actions."
            raise _action_breach(position, orders.actions[0], "action-after-victory", message)
        position.end("good", "talisman", events)
    already_named: set[str] = set()
    for action in orders.actions:
        _check_action(position, side, action, already_named)
    position.pending = orders.actions
    return position, events


def end_by_resigning(before: Position, side: Side) -> tuple[Position, list[Event]]:
    position = before.copy()
    events: list[Event] = []
    position.end(other(side), "resigned", events)
    return position, events


def _enter_heroes(position: Position, hero_ids: Sequence[str], events: list[Event]) -> None:
    if not hero_ids:
        if not position.on_board("good"):
            raise _entry_breach(position, "must-enter", "No hero is inside, so Good must send at least one in.")
        return
    if len(hero_ids) > position.room_inside():
        if position.good_turns:
            raise _entry_breach(position, "too-many-inside", "Good may never have more than five heroes inside.")
        raise _entry_breach(position, "too-many-enter", "Good may send in at most three heroes on the first turn.")
    for hero_id in hero_ids:
        hero = position.heroes.get(hero_id)
        if not hero or not hero.in_reserve:
            raise _entry_breach(position, "not-in-reserve", f"Good sent in {hero_id}, which is not a hero in reserve.")
        position.put(hero.at(position.layout.main_entrance))
    events.append(Entered(tuple(hero_ids)))


def _entry_breach(position: Position, code: str, message: str) -> Breach:
    return Breach(code, message, [position.layout.main_entrance], position)


def _move_units(position: Position, side: Side, moves: Sequence[Move], events: list[Event]) -> None:
    ground = Ground(position, side)
    friends = position.units(side)
    already_moved: set[str] = set()
    for move in moves:
        unit = _unit_to_order(position, side, move.unit, move.path[-1:])
        if unit.id in already_moved:
            message = f"{side.title()} moved {unit.id} twice."
            raise Breach("moved-twice", message, [unit.square], position, route=(unit.square, *move.path))
        already_moved.add(unit.id)
        ground.check_path(unit, move.path, friends.values())
        friends[unit.id] = unit.at(move.path[-1])
        events.append(Moved(unit.id, unit.square, move.path))
        position.pick_up_talisman(events)


def _unit_to_order(position: Position, side: Side, unit_id: str, ordered_to: Sequence[str]) -> Unit:
    """The side's own unit, on the board. A breach marks `ordered_to` if the unit has no square."""
    unit = position.units(side).get(unit_id)
    if unit is None:
        message = f"{side.title()} gave an order to {unit_id}, and has no such unit."
        raise Breach("not-own-unit", message, _squares_of(position, [unit_id]) or ordered_to, position)
    if not unit.square:
        state = "still in reserve" if unit.wounds_left else "dead"
        message = f"{side.title()} gave an order to {unit_id}, who is {state}."
        raise Breach("not-on-board", message, ordered_to, position)
    return unit


def _check_action(position: Position, side: Side, action: Action, already_named: set[str]) -> None:
    """Check one action, and add its target and its units to `already_named`."""
    player = side.title()
    target = action.target
    if action.search:
        if side == "evil":
            raise _action_breach(position, action, "evil-searches", "Evil ordered a search, and only Good may search.")
        if target not in position.found.unopened:
            message = f"Good searched {target}, where there is no unopened marker."
            raise _action_breach(position, action, "nothing-to-search", message)
    else:
        enemy = position.units(other(side)).get(target)
        if not enemy or not enemy.square:
            message = f"{player} attacked {target}, which is not an enemy on the board."
            raise _action_breach(position, action, "not-an-enemy", message)

    if not action.by:
        raise _action_breach(position, action, "nobody-acts", f"{player} named no unit to act against {target}.")
    if action.break_off > _HIGHEST_BREAK_OFF:
        message = f"{player} set break_off to {action.break_off}, and the most is {_HIGHEST_BREAK_OFF}."
        raise _action_breach(position, action, "break-off-out-of-range", message)
    for name in (target, *action.by):
        if name in already_named:
            message = f"{player} named {name} twice in one turn's actions."
            raise _action_breach(position, action, "named-twice", message, offender=name)
        already_named.add(name)

    target_square = position.target_square(action)
    for unit_id in action.by:
        unit = _unit_to_order(position, side, unit_id, (target_square,))
        if unit.square not in position.layout.floor[target_square]:
            verb = "search" if action.search else "attack"
            message = f"{player} had {unit_id} {verb} {target} from {unit.square}, not beside it."
            raise _action_breach(position, action, "not-adjacent", message, offender=unit_id)


def _action_breach(position: Position, action: Action, code: str, message: str, offender: str = "") -> Breach:
    """It marks the offender, or else the action's target, or else the units that act."""
    unit_squares = _squares_of(position, action.by)
    target_squares = _squares_of(position, [action.target])
    offender_squares = _squares_of(position, [offender])
    aims = [(start, end) for start in unit_squares for end in target_squares]
    return Breach(code, message, offender_squares or target_squares or unit_squares, position, aims=aims)


def _squares_of(position: Position, names: Sequence[str]) -> list[str]:
    """A name that is neither a square nor a unit on the board is left out."""
    units = position.heroes | position.minions
    squares = []
    for name in names:
        if is_square(name):
            squares.append(name)
        elif name in units and units[name].square:
            squares.append(units[name].square)
    return squares
