"""Good's party, while the player picks it."""

from typing import Self

from msgspec import UNSET

from ..bots.strong_good import roster as strong_roster
from ..errors import Illegal
from ..games.game import StoredGame, draft_file
from ..games.practice import with_hero_names, with_new_hero
from ..rules.units import HERO_COSTS, Hero, check_roster
from ..rules.words import plain
from .undo import Undoable

_MOST_HEROES = 40  # what the most points can buy
_LONGEST_NAME = 40  # characters


class RosterDraft(Undoable[tuple[Hero, ...]]):
    """It may break the rules until it is finished."""

    def __init__(self, stored: StoredGame) -> None:
        self.terms = stored.game.terms
        self.file = draft_file(stored)
        heroes = self.file.draft.heroes
        super().__init__(self._suggested() if heroes is None else heroes)

    @classmethod
    def open(cls, stored: StoredGame) -> Self:
        """Open the saved party, or save a suggested one."""
        draft = cls(stored)
        draft._save(draft.heroes)
        return draft

    @property
    def heroes(self) -> tuple[Hero, ...]:
        return self._value

    @property
    def points_left(self) -> int:
        return self.terms.good_points - sum(hero.points for hero in self.heroes)

    def fault(self) -> str:
        """The message of a rule that the party breaks, or "" if it is legal."""
        try:
            check_roster(self.heroes, self.terms)
        except Illegal as illegal:
            return illegal.message
        return ""

    def suggest(self) -> None:
        self._change_to(self._suggested())

    def add(self, points: int) -> None:
        if len(self.heroes) < _MOST_HEROES:
            self._change_to(with_new_hero(self.heroes, points))

    def remove(self, index: int) -> None:
        self._change_to(self.heroes[:index] + self.heroes[index + 1 :])

    def rename(self, index: int, name: str) -> None:
        """An empty name leaves the hero with none."""
        tidy_name = plain(name).strip("\N{LEFT-TO-RIGHT MARK}")[:_LONGEST_NAME]
        self._replace_hero(index, Hero(self.heroes[index].points, tidy_name or UNSET))

    def strengthen(self, index: int, steps: int) -> None:
        """Move a hero up the list of costs, or down if `steps` is negative. It stops at either end."""
        hero = self.heroes[index]
        wanted_rank = HERO_COSTS.index(hero.points) + steps
        rank = min(max(wanted_rank, 0), len(HERO_COSTS) - 1)
        self._replace_hero(index, Hero(HERO_COSTS[rank], hero.name))

    def finish(self) -> None:
        """Go on to the party's first orders. Raises Illegal if it breaks a rule."""
        check_roster(self.heroes, self.terms)
        self.file.change(roster_done=True)

    def _replace_hero(self, index: int, hero: Hero) -> None:
        self._change_to((*self.heroes[:index], hero, *self.heroes[index + 1 :]))

    def _suggested(self) -> tuple[Hero, ...]:
        return with_hero_names(strong_roster(self.terms))

    def _save(self, value: tuple[Hero, ...]) -> None:
        self.file.change(heroes=value, roster_done=False)
