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
    """A `Hunch` says roughly what a search of one marker would bring."""

    promise: float  # the chance that the search is a step towards the Talisman
    minion_chance: float


class _LevelClues(NamedTuple):
    """`_LevelClues` say what a level's face-down markers may hold, going by their number."""

    may_have_talisman: bool
    surely_has_talisman: bool
    may_have_doorway: bool
    no_doorway_chance: float  # for a marker that is not shut in


class _Estimate(NamedTuple):
    """An `_Estimate` says what a marker may be, judged by its own level alone."""

    talisman_weight: float
    doorway_weight: float
    minion_chance: float


def hunches(position: Position) -> dict[str, Hunch]:
    """Returns a hunch for each face-down marker, by its square."""
    estimates: dict[str, _Estimate] = {}
    for level in LEVELS:
        estimates |= _estimates_on_level(position, level)
    promises = _promises(position, estimates)
    affordable = _share_of_minions_affordable(position, estimates)
    return {
        square: Hunch(promises[square], estimate.minion_chance * affordable) for square, estimate in estimates.items()
    }


def _estimates_on_level(position: Position, level: int) -> dict[str, _Estimate]:
    """Judges each face-down marker of a level by where it lies, and by how many doorways are still to be found."""
    floor = position.layout.floor
    markers = [square for square in position.layout.markers if level_of(square) == level]
    face_down = [square for square in markers if square in position.found.unopened]
    shut_in = {square for square in markers if is_shut_in(floor, markers, square)}
    clues = _level_clues(position, markers, len(face_down), len(shut_in.intersection(face_down)))

    estimates = {}
    for square in face_down:
        is_guard = not shut_in.isdisjoint(floor[square])
        estimates[square] = _estimate(clues, shut_in=square in shut_in, is_guard=is_guard)
    return estimates


def _level_clues(position: Position, markers: list[str], face_down_count: int, shut_in_count: int) -> _LevelClues:
    """Works out what follows from counting a level's face-down markers, and those of them that are shut in."""
    ends_left = _doorway_ends_left(position, markers)
    # The shut-in markers are taken to be doorways first, and the remaining ends are spread over the others.
    ends_among_others = max(0, ends_left - shut_in_count)
    other_count = max(1, face_down_count - shut_in_count)
    return _LevelClues(
        may_have_talisman=face_down_count > ends_left,
        # With more shut-in markers than doorways to find, one of them is surely the Talisman.
        surely_has_talisman=_has_fewest_doorways(position) and shut_in_count > ends_left,
        may_have_doorway=ends_left > 0,
        no_doorway_chance=max(0, 1 - ends_among_others / other_count),
    )


def _estimate(clues: _LevelClues, shut_in: bool, is_guard: bool) -> _Estimate:
    """Judges a marker that is shut in by others, is a guard beside one that is, or else lies in the open."""
    if shut_in:
        talisman_weight = _SURE_TALISMAN_WEIGHT if clues.surely_has_talisman else _SHUT_IN_TALISMAN_WEIGHT
        estimate = _Estimate(talisman_weight, _SHUT_IN_DOORWAY_WEIGHT, minion_chance=0)
    elif is_guard:
        minion_chance = _GUARD_MINION_CHANCE if clues.no_doorway_chance else 0
        estimate = _Estimate(_GUARD_WEIGHT, _GUARD_WEIGHT, minion_chance)
    else:
        estimate = _Estimate(_OPEN_WEIGHT, _OPEN_WEIGHT, _OPEN_MINION_CHANCE * clues.no_doorway_chance)
    if not clues.may_have_talisman:
        estimate = estimate._replace(talisman_weight=0)
    if not clues.may_have_doorway:
        estimate = estimate._replace(doorway_weight=0)
    return estimate


def _has_fewest_doorways(position: Position) -> bool:
    """Says whether the terms allow only the doorways that the levels must have, so that Good can count them."""
    return position.terms.max_doorways * 2 == _FEWEST_DOORWAY_ENDS * len(LEVELS)


def _doorway_ends_left(position: Position, markers: list[str]) -> float:
    """Returns how many ends of doorways Good still expects to find among one level's markers."""
    ends_found = sum(square in position.found.gates for square in markers)
    at_least = 0 if _has_fewest_doorways(position) else _EXTRA_ENDS_EXPECTED
    return max(at_least, _FEWEST_DOORWAY_ENDS - ends_found)


def _promises(position: Position, estimates: dict[str, _Estimate]) -> dict[str, float]:
    """Returns each marker's chance of being the Talisman, a doorway towards it, or a guard before either."""
    depths = level_depths(position.layout.main_entrance, position.found.doorways)
    weights = {}
    for square, estimate in estimates.items():
        # Evil likes the far end of the citadel, so a level that is not found yet counts as deeper than all that are.
        depth = depths.get(level_of(square), len(depths))
        weights[square] = estimate.talisman_weight * (_FIRST_LEVEL_WEIGHT + depth)
    total = sum(weights.values()) or 1
    _credit_doorways(weights, position, estimates, depths)
    _credit_guards(weights, position)
    return {square: weight / total for square, weight in weights.items()}


def _credit_doorways(
    weights: dict[str, float], position: Position, estimates: dict[str, _Estimate], depths: dict[int, int]
) -> None:
    """Adds the weight of the levels that are not found yet to the markers that may be doorways to them."""
    unfound_weight = sum(weight for square, weight in weights.items() if level_of(square) not in depths)
    levels_with_way_on = _levels_with_way_on(position.found.doorways, depths)
    for level in depths:
        credit = unfound_weight
        if level in levels_with_way_on:
            credit *= _SECOND_WAY_ON_WEIGHT
        doorway_weights = {
            square: estimate.doorway_weight
            for square, estimate in estimates.items()
            if level_of(square) == level and estimate.doorway_weight
        }
        total = sum(doorway_weights.values())
        for square, doorway_weight in doorway_weights.items():
            weights[square] += credit * doorway_weight / total


def _levels_with_way_on(doorways: dict[str, str], depths: dict[int, int]) -> set[int]:
    """Returns the levels from which one of these doorways leads to a deeper level."""
    return {
        level_of(start)
        for start, end in doorways.items()
        if depths.get(level_of(end), 0) > depths.get(level_of(start), 0)
    }


def _credit_guards(weights: dict[str, float], position: Position) -> None:
    """Adds the weight of each marker that is still shut in to its guards, since one of them must be opened first."""
    floor = position.layout.floor
    for square in weights:
        if is_shut_in(floor, position.found.unopened, square):
            for guard in floor[square]:
                weights[guard] += weights[square] / len(floor[square])


def _share_of_minions_affordable(position: Position, estimates: dict[str, _Estimate]) -> float:
    """Returns what share of the minions that the estimates expect could be bought with Evil's unseen points."""
    points_left = points_unseen(position)
    if points_left < HUMAN.cost:
        return 0
    affordable = points_left / MONSTER.cost
    expected = sum(estimate.minion_chance for estimate in estimates.values()) or 1
    return min(1, affordable / expected)
