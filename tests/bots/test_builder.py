"""The citadels that the program builds or fills in are legal, and keep the Talisman's secret."""

from random import Random

import pytest

from citadel_pbem import bots
from citadel_pbem.bots.builder import fill_in
from citadel_pbem.bots.building_site import BuildingSite
from citadel_pbem.bots.routes import is_shut_in, talisman_depth
from citadel_pbem.editors.setup import remove
from citadel_pbem.errors import Illegal
from citadel_pbem.maps import are_standard, sheets, standard_maps
from citadel_pbem.rules import cards
from citadel_pbem.rules.cards import talisman_square
from citadel_pbem.rules.levels import Level, empty_pieces, floor_of, floor_of_all
from citadel_pbem.rules.setup import Setup, round_trips, setup_faults
from citadel_pbem.rules.terms import PRESETS, changed_terms
from tests.helpers import talisman_guesser
from tests.helpers.other_terms import QUICK_TERMS, SLOW_TERMS, terms_with
from tests.helpers.plain_citadel import ROOM, SETUP

HUNT = PRESETS["Hunt"].terms


@pytest.mark.parametrize("skill", ["easy", "strong"])
@pytest.mark.parametrize(("points", "doorways"), [(0, 12), (400, 13), (1000, 36)])
def test_set_ups_are_legal_on_any_terms(skill, points, doorways):
    terms = terms_with(evil_points=points, max_doorways=doorways)
    setup = bots.make_setup(skill, terms, Random(points))
    assert setup_faults(setup, terms) == [] and are_standard(setup.levels)
    assert points - setup.cost < 25


@pytest.mark.parametrize("skill", ["easy", "strong"])
@pytest.mark.parametrize("changes", [{"evil_points": 1000}, {"longest_trip": 40}, {"longest_trip": 2}])
def test_set_ups_keep_rules_6_to_8(skill, changes):
    terms = changed_terms(HUNT, **changes)
    assert setup_faults(bots.make_setup(skill, terms, Random(1)), terms) == []


@pytest.mark.parametrize("two_way", [True, False])
def test_a_loose_end_of_a_doorway_keeps_its_direction_whichever_end_it_becomes(two_way):
    start = SETUP._replace(cards={"3D4": cards.Card("entrance"), "4D4": cards.Card("exit")})
    setup = fill_in(start, HUNT, Random(0), two_way_at=dict.fromkeys(start.cards, two_way))
    assert [cards.runs_both_ways(setup.cards, end) for end in start.cards] == [two_way] * 2


def test_twelve_maps_with_names_loops_and_alcoves():
    assert len(sheets()) == 6 and len({level.name for level in standard_maps()}) == 12
    assert not are_standard(standard_maps()[:6])  # Those are both faces of three sheets.
    for level in standard_maps():
        floor = floor_of(1, level)
        alcoves = [
            at for at, beside in floor.items() if len(beside) == 1 and len(empty_pieces(floor, {at, *beside})) == 1
        ]
        assert (len(level.rows[0]), len(level.rows)) == (16, 11)
        assert len(alcoves) >= 3
        assert sum(map(len, floor.values())) / 2 >= len(floor)  # more joins than a tree has


@pytest.mark.parametrize("level", standard_maps(), ids=lambda level: level.name)
def test_each_map_has_room_for_a_crowd(level):
    terms = terms_with(evil_points=1000, max_doorways=36)
    builder = BuildingSite(Setup((level,) * 6, None, {}), terms, Random(0))
    for _ in range(16):
        builder.place(1, cards.HUMAN)
    setup = fill_in(builder.setup, terms, Random(0))
    assert setup_faults(setup, terms) == []
    assert sum(square[0] == "1" for square in setup.cards) >= 20


def test_filling_in_keeps_what_is_there_and_fills_a_guarded_alcove():
    start = Setup(
        (ROOM,) * 6, "1A1", {"2G1": cards.MONSTER, "2H2": cards.HUMAN, "2A1": cards.HUMAN, "3A1": cards.Card("exit")}
    )
    setup = fill_in(start, SLOW_TERMS, Random(0))
    assert setup_faults(setup, SLOW_TERMS) == []
    assert setup.cards["2H1"] == cards.TALISMAN and setup.cards["3A1"].kind == "exit"
    assert setup.main_entrance == "1A1" and setup.cards["2G1"] == cards.MONSTER


@pytest.mark.parametrize(
    ("start", "terms", "words"),
    [
        (Setup((Level("Cell", ("####", "#..#", "####", "####")),) * 6, None, {}), SLOW_TERMS, "no room"),
        (SETUP, terms_with(evil_points=50), "cost 90 points"),
        (SETUP._replace(cards={"1H6": cards.TALISMAN}), changed_terms(HUNT, longest_trip=2), r"\d+ steps. Rule 7"),
    ],
)
def test_filling_in_says_why_it_cannot(start, terms, words):
    with pytest.raises(Illegal, match=words):
        fill_in(start, terms, Random(0))


