"""The house variant in which Evil turns up its own minions. Its cheats are among the others, in `CHEATS`."""

import pytest
from msgspec import UNSET

from citadel_pbem.errors import Damaged, Illegal
from citadel_pbem.rules import cards
from citadel_pbem.rules.events import Moved, Searched, Woke
from citadel_pbem.rules.units import Unit
from tests.helpers.defective_files import FIND_GREAT, FIND_HUMAN, IN, KEYS, WAIT, ambush
from tests.helpers.plain_citadel import orders, played, ready, setup_with


def test_minions_are_numbered_in_the_order_of_waking_and_act_at_once():
    table = ambush()
    chapter = table.game.chapters[2]
    assert chapter.events == [
        Woke("1E3", "M1", cards.GREAT_MONSTER),
        Woke("1C1", "M2", cards.HUMAN),
        Moved("M2", "1C1", ("1B1",)),
    ]
    assert chapter.outcome[0].target == "H1"
    assert chapter.position.minions["M1"] == Unit("M1", 50, 8, "1E3")
    assert table.game.turns[2].turn.wake == (KEYS["1E3"], KEYS["1C1"])
    assert table.game.turns[2].turn.reveals is UNSET
    assert table.game.chapters[1].position.minions == {}


def test_a_minion_found_by_the_pending_search_is_numbered_first():
    table = played(FIND_HUMAN, wakes=1).play(wake=["1E3"])
    turn = table.game.turns[2].turn
    assert (turn.reveals, turn.wake, turn.orders) == ((KEYS["1C1"],), (KEYS["1E3"],), WAIT)
    assert table.game.chapters[1].outcome[0] == Searched("1C1", ("H1",), cards.HUMAN, "M1")
    assert table.game.chapters[2].events == [Woke("1E3", "M2", cards.GREAT_MONSTER)]


def test_the_marker_counts_as_opened_and_its_square_is_floor():
    table = played(IN, wakes=1).play(wake=["1C1"], orders=orders(M1="1D1 1D2 1D3 1D4"))
    assert "1C1" not in table.game.position.found.unopened
    with pytest.raises(Illegal) as refused:
        table.play(orders=orders(act={"1C1": "H1"}, H1="1B1"))
    assert refused.value.code == "nothing-to-search"
    assert table.play(orders=orders(H1="1B1 1C1")).game.position.heroes["H1"].square == "1C1"


def test_a_dead_minion_keeps_its_number_and_the_limit_is_for_each_turn():
    table = played(FIND_HUMAN, table=ready(setup_with({"2A1": cards.HUMAN}), wakes=1, fight_rounds=20))
    minions = table.play(wake=["1E3"]).play(orders=WAIT).play(wake=["2A1"]).game.position.minions
    assert {id: minion.square for id, minion in minions.items()} == {"M1": "", "M2": "1E3", "M3": "2A1"}


def test_a_refused_waking_changes_nothing():
    table = played(FIND_GREAT, wakes=2)
    before = table.game.public_view()
    with pytest.raises(Illegal, match="M2 onto the unopened marker"):
        table.play(wake=["1C1"], orders=orders(M2="1D1 1E1"))
    assert table.game.public_view() == before and before.position.minions == {}


def test_evil_has_something_to_decide_even_with_no_minion():
    table = played(IN, setup=setup_with({"1C1": cards.PITFALL, "1E3": cards.PITFALL}), wakes=1)
    assert table.seat().due() == "orders"
    with pytest.raises(Illegal, match="left out the orders"):
        table.play()


def test_a_game_without_waking_takes_no_signed_turn_with_it():
    with pytest.raises(Damaged) as damage:
        played(IN).game.add(played(IN, wakes=1).signed(wake=["1C1"]))
    assert (damage.value.code, damage.value.turn) == ("wrong-form", 3)
