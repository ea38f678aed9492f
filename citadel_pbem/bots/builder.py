"""Making a legal citadel, from nothing or around what a player has laid."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random

from ..errors import Illegal
from ..maps import sheets
from ..rules.cards import doorway
from ..rules.levels import LEVELS, Level
from ..rules.setup import Fault, Setup, setup_faults
from ..rules.terms import Terms
from .building_site import NoRoom, Scatterer
from .planner import Planner, is_shallow
from .routes import talisman_stands_out

_FAULTS_THAT_MARKERS_MAY_MEND = ("out-of-reach", "talisman-unreachable", "hero-stranded", "trip-too-long")
_ATTEMPTS = 30  # by each way of building


def random_levels(rng: Random) -> tuple[Level, ...]:
    """One standard map from each sheet, in a random order."""
    return tuple(rng.choice(sheet) for sheet in rng.sample(sheets(), len(LEVELS)))


def fill_in(
    start: Setup, terms: Terms, rng: Random, planned: bool = True, two_way_at: Mapping[str, bool] = {}
) -> Setup:
    """A legal citadel in which every marker of `start` stays where it is. `start` may be empty.

    Unless `planned`, the new markers are scattered at random. `two_way_at` says, for loose ends of doorways, whether
    each must come out two-way or one-way. Raises `Illegal` if no attempt gives a legal citadel.
    """
    faults = setup_faults(start, terms)
    broken_rules = [fault for fault in faults if not fault.unfinished]
    beyond_mending = [fault for fault in broken_rules if fault.code not in _FAULTS_THAT_MARKERS_MAY_MEND]
    if beyond_mending:
        raise _cannot_fill_in(beyond_mending)

    more_doorways = bool(faults or talisman_stands_out(start))
    must_bury = planned and not is_shallow(start)
    second_best = []
    for attempt in _attempts(start, terms, rng, planned, more_doorways):
        setup = _with_directions(attempt, two_way_at)
        if attempt_faults := setup_faults(setup, terms):
            broken_rules += [fault for fault in attempt_faults if fault.code == "trip-too-long"]
        elif talisman_stands_out(setup) or (must_bury and is_shallow(setup)):
            second_best.append(setup)
        else:
            return setup
    if second_best:  # The player's own markers make the Talisman stand out, or keep it near.
        return min(second_best, key=lambda setup: (is_shallow(setup), bool(talisman_stands_out(setup))))
    raise _cannot_fill_in(broken_rules)


def _cannot_fill_in(faults: list[Fault]) -> Illegal:
    why = faults[0].message if faults else "There is no room for the doorways that each level needs."
    return Illegal("cannot-fill-in", f"The rest cannot be filled in. {why} Move or remove something first.")


def _with_directions(setup: Setup, two_way_at: Mapping[str, bool]) -> Setup:
    cards = dict(setup.cards)
    for square, card in setup.cards.items():
        if card.kind == "exit" and card.to:
            two_way = two_way_at.get(square, two_way_at.get(card.to))
            if two_way is not None:
                cards |= doorway(square, card.to, two_way)
    return setup._replace(cards=cards)


def _attempts(start: Setup, terms: Terms, rng: Random, planned: bool, more_doorways: bool) -> Iterator[Setup]:
    """Finished citadels, which may yet break a rule. Later ones lean on two-way doorways, which strand nobody."""
    if planned:
        for retries in range(_ATTEMPTS):
            two_way_share = max(0, retries - 14) / 10  # of the doorways that lead back: none at first, and then all
            with suppress(NoRoom):
                yield Planner(start, terms, rng).plan(two_way_share, more_doorways)

    for retries in range(_ATTEMPTS):  # Cramped maps have no room for a plan.
        two_way_share = 0.6 + retries / 40
        is_third_attempt = retries % 3 == 2  # Every third makes do with the doorways that the rules demand.
        with suppress(NoRoom):
            yield Scatterer(start, terms, rng).scatter(two_way_share, more_doorways and not is_third_attempt)
