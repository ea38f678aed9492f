"""The people whom this player has played before."""

from typing import NamedTuple

from ..profile.home import Profile
from .listing import summaries
from .stored_game import StoredGame


class Opponent(NamedTuple):
    name: str
    address: str  # It is empty for one who plays by chat.


def past_opponents(profile: Profile) -> list[Opponent]:
    """Each of them once, with the newest address on record. The one last played comes first."""
    by_key: dict[str, Opponent] = {}
    for game in sorted(summaries(profile), key=lambda it: it.time, reverse=True):
        if game.played and game.opponent:
            known = by_key.get(game.opponent_key)
            if known is None or not known.address:
                by_key[game.opponent_key] = Opponent(game.opponent, game.address)
    return list(dict.fromkeys(by_key.values()))


def name_at(profile: Profile, address: str) -> str:
    """The name of the past opponent who has that address, or nothing."""
    if not address:
        return ""
    return next((it.name for it in past_opponents(profile) if it.address.lower() == address.lower()), "")


def wants_hints(profile: Profile, stored: StoredGame | None) -> bool:
    """True in practice, and in the player's first real game. With no game, it is about an unsigned invitation."""
    if stored and stored.is_practice:
        return True
    others = [it for it in summaries(profile) if it.played and it.side]
    if stored is None:
        return not others
    started = stored.game.turns[0].turn.time
    return not any(it.over or it.started < started for it in others if it.game != stored.game.id)
