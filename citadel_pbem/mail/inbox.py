"""Finding the emails that may hold a turn or a notice, and downloading only those."""

import imaplib
import re
from collections.abc import Iterable, Iterator
from email.parser import BytesHeaderParser
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from ..chain.turns import MAX_ARRIVAL
from ..errors import Refusal
from ..profile.waits import Wait
from ..rules.words import quoted
from .account import Account
from .bounces import MAIL_SYSTEM, header
from .servers import lost_connection, open_inbox

_SURELY_OURS = [
    ("SUBJECT", "Citadel game"),
    ("SUBJECT", "Citadel+game"),  # Outlook's sign-in page turns the spaces of a compose link into plus signs.
    ("TEXT", "BEGIN CITADEL TURN"),
    ("TEXT", "BEGIN+CITADEL+TURN"),
    ("TEXT", "END CITADEL TURN"),
    ("TEXT", "citadel-pbem"),
]
# Gmail searches whole words, so there these match any mention. The email's outline then decides.
_PERHAPS_OURS = [("SUBJECT", "Citadel"), ("TEXT", "citadel-"), ("FROM", "mailer-daemon"), ("FROM", "postmaster")]
_OUTLINE = ["RFC822.SIZE", "BODYSTRUCTURE", "BODY.PEEK[HEADER.FIELDS (FROM SUBJECT IN-REPLY-TO REFERENCES)]"]
_OUR_NAMES = re.compile(r"citadel[ +]game[ +][0-9a-f]{8}|citadel-pbem|citadel-[0-9a-f]{8}-turn")
_MAY_HOLD_A_TURN = re.compile(r"[^.]*|.*\.(json|txt|zip|gz|eml|msg|dat|mbox|rtf|html?|p7m)")

_MOST_LISTED = 20_000
_AT_ONCE = 500  # A search of a whole large inbox would outlast our patience.
_SEARCHED_AGAIN = 20  # A server's index may not have its newest emails yet.
_LARGE = 1024 * 1024
_MOST_TRIES = 3  # for a search, and for an email that only may be ours
MOST_PUT_OFF = 200
_EDITION = 1  # Raise it when the program can use emails that it used to pass over, so that it reads them again.


class Bookmark(msgspec.Struct):
    """How far the inbox has been read. It is kept here, so that no email needs a mark."""

    mailbox: str = ""
    uid: int = 0
    waiting: dict[int, int] = {}  # emails up to there that are not dealt with yet, and how often each was tried
    broken_searches: int = 0  # rounds in a row in which the connection broke during a search
    put_off: dict[int, Wait] = {}  # emails that were read, and whose turn cannot be used yet
    edition: int = 0
    read_before: int = 0  # how far an earlier edition had read
    unfinished_before: list[int] = []  # what it still had waiting

    def done(self, uid: int) -> None:
        self.waiting.pop(uid, None)

    def put_off_until(self, uid: int, wait: Wait) -> None:
        self.done(uid)
        self.put_off[uid] = wait
        if len(self.put_off) > MOST_PUT_OFF:
            del self.put_off[min(self.put_off, key=lambda uid: (self.put_off[uid].from_friend, uid))]

    def was_read_before(self, uid: int) -> bool:
        return uid <= self.read_before and uid not in self.unfinished_before

    def open_at(self, mailbox: str) -> None:
        if self.mailbox != mailbox:
            self.mailbox = mailbox
            self.uid = self.read_before = 0
            self.waiting.clear()
            self.put_off.clear()
        if self.edition != _EDITION:
            self.edition = _EDITION
            self.read_before = self.uid
            self.unfinished_before = list(self.waiting)
            self.uid = 0


class _Outline(NamedTuple):
    """What the server tells of an email without sending it."""

    size: int = 0
    sender: str = ""
    subject: str = ""
    named_ours: bool = False
    has_file: bool = True  # of a kind that a turn can be in
    has_encoded_text: bool = False  # which not every server searches

    def __str__(self) -> str:
        return f"the email {quoted(self.subject[:80])} from {quoted(self.sender[:80])}" if self.size else "an email"


