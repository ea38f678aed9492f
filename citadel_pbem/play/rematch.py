"""This module links one game to the next: it keeps the score against an opponent, and finds offers of a rematch."""

from ..rules.words import counted
from .listing import Summary, rematch_of, summaries
from .stored_game import StoredGame


def score_sentence(stored: StoredGame, to_opponent: bool = False) -> str:
    """Returns a sentence with the score over all decided games against this key, or "" until this one is decided.

    It is worded for the player, or with `to_opponent` for an email to the opponent.
    """
    winner = stored.known_winner
    if not (stored.opponent and winner):
        return ""
    player_won = [winner == stored.side]
    for summary in summaries(stored.profile):
        if summary.game != stored.game.id and summary.opponent_key == stored.opponent.key and summary.winner:
            player_won.append(summary.winner == summary.side)
    won = player_won.count(True)
    lost = player_won.count(False)
    if to_opponent:
        return f"Our score so far: you {lost}, me {won}."
    return f"Your score against {stored.title()}: {counted(won, 'win')}, {counted(lost, 'loss', 'losses')}."


def rematch_comment(of_game: str, own_words: str) -> str:
    """Returns an invitation's comment: the player's words, after a line that names the old game if it is a rematch.

    That line is the only link between two games, since the format has no other. `rematch_of` reads it.
    """
    if not of_game:
        return own_words
    return f"A rematch of game {of_game[:8]}, with the sides swapped.\n{own_words}"


def rematch_offers(stored: StoredGame, of_game: str) -> list[Summary]:
    """Returns the other games between these two players that are a rematch of `of_game`, and are not put away."""
    key = stored.opponent.key if stored.opponent else ""
    found = []
    for summary in summaries(stored.profile):
        is_other_rematch = summary.rematch_of == of_game[:8] and summary.game != stored.game.id
        may_be_same_opponent = not key or summary.opponent_key in ("", key)  # An open invitation has no opponent yet.
        if is_other_rematch and may_be_same_opponent and not summary.put_away:
            found.append(summary)
    return found


def crossed_offers(stored: StoredGame) -> str:
    """Returns advice on which to play if this is one of two offers of the same rematch, or else "".

    Both players are told to keep the same one: the game that has begun, or else the one with the lower id.
    """
    old_game = rematch_of(stored.game)
    if not old_game or stored.turns != 1:
        return ""
    other_offers = rematch_offers(stored, old_game)
    if not other_offers:
        return ""
    begun_ids = [offer.game for offer in other_offers if offer.played]
    all_ids = [stored.game.id, *(offer.game for offer in other_offers)]
    id_to_keep = min(begun_ids or all_ids)
    if id_to_keep == stored.game.id:
        advice = "Play this one, and put the other away"
    else:
        advice = f"Play game {id_to_keep[:8]} instead"
    other_game = other_offers[0].game[:8]
    return f"There are two offers of a rematch of game {old_game}: this one, and game {other_game}. {advice}."
