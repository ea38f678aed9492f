"""The strong player joins Exits to Entrances so that Good has to pass through the levels in one order."""

from itertools import pairwise
from random import Random

from .building_site import DoorwayEnd, DoorwayEnds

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
