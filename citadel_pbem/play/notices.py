"""What a notice is, and which of them one game has. A notice stays until its cause goes, or it is dismissed."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

import msgspec
from msgspec.structs import replace

from ..profile.notices import StoredNotice
from ..profile.state import Delivery
from .stored_game import StoredGame


class Kind(StrEnum):
    """The values are stored, and are public in JSON."""

    # Stored with a game
    DAMAGED_TURN = "damaged-turn"
    NEWER_VERSION = "newer-version"
    EARLIER_TURNS_MISSING = "earlier-turns-missing"
    OTHER_VERSION = "other-version"
    FORK = "fork"
    ILLEGAL_TURN = "illegal-turn"
    NOT_KEPT = "not-kept"
    NO_TURN = "no-turn"
    PERHAPS_BOUNCED = "perhaps-bounced"
    # Following from a game's state
    BOUNCED = "bounced"
    NOT_SENT = "not-sent"
    NO_REPLY = "no-reply"
    DAMAGED_COPY = "damaged-copy"
    # The profile's own
    SECRET_LOST = "secret-lost"
    RESTORED = "restored"
    MAIL_ACCOUNT = "mail-account"
    STRANGERS = "strangers"
    DISK = "disk"


class Notice(msgspec.Struct, frozen=True):
    kind: str
    text: str  # what has happened, and what to do
    game: str = ""
    opponent: str = ""  # as the list of games names them
    may_dismiss: bool = True

    @property
    def message(self) -> str:
        """The text, for wherever it is not plain which game is meant."""
        return f"Game {self.game[:8]} with {self.opponent}: {self.text}" if self.game else self.text

    @property
    def game_opens(self) -> bool:
        return bool(self.game) and self.kind != Kind.DAMAGED_COPY

    def report(self) -> dict[str, Any]:
        """The documented JSON keys."""
        return {"kind": self.kind, "game": self.game or None, "message": self.message}


def notices_in(stored: StoredGame) -> list[Notice]:
    def notice(kind: str, text: str, may_dismiss: bool = True) -> Notice:
        return Notice(kind, text, stored.game.id, stored.title(), may_dismiss)

    notices = []
    if stored.behind:
        notices.append(notice(Kind.DAMAGED_COPY, stored.standing(), may_dismiss=False))
    elif stored.delivery is Delivery.BOUNCED:
        notices.append(notice(Kind.BOUNCED, stored.outgoing.reason, may_dismiss=False))
    elif stored.delivery is Delivery.FAILED:
        notices.append(notice(Kind.NOT_SENT, f"Your turn is not sent. {stored.outgoing.reason}", may_dismiss=False))
    for kind, kept in still_true(stored.state.notices, stored.turns).items():
        if kept.dismissed:
            continue
        if kind == Kind.EARLIER_TURNS_MISSING:
            notices.append(notice(kind, _what_is_missing(kept.until, stored.turns)))
        else:
            notices.append(notice(kind, kept.text))
    return notices


def _what_is_missing(number: int, turns: int) -> str:
    """This is worded afresh each time, since the copy grows as the player follows the advice."""
    if number == turns + 1:
        return f"Turn {number} came before you had turn {turns}. Open it again, or check your mail."
    return (
        f"Turn {number} has come, but your copy stops at turn {turns}. "
        "Open the emails between, your own too, or ask for the whole game."
    )


def later_turn(stored: StoredGame) -> int:
    """The number of a turn that has come and that the copy does not reach yet, or 0."""
    notice = still_true(stored.state.notices, stored.turns).get(Kind.EARLIER_TURNS_MISSING)
    return notice.until if notice else 0


def still_true(notices: Mapping[str, StoredNotice], turns: int) -> dict[str, StoredNotice]:
    return {kind: notice for kind, notice in notices.items() if not notice.until or turns < notice.until}


def dismissed(notices: Mapping[str, StoredNotice], only: str = "") -> dict[str, StoredNotice]:
    """The same notices, with all of them dismissed, or with `only` that kind."""
    return {kind: replace(notice, dismissed=True) if only in ("", kind) else notice for kind, notice in notices.items()}


def without(notices: Mapping[str, StoredNotice], kind: str) -> dict[str, StoredNotice]:
    return {other: notice for other, notice in notices.items() if other != kind}
