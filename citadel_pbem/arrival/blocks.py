"""Finding the pasted turns in a text, and every sign of one that is not there.

A block ends where its zlib stream does, so the marker lines only help to find it and to number it.
"""

import re
import zlib
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..chain.paste import from_base64, only_base64
from ..errors import Damaged
from .budget import Budget, too_much
from .mending import ADVICE, cut_off, mend, unpack

_MOST_BLOCKS = 50_000  # A thread of 300 emails, each quoting all before it.
_MOST_UNMARKED = 200
_MOST_MENDED_WITHOUT_END = 50_000  # bytes. Such a block takes in all the words after it
_MOST_SCANNED = 2 * 2**20  # bytes of text in all. Past that, a block is found by its marker lines alone
_HEAD = 1500  # bytes of a block, which are enough to unpack its first words
_NEAR = 400  # bytes, for quoting, or a chat's name and time

# Quoting and wrapping may come between the words, and autocorrection may change the dashes.
_GAP = rb"[^A-Za-z0-9]{1,400}+"
_WORDS = _GAP + rb"CITADEL" + _GAP + rb"TURN"
_BEGIN = re.compile(rb"BEGIN" + _WORDS + _GAP + rb"([0-9]{1,4})")
_END = re.compile(rb"END" + _WORDS + rb"(?:[ +]([0-9]{1,4})[ +][0-9a-f]{4}\b)?")  # Releases 1 and 2 wrote no number.
_ZLIB_HEADER = re.compile(rb"eN(?<![A-Za-z0-9+/]eN)[o-r][A-Za-z0-9+/]")
_TRANSLATED_BEGIN = re.compile(rb"-----[^-\n0-9]{1,80}+([0-9]{1,4})[^-\n0-9]{0,40}+-----[^A-Za-z0-9]*+\Z")
# Three lines of our width, which may have lost some letters. A hash is as wide, but all hex.
_LINES = re.compile(rb"(?:(?<![A-Za-z0-9+/])(?![0-9a-f]{24})[A-Za-z0-9+/]{24,64}+[^A-Za-z0-9+/]{1,40}+){3}")
# The words of wording.py, in every release.
_ANNOUNCEMENT = re.compile(
    rb"Here[ +]is[ +]turn[ +]([0-9]{1,4})(?=\.|,[ +]once|[ +]of[ +]our[ +]game)|I challenge you to a rematch"
)


class _Start(NamedTuple):
    at: int
    data_at: int
    number: int


class Pastes:
    """What the texts of one arrival hold. A repeat, as in a thread that quotes itself, is counted once."""

    def __init__(self, budget: Budget) -> None:
        self.announced = 0  # the highest turn that should be there, by the words or by a last line
        self.doubt: Damaged | None = None  # a damaged block that may be the newest turn, or an old one
        self.stray_lines: Damaged | None = None  # They are shaped like ours, but any file may have such lines.
        self._budget = budget
        self._left_to_scan = _MOST_SCANNED

    def may_be_in(self, text: bytes) -> bool:
        return b"CITADEL" in text or len(text) <= self._left_to_scan

    def search(self, text: bytes) -> list[tuple[int, bytes | Damaged]]:
        """Each different block: the number on its marker lines or 0, and what it holds or what went wrong."""
        starts = _marked_starts(text)
        closely = len(text) <= self._left_to_scan
        if closely:
            self._left_to_scan -= len(text)
            starts = sorted([*starts, *_unmarked_starts(text, starts, self._budget)])
            self._note_announcements(text, starts)
        elif b"CITADEL" not in text:
            return []
        limits = [*(start.at for start in starts), len(text)]
        self._note_remains(text, 0, limits[0], closely)
        read: dict[tuple[int, bytes], bytes | Damaged] = {}
        found: dict[tuple[int, bytes | str], bytes | Damaged] = {}
        for start, limit in zip(starts, limits[1:], strict=True):
            end = _END.search(text, start.data_at, limit)
            block = text[start.data_at : end.start() if end else limit]
            number = start.number or _number_on(end)
            key = (number, only_base64(block))
            if key not in read:
                read[key] = _content(block, number, bool(end), self._budget)
            content = read[key]
            outcome = (number, content if isinstance(content, bytes) else content.code)
            if outcome not in found:
                self._budget.part()
                found[outcome] = content
            # The last message of a chat may be of a rematch, and so be the newest with a low number.
            is_last = start is starts[-1] and not _is_quoted(text, start.at)
            if isinstance(content, Damaged) and (is_last or not number):
                self.doubt = content
            if end:
                self._expect(_number_on(end))  # It is a later block's, if all between the two is lost.
                self._note_remains(text, end.end(), limit, closely)
        return [(number, it) for (number, _), it in found.items() if number or isinstance(it, bytes)]

    def lacking(self) -> Damaged:
        """The fault to report if the announced turn has not been read."""
        return _lacking(self.announced)

    def _expect(self, number: int) -> None:
        self.announced = max(self.announced, number)

    def _note_announcements(self, text: bytes, starts: list[_Start]) -> None:
        for words in islice(_ANNOUNCEMENT.finditer(text), _MOST_BLOCKS):
            self._budget.spend(_NEAR)
            if not _is_a_players(text, words.start()):
                number = int(words[1] or 1)
                self._expect(number)
                if starts and words.start() > starts[-1].at and not _is_quoted(text, words.start()):
                    self.doubt = _lacking(number)

    def _note_remains(self, text: bytes, start: int, limit: int, closely: bool) -> None:
        """Between the blocks there may be what is left of one that has lost its start."""
        for end in islice(_END.finditer(text, start, limit), _MOST_UNMARKED):
            self._budget.spend(_NEAR)
            if number := _number_on(end):
                self._expect(number)
            else:
                self.doubt = cut_off()
        if closely and _LINES.search(text, start, limit):
            self.stray_lines = cut_off()


