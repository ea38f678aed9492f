"""The strong Good player's estimates of the face-down markers, and its choice of which to search, and with whom."""

from random import Random
from typing import NamedTuple

from ..rules.cards import HUMAN, MONSTER
from ..rules.clues import points_unseen
from ..rules.levels import LEVELS, level_of
from ..rules.position import Position
from ..rules.setup import ENDS_OF_A_KIND
from ..rules.units import Unit
from .routes import UNREACHABLE, is_shut_in, level_depths
from .squad import (
    LOOK_AND_LEAVE,
    NEVER_BREAK_OFF,
    Squad,
    break_off_at_half_strength,
    levels_found,
    pull_back_wounded,
    strongest_first,
)

_FEWEST_DOORWAY_ENDS = 2 * ENDS_OF_A_KIND  # on each level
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


# Above these chances, a marker is treated as a possible minion, and as a likely one.
_MINION_POSSIBLE = 0.2
_MINION_LIKELY = 0.5

_PROMISE_WORTH_A_CARRIER = 0.3  # Above this, a safe marker goes to the hero who would best carry the Talisman.
_LEAST_PROMISE = 1e-6  # so that distance still ranks the markers that have none
_LEAST_SHARE_OF_BEST_APPEAL = 0.03  # A marker with less is not worth a search.
_WALKING_WEIGHT = 0.25  # in turns, for each full move, so that the nearer of two markers in reach is preferred


def explore(squad: Squad, hunches: dict[str, Hunch], hurried: bool, rng: Random) -> None:
    """Send the idle heroes to search, the most appealing marker first. A `hurried` party takes more risks."""
    unclaimed = {square: hunch for square, hunch in hunches.items() if square not in squad.actions}
    explorer = _Explorer(squad, unclaimed, hurried)
    shuffled = rng.sample(list(explorer.steps), len(explorer.steps))  # Chance breaks ties.
    markers = [marker for marker in shuffled if explorer.distance(marker) < UNREACHABLE]
    if not markers:
        return

    idle_at_first = len(squad.idle)
    best = max(markers, key=explorer.appeal)
    least_appeal = _LEAST_SHARE_OF_BEST_APPEAL * explorer.appeal(best)
    while markers and squad.idle:
        marker = max(markers, key=explorer.appeal)
        if explorer.appeal(marker) < least_appeal:
            break
        markers.remove(marker)
        explorer.send_heroes(marker, is_best=marker == best)

    for hero in list(squad.idle.values()):  # Those who are left over will be at hand next turn.
        squad.head_for(hero, squad.ground.floor[best])
    if 0 < len(squad.idle) < idle_at_first:  # These are cut off from it, and look around where they are.
        explore(squad, hunches, hurried, rng)


