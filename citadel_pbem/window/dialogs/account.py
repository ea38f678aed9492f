"""This module holds the dialogs of the mail account: setting it up, asking for its password, and checking mail."""

from collections.abc import Callable
from functools import partial
from tkinter import ttk
from typing import TypeVar

from ...errors import Refusal
from ...games.listing import summaries
from ...games.mailbox import MailRound
from ...mail.account import Account, make_account, stored_account
from ...mail.providers import PROVIDERS, Server, provider_of
from ...mail.servers import try_account
from ...picture.pen import GOLD, SECRET
from ..screen import Shell
from ..widgets.controls import Command, TextBox, field, label, row
from ..widgets.dialog import Dialog, show_message
from ..widgets.jobs import Progress

T = TypeVar("T")
_INTRODUCTION = (
    "This is optional: it lets the program send and fetch turns for you. It reads only mail that may hold a "
    "turn, deletes and marks nothing, and keeps your emails in Sent. The password goes in the system's key store."
)
_GENERAL_ADVICE = "Your provider's help pages name its SMTP and IMAP servers. Both must offer TLS."


class AccountDialog(Dialog):
    """An `AccountDialog` is the form in which the player sets up, tests or removes the mail account."""

    def __init__(self, app: Shell, on_saved: Command | None = None) -> None:
        super().__init__(app, "Mail account", _INTRODUCTION, width=600)
        self._shell = app  # A dialog's own `app` is only a `Host`.
        self._on_saved = on_saved
        self._saved_account = stored_account(app.profile)
        saved = self._saved_account
        address = saved.address if saved else app.profile.settings().email
        self._add_fields(address, saved)
        self._provider_name = provider_of(address) if saved else None  # whose servers the fields are taken to hold
        self._address.bind("<KeyRelease>", lambda _: self._fill_in_provider())
        self._address.bind("<FocusOut>", lambda _: self._fill_in_provider())
        self._fill_in_provider()
        self.add("Save", self._save, main=True, stay=True)
        self.add("Test", self._test, stay=True)
        self.add("Cancel")
        if saved:
            self.add("Remove the account", lambda: _store_account(app, None, ""))
        self._address.focus_set()

    def _add_fields(self, address: str, saved: Account | None) -> None:
        theme = self.app.theme
        px = theme.px
        self._address = field(self.body, theme, "Your email address (the large providers fill in the rest)", address)
        self._advice = label(self.body, "", "warn.TLabel", pady=(px(8), 0))
        self._password = field(self.body, theme, "App password", secret=True)
        servers = row(self.body)
        left = row(servers, side="left", expand=True, padx=(0, px(8)))
        right = row(servers, side="left", expand=True)
        self._smtp = field(left, theme, "Sending (SMTP): host:port", str(saved.smtp) if saved else "")
        self._imap = field(right, theme, "Fetching (IMAP): host:port", str(saved.imap) if saved else "")
        self._user = field(self.body, theme, "Sign-in name, if it is not the address", saved.user if saved else "")
        self._test_result = label(self.body, "", "Bold.TLabel", pady=(px(8), 0))

    def _fill_in_provider(self) -> None:
        """Shows the advice for the typed address's provider, and fills in its servers if the provider has changed."""
        name = provider_of(self._address.get())
        provider = PROVIDERS.get(name or "")
        self._advice.configure(text=provider.advice if provider else _GENERAL_ADVICE)
        if name != self._provider_name:
            _show_server(self._smtp, provider.smtp if provider else None)
            _show_server(self._imap, provider.imap if provider else None)
        self._provider_name = name

    def _typed_account(self) -> Account:
        """Returns the account that the fields describe. It raises a Refusal if they make none."""
        certificates = self._saved_account.certificates if self._saved_account else ""
        return make_account(self._address.get(), self._smtp.get(), self._imap.get(), self._user.get(), certificates)

    def _test(self) -> None:
        """Signs in to both servers with what is typed, and saves nothing."""
        account = self._typed_account()
        typed_password = self._password.get()

        def sign_in(_: Progress) -> None:
            password = typed_password or self._shell.mail.password_for(account)
            if not password:
                raise Refusal("no-password", "Type the app password first.")
            try_account(account, password)

        def show_success(_: None) -> None:
            self._test_result.configure(text="Both servers accept it.")

        self._test_result.configure(text="")
        self._shell.jobs.run("Signing in…", sign_in, show_success)

    def _save(self) -> None:
        account = self._typed_account()
        password = self._password.get()
        self.close()
        _store_account(self._shell, account, password, self._on_saved)


