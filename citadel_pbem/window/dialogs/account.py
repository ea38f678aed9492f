"""The mail account: setting it up, its password, and checking mail."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ...errors import Refusal
from ...mail import account as accounts
from ...mail.account import Account
from ...mail.providers import PROVIDERS, provider_of
from ...mail.servers import try_account
from ...picture.style import GOLD, SECRET
from ...play.listing import summaries
from ...play.round import Round
from ..screen import Shell
from ..widgets.controls import TextBox, field, label, row
from ..widgets.dialog import Dialog, notice
from ..widgets.jobs import Progress

T = TypeVar("T")
_GENERAL_ADVICE = "Your provider's help pages name its SMTP and IMAP servers. Both must offer TLS."


class AccountDialog(Dialog):
    def __init__(self, app: Shell) -> None:
        super().__init__(
            app,
            "Mail account",
            "This is optional: it lets the program send and fetch turns for you. It reads only mail that may hold a "
            "turn, and deletes and marks nothing. The password goes in the system's key store.",
            width=600,
        )
        px, theme, self.shell = app.theme.px, app.theme, app
        self.stored = stored = accounts.stored_account(app.profile)
        address = stored.address if stored else app.profile.settings().email
        self.address = field(
            self.body,
            theme,
            "Your email address (the large providers fill in the rest)",
            address,
        )
        self.advice = label(self.body, "", "warn.TLabel", pady=(px(8), 0))
        self.password = field(self.body, theme, "App password", secret=True)
        servers = row(self.body)
        left, right = (row(servers, side="left", expand=True, padx=pad) for pad in ((0, px(8)), 0))
        self.smtp = field(left, theme, "Sending (SMTP): host:port", str(stored.smtp) if stored else "")
        self.imap = field(right, theme, "Fetching (IMAP): host:port", str(stored.imap) if stored else "")
        self.user = field(self.body, theme, "Sign-in name, if it is not the address", stored.user if stored else "")
        self.result = label(self.body, "", "Bold.TLabel", pady=(px(8), 0))
        self._provider = provider_of(address) if stored else None
        self.address.bind("<KeyRelease>", lambda _: self._follow_address())
        self.address.bind("<FocusOut>", lambda _: self._follow_address())
        self._follow_address()
        self.add("Save", self._save, main=True, stay=True)
        self.add("Test", self._test, stay=True)
        self.add("Cancel")
        if stored:
            self.add("Remove the account", lambda: self._stored(None, ""))
        self.address.focus_set()

    def _follow_address(self) -> None:
        name = provider_of(self.address.get())
        provider = PROVIDERS.get(name or "")
        self.advice.configure(text=provider.advice if provider else _GENERAL_ADVICE)
        if name != self._provider:
            for entry, server in (
                (self.smtp, provider and provider.smtp),
                (self.imap, provider and provider.imap),
            ):
                entry.delete(0, "end")
                entry.insert(0, str(server or ""))
        self._provider = name

    def _account(self) -> Account:
        certificates = self.stored.certificates if self.stored else ""
        return accounts.make_account(
            self.address.get(), self.smtp.get(), self.imap.get(), self.user.get(), certificates
        )

    def _test(self) -> None:
        account, typed = self._account(), self.password.get()

        def work(_: Progress) -> None:
            password = typed or self.shell.watch.mail.password_for(account)
            if not password:
                raise Refusal("no-password", "Type the app password first.")
            try_account(account, password)

        self.result.configure(text="")
        self.shell.jobs.run("Signing in…", work, lambda _: self.result.configure(text="Both servers accept it."))

    def _save(self) -> None:
        account, password = self._account(), self.password.get()
        self.close()
        self._stored(account, password)

    def _stored(self, account: Account | None, password: str) -> None:
        app = self.shell

        def work(_: Progress) -> bool:
            return app.watch.mail.save_account(account, password)

        def done(in_key_store: bool) -> None:
            app.refresh()
            if not in_key_store:
                notice(
                    app,
                    "There is no key store",
                    "So the program will ask for the password once each time that it runs.",
                )

        app.jobs.run("Saving the account…", work, done)


def with_account(
    app: Shell, doing: str, work: Callable[[Account, str, Progress], T], done: Callable[[T], object]
) -> None:
    """Runs in the background, after asking for whatever is missing."""
    account = accounts.stored_account(app.profile)
    if account is None:
        AccountDialog(app)
        return

    def go(password: str | None) -> None:
        if password:
            app.jobs.run(doing, lambda progress: work(account, password, progress), done, quiet=True)
            return
        dialog = Dialog(app, "Your mail password", "It is kept only until you close the program.")
        entry = field(dialog.body, app.theme, f"App password for {account.address}", secret=True)

        def typed() -> None:
            password = entry.get()
            app.watch.mail.use_password(account, password)
            dialog.close()
            go(password)

        dialog.add("Go on", typed, main=True, stay=True)
        dialog.add("Cancel")
        entry.focus_set()

    app.jobs.run("Asking the key store…", lambda _: app.watch.mail.password_for(account), go)


def check_mail(app: Shell) -> None:
    def work(account: Account, password: str, progress: Progress) -> tuple[Round, list[str]]:
        result = app.watch.mail.check(account, password, progress)
        return result, result.lines(app.watch.notices(summaries(app.profile)))

    def done(found: tuple[Round, list[str]]) -> None:
        result, lines = found
        trouble = result.problems or any(receipt.relation != "new" for receipt in result.received)
        app.refresh()
        dialog = Dialog(app, "Mail", width=620, colour=GOLD if trouble else SECRET)
        box = TextBox(dialog.body, app.theme, 8)
        box.pack(fill="x")
        box.show(("prose", app.with_names(line)) for line in lines)
        dialog.add("OK", main=True)
        for receipt in [receipt for receipt in result.received if receipt.stored][-1:]:
            dialog.add("Look at it", partial(app.show_receipt, receipt))

    with_account(app, "Checking mail…", work, done)
