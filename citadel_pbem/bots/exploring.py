"""Which markers the strong Good player searches, and with whom."""

from collections.abc import Iterable
from random import Random

from ..rules.squares import level_of
from ..rules.units import Unit
from .hunches import Hunch
from .routes import FAR
from .squad import Gang, Squad
from .tactics import LOOK_AND_LEAVE, break_off_for

_LIKELY, _POSSIBLE = 0.5, 0.2  # chances of a minion
_NOT_WORTH_IT = 0.03  # as a share of the best marker's appeal


def explore(squad: Squad, hunches: dict[str, Hunch], hurried: bool, rng: Random) -> None:
    """The most appealing marker first. Heroes who are left over go towards it, to be at hand next turn."""
    floor, limit = squad.ground.floor, squad.ground.limit
    known = set(map(level_of, squad.position.found.gates))
    steps = {
        marker: {hero.id: squad.routes(hero).to_nearest(floor[marker]) for hero in squad.idle.values()}
        for marker in hunches
        if level_of(marker) in known
    }

    def nearest(marker: str) -> int:
        return min((steps[marker][id] for id in squad.idle), default=FAR)

    def appeal(marker: str) -> float:
        hunch, distance = hunches[marker], nearest(marker)
        turns = 1 + max(0, distance - 1) // limit + distance / limit / 4
        return (hunch.promise + 1e-6) / turns / (1 if hurried else 1 + hunch.minion)

    markers = [marker for marker in rng.sample(list(steps), len(steps)) if nearest(marker) < FAR]
    if not markers:
        return
    best = max(markers, key=appeal)
    least = _NOT_WORTH_IT * appeal(best)
    while markers and squad.idle and appeal(marker := max(markers, key=appeal)) >= least:
        markers.remove(marker)
        hunch = hunches[marker]
        wanted = max(1, (3 if hunch.minion > _LIKELY else 2 if hunch.minion > _POSSIBLE else 1) - hurried)
        able = sorted(
            (hero for hero in squad.idle.values() if steps[marker][hero.id] < FAR),
            key=lambda hero: steps[marker][hero.id],
        )
        gang, break_off = _searchers(squad, able, marker, hunch, wanted, urgent=marker == best)
        if gang:
            squad.act(gang, marker, break_off)
        elif marker == best or nearest(marker) > limit:
            for hero in ([hero for hero in able if not hero.halved] or able)[:wanted]:
                squad.head_for(hero, floor[marker])
    for hero in list(squad.idle.values()):
        squad.head_for(hero, floor[best])
    if 0 < len(squad.idle) < len(steps[best]):  # These are cut off from it, and look around where they are.
        explore(squad, {at: hunch for at, hunch in hunches.items() if at not in squad.actions}, hurried, rng)


def _searchers(
    squad: Squad, able: list[Unit], marker: str, hunch: Hunch, wanted: int, urgent: bool
) -> tuple[Gang, int]:
    """Who searches, and their break-off. The first of them takes a trap, or carries the Talisman."""
    fit, wounded = _fittest(hero for hero in able if not hero.halved), [hero for hero in able if hero.halved]
    if not hunch.minion and hunch.promise > 0.3 and (bearer := squad.gang(fit, marker)):
        return bearer[:1], 0
    if hunch.minion <= _LIKELY and (scout := squad.gang(wounded, marker)):
        return scout[:1], LOOK_AND_LEAVE
    sides, limit = squad.ground.floor[marker], squad.ground.limit
    coming = any(squad.routes(hero).to_nearest(sides) > limit for hero in fit)
    if urgent and not coming and not squad.gang(fit, marker):  # Nobody else is left, or the wounded fill its sides.
        fit, wounded = wounded, []
    gang = squad.gang(fit if hunch.minion > _POSSIBLE else fit[::-1], marker)[:wanted]
    if not gang or (len(gang) < min(wanted, 2) and not urgent):
        return [], 0
    heroes = [hero for hero, _ in gang]
    if hunch.minion > _LIKELY and squad.position.reserve():
        # A wounded hero draws the blows, and its death makes room for a fresh one.
        shielded = squad.gang(heroes + wounded, marker)[: len(gang) + 1]
        if len(shielded) > len(gang):
            return shielded[::-1], 0
    return gang[::-1], break_off_for(heroes)


def _fittest(heroes: Iterable[Unit]) -> list[Unit]:
    return sorted(heroes, key=lambda hero: (-hero.strength, -hero.wounds_left))
