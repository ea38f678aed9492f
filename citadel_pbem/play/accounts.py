"""Changing the mail account."""

from ..mail.account import Account, make_account, store_account, store_password
from ..profile.home import Profile
from .noticeboard import post_mail_trouble


def changed_account(account: Account, smtp: str, imap: str, user: str, certificates: str) -> Account:
    """Whatever is left empty stays as it is."""
    return make_account(
        account.address,
        smtp or str(account.smtp),
        imap or str(account.imap),
        user or account.user,
        certificates or account.certificates,
    )


def save_account(profile: Profile, account: Account | None, password: str) -> bool:
    """With no account it removes it. Returns False if there is a password, and no key store to keep it."""
    with profile.locked():
        store_account(profile, account)
        post_mail_trouble(profile, None)  # It was about the account as it was.
    if account and password:
        return store_password(account, password)
    return True
