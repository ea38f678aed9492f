"""This module takes an email apart.

The standard library reads the headers. Bodies are split here, as whole blocks of bytes: its parser
goes line by line, and would need minutes for some emails that are within our size limit.
"""

import binascii
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..chain.writing import from_base64
from ..input_files.text import DEFAULT_CHARSET
from .budget import Budget

if TYPE_CHECKING:
    from email.message import Message

_MOST_HEADER_BYTES = 256 * 1024
_MOST_WANTED_HEADERS = 8
_LONGEST_HEADER = 1000  # bytes
_BLANK_LINE = re.compile(rb"(?:\A|\n)\r?\n")
_WANTED_HEADER = re.compile(
    rb"(?im)^(?:content-(?:type|disposition|transfer-encoding)|message-id):.*(?:\n[ \t].*){0,20}"
)
_UUENCODED_START = re.compile(rb"begin [0-7]{3,4} ([^\r\n]++)\r?\n?")
_UUENCODED_LINE = re.compile(rb"(?:> ?){0,20}([!-M][ -`]{0,70})\r?\n")
_CHARSETS = re.compile(r"utf-?(8|16(-?[bl]e)?)|(iso-?8859-|windows-|cp)[0-9]+|koi8-.|shift.jis|euc-..|gb.*|big5")


class Part(NamedTuple):
    """A `Part` is a whole email or one of its MIME parts, with only the headers that a search needs."""

    headers: "Message"
    body: memoryview  # Nothing is copied until a part is decoded.

    @classmethod
    def parse(cls, data: bytes | memoryview) -> "Part":
        """Splits the data at its first blank line. With no blank line, the body is empty."""
        from email.parser import BytesHeaderParser  # Slow to load, and a plain turn file has no need of it.

        head = bytes(data[:_MOST_HEADER_BYTES])
        body_offset = len(data)
        if blank_line := _BLANK_LINE.search(head):
            head = head[: blank_line.start()]
            body_offset = blank_line.end()
        wanted = _WANTED_HEADER.findall(head)[:_MOST_WANTED_HEADERS]
        headers = BytesHeaderParser().parsebytes(b"\n".join(header[:_LONGEST_HEADER] for header in wanted))
        return cls(headers, memoryview(data)[body_offset:])

    @property
    def file_name(self) -> str:
        return self._parameter("filename", "content-disposition") or self._parameter("name")

    @property
    def charset(self) -> str:
        """Returns the charset that the part names, if mail uses it and Python has it, or else the default one."""
        name = self._parameter("charset").lower()
        if _CHARSETS.fullmatch(name) and _python_decodes(name):
            return name
        return DEFAULT_CHARSET

    @property
    def is_encrypted(self) -> bool:
        return self.headers.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime")

    @property
    def has_children(self) -> bool:
        """Says whether the body is a list of parts, or an enclosed email that needs no decoding."""
        if self.headers.get_content_maintype() == "multipart":
            return bool(self._parameter("boundary"))
        is_encoded = self._transfer_encoding not in ("", "7bit", "8bit", "binary")
        return self.headers.get_content_type() == "message/rfc822" and not is_encoded

    def children(self) -> Iterator["Part"]:
        """Yields the parts directly inside a part that `has_children`."""
        body = self.body
        if self.headers.get_content_maintype() != "multipart":
            yield Part.parse(body)
            return
        start = None
        for boundary_line in self._boundary_lines():
            if start is not None:
                # The line break before a boundary belongs to it (RFC 2046, 5.1.1).
                end = boundary_line.start() - 1
                if body[end - 1] == ord("\r"):
                    end -= 1
                yield Part.parse(body[start:end])
            if boundary_line["closing"]:
                return
            start = boundary_line.end()
        if start is not None:  # The email was cut off.
            yield Part.parse(body[start:])

    def content(self) -> bytes:
        """Returns the body, with its transfer encoding undone."""
        if self._transfer_encoding == "quoted-printable":
            return binascii.a2b_qp(self.body)
        body = bytes(self.body)
        if self._transfer_encoding == "base64":
            return from_base64(body.partition(b"=")[0])
        return body  # What is uuencoded says so itself, and is found in any text.

    @property
    def _transfer_encoding(self) -> str:
        return str(self.headers.get("content-transfer-encoding", "")).strip().lower()

    def _parameter(self, name: str, header: str = "content-type") -> str:
        """Returns the value of a header's parameter, or "" if it is missing or malformed."""
        try:
            value = self.headers.get_param(name, "", header)
        except Exception:  # Malformed RFC 2231 continuations raise errors of several kinds.
            return ""
        return value[2] if isinstance(value, tuple) else value  # The tuple is a charset, a language and the value.

    def _boundary_lines(self) -> Iterator[re.Match[bytes]]:
        boundary = b"--" + re.escape(self._parameter("boundary").encode(errors="replace"))
        # A boundary starts its line. Saying so after it, and not before, lets the search skip ahead.
        starts_its_line = rb"(?<![^\n]" + boundary + rb")"
        return re.finditer(boundary + starts_its_line + rb"(?P<closing>--)?[ \t\r]{0,200}+(?:\n|\Z)", self.body)


def _python_decodes(charset: str) -> bool:
    try:
        return bool(b"a".decode(charset, "replace"))
    except (LookupError, ValueError):
        return False


def uuencoded_files(text: bytes, budget: Budget) -> Iterator[tuple[str, bytes]]:
    """Yields the name and the content of each file that is uuencoded in the text, as far as it can be read."""
    for start in _UUENCODED_START.finditer(text):
        budget.count_part()
        offset = start.end()
        content = bytearray()
        while line := _UUENCODED_LINE.match(text, offset):
            budget.spend(300)
            letters = line[1]
            byte_count = letters[0] - ord(" ")  # The first letter gives it. Then four letters hold three bytes.
            letter_count = 1 + (byte_count * 4 + 2) // 3
            content += binascii.a2b_uu(letters[:letter_count])  # Some programs add to the end of a line.
            offset = line.end()
        if content:
            name = start[1][:300].decode(errors="replace")
            yield name, bytes(content)
