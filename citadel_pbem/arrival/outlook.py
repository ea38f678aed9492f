"""Outlook's two containers: a saved .msg, and the winmail.dat that it attaches to rich-text email.

Both give each attachment with its name, and each body with no name. A body that is there only as compressed
rich text is left out: a .msg has it as plain text too, and so has the email around a winmail.dat.
"""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import suppress

MSG = b"\xd0\xcf\x11\xe0"
WINMAIL = b"\x78\x9f\x3e\x22"
MESSAGE_ID = "\0message-id"  # in place of a name

_MOST_ITEMS = 300
# Properties, as in [MS-OXPROPS]: 1000 and 1013 are the body as text and as HTML, 1035 the Message-ID,
# 3701 an attachment, and 3707 its name. Of the types, 001F is UTF-16.
_STREAM = re.compile(r"__substg1\.0_(1000|1013|1035|3701)(001E|001F|0102)")
_SECTOR_SIZES = (b"\x09\0\x06\0", b"\x0c\0\x06\0")

# Attributes, as in [MS-OXTNEF].
_ATTRIBUTE = struct.Struct("<xHxxI")
_BODY, _ATTACHMENT, _NAME, _NEXT_ATTACHMENT, _PROPERTIES = 0x800C, 0x800F, 0x8010, 0x9002, (0x9003, 0x9005)
# A type, a property, a count of one and a size. The count comes first here, which lets the search skip ahead.
_PROPERTY = re.compile(rb"(?s)\x01\0\0\0(?<=(\x02\x01|[\x0d\x1e\x1f]\0)(\x00\x10|\x13\x10|\x01\x37)....)(....)")


class _Metered(io.BytesIO):
    """Sectors can be chained in a loop, and olefile would follow it for as long as the file says."""

    left = 0

    def read(self, size: int | None = -1) -> bytes:
        self.left -= max(size or 0, 512)
        if self.left < 0:
            raise OSError("The sectors go round in a loop.")
        return super().read(size)


def in_msg(data: bytes) -> Iterator[tuple[str, bytes]]:
    """As far as it can be read, embedded messages included. On a malformed file, olefile raises errors of all kinds."""
    import olefile  # Slow to load, and a plain turn file has no need of it.

    if data[30:34] not in _SECTOR_SIZES:
        return
    file = _Metered(data)
    file.left = 2**19 + len(data) // 128  # for the directory and the table of sectors
    with suppress(Exception):
        storage = olefile.OleFileIO(file)
        file.left = 2 * len(data)

        def read(path: list[str]) -> bytes:
            content: bytes = storage.openstream(path).read()
            return _as_text(content) if path[-1].endswith("001F") else content

        wanted = [(path, found[1]) for path in storage.listdir() if (found := _STREAM.fullmatch(path[-1]))]
        if len(wanted) > _MOST_ITEMS:
            return
        for path, kind in wanted:
            if kind == "3701":
                names = filter(storage.exists, ([*path[:-1], f"__substg1.0_3707001{letter}"] for letter in "FE"))
                yield next(map(read, names), b"attachment")[:300].decode(errors="replace"), read(path)
            elif kind != "1035":
                yield "", read(path).rstrip(b"\0")
            elif len(path) == 1:
                yield MESSAGE_ID, read(path).rstrip(b"\0")


def in_winmail(data: bytes) -> Iterator[tuple[str, bytes]]:
    """As far as it can be read. Its checksums are ignored, since the signatures are a better check."""
    at, name = 6, ""
    for _ in range(20 * _MOST_ITEMS):
        if at + _ATTRIBUTE.size > len(data):
            return
        kind, size = _ATTRIBUTE.unpack_from(data, at)
        at += _ATTRIBUTE.size
        value = memoryview(data)[at : at + size]
        at += size + 2
        if kind in (_NEXT_ATTACHMENT, _NAME):
            name = bytes(value[:300]).rstrip(b"\0").decode(errors="replace") if kind == _NAME else ""
        elif kind == _ATTACHMENT:
            yield name or "attachment", bytes(value)
        elif kind == _BODY:
            yield "", bytes(value).rstrip(b"\0")
        elif kind in _PROPERTIES:
            yield from _in_properties(value, name or "attachment")


def _in_properties(data: memoryview, name: str) -> Iterator[tuple[str, bytes]]:
    """Picks out the bodies and attachments by their tags, which spares knowing the size of every other type."""
    at = 0
    while found := _PROPERTY.search(data, at):
        at = found.end() + int.from_bytes(found[3], "little")
        start = found.end() + (16 if found[1] == b"\x0d\0" else 0)  # An object starts with its class.
        value = bytes(data[start:at])
        if found[2] == b"\x01\x37":
            yield name, value
        else:
            yield "", (_as_text(value) if found[1] == b"\x1f\0" else value).rstrip(b"\0")


def _as_text(utf16: bytes) -> bytes:
    return utf16.decode("utf-16-le", "replace").encode()
