"""Recovering JSON and files from running text, where they may be quoted, wrapped, or turned into HTML."""

import binascii
import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import msgspec

from .budget import Budget, over_budget

MOST_COPIED = 2 * 2**20  # bytes of JSON, or of an email's source, that are mended as a copy
_MOST_MATCHES = 200_000  # Each clean-up costs time for every match, so text with more is left as it is.

_JSON_START = re.compile(r'(?<![^\s>:`])\{[\s>|]{0,200}+["“](?:format|version|turns|game)["”]')
_HEX_FIELD = re.compile(r'"(?:signature|sealed|lock|key|salt|commit|previous|secret|audit|game)"\s*+:\s*+"[0-9a-f ]++"')
_FLOWED_BREAK = re.compile(r" \r?\n>*+ ?")
_UUENCODED_LINE = re.compile(rb"(?:> ?){0,20}([!-M][ -`]{0,70})\r?\n")


def is_markup(text: bytes) -> bool:
    return bool(re.search(rb"(?i)<(?:html|body|div|p|br|pre|span|font|table|blockquote|w:p)[\s>/]", text[:100_000]))


def plain_words(text: bytes) -> bytes:
    """The text without the markup of HTML or rich text, and with `>` where a quote has initials, as in `AB>`.

    An HTML parser will not do: Python's takes minutes over a few thousand unclosed tags, which anyone can email.
    """
    if text.startswith(b"{\\rtf") and text.count(b"\\") < _MOST_MATCHES:
        text = re.sub(rb"\\([{}\\])|\\'[0-9a-f]{2}|\\[a-z]+-?[0-9]* ?|\\", rb"\1", text)
    elif is_markup(text) and text.count(b"<") + text.count(b"&") < _MOST_MATCHES and len(text) < 2**24:
        text = re.sub(rb"(?i)</?(?:div|p|br|pre|tr|li|blockquote|w:p|w:br)\b[^<>]{0,2000}+>", b"\n", text)
        text = re.sub(rb"<[/!?]?[A-Za-z][^<>]{0,2000}+>", b"", text)
        text = re.sub(rb"&#[0-9]{9}", b"", text)  # No character has such a number, and int() refuses a very long one.
        text = html.unescape(text.decode(errors="replace")).encode(errors="replace")
    if b">" in text and text.count(b"\n") < _MOST_MATCHES:
        text = re.sub(rb"(?m)^[ >]{0,20}+[A-Za-z]{1,4}>", b">", text)
    return text


def email_source_in(text: bytes) -> bytes:
    """The source of a multipart email that the text shows, from its Content-Type on, with any quoting taken off."""
    if b"ultipart/" not in text or text.count(b"\n") >= _MOST_MATCHES:
        return b""
    header = re.search(rb"(?mi)^(?P<quoting>(?:> ?){0,9})Content-Type: *multipart/", text)
    if not header:
        return b""
    source = text[header.start() :]
    return re.sub(rb"(?m)^(?:> ?)++", b"", source) if header["quoting"] else source


def with_headers_mended(email: bytes, budget: Budget) -> bytes:
    """A parser stops at the first line that is no header, and a copy of an email's source may have lost its indents."""

    def indented(paragraph: re.Match[bytes]) -> bytes:
        budget.spend(500)
        if not re.search(rb"(?im)^content-t", paragraph[0]):  # It is only text, such as the top of a pasted email.
            return paragraph[0]
        return re.sub(rb"\n(?![ \t]|[!-9;-~]++:|--|\Z)(?:\xc2?\xa0)*+", b"\n ", paragraph[0])

    budget.spend(2 * len(email))
    return re.sub(rb"(?m)^[!-9;-~]++:.*+\n(?:[^\r\n].*+\n)*+", indented, email)


