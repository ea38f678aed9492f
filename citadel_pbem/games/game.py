"""A game as a profile holds it at one moment, and the small changes that can be made to it.

A function that takes `seen` locks the profile and loads the game again. `seen` only says which game, as of which turn.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from ..chain.game import Game
from ..chain.seat import Due, Seat
from ..chain.turns import Player, now
from ..chain.verdict import Verdict, check, standing
from ..errors import Illegal, Refusal
from ..mail.address import checked_address, usable_address
from ..profile.computer import this_computer
from ..profile.drafts import DraftFile
from ..profile.game_folder import DAMAGED_COPY, HOW_TO_MEND, Evidence, GameFolder, Signed
from ..profile.profile import Profile
from ..profile.state import Delivery, GameState, Notice, NoticeKind, Outgoing
from ..rules.position import View
from ..rules.values import SIDES, Side, other
from ..rules.words import quoted

SECRET_LOST = "Your secret is lost from this profile, so you cannot play. Restore your backup."


class Step(StrEnum):
    """Where a game stands for its player. The values are the documented `status`."""

    SEND = "unsent"
    MOVE = "your-move"
    INVITED = "invited"
    MEND = "damaged"
    HANDED_OVER = "handed-over"
    WAIT = "waiting"
    WATCH = "watching"
    OVER = "finished"


@dataclass(frozen=True, eq=False)
class StoredGame:
    """Nothing here reads or writes the disk. An operation loads the game again, and returns a new value."""

    profile: Profile
    game: Game
    state: GameState
    seat: Seat | None  # if this profile's key has signed a turn of it
    secret_lost: bool  # this profile has signed a turn of it or was restored, and has no secret now
    last_signed: Signed | None
    last_signed_corrupt: bool  # the record is there, and cannot be read
    illegal_turns: tuple[Verdict, ...]  # those that came in place of the next turn
    legal_turns: tuple[Verdict, ...]  # those that came after an illegal one, in its place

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
        """The side that this player has or is invited to take, or None for a watcher."""
        if self.invited:
            return self.game.to_move
        return self.seat.side if self.seat else None

    @property
    def opponent(self) -> Player | None:
        return self.game.players.get(other(self.side)) if self.side else None

    @property
    def address(self) -> str:
        """The opponent's: the one that the player typed, or else the one signed."""
        signed_address = self.opponent.email if self.opponent else ""
        return usable_address(self.state.address or signed_address or "")

    def title(self) -> str:
        """Whom the game is with."""
        if self.opponent:
            return quoted(self.opponent.name)
        if self.state.invited_friend and self.turns == 1:
            return quoted(self.state.invited_friend)
        if self.side or self.turns == 1:
            return self.address or "nobody yet"
        return " and ".join(quoted(self.game.players[side].name) for side in SIDES)

    # What the player may do

    @property
    def step(self) -> Step:
        if self.needs_mending or self.secret_lost:
            return Step.MEND
        if self.delivery is Delivery.HANDED_OVER:
            return Step.HANDED_OVER
        if self.delivery is not Delivery.SENT:
            return Step.SEND
        if self.is_over:
            return Step.OVER
        if self.side is None:
            return Step.WATCH
        if self.game.to_move != self.side:
            return Step.WAIT
        return Step.INVITED if self.invited and not self.is_practice else Step.MOVE

    @cached_property
    def due(self) -> Due | None:
        """The kind of turn that this player is to sign next, if any."""
        if self.behind or self.illegal_turn:
            return None
        if self.invited:
            return "setup" if self.side == "evil" else "roster"
        return self.seat.due() if self.seat else None

    @property
    def may_resign(self) -> bool:
        return self.due in ("orders", "reply")

    @property
    def may_send(self) -> bool:
        """Whether there is a turn to send, or to send again."""
        if self.step is Step.MEND or self.illegal_turn or self.is_practice:
            return False
        return self.last_is_own or self.in_outbox

    # This player's newest turn

    @property
    def last_own(self) -> int:
        """The number of this player's newest turn in the copy, or 0."""
        if not self.seat:
            return 0
        return self.turns if self.game.turns[-1].turn.side == self.side else self.turns - 1

    @property
    def last_is_own(self) -> bool:
        return self.last_own == self.turns

    @property
    def last_signed_number(self) -> int:
        return self.last_signed.turn.turn.number if self.last_signed else 0

    @property
    def behind(self) -> bool:
        """Whether the copy lacks a turn that this profile has signed, as when it is mended from an old email."""
        return self.last_signed_number > self.turns

    @property
    def _signing_computer(self) -> str:
        """Where this profile signed the player's newest turn, or "" if that only came back in an email."""
        return self.last_signed.computer if self.last_signed and self.last_signed_number == self.last_own else ""

    @property
    def from_elsewhere(self) -> bool:
        return bool(self.last_own) and self._signing_computer != this_computer()

    @property
    def outgoing(self) -> Outgoing:
        outgoing = self.state.outgoing
        return outgoing if outgoing and outgoing.turn == self.last_own else Outgoing(self.last_own)

    @property
    def must_send_again(self) -> bool:
        """Whether a copy of the opponent's needs catching up, and no new turn is due that could do it."""
        catch_up = self.state.catch_up
        return bool(catch_up and not catch_up.carried_in and not self.due and not self.illegal_turn)

    @property
    def delivery(self) -> Delivery:
        """The opponent's reply proves that a turn was sent, and so does its coming back in an email."""
        if self.must_send_again:
            return Delivery.UNSENT if self.outgoing.has_left else self.outgoing.delivery
        if not self.last_is_own or self.illegal_turn or self.is_practice:
            return Delivery.SENT
        signed_here = (
            self._signing_computer or self.last_signed_corrupt or self.state.signed_here == self.game.hashes[-1]
        )
        if self.outgoing.delivery is Delivery.UNSENT and not signed_here:
            return Delivery.SENT
        return self.outgoing.delivery

    @property
    def in_outbox(self) -> bool:
        """On whichever computer the turn was signed, since sending it twice does no harm."""
        return self.delivery in (Delivery.UNSENT, Delivery.FAILED) and not self.behind

    @property
    def waiting_since(self) -> str:
        """By this computer's clock where that was noted, since a signed time may be wrong."""
        if self.last_is_own and self.outgoing.left_at:
            return self.outgoing.left_at
        return self.state.changed_at or max(self.state.arrived_at, self.game.turns[-1].turn.time)

    # Forfeits, and who won

    @property
    def illegal_turn(self) -> Verdict | None:
        """The one that has ended the game, unless the forfeit was waived."""
        is_waived = self.state.played_on == self.turns
        return self.illegal_turns[0] if self.illegal_turns and not is_waived else None

    @property
    def is_over(self) -> bool:
        return bool(self.game.audit or self.illegal_turn)

    @property
    def needs_mending(self) -> bool:
        """Whether an email must be opened again, for a signed turn or an illegal one that the profile lacks."""
        return bool(self.behind or (self.illegal_turn and not self.illegal_turn.blame))

    @property
    def offered_turn(self) -> Verdict | None:
        if not self.illegal_turn:
            return None
        return max(self.legal_turns, key=lambda verdict: len(verdict.game.turns), default=None)

    @property
    def winner(self) -> Side | None:
        """As the signed turns prove it to both players."""
        if self.illegal_turn and self.illegal_turn.blame:
            return other(self.illegal_turn.blame)
        return self.game.ending.winner if self.game.ending else None

    @property
    def known_winner(self) -> Side | None:
        """As this player knows it, which is one turn sooner if their closing turn is due."""
        position = self.view.position
        if not self.winner and position and position.ending:
            return position.ending.winner
        return self.winner

    # What to tell the player

    def standing(self) -> str:
        if self.secret_lost:
            return SECRET_LOST
        if self.behind:
            number = self.last_signed_number
            return f"You have already signed turn {number} of this game, and your copy lacks it. {HOW_TO_MEND}"
        if self.illegal_turn and self.illegal_turn.blame:
            return f"{self.illegal_turn.blame.title()} has forfeited the game with an illegal turn."
        if self.illegal_turn:
            return self.illegal_turn.message
        if self.invited:
            return f"It invites you to play {str(self.side).title()}."
        if self.due == "closing":
            return "The game is decided, and your closing turn is due."
        return "Your move." if self.due else standing(self.game)

    @property
    def news_since(self) -> int:
        """The turn after which the news starts. The newest turn is always news."""
        last_known = self.last_own if self.side else self.state.seen
        if self.state.news_since is not None:  # Turns were answered unseen.
            last_known = self.state.news_since
        return min(last_known, self.turns - 1)


