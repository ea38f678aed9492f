"""A guesser learns from many citadels where the Talisman tends to lie, and then tries others.

It sees only what Good sees.
"""

from collections import Counter, defaultdict
from math import exp

from citadel_pbem.bots import make_setup
from citadel_pbem.bots.builder import fill_in, random_levels
from citadel_pbem.rules.cards import GREAT_MONSTER, TALISMAN
from citadel_pbem.rules.levels import floor_of_all, spread
from citadel_pbem.rules.setup import Setup, setup_faults
from tests.helpers.plain_citadel import layout_of


def clues(layout):
    """For each marker, all that a keen player might notice about it."""
    floor, markers, way_in = layout.floor, set(layout.markers), layout.main_entrance
    from_way_in = spread([way_in], floor.__getitem__)
    shut = {at for at in markers if markers.issuperset(floor[at])}
    crowd, nests = Counter(at[0] for at in markers), Counter(at[0] for at in shut)
    alcoves = Counter(at[0] for at in markers if len(floor[at]) == 1)
    found = {}
    for at in layout.markers:
        level, sides = at[0], floor[at]
        shape = (len(sides), sum(side in markers for side in sides))
        apart = sorted(
            abs(ord(at[1]) - ord(other[1])) + abs(int(at[2:]) - int(other[2:]))
            for other in markers
            if other[0] == level and other != at
        )
        noticed = {
            "level": level,
            "map": layout.levels[int(level) - 1].name,
            "square": (layout.levels[int(level) - 1].name, at[1:]) if at in shut else None,
            "steps from the way in": from_way_in[at] // 6 if at in from_way_in else None,
            "levels from the way in": abs(int(level) - int(way_in[0])),
            "markers on the level": crowd[level],
            "busier levels": sum(count > crowd[level] for count in crowd.values()),
            "calmer levels": sum(count < crowd[level] for count in crowd.values()),
            "shut in on the level": nests[level],
            "alcoves used on the level": alcoves[level],
            "sides of its neighbours": max(len(floor[side]) for side in sides),
            "markers beside its neighbours": sum(far in markers for side in sides for far in floor[side] if far != at),
            "guards something": any(side in shut for side in sides),
            "nearest marker": min(apart[0], 6),
            "markers near": sum(steps <= 4 for steps in apart),
            "distance from the rest": sum(apart) // len(apart) // 2,
        }
        # A clue may mean one thing for a marker that is shut in, and another in the open.
        found[at] = [("shape", shape), *((name, value, at in shut) for name, value in noticed.items())]
    return found


class Guesser:
    """A softmax over a citadel's markers, with one weight for each clue, fitted by gradient descent."""

    def __init__(self, lessons):
        self.weights = defaultdict(float)
        for rate in (0.05, 0.02, 0.005):
            for markers, talisman in lessons:
                odds = {at: exp(self.score(noticed)) for at, noticed in markers.items()}
                total = sum(odds.values())
                for at, noticed in markers.items():
                    step = rate * ((at == talisman) - odds[at] / total)
                    for clue in noticed:
                        self.weights[clue] += step

    def score(self, noticed):
        return sum(map(self.weights.__getitem__, noticed))

    def guesses(self, markers):
        return sorted(markers, key=lambda at: -self.score(markers[at]))


def rates(setups, learn):
    """The shares found at the first guess and within three, among the set-ups after the first `learn`."""
    numbers = defaultdict(lambda: len(numbers))
    cases = [
        (
            {at: [numbers[clue] for clue in noticed] for at, noticed in clues(layout_of(setup)).items()},
            next(at for at, card in setup.cards.items() if card.kind == "talisman"),
        )
        for setup in setups
    ]
    guesser = Guesser(cases[:learn])
    places = [guesser.guesses(markers).index(talisman) for markers, talisman in cases[learn:]]
    return places.count(0) / len(places), sum(place < 3 for place in places) / len(places)


def built(terms, rng):

    return make_setup("strong", terms, rng)


def filled_in(terms, rng):
    """A player lays the Talisman in any alcove with the great monster before it, and has the rest filled in."""
    levels = random_levels(rng)
    alcoves = [(at, sides[0]) for at, sides in floor_of_all(levels).items() if len(sides) == 1]
    while True:
        alcove, mouth = rng.choice(alcoves)
        start = Setup(levels, None, {alcove: TALISMAN, mouth: GREAT_MONSTER})
        if all(fault.unfinished for fault in setup_faults(start, terms)):
            return fill_in(start, terms, rng)


WAYS = {"built": built, "filled-in": filled_in}
