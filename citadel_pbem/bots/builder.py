"""Building a legal citadel, from nothing or around what a player has laid."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random

from ..errors import Illegal
from ..maps import sheets
from ..rules.cards import doorway
from ..rules.levels import Level
from ..rules.setup import Setup, setup_faults
from ..rules.terms import Terms
from .looks import talisman_stands_out
from .planner import Planner
from .scatter import NoRoom, Site

_MAY_MEND = ("out-of-reach", "talisman-unreachable", "hero-stranded")


def random_levels(rng: Random) -> tuple[Level, ...]:
    return tuple(rng.choice(sheet) for sheet in rng.sample(sheets(), 6))


def fill_in(
    start: Setup, terms: Terms, rng: Random, planned: bool = True, two_way_at: Mapping[str, bool] = {}
) -> Setup:
    """Every marker of `start` stays where it is, and the board may be empty. Unplanned, the rest is scattered.

    `two_way_at` says, for loose ends of doorways, whether each must come out two-way or one-way.
    """
    faults = setup_faults(start, terms)
    stuck = [fault for fault in faults if not fault.unfinished and fault.code not in _MAY_MEND]
    more_doorways = bool(faults or talisman_stands_out(start))
    for attempt in () if stuck else _attempts(start, terms, rng, planned, more_doorways):
        setup = _with_directions(attempt, two_way_at)
        if not setup_faults(setup, terms):
            return setup
    broken = stuck or [fault for fault in faults if not fault.unfinished]
    why = broken[0].message if broken else "There is no room for the doorways that each level needs."
    raise Illegal("cannot-fill-in", f"The rest cannot be filled in. {why} Move or remove something first.")


def _with_directions(setup: Setup, two_way_at: Mapping[str, bool]) -> Setup:
    cards = dict(setup.cards)
    for square, card in setup.cards.items():
        if card.kind == "exit" and card.to:
            two_way = two_way_at.get(square, two_way_at.get(card.to))
            if two_way is not None:
                cards |= doorway(square, card.to, two_way)
    return setup._replace(cards=cards)


def _attempts(start: Setup, terms: Terms, rng: Random, planned: bool, more_doorways: bool) -> Iterator[Setup]:
    """Later tries lean on two-way doorways, which strand nobody. Cramped maps have no room for a plan."""
    for attempt in range(20 if planned else 0):
        with suppress(NoRoom):
            yield Planner(start, terms, rng).plan(max(0, attempt - 4) / 10, more_doorways)
    for attempt in range(30):
        with suppress(NoRoom):
            yield Site(start, terms, rng).scatter(0.6 + attempt / 40, more_doorways and attempt % 3 != 2)
