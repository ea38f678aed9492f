"""Edits to an unsigned set-up. Each returns a new one, which may still break rules."""

from collections import Counter
from collections.abc import Callable

from ..errors import Illegal
from ..rules.cards import MOST_ALLOWED, Card, Cards, doorway, far_end, runs_both_ways
from ..rules.levels import LEVELS, Level, floor_of, floor_of_all, level_of, without_level
from ..rules.setup import ENDS_OF_A_KIND, Setup


def check_free(setup: Setup, square: str) -> None:
    if square not in floor_of_all(setup.levels):
        raise Illegal("marker-off-floor", "That is a wall, and markers go on the floor.")
    if square in setup.taken:
        raise Illegal("square-shared", "There is a marker there already.")


def place(setup: Setup, square: str, card: Card | None) -> Setup:
    """None is the Main Entrance. Placing a second of something unique moves the first."""
    check_free(setup, square)
    if card is None:
        return setup._replace(main_entrance=square)
    cards = setup.cards
    if MOST_ALLOWED.get(card) == 1:
        cards = {other_square: other_card for other_square, other_card in cards.items() if other_card != card}
    return setup._replace(cards=cards | {square: card})


def move(setup: Setup, start: str, square: str) -> Setup:
    check_free(setup, square)
    return _with_markers_moved(setup, lambda old_square: square if old_square == start else old_square)


def remove(setup: Setup, square: str) -> Setup:
    """A doorway goes with both its ends."""
    other_end = far_end(setup.cards, square) if square in setup.cards else None
    cards = {kept: card for kept, card in setup.cards.items() if kept not in (square, other_end)}
    main_entrance = None if setup.main_entrance == square else setup.main_entrance
    return Setup(setup.levels, main_entrance, cards)


def swap_levels(setup: Setup, first: int, second: int) -> Setup:
    """The markers go with their levels."""
    levels = list(setup.levels)
    levels[first - 1], levels[second - 1] = levels[second - 1], levels[first - 1]
    swapped = {first: second, second: first}

    def new_square(square: str) -> str:
        level = level_of(square)
        return f"{swapped.get(level, level)}{without_level(square)}"

    return _with_markers_moved(setup._replace(levels=tuple(levels)), new_square)


def change_map(setup: Setup, number: int, level: Level) -> Setup:
    """Markers that would be in a wall are removed."""
    floor = floor_of(number, level)
    for square in setup.taken:
        if level_of(square) == number and square not in floor:
            setup = remove(setup, square)
    return setup._replace(levels=(*setup.levels[: number - 1], level, *setup.levels[number:]))


def _with_markers_moved(setup: Setup, new_square: Callable[[str], str]) -> Setup:
    """Doorways stay joined."""
    cards = {}
    for square, card in setup.cards.items():
        leads_to = new_square(card.to) if card.to else None
        cards[new_square(square)] = card._replace(to=leads_to)
    main_entrance = new_square(setup.main_entrance) if setup.main_entrance else None
    return Setup(setup.levels, main_entrance, cards)


def with_exits_chosen(setup: Setup) -> Setup:
    """Turn two-way doorways so that the levels lack the fewest Exits and Entrances.

    The two ends of such a doorway play alike, so the player need not choose which is the Exit.
    """
    cards = dict(setup.cards)
    while exits := _exits_to_turn_round(cards):
        for exit in exits:
            cards |= doorway(str(cards[exit].to), exit, two_way=True)
    return setup._replace(cards=cards)


def _exits_to_turn_round(cards: Cards) -> list[str]:
    """The Exits of a route of two-way doorways that is better turned round, if there is one.

    Turning a route round changes the counts of ends on its first and last level alone.
    """
    ends = Counter((level_of(square), card.kind) for square, card in cards.items())

    def ends_lacking(level: int, more_exits: int = 0) -> int:
        """How many ends the level would lack, if that many of its Entrances became Exits."""
        exits = ends[level, "exit"] + more_exits
        entrances = ends[level, "entrance"] - more_exits
        return max(0, ENDS_OF_A_KIND - exits) + max(0, ENDS_OF_A_KIND - entrances)

    leads_to = {}  # the level, by the square of each two-way doorway's Exit
    for square, card in cards.items():
        if card.kind == "exit" and card.to and runs_both_ways(cards, square):
            leads_to[square] = level_of(card.to)

    for first in LEVELS:
        for last, exits in _routes_from(first, leads_to).items():
            lacking_now = ends_lacking(first) + ends_lacking(last)
            lacking_if_turned = ends_lacking(first, more_exits=-1) + ends_lacking(last, more_exits=1)
            if exits and lacking_if_turned < lacking_now:
                return exits
    return []


def _routes_from(first: int, leads_to: dict[str, int]) -> dict[int, list[str]]:
    """The Exits on a shortest route to each level that two-way doorways reach, nearest first."""
    routes: dict[int, list[str]] = {first: []}
    queue = [first]
    for level in queue:
        for exit, next_level in leads_to.items():
            if level_of(exit) == level and next_level not in routes:
                routes[next_level] = [*routes[level], exit]
                queue.append(next_level)
    return routes