def fetch(
    account: Account, password: str, bookmark: Bookmark, usable_now: Iterable[int]
) -> Iterator[tuple[int, bytes | Refusal]]:
    """Each email, or why it cannot be had. An email comes again next time, until it is done or put off.

    After the new ones come those that were put off and are `usable_now`, which is asked for one at a time.
    """
    with open_inbox(account, password) as (imap, facts):
        bookmark.open_at(f"{account.address} {account.imap.host} {facts.get(b'UIDVALIDITY')}")
        reader = _Reader(imap, facts, bookmark)
        try:
            yield from reader.emails()
            for uid in usable_now:
                yield from reader.again(uid)
        except (OSError, imaplib.IMAP4.abort) as error:
            lost = lost_connection(account.imap, error)
            raise Refusal(lost.code, f"{lost.message} {reader.give_up_or_wait()}".strip()) from None
        except imaplib.IMAP4.error as error:
            refused = f"The server will not list your inbox, and says {quoted(str(error)[:300])}. Try later."
            raise Refusal("server-unavailable", refused) from None


class _Reader:
    def __init__(self, imap: Any, facts: dict[bytes, Any], bookmark: Bookmark) -> None:
        self._imap = imap
        self._facts = facts
        self._bookmark = bookmark
        self._sure: set[int] = set()
        self._unsearched: set[int] = set()
        self._outlines: dict[int, _Outline] = {}
        self._reading = 0

    def emails(self) -> Iterator[tuple[int, bytes | Refusal]]:
        self._find()
        waiting = self._bookmark.waiting
        untried = sorted(uid for uid in waiting if not waiting[uid])
        for start in range(0, len(untried), _AT_ONCE):
            self._outline_together(untried[start : start + _AT_ONCE])
        # Whatever may break the connection goes last, so that it holds up nothing else.
        for uid in sorted(waiting, key=lambda uid: (waiting[uid], self._outline_of(uid).size > _LARGE, uid)):
            yield from self._email(uid)

    def again(self, uid: int) -> Iterator[tuple[int, bytes | Refusal]]:
        """An email that was put off, unless it has left the inbox."""
        present = uid in self._imap.search(["UID", str(uid)])
        del self._bookmark.put_off[uid]
        if present:
            self._bookmark.waiting[uid] = 0
            self._sure.add(uid)
            yield from self._email(uid)

    def _email(self, uid: int) -> Iterator[tuple[int, bytes | Refusal]]:
        self._reading = uid
        self._bookmark.waiting[uid] += 1
        if uid not in self._outlines:
            self._read_outlines([uid])
        outline = self._outline_of(uid)
        if not self._wanted(uid):
            self._bookmark.done(uid)
        elif outline.size > MAX_ARRIVAL:
            left = f"At over 50 MiB, {outline} is too large to fetch. If it holds a turn, save that, and open it."
            yield uid, Refusal("too-large", left)
        elif (data := self._ask([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]")) is not None:
            yield uid, data
        else:
            yield uid, Refusal("email-unreadable", f"The server cannot read one email. {self.give_up_or_wait()}")

    def give_up_or_wait(self) -> str:
        """Decides about the email that could not be fetched, and says so."""
        uid = self._reading
        if uid not in self._bookmark.waiting:
            return ""
        outline = self._outline_of(uid)
        then = "It will be tried again, after other mail, for as long as it is in the inbox."
        if not (uid in self._sure or outline.named_ours) and self._bookmark.waiting[uid] >= _MOST_TRIES:
            self._bookmark.done(uid)
            then = "It will not be tried again."
        return f"So {outline} was not fetched. {then} If it holds a turn, save that from your mail, and open it."

    def _find(self) -> None:
        bookmark = self._bookmark
        present = self._uids_from(min([bookmark.uid + 1, *bookmark.waiting]))
        bookmark.waiting = {uid: tries for uid, tries in bookmark.waiting.items() if uid in present}
        uids = sorted(uid for uid in present if uid > bookmark.uid or uid in bookmark.waiting)
        settled = max(uids[:-_SEARCHED_AGAIN], default=0)
        for start in range(0, len(uids), _AT_ONCE):
            some = uids[start : start + _AT_ONCE]
            bookmark.broken_searches += 1
            found = self._search(some) if bookmark.broken_searches <= _MOST_TRIES else None
            bookmark.broken_searches = 0
            if found is None:
                self._unsearched.update(found := set(some))
            bookmark.waiting = dict.fromkeys(found, 0) | bookmark.waiting
            bookmark.uid = max(bookmark.uid, min(settled, some[-1]), *found)

    def _uids_from(self, first: int) -> set[int]:
        """In several ranges if the inbox is so large that they would not fit in one answer."""
        end = max(first + 1, self._facts.get(b"UIDNEXT", 0))
        step = (end - first) // (self._facts.get(b"EXISTS", 0) // _MOST_LISTED + 1) + _MOST_LISTED
        # A range that ends in * always takes in the newest email, however old (RFC 3501, 6.4.8).
        ranges = [f"{start}:{start + step if start + step < end else '*'}" for start in range(first, end, step)]
        return {uid for uids in ranges for uid in self._imap.search(["UID", uids])}

    def _search(self, uids: list[int]) -> set[int] | None:
        """None if the server refuses."""
        try:
            sure, perhaps = (
                set(self._imap.search(["UID", f"{uids[0]}:{uids[-1]}", *["OR"] * (len(keys) - 1), *chain(*keys)]))
                for keys in (_SURELY_OURS, _PERHAPS_OURS)
            )
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error:
            return None
        self._sure |= sure
        return (sure | perhaps).intersection(uids)

    def _ask(self, uids: list[int], items: list[str]) -> dict[int, dict[bytes, Any]]:
        """Empty if the server refuses, or if its answer makes no sense."""
        try:
            return dict(self._imap.fetch(uids, items))
        except imaplib.IMAP4.abort:
            raise
        except (imaplib.IMAP4.error, ValueError, LookupError, TypeError, RecursionError):
            return {}

    def _outline_together(self, uids: list[int]) -> None:
        try:
            self._read_outlines(uids)
        except (OSError, imaplib.IMAP4.abort):  # Any one of them may be the cause, so next time they go one by one.
            self._bookmark.waiting.update(dict.fromkeys(uids, 1))
            raise

    def _read_outlines(self, uids: list[int]) -> None:
        self._outlines |= {uid: _outline(answer) for uid, answer in self._ask(uids, _OUTLINE).items()}

    def _outline_of(self, uid: int) -> _Outline:
        return self._outlines.get(uid, _Outline())

    def _wanted(self, uid: int) -> bool:
        outline = self._outline_of(uid)
        if uid in self._sure or outline.named_ours or not outline.size or MAIL_SYSTEM.search(outline.sender.lower()):
            return True
        in_subject = "citadel" in outline.subject.lower()
        if uid in self._unsearched:
            return in_subject
        return outline.has_file or (in_subject and outline.has_encoded_text)


def _outline(answer: dict[bytes, Any]) -> _Outline:
    fields = next((value for name, value in answer.items() if name.startswith(b"BODY[HEADER")), None)
    if not isinstance(fields, bytes) or not answer.get(b"BODYSTRUCTURE"):
        return _Outline()
    headers = BytesHeaderParser().parsebytes(fields)
    sender, subject = header(headers, "from"), header(headers, "subject")
    parts = list(_parts(answer[b"BODYSTRUCTURE"]))
    names = " ".join([subject, fields.decode(errors="replace"), *(word for part in parts for word in part)])
    return _Outline(
        answer.get(b"RFC822.SIZE", 0),
        sender,
        subject,
        named_ours=bool(_OUR_NAMES.search(names.lower())),
        has_file=any(map(_is_file_for_a_turn, parts)),
        has_encoded_text=any(part[:1] == ["text"] and "base64" in part for part in parts),
    )


def _parts(structure: Any) -> Iterator[list[str]]:
    """Each part as the words that describe it, starting with its type (RFC 3501, 7.4.2)."""
    if isinstance(structure[0], list):
        for child in structure[0]:
            yield from _parts(child)
    else:
        yield list(_words(structure))


def _words(item: Any) -> Iterator[str]:
    if isinstance(item, bytes):
        yield item.decode(errors="replace").lower()
    elif isinstance(item, tuple | list):
        for inner in item:
            yield from _words(inner)


def _is_file_for_a_turn(words: list[str]) -> bool:
    named = re.search(r'name\*?(?:\n|="?)([^\n"]*)', "\n".join(words))  # Some servers leave `name="x"` in one word.
    name = named[1] if named else ""
    if {"image", "audio", "video", "pdf"} & set(words[:2]) or (words[:1] == ["text"] and not name):
        return False
    return words[:1] == ["message"] or name.startswith("=?") or bool(_MAY_HOLD_A_TURN.fullmatch(name))
