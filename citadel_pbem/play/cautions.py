"""What the profile's past says about a game: a turn that may have been answered, a layout used before, a new key."""

import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from ..chain.turns import now
from ..errors import Refusal
from ..profile.home import Profile
from ..rules.levels import Level
from ..rules.setup import Setup
from ..rules.squares import column_and_row, level_of
from ..rules.words import listed, plain, quoted
from .listing import summaries
from .notices import later_turn
from .stored_game import StoredGame

_NEAR_COPY = 0.6  # the share of markers on the same squares of the same maps
_TWICE = "Answering a turn twice counts as cheating."


def why_not_to_answer(stored: StoredGame) -> str:
    """What the player must confirm before signing, if anything."""
    if later := later_turn(stored):
        return (
            f"Turn {later} of this game has come, and your copy stops at turn {stored.turns}. So you have probably "
            f"answered this turn already. Open the last email that you sent, or ask for the whole game. {_TWICE}"
        )
    return answered_before(stored)


def answered_before(stored: StoredGame) -> str:
    """Why the player may have answered this turn somewhere else, if there is a reason."""
    if stored.is_practice:
        return ""
    if stored.from_elsewhere:
        return (
            "Your last turn in this game was signed on another computer, or before a restore. Check the turn number "
            f"in the last email that you sent. Go on only if turn {stored.last_own} is the newest that you sent, and "
            f"the old computer is out of the game. {_TWICE}"
        )
    if stored.invited and (why := _why_accepted_before(stored)):
        return (
            f"{why} If you accepted it on your old computer, do not accept it again: open that game's newest email "
            f"instead. Go on only if the old computer is out of the game. {_TWICE}"
        )
    return ""


def _why_accepted_before(stored: StoredGame) -> str:
    """Why the player may have accepted this invitation somewhere else, if there is a reason."""
    settings = stored.profile.settings()
    dated = stored.game.turns[0].turn.time
    if stored.profile.has_moved():
        return "This profile has come from another computer, which may have this invitation too."
    if dated <= settings.restored_at:
        return "This invitation is older than your restore."
    if dated <= settings.moved_at:
        return "This invitation is older than your move to this computer."
    if (settings.restored_at or settings.moved_at) and dated > (stored.state.arrived_at or now()):
        return "This invitation is dated in the future, so it may be an old one."
    return ""


def dated_ahead(stored: StoredGame) -> str:
    dated = datetime.fromisoformat(stored.game.turns[0].turn.time)
    if stored.invited and dated - datetime.now(UTC) > timedelta(hours=1):
        return f"This invitation is dated in the future, on {dated:%Y-%m-%d}. Their clock may be wrong, or yours."
    return ""


def layout_used_before(profile: Profile, setup: Setup) -> str:
    spots, used = _spots(setup.levels, setup.cards), []
    for summary in summaries(profile):
        with suppress(Refusal):
            if summary.side == "evil" and (position := profile.folder(summary.game).game().position):
                old = _spots(position.layout.levels, position.layout.markers)
                if len(spots & old) >= _NEAR_COPY * min(len(spots), len(old)):
                    used.append(f"game {summary.game[:8]}")
    if not used:
        return ""
    return (
        f"You used this layout, or one much like it, in {listed(used)}. "
        "Anyone who saw that game may know where everything is."
    )


def _spots(levels: Sequence[Level], markers: Iterable[str]) -> set[object]:
    """By map, and not by level, since a new order of the levels hides nothing."""
    return {(levels[level_of(square) - 1].rows, column_and_row(square)) for square in markers}


def acquaintance(stored: StoredGame) -> tuple[str, bool]:
    """What is known of the opponent's key, and whether that is a warning."""
    opponent = stored.opponent
    if opponent is None:
        return "", False
    others = [it for it in summaries(stored.profile) if it.game != stored.game.id and it.opponent_key and it.played]
    if same := [summary for summary in others if summary.opponent_key == opponent.key]:
        return f"You have played this key before, as {quoted(same[0].opponent or '')}.", False
    for summary in others:
        same_name = _folded(summary.opponent or "") == _folded(opponent.name)
        if same_name or (opponent.email and _folded(summary.opponent_email) == _folded(opponent.email)):
            return (
                f"Take care: you know this {'name' if same_name else 'address'}, but with a different key. "
                "They may have a new computer, or this may be someone else. Compare fingerprints by phone.",
                True,
            )
    return "This is your first game with this key. To be sure who it is, compare fingerprints by phone.", False


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", plain(text)).casefold()
