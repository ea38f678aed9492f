"""Presets are the kinds of game that have a name. A preset keeps its name and terms in every release."""

from typing import NamedTuple

from .terms import DEFAULT_TERMS, TERMS, Terms, changed_terms, terms_with


class Preset(NamedTuple):
    """A `Preset` holds the terms of a named kind of game, and the words that describe it to a player."""

    terms: Terms
    meaning: str
    length: str  # as measured in docs/balance.md
    as_good: str = ""  # what it is like to play, for those that the window offers
    as_evil: str = ""


_CLASSIC = terms_with(
    good_points=350,
    evil_points=450,
    hero_move=15,
    minion_move=15,
    fight_rounds=20,
    pitfall_wounds=3,
    sinkhole_wounds=5,
    max_doorways=13,
)
_QUICK = terms_with(
    good_points=280,
    evil_points=450,
    hero_move=30,
    minion_move=30,
    fight_rounds=20,
    pitfall_wounds=6,
    sinkhole_wounds=8,
    max_doorways=12,
)

PRESETS = {
    "Classic": Preset(
        _CLASSIC,
        "The published game. A minion sleeps until a hero finds it.",
        "about 40 emails",
        as_good="Choose where to search, who leads each search, and when to break off a fight.",
        as_evil="Build the citadel, and then mostly watch: on about four turns of five you have no order to give.",
    ),
    "Hunt": Preset(
        changed_terms(_CLASSIC, good_points=370, wakes=1),
        "Classic with a house variant: Evil may wake a hidden minion each turn.",
        "about 40 emails",
        as_good="Search with a larger party, never knowing which marker will spring.",
        as_evil="Build the citadel, and then choose when to strike: you have orders to give on over half your turns.",
    ),
    "Quick": Preset(_QUICK, "A short game, with few heroes and deadly traps.", "about 25 emails"),
    "Ambush": Preset(
        changed_terms(_QUICK, good_points=380, evil_points=390, turn_limit=17, wakes=1),
        "A house variant, in which Evil may wake a hidden minion each turn.",
        "about 25 emails",
    ),
    "Standard": Preset(DEFAULT_TERMS, "The published game, at a walking pace.", "about 60 emails"),
    "Blow by blow": Preset(
        terms_with(fight_rounds=1), "Standard, with one round of a fight in each email.", "about 140 emails"
    ),
    "Race": Preset(
        terms_with(evil_points=105, hero_move=30, turn_limit=12), "Fast heroes against the clock.", "at most 26 emails"
    ),
}
# The window offers these for a new game. The others live on in commands, invitations and rematches.
OFFERED = ("Classic", "Hunt")
RELEASE_1_TERMS = [PRESETS[name].terms for name in ("Standard", "Blow by blow", "Race")]


def nearest_preset(terms: Terms) -> str:
    """Returns the name of the preset that differs in the fewest terms.

    A tie goes to one that agrees about waking, and then to Standard, whose terms are the defaults.
    """

    def distance(name: str) -> tuple[int, bool, bool]:
        preset_terms = PRESETS[name].terms
        differences = sum(getattr(terms, term) != getattr(preset_terms, term) for term in TERMS)
        differs_in_waking = bool(terms.wakes) != bool(preset_terms.wakes)
        return differences, differs_in_waking, name != "Standard"

    return min(PRESETS, key=distance)
