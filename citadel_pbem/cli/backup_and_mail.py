"""This module runs the commands that need a passphrase or a password: `backup`, `restore`, `account` and `mail`."""

import getpass
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..chain.keys import fingerprint
from ..errors import Refusal
from ..mail.account import Account, make_account, stored_account, stored_password
from ..mail.servers import try_account
from ..play.accounts import changed_account, save_account
from ..play.backing_up import WHAT_A_BACKUP_DOES, back_up, restore
from ..play.listing import summaries
from ..play.mail_sync import mail_round
from ..play.noticeboard import AFTER_A_RESTORE, all_notices
from ..profile.home import Profile
from .exit_status import ExitStatus
from .output import Result, read_input
from .reports import news_and_next_step, notices_keys

_PASSPHRASE_VARIABLE = "CITADEL_PBEM_PASSPHRASE"
_PASSWORD_VARIABLE = "CITADEL_PBEM_MAIL_PASSWORD"


def back_up_secret(args: Namespace) -> Iterator[Result]:
    """Writes the player's secret to a file, under a passphrase."""
    profile = Profile.open(args.home)
    passphrase = _ask_for("passphrase", _PASSPHRASE_VARIABLE, twice=True)
    back_up(profile, Path(args.out), passphrase)
    message = f"The backup is saved as {args.out}. Keep it away from this computer. {WHAT_A_BACKUP_DOES}"
    yield Result(message, {"file": args.out})


def restore_secret(args: Namespace) -> Iterator[Result]:
    """Brings the player's secret back from a backup."""
    backup = read_input(args.file)
    profile = Profile.open(args.home)
    passphrase = _ask_for("passphrase", _PASSPHRASE_VARIABLE)
    secret = restore(profile, backup, passphrase)
    key_fingerprint = fingerprint(secret.key)
    message = f"Your secret is restored, with the fingerprint {key_fingerprint}. {AFTER_A_RESTORE}"
    yield Result(message, {"fingerprint": key_fingerprint})


def manage_account(args: Namespace) -> Iterator[Result]:
    """Sets up, changes, shows, tests or removes the mail account. An account that fails its test is not saved."""
    profile = Profile.open(args.home)
    if args.remove:
        save_account(profile, None, "")
        yield Result("The mail account is removed from this profile.", {"address": None})
        return

    certificates = os.path.abspath(args.certificates) if args.certificates else ""
    if args.address:
        old_account = None
        account = make_account(args.address, args.smtp, args.imap, args.user, certificates)
    else:
        old_account = _required_account(profile)
        account = changed_account(old_account, args.smtp, args.imap, args.user, certificates)
    keeps_password = old_account is not None and account.shares_password_with(old_account)
    new_password = "" if keeps_password else _ask_for("mail password", _PASSWORD_VARIABLE)

    sentences = [f"The mail account is {account.address}, with SMTP at {account.smtp} and IMAP at {account.imap}."]
    if account.user:
        sentences.append(f"It signs in as {account.user}.")
    if args.test:
        try_account(account, new_password or _password_of(account))
        sentences.append("Both servers accept it.")
    if account != old_account:
        if not save_account(profile, account, new_password):
            sentences.append(f"No key store is open, so `mail` asks for the password, or reads {_PASSWORD_VARIABLE}.")
        elif new_password:
            sentences.append("The password is in the system's key store.")
    yield Result(" ".join(sentences), {"address": account.address})


def fetch_and_send(args: Namespace) -> Iterator[Result]:
    """Runs one round of the mail account, and prints what it did, all notices, and the news of each game."""
    profile = Profile.open(args.home)
    account = _required_account(profile)
    outcome = mail_round(profile, account, _password_of(account), lambda _progress: None)
    notices = all_notices(profile, summaries(profile))
    keys = {
        "received": [receipt.report() for receipt in outcome.received],
        "answered": outcome.answered,
        "sent": outcome.sent,
        "problems": [{"code": problem.code, "message": problem.message} for problem in outcome.problems],
        **notices_keys(notices),
    }
    text = "\n".join(outcome.lines(notices))
    for receipt in outcome.received:
        if receipt.stored and receipt.briefing:
            text += f"\n\nGame {receipt.stored.game.id[:8]}\n{news_and_next_step(receipt)}"
    yield Result(text, keys, ExitStatus.TROUBLE if outcome.problems else ExitStatus.DONE)


def _required_account(profile: Profile) -> Account:
    """Returns the profile's mail account, or raises a `Refusal` if it has none."""
    account = stored_account(profile)
    if not account:
        raise Refusal("no-account", "No mail account is set up. Add one with: citadel-pbem account --address ADDRESS")
    return account


def _password_of(account: Account) -> str:
    """Returns the account's password from the environment, or else from the key store, or else from a prompt."""
    try:
        known_password = os.environ.get(_PASSWORD_VARIABLE) or stored_password(account)
    except Refusal:
        if not (sys.stdin and sys.stdin.isatty()):
            raise
        known_password = None
    return known_password or _ask_for("mail password", _PASSWORD_VARIABLE)


def _ask_for(what: str, variable: str, twice: bool = False) -> str:
    """Returns a passphrase or password from the environment variable, or else from a prompt that hides it."""
    if variable in os.environ:
        return os.environ[variable]
    nobody_to_ask = Refusal("no-passphrase", f"This needs your {what}. Run it in a terminal, or set {variable}.")
    if not sys.stdin or not sys.stdin.isatty():
        raise nobody_to_ask
    try:
        answer = getpass.getpass(f"{what.capitalize()}: ")
        if twice and getpass.getpass("Once more: ") != answer:
            raise Refusal("passphrases-differ", "The two passphrases differ, so nothing was written. Try again.")
    except EOFError:
        raise nobody_to_ask from None
    return answer
