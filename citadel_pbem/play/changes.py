"""This module makes the small changes to a game: the player's choices, and where their turn stands.

A function that takes `seen` locks, loads the game again, checks and writes.
`seen` is the game as the caller last saw it, and only says which game, and as of which turn.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..errors import Refusal
from ..mail.address import checked_address
from ..profile.home import Profile
from ..profile.state import CatchUp, Outgoing
from .notices import NoticeKind, dismissed, without
from .stored_game import StoredGame, check_not_moved_on, locked_and_reloaded


def change_state(stored: StoredGame, **changes: object) -> StoredGame:
    """Writes those fields of the game's state, and returns the game with its new state.

    The caller holds the lock, and has just loaded the game.
    """
    return replace(stored, state=stored.folder.change_state(**changes))


# The player's choices


def put_away(profile: Profile, game_id: str, away: bool = True) -> None:
    """Puts a game away and dismisses its notices, or brings the game back.

    It takes the id, so that a damaged game can be put away too.
    """
    folder = profile.folder(game_id)
    with profile.locked():
        notices = folder.state().notices
        if away:
            notices = dismissed(notices)
        folder.change_state(put_away=away, notices=notices)


def set_address(seen: StoredGame, typed: str) -> StoredGame:
    """Sets the opponent's address, and puts a turn that has bounced back in the outbox."""
    with locked_and_reloaded(seen) as stored:
        notices = without(stored.state.notices, NoticeKind.NEW_ADDRESS)
        outgoing = stored.outgoing.readdressed()
        return change_state(stored, address=checked_address(typed), outgoing=outgoing, notices=notices)


def set_auto_reply(seen: StoredGame, on: bool) -> StoredGame:
    with locked_and_reloaded(seen) as stored:
        return change_state(stored, auto_reply=on)


def keep_break_off(seen: StoredGame, break_off: int | None) -> StoredGame:
    """Stores the player's own break-off, which outlasts the draft of one turn."""
    with locked_and_reloaded(seen) as stored:
        check_not_moved_on(seen, stored)
        return change_state(stored, break_off=break_off)


def mark_seen(seen: StoredGame) -> None:
    """Records that the player has looked at the game, unless a turn has come since, which is still news."""
    with suppress(Refusal), locked_and_reloaded(seen) as stored:  # A read-only profile can still be looked at.
        if stored.game.hashes == seen.game.hashes:
            change_state(stored, seen=stored.turns, news_since=None, unread_warnings=())


# Where the player's turn stands


def catch_up_other_copy(stored: StoredGame, since: int, cause: str) -> bool:
    """Has the next email carry the turns from `since` on. Returns False if the newest has done so for this cause."""
    earlier = stored.state.catch_up
    if earlier and earlier.cause == cause and earlier.carried_in == stored.turns:
        return False
    if earlier and not earlier.carried_in:
        since = min(since, earlier.since)
    stored.folder.change_state(catch_up=CatchUp(since, cause), put_away=False)
    return True


def mark_caught_up(seen: StoredGame) -> None:
    """Records that the game has left as it was seen, with all that the opponent's other copy lacks."""
    catch_up = seen.state.catch_up
    if catch_up and seen.must_send_again:
        with seen.profile.locked():
            if seen.folder.state().catch_up == catch_up:
                seen.folder.change_state(catch_up=CatchUp(catch_up.since, catch_up.cause, seen.turns))


def mark_handed_over(seen: StoredGame, copied: bool = False) -> StoredGame:
    """Records that the player's newest turn was saved, copied or put in a compose page, for them to send."""
    mark_caught_up(seen)
    return _change_outgoing(seen, lambda outgoing: outgoing.handed_over(copied))


def note_saved_copy(seen: StoredGame, path: str, digest: str) -> None:
    """Records the file that the next turn's may replace, as long as it still has that digest."""
    seen.folder.change_state(saved_as=path, saved_digest=digest)


def mark_sending(seen: StoredGame) -> StoredGame:
    """Records that the mail account is about to send the player's turn. Raises Illegal if the game has moved on."""
    with locked_and_reloaded(seen) as stored:
        check_not_moved_on(seen, stored)
        return change_state(stored, outgoing=stored.outgoing.sending(stored.address))


def mark_sent(seen: StoredGame) -> StoredGame:
    """Records that the mail server has taken the player's turn."""
    mark_caught_up(seen)
    return _change_outgoing(seen, Outgoing.sent)


def mark_failed(seen: StoredGame, reason: str) -> StoredGame:
    """Records why the mail account could not send the player's turn."""
    return _change_outgoing(seen, lambda outgoing: outgoing.failed(reason, seen.must_send_again))


def _change_outgoing(seen: StoredGame, change: Callable[[Outgoing], Outgoing]) -> StoredGame:
    """Applies a change to the record of sending, unless the player has signed a later turn since `seen`."""
    with locked_and_reloaded(seen) as stored:
        if stored.last_own != seen.last_own:  # What became of an earlier turn no longer matters.
            return stored
        # A notice that an email may have bounced was about the email before this one.
        notices = without(stored.state.notices, NoticeKind.PERHAPS_BOUNCED)
        return change_state(stored, outgoing=change(stored.outgoing), notices=notices)
