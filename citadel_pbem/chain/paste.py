"""A paste is a turn file or a short turn as text: zlib, then base64, between two marker lines."""

import binascii
import zlib

LINE_WIDTH = 64  # of a line of base64

_BASE64_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_NOT_BASE64 = bytes(set(range(256)) - set(_BASE64_ALPHABET))


def write_paste(data: bytes, number: int) -> str:
    """Returns a turn file or a short turn as text for pasting. `number` is that of its newest turn."""
    compressed = zlib.compress(data, 9)
    text = binascii.b2a_base64(compressed, newline=False).decode().rstrip("=")
    lines = [text[start : start + LINE_WIDTH] for start in range(0, len(text), LINE_WIDTH)]
    first_line = f"-----BEGIN CITADEL TURN {number}-----"
    # Each turn's last line is its own, since Gmail folds away an ending that a thread repeats.
    last_line = f"-----END CITADEL TURN {number} {zlib.crc32(data) & 0xFFFF:04x}-----"
    return "\n".join([first_line, *lines, last_line]) + "\n"


def only_base64(text: bytes) -> bytes:
    """Returns the text without any character that is not in the base64 alphabet. Padding goes too."""
    return text.translate(None, _NOT_BASE64)


def from_base64(text: bytes) -> bytes:
    """Decodes base64 as far as it goes, and skips whatever is not base64."""
    text = only_base64(text)
    if len(text) % 4 == 1:  # One character holds no whole byte.
        text = text[:-1]
    return binascii.a2b_base64(text + b"==")
