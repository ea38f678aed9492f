"""These functions store checked turns as the profile's copy of a game."""

from ..arrival.intake import Arrival
from ..chain.game import Game
from ..chain.turns import now
from ..chain.verdict import Verdict
from ..profile.home import Profile
from .noticeboard import stranger_notices_for
from .notices import still_true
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
    changes = _state_changes(after, source, arrival)
    notices = after.state.notices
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


def _state_changes(after: StoredGame, source: Source, arrival: Arrival | None) -> dict[str, object]:
    """Returns the fields of the game's state that follow from how its turns came, with their new values."""
    changes: dict[str, object] = {}
    changes["fetched"] = after.game.hashes[-1] if source is Source.MAIL else ""
    if after.last_own or source is Source.PLAYER:  # A stranger cannot bring back a game that was put away.
        changes["put_away"] = False
    if arrival and not after.last_is_own:
        changes["reply_to"] = arrival.message_id[:_LONGEST_MESSAGE_ID] or after.state.reply_to
    return changes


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
