"""Where the limits of a citadel lie, and what the rules tell an editor about one that is beyond them."""

from random import Random

import pytest

from citadel_pbem import verify
from citadel_pbem.chain.verdict import check
from citadel_pbem.errors import Illegal
from citadel_pbem.maps import standard_maps
from citadel_pbem.rules import cards
from citadel_pbem.rules.cards import Card, doorway
from citadel_pbem.rules.levels import Level, checked_layout, floor_of, map_fault
from citadel_pbem.rules.setup import Setup, lacking, round_trips, setup_faults
from tests.helpers.defective_files import ARMY, BEHIND_SINKHOLES, WALLED_OFF, all_opened, sealed_table
from tests.helpers.doors import new_citadel
from tests.helpers.other_terms import SLOW_TERMS, terms_with
from tests.helpers.plain_citadel import ROOM, SETUP, orders, played, setup_with

CELLARS = next(level for level in standard_maps() if level.name == "Cellars")
CELL = Level("Cell", (".###", "####", "####", "####"))
PASSAGE = Level("Passage", ("." * 9, "#" * 9, "#" * 9, "#" * 9))
RING = Level("Ring", (".....", ".###.", ".....", "#####"))
DOOR = Card("entrance")


def rule_3(level, placed):
    faults = setup_faults(Setup((level,) * 6, None, placed), SLOW_TERMS)
    return [(fault.message.split(". Rule 3")[0], fault.squares) for fault in faults if fault.code == "out-of-reach"]


@pytest.mark.parametrize(
    ("level", "humans", "doors", "words", "squares"),
    [
        (CELLARS, "1B5 1I1", "", "The marker at 1B5 blocks the way to 1I1", "1B5 1I1"),
        (ROOM, "1A1 1B1 1A2", "", "The markers at 1B1 and 1A2 block the way to 1A1", "1B1 1A2 1A1"),
        (ROOM, "2G1 2H2 2A1", "", "The markers at 2G1 and 2H2 block the way out of a pocket at 2H1", "2G1 2H2 2H1"),
        (PASSAGE, "1A1", "1B1 1C1", "The markers at 1B1 and 1C1 block the way to 1A1", "1B1 1C1 1A1"),
        (PASSAGE, "1B1", "1H1", "The marker at 1H1 blocks the way out of a pocket at 1I1", "1H1 1I1"),
        (RING, "1A1", "1B1 1C1 1A2", "The marker at 1A2 blocks the way to 1A1", "1A2 1A1"),
        (CELL, "2A1", "", "Level 2 has no empty square", "2A1"),
    ],
)
def test_the_fewest_markers_that_block_are_named_and_marked_first(level, humans, doors, words, squares):
    placed = dict.fromkeys(humans.split(), cards.HUMAN) | dict.fromkeys(doors.split(), DOOR)
    assert rule_3(level, placed) == [(words, squares.split())]


def test_a_pocket_names_the_marker_that_seals_it_and_no_bystander():
    ((message, squares),) = rule_3(CELLARS, {"1B5": cards.TALISMAN, "1A11": cards.HUMAN, "1C2": DOOR})
    assert message.startswith("The marker at 1B5 blocks the way out of a pocket at 1A1, ")
    assert squares[0] == "1B5" and not {"1A11", "1C2"} & set(squares)


def test_taking_away_the_markers_that_block_mends_the_fault():
    rng, mended = Random(0), 0
    for level in standard_maps() * 10:
        placed = dict.fromkeys(rng.sample(list(floor_of(1, level)), 8), DOOR)
        victim = next(iter(placed))
        placed[victim] = cards.HUMAN
        if faults := rule_3(level, placed):
            blocking = {square for _, squares in faults for square in squares} - {victim}
            if not any(message.split(" block")[0].count(victim) for message, _ in faults):
                assert rule_3(level, {at: card for at, card in placed.items() if at not in blocking}) == []
                mended += 1
    assert mended > 20


def test_a_doorway_runs_both_ways_only_if_each_end_leads_to_the_other():
    both, one = doorway("1A1", "2A1", True), doorway("1A1", "2A1", False)
    ends_known = (both, one, {"1A1": both["1A1"]})
    assert [cards.runs_both_ways(ends, "1A1") for ends in ends_known] == [True, False, False]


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
    assert round_trips(Setup(SETUP.levels, None, placed)) == {}


