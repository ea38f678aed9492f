"""This module words what a game's screen says around the board: its titles, the verdict, and a beginner's hint."""

from ...chain.verdict import Verdict
from ...games.briefing import briefing
from ...games.disputes import signed_by
from ...games.game import StoredGame, draft_file
from ...games.names import name_of
from ...games.opponents import wants_hints
from ...games.sending import Way, usual_way
from ...rules.position import View
from ...rules.words import quoted
from ..screen import Banner


def header_titles(stored: StoredGame | None, view: View, illegal: Verdict | None) -> tuple[str, str]:
    """Returns the title for the header of a game's screen, and the smaller line beneath it."""
    if stored and stored.side:
        return f"You play {stored.side.title()}", name_of(stored)
    if stored:
        return "Watching", name_of(stored)
    title = "A refused turn" if illegal else "Watching"
    players = "  ·  ".join(f"{side.title()}: {quoted(name)}" for side, name in view.names.items())
    return title, players


def result_title(stored: StoredGame | None, view: View) -> str:
    """Returns who has won, in the player's words, or "" while the game goes on."""
    ending = view.position.ending if view.position else None
    winner = stored.known_winner if stored else ending and ending.winner
    if not winner:
        return ""
    if not (stored and stored.side):
        return f"{winner.title()} wins"
    return "You win" if winner == stored.side else "You lose"


def verdict_and_warnings(stored: StoredGame | None, illegal: Verdict | None, banner: Banner | None) -> list[Banner]:
    """Returns the banners that lead the news: the verdict on the newest turn, and then any warnings.

    `banner` is what the opening of a file has come to, if one has just been opened.
    """
    banners = []
    if verdict := _verdict_banner(stored, illegal, banner):
        banners.append(verdict)
    if stored:
        banners += _briefing_banners(stored)
    return banners


def _verdict_banner(stored: StoredGame | None, illegal: Verdict | None, banner: Banner | None) -> Banner | None:
    """Returns the given banner, unless it repeats the offence. In its place comes where a stored game stands."""
    if illegal and banner and banner.text.startswith(illegal.message):  # The offence has a panel of its own.
        banner = None if stored else Banner(banner.text.removeprefix(illegal.message), "warn")
    if banner or stored is None:
        return banner
    if illegal:
        return Banner(f"{stored.standing()} {signed_by(illegal)}", "warn")
    if stored.is_practice or stored.may_send or stored.needs_mending:  # Its notice says so.
        return None
    return Banner(f"Turn {stored.turns} is genuine and legal. {stored.standing()}")


def _briefing_banners(stored: StoredGame) -> list[Banner]:
    """Returns a banner that introduces a new opponent, and one for each warning about the game."""
    game_briefing = briefing(stored)
    banners = []
    if game_briefing.opponent and not draft_file(stored).draft.roster_done:  # Else the invitation has said it.
        banners.append(Banner(game_briefing.opponent))
    return banners + [Banner(warning, "warn") for warning in game_briefing.warnings]


def first_hint(stored: StoredGame) -> str | None:
    """Returns the hint with which a game's screen opens, or None if the screen is to have no line for hints."""
    if stored.due in ("roster", "orders"):
        hint = ""  # The draft gives its own, order by order.
    elif stored.due == "reply":
        hint = "Minions take orders only once a hero has found them. Until then, just reply."
    elif stored.may_send and not stored.game.audit and usual_way(stored.profile) is not Way.ACCOUNT:
        hint = "Send this turn, if you have not. When the reply comes, copy that whole email, and press Paste reply."
    else:
        return None
    return hint if wants_hints(stored.profile, stored) else None
