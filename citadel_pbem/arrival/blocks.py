"""This module finds the pasted turns in a text, and every sign of a turn that is not there.

A block is one turn as `chain/paste.py` writes it: lines of base64 between a BEGIN line and an END line.
A block ends where its zlib stream does, so the marker lines only help to find it and to number it.
"""

import re
import zlib
from itertools import islice
from typing import NamedTuple

from ..chain.writing import from_base64, only_base64
from ..errors import Damaged
from .budget import Budget, over_budget
from .mending import ADVICE, cut_off, mend_block, unpack_block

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
_ZLIB_HEADER = re.compile(rb"eN(?<![A-Za-z0-9+/]eN)[o-r][A-Za-z0-9+/]")  # in base64, at the start of a word
_TRANSLATED_BEGIN = re.compile(rb"-----[^-\n0-9]{1,80}+([0-9]{1,4})[^-\n0-9]{0,40}+-----[^A-Za-z0-9]*+\Z")
# Three lines of our width, which may have lost some letters. A hash is as wide, but all hex.
_DATA_LINES = re.compile(rb"(?:(?<![A-Za-z0-9+/])(?![0-9a-f]{24})[A-Za-z0-9+/]{24,64}+[^A-Za-z0-9+/]{1,40}+){3}")
# The words of mail/wording.py, in every release.
_ANNOUNCEMENT = re.compile(
    rb"Here[ +]is[ +]turn[ +]([0-9]{1,4})(?=\.|,[ +]once|[ +]of[ +]our[ +]game)|I challenge you to a rematch"
)


class Block(NamedTuple):
    """A `Block` is one pasted turn, as far as it could be unpacked."""

    number: int  # from its marker lines, or 0 if they give none
    content: bytes | Damaged  # what it holds, or what went wrong


class _Start(NamedTuple):
    """A `_Start` says where in a text a block begins."""

    offset: int  # of its BEGIN line, or of its data if it has none
    data_offset: int
    number: int  # from its BEGIN line, or 0


class BlockFinder:
    """A `BlockFinder` finds the blocks in the texts of one arrival, and keeps the signs of turns that they lack."""

    def __init__(self, budget: Budget) -> None:
        self.announced = 0  # the highest turn that should be there, by the words or by an END line
        self.doubt: Damaged | None = None  # a damaged block that may be the newest turn, or an old one
        self.stray_lines: Damaged | None = None  # They are shaped like ours, but any file may have such lines.
        self._budget = budget
        self._left_to_scan = _MOST_SCANNED

    def could_find_in(self, text: bytes) -> bool:
        """Says whether the text may have marker lines, or is short enough to be scanned for blocks without them."""
        return b"CITADEL" in text or len(text) <= self._left_to_scan

    def find_in(self, text: bytes) -> list[Block]:
        """Returns each different block in the text, and notes the signs of other turns.

        A repeat, as in a thread that quotes itself, is counted once. A damaged block with no number is only a doubt.
        """
        starts = _marked_starts(text)
        scan_closely = len(text) <= self._left_to_scan
        if scan_closely:
            self._left_to_scan -= len(text)
            starts = sorted([*starts, *_unmarked_starts(text, starts, self._budget)])
            self._note_announcements(text, starts)
        elif b"CITADEL" not in text:
            return []
        blocks = self._read_blocks(text, starts, scan_closely)
        return [block for block in blocks if block.number or isinstance(block.content, bytes)]

    def announced_turn_missing(self) -> Damaged:
        """Returns the fault to report if the announced turn has not been read."""
        return _turn_missing(self.announced)

    def _read_blocks(self, text: bytes, starts: list[_Start], scan_closely: bool) -> list[Block]:
        """Returns the different blocks that begin at `starts`, and notes what lies between them."""
        limits = [*(start.offset for start in starts), len(text)]
        self._note_remains(text, 0, limits[0], scan_closely)
        unpacked: dict[tuple[int, bytes], bytes | Damaged] = {}  # by number and base64, so that a repeat is free
        different: dict[tuple[int, bytes | str], Block] = {}  # by number, and content or the code of the damage
        for start, limit in zip(starts, limits[1:], strict=True):
            end_line = _END.search(text, start.data_offset, limit)
            data = text[start.data_offset : end_line.start() if end_line else limit]
            number = start.number or _number_on(end_line)

            as_pasted = (number, only_base64(data))
            if as_pasted not in unpacked:
                unpacked[as_pasted] = _unpack_or_mend(data, number, bool(end_line), self._budget)
            content = unpacked[as_pasted]

            outcome = (number, content if isinstance(content, bytes) else content.code)
            if outcome not in different:
                self._budget.count_part()
                different[outcome] = Block(number, content)

            # The last message of a chat may be of a rematch, and so be the newest with a low number.
            is_last = start is starts[-1] and not _is_quoted(text, start.offset)
            if isinstance(content, Damaged) and (is_last or not number):
                self.doubt = content
            if end_line:
                self._expect_turn(_number_on(end_line))  # It is a later block's, if all between the two is lost.
                self._note_remains(text, end_line.end(), limit, scan_closely)
        return list(different.values())

    def _expect_turn(self, number: int) -> None:
        self.announced = max(self.announced, number)

    def _note_announcements(self, text: bytes, starts: list[_Start]) -> None:
        """Notes the turns that the text announces. An unquoted announcement after the last block is a doubt."""
        for announcement in islice(_ANNOUNCEMENT.finditer(text), _MOST_BLOCKS):
            self._budget.spend(_NEAR)
            offset = announcement.start()
            if _is_in_comment_or_name(text, offset):
                continue
            number = int(announcement[1] or 1)  # A challenge to a rematch is turn 1.
            self._expect_turn(number)
            if starts and offset > starts[-1].offset and not _is_quoted(text, offset):
                self.doubt = _turn_missing(number)

    def _note_remains(self, text: bytes, offset: int, limit: int, scan_closely: bool) -> None:
        """Notes what is left of any block that has lost its start, in a stretch of text between the blocks."""
        for end_line in islice(_END.finditer(text, offset, limit), _MOST_UNMARKED):
            self._budget.spend(_NEAR)
            if number := _number_on(end_line):
                self._expect_turn(number)
            else:
                self.doubt = cut_off()
        if scan_closely and _DATA_LINES.search(text, offset, limit):
            self.stray_lines = cut_off()


