"""This module loads a game as a profile holds it at one moment: the replayed chain, and this player's part in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.seat import Due, Seat
from ..chain.turns import Player
from ..chain.verdict import Verdict, check, standing
from ..errors import Illegal, Refusal
from ..mail.address import usable_address
from ..profile.computer import is_this_computer
from ..profile.drafts import DraftFile
from ..profile.folder import DAMAGED_COPY, HOW_TO_MEND, Evidence, EvidenceKind, GameFolder, Signed
from ..profile.home import Profile
from ..profile.records import newly_set_aside
from ..profile.state import Delivery, GameState, Outgoing
from ..rules.position import View
from ..rules.values import SIDES, Side, other
from ..rules.words import quoted

SECRET_LOST = "Your secret is lost from this profile, so you cannot play. Restore your backup."


@dataclass(frozen=True, eq=False)
class StoredGame:
    """A `StoredGame` is a game as a profile held it at one moment, with all that follows for its player.

    Nothing here reads or writes the disk. An operation loads the game again, and returns a new value.
    """

    profile: Profile
    game: Game
    state: GameState
    seat: Seat | None  # if this profile's key has signed a turn of it
    secret_lost: bool  # this profile has signed a turn of it or was restored, and has no secret now
    last_signed: Signed | None
    last_signed_corrupt: bool  # the record is there, and cannot be read
    illegal_turns: tuple[Verdict, ...]  # those that came in place of the next turn
    legal_turns: tuple[Verdict, ...]  # those that came after an illegal one, in its place
    forked_turns: frozenset[int]  # the numbers of the turns that exist in two versions
    set_aside: list[str]  # the game's files that were found damaged, until that notice is dismissed

    @property
    def folder(self) -> GameFolder:
        return self.profile.folder(self.game.id)

    @property
    def turns(self) -> int:
        """Returns how many turns the game has."""
        return len(self.game.turns)

    @property
    def is_practice(self) -> bool:
        return bool(self.state.practice)

    @cached_property
    def view(self) -> View:
        """Returns all that this player may know of the game."""
        return self.seat.view() if self.seat else self.game.public_view()

    # The players

    @property
    def invited(self) -> bool:
        """Returns whether the game is an invitation that this player could accept."""
        return self.turns == 1 and not self.seat and not self.secret_lost

    @property
    def side(self) -> Side | None:
        """Returns the side that this player has or is invited to take, or None for a watcher."""
        if self.invited:
            return self.game.to_move
        return self.seat.side if self.seat else None

    @property
    def opponent(self) -> Player | None:
        return self.game.players.get(other(self.side)) if self.side else None

    @property
    def address(self) -> str:
        """Returns the opponent's address: the one that the player typed, or else the one signed, or else ""."""
        opponent = self.opponent
        signed_address = opponent.email if opponent and opponent.email else ""
        return usable_address(self.state.address or signed_address)

    def title(self) -> str:
        """Returns whom the game is with: the opponent's name or address, or for a watcher both players' names."""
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
        """Returns the kind of turn that this player is to sign next, or None if there is none."""
        if self.behind:
            return None
        if self.invited:
            return "setup" if self.side == "evil" else "roster"
        return self.seat.due() if self.seat else None

    @property
    def may_resign(self) -> bool:
        return self.due in ("orders", "reply") and not self.illegal_turn

    # This player's newest turn

    @property
    def last_own(self) -> int:
        """Returns the number of this player's newest turn in the copy, or 0 if they have none."""
        if not self.seat:
            return 0
        if self.game.turns[-1].turn.side == self.side:
            return self.turns
        return self.turns - 1

    @property
    def last_is_own(self) -> bool:
        """Returns whether the game's newest turn is this player's."""
        return self.last_own == self.turns

    @property
    def behind(self) -> int:
        """Returns the number of a turn that this profile has signed and the copy lacks, or 0.

        That happens when a damaged copy is mended from an old email.
        """
        number = self.last_signed.turn.turn.number if self.last_signed else 0
        return number if number > self.turns else 0

    @property
    def has_last_signed(self) -> bool:
        """Returns whether the copy holds the turn that this profile signed last, and so is the version it played."""
        return self.last_signed is not None and self.last_signed.turn in self.game.turns

    @property
    def signing_computer(self) -> str:
        """Returns the computer on which this profile signed the player's newest turn, or another version of it.

        It is "" if the profile has no record of that, as when the turn came back in an email.
        """
        signed = self.last_signed
        return signed.computer if signed and signed.turn.turn.number == self.last_own else ""

    @property
    def from_elsewhere(self) -> bool:
        """Returns whether the player has a newest turn that this profile did not sign on this computer."""
        return bool(self.last_own) and not is_this_computer(self.signing_computer)

    @property
    def outgoing(self) -> Outgoing:
        """Returns the record of sending the player's newest turn, which is empty until it is first sent."""
        outgoing = self.state.outgoing
        return outgoing if outgoing and outgoing.turn == self.last_own else Outgoing(self.last_own)

    @property
    def must_send_again(self) -> bool:
        """Says whether a copy of the opponent's needs catching up, and no new turn is due that could do it."""
        catch_up = self.state.catch_up
        return bool(catch_up and not catch_up.carried_in and not self.due and not self.illegal_turn)

    @property
    def first_turn_to_send(self) -> int:
        """Returns the number of the first turn that a short email must carry, which is usually the newest."""
        catch_up = self.state.catch_up
        return catch_up.since if catch_up and catch_up.carried_in in (0, self.turns) else self.turns

    @property
    def delivery(self) -> Delivery:
        """Returns how far the player's newest turn has got on its way to the opponent.

        The opponent's reply proves that it was sent, and so does its coming back in an email.
        """
        if self.must_send_again:
            return Delivery.UNSENT if self.outgoing.has_left else self.outgoing.delivery
        if not self.last_is_own or self.illegal_turn or self.is_practice:
            return Delivery.SENT
        signed_by_this_profile = (
            self.signing_computer or self.last_signed_corrupt or self.state.signed_here == self.game.hashes[-1]
        )
        if self.outgoing.delivery is Delivery.UNSENT and not signed_by_this_profile:
            return Delivery.SENT
        return self.outgoing.delivery

    @property
    def waiting_since(self) -> str:
        """Returns when the wait for the next turn began, by this computer's clock, since a signed time may be wrong."""
        if self.last_is_own and self.outgoing.left_at:
            return self.outgoing.left_at
        # Older releases noted only when the game came.
        return self.state.changed_at or max(self.state.arrived_at, self.game.turns[-1].turn.time)

    @property
    def in_outbox(self) -> bool:
        """Returns whether the player's newest turn is still to be sent.

        It does not matter on which computer it was signed, since sending a turn twice does no harm.
        """
        return self.delivery in (Delivery.UNSENT, Delivery.FAILED) and not self.behind

    # Forfeits, and who won

    @property
    def illegal_turn(self) -> Verdict | None:
        """Returns the illegal turn that has ended the game, or None if there is none or the forfeit was waived."""
        is_waived = self.state.played_on == self.turns
        if self.illegal_turns and not is_waived:
            return self.illegal_turns[0]
        return None

    @property
    def is_over(self) -> bool:
        return bool(self.game.audit or self.illegal_turn)

    @property
    def needs_mending(self) -> bool:
        """Returns whether an email must be opened again, for a signed turn or an illegal one that the profile lacks."""
        return bool(self.behind or (self.illegal_turn and not self.illegal_turn.blame))

    @property
    def offered_turn(self) -> Verdict | None:
        """Returns the legal turn offered in place of the illegal one, or None. Of several, the longest game wins."""
        if not self.illegal_turn:
            return None
        return max(self.legal_turns, key=lambda verdict: len(verdict.game.turns), default=None)

    @property
    def winner(self) -> Side | None:
        """Returns the winner that the signed turns prove to both players, or None."""
        illegal = self.illegal_turn
        if illegal and illegal.blame:
            return other(illegal.blame)
        return self.game.ending.winner if self.game.ending else None

    @property
    def known_winner(self) -> Side | None:
        """Returns the winner as this player knows it, which is one turn sooner if their closing turn is due."""
        position = self.view.position
        if not self.winner and position and position.ending:
            return position.ending.winner
        return self.winner

    # What to tell the player

    def standing(self) -> str:
        """Returns a sentence on where the game stands for this player, who may know how the last actions came out."""
        if self.secret_lost:
            return SECRET_LOST
        if self.behind:
            return f"You have already signed turn {self.behind} of this game, and your copy lacks it. {HOW_TO_MEND}"
        if illegal := self.illegal_turn:
            return (
                f"{illegal.blame.title()} has forfeited the game with an illegal turn."
                if illegal.blame
                else illegal.message
            )
        if self.invited:
            return f"It invites you to play {str(self.side).title()}."
        if self.due == "closing":
            return "The game is decided, and your closing turn is due."
        return "Your move." if self.due else standing(self.game)

    @property
    def news_since(self) -> int:
        """Returns the number of the turn after which the news starts. The newest turn is always news.

        It is the player's own last turn, or the last that a watcher saw, unless turns were answered unseen.
        """
        if self.state.news_since is not None:
            last_known = self.state.news_since
        elif self.side:
            last_known = self.last_own
        else:
            last_known = self.state.seen
        return min(last_known, self.turns - 1)


