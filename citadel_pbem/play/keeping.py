"""Keeping checked turns as the profile's copy of a game."""

from ..arrival.intake import Arrival
from ..chain.game import Game
from ..chain.turns import now
from ..chain.verdict import Verdict
from ..profile.home import Profile
from .noticeboard import posted_before_it_came
from .notices import still_true
from .receipt import Receipt, Source
from .stored_game import StoredGame, as_if_stored, load


def keep_turns(
    profile: Profile, game: Game, before: StoredGame | None, source: Source, arrival: Arrival | None = None
) -> StoredGame:
    """The caller holds the lock. `before` is the copy so far, or None if that is missing or damaged.

    The state goes first. It does no harm without the turns, and after a kill between the two they are read again.
    """
    folder = profile.folder(game.id)
    after = as_if_stored(profile, game)
    state = after.state
    changes: dict[str, object] = {"fetched": game.hashes[-1] if source is Source.MAIL else ""}
    notices = state.notices
    if not folder.exists():
        changes["arrived_at"] = now()
        notices = posted_before_it_came(profile, game.id)
        if not profile.has_moved():  # So that a copy of the profile on another computer can tell that it is one.
            profile.note_computer()
    elif not before:
        folder.keep_damaged_copy()
    if after.last_own or source is Source.PLAYER:  # A stranger cannot bring back a game that was put away.
        changes["put_away"] = False
    if arrival and not after.last_is_own:
        changes["short_turns"] = state.short_turns or arrival.short
        changes["reply_to"] = arrival.message_id[:300] or state.reply_to
    folder.change_state(notices=still_true(notices, before.turns if before else 0), **changes)
    folder.keep(game.turns)
    return load(profile, game.id)


def keep_new(
    profile: Profile, verdict: Verdict, before: StoredGame | None, source: Source, arrival: Arrival | None = None
) -> Receipt:
    mended = not before and profile.folder(verdict.game.id).exists()
    stored = keep_turns(profile, verdict.game, before, source, arrival)
    notes = [f"Turn {len(verdict.game.turns)} is genuine and legal.", stored.standing()]
    if mended:
        notes.append("It has mended your damaged copy of the game.")
    if stored.side is None and not stored.secret_lost:
        notes.append("You are not a player in this game, but you can watch it.")
        if before and before.turns == 1:
            notes.append("Someone else has accepted the invitation.")
        elif profile.secret() is None:
            notes.append("If it is yours, from another computer, restore your backup.")
    return Receipt(verdict, " ".join(notes), "new", stored)
