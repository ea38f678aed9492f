"""This module takes in the inbox's emails. One is finished with only once all that follows from it is on the disk."""

from collections.abc import Callable

from ..arrival.judge import Arrival
from ..arrival.unwrap import NOT_A_TURN
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..mail.account import Account
from ..mail.address import usable_address
from ..mail.bounces import Reading, read_email
from ..mail.inbox import Bookmark, fetch
from ..profile.files import File
from ..profile.home import Profile
from .labels import Label, email_label, game_named_in
from .listing import Summary, summary_named
from .noticeboard import post_notice
from .notices import NoticeKind
from .receipt import Receipt, Source, first_wait
from .receiving import judge_arrival, take_in
from .returned_mail import ReturnedEmail, read_returned_email, record_returned_email
from .round import MailRound
from .unusable import pasted_number, post_if_awaited
from .waiting import no_longer_waiting

_NO_TURN = "An email came with no turn in it. If it should have had one, ask for it again."


def fetch_turns(
    profile: Profile, account: Account, password: str, progress: Callable[[str], None], this_round: MailRound
) -> Refusal | None:
    """Takes in the inbox's new turns and bounces, and adds what happened to `this_round`.

    Returns the trouble with the server, if there was any. The caller holds the mail lock.
    """
    progress("Looking for new turns…")
    fetcher = _Fetcher(profile, account, this_round)
    try:
        fetcher.read_inbox(password, progress)
        fetcher.record_returned_mail()  # This comes last, since a reply further on proves that the turn arrived.
    finally:
        for receipts in fetcher.receipts_by_uid.values():
            this_round.received += receipts
        if fetcher.bookmark != _stored_bookmark(profile):
            with this_round.reporting_refusals():
                profile.write(File.MAILBOX, fetcher.bookmark)
    return fetcher.server_trouble


def _stored_bookmark(profile: Profile) -> Bookmark:
    return profile.read_cache(File.MAILBOX, Bookmark) or Bookmark()


class _Fetcher:
    """A `_Fetcher` goes through the inbox once, and moves the bookmark past each email that it has dealt with."""

    def __init__(self, profile: Profile, account: Account, this_round: MailRound) -> None:
        self.bookmark = _stored_bookmark(profile)
        self.server_trouble: Refusal | None = None
        self.receipts_by_uid: dict[int, list[Receipt]] = {}
        self._profile = profile
        self._account = account
        self._round = this_round
        self._returned_by_uid: dict[int, ReturnedEmail] = {}

    def read_inbox(self, password: str, progress: Callable[[str], None]) -> None:
        """Takes in each new email, and then each that was put off and whose wait is over."""
        usable_now = no_longer_waiting(self._profile, self.bookmark.put_off)
        try:
            emails = fetch(self._account, password, self.bookmark, usable_now)
            for count, (uid, data) in enumerate(emails, 1):
                progress(f"Reading email {count}…")
                with self._round.reporting_refusals():
                    if isinstance(data, Refusal):
                        self._report_not_fetched(uid, data)
                    else:
                        self._take_in_email(uid, data)
        except Refusal as refusal:
            self.server_trouble = refusal
            self._round.problems.append(refusal)

    def record_returned_mail(self) -> None:
        """Records the emails from mail systems that `read_inbox` has set aside."""
        for uid, returned in self._returned_by_uid.items():
            with self._round.reporting_refusals():
                record_returned_email(self._profile, returned, self._round)
                self.bookmark.done(uid)

    def _report_not_fetched(self, uid: int, why: Refusal) -> None:
        """Reports an email that is too large, and finishes with it. Any other reason is raised, as server trouble."""
        if why.code != "too-large":
            self.server_trouble = why
            raise why
        self._round.problems.append(why)
        post_if_awaited(self._profile, Label(game=game_named_in(why.message)), NoticeKind.NOT_KEPT, why.message)
        self.bookmark.done(uid)

    def _take_in_email(self, uid: int, data: bytes) -> None:
        """Takes in any turn that the email holds, whoever seems to have written it.

        The email is then finished with, unless its turn must wait, or it may be a bounce, which is recorded later.
        """
        reading = read_email(data)
        label = email_label(reading)
        arrival = judge_arrival(self._profile, data)
        named_game = summary_named(self._profile, label.game)
        turns = [verdict for verdict in arrival.verdicts if _is_meant_as_a_turn(verdict, reading, named_game)]
        is_from_someone_else = reading.kind == "personal" and label.sender != self._account.address.lower()
        sender = usable_address(label.sender) if is_from_someone_else else ""
        receipts = self._take_in_turns(arrival._replace(verdicts=turns, sender=sender), label)
        news = [receipt for receipt in receipts if receipt.relation != "known"]
        self.receipts_by_uid.pop(uid, None)  # Of an email that is read twice, the last try counts, and comes last.
        self.receipts_by_uid[uid] = news

        if named_game and is_from_someone_else and not news:
            _post_if_turn_forgotten(self._profile, named_game, arrival.verdicts[0], label)

        if reading.kind in ("bounce", "unclear"):
            self._returned_by_uid[uid] = read_returned_email(data, reading, label, arrival.verdicts[0])
        elif wait := first_wait(receipts):
            self.bookmark.put_off_until(uid, wait)
        else:
            self.bookmark.done(uid)

    def _take_in_turns(self, arrival: Arrival, label: Label) -> list[Receipt]:
        """Takes in an email's turns. If they cannot be stored, raises a Refusal that says that they are not lost."""
        try:
            return take_in(self._profile, arrival, Source.MAIL, label)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"A turn came, and will be fetched again. {refusal.message}") from None


def _is_meant_as_a_turn(verdict: Verdict, reading: Reading, named_game: Summary | None) -> bool:
    """Returns whether the verdict is on a turn, and not on mere text or on a quoted piece of an old turn."""
    if verdict.kind != "damaged":
        return True
    if verdict.unjoined:
        return reading.kind in ("personal", "automatic")
    if reading.kind != "personal" or verdict.code == "no-turn-in-email":
        return False
    if verdict.code in NOT_A_TURN:
        return named_game is not None or "citadel" in reading.subject
    quotes_an_old_turn = named_game is not None and 0 < pasted_number(verdict) <= named_game.turns
    return not quotes_an_old_turn


def _post_if_turn_forgotten(profile: Profile, named_game: Summary, verdict: Verdict, label: Label) -> None:
    """Posts a notice if an email with no new turn in it answers the player's newest turn."""
    is_waiting = named_game.joined and named_game.awaits_opponent and not named_game.put_away
    answers_newest_turn = verdict.kind == "damaged" or len(verdict.game.turns) == named_game.turns
    if is_waiting and answers_newest_turn and not label.is_older_than(named_game.time):
        post_notice(profile, named_game.game, NoticeKind.NO_TURN, _NO_TURN, until=named_game.turns + 1)
