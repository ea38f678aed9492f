"""Finding the emails in the inbox that may hold a turn or a bounce, and downloading only those.

An email is known by its UID, the number that IMAP gives it. A later email has a higher one.
The library raises `IMAP4.error` when the server refuses, and its subclass `IMAP4.abort` when the connection breaks.
"""

import imaplib
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from ..chain.turns import MAX_ARRIVAL
from ..errors import Refusal
from ..rules.words import quoted
from .account import Account
from .envelope import MAIL_SYSTEM, Envelope, read_envelope
from .servers import lost_connection, open_inbox

# An email that matches any one of these IMAP search keys is downloaded.
_SURELY_OURS = [
    'SUBJECT "Citadel game"',
    'SUBJECT "Citadel+game"',  # Outlook's sign-in page turns the spaces of a compose link into plus signs.
    'TEXT "BEGIN CITADEL TURN"',
    'TEXT "BEGIN+CITADEL+TURN"',
    'TEXT "END CITADEL TURN"',
    'TEXT "citadel-pbem"',
]
# Gmail searches whole words, so there these match any mention. The email's outline then decides.
_PERHAPS_OURS = ['SUBJECT "Citadel"', 'TEXT "citadel-"', 'FROM "mailer-daemon"', 'FROM "postmaster"']
_OUTLINE_ITEMS = ["RFC822.SIZE", "BODYSTRUCTURE", "BODY.PEEK[HEADER.FIELDS (FROM SUBJECT IN-REPLY-TO REFERENCES)]"]
_OUR_NAMES = re.compile(r"citadel[ +]game[ +][0-9a-f]{8}|citadel-pbem|citadel-[0-9a-f]{8}-turn")

MOST_LISTED_AT_ONCE = 20_000  # UIDs in one answer from the server
MOST_SEARCHED_AT_ONCE = 500  # A search of a whole large inbox would outlast our patience.
MOST_PUT_OFF = 50
_LARGE_EMAIL = 2**20  # bytes
_MOST_TRIES = 3  # for a search, and for an email that only may be ours


class PutOff(msgspec.Struct):
    reasons: tuple[str, ...] = ()
    size: int = 0  # bytes
    from_friend: bool = False


class Bookmark(msgspec.Struct):
    """How far the inbox has been read. The profile keeps it, so that no email needs a mark."""

    mailbox: str = ""  # the address, the server, and the inbox's UIDVALIDITY
    uid: int = 0  # how far the inbox has been searched
    waiting: dict[int, int] = {}  # emails up to there that are not dealt with yet, and how often each was tried
    broken_searches: int = 0  # rounds in a row in which the connection broke during a search
    put_off: dict[int, PutOff] = {}  # emails whose turn could not be used, and which every round reads again

    def done(self, uid: int) -> None:
        self.waiting.pop(uid, None)
        self.put_off.pop(uid, None)

    def read_again(self, uid: int, email: PutOff) -> None:
        """Anyone can write to an inbox, so of too much, strangers' emails are forgotten first, the large ones first."""
        self.done(uid)
        emails = self.put_off
        emails[uid] = email
        while len(emails) > MOST_PUT_OFF or sum(it.size for it in emails.values()) > MAX_ARRIVAL:
            self.done(min(emails, key=lambda uid: (emails[uid].from_friend, emails[uid].size <= _LARGE_EMAIL, uid)))


class _Outline(NamedTuple):
    """What the server tells of an email without sending it. The defaults stand for "not known"."""

    size: int = 0
    envelope: Envelope = Envelope()
    named_ours: bool = False  # its subject, its thread or a file's name is one that the program writes
    has_file: bool = True  # of a kind that a turn can be in
    has_encoded_text: bool = False  # which not every server searches

    @property
    def description(self) -> str:
        if not self.size:
            return "an email"
        return f"the email {quoted(self.envelope.subject[:80])} from {quoted(self.envelope.writer[:80])}"


Fetched = tuple[int, Envelope, bytes | Refusal]  # with its UID, and its bytes or the reason why it cannot be had


