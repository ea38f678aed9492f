"""Parts of sentences, and making text that somebody else wrote safe to show."""

import textwrap
import unicodedata
from collections.abc import Iterable

_NUMBER_WORDS = (
    "no one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_UNSEEN_CATEGORIES = ("Cc", "Cf", "Cs")  # control characters, format characters and surrogates
_JOINERS = "\u200c\u200d"  # Persian and Indic names need these, and they reorder nothing.
# These look blank, and would push words onto a new line.
_BLANKS_TO_SPACES = dict.fromkeys([0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0], " ")
_LEFT_TO_RIGHT_MARK = "\u200e"
_DOUBLE_QUOTES = '“”„‟"＂❝❞〝〞″ˮ'


def spelled(number: int) -> str:
    return _NUMBER_WORDS.split()[number] if 0 < number <= 20 else str(number)


def counted(number: int, noun: str, plural: str = "") -> str:
    """Such as "1 step" or "2 steps". `plural` is for a noun that takes more than -s."""
    if number == 1:
        return f"{number} {noun}"
    return f"{number} {plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 8) -> str:
    """Join as "a, b and c". A list of more than `most` ends as "a, b and 2 more"."""
    words = list(items)
    if not words:
        return ""
    if len(words) > most:
        left_out = len(words) - most + 1
        words = [*words[: most - 1], f"{left_out} more"]
    all_but_last = ", ".join(words[:-1])
    last = words[-1]
    if all_but_last and last:
        return f"{all_but_last} and {last}"
    return all_but_last or last


def plain(text: str) -> str:
    """The text as one line that cannot hide anything, or reorder the text around it."""
    one_line = " ".join(text.translate(_BLANKS_TO_SPACES).split())
    visible = "".join(
        char for char in one_line if unicodedata.category(char) not in _UNSEEN_CATEGORIES or char in _JOINERS
    )
    visible = " ".join(visible.split())
    if any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in visible):  # right to left
        return _LEFT_TO_RIGHT_MARK + visible + _LEFT_TO_RIGHT_MARK
    return visible


def quoted(name: str) -> str:
    """A name, made plain, in quotation marks that it cannot close by itself."""
    inside = "".join("'" if char in _DOUBLE_QUOTES else char for char in plain(name))
    return f"“{inside}”"


def comment_lines(comment: str) -> list[str]:
    """Lines short enough not to wrap, each marked, so that none passes for the program's own."""
    lines = []
    for paragraph in comment.strip().splitlines():
        wrapped = textwrap.wrap(plain(paragraph), width=70) or [""]
        lines += ["| " + plain(line) for line in wrapped]
    return lines
