"""A round of mail fetches new turns, records bounces, answers where that is wanted, and empties the outbox.

An email is finished with only once all that follows from it is on the disk.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain

from ..arrival.judge import read_arrival
from ..arrival.unwrap import NOT_A_TURN
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..mail.account import Account, note_mail_trouble, refuses_password, save_account, stored_account, stored_password
from ..mail.envelope import Envelope
from ..mail.inbox import Bookmark, PutOff, fetch
from ..mail.servers import Sender
from ..profile.profile import Profile
from ..profile.records import File
from ..profile.state import Notice, NoticeKind
from ..rules.words import counted
from .briefing import Receipt
from .game import Step, StoredGame, change_state, load
from .listing import Summary, summaries, summary_named, summary_of
from .notices import all_notices
from .receiving import pasted_number, take_in, tell_of_lost_email
from .sending import mark_sent, send_turn, try_sending
from .signing import answer_automatically

Progress = Callable[[str], None]  # Slow work calls it with a few words on how far it has got.
_CAME_BACK = "Your email came back undelivered. Correct the address, or send it again."


@dataclass
class MailRound:
    received: list[Receipt] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)  # ids of games
    sent: list[str] = field(default_factory=list)
    problems: list[tuple[str, Refusal]] = field(default_factory=list)  # each with the id of its game, if it has one
    notes: list[str] = field(default_factory=list)  # neither a turn nor trouble

    def lines(self, notices: Sequence[Notice]) -> list[str]:
        """What the round did, and then the notices. What a notice says is not said twice."""
        lines = []
        if not (self.received or self.answered or self.sent or self.problems or self.notes):
            lines.append("There is no new turn, and nothing to send.")
        noticed = "\n".join(notice.text for notice in notices)
        for receipt in self.received:
            short = receipt.verdict.unjoined  # The notice of such a turn has words of its own.
            has_notice = short and any(it.game == short.game_id and it.kind == short.code for it in notices)
            if not has_notice and receipt.message not in noticed:
                lines.append(about_game(receipt.stored.game.id if receipt.stored else "", receipt.message))
        lines += [about_game(game, "there was nothing to decide, so your reply is signed.") for game in self.answered]
        lines += [about_game(game, "your turn is sent.") for game in self.sent]
        problems = [
            about_game(game, problem.message) for game, problem in self.problems if problem.message not in noticed
        ]
        return [*lines, *dict.fromkeys(problems + self.notes), *(notice.message for notice in notices)]

    def password_refusal(self) -> Refusal | None:
        return next((problem for _, problem in self.problems if refuses_password(problem)), None)

    @contextmanager
    def reporting_refusals(self, game_id: str = "") -> Iterator[None]:
        """So that one problem holds up nothing else."""
        try:
            yield
        except Refusal as refusal:
            self.problems.append((game_id, refusal))


def about_game(game_id: str, text: str) -> str:
    return f"Game {game_id[:8]}: {text}" if game_id else text


def mail_round(profile: Profile, account: Account, password: str, progress: Progress) -> MailRound:
    """It waits for a round of this program's own, and refuses while another program has one under way."""
    this_round = MailRound()
    with profile.locked(File.MAIL_LOCK, wait=0):
        progress("Looking for new turns…")
        trouble = _Fetcher(profile, account, this_round).fetch(password, progress)
        if not this_round.password_refusal():
            with Sender(account, password) as sender:
                _empty_outbox(profile, sender, progress, this_round)
            if note := sender.keep_copies(imap_has_failed=bool(trouble and trouble.code != "email-unreadable")):
                this_round.notes.append(note)
        with this_round.reporting_refusals():
            note_mail_trouble(profile, trouble or this_round.password_refusal())
    return this_round


