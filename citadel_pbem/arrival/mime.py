"""Taking an email apart.

The standard library reads the headers. Bodies are split here, as whole blocks of bytes: its parser
goes line by line, and would need minutes for some emails that are within our size limit.
"""

import binascii
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..chain.paste import from_base64
from .budget import Budget

if TYPE_CHECKING:
    from email.message import Message

_BLANK_LINE = re.compile(rb"(?:\A|\n)\r?\n")
_WANTED = re.compile(rb"(?im)^(?:content-(?:type|disposition|transfer-encoding)|message-id):.*(?:\n[ \t].*){0,20}")
_UUENCODED = re.compile(rb"begin [0-7]{3,4} ([^\r\n]++)\r?\n?")
_UUENCODED_LINE = re.compile(rb"(?:> ?){0,20}([!-M][ -`]{0,70})\r?\n")
_MOST_HEADER_BYTES = 256 * 1024
_CHARSETS = re.compile(r"utf-?(8|16(-?[bl]e)?)|(iso-?8859-|windows-|cp)[0-9]+|koi8-.|shift.jis|euc-..|gb.*|big5")


class Part(NamedTuple):
    headers: "Message"
    body: memoryview  # Nothing is copied until a part is decoded.

    @classmethod
    def of(cls, data: bytes | memoryview) -> "Part":
        from email.parser import BytesHeaderParser  # Slow to load, and a plain turn file has no need of it.

        view, start = memoryview(data), bytes(data[:_MOST_HEADER_BYTES])
        gap = _BLANK_LINE.search(start)
        wanted = b"\n".join(line[:1000] for line in _WANTED.findall(start[: gap.start()] if gap else start)[:8])
        return cls(BytesHeaderParser().parsebytes(wanted), view[gap.end() if gap else len(view) :])

    def parameter(self, name: str, header: str = "content-type") -> str:
        try:
            value = self.headers.get_param(name, "", header)
        except Exception:  # Malformed RFC 2231 continuations raise errors of several kinds.
            return ""
        return value[2] if isinstance(value, tuple) else value

    @property
    def file_name(self) -> str:
        return self.parameter("filename", "content-disposition") or self.parameter("name")

    @property
    def charset(self) -> str:
        name = self.parameter("charset").lower()
        try:
            return name if _CHARSETS.fullmatch(name) and b"a".decode(name, "replace") else "cp1252"
        except (LookupError, ValueError):
            return "cp1252"

    @property
    def _encoding(self) -> str:
        return str(self.headers.get("content-transfer-encoding", "")).strip().lower()

    @property
    def is_encrypted(self) -> bool:
        return self.headers.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime")

    @property
    def has_children(self) -> bool:
        if self.headers.get_content_maintype() == "multipart":
            return bool(self.parameter("boundary"))
        return self.headers.get_content_type() == "message/rfc822" and self._encoding in ("", "7bit", "8bit", "binary")

    def children(self) -> Iterator["Part"]:
        body = self.body
        if self.headers.get_content_maintype() != "multipart":
            yield Part.of(body)
            return
        boundary = re.escape(self.parameter("boundary").encode(errors="replace"))
        start = None
        # A boundary starts its line. Saying so after it, and not before, lets the search skip ahead.
        for line in re.finditer(
            b"--" + boundary + rb"(?<![^\n]--" + boundary + rb")(--)?[ \t\r]{0,200}+(?:\n|\Z)", body
        ):
            if start is not None:
                # The line break before a boundary belongs to it (RFC 2046, 5.1.1).
                end = line.start() - 1 - (body[line.start() - 2] == ord("\r"))
                yield Part.of(body[start:end])
            if line[1]:
                return
            start = line.end()
        if start is not None:  # The email was cut off.
            yield Part.of(body[start:])

    def content(self) -> bytes:
        if self._encoding == "quoted-printable":
            return binascii.a2b_qp(self.body)
        body = bytes(self.body)
        if self._encoding == "base64":
            return from_base64(body.partition(b"=")[0])
        return body  # What is uuencoded says so itself, and is found in any text.


def uuencoded_in(text: bytes, budget: Budget) -> Iterator[tuple[str, bytes]]:
    """Each file, with its name, as far as it can be read."""
    for start in _UUENCODED.finditer(text):
        budget.part()
        at, content = start.end(), bytearray()
        while line := _UUENCODED_LINE.match(text, at):
            budget.spend(300)
            letters = (line[1][0] - ord(" ")) * 4 + 2
            content += binascii.a2b_uu(line[1][: 1 + letters // 3])  # Some programs add to the end of a line.
            at = line.end()
        if content:
            yield start[1][:300].decode(errors="replace"), bytes(content)
