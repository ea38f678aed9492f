"""What a profile knows that no chain can tell. A game can go on without any of it."""

from enum import StrEnum
from typing import Any

import msgspec
from msgspec.structs import replace

from ..chain.turns import check_times, now


class Delivery(StrEnum):
    UNSENT = "unsent"
    HANDED_OVER = "handed-over"  # saved, copied or put in a compose page, for the player to send
    SENT = "sent"  # the mail server has taken it
    FAILED = "failed"  # the mail account will try again
    BOUNCED = "bounced"  # it waits for the player, or it would go round for ever


class Outgoing(msgspec.Struct, frozen=True):
    """The sending of the player's newest turn. It changes only by these methods."""

    turn: int = 0
    delivery: Delivery = Delivery.UNSENT
    reason: str = ""  # why it failed or bounced
    emails: int = 0  # how many have left with it. Each needs a Message-ID of its own
    left_at: str = ""  # when the last of them did
    copied: bool = False  # the last of them went to the clipboard, which may have been emptied since
    tries: int = 0  # how often the mail account has set out to send it
    tried_to: str = ""  # the address of its last try
    superseded: int = 0  # how many of the emails have bounced or been sent again, so that their fate no longer matters
    bounces: tuple[str, ...] = msgspec.field(default=(), name="notices")  # digests of those that have been read

    def __post_init__(self) -> None:
        check_times(self.left_at)

    @property
    def has_left(self) -> bool:
        return self.delivery in (Delivery.HANDED_OVER, Delivery.SENT)

    def handed_over(self, copied: bool) -> "Outgoing":
        delivery = Delivery.SENT if self.delivery is Delivery.SENT else Delivery.HANDED_OVER
        return replace(self._after_one_more_email(delivery), copied=copied)

    def sending(self, to: str) -> "Outgoing":
        return replace(self, tries=self.tries + 1, tried_to=to)

    def sent(self) -> "Outgoing":
        return replace(self._after_one_more_email(Delivery.SENT), superseded=self.emails)

    def failed(self, reason: str, was_needed: bool) -> "Outgoing":
        """A reminder that fails takes nothing back."""
        if self.delivery is Delivery.SENT and not was_needed:
            return self
        return replace(self, delivery=Delivery.FAILED, reason=reason)

    def is_news(self, bounce: str, email: int | None) -> bool:
        """`bounce` is a digest. `email` says which one came back, counting from 0, if the bounce tells."""
        if bounce in self.bounces:
            return False
        if email is None:
            return self.has_left or not self.emails
        return email >= self.superseded

    def having_read(self, bounce: str) -> "Outgoing":
        if bounce in self.bounces:
            return self
        return replace(self, bounces=(*self.bounces, bounce)[-20:])

    def bounced(self, reason: str, email: int | None) -> "Outgoing":
        emails_up_to_it = 1 if email is None else email + 1
        emails = max(self.emails, emails_up_to_it)
        return replace(self, delivery=Delivery.BOUNCED, reason=reason, emails=emails, superseded=emails)

    def readdressed(self) -> "Outgoing":
        if self.delivery is not Delivery.BOUNCED:
            return self
        return replace(self, delivery=Delivery.UNSENT, reason="")

    def _after_one_more_email(self, delivery: Delivery) -> "Outgoing":
        return replace(self, delivery=delivery, reason="", emails=self.emails + 1, left_at=now(), copied=False)


class CatchUp(msgspec.Struct, frozen=True):
    """A copy of the opponent's is on another version, so the player's next email must carry more than one turn."""

    since: int  # the first turn that it may lack
    cause: str  # hash of its turn that showed this
    carried_in: int = 0  # the turn whose email has left with them, once one has


