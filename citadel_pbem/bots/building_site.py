"""A `BuildingSite` holds an unfinished citadel. Both ways of building one lay their markers through it.

The strong player joins Exits to Entrances so that Good has to pass through the levels in one order.

The easy player's citadel has its markers laid at random, each where it keeps rule 3.
"""

from itertools import pairwise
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
from ..rules.layout import empty_pieces, open_to_all, pockets
from ..rules.levels import LEVELS, floor_of, level_of
from ..rules.setup import ENDS_OF_A_KIND, Setup, has_room_for_minion, round_trips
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


_SWAPS_PER_DOORWAY = 40
_SAME_LEVEL_PENALTY = 100  # more than any shortcut's, since such a doorway is illegal


def pair_ends(exits: list[DoorwayEnd], entrances: list[DoorwayEnd], route: list[int], rng: Random) -> list[DoorwayEnds]:
    """Pairs each Exit with an Entrance. `route` lists the levels in the order that Good should find them.

    One doorway leads from each level to the next. As many of the others as can be lead back.
    """
    exits = list(exits)
    entrances = list(entrances)
    doorways = []
    for level, next_level in pairwise(route):
        exits_here = [end for end in exits if end.level == level]
        entrances_there = [end for end in entrances if end.level == next_level]
        if exits_here and entrances_there:
            doorways.append(DoorwayEnds(exits_here[0], entrances_there[0]))
            exits.remove(exits_here[0])
            entrances.remove(entrances_there[0])
    _swap_away_shortcuts(exits, entrances, route, rng)
    return doorways + [DoorwayEnds(*pair) for pair in zip(exits, entrances, strict=True)]


def _swap_away_shortcuts(exits: list[DoorwayEnd], entrances: list[DoorwayEnd], route: list[int], rng: Random) -> None:
    """Reorders `entrances` by random swaps, so that the Exit at the same index gives as little shortcut as it can."""
    depths = {level: depth for depth, level in enumerate(route)}

    def penalty(exit_index: int, entrance_index: int) -> int:
        levels_gained = depths[entrances[entrance_index].level] - depths[exits[exit_index].level]
        if levels_gained == 0:
            return _SAME_LEVEL_PENALTY
        return max(0, levels_gained) ** 2

    for _ in range(_SWAPS_PER_DOORWAY * len(exits)):
        first = rng.randrange(len(exits))
        second = rng.randrange(len(exits))
        as_they_are = penalty(first, first) + penalty(second, second)
        if_swapped = penalty(first, second) + penalty(second, first)
        if if_swapped <= as_they_are:
            entrances[first], entrances[second] = entrances[second], entrances[first]


# A card that is listed twice is bought twice as often.
_FOR_SALE = (HUMAN, HUMAN, NEAR_HUMAN, NEAR_HUMAN, MONSTER, MONSTER, GREAT_MONSTER, PITFALL, SINKHOLE)
_MOST_EXTRA_DOORWAYS = 6
_PAIRING_ATTEMPTS = 500


class Scatterer(BuildingSite):
    """A `Scatterer` makes one attempt to finish a citadel at random."""

    def __init__(self, start: Setup, terms: Terms, rng: Random) -> None:
        super().__init__(start, terms, rng)
        self.pocket_squares = {level: self._pocket_squares_on(level) for level in LEVELS}

    def scatter(self, two_way_share: float, more_doorways: bool) -> Setup:
        """Lays whatever the citadel lacks, and returns it. Raises `NoRoom` if that cannot be done.

        With `more_doorways` it may add some that the rules do not demand.
        """
        rng = self.rng
        talisman = ""
        if TALISMAN not in self.cards.values():
            levels_with_pockets = [level for level in LEVELS if self.pocket_squares[level]]
            talisman = self._place_in_pocket_first(rng.choice(levels_with_pockets or LEVELS), TALISMAN)
        for ends in self._doorways_to_add(more_doorways):
            exit_square = ends.exit.square or self._place_in_pocket_first(ends.exit.level)
            entrance_square = ends.entrance.square or self._place_in_pocket_first(ends.entrance.level)
            two_way = rng.random() < two_way_share
            self.cards.update(doorway(exit_square, entrance_square, two_way))
        if not self.setup.main_entrance:
            self.place_main_entrance(rng.choice(LEVELS))
        self._scatter_dangers()
        if talisman and self.terms.longest_trip:
            self._bring_within_trip(talisman, self.terms.longest_trip)
        return self.setup

    def _bring_within_trip(self, talisman: str, longest_trip: int) -> None:
        """Moves the Talisman nearer if rule 7 calls for it, as it does on winding maps."""
        near = [square for square, steps in round_trips(self.setup).items() if steps <= longest_trip]
        if near and talisman not in near:
            del self.cards[talisman]
            level = level_of(self.rng.choice(near))
            self.place(level, TALISMAN, [square for square in near if level_of(square) == level])

    def _pocket_squares_on(self, level: int) -> list[str]:
        """Returns the empty squares that must be filled before the level's minions and traps are legal."""
        floor = self.floors[level]
        dangers = [square for square, card in self.cards.items() if card.cost and square in floor]
        if not dangers:
            return []
        return pockets(floor, empty_pieces(floor, self.setup.taken), dangers)

    def _place_in_pocket_first(self, level: int, card: Card = SAFE_PLACEHOLDER) -> str:
        """Lays the card in a pocket if the level has one, or else anywhere that it fits. Returns its square."""
        if not self.pocket_squares[level]:
            return self.place(level, card)
        square = self.pocket_squares[level].pop()
        self.cards[square] = card
        return square

    def _scatter_dangers(self) -> None:
        """Buys and lays random minions and traps, until the points or the room run out."""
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

    def _doorways_to_add(self, more_doorways: bool) -> list[DoorwayEnds]:
        """Pairs Exits with Entrances at random, until no doorway has both its ends on one level."""
        exits = self.ends_to_join("exit")
        entrances = self.ends_to_join("entrance")
        count = max(len(exits), len(entrances))
        if more_doorways:
            most = min(self.doorways_left(), count + _MOST_EXTRA_DOORWAYS)
            count = self.rng.randint(count, max(count, most))
        for _ in range(_PAIRING_ATTEMPTS):
            all_exits = self._padded(exits, count)
            all_entrances = self._padded(entrances, count)
            self.rng.shuffle(all_entrances)
            doorways = [DoorwayEnds(*pair) for pair in zip(all_exits, all_entrances, strict=True)]
            if all(ends.exit.level != ends.entrance.level for ends in doorways):
                return doorways
        raise NoRoom

    def _padded(self, ends: list[DoorwayEnd], count: int) -> list[DoorwayEnd]:
        """Returns the ends, with new ones on random levels to make up the count."""
        levels = self.rng.choices(LEVELS, k=count - len(ends))
        return ends + [DoorwayEnd(level) for level in levels]
