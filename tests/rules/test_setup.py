"""What the rules tell an editor about a set-up: who blocks, what is lacking, and how far the Talisman lies."""

from random import Random

import pytest

from citadel_pbem.maps import standard_maps
from citadel_pbem.rules import cards
from citadel_pbem.rules.cards import Card, doorway
from citadel_pbem.rules.layout import markers_in_the_way
from citadel_pbem.rules.levels import Level, floor_of
from citadel_pbem.rules.setup import Setup, lacking, round_trips, setup_faults
from tests.helpers.defective_files import BEHIND_SINKHOLES
from tests.helpers.other_terms import SLOW_TERMS
from tests.helpers.plain_citadel import ROOM, SETUP, setup_with

CELLARS = next(level for level in standard_maps() if level.name == "Cellars")


def rule_3(level, placed):
    faults = setup_faults(Setup((level,) * 6, None, placed), SLOW_TERMS)
    return [(fault.message.split(". Rule 3")[0], fault.squares) for fault in faults if fault.code == "out-of-reach"]


def test_the_marker_that_blocks_is_named_and_marked_first():
    assert rule_3(CELLARS, {"1B5": cards.MONSTER}) == []
    placed = {"1B5": cards.MONSTER, "1I1": cards.PITFALL}
    assert rule_3(CELLARS, placed) == [("The marker at 1B5 blocks the way to 1I1", ["1B5", "1I1"])]


def test_a_pocket_names_the_marker_that_seals_it_and_no_bystander():
    ((message, squares),) = rule_3(CELLARS, {"1B5": cards.TALISMAN, "1A11": cards.HUMAN, "1C2": Card("entrance")})
    assert message.startswith("The marker at 1B5 blocks the way out of a pocket at 1A1, ")
    assert squares[0] == "1B5" and not {"1A11", "1C2"} & set(squares)


def test_markers_that_block_together_are_all_named():
    corner = dict.fromkeys(["1A1", "1B1", "1A2"], cards.HUMAN)
    assert rule_3(ROOM, corner) == [("The markers at 1B1 and 1A2 block the way to 1A1", ["1B1", "1A2", "1A1"])]
    passage = Level("Passage", ("......", "######", "######", "######"))
    in_a_row = {"1A1": cards.HUMAN, "1B1": Card("entrance"), "1C1": cards.TALISMAN}
    assert rule_3(passage, in_a_row) == [("The markers at 1B1 and 1C1 block the way to 1A1", ["1B1", "1C1", "1A1"])]


def test_the_markers_in_the_way_are_on_the_way_that_passes_fewest_however_long():
    ring = Level("Ring", (".....", ".###.", ".....", "#####"))
    placed = {"1A1": cards.HUMAN} | dict.fromkeys(["1B1", "1C1", "1A2"], Card("entrance"))
    assert rule_3(ring, placed) == [("The marker at 1A2 blocks the way to 1A1", ["1A2", "1A1"])]
    assert markers_in_the_way(floor_of(1, ring), placed, ["1A1"], ["1D1"]) == {"1A2"}


def test_a_level_with_no_empty_square():
    cell = Level("Cell", (".###", "####", "####", "####"))
    assert rule_3(cell, {"2A1": cards.HUMAN}) == [("Level 2 has no empty square", ["2A1"])]


def test_taking_away_the_markers_that_block_mends_the_fault():
    rng, mended = Random(0), 0
    for level in standard_maps() * 10:
        placed = dict.fromkeys(rng.sample(list(floor_of(1, level)), 8), Card("entrance"))
        victim = next(iter(placed))
        placed[victim] = cards.HUMAN
        if faults := rule_3(level, placed):
            blocking = {square for _, squares in faults for square in squares} - {victim}
            if not any(message.split(" block")[0].count(victim) for message, _ in faults):
                assert rule_3(level, {at: card for at, card in placed.items() if at not in blocking}) == []
                mended += 1
    assert mended > 20


def test_what_each_level_lacks():
    assert lacking(SETUP, "exit") == lacking(SETUP, "entrance") == {}
    begun = Setup(SETUP.levels, None, doorway("1A1", "2A1", True) | doorway("1B1", "3A1", False))
    assert lacking(begun, "exit") == {2: 2, 3: 2, 4: 2, 5: 2, 6: 2}
    assert lacking(begun, "entrance") == {1: 2, 2: 1, 3: 1, 4: 2, 5: 2, 6: 2}