def uuencoded_files(text: bytes, budget: Budget) -> Iterator[tuple[str, bytes]]:
    for start in re.finditer(rb"begin [0-7]{3,4} ([^\r\n]++)\r?\n?", text):
        budget.count_part()
        offset = start.end()
        content = bytearray()
        while line := _UUENCODED_LINE.match(text, offset):
            budget.spend(300)
            byte_count = line[1][0] - ord(" ")  # The first letter gives it. Then four letters hold three bytes.
            content += binascii.a2b_uu(line[1][: 1 + (byte_count * 4 + 2) // 3])  # Some programs add to a line.
            offset = line.end()
        if content:
            yield start[1][:300].decode(errors="replace"), bytes(content)


def pasted_json_in(data: bytes, budget: Budget) -> Iterator[list[bytes]]:
    """For each different turn that was pasted as JSON, the bytes that it may have had. Its signatures will choose."""
    first_mention = data.find(b"citadel-pbem")
    if first_mention < 0:
        return
    budget.spend(16 * min(len(data), MOST_COPIED))
    offset = max(0, first_mention - MOST_COPIED // 2)
    text = data[offset : offset + MOST_COPIED].decode(errors="replace")
    if text.count("\n") > _MOST_MATCHES:
        return
    starts = [start.start() for start in _JSON_START.finditer(text)]
    if len(starts) > 5000:
        raise over_budget()
    seen = set()
    for start, end in pairwise([*starts, len(text)]):
        pasted = text[start:end]
        unquoted = _without_quoting(pasted)
        if "citadel-pbem" in pasted and unquoted not in seen:
            seen.add(unquoted)
            budget.count_part()
            yield _readings(pasted, unquoted)


def _readings(pasted: str, unquoted: str) -> list[bytes]:
    if '"format"' not in unquoted:  # Autocorrection may have curled the quotation marks.
        unquoted = unquoted.replace("“", '"').replace("”", '"')
    if _leading_object(unquoted):
        objects = [_leading_object(text, must_stand_alone=True) for text in (pasted, unquoted)]
    else:
        joined_by_spaces = " ".join(line.strip(" \t") for line in unquoted.split("\n"))
        unwrapped = [
            # It was wrapped at spaces, with long runs of hex broken too.
            _HEX_FIELD.sub(lambda field: field[0].replace(" ", ""), joined_by_spaces),
            # It was wrapped anywhere.
            unquoted.replace("\n", ""),
            # It was format=flowed, which marks each break with a space that is its own (DelSp) or the text's.
            _without_quoting(_FLOWED_BREAK.sub("", pasted)),
            _without_quoting(_FLOWED_BREAK.sub(" ", pasted)),
        ]
        objects = [_leading_object(text) for text in dict.fromkeys(unwrapped)]
    readings = {}  # Those that differ only in white space between the tokens are one.
    for json_object in filter(None, objects):
        for reading in [json_object, *without_added_links(json_object)]:
            readings[compact_json(reading) or reading] = reading
    return list(readings.values()) or [unquoted.encode()]


def without_added_links(data: bytes) -> list[bytes]:
    """Outlook writes `<mailto:…>` after an address, and the like after a link, even inside a signed string."""
    if len(data) > MOST_COPIED or b"<" not in data:
        return []
    schemes = (b"mailto:", b"mailto:|https?://|tel:")
    return [re.sub(rb' ?<(?:%b)[^<>\s"]{1,2000}+>' % scheme, b"", data) for scheme in schemes]


def compact_json(data: bytes) -> bytes | None:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        return msgspec.json.format(data, indent=-1)
    return None


def _without_quoting(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*+(?:[>|][ \t]*+)++", "", text.replace("\xa0", " ").replace("\r", ""))


def _leading_object(text: str, must_stand_alone: bool = False) -> bytes:
    """With `must_stand_alone`, only white space or a chat's backtick may touch its closing brace."""
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return b""
    if must_stand_alone and text[end : end + 1].strip() not in ("", "`"):
        return b""
    return text[:end].encode()
