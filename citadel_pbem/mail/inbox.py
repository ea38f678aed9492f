"""This module finds the emails in the inbox that may hold a turn or a bounce, and downloads only those.

An email is known by its UID, the number that IMAP gives it. A later email has a higher one.
"""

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
from .bounces import MAIL_SYSTEM, header_text
from .servers import lost_connection, open_inbox, search

# An email that matches any one of these IMAP search keys is downloaded.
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
_OUTLINE_ITEMS = ["RFC822.SIZE", "BODYSTRUCTURE", "BODY.PEEK[HEADER.FIELDS (FROM SUBJECT IN-REPLY-TO REFERENCES)]"]
_OUR_NAMES = re.compile(r"citadel[ +]game[ +][0-9a-f]{8}|citadel-pbem|citadel-[0-9a-f]{8}-turn")
_NAME_THAT_MAY_HOLD_A_TURN = re.compile(r"[^.]*|.*\.(json|txt|zip|gz|eml|msg|dat|mbox|rtf|html?|p7m)")
_FILE_NAME = re.compile(r'name\*?(?:\n|="?)([^\n"]*)')  # Some servers leave `name="x"` in one word.

MOST_LISTED_AT_ONCE = 20_000  # UIDs in one answer from the server
MOST_SEARCHED_AT_ONCE = 500  # A search of a whole large inbox would outlast our patience.
_SEARCHED_AGAIN = 20  # A server's index may not have its newest emails yet.
_LARGE_EMAIL = 1024 * 1024  # bytes
_MOST_TRIES = 3  # for a search, and for an email that only may be ours
MOST_PUT_OFF = 200


class Bookmark(msgspec.Struct):
    """A `Bookmark` records how far the inbox has been read. The profile keeps it, so that no email needs a mark."""

    mailbox: str = ""  # the address, the server, and the inbox's UIDVALIDITY
    uid: int = 0  # how far the inbox has been searched
    waiting: dict[int, int] = {}  # emails up to there that are not dealt with yet, and how often each was tried
    broken_searches: int = 0  # rounds in a row in which the connection broke during a search
    put_off: dict[int, Wait] = {}  # emails that were read, and whose turn cannot be used yet

    def done(self, uid: int) -> None:
        """Records that an email is dealt with, so that it is not fetched again."""
        self.waiting.pop(uid, None)

    def put_off_until(self, uid: int, wait: Wait) -> None:
        """Sets an email aside until its turn can be used. Of too many, the oldest is forgotten, a stranger's first."""
        self.done(uid)
        self.put_off[uid] = wait
        if len(self.put_off) > MOST_PUT_OFF:
            forgotten = min(self.put_off, key=lambda other: (self.put_off[other].from_friend, other))
            del self.put_off[forgotten]

    def start_reading(self, mailbox: str) -> None:
        """Goes back to the first email if this is another mailbox."""
        if self.mailbox != mailbox:
            self.mailbox = mailbox
            self.uid = 0
            self.waiting.clear()
            self.put_off.clear()


class _Outline(NamedTuple):
    """An `_Outline` is what the server tells of an email without sending it. The defaults stand for "not known"."""

    size: int = 0
    sender: str = ""
    subject: str = ""
    named_ours: bool = False  # its subject, its thread or a file's name is one that the program writes
    has_file: bool = True  # of a kind that a turn can be in
    has_encoded_text: bool = False  # which not every server searches

    @property
    def description(self) -> str:
        """Returns the words for the email in a message to the player."""
        if not self.size:
            return "an email"
        return f"the email {quoted(self.subject[:80])} from {quoted(self.sender[:80])}"


