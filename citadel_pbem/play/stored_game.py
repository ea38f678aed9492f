"""A game as a profile holds it: the replayed chain, and this player's part in it."""

from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from ..chain.form import read_turns
from ..chain.game import Game
from ..chain.keys import fingerprint, turn_hash
from ..chain.seat import Due, Seat
from ..chain.turns import MAX_BYTES, Player
from ..chain.verdict import Verdict, check, standing
from ..errors import Refusal
from ..mail.address import checked_address, usable_address
from ..profile.computer import is_this_computer
from ..profile.disk import read_file
from ..profile.drafts import DraftFile
from ..profile.home import Profile
from ..profile.state import Delivery, GameState, Outgoing
from ..rules.presets import RELEASE_1_TERMS
from ..rules.values import SIDES, Side, other
from ..rules.view import View
from ..rules.words import quoted


class Forfeit(Enum):
    NONE = auto()
    STANDS = auto()  # an illegal turn has ended the game
    LEGAL_TURN_OFFERED = auto()  # it still stands, and a legal turn has come in its place
    WAIVED = auto()


class Fork(Enum):
    NONE = auto()
    TWO_ACCEPTED = auto()  # two answers to one invitation, which blames nobody
    SIGNED_TWICE = auto()


def load(profile: Profile, game_id: str) -> "StoredGame":
    return StoredGame(profile, profile.folder(game_id).game())


