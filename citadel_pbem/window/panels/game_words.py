"""What a game's screen says around the board: its titles, the verdict on the newest turn, and a beginner's hint."""

from ...chain.verdict import Verdict
from ...play.briefing import briefing
from ...play.forfeits import signed_by
from ...play.game_names import name_of
from ...play.opponents import wants_hints
from ...play.sending import Way, usual_way
from ...play.steps import Step
from ...play.stored_game import StoredGame, draft_file
from ...rules.view import View
from ...rules.words import quoted
from ..screen import Banner

_HINTS = {
    Step.ORDERS: "",  # The draft gives its own, order by order.
    Step.REPLY: "Minions take orders only once a hero has found them. Until then, just reply.",
    Step.CLOSING: "The game is decided. One last turn lets both programs check the whole citadel.",
    Step.SEND: "Send this turn, if you have not. When the reply comes, copy that whole email, and press Paste reply.",
}


def titles(stored: StoredGame | None, view: View, illegal: Verdict | None) -> tuple[str, str]:
    if stored and stored.side:
        return f"You play {stored.side.title()}", name_of(stored)
    if stored:
        return "Watching", name_of(stored)
    players = "  ·  ".join(f"{side.title()}: {quoted(name)}" for side, name in view.names.items())
    return "A refused turn" if illegal else "Watching", players


def verdict_and_warnings(
    stored: StoredGame | None, step: Step, illegal: Verdict | None, banner: Banner | None
) -> list[Banner]:
    """They lead the news. `banner` is what the opening of a file has come to, if one has just been opened."""
    if illegal and banner and banner.text.startswith(illegal.message):  # The offence has a panel of its own.
        banner = None if stored else Banner(banner.text.removeprefix(illegal.message), "warn")
    lead = [banner] if banner else []
    if stored is None:
        return lead
    if not banner and illegal:
        lead.append(Banner(f"{stored.standing()} {signed_by(illegal)}", "warn"))
    elif not banner and not stored.is_practice and step is not Step.SEND:
        lead.append(Banner(f"Turn {stored.turns} is genuine and legal. {stored.standing()}"))
    told = briefing(stored)
    if told.opponent and not draft_file(stored).draft.roster_done:  # Else the invitation has told it.
        lead.append(Banner(told.opponent))
    return lead + [Banner(warning, "warn") for warning in told.warnings]


def first_hint(stored: StoredGame, step: Step) -> str | None:
    """None if this screen is to have no line for hints."""
    is_by_account = step is Step.SEND and usual_way(stored.profile) is Way.ACCOUNT  # Then nothing is pasted.
    if step not in _HINTS or is_by_account or stored.game.audit:
        return None
    return _HINTS[step] if wants_hints(stored.profile, stored) else None
