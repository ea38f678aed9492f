"""What a player is shown of an order's risk, and the choices that change it: the leader and the break-off."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from citadel_pbem.editors import break_off
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.errors import Illegal
from citadel_pbem.games import signing
from citadel_pbem.games.receiving import take_in
from citadel_pbem.picture.scene import scene_of
from citadel_pbem.rules import cards
from citadel_pbem.rules.outcome import fight_odds, resolve
from citadel_pbem.rules.plan import Plan
from citadel_pbem.rules.position import Position
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.rules.units import Unit
from citadel_pbem.story.risks import preview, roll_sums
from tests.helpers.defective_files import FIND_GREAT, FIND_SINKHOLE, IN, ONE_WAY, TAKE
from tests.helpers.doors import signed
from tests.helpers.game_table import seat_profile
from tests.helpers.plain_citadel import SETUP, layout_of, orders, played, setup_with

SIDES_OF_1C3 = ("1C2", "1B3", "1D3", "1C4")
NAMES = ("Maud", "Osric", "Freya", "Rowan")


def searching(*heroes, break_off=0, found=""):
    """On Classic's terms, heroes of these points and wound points search 1C3."""
    position = Position.start(PRESETS["Classic"].terms, layout_of(SETUP))
    position.turn_up({square: SETUP.cards[square] for square in found.split()})
    for number, ((points, left), square, name) in enumerate(zip(heroes, SIDES_OF_1C3, NAMES, strict=False), 1):
        position.put(Unit(f"H{number}", points, left, square, name))
    return Plan(position, "good", orders(act={"1C3": " ".join(position.heroes)}, break_off=break_off))


def told(plan):
    return preview(plan, plan.orders.actions[0])


def draft_for(side, table, home=""):
    return OrdersDraft(take_in(seat_profile(home or side, table, side), table.file())[0].stored)


def test_a_search_leads_with_one_figure_and_keeps_the_rest():
    assert told(searching((40, 6))) == (
        "Maud searches 1·C3.",
        "If a monster, Maud dies: 48%",
        "That counts its attack in Evil's next turn.",
        [
            "If a monster, it dies: 43%, and Maud dies: 48%",
            "If a great monster, it dies: 1%, and Maud dies: 98%",
            "If a pitfall (up to 3 more): Maud has 3 left, halved",
            "If a sinkhole (up to 2 more): Maud has 1 left, halved",
        ],
    )


def test_breaking_off_is_not_called_safe_and_nor_is_a_trap_that_kills():
    plan = searching((40, 6), break_off=3)
    assert plan.odds(plan.orders.actions[0], Unit("M1", 40, 6)).loss == 0
    assert told(plan).figure == "If a monster, Maud dies: 48%"
    assert told(searching((40, 3), break_off=7)).note.endswith("A pitfall or a sinkhole would kill Maud.")


def test_a_party_is_told_when_it_would_lose_several():
    position = searching((30, 4), (30, 6), (30, 6), (30, 6), found="1E3").before
    position.put(Unit("M1", 50, 8, "1C3"))
    attack = told(Plan(position, "good", orders(act={"M1": "H1 H2 H3 H4"})))
    assert attack.figure.startswith("A hero dies: ") and attack.more[0].endswith("If one attacker dies, about 2 do.")


def test_what_has_been_found_is_no_longer_a_risk():
    lines = told(searching((50, 8), found="1E3 1E1")).more
    assert "great monster" not in " ".join(lines) and "If a pitfall (up to 2 more): Maud has 5 left" in lines


def test_a_marker_that_must_be_a_doorway_is_said_to_be_safe():
    draft = draft_for("good", played(ONE_WAY, None))
    draft.click("2E6")
    assert draft.odds() == ("H1 searches 2·E6.", "No minion or trap", "By the rules it must be a doorway.", ())


