"""This module defines notices, and lists those of one game.

A notice stays until its cause goes, or the player dismisses it.
"""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ..profile.notices import StoredNotice
from ..profile.records import SET_ASIDE
from ..profile.state import Delivery
from ..rules.words import listed
from .stored_game import StoredGame


class NoticeKind(StrEnum):
    """A `NoticeKind` says what sort of trouble a notice is about. The values are stored, and are public in JSON."""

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
    NEW_ADDRESS = "new-address"
    # Following from a game's state
    BOUNCED = "bounced"
    NOT_SENT = "not-sent"
    NO_REPLY = "no-reply"
    DAMAGED_COPY = "damaged-copy"
    SET_ASIDE = "set-aside"  # or from the profile's
    # The profile's own
    SECRET_LOST = "secret-lost"
    RESTORED = "restored"
    MAIL_ACCOUNT = "mail-account"
    STRANGERS = "strangers"
    DISK = "disk"


class Notice(msgspec.Struct, frozen=True):
    """A `Notice` is one piece of trouble as the player is shown it, with its game if it has one."""

    kind: str  # a value of `NoticeKind`
    text: str  # what has happened, and what to do
    game: str = ""
    opponent: str = ""  # as the list of games names them
    may_dismiss: bool = True
    address: str = ""  # that it offers in place of the one on record

    @property
    def message(self) -> str:
        """Returns the text with its game and opponent in front, for wherever it is not plain which game is meant."""
        return f"Game {self.game[:8]} with {self.opponent}: {self.text}" if self.game else self.text

    @property
    def game_opens(self) -> bool:
        """Returns whether the notice belongs to a game that can be opened."""
        return bool(self.game) and self.kind != NoticeKind.DAMAGED_COPY

    def is_about(self, game_id: str) -> bool:
        """An invitation's notices are listed as a stranger's, in one that has no game of its own."""
        return self.game == game_id or (self.kind == NoticeKind.STRANGERS and game_id[:8] in self.text)

    def report(self) -> dict[str, Any]:
        """Returns the notice under its documented JSON keys."""
        return {"kind": self.kind, "game": self.game or None, "message": self.message}


def lasting_notices_of(stored: StoredGame) -> list[Notice]:
    """Returns those of a game's notices that do not depend on the clock, and have not been dismissed."""
    notices = []
    if stored.needs_mending:
        notices.append(_game_notice(stored, NoticeKind.DAMAGED_COPY, stored.standing(), may_dismiss=False))
    elif stored.delivery is Delivery.BOUNCED:
        notices.append(_game_notice(stored, NoticeKind.BOUNCED, stored.outgoing.reason, may_dismiss=False))
    elif stored.delivery is Delivery.FAILED:
        text = f"Your turn is not sent. {stored.outgoing.reason}"
        notices.append(_game_notice(stored, NoticeKind.NOT_SENT, text, may_dismiss=False))
    if stored.set_aside:
        notices.append(_game_notice(stored, NoticeKind.SET_ASIDE, set_aside_text(stored.folder.path, stored.set_aside)))
    for kind, posted in still_true(stored.state.notices, stored.turns).items():
        if posted.dismissed:
            continue
        if kind == NoticeKind.EARLIER_TURNS_MISSING:
            notices.append(_game_notice(stored, kind, _missing_turns_text(posted.until, stored.turns)))
        else:
            notices.append(_game_notice(stored, kind, posted.text, address=posted.address))
    return notices


def _game_notice(stored: StoredGame, kind: str, text: str, may_dismiss: bool = True, address: str = "") -> Notice:
    return Notice(kind, text, stored.game.id, stored.title(), may_dismiss, address)


def set_aside_text(folder: Path, names: list[str]) -> str:
    return (
        f"The program found damage in {listed(names)}, and goes on without what it could not read. Look over your "
        f"settings, drafts and notes. What was damaged is kept in {folder / SET_ASIDE}"
    )


def _missing_turns_text(arrived_number: int, turns_held: int) -> str:
    """Returns the advice about a turn that has come before the turns that lead up to it.

    It is worded afresh each time, since the copy grows as the player follows the advice.
    """
    if arrived_number == turns_held + 1:
        return f"Turn {arrived_number} came before you had turn {turns_held}. Open it again, or check your mail."
    return (
        f"Turn {arrived_number} has come, but your copy stops at turn {turns_held}. "
        "Open the emails between, your own too, or ask for the whole game."
    )


def later_turn(stored: StoredGame) -> int:
    """Returns the number of a turn that has come and that the profile's copy does not reach yet, or 0."""
    notice = still_true(stored.state.notices, stored.turns).get(NoticeKind.EARLIER_TURNS_MISSING)
    return notice.until if notice else 0


def still_true(notices: Mapping[str, StoredNotice], turns: int) -> dict[str, StoredNotice]:
    """Returns the stored notices that have not ended by the time that their game has so many turns."""
    return {kind: notice for kind, notice in notices.items() if not notice.until or turns < notice.until}


def dismissed(notices: Mapping[str, StoredNotice], only: str = "") -> dict[str, StoredNotice]:
    """Returns the stored notices with all of them marked as dismissed, or `only` the one of that kind."""
    result = dict(notices)
    for kind, notice in notices.items():
        if not only or kind == only:
            result[kind] = replace(notice, dismissed=True)
    return result


def without(notices: Mapping[str, StoredNotice], kind: str) -> dict[str, StoredNotice]:
    """Returns the stored notices less the one of that kind."""
    return {other_kind: notice for other_kind, notice in notices.items() if other_kind != kind}
