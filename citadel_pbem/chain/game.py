"""A checked game, and the one gate through which a turn joins it."""

from collections.abc import Iterable
from copy import copy
from typing import Literal

import msgspec
from msgspec import UNSET

from ..errors import Damaged, Illegal
from ..rules.cards import Cards
from ..rules.events import Ended, Event
from ..rules.levels import checked_layout
from ..rules.outcome import resolve
from ..rules.position import Breach, Chapter, Position, View
from ..rules.setup import Setup, check_opened, check_setup
from ..rules.terms import DEFAULT_TERMS, Terms, check_terms
from ..rules.turn import check_wake, end_by_resigning, give_orders, wake
from ..rules.values import Side, other
from .form import check_version
from .keys import PublicKey, commit_to, dice_for, open_all, open_cards, open_revealed, sha256, signed_bytes
from .turns import Citadel, Player, SignedTurn, Turn

Stage = Literal["invitation", "setup", "roster", "play", "over"]

# The fields of a `Turn` that it has only when they are due.
_Part = Literal["secret", "terms", "player", "citadel", "heroes", "reveals", "wake", "orders", "resign", "audit"]


class Game:
    """A chain of turns that have all passed `add`, with what has happened in them."""

    def __init__(self, turns: Iterable[SignedTurn] = ()) -> None:
        self.turns: list[SignedTurn] = []
        self.hashes: list[str] = []  # one for each turn
        self.chapters: list[Chapter] = []  # one for each turn
        self.players: dict[Side, Player] = {}
        self.terms = DEFAULT_TERMS
        self.citadel: Citadel | None = None
        self.audit: Cards = {}  # every card, once Evil's last turn has opened them
        self._keys: dict[Side, PublicKey] = {}
        for signed in turns:
            self.add(signed)

    def copy(self) -> "Game":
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
        """After the newest turn, with its actions still pending. None before the set-up."""
        return self.chapters[-1].position if self.chapters else None

    @property
    def ending(self) -> Ended | None:
        return self.position.ending if self.position else None

    @property
    def to_move(self) -> Side | None:
        """None after the audit. The game must have a turn."""
        return None if self.audit else other(self.turns[-1].turn.side)

    @property
    def stage(self) -> Stage:
        """What the next turn is for."""
        position = self.position
        if position is None:
            return "setup" if self.turns else "invitation"
        if self.audit:
            return "over"
        return "play" if position.heroes else "roster"

    def side_of(self, key: str) -> Side | None:
        for side, player in self.players.items():
            if player.key == key:
                return side
        return None

    def public_view(self) -> View:
        """What anyone who has the turn file may know."""
        names = {side: player.name for side, player in self.players.items()}
        return View(self.terms, names, list(self.chapters), cards=self.audit, audited=bool(self.audit))

    def resolved_last_chapter(self, dice_secret: bytes, revealed: Cards) -> Chapter:
        """The last chapter as it is once its actions are resolved. The game does not change."""
        chapter = self.chapters[-1]
        assert chapter.position
        dice = dice_for(self.hashes[-1], dice_secret)
        position, outcome = resolve(chapter.position, chapter.side, revealed, dice)
        if not outcome:
            return chapter
        return msgspec.structs.replace(chapter, position=position, outcome=outcome)

    def add(self, signed: SignedTurn) -> None:
        """Check a turn, and add it to the game. A turn that is refused changes nothing.

        The checks come in this order. The first two raise Damaged, and the rest Illegal.

        1. Its form for this game's version, and its place: the number, and the hash of the turn before.
        2. Its signature, under the key in its side's first turn.
        3. That it is this side's move, with just the parts that are due.
        4. The dice secret and card keys, against the promises made for them.
        5. The rules: the terms, the maps, the opened cards, the roster, the waking, the orders and the audit.
        """
        turn = signed.turn
        message = signed_bytes(turn)
        self._check_place(turn)
        key = self._check_signature(signed, message)
        stage = self.stage
        self._check_is_due(turn, stage)
        terms = turn.terms or self.terms
        position = self._starting_position(turn, terms)
        chapter_before = self._resolve_turn_before(turn, stage)
        if chapter_before:
            position = chapter_before.position
        events: list[Event] = []
        if position and stage in ("roster", "play"):
            position, events = self._play(position, turn)
        audit = self._open_audit(turn, position)

        # Every check has passed, and only now does the game change.
        if chapter_before:
            self.chapters[-1] = chapter_before
        self.chapters.append(Chapter(turn.number, turn.side, turn.comment or "", events, position))
        self.turns.append(signed)
        self.hashes.append(sha256(message).hex())
        self.terms = terms
        self.audit = audit
        if turn.citadel:
            self.citadel = turn.citadel
        if turn.player:
            self.players[turn.side] = turn.player
            self._keys[turn.side] = key

    def _check_place(self, turn: Turn) -> None:
        number = len(self.turns) + 1
        last_hash = self.hashes[-1] if self.hashes else UNSET
        if self.turns:
            check_version(turn, self.terms.version, number)
        if turn.number != number:
            raise Damaged("wrong-number", f"Turn {turn.number} stands where turn {number} should be.", number)
        if turn.previous != last_hash:
            raise Damaged("broken-chain", f"Turn {number} does not follow on from what is before it.", number)

    def _check_signature(self, signed: SignedTurn, message: bytes) -> PublicKey:
        turn = signed.turn
        key = self._keys.get(turn.side)
        if key is None:
            if not turn.player:
                raise Damaged("no-key", f"There is no key with which to check turn {turn.number}.", turn.number)
            key = PublicKey(turn.player.key)
        if not key.signed(message, signed.signature):
            raise Damaged("bad-signature", f"Turn {turn.number} is not what was signed.", turn.number)
        return key

    def _check_is_due(self, turn: Turn, stage: Stage) -> None:
        """In play, whether orders, a resignation or the audit is due depends on the dice, and is checked later."""
        if stage == "over":
            raise Illegal("after-audit", "The game had already ended with the audit.")
        if self.turns and turn.side == self.turns[-1].turn.side:
            raise Illegal("out-of-turn", f"{turn.side.title()} played twice in a row.")

        position = self.position
        is_sides_first_turn = turn.number <= 2
        if is_sides_first_turn:
            _check_part(turn, "secret", due=False)
        elif turn.secret is UNSET:
            message = f"{turn.side.title()} left out the secret, which this turn needs."
            raise self._breach_at_pending_actions("missing-secret", message)
        _check_part(turn, "terms", due=turn.number == 1)
        _check_part(turn, "player", due=is_sides_first_turn)
        _check_part(turn, "citadel", due=turn.side == "evil" and position is None)
        _check_part(turn, "heroes", due=stage == "roster")
        if not position or not any(action.search for action in position.pending):
            _check_part(turn, "reveals", due=False)
        elif turn.reveals is UNSET:
            message = "Evil left out the reveals, which this turn needs."
            raise self._breach_at_pending_actions("missing-reveals", message)
        if stage != "play":
            _check_part(turn, "orders", due=stage == "roster")
            _check_part(turn, "resign", due=False)
        if turn.side == "good" or not turn.orders or not self.terms.wakes:
            _check_part(turn, "wake", due=False)

    def _starting_position(self, turn: Turn, terms: Terms) -> Position | None:
        """Check the turn's terms, player and citadel, and return the position that it starts from."""
        if turn.terms:
            check_terms(terms)
        if turn.player and self.side_of(turn.player.key):
            raise Illegal("same-key", "Both sides are signed with one key.")
        if not turn.citadel:
            return self.position
        squares = [marker.square for marker in turn.citadel.markers]
        return Position.start(terms, checked_layout(turn.citadel.levels, turn.citadel.main_entrance, squares))

    def _resolve_turn_before(self, turn: Turn, stage: Stage) -> Chapter | None:
        """Check the dice secret and the reveals, and give the last chapter its outcome. None before play."""
        if not turn.secret:
            return None
        dice_secret = bytes.fromhex(turn.secret)
        if commit_to(dice_secret) != self.turns[-2].turn.commit:
            message = f"{turn.side.title()}'s dice secret is not the one promised."
            raise self._breach_at_pending_actions("false-secret", message)
        if stage != "play":
            return None
        revealed: Cards = {}
        if turn.reveals is not UNSET:
            assert self.citadel and self.position
            revealed = open_revealed(self.citadel, self.position, turn.reveals)
        return self.resolved_last_chapter(dice_secret, revealed)

    def _breach_at_pending_actions(self, code: str, message: str) -> Breach:
        """For a turn that withholds the true dice or cards of those actions."""
        assert self.position
        aims = self.position.aims()
        return Breach(code, message, [target for _, target in aims], aims=aims)

    def _play(self, position: Position, turn: Turn) -> tuple[Position, list[Event]]:
        """Play the turn's roster, waking and orders, or its resignation."""
        if turn.heroes is not UNSET:
            position = position.with_roster(turn.heroes)
        if position.ending:
            _check_part(turn, "orders", due=False)
            _check_part(turn, "resign", due=False)
            return position, []
        _check_part(turn, "orders", due=not turn.resign)
        if not turn.orders:
            return end_by_resigning(position, turn.side)

        waking_events: list[Event] = []
        if turn.wake is not UNSET:
            assert self.citadel
            check_wake(position, [reveal.square for reveal in turn.wake])
            cards = open_cards(self.citadel, turn.wake)
            position, waking_events = wake(position, cards)
            check_opened(position.layout, position.terms, position.found.cards, cards)
        position, order_events = give_orders(position, turn.side, turn.orders)
        return position, waking_events + order_events

    def _open_audit(self, turn: Turn, position: Position | None) -> Cards:
        """Open every card, and check the whole set-up. There are no cards if no audit is due."""
        is_decided = position is not None and position.ending is not None
        _check_part(turn, "audit", due=turn.side == "evil" and is_decided)
        if not turn.audit:
            return {}
        assert self.citadel
        cards = open_all(self.citadel, bytes.fromhex(turn.audit))
        check_setup(Setup(self.citadel.levels, self.citadel.main_entrance, cards), self.terms)
        return cards


def _check_part(turn: Turn, part: _Part, due: bool) -> None:
    if getattr(turn, part) is UNSET:
        if due:
            raise Illegal(f"missing-{part}", f"{turn.side.title()} left out the {part}, which this turn needs.")
    elif not due:
        raise Illegal(f"unexpected-{part}", f"{turn.side.title()} gave {part} in a turn that must have none.")
