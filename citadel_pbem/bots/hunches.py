"""What Good can make of the unopened markers, from the layout and the cards seen so far."""

from typing import NamedTuple

from ..rules.cards import HUMAN, MONSTER
from ..rules.clues import points_unseen
from ..rules.position import Position
from ..rules.squares import LEVELS, level_of
from .looks import shut_in
from .routes import depths

_ENDS = 4  # of doorways on each level, at the least


class Hunch(NamedTuple):
    promise: float  # roughly the chance that a search is a step towards the Talisman
    minion: float  # roughly the chance that it wakes one


class _Odds(NamedTuple):
    talisman: float  # these two are weights, where a marker in the open has 1
    doorway: float
    minion: float


def hunches(position: Position) -> dict[str, Hunch]:
    floor, found = position.layout.floor, position.found
    depth = depths(position.layout.main_entrance, found.doorways)
    here = {level: [at for at in position.layout.markers if level_of(at) == level] for level in LEVELS}
    odds = {at: own for level in LEVELS for at, own in _odds(position, level, here[level]).items()}

    # Evil likes the far end of the citadel. What lies on levels not yet found is behind the doorways of those that are.
    promise = {at: own.talisman * (0.3 + depth.get(level_of(at), len(depth))) for at, own in odds.items()}
    in_all = sum(promise.values()) or 1
    beyond = sum(weight for at, weight in promise.items() if level_of(at) not in depth)
    led_on = {
        level_of(at) for at, end in found.doorways.items() if depth.get(level_of(end), 0) > depth.get(level_of(at), 0)
    }
    for level in depth:
        doorways = {at: odds[at].doorway for at in here[level] if at in odds and odds[at].doorway}
        for at, weight in doorways.items():
            promise[at] += beyond * (0.15 if level in led_on else 1) * weight / sum(doorways.values())
    for at in odds:
        if shut_in(floor, found.unopened, at):
            for side in floor[at]:
                promise[side] += promise[at] / len(floor[at])

    points_left = points_unseen(position)
    minions_left = points_left / MONSTER.cost if points_left >= HUMAN.cost else 0
    afford = min(1, minions_left / (sum(own.minion for own in odds.values()) or 1))
    return {at: Hunch(promise[at] / in_all, own.minion * afford) for at, own in odds.items()}


def _odds(position: Position, level: int, markers: list[str]) -> dict[str, _Odds]:
    """From one level alone: what is shut in, what stands before it, and how many doorways are still to be found."""
    floor, found = position.layout.floor, position.found
    unopened = [at for at in markers if at in found.unopened]
    inner = {at for at in markers if shut_in(floor, markers, at)}
    exactly = position.terms.max_doorways * 2 == _ENDS * len(LEVELS)
    seen = sum(at in found.gates for at in markers)
    ends = max(0 if exactly else 0.5, _ENDS - seen)
    hidden = len(inner.intersection(unopened))
    not_ends = max(0, 1 - max(0, ends - hidden) / max(1, len(unopened) - hidden))
    talisman, doorway = len(unopened) > ends, ends > 0

    def of(square: str) -> _Odds:
        if square in inner:  # With more of these than doorways to find, one is surely the Talisman.
            return _Odds(talisman * (1000 if exactly and hidden > ends else 6), doorway * 1.5, 0)
        if inner.intersection(floor[square]):
            return _Odds(talisman / 4, doorway / 4, 0.9 * bool(not_ends))
        return _Odds(talisman, doorway, 0.6 * not_ends)

    return {square: of(square) for square in unopened}
