"""What the set-up rules and the opened cards imply about the markers that are still face-down."""

from functools import lru_cache

from .cards import DANGERS, MOST_ALLOWED, TALISMAN, Card
from .layout import Layout, empty_pieces, open_to_all
from .levels import floor_of
from .orders import Action
from .position import Position
from .setup import ENDS_OF_A_KIND
from .squares import level_of


def times_found(position: Position, card: Card) -> int:
    return list(position.found.cards.values()).count(card)


def points_found(position: Position) -> int:
    return sum(card.cost for card in position.found.cards.values())


def points_unseen(position: Position) -> int:
    """The most that the face-down minions and traps can cost."""
    return position.terms.evil_points - points_found(position)


def face_down_on(position: Position, level: int) -> list[str]:
    return [square for square in position.found.unopened if level_of(square) == level]


def fewest_doorways(position: Position, level: int) -> int:
    """How many of the level's face-down markers must be ends of doorways."""
    opened = [card.kind for square, card in position.found.cards.items() if level_of(square) == level]
    still_due = sum(max(0, ENDS_OF_A_KIND - opened.count(kind)) for kind in ("exit", "entrance"))

    # The same follows for whatever can be neither a danger nor the Talisman.
    face_down = len(face_down_on(position, level))
    exposed = len(_exposed(position.layout, level) & position.found.unopened)
    left_over = face_down - min(exposed, _most_dangers(position))
    if not times_found(position, TALISMAN):
        left_over -= 1
    return min(face_down, max(still_due, left_over))


def possible_cards(position: Position, square: str) -> list[Card]:
    """What this face-down marker could be besides a doorway: the Talisman, and then the dangers, cheapest first."""
    level = level_of(square)
    if fewest_doorways(position, level) == len(face_down_on(position, level)):
        return []
    cards = [TALISMAN]
    if square in _exposed(position.layout, level):
        cards += [card for card in DANGERS if card.cost <= points_unseen(position)]
    return [card for card in cards if not _all_found(position, card)]


def may_be_a_fight(position: Position, action: Action) -> bool:
    return bool(action.attack) or any(card.kind == "minion" for card in possible_cards(position, action.target))


def _all_found(position: Position, card: Card) -> bool:
    return card in MOST_ALLOWED and times_found(position, card) >= MOST_ALLOWED[card]


def _most_dangers(position: Position) -> int:
    """How many more minions and traps Evil's points could have bought."""
    points_left = points_unseen(position)
    bought = 0
    for card in DANGERS:
        count = points_left // card.cost
        if card in MOST_ALLOWED:
            count = min(count, MOST_ALLOWED[card] - times_found(position, card))
        bought += count
        points_left -= card.cost * count
    return bought


@lru_cache(maxsize=24)
def _exposed(layout: Layout, level: int) -> frozenset[str]:
    """The level's markers that lie where rule 3 allows a minion or a trap."""
    floor = floor_of(level, layout.levels[level - 1])
    pieces = empty_pieces(floor, {layout.main_entrance, *layout.markers})
    return frozenset(square for square in layout.markers if square in floor and open_to_all(floor, pieces, square))
