"""Sending signed turns by the mail account."""

from collections.abc import Callable
from contextlib import closing, suppress

from ..errors import Refusal
from ..mail.account import Account
from ..mail.servers import Sender
from ..profile.files import File
from ..profile.home import Profile
from ..rules.words import counted
from .changes import mark_failed, mark_sending, mark_sent
from .listing import summaries
from .round import Round
from .sending import letter_for, save_copy
from .signing import answer_automatically
from .stored_game import StoredGame, load, reloaded


def send_turn(seen: StoredGame, account: Account, password: str) -> None:
    """Sends the game as it stands. After an email that went well, it goes as a reminder."""
    profile = seen.profile
    with suppress(Refusal):  # The email holds the whole game too.
        save_copy(seen)
    with profile.locked(File.MAIL_LOCK):
        if seen.in_outbox and not reloaded(seen).in_outbox:  # A round has sent it while this waited for the lock.
            return
        with closing(Sender(account, password)) as sender:
            _send(seen, sender)
            mark_sent(seen)


def empty_outbox(
    profile: Profile, account: Account, password: str, progress: Callable[[str], None], done: Round
) -> None:
    """Signs the automatic replies first. The caller holds the mail lock."""
    outbox = _outbox(profile, done)
    with closing(Sender(account, password)) as sender:
        for count, stored in enumerate(outbox, 1):
            progress(f"Sending game {stored.game.id[:8]}…")
            with done.reporting_refusals(stored.game.id):
                _send(stored, sender)
                done.sent.append(stored.game.id)
                mark_sent(stored)
            if sender.stopped and count < len(outbox):
                done.notes.append(f"The outbox also keeps {counted(len(outbox) - count, 'other turn')} for next time.")
                return


def _outbox(profile: Profile, done: Round) -> list[StoredGame]:
    """A turn that keeps breaking the connection goes last, and so holds up no other."""
    outbox = []
    for summary in summaries(profile):
        with done.reporting_refusals(summary.game):
            if summary.auto_reply and summary.status == "your-move" and answer_automatically(profile, summary.game):
                done.answered.append(summary.game)
            if (summary.status == "unsent" or summary.game in done.answered) and not summary.put_away:
                outbox.append(load(profile, summary.game))
    return sorted((stored for stored in outbox if stored.in_outbox), key=lambda stored: stored.outgoing.tries)


def _send(seen: StoredGame, sender: Sender) -> None:
    try:
        # Where nothing can be written, nothing is sent. Or the turn would go again in every round.
        stored = mark_sending(seen)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"Your turn was not sent. {refusal.message}") from None
    try:
        if not stored.address:
            raise Refusal("no-address", "There is no address for your opponent. Add one.")
        sender.send(letter_for(stored)._replace(sender=sender.account.address).email(), stored.address)
    except Refusal as refusal:
        with suppress(Refusal):
            mark_failed(stored, refusal.message)
        raise
