"""What the set-up rules and the opened cards imply about the markers that are still face-down."""

from functools import lru_cache

from .cards import DANGERS, MOST_ALLOWED, TALISMAN, Card
from .levels import Layout, empty_pieces, floor_of, level_of, open_to_all
from .orders import Action
from .position import Position
from .setup import ENDS_OF_A_KIND


def times_found(position: Position, card: Card) -> int:
    return list(position.found.cards.values()).count(card)


def points_found(position: Position) -> int:
    return sum(card.cost for card in position.found.cards.values())


def points_unseen(position: Position) -> int:
    """The most that the face-down minions and traps can cost together."""
    return position.terms.evil_points - points_found(position)


def face_down_on(position: Position, level: int) -> list[str]:
    """In no particular order."""
    return [square for square in position.found.unopened if level_of(square) == level]


def fewest_doorways(position: Position, level: int) -> int:
    """How many of a level's face-down markers must be ends of doorways."""
    # Each level has at least two Exits and two Entrances.
    opened_kinds = [card.kind for square, card in position.found.cards.items() if level_of(square) == level]
    ends_not_found = sum(max(0, ENDS_OF_A_KIND - opened_kinds.count(kind)) for kind in ("exit", "entrance"))

    # Whatever can be neither a danger nor the Talisman is a doorway too.
    face_down = len(face_down_on(position, level))
    danger_squares = len(_squares_fit_for_dangers(position.layout, level) & position.found.unopened)
    left_over = face_down - min(danger_squares, _most_dangers(position))
    if not times_found(position, TALISMAN):
        left_over -= 1
    return min(face_down, max(ends_not_found, left_over))


def possible_cards(position: Position, square: str) -> list[Card]:
    """What a face-down marker could be besides a doorway: the Talisman, then dangers, cheapest first."""
    level = level_of(square)
    if fewest_doorways(position, level) == len(face_down_on(position, level)):
        return []
    cards = [TALISMAN]
    if square in _squares_fit_for_dangers(position.layout, level):
        cards += [card for card in DANGERS if card.cost <= points_unseen(position)]
    return [card for card in cards if not _all_found(position, card)]


def may_be_a_fight(position: Position, action: Action) -> bool:
    return bool(action.attack) or any(card.kind == "minion" for card in possible_cards(position, action.target))


def _all_found(position: Position, card: Card) -> bool:
    """Whether as many of this card have been opened as a citadel may have."""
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
def _squares_fit_for_dangers(layout: Layout, level: int) -> frozenset[str]:
    """The level's markers that lie where rule 3 allows a minion or a trap."""
    floor = floor_of(level, layout.levels[level - 1])
    pieces = empty_pieces(floor, {layout.main_entrance, *layout.markers})
    return frozenset(square for square in layout.markers if square in floor and open_to_all(floor, pieces, square))
