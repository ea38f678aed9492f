"""These functions edit an unsigned set-up. Each returns a new one, which may still break rules."""

from collections import Counter
from collections.abc import Callable

from ..errors import Illegal
from ..rules.cards import MOST_ALLOWED, Card, Cards, doorway, far_end, runs_both_ways
from ..rules.levels import LEVELS, Level, floor_of, floor_of_all, level_of, without_level
from ..rules.setup import ENDS_OF_A_KIND, Setup


def _check_free(setup: Setup, square: str) -> None:
    """Raises Illegal unless the square is floor, and has no marker."""
    if square not in floor_of_all(setup.levels):
        raise Illegal("marker-off-floor", "That is a wall, and markers go on the floor.")
    if square in setup.taken:
        raise Illegal("square-shared", "There is a marker there already.")


def place(setup: Setup, square: str, card: Card | None) -> Setup:
    """Returns the set-up with the card on that square, or with the Main Entrance there if the card is None.

    Placing a second of something unique moves the first.
    """
    _check_free(setup, square)
    if card is None:
        return setup._replace(main_entrance=square)
    cards = setup.cards
    if MOST_ALLOWED.get(card) == 1:
        cards = {other_square: other_card for other_square, other_card in cards.items() if other_card != card}
    return setup._replace(cards=cards | {square: card})


def join_doorway(setup: Setup, exit: str, entrance: str, two_way: bool) -> Setup:
    """Returns the set-up with a loose Exit joined to its Entrance, on a free square or a loose Entrance."""
    is_loose_entrance = setup.cards.get(entrance) == Card("entrance") and not far_end(setup.cards, entrance)
    if not is_loose_entrance:
        _check_free(setup, entrance)
    if level_of(exit) == level_of(entrance):
        raise Illegal("doorway-same-level", "A doorway joins two levels. Choose another level for this end.")
    return setup._replace(cards=setup.cards | doorway(exit, entrance, two_way))


def redirect(setup: Setup, square: str) -> Setup:
    """Returns the set-up with a doorway's next direction. The order is: both ways, away from the square, towards it."""
    other_end = far_end(setup.cards, square)
    assert other_end
    if runs_both_ways(setup.cards, square):
        ends = doorway(square, other_end, two_way=False)
    elif setup.cards[square].to:
        ends = doorway(other_end, square, two_way=False)
    else:
        ends = doorway(square, other_end, two_way=True)
    return setup._replace(cards=setup.cards | ends)


def with_exits_chosen(setup: Setup) -> Setup:
    """Returns the set-up with its two-way doorways turned so that the levels lack the fewest Exits and Entrances.

    The two ends of such a doorway play alike, so the player need not choose which is the Exit.
    """
    cards = dict(setup.cards)
    while exits := _exits_to_turn_round(cards):
        for exit in exits:
            cards |= doorway(str(cards[exit].to), exit, two_way=True)
    return setup._replace(cards=cards)


def _exits_to_turn_round(cards: Cards) -> list[str]:
    """Returns the Exits of a route of two-way doorways that is better turned round, or none if there is no such route.

    Turning a route round changes the counts of ends on its first and last level alone.
    """
    ends = Counter((level_of(square), card.kind) for square, card in cards.items())

    def ends_lacking(level: int, more_exits: int = 0) -> int:
        """Returns how many ends the level would lack, if that many of its Entrances became Exits."""
        exits = ends[level, "exit"] + more_exits
        entrances = ends[level, "entrance"] - more_exits
        return max(0, ENDS_OF_A_KIND - exits) + max(0, ENDS_OF_A_KIND - entrances)

    two_way_exits = _two_way_exits(cards)
    for first in LEVELS:
        for last, exits in _routes_from(first, two_way_exits).items():
            lacking_now = ends_lacking(first) + ends_lacking(last)
            lacking_if_turned = ends_lacking(first, more_exits=-1) + ends_lacking(last, more_exits=1)
            if exits and lacking_if_turned < lacking_now:
                return exits
    return []


def _two_way_exits(cards: Cards) -> dict[str, int]:
    """Returns the level to which each two-way doorway leads, by the square of its Exit."""
    return {
        square: level_of(card.to)
        for square, card in cards.items()
        if card.kind == "exit" and card.to and runs_both_ways(cards, square)
    }


def _routes_from(first: int, leads_to: dict[str, int]) -> dict[int, list[str]]:
    """Returns the Exits on a shortest route to each level that these Exits reach from the first, nearest first."""
    routes: dict[int, list[str]] = {first: []}
    queue = [first]
    for level in queue:
        for exit, next_level in leads_to.items():
            if level_of(exit) == level and next_level not in routes:
                routes[next_level] = [*routes[level], exit]
                queue.append(next_level)
    return routes


def move(setup: Setup, start: str, square: str) -> Setup:
    """Returns the set-up with the marker on `start` moved to a free square."""
    _check_free(setup, square)
    return _with_markers_moved(setup, lambda old_square: square if old_square == start else old_square)


def remove(setup: Setup, square: str) -> Setup:
    """Returns the set-up without the marker on that square. A doorway goes with both its ends."""
    other_end = far_end(setup.cards, square) if square in setup.cards else None
    cards = {kept: card for kept, card in setup.cards.items() if kept not in (square, other_end)}
    main_entrance = None if setup.main_entrance == square else setup.main_entrance
    return Setup(setup.levels, main_entrance, cards)


def swap_levels(setup: Setup, first: int, second: int) -> Setup:
    """Returns the set-up with the levels of those two numbers swapped, markers and all."""
    levels = list(setup.levels)
    levels[first - 1], levels[second - 1] = levels[second - 1], levels[first - 1]
    swapped = {first: second, second: first}

    def new_square(square: str) -> str:
        level = level_of(square)
        return f"{swapped.get(level, level)}{without_level(square)}"

    return _with_markers_moved(setup._replace(levels=tuple(levels)), new_square)


def change_map(setup: Setup, number: int, level: Level) -> Setup:
    """Returns the set-up with another map for the level of that number, less the markers that would be in a wall."""
    floor = floor_of(number, level)
    for square in setup.taken:
        if level_of(square) == number and square not in floor:
            setup = remove(setup, square)
    return setup._replace(levels=(*setup.levels[: number - 1], level, *setup.levels[number:]))


def _with_markers_moved(setup: Setup, new_square: Callable[[str], str]) -> Setup:
    """Returns the set-up with each marker on its new square. Doorways stay joined."""
    cards = {}
    for square, card in setup.cards.items():
        leads_to = new_square(card.to) if card.to else None
        cards[new_square(square)] = card._replace(to=leads_to)
    main_entrance = new_square(setup.main_entrance) if setup.main_entrance else None
    return Setup(setup.levels, main_entrance, cards)