def test_sums_and_rolls_come_apart_from_the_plain_odds():
    plan = searching((40, 6))
    assert not re.search("sum|roll", str(told(plan)))
    assert "Maud at a great monster: sum 70, 11% to wound (roll 90+)" in roll_sums(plan.after, plan.orders.actions[0])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_preview_agrees_with_the_engine(seed):
    rng, fights = Random(seed), 1000
    party = [rng.choice([(25, 6), (35, 5), (40, 6), (40, 3), (50, 8)]) for _ in range(1 + seed % 4)]
    plan = searching(*party, break_off=rng.choice([0, 0, 1, 3]))
    lines = told(plan).more

    def outcome(card):
        return resolve(plan.after, "good", {"1C3": card}, lambda: rng.randint(1, 100))[0]

    def a_hero_dies(end):
        """In the fight, or when the minion then attacks the hero whom it is likeliest to kill."""
        heroes, minions = end.on_board("good"), end.on_board("evil")
        if len(heroes) < len(party) or not minions:
            return len(heroes) < len(party)
        victim = max(heroes, key=lambda hero: fight_odds(minions, hero, 20, 0).kill)
        attack = Plan(end, "evil", orders(act={victim.id: "M1"})).after
        return not resolve(attack, "evil", {}, lambda: rng.randint(1, 100))[0].heroes[victim.id].wounds_left

    for line, card in zip(lines[:2], (cards.MONSTER, cards.GREAT_MONSTER), strict=True):
        ends = [outcome(card) for _ in range(fights)]
        kill, loss = (int(number) / 100 for number in re.findall(r"(\d+)%", line))
        assert kill == pytest.approx(sum(not end.on_board("evil") for end in ends) / fights, abs=0.05)
        assert loss == pytest.approx(sum(map(a_hero_dies, ends)) / fights, abs=0.05)
    for line, card in zip(lines[-2:], cards.TRAPS, strict=True):
        leader = outcome(card).heroes["H1"]
        assert (f"Maud has {leader.wounds_left} left" if leader.wounds_left else "Maud dies") in line


def test_the_chosen_leader_takes_the_trap():
    table = played(IN, None, pitfall_wounds=3)
    draft = draft_for("good", table)
    draft.select("H1", "H2", "H4")
    draft.click("1E1")
    assert draft.action.by == ("H4", "H1", "H2") and draft.searchers() == ["H1", "H2", "H4"]
    draft.set_leader("H2")
    assert draft.odds().order.startswith("H2 leads") and "H2 has 3 left, halved" in draft.odds().more[-2]
    for leader in ("H4", "H1", "H2"):
        draft.next_leader()
        assert draft.action.by[0] == leader
    table.game = signing.sign(draft.stored, draft.decision()).game
    assert [hero.id for hero in table.play().game.position.heroes.values() if hero.halved] == ["H2"]


def test_a_hero_who_can_get_no_nearer_to_a_marker_searches_it():
    plan = Plan(played(orders("H1", H1="1A2 1A3 1A4 1A5"), None).game.position, "good").towards("H1", "1A6")
    assert (plan.orders.moves, plan.action_of("H1").search) == ((), "1A6")


def test_a_stack_shows_its_leader_on_top():
    draft = draft_for("good", played(IN, None, setup=setup_with({"1B1": cards.PITFALL, "1C1": None})))
    assert scene_of(draft.plan.after, {}).on_top == {"H4"}  # the strongest, who would lead them
    draft.select_idle()
    assert draft.marks().on_top == "H4"
    draft.click("1B1")
    draft.set_leader("H3")
    assert len(draft.plan.after.units_at("1A1")) == 5
    assert draft.marks().on_top == "H3" and scene_of(draft.plan.after, {}).on_top == {"H3"}


def test_a_break_off_starts_from_the_strong_players_and_follows_the_party():
    draft = draft_for("good", played(IN, None))
    draft.select("H4")
    draft.click("1C1")
    assert draft.action.break_off == 4  # where the champion's strength is halved
    draft.select("H1")
    draft.click("1C1")
    assert draft.action.break_off == 3
    draft.select("H1")
    draft.take_back()
    assert draft.plan.action_of("H4").break_off == 4