def load(profile: Profile, game_id: str) -> StoredGame:
    """Returns the profile's copy of the game. Raises Refusal if it is missing or damaged."""
    folder = profile.folder(game_id)
    signed = folder.last_signed()
    return _assemble(profile, folder.game_with(signed), signed)


def load_if_sound(profile: Profile, game_id: str) -> StoredGame | None:
    """Returns the profile's copy of the game, or None if it is missing or damaged."""
    try:
        return load(profile, game_id)
    except Refusal as refusal:
        if refusal.code != DAMAGED_COPY:
            raise
        return None


def as_if_stored(profile: Profile, game: Game) -> StoredGame:
    """Returns the game as it would be loaded if these turns were the profile's copy. Nothing is written."""
    return _assemble(profile, game, profile.folder(game.id).last_signed())


def reloaded(seen: StoredGame) -> StoredGame:
    """Returns the same game as it is on the disk now."""
    return load(seen.profile, seen.game.id)


@contextmanager
def locked_and_reloaded(seen: StoredGame) -> Iterator[StoredGame]:
    """Locks the profile, and yields the game as it is on the disk now. Every operation begins here."""
    with seen.profile.locked():
        yield reloaded(seen)


def check_not_moved_on(seen: StoredGame, stored: StoredGame) -> None:
    """Raises Illegal unless the stored game has the very turns that the player saw."""
    if stored.game.hashes != seen.game.hashes:
        raise Illegal("game-moved-on", "The game has changed meanwhile, so nothing was done. Look again.")