# Loading


def load(profile: Profile, game_id: str) -> StoredGame:
    return as_if_stored(profile, profile.folder(game_id).game())


def load_if_sound(profile: Profile, game_id: str) -> StoredGame | None:
    try:
        return load(profile, game_id)
    except Refusal as refusal:
        if refusal.code != DAMAGED_COPY:
            raise
        return None


def as_if_stored(profile: Profile, game: Game) -> StoredGame:
    folder = profile.folder(game.id)
    signed = folder.last_signed()
    secret = profile.secret()
    side = game.side_of(secret.key) if secret else None
    has_signed = folder.has_signed()
    folder.notes()  # Reading these two sets them aside if they are damaged, before signing can delete the draft.
    DraftFile(profile, game.id)
    offers = _verdicts_on_next_turn(game, folder.evidence("offered"))
    return StoredGame(
        profile=profile,
        game=game,
        state=folder.state(),
        seat=Seat(game, side, secret) if side and secret else None,
        secret_lost=not secret and (has_signed or bool(profile.settings().restored_at)),
        last_signed=signed,
        last_signed_corrupt=has_signed and not signed,
        illegal_turns=illegal_turns_after(game, folder.evidence("illegal")),
        legal_turns=tuple(verdict for verdict in offers if verdict.kind == "valid"),
    )


