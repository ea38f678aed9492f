"""A turn file or a short turn as text for pasting: zlib, then base64, between two marker lines."""

import binascii
import zlib

WIDTH = 64

_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_NOT_BASE64 = bytes(set(range(256)) - set(_ALPHABET))


def write_paste(data: bytes, number: int) -> str:
    text = binascii.b2a_base64(zlib.compress(data, 9), newline=False).decode().rstrip("=")
    lines = [text[start : start + WIDTH] for start in range(0, len(text), WIDTH)]
    # Each turn's last line is its own, since Gmail folds away an ending that a thread repeats.
    last = f"-----END CITADEL TURN {number} {zlib.crc32(data) & 0xFFFF:04x}-----"
    return "\n".join([f"-----BEGIN CITADEL TURN {number}-----", *lines, last, ""])


def only_base64(text: bytes) -> bytes:
    return text.translate(None, _NOT_BASE64)


def from_base64(text: bytes) -> bytes:
    """Skips whatever is not base64, and reads as far as it goes."""
    text = only_base64(text)
    if len(text) % 4 == 1:
        text = text[:-1]
    return binascii.a2b_base64(text + b"==")
