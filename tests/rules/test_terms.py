"""The terms of a game, and how the named kinds of game play between the strong players."""

from functools import cache
from statistics import median

import msgspec
import pytest

from citadel_pbem.rules.terms import PRESETS, TERMS, nearest_preset
from citadel_pbem.story.terms import kind_of_game
from tests.helpers.defective_files import HOME, TAKE, WAIT
from tests.helpers.doors import stored_json
from tests.helpers.game_statistics import columns, play, result_of
from tests.helpers.other_terms import QUICK_TERMS, terms_with
from tests.helpers.plain_citadel import orders, played

# In the order of `Terms`.
RELEASED = {
    "Classic": [350, 450, 15, 15, 20, 3, 5, 13, 100, 300],
    "Hunt": [370, 450, 15, 15, 20, 3, 5, 13, 100, 1, 300],
}


@cache
def thirty_games(name, pairing="strong/strong"):
    return [play(seed, PRESETS[name].terms, pairing) for seed in range(30)]


def total(games, part):
    return sum(getattr(game, part) for game in games)


def goods_wins(games):
    return sum(game.winner == "good" for game in games)


@pytest.mark.parametrize(
    ("flags", "version", "keys"),
    [
        ("", 3, 10),
        ("--preset hunt", 3, 11),
        ("--preset hunt --terms wakes=0", 3, 10),
        ("--preset hunt --terms longest_trip=0", 2, 10),
        ("--terms longest_trip=0", 1, 9),
        (" ".join(["--terms", *(f"{name}={term.least}" for name, term in TERMS.items())]), 1, 9),
        (" ".join(["--terms", *(f"{name}={term.most}" for name, term in TERMS.items())]), 3, 11),
    ],
)
def test_the_terms_may_reach_their_limits_and_decide_the_version(cli, flags, version, keys):
    cli("good", "new", "--side", "good", "--name", "G", *flags.split(), "--out", "t.json")
    file = stored_json("t.json")
    assert (file["version"], len(file["turns"][0]["turn"]["terms"])) == (version, keys)


def test_each_preset_keeps_its_terms():
    assert {name: list(msgspec.to_builtins(preset.terms).values()) for name, preset in PRESETS.items()} == RELEASED


def test_other_terms_are_not_called_the_published_game():
    assert "published" in kind_of_game(PRESETS["Classic"].terms)
    assert "published" not in kind_of_game(QUICK_TERMS)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "evil_is_busy"), [("Classic", False), ("Hunt", True)])
def test_a_preset_lasts_as_long_as_it_says_and_either_side_can_win(name, evil_is_busy):
    games = thirty_games(name)
    assert median(game.emails for game in games) <= 43 and 8 <= goods_wins(games) <= 22
    assert (total(games, "evil_acts") > total(games, "evil_attacks")) == evil_is_busy
    assert (total(games, "evil_acts") > 0.5 * total(games, "evil_turns")) == evil_is_busy
    assert total(games, "trap_deaths") < 0.3 * total(games, "deaths")


@pytest.mark.slow
def test_in_hunt_an_evil_who_never_acts_does_worse():
    idle = thirty_games("Hunt", "strong/idle")
    assert total(idle, "evil_empty") == total(idle, "evil_turns") > 0
    assert goods_wins(idle) > goods_wins(thirty_games("Hunt"))


def test_the_benchmark_counts_deaths_by_traps_and_the_turns_of_the_escape():
    trap = orders(act={"1E1": "H2"}, H2="1A2 1B2 1B3 1B4 1C4 1D4 1D3 1D2 1E2")
    table = played(TAKE, None, trap, None, WAIT, None, HOME, None, pitfall_wounds=6)
    cells = columns([result_of(table.game)] * 2)
    assert (cells["trap deaths"], cells["escape turns"], cells["Evil's empty turns"]) == ("100%", "3", "100%")


@pytest.mark.parametrize("name", PRESETS)
def test_the_nearest_preset_goes_by_waking(name):
    assert nearest_preset(terms_with(wakes=PRESETS[name].terms.wakes or 0)) == name
