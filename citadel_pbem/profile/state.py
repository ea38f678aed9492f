"""What a profile knows of a game that the chain cannot tell. Losing it costs nothing that matters."""

from enum import StrEnum

import msgspec

from ..chain.turns import now


class Delivery(StrEnum):
    UNSENT = "unsent"
    HANDED_OVER = "handed-over"  # saved, copied or put in a compose page, for the player to send
    SENT = "sent"  # the mail server has taken it
    FAILED = "failed"  # the mail account will try again
    BOUNCED = "bounced"  # it waits for the player, or it would go round for ever


class Outgoing(msgspec.Struct):
    """Where the player's newest turn stands. These methods are the only changes that there are."""

    turn: int = 0
    delivery: Delivery = Delivery.UNSENT
    reason: str = ""  # why it failed or bounced
    emails: int = 0  # how many have left with it. Each needs a Message-ID of its own
    left_at: str = ""  # when the last of them did
    tries: int = 0  # how often the mail account has set out to send it
    tried_to: str = ""  # the address of its last try
    superseded: int = 0  # how many of the emails have bounced or been sent again, so that their fate no longer matters
    notices: tuple[str, ...] = ()  # digests of the bounces that have been read

    @property
    def has_left(self) -> bool:
        return self.delivery in (Delivery.HANDED_OVER, Delivery.SENT)

    def handed_over(self) -> None:
        self._leave(Delivery.SENT if self.delivery is Delivery.SENT else Delivery.HANDED_OVER)

    def sending(self, to: str) -> None:
        self.tries, self.tried_to = self.tries + 1, to

    def sent(self) -> None:
        self.superseded = self.emails
        self._leave(Delivery.SENT)

    def failed(self, reason: str) -> None:
        """A reminder that fails does not take back the email before it."""
        if self.delivery is not Delivery.SENT:
            self.delivery, self.reason = Delivery.FAILED, reason

    def bounced(self, reason: str, notice: str, email: int | None) -> bool:
        """Whether it is news. `email` says which of them came back, counting from 0, if the notice tells."""
        if notice in self.notices:
            return False
        self.notices = (*self.notices, notice)[-20:]
        if (self.emails and not self.has_left) if email is None else email < self.superseded:
            return False
        self.superseded = self.emails = max(self.emails, (email or 0) + 1)
        self.delivery, self.reason = Delivery.BOUNCED, reason
        return True

    def readdressed(self) -> None:
        if self.delivery is Delivery.BOUNCED:
            self.delivery, self.reason = Delivery.UNSENT, ""

    def _leave(self, delivery: Delivery) -> None:
        self.delivery, self.reason, self.emails, self.left_at = delivery, "", self.emails + 1, now()


class GameState(msgspec.Struct):
    address: str = ""
    put_away: bool = False
    auto_reply: bool = False
    short_turns: bool = False  # the opponent has sent one, or release 2 took their program to read them
    send_whole: bool | None = None  # the player's own choice, which overrules that
    outgoing: Outgoing | None = None
    arrived_at: str = ""  # when the game first came into this profile. Release 1 did not note it
    seen: int = 0  # turns that the player has looked at
    news_since: int | None = None  # where the news starts, if turns were answered unseen
    untold: tuple[str, ...] = ()  # what came unattended, and has not been shown
    goals: dict[int, dict[str, str]] = {}  # by turn: where each unit was sent, if that was too far
    break_off: int | None = None  # the player's own choice, which each new action starts from
    played_on: int = 0  # the turn after which the player waived a forfeit
    fetched: str = ""  # hash of the newest turn that came from the mail account
    reply_to: str = ""  # Message-ID of the opponent's newest email
    practice: str = ""  # the computer's skill

    def outgoing_of(self, turn: int) -> Outgoing:
        if self.outgoing is None or self.outgoing.turn != turn:
            self.outgoing = Outgoing(turn)
        return self.outgoing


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
