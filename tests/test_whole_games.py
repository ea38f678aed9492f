from collections import Counter
from random import Random
from statistics import median

import pytest

from citadel_pbem.chain.verdict import check
from citadel_pbem.rules.presets import PRESETS, nearest_preset
from citadel_pbem.rules.terms import changed_terms, terms_with
from tests.measure.balance import play
from tests.random_play import check_invariants, check_signed_turn, random_decision, random_table


def test_random_games_keep_the_invariants_and_reach_every_ending():
    endings = Counter()
    for seed in range(60):
        rng = Random(seed)
        table = random_table(rng)
        while not table.game.audit:
            foreseen = table.seat().view().chapters[-1].outcome if table.game.turns else ()
            table.play(**random_decision(table, rng))
            check_invariants(table.game)
            assert len(table.game.turns) == 1 or table.game.chapters[-2].outcome == foreseen
        replayed = check(table.file())
        assert replayed.kind == "valid"
        assert replayed.game.position.heroes == table.game.position.heroes
        endings[table.game.ending.winner, table.game.ending.how] += 1
    assert set(endings) == {
        ("good", "talisman"),
        ("good", "resigned"),
        ("evil", "no-heroes"),
        ("evil", "turn-limit"),
        ("evil", "resigned"),
    }


def test_properly_signed_random_turns_end_in_a_verdict():
    rng = Random(0)
    codes = Counter(check_signed_turn(rng.randrange) for _ in range(3000))
    assert codes["accepted"] > 50 and len(codes) > 30


@pytest.mark.parametrize("name", ["Quick", "Ambush"])
def test_the_short_presets_are_short_and_either_side_can_win(name):
    emails, winners, _, turns, attacks, acts, *_ = zip(
        *(play(seed, PRESETS[name].terms, "strong/strong") for seed in range(30)), strict=True
    )
    assert median(emails) <= 28 and 8 <= winners.count("good") <= 22
    assert (sum(acts) > sum(attacks)) == (sum(acts) > 0.55 * sum(turns)) == (name == "Ambush")


def test_the_nearest_preset():
    for name, preset in PRESETS.items():
        assert nearest_preset(preset.terms) == name
        assert nearest_preset(changed_terms(preset.terms, good_points=777)) == name
    assert nearest_preset(terms_with(fight_rounds=5)) == "Standard"