def _turn_missing(number: int) -> Damaged:
    return Damaged("cut-off", f"This text announces turn {number} but lacks it, and may be cut off. {ADVICE}", number)


def _marked_starts(text: bytes) -> list[_Start]:
    """Returns the start of each block that has a BEGIN line."""
    if b"CITADEL" not in text:
        return []
    lines = list(islice(_BEGIN.finditer(text), _MOST_BLOCKS + 1))
    if len(lines) > _MOST_BLOCKS:
        raise over_budget()
    return [_Start(line.start(), line.end(), int(line[1])) for line in lines]


def _unmarked_starts(text: bytes, marked: list[_Start], budget: Budget) -> list[_Start]:
    """Returns the start of each block whose BEGIN line is lost or translated, which its zlib header gives away."""
    known = _first_header_offsets(text, marked)
    unknown = (header.start() for header in _ZLIB_HEADER.finditer(text) if header.start() not in known)
    starts = []
    for offset in islice(unknown, _MOST_UNMARKED):
        budget.spend(20 * _HEAD)
        if _is_in_comment_or_name(text, offset):
            continue
        if translated := _TRANSLATED_BEGIN.search(text, max(0, offset - _NEAR), offset):
            starts.append(_Start(offset, offset, int(translated[1])))
        elif _starts_a_turn(text[offset : offset + _HEAD]):
            starts.append(_Start(offset, offset, 0))
    return starts


def _first_header_offsets(text: bytes, marked: list[_Start]) -> set[int]:
    """Returns the offsets of the zlib headers that follow these BEGIN lines."""
    headers = (_ZLIB_HEADER.search(text, start.data_offset, start.data_offset + _NEAR) for start in marked)
    return {header.start() for header in headers if header}


def _starts_a_turn(data: bytes) -> bool:
    """Says whether this base64 unpacks to the first words of our JSON, whatever becomes of the rest."""
    try:
        return b"citadel-pbem" in zlib.decompressobj().decompress(from_base64(data), 40)
    except zlib.error:
        return False


def _unpack_or_mend(data: bytes, number: int, has_end_line: bool, budget: Budget) -> bytes | Damaged:
    """Returns what a block's data holds, mended if need be, or else the damage with the turn's number."""
    budget.spend(5 * _HEAD)
    content = unpack_block(data, budget)
    if isinstance(content, bytes) or content.code == "too-large":
        return content
    damage = content
    if not has_end_line:
        data = data[:_MOST_MENDED_WITHOUT_END]
        damage = cut_off()  # It is not known to be changed, since the words after the cut were read as data.
    return mend_block(data, budget) or Damaged(damage.code, damage.message, number or None)


def _number_on(end_line: re.Match[bytes] | None) -> int:
    """Returns the turn number on an END line, or 0 if there is no such line or it has no number."""
    return int(end_line[1]) if end_line and end_line[1] else 0


def _line_before(text: bytes, offset: int) -> bytes:
    """Returns the part of a line that comes before `offset`."""
    return text[max(0, offset - _NEAR) : offset].rpartition(b"\n")[2]


def _is_quoted(text: bytes, offset: int) -> bool:
    """Says whether `offset` is in a line that is quoted from an earlier email."""
    return _line_before(text, offset).lstrip().startswith(b">")


def _is_in_comment_or_name(text: bytes, offset: int) -> bool:
    """Says whether `offset` is in words that a player chose, which must not pass for the program's.

    A comment follows a bar, and a name that is not a plain one is in curly quotation marks.
    """
    before = _line_before(text, offset)
    return b"|" in before or before.count("“".encode()) > before.count("”".encode())
