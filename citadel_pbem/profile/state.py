"""A game's state is what a profile knows of it that the chain cannot tell. The game can go on without it."""

from enum import StrEnum

import msgspec
from msgspec.structs import replace

from ..chain.turns import check_times, now
from .notices import StoredNotice

_MOST_BOUNCES = 20


class Delivery(StrEnum):
    """A `Delivery` says how far the player's turn has got on its way to the opponent."""

    UNSENT = "unsent"
    HANDED_OVER = "handed-over"  # saved, copied or put in a compose page, for the player to send
    SENT = "sent"  # the mail server has taken it
    FAILED = "failed"  # the mail account will try again
    BOUNCED = "bounced"  # it waits for the player, or it would go round for ever


class Outgoing(msgspec.Struct, frozen=True):
    """An `Outgoing` records the sending of the player's newest turn. It changes only by these methods."""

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
        """Returns whether the turn has been sent, or handed to the player to send."""
        return self.delivery in (Delivery.HANDED_OVER, Delivery.SENT)

    def handed_over(self, copied: bool) -> "Outgoing":
        """Returns the record after the turn was handed to the player to send. A sent turn stays sent."""
        delivery = Delivery.SENT if self.delivery is Delivery.SENT else Delivery.HANDED_OVER
        return replace(self._after_one_more_email(delivery), copied=copied)

    def sending(self, to: str) -> "Outgoing":
        """Returns the record after the mail account has set out to send the turn to that address."""
        return replace(self, tries=self.tries + 1, tried_to=to)

    def sent(self) -> "Outgoing":
        """Returns the record after the mail server has taken the turn, which supersedes the earlier emails."""
        return replace(self._after_one_more_email(Delivery.SENT), superseded=self.emails)

    def failed(self, reason: str, was_needed: bool) -> "Outgoing":
        """Returns the record after a try at sending has failed.

        Unless the email `was_needed`, a sent turn stays sent: a reminder that fails takes nothing back.
        """
        if self.delivery is Delivery.SENT and not was_needed:
            return self
        return replace(self, delivery=Delivery.FAILED, reason=reason)

    def is_news(self, bounce: str, email: int | None) -> bool:
        """Returns whether a bounce is unread, and is about an email whose fate still matters.

        `bounce` is its digest. `email` says which one came back, counting from 0, if the bounce tells.
        """
        if bounce in self.bounces:
            return False
        if email is None:
            return self.has_left or not self.emails
        return email >= self.superseded

    def having_read(self, bounce: str) -> "Outgoing":
        """Returns the record with that bounce's digest among those that have been read."""
        if bounce in self.bounces:
            return self
        return replace(self, bounces=(*self.bounces, bounce)[-_MOST_BOUNCES:])

    def bounced(self, reason: str, email: int | None) -> "Outgoing":
        """Returns the record after an email has come back. `email` is as for `is_news`."""
        emails_up_to_it = 1 if email is None else email + 1
        emails = max(self.emails, emails_up_to_it)
        return replace(self, delivery=Delivery.BOUNCED, reason=reason, emails=emails, superseded=emails)

    def readdressed(self) -> "Outgoing":
        """Returns the record after the player has set the address, which makes a bounced turn unsent again."""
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
    """A `GameState` holds the player's choices for one game, what they have seen, and how the sending stands."""

    address: str = ""
    invited_friend: str = ""  # the name of the past opponent whom this player's invitation is for
    saved_as: str = ""  # the copy of the game that was last written outside the profile
    saved_digest: str = ""  # of that file as it was written
    put_away: bool = False
    auto_reply: bool = False
    signed_here: str = ""  # hash of the newest turn that this profile set out to sign
    outgoing: Outgoing | None = None
    catch_up: CatchUp | None = None
    arrived_at: str = ""  # when the game first came into this profile. Release 1 did not note it
    changed_at: str = ""  # when its newest turn came or was signed, by this computer's clock
    seen: int = 0  # turns that the player has looked at
    news_since: int | None = None  # where the news starts, if turns were answered unseen
    notices: dict[str, StoredNotice] = {}  # by kind
    unread_warnings: tuple[str, ...] = msgspec.field(default=(), name="untold")  # release 2's, in place of notices
    silence_dismissed: str = ""  # the start of the wait for a reply whose notice the player has dismissed
    break_off: int | None = None  # the player's own choice, which each new action starts from
    played_on: int = 0  # the turn after which the player waived a forfeit
    fetched: str = ""  # hash of the newest turn that came from the mail account
    reply_to: str = ""  # Message-ID of the opponent's newest email
    practice: str = ""  # the computer's skill

    def __post_init__(self) -> None:
        check_times(self.arrived_at, self.changed_at)


class Version1Counters(msgspec.Struct):
    """`Version1Counters` are what release 1 stored in place of an `Outgoing`, in the same file."""

    sent: int = 0  # the number of the newest turn that was sent
    handed_over: int = 0  # the number of the newest turn that was handed over
    send_error: str = ""
    reminders: int = 0

    def outgoing(self, last_signed: int) -> Outgoing:
        """Returns the `Outgoing` that says the same. `last_signed` is the number of the newest turn signed, or 0."""
        turn = max(self.sent, self.handed_over, last_signed)
        emails = self.reminders + 1
        if turn > 0 and self.sent == turn:
            return Outgoing(turn, Delivery.SENT, emails=emails, superseded=self.reminders)
        if turn > 0 and self.handed_over == turn:
            if self.send_error:
                return Outgoing(turn, Delivery.BOUNCED, self.send_error, emails=emails, superseded=emails)
            return Outgoing(turn, Delivery.HANDED_OVER, emails=1)
        if self.send_error:
            return Outgoing(turn, Delivery.FAILED, self.send_error)
        return Outgoing(turn, Delivery.UNSENT)
