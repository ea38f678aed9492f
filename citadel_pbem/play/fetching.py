"""Reading the inbox. An email is finished with only once all that follows from it is on the disk."""

from collections.abc import Callable

from ..arrival.not_a_turn import NOT_A_TURN
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..mail.account import Account
from ..mail.bounces import Reading, read_email
from ..mail.inbox import Bookmark, fetch
from ..profile.files import File
from ..profile.home import Profile
from .labels import Label, email_label, game_named_in
from .listing import Summary, summary_named
from .noticeboard import post
from .notices import Kind
from .receipt import Receipt, Source, first_wait
from .receiving import read, take_in
from .returned_mail import Returned, record_returned, returned
from .round import Round
from .unusable import pasted_number, post_if_awaited
from .waiting import no_longer_waiting

_NO_TURN = "An email came with no turn in it. If it should have had one, ask for it again."


def fetch_turns(
    profile: Profile, account: Account, password: str, progress: Callable[[str], None], done: Round
) -> Refusal | None:
    """Returns the trouble with the server, if there was any. The caller holds the mail lock."""
    progress("Looking for new turns…")
    reader = _Reader(profile, account, done)
    try:
        reader.read_inbox(password, progress)
        reader.record_returned_mail()  # This comes last, since a reply further on proves that the turn arrived.
    finally:
        done.received += [receipt for receipts in reader.received.values() for receipt in receipts]
        if reader.bookmark != _stored_bookmark(profile):
            with done.reporting_refusals():
                profile.write(File.MAILBOX, reader.bookmark)
    return reader.trouble


def _stored_bookmark(profile: Profile) -> Bookmark:
    return profile.read(File.MAILBOX, Bookmark) or Bookmark()


class _Reader:
    def __init__(self, profile: Profile, account: Account, done: Round) -> None:
        self.bookmark = _stored_bookmark(profile)
        self.trouble: Refusal | None = None
        self._profile = profile
        self._account = account
        self._done = done
        self.received: dict[int, list[Receipt]] = {}  # by email. Of one that is read twice, the last try counts
        self._returned: dict[int, Returned] = {}

    def read_inbox(self, password: str, progress: Callable[[str], None]) -> None:
        usable_now = no_longer_waiting(self._profile, self.bookmark.put_off)
        try:
            for count, (uid, data) in enumerate(fetch(self._account, password, self.bookmark, usable_now), 1):
                progress(f"Reading email {count}…")
                with self._done.reporting_refusals():
                    if isinstance(data, Refusal):
                        self._not_fetched(uid, data)
                    else:
                        self._open(uid, data)
        except Refusal as refusal:
            self.trouble = refusal
            self._done.problems.append(refusal)

    def record_returned_mail(self) -> None:
        for uid, email in self._returned.items():
            with self._done.reporting_refusals():
                record_returned(self._profile, email, self._done)
                self.bookmark.done(uid)

    def _not_fetched(self, uid: int, why: Refusal) -> None:
        if why.code != "too-large":
            self.trouble = why
            raise why
        if not self.bookmark.was_read_before(uid):
            self._done.problems.append(why)
            post_if_awaited(self._profile, Label(game=game_named_in(why.message)), Kind.NOT_KEPT, why.message)
        self.bookmark.done(uid)

    def _open(self, uid: int, data: bytes) -> None:
        """Takes in any turn, whoever seems to have written the email."""
        profile = self._profile
        reading = read_email(data)
        label = email_label(reading)._replace(read_before=self.bookmark.was_read_before(uid))
        arrival = read(profile, data)
        named = summary_named(profile, label.game)
        verdicts = [it for it in arrival.verdicts if _is_a_turn(it, reading, named)]
        try:
            receipts = take_in(profile, arrival._replace(verdicts=verdicts), Source.MAIL, label)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"A turn came, and will be fetched again. {refusal.message}") from None
        told = [receipt for receipt in receipts if receipt.relation != "known"]
        self.received.pop(uid, None)
        self.received[uid] = [receipt for receipt in told if receipt.is_news or not label.read_before]
        is_an_answer = reading.kind == "personal" and label.sender != self._account.address.lower()
        if named and is_an_answer and not told and not label.read_before:
            _mention_no_turn(profile, named, arrival.verdicts[0], label)
        if reading.kind in ("bounce", "unclear") and not label.read_before:
            self._returned[uid] = returned(data, reading, label, arrival.verdicts[0])
        elif wait := first_wait(receipts):
            self.bookmark.put_off_until(uid, wait)
        else:
            self.bookmark.done(uid)


def _is_a_turn(verdict: Verdict, reading: Reading, named: Summary | None) -> bool:
    """As against no turn at all, or a piece of an old one that an answer quotes."""
    if verdict.kind != "damaged":
        return True
    if verdict.unjoined:
        return reading.kind in ("personal", "automatic")
    if reading.kind != "personal" or verdict.code == "no-turn-in-email":
        return False
    if verdict.code in NOT_A_TURN:
        return bool(named) or "citadel" in reading.subject
    return not (named and 0 < pasted_number(verdict) <= named.turns)


def _mention_no_turn(profile: Profile, named: Summary, first: Verdict, label: Label) -> None:
    """A person has answered the player's newest turn, and may have forgotten their own."""
    is_waiting = named.joined and not named.over and named.to_move != named.side
    answers_the_newest = first.kind == "damaged" or len(first.game.turns) == named.turns
    if is_waiting and answers_the_newest and not named.put_away and not label.is_older_than(named.time):
        post(profile, named.game, Kind.NO_TURN, _NO_TURN, until=named.turns + 1)
