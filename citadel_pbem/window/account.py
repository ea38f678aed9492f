"""The mail account: setting it up, asking for its password, and checking mail, when asked or by the clock."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ..errors import Refusal
from ..games.listing import summaries
from ..games.mailbox import MailRound, Progress
from ..mail.account import Account, make_account, stored_account
from ..mail.providers import PROVIDERS, provider_of
from ..mail.servers import try_account
from ..picture import GOLD, SECRET
from .dialogs import Dialog, show_message
from .opening import announce_receipts, show_receipt
from .theme import px
from .widgets import Command, TextBox, Timer, field, label, two_columns

if TYPE_CHECKING:
    from .app import App

T = TypeVar("T")


class AccountDialog(Dialog):
    def __init__(self, app: "App", on_saved: Command | None = None) -> None:
        text = (
            "This is optional: it lets the program send and fetch turns for you. It reads only mail that may hold a "
            "turn, deletes and marks nothing, and keeps your emails in Sent. The password goes in the system's key "
            "store."
        )
        super().__init__(app, "Mail account", text, width=600)
        saved = stored_account(app.profile)
        address = saved.address if saved else app.profile.settings().email
        self._on_saved = on_saved
        self._certificates = saved.certificates if saved else ""
        self._provider_name = provider_of(address) if saved else None  # whose servers the fields are taken to hold

        self._address = field(self.body, "Your email address (the large providers fill in the rest)", address)
        self._address.bind("<KeyRelease>", lambda _: self._fill_in_provider())
        self._address.bind("<FocusOut>", lambda _: self._fill_in_provider())
        self._address.focus_set()
        self._advice = label(self.body, "", "warn.TLabel", pady=(px(8), 0))
        self._password = field(self.body, "App password", secret=True)
        left, right = two_columns(self.body, px(8))
        self._smtp = field(left, "Sending (SMTP): host:port", str(saved.smtp) if saved else "")
        self._imap = field(right, "Fetching (IMAP): host:port", str(saved.imap) if saved else "")
        self._user = field(self.body, "Sign-in name, if it is not the address", saved.user if saved else "")
        self._test_result = label(self.body, "", "Bold.TLabel", pady=(px(8), 0))
        self._fill_in_provider()
        self.add("Save", lambda: self._store(self._typed_account()), main=True, stay=True)
        self.add("Test", self._test, stay=True)
        self.add("Cancel")
        if saved:
            self.add("Remove the account", lambda: self._store(None), stay=True)

    def _fill_in_provider(self) -> None:
        name = provider_of(self._address.get())
        provider = PROVIDERS.get(name or "")
        general_advice = "Your provider's help pages name its SMTP and IMAP servers. Both must offer TLS."
        self._advice.configure(text=provider.advice if provider else general_advice)
        if name != self._provider_name:
            for entry, server in ((self._smtp, provider and provider.smtp), (self._imap, provider and provider.imap)):
                entry.delete(0, "end")
                entry.insert(0, str(server or ""))
        self._provider_name = name

    def _typed_account(self) -> Account:
        servers = self._smtp.get(), self._imap.get()
        return make_account(self._address.get(), *servers, self._user.get(), self._certificates)

    def _test(self) -> None:
        account = self._typed_account()
        typed_password = self._password.get()

        def sign_in(_: Progress) -> None:
            password = typed_password or self.app.mail.password_for(account)
            if not password:
                raise Refusal("no-password", "Type the app password first.")
            try_account(account, password)

        self._test_result.configure(text="")
        self.app.jobs.run("Signing in…", sign_in, lambda _: self._test_result.configure(text="Both servers accept it."))

    def _store(self, account: Account | None) -> None:
        app = self.app
        password = self._password.get() if account else ""

        def show_outcome(is_password_kept: bool) -> None:
            app.refresh()
            if not is_password_kept:
                text = "So the program will ask for the password once each time that it runs."
                show_message(app, "The key store is missing or locked", text)
            if account and self._on_saved:
                self._on_saved()

        self.close()
        app.jobs.run("Saving the account…", lambda _: app.mail.save_account(account, password), show_outcome)


def run_with_account(
    app: "App",
    doing: str,
    work: Callable[[Account, str, Progress], T],
    done: Callable[[T], object],
    refused: Callable[[Refusal], object] | None = None,
) -> None:
    """Runs a job with the account and its password, which it asks for if need be. With no account, it asks for one."""
    account = stored_account(app.profile)
    if account is None:
        AccountDialog(app)
        return

    def run_or_ask(password: str | None) -> None:
        if password:
            app.jobs.run(doing, partial(work, account, password), done, "strip", refused)
            return
        dialog = Dialog(app, "Your mail password", "It is kept only until you close the program.")
        entry = field(dialog.body, f"App password for {account.address}", secret=True)
        entry.focus_set()

        def go_on() -> None:
            typed = entry.get()
            app.mail.use_password(account, typed)
            dialog.close()
            run_or_ask(typed)

        dialog.add_submit("Go on", go_on)

    app.jobs.run("Asking the key store…", lambda _: app.mail.password_for(account), run_or_ask)


def check_mail(app: "App") -> None:
    def run_round(account: Account, password: str, progress: Progress) -> tuple[MailRound, list[str]]:
        result = app.mail.check(account, password, progress)
        return result, result.lines(app.mail.notices(summaries(app.profile)))

    def show_report(outcome: tuple[MailRound, list[str]]) -> None:
        result, lines = outcome
        app.refresh()
        has_trouble = result.problems or any(receipt.relation != "new" for receipt in result.received)
        dialog = Dialog(app, "Mail", width=620, colour=GOLD if has_trouble else SECRET)
        box = TextBox(dialog.body, 8)
        box.pack(fill="x")
        box.show(("prose", app.with_names(line)) for line in lines)
        dialog.add("OK", main=True)
        if kept := [receipt for receipt in result.received if receipt.stored]:
            dialog.add("Look at it", partial(show_receipt, app, kept[-1]))

    run_with_account(app, "Checking mail…", run_round, show_report)


class MailWatcher:
    """If the settings ask for it, checks the mail every three minutes, and soon after the account has changed.

    It asks nothing, and takes neither keyboard nor screen.
    """

    def __init__(self, app: "App") -> None:
        self._app = app
        self._timer = Timer(app.news)
        self._ticks_to_next_round = 0
        self._account: Account | None = None

    def start(self) -> None:
        self._ticks_to_next_round = 0
        self._timer.start(3000, self._tick)

    def _tick(self) -> None:
        app = self._app
        self._timer.start(3000, self._tick)
        self._ticks_to_next_round -= 1
        account = stored_account(app.profile)
        if app.profile.settings().watch_mail and (self._ticks_to_next_round <= 0 or account != self._account):
            self._ticks_to_next_round = 60
            self._account = account
            app.jobs.run("mail", app.mail.check_unattended, self._report, "hidden")

    def _report(self, result: MailRound) -> None:
        if result.received or result.answered or result.sent:
            # A turn that could not be kept has left a notice, which the window finds for itself.
            announce_receipts(self._app, [receipt for receipt in result.received if receipt.stored])
            self._app.refresh()
        else:
            self._app.update_title_and_notices()
