"""A briefing is all that a player must be told about a game, however its turn came in and whenever they look."""

from typing import NamedTuple

from ..maps import maps_notice
from ..story.narration import Line, as_text, tell_news
from ..story.terms import terms_text
from .cautions import acquaintance, answered_before, dated_ahead
from .rematch import crossed_offers
from .stored_game import Forfeit, StoredGame

LEGAL_TURN_OFFER = "A legal turn has come in its place, and is kept. You may play on from it, but that waives your win."


class Briefing(NamedTuple):
    """A `Briefing` holds a game's news and warnings, and also its opponent and terms while the game is new."""

    opponent: str
    terms: str
    warnings: list[str]
    news: list[Line]

    def text(self) -> str:
        """Returns the whole briefing as paragraphs of plain text."""
        paragraphs = [self.opponent, *self.warnings, self.terms, as_text(self.news)]
        return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def briefing(stored: StoredGame, rolls: bool = False) -> Briefing:
    """Returns the game's briefing. With `rolls`, its news gives the rolls of the dice too."""
    opponent = ""
    terms = ""
    warnings = []
    if _needs_introduction(stored):
        about_key, is_warning = acquaintance(stored)
        opponent = f"Your opponent's fingerprint is {stored.opponent_fingerprint()}."
        if is_warning:
            warnings.append(about_key)
        else:
            opponent += f" {about_key}"
        terms = _terms_and_maps(stored)
    warnings += _game_warnings(stored)
    news = tell_news(stored.view, stored.news_since, rolls)
    return Briefing(opponent.strip(), terms.strip(), warnings, news)


def _needs_introduction(stored: StoredGame) -> bool:
    """Returns whether the newest turn is a human opponent's first, so that the opponent and the terms are news."""
    return stored.opponent is not None and stored.turns <= 2 and not stored.last_is_own and not stored.is_practice


def _terms_and_maps(stored: StoredGame) -> str:
    """Returns the game's terms in words, and what there is to say about its maps once they are chosen."""
    terms = terms_text(stored.game.terms)
    position = stored.game.position
    if position is None:
        return terms
    return f"{terms} {maps_notice(position.layout.levels)}"


def _game_warnings(stored: StoredGame) -> list[str]:
    """Returns every warning about the game but the one about the opponent's key."""
    perhaps_answered = answered_before(stored) if stored.due else ""
    warnings = [perhaps_answered or dated_ahead(stored), crossed_offers(stored)]
    if stored.forfeit is Forfeit.LEGAL_TURN_OFFERED:
        warnings.append(LEGAL_TURN_OFFER)
    warnings += stored.state.unread_warnings
    return [warning for warning in warnings if warning]
