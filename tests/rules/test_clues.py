"""What Good is told about the face-down markers: all that the rules imply, and never more."""

from random import Random

import pytest

from citadel_pbem import bots
from citadel_pbem.rules import cards
from citadel_pbem.rules.clues import face_down_on, fewest_doorways, possible_cards
from citadel_pbem.rules.levels import LEVELS
from citadel_pbem.rules.position import Position
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.story.scoreboard import level_clue
from tests.helpers.other_terms import RACE_TERMS, SLOW_TERMS, terms_with
from tests.helpers.plain_citadel import SETUP, layout_of, setup_with


def opened(squares="", setup=SETUP, **terms):
    position = Position.start(terms_with(**terms), layout_of(setup))
    position.turn_up({square: setup.cards[square] for square in squares.split()})
    return position


@pytest.mark.parametrize(
    ("squares", "clue"),
    [
        ("", "9 face-down, and at least 4 must be doorways"),
        ("1A6 1C1", "7 face-down, and at least 3 must be doorways"),
        ("1A6 1C6 1E6", "6 face-down, and at least 1 must be a doorway"),
        ("1A6 1C6 1E6 1G6", "5 face-down"),
        ("1A6 1C6 1E6 1G6 1C1 1E1 1G1 1C3 1E3", "Nothing is face-down"),
    ],
)
def test_the_clue_counts_the_two_exits_and_two_entrances_that_a_level_must_have(squares, clue):
    assert level_clue(opened(squares), 1) == clue


def test_a_third_exit_does_not_count_towards_a_levels_entrances():
    setup = setup_with(cards.doorway("1A4", "2A4", False))
    assert fewest_doorways(opened("1A4 1A6 1E6", setup), 1) == 2


def test_once_evils_points_are_spent_the_rest_are_doorways_but_for_the_talisman():
    setup = setup_with(cards.doorway("1A4", "2A4", False) | cards.doorway("1H4", "3A4", False))
    dangers = "1C1 1E1 1G1 1E3"
    assert fewest_doorways(opened(dangers, setup, evil_points=400), 1) == 4
    assert fewest_doorways(opened(dangers, setup, evil_points=90), 1) == 6
    assert fewest_doorways(opened(f"{dangers} 1C3", setup, evil_points=90), 1) == 6


def test_what_a_marker_could_be():
    assert possible_cards(opened(), "1C1") == [cards.TALISMAN, *cards.DANGERS]
    assert cards.GREAT_MONSTER not in possible_cards(opened("1E3"), "1C1")
    assert possible_cards(opened("1E3 1C3", evil_points=80), "1C1") == [cards.PITFALL, cards.SINKHOLE, cards.HUMAN]
    assert cards.SINKHOLE not in possible_cards(opened("1G1 2G1", setup_with({"2G1": cards.SINKHOLE})), "1C1")
    assert possible_cards(opened(), "2A6") == []  # Level 2 has only the four markers that must be doorways.
    shut_in = setup_with({"1C3": None, "1H1": cards.TALISMAN, "1H2": cards.HUMAN, "1G1": cards.HUMAN})
    assert possible_cards(opened("", shut_in), "1H1") == [cards.TALISMAN]


@pytest.mark.parametrize("seed", range(6))
def test_no_clue_is_ever_wrong(seed):
    rng = Random(seed)
    terms = rng.choice([PRESETS["Classic"].terms, SLOW_TERMS, RACE_TERMS])
    setup = bots.make_setup(rng.choice(["easy", "strong"]), terms, rng)
    position = Position.start(terms, layout_of(setup))
    for square in rng.sample(sorted(setup.cards), len(setup.cards)):
        for level in LEVELS:
            doorways = sum(setup.cards[at].is_doorway for at in face_down_on(position, level))
            assert fewest_doorways(position, level) <= doorways
        card = setup.cards[square]
        assert card.is_doorway or card in possible_cards(position, square)
        position.turn_up({square: card})
