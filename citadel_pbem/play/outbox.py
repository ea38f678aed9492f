"""These functions send signed turns by the mail account."""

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
from .round import MailRound
from .sending import letter_for, save_copy
from .signing import answer_automatically
from .stored_game import StoredGame, load, reloaded


def send_turn(seen: StoredGame, account: Account, password: str) -> str:
    """Sends one game as it stands, as a reminder if an email has gone before. Returns any note for the player."""
    with suppress(Refusal):  # The email holds the whole game too.
        save_copy(seen)
    with seen.profile.locked(File.MAIL_LOCK):
        if seen.in_outbox and not reloaded(seen).in_outbox:  # A round has sent it while this waited for the lock.
            return ""
        with closing(Sender(account, password)) as sender:
            mark_sent(_try_sending(seen, sender))
    return sender.keep_copies()


def empty_outbox(
    profile: Profile,
    account: Account,
    password: str,
    progress: Callable[[str], None],
    this_round: MailRound,
    imap_has_failed: bool,
) -> None:
    """Signs the automatic replies, sends every turn in the outbox, and adds what happened to `this_round`.

    The caller holds the mail lock.
    """
    outbox = _answer_and_list_outbox(profile, this_round)
    with closing(Sender(account, password)) as sender:
        for count, stored in enumerate(outbox, 1):
            progress(f"Sending game {stored.game.id[:8]}…")
            with this_round.reporting_refusals(stored.game.id):
                sent = _try_sending(stored, sender)
                this_round.sent.append(stored.game.id)
                mark_sent(sent)
            turns_left = len(outbox) - count
            if sender.stopped and turns_left > 0:
                this_round.notes.append(f"The outbox also keeps {counted(turns_left, 'other turn')} for next time.")
                break
    if note := sender.keep_copies(imap_has_failed):
        this_round.notes.append(note)


def _answer_and_list_outbox(profile: Profile, this_round: MailRound) -> list[StoredGame]:
    """Signs the automatic replies that are due, and returns the games whose turn is to be sent, in order."""
    outbox = []
    for summary in summaries(profile):
        with this_round.reporting_refusals(summary.game):
            reply = None
            if summary.auto_reply and summary.status == "your-move":
                reply = answer_automatically(profile, summary.game)
            if reply:
                this_round.answered.append(summary.game)
            if (reply or summary.status == "unsent") and not summary.put_away:
                stored = load(profile, summary.game)
                if stored.in_outbox:
                    outbox.append(stored)
    # A turn that keeps breaking the connection goes last, and so holds up no other.
    return sorted(outbox, key=lambda stored: stored.outgoing.tries)


def _try_sending(seen: StoredGame, sender: Sender) -> StoredGame:
    """Notes the try on the disk, sends the email, and returns the game as it went. A failure is noted too."""
    try:
        # Where nothing can be written, nothing is sent. Or the turn would go again in every round.
        stored = mark_sending(seen)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"Your turn was not sent. {refusal.message}") from None
    try:
        if not stored.address:
            raise Refusal("no-address", "There is no address for your opponent. Add one.")
        letter = letter_for(stored)._replace(sender=sender.account.address)
        sender.send(letter.email(), stored.address)
    except Refusal as refusal:
        with suppress(Refusal):
            mark_failed(stored, refusal.message)
        raise
    return stored