class _Explorer:
    def __init__(self, squad: Squad, hunches: dict[str, Hunch], hurried: bool) -> None:
        self.squad = squad
        self.hunches = hunches
        self.hurried = hurried
        self.steps: dict[str, dict[str, int]] = {}  # to stand beside a marker, by its square and then the hero's id
        levels = levels_found(squad.position)
        for marker in hunches:
            if level_of(marker) in levels:
                sides = squad.ground.floor[marker]
                self.steps[marker] = {
                    hero.id: squad.routes(hero).steps_to_nearest(sides) for hero in squad.idle.values()
                }

    def appeal(self, marker: str) -> float:
        """The marker's promise for each turn that its search would take, less for the risk of a minion."""
        hunch = self.hunches[marker]
        distance = self.distance(marker)
        steps_per_turn = self.squad.ground.limit
        turns_to_arrive = 1 + max(0, distance - 1) // steps_per_turn
        turns = turns_to_arrive + distance / steps_per_turn * _WALKING_WEIGHT
        promise_per_turn = (hunch.promise + _LEAST_PROMISE) / turns
        if self.hurried:
            return promise_per_turn
        return promise_per_turn / (1 + hunch.minion_chance)

    def send_heroes(self, marker: str, is_best: bool) -> None:
        """Order a search if the right heroes are in reach, or else perhaps send some towards the marker."""
        squad = self.squad
        fit = self._nearest_first(marker, halved=False)
        is_minion_likely = self.hunches[marker].minion_chance > _MINION_LIKELY
        if is_best and is_minion_likely and fit and self._is_left_to_the_wounded(marker, fit):
            pull_back_wounded(squad, [marker])  # They may be keeping a fit hero out.
        wounded = self._nearest_first(marker, halved=True)

        if self._search_alone(marker, fit, wounded) or self._search_as_party(marker, fit, wounded, is_best):
            return
        if is_best or self.distance(marker) > squad.ground.limit:
            walkers = fit or wounded
            for hero in walkers[: self._party_size(marker)]:
                squad.head_for(hero, squad.ground.floor[marker])

    def _nearest_first(self, marker: str, halved: bool) -> list[Unit]:
        steps = self.steps[marker]
        heroes = [hero for hero in self.squad.idle.values() if hero.halved == halved and steps[hero.id] < UNREACHABLE]
        return sorted(heroes, key=lambda hero: steps[hero.id])

    def distance(self, marker: str) -> int:
        """The steps of the idle hero who would search the marker.

        That is a fit one, unless a scout can go at once. Else the best marker could change with each step towards it.
        """
        steps = self.steps[marker]
        nearest = min((steps[hero_id] for hero_id in self.squad.idle), default=UNREACHABLE)
        if nearest <= self.squad.ground.limit and self.hunches[marker].minion_chance <= _MINION_LIKELY:
            return nearest
        fit = [steps[hero.id] for hero in self.squad.idle.values() if not hero.halved and steps[hero.id] < UNREACHABLE]
        return min(fit, default=nearest)

    def _party_size(self, marker: str) -> int:
        minion_chance = self.hunches[marker].minion_chance
        if minion_chance <= _MINION_POSSIBLE:
            return 1
        size = 3 if minion_chance > _MINION_LIKELY else 2
        return size - 1 if self.hurried else size

    def _search_alone(self, marker: str, fit: list[Unit], wounded: list[Unit]) -> bool:
        """Send the best carrier to a safe and promising marker, or else a wounded scout, and say if one went."""
        squad = self.squad
        hunch = self.hunches[marker]
        is_for_a_carrier = not hunch.minion_chance and hunch.promise > _PROMISE_WORTH_A_CARRIER
        if is_for_a_carrier and (carriers := squad.gang(strongest_first(fit), marker)):
            squad.act(carriers[:1], marker, NEVER_BREAK_OFF)
            return True
        if hunch.minion_chance <= _MINION_LIKELY and (scouts := squad.gang(wounded, marker)):
            squad.act(scouts[:1], marker, LOOK_AND_LEAVE)
            return True
        return False

    def _search_as_party(self, marker: str, fit: list[Unit], wounded: list[Unit], is_best: bool) -> bool:
        """Send as many heroes as the marker calls for, and say if enough were in reach."""
        squad = self.squad
        minion_chance = self.hunches[marker].minion_chance
        candidates = strongest_first(fit)
        if is_best and self._is_left_to_the_wounded(marker, candidates):
            candidates = wounded
            wounded = []
        if minion_chance <= _MINION_POSSIBLE:  # The strongest are kept for other markers.
            candidates = candidates[::-1]
        size = self._party_size(marker)
        gang = squad.gang(candidates, marker)[:size]
        fewest = 1 if is_best else min(size, 2)
        if len(gang) < fewest:
            return False

        heroes = [hero for hero, _ in gang]
        break_off = break_off_at_half_strength(heroes)
        if minion_chance > _MINION_LIKELY and squad.position.reserve():
            # A wounded hero draws the blows, and its death makes room for a fresh one.
            shielded = squad.gang(heroes + wounded, marker)[: len(gang) + 1]
            if len(shielded) > len(gang):
                gang = shielded
                break_off = NEVER_BREAK_OFF
        squad.act(gang[::-1], marker, break_off)  # The last to be chosen leads, and takes any trap.
        return True

    def _is_left_to_the_wounded(self, marker: str, fit: list[Unit]) -> bool:
        """It is no use waiting for a fit hero if none is left, or the nearest is here and finds no room."""
        nearest = min((self.steps[marker][hero.id] for hero in fit), default=0)
        return nearest <= self.squad.ground.limit and not self.squad.gang(fit, marker)
