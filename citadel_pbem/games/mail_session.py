"""The mail account of an open window. It knows which password to try, and when not to try again."""

from collections.abc import Callable
from contextlib import suppress

from ..errors import Refusal
from ..mail.account import Account, note_mail_trouble, refuses_password, save_account, stored_account, stored_password
from ..profile.profile import Profile
from ..profile.state import Notice, NoticeKind
from .game import StoredGame
from .listing import Summary
from .mailbox import MailRound, about_game, mail_round
from .notices import all_notices
from .sending import send_turn


class MailSession:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.notice: Notice | None = None  # what stopped the last round, and could not be stored
        self._typed: dict[str, str] = {}  # passwords by their names, which last only until the program closes
        self._refused: tuple[Account, str] | None = None
        self._key_store_is_locked = False  # Each try would put the system's prompt in front of the player.

    def notices(self, games: list[Summary]) -> list[Notice]:
        notice = self.notice  # A background job may replace it at any moment.
        stopped = [notice] if notice and self.profile.settings().watch_mail else []
        return stopped + all_notices(self.profile, games)

    def save_account(self, account: Account | None, password: str) -> bool:
        """Returns False if there is a password, and no key store to keep it. The session then remembers it."""
        is_kept = save_account(self.profile, account, password)
        self.notice = None
        self._key_store_is_locked = False
        self._refused = None  # Whatever the player has corrected, here or at the provider, deserves a try.
        if account and password:
            self._typed = {} if is_kept else {account.password_name: password}
        return is_kept

    def use_password(self, account: Account, password: str) -> None:
        self._typed = {account.password_name: password}

    def password_for(self, account: Account) -> str | None:
        """None if the player must be asked. They are there, so a typed one that was refused is not offered again."""
        typed = self._typed.get(account.password_name)
        if typed and self._refused != (account, typed):
            return typed
        with suppress(Refusal):
            password = stored_password(account)
            self._key_store_is_locked = False
            return password
        return None

    def check(self, account: Account, password: str, progress: Callable[[str], None]) -> MailRound:
        this_round = mail_round(self.profile, account, password, progress)
        self._refused = (account, password) if this_round.password_refusal() else None
        problems = this_round.problems
        with_disk = [
            about_game(game, it.message) for game, it in problems if it.code in ("cannot-read", "cannot-write")
        ]
        self.notice = Notice(NoticeKind.DISK, with_disk[0], may_dismiss=False) if with_disk else None
        return this_round

    def check_unattended(self, progress: Callable[[str], None]) -> MailRound:
        """The round is empty if it would have to ask, or to try again a sign-in that was refused."""
        account = stored_account(self.profile)
        if account is None:
            self.notice = None
        elif (password := self._password_without_asking(account)) and self._refused != (account, password):
            try:
                return self.check(account, password, progress)
            except Refusal as refusal:
                if refusal.code != "busy":  # Else another program is doing the round.
                    text = f"Your mail was not checked. {refusal.message}"
                    self.notice = Notice(NoticeKind.DISK, text, may_dismiss=False)
        return MailRound()

    def _password_without_asking(self, account: Account) -> str | None:
        password = self._typed.get(account.password_name)
        if password or self._key_store_is_locked:
            return password
        try:
            if password := stored_password(account):
                return password
            text = "Your mail is not being watched, since there is no password for it. Check mail once, to give it."
        except Refusal as locked:
            self._key_store_is_locked = True
            text = f"Your mail is not being watched. {locked.message}"
        self.notice = Notice(NoticeKind.MAIL_ACCOUNT, text, may_dismiss=False)
        return None

    def send(self, stored: StoredGame, account: Account, password: str) -> str:
        try:
            note = send_turn(stored, account, password)
        except Refusal as refusal:
            if refuses_password(refusal):  # This stops the watching too, so it must be told as a round would.
                self._refused = (account, password)
                note_mail_trouble(self.profile, refusal)
            raise
        if self._refused:
            self._refused = None
            note_mail_trouble(self.profile, None)
        return note
