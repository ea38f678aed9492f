"""A game as a profile held it at one moment: the replayed chain, and this player's part in it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from ..chain.form import read_turns
from ..chain.game import Game
from ..chain.keys import fingerprint, turn_hash
from ..chain.seat import Due, Seat
from ..chain.turns import Player
from ..chain.verdict import Verdict, check, standing
from ..errors import Illegal, Refusal
from ..mail.address import usable_address
from ..profile.computer import is_this_computer
from ..profile.drafts import DraftFile
from ..profile.folder import DAMAGED_COPY, HOW_TO_MEND, Evidence, GameFolder, Signed
from ..profile.home import Profile
from ..profile.state import Delivery, GameState, Outgoing
from ..rules.presets import RELEASE_1_TERMS
from ..rules.values import SIDES, Side, other
from ..rules.view import View
from ..rules.words import quoted

SECRET_LOST = "Your secret is lost from this profile, so you cannot play. Restore your backup."


class Forfeit(Enum):
    NONE = auto()
    STANDS = auto()  # an illegal turn has ended the game
    LEGAL_TURN_OFFERED = auto()  # it still stands, and a legal turn has come in its place
    WAIVED = auto()


class Fork(Enum):
    NONE = auto()
    TWO_ACCEPTED = auto()  # two answers to one invitation, which blames nobody
    SIGNED_TWICE = auto()


@dataclass(frozen=True, eq=False)
class StoredGame:
    """Nothing here reads or writes the disk. An operation loads the game again, and returns a new value."""

    profile: Profile
    game: Game
    state: GameState
    seat: Seat | None  # if this profile's key has signed a turn of it
    secret_lost: bool
    last_signed: Signed | None
    last_signed_corrupt: bool
    illegal_turns: tuple[Verdict, ...]  # those that came in place of the next turn
    legal_turns: tuple[Verdict, ...]  # those that came after an illegal one, in its place
    fork: Fork
    forked_turns: frozenset[int]

    @property
    def folder(self) -> GameFolder:
        return self.profile.folder(self.game.id)

    @property
    def turns(self) -> int:
        return len(self.game.turns)

    @property
    def is_practice(self) -> bool:
        return bool(self.state.practice)

    @cached_property
    def view(self) -> View:
        return self.seat.view() if self.seat else self.game.public_view()

    # The players

    @property
    def invited(self) -> bool:
        return self.turns == 1 and not self.seat and not self.secret_lost

    @property
    def side(self) -> Side | None:
        if self.invited:
            return self.game.to_move
        return self.seat.side if self.seat else None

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
        if self.state.invited_friend and self.turns == 1:
            return quoted(self.state.invited_friend)
        if self.side or self.turns == 1:
            return self.address or "nobody yet"
        return " and ".join(quoted(self.game.players[side].name) for side in SIDES)

    def opponent_fingerprint(self) -> str:
        return fingerprint(self.opponent.key) if self.opponent else ""

    # What the player may do

    @cached_property
    def due(self) -> Due | None:
        if self.behind:
            return None
        if self.invited:
            return "setup" if self.side == "evil" else "roster"
        return self.seat.due() if self.seat else None

    @property
    def may_resign(self) -> bool:
        return self.due in ("orders", "reply") and not self.illegal_turn

    @property
    def has_a_turn_to_play_on_with(self) -> bool:
        """Whether waiving the forfeit would let the game go on at once."""
        return bool(self.illegal_turn and (self.offered_turn or self.due))

    # This player's newest turn

    @property
    def last_own(self) -> int:
        """Its number, or 0."""
        if not self.seat:
            return 0
        if self.game.turns[-1].turn.side == self.side:
            return self.turns
        return self.turns - 1

    @property
    def last_is_own(self) -> bool:
        return self.last_own == self.turns

    @property
    def behind(self) -> int:
        """The number of a turn that this profile has signed and the copy lacks, after an old email mended it."""
        number = self.last_signed.turn.turn.number if self.last_signed else 0
        return number if number > self.turns else 0

    @property
    def has_last_signed(self) -> bool:
        """Whether the turn that this profile signed last is among these, so that they are the version it played."""
        return self.last_signed is not None and self.last_signed.turn in self.game.turns

    @cached_property
    def signed_on(self) -> str:
        """The computer on which this profile signed it. None did, if it came back in an email."""
        signed = self.last_signed
        if signed and self.last_own and turn_hash(signed.turn.turn) == self.game.hashes[self.last_own - 1]:
            return signed.computer
        return ""

    @property
    def from_elsewhere(self) -> bool:
        return bool(self.last_own) and not is_this_computer(self.signed_on)

    @property
    def outgoing(self) -> Outgoing:
        outgoing = self.state.outgoing
        return outgoing if outgoing and outgoing.turn == self.last_own else Outgoing(self.last_own)

    @property
    def delivery(self) -> Delivery:
        """The opponent's reply proves that it was sent, and so does its coming back in an email."""
        if not self.last_is_own or self.illegal_turn or self.is_practice:
            return Delivery.SENT
        signed_here = self.signed_on or self.last_signed_corrupt or self.state.signed_here == self.game.hashes[-1]
        if self.outgoing.delivery is Delivery.UNSENT and not signed_here:
            return Delivery.SENT
        return self.outgoing.delivery

    @property
    def waiting_since(self) -> str:
        if self.last_is_own and self.outgoing.left_at:
            return self.outgoing.left_at
        return self.game.turns[-1].turn.time

    @property
    def in_outbox(self) -> bool:
        """On whichever computer it was signed, since sending a turn twice does no harm."""
        return self.delivery in (Delivery.UNSENT, Delivery.FAILED) and not self.behind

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

    # Forfeits, and who won

    @property
    def illegal_turn(self) -> Verdict | None:
        """The one that has ended the game, unless the forfeit was waived."""
        return self.illegal_turns[0] if self.illegal_turns and self.state.played_on != self.turns else None

    @property
    def offered_turn(self) -> Verdict | None:
        if not self.illegal_turn:
            return None
        return max(self.legal_turns, key=lambda it: len(it.game.turns), default=None)

    @property
    def forfeit(self) -> Forfeit:
        if self.illegal_turn:
            return Forfeit.LEGAL_TURN_OFFERED if self.offered_turn else Forfeit.STANDS
        return Forfeit.WAIVED if self.illegal_turns else Forfeit.NONE

    @property
    def winner(self) -> Side | None:
        """The winner that the signed turns prove to both players."""
        if (illegal := self.illegal_turn) and illegal.blame:
            return other(illegal.blame)
        return self.game.ending.winner if self.game.ending else None

    @property
    def known_winner(self) -> Side | None:
        """The winner as this player knows it, which is one turn sooner if their closing turn is due."""
        position = self.view.position
        if not self.winner and position and position.ending:
            return position.ending.winner
        return self.winner

    # What to tell the player

    def standing(self) -> str:
        """Where the game stands for this player, who may already know how the last actions came out."""
        if self.secret_lost:
            return SECRET_LOST
        if self.behind:
            return f"You have already signed turn {self.behind} of this game, and your copy lacks it. {HOW_TO_MEND}"
        if illegal := self.illegal_turn:
            return f"{str(illegal.blame).title()} has forfeited the game with an illegal turn."
        if self.invited:
            return f"It invites you to play {str(self.side).title()}."
        if self.due == "closing":
            return "The game is decided, and your closing turn is due."
        return "Your move." if self.due else standing(self.game)

    @property
    def news_since(self) -> int:
        """The news starts after the player's own last turn, or after the last that a watcher saw."""
        if self.state.news_since is not None:
            return min(self.state.news_since, self.turns - 1)
        return min(self.last_own if self.side else self.state.seen, self.turns - 1)


