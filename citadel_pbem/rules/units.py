"""Heroes and minions, and Good's roster."""

from collections.abc import Sequence

import msgspec
from msgspec import UNSET, UnsetType

from ..errors import Illegal
from .terms import Terms
from .values import Count, Record, ShortName, Side

CHAMPION_COST = 50  # One hero may cost this, as does the great monster.
LOWEST_COST = 25
HIGHEST_ORDINARY_COST = 40
HERO_COSTS = (*range(LOWEST_COST, HIGHEST_ORDINARY_COST + 1), CHAMPION_COST)


class Hero(Record, frozen=True):
    """A hero is one line of Good's roster."""

    points: Count
    name: ShortName | UnsetType = UNSET


def side_of(unit_id: str) -> Side:
    """Heroes are H1, H2 and so on, and minions M1, M2."""
    return "good" if unit_id.startswith("H") else "evil"


def full_wounds(points: int) -> int:
    return 8 if points == CHAMPION_COST else 6


def strength_of(points: int, wounds_left: int) -> int:
    """A unit's points, halved once it has lost half of its wound points."""
    return points if wounds_left * 2 > full_wounds(points) else points // 2


class Unit(msgspec.Struct, frozen=True, gc=False):
    """A hero or a face-up minion, as it is at one moment."""

    id: str
    points: int
    wounds_left: int
    square: str = ""  # empty in reserve, and when dead
    name: str = ""

    @property
    def strength(self) -> int:
        return strength_of(self.points, self.wounds_left)

    @property
    def halved(self) -> bool:
        return self.strength < self.points

    @property
    def in_reserve(self) -> bool:
        return self.wounds_left > 0 and not self.square

    def at(self, square: str) -> "Unit":
        return Unit(self.id, self.points, self.wounds_left, square, self.name)

    def wounded(self, wounds: int) -> "Unit":
        wounds_left = max(0, self.wounds_left - wounds)
        square = self.square if wounds_left else ""
        return Unit(self.id, self.points, wounds_left, square, self.name)


def check_roster(heroes: Sequence[Hero], terms: Terms) -> None:
    if not heroes:
        raise Illegal("no-heroes", "Good's roster has no hero.")
    for number, hero in enumerate(heroes, 1):
        if hero.points not in HERO_COSTS:
            raise Illegal("hero-cost", f"H{number} costs {hero.points}, and a hero costs 25 to 40, or 50.")
    if sum(hero.points == CHAMPION_COST for hero in heroes) > 1:
        raise Illegal("too-many-champions", "Only one hero may cost 50.")
    cost = sum(hero.points for hero in heroes)
    if cost > terms.good_points:
        raise Illegal("roster-over-budget", f"Good's heroes cost {cost} points, and the limit is {terms.good_points}.")
