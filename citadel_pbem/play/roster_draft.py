"""Good's party in the making."""

from collections.abc import Sequence
from typing import Self

from msgspec import UNSET

from ..bots.strong_good import roster as strong_roster
from ..errors import Illegal
from ..rules.units import HERO_COSTS, Hero, check_roster
from ..rules.words import plain
from .stored_game import StoredGame, draft_file
from .undo import Undoable

_NAMES = "Brunhilde Osric Maud Gawain Sigrid Tancred Isolde Rowan Freya Aldous Edith Corin Hilda Percy Yrsa Wulfric"
_MOST_HEROES = 40  # what the most points can buy


class RosterDraft(Undoable[tuple[Hero, ...]]):
    def __init__(self, stored: StoredGame) -> None:
        self.terms, self.file = stored.game.terms, draft_file(stored)
        heroes = self.file.draft.heroes
        super().__init__(self._suggested() if heroes is None else heroes)

    @classmethod
    def open(cls, stored: StoredGame) -> Self:
        """Opens the game's saved party, or saves a suggested one if there is none."""
        draft = cls(stored)
        draft._save(draft.heroes)
        return draft

    @property
    def heroes(self) -> tuple[Hero, ...]:
        return self._now

    @property
    def points_left(self) -> int:
        return self.terms.good_points - sum(hero.points for hero in self.heroes)

    def fault(self) -> str:
        try:
            check_roster(self.heroes, self.terms)
        except Illegal as illegal:
            return illegal.message
        return ""

    def suggest(self) -> None:
        self._do(self._suggested())

    def add(self, points: int) -> None:
        if len(self.heroes) < _MOST_HEROES:
            self._do(_with_new(self.heroes, points))

    def remove(self, index: int) -> None:
        self._do(self.heroes[:index] + self.heroes[index + 1 :])

    def rename(self, index: int, name: str) -> None:
        self._replace(index, Hero(self.heroes[index].points, plain(name).strip("\u200e")[:40] or UNSET))

    def strengthen(self, index: int, steps: int) -> None:
        hero = self.heroes[index]
        place = min(max(HERO_COSTS.index(hero.points) + steps, 0), len(HERO_COSTS) - 1)
        self._replace(index, Hero(HERO_COSTS[place], hero.name))

    def finish(self) -> None:
        check_roster(self.heroes, self.terms)
        self.file.change(roster_done=True)

    def _replace(self, index: int, hero: Hero) -> None:
        self._do((*self.heroes[:index], hero, *self.heroes[index + 1 :]))

    def _suggested(self) -> tuple[Hero, ...]:
        return named(strong_roster(self.terms))

    def _save(self, changed: tuple[Hero, ...]) -> None:
        self.file.change(heroes=changed, roster_done=False)


def named(heroes: Sequence[Hero]) -> tuple[Hero, ...]:
    party: tuple[Hero, ...] = ()
    for hero in heroes:
        party = _with_new(party, hero.points)
    return party


def _with_new(party: Sequence[Hero], points: int) -> tuple[Hero, ...]:
    free = (name for name in _NAMES.split() if all(hero.name != name for hero in party))
    return (*party, Hero(points, next(free, UNSET)))
