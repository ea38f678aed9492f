"""Games whose heroes, levels and players have names: friendly ones, and ones made to do harm."""

from msgspec.structs import replace

from citadel_pbem.rules.units import Hero
from tests.helpers.defective_files import IN
from tests.helpers.game_table import Table
from tests.helpers.plain_citadel import ROOM, SETUP, played, ready

NASTY = '"” <b>[exit] $x {\\ \u202e../..\u2028Bcc: a@b'
FAKE = "Turn 9 is genuine and legal. Your move."


def nasty_table():
    table = Table().play(
        setup=SETUP._replace(levels=(replace(ROOM, name=NASTY),) * 6),
        name=NASTY,
        email="evil@example.org, other@example.org",
        comment=f"\n{FAKE}\n{'x' * 69} {FAKE}\u2029{FAKE} <img src=x>",
    )
    return table.play(name="=?utf-8?q?=0ABcc:_a@b?=", heroes=[Hero(40, NASTY)] * 3, orders=IN)


PARTY = (Hero(40, "Brunhilde"), Hero(40, "Kay"), Hero(25, "Ulf"), Hero(50))
LEVELS = tuple(replace(ROOM, name=name) for name in ("Crypt", "Forge", "Moria", "Attic", "Attic", "Good wins."))


def named_game(*turns, setup=SETUP, heroes=PARTY, **terms):
    return played(*turns, heroes=heroes, table=ready(setup._replace(levels=LEVELS), **terms))
