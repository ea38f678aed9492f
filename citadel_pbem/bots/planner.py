"""The strong player's citadel: a long way in, guards that must be fought, and look-alikes on every level.

Good sees where the markers lie. So each level's squares are chosen first, in the same way whatever the level
is to hold, and only then are its cards dealt onto them.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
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
    talisman_square,
)
from ..rules.levels import LEVELS, Neighbours, empty_pieces, level_of
from ..rules.outcome import trap_wounds
from ..rules.setup import Setup, has_room_for_minion
from ..rules.terms import Terms
from .building_site import SAFE_PLACEHOLDER, BuildingSite, DoorwayEnd, NoRoom
from .routes import is_alcove, is_shut_in, talisman_depth

_BEST_BUYS_FIRST = (SINKHOLE, PITFALL, GREAT_MONSTER, MONSTER, NEAR_HUMAN, HUMAN)
_MINION_POINTS_PER_WOUND = 16
_MOST_DOORWAYS = 24
_USUAL_NESTS = 2  # on each level
_MOST_NESTS = 4
_ROUTES_TO_TRY = 50
_SWAPS_PER_DOORWAY = 40
_CROWDING = 3  # the most markers by which chance makes one level busier than another

# A habit that never varied would let Good hurry past the first levels, or past the markers in the open.
_VAULT_DEPTHS = (3, 4, 4, 5, 5)  # doorways on the way to the Talisman
_TALISMAN_NEST_CHANCE = 0.8
_WAY_ON_NEST_CHANCE = 0.3
_ALCOVE_CHANCE = 0.15  # for a marker outside the nests
_LOOK_ALIKE_ALCOVE_CHANCE = 0.5  # the same when the player has left the Talisman unguarded in an alcove
_MOUTH_SIDES_BLUR = 2  # the most sides that chance adds to a nest's mouth, when places for nests are ranked

_DANGER_PLACEHOLDER = PITFALL  # keeps a square within reach, so that it stays legal for any card


class _Nest(NamedTuple):
    inside: str  # a square that is shut in
    mouths: tuple[str, ...]  # those beside it that are still to get their guards


class _PlannedDoorway(NamedTuple):
    exit: DoorwayEnd
    entrance: DoorwayEnd
    exit_card: Card  # a stand-in, to be dealt before the other end's square is known
    entrance_card: Card
    leads_on: bool  # further along the route


def is_shallow(setup: Setup) -> bool:
    depth = talisman_depth(setup)
    return depth is not None and depth < min(_VAULT_DEPTHS)


class Planner(BuildingSite):
    """One attempt to finish a citadel."""

    def __init__(self, start: Setup, terms: Terms, rng: Random) -> None:
        super().__init__(start, terms, rng)
        self.sealed_squares: list[str] = []  # empty, and cut off from their level's main part by the player's markers
        for floor in self.floors.values():
            for piece in empty_pieces(floor, self.setup.taken)[1:]:
                self.sealed_squares += piece
        if self.sealed_squares and TALISMAN not in self.cards.values():  # Why else would the player have guarded it?
            square = self.sealed_squares.pop(rng.randrange(len(self.sealed_squares)))
            self.cards[square] = TALISMAN
        self.laid_talisman = talisman_square(self.cards)  # none if it is still to be dealt
        self.route, self.talisman_level = self._choose_route()

        # Some levels end up busier than others, but by chance, and not for the Talisman.
        marker_counts = Counter(map(level_of, self.cards))
        most_by_chance = max(_CROWDING, marker_counts[self.talisman_level] + 1)
        if not self.laid_talisman:
            marker_counts[self.talisman_level] += 1
        self.crowding = {level: marker_counts[level] + rng.uniform(0, most_by_chance) for level in LEVELS}

    def plan(self, two_way_share: float, more_doorways: bool) -> Setup:
        """Lay what is lacking, or raise `NoRoom`. `more_doorways` allows some that the rules do not demand."""
        doorways = self._plan_doorways(more_doorways)
        ways_on = [planned.exit_card for planned in doorways if planned.leads_on]
        for level, hand in self._hands(doorways).items():
            nests = self._choose_nests(level, hand)
            lone_count = len(hand) - len(_squares_of(nests))
            lone_squares = [self._choose_lone_square(level) for _ in range(lone_count)]
            if level == self.route[0] and not self.setup.main_entrance:
                self.place_main_entrance(level)
            self.cards.update(self._deal(hand, ways_on, nests, lone_squares))

        # Real doorways replace the stand-ins and the player's loose ends.
        square_of = {card: square for square, card in self.cards.items()}
        for planned in doorways:
            exit_square = planned.exit.square or square_of[planned.exit_card]
            entrance_square = planned.entrance.square or square_of[planned.entrance_card]
            two_way = planned.leads_on or self.rng.random() < two_way_share
            self.cards.update(doorway(exit_square, entrance_square, two_way))
        return self.setup

    def _choose_route(self) -> tuple[list[int], int]:
        """The levels in the order that Good will find them, and the Talisman's level."""
        laid = [(level_of(square), level_of(card.to)) for square, card in self.cards.items() if card.to]
        for _ in range(_ROUTES_TO_TRY):
            route = self.rng.sample(LEVELS, len(LEVELS))
            depth = self.rng.choice(_VAULT_DEPTHS)
            if self.laid_talisman:
                _swap_to_depth(route, level_of(self.laid_talisman), depth)
            if self.setup.main_entrance:
                _swap_to_depth(route, level_of(self.setup.main_entrance), 0)
            if all(route.index(end) <= route.index(start) + 1 for start, end in laid):
                break  # None of the player's doorways skips a level.
        talisman_level = level_of(self.laid_talisman) if self.laid_talisman else route[depth]
        return route, talisman_level

    def _claim_least_crowded(self, levels: Iterable[int]) -> int:
        level = min(levels, key=self.crowding.__getitem__)
        self.crowding[level] += 1
        return level

    def _plan_doorways(self, more_doorways: bool) -> list[_PlannedDoorway]:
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
        for number, (exit, entrance) in enumerate(self._pair_ends(exits, entrances)):
            # The number takes the place of the far end's square, and tells the stand-in cards apart.
            exit_card = Card("exit", to=str(number))
            entrance_card = Card("entrance", to=str(number))
            leads_on = self.route.index(exit.level) < self.route.index(entrance.level)
            doorways.append(_PlannedDoorway(exit, entrance, exit_card, entrance_card, leads_on))
        return doorways

    def _pair_ends(self, exits: list[DoorwayEnd], entrances: list[DoorwayEnd]) -> list[tuple[DoorwayEnd, DoorwayEnd]]:
        """One doorway leads from each level of the route to the next, and as many others as can be lead back."""
        onward = []
        for level, next_level in pairwise(self.route):
            exits_here = [end for end in exits if end.level == level]
            entrances_there = [end for end in entrances if end.level == next_level]
            if exits_here and entrances_there:
                onward.append((exits_here[0], entrances_there[0]))
                exits.remove(exits_here[0])
                entrances.remove(entrances_there[0])

        depths = {level: depth for depth, level in enumerate(self.route)}

        def penalty(exit_index: int, entrance_index: int) -> int:
            levels_gained = depths[entrances[entrance_index].level] - depths[exits[exit_index].level]
            if levels_gained == 0:
                return 100  # more than any shortcut's, since such a doorway is illegal
            return max(0, levels_gained) ** 2

        for _ in range(_SWAPS_PER_DOORWAY * len(exits)):
            first = self.rng.randrange(len(exits))
            second = self.rng.randrange(len(exits))
            as_they_are = penalty(first, first) + penalty(second, second)
            if_swapped = penalty(first, second) + penalty(second, first)
            if if_swapped <= as_they_are:
                entrances[first], entrances[second] = entrances[second], entrances[first]
        return onward + list(zip(exits, entrances, strict=True))

    def _hands(self, doorways: list[_PlannedDoorway]) -> dict[int, list[Card]]:
        """The cards that each level is to be dealt."""
        hands: dict[int, list[Card]] = {level: [] for level in LEVELS}
        if not self.laid_talisman:
            hands[self.talisman_level].append(TALISMAN)
        for planned in doorways:
            if not planned.exit.square:
                hands[planned.exit.level].append(planned.exit_card)
            if not planned.entrance.square:
                hands[planned.entrance.level].append(planned.entrance_card)

        points = self.points_left()
        dangers = []
        for card in _BEST_BUYS_FIRST:
            count = self.most_to_buy(card, points)
            dangers += [card] * count
            points -= card.cost * count
        dangers.sort(key=self._harm, reverse=True)

        # The worst lie on the way to the Talisman. How many each level has, which Good can count, is left to chance.
        beyond_talisman = self.route[self.route.index(self.talisman_level) + 1 :]
        levels = [self._claim_least_crowded(LEVELS) for _ in dangers]
        levels.sort(key=lambda level: (level in beyond_talisman, self.rng.random()))
        for level, card in zip(levels, dangers, strict=True):
            open_levels = [at for at in LEVELS if has_room_for_minion(self.cards_on(at) + hands[at], self.terms)]
            if level in open_levels or not card.points:
                hands[level].append(card)
            elif open_levels:
                hands[self._claim_least_crowded(open_levels)].append(card)
        return hands

    def _harm(self, card: Card) -> float:
        """Roughly how many wounds a minion or trap deals to those who find it."""
        if card.points:
            return card.points / _MINION_POINTS_PER_WOUND
        return trap_wounds(self.terms, card)

    def _choose_nests(self, level: int, hand: list[Card]) -> list[_Nest]:
        """Keep their squares with placeholders. Each sealed square is a nest that needs no more guards."""
        floor = self.floors[level]
        nests = [_Nest(square, mouths=()) for square in self.sealed_squares if square in floor]
        for nest in nests:
            self.cards[nest.inside] = SAFE_PLACEHOLDER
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

    def _places_for_nests(self, floor: Neighbours) -> tuple[int, list[str]]:
        """How many nests a level should have, and its squares, with the best places for one first."""
        talisman_floor = self.floors[self.talisman_level]
        if self.laid_talisman and is_shut_in(talisman_floor, self.cards, self.laid_talisman):
            # The best are shaped like the Talisman's square. A map with many such places is the likelier to have
            # been chosen, so it needs more look-alikes.
            side_count = len(talisman_floor[self.laid_talisman])
            alike_count = sum(len(sides) == side_count for sides in floor.values())
            nest_count = max(_USUAL_NESTS, min(_MOST_NESTS, alike_count // 2))
            places = sorted(floor, key=lambda square: abs(len(floor[square]) - side_count) + self.rng.random())
            return nest_count, places

        def openness(square: str) -> tuple[int, float]:
            mouths = floor[square]  # The best have few, and a guard that few heroes can attack at once.
            return len(mouths), len(floor[mouths[0]]) + _MOUTH_SIDES_BLUR * self.rng.random()

        return _USUAL_NESTS, sorted(floor, key=openness)

    def _choose_lone_square(self, level: int) -> str:
        """Keep a square outside the nests with a placeholder."""
        talisman_sides = self.floors[self.talisman_level].get(self.laid_talisman, ())
        is_in_open_alcove = len(talisman_sides) == 1 and talisman_sides[0] not in self.cards
        alcove_chance = _LOOK_ALIKE_ALCOVE_CHANCE if is_in_open_alcove else _ALCOVE_CHANCE
        if self.rng.random() < alcove_chance:
            floor = self.floors[level]
            alcoves = [square for square in floor if is_alcove(floor, square)]
            with suppress(NoRoom):
                return self.place(level, _DANGER_PLACEHOLDER, alcoves)
        return self.place(level, _DANGER_PLACEHOLDER)

    def _deal(self, hand: list[Card], ways_on: list[Card], nests: list[_Nest], lone_squares: list[str]) -> Cards:
        """What matters most goes into the first nest, behind the strongest guard."""

        def claim_to_a_nest(card: Card) -> int:
            if card == TALISMAN:
                return 2 if self.rng.random() < _TALISMAN_NEST_CHANCE else -1
            if card in ways_on:
                return 1 if self.rng.random() < _WAY_ON_NEST_CHANCE else -1
            return 0

        self.rng.shuffle(hand)
        self.rng.shuffle(nests)
        self.rng.shuffle(lone_squares)
        safe_cards = [card for card in hand if not card.cost]
        safe_cards.sort(key=claim_to_a_nest, reverse=True)
        guards = [card for card in hand if card.cost and card != SINKHOLE]
        guards.sort(key=self._harm, reverse=True)
        sinkholes = [card for card in hand if card == SINKHOLE]
        cards = safe_cards[: len(nests)] + guards + safe_cards[len(nests) :] + sinkholes
        return dict(zip(_squares_of(nests) + lone_squares, cards, strict=True))


def _squares_of(nests: list[_Nest]) -> list[str]:
    insides = [nest.inside for nest in nests]
    mouths = [mouth for nest in nests for mouth in nest.mouths]
    return insides + mouths


def _swap_to_depth(route: list[int], level: int, depth: int) -> None:
    old_depth = route.index(level)
    route[old_depth], route[depth] = route[depth], route[old_depth]
