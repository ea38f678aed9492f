"""The practice players give legal and sensible orders, and the strong ones beat the easy ones."""

from random import Random

import pytest

from citadel_pbem import bots
from citadel_pbem.bots.exploring import Hunch, explore, hunches
from citadel_pbem.bots.squad import Squad
from citadel_pbem.rules import cards
from citadel_pbem.rules.events import Woke
from citadel_pbem.rules.levels import Level
from citadel_pbem.rules.plan import Plan
from citadel_pbem.rules.position import Found, Position
from citadel_pbem.rules.setup import Setup
from citadel_pbem.rules.terms import TERMS, changed_terms
from citadel_pbem.rules.units import Hero, Unit
from tests.helpers.defective_files import IN
from tests.helpers.game_table import Table
from tests.helpers.other_terms import AMBUSH_TERMS, QUICK_TERMS, SLOW_TERMS, terms_with
from tests.helpers.plain_citadel import SETUP, layout_of, played, setup_with


def explored(heroes, minions=(), face_down="", **terms):
    """The plain citadel, in which Good has had a turn and has opened every other marker."""
    position = played(IN, None, **terms).game.position.copy()
    position.found = Found.of(position.layout, {at: card for at, card in SETUP.cards.items() if at != face_down})
    position.heroes = {f"H{number}": Unit(f"H{number}", *hero) for number, hero in enumerate(heroes, 1)}
    position.minions = {f"M{number}": Unit(f"M{number}", *minion) for number, minion in enumerate(minions, 1)}
    position.carrier = "" if face_down else "H1"
    return position


def guards(points, wounds):
    return [(points, wounds, square) for square in layout_of(SETUP).floor["1C3"]]


def strong_orders(position):
    """None is a resignation."""
    return bots.strong_good.good_orders(position, Random(0))


def test_strong_good_resigns_when_it_cannot_hurt_the_guard_or_get_the_carrier_past_a_minion():
    assert strong_orders(explored([(25, 2, "1A1")], guards(40, 6), "1C3")) is None
    assert strong_orders(explored([(40, 2, "1E4")], [(50, 8, "1B1"), (50, 8, "1A2")])) is None


def test_a_suggestion_never_resigns():
    position = explored([(25, 2, "1G4")], turn_limit=2, hero_move=1)
    assert strong_orders(position) is None
    assert bots.suggest(Plan(position, "good"), {}, Random(0)).orders.moves


def test_strong_good_pulls_the_wounded_out_of_the_way():
    orders = strong_orders(explored([(40, 2, "1B2"), (40, 6, "1A2")], guards(40, 6), "1C3"))
    assert [action.by for action in orders.actions] == [("H2",)] and orders.moves[0].unit == "H1"


def test_a_hero_who_has_waited_beside_a_guard_attacks_whatever_the_odds_while_the_wounded_mill_about():
    position = explored([(40, 2, "1B2"), (35, 4, "1C1")], guards(50, 8), "1C3", fight_rounds=20)
    assert [action.by for action in strong_orders(position).actions] == [("H2",)]


@pytest.mark.slow
@pytest.mark.parametrize("side", ["good", "evil"])
def test_the_strong_players_beat_the_easy_ones_where_those_are_even(side):
    even = {SLOW_TERMS: 185, QUICK_TERMS: 250, AMBUSH_TERMS: 310}
    terms = [changed_terms(base, good_points=points) for base, points in even.items()]
    winners = [Table(seed, terms[seed % 3], **{side: "strong"}).auto().game.ending.winner for seed in range(45)]
    assert winners.count(side) >= 30


def ambush(hero, hidden):
    """One hero in the plain citadel, in which the only minions are these."""
    setup = SETUP._replace(cards={at: card for at, card in SETUP.cards.items() if not card.cost} | hidden)
    position = Position.start(AMBUSH_TERMS, layout_of(setup))
    position.heroes, position.good_turns = {"H1": hero}, 1
    return position, setup.cards


def test_strong_evil_springs_the_minion_that_can_do_most():
    position, hidden = ambush(
        Unit("H1", 40, 4, "1A2"), {"1F3": cards.HUMAN, "1G4": cards.MONSTER, "2F3": cards.MONSTER}
    )
    decision = bots.strong_evil.evil_turn(position, hidden, Random(0), wakes=1)
    assert decision.wake == ["1G4"] and [action.target for action in decision.orders.actions] == ["H1"]


def test_strong_evil_keeps_the_talismans_guards_hidden():
    position, hidden = ambush(Unit("H1", 40, 4, "1A2"), dict.fromkeys(layout_of(SETUP).floor["1C3"], cards.MONSTER))
    assert bots.suggest(Plan(position, "evil"), hidden, Random(0)).woken == {}
    position.turn_up({"1C3": cards.TALISMAN})
    assert len(bots.suggest(Plan(position, "evil"), hidden, Random(0)).woken) == 1


