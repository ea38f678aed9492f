"""Finding and mending the turns that were pasted as text, and noting every sign of one that is not there.

A block is lines of base64 between a BEGIN line and an END line. It ends where its zlib stream does, so those lines
only help to find and number it. Where a change can be undone in several ways, zlib's checksum picks the right one.
"""

import re
import unicodedata
import zlib
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from ..chain.form import LINE_WIDTH, from_base64, only_base64, too_large
from ..chain.turns import MAX_BYTES
from ..errors import Damaged
from .budget import Budget, over_budget

_ADVICE = (
    "Expand the message, and copy all of it as it was sent. "
    "If that does not help, open its attachment, or ask for the turn as a file."
)
_MOST_BLOCKS = 50_000  # A thread of 300 emails, each quoting all before it.
_MOST_UNMARKED = 200
_HEAD = 1500  # bytes of a block, which are enough to unpack its first words
_NEAR = 400  # bytes, for quoting, or a chat's name and time

# Quoting and wrapping may come between the words, and autocorrection may change the dashes.
_GAP = rb"[^A-Za-z0-9]{1,400}+"
_WORDS = _GAP + rb"CITADEL" + _GAP + rb"TURN"
_BEGIN = re.compile(rb"BEGIN" + _WORDS + _GAP + rb"([0-9]{1,4})")
_END = re.compile(rb"END" + _WORDS + rb"(?:[ +]([0-9]{1,4})[ +][0-9a-f]{4}\b)?")
_ZLIB_HEADER = re.compile(rb"eN(?<![A-Za-z0-9+/]eN)[o-r][A-Za-z0-9+/]")  # in base64, at the start of a word
_TRANSLATED_BEGIN = re.compile(rb"-----[^-\n0-9]{1,80}+([0-9]{1,4})[^-\n0-9]{0,40}+-----[^A-Za-z0-9]*+\Z")
# Three lines of our width, which may have lost some letters. A hash is as wide, but all hex.
_DATA_LINES = re.compile(rb"(?:(?<![A-Za-z0-9+/])(?![0-9a-f]{24})[A-Za-z0-9+/]{24,64}+[^A-Za-z0-9+/]{1,40}+){3}")
# The words of mail/wording.py, in every release.
_ANNOUNCEMENT = re.compile(
    rb"Here[ +]is[ +]turn[ +]([0-9]{1,4})(?=\.|,[ +]once|[ +]of[ +]our[ +]game)|I challenge you to a rematch"
)


class _Start(NamedTuple):
    offset: int  # of a block's BEGIN line, or of its data if it has none
    data_offset: int
    number: int  # or 0 if it is not known


