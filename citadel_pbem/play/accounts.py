"""These functions change the profile's mail account."""

from ..mail.account import Account, make_account, store_account, store_password
from ..profile.home import Profile
from .noticeboard import clear_mail_trouble


def changed_account(account: Account, smtp: str, imap: str, user: str, certificates: str) -> Account:
    """Returns the account with these settings in place of its own. A setting that is left empty stays as it is."""
    return make_account(
        account.address,
        smtp or str(account.smtp),
        imap or str(account.imap),
        user or account.user,
        certificates or account.certificates,
    )


def save_account(profile: Profile, account: Account | None, password: str) -> bool:
    """Stores the mail account and its password, or removes the account if it is None.

    Returns False if there is a password, and no key store to keep it.
    """
    with profile.locked():
        store_account(profile, account)
        clear_mail_trouble(profile)  # That notice was about the account as it was.
    if account and password:
        return store_password(account, password)
    return True
