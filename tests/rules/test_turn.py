"""What legal orders do, with given dice. The frozen games hold the common cases too."""

from random import Random

import pytest

from citadel_pbem.errors import Illegal
from citadel_pbem.rules import cards
from citadel_pbem.rules.events import (
    Attacked,
    Blow,
    BrokeOff,
    DroppedTalisman,
    Ended,
    Entered,
    Hurt,
    Moved,
    NobodyHurt,
    TookTalisman,
)
from citadel_pbem.rules.movement import Ground, way_home
from citadel_pbem.rules.outcome import chance_to_wound, fight_odds, resolve
from citadel_pbem.rules.position import Found, Position
from citadel_pbem.rules.turn import give_orders
from citadel_pbem.rules.units import Hero, Unit
from tests.helpers.defective_files import FALL_ALONE, HOME, IN, ONE_WAY, TAKE, WAIT
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import CARDS, SETUP, layout_of, orders, played, setup_with

BESIDE_2D3 = ("2C3", "2E3", "2D2", "2D4")


def board(*units, **terms):
    position = Position.start(terms_with(**terms), layout_of(SETUP))
    for unit in units:
        position.put(unit)
    return position


def act(position, side, given, rolls=()):
    position, _ = give_orders(position, side, given)
    opened = {square: CARDS[square] for action in given.actions if (square := action.search)}
    opened |= {card.to: CARDS[card.to] for card in opened.values() if card.to}
    return resolve(position, side, opened, iter(rolls).__next__)


def fight(heroes, minion, rolls, break_off=0, **terms):
    units = [Unit(f"H{n}", *hero, BESIDE_2D3[n - 1]) for n, hero in enumerate(heroes, 1)]
    position = board(*units, Unit("M1", *minion, "2D3"), **terms)
    given = orders(act={"M1": " ".join(unit.id for unit in units)}, break_off=break_off)
    return act(position, "good", given, rolls)