def fetch(
    account: Account, password: str, bookmark: Bookmark, usable_now: Iterable[int]
) -> Iterator[tuple[int, bytes | Refusal]]:
    """Yields the UID of each email that may be ours, with its bytes or the reason why it cannot be had.

    An email comes again next time, until the caller marks it in the bookmark as done or put off.
    After the new ones come those that were put off and are `usable_now`, which is asked for one at a time.
    Raises `Refusal` for trouble with the server.
    """
    with open_inbox(account, password) as (imap, inbox_status):
        bookmark.start_reading(f"{account.address} {account.imap.host} {inbox_status.get(b'UIDVALIDITY')}")
        reader = _InboxReader(imap, inbox_status, bookmark)
        try:
            yield from reader.fetch_waiting()
            for uid in usable_now:
                yield from reader.fetch_put_off(uid)
        except (OSError, imaplib.IMAP4.abort) as error:
            lost = lost_connection(account.imap, error)
            about_email = reader.give_up_or_wait()
            raise Refusal(lost.code, f"{lost.message} {about_email}".strip()) from None
        except imaplib.IMAP4.error as error:
            message = f"The server will not list your inbox, and says {quoted(str(error)[:300])}. Try later."
            raise Refusal("server-unavailable", message) from None


class _InboxReader:
    """An `_InboxReader` searches an open inbox and downloads from it, and keeps the bookmark up to date.

    The library raises `IMAP4.error` when the server refuses, and its subclass `IMAP4.abort` when the connection breaks.
    """

    def __init__(self, imap: Any, inbox_status: dict[bytes, Any], bookmark: Bookmark) -> None:
        self._imap = imap
        self._inbox_status = inbox_status
        self._bookmark = bookmark
        self._surely_ours: set[int] = set()
        self._unsearched: set[int] = set()  # The server would not search these, so their outlines alone decide.
        self._outlines: dict[int, _Outline] = {}
        self._current_uid = 0

    def fetch_waiting(self) -> Iterator[tuple[int, bytes | Refusal]]:
        """Searches the new emails, and then yields each wanted email that is not dealt with yet."""
        self._search_new_emails()
        tries = self._bookmark.waiting
        untried = sorted(uid for uid in tries if tries[uid] == 0)
        for batch in _batches(untried):
            self._read_outlines_together(batch)
        # Whatever may break the connection goes last, so that it holds up nothing else.
        for uid in sorted(tries, key=lambda uid: (tries[uid], self._outline_of(uid).size > _LARGE_EMAIL, uid)):
            yield from self._fetch_if_wanted(uid)

    def fetch_put_off(self, uid: int) -> Iterator[tuple[int, bytes | Refusal]]:
        """Yields an email that was put off, unless it has left the inbox."""
        is_in_inbox = uid in search(self._imap, f"UID {uid}")
        del self._bookmark.put_off[uid]
        if is_in_inbox:
            self._bookmark.waiting[uid] = 0
            self._surely_ours.add(uid)
            yield from self._fetch_if_wanted(uid)

    def give_up_or_wait(self) -> str:
        """Decides whether to try again the email that could not be fetched, and returns sentences that say so.

        It returns "" if no email was under way.
        """
        uid = self._current_uid
        if uid not in self._bookmark.waiting:
            return ""
        if self._is_ours(uid) or self._bookmark.waiting[uid] < _MOST_TRIES:
            what_next = "It will be tried again, after other mail, for as long as it is in the inbox."
        else:
            self._bookmark.done(uid)
            what_next = "It will not be tried again."
        email = self._outline_of(uid).description
        return f"So {email} was not fetched. {what_next} If it holds a turn, save that from your mail, and open it."

    def _fetch_if_wanted(self, uid: int) -> Iterator[tuple[int, bytes | Refusal]]:
        """Counts a try for one email, and yields it if its outline shows that it is worth downloading."""
        self._current_uid = uid
        self._bookmark.waiting[uid] += 1
        if uid not in self._outlines:
            self._read_outlines([uid])
        if self._is_wanted(uid):
            yield uid, self._download(uid)
        else:
            self._bookmark.done(uid)

    def _download(self, uid: int) -> bytes | Refusal:
        """Returns the whole email, or the reason why it cannot be had."""
        outline = self._outline_of(uid)
        if outline.size > MAX_ARRIVAL:
            return Refusal(
                "too-large",
                f"At over 35 MiB, {outline.description} is too large to fetch. "
                "If it holds a turn, save that, and open it.",
            )
        answer = self._fetch_items([uid], ["BODY.PEEK[]"]).get(uid, {})
        data: bytes | None = answer.get(b"BODY[]")
        if data is None:
            about_email = self.give_up_or_wait()
            return Refusal("email-unreadable", f"The server cannot read one email. {about_email}")
        return data

    def _search_new_emails(self) -> None:
        """Adds the new emails that may be ours to the waiting ones, and drops those that have left the inbox."""
        bookmark = self._bookmark
        in_inbox = self._uids_from(min([bookmark.uid + 1, *bookmark.waiting]))
        bookmark.waiting = {uid: tries for uid, tries in bookmark.waiting.items() if uid in in_inbox}
        uids = sorted(uid for uid in in_inbox if uid > bookmark.uid or uid in bookmark.waiting)
        last_surely_indexed = max(uids[:-_SEARCHED_AGAIN], default=0)
        for batch in _batches(uids):
            found = self._search_or_take_all(batch)
            bookmark.waiting = dict.fromkeys(found, 0) | bookmark.waiting
            searched_up_to = min(last_surely_indexed, batch[-1])
            bookmark.uid = max(bookmark.uid, searched_up_to, *found)

    def _uids_from(self, first: int) -> set[int]:
        """Returns the UIDs in the inbox from `first` on, and perhaps that of the newest email before it.

        It asks for several ranges if the inbox is so large that they would not fit in one answer.
        """
        end = max(first + 1, self._inbox_status.get(b"UIDNEXT", 0))
        answers_needed = self._inbox_status.get(b"EXISTS", 0) // MOST_LISTED_AT_ONCE + 1
        step = (end - first) // answers_needed + MOST_LISTED_AT_ONCE
        uids: set[int] = set()
        for start in range(first, end, step):
            # A range that ends in * always takes in the newest email, however old (RFC 3501, 6.4.8).
            stop = start + step if start + step < end else "*"
            uids |= search(self._imap, f"UID {start}:{stop}")
        return uids

    def _search_or_take_all(self, uids: list[int]) -> set[int]:
        """Returns those of the emails that may be ours, or all of them if the server will not search them."""
        bookmark = self._bookmark
        bookmark.broken_searches += 1  # It stays raised only if the connection breaks.
        found = self._search(uids) if bookmark.broken_searches <= _MOST_TRIES else None
        bookmark.broken_searches = 0
        if found is None:
            self._unsearched.update(uids)
            return set(uids)
        return found

    def _search(self, uids: list[int]) -> set[int] | None:
        """Returns those of the emails that the server finds by our search keys, or None if it refuses to search."""
        try:
            surely_ours = self._matching_any(_SURELY_OURS, uids)
            perhaps_ours = self._matching_any(_PERHAPS_OURS, uids)
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error:
            return None
        self._surely_ours |= surely_ours
        return (surely_ours | perhaps_ours).intersection(uids)

    def _matching_any(self, keys: list[tuple[str, str]], uids: list[int]) -> set[int]:
        """Returns the emails, from the first of `uids` to the last, that match any of the search keys."""
        ors = "OR " * (len(keys) - 1)  # IMAP's OR joins two keys, and comes before them.
        terms = " ".join(f'{field} "{words}"' for field, words in keys)
        return search(self._imap, f"UID {uids[0]}:{uids[-1]} {ors}{terms}")

    def _fetch_items(self, uids: list[int], items: list[str]) -> dict[int, dict[bytes, Any]]:
        """Returns the server's answer for each email, or none if it refuses or if its answer makes no sense."""
        try:
            return dict(self._imap.fetch(uids, items))
        except imaplib.IMAP4.abort:
            raise
        except (imaplib.IMAP4.error, ValueError, LookupError, TypeError, RecursionError):
            return {}

    def _read_outlines_together(self, uids: list[int]) -> None:
        """Reads the outlines of several emails. If the connection breaks, that counts as a try for each."""
        try:
            self._read_outlines(uids)
        except (OSError, imaplib.IMAP4.abort):  # Any one of them may be the cause, so next time they go one by one.
            self._bookmark.waiting.update(dict.fromkeys(uids, 1))
            raise

    def _read_outlines(self, uids: list[int]) -> None:
        answers = self._fetch_items(uids, _OUTLINE_ITEMS)
        self._outlines |= {uid: _parse_outline(answer) for uid, answer in answers.items()}

    def _outline_of(self, uid: int) -> _Outline:
        return self._outlines.get(uid, _Outline())

    def _is_ours(self, uid: int) -> bool:
        """Says whether the search or the outline shows for sure that the email is about a game."""
        return uid in self._surely_ours or self._outline_of(uid).named_ours

    def _is_wanted(self, uid: int) -> bool:
        """Says whether to download an email: it is ours, it has no outline, or it may be a bounce or hold a turn."""
        outline = self._outline_of(uid)
        if self._is_ours(uid) or not outline.size or MAIL_SYSTEM.search(outline.sender.lower()):
            return True
        citadel_in_subject = "citadel" in outline.subject.lower()
        if uid in self._unsearched:
            return citadel_in_subject
        return outline.has_file or (citadel_in_subject and outline.has_encoded_text)


