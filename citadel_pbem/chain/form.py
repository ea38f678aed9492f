"""Reading and writing the bytes of turn files and short turns. Only their form is checked here."""

import binascii
import json
import re
import zlib
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Container, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import UNSET

from ..errors import Damaged, Newer
from ..rules.words import plain
from .turns import MAX_BYTES, NEWEST_VERSION, TURN_FORMAT, ShortTurn, SignedTurn, Turn, TurnFile

T = TypeVar("T")

_MAYBE_MINUS_ZERO = re.compile(rb":\s*+-0")  # It may lie inside a string.
_NO_MINUS_OUTSIDE_STRINGS = rb'(?:[^"-]++|"[^"]*+")*+'
_LIST_OF_OVER_200_STRINGS = rb'\[(?:\s*+"(?:[^"\\]++|\\.)*+"\s*+,){200}'
_MOST_OUTER_KEYS = 100_000
_JSON_TYPES_IN_WORDS = {
    "int": "a whole number",
    "float": "a fraction",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "keys in { }",
}


def read_turns(data: bytes) -> tuple[SignedTurn, ...]:
    """Raises as `decode_file` does, and Damaged for a short turn."""
    file = decode_file(data)
    if isinstance(file, ShortTurn):
        raise Damaged("earlier-turns-missing", f"It holds only turn {file.turn.number}, without the turns before it.")
    return file.turns


def decode_file(data: bytes) -> TurnFile | ShortTurn:
    """Raises Damaged or Newer."""
    if len(data) > MAX_BYTES:
        raise too_large()
    data = data.removeprefix(BOM_UTF8)
    try:
        file: TurnFile | ShortTurn = _decode(data, TurnFile)
    except Damaged:
        keys = _checked_outer_keys(data)
        if "turns" in keys or "turn" not in keys:
            raise
        file = _decode(data, ShortTurn)

    # The decoder hides two faults: it keeps the last of two equal keys, and reads -0 as 0.
    original = _without_escaped_quotes(data)
    written_again = _without_escaped_quotes(msgspec.json.encode(file))
    if original.count(b'"') != written_again.count(b'"'):  # A dropped key is a dropped string.
        raise Damaged("repeated-key", "An object in it has the same key twice.")
    if _MAYBE_MINUS_ZERO.search(original) and not re.fullmatch(_NO_MINUS_OUTSIDE_STRINGS, original):
        raise Damaged("wrong-form", "A number in it has a minus sign.")

    if isinstance(file, TurnFile):
        for number, signed in enumerate(file.turns, 1):
            check_version(signed.turn, file.version, number)
    return file


def check_version(turn: Turn, version: int, number: int) -> None:
    """Raise Damaged, naming turn `number`, if the turn has the form of another version."""
    if turn.terms and turn.terms.version != version:
        raise _wrong_form(f"its terms are those of version {turn.terms.version}, not {version}", number)
    if version == 1 and turn.wake is not UNSET:
        raise _wrong_form("version 1 has no waking", number)


def too_large() -> Damaged:
    return Damaged("too-large", "It is larger than 20 MiB, which no turn file is.")


def _wrong_form(fault: str, turn_number: int | None = None) -> Damaged:
    subject = f"Turn {turn_number}" if turn_number else "It"
    return Damaged("wrong-form", f"{subject} does not have the right form ({fault}).", turn_number)


