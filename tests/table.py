"""Two players at one table, with real keys and real signatures, and everything seeded."""

from random import Random

from citadel_pbem import bots
from citadel_pbem.chain.form import write_turns
from citadel_pbem.chain.game import Game
from citadel_pbem.chain.keys import PlayerSecret
from citadel_pbem.chain.seat import Decision, Seat
from citadel_pbem.rules.terms import DEFAULT_TERMS

NAMES = {"good": "Dawn Company", "evil": "The Warlock"}
TIME = "2026-12-25T09:30:00Z"


class Table:
    def __init__(self, seed=0, terms=DEFAULT_TERMS, first="evil", good="easy", evil="easy"):
        self.rng = Random(seed)
        self.secrets = {side: PlayerSecret(self.rng.randbytes(32)) for side in NAMES}
        self.salts = {side: self.rng.randbytes(32) for side in NAMES}
        self.skills = {"good": good, "evil": evil}
        self.terms, self.first = terms, first
        self.game = Game()
        self.dues = []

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
        due = seat.due()
        self.dues.append((side, due))
        decision = bots.decide(self.skills[side], seat.view(), side, due, self.rng)
        return {part: getattr(decision, part) for part in ("setup", "heroes", "orders", "resign")}

    def auto(self, turns=5000):
        for _ in range(turns):
            if not self.game.audit:
                self.play(**self.choice())
        return self

    def file(self):
        return write_turns(self.game.turns)
