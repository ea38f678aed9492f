"""A checked game, and the one gate through which a turn joins it."""

from collections.abc import Iterable
from copy import copy
from typing import Literal

import msgspec
from msgspec import UNSET

from ..errors import Damaged, Illegal
from ..rules.breach import Breach
from ..rules.cards import Cards
from ..rules.events import Ended, Event
from ..rules.layout import checked_layout
from ..rules.outcome import resolve
from ..rules.position import Position
from ..rules.setup import Setup, check_opened, check_setup
from ..rules.terms import DEFAULT_TERMS, Terms, check_terms
from ..rules.turn import check_wake, give_orders, resign, wake
from ..rules.values import Side, other
from ..rules.view import Chapter, View
from .dice import commit_to, dice_for
from .form import check_version
from .keys import PublicKey, sha256, signed_bytes
from .sealing import open_all, open_revealed, open_with
from .turns import Citadel, Player, SignedTurn, Turn

Stage = Literal["invitation", "setup", "roster", "play", "over"]


class Game:
    """Every turn in here has passed `add`, which checks, in this order:

    1. its form for this game's version, and its place: the number and the hash of the turn before (else Damaged);
    2. its signature, under the key in its side's first turn (else Damaged);
    3. that it is this side's move, with just the parts that are due (else Illegal, as is the rest);
    4. the dice secret and card keys, against the promises made for them;
    5. the rules: the terms, the maps, the opened cards, the roster, the waking, the orders and the audit.

    A turn that is refused changes nothing.
    """

    def __init__(self, turns: Iterable[SignedTurn] = ()) -> None:
        self.turns: list[SignedTurn] = []
        self.hashes: list[str] = []
        self.chapters: list[Chapter] = []
        self.players: dict[Side, Player] = {}
        self.terms = DEFAULT_TERMS
        self.citadel: Citadel | None = None
        self.audit: Cards = {}
        self._keys: dict[Side, PublicKey] = {}
        for signed in turns:
            self.add(signed)

    def copy(self) -> "Game":
        """A game that can go on without changing this one."""
        game = copy(self)
        game.turns = list(self.turns)
        game.hashes = list(self.hashes)
        game.chapters = list(self.chapters)
        game.players = dict(self.players)
        game._keys = dict(self._keys)
        return game

    @property
    def id(self) -> str:
        return self.hashes[0]

    @property
    def newest(self) -> str:
        """The start of the newest turn's hash, as the Message-ID of its email has it."""
        return self.hashes[-1][:32]

    @property
    def position(self) -> Position | None:
        return self.chapters[-1].position if self.chapters else None

    @property
    def ending(self) -> Ended | None:
        return self.position.ending if self.position else None

    @property
    def to_move(self) -> Side | None:
        return None if self.audit else other(self.turns[-1].turn.side)

    @property
    def stage(self) -> Stage:
        """What the next turn is for."""
        position = self.position
        if position is None:
            return "setup" if self.turns else "invitation"
        return "over" if self.audit else "play" if position.heroes else "roster"

    def side_of(self, key: str) -> Side | None:
        return next((side for side, player in self.players.items() if player.key == key), None)

    def public_view(self) -> View:
        names = {side: player.name for side, player in self.players.items()}
        return View(self.terms, names, list(self.chapters), self.audit, bool(self.audit))

    def last_resolved(self, secret: bytes, revealed: Cards) -> Chapter:
        """The last chapter, once its actions are resolved."""
        last = self.chapters[-1]
        assert last.position
        position, outcome = resolve(last.position, last.side, revealed, dice_for(self.hashes[-1], secret))
        return msgspec.structs.replace(last, position=position, outcome=outcome) if outcome else last

    def add(self, signed: SignedTurn) -> None:
        """Raises Damaged or Illegal."""
        turn = signed.turn
        message = signed_bytes(turn)
        key = self._check_genuine(signed, message)
        stage = self.stage
        self._check_parts(turn, stage)
        terms = turn.terms or self.terms
        position = self._opening(turn, terms)
        resolved = self._resolved(turn, stage)
        position = resolved.position if resolved else position
        events: list[Event] = []
        if position and stage in ("roster", "play"):
            position, events = self._play(position, turn)
        audit = self._audit(turn, position)

        if resolved:
            self.chapters[-1] = resolved
        self.chapters.append(Chapter(turn.number, turn.side, turn.comment or "", events, position))
        self.turns.append(signed)
        self.hashes.append(sha256(message).hex())
        self.terms, self.citadel, self.audit = terms, turn.citadel or self.citadel, audit
        if turn.player:
            self.players[turn.side], self._keys[turn.side] = turn.player, key

    def _check_genuine(self, signed: SignedTurn, message: bytes) -> PublicKey:
        turn, place = signed.turn, len(self.turns) + 1
        if self.turns:
            check_version(turn, self.terms.version, place)
        if turn.number != place:
            raise Damaged("wrong-number", f"Turn {turn.number} stands where turn {place} should be.", place)
        if turn.previous != (self.hashes[-1] if self.hashes else UNSET):
            raise Damaged("broken-chain", f"Turn {place} does not follow on from what is before it.", place)
        key = self._keys.get(turn.side)
        if key is None:
            if not turn.player:
                raise Damaged("no-key", f"There is no key with which to check turn {place}.", place)
            key = PublicKey(turn.player.key)
        if not key.signed(message, signed.signature):
            raise Damaged("bad-signature", f"Turn {place} is not what was signed.", place)
        return key

    def _check_parts(self, turn: Turn, stage: Stage) -> None:
        if stage == "over":
            raise Illegal("after-audit", "The game had already ended with the audit.")
        if self.turns and turn.side == self.turns[-1].turn.side:
            raise Illegal("out-of-turn", f"{turn.side.title()} played twice in a row.")
        position = self.position
        if turn.number >= 3 and turn.secret is UNSET:
            raise self._unresolved("missing-secret", f"{turn.side.title()} left out the secret, which this turn needs.")
        _expect(turn, "secret", turn.number >= 3)
        _expect(turn, "terms", turn.number == 1)
        _expect(turn, "player", turn.number <= 2)
        _expect(turn, "citadel", turn.side == "evil" and position is None)
        _expect(turn, "heroes", stage == "roster")
        has_searched = position is not None and any(action.search for action in position.pending)
        if has_searched and turn.reveals is UNSET:
            raise self._unresolved("missing-reveals", "Evil left out the reveals, which this turn needs.")
        _expect(turn, "reveals", has_searched)
        if stage != "play":
            _expect(turn, "orders", stage == "roster")
            _expect(turn, "resign", False)
        if turn.side == "good" or not turn.orders:
            _expect(turn, "wake", False)

    def _opening(self, turn: Turn, terms: Terms) -> Position | None:
        """The position that this turn starts from, once its terms, player and citadel have passed."""
        if turn.terms:
            check_terms(terms)
        if turn.player and self.side_of(turn.player.key):
            raise Illegal("same-key", "Both sides are signed with one key.")
        if not turn.citadel:
            return self.position
        squares = [marker.square for marker in turn.citadel.markers]
        return Position.start(terms, checked_layout(turn.citadel.levels, turn.citadel.main_entrance, squares))

    def _resolved(self, turn: Turn, stage: Stage) -> Chapter | None:
        """The chapter before, with the outcome that this turn's secret and reveals give it."""
        if not turn.secret:
            return None
        secret = bytes.fromhex(turn.secret)
        if commit_to(secret) != self.turns[-2].turn.commit:
            raise self._unresolved("false-secret", f"{turn.side.title()}'s dice secret is not the one promised.")
        if stage != "play":
            return None
        assert self.citadel and self.position
        revealed = {} if turn.reveals is UNSET else open_revealed(self.citadel, self.position, turn.reveals)
        return self.last_resolved(secret, revealed)

    def _unresolved(self, code: str, message: str) -> Breach:
        """For a turn that does not give the last turn's actions their true dice or cards. It marks those actions."""
        assert self.position
        aims = self.position.aims()
        return Breach(code, message, [target for _, target in aims], aims=aims)

    def _play(self, position: Position, turn: Turn) -> tuple[Position, list[Event]]:
        if turn.heroes is not UNSET:
            position = position.with_roster(turn.heroes)
        if position.ending:
            _expect(turn, "orders", False)
            _expect(turn, "resign", False)
            return position, []
        _expect(turn, "orders", not turn.resign)
        if not turn.orders:
            return resign(position, turn.side)
        position, woken = self._wake(position, turn)
        position, events = give_orders(position, turn.side, turn.orders)
        return position, woken + events

    def _wake(self, before: Position, turn: Turn) -> tuple[Position, list[Event]]:
        if turn.wake is UNSET:
            return before, []
        assert self.citadel
        check_wake(before, [item.square for item in turn.wake])
        cards = open_with(self.citadel, turn.wake)
        position, events = wake(before, cards)
        check_opened(position.layout, position.terms, position.found.cards, cards)
        return position, events

    def _audit(self, turn: Turn, position: Position | None) -> Cards:
        _expect(turn, "audit", turn.side == "evil" and position is not None and position.ending is not None)
        if not turn.audit:
            return {}
        assert self.citadel
        cards = open_all(self.citadel, bytes.fromhex(turn.audit))
        check_setup(Setup(self.citadel.levels, self.citadel.main_entrance, cards), self.terms)
        return cards


def _expect(turn: Turn, part: str, due: bool) -> None:
    if (getattr(turn, part) is UNSET) is due:
        if due:
            raise Illegal(f"missing-{part}", f"{turn.side.title()} left out the {part}, which this turn needs.")
        raise Illegal(f"unexpected-{part}", f"{turn.side.title()} gave {part} in a turn that must have none.")
