"""This module recovers turn files from running text, where they may be quoted, wrapped, or turned into HTML."""

import json
import re
from collections.abc import Iterator

import msgspec

from .budget import over_budget

# Each clean-up costs time for every match, so text with more than this many is left as it is.
_MOST_MATCHES = 200_000
_MOST_HTML_BYTES = 2**24
_MOST_JSON_STARTS = 5000
MOST_PASTED_JSON = 2 * 1024 * 1024

_MARKUP = re.compile(rb"<(?:html|body|div|p|br|pre|span|font|table|blockquote|w:p)[\s>/]", re.IGNORECASE)
_LINE_BREAK_TAG = re.compile(rb"</?(?:div|p|br|pre|tr|li|blockquote|w:p|w:br)\b[^<>]{0,2000}+>", re.IGNORECASE)
_TAG = re.compile(rb"<[/!?]?[A-Za-z][^<>]{0,2000}+>")
_RTF_CONTROL = re.compile(rb"\\(?P<escaped>[{}\\])|\\'[0-9a-f]{2}|\\[a-z]+-?[0-9]* ?|\\")
_INITIALS = re.compile(rb"(?m)^[ >]{0,20}+[A-Za-z]{1,4}>")
_MULTIPART_HEADER = re.compile(rb"(?mi)^(?P<quoting>(?:> ?){0,9})Content-Type: *multipart/")
_QUOTING = re.compile(r"(?m)^[ \t]*+(?:[>|][ \t]*+)++")
_JSON_START = re.compile(r'(?<![^\s>:`])\{[\s>|]{0,200}+["“](?:format|version|turns|game)["”]')
_FLOWED_BREAK = re.compile(r" \r?\n>*+ ?")
_ADDED_MAILTO = re.compile(rb" ?<mailto:[^<>\s\"]{1,2000}+>")
_ADDED_LINK = re.compile(rb" ?<(?:mailto:|https?://|tel:)[^<>\s\"]{1,2000}+>")
_HEX_FIELD = re.compile(r'"(?:signature|sealed|lock|key|salt|commit|previous|secret|audit|game)"\s*+:\s*+"[0-9a-f ]++"')


def is_markup(text: bytes) -> bool:
    """Says whether the text has the tags of HTML or of a Word document near its start."""
    return bool(_MARKUP.search(text, 0, 100_000))


def without_markup(text: bytes) -> bytes:
    """Returns the plain words of HTML or rich text. Other text, or too much markup, comes back as it is."""
    if text.startswith(b"{\\rtf") and text.count(b"\\") < _MOST_MATCHES:
        return _RTF_CONTROL.sub(lambda control: control["escaped"] or b"", text)
    if is_markup(text) and text.count(b"<") + text.count(b"&") < _MOST_MATCHES and len(text) < _MOST_HTML_BYTES:
        return _without_html(text)
    return text


def _without_html(text: bytes) -> bytes:
    import html

    words = _TAG.sub(b"", _LINE_BREAK_TAG.sub(b"\n", text)).decode(errors="replace")
    words = re.sub(r"&#[0-9]{9}", "", words)  # No character has such a number, and int() refuses a very long one.
    return html.unescape(words).encode(errors="replace")


def without_initials(text: bytes) -> bytes:
    """Returns the text with a plain `>` wherever a mail program quoted with the writer's initials, as in `AB>`."""
    if b">" in text and text.count(b"\n") < _MOST_MATCHES:
        return _INITIALS.sub(b">", text)
    return text


def email_source_in(text: bytes) -> bytes:
    """Returns the source of a multipart email that is shown in the text, or no bytes if there is none.

    The source starts at its Content-Type, and any quoting is taken off.
    """
    if b"ultipart/" not in text or text.count(b"\n") >= _MOST_MATCHES:
        return b""
    header = _MULTIPART_HEADER.search(text)
    if not header:
        return b""
    source = text[header.start() :]
    return re.sub(rb"(?m)^(?:> ?)++", b"", source) if header["quoting"] else source