@pytest.mark.parametrize(
    ("changes", "code", "squares", "unfinished", "words"),
    [
        ({"1H3": cards.HUMAN}, "marker-off-floor", "1H3", False, "there is none at 1H3"),
        ({"2A1": cards.TALISMAN}, "too-many-talismans", "1C3 2A1", False, "at most 1"),
        ({"1C3": None}, "no-talisman", "", True, "no Talisman"),
        ({"2A1": Card("exit")}, "broken-doorway", "2A1", True, "The doorway at 2A1 has no far end yet"),
        ({"2A1": DOOR}, "broken-doorway", "2A1", True, "No doorway leads"),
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
    placed = {"1A1": cards.HUMAN, "3B5": cards.MONSTER, "3I1": cards.PITFALL}
    faults = setup_faults(Setup((CELL, ROOM, CELLARS, ROOM, ROOM, ROOM), None, placed), SLOW_TERMS)
    assert [fault.squares for fault in faults if fault.code == "out-of-reach"] == [["1A1"], ["3B5", "3I1"]]


def test_evil_may_spend_every_point_lay_every_trap_and_doorway_and_guard_the_talisman():
    traps = {"2A1": cards.SINKHOLE, "3A1": cards.PITFALL, "4A1": cards.PITFALL}
    guarded = {"1C3": None, "2H1": cards.TALISMAN, "2G1": cards.MONSTER, "2H2": cards.HUMAN}
    assert setup_faults(setup_with(traps | guarded), terms_with(evil_points=175, max_doorways=12)) == []


@pytest.mark.parametrize(("size", "sound"), [(3, False), (4, True), (26, True), (27, False)])
def test_the_size_of_a_map(size, sound):
    for rows in (("." * size,) * 5, (".....",) * size):
        assert (map_fault(Level("Hall", rows)) is None) == sound


@pytest.mark.parametrize(("count", "sound"), [(24, False), (25, True), (120, True), (121, False)])
def test_the_number_of_markers(count, sound):
    hall = Level("Hall", ("." * 12,) * 12)
    squares = list(floor_of(2, hall))[:count]
    if sound:
        assert checked_layout([hall] * 6, "1A1", squares).markers == tuple(squares)
    else:
        with pytest.raises(Illegal, match=f"this one has {count}"):
            checked_layout([hall] * 6, "1A1", squares)


@pytest.mark.parametrize(
    ("changes", "trip", "code", "squares"),
    [
        (WALLED_OFF, 300, "doorway-walled-off", "2A5 2B6 2A6"),
        ({}, 7, "trip-too-long", "1C3 1A1"),
        (ARMY, 300, "too-many-minions-on-level", "2A1 2C1 2E1 2G1 2C3"),
    ],
)
def test_a_breach_of_rules_6_to_8_is_marked_and_signed_only_where_they_do_not_hold(cli, changes, trip, code, squares):
    setup, terms = setup_with(changes), terms_with(wakes=1, longest_trip=trip)
    (fault,) = setup_faults(setup, terms)
    assert (fault.code, list(fault.squares), fault.unfinished) == (code, squares.split(), False)
    assert new_citadel(cli, "evil", setup, "--sign-anyway", terms=terms, status=1).code == code
    assert new_citadel(cli, "evil", setup, "--sign-anyway", terms=terms_with(wakes=1)).stage == "roster"


def test_the_main_entrance_must_share_its_floor_with_the_doorways():
    cut_off = setup_with({"1G1": None, "1B1": cards.SINKHOLE, "1A2": cards.SINKHOLE})
    faults = {fault.code: list(fault.squares) for fault in setup_faults(cut_off, terms_with(longest_trip=300))}
    assert faults["doorway-walled-off"] == ["1B1", "1A2", "1A1"]


def test_a_fifth_minion_on_a_level_waits_for_the_audit():
    table = played(orders("H1"), table=sealed_table(setup_with(ARMY), longest_trip=300, wakes=3))
    table.play(wake=["2A1", "2C1", "2E1"]).play(orders=orders()).play(wake=["2G1", "2C3"])
    assert verify(table.file())["verdict"] == "valid" and len(table.game.position.minions) == 5


def test_a_long_trip_waits_for_the_audit_although_every_marker_is_opened():
    verdict = check(all_opened("searched", {"1G3": cards.TALISMAN}, longest_trip=2))
    assert verdict.kind == "valid" and not verdict.game.position.found.unopened
