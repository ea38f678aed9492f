"""What a profile knows of a game that the chain cannot tell. Losing it costs nothing that matters."""

from enum import StrEnum

import msgspec
from msgspec.structs import replace

from ..chain.turns import now
from .notices import StoredNotice

_MOST_BOUNCES = 20


class Delivery(StrEnum):
    UNSENT = "unsent"
    HANDED_OVER = "handed-over"  # saved, copied or put in a compose page, for the player to send
    SENT = "sent"  # the mail server has taken it
    FAILED = "failed"  # the mail account will try again
    BOUNCED = "bounced"  # it waits for the player, or it would go round for ever


class Outgoing(msgspec.Struct, frozen=True):
    """Where the player's newest turn stands. These methods give the only changes that there are."""

    turn: int = 0
    delivery: Delivery = Delivery.UNSENT
    reason: str = ""  # why it failed or bounced
    emails: int = 0  # how many have left with it. Each needs a Message-ID of its own
    left_at: str = ""  # when the last of them did
    tries: int = 0  # how often the mail account has set out to send it
    tried_to: str = ""  # the address of its last try
    superseded: int = 0  # how many of the emails have bounced or been sent again, so that their fate no longer matters
    bounces: tuple[str, ...] = msgspec.field(default=(), name="notices")  # digests of those that have been read

    @property
    def has_left(self) -> bool:
        return self.delivery in (Delivery.HANDED_OVER, Delivery.SENT)

    def handed_over(self) -> "Outgoing":
        return self._left(Delivery.SENT if self.delivery is Delivery.SENT else Delivery.HANDED_OVER)

    def sending(self, to: str) -> "Outgoing":
        return replace(self, tries=self.tries + 1, tried_to=to)

    def sent(self) -> "Outgoing":
        return replace(self._left(Delivery.SENT), superseded=self.emails)

    def failed(self, reason: str) -> "Outgoing":
        """A reminder that fails does not take back the email before it."""
        if self.delivery is Delivery.SENT:
            return self
        return replace(self, delivery=Delivery.FAILED, reason=reason)

    def is_news(self, bounce: str, email: int | None) -> bool:
        """`bounce` is its digest. `email` says which one came back, counting from 0, if the bounce tells."""
        if bounce in self.bounces:
            return False
        if email is None:
            return self.has_left or not self.emails
        return email >= self.superseded

    def having_read(self, bounce: str) -> "Outgoing":
        if bounce in self.bounces:
            return self
        return replace(self, bounces=(*self.bounces, bounce)[-_MOST_BOUNCES:])

    def bounced(self, reason: str, email: int | None) -> "Outgoing":
        emails = max(self.emails, (email or 0) + 1)
        return replace(self, delivery=Delivery.BOUNCED, reason=reason, emails=emails, superseded=emails)

    def readdressed(self) -> "Outgoing":
        if self.delivery is not Delivery.BOUNCED:
            return self
        return replace(self, delivery=Delivery.UNSENT, reason="")

    def _left(self, delivery: Delivery) -> "Outgoing":
        return replace(self, delivery=delivery, reason="", emails=self.emails + 1, left_at=now())


class GameState(msgspec.Struct, frozen=True):
    address: str = ""
    invited_friend: str = ""  # the name of the past opponent whom this player's invitation is for
    saved_as: str = ""  # the copy of the game that was last written outside the profile
    put_away: bool = False
    auto_reply: bool = False
    short_turns: bool = False  # the opponent has sent one, or release 2 took their program to read them
    send_whole: bool | None = None  # the player's own choice, which overrules that
    signed_here: str = ""  # hash of the newest turn that this profile set out to sign
    outgoing: Outgoing | None = None
    arrived_at: str = ""  # when the game first came into this profile. Release 1 did not note it
    seen: int = 0  # turns that the player has looked at
    news_since: int | None = None  # where the news starts, if turns were answered unseen
    notices: dict[str, StoredNotice] = {}  # by kind
    untold: tuple[str, ...] = ()  # what release 2 kept in place of notices
    silence_dismissed: str = ""  # the start of the wait for a reply whose notice the player has dismissed
    goals: dict[int, dict[str, str]] = {}  # by turn: where each unit was sent, if that was too far
    break_off: int | None = None  # the player's own choice, which each new action starts from
    played_on: int = 0  # the turn after which the player waived a forfeit
    fetched: str = ""  # hash of the newest turn that came from the mail account
    reply_to: str = ""  # Message-ID of the opponent's newest email
    practice: str = ""  # the computer's skill


class Version1Counters(msgspec.Struct):
    """How the first release stored what `Outgoing` does, in the same file."""

    sent: int = 0
    handed_over: int = 0
    send_error: str = ""
    reminders: int = 0

    def outgoing(self, last_signed: int) -> Outgoing:
        turn = max(self.sent, self.handed_over, last_signed)
        if self.sent == turn > 0:
            return Outgoing(turn, Delivery.SENT, emails=self.reminders + 1, superseded=self.reminders)
        if self.handed_over == turn > 0 and self.send_error:
            emails = self.reminders + 1
            return Outgoing(turn, Delivery.BOUNCED, self.send_error, emails, superseded=emails)
        if self.handed_over == turn > 0:
            return Outgoing(turn, Delivery.HANDED_OVER, emails=1)
        return Outgoing(turn, Delivery.FAILED if self.send_error else Delivery.UNSENT, self.send_error)