def _lacking(number: int) -> Damaged:
    return Damaged("cut-off", f"This text announces turn {number} but lacks it, and may be cut off. {ADVICE}", number)


def _marked_starts(text: bytes) -> list[_Start]:
    lines = list(islice(_BEGIN.finditer(text), _MOST_BLOCKS + 1)) if b"CITADEL" in text else []
    if len(lines) > _MOST_BLOCKS:
        raise too_much()
    return [_Start(line.start(), line.end(), int(line[1])) for line in lines]


def _unmarked_starts(text: bytes, marked: list[_Start], budget: Budget) -> list[_Start]:
    """Where the data starts of any turn whose BEGIN line is lost or translated."""
    first_headers = (_ZLIB_HEADER.search(text, start.data_at, start.data_at + _NEAR) for start in marked)
    known = {header.start() for header in first_headers if header}
    others = (header.start() for header in _ZLIB_HEADER.finditer(text) if header.start() not in known)
    starts = []
    for at in islice(others, _MOST_UNMARKED):
        budget.spend(20 * _HEAD)
        translated = _TRANSLATED_BEGIN.search(text, max(0, at - _NEAR), at)
        if not _is_a_players(text, at) and (translated or _starts_a_turn(text[at : at + _HEAD])):
            starts.append(_Start(at, at, int(translated[1]) if translated else 0))
    return starts


def _starts_a_turn(text: bytes) -> bool:
    """Whether it unpacks to the first words of our JSON, whatever becomes of the rest."""
    with suppress(zlib.error):
        return b"citadel-pbem" in zlib.decompressobj().decompress(from_base64(text), 40)
    return False


def _content(block: bytes, number: int, has_last_line: bool, budget: Budget) -> bytes | Damaged:
    budget.spend(5 * _HEAD)
    content = unpack(block, budget)
    if isinstance(content, bytes) or content.code == "too-large":
        return content
    if not has_last_line:
        block = block[:_MOST_MENDED_WITHOUT_END]
        content = cut_off()  # It is not known to be changed, since the words after the cut were read as data.
    return mend(block, budget) or Damaged(content.code, content.message, number or None)


def _number_on(last_line: re.Match[bytes] | None) -> int:
    return int(last_line[1]) if last_line and last_line[1] else 0


def _line_before(text: bytes, at: int) -> bytes:
    return text[max(0, at - _NEAR) : at].rpartition(b"\n")[2]


def _is_quoted(text: bytes, at: int) -> bool:
    return _line_before(text, at).lstrip().startswith(b">")


def _is_a_players(text: bytes, at: int) -> bool:
    """A comment follows a bar, and a name that is not a plain one is in curly quotation marks."""
    before = _line_before(text, at)
    return b"|" in before or before.count("“".encode()) > before.count("”".encode())
