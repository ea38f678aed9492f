"""This module unpacks one pasted block, which may have been changed on the way.

Where a change can be undone in several ways, zlib's checksum picks the right one.
"""

import re
import unicodedata
import zlib
from contextlib import suppress
from itertools import islice, product

from ..chain.form import too_large
from ..chain.turns import MAX_BYTES
from ..chain.writing import LINE_WIDTH, from_base64
from ..errors import Damaged
from .budget import Budget

ADVICE = (
    "Expand the message, and copy all of it as it was sent. "
    "If that does not help, open its attachment, or ask for the turn as a file."
)

_MOST_MENDED = 2**20  # bytes of a block
_MOST_FROM_LINK = 4000  # bytes of a block
_MOST_LOST_PLUSES = 2  # at the ends of one line
_MOST_GUESSES = 100  # at where the lost pluses were
_MOST_WORDS = 20  # in the name and time that a chat puts before a message
_RUN = re.compile(rb"[A-Za-z0-9+/]+")  # of the letters of base64
_ESCAPE = re.compile(r"\\{1,8}+(?:[nrt]|u[0-9A-Fa-f]{4})")
_ESCAPED_LETTERS = {"u002b": "+", "u002f": "/"}


def cut_off() -> Damaged:
    """Returns the refusal for a block that lacks a part."""
    return Damaged("cut-off", f"The pasted text was cut off. {ADVICE}")


def unpack_block(block: bytes, budget: Budget) -> bytes | Damaged:
    """Returns what the block holds as it stands, or the damage. What follows its zlib stream does not matter."""
    stream = zlib.decompressobj()
    try:
        data = budget.inflate(stream, from_base64(block), MAX_BYTES)
    except zlib.error:
        return Damaged("paste-changed", f"Some of the pasted text was cut off or changed. {ADVICE}")
    if len(data) > MAX_BYTES:
        return too_large()
    return data if stream.eof else cut_off()


def mend_block(block: bytes, budget: Budget) -> bytes:
    """Returns what a changed block held, or no bytes if that cannot be told."""
    if len(block) > _MOST_MENDED:
        return b""
    budget.spend(48 * len(block))
    block = _as_plain_text(block)
    return _mend_chat_splits(block, budget) or _mend_lost_pluses(block, budget)


def _as_plain_text(block: bytes) -> bytes:
    """Returns the block without the escapes of a chat's JSON export, the ligatures of a PDF, or special spaces."""
    text = unicodedata.normalize("NFKC", block.decode(errors="replace"))
    return _ESCAPE.sub(_unescape, text).encode()


def _unescape(escape: re.Match[str]) -> str:
    """Returns the + or / that a JSON escape stands for, and a line break for any other escape."""
    name = escape[0].lstrip("\\").lower()
    return _ESCAPED_LETTERS.get(name, "\n")


def _mend_lost_pluses(block: bytes, budget: Budget) -> bytes:
    """Returns what the block held if its pluses became spaces, or else no bytes.

    Some compose pages read each + of a link as a space, which is then lost at either end of a line.
    """
    guesses_by_line = []
    for line in block[:_MOST_FROM_LINK].splitlines():
        line = line.strip(b"> -").replace(b" ", b"+")
        if not line:
            continue
        guesses_by_line.append(_padded_with_pluses(line))
        if not LINE_WIDTH - _MOST_LOST_PLUSES <= len(line) <= LINE_WIDTH:  # It is the last.
            break
    for lines in islice(product(*guesses_by_line), _MOST_GUESSES):
        data = unpack_block(b"".join(lines), budget)
        if isinstance(data, bytes):
            return data
    return b""


def _padded_with_pluses(line: bytes) -> list[bytes]:
    """Returns each way to bring the line to its full width with pluses at its ends. A wider line is dropped."""
    if len(line) > LINE_WIDTH:
        return [b""]
    most_at_start = min(_MOST_LOST_PLUSES, LINE_WIDTH - len(line))
    return [(b"+" * count + line).ljust(LINE_WIDTH, b"+") for count in range(most_at_start + 1)]


def _mend_chat_splits(block: bytes, budget: Budget) -> bytes:
    """Returns what the block held if a chat split it into several messages, or else no bytes.

    A chat splits a long message, perhaps within a line, and a copy has names and times between the parts.
    Every chat and language writes those differently, so this goes by what is ours: lines of a known width.
    """
    full_lines, leftover_runs = _full_lines(block)
    stream = zlib.decompressobj()
    try:
        start = budget.inflate(stream, from_base64(full_lines), MAX_BYTES)
    except zlib.error:
        return b""
    for ending in _possible_endings(leftover_runs):
        with suppress(zlib.error):
            trial = stream.copy()
            end = budget.inflate(trial, from_base64(ending), MAX_BYTES)
            if trial.eof:
                return start + end
    return b""


def _full_lines(block: bytes) -> tuple[bytes, list[bytes]]:
    """Returns the block's lines of full width, joined, and the runs of letters that come after the last of them."""
    lines: list[bytes] = []
    other_runs: list[bytes] = []
    for run in _RUN.findall(block):
        if len(run) % LINE_WIDTH == 0:
            lines += [_rejoined_line(other_runs), run]
            other_runs = []
        else:
            other_runs.append(run)
    return b"".join(lines), other_runs


def _possible_endings(runs: list[bytes]) -> list[bytes]:
    """Returns each guess at the end of a block, from the runs of letters after its last full line.

    The last line has no known width, so any run may be it. It may be split, and so may the line before it.
    """
    last_pieces = [b"", *runs[-_MOST_WORDS:], *runs[:_MOST_WORDS]]
    earlier_pieces = [b"", *runs[:1], _rejoined_line(runs), _rejoined_line(runs[:-1])]
    return list(dict.fromkeys(earlier + last for earlier in earlier_pieces for last in last_pieces))


def _rejoined_line(runs: list[bytes]) -> bytes:
    """Returns the full line that the longest run makes with another, or no bytes if none fits it.

    A name or a time stands between the two pieces, so of several runs that fit, the farthest wins.
    """
    if not runs:
        return b""
    longest = max(runs, key=len)
    longest_index = runs.index(longest)
    missing = LINE_WIDTH - len(longest)
    fitting = [index for index, run in enumerate(runs) if index != longest_index and len(run) == missing]
    if not fitting:
        return b""
    farthest_index = max(fitting, key=lambda index: abs(index - longest_index))
    if farthest_index < longest_index:
        return runs[farthest_index] + longest
    return longest + runs[farthest_index]
