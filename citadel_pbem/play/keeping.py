"""These functions store checked turns as the profile's copy of a game."""

from ..arrival.judge import Arrival
from ..chain.game import Game
from ..chain.turns import now
from ..chain.verdict import Verdict
from ..profile.home import Profile
from ..profile.notices import StoredNotice
from ..rules.words import quoted
from .noticeboard import stranger_notices_for
from .notices import NoticeKind, still_true, without
from .receipt import Receipt, Source
from .stored_game import StoredGame, as_if_stored, load

_LONGEST_MESSAGE_ID = 300


def keep_turns(
    profile: Profile, game: Game, before: StoredGame | None, source: Source, arrival: Arrival | None = None
) -> StoredGame:
    """Stores the game as the profile's copy, with what its arrival changes in the state, and returns the new copy.

    `before` is the copy so far, or None if that is missing or damaged. The caller holds the lock.
    """
    folder = profile.folder(game.id)
    after = as_if_stored(profile, game)
    changes: dict[str, object] = {"changed_at": now(), "fetched": game.hashes[-1] if source is Source.MAIL else ""}
    if after.last_own or source is Source.PLAYER:  # A stranger cannot bring back a game that was put away.
        changes["put_away"] = False
    notices = after.state.notices
    if arrival and not after.last_is_own:
        changes["reply_to"] = arrival.message_id[:_LONGEST_MESSAGE_ID] or after.state.reply_to
        if arrival.sender and after.seat and after.address:
            notices = _with_address_offered(after, arrival.sender)
    if not folder.exists():
        changes["arrived_at"] = now()
        notices = stranger_notices_for(profile, game.id)
        if not profile.has_moved():  # So that a copy of the profile on another computer can tell that it is one.
            profile.note_computer()
    elif not before:
        folder.keep_damaged_copy()
    turns_before = before.turns if before else 0
    # The state goes first. It does no harm without the turns, and after a kill between the two they are read again.
    folder.change_state(notices=still_true(notices, turns_before), **changes)
    folder.keep(game.turns)
    return load(profile, game.id)


def _with_address_offered(stored: StoredGame, sender: str) -> dict[str, StoredNotice]:
    """Returns the game's notices, with an offer of the sender's address unless that is the one on record."""
    notices = stored.state.notices
    if sender == stored.address.lower():
        return without(notices, NoticeKind.NEW_ADDRESS)
    if any(notice.address == sender for notice in notices.values()):  # It may have been dismissed.
        return notices
    text = (
        f"Their turn came from {quoted(sender)}, but yours go to {quoted(stored.address)}. "
        "If they have moved, make that the game's address."
    )
    return notices | {NoticeKind.NEW_ADDRESS: StoredNotice(text, address=sender)}


def keep_new_turns(
    profile: Profile, verdict: Verdict, before: StoredGame | None, source: Source, arrival: Arrival | None = None
) -> Receipt:
    """Stores the verdict's game as `keep_turns` does, and returns the receipt for a new turn."""
    mends_the_copy = not before and profile.folder(verdict.game.id).exists()
    stored = keep_turns(profile, verdict.game, before, source, arrival)
    sentences = [f"Turn {len(verdict.game.turns)} is genuine and legal.", stored.standing()]
    if mends_the_copy:
        sentences.append("It has mended your damaged copy of the game.")
    if stored.side is None and not stored.secret_lost:
        sentences.append("You are not a player in this game, but you can watch it.")
        if before and before.turns == 1:
            sentences.append("Someone else has accepted the invitation.")
        elif profile.secret() is None:
            sentences.append("If it is yours, from another computer, restore your backup.")
    return Receipt(verdict, " ".join(sentences), "new", stored)
