"""This module reads text and JSON as editors really save them."""

import codecs
import json
import re
from typing import Any, TypeVar

import msgspec

from ..chain.form import form_fault
from ..errors import Refusal
from ..rules.words import quoted

T = TypeVar("T")
MAX_TYPED = 256 * 1024  # bytes
DEFAULT_CHARSET = "cp1252"  # for text that is not Unicode and does not say what it is

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Both patterns match whole strings too, so that nothing inside a string is taken for something to mend.
_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\n]|\\.)*+"?)"""
    r"""|[“„](?P<curly>[^“”"\n]*+)[”“"]?"""
    r"""|(?P<comment>//[^\n]*+|/\*.*?(?:\*/|\Z))"""
    r"""|(?P<space>[\u00a0\u200b\u202f\ufeff\x1a])""",
    re.DOTALL,
)
_TRAILING_COMMA = re.compile(r"""(?P<string>"(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[\]}])""")
_KEYS_THAT_KEEP_CASE = ("name", "rows", "levels")


def as_utf8(data: bytes, charset: str = DEFAULT_CHARSET) -> bytes:
    """Returns the text as UTF-8, whatever its encoding. `charset` is used only for bytes that are not Unicode."""
    encoding = _wide_encoding(data)
    if not encoding and _is_utf8(data):
        return data
    return data.decode(encoding or charset, "replace").encode(errors="replace")


def _wide_encoding(data: bytes) -> str | None:
    """Returns the name of the data's encoding if that is UTF-16 or UTF-32, or else None."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) < 4:
        return None
    # With no mark, UTF-16 shows in the zero byte that each ASCII letter has on one side.
    zeros_first = data[0] == data[2] == 0
    zeros_second = data[1] == data[3] == 0
    if zeros_first == zeros_second:
        return None
    return "utf-16-be" if data[0] == 0 else "utf-16-le"


def _is_utf8(data: bytes) -> bool:
    if data.isascii():  # This spares a copy of a large file.
        return True
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def typed_text(data: bytes, what: str) -> str:
    """Returns the text of a typed file, with plain line ends, and without a byte order mark or a chat's code fence.

    Raises `Refusal` if the file is too large, empty or not plain text. The message calls it `what`, such as "a map".
    """
    if len(data) > MAX_TYPED:
        raise Refusal("unreadable", f"That file is far too large to be {what}. Check which file you chose.")
    text = as_utf8(data).decode().lstrip("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "```" in text:  # Copied from a chat.
        text = re.sub(r"(?m)^```\w*$", "", text)
    if not text.strip():
        raise Refusal("unreadable", f"That file is empty, and should hold {what}.")
    if text.startswith(("{\\rtf", "PK\x03\x04")):
        raise Refusal("unreadable", "That is a word processor's file. Save it as plain text, and try again.")
    return text


def read_typed_json(data: bytes, shape: type[T], what: str) -> T:
    """Reads a typed JSON file as a `shape`, or raises a `Refusal` that says why it cannot be `what`.

    It forgives comments, trailing commas, curly quotes, and squares or units in lower case.
    """
    text = _as_strict_json(typed_text(data, what))
    try:
        value = json.loads(text, object_pairs_hook=_tidy_object, parse_float=_int_if_whole)
        if isinstance(value, dict) and "format" in value:
            raise Refusal("unreadable", f"That is a turn file or a backup, not {what}. Choose another file.")
        return msgspec.json.decode(msgspec.json.encode(value), type=shape)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at').lower()} at line {error.lineno}, column {error.colno}"
    except (ValueError, msgspec.DecodeError, RecursionError, OverflowError) as error:
        fault = form_fault(str(error))
    raise Refusal("unreadable", f"That file cannot be read as {what}: {fault}. Mend it, and try again.")


def _as_strict_json(text: str) -> str:
    """Returns the text with straight quotes, and without comments, special spaces or trailing commas."""
    text = _TOKEN.sub(_strict_token, text)
    return _TRAILING_COMMA.sub(lambda token: token["string"] or "", text)


def _strict_token(token: re.Match[str]) -> str:
    """Returns what strict JSON has in place of a string, a string in curly quotes, a comment or a special space."""
    if token["string"]:
        return token["string"]
    if token["curly"] is not None:
        return f'"{token["curly"]}"'
    line_breaks = "\n" * token[0].count("\n")  # They stay, so that a later fault has the right line number.
    return " " + line_breaks


def _tidy_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Returns a JSON object with its squares and units in capitals, and without "$schema". No key may be repeated."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise Refusal("unreadable", f"The key {quoted(key[:40])} is there twice. Keep just one.")
        if key != "$schema":
            fields[key] = value if key in _KEYS_THAT_KEEP_CASE else _in_capitals(value)
    return fields


def _in_capitals(value: Any) -> Any:
    """Returns a string, or each string in a list, trimmed and in capitals. Any other value comes back as it is."""
    if isinstance(value, list):
        return [_in_capitals(item) for item in value]
    return value.strip().upper() if isinstance(value, str) else value


def _int_if_whole(text: str) -> float:
    """Reads a JSON number that has a point or an exponent, so that 40.0 counts as 40."""
    number = float(text)
    return int(number) if number.is_integer() else number