def illegal_turns_after(game: Game, evidence: list[Evidence]) -> tuple[Verdict, ...]:
    """If their evidence is damaged, a "damaged" verdict stands for them. It stops the game, but proves no winner."""
    verdicts = _verdicts_on_next_turn(game, evidence)
    proven = tuple(verdict for verdict in verdicts if verdict.kind == "illegal")
    if proven or not verdicts:
        return proven
    message = f"An illegal turn {len(game.turns) + 1} has stopped this game, and your copy of that turn is damaged."
    return (Verdict("damaged", f"{message} Open its email again.", game),)


def _verdicts_on_next_turn(game: Game, evidence: list[Evidence]) -> list[Verdict]:
    """Less any that follows another version, or the audit."""
    turns = len(game.turns)
    verdicts = [check(piece.read()) for piece in evidence if piece.number == turns + 1 and not game.audit]
    return [it for it in verdicts if it.kind in ("damaged", "newer") or it.game.hashes[:turns] == game.hashes]


def reloaded(seen: StoredGame) -> StoredGame:
    return load(seen.profile, seen.game.id)


@contextmanager
def locked_and_reloaded(seen: StoredGame) -> Iterator[StoredGame]:
    with seen.profile.locked():
        yield reloaded(seen)


def check_not_moved_on(seen: StoredGame, stored: StoredGame) -> None:
    if stored.game.hashes != seen.game.hashes:
        raise Illegal("game-moved-on", "The game has changed meanwhile, so nothing was done. Look again.")


def draft_file(stored: StoredGame) -> DraftFile:
    return DraftFile(stored.profile, stored.game.id, stored.game.hashes[-1])


# Changing


def change_state(stored: StoredGame, **changes: object) -> StoredGame:
    return replace(stored, state=stored.folder.change_state(**changes))


def keep_turns(profile: Profile, game: Game, before: StoredGame | None, by_mail: bool) -> StoredGame:
    """Stores turns that have arrived. `before` is None if the copy is missing or damaged. The caller holds the lock."""
    folder = profile.folder(game.id)
    changes: dict[str, object] = {"changed_at": now(), "fetched": game.hashes[-1] if by_mail else ""}
    if not by_mail or as_if_stored(profile, game).last_own:  # A stranger cannot bring back a game that was put away.
        changes["put_away"] = False
    if not folder.exists():
        changes["arrived_at"] = now()
        if not profile.has_moved():  # So that a copy of the profile on another computer can tell that it is one.
            profile.note_computer()
    elif not before:
        folder.keep_damaged_copy()
    # The state goes first. It does no harm without the turns, and after a kill between the two they are read again.
    folder.change_state(**changes)
    folder.keep(game.turns)
    return load(profile, game.id)


def put_away(profile: Profile, game_id: str, away: bool = True) -> None:
    """It takes the id, so that a damaged game can be put away too."""
    if away:
        profile.dismiss_notices(lambda notice: notice.is_about(game_id))
    profile.folder(game_id).change_state(put_away=away)


def set_address(seen: StoredGame, typed: str) -> StoredGame:
    """It also puts a turn that has bounced back in the outbox."""
    with locked_and_reloaded(seen) as stored:
        stored = change_state(stored, address=checked_address(typed), outgoing=stored.outgoing.readdressed())
        drop_notice(stored, NoticeKind.NEW_ADDRESS)
        return stored


def set_auto_reply(seen: StoredGame, on: bool) -> StoredGame:
    with locked_and_reloaded(seen) as stored:
        return change_state(stored, auto_reply=on)


def keep_break_off(seen: StoredGame, break_off: int | None) -> StoredGame:
    with locked_and_reloaded(seen) as stored:
        check_not_moved_on(seen, stored)
        return change_state(stored, break_off=break_off)


def mark_seen(seen: StoredGame) -> None:
    """Unless a turn has come since, which is still news."""
    with suppress(Refusal), locked_and_reloaded(seen) as stored:  # A read-only profile can still be looked at.
        if stored.game.hashes == seen.game.hashes:
            change_state(stored, seen=stored.turns, news_since=None)


def posted_notice(stored: StoredGame, kind: NoticeKind) -> Notice | None:
    """Even one that has been dismissed."""
    for notice in stored.profile.notices():
        if notice.kind == kind and notice.is_about(stored.game.id) and notice.lasts_at(stored.turns):
            return notice
    return None


def drop_notice(stored: StoredGame, kind: NoticeKind) -> None:
    stored.profile.drop_notices(lambda notice: notice.kind == kind and notice.is_about(stored.game.id))
