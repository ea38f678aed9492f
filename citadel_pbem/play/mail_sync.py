"""A round of mail fetches new turns, records bounces, answers where that is wanted, and empties the outbox."""

from collections.abc import Callable

from ..mail.account import Account
from ..profile.files import File
from ..profile.home import Profile
from .fetching import fetch_turns
from .noticeboard import clear_mail_trouble, post_mail_trouble
from .outbox import empty_outbox
from .round import MailRound


def mail_round(profile: Profile, account: Account, password: str, progress: Callable[[str], None]) -> MailRound:
    """Does one round of mail, and returns what it did.

    It waits for a round of this program's own, and raises a Refusal while another program has one under way.
    """
    this_round = MailRound()
    with profile.locked(File.MAIL_LOCK, wait=0):
        server_trouble = fetch_turns(profile, account, password, progress, this_round)
        if not this_round.password_refusal():
            imap_has_failed = server_trouble is not None and server_trouble.code != "email-unreadable"
            empty_outbox(profile, account, password, progress, this_round, imap_has_failed)
        trouble = server_trouble or this_round.password_refusal()
        with this_round.reporting_refusals():
            if trouble:
                post_mail_trouble(profile, trouble)
            else:
                clear_mail_trouble(profile)
    return this_round