class GameState(msgspec.Struct, frozen=True):
    address: str = ""
    invited_friend: str = ""  # the name of the past opponent whom this player's invitation is for
    saved_as: str = ""  # the copy of the game that was last written outside the profile
    saved_digest: str = ""  # of that file as it was written
    put_away: bool = False
    auto_reply: bool = False
    signed_here: str = ""  # hash of the newest turn that this profile set out to sign
    outgoing: Outgoing | None = None
    catch_up: CatchUp | None = None
    arrived_at: str = ""  # when the game first came into this profile
    changed_at: str = ""  # when its newest turn came or was signed, by this computer's clock
    seen: int = 0  # turns that the player has looked at
    news_since: int | None = None  # where the news starts, if turns were answered unseen
    break_off: int | None = None  # the player's own choice, which each new action starts from
    played_on: int = 0  # the turn after which the player waived a forfeit
    fetched: str = ""  # hash of the newest turn that came from the mail account
    reply_to: str = ""  # Message-ID of the opponent's newest email
    practice: str = ""  # the computer's skill

    def __post_init__(self) -> None:
        check_times(self.arrived_at, self.changed_at)


class NoticeKind(StrEnum):  # The values are stored, and are public in JSON.
    DAMAGED_TURN = "damaged-turn"
    NEWER_VERSION = "newer-version"
    EARLIER_TURNS_MISSING = "earlier-turns-missing"
    OTHER_VERSION = "other-version"
    FORK = "fork"
    ILLEGAL_TURN = "illegal-turn"
    NOT_KEPT = "not-kept"
    NO_TURN = "no-turn"
    PERHAPS_BOUNCED = "perhaps-bounced"
    NEW_ADDRESS = "new-address"
    RESTORED = "restored"
    MAIL_ACCOUNT = "mail-account"
    LOST = "lost"  # It is never shown. It guards a signing in place of notices that could not be read.
    NO_REPLY = "no-reply"  # It is stored only once it is dismissed.
    # These follow from how things stand, and are never stored.
    BOUNCED = "bounced"
    NOT_SENT = "not-sent"
    DAMAGED_COPY = "damaged-copy"
    SET_ASIDE = "set-aside"
    SECRET_LOST = "secret-lost"
    STRANGERS = "strangers"
    DISK = "disk"


class Notice(msgspec.Struct, frozen=True, omit_defaults=True):
    """Trouble that is shown until its cause goes, or the player dismisses it."""

    kind: str  # a NoticeKind, unless another release stored it
    text: str  # what has happened, and what to do
    game: str = ""  # its id, or as much of that as is known
    until: int = 0  # It ends once the game has this many turns. With 0, no turn ends it.
    may_dismiss: bool = True
    dismissed: bool = False  # It is no longer shown, but may still guard a signing.
    address: str = ""  # that it offers in place of the one on record
    from_friend: bool = False
    opponent: str = ""  # It is filled in for showing, if the notice is shown as its game's.

    @property
    def message(self) -> str:
        return f"Game {self.game[:8]} with {self.opponent}: {self.text}" if self.opponent else self.text

    @property
    def game_opens(self) -> bool:
        return bool(self.opponent) and self.kind != NoticeKind.DAMAGED_COPY

    @property
    def is_about_a_turn(self) -> bool:
        return self.kind not in (NoticeKind.RESTORED, NoticeKind.MAIL_ACCOUNT)

    def is_about(self, game_id: str) -> bool:
        return bool(self.game) and game_id.startswith(self.game)

    def lasts_at(self, turns: int) -> bool:
        return not self.until or turns < self.until

    def report(self) -> dict[str, Any]:
        return {"kind": self.kind, "game": self.game if self.opponent else None, "message": self.message}


def notices_lost(game_id: str) -> Notice:
    return Notice(NoticeKind.LOST, "", game_id, dismissed=True)


def no_reply(game_id: str, since: str, dismissed: bool = False) -> Notice:
    text = f"No reply has come since {since[:10]}. Look in your spam folder, or send your turn again."
    return Notice(NoticeKind.NO_REPLY, text, game_id, dismissed=dismissed)


AFTER_A_RESTORE = (
    "Now open each game's newest email that has the game attached, whether you sent or received it. If later turns "
    "came as text, paste the rest of that thread, or ask your opponent for the whole game."
)
