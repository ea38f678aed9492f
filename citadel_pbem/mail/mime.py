"""Taking an email apart.

The standard library reads the headers. Bodies are split here, as whole blocks of bytes: its parser
goes line by line, and would need minutes for some emails that are within our size limit.
"""

import binascii
import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser
from typing import NamedTuple

from .paste import from_base64

_BLANK_LINE = re.compile(rb"\n\r?\n")
_WANTED = re.compile(rb"(?im)^(?:content-(?:type|disposition|transfer-encoding)|message-id):.*(?:\n[ \t].*){0,20}")
_MOST_HEADER_BYTES = 256 * 1024
_CHARSETS = re.compile(r"utf-?(8|16(-?[bl]e)?)|(iso-?8859-|windows-|cp)[0-9]+|koi8-.|shift.jis|euc-..|gb.*|big5")


class Part(NamedTuple):
    headers: Message
    body: bytes

    @classmethod
    def of(cls, data: bytes) -> "Part":
        if data.startswith((b"\n", b"\r\n")):
            return cls(Message(), data)
        gap = _BLANK_LINE.search(data, 0, _MOST_HEADER_BYTES)
        head = data[: gap.start()] if gap else data[:_MOST_HEADER_BYTES]
        wanted = b"\n".join(line[:1000] for line in _WANTED.findall(head)[:8])
        return cls(BytesHeaderParser().parsebytes(wanted), data[gap.end() :] if gap else b"")

    def parameter(self, name: str, header: str = "content-type") -> str:
        try:
            value = self.headers.get_param(name, "", header)
        except (TypeError, ValueError):  # Malformed RFC 2231 continuations.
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
    def boundary(self) -> bytes:
        multipart = self.headers.get_content_maintype() == "multipart"
        return self.parameter("boundary").encode(errors="replace") if multipart else b""

    def children(self, most: int) -> Iterator["Part"]:
        for piece in (b"\n" + self.content()).split(b"\n--" + self.boundary, most)[1:]:
            if not piece.startswith(b"--"):
                yield Part.of(piece.partition(b"\n")[2])

    def content(self) -> bytes:
        encoding = str(self.headers.get("content-transfer-encoding", "")).strip().lower()
        if encoding == "base64":
            return from_base64(self.body.partition(b"=")[0])
        if encoding == "quoted-printable":
            return binascii.a2b_qp(self.body)
        if "uue" in encoding and self.body.count(b"\n") < 500_000:
            message = Message()
            message["content-transfer-encoding"] = "uuencode"
            message.set_payload(self.body.decode("ascii", "replace"))
            decoded = message.get_payload(decode=True)
            return decoded if isinstance(decoded, bytes) else b""
        return self.body
