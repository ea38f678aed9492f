"""Outlook's two containers: a saved .msg, and the winmail.dat that comes with rich-text email.

A body that is there only as compressed rich text is left out: a .msg has it as plain text too,
and so has the email around a winmail.dat.
"""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import suppress

import olefile

MSG_START = b"\xd0\xcf\x11\xe0"
WINMAIL_START = b"\x78\x9f\x3e\x22"

# Both name a property by its id and its type, as in [MS-OXPROPS]. The ids 1000 and 1013 are the body as text and HTML.
MESSAGE_ID = 0x1035
ATTACHMENT = 0x3701
_BODY = 0x1000
_UTF16 = 0x001F
_OBJECT = 0x000D

# In a winmail.dat each property starts with a type, an id, a count of one and a size. Picking out these few spares
# knowing the size of every other type. The count comes first here, which lets the search skip ahead.
_WANTED_PROPERTY = re.compile(
    rb"(?s)\x01\0\0\0(?<=(?:\x02\x01|[\x0d\x1e\x1f]\0)(?:\x00\x10|\x13\x10|\x01\x37)....)...."
)


class _LimitedFile(io.BytesIO):
    """Sectors can be chained in a loop, and olefile would follow it for as long as the file says."""

    bytes_left = 0

    def read(self, size: int | None = -1) -> bytes:
        self.bytes_left -= max(size or 0, 512)
        if self.bytes_left < 0:
            raise OSError("The sectors go round in a loop.")
        return super().read(size)


def properties_of_msg(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The bodies, attachments and Message-ID, as far as they can be read. Embedded messages give theirs too."""
    if data[30:34] not in (b"\x09\0\x06\0", b"\x0c\0\x06\0"):  # the two sizes that a sector may have
        return
    file = _LimitedFile(data)
    with suppress(Exception):  # On a malformed file, olefile raises errors of all kinds.
        file.bytes_left = 2**19 + len(data) // 128  # for the directory and the table of sectors
        storage = olefile.OleFileIO(file)
        file.bytes_left = 2 * len(data)  # for the streams
        wanted = re.compile(r"__substg1\.0_(1000|1013|1035|3701)(001E|001F|0102)")
        streams = [(path, name) for path in storage.listdir() if (name := wanted.fullmatch(path[-1]))]
        if len(streams) > 300:
            return
        for path, name in sorted(streams, key=lambda stream: len(stream[0])):  # The outer message comes first.
            yield _property(int(name[1], 16), int(name[2], 16), storage.openstream(path).read())


def properties_of_winmail(data: bytes) -> Iterator[tuple[int, bytes]]:
    """After its header it is a row of attributes, as in [MS-OXTNEF]. A turn's signatures outdo their checksums."""
    header = struct.Struct("<xHxxI")
    end = 4
    for _ in range(6000):
        if end + 2 + header.size > len(data):
            return
        attribute, size = header.unpack_from(data, end + 2)
        offset = end + 2 + header.size
        end = offset + size
        if attribute == 0x800F:
            yield ATTACHMENT, data[offset:end]
        elif attribute == 0x800C:
            yield _BODY, data[offset:end].rstrip(b"\0")
        elif attribute in (0x9003, 0x9005):  # a list of properties
            while found := _WANTED_PROPERTY.search(data, offset, end):
                kind, property_id, _, size = struct.unpack_from("<HHII", data, found.end() - 12)
                offset = found.end() + size
                yield _property(property_id, kind, data[found.end() : min(offset, end)])


def _property(property_id: int, kind: int, value: bytes) -> tuple[int, bytes]:
    if kind == _OBJECT:
        value = value[16:]  # It starts with its class.
    if kind == _UTF16:
        value = value.decode("utf-16-le", "replace").encode()
    return property_id, value if property_id == ATTACHMENT else value.rstrip(b"\0")
