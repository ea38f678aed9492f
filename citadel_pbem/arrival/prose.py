"""Turn files inside running text: pasted, quoted, wrapped, or turned into HTML."""

import json
import re
from collections.abc import Iterator

import msgspec

from .budget import too_much

# Each clean-up costs time for every match, so text with more than this many is left as it is.
_MOST_MATCHES = 200_000
_MOST_STARTS = 5000
MOST_PASTED_JSON = 2 * 1024 * 1024

_MARKUP = re.compile(rb"<(?:html|body|div|p|br|pre|span|font|table|blockquote|w:p)[\s>/]", re.IGNORECASE)
_BREAK = re.compile(rb"</?(?:div|p|br|pre|tr|li|blockquote|w:p|w:br)\b[^<>]{0,2000}+>", re.IGNORECASE)
_TAG = re.compile(rb"<[/!?]?[A-Za-z][^<>]{0,2000}+>")
_RTF_WORD = re.compile(rb"\\([{}\\])|\\'[0-9a-f]{2}|\\[a-z]+-?[0-9]* ?|\\")
_INITIALS = re.compile(rb"(?m)^[ >]{0,20}+[A-Za-z]{1,4}>")
_MULTIPART = re.compile(rb"(?mi)^((?:> ?){0,9})Content-Type: *multipart/")
_QUOTING = re.compile(r"(?m)^[ \t]*+(?:[>|][ \t]*+)++")
_START = re.compile(r'(?<![^\s>:`])\{[\s>|]{0,200}+["“](?:format|version|turns|game)["”]')
_FLOWED = re.compile(r" \r?\n>*+ ?")
_ADDED_LINKS = [
    re.compile(rb" ?<(?:%s)[^<>\s\"]{1,2000}+>" % kinds) for kinds in (b"mailto:", b"mailto:|https?://|tel:")
]
_HEX = re.compile(r'"(?:signature|sealed|lock|key|salt|commit|previous|secret|audit|game)"\s*+:\s*+"[0-9a-f ]++"')


def is_markup(text: bytes) -> bool:
    return bool(_MARKUP.search(text, 0, 100_000))


def without_markup(text: bytes) -> bytes:
    if text.startswith(b"{\\rtf") and text.count(b"\\") < _MOST_MATCHES:
        return _RTF_WORD.sub(lambda word: word[1] or b"", text)
    if is_markup(text) and text.count(b"<") + text.count(b"&") < _MOST_MATCHES and len(text) < 2**24:
        import html

        bare = _TAG.sub(b"", _BREAK.sub(b"\n", text)).decode(errors="replace")
        return html.unescape(re.sub(r"&#[0-9]{9}", "", bare)).encode(errors="replace")
    return text


def without_initials(text: bytes) -> bytes:
    """Some mail programs quote with the writer's initials, as in `AB> `."""
    return _INITIALS.sub(b">", text) if b">" in text and text.count(b"\n") < _MOST_MATCHES else text


def email_source_in(text: bytes) -> bytes:
    """The source of an email that was shown as text, perhaps quoted, from its first Content-Type on."""
    header = _MULTIPART.search(text) if b"ultipart/" in text and text.count(b"\n") < _MOST_MATCHES else None
    if not header:
        return b""
    source = text[header.start() :]
    return re.sub(rb"(?m)^(?:> ?)++", b"", source) if header[1] else source


def json_in(data: bytes) -> Iterator[list[bytes]]:
    """Each turn that was pasted as JSON, in all the ways that it might be read. The signatures choose."""
    first = data.find(b"citadel-pbem")
    if first < 0:
        return
    text = data[max(0, first - MOST_PASTED_JSON // 2) :][:MOST_PASTED_JSON].decode(errors="replace")
    if text.count("\n") > _MOST_MATCHES:
        return
    starts = [start.start() for start in _START.finditer(text)]
    if len(starts) > _MOST_STARTS:
        raise too_much()
    seen = set()
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        raw = text[start:end]
        unquoted = _unquoted(raw)
        if "citadel-pbem" not in raw or unquoted in seen:
            continue
        seen.add(unquoted)
        if '"format"' not in unquoted:
            unquoted = unquoted.replace("“", '"').replace("”", '"')
        unwrapped = " ".join(line.strip(" \t") for line in unquoted.split("\n"))
        if _object_in(unquoted, alone=False):
            readings = [_object_in(raw, alone=True), _object_in(unquoted, alone=True)]
        else:
            # Wrapped at spaces, with long runs of hex broken too; or wrapped anywhere.
            mended = [_HEX.sub(lambda value: value[0].replace(" ", ""), unwrapped), unquoted.replace("\n", "")]
            # Or as format=flowed, which marks each break with a space that is its own (DelSp) or the text's.
            mended += [_unquoted(_FLOWED.sub(space, raw)) for space in ("", " ")]
            readings = [_object_in(text, alone=False) for text in dict.fromkeys(mended)]
        found = [unlinked for reading in readings if reading for unlinked in [reading, *without_links(reading)]]
        # Readings that differ only in white space between the tokens are one.
        yield list({_compact(reading): reading for reading in found}.values()) or [unquoted.encode()]


def without_links(data: bytes) -> list[bytes]:
    """Outlook writes `<mailto:…>` after an address, and the like after a link, even inside a signed string."""
    if not 0 < data.count(b"<") < _MOST_MATCHES:
        return []
    return [links.sub(b"", data) for links in _ADDED_LINKS]


def _unquoted(text: str) -> str:
    return _QUOTING.sub("", text.replace("\xa0", " ").replace("\r", ""))


def _compact(data: bytes) -> bytes:
    try:
        return msgspec.json.format(data, indent=-1)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return data


def _object_in(text: str, alone: bool) -> bytes:
    """The JSON object at the start. With `alone`, nothing may touch its closing brace."""
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return b""
    return b"" if alone and text[end : end + 1].strip().strip("`") else text[:end].encode()
