"""Set-up rules 6 to 8, and what version 3 stored. Never make these fixtures again."""

import json
from pathlib import Path
from random import Random

import pytest

import citadel_pbem
from citadel_pbem import bots
from citadel_pbem.chain.verdict import check
from citadel_pbem.errors import Illegal
from citadel_pbem.rules import cards
from citadel_pbem.rules.levels import Level
from citadel_pbem.rules.setup import Setup, setup_faults
from citadel_pbem.rules.terms import PRESETS, changed_terms
from citadel_pbem.typed import write_setup
from tests.helpers.defective_files import ARMY, AT_THE_EDGE, WALLED_OFF, all_opened, sealed_table
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import SETUP, orders, played, setup_with
from tests.helpers.released_files import assert_replays_unchanged, frozen

HUNT = PRESETS["Hunt"].terms


@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, 9))
def test_each_frozen_game_has_the_same_events_positions_and_rolls(cli, number):
    assert json.loads(frozen(3)[f"games/{number:02}.json"])["version"] == 3
    assert_replays_unchanged(3, number, cli)


def test_each_frozen_conformance_file_has_the_same_verdict():
    expected = json.loads(frozen(3)["conformance/expected.json"])
    assert len(expected) == 14
    for name, verdict in expected.items():
        assert citadel_pbem.verify(frozen(3)[f"conformance/{name}"]).items() >= verdict.items(), name


@pytest.mark.parametrize(
    ("flags", "version"),
    [
        ([], 3),
        (["--preset", "hunt"], 3),
        (["--preset", "hunt", "--terms", "longest_trip=0"], 2),
        (["--terms", "longest_trip=0"], 1),
        (["--terms", "longest_trip=10000"], 3),
    ],
)
def test_the_terms_decide_the_version(cli, flags, version):
    cli("evil", "new", "--side", "evil", "--name", "E", *flags, "--out", "t.json")
    assert json.loads(Path("t.json").read_bytes())["version"] == version


@pytest.mark.parametrize("name", AT_THE_EDGE)
def test_a_set_up_at_the_edge_of_a_rule_passes_the_audit(name):
    assert citadel_pbem.verify(AT_THE_EDGE[name]()).items() >= {"verdict": "valid", "audited": True}.items()


@pytest.mark.parametrize(
    ("changes", "trip", "code", "squares"),
    [
        (WALLED_OFF, 300, "doorway-walled-off", "2A5 2B6 2A6"),
        ({}, 7, "trip-too-long", "1C3 1A1"),
        (ARMY, 300, "too-many-minions-on-level", "2A1 2C1 2E1 2G1 2C3"),
    ],
)
def test_a_breach_is_marked_and_not_signed_except_under_the_earlier_rules(cli, changes, trip, code, squares):
    setup = setup_with(changes)
    (fault,) = setup_faults(setup, changed_terms(HUNT, longest_trip=trip))
    assert (fault.code, list(fault.squares), fault.unfinished) == (code, squares.split(), False)
    Path("s.json").write_bytes(write_setup(setup))
    new = ("new", "--side", "evil", "--name", "E", "--preset", "hunt", "--setup", "s.json", "--sign-anyway")
    assert cli("evil", *new, "--terms", f"longest_trip={trip}", "--out", "t.json", status=1).code == code
    assert cli("evil", *new, "--terms", "longest_trip=0", "--out", "t.json").turns == 1


def test_the_main_entrance_must_share_its_floor_with_the_doorways():
    cut_off = setup_with({"1G1": None, "1B1": cards.SINKHOLE, "1A2": cards.SINKHOLE})
    faults = {fault.code: list(fault.squares) for fault in setup_faults(cut_off, terms_with(longest_trip=300))}
    assert faults["doorway-walled-off"] == ["1B1", "1A2", "1A1"]


def test_a_fifth_minion_on_a_level_waits_for_the_audit():
    table = played(orders("H1"), table=sealed_table(setup_with(ARMY), longest_trip=300, wakes=3))
    table.play(wake=["2A1", "2C1", "2E1"]).play(orders=orders()).play(wake=["2G1", "2C3"])
    assert citadel_pbem.verify(table.file())["verdict"] == "valid" and len(table.game.position.minions) == 5


def test_so_does_a_long_trip_when_every_marker_is_opened():
    file = all_opened("searched", {"1G3": cards.TALISMAN}, longest_trip=2)
    assert citadel_pbem.verify(file)["verdict"] == "valid"
    assert not check(file).game.position.found.unopened


@pytest.mark.parametrize("skill", ["easy", "strong"])
@pytest.mark.parametrize("changes", [{}, {"evil_points": 1000}, {"longest_trip": 40}, {"longest_trip": 2}])
def test_the_programs_own_citadels_keep_the_rules(skill, changes):
    terms = changed_terms(HUNT, **changes)
    assert setup_faults(bots.make_setup(skill, terms, Random(1)), terms) == []


@pytest.mark.slow
def test_winding_maps_are_filled_in_within_the_trip_or_refused_with_the_reason():
    wide = Level("Wide", ("." * 26, "." * 26, "#" * 24 + "..", "." * 26, "." * 26, ".." + "#" * 24) * 4)
    assert setup_faults(bots.fill_in(Setup((wide,) * 6, None, {}), HUNT, Random(0)), HUNT) == []
    start = SETUP._replace(cards={"1H6": cards.TALISMAN})
    with pytest.raises(Illegal, match=r"takes \d+ steps. Rule 7"):
        bots.fill_in(start, changed_terms(HUNT, longest_trip=2), Random(0))