def fetch(account: Account, password: str, bookmark: Bookmark) -> Iterator[Fetched]:
    """An email comes again next time, until the caller marks it as done. Raises Refusal for trouble with the server."""
    with open_inbox(account, password) as (imap, status):
        mailbox = f"{account.address} {account.imap.host} {status.get(b'UIDVALIDITY')}"
        if bookmark.mailbox != mailbox:
            bookmark.mailbox = mailbox
            bookmark.uid = 0
            bookmark.waiting.clear()
            bookmark.put_off.clear()
        inbox = _Inbox(imap, bookmark)
        try:
            inbox.search_new_emails(status.get(b"EXISTS", 0), status.get(b"UIDNEXT", 2**31))
            yield from inbox.fetch_waiting()
        except (OSError, imaplib.IMAP4.abort) as error:
            lost = lost_connection(account.imap, error)
            raise Refusal(lost.code, f"{lost.message} {inbox.give_up_or_wait()}".strip()) from None
        except imaplib.IMAP4.error as error:
            message = f"The server will not list your inbox, and says {quoted(str(error)[:300])}. Try later."
            raise Refusal("server-unavailable", message) from None


class _Inbox:
    def __init__(self, imap: Any, bookmark: Bookmark) -> None:
        self._imap = imap
        self._bookmark = bookmark
        self._surely_ours = set(bookmark.put_off)
        self._unsearched: set[int] = set()  # The server would not search these, so their outlines alone decide.
        self._outlines: dict[int, _Outline] = {}
        self._current_uid = 0

    def search_new_emails(self, count: int, end: int) -> None:
        """Adds those that may be ours to the waiting ones, and forgets any that has left the inbox."""
        bookmark = self._bookmark
        first = min([bookmark.uid + 1, *bookmark.waiting, *bookmark.put_off])
        step = max(0, end - first) // (count // MOST_LISTED_AT_ONCE + 1) + MOST_LISTED_AT_ONCE
        in_inbox: set[int] = set()
        for start in range(first, end, step):
            in_inbox |= self._search(start, min(start + step, end) - 1)
        for uid in {*bookmark.waiting, *bookmark.put_off} - in_inbox:
            bookmark.done(uid)

        uids = sorted(uid for uid in in_inbox if uid > bookmark.uid or uid in bookmark.waiting)
        last_surely_indexed = max(uids[:-20], default=0)  # A server's index may not have its newest emails yet.
        for batch in _batches(uids):
            bookmark.broken_searches += 1  # It stays raised only if the connection breaks.
            found = self._search_for_ours(batch)
            bookmark.broken_searches = 0
            bookmark.waiting = dict.fromkeys(found, 0) | bookmark.waiting
            bookmark.uid = max(bookmark.uid, min(last_surely_indexed, batch[-1]), *found)
        bookmark.waiting = dict.fromkeys(bookmark.put_off, 0) | bookmark.waiting

    def _search_for_ours(self, uids: list[int]) -> set[int]:
        """All of them, if the server will not search."""
        try:
            if self._bookmark.broken_searches <= _MOST_TRIES:
                self._surely_ours |= self._search(uids[0], uids[-1], _SURELY_OURS)
                return (self._surely_ours | self._search(uids[0], uids[-1], _PERHAPS_OURS)).intersection(uids)
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error:
            pass
        self._unsearched.update(uids)
        return set(uids)

    def _search(self, first: int, last: int, any_of: Sequence[str] = ()) -> set[int]:
        ors = ["OR"] * (len(any_of) - 1)  # IMAP's OR joins two keys, and comes before them.
        try:
            return set(self._imap.search(" ".join([f"UID {first}:{last}", *ors, *any_of])))
        except ValueError:  # IMAPClient throws away an answer that comes in several lines, so ask for less.
            if first == last:
                return {first}
            middle = (first + last) // 2
            return self._search(first, middle, any_of) | self._search(middle + 1, last, any_of)

    def fetch_waiting(self) -> Iterator[Fetched]:
        tries = self._bookmark.waiting
        for batch in _batches(sorted(uid for uid in tries if tries[uid] == 0)):
            try:
                self._read_outlines(batch)
            except (OSError, imaplib.IMAP4.abort):  # Any one of them may be the cause, so next time they go one by one.
                tries.update(dict.fromkeys(batch, 1))
                raise

        def order(uid: int) -> tuple[int, ...]:
            """Whatever may break the connection goes last. What was put off follows the news that it may need."""
            put_off = self._bookmark.put_off.get(uid)
            is_large = self._outline(uid).size > _LARGE_EMAIL
            return tries[uid], is_large, put_off is not None, not (put_off and put_off.from_friend), uid

        for uid in sorted(tries, key=order):
            if uid not in tries:  # The list of those put off has overflowed meanwhile.
                continue
            self._current_uid = uid
            tries[uid] += 1
            if uid not in self._outlines:
                self._read_outlines([uid])
            if self._is_wanted(uid):
                yield self._download(uid)
            else:
                self._bookmark.done(uid)

    def _download(self, uid: int) -> Fetched:
        outline = self._outline(uid)
        if outline.size > MAX_ARRIVAL:
            advice = "If it holds a turn, save that, and open it."
            message = f"At over 35 MiB, {outline.description} is too large to fetch. {advice}"
            return uid, outline.envelope, Refusal("too-large", message)
        data = self._fetch_items([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]")
        if data is None:
            message = f"The server cannot read one email. {self.give_up_or_wait()}"
            return uid, outline.envelope, Refusal("email-unreadable", message)
        return uid, read_envelope(data), data

    def give_up_or_wait(self) -> str:
        """Decides whether to try again the email that could not be fetched, if one was under way, and says so."""
        uid = self._current_uid
        if uid not in self._bookmark.waiting:
            return ""
        outline = self._outline(uid)
        if uid in self._surely_ours or outline.named_ours or self._bookmark.waiting[uid] < _MOST_TRIES:
            what_next = "It will be tried again, after other mail, for as long as it is in the inbox."
        else:
            self._bookmark.done(uid)
            what_next = "It will not be tried again."
        advice = "If it holds a turn, save that from your mail, and open it."
        return f"So {outline.description} was not fetched. {what_next} {advice}"

    def _fetch_items(self, uids: list[int], items: list[str]) -> dict[int, dict[bytes, Any]]:
        """Nothing, if the server refuses or its answer makes no sense."""
        try:
            return dict(self._imap.fetch(uids, items))
        except imaplib.IMAP4.abort:
            raise
        except (imaplib.IMAP4.error, ValueError, LookupError, TypeError, RecursionError):
            return {}

    def _read_outlines(self, uids: list[int]) -> None:
        for uid, answer in self._fetch_items(uids, _OUTLINE_ITEMS).items():
            self._outlines[uid] = _parse_outline(answer)

    def _outline(self, uid: int) -> _Outline:
        return self._outlines.get(uid, _Outline())

    def _is_wanted(self, uid: int) -> bool:
        outline = self._outline(uid)
        may_be_a_bounce = MAIL_SYSTEM.search(outline.envelope.writer.lower())
        if uid in self._surely_ours or outline.named_ours or may_be_a_bounce or not outline.size:
            return True
        citadel_in_subject = "citadel" in outline.envelope.subject.lower()
        if uid in self._unsearched:
            return citadel_in_subject
        return outline.has_file or (citadel_in_subject and outline.has_encoded_text)


def _batches(uids: list[int]) -> list[list[int]]:
    return [uids[start : start + MOST_SEARCHED_AT_ONCE] for start in range(0, len(uids), MOST_SEARCHED_AT_ONCE)]


def _parse_outline(answer: dict[bytes, Any]) -> _Outline:
    headers = next((value for item, value in answer.items() if item.startswith(b"BODY[HEADER")), None)
    if not isinstance(headers, bytes) or not answer.get(b"BODYSTRUCTURE"):
        return _Outline()
    envelope = read_envelope(headers)
    parts = list(_words_by_part(answer[b"BODYSTRUCTURE"]))
    all_words = " ".join([envelope.subject, headers.decode(errors="replace"), *chain(*parts)])
    return _Outline(
        size=answer.get(b"RFC822.SIZE", 0),
        envelope=envelope,
        named_ours=bool(_OUR_NAMES.search(all_words.lower())),
        has_file=any(_may_hold_a_turn(words) for words in parts),
        has_encoded_text=any(words[:1] == ["text"] and "base64" in words for words in parts),
    )


def _words_by_part(structure: Any) -> Iterator[list[str]]:
    """The words that describe each part in a BODYSTRUCTURE, starting with its type (RFC 3501, 7.4.2)."""
    if isinstance(structure[0], list):
        for child in structure[0]:
            yield from _words_by_part(child)
    else:
        yield list(_words_in(structure))


def _words_in(item: Any) -> Iterator[str]:
    if isinstance(item, bytes):
        yield item.decode(errors="replace").lower()
    elif isinstance(item, tuple | list):
        for inner in item:
            yield from _words_in(inner)


def _may_hold_a_turn(words: list[str]) -> bool:
    named = re.search(r'name\*?(?:\n|="?)([^\n"]*)', "\n".join(words))  # Some servers leave `name="x"` in one word.
    name = named[1] if named else ""
    is_the_body = words[:1] == ["text"] and not name
    if is_the_body or {"image", "audio", "video", "pdf"} & set(words[:2]):
        return False
    encoded_or_likely = r"=\?.*|[^.]*|.*\.(json|txt|zip|gz|eml|msg|dat|mbox|rtf|html?|p7m)"
    return words[:1] == ["message"] or bool(re.fullmatch(encoded_or_likely, name))