class _Fetcher:
    def __init__(self, profile: Profile, account: Account, this_round: MailRound) -> None:
        self._profile = profile
        self._account = account
        self._round = this_round
        self._bookmark = self._stored_bookmark()
        self._news: dict[int, list[Receipt]] = {}  # by UID, as are the next two
        self._put_off: dict[int, tuple[Envelope, bytes]] = {}
        self._returned: dict[int, Envelope] = {}
        self._has_kept_more = False

    def _stored_bookmark(self) -> Bookmark:
        return self._profile.read_cache(File.MAILBOX, Bookmark) or Bookmark()

    def fetch(self, password: str, progress: Progress) -> Refusal | None:
        """Returns the trouble with the server, if there was any."""
        try:
            trouble = self._read_inbox(password, progress)
            while self._has_kept_more:  # Short turns may have come in any order.
                self._has_kept_more = False
                for uid, (envelope, data) in list(self._put_off.items()):
                    with self._round.reporting_refusals():
                        self._take_in(uid, envelope, data)
            for uid, envelope in self._returned.items():  # Last, since a reply further on proves that a turn arrived.
                with self._round.reporting_refusals():
                    _record_returned_email(self._profile, envelope, self._round)
                    self._bookmark.done(uid)
            return trouble
        finally:
            self._round.received += chain(*self._news.values())
            if self._bookmark != self._stored_bookmark():
                with self._round.reporting_refusals():
                    self._profile.write(File.MAILBOX, self._bookmark)

    def _read_inbox(self, password: str, progress: Progress) -> Refusal | None:
        trouble = None
        try:
            for count, (uid, envelope, data) in enumerate(fetch(self._account, password, self._bookmark), 1):
                progress(f"Reading email {count}…")
                with self._round.reporting_refusals():
                    if isinstance(data, bytes):
                        self._take_in(uid, envelope, data)
                    elif data.code == "too-large":
                        self._round.problems.append(("", data))
                        tell_of_lost_email(self._profile, envelope, data.message)
                        self._bookmark.done(uid)
                    else:
                        trouble = data
                        raise data
        except Refusal as refusal:
            trouble = refusal
            self._round.problems.append(("", refusal))
        return trouble

    def _take_in(self, uid: int, envelope: Envelope, data: bytes) -> None:
        """Any turn in the email counts, whoever seems to have written it."""
        if envelope.kind != "personal" or envelope.sender == self._account.address.lower():
            envelope = envelope._replace(sender="")  # It is no opponent's address.
        told = self._bookmark.put_off.get(uid, PutOff()).reasons
        arrival = read_arrival(data, self._profile.turns_of)
        first = arrival.verdicts[0]
        named = summary_named(self._profile, envelope.game)
        turns = [verdict for verdict in arrival.verdicts if _is_meant_as_a_turn(verdict, envelope, named)]
        try:
            receipts = take_in(self._profile, arrival._replace(verdicts=turns), envelope, told)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"A turn came, and will be fetched again. {refusal.message}") from None

        unknown = [receipt for receipt in receipts if receipt.relation != "known"]
        news = [receipt for receipt in unknown if receipt.put_off not in told]
        if news or not unknown:
            self._news.pop(uid, None)  # The last try counts, and comes last.
            self._news[uid] = news
            self._has_kept_more |= any(receipt.stored for receipt in news)
        if named and envelope.sender and not unknown and not told:
            _tell_if_turn_forgotten(self._profile, named, first, envelope)

        put_off = [receipt for receipt in receipts if receipt.put_off]
        if envelope.kind in ("bounce", "unclear"):
            if not envelope.quoted and first.kind == "valid":  # An email from webmail has an id of its own.
                envelope = envelope._replace(quoted={first.game.newest: None})
            self._returned[uid] = envelope
        elif put_off:
            reasons = tuple(receipt.put_off for receipt in put_off)
            self._bookmark.read_again(uid, PutOff(reasons, len(data), any(it.from_friend for it in put_off)))
            self._put_off[uid] = (envelope, data)
        else:
            self._bookmark.done(uid)
        self._put_off = {uid: email for uid, email in self._put_off.items() if uid in self._bookmark.put_off}