def load(profile: Profile, game_id: str) -> StoredGame:
    folder = profile.folder(game_id)
    signed = folder.last_signed()
    return _with_the_rest(profile, folder.game_with(signed), signed)


def load_if_sound(profile: Profile, game_id: str) -> StoredGame | None:
    """The profile's copy of the game, or None if it is missing or damaged."""
    try:
        return load(profile, game_id)
    except Refusal as refusal:
        if refusal.code != DAMAGED_COPY:
            raise
        return None


def as_if_stored(profile: Profile, game: Game) -> StoredGame:
    """What the player's part would be, if these turns were the profile's copy."""
    return _with_the_rest(profile, game, profile.folder(game.id).last_signed())


def reloaded(seen: StoredGame) -> StoredGame:
    return load(seen.profile, seen.game.id)


@contextmanager
def latest(seen: StoredGame) -> Iterator[StoredGame]:
    """The game as it is on the disk now, which nobody else can change meanwhile. Every operation begins here."""
    with seen.profile.locked():
        yield reloaded(seen)


def check_not_moved_on(seen: StoredGame, stored: StoredGame) -> None:
    if stored.game.hashes != seen.game.hashes:
        raise Illegal("game-moved-on", "The game has changed meanwhile, so nothing was done. Look again.")


def draft_file(stored: StoredGame) -> DraftFile:
    return DraftFile(stored.profile, stored.game.id, stored.game.hashes[-1])


def _with_the_rest(profile: Profile, game: Game, signed: Signed | None) -> StoredGame:
    folder = profile.folder(game.id)
    secret = profile.secret()
    side = game.side_of(secret.key) if secret else None
    has_signed = bool(signed) or folder.has_signed()
    evidence = folder.evidence()
    forks = [it for it in evidence if it.kind == "fork"]
    return StoredGame(
        profile=profile,
        game=game,
        state=folder.state(),
        seat=Seat(game, side, secret) if side and secret else None,
        secret_lost=has_signed and not secret,
        last_signed=signed,
        last_signed_corrupt=has_signed and not signed,
        illegal_turns=tuple(it for it in _next_turns(game, evidence, "illegal") if it.kind == "illegal"),
        legal_turns=tuple(it for it in _next_turns(game, evidence, "offered") if it.kind == "valid"),
        fork=_fork(game, forks),
        forked_turns=frozenset(it.number for it in forks),
    )


def _next_turns(game: Game, evidence: list[Evidence], kind: str) -> list[Verdict]:
    """The evidence of that kind, about the next turn, that follows on from this very copy."""
    turns = len(game.turns)
    verdicts = [check(it.read()) for it in evidence if it.kind == kind and it.number == turns + 1]
    return [it for it in verdicts if it.game.hashes[:turns] == game.hashes and not game.audit]


def _fork(game: Game, forks: list[Evidence]) -> Fork:
    if not forks:
        return Fork.NONE
    if any(_is_by_a_player(game, fork) for fork in forks):
        return Fork.SIGNED_TWICE
    return Fork.TWO_ACCEPTED


def _is_by_a_player(game: Game, fork: Evidence) -> bool:
    """Whether that version differs from the copy in a turn under one of the copy's own keys."""
    if fork.number != 2:
        return True
    with suppress(Refusal, IndexError):
        theirs = read_turns(fork.read())[1]
        return bool(theirs != game.turns[1] and theirs.turn.player and game.side_of(theirs.turn.player.key))
    return False
