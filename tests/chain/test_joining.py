"""Following a short turn back, where the chain is not as it should be."""

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from citadel_pbem.chain.form import decode_file, read_turns
from citadel_pbem.chain.joining import Links, no_copies
from citadel_pbem.chain.keys import turn_hash
from citadel_pbem.chain.verdict import check
from citadel_pbem.chain.writing import write_short_turn
from citadel_pbem.errors import Damaged
from tests.helpers.defective_files import FIND_HUMAN, IN, ZEROS
from tests.helpers.plain_citadel import played

TABLE = played(IN, None)
GAME, (FIRST, SECOND, THIRD) = TABLE.game.id, TABLE.game.turns


def joined(game, signed, links):
    return Links(links, no_copies).whole_file(decode_file(write_short_turn(game, signed)))


def test_the_start_of_a_game_may_have_arrived_or_be_held():
    assert Links([FIRST], no_copies).has_start_of(GAME)
    assert Links([], lambda game: [FIRST] * (game == GAME)).has_start_of(GAME)
    assert not Links([SECOND], no_copies).has_start_of(GAME)


@pytest.mark.parametrize(
    ("game", "arrived", "copy", "words"),
    [
        (ZEROS, [FIRST, SECOND], [], "Turn 3 is marked as game 00000000, but"),
        (GAME, [], [], f"game {GAME[:8]}, and it needs turn 2, which is missing or damaged. You have no turn"),
        (GAME, [], played(FIND_HUMAN).game.turns, "follows a different turn 2"),
    ],
    ids=["wrong game", "no copy", "other version"],
)
def test_what_a_turn_that_does_not_join_says(game, arrived, copy, words):
    with pytest.raises(Damaged, match=words):
        Links(arrived, lambda _: copy).whole_file(decode_file(write_short_turn(game, THIRD)))


@pytest.mark.parametrize(
    ("change", "kind", "code"),
    [({"terms": UNSET}, "illegal", "missing-terms"), ({"previous": ZEROS}, "damaged", "broken-chain")],
)
def test_a_faulty_turn_1_is_judged_as_in_a_whole_file(change, kind, code):
    first = TABLE.secrets["evil"].sign(replace(FIRST.turn, **change))
    game = turn_hash(first.turn)
    second = TABLE.secrets["good"].sign(replace(SECOND.turn, previous=game))
    data = joined(game, second, [first])
    assert read_turns(data) == (first, second)
    assert (check(data).kind, check(data).code) == (kind, code)


def test_a_turn_with_no_previous_follows_nothing():
    loose = TABLE.secrets["evil"].sign(replace(THIRD.turn, previous=UNSET))
    with pytest.raises(Damaged) as damage:
        joined(GAME, loose, [FIRST, SECOND])
    assert (damage.value.code, damage.value.turn) == ("broken-chain", 3)