class StoredGame:
    """The turns are as they were when it was loaded. All else is read from the disk when it is asked for."""

    def __init__(self, profile: Profile, game: Game) -> None:
        self.profile, self.game, self.folder = profile, game, profile.folder(game.id)
        self.turns = len(game.turns)
        secret = profile.secret()
        own = game.side_of(secret.key) if secret else None
        self.invited = own is None and self.turns == 1
        self.side: Side | None = game.to_move if self.invited else own
        self._seat = Seat(game, own, secret) if own and secret else None

    @property
    def state(self) -> GameState:
        return self.folder.state()

    @property
    def is_practice(self) -> bool:
        return bool(self.state.practice)

    @cached_property
    def view(self) -> View:
        return self._seat.view() if self._seat else self.game.public_view()

    @cached_property
    def due(self) -> Due | None:
        if self.behind:
            return None
        if self.invited:
            return "setup" if self.side == "evil" else "roster"
        return self._seat.due() if self._seat else None

    def draft_file(self) -> DraftFile:
        return DraftFile(self.profile, self.game.id, self.game.hashes[-1])

    # The players

    @property
    def opponent(self) -> Player | None:
        return self.game.players.get(other(self.side)) if self.side else None

    @property
    def address(self) -> str:
        """The address on record: the one that the player typed, or else the one that the opponent signed."""
        return usable_address(self.state.address or (self.opponent and self.opponent.email) or "")

    def title(self) -> str:
        if self.opponent:
            return quoted(self.opponent.name)
        if self.side:
            return self.address or "nobody yet"
        return " and ".join(quoted(self.game.players[side].name) for side in SIDES)

    def opponent_fingerprint(self) -> str:
        return fingerprint(self.opponent.key) if self.opponent else ""

    # This player's newest turn

    @property
    def last_own(self) -> int:
        """Its number, or 0."""
        if self.invited or not self.side:
            return 0
        return self.turns - (self.game.turns[self.turns - 1].turn.side != self.side)

    @property
    def last_is_own(self) -> bool:
        return self.last_own == self.turns

    @cached_property
    def behind(self) -> int:
        """The number of a turn that this profile has signed and the copy lacks, after an old email mended it."""
        signed = self.folder.last_signed()
        return signed.turn.turn.number if signed and signed.turn.turn.number > self.turns else 0

    @property
    def signed_on(self) -> str:
        """The computer on which this profile signed it. None did, if it came back in an email."""
        signed = self.folder.last_signed()
        ours = signed and self.last_own and turn_hash(signed.turn.turn) == self.game.hashes[self.last_own - 1]
        return signed.computer if signed and ours else ""

    @property
    def from_elsewhere(self) -> bool:
        return bool(self.last_own) and not is_this_computer(self.signed_on)

    @property
    def outgoing(self) -> Outgoing:
        return self.state.outgoing_of(self.last_own)

    @property
    def delivery(self) -> Delivery:
        """The opponent's reply proves that it was sent, and so does its coming back in an email."""
        delivery = self.outgoing.delivery
        came_back = delivery is Delivery.UNSENT and not self.signed_on
        proved = came_back or not self.last_is_own or self.illegal_turn or self.is_practice
        return Delivery.SENT if proved else delivery

    @property
    def in_outbox(self) -> bool:
        """On whichever computer it was signed, since sending a turn twice does no harm."""
        return self.delivery in (Delivery.UNSENT, Delivery.FAILED) and not self.behind

    def mark_handed_over(self) -> None:
        with self.folder.changing() as state:
            state.outgoing_of(self.last_own).handed_over()

    def mark_sent(self) -> None:
        with self.folder.changing() as state:
            state.outgoing_of(self.last_own).sent()

    def mark_failed(self, reason: str) -> None:
        with self.folder.changing() as state:
            state.outgoing_of(self.last_own).failed(reason)

    # Forfeits and forks

    def _evidence(self, name: str) -> list[Verdict]:
        """The files of that kind, about the next turn, that follow on from this very copy."""
        verdicts = [check(read_file(path, MAX_BYTES)) for path in self.folder.evidence_of(f"{name}-{self.turns + 1}")]
        return [it for it in verdicts if it.game.hashes[: self.turns] == self.game.hashes and not self.game.audit]

    @cached_property
    def _illegal_turns(self) -> list[Verdict]:
        return [it for it in self._evidence("illegal") if it.kind == "illegal"]

    @property
    def illegal_turn(self) -> Verdict | None:
        """The one that has ended the game, unless the forfeit was waived."""
        return self._illegal_turns[0] if self._illegal_turns and self.state.played_on != self.turns else None

    @property
    def offered_turn(self) -> Verdict | None:
        offers = [it for it in self._evidence("offered") if it.kind == "valid"] if self.illegal_turn else []
        return max(offers, key=lambda it: len(it.game.turns), default=None)

    @property
    def forfeit(self) -> Forfeit:
        if self.illegal_turn:
            return Forfeit.LEGAL_TURN_OFFERED if self.offered_turn else Forfeit.STANDS
        return Forfeit.WAIVED if self._illegal_turns else Forfeit.NONE

    @property
    def fork(self) -> Fork:
        forks = self.folder.evidence_of("fork")
        return (
            Fork.NONE
            if not forks
            else Fork.SIGNED_TWICE
            if any(map(self._is_by_a_player, forks))
            else Fork.TWO_ACCEPTED
        )

    def _is_by_a_player(self, fork: Path) -> bool:
        """Whether that version differs from the copy in a turn under one of the copy's own keys."""
        if not fork.name.startswith("fork-2-"):
            return True
        with suppress(Refusal, IndexError):
            ours, theirs = self.game.turns[1], read_turns(read_file(fork, MAX_BYTES))[1]
            return bool(theirs != ours and theirs.turn.player and self.game.side_of(theirs.turn.player.key))
        return False

    @property
    def winner(self) -> Side | None:
        if (illegal := self.illegal_turn) and illegal.blame:
            return other(illegal.blame)
        return self.game.ending.winner if self.game.ending else None

    def standing(self) -> str:
        """Where the game stands for this player, who may already know how the last actions came out."""
        if self.behind:
            return f"But you have already signed turn {self.behind}, so open this game's newest email."
        if illegal := self.illegal_turn:
            return f"{str(illegal.blame).title()} has forfeited the game with an illegal turn."
        if self.invited:
            return f"It invites you to play {str(self.side).title()}."
        if self.due == "closing":
            return "The game is decided, and your closing turn is due."
        return "Your move." if self.due else standing(self.game)

    # What the player has seen, and has chosen

    @property
    def news_since(self) -> int:
        """The news starts after the player's own last turn, or after the last that a watcher saw."""
        state = self.state
        if state.news_since is not None:
            return min(state.news_since, self.turns - 1)
        return self.last_own - self.last_is_own if self.side else min(state.seen, self.turns - 1)

    def mark_seen(self) -> None:
        with suppress(Refusal), self.folder.changing() as state:  # A read-only profile can still be looked at.
            state.seen, state.news_since, state.untold = self.turns, None, ()

    def set_address(self, typed: str) -> None:
        """This also puts a turn that has bounced back in the outbox."""
        with self.folder.changing() as state:
            state.address = checked_address(typed)
            state.outgoing_of(self.last_own).readdressed()

    def set_auto_reply(self, on: bool) -> None:
        with self.folder.changing() as state:
            state.auto_reply = on

    @property
    def sends_whole(self) -> bool:
        """Whether a link or a chat message must carry the whole game, since release 1 cannot read a short turn."""
        state = self.state
        if state.send_whole is not None:
            return state.send_whole
        if state.short_turns or self.game.terms.wakes:
            return False
        stored_by_release_1 = not state.arrived_at
        return stored_by_release_1 or self.game.terms in RELEASE_1_TERMS

    def set_sends_whole(self, on: bool) -> None:
        if on != self.sends_whole:
            with self.folder.changing() as state:
                state.send_whole = on