def _is_meant_as_a_turn(verdict: Verdict, envelope: Envelope, named: Summary | None) -> bool:
    """It may be mere text, or a quoted piece of an old turn."""
    if verdict.kind != "damaged":
        return True
    if verdict.unjoined:
        return envelope.kind in ("personal", "automatic")
    if envelope.kind != "personal" or verdict.code == "no-turn-in-email":
        return False
    if verdict.code in NOT_A_TURN:
        return named is not None or "citadel" in envelope.subject.lower()
    return not (named and 0 < pasted_number(verdict) <= named.turns)


def _tell_if_turn_forgotten(profile: Profile, game: Summary, verdict: Verdict, envelope: Envelope) -> None:
    is_waiting = game.joined and game.awaits_opponent and not game.put_away
    answers_newest_turn = verdict.kind == "damaged" or len(verdict.game.turns) == game.turns
    if is_waiting and answers_newest_turn and not envelope.is_older_than(game.time):
        text = "An email came with no turn in it. If it should have had one, ask for it again."
        profile.post(Notice(NoticeKind.NO_TURN, text, game.game, until=game.turns + 1))


def _record_returned_email(profile: Profile, envelope: Envelope, this_round: MailRound) -> None:
    for game in summaries(profile):
        # If a game is still unreadable, loading it refuses, and the email is read again in the next round.
        if game.unreadable or (game.status is not Step.MEND and _may_be_about(envelope, game)):
            with profile.locked():
                stored = load(profile, game.game)
                if stored.last_is_own and not stored.illegal_turn and _may_be_about(envelope, summary_of(stored)):
                    _record_bounce(stored, envelope, this_round)


def _may_be_about(envelope: Envelope, game: Summary) -> bool:
    """By the turn that it names, or else the game, or else the address."""
    if envelope.quoted:
        return game.newest in envelope.quoted
    if envelope.is_older_than(game.time):
        return False
    if envelope.game:
        return game.game.startswith(envelope.game)
    return game.status in (Step.SEND, Step.HANDED_OVER, Step.WAIT) and game.address.lower() in envelope.addresses


def _record_bounce(stored: StoredGame, envelope: Envelope, this_round: MailRound) -> None:
    """One that was read before, or whose turn has been sent again since, is only noted as read."""
    game = stored.game
    email = envelope.quoted.get(game.newest)
    outgoing = stored.outgoing.having_read(envelope.digest)
    if not stored.outgoing.is_news(envelope.digest, email):
        change_state(stored, outgoing=outgoing)
    elif envelope.kind != "bounce" or game.newest not in envelope.quoted:
        text = (
            "An email came back from a mail system. See in your mail whether it was your turn, and if so send it again."
        )
        stored.profile.post(Notice(NoticeKind.PERHAPS_BOUNCED, text, game.id, until=stored.turns + 1))
        change_state(stored, outgoing=outgoing)
    elif outgoing.tried_to in ("", stored.address):
        change_state(stored, outgoing=outgoing.bounced(_CAME_BACK, email))
        this_round.problems.append((game.id, Refusal("bounced", _CAME_BACK)))
    else:  # The player saw the bounce in their own mail first, and has corrected the address.
        change_state(stored, outgoing=outgoing.bounced(_CAME_BACK, email).readdressed())
        this_round.notes.append(about_game(game.id, "the email to the old address came back."))


def _empty_outbox(profile: Profile, sender: Sender, progress: Progress, this_round: MailRound) -> None:
    outbox = []
    for game in summaries(profile):
        with this_round.reporting_refusals(game.game):
            if game.auto_reply and game.status is Step.MOVE and answer_automatically(profile, game.game):
                this_round.answered.append(game.game)
            if (game.status is Step.SEND or game.game in this_round.answered) and not game.put_away:
                stored = load(profile, game.game)
                if stored.in_outbox:
                    outbox.append(stored)

    outbox.sort(key=lambda stored: stored.outgoing.tries)  # A turn that keeps failing holds up no other.
    for count, stored in enumerate(outbox, 1):
        progress(f"Sending game {stored.game.id[:8]}…")
        with this_round.reporting_refusals(stored.game.id):
            sent = try_sending(stored, sender)
            this_round.sent.append(stored.game.id)
            mark_sent(sent)
        if sender.stopped and count < len(outbox):
            this_round.notes.append(
                f"The outbox also keeps {counted(len(outbox) - count, 'other turn')} for next time."
            )
            break


