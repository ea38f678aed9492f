"""The house variant in which Evil turns up its own minions. Its cheats are among the others, in defects.py."""

import json

import pytest
from msgspec import UNSET

from citadel_pbem.chain.game import Game
from citadel_pbem.errors import Damaged, Illegal
from citadel_pbem.rules import cards
from citadel_pbem.rules.events import Moved, Searched, Woke
from citadel_pbem.rules.terms import PRESETS, TERMS, changed_terms, term_value
from citadel_pbem.rules.turn import wake
from citadel_pbem.rules.units import Unit
from tests.helpers.defective_files import FIND_GREAT, FIND_HUMAN, HOME, IN, KEYS, TAKE, WAIT, ambush
from tests.helpers.other_terms import SLOW_TERMS, terms_with
from tests.helpers.plain_citadel import orders, played, ready, setup_with


def test_no_wakes_means_version_1_with_nine_terms():
    waking = terms_with(wakes=2)
    assert (waking.version, term_value(waking, "wakes")) == (2, 2)
    assert changed_terms(waking, hero_move=3).wakes == 2
    assert changed_terms(waking, wakes=0) == SLOW_TERMS
    assert terms_with(**{name: term.default for name, term in TERMS.items()}) == PRESETS["Classic"].terms
    assert (SLOW_TERMS.version, SLOW_TERMS.wakes, term_value(SLOW_TERMS, "wakes")) == (1, UNSET, 0)
    for wakes, version, keys in ((0, 1, 9), (1, 2, 10), (3, 2, 10)):
        file = json.loads(ready(wakes=wakes).file())
        assert (file["version"], len(file["turns"][0]["turn"]["terms"])) == (version, keys)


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


def test_a_dead_minion_keeps_its_number():
    position = played(FIND_HUMAN, WAIT, wakes=1).game.position.copy()
    position.put(position.minions["M1"].wounded(6))
    assert wake(position, {"1E3": cards.GREAT_MONSTER})[1][0].minion == "M2"


def test_there_is_no_fight_on_waking_beside_a_hero():
    table = played(orders("H1", H1="1B1"), wakes=1).play(wake=["1C1"]).play(orders=WAIT)
    assert table.game.public_view().rolls == []
    assert table.game.position.minions["M1"] == Unit("M1", 25, 6, "1C1")


def test_the_marker_counts_as_opened_and_its_square_is_floor():
    table = played(IN, wakes=1).play(wake=["1C1"], orders=orders(M1="1D1 1D2 1D3 1D4"))
    assert "1C1" not in table.game.position.found.unopened
    with pytest.raises(Illegal) as refused:
        table.play(orders=orders(act={"1C1": "H1"}, H1="1B1"))
    assert refused.value.code == "nothing-to-search"
    assert table.play(orders=orders(H1="1B1 1C1")).game.position.heroes["H1"].square == "1C1"


def test_the_limit_is_for_each_turn():
    table = played(IN, wakes=1).play(wake=["1C1"]).play(orders=WAIT).play(wake=["1E3"])
    assert list(table.game.position.minions) == ["M1", "M2"]


def test_a_refused_waking_changes_nothing():
    table = played(FIND_GREAT, wakes=2)
    before = table.game.public_view()
    with pytest.raises(Illegal, match="M2 onto the unopened marker"):
        table.play(wake=["1C1"], orders=orders(M2="1D1 1E1"))
    assert table.game.public_view() == before and before.position.minions == {}


def test_evil_has_something_to_decide_whether_or_not_it_has_a_minion():
    no_minions = setup_with({"1C1": cards.PITFALL, "1E3": cards.PITFALL})
    assert played(IN).seat().due() == "reply"
    assert played(IN, wakes=1).seat().due() == "orders"
    table = played(IN, table=ready(no_minions, wakes=1))
    assert table.seat().due() == "orders"
    with pytest.raises(Illegal) as refused:
        table.play()
    assert refused.value.code == "missing-orders"
    assert played(TAKE, WAIT, HOME, wakes=1).seat().due() == "closing"


def test_good_sees_the_same_whatever_the_sleeping_minions_are():
    def seen(great_monster):
        table = played(IN, table=ready(setup_with({"1E3": great_monster}), wakes=1))
        view = table.play(wake=["1C1"], orders=orders(M1="1B1")).seat("good").view()
        position = view.position
        lengths = [len(json.dumps(entry)) for entry in json.loads(table.file())["turns"]]
        return view.cards, [it.events for it in view.chapters], position.found, position.minions, lengths

    assert seen(cards.GREAT_MONSTER) == seen(cards.HUMAN) == seen(cards.PITFALL)


def test_a_game_without_waking_refuses_it_in_a_decision_and_in_a_signed_turn():
    table = played(IN)
    with pytest.raises(Illegal, match="terms do not let Evil wake") as refused:
        table.signed(wake=["1C1"])
    assert refused.value.code == "unexpected-wake"
    pretence = Game(table.game.turns)
    pretence.terms = terms_with(wakes=1)
    table.game, honest = pretence, table.game
    with pytest.raises(Damaged) as damage:
        honest.add(table.signed(wake=["1C1"]))
    assert (damage.value.code, damage.value.turn) == ("wrong-form", 3)
