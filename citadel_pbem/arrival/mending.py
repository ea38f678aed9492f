"""Unpacking one pasted block, which may have been changed on the way. Its checksum picks the right reading."""

import re
import unicodedata
import zlib
from contextlib import suppress
from itertools import islice, product

from ..chain.form import too_large
from ..chain.paste import WIDTH, from_base64
from ..chain.turns import MAX_BYTES
from ..errors import Damaged
from .budget import Budget

ADVICE = (
    "Expand the message, and copy all of it as it was sent. "
    "If that does not help, open its attachment, or ask for the turn as a file."
)

_MOST_IN_CHAT = 2**20
_MOST_IN_LINK = 4000
_MOST_WORDS = 20  # in the name and time that a chat puts before a message
_RUN = re.compile(rb"[A-Za-z0-9+/]+")
_ESCAPE = re.compile(r"\\{1,8}+(?:[nrt]|u[0-9A-Fa-f]{4})")
_ESCAPED_LETTERS = {"u002b": "+", "u002f": "/"}


def cut_off() -> Damaged:
    return Damaged("cut-off", f"The pasted text was cut off. {ADVICE}")


def unpack(block: bytes, budget: Budget) -> bytes | Damaged:
    """The stream at the start of the block, as it stands. What follows its end does not matter."""
    stream = zlib.decompressobj()
    try:
        data = budget.inflate(stream, from_base64(block), MAX_BYTES)
    except zlib.error:
        return Damaged("paste-changed", f"Some of the pasted text was cut off or changed. {ADVICE}")
    if len(data) > MAX_BYTES:
        return too_large()
    return data if stream.eof else cut_off()


def mend(block: bytes, budget: Budget) -> bytes:
    """What a changed block held, or nothing if that cannot be told."""
    if len(block) > _MOST_IN_CHAT:
        return b""
    budget.spend(48 * len(block))
    block = _as_plain_text(block)
    return _from_chat(block, budget) or _from_link(block, budget)


def _as_plain_text(block: bytes) -> bytes:
    """Without the escapes of a chat's JSON export, the ligatures of a PDF, or special spaces."""
    text = unicodedata.normalize("NFKC", block.decode(errors="replace"))
    return _ESCAPE.sub(lambda escape: _ESCAPED_LETTERS.get(escape[0].lstrip("\\").lower(), "\n"), text).encode()


def _from_link(block: bytes, budget: Budget) -> bytes:
    """Some compose pages read each + of a link as a space, which is then lost at either end of a line."""
    ways = []
    for line in block[:_MOST_IN_LINK].splitlines():
        line = line.strip(b"> -").replace(b" ", b"+")
        if not line:
            continue
        ways.append(
            [(b"+" * lost + line).ljust(WIDTH, b"+") for lost in range(3) if lost + len(line) <= WIDTH] or [b""]
        )
        if not WIDTH - 2 <= len(line) <= WIDTH:  # It is the last.
            break
    tries = (unpack(b"".join(way), budget) for way in islice(product(*ways), 100))
    return next((data for data in tries if isinstance(data, bytes)), b"")


def _from_chat(block: bytes, budget: Budget) -> bytes:
    """A chat splits a long message, perhaps within a line, and a copy has names and times between the parts.

    Every chat and language writes those differently, so this goes by what is ours: lines of a known width.
    """
    lines: list[bytes] = []
    between: list[bytes] = []
    for run in _RUN.findall(block):
        if len(run) % WIDTH:
            between.append(run)
        else:
            lines += [_split_line(between), run]
            between = []
    stream = zlib.decompressobj()
    with suppress(zlib.error):
        start = budget.inflate(stream, from_base64(b"".join(lines)), MAX_BYTES)
        # The last line has no known width, so zlib's checksum picks it out. The line before it may be split too.
        words = [*between[-_MOST_WORDS:], *between[:_MOST_WORDS]]
        befores = [b"", *between[:1], _split_line(between), _split_line(between[:-1])]
        for last in dict.fromkeys(before + word for before in befores for word in [b"", *words]):
            with suppress(zlib.error):
                rest = stream.copy()
                end = budget.inflate(rest, from_base64(last), MAX_BYTES)
                if rest.eof:
                    return start + end
    return b""


def _split_line(runs: list[bytes]) -> bytes:
    """The two that make up one line, if any do. A name or a time stands between them, so the farthest apart win."""
    if not runs:
        return b""
    long = runs.index(max(runs, key=len))
    others = [at for at, run in enumerate(runs) if at != long and len(run) + len(runs[long]) == WIDTH]
    short = max(others, key=lambda at: abs(at - long), default=None)
    return b"" if short is None else runs[min(long, short)] + runs[max(long, short)]
