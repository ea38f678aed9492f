"""What the profile's other games say of an opponent: who they are, the score, and offers of a rematch."""

import unicodedata
from typing import NamedTuple

from ..profile.profile import Profile
from ..rules.words import counted, plain, quoted
from .game import StoredGame
from .listing import Summary, rematch_of, summaries


class Opponent(NamedTuple):
    name: str
    address: str  # It is empty for one who plays by chat.


def past_opponents(profile: Profile) -> list[Opponent]:
    """Each once, with the newest address on record. The one last played comes first."""
    by_key: dict[str, Opponent] = {}
    for summary in sorted(summaries(profile), key=lambda summary: summary.time, reverse=True):
        known = by_key.get(summary.opponent_key)
        if summary.played and summary.opponent and not (known and known.address):
            by_key[summary.opponent_key] = Opponent(summary.opponent, summary.address)
    return list(dict.fromkeys(by_key.values()))  # One person may have had two keys.


def name_at(profile: Profile, address: str) -> str:
    for opponent in past_opponents(profile) if address else []:
        if opponent.address.lower() == address.lower():
            return opponent.name
    return ""


def _other_games(stored: StoredGame) -> list[Summary]:
    return [summary for summary in summaries(stored.profile) if summary.game != stored.game.id]


def wants_hints(profile: Profile, stored: StoredGame | None) -> bool:
    """In practice, and in the player's first real game. With no game, it is about an unsigned invitation."""
    if stored is None:
        return not any(summary.played and summary.side for summary in summaries(profile))
    if stored.is_practice:
        return True
    played = [summary for summary in _other_games(stored) if summary.played and summary.side]
    return not any(summary.over or summary.started < stored.game.turns[0].turn.time for summary in played)


class Acquaintance(NamedTuple):
    text: str
    is_warning: bool = False


def acquaintance(stored: StoredGame) -> Acquaintance:
    opponent = stored.opponent
    if opponent is None:
        return Acquaintance("")
    played = [summary for summary in _other_games(stored) if summary.opponent_key and summary.played]
    for summary in played:
        if summary.opponent_key == opponent.key:
            return Acquaintance(f"You have played this key before, as {quoted(summary.opponent or '')}.")
    for summary in played:
        has_same_name = _as_read(summary.opponent or "") == _as_read(opponent.name)
        if has_same_name or (opponent.email and _as_read(summary.opponent_email) == _as_read(opponent.email)):
            return Acquaintance(
                f"Take care: you know this {'name' if has_same_name else 'address'}, but with a different key. "
                "They may have a new computer, or this may be someone else. Compare fingerprints by phone.",
                is_warning=True,
            )
    return Acquaintance("This is your first game with this key. To be sure who it is, compare fingerprints by phone.")


def _as_read(text: str) -> str:
    """Drops what a reader would not notice: case, invisible characters, and the form of letters."""
    return unicodedata.normalize("NFKC", plain(text)).casefold()


def score_sentence(stored: StoredGame, to_opponent: bool = False) -> str:
    """Over all decided games against this key. It is empty until this one is decided."""
    if not (stored.opponent and stored.known_winner):
        return ""
    player_won = [stored.known_winner == stored.side]
    for summary in _other_games(stored):
        if summary.opponent_key == stored.opponent.key and summary.winner:
            player_won.append(summary.winner == summary.side)
    won = player_won.count(True)
    lost = player_won.count(False)
    if to_opponent:
        return f"Our score so far: you {lost}, me {won}."
    return f"Your score against {stored.title()}: {counted(won, 'win')}, {counted(lost, 'loss', 'losses')}."


def rematch_offers(stored: StoredGame, of_game: str) -> list[Summary]:
    key = stored.opponent.key if stored.opponent else ""
    offers = [summary for summary in _other_games(stored) if summary.rematch_of == of_game[:8] and not summary.put_away]
    return [offer for offer in offers if not key or offer.opponent_key in ("", key)]  # An open one has no opponent yet.


def crossed_offers(stored: StoredGame) -> str:
    """Both players are told to keep the same one: the game that has begun, or else the one with the lower id."""
    old_game = rematch_of(stored.game)
    others = rematch_offers(stored, old_game) if old_game and stored.turns == 1 else []
    if not others:
        return ""
    begun = [offer.game for offer in others if offer.played]
    to_keep = min(begun or [stored.game.id, *(offer.game for offer in others)])
    advice = (
        "Play this one, and put the other away" if to_keep == stored.game.id else f"Play game {to_keep[:8]} instead"
    )
    return f"There are two offers of a rematch of game {old_game}: this one, and game {others[0].game[:8]}. {advice}."
