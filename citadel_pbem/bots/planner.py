"""The strong player's citadel: a long way in, guards that must be fought, decoys and one-way detours."""

from contextlib import suppress
from itertools import pairwise
from random import Random

from ..rules.cards import GREAT_MONSTER, MONSTER, PITFALL, SINKHOLE, TALISMAN, Card, doorway
from ..rules.levels import Level
from ..rules.setup import Setup, setup_faults
from ..rules.squares import LEVELS, spread
from ..rules.terms import Terms
from .builder import Builder, NoRoom, fill_in, random_levels

_END = Card("entrance")


def planned_setup(terms: Terms, rng: Random, levels: tuple[Level, ...] = ()) -> Setup:
    start = Setup(levels or random_levels(rng), None, {})
    for _ in range(20):
        with suppress(NoRoom):
            setup = _Planner(start, terms, rng).plan()
            if not setup_faults(setup, terms):
                return fill_in(setup, terms, rng)  # spends the change
    return fill_in(start, terms, rng)  # These maps have no room for a plan.


class _Planner(Builder):
    def plan(self) -> Setup:
        rng = self.rng
        route = rng.sample(LEVELS, 6)
        way_in = self.place_main_entrance(route[0])
        vault = route[rng.choice([3, 4, 4, 5, 5])]
        self.guarded(vault, TALISMAN, [GREAT_MONSTER, MONSTER])
        self.lay_doorways(route, way_in)

        # Minions on one level can gang up, so most of the rest share a den on the way to the Talisman.
        on_the_way = route[: route.index(vault) + 1]
        den = rng.choice(on_the_way[:3])
        while self.can_buy(MONSTER):
            self.place(rng.choice([den, den, vault, rng.choice(on_the_way)]), MONSTER)
        for trap in (SINKHOLE, SINKHOLE, PITFALL, PITFALL, PITFALL):
            if self.can_buy(trap):
                self.place(rng.choice(on_the_way), trap)
        return self.setup

    def guarded(self, level: int, prize: Card, guards: list[Card], far_from: str = "") -> str:
        """Put the prize in an alcove behind a guard or, failing that, just far away."""
        floor = self.floors[level]
        alcoves = [square for square, beside in floor.items() if len(beside) == 1]
        self.rng.shuffle(alcoves)
        for guard in filter(self.can_buy, guards):
            for alcove in alcoves:
                if self.fits(pair := {alcove: prize, floor[alcove][0]: guard}):
                    self.cards.update(pair)
                    return alcove
        far = list(spread([far_from], floor.__getitem__))[len(floor) // 2 :] if far_from else None
        return self.place(level, prize, far)

    def lay_doorways(self, route: list[int], way_in: str) -> None:
        """Two-way doorways lead on, one level at a time. Every one-way doorway leads back."""
        rng = self.rng
        arrivals = {route[0]: way_in}
        # The first level needs a second Exit, and the last a second Entrance.
        for here, there in [*pairwise(route), route[:2], route[-2:]]:
            guards = [MONSTER] if rng.random() < 0.3 else []
            exit = self.guarded(here, _END, guards, arrivals[here])
            entrance = self.place(there)
            arrivals.setdefault(there, entrance)
            self.cards.update(doorway(exit, entrance, two_way=True))

        detours = [(5, 4), (5, 3), (4, 2), (3, 1), (2, 0), (1, 0)]
        if self.terms.max_doorways == 12:  # no doorway to spare: these five fill every quota
            detours = [(5, 3), (5, 0), (3, 2), (2, 0), (1, 4)]
        while len(detours) + 7 < min(self.terms.max_doorways, 24):
            late = rng.randint(1, 5)
            detours.append((late, rng.randrange(late)))
        for late, early in detours:
            decoy = [MONSTER] if rng.random() < 0.1 else []
            exit = self.guarded(route[late], _END, decoy)
            self.cards.update(doorway(exit, self.place(route[early]), two_way=False))