def draft_file(stored: StoredGame) -> DraftFile:
    """Returns the file that holds the draft of the game's next turn."""
    return DraftFile(stored.profile, stored.game.id, stored.game.hashes[-1])


def _assemble(profile: Profile, game: Game, signed: Signed | None) -> StoredGame:
    folder = profile.folder(game.id)
    secret = profile.secret()
    side = game.side_of(secret.key) if secret else None
    has_signed = folder.has_signed()
    evidence = folder.evidence()
    folder.notes()  # Reading these two sets them aside if they are damaged, before signing can delete the draft.
    DraftFile(profile, game.id)
    offers = _verdicts_on_next_turn(game, evidence, EvidenceKind.OFFERED)
    return StoredGame(
        profile=profile,
        game=game,
        state=folder.state(),
        seat=Seat(game, side, secret) if side and secret else None,
        secret_lost=not secret and (has_signed or bool(profile.settings().restored_at)),
        last_signed=signed,
        last_signed_corrupt=has_signed and not signed,
        illegal_turns=illegal_turns_after(game, evidence),
        legal_turns=tuple(verdict for verdict in offers if verdict.kind == "valid"),
        forked_turns=frozenset(piece.number for piece in evidence if piece.kind == EvidenceKind.FORK),
        set_aside=newly_set_aside(folder.path),
    )


def illegal_turns_after(game: Game, evidence: list[Evidence]) -> tuple[Verdict, ...]:
    """Returns the illegal turns that came in place of the game's next.

    If their evidence is damaged, a "damaged" verdict stands for them. It stops the game, but proves no winner.
    """
    verdicts = _verdicts_on_next_turn(game, evidence, EvidenceKind.ILLEGAL)
    proven = tuple(verdict for verdict in verdicts if verdict.kind == "illegal")
    if proven or not verdicts:
        return proven
    message = (
        f"An illegal turn {len(game.turns) + 1} has stopped this game, and your copy of that turn is damaged. "
        "Open its email again."
    )
    return (Verdict("damaged", message, game),)


def _verdicts_on_next_turn(game: Game, evidence: list[Evidence], kind: EvidenceKind) -> list[Verdict]:
    """Checks the evidence of that kind about the next turn, and leaves out what follows another version."""
    turns = len(game.turns)
    if game.audit:  # No turn follows the audit.
        return []
    verdicts = [check(piece.read()) for piece in evidence if piece.kind == kind and piece.number == turns + 1]
    return [
        verdict
        for verdict in verdicts
        if verdict.kind in ("damaged", "newer") or verdict.game.hashes[:turns] == game.hashes
    ]
