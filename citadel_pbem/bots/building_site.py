"""An unfinished citadel, and the easy player's way to finish it at random."""

from random import Random
from typing import NamedTuple

from ..rules.cards import (
    GREAT_MONSTER,
    HUMAN,
    MONSTER,
    MOST_ALLOWED,
    NEAR_HUMAN,
    PITFALL,
    SINKHOLE,
    TALISMAN,
    Card,
    CardKind,
    Cards,
    doorway,
    far_end,
)
from ..rules.levels import LEVELS, empty_pieces, floor_of, level_of, open_to_all, pockets
from ..rules.setup import Setup, has_room_for_minion, lacking, round_trips
from ..rules.terms import Terms

SAFE_PLACEHOLDER = Card("entrance")  # keeps a square for a card that will be no minion or trap

# A card that is listed twice is bought twice as often.
_FOR_SALE = (HUMAN, HUMAN, NEAR_HUMAN, NEAR_HUMAN, MONSTER, MONSTER, GREAT_MONSTER, PITFALL, SINKHOLE)
_MOST_EXTRA_DOORWAYS = 6
_PAIRING_ATTEMPTS = 500


class NoRoom(Exception):
    """Something has no legal place, which ends this attempt at a citadel."""


class DoorwayEnd(NamedTuple):
    """An Exit or an Entrance that has yet to be joined to another."""

    level: int
    square: str | None = None  # only if its marker is laid already


class BuildingSite:
    """A citadel while it is being built, from a copy of `start`."""

    def __init__(self, start: Setup, terms: Terms, rng: Random) -> None:
        self.setup = start._replace(cards=dict(start.cards))
        self.cards = self.setup.cards
        self.terms = terms
        self.rng = rng
        self.floors = {level: floor_of(level, start.levels[level - 1]) for level in LEVELS}

    def fits(self, level: int, added: Cards) -> bool:
        """The cards must lie on empty squares, seal none off, and keep rule 3."""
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
        """Lay the card on a random square where it fits, of `among` if that lists any, or raise `NoRoom`."""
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
        """Those that are laid but joined to nothing, and those that levels lack."""
        laid = [square for square, card in self.cards.items() if card.kind == kind]
        ends = [DoorwayEnd(level_of(square), square) for square in laid if not far_end(self.cards, square)]
        for level, count in lacking(self.setup, kind).items():
            ends += [DoorwayEnd(level)] * count
        return ends

    def doorways_left(self) -> int:
        joined = sum(card.kind == "exit" and bool(card.to) for card in self.cards.values())
        return self.terms.max_doorways - joined


class Scatterer(BuildingSite):
    """One attempt to finish a citadel at random."""

    def __init__(self, start: Setup, terms: Terms, rng: Random) -> None:
        super().__init__(start, terms, rng)
        # These empty squares must be filled before a level's minions and traps are legal.
        self.pocket_squares: dict[int, list[str]] = {level: [] for level in LEVELS}
        for level, floor in self.floors.items():
            if dangers := [square for square, card in self.cards.items() if card.cost and square in floor]:
                self.pocket_squares[level] = pockets(floor, empty_pieces(floor, self.setup.taken), dangers)

    def scatter(self, two_way_share: float, more_doorways: bool) -> Setup:
        """Lay what is lacking, or raise `NoRoom`. `more_doorways` allows some that the rules do not demand."""
        rng = self.rng
        talisman = ""
        if TALISMAN not in self.cards.values():
            levels_with_pockets = [level for level in LEVELS if self.pocket_squares[level]]
            talisman = self._place_in_pocket_first(rng.choice(levels_with_pockets or LEVELS), TALISMAN)
        for exit, entrance in self._doorways_to_add(more_doorways):
            exit_square = exit.square or self._place_in_pocket_first(exit.level)
            entrance_square = entrance.square or self._place_in_pocket_first(entrance.level)
            two_way = rng.random() < two_way_share
            self.cards.update(doorway(exit_square, entrance_square, two_way))
        if not self.setup.main_entrance:
            self.place_main_entrance(rng.choice(LEVELS))
        self._scatter_dangers()

        if talisman and self.terms.longest_trip:  # On winding maps, rule 7 calls for moving it nearer.
            trips = round_trips(self.setup)
            near = [square for square, steps in trips.items() if steps <= self.terms.longest_trip]
            if near and talisman not in near:
                del self.cards[talisman]
                level = level_of(rng.choice(near))
                self.place(level, TALISMAN, [square for square in near if level_of(square) == level])
        return self.setup

    def _place_in_pocket_first(self, level: int, card: Card = SAFE_PLACEHOLDER) -> str:
        if not self.pocket_squares[level]:
            return self.place(level, card)
        square = self.pocket_squares[level].pop()
        self.cards[square] = card
        return square

    def _scatter_dangers(self) -> None:
        levels_with_room = list(LEVELS)
        while levels_with_room:
            points = self.points_left()
            affordable = [card for card in _FOR_SALE if self.most_to_buy(card, points) > 0]
            if not affordable:
                return
            level = self.rng.choice(levels_with_room)
            card = self.rng.choice(affordable)
            if card.points and not has_room_for_minion(self.cards_on(level), self.terms):
                levels_with_room.remove(level)
                continue
            try:
                self.place(level, card)
            except NoRoom:
                levels_with_room.remove(level)

    def _doorways_to_add(self, more_doorways: bool) -> list[tuple[DoorwayEnd, DoorwayEnd]]:
        exits = self.ends_to_join("exit")
        entrances = self.ends_to_join("entrance")
        count = max(len(exits), len(entrances))
        if more_doorways:
            most = min(self.doorways_left(), count + _MOST_EXTRA_DOORWAYS)
            count = self.rng.randint(count, max(count, most))

        def padded(ends: list[DoorwayEnd]) -> list[DoorwayEnd]:
            levels = self.rng.choices(LEVELS, k=count - len(ends))
            return ends + [DoorwayEnd(level) for level in levels]

        for _ in range(_PAIRING_ATTEMPTS):
            all_exits = padded(exits)
            all_entrances = padded(entrances)
            self.rng.shuffle(all_entrances)
            doorways = list(zip(all_exits, all_entrances, strict=True))
            if all(exit.level != entrance.level for exit, entrance in doorways):
                return doorways
        raise NoRoom
