"""The mail account while the window is open: which password to use, and when not to try it again."""

from collections.abc import Callable, Iterable

from ..errors import Refusal
from ..mail.account import Account, refuses_password, stored_account, stored_password
from ..profile.home import Profile
from .accounts import save_account
from .mail_sync import mail_round
from .noticeboard import post_mail_trouble
from .notices import Kind, Notice
from .outbox import send_turn
from .round import Round
from .stored_game import StoredGame

_NO_PASSWORD = "Your mail is not being watched, since there is no password for it. Check mail once, to give it."


class MailSession:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.notice: Notice | None = None  # what stopped the last round, and could not be stored
        self._typed: tuple[Account, str] | None = None  # It lasts only until the program closes.
        self._refused: tuple[Account, str] | None = None

    def save_account(self, account: Account | None, password: str) -> bool:
        """Returns False if there is a password, and no key store to keep it."""
        is_kept = save_account(self.profile, account, password)
        self.notice = None
        self._refused = None  # Whatever the player has corrected, here or at the provider, deserves a try.
        if account and password:
            self._typed = None if is_kept else (account, password)
        return is_kept

    def use_password(self, account: Account, password: str) -> None:
        self._typed = (account, password)

    def password_for(self, account: Account) -> str | None:
        """For a player who is there to be asked: a typed password that was refused is not offered again."""
        typed = self._typed_for(account)
        if typed and self._refused != (account, typed):
            return typed
        return stored_password(account)

    def check(self, account: Account, password: str, progress: Callable[[str], None]) -> Round:
        done = mail_round(self.profile, account, password, progress)
        self._refused = (account, password) if any(map(refuses_password, done.problems)) else None
        self.notice = _disk_notice(done.problems)
        return done

    def check_unattended(self, progress: Callable[[str], None]) -> Round:
        """It asks nothing. A sign-in that was refused is not tried again until something about it has changed."""
        account = stored_account(self.profile)
        if account is None:
            self.notice = None
            return Round()
        password = self._typed_for(account) or stored_password(account)
        if not password:
            self.notice = Notice(Kind.MAIL_ACCOUNT, _NO_PASSWORD, may_dismiss=False)
            return Round()
        if self._refused == (account, password):
            return Round()
        try:
            return self.check(account, password, progress)
        except Refusal as refusal:
            if refusal.code != "busy":  # Else another program is doing the round.
                self.notice = Notice(Kind.DISK, f"Your mail was not checked. {refusal.message}", may_dismiss=False)
            return Round()

    def send(self, stored: StoredGame, account: Account, password: str) -> None:
        try:
            send_turn(stored, account, password)
        except Refusal as refusal:
            if refuses_password(refusal):  # This stops the watching too, so it must be told as a round would.
                self._refused = (account, password)
                post_mail_trouble(self.profile, refusal)
            raise
        if self._refused:
            self._refused = None
            post_mail_trouble(self.profile, None)

    def _typed_for(self, account: Account) -> str | None:
        if self._typed is None:
            return None
        typed_for, password = self._typed
        return password if account.shares_password_with(typed_for) else None


def _disk_notice(problems: Iterable[Refusal]) -> Notice | None:
    for problem in problems:
        if problem.code in ("cannot-read", "cannot-write"):
            return Notice(Kind.DISK, problem.message, may_dismiss=False)
    return None