def _decode(data: bytes, shape: type[T]) -> T:
    # The decoder would build a list of millions before it looked at the length.
    if len(data) > 2**20 and re.search(_LIST_OF_OVER_200_STRINGS, data):
        raise _wrong_form("a list has more than 200 items")
    try:
        return msgspec.json.decode(data, type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        in_turn = re.search(r" - at `\$\.turns\[(\d+)\][^`]*`$", str(error)[-200:])
        raise _wrong_form(form_fault(str(error)), int(in_turn[1]) + 1 if in_turn else None) from None


def _without_escaped_quotes(data: bytes) -> bytes:
    """The JSON with only those quotation marks that start or end a string."""
    if b"\\" not in data:
        return data
    return data.replace(b"\\\\", b"").replace(b'\\"', b"")


class _Key(str):
    """The decoder does not know this type, so it reports each key to our hook, repeated ones too."""


def _checked_outer_keys(data: bytes) -> Container[str]:
    """The outermost keys that we know, in a file that did not decode. None of their values is built.

    Raises Damaged if the file is not our JSON at all, and Newer if it is of a newer version.
    """
    key_counts: Counter[str] = Counter()
    # All other keys share the name "", so that a flood of them takes no memory.
    keys = {name: _Key(name) for name in ("format", "version", "turns", "turn", "")}

    def count_key(_: type, key: str) -> _Key:
        name = key if key in keys else ""
        key_counts[name] += 1
        if key_counts.total() > _MOST_OUTER_KEYS:
            raise RecursionError  # It stops the decoder, and is reported as nesting that is too deep would be.
        return keys[name]

    try:
        data.decode()  # The decoder does not check the UTF-8 of values that it skips.
        # A lone surrogate is still JSON, so it must not hide a newer version.
        without_surrogates = data.replace(b"\\ud", b"\\u0").replace(b"\\uD", b"\\u0")
        values = msgspec.json.decode(without_surrogates, type=dict[_Key, msgspec.Raw], dec_hook=count_key)
    except msgspec.ValidationError:  # The outermost value is not an object.
        values = {}
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        if "truncated" in str(error):
            raise Damaged("cut-off", "It stops before its end.") from None
        raise Damaged("not-json", "It is not well-formed JSON.") from None

    raw_format = bytes(values.get(keys["format"], b""))
    if not raw_format.startswith(b'"') or msgspec.json.decode(raw_format) != TURN_FORMAT:
        raise Damaged("not-a-turn-file", "It is JSON, but not a Citadel turn file.")
    # The version is compared as text, since it may have more digits than `int` accepts.
    version = bytes(values.get(keys["version"], b""))
    versions_so_far = [b"%d" % number for number in range(NEWEST_VERSION + 1)]
    has_each_once = key_counts["format"] == 1 and key_counts["version"] == 1
    if has_each_once and version.isdigit() and version not in versions_so_far:
        raise Newer("This game")
    return key_counts


def form_fault(error: str) -> str:
    """The decoder's error in plain words, short and safe to show. The error itself can quote the file."""
    if " - at " not in error:
        return plain(_complaint_in_words(error)[:100])
    complaint, _, path = error.rpartition(" - at ")
    # `$.turns[1].turn` becomes "turns > item 2 > turn".
    dotted = re.sub(r"\[(\d+)\]", lambda index: f".item {int(index[1]) + 1}", path[:80].strip("`$."))
    place = dotted.replace(".", " > ")
    return plain(f"{_complaint_in_words(complaint)[:100]}, at {place}")


def _complaint_in_words(complaint: str) -> str:
    if wrong_type := re.fullmatch(r"Expected `([\w |]+)`, got `(\w+)`", complaint):
        wanted = " or ".join(_JSON_TYPES_IN_WORDS.get(name, name) for name in wrong_type[1].split(" | "))
        found = _JSON_TYPES_IN_WORDS.get(wrong_type[2], wrong_type[2])
        return f"{found} in place of {wanted}"
    if missing := re.fullmatch(r"Object missing required field (`\w+`)", complaint):
        return f"the key {missing[1]} is missing"
    if " matching regex " in complaint:
        return "a value with characters that do not belong there"
    if "surrogate" in complaint:
        return "half of a character"
    if complaint.startswith("Invalid enum value"):
        return "a value that is not allowed"
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", complaint, re.DOTALL):
        is_safe_to_quote = re.fullmatch(r"[\w-]{1,30}", unknown[1])
        return f"the unknown key `{unknown[1]}`" if is_safe_to_quote else "an unknown key"
    if complaint.startswith("JSON"):
        return complaint
    return complaint[:1].lower() + complaint[1:]


LINE_WIDTH = 64  # of a line of base64
_LONGEST_ON_ONE_LINE = 100  # bytes of compact JSON
_BASE64_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_NOT_BASE64 = bytes(set(range(256)) - set(_BASE64_ALPHABET))


def write_turns(turns: Sequence[SignedTurn]) -> bytes:
    return readable_json(TurnFile.of(turns))


def write_short_turn(game_id: str, signed: SignedTurn) -> bytes:
    return readable_json(ShortTurn("citadel-pbem", 2, game_id, signed.turn, signed.signature))


def readable_json(value: object) -> bytes:
    """Indented JSON in pure ASCII, with whatever is short enough on one line."""
    return (_lay_out(msgspec.to_builtins(value), "") + "\n").encode()


def _lay_out(value: Any, indent: str) -> str:
    """`indent` is that of the value's closing bracket."""
    if not isinstance(value, dict | list | tuple) or len(msgspec.json.encode(value)) <= _LONGEST_ON_ONE_LINE:
        return json.dumps(value)
    inner_indent = indent + " "
    if isinstance(value, dict):
        lines = [f"{inner_indent}{json.dumps(key)}: {_lay_out(item, inner_indent)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + "\n" + indent + "}"
    lines = [inner_indent + _lay_out(item, inner_indent) for item in value]
    return "[\n" + ",\n".join(lines) + "\n" + indent + "]"


def write_paste(data: bytes, number: int) -> str:
    """A turn file or a short turn as text. `number` is that of its newest turn."""
    compressed = zlib.compress(data, 9)
    text = binascii.b2a_base64(compressed, newline=False).decode().rstrip("=")
    lines = [text[start : start + LINE_WIDTH] for start in range(0, len(text), LINE_WIDTH)]
    first_line = f"-----BEGIN CITADEL TURN {number}-----"
    # Each turn's last line is its own, since Gmail folds away an ending that a thread repeats.
    last_line = f"-----END CITADEL TURN {number} {zlib.crc32(data) & 0xFFFF:04x}-----"
    return "\n".join([first_line, *lines, last_line]) + "\n"


def only_base64(text: bytes) -> bytes:
    """Padding goes too."""
    return text.translate(None, _NOT_BASE64)


def from_base64(text: bytes) -> bytes:
    """Decode as far as it goes, and skip whatever is not base64."""
    text = only_base64(text)
    if len(text) % 4 == 1:  # One character holds no whole byte.
        text = text[:-1]
    return binascii.a2b_base64(text + b"==")