@pytest.mark.parametrize(
    ("placed", "steps"),
    [
        ({"1C3": cards.TALISMAN}, 4 + 4),
        ({"1A2": cards.TALISMAN}, 1 + 1),
        ({"1D1": cards.TALISMAN, "1B1": cards.MONSTER}, 3 + 3),
        ({"1D1": cards.TALISMAN, "1B1": cards.SINKHOLE}, 5 + 5),
        ({"2C1": cards.TALISMAN} | doorway("1B1", "2A1", True), 4 + 4),
        ({"2C1": cards.TALISMAN} | doorway("1B1", "2A1", False) | doorway("2B3", "1A3", False), 4 + 6),
        ({"2C1": cards.TALISMAN} | doorway("1B1", "2A1", False), None),
        ({"2C1": cards.TALISMAN} | doorway("2A1", "1B1", False), None),
        ({"2C1": cards.TALISMAN, "1B1": Card("exit")}, None),
        ({"1H3": cards.TALISMAN} | doorway("1B1", "2H3", True), None),
    ],
)
def test_the_shortest_way_to_the_talisman_and_back(placed, steps):
    assert round_trips(Setup(SETUP.levels, "1A1", placed)).get(next(iter(placed))) == steps


def test_there_is_no_way_without_a_main_entrance():
    assert round_trips(SETUP)["1C3"] == 8
    assert round_trips(SETUP._replace(main_entrance=None)) == {}


@pytest.mark.parametrize(
    ("changes", "code", "squares", "unfinished", "words"),
    [
        ({"1H3": cards.HUMAN}, "marker-off-floor", "1H3", False, "there is none at 1H3"),
        ({"2A1": cards.TALISMAN}, "too-many-talismans", "1C3 2A1", False, "at most 1"),
        ({"1C3": None}, "no-talisman", "", True, "no Talisman"),
        ({"2A1": Card("exit")}, "broken-doorway", "2A1", True, "The doorway at 2A1 has no far end yet"),
        ({"2A1": Card("entrance")}, "broken-doorway", "2A1", True, "No doorway leads"),
        ({"2A1": Card("exit", to="3A1")}, "broken-doorway", "2A1", False, "no marker"),
        ({"2A1": Card("exit", to="3G6")}, "broken-doorway", "2E6 2A1 3G6", False, "share one far end"),
        ({"2A1": Card("exit", to="1C3")}, "broken-doorway", "2A1 1C3", False, "not its other end"),
        (doorway("2A1", "2H1", False), "doorway-same-level", "2A1 2H1", False, "joins two levels"),
        (BEHIND_SINKHOLES | {"1C3": None, "2A1": cards.TALISMAN}, "talisman-unreachable", "2A1", False, "Rule 4"),
        (BEHIND_SINKHOLES | doorway("3A1", "2A1", False), "hero-stranded", "2A1", False, "Rule 5"),
    ],
)
def test_a_fault_marks_its_squares_and_says_if_something_is_only_missing(changes, code, squares, unfinished, words):
    (fault,) = setup_faults(setup_with(changes), SLOW_TERMS)
    assert (fault.code, list(fault.squares), fault.unfinished) == (code, squares.split(), unfinished)
    assert words in fault.message


def test_a_set_up_just_begun_is_only_unfinished():
    faults = setup_faults(Setup(SETUP.levels, None, dict.fromkeys(["1A1", "1B1"], Card("exit"))), SLOW_TERMS)
    assert [(fault.code, fault.unfinished) for fault in faults] == [
        (code, True)
        for code in ["broken-doorway"] * 2 + ["no-main-entrance", "no-talisman", "too-few-exits", "too-few-entrances"]
    ]
    assert faults[4].message == "Each level needs two doorways out, and levels 2, 3, 4, 5 and 6 have fewer."


def test_rule_3_is_judged_on_each_levels_own_map():
    cell = Level("Cell", (".###", "####", "####", "####"))
    placed = {"1A1": cards.HUMAN, "3B5": cards.MONSTER, "3I1": cards.PITFALL}
    faults = setup_faults(Setup((cell, ROOM, CELLARS, ROOM, ROOM, ROOM), None, placed), SLOW_TERMS)
    assert [fault.squares for fault in faults if fault.code == "out-of-reach"] == [["1A1"], ["3B5", "3I1"]]


def test_a_pocket_that_reaches_every_minion_is_no_fault_and_blames_nobody():
    passage = Level("Passage", ("." * 9, "#" * 9, "#" * 9, "#" * 9))
    placed = {"1B1": cards.HUMAN, "1H1": Card("entrance")}
    assert rule_3(passage, placed) == [("The marker at 1H1 blocks the way out of a pocket at 1I1", ["1H1", "1I1"])]
