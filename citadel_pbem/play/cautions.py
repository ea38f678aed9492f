"""This module warns from the profile's past: of a turn perhaps answered, a layout used before, or a new key."""

import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ..chain.turns import now
from ..errors import Refusal
from ..profile.home import Profile
from ..rules.levels import Level
from ..rules.setup import Setup
from ..rules.squares import column_and_row, level_of
from ..rules.words import listed, plain, quoted
from .listing import Summary, summaries
from .notices import later_turn
from .stored_game import StoredGame

_NEAR_COPY_SHARE = 0.6  # the share of markers on the same squares of the same maps
_NEVER_TWICE = "Answering a turn twice counts as cheating."


class Acquaintance(NamedTuple):
    """An `Acquaintance` tells the player what is known of the opponent's key."""

    text: str
    is_warning: bool


def why_not_to_answer(stored: StoredGame) -> str:
    """Returns the doubt that the player must confirm before signing the next turn, or "" if there is none."""
    if later := later_turn(stored):
        return (
            f"Turn {later} of this game has come, and your copy stops at turn {stored.turns}. So you have probably "
            f"answered this turn already. Open the last email that you sent, or ask for the whole game. {_NEVER_TWICE}"
        )
    return answered_before(stored)


def answered_before(stored: StoredGame) -> str:
    """Returns a warning that the player may have answered this turn somewhere else, or "" if there is no sign of it."""
    if stored.is_practice:
        return ""
    if stored.from_elsewhere:
        return (
            "Your last turn in this game was signed on another computer, or before a restore. Check the turn number "
            f"in the last email that you sent. Go on only if turn {stored.last_own} is the newest that you sent, and "
            f"the old computer is out of the game. {_NEVER_TWICE}"
        )
    if stored.invited and (why := _why_accepted_before(stored)):
        return (
            f"{why} If you accepted it on your old computer, do not accept it again: open that game's newest email "
            f"instead. Go on only if the old computer is out of the game. {_NEVER_TWICE}"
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


def layout_used_before(profile: Profile, setup: Setup) -> str:
    """Returns a warning that names the games in which the player used a layout much like this one, or "" if none."""
    places = _marker_places(setup.levels, setup.cards)
    similar_games = [
        f"game {summary.game[:8]}"
        for summary in summaries(profile)
        if summary.side == "evil" and _has_similar_layout(profile, summary.game, places)
    ]
    if not similar_games:
        return ""
    return (
        f"You used this layout, or one much like it, in {listed(similar_games)}. "
        "Anyone who saw that game may know where everything is."
    )


def _has_similar_layout(profile: Profile, game_id: str, places: set[object]) -> bool:
    """Returns whether that game has most of its markers in these places. A game that cannot be read has not."""
    try:
        position = profile.folder(game_id).game().position
    except Refusal:
        return False
    if not position:
        return False
    old_places = _marker_places(position.layout.levels, position.layout.markers)
    return len(places & old_places) >= _NEAR_COPY_SHARE * min(len(places), len(old_places))


def _marker_places(levels: Sequence[Level], markers: Iterable[str]) -> set[object]:
    """Returns each marker's map, column and row. The level is left out, since reordering levels hides nothing."""
    return {(levels[level_of(square) - 1].rows, column_and_row(square)) for square in markers}


def acquaintance(stored: StoredGame) -> Acquaintance:
    """Returns what the profile's other games say of the opponent's key, name and address."""
    opponent = stored.opponent
    if opponent is None:
        return Acquaintance("", is_warning=False)
    other_games = _other_played_games(stored)
    for summary in other_games:
        if summary.opponent_key == opponent.key:
            text = f"You have played this key before, as {quoted(summary.opponent or '')}."
            return Acquaintance(text, is_warning=False)
    for summary in other_games:
        if _reads_the_same(summary.opponent or "", opponent.name):
            return _known_with_another_key("name")
        if opponent.email and _reads_the_same(summary.opponent_email, opponent.email):
            return _known_with_another_key("address")
    text = "This is your first game with this key. To be sure who it is, compare fingerprints by phone."
    return Acquaintance(text, is_warning=False)


def _other_played_games(stored: StoredGame) -> list[Summary]:
    """Returns the profile's other games in which both the player and an opponent have signed."""
    return [
        summary
        for summary in summaries(stored.profile)
        if summary.game != stored.game.id and summary.opponent_key and summary.played
    ]


def _known_with_another_key(detail: str) -> Acquaintance:
    text = (
        f"Take care: you know this {detail}, but with a different key. "
        "They may have a new computer, or this may be someone else. Compare fingerprints by phone."
    )
    return Acquaintance(text, is_warning=True)


def _reads_the_same(first: str, second: str) -> bool:
    """Returns whether two texts differ only in case, in invisible characters, or in the form of their letters."""
    return _folded(first) == _folded(second)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", plain(text)).casefold()
