"""The kinds of game that have a name: their terms, and how they play between the strong players."""

import json
import re
from pathlib import Path
from statistics import median

import msgspec
import pytest

from citadel_pbem.rules.terms import PRESETS, changed_terms, nearest_preset
from citadel_pbem.rules.units import HERO_COSTS, full_wounds
from citadel_pbem.story.terms import kind_of_game
from tests.helpers.defective_files import HOME, TAKE, WAIT
from tests.helpers.game_statistics import columns, play, result_of
from tests.helpers.other_terms import QUICK_TERMS, terms_with
from tests.helpers.paths import ROOT
from tests.helpers.plain_citadel import orders, played
from tests.helpers.released_files import unpack_release

# In the order of `Terms`.
RELEASED = {
    "Classic": [350, 450, 15, 15, 20, 3, 5, 13, 100, 300],
    "Hunt": [370, 450, 15, 15, 20, 3, 5, 13, 100, 1, 300],
}


def thirty_games(name, pairing="strong/strong"):
    return [play(seed, PRESETS[name].terms, pairing) for seed in range(30)]


def total(games, part):
    return sum(getattr(game, part) for game in games)


def goods_wins(games):
    return sum(game.winner == "good" for game in games)


def test_each_preset_keeps_its_terms():
    assert {name: list(msgspec.to_builtins(preset.terms).values()) for name, preset in PRESETS.items()} == RELEASED


@pytest.mark.parametrize("name", PRESETS)
def test_the_presets_have_the_published_points_and_traps_that_spare_a_fresh_hero(name):
    terms = PRESETS[name].terms
    assert 350 <= terms.good_points <= 450 and 350 <= terms.evil_points <= 450
    for wounds in (terms.pitfall_wounds, terms.sinkhole_wounds):
        assert 2 <= wounds < min(map(full_wounds, HERO_COSTS))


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


def test_the_nearest_preset():
    for name, preset in PRESETS.items():
        assert nearest_preset(preset.terms) == name
        assert nearest_preset(changed_terms(preset.terms, good_points=777)) == name
    assert nearest_preset(terms_with(fight_rounds=5)) == "Classic"
    assert nearest_preset(changed_terms(PRESETS["Classic"].terms, wakes=1)) == "Hunt"
    assert nearest_preset(changed_terms(PRESETS["Hunt"].terms, wakes=0)) == "Classic"


@pytest.mark.parametrize(
    ("name", "frozen_game"),
    [("Standard", "orders"), ("Race", "roster"), ("Quick", "setup"), ("Blow by blow", "forfeit"), ("Ambush", "")],
)
def test_the_changelog_gives_the_terms_of_each_preset_that_has_gone(cli, monkeypatch, name, frozen_game):
    expected = unpack_release("86f3278", monkeypatch)
    draft = json.loads(Path("profile/new-game.json").read_bytes())
    row = re.search(rf"\| {name} \| `(.*)`", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"))
    cli("new", "new", "--side", "good", "--name", "G", "--terms", *row[1].split(), "--out", "t.json")
    terms = json.loads(Path("t.json").read_bytes())["turns"][0]["turn"]["terms"]
    assert terms == (expected["terms"][frozen_game] if frozen_game else draft["terms"])