def test_every_roll_of_a_blow_follows_the_published_formula():
    def states(costs):
        """Points and wound points, with the strength that the rules give them."""
        for points in costs:
            full = 8 if points == 50 else 6
            yield from (((points, full // 2 + 1), points), ((points, full // 2), points // 2))

    for hero, hero_strength in states([25, 33, 40, 50]):
        for minion, minion_strength in states([25, 35, 40, 50]):
            position = board(Unit("H1", *hero, "2C3"), Unit("M1", *minion, "2D3"), fight_rounds=1)
            for side, striker, target, total in (
                ("good", "H1", "M1", 60 + minion_strength - hero_strength),
                ("evil", "M1", "H1", 60 + hero_strength - minion_strength),
            ):
                ordered, _ = give_orders(position, side, orders(act={target: striker}))
                for roll in range(1, 101):
                    after, _ = resolve(ordered, side, {}, iter([roll, 1]).__next__)
                    wounds = sum(roll - total >= step for step in (20, 40, 60, 80))
                    assert after.unit(target).wounds_left == max(0, position.unit(target).wounds_left - wounds)


@pytest.mark.parametrize(
    ("heroes", "minion", "rolls", "break_off", "blows"),
    [
        ([(40, 6), (40, 6)], (25, 1), [100], 0, "H1>M1"),
        ([(40, 6), (40, 5), (40, 5)], (40, 6), [1] * 8, 0, "H1>M1 H2>M1 H3>M1 M1>H2 " * 2),
        ([(40, 2), (40, 6)], (40, 6), [1] * 5, 2, "H1>M1 H2>M1 M1>H1 H2>M1 M1>H2"),
        ([(40, 6)], (40, 6), [1, 1], 6, "H1>M1 M1>H1"),
    ],
    ids=["a death ends it", "the weakest and then the earliest is struck", "one breaks off", "all break off"],
)
def test_who_strikes_whom_in_two_rounds(heroes, minion, rolls, break_off, blows):
    _, events = fight(heroes, minion, rolls, break_off, fight_rounds=2)
    assert [f"{event.striker}>{event.target}" for event in events if isinstance(event, Blow)] == blows.split()


@pytest.mark.parametrize(
    ("hero", "rolls", "told"),
    [
        ((40, 1), [1, 1], [BrokeOff("H1"), NobodyHurt()]),
        ((40, 4), [1, 80, 1, 1], [Hurt("H1", 1, 3, True)]),
        ((40, 3), [100, 80], [BrokeOff("H1"), Hurt("H1", 2, 1, False), Hurt("M1", 1, 5, False)]),
        ((40, 1), [1, 100], [Hurt("H1", 1, 0, False), Ended("evil", "no-heroes")]),
    ],
)
def test_a_fight_tells_each_loss_once_and_who_broke_off(hero, rolls, told):
    _, events = fight([hero], (40, 6), rolls, break_off=1, fight_rounds=2)
    assert [event for event in events if not isinstance(event, Blow)] == [Attacked("M1", ("H1",), 1), *told]


@pytest.mark.slow
def test_the_odds_match_real_fights():
    assert chance_to_wound(25, 50) == 0
    heroes, minion, rng = [(40, 5), (30, 6)], (40, 6), Random(1)
    odds = fight_odds([Unit("H", *hero) for hero in heroes], Unit("M", *minion), 10, 1)
    ends = [fight(heroes, minion, iter(lambda: rng.randint(1, 100), 0), 1)[0] for _ in range(4000)]
    assert odds.kill == pytest.approx(sum(not it.minions["M1"].square for it in ends) / 4000, abs=0.025)
    assert odds.loss == pytest.approx(sum(len(it.on_board("good")) < 2 for it in ends) / 4000, abs=0.02)
    assert odds.deaths == pytest.approx(sum(2 - len(it.on_board("good")) for it in ends) / 4000, abs=0.03)
    assert odds.wounds_dealt == pytest.approx(sum(6 - it.minions["M1"].wounds_left for it in ends) / 4000, abs=0.1)


def test_a_far_end_that_was_opened_before_is_not_revealed_again():
    back = orders(act={"2E6": "H1"}, H1="2F6")
    table = played(ONE_WAY, None, back, None, orders(act={"3E6": "H1"}, H1="3F6"), None)
    assert [reveal.square for reveal in table.game.turns[2].turn.reveals] == ["1E6", "2G6"]
    first = orders(
        "H1 H2", {"1G6": "H1", "1C6": "H2"}, H1="1A2 1A3 1A4 1A5 1B5 1C5 1D5 1E5 1F5 1G5", H2="1A2 1A3 1A4 1A5 1B5 1B6"
    )
    table = played(first, None, orders(act={"6E6": "H2"}, H2="6A5 6B5 6C5 6D5 6E5"), None)
    assert [reveal.square for reveal in table.game.turns[-1].turn.reveals] == ["6E6"]
    assert table.game.position.heroes["H2"].square == "1G6"


def test_searching_both_ends_in_one_turn_takes_both_through():
    position = board(Unit("H1", 40, 6, "1A5"), Unit("H2", 40, 6, "2C5"))
    position, _ = act(position, "good", orders(act={"1A6": "H1", "2C6": "H2"}))
    assert [hero.square for hero in position.heroes.values()] == ["2C6", "1A6"]


def test_a_dead_carrier_drops_the_talisman_for_the_lowest_hero_there():
    units = [Unit(f"H{n}", 40, wounds, "2C6") for n, wounds in ((1, 1), (2, 6), (3, 6))]
    position = board(*units, Unit("M1", 40, 6, "2C5"))
    position.found, position.carrier = Found.of(position.layout, {at: CARDS[at] for at in ("1A6", "2C6")}), "H1"
    assert way_home(position) == ("2C6", "1A6", "1A5", "1A4", "1A3", "1A2", "1A1")
    assert act(position, "evil", orders(act={"H1": "M1"}), [100])[0].carrier == "H2"


def test_the_talisman_is_taken_by_stopping_on_it_and_never_by_a_minion():
    position = board(Unit("H1", 40, 6, "2A1"), Unit("M1", 40, 6, "2D3"))
    position.dropped_at = "2C1"
    assert give_orders(position, "good", orders(H1="2B1 2C1 2D1"))[0].carrier == ""
    assert give_orders(position, "good", orders(H1="2B1 2C1"))[0].carrier == "H1"
    assert give_orders(position, "evil", orders(M1="2D2 2D1 2C1"))[0].dropped_at == "2C1"


def test_only_a_dead_carrier_drops_the_talisman():
    def struck(hero, wounds_left):
        position = board(Unit("H1", 40, wounds_left, "2C3", "Kim"), Unit("H2", 40, 1, "2E3"), Unit("M1", 40, 6, "2D3"))
        position.terms, position.carrier = terms_with(fight_rounds=1), "H1"
        return act(position, "evil", orders(act={hero: "M1"}), [100, 1])

    hurt, _ = struck("H1", 6)
    assert (hurt.carrier, hurt.heroes["H1"]) == ("H1", Unit("H1", 40, 4, "2C3", "Kim"))
    assert struck("H2", 6)[0].carrier == "H1"
    position, events = struck("H1", 1)
    assert (position.carrier, position.dropped_at, events[-1]) == ("", "2C3", DroppedTalisman("2C3"))
    assert way_home(position) == ()


AT_THE_DOOR = setup_with({"1C3": None, "1A2": cards.TALISMAN})


@pytest.mark.parametrize(
    ("turns", "options", "ending"),
    [
        ([TAKE, None, HOME], {}, ("good", "talisman")),
        ([TAKE, None, orders(H1="1B2 1B1 1A1 1A2")], {}, None),
        ([TAKE, None, HOME, None], {"turn_limit": 2}, ("good", "talisman")),
        ([orders("H1", {"1A2": "H1"}), None], {"setup": AT_THE_DOOR, "turn_limit": 1}, ("good", "talisman")),
        ([IN, None, WAIT], {"turn_limit": 2}, None),
        ([IN, None, WAIT, None], {"turn_limit": 2}, ("evil", "turn-limit")),
        ([FALL_ALONE, None], {"sinkhole_wounds": 8, "heroes": [Hero(25)]}, ("evil", "no-heroes")),
        ([FALL_ALONE, None], {"sinkhole_wounds": 8}, None),
    ],
)
def test_a_game_ends_once_and_only_when_it_is_decided(turns, options, ending):
    chapters = played(*turns, **options).game.chapters
    ends = [event for chapter in chapters for event in (*chapter.events, *chapter.outcome) if isinstance(event, Ended)]
    assert ends == ([Ended(*ending)] if ending else [])


def test_five_heroes_may_be_inside_and_take_every_step_and_break_off_at_7():
    given = orders("H4 H5", {"1C1": "H1"}, 7, H1="1A2 1A3 " * 3 + "1A2 1B2 1C2")
    position = played(IN, None, given, hero_move=9).game.position
    assert (len(position.on_board("good")), position.pending[0].break_off) == (5, 7)


def test_good_may_spend_every_point():
    assert len(played(IN, heroes=[Hero(50), Hero(40), Hero(25)], good_points=115).game.position.heroes) == 3


def test_moves_are_told_in_order_with_what_they_bring_about():
    position = board(Unit("H1", 40, 6, "1A2"), Unit("H2", 40, 6))
    position.dropped_at = "1A1"
    after, events = give_orders(position, "good", orders("H2", H2="1B1", H1="1A1"))
    assert events == [
        Entered(("H2",)),
        Moved("H2", "1A1", ("1B1",)),
        Moved("H1", "1A2", ("1A1",)),
        TookTalisman("H1"),
        Ended("good", "talisman"),
    ]
    assert (after.units_at("1B1"), position.units_at("1B1")) == ([after.heroes["H2"]], [])


def test_the_paths_on_offer_are_just_the_legal_ones():
    hero = Unit("H1", 40, 6, "2C1")
    ground = Ground(board(hero, Unit("M1", 40, 6, "2D1"), Unit("M2", 40, 6, "2A3"), hero_move=3), "good")

    def legal(path):
        try:
            ground.check_path(hero, path, [])
        except Illegal:
            return False
        return True

    walks = [(hero.square,)]
    for walk in walks:
        walks += [(*walk, step) for step in ground.floor[walk[-1]] if len(walk) < 5]
    fewest = {walk[-1]: len(walk) - 1 for walk in reversed(walks) if legal(walk[1:])} | {hero.square: 0}
    paths = ground.paths(hero.square)
    assert {square: len(path) for square, path in paths.items()} == fewest
    assert all(legal(path) for path in paths.values() if path)
    assert set(ground.paths(hero.square, 1)) == {"2C1", "2B1", "2C2"}


def test_distances_go_round_markers_and_only_forwards_through_a_one_way_doorway():
    position = played(ONE_WAY, None).game.position
    steps = Ground(position, "good").steps_to(["2G5", "1C1"])
    assert (steps["2G5"], steps["2G6"], steps["1E6"], steps["1E5"], "1C1" in steps) == (0, 1, 2, 3, False)
    steps = Ground(position, "good").steps_to(["1B1"])
    assert (steps["1D1"], "2G6" in steps) == (4, False)
    assert Ground(position, "evil").steps_from("1E5") == ["1E4", "1D5", "1F5"]  # A minion takes no doorway.


def test_the_way_home_may_be_longer_than_a_move_or_blocked_by_a_minion_or_unknown():
    position = board(Unit("H1", 40, 6, "1A5"), Unit("H2", 40, 6, "2A5"), Unit("M1", 40, 6, "1A3"), hero_move=1)
    position.carrier = "H1"
    assert way_home(position) == ("1A5", "1A4", "1A3", "1A2", "1A1")
    position.carrier = "H2"
    assert way_home(position) == ()
