"""The strong Good player's choice of which markers to search, and with whom."""

from random import Random

from ..rules.levels import level_of
from ..rules.units import Unit
from .hunches import Hunch
from .routes import UNREACHABLE
from .squad import (
    LOOK_AND_LEAVE,
    NEVER_BREAK_OFF,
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