def pasted_json_in(data: bytes) -> Iterator[list[bytes]]:
    """Yields the readings of each different turn that was pasted as JSON. The signatures will choose among them."""
    seen = set()
    for pasted in _stretches_of_json(data):
        unquoted = _without_quoting(pasted)
        if "citadel-pbem" in pasted and unquoted not in seen:
            seen.add(unquoted)
            yield _readings(pasted, unquoted)


def _stretches_of_json(data: bytes) -> Iterator[str]:
    """Yields each stretch of the text that starts like a turn file, up to the start of the next.

    Only the text around the first mention of our format is searched.
    """
    first_mention = data.find(b"citadel-pbem")
    if first_mention < 0:
        return
    offset = max(0, first_mention - MOST_PASTED_JSON // 2)
    text = data[offset : offset + MOST_PASTED_JSON].decode(errors="replace")
    if text.count("\n") > _MOST_MATCHES:
        return
    starts = [start.start() for start in _JSON_START.finditer(text)]
    if len(starts) > _MOST_JSON_STARTS:
        raise over_budget()
    ends = [*starts[1:], len(text)]
    for start, end in zip(starts, ends, strict=False):
        yield text[start:end]


def _readings(pasted: str, unquoted: str) -> list[bytes]:
    """Returns each different JSON object that the pasted text may have been. If none, returns the unquoted text."""
    if '"format"' not in unquoted:  # Autocorrection may have curled the quotation marks.
        unquoted = unquoted.replace("“", '"').replace("”", '"')
    if _leading_object(unquoted):
        objects = [_leading_object(text, must_stand_alone=True) for text in (pasted, unquoted)]
    else:
        objects = [_leading_object(text) for text in _unwrapped_versions(pasted, unquoted)]
    readings = {}  # Readings that differ only in white space between the tokens are one.
    for json_object in filter(None, objects):
        for reading in [json_object, *versions_without_links(json_object)]:
            readings[_compact(reading)] = reading
    return list(readings.values()) or [unquoted.encode()]


def _unwrapped_versions(pasted: str, unquoted: str) -> list[str]:
    """Returns the different texts that come of undoing each way in which a mail program wraps long lines."""
    joined_by_spaces = " ".join(line.strip(" \t") for line in unquoted.split("\n"))
    versions = [
        # It was wrapped at spaces, with long runs of hex broken too.
        _HEX_FIELD.sub(lambda field: field[0].replace(" ", ""), joined_by_spaces),
        # It was wrapped anywhere.
        unquoted.replace("\n", ""),
        # It was format=flowed, which marks each break with a space that is its own (DelSp) or the text's.
        _without_quoting(_FLOWED_BREAK.sub("", pasted)),
        _without_quoting(_FLOWED_BREAK.sub(" ", pasted)),
    ]
    return list(dict.fromkeys(versions))


def versions_without_links(data: bytes) -> list[bytes]:
    """Returns the JSON without any `<mailto:…>`, and without any link in angle brackets, if it may have such.

    Outlook writes `<mailto:…>` after an address, and the like after a link, even inside a signed string.
    """
    if not 0 < data.count(b"<") < _MOST_MATCHES:
        return []
    return [_ADDED_MAILTO.sub(b"", data), _ADDED_LINK.sub(b"", data)]


def _without_quoting(text: str) -> str:
    """Returns the text with plain spaces and line ends, and without the `>` or `|` that starts a quoted line."""
    return _QUOTING.sub("", text.replace("\xa0", " ").replace("\r", ""))


def _compact(data: bytes) -> bytes:
    """Returns the JSON without white space between its tokens, or as it is if it cannot be read."""
    try:
        return msgspec.json.format(data, indent=-1)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return data


def _leading_object(text: str, must_stand_alone: bool = False) -> bytes:
    """Returns the JSON object at the start of the text, or no bytes if there is none.

    With `must_stand_alone`, only white space or a chat's backtick may touch its closing brace.
    """
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return b""
    next_character = text[end : end + 1].strip()
    if must_stand_alone and next_character not in ("", "`"):
        return b""
    return text[:end].encode()
