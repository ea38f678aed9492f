"""This module tells the player what an arrival has come to: on the screen, in a dialog, or in a line of news."""

from functools import partial

from ...chain.verdict import last_good
from ...games.briefing import LEGAL_TURN_OFFER, Receipt
from ...games.disputes import play_on, switch_version
from ...games.game import StoredGame, reloaded
from ...games.mailbox import about_game
from ...games.receiving import game_meant_by
from ...story.broken_rules import rule_for
from ..screen import Banner, Shell
from ..widgets.dialog import Dialog, confirm, show_message
from ..widgets.theme import ALARM, Tone
from .manual import show_page


def show_receipt(app: Shell, receipt: Receipt) -> None:
    """Shows the receipt's game with its message, or else says why the file cannot be opened."""
    if receipt.stored is None:
        show = _show_refused_turn if receipt.verdict.kind == "illegal" else _show_unreadable_file
        show(app, receipt)
        return
    stored = reloaded(receipt.stored)  # It may have been answered since.
    if receipt.offers_switch:
        app.show_game(stored)
        dialog = Dialog(app, "Two answers to one invitation", receipt.message)
        dialog.add("Keep my copy", main=True)
        dialog.add("Switch to the other", lambda: app.show_receipt(switch_version(receipt)))
    elif receipt.relation == "new" and stored.offered_turn:
        app.show_game(stored)
        ask_to_play_on(app, stored, LEGAL_TURN_OFFER)
    elif stored.turns != receipt.stored.turns:  # The receipt's message is out of date.
        app.show_game(stored)
    elif receipt.relation or stored.illegal_turns:
        app.show_game(stored, Banner(receipt.message, _tone_of(receipt, stored)))
    else:
        _show_refused_turn(app, receipt)


def ask_to_play_on(app: Shell, stored: StoredGame, explanation: str) -> None:
    """Asks whether the player waives their win by forfeit, and lets the game go on if so."""
    confirm(app, "Play on, and waive your win?", explanation, "Play on", lambda: app.show_receipt(play_on(stored)))


def announce_receipts(app: Shell, receipts: list[Receipt]) -> None:
    """Adds a line of news for each receipt, except for turns that the profile held already."""
    for receipt in receipts:
        if not receipt.stored:
            app.announce(receipt.message)
        elif receipt.relation != "known":
            look_button = ("Look at it", partial(app.show_receipt, receipt))
            game_id = receipt.stored.game.id
            app.announce(about_game(game_id, receipt.message), [look_button], game_id)


def _tone_of(receipt: Receipt, stored: StoredGame) -> Tone:
    if stored.illegal_turn:
        return "bad"
    if receipt.relation and not receipt.briefing:  # The file has brought no news.
        return "warn"
    return "good"


def _show_refused_turn(app: Shell, receipt: Receipt) -> None:
    """Shows an illegal turn that ends no game of this player's: on the board, if any legal turn came before it."""
    illegal = receipt.verdict
    if illegal.game.turns:
        app.show_unstored_game(illegal.game.public_view(), Banner(receipt.message, "warn"), illegal)
        return
    dialog = Dialog(app, "This cannot be opened", receipt.message, colour=ALARM)
    dialog.add("OK", main=True)
    dialog.add("Read the rule", partial(show_page, app, "rules", rule_for(str(illegal.code)).passage))


def _show_unreadable_file(app: Shell, receipt: Receipt) -> None:
    """Says why the file cannot be read, beside the player's own copy or the file's last good position, if any."""
    stored = game_meant_by(app.profile, receipt.verdict)
    if stored:
        app.show_game(stored, Banner(f"{receipt.message} Your game has not changed.", "bad"))
        return
    salvaged = last_good(receipt.verdict)
    if salvaged.turns:
        text = f"{receipt.message} This is the last good position, after turn {len(salvaged.turns)}."
        app.show_unstored_game(salvaged.public_view(), Banner(text, "bad"))
    else:
        show_message(app, "This cannot be opened", receipt.message, ALARM)
