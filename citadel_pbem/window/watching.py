"""Noticing turns while the window is open. It asks nothing, and takes neither the keyboard nor the screen."""

from pathlib import Path

from ..mail.account import stored_account
from ..play.downloads import Downloaded
from ..play.notices import Notice
from ..play.receipt import Receipt
from ..play.round import Round
from ..rules.words import listed, plain
from .dialogs.opening import announce_receipts, open_downloads
from .screen import Shell

TICK_MILLISECONDS = 3000
TICKS_BETWEEN_ROUNDS = 60  # three minutes
_MOST_NAMED = 12
_OFFERS = "Downloads"


class Watcher:
    def __init__(self, app: Shell) -> None:
        self.app = app
        self._ticks_to_round = 0
        self._account = stored_account(app.profile)
        self._offers: list[Path] = []
        self._downloads_notice: Notice | None = None
        self._timer = app.root.after(TICK_MILLISECONDS, self.tick)

    def stop(self) -> None:
        self.app.root.after_cancel(self._timer)

    def tick(self) -> None:
        self.stop()
        app = self.app
        self._timer = app.root.after(TICK_MILLISECONDS, self.tick)
        settings = app.profile.settings()
        if settings.watch_downloads:
            app.jobs.run("(Downloads)", lambda _: app.watch.downloads.notice_new(), self._looked, quiet=True)
        self._ticks_to_round -= 1
        account = stored_account(app.profile)
        if settings.watch_mail and (self._ticks_to_round <= 0 or account != self._account):
            self._ticks_to_round = TICKS_BETWEEN_ROUNDS
            self._account = account
            app.jobs.run("(mail)", app.watch.mail.check_unattended, self._fetched, quiet=True)

    def _looked(self, found: Downloaded) -> None:
        self._offer(found.offers)
        notice = self.app.watch.downloads.notice
        if found.receipts or notice != self._downloads_notice:
            self._downloads_notice = notice
            self._tell(found.receipts)

    def _offer(self, offers: list[Path]) -> None:
        """One line names them all. Once it is dismissed, only another turn brings it back."""
        if not offers:
            self.app.withdraw(_OFFERS)
        elif not set(offers) <= set(self._offers):
            names = listed((plain(path.name) for path in reversed(offers)), _MOST_NAMED)
            what = "is a turn" if len(offers) == 1 else f"are {len(offers)} turns"
            opener = ("Open it" if len(offers) == 1 else "Open them", lambda: open_downloads(self.app))
            self.app.announce(f"There {what} in Downloads: {names}", [opener], _OFFERS)
        self._offers = offers

    def _fetched(self, result: Round) -> None:
        if result.received or result.answered or result.sent:
            self._tell(result.received)
        else:
            self.app.look_over_games()

    def _tell(self, receipts: list[Receipt]) -> None:
        """A turn that could not be kept has left a notice, which the window finds for itself."""
        announce_receipts(self.app, [receipt for receipt in receipts if receipt.stored])
        self.app.refresh()
