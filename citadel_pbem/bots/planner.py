"""The strong player's citadel has a long way in, guards that must be fought, and look-alikes on every level.

Good sees where the markers lie. So each level's squares are chosen first, in the same way whatever the level
is to hold, and only then are its cards dealt onto them.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ..rules.cards import (
    GREAT_MONSTER,
    HUMAN,
    MONSTER,
    NEAR_HUMAN,
    PITFALL,
    SINKHOLE,
    TALISMAN,
    Card,
    Cards,
    doorway,
)
from ..rules.layout import empty_pieces
from ..rules.levels import LEVELS, Neighbours, level_of
from ..rules.setup import Setup, has_room_for_minion
from ..rules.terms import Terms
from .building_site import SAFE_PLACEHOLDER, BuildingSite, DoorwayEnd, DoorwayEnds, NoRoom, pair_ends
from .routes import is_alcove, is_shut_in, talisman_depth, talisman_square

_BEST_BUYS_FIRST = (SINKHOLE, PITFALL, GREAT_MONSTER, MONSTER, NEAR_HUMAN, HUMAN)
_MINION_POINTS_PER_WOUND = 16  # that it deals to those who find it, roughly
_MOST_DOORWAYS = 24
_USUAL_NESTS = 2  # on each level
_MOST_NESTS = 4
_ROUTES_TO_TRY = 50
_CROWDING = 3  # the most markers by which chance makes one level busier than another

# A habit that never varied would let Good hurry past the first levels, or past the markers in the open.
_VAULT_DEPTHS = (3, 4, 4, 5, 5)  # doorways on the way to the Talisman
_TALISMAN_NEST_CHANCE = 0.8
_WAY_ON_NEST_CHANCE = 0.3
_ALCOVE_CHANCE = 0.15  # for a marker outside the nests
_LOOK_ALIKE_ALCOVE_CHANCE = 0.5  # the same when the player has left the Talisman unguarded in an alcove
_MOUTH_SIDES_BLUR = 2  # the most sides that chance adds to a nest's mouth, when places for nests are ranked

# These are the claims of the cards that are no minion or trap. The highest get the nests.
_TALISMAN_CLAIM = 2
_WAY_ON_CLAIM = 1
_ORDINARY_CLAIM = 0
_NO_CLAIM = -1

_DANGER_PLACEHOLDER = PITFALL  # keeps a square within reach, so that it stays legal for any card


class _Nest(NamedTuple):
    """A `_Nest` is a square that is shut in, and the mouths beside it that are still to get their guards."""

    inside: str
    mouths: tuple[str, ...]


class _PlannedDoorway(NamedTuple):
    """A `_PlannedDoorway` has a stand-in card for each end, to be dealt before the other end's square is known."""

    ends: DoorwayEnds
    exit_card: Card
    entrance_card: Card
    leads_on: bool  # further along the route


def is_shallow(setup: Setup) -> bool:
    """Says whether a way leads to the Talisman through fewer doorways than the plan ever chooses."""
    depth = talisman_depth(setup)
    return depth is not None and depth < min(_VAULT_DEPTHS)


