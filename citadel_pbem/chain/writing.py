"""Writing our files so that a person can read them, and writing turns as text for pasting."""

import binascii
import json
import zlib
from collections.abc import Sequence
from typing import Any

import msgspec

from .turns import ShortTurn, SignedTurn, TurnFile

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
