"""All that a player must be told about a game, however its turn came in and whenever they look."""

from typing import NamedTuple

from ..maps import maps_notice
from ..story.narration import Line, as_text, tell_news
from ..story.terms import terms_text
from .cautions import acquaintance, answered_before, dated_ahead
from .rematch import crossed_offers
from .stored_game import Forfeit, Fork, StoredGame

OFFER = "A legal turn has come in its place, and is kept. You may play on from it, but that waives your win."


class Briefing(NamedTuple):
    opponent: str  # who it is, while the game is new
    terms: str  # likewise
    warnings: list[str]
    news: list[Line]

    def text(self) -> str:
        return "\n\n".join(filter(None, [self.opponent, *self.warnings, self.terms, as_text(self.news)]))


def briefing(stored: StoredGame, rolls: bool = False) -> Briefing:
    opponent = terms = doubt = ""
    if stored.opponent and stored.turns <= 2 and not stored.last_is_own and not stored.is_practice:
        known, is_warning = acquaintance(stored)
        position = stored.game.position
        opponent = f"Your opponent's fingerprint is {stored.opponent_fingerprint()}."
        if is_warning:
            doubt = known
        else:
            opponent += f" {known}"
        terms = f"{terms_text(stored.game.terms)} {maps_notice(position.layout.levels) if position else ''}"
    forks = {
        Fork.TWO_ACCEPTED: "Two people have accepted this invitation, and only one can play." * (stored.turns == 2),
        Fork.SIGNED_TWICE: f"Two versions of a turn were signed. The evidence is in {stored.folder.evidence_path}",
    }
    warnings = [
        doubt,
        (answered_before(stored) if stored.due else "") or dated_ahead(stored),
        crossed_offers(stored),
        OFFER * (stored.forfeit is Forfeit.LEGAL_TURN_OFFERED),
        forks.get(stored.fork, ""),
        *stored.state.untold,
    ]
    return Briefing(
        opponent.strip(), terms.strip(), list(filter(None, warnings)), tell_news(stored.view, stored.news_since, rolls)
    )
