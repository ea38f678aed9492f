"""The terms that the players agree on before they start, and the named kinds of game."""

from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from ..errors import Illegal
from .values import Count, Record


class Terms(Record, frozen=True):
    """The terms are the numbers that one game is played by. A game may leave out the last two."""

    good_points: Count
    evil_points: Count
    hero_move: Count
    minion_move: Count
    fight_rounds: Count
    pitfall_wounds: Count
    sinkhole_wounds: Count
    max_doorways: Count
    turn_limit: Count
    wakes: Count | UnsetType = UNSET
    longest_trip: Count | UnsetType = UNSET

    @property
    def version(self) -> Literal[1, 2, 3]:
        """The lowest version of the format that will do."""
        if self.longest_trip is not UNSET:
            return 3
        return 1 if self.wakes is UNSET else 2


class Term(NamedTuple):
    default: int  # as in Classic
    least: int
    most: int
    label: str
    meaning: str


TERMS = {
    "good_points": Term(350, 25, 1000, "Good's points", "What Good may spend on heroes."),
    "evil_points": Term(450, 0, 1000, "Evil's points", "What Evil may spend on minions and traps."),
    "hero_move": Term(15, 1, 30, "Hero's steps", "How far a hero may walk in one turn."),
    "minion_move": Term(15, 0, 30, "Minion's steps", "How far a found minion may walk. With 0 it stays put."),
    "fight_rounds": Term(20, 1, 20, "Rounds in a fight", "How long one order to fight may last."),
    "pitfall_wounds": Term(3, 1, 8, "Pitfall wounds", "What a pitfall costs the hero who finds it."),
    "sinkhole_wounds": Term(5, 1, 8, "Sinkhole wounds", "The same for a sinkhole. 8 always kills."),
    "max_doorways": Term(13, 12, 36, "Most doorways", "Doorways are free, so their number is capped."),
    "turn_limit": Term(100, 1, 2000, "Good's turns", "Evil wins when Good has had this many."),
    "wakes": Term(0, 0, 3, "Minions woken", "A house variant: how many minions Evil may turn up in one turn."),
    "longest_trip": Term(
        300, 0, 10_000, "Longest trip", "Steps to the Talisman and back. With 0, three set-up rules go."
    ),
}
_OPTIONAL = ("wakes", "longest_trip")  # A player types 0 to leave one out. A turn file never holds that 0.
DEFAULT_TERMS = Terms(**{name: term.default for name, term in TERMS.items() if name != "wakes"})


def term_value(terms: Terms, name: str) -> int:
    """A term as a player sees it: one that is left out is 0."""
    return getattr(terms, name) or 0


def changed_terms(terms: Terms, **changes: int) -> Terms:
    fields: dict[str, Any] = dict(changes)
    for name in _OPTIONAL:
        if changes.get(name) == 0:
            fields[name] = UNSET
    return msgspec.structs.replace(terms, **fields)


def check_terms(terms: Terms) -> None:
    for name, term in TERMS.items():
        value = getattr(terms, name)
        least = 1 if name in _OPTIONAL else term.least
        if value is not UNSET and not least <= value <= term.most:
            raise Illegal("term-out-of-range", f"The term {name} is {value}, and it must be {least} to {term.most}.")


class Preset(NamedTuple):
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
