"""Two players at one table, with real keys and real signatures, and everything seeded."""

from random import Random

from msgspec.structs import replace

from citadel_pbem import bots
from citadel_pbem.chain.form import write_turns
from citadel_pbem.chain.game import Game
from citadel_pbem.chain.keys import PlayerSecret
from citadel_pbem.chain.seat import Decision, Seat
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.orders import Move, Orders
from tests.helpers.other_terms import SLOW_TERMS

NAMES = {"good": "Dawn Company", "evil": "The Warlock"}
TIME = "2026-12-25T09:30:00Z"


class Table:
    def __init__(self, seed=0, terms=SLOW_TERMS, first="evil", good="easy", evil="easy"):
        self.rng = Random(seed)
        self.secrets = {side: PlayerSecret(self.rng.randbytes(32)) for side in NAMES}
        self.salts = {side: self.rng.randbytes(32) for side in NAMES}
        self.skills = {"good": good, "evil": evil}
        self.terms, self.first = terms, first
        self.game = Game()

    @property
    def side(self):
        return self.game.to_move if self.game.turns else self.first

    def seat(self, side=None):
        side = side or self.side
        return Seat(self.game, side, self.secrets[side])

    def signed(self, **decision):
        """The next turn, not yet added."""
        defaults = {"name": NAMES[self.side], "terms": None if self.game.turns else self.terms}
        return self.seat().next_turn(Decision(**defaults | decision), TIME, self.salts[self.side])

    def play(self, **decision):
        self.game.add(self.signed(**decision))
        return self

    def choice(self):
        """What the practice player would do now."""
        side, seat = self.side, self.seat()
        if not self.game.turns:
            return {"setup": bots.make_setup(self.skills[side], self.terms, self.rng)} if side == "evil" else {}
        decision = bots.decide(self.skills[side], seat.view(), side, seat.due(), self.rng)
        return {part: getattr(decision, part) for part in ("setup", "heroes", "wake", "orders", "resign")}

    def auto(self, turns=5000):
        for _ in range(turns):
            if not self.game.audit:
                self.play(**self.choice())
        return self

    def file(self):
        return write_turns(self.game.turns)

    def forged(self, base=None, signer=None, **changes):
        """The file with one more turn: an honest one, changed at will, and then properly signed."""
        turn = replace(self.signed(**(self.choice() if base is None else base)).turn, **changes)
        return write_turns([*self.game.turns, self.secrets[signer or turn.side].sign(turn)])


def table_where(moment, **options):
    """The first point in a run of seeded games at which `moment` holds."""
    for seed in range(50):
        table = Table(seed, **{"good": "strong"} | options).auto(2)
        while not table.game.audit:
            if moment(table):
                return table
            table.auto(1)
    raise AssertionError("it never happened")


def cheated(table):
    """Good, whose move it must be, walks a hero twelve steps."""
    position = table.seat().view().position
    hero = position.on_board("good")[0]
    return table.forged(
        orders=Orders((), (Move(hero.id, (position.layout.floor[hero.square][0], hero.square) * 6),), ())
    )


def seat_profile(home, table, side):
    """A profile that has played this side of the table's game so far, on this computer."""
    profile = Profile.open(home)
    profile.adopt(table.secrets[side])
    profile.change_settings(name=NAMES[side])
    own = [signed.turn.number for signed in table.game.turns if signed.turn.side == side]
    if own:
        profile.folder(table.game.id).keep_signed(Game(table.game.turns[: own[-1]]))
    return profile
