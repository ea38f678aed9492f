"""This module notices turns while the window is open. It asks nothing, and takes neither keyboard nor screen."""

from ..games.mailbox import MailRound
from ..mail.account import stored_account
from .dialogs.receipts import announce_receipts
from .screen import Shell

TICK_MILLISECONDS = 3000
TICKS_BETWEEN_ROUNDS = 60  # three minutes


class Watcher:
    """A `Watcher` is the timer that checks the mail, if the settings ask for that."""

    def __init__(self, app: Shell) -> None:
        self.app = app
        self._ticks_to_next_round = 0
        self._last_account = stored_account(app.profile)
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
        """Checks the mail if a round is due or the account has changed."""
        self.start()
        app = self.app
        self._ticks_to_next_round -= 1
        account = stored_account(app.profile)
        is_round_due = self._ticks_to_next_round <= 0 or account != self._last_account
        if app.profile.settings().watch_mail and is_round_due:
            self._ticks_to_next_round = TICKS_BETWEEN_ROUNDS
            self._last_account = account
            app.jobs.run_hidden("mail", app.mail.check_unattended, self._report_round)

    def _report_round(self, result: MailRound) -> None:
        if result.received or result.answered or result.sent:
            # A turn that could not be kept has left a notice, which the window finds for itself.
            announce_receipts(self.app, [receipt for receipt in result.received if receipt.stored])
            self.app.refresh()
        else:
            self.app.update_title_and_notices()
