"""This module uses the mail account for an open window. It knows which password to try, and when not to try again."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ..errors import Refusal
from ..mail.account import Account, refuses_password, stored_account, stored_password
from ..profile.home import Profile
from .accounts import save_account
from .mail_sync import mail_round
from .noticeboard import clear_mail_trouble, post_mail_trouble
from .notices import Notice, NoticeKind
from .outbox import send_turn
from .round import MailRound
from .stored_game import StoredGame

_NO_PASSWORD = "Your mail is not being watched, since there is no password for it. Check mail once, to give it."


class _SignIn(NamedTuple):
    """A `_SignIn` is a password, with the account that it is meant for."""

    account: Account
    password: str


class MailSession:
    """A `MailSession` checks and sends mail, and remembers the password that was typed and the one that was refused."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.notice: Notice | None = None  # what stopped the last round, and could not be stored
        self._typed: _SignIn | None = None  # It lasts only until the program closes.
        self._refused: _SignIn | None = None
        self._key_store_is_locked = False  # Each try would put the system's prompt in front of the player.

    def save_account(self, account: Account | None, password: str) -> bool:
        """Stores the mail account and its password, or removes the account if it is None.

        Returns False if there is a password, and no key store to keep it. The session then remembers it.
        """
        is_kept = save_account(self.profile, account, password)
        self.notice = None
        self._key_store_is_locked = False
        self._refused = None  # Whatever the player has corrected, here or at the provider, deserves a try.
        if account and password:
            self._typed = None if is_kept else _SignIn(account, password)
        return is_kept

    def use_password(self, account: Account, password: str) -> None:
        """Remembers a password that the player has typed, until the program closes."""
        self._typed = _SignIn(account, password)

    def password_for(self, account: Account) -> str | None:
        """Returns the typed password or else the stored one, or None if the player must be asked.

        A typed password that was refused is not offered again, since the player is there to type another.
        """
        typed = self._typed_password(account)
        if typed and self._refused != _SignIn(account, typed):
            return typed
        with suppress(Refusal):
            password = stored_password(account)
            self._key_store_is_locked = False
            return password
        return None

    def check(self, account: Account, password: str, progress: Callable[[str], None]) -> MailRound:
        """Does a round of mail, and remembers whether the password was refused or the disk gave trouble."""
        this_round = mail_round(self.profile, account, password, progress)
        self._refused = _SignIn(account, password) if this_round.password_refusal() else None
        with_disk = [problem for problem in this_round.problems if problem.code in ("cannot-read", "cannot-write")]
        self.notice = Notice(NoticeKind.DISK, with_disk[0].message, may_dismiss=False) if with_disk else None
        return this_round

    def check_unattended(self, progress: Callable[[str], None]) -> MailRound:
        """Does a round of mail if it can without asking anything, and else returns an empty round.

        A sign-in that was refused is not tried again until something about it has changed.
        """
        account = stored_account(self.profile)
        if account is None:
            self.notice = None
            return MailRound()
        password = self._typed_password(account)
        if not password and self._key_store_is_locked:
            return MailRound()
        try:
            password = password or stored_password(account)
        except Refusal as locked:
            self._key_store_is_locked = True
            text = f"Your mail is not being watched. {locked.message}"
            self.notice = Notice(NoticeKind.MAIL_ACCOUNT, text, may_dismiss=False)
            return MailRound()
        if not password:
            self.notice = Notice(NoticeKind.MAIL_ACCOUNT, _NO_PASSWORD, may_dismiss=False)
            return MailRound()
        if self._refused == _SignIn(account, password):
            return MailRound()
        try:
            return self.check(account, password, progress)
        except Refusal as refusal:
            if refusal.code != "busy":  # Else another program is doing the round.
                text = f"Your mail was not checked. {refusal.message}"
                self.notice = Notice(NoticeKind.DISK, text, may_dismiss=False)
            return MailRound()

    def send(self, stored: StoredGame, account: Account, password: str) -> str:
        """Does as `send_turn` does, and remembers whether the password was refused."""
        try:
            note = send_turn(stored, account, password)
        except Refusal as refusal:
            if refuses_password(refusal):  # This stops the watching too, so it must be told as a round would.
                self._refused = _SignIn(account, password)
                post_mail_trouble(self.profile, refusal)
            raise
        if self._refused:
            self._refused = None
            clear_mail_trouble(self.profile)
        return note

    def _typed_password(self, account: Account) -> str | None:
        """Returns the password that the player has typed, if it may be used for this account."""
        typed = self._typed
        if typed and account.shares_password_with(typed.account):
            return typed.password
        return None