class Pastes:
    """Reads the texts of one arrival."""

    def __init__(self, budget: Budget) -> None:
        self.announced = 0  # the highest turn that should be there, by the words or by an END line
        self.doubt: Damaged | None = None  # a damaged block that may be the newest turn, or an old one
        self.stray_lines: Damaged | None = None  # They are shaped like ours, but any file may have such lines.
        self._budget = budget
        self._left_to_scan = 2 * 2**20  # bytes. Past that, a block is found by its marker lines alone

    def could_be_in(self, text: bytes) -> bool:
        return b"CITADEL" in text or len(text) <= self._left_to_scan

    def blocks_in(self, text: bytes) -> list[tuple[int, bytes | Damaged]]:
        """The number and the content of each different block. A damaged one with no number is only a doubt."""
        if not self.could_be_in(text):
            return []
        begin_lines = islice(_BEGIN.finditer(text), _MOST_BLOCKS + 1)
        starts = [_Start(line.start(), line.end(), int(line[1])) for line in begin_lines]
        if len(starts) > _MOST_BLOCKS:
            raise over_budget()
        closely = len(text) <= self._left_to_scan
        if closely:
            self._left_to_scan -= len(text)
            starts = sorted(starts + self._unmarked_starts(text, starts))
            self._note_announcements(text, starts)

        limits = [*(start.offset for start in starts), len(text)]
        self._note_remains(text, 0, limits[0], closely)
        unpacked: dict[tuple[int, bytes], bytes | Damaged] = {}  # so that a thread's repeats are free
        blocks: dict[tuple[int, bytes | str], tuple[int, bytes | Damaged]] = {}
        for start, limit in zip(starts, limits[1:], strict=True):
            end_line = _END.search(text, start.data_offset, limit)
            end_number = int(end_line[1] or 0) if end_line else 0
            number = start.number or end_number
            data = text[start.data_offset : end_line.start() if end_line else limit]
            as_pasted = (number, only_base64(data))
            if as_pasted not in unpacked:
                unpacked[as_pasted] = _unpack_or_mend(data, number, bool(end_line), self._budget)
            content = unpacked[as_pasted]

            outcome = (number, content if isinstance(content, bytes) else content.code)
            if outcome not in blocks:
                self._budget.count_part()
                blocks[outcome] = (number, content)
            # The last message of a chat may be of a rematch, and so be the newest with a low number.
            is_last = start is starts[-1] and not _is_quoted(text, start.offset)
            if isinstance(content, Damaged) and (is_last or not number):
                self.doubt = content
            if end_line:  # It is a later block's, if all between the two is lost.
                self.announced = max(self.announced, end_number)
                self._note_remains(text, end_line.end(), limit, closely)
        return [(number, content) for number, content in blocks.values() if number or isinstance(content, bytes)]

    def _unmarked_starts(self, text: bytes, marked: list[_Start]) -> list[_Start]:
        """A block whose BEGIN line is lost or translated is given away by its zlib header."""
        first_headers = (_ZLIB_HEADER.search(text, start.data_offset, start.data_offset + _NEAR) for start in marked)
        known = {header.start() for header in first_headers if header}
        unknown = (header.start() for header in _ZLIB_HEADER.finditer(text) if header.start() not in known)
        starts = []
        for offset in islice(unknown, _MOST_UNMARKED):
            self._budget.spend(20 * _HEAD)
            if _is_in_comment_or_name(text, offset):
                continue
            if translated := _TRANSLATED_BEGIN.search(text, max(0, offset - _NEAR), offset):
                starts.append(_Start(offset, offset, int(translated[1])))
                continue
            with suppress(zlib.error):
                if b"citadel-pbem" in zlib.decompressobj().decompress(from_base64(text[offset : offset + _HEAD]), 40):
                    starts.append(_Start(offset, offset, 0))
        return starts

    def _note_announcements(self, text: bytes, starts: list[_Start]) -> None:
        for announcement in islice(_ANNOUNCEMENT.finditer(text), _MOST_BLOCKS):
            self._budget.spend(_NEAR)
            offset = announcement.start()
            if _is_in_comment_or_name(text, offset):
                continue
            number = int(announcement[1] or 1)  # A challenge to a rematch is turn 1.
            self.announced = max(self.announced, number)
            if starts and offset > starts[-1].offset and not _is_quoted(text, offset):
                self.doubt = turn_missing(number)

    def _note_remains(self, text: bytes, offset: int, limit: int, closely: bool) -> None:
        """Looks between the blocks for what is left of one that has lost its start."""
        for end_line in islice(_END.finditer(text, offset, limit), _MOST_UNMARKED):
            self._budget.spend(_NEAR)
            if number := int(end_line[1] or 0):
                self.announced = max(self.announced, number)
            else:
                self.doubt = _cut_off()
        if closely and _DATA_LINES.search(text, offset, limit):
            self.stray_lines = _cut_off()


def turn_missing(number: int) -> Damaged:
    return Damaged("cut-off", f"This text announces turn {number} but lacks it, and may be cut off. {_ADVICE}", number)


def _cut_off() -> Damaged:
    return Damaged("cut-off", f"The pasted text was cut off. {_ADVICE}")


def _line_before(text: bytes, offset: int) -> bytes:
    return text[max(0, offset - _NEAR) : offset].rpartition(b"\n")[2]


def _is_quoted(text: bytes, offset: int) -> bool:
    return _line_before(text, offset).lstrip().startswith(b">")


def _is_in_comment_or_name(text: bytes, offset: int) -> bool:
    """A player's words must not pass for the program's. A comment follows a bar, and an odd name is in curly quotes."""
    before = _line_before(text, offset)
    return b"|" in before or before.count("“".encode()) > before.count("”".encode())


