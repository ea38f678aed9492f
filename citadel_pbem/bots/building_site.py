"""A `BuildingSite` holds an unfinished citadel. Both ways of building one lay their markers through it."""

from random import Random
from typing import NamedTuple

from ..rules.cards import MOST_ALLOWED, Card, CardKind, Cards, far_end
from ..rules.layout import empty_pieces, open_to_all
from ..rules.levels import floor_of
from ..rules.setup import ENDS_OF_A_KIND, Setup
from ..rules.squares import LEVELS, level_of
from ..rules.terms import Terms

SAFE_PLACEHOLDER = Card("entrance")  # keeps a square for a card that will be no minion or trap


class NoRoom(Exception):
    """`NoRoom` ends an attempt at a citadel in which something has no legal place."""


class DoorwayEnd(NamedTuple):
    """A `DoorwayEnd` is an Exit or an Entrance that has yet to be joined to another."""

    level: int
    square: str | None = None  # only if its marker is laid already


class DoorwayEnds(NamedTuple):
    """`DoorwayEnds` are an Exit and an Entrance that will be joined into one doorway."""

    exit: DoorwayEnd
    entrance: DoorwayEnd


class BuildingSite:
    """A `BuildingSite` is a citadel while it is being built. It works on a copy of `start`."""

    def __init__(self, start: Setup, terms: Terms, rng: Random) -> None:
        self.setup = start._replace(cards=dict(start.cards))
        self.cards = self.setup.cards
        self.terms = terms
        self.rng = rng
        self.floors = {level: floor_of(level, start.levels[level - 1]) for level in LEVELS}

    def fits(self, level: int, added: Cards) -> bool:
        """Says whether these cards can be added to a level: on empty squares, sealing none off, and keeping rule 3."""
        floor = self.floors[level]
        taken = self.setup.taken
        if not taken.isdisjoint(added):
            return False
        pieces = empty_pieces(floor, taken.union(added))
        if len(pieces) > 1 and len(pieces) > len(empty_pieces(floor, taken)):
            return False
        dangers = [square for square, card in (self.cards | added).items() if card.cost and square in floor]
        return all(open_to_all(floor, pieces, square) for square in dangers)

    def place(self, level: int, card: Card = SAFE_PLACEHOLDER, among: list[str] | None = None) -> str:
        """Lays the card on a random square of the level where it fits, and returns that square.

        If `among` lists any squares, it tries only those. Raises `NoRoom` if the card fits nowhere.
        """
        squares = list(among or self.floors[level])
        while squares:
            square = squares.pop(self.rng.randrange(len(squares)))
            if self.fits(level, {square: card}):
                self.cards[square] = card
                return square
        raise NoRoom

    def place_main_entrance(self, level: int) -> None:
        square = self.place(level)
        del self.cards[square]
        self.setup = self.setup._replace(main_entrance=square)

    def most_to_buy(self, card: Card, points: int) -> int:
        """Returns how many more of this minion or trap the points would buy, and the rules allow."""
        count = points // card.cost
        if card in MOST_ALLOWED:
            laid = list(self.cards.values()).count(card)
            count = min(count, MOST_ALLOWED[card] - laid)
        return count

    def cards_on(self, level: int) -> list[Card]:
        return [card for square, card in self.cards.items() if level_of(square) == level]

    def points_left(self) -> int:
        return self.terms.evil_points - self.setup.cost

    def ends_to_join(self, kind: CardKind) -> list[DoorwayEnd]:
        """Returns the Exits, or the Entrances, that are laid but joined to nothing, and those that levels lack."""
        laid = [square for square, card in self.cards.items() if card.kind == kind]
        ends = [DoorwayEnd(level_of(square), square) for square in laid if not far_end(self.cards, square)]
        for level in LEVELS:
            lacking = ENDS_OF_A_KIND - sum(level_of(square) == level for square in laid)
            ends += [DoorwayEnd(level) for _ in range(lacking)]
        return ends

    def doorways_left(self) -> int:
        """Returns how many more doorways the terms allow."""
        joined = sum(card.kind == "exit" and bool(card.to) for card in self.cards.values())
        return self.terms.max_doorways - joined
