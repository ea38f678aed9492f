"""The form of a short turn, and following it back where the chain is not as it should be."""

import json

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from citadel_pbem.chain.form import write_short_turn, write_turns
from citadel_pbem.chain.joining import Links, no_copies
from citadel_pbem.chain.keys import turn_hash
from citadel_pbem.chain.turns import MAX_BYTES
from citadel_pbem.chain.verdict import check
from tests.helpers.defective_files import FIND_HUMAN, ZEROS, ambush, short_turn
from tests.helpers.doors import judged
from tests.helpers.plain_citadel import played

TABLE = ambush()
SHORT = short_turn(TABLE, 3)
GAME, (FIRST, SECOND, THIRD, _) = TABLE.game.id, TABLE.game.turns


def test_a_short_turn_is_one_item_of_the_file_with_the_game_id():
    entry = json.loads(TABLE.file())["turns"][2]
    assert json.loads(SHORT) == {"format": "citadel-pbem", "version": 2, "game": GAME, **entry}
    for data in (SHORT, b"\xef\xbb\xbf" + SHORT, json.dumps(json.loads(SHORT), sort_keys=True).encode()):
        assert judged(data, [FIRST, SECOND]).game.turns == [FIRST, SECOND, THIRD]


def test_a_short_turn_that_is_not_joined_is_damaged():
    verdict = check(SHORT)
    assert (verdict.kind, verdict.code) == ("damaged", "earlier-turns-missing")
    assert "only turn 3" in verdict.message


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (b'"version": 2', b'"version": 1', "wrong-form"),
        (b'"version": 2', b'"version": 4', "newer-version"),
        (b'"version": 2', b'"version": 3', "wrong-form"),
        (b'"version": 2', b'"version": 2, "turns": []', "wrong-form"),
        (b'"version": 2', b'"version": 2, "extra": 1', "wrong-form"),
        (b'"version": 2', b'"version": 2, "version": 2', "repeated-key"),
        (b"citadel-pbem", b"chess", "not-a-turn-file"),
        (b'"game": "', b'"game": "0', "wrong-form"),
        (b'"number": 3', b'"number": 1', "wrong-form"),
        (b'"number": 3', b'"number": 3.0', "wrong-form"),
        (b'"number": 3', b'"number": 3, "number": 3', "repeated-key"),
        (b'"number": 3', b'"number": 3, "comment": null', "wrong-form"),
        (b'"number": 3', b'"number": 3, "comment": "\\ud800"', "wrong-form"),
        (b'"break_off": 0', b'"break_off": -0', "wrong-form"),
        (b'"enter": []', b'"enter": ' + json.dumps(["H1"] * 201).encode(), "wrong-form"),
        (b'"enter": []', b'"enter": ' + json.dumps(["H1"] * 200_000).encode(), "wrong-form"),
        (b'"signature"', b" " * MAX_BYTES + b'"signature"', "too-large"),
        (b'"\n}', b'"', "cut-off"),
    ],
    ids=range(18),
)
def test_a_short_turn_has_the_same_rules_of_form(old, new, code):
    assert SHORT.count(old) == 1
    assert check(SHORT.replace(old, new)).code == code


def test_turn_1_is_never_short():
    assert "turn 2 or later" in check(SHORT.replace(b'"number": 3', b'"number": 1')).message


def test_the_start_of_a_game_may_have_arrived_or_be_held():
    assert Links([FIRST], no_copies).has_start_of(GAME)
    assert Links([], {GAME: [FIRST]}.get).has_start_of(GAME)
    assert not Links([SECOND], no_copies).has_start_of(GAME)


def test_a_turn_that_does_not_join_says_what_it_lacks():
    assert f"game {GAME[:8]}, and it needs turn 2, which is missing or damaged. You have no" in judged(SHORT).message
    other = played(FIND_HUMAN, wakes=2).game.turns
    assert "follows a different turn 2" in judged(SHORT, other).message
    marked_wrongly = write_turns([FIRST, SECOND]) + write_short_turn(ZEROS, THIRD)
    assert "Turn 3 is marked as game 00000000, but" in judged(marked_wrongly).message


@pytest.mark.parametrize(
    ("change", "kind", "code"),
    [({"terms": UNSET}, "illegal", "missing-terms"), ({"previous": ZEROS}, "damaged", "broken-chain")],
)
def test_a_faulty_turn_1_is_judged_as_in_a_whole_file(change, kind, code):
    first = TABLE.secrets["evil"].sign(replace(FIRST.turn, **change))
    game = turn_hash(first.turn)
    second = TABLE.secrets["good"].sign(replace(SECOND.turn, previous=game))
    verdict = judged(write_short_turn(game, second), [first])
    assert (verdict.kind, verdict.code, verdict.turn) == (kind, code, 1)


def test_a_turn_with_no_previous_follows_nothing():
    loose = TABLE.secrets["evil"].sign(replace(THIRD.turn, previous=UNSET))
    verdict = judged(write_short_turn(GAME, loose), [FIRST, SECOND])
    assert (verdict.code, verdict.turn) == ("broken-chain", 3)