class MailSession:
    """The mail account of an open window. It knows which password to try, and when not to try again."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.notice: Notice | None = None  # what stopped the last round, and could not be stored
        self._typed: dict[str, str] = {}  # passwords by their names, which last only until the program closes
        self._refused: tuple[Account, str] | None = None
        self._key_store_is_locked = False  # Each try would put the system's prompt in front of the player.

    def notices(self, games: list[Summary]) -> list[Notice]:
        notice = self.notice  # A background job may replace it at any moment.
        stopped = [notice] if notice and self.profile.settings().watch_mail else []
        return stopped + all_notices(self.profile, games)

    def save_account(self, account: Account | None, password: str) -> bool:
        """Returns False if there is a password, and no key store to keep it. The session then remembers it."""
        is_kept = save_account(self.profile, account, password)
        self.notice = None
        self._key_store_is_locked = False
        self._refused = None  # Whatever the player has corrected, here or at the provider, deserves a try.
        if account and password:
            self._typed = {} if is_kept else {account.password_name: password}
        return is_kept

    def use_password(self, account: Account, password: str) -> None:
        self._typed = {account.password_name: password}

    def password_for(self, account: Account) -> str | None:
        """None if the player must be asked. They are there, so a typed one that was refused is not offered again."""
        typed = self._typed.get(account.password_name)
        if typed and self._refused != (account, typed):
            return typed
        with suppress(Refusal):
            password = stored_password(account)
            self._key_store_is_locked = False
            return password
        return None

    def check(self, account: Account, password: str, progress: Progress) -> MailRound:
        this_round = mail_round(self.profile, account, password, progress)
        self._refused = (account, password) if this_round.password_refusal() else None
        problems = this_round.problems
        with_disk = [
            about_game(game, it.message) for game, it in problems if it.code in ("cannot-read", "cannot-write")
        ]
        self.notice = Notice(NoticeKind.DISK, with_disk[0], may_dismiss=False) if with_disk else None
        return this_round

    def check_unattended(self, progress: Progress) -> MailRound:
        """The round is empty if it would have to ask, or to try again a sign-in that was refused."""
        account = stored_account(self.profile)
        if account is None:
            self.notice = None
        elif (password := self._password_without_asking(account)) and self._refused != (account, password):
            try:
                return self.check(account, password, progress)
            except Refusal as refusal:
                if refusal.code != "busy":  # Else another program is doing the round.
                    text = f"Your mail was not checked. {refusal.message}"
                    self.notice = Notice(NoticeKind.DISK, text, may_dismiss=False)
        return MailRound()

    def _password_without_asking(self, account: Account) -> str | None:
        password = self._typed.get(account.password_name)
        if password or self._key_store_is_locked:
            return password
        try:
            if password := stored_password(account):
                return password
            text = "Your mail is not being watched, since there is no password for it. Check mail once, to give it."
        except Refusal as locked:
            self._key_store_is_locked = True
            text = f"Your mail is not being watched. {locked.message}"
        self.notice = Notice(NoticeKind.MAIL_ACCOUNT, text, may_dismiss=False)
        return None

    def send(self, stored: StoredGame, account: Account, password: str) -> str:
        try:
            note = send_turn(stored, account, password)
        except Refusal as refusal:
            if refuses_password(refusal):  # This stops the watching too, so it must be told as a round would.
                self._refused = (account, password)
                note_mail_trouble(self.profile, refusal)
            raise
        if self._refused:
            self._refused = None
            note_mail_trouble(self.profile, None)
        return note
