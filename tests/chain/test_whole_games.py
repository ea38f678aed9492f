"""Random games and random signed turns keep the invariants, and always end in a verdict."""

from collections import Counter
from random import Random

import pytest

from citadel_pbem.chain.verdict import check
from tests.helpers.random_players import check_invariants, check_signed_turn, random_decision, random_table


@pytest.mark.slow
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


@pytest.mark.slow
def test_properly_signed_random_turns_end_in_a_verdict():
    rng = Random(0)
    codes = Counter(check_signed_turn(rng.randrange) for _ in range(1500))
    assert codes["accepted"] > 50 and len(codes) > 30
