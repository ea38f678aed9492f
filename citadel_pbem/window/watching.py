"""This module notices turns while the window is open. It asks nothing, and takes neither keyboard nor screen."""

from pathlib import Path

from ..mail.account import stored_account
from ..play.downloads import Downloaded
from ..play.notices import Notice
from ..play.receipt import Receipt
from ..play.round import MailRound
from ..rules.words import listed, plain
from .dialogs.opening import open_downloads
from .dialogs.receipts import announce_receipts
from .screen import Shell

TICK_MILLISECONDS = 3000
TICKS_BETWEEN_ROUNDS = 60  # three minutes
_MOST_FILES_NAMED = 12
_OFFER_NEWS_KEY = "Downloads"


class Watcher:
    """A `Watcher` is the timer that looks in Downloads and checks the mail, as far as the settings ask for that."""

    def __init__(self, app: Shell) -> None:
        self.app = app
        self._ticks_to_next_round = 0
        self._last_account = stored_account(app.profile)
        self._offered_files: list[Path] = []
        self._last_downloads_notice: Notice | None = None
        self._timer: str | None = None

    def start(self) -> None:
        """Sets the timer for the next tick, in place of any that is already set."""
        self.stop()
        self._timer = self.app.root.after(TICK_MILLISECONDS, self.tick)

    def stop(self) -> None:
        if self._timer:
            self.app.root.after_cancel(self._timer)
        self._timer = None

    def tick(self) -> None:
        """Looks in Downloads, and checks the mail if a round is due or the account has changed."""
        self.start()
        app = self.app
        settings = app.profile.settings()
        if settings.watch_downloads:
            app.jobs.run_hidden("Downloads", lambda _: app.watch.downloads.take_or_offer_new(), self._report_downloads)
        self._ticks_to_next_round -= 1
        account = stored_account(app.profile)
        is_round_due = self._ticks_to_next_round <= 0 or account != self._last_account
        if settings.watch_mail and is_round_due:
            self._ticks_to_next_round = TICKS_BETWEEN_ROUNDS
            self._last_account = account
            app.jobs.run_hidden("mail", app.watch.mail.check_unattended, self._report_round)

    def _report_downloads(self, found: Downloaded) -> None:
        self._offer_files(found.offers)
        notice = self.app.watch.downloads.notice
        if found.receipts or notice != self._last_downloads_notice:
            self._last_downloads_notice = notice
            self._announce_and_refresh(found.receipts)

    def _offer_files(self, files: list[Path]) -> None:
        """Offers to open the files, in one line of news. Once that is dismissed, only another file brings it back."""
        if not files:
            self.app.withdraw_news(_OFFER_NEWS_KEY)
        elif any(file not in self._offered_files for file in files):
            self._announce_files(files)
        self._offered_files = files

    def _announce_files(self, files: list[Path]) -> None:
        names = listed((plain(file.name) for file in reversed(files)), _MOST_FILES_NAMED)
        if len(files) == 1:
            text = f"There is a turn in Downloads: {names}"
            button_text = "Open it"
        else:
            text = f"There are {len(files)} turns in Downloads: {names}"
            button_text = "Open them"
        self.app.announce(text, [(button_text, lambda: open_downloads(self.app))], _OFFER_NEWS_KEY)

    def _report_round(self, result: MailRound) -> None:
        if result.received or result.answered or result.sent:
            self._announce_and_refresh(result.received)
        else:
            self.app.update_title_and_notices()

    def _announce_and_refresh(self, receipts: list[Receipt]) -> None:
        """Announces the turns that belong to a stored game, and refreshes the window.

        A turn that could not be kept has left a notice, which the window finds for itself.
        """
        announce_receipts(self.app, [receipt for receipt in receipts if receipt.stored])
        self.app.refresh()
