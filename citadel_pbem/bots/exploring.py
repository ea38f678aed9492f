"""The strong Good player chooses here which markers to search, and with whom."""

from random import Random
from typing import NamedTuple

from ..rules.levels import level_of
from ..rules.units import Unit
from .hunches import Hunch
from .routes import UNREACHABLE
from .squad import (
    LOOK_AND_LEAVE,
    NEVER_BREAK_OFF,
    Gang,
    Squad,
    break_off_at_half_strength,
    levels_found,
    pull_back_wounded,
    strongest_first,
)

# Above these chances, a marker is treated as a possible minion, and as a likely one.
_MINION_POSSIBLE = 0.2
_MINION_LIKELY = 0.5

_PROMISE_WORTH_A_CARRIER = 0.3  # Above this, a safe marker goes to the hero who would best carry the Talisman.
_LEAST_PROMISE = 1e-6  # so that distance still ranks the markers that have none
_LEAST_SHARE_OF_BEST_APPEAL = 0.03  # A marker with less is not worth a search.
_WALKING_WEIGHT = 0.25  # in turns, for each full move, so that the nearer of two markers in reach is preferred


class _Search(NamedTuple):
    """A `_Search` says who would search a marker. The first of them takes a trap, or carries the Talisman."""

    gang: Gang
    break_off: int


def explore(squad: Squad, hunches: dict[str, Hunch], hurried: bool, rng: Random) -> None:
    """Orders the idle heroes to search markers, the most appealing first.

    Heroes who are left over go towards that one, to be at hand next turn. A `hurried` party takes more risks.
    """
    unclaimed = {square: hunch for square, hunch in hunches.items() if square not in squad.actions}
    explorer = _Explorer(squad, unclaimed, hurried)
    markers = explorer.reachable_markers(rng)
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
    for hero in list(squad.idle.values()):
        squad.head_for(hero, squad.ground.floor[best])
    if 0 < len(squad.idle) < idle_at_first:  # These are cut off from it, and look around where they are.
        explore(squad, hunches, hurried, rng)


class _Explorer:
    """An `_Explorer` weighs the markers on the levels that Good has found, and shares out the idle heroes."""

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

    def reachable_markers(self, rng: Random) -> list[str]:
        """Returns the markers to which some idle hero has a way, shuffled so that chance breaks ties."""
        shuffled = rng.sample(list(self.steps), len(self.steps))
        return [marker for marker in shuffled if self._distance(marker) < UNREACHABLE]

    def appeal(self, marker: str) -> float:
        """Returns the marker's promise for each turn that its search would take, less for the risk of a minion."""
        hunch = self.hunches[marker]
        distance = self._distance(marker)
        steps_per_turn = self.squad.ground.limit
        turns_to_arrive = 1 + max(0, distance - 1) // steps_per_turn
        turns = turns_to_arrive + distance / steps_per_turn * _WALKING_WEIGHT
        promise_per_turn = (hunch.promise + _LEAST_PROMISE) / turns
        if self.hurried:
            return promise_per_turn
        return promise_per_turn / (1 + hunch.minion_chance)

    def send_heroes(self, marker: str, is_best: bool) -> None:
        """Orders a search of the marker if the right heroes are in reach, or else may send some towards it."""
        squad = self.squad
        if is_best and self.hunches[marker].minion_chance > _MINION_LIKELY:
            self._make_way(marker)
        heroes = self._heroes_nearest_first(marker)
        fit = [hero for hero in heroes if not hero.halved]
        wounded = [hero for hero in heroes if hero.halved]

        search = self._lone_search(marker, fit, wounded) or self._party_search(marker, fit, wounded, is_best)
        if search:
            squad.act(search.gang, marker, search.break_off)
        elif is_best or self._distance(marker) > squad.ground.limit:
            walkers = fit or wounded
            for hero in walkers[: self._party_size(marker)]:
                squad.head_for(hero, squad.ground.floor[marker])

    def _make_way(self, marker: str) -> None:
        """Moves the wounded off the marker's sides, if they keep out a fit hero who could search it now."""
        fit = [hero for hero in self._heroes_nearest_first(marker) if not hero.halved]
        if fit and self._is_left_to_the_wounded(marker, fit):
            pull_back_wounded(self.squad, [marker])

    def _heroes_nearest_first(self, marker: str) -> list[Unit]:
        """Returns the idle heroes who have a way to the marker, the nearest first."""
        steps = self.steps[marker]
        heroes = [hero for hero in self.squad.idle.values() if steps[hero.id] < UNREACHABLE]
        return sorted(heroes, key=lambda hero: steps[hero.id])

    def _distance(self, marker: str) -> int:
        """Returns the steps to the marker of the idle hero who would search it.

        That is a fit one, unless a scout can go at once. Else the best marker could change with each step towards it.
        """
        steps = self.steps[marker]
        nearest = min((steps[hero_id] for hero_id in self.squad.idle), default=UNREACHABLE)
        if nearest <= self.squad.ground.limit and self.hunches[marker].minion_chance <= _MINION_LIKELY:
            return nearest
        fit = [steps[hero.id] for hero in self.squad.idle.values() if not hero.halved and steps[hero.id] < UNREACHABLE]
        return min(fit, default=nearest)

    def _party_size(self, marker: str) -> int:
        """Returns how many heroes should search the marker: more for a likelier minion, and one fewer in a hurry."""
        minion_chance = self.hunches[marker].minion_chance
        if minion_chance <= _MINION_POSSIBLE:
            return 1
        size = 3 if minion_chance > _MINION_LIKELY else 2
        return size - 1 if self.hurried else size

    def _lone_search(self, marker: str, fit: list[Unit], wounded: list[Unit]) -> _Search | None:
        """Returns a search by the strongest hero if the marker is safe and promising, or else by a wounded scout.

        It returns None if neither is in reach, or if a minion is too likely for a scout.
        """
        hunch = self.hunches[marker]
        if not hunch.minion_chance and hunch.promise > _PROMISE_WORTH_A_CARRIER:
            carriers = self.squad.gang(strongest_first(fit), marker)
            if carriers:
                return _Search(carriers[:1], NEVER_BREAK_OFF)
        if hunch.minion_chance <= _MINION_LIKELY:
            scouts = self.squad.gang(wounded, marker)
            if scouts:
                return _Search(scouts[:1], LOOK_AND_LEAVE)
        return None

    def _party_search(self, marker: str, fit: list[Unit], wounded: list[Unit], is_best: bool) -> _Search | None:
        """Returns a search by as many heroes as the marker calls for, or None if too few of them are in reach."""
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
            return None

        # The gang is turned round, so that the last to be chosen leads and takes any trap.
        heroes = [placement.unit for placement in gang]
        if minion_chance > _MINION_LIKELY and squad.position.reserve():
            # A wounded hero draws the blows, and its death makes room for a fresh one.
            shielded = squad.gang(heroes + wounded, marker)[: len(gang) + 1]
            if len(shielded) > len(gang):
                return _Search(shielded[::-1], NEVER_BREAK_OFF)
        return _Search(gang[::-1], break_off_at_half_strength(heroes))

    def _is_left_to_the_wounded(self, marker: str, fit: list[Unit]) -> bool:
        """Says whether waiting for a fit hero is of no use: none is left, or the nearest is here and finds no room."""
        nearest = min((self.steps[marker][hero.id] for hero in fit), default=0)
        return nearest <= self.squad.ground.limit and not self.squad.gang(fit, marker)
