"""This module says whom the player has played before, and whether they are new enough to need hints."""

from typing import NamedTuple

from ..profile.home import Profile
from .listing import Summary, summaries
from .stored_game import StoredGame


class Opponent(NamedTuple):
    """An `Opponent` is someone whom the player has played, and may invite again."""

    name: str
    address: str  # It is empty for one who plays by chat.


def past_opponents(profile: Profile) -> list[Opponent]:
    """Returns each past opponent once, with the newest address on record. The one last played comes first."""
    by_key: dict[str, Opponent] = {}
    for summary in sorted(summaries(profile), key=lambda summary: summary.time, reverse=True):
        if summary.played and summary.opponent:
            known = by_key.get(summary.opponent_key)
            if known is None or not known.address:
                by_key[summary.opponent_key] = Opponent(summary.opponent, summary.address)
    return list(dict.fromkeys(by_key.values()))  # One person may have had two keys.


def name_at(profile: Profile, address: str) -> str:
    """Returns the name of the past opponent who has that address, or "" if none has."""
    if not address:
        return ""
    for opponent in past_opponents(profile):
        if opponent.address.lower() == address.lower():
            return opponent.name
    return ""


def wants_hints(profile: Profile, stored: StoredGame | None) -> bool:
    """Returns whether to show hints, which is in practice and in the player's first real game.

    With no game, the question is about an unsigned invitation.
    """
    if stored and stored.is_practice:
        return True
    played_games = [summary for summary in summaries(profile) if summary.played and summary.side]
    if stored is None:
        return not played_games
    return not any(_came_before(summary, stored) for summary in played_games)


def _came_before(summary: Summary, stored: StoredGame) -> bool:
    """Returns whether the summary is of another game, which is over or was started before this one."""
    if summary.game == stored.game.id:
        return False
    return summary.over or summary.started < stored.game.turns[0].turn.time
