"""The commands that need a passphrase or a password: backups and the mail account."""

import getpass
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..chain.keys import fingerprint
from ..errors import Refusal
from ..mail import account as accounts
from ..mail.servers import try_account
from ..play import backing_up
from ..play.accounts import changed_account, save_account
from ..play.backing_up import WHAT_A_BACKUP_DOES, back_up
from ..play.listing import summaries
from ..play.mail_sync import mail_round
from ..play.noticeboard import AFTER_A_RESTORE, all_notices
from ..profile.home import Profile
from .output import Result, read_input
from .telling import news_and_next_step, notices_keys

_PASSPHRASE = "CITADEL_PBEM_PASSPHRASE"
_PASSWORD = "CITADEL_PBEM_MAIL_PASSWORD"


def _ask(variable: str, what: str, twice: bool = False) -> str:
    if (given := os.environ.get(variable)) is not None:
        return given
    missing = Refusal("no-passphrase", f"This needs your {what}. Run it in a terminal, or set {variable}.")
    if not sys.stdin or not sys.stdin.isatty():
        raise missing
    try:
        answer = getpass.getpass(f"{what.capitalize()}: ")
        if twice and getpass.getpass("Once more: ") != answer:
            raise Refusal("passphrases-differ", "The two passphrases differ, so nothing was written. Try again.")
    except EOFError:
        raise missing from None
    return answer


def backup(args: Namespace) -> Iterator[Result]:
    back_up(Profile.open(args.home), Path(args.out), _ask(_PASSPHRASE, "passphrase", twice=True))
    message = f"The backup is saved as {args.out}. Keep it away from this computer. {WHAT_A_BACKUP_DOES}"
    yield Result(message, {"file": args.out})


def restore(args: Namespace) -> Iterator[Result]:
    data = read_input(args.file)
    own = fingerprint(backing_up.restore(Profile.open(args.home), data, _ask(_PASSPHRASE, "passphrase")).key)
    yield Result(
        f"Your secret is restored, with the fingerprint {own}. {AFTER_A_RESTORE}",
        {"fingerprint": own},
    )


def _account(profile: Profile) -> accounts.Account:
    if stored := accounts.stored_account(profile):
        return stored
    raise Refusal("no-account", "No mail account is set up. Add one with: citadel-pbem account --address ADDRESS")


def _password(own: accounts.Account) -> str:
    return os.environ.get(_PASSWORD) or accounts.stored_password(own) or _ask(_PASSWORD, "mail password")


def account(args: Namespace) -> Iterator[Result]:
    profile = Profile.open(args.home)
    if args.remove:
        save_account(profile, None, "")
        yield Result("The mail account is removed from this profile.", {"address": None})
        return
    certificates = args.certificates and os.path.abspath(args.certificates)
    if args.address:
        before = None
        own = accounts.make_account(args.address, args.smtp, args.imap, args.user, certificates)
    else:
        before = _account(profile)
        own = changed_account(before, args.smtp, args.imap, args.user, certificates)
    new_password = "" if before and own.shares_password_with(before) else _ask(_PASSWORD, "mail password")
    lines = [f"The mail account is {own.address}, with SMTP at {own.smtp} and IMAP at {own.imap}."]
    if own.user:
        lines.append(f"It signs in as {own.user}.")
    if args.test:
        try_account(own, new_password or _password(own))
        lines.append("Both servers accept it.")
    if own != before:
        if not save_account(profile, own, new_password):
            lines.append(f"There is no key store here, so `mail` will ask for the password, or read {_PASSWORD}.")
        elif new_password:
            lines.append("The password is in the system's key store.")
    yield Result(" ".join(lines), {"address": own.address})


def mail(args: Namespace) -> Iterator[Result]:
    profile = Profile.open(args.home)
    own = _account(profile)
    done = mail_round(profile, own, _password(own), lambda _: None)
    notices = all_notices(profile, summaries(profile))
    keys = {
        "received": [receipt.report() for receipt in done.received],
        "answered": done.answered,
        "sent": done.sent,
        "problems": [{"code": problem.code, "message": problem.message} for problem in done.problems],
        **notices_keys(notices),
    }
    told = [
        f"Game {it.stored.game.id[:8]}\n{news_and_next_step(it)}" for it in done.received if it.stored and it.briefing
    ]
    yield Result("\n\n".join(["\n".join(done.lines(notices)), *told]), keys, 2 if done.problems else 0)


COMMANDS = {"backup": backup, "restore": restore, "account": account, "mail": mail}