class Planner(BuildingSite):
    """A `Planner` makes one attempt to finish a citadel by the strong player's plan."""

    def __init__(self, start: Setup, terms: Terms, rng: Random) -> None:
        super().__init__(start, terms, rng)
        self.sealed_squares = self._find_sealed_squares()
        if self.sealed_squares and TALISMAN not in self.cards.values():  # Why else would the player have guarded it?
            square = self.sealed_squares.pop(rng.randrange(len(self.sealed_squares)))
            self.cards[square] = TALISMAN
        self.laid_talisman = talisman_square(self.cards)  # none if it is still to be dealt
        self.route, self.talisman_level = self._choose_route()
        self.crowding = self._starting_crowding()

    def plan(self, two_way_share: float, more_doorways: bool) -> Setup:
        """Lays whatever the citadel lacks, and returns it. Raises `NoRoom` if that cannot be done.

        Every doorway that leads on is two-way, and so is `two_way_share` of the others. With `more_doorways` it may
        add some that the rules do not demand.
        """
        doorways = self._plan_doorways(more_doorways)
        ways_on = [planned.exit_card for planned in doorways if planned.leads_on]
        dealt: Cards = {}
        for level, hand in self._hands(doorways).items():
            nests = self._choose_nests(level, hand)
            lone_count = len(hand) - len(_squares_of(nests))
            lone_squares = [self._choose_lone_square(level) for _ in range(lone_count)]
            if level == self.route[0] and not self.setup.main_entrance:
                self.place_main_entrance(level)
            level_cards = self._deal(hand, ways_on, nests, lone_squares)
            self.cards.update(level_cards)
            dealt.update(level_cards)
        self._join_doorways(doorways, dealt, two_way_share)
        return self.setup

    def _find_sealed_squares(self) -> list[str]:
        """Returns the empty squares that the player's markers cut off from the main part of their level."""
        sealed: list[str] = []
        for floor in self.floors.values():
            for piece in empty_pieces(floor, self.setup.taken)[1:]:
                sealed.extend(piece)
        return sealed

    def _choose_route(self) -> tuple[list[int], int]:
        """Returns the levels in the order that Good will find them, and the Talisman's level among them.

        It looks for an order in which none of the player's doorways skips a level.
        """
        laid = [(level_of(square), level_of(card.to)) for square, card in self.cards.items() if card.to]
        for _ in range(_ROUTES_TO_TRY):
            route = self.rng.sample(LEVELS, len(LEVELS))
            depth = self.rng.choice(_VAULT_DEPTHS)
            if self.laid_talisman:
                _swap_to_depth(route, level_of(self.laid_talisman), depth)
            if self.setup.main_entrance:
                _swap_to_depth(route, level_of(self.setup.main_entrance), 0)
            if all(route.index(end) <= route.index(start) + 1 for start, end in laid):
                break
        talisman_level = level_of(self.laid_talisman) if self.laid_talisman else route[depth]
        return route, talisman_level

    def _starting_crowding(self) -> dict[int, float]:
        """Returns how crowded each level counts as: by its markers, and by a random amount more.

        So some levels end up busier than others, but by chance, and not for the Talisman.
        """
        marker_counts = Counter(map(level_of, self.cards))
        most_by_chance = max(_CROWDING, marker_counts[self.talisman_level] + 1)
        if not self.laid_talisman:
            marker_counts[self.talisman_level] += 1
        return {level: marker_counts[level] + self.rng.uniform(0, most_by_chance) for level in LEVELS}

    def _claim_least_crowded(self, levels: Iterable[int]) -> int:
        """Returns the least crowded of these levels, and counts one more marker on it."""
        level = min(levels, key=self.crowding.__getitem__)
        self.crowding[level] += 1
        return level

    def _plan_doorways(self, more_doorways: bool) -> list[_PlannedDoorway]:
        """Decides which levels each new doorway joins."""
        exits = self.ends_to_join("exit")
        entrances = self.ends_to_join("entrance")
        for end in exits + entrances:
            if not end.square:
                self.crowding[end.level] += 1
        count = max(len(exits), len(entrances))
        if more_doorways:
            count = max(count, min(self.doorways_left(), _MOST_DOORWAYS))

        # Extra doorways start in the far half of the route and end in the near half, so that they lead back.
        middle = len(self.route) // 2
        while len(exits) < count:
            exits.append(DoorwayEnd(self._claim_least_crowded(self.route[middle:])))
        while len(entrances) < count:
            entrances.append(DoorwayEnd(self._claim_least_crowded(self.route[:middle])))

        doorways = []
        for number, ends in enumerate(pair_ends(exits, entrances, self.route, self.rng)):
            # The number takes the place of the far end's square, and tells the stand-in cards apart.
            exit_card = Card("exit", to=str(number))
            entrance_card = Card("entrance", to=str(number))
            leads_on = self.route.index(ends.exit.level) < self.route.index(ends.entrance.level)
            doorways.append(_PlannedDoorway(ends, exit_card, entrance_card, leads_on))
        return doorways

    def _join_doorways(self, doorways: list[_PlannedDoorway], dealt: Cards, two_way_share: float) -> None:
        """Replaces the stand-in cards that were dealt, and the player's loose ends, with real doorways."""
        square_of = {card: square for square, card in dealt.items()}
        for planned in doorways:
            exit_square = planned.ends.exit.square or square_of[planned.exit_card]
            entrance_square = planned.ends.entrance.square or square_of[planned.entrance_card]
            two_way = planned.leads_on or self.rng.random() < two_way_share
            self.cards.update(doorway(exit_square, entrance_square, two_way))

    def _hands(self, doorways: list[_PlannedDoorway]) -> dict[int, list[Card]]:
        """Returns the cards that each level is to be dealt: the Talisman, the ends of doorways, and the dangers."""
        hands: dict[int, list[Card]] = {level: [] for level in LEVELS}
        if not self.laid_talisman:
            hands[self.talisman_level].append(TALISMAN)
        for planned in doorways:
            if not planned.ends.exit.square:
                hands[planned.ends.exit.level].append(planned.exit_card)
            if not planned.ends.entrance.square:
                hands[planned.ends.entrance.level].append(planned.entrance_card)
        dangers = self._buy_dangers()
        for level, card in zip(self._levels_for_dangers(len(dangers)), dangers, strict=True):
            open_levels = [at for at in LEVELS if has_room_for_minion(self.cards_on(at) + hands[at], self.terms)]
            if level in open_levels or not card.points:
                hands[level].append(card)
            elif open_levels:
                hands[self._claim_least_crowded(open_levels)].append(card)
        return hands

    def _buy_dangers(self) -> list[Card]:
        """Spends Evil's remaining points, and returns the minions and traps, the most harmful first."""
        points = self.points_left()
        bought = []
        for card in _BEST_BUYS_FIRST:
            count = self.most_to_buy(card, points)
            bought += [card] * count
            points -= card.cost * count
        return sorted(bought, key=self._harm, reverse=True)

    def _levels_for_dangers(self, count: int) -> list[int]:
        """Returns a level for each of that many dangers, with the levels beyond the Talisman last.

        So the worst dangers lie on the way. How many each level has, which Good can count, is left to chance.
        """
        beyond_talisman = self.route[self.route.index(self.talisman_level) + 1 :]
        levels = [self._claim_least_crowded(LEVELS) for _ in range(count)]
        return sorted(levels, key=lambda level: (level in beyond_talisman, self.rng.random()))

    def _harm(self, card: Card) -> float:
        """Returns roughly how many wounds a minion or trap deals to those who find it."""
        if card == PITFALL:
            return self.terms.pitfall_wounds
        if card == SINKHOLE:
            return self.terms.sinkhole_wounds
        return card.points / _MINION_POINTS_PER_WOUND

    def _choose_nests(self, level: int, hand: list[Card]) -> list[_Nest]:
        """Keeps the squares of a level's nests with placeholders, and returns them. Each sealed square is one."""
        floor = self.floors[level]
        nests = self._sealed_nests(floor)
        nests_wanted, places = self._places_for_nests(floor)
        nests_wanted -= sum(is_shut_in(floor, self.cards, square) for square in floor.keys() & self.cards.keys())
        safe_card_count = sum(not card.cost for card in hand)  # Only these may lie inside a nest.
        if safe_card_count < len(nests):
            raise NoRoom
        usable_card_count = len(hand) - hand.count(SINKHOLE)  # A sinkhole cannot guard.
        for square in places:
            if nests_wanted <= 0 or len(nests) == safe_card_count:
                break
            nest = _Nest(square, floor[square])
            placeholders = {nest.inside: SAFE_PLACEHOLDER} | dict.fromkeys(nest.mouths, _DANGER_PLACEHOLDER)
            if len(_squares_of([*nests, nest])) <= usable_card_count and self.fits(level, placeholders):
                self.cards.update(placeholders)
                nests.append(nest)
                nests_wanted -= 1
        return nests

    def _sealed_nests(self, floor: Neighbours) -> list[_Nest]:
        """Keeps a level's sealed squares with placeholders, and returns them as nests that need no more guards."""
        nests = [_Nest(square, mouths=()) for square in self.sealed_squares if square in floor]
        for nest in nests:
            self.cards[nest.inside] = SAFE_PLACEHOLDER
        return nests

    def _places_for_nests(self, floor: Neighbours) -> tuple[int, list[str]]:
        """Returns how many nests a level should have, and its squares, with the best places for one first.

        If the player has shut the Talisman in, the best are shaped like its square. Otherwise they have few mouths,
        and a guard that few heroes can attack at once.
        """
        talisman_floor = self.floors[self.talisman_level]
        if self.laid_talisman and is_shut_in(talisman_floor, self.cards, self.laid_talisman):
            return self._look_alike_places(floor, len(talisman_floor[self.laid_talisman]))

        def openness(square: str) -> tuple[int, float]:
            mouths = floor[square]
            return len(mouths), len(floor[mouths[0]]) + _MOUTH_SIDES_BLUR * self.rng.random()

        return _USUAL_NESTS, sorted(floor, key=openness)

    def _look_alike_places(self, floor: Neighbours, side_count: int) -> tuple[int, list[str]]:
        """Returns how many nests a level should have, and its squares, with those of about that many sides first."""
        # A map with many such places is the likelier to have been chosen, so it needs more look-alikes.
        alike_count = sum(len(sides) == side_count for sides in floor.values())
        nest_count = max(_USUAL_NESTS, min(_MOST_NESTS, alike_count // 2))
        places = sorted(floor, key=lambda square: abs(len(floor[square]) - side_count) + self.rng.random())
        return nest_count, places

    def _choose_lone_square(self, level: int) -> str:
        """Keeps a square outside the nests with a placeholder, sometimes in an alcove, and returns it."""
        alcove_chance = _LOOK_ALIKE_ALCOVE_CHANCE if self._talisman_is_in_open_alcove() else _ALCOVE_CHANCE
        if self.rng.random() < alcove_chance:
            floor = self.floors[level]
            alcoves = [square for square in floor if is_alcove(floor, square)]
            with suppress(NoRoom):
                return self.place(level, _DANGER_PLACEHOLDER, alcoves)
        return self.place(level, _DANGER_PLACEHOLDER)

    def _talisman_is_in_open_alcove(self) -> bool:
        """Says whether the player has laid the Talisman in an alcove with no marker before it."""
        sides = self.floors[self.talisman_level].get(self.laid_talisman, ())
        return len(sides) == 1 and sides[0] not in self.cards

    def _deal(self, hand: list[Card], ways_on: list[Card], nests: list[_Nest], lone_squares: list[str]) -> Cards:
        """Returns a card of the hand for each square that was kept.

        What matters most goes into the first nest, behind the strongest guard.
        """
        self.rng.shuffle(hand)
        self.rng.shuffle(nests)
        self.rng.shuffle(lone_squares)
        safe_cards = [card for card in hand if not card.cost]
        safe_cards.sort(key=lambda card: self._claim_to_a_nest(card, ways_on), reverse=True)
        guards = [card for card in hand if card.cost and card != SINKHOLE]
        guards.sort(key=self._harm, reverse=True)
        sinkholes = [card for card in hand if card == SINKHOLE]
        cards = safe_cards[: len(nests)] + guards + safe_cards[len(nests) :] + sinkholes
        return dict(zip(_squares_of(nests) + lone_squares, cards, strict=True))

    def _claim_to_a_nest(self, card: Card, ways_on: list[Card]) -> int:
        """Draws by chance how strong a claim the Talisman, or an end of a doorway, has to lie in a nest."""
        if card == TALISMAN:
            return _TALISMAN_CLAIM if self.rng.random() < _TALISMAN_NEST_CHANCE else _NO_CLAIM
        if card in ways_on:
            return _WAY_ON_CLAIM if self.rng.random() < _WAY_ON_NEST_CHANCE else _NO_CLAIM
        return _ORDINARY_CLAIM


def _squares_of(nests: list[_Nest]) -> list[str]:
    """Returns the squares inside the nests, and then their mouths."""
    insides = [nest.inside for nest in nests]
    mouths = [mouth for nest in nests for mouth in nest.mouths]
    return insides + mouths


def _swap_to_depth(route: list[int], level: int, depth: int) -> None:
    """Puts the level at that place in the route, and the level that was there in its place."""
    old_depth = route.index(level)
    route[old_depth], route[depth] = route[depth], route[old_depth]
