"""A small citadel that is the same in every test. This is level 1, and the others have just its bottom row.

  A B C D E F G H
1 @ . h . p . s .      @ Main Entrance   h human   p pitfall   s sinkhole
2 . . . . . . . .
3 . . * . G . . #      * Talisman   G great monster
4 . . . . . . . .
5 . . . . . . . .
6 = . = . > . < .      A6 is two-way to the next level's C6, and E6 is one-way to its G6
"""

from citadel_pbem.rules import cards
from citadel_pbem.rules.levels import Level, checked_layout, in_order
from citadel_pbem.rules.orders import Action, Move, Orders
from citadel_pbem.rules.setup import Setup
from citadel_pbem.rules.units import Hero
from tests.helpers.game_table import Table
from tests.helpers.other_terms import terms_with

ROOM = Level("Room", ("........", "........", ".......#", "........", "........", "........"))
CARDS = {
    "1C1": cards.HUMAN,
    "1E1": cards.PITFALL,
    "1G1": cards.SINKHOLE,
    "1C3": cards.TALISMAN,
    "1E3": cards.GREAT_MONSTER,
}
for here in range(1, 7):
    CARDS |= cards.doorway(f"{here}A6", f"{here % 6 + 1}C6", True)
    CARDS |= cards.doorway(f"{here}E6", f"{here % 6 + 1}G6", False)
SETUP = Setup((ROOM,) * 6, "1A1", CARDS)
PARTY = tuple(Hero(points) for points in (40, 40, 25, 50, 30, 35))


def setup_with(changes):
    """None takes a marker away."""
    return SETUP._replace(cards={square: card for square, card in (CARDS | changes).items() if card})


SHUT_IN = setup_with({"1C3": None, "1H1": cards.TALISMAN, "1G1": cards.PITFALL, "1H2": cards.PITFALL})


def layout_of(setup):
    return checked_layout(setup.levels, setup.main_entrance, in_order(setup.cards))


def orders(enter="", act=None, break_off=0, **moves):
    """orders("H1 H2", {"1C1": "H1"}, H1="1B1")"""
    return Orders(
        tuple(enter.split()),
        tuple(Move(unit, tuple(path.split())) for unit, path in moves.items()),
        tuple(Action.against(target, tuple(by.split()), break_off) for target, by in (act or {}).items()),
    )


def ready(setup=SETUP, seed=0, **terms):
    """Evil has invited, and Good's first turn is due. One round to a fight means that nobody dies in the first."""
    return Table(seed, terms_with(**{"fight_rounds": 1} | terms)).play(setup=setup)


def played(*turns, heroes=PARTY, table=None, **terms):
    """Each turn is its orders, or None for one with nothing to decide."""
    table = table or ready(**terms)
    for turn in turns:
        table.play(orders=turn, heroes=heroes if table.game.stage == "roster" else None)
    return table