def test_a_wounded_scout_looks_and_leaves_and_a_minion_fights_the_carrier_to_the_end():
    scout = draft_for("good", played(FIND_SINKHOLE, None))
    scout.select("H1")
    scout.click("1E1")
    assert break_off.current_choice(scout.plan.after, scout.action, None) == "after one round (advised)"
    scout.select("H2")
    scout.click("1E1")
    assert (scout.action.by, scout.action.break_off) == (("H1", "H2"), 3)
    for target, expected in (("1C2", 0), ("1A1", 3)):
        hunter = draft_for("evil", played(TAKE, wakes=1), f"evil {target}")
        hunter.click("1C1")
        hunter.click(target)
        assert hunter.action.break_off == expected


@pytest.mark.parametrize(("minion_left", "expected"), [(8, 7), (4, 0)])
def test_a_halved_hero_is_advised_to_fight_on_only_against_a_halved_minion(minion_left, expected):
    position = searching((40, 3)).after
    position.put(Unit("M1", 50, minion_left, "1C1"))
    assert break_off.default_for(position, orders(act={"M1": "H1"}).actions[0], None) == expected


def test_a_players_own_break_off_is_remembered_until_they_take_the_advice_again():
    table = played(IN, None)
    draft = draft_for("good", table)
    draft.click("1C3")
    draft.click("1E1")
    draft.set_break_off(0)
    draft.click("1G1")
    assert [action.break_off for action in draft.plan.orders.actions] == [3, 0, 0]
    table.game = signing.sign(draft.stored, draft.decision()).game

    draft = OrdersDraft(take_in(draft.stored.profile, table.play().file())[0].stored)
    draft.select("H4")
    draft.click("1C1")
    assert draft.action.break_off == 0
    draft.set_break_off(None)
    assert draft.action.break_off == 4 and OrdersDraft(draft.stored).own_break_off is None
    draft.undo()
    assert draft.action.break_off == 0 and OrdersDraft(draft.stored).own_break_off == 0


def test_only_break_offs_that_differ_are_offered():
    plan = searching((40, 4))
    assert break_off.choices(plan.after, plan.orders.actions[0]) == {
        "at 3 wound points (advised)": None,
        "never": 0,
        "at 1 wound point": 1,
        "at 2 wound points": 2,
        "at 3 wound points": 3,
        "after one round": 7,
    }


def test_an_orders_file_with_no_break_off_still_means_never(cli):
    draft = draft_for("good", played(IN, None))
    draft.click("1C1")
    draft.set_break_off(2)
    typed = {"moves": [{"unit": "H1", "path": ["1B1"]}], "actions": [{"search": "1C1", "by": ["H1"]}]}
    Path("orders.json").write_text(json.dumps(typed))
    assert signed(cli, "good", "play", "--orders", "orders.json").position.pending[0].break_off == 0


@pytest.mark.parametrize("square", ["2A1", "2G6", "2A6", "1A6", "1E6", "1A1"])
def test_a_minion_sent_through_a_doorway_is_told_that_it_stays_on_its_level(square):
    """An empty square, a hero and a marker on another level; a face-down doorway, an open one, the Main Entrance."""
    draft = draft_for("evil", played(ONE_WAY, wakes=1))
    draft.click("1C1")
    with pytest.raises(Illegal, match="Minions stay on their level"):
        draft.click(square)


@pytest.mark.parametrize(
    ("turn", "terms", "quiet"),
    [
        (ONE_WAY, {"wakes": 1}, True),
        (IN, {"wakes": 1}, False),
        (IN, {"wakes": 1, "minion_move": 0}, True),
        (FIND_GREAT, {}, False),
    ],
    ids=["gone to another level", "a sleeper could", "a sleeper is too slow", "one that is awake could"],
)
def test_evil_knows_when_nothing_can_reach_a_hero(turn, terms, quiet):
    assert draft_for("evil", played(turn, **terms)).nothing_in_reach() == quiet