@pytest.mark.slow
def test_winding_maps_are_filled_in_within_the_trip():
    wide = Level("Wide", ("." * 26, "." * 26, "#" * 24 + "..", "." * 26, "." * 26, ".." + "#" * 24) * 4)
    assert setup_faults(fill_in(Setup((wide,) * 6, None, {}), HUNT, Random(0)), HUNT) == []


@pytest.mark.slow
@pytest.mark.parametrize(("way", "first", "three"), [("built", 0.17, 0.4), ("filled-in", 0.25, 0.55)])
def test_the_layout_keeps_the_secret(way, first, three):
    found = talisman_guesser.rates(
        (talisman_guesser.WAYS[way](QUICK_TERMS, Random(seed)) for seed in range(250)), learn=150
    )
    assert found[0] <= first and found[1] <= three


@pytest.mark.slow
def test_the_guesser_finds_a_talisman_that_has_no_look_alikes():
    def bare(seed):
        setup = talisman_guesser.built(QUICK_TERMS, Random(seed))
        floor = floor_of_all(setup.levels)
        decoys = [
            at for at, card in setup.cards.items() if card != cards.TALISMAN and is_shut_in(floor, setup.cards, at)
        ]
        return setup._replace(cards={at: card for at, card in setup.cards.items() if at not in decoys})

    assert talisman_guesser.rates(map(bare, range(60)), learn=30)[0] > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
def test_the_talisman_is_far_in_and_mostly_guarded(name):
    setups = [bots.make_setup("strong", PRESETS[name].terms, Random(seed)) for seed in range(20)]
    guarded = 0
    for setup in setups:
        talisman = talisman_square(setup.cards)
        guarded += is_shut_in(floor_of_all(setup.levels), setup.cards, talisman)
        assert talisman[0] != setup.main_entrance[0] and not bots.talisman_stands_out(setup)
    assert guarded >= 12 and sum(round_trips(setup)[talisman_square(setup.cards)] for setup in setups) > 20 * 60


CORNER = {"2H1": cards.TALISMAN, "2G1": cards.MONSTER, "2H2": cards.MONSTER}


def test_a_lone_guarded_talisman_stands_out_until_the_rest_is_filled_in():
    start = Setup((ROOM,) * 6, None, CORNER)
    assert "shut in behind other markers, and no other marker does" in bots.talisman_stands_out(start)
    for seed in range(5):
        setup = fill_in(start, SLOW_TERMS, Random(seed))
        assert setup.cards.items() >= CORNER.items() and bots.talisman_stands_out(setup) == ""


def test_an_alcove_or_a_crowd_stands_out_too():
    levels = (standard_maps()[1],) * 6  # the Barracks
    alcoves = Setup(levels, None, {"1A1": cards.TALISMAN, "2A1": cards.HUMAN, "3A1": cards.HUMAN})
    assert "in an alcove, and only 2 other markers do." in bots.talisman_stands_out(alcoves)
    crowd = {f"1{column}3": cards.HUMAN for column in "ACEGI"} | {"1K3": cards.TALISMAN}
    assert "level 1 has far more markers" in bots.talisman_stands_out(Setup(levels, None, crowd))
    assert bots.talisman_stands_out(Setup(levels, None, {"1K3": cards.TALISMAN})) == ""
    assert bots.talisman_stands_out(Setup(levels, None, {})) == ""


@pytest.mark.slow
@pytest.mark.parametrize("terms", [QUICK_TERMS, SLOW_TERMS])
def test_any_part_of_a_citadel_can_be_filled_in_again(terms):
    for seed in range(30):
        rng = Random(seed)
        start = bots.make_setup(rng.choice(["easy", "strong"]), terms, rng)
        for square in rng.sample(sorted(start.taken), rng.randrange(len(start.taken))):
            start = remove(start, square)
        if all(fault.unfinished for fault in setup_faults(start, terms)):
            setup = fill_in(start, terms, rng)
            assert setup_faults(setup, terms) == [] and setup.cards.items() >= start.cards.items()
            assert start.main_entrance in (None, setup.main_entrance)


@pytest.mark.slow
@pytest.mark.parametrize(("start", "end"), [(1, 2), (3, 4), (5, 6)])
def test_filling_in_around_one_doorway_keeps_the_talisman_three_or_more_doorways_in(start, end):
    for seed in range(15):
        rng = Random(seed)
        levels = bots.random_levels(rng)
        floors = {number: list(floor_of(number, level)) for number, level in enumerate(levels, 1)}
        laid = {floors[6][30]: cards.TALISMAN} | cards.doorway(floors[start][50], floors[end][50], True)
        assert talisman_depth(fill_in(Setup(levels, floors[1][30], laid), HUNT, rng)) >= 3
