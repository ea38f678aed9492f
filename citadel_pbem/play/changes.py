"""The small changes to a game: the player's choices, and where their turn stands.

Each locks, loads the game again, checks and writes. `seen` only says which game, and as of which turn.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..errors import Refusal
from ..mail.address import checked_address
from ..profile.home import Profile
from ..profile.state import Outgoing
from .notices import Kind, dismissed, without
from .stored_game import StoredGame, check_not_moved_on, latest


def change_state(stored: StoredGame, **changes: object) -> StoredGame:
    """For an operation that holds the lock, and has just loaded the game."""
    return replace(stored, state=stored.folder.change_state(**changes))


# The player's choices


def put_away(profile: Profile, game_id: str, away: bool = True) -> None:
    """It goes by the id, so that a damaged game can be put away too. Doing so deals with its notices."""
    folder = profile.folder(game_id)
    with profile.locked():
        notices = folder.state().notices
        folder.change_state(put_away=away, notices=dismissed(notices) if away else notices)


def set_address(seen: StoredGame, typed: str) -> StoredGame:
    """This also puts a turn that has bounced back in the outbox."""
    with latest(seen) as stored:
        return change_state(stored, address=checked_address(typed), outgoing=stored.outgoing.readdressed())


def set_auto_reply(seen: StoredGame, on: bool) -> StoredGame:
    with latest(seen) as stored:
        return change_state(stored, auto_reply=on)


def set_sends_whole(seen: StoredGame, on: bool) -> StoredGame:
    """A choice that was not changed is left to follow the game."""
    with latest(seen) as stored:
        if on == seen.sends_whole:
            return stored
        return change_state(stored, send_whole=on)


def keep_aims(seen: StoredGame, goals: dict[int, dict[str, str]], break_off: int | None) -> StoredGame:
    """Keeps what outlasts the draft of one turn: the units' far goals, and the player's own break-off."""
    with latest(seen) as stored:
        check_not_moved_on(seen, stored)
        return change_state(stored, goals=goals, break_off=break_off)


def notes_on(stored: StoredGame) -> str:
    return stored.folder.notes()


def keep_notes(stored: StoredGame, notes: str) -> None:
    stored.folder.keep_notes(notes)


def mark_seen(seen: StoredGame) -> None:
    """A turn that has come since is still news."""
    with suppress(Refusal), latest(seen) as stored:  # A read-only profile can still be looked at.
        if stored.game.hashes == seen.game.hashes:
            change_state(stored, seen=stored.turns, news_since=None, untold=())


# Where the player's turn stands


def mark_handed_over(seen: StoredGame) -> StoredGame:
    return _change_outgoing(seen, Outgoing.handed_over)


def note_saved_copy(seen: StoredGame, path: str) -> StoredGame:
    """The file at that path is the program's own, which the next turn's may replace. The path may be empty."""
    with latest(seen) as stored:
        return change_state(stored, saved_as=path)


def mark_sending(seen: StoredGame) -> StoredGame:
    with latest(seen) as stored:
        check_not_moved_on(seen, stored)
        return change_state(stored, outgoing=stored.outgoing.sending(stored.address))


def mark_sent(seen: StoredGame) -> StoredGame:
    return _change_outgoing(seen, Outgoing.sent)


def mark_failed(seen: StoredGame, reason: str) -> StoredGame:
    return _change_outgoing(seen, lambda outgoing: outgoing.failed(reason))


def _change_outgoing(seen: StoredGame, change: Callable[[Outgoing], Outgoing]) -> StoredGame:
    with latest(seen) as stored:
        if stored.last_own != seen.last_own:  # What became of an earlier turn no longer matters.
            return stored
        # Whatever was doubted, it was the email before this one.
        notices = without(stored.state.notices, Kind.PERHAPS_BOUNCED)
        return change_state(stored, outgoing=change(stored.outgoing), notices=notices)