def _batches(uids: list[int]) -> list[list[int]]:
    return [uids[start : start + MOST_SEARCHED_AT_ONCE] for start in range(0, len(uids), MOST_SEARCHED_AT_ONCE)]


def _parse_outline(answer: dict[bytes, Any]) -> _Outline:
    """Returns the outline in the server's answer about one email, or the unknown outline if a part is missing."""
    raw_headers = _raw_headers(answer)
    if raw_headers is None or not answer.get(b"BODYSTRUCTURE"):
        return _Outline()
    headers = BytesHeaderParser().parsebytes(raw_headers)
    sender = header_text(headers, "from")
    subject = header_text(headers, "subject")
    parts = list(_words_by_part(answer[b"BODYSTRUCTURE"]))
    all_words = " ".join([subject, raw_headers.decode(errors="replace"), *chain(*parts)])
    return _Outline(
        answer.get(b"RFC822.SIZE", 0),
        sender,
        subject,
        named_ours=bool(_OUR_NAMES.search(all_words.lower())),
        has_file=any(_is_file_for_a_turn(words) for words in parts),
        has_encoded_text=any(words[:1] == ["text"] and "base64" in words for words in parts),
    )


def _raw_headers(answer: dict[bytes, Any]) -> bytes | None:
    """Returns the headers in the server's answer about one email, or None if it has none."""
    for item, value in answer.items():
        if item.startswith(b"BODY[HEADER"):
            return value if isinstance(value, bytes) else None
    return None


def _words_by_part(structure: Any) -> Iterator[list[str]]:
    """Yields the words that describe each part in a BODYSTRUCTURE, starting with its type (RFC 3501, 7.4.2)."""
    if isinstance(structure[0], list):
        for child in structure[0]:
            yield from _words_by_part(child)
    else:
        yield list(_words_in(structure))


def _words_in(item: Any) -> Iterator[str]:
    """Yields each string in a piece of a BODYSTRUCTURE, however deep, in small letters."""
    if isinstance(item, bytes):
        yield item.decode(errors="replace").lower()
    elif isinstance(item, tuple | list):
        for inner in item:
            yield from _words_in(inner)


def _is_file_for_a_turn(words: list[str]) -> bool:
    """Says whether the part that these words describe is an enclosed email, or a file that a turn can be in."""
    if {"image", "audio", "video", "pdf"} & set(words[:2]):
        return False
    main_type = words[0] if words else ""
    named = _FILE_NAME.search("\n".join(words))
    name = named[1] if named else ""
    if main_type == "text" and not name:  # It is the email's body.
        return False
    name_is_encoded = name.startswith("=?")
    return main_type == "message" or name_is_encoded or bool(_NAME_THAT_MAY_HOLD_A_TURN.fullmatch(name))
