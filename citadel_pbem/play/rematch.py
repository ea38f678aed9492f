"""One game after another: the score against an opponent, and offers of a rematch."""

from ..rules.words import counted
from .listing import Summary, rematch_of, summaries
from .stored_game import StoredGame


def score(stored: StoredGame, to_opponent: bool = False) -> str:
    """Over all the decided games with this key, once this one is decided."""
    winner = stored.known_winner
    if not (stored.opponent and winner):
        return ""
    others = [it for it in summaries(stored.profile) if it.opponent_key == stored.opponent.key and it.winner]
    results = [winner == stored.side, *(it.winner == it.side for it in others if it.game != stored.game.id)]
    won, lost = results.count(True), results.count(False)
    if to_opponent:
        return f"Our score so far: you {lost}, me {won}."
    return f"Your score against {stored.title()}: {counted(won, 'win')}, {counted(lost, 'loss', 'losses')}."


def rematch_comment(of_game: str, own_words: str) -> str:
    """The only link between two games, since the format has no other. `rematch_of` reads it."""
    if not of_game:
        return own_words
    return f"A rematch of game {of_game[:8]}, with the sides swapped.\n{own_words}"


def offers(stored: StoredGame, of_game: str) -> list[Summary]:
    """The other games between these two players that are a rematch of that one."""
    key = stored.opponent.key if stored.opponent else ""
    return [
        it
        for it in summaries(stored.profile)
        if it.rematch_of == of_game[:8] and it.game != stored.game.id and not it.put_away
        if not key or it.opponent_key in ("", key)
    ]


def crossed_offers(stored: StoredGame) -> str:
    """Both players are told to keep the same one: the game that has begun, or else the lower id."""
    old = rematch_of(stored.game)
    twins = offers(stored, old) if old and stored.turns == 1 else []
    if not twins:
        return ""
    _, keep = min((False, stored.game.id), *((-it.played, it.game) for it in twins))
    advice = "Play this one, and put the other away" if keep == stored.game.id else f"Play game {keep[:8]} instead"
    return f"There are two offers of a rematch of game {old}: this one, and game {twins[0].game[:8]}. {advice}."