def _show_server(entry: ttk.Entry, server: Server | None) -> None:
    """Replaces the field's text with the server's host and port, or with nothing if there is no server."""
    entry.delete(0, "end")
    entry.insert(0, str(server or ""))


def _store_account(app: Shell, account: Account | None, password: str, then: Command | None = None) -> None:
    """Stores the account and its password, or removes the account if it is None."""

    def store(_: Progress) -> bool:
        return app.mail.save_account(account, password)

    def show_outcome(is_password_kept: bool) -> None:
        app.refresh()
        if not is_password_kept:
            show_message(
                app,
                "The key store is missing or locked",
                "So the program will ask for the password once each time that it runs.",
            )
        if then:
            then()

    app.jobs.run("Saving the account…", store, show_outcome)


def run_with_account(
    app: Shell, doing: str, work: Callable[[Account, str, Progress], T], done: Callable[[T], object]
) -> None:
    """Runs `work` in the background with the mail account and its password, and passes its result to `done`.

    It asks for a password that is missing. With no account, it only opens the form for one.
    """
    account = stored_account(app.profile)
    if account is None:
        AccountDialog(app)
        return

    def run_or_ask(password: str | None) -> None:
        if password:
            app.jobs.run(doing, partial(work, account, password), done, in_background=True)
        else:
            _ask_password(app, account, run_or_ask)

    app.jobs.run("Asking the key store…", lambda _: app.mail.password_for(account), run_or_ask)


def _ask_password(app: Shell, account: Account, then: Callable[[str], object]) -> None:
    """Asks for the account's password, keeps it until the program closes, and passes it to `then`."""
    dialog = Dialog(app, "Your mail password", "It is kept only until you close the program.")
    entry = field(dialog.body, app.theme, f"App password for {account.address}", secret=True)

    def go_on() -> None:
        password = entry.get()
        app.mail.use_password(account, password)
        dialog.close()
        then(password)

    dialog.add("Go on", go_on, main=True, stay=True)
    dialog.add("Cancel")
    entry.focus_set()


def check_mail(app: Shell) -> None:
    """Fetches, answers and sends turns by the mail account, and reports on that in a dialog."""

    def run_round(account: Account, password: str, progress: Progress) -> tuple[MailRound, list[str]]:
        result = app.mail.check(account, password, progress)
        notices = app.mail.notices(summaries(app.profile))
        return result, result.lines(notices)

    def show_report(outcome: tuple[MailRound, list[str]]) -> None:
        result, lines = outcome
        app.refresh()
        _show_mail_report(app, result, lines)

    run_with_account(app, "Checking mail…", run_round, show_report)


def _show_mail_report(app: Shell, result: MailRound, lines: list[str]) -> None:
    """Shows the lines that tell of a round, with a button for the last game that it brought anything for."""
    has_trouble = result.problems or any(receipt.relation != "new" for receipt in result.received)
    dialog = Dialog(app, "Mail", width=620, colour=GOLD if has_trouble else SECRET)
    box = TextBox(dialog.body, app.theme, 8)
    box.pack(fill="x")
    box.show(("prose", app.with_names(line)) for line in lines)
    dialog.add("OK", main=True)
    for_stored_games = [receipt for receipt in result.received if receipt.stored]
    if for_stored_games:
        dialog.add("Look at it", partial(app.show_receipt, for_stored_games[-1]))
