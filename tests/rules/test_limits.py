"""Just inside each limit is legal. The cheats in defective_files.py stand just outside."""

import pytest

from citadel_pbem.errors import Illegal
from citadel_pbem.rules import cards
from citadel_pbem.rules.layout import checked_layout
from citadel_pbem.rules.levels import Level, column_and_row, floor_of, in_order, map_fault, square_at
from citadel_pbem.rules.setup import setup_faults
from citadel_pbem.rules.terms import TERMS, check_terms
from citadel_pbem.rules.units import Hero, check_roster
from tests.helpers.defective_files import IN
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import orders, played, setup_with


@pytest.mark.parametrize("end", ["least", "most"])
def test_every_term_at_an_end_of_its_range(end):
    terms = terms_with(**{name: getattr(term, end) for name, term in TERMS.items()})
    check_terms(terms)
    assert terms.version == (1 if end == "least" else 3)


@pytest.mark.parametrize(("size", "sound"), [(3, False), (4, True), (26, True), (27, False)])
def test_the_size_of_a_map(size, sound):
    for rows in (("." * size,) * 5, (".....",) * size):
        assert (map_fault(Level("Hall", rows)) is None) == sound


@pytest.mark.parametrize(("count", "sound"), [(24, False), (25, True), (120, True), (121, False)])
def test_the_number_of_markers(count, sound):
    hall = Level("Hall", ("." * 12,) * 12)
    squares = list(floor_of(2, hall))[:count]
    if sound:
        assert checked_layout([hall] * 6, "1A1", squares).markers == tuple(squares)
    else:
        with pytest.raises(Illegal, match=f"this one has {count}"):
            checked_layout([hall] * 6, "1A1", squares)


def test_squares_are_named_and_sorted_by_level_row_and_column():
    assert (square_at(6, 25, 25), column_and_row("6Z26"), column_and_row("1A1")) == ("6Z26", (25, 25), (0, 0))
    assert in_order(["2A1", "1A10", "1B9", "1A9"]) == ["1A9", "1B9", "1A10", "2A1"]


def test_good_may_spend_every_point():
    heroes = [Hero(50), Hero(40), Hero(25)]
    check_roster(heroes, terms_with(good_points=115))
    with pytest.raises(Illegal, match="cost 115 points"):
        check_roster(heroes, terms_with(good_points=114))


def test_evil_may_spend_every_point_and_lay_every_trap_and_doorway():
    full = setup_with({"2A1": cards.SINKHOLE, "3A1": cards.PITFALL, "4A1": cards.PITFALL})
    assert setup_faults(full, terms_with(evil_points=110, max_doorways=12)) == []


def test_five_heroes_inside_every_step_and_a_break_off_of_7():
    given = orders("H4 H5", {"1C1": "H1"}, 7, H1="1A2 1A3 " * 3 + "1A2 1B2 1C2")
    position = played(IN, None, given, hero_move=9).game.position
    assert (len(position.on_board("good")), position.pending[0].break_off) == (5, 7)