def test_easy_evil_wakes_only_where_the_heroes_are():
    position, hidden = ambush(Unit("H1", 40, 6, "1A2"), {"1G4": cards.MONSTER, "2F3": cards.MONSTER})
    assert {tuple(bots.easy.evil_turn(position, hidden, Random(seed)).wake) for seed in range(9)} == {("1G4",)}


@pytest.mark.slow
@pytest.mark.parametrize("wakes", [1, 3])
def test_a_minion_that_strong_evil_wakes_has_something_to_do(wakes):
    woken = busy = 0
    for seed in range(4):
        game = Table(seed, changed_terms(AMBUSH_TERMS, wakes=wakes), good="strong", evil="strong").auto().game
        for signed, chapter in zip(game.turns, game.chapters, strict=True):
            if orders := signed.turn.wake and signed.turn.orders:
                ids = [event.minion for event in chapter.events if isinstance(event, Woke)]
                woken += 1
                busy += ids[-1] in {move.unit for move in orders.moves}.union(*(act.by for act in orders.actions))
    assert busy == woken > 10


def test_strong_good_reads_the_layout():
    """What is shut in is no minion, and the marker before it calls for a party."""
    setup = setup_with({"1C3": cards.HUMAN, "1H1": cards.TALISMAN, "1G1": cards.MONSTER, "1H2": cards.MONSTER})
    position = Position.start(SLOW_TERMS, layout_of(setup)).with_roster([Hero(40)] * 3)
    guesses = hunches(position)
    assert guesses["1H1"].minion_chance == 0 < guesses["1C3"].minion_chance < guesses["1G1"].minion_chance
    assert guesses["1H1"].promise > guesses["1C3"].promise


def test_the_carrier_allows_for_an_ambush():
    position, _ = ambush(Unit("H1", 40, 6, "1H5"), dict.fromkeys(["1E3", "1C1", "1E1"], cards.MONSTER))
    position.carrier = "H1"

    def open_sides(wakes):
        position.terms = changed_terms(AMBUSH_TERMS, hero_move=9, wakes=wakes)
        rest = strong_orders(position).moves[0].path[-1]
        return len(set(position.layout.floor[rest]) - position.found.blocked)

    assert open_sides(wakes=3) < open_sides(wakes=0)


def test_the_squad_finds_the_same_paths_as_the_rules():
    table = Table(3, AMBUSH_TERMS, good="strong", evil="strong").auto()
    for chapter in table.game.chapters[1:]:
        for side in ("good", "evil"):
            squad = Squad(chapter.position, side)
            for unit in squad.idle.values():
                routes, paths = squad.routes(unit), squad.ground.paths(unit.square)
                assert {at: routes.path(at) for at, steps in routes.steps.items() if steps <= 30} == paths


@pytest.mark.slow
def test_the_strong_players_finish_legal_games_on_any_terms():
    for seed in range(12):
        rng = Random(seed)
        changes = {name: rng.choice([term.least, term.default, term.most]) for name, term in TERMS.items()}
        terms = terms_with(**changes | {"turn_limit": rng.randint(1, 20)})
        assert Table(seed, terms, good="strong", evil=rng.choice(["easy", "strong"])).auto().game.audit


@pytest.mark.parametrize(("fit", "searcher"), [({"H2": "1E1", "H3": "3A1"}, "H2"), ({}, "H1")])
def test_a_wounded_hero_in_a_narrow_place_makes_way_or_searches_and_nobody_waits(fit, searcher):
    """H1 is halved, and fills the only side of the guard. H3 is fit, and more than a turn away."""
    passage = Level("Passage", ("." * 8, *["....####"] * 4, "." * 8))
    nest = {"1G1": cards.MONSTER, "1H1": cards.TALISMAN}
    setup = Setup(
        (passage, *SETUP.levels[1:]), "1A1", {at: it for at, it in SETUP.cards.items() if it.is_doorway} | nest
    )
    position = Position.start(terms_with(hero_move=4), layout_of(setup))
    position.turn_up({at: card for at, card in setup.cards.items() if at not in nest})
    position.heroes = {"H1": Unit("H1", 40, 3, "1F1")} | {name: Unit(name, 40, 6, at) for name, at in fit.items()}
    position.good_turns = 1
    (action,) = strong_orders(position).actions
    assert (action.search, action.by) == ("1G1", (searcher,))


def test_a_likely_minion_is_as_far_away_as_the_fit_hero_who_must_search_it():
    """By the halved H1 it would be the nearest marker, until H1 had walked on and another was."""
    position = Position.start(terms_with(hero_move=2), layout_of(SETUP))
    position.heroes = {"H1": Unit("H1", 40, 3, "1G2"), "H2": Unit("H2", 40, 6, "1D5")}
    guesses = {"1G1": Hunch(0.5, 0.9), "1A6": Hunch(0.5, 0.9)}
    squad = Squad(position, "good")
    explore(squad, guesses, False, Random(0))
    assert squad.position.heroes["H2"].square == "1B5"
