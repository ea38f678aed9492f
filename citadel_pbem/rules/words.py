"""These helpers make parts of sentences, and make text that somebody else wrote safe to show."""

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
_RIGHT_TO_LEFT_CLASSES = ("R", "AL", "AN")
_LEFT_TO_RIGHT_MARK = "\u200e"
_DOUBLE_QUOTES = '“”„‟"＂❝❞〝〞″ˮ'
_COMMENT_WIDTH = 70


def spelled(number: int) -> str:
    """Returns a number from one to twenty as a word, and any other in digits."""
    return _NUMBER_WORDS.split()[number] if 0 < number <= 20 else str(number)


def counted(number: int, noun: str, plural: str = "") -> str:
    """Returns a number with its noun, such as "1 step" or "2 steps". `plural` is for a noun that takes more than -s."""
    if number == 1:
        return f"{number} {noun}"
    return f"{number} {plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 8) -> str:
    """Joins items as "a, b and c". A list of more than `most` ends as "a, b and 2 more"."""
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
    """Returns the text as one line that cannot hide anything, or reorder the text around it."""
    one_line = _single_spaced(text.translate(_BLANKS_TO_SPACES))
    visible = "".join(
        char for char in one_line if unicodedata.category(char) not in _UNSEEN_CATEGORIES or char in _JOINERS
    )
    visible = _single_spaced(visible)
    if any(unicodedata.bidirectional(char) in _RIGHT_TO_LEFT_CLASSES for char in visible):
        return _LEFT_TO_RIGHT_MARK + visible + _LEFT_TO_RIGHT_MARK
    return visible


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def quoted(name: str) -> str:
    """Returns a name, made plain, in quotation marks that it cannot close by itself."""
    inside = "".join("'" if char in _DOUBLE_QUOTES else char for char in plain(name))
    return f"“{inside}”"


def comment_lines(comment: str) -> list[str]:
    """Returns a comment as lines short enough not to wrap, each marked, so that none passes for the program's own."""
    lines = []
    for paragraph in comment.strip().splitlines():
        wrapped = textwrap.wrap(plain(paragraph), _COMMENT_WIDTH) or [""]
        lines += ["| " + plain(line) for line in wrapped]
    return lines
