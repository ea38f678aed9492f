"""The easy player's citadel has its markers laid at random, each where it keeps rule 3."""

from random import Random

from ..rules.cards import GREAT_MONSTER, HUMAN, MONSTER, NEAR_HUMAN, PITFALL, SINKHOLE, TALISMAN, Card, doorway
from ..rules.layout import empty_pieces, pockets
from ..rules.setup import Setup, has_room_for_minion, round_trips
from ..rules.squares import LEVELS, level_of
from ..rules.terms import Terms
from .building_site import SAFE_PLACEHOLDER, BuildingSite, DoorwayEnd, DoorwayEnds, NoRoom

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
