"""Presets are the kinds of game that have a name."""

from typing import NamedTuple

from .terms import DEFAULT_TERMS, Terms, changed_terms


class Preset(NamedTuple):
    """A `Preset` holds the terms of a named kind of game, and the words that describe it to a player."""

    terms: Terms
    meaning: str
    length: str  # as measured in docs/balance.md
    as_good: str  # what it is like to play
    as_evil: str


PRESETS = {
    "Classic": Preset(
        DEFAULT_TERMS,
        "The published game. A minion sleeps until a hero finds it.",
        "about 40 emails",
        as_good="Choose where to search, who leads each search, and when to break off a fight.",
        as_evil="Build the citadel, and then mostly watch: on about four turns of five you have no order to give.",
    ),
    "Hunt": Preset(
        changed_terms(DEFAULT_TERMS, good_points=370, wakes=1),
        "Classic with a house variant: Evil may wake a hidden minion each turn.",
        "about 40 emails",
        as_good="Search with a larger party, never knowing which marker will spring.",
        as_evil="Build the citadel, and then choose when to strike: you have orders to give on over half your turns.",
    ),
}


def nearest_preset(terms: Terms) -> str:
    return "Hunt" if terms.wakes else "Classic"
