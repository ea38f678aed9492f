"""Good's estimates of what the face-down markers are, from the layout and the cards seen so far."""

from typing import NamedTuple

from ..rules.cards import HUMAN, MONSTER
from ..rules.clues import points_unseen
from ..rules.levels import LEVELS, level_of
from ..rules.position import Position
from .routes import is_shut_in, level_depths

_FEWEST_DOORWAY_ENDS = 4  # on each level
_EXTRA_ENDS_EXPECTED = 0.5  # on a level where those are all found, if the terms allow more

# These weigh a marker as the Talisman or as a doorway, against a marker in the open.
_OPEN_WEIGHT = 1.0
_GUARD_WEIGHT = 0.25
_SHUT_IN_DOORWAY_WEIGHT = 1.5
_SHUT_IN_TALISMAN_WEIGHT = 6.0
_SURE_TALISMAN_WEIGHT = 1000.0

# These are the chances that a marker is a minion, if it is no doorway.
_OPEN_MINION_CHANCE = 0.6
_GUARD_MINION_CHANCE = 0.9

_FIRST_LEVEL_WEIGHT = 0.3  # as the Talisman's level. Each doorway further in adds 1
_SECOND_WAY_ON_WEIGHT = 0.15  # of the doorways on a level from which a way further in is known already


class Hunch(NamedTuple):
    promise: float  # the chance that the search is a step towards the Talisman
    minion_chance: float


class _Estimate(NamedTuple):
    """What a marker may be, judged by its own level alone."""

    talisman_weight: float
    doorway_weight: float
    minion_chance: float


def hunches(position: Position) -> dict[str, Hunch]:
    estimates: dict[str, _Estimate] = {}
    for level in LEVELS:
        estimates |= _estimates_on_level(position, level)
    promises = _promises(position, estimates)

    # Evil's unseen points may buy only a share of the minions that the estimates expect.
    points_left = points_unseen(position)
    affordable = points_left / MONSTER.cost if points_left >= HUMAN.cost else 0
    expected = sum(estimate.minion_chance for estimate in estimates.values()) or 1
    share = min(1, affordable / expected)
    return {square: Hunch(promises[square], estimate.minion_chance * share) for square, estimate in estimates.items()}


def _estimates_on_level(position: Position, level: int) -> dict[str, _Estimate]:
    floor = position.layout.floor
    markers = [square for square in position.layout.markers if level_of(square) == level]
    face_down = [square for square in markers if square in position.found.unopened]
    shut_in = {square for square in markers if is_shut_in(floor, markers, square)}
    shut_in_count = len(shut_in.intersection(face_down))

    # Good can count the doorways if the terms allow only those that the levels must have.
    can_count = position.terms.max_doorways * 2 == _FEWEST_DOORWAY_ENDS * len(LEVELS)
    ends_found = sum(square in position.found.gates for square in markers)
    at_least = 0 if can_count else _EXTRA_ENDS_EXPECTED
    ends_left = max(at_least, _FEWEST_DOORWAY_ENDS - ends_found)
    surely_has_talisman = can_count and shut_in_count > ends_left
    # The shut-in markers are taken to be doorways first, and the remaining ends are spread over the others.
    ends_among_others = max(0, ends_left - shut_in_count)
    other_count = max(1, len(face_down) - shut_in_count)
    no_doorway_chance = max(0, 1 - ends_among_others / other_count)

    estimates = {}
    for square in face_down:
        if square in shut_in:
            talisman_weight = _SURE_TALISMAN_WEIGHT if surely_has_talisman else _SHUT_IN_TALISMAN_WEIGHT
            estimate = _Estimate(talisman_weight, _SHUT_IN_DOORWAY_WEIGHT, minion_chance=0)
        elif shut_in.isdisjoint(floor[square]):
            estimate = _Estimate(_OPEN_WEIGHT, _OPEN_WEIGHT, _OPEN_MINION_CHANCE * no_doorway_chance)
        else:
            minion_chance = _GUARD_MINION_CHANCE if no_doorway_chance else 0
            estimate = _Estimate(_GUARD_WEIGHT, _GUARD_WEIGHT, minion_chance)
        if len(face_down) <= ends_left:
            estimate = estimate._replace(talisman_weight=0)
        if not ends_left:
            estimate = estimate._replace(doorway_weight=0)
        estimates[square] = estimate
    return estimates


def _promises(position: Position, estimates: dict[str, _Estimate]) -> dict[str, float]:
    """Each marker's chance of being the Talisman, a doorway towards it, or a guard before either."""
    depths = level_depths(position.layout.main_entrance, position.found.doorways)
    weights = {}
    for square, estimate in estimates.items():
        # Evil likes the far end of the citadel, so a level that is not found yet counts as deeper than all that are.
        depth = depths.get(level_of(square), len(depths))
        weights[square] = estimate.talisman_weight * (_FIRST_LEVEL_WEIGHT + depth)
    total = sum(weights.values()) or 1

    # The weight of the levels that are not found yet goes to the markers that may be doorways to them.
    unfound_weight = sum(weight for square, weight in weights.items() if level_of(square) not in depths)
    levels_with_way_on = set()
    for start, end in position.found.doorways.items():
        if depths.get(level_of(end), 0) > depths.get(level_of(start), 0):
            levels_with_way_on.add(level_of(start))
    for level in depths:
        credit = unfound_weight
        if level in levels_with_way_on:
            credit *= _SECOND_WAY_ON_WEIGHT
        doorways = [square for square in estimates if level_of(square) == level and estimates[square].doorway_weight]
        doorways_total = sum(estimates[square].doorway_weight for square in doorways)
        for square in doorways:
            weights[square] += credit * estimates[square].doorway_weight / doorways_total

    # That of a marker that is still shut in goes to its guards, since one of them must be opened first.
    floor = position.layout.floor
    for square in weights:
        if is_shut_in(floor, position.found.unopened, square):
            for guard in floor[square]:
                weights[guard] += weights[square] / len(floor[square])
    return {square: weight / total for square, weight in weights.items()}
