"""A briefing is all that a player must be told about a game, however its turn came in and whenever they look."""

from typing import NamedTuple

from ..maps import maps_notice
from ..story.narration import as_text, tell_news
from ..story.teller import Line
from ..story.terms import terms_text
from .cautions import acquaintance, answered_before, dated_ahead
from .rematch import crossed_offers
from .stored_game import StoredGame

LEGAL_TURN_OFFER = "You may play on from the legal turn that has come in its place, but that waives your win."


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
    is_opponents_first_turn = stored.opponent and stored.turns <= 2 and not stored.last_is_own
    if is_opponents_first_turn and not stored.is_practice:
        about_key, is_warning = acquaintance(stored)
        opponent = f"Your opponent's fingerprint is {stored.opponent_fingerprint()}."
        if is_warning:
            warnings.append(about_key)
        else:
            opponent += f" {about_key}"
        terms = terms_text(stored.game.terms, stored.game.position)
        if stored.game.position:
            terms += f" {maps_notice(stored.game.position.layout.levels)}"
    perhaps_answered = answered_before(stored) if stored.due else ""
    warnings += [perhaps_answered or dated_ahead(stored), crossed_offers(stored)]
    if stored.offered_turn:
        warnings.append(LEGAL_TURN_OFFER)
    warnings += stored.state.unread_warnings
    news = tell_news(stored.view, stored.news_since, rolls)
    return Briefing(opponent.strip(), terms.strip(), [warning for warning in warnings if warning], news)
