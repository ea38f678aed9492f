"""A round of the mail account: fetch new turns, hear of bounces, answer where that is wanted, and empty the outbox."""

from collections.abc import Callable

from ..mail.account import Account, refuses_password
from ..profile.files import File
from ..profile.home import Profile
from .fetching import fetch_turns
from .noticeboard import post_mail_trouble
from .outbox import empty_outbox
from .round import Round


def mail_round(profile: Profile, account: Account, password: str, progress: Callable[[str], None]) -> Round:
    """It waits for a round of this program's own, and refuses while another program has one under way."""
    done = Round()
    with profile.locked(File.MAIL_LOCK, wait=0):
        trouble = fetch_turns(profile, account, password, progress, done)
        if not any(map(refuses_password, done.problems)):
            empty_outbox(profile, account, password, progress, done)
        with done.reporting_refusals():
            post_mail_trouble(profile, trouble or next(filter(refuses_password, done.problems), None))
    return done
