"""This module warns from the profile's past: of a turn perhaps answered, a layout used before, or a new key."""

import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ..bots import talisman_stands_out
from ..chain.form import read_turns
from ..chain.turns import now
from ..errors import Refusal
from ..profile.folder import EvidenceKind
from ..profile.home import Profile
from ..rules.levels import Level, column_and_row, level_of
from ..rules.setup import Setup
from ..rules.words import listed, plain, quoted
from .listing import summaries
from .notices import NoticeKind, later_turn, still_true
from .stored_game import StoredGame

_NEAR_COPY_SHARE = 0.6  # the share of markers on the same squares of the same maps
_IF_TWICE = "Of two answers to one turn, your opponent keeps the first."


class Acquaintance(NamedTuple):
    """An `Acquaintance` tells the player what is known of the opponent's key."""

    text: str
    is_warning: bool


def why_not_to_answer(stored: StoredGame) -> str:
    """Returns the doubt that the player must confirm before signing the next turn, or "" if there is none."""
    if later := later_turn(stored):
        return (
            f"Turn {later} of this game has come, and your copy stops at turn {stored.turns}. So you have probably "
            f"answered this turn already. Open the last email that you sent, or ask for the whole game. {_IF_TWICE}"
        )
    if NoticeKind.OTHER_VERSION in still_true(stored.state.notices, stored.turns):
        return (
            "A turn has come that follows another version of this game, so you may have answered that version already. "
            f"Open the last email that you sent, or ask for the whole game. {_IF_TWICE}"
        )
    return answered_before(stored)


def answered_before(stored: StoredGame) -> str:
    """Returns a warning that the player may have answered this turn somewhere else, or "" if there is no sign of it."""
    if stored.is_practice:
        return ""
    if stored.from_elsewhere:
        return (
            "Your last turn in this game was signed on another computer, or before a restore. Check the turn number "
            f"in the last email that you sent. Go on only if turn {stored.last_own} is the newest that you sent. "
            f"{_IF_TWICE}"
        )
    if stored.invited and (why := _why_accepted_before(stored)):
        return (
            f"{why} If you accepted it on your old computer, do not accept it again: open that game's newest email "
            f"instead. {_IF_TWICE}"
        )
    return ""


def _why_accepted_before(stored: StoredGame) -> str:
    """Returns why the player may have accepted this invitation somewhere else, or "" if there is no reason."""
    settings = stored.profile.settings()
    invited_at = stored.game.turns[0].turn.time
    if stored.profile.has_moved():
        return "This profile has come from another computer, which may have this invitation too."
    if invited_at <= settings.restored_at:
        return "This invitation is older than your restore."
    if invited_at <= settings.moved_at:
        return "This invitation is older than your move to this computer."
    if invited_at <= settings.damaged_at:
        return "Your settings were damaged, so the program cannot tell whether it was restored since this invitation."
    if settings.restored_at or settings.moved_at or settings.damaged_at:
        arrived_at = stored.state.arrived_at or now()
        if invited_at > arrived_at:
            return "This invitation is dated in the future, so it may be an old one."
    return ""


def dated_ahead(stored: StoredGame) -> str:
    """Returns a warning if the game is an invitation that is dated over an hour ahead, or else ""."""
    dated = datetime.fromisoformat(stored.game.turns[0].turn.time)
    if stored.invited and dated - datetime.now(UTC) > timedelta(hours=1):
        return f"This invitation is dated in the future, on {dated:%Y-%m-%d}. Their clock may be wrong, or yours."
    return ""


def what_good_could_learn(profile: Profile, setup: Setup) -> list[str]:
    """Returns a warning for each way in which the set-up's public layout would give the citadel away."""
    places = _marker_places(setup.levels, setup.cards)
    similar = []
    unreadable = []
    for summary in summaries(profile):
        if summary.side != "evil" and summary.status != "damaged":
            continue
        folder = profile.folder(summary.game)
        signed = folder.last_signed()
        if signed and signed.turn.turn.side == "good":
            continue
        try:
            turns = folder.game().turns
            for evidence in folder.evidence():  # A set-up that was signed twice may be only there.
                if evidence.kind == EvidenceKind.FORK and evidence.number == 2:
                    turns += read_turns(evidence.read())
        except Refusal:
            unreadable.append(f"game {summary.game[:8]}")
            continue
        for citadel in {signed.turn.citadel for signed in turns if signed.turn.citadel}:
            old_places = _marker_places(citadel.levels, (marker.square for marker in citadel.markers))
            if len(places & old_places) >= _NEAR_COPY_SHARE * min(len(places), len(old_places)):
                similar.append(f"game {summary.game[:8]}")
                break

    warnings = []
    if similar:
        warnings.append(
            f"You used this layout, or one much like it, in {listed(similar)}. "
            "Anyone who saw that game may know where everything is."
        )
    if unreadable:
        warnings.append(
            f"This layout could not be compared with {listed(unreadable)}, whose copy cannot be read. "
            "If you used it there, anyone who saw that game may know where everything is."
        )
    if stands_out := talisman_stands_out(setup):
        warnings.append(stands_out)
    return warnings


def _marker_places(levels: Sequence[Level], markers: Iterable[str]) -> set[object]:
    """Returns each marker's map, column and row. The level is left out, since reordering levels hides nothing."""
    return {(levels[level_of(square) - 1].rows, column_and_row(square)) for square in markers}


def acquaintance(stored: StoredGame) -> Acquaintance:
    """Returns what the profile's other games say of the opponent's key, name and address."""
    opponent = stored.opponent
    if opponent is None:
        return Acquaintance("", is_warning=False)
    played = [summary for summary in summaries(stored.profile) if summary.opponent_key and summary.played]
    other_games = [summary for summary in played if summary.game != stored.game.id]
    for summary in other_games:
        if summary.opponent_key == opponent.key:
            text = f"You have played this key before, as {quoted(summary.opponent or '')}."
            return Acquaintance(text, is_warning=False)
    for summary in other_games:
        has_same_name = _as_read(summary.opponent or "") == _as_read(opponent.name)
        if has_same_name or (opponent.email and _as_read(summary.opponent_email) == _as_read(opponent.email)):
            text = (
                f"Take care: you know this {'name' if has_same_name else 'address'}, but with a different key. "
                "They may have a new computer, or this may be someone else. Compare fingerprints by phone."
            )
            return Acquaintance(text, is_warning=True)
    text = "This is your first game with this key. To be sure who it is, compare fingerprints by phone."
    return Acquaintance(text, is_warning=False)


def _as_read(text: str) -> str:
    """Drops what a reader would not notice: case, invisible characters, and the form of letters."""
    return unicodedata.normalize("NFKC", plain(text)).casefold()