def _unpack(block: bytes, budget: Budget) -> bytes | Damaged:
    stream = zlib.decompressobj()
    try:
        data = budget.inflate(stream, from_base64(block), MAX_BYTES)
    except zlib.error:
        return Damaged("paste-changed", f"Some of the pasted text was cut off or changed. {_ADVICE}")
    if len(data) > MAX_BYTES:
        return too_large()
    return data if stream.eof else _cut_off()


def _unpack_or_mend(block: bytes, number: int, has_end_line: bool, budget: Budget) -> bytes | Damaged:
    budget.spend(5 * _HEAD)
    content = _unpack(block, budget)
    if isinstance(content, bytes) or content.code == "too-large":
        return content
    if not has_end_line:  # The words after the cut were read as data, so it is not known to be changed.
        block = block[:50_000]
        content = _cut_off()
    damage = Damaged(content.code, content.message, number or None)
    if len(block) > 2**20:
        return damage

    budget.spend(48 * len(block))
    text = unicodedata.normalize("NFKC", block.decode(errors="replace"))  # a PDF's ligatures, and special spaces
    text = re.sub(r"\\{1,8}+u002[Bb]", "+", text)  # the escapes of a chat's JSON export
    text = re.sub(r"\\{1,8}+u002[Ff]", "/", text)
    block = re.sub(r"\\{1,8}+(?:[nrt]|u[0-9A-Fa-f]{4})", "\n", text).encode()
    return _mend_chat_splits(block, budget) or _mend_lost_pluses(block, budget) or damage


def _mend_lost_pluses(block: bytes, budget: Budget) -> bytes | None:
    """Some compose pages read each + of a link as a space, which is then lost at either end of a line."""
    guesses_by_line = []
    for line in block[:4000].splitlines():  # No link is longer.
        line = line.strip(b"> -").replace(b" ", b"+")
        lost = LINE_WIDTH - len(line)
        if lost < 0:
            break
        if line:
            guesses_by_line.append([(b"+" * count + line).ljust(LINE_WIDTH, b"+") for count in range(min(2, lost) + 1)])
            if lost > 2:  # It is the last.
                break
    for lines in islice(product(*guesses_by_line), 100):
        data = _unpack(b"".join(lines), budget)
        if isinstance(data, bytes):
            return data
    return None


def _mend_chat_splits(block: bytes, budget: Budget) -> bytes | None:
    """A chat splits a long message, perhaps within a line, and a copy has names and times between the parts.

    Every chat and language writes those differently, so this goes by what is ours: lines of a known width.
    """
    lines: list[bytes] = []
    runs: list[bytes] = []  # of letters, since the last full line
    for run in re.findall(rb"[A-Za-z0-9+/]+", block):
        if len(run) % LINE_WIDTH == 0:
            lines += [_rejoined_line(runs), run]
            runs = []
        else:
            runs.append(run)
    stream = zlib.decompressobj()
    try:
        start = budget.inflate(stream, from_base64(b"".join(lines)), MAX_BYTES)
    except zlib.error:
        return None

    # The last line has no known width, so any run may be it. It may be split, and so may the line before it.
    earlier_pieces = [b"", *runs[:1], _rejoined_line(runs), _rejoined_line(runs[:-1])]
    last_pieces = [b"", *runs[-20:], *runs[:20]]
    for ending in dict.fromkeys(earlier + last for earlier in earlier_pieces for last in last_pieces):
        with suppress(zlib.error):
            trial = stream.copy()
            end = budget.inflate(trial, from_base64(ending), MAX_BYTES)
            if trial.eof:
                return start + end
    return None


def _rejoined_line(runs: list[bytes]) -> bytes:
    """The full line that the longest run makes with another. A name or a time parts them, so the farthest wins."""
    if not runs:
        return b""
    longest = max(runs, key=len)
    at = runs.index(longest)
    fitting = [index for index, run in enumerate(runs) if index != at and len(run) + len(longest) == LINE_WIDTH]
    if not fitting:
        return b""
    farthest = max(fitting, key=lambda index: abs(index - at))
    return runs[farthest] + longest if farthest < at else longest + runs[farthest]
