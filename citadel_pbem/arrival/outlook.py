"""This module reads Outlook's two containers: a saved .msg, and the winmail.dat that comes with rich-text email.

A body that is there only as compressed rich text is left out: a .msg has it as plain text too,
and so has the email around a winmail.dat.
"""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

MSG_START = b"\xd0\xcf\x11\xe0"
WINMAIL_START = b"\x78\x9f\x3e\x22"
MESSAGE_ID = "\0message-id"  # the name of the item that holds the email's Message-ID

_MOST_ITEMS = 300
_LONGEST_NAME = 300  # bytes
_DEFAULT_NAME = "attachment"

# A .msg has a stream for each property, named by the property's id and type in hex, as in [MS-OXPROPS].
# The ids 1000 and 1013 are the body as text and as HTML. The type 001E is 8-bit text, and 0102 is bytes.
_WANTED_STREAM = re.compile(r"__substg1\.0_(1000|1013|1035|3701)(001E|001F|0102)")
_MESSAGE_ID_PROPERTY = "1035"
_ATTACHMENT_PROPERTY = "3701"
_UTF16_TYPE = "001F"
_ATTACHMENT_NAME_STREAMS = ("__substg1.0_3707001F", "__substg1.0_3707001E")
_SECTOR_SIZES = (b"\x09\0\x06\0", b"\x0c\0\x06\0")  # the two that a file's header may give, at byte 30

# A winmail.dat is a header and a row of attributes, as in [MS-OXTNEF]. Each has an id, a size, a value and a checksum.
_WINMAIL_HEADER_SIZE = 6
_ATTRIBUTE_HEADER = struct.Struct("<xHxxI")
_CHECKSUM_SIZE = 2
_BODY = 0x800C
_ATTACHMENT = 0x800F
_ATTACHMENT_NAME = 0x8010
_NEXT_ATTACHMENT = 0x9002
_PROPERTY_LISTS = (0x9003, 0x9005)

# A list of properties has the same ids and types as a .msg, in little-endian bytes. Each property starts with
# a type, an id, a count of one and a size. The count comes first here, which lets the search skip ahead.
_WANTED_PROPERTY = re.compile(
    rb"(?s)\x01\0\0\0(?<=(?P<type>\x02\x01|[\x0d\x1e\x1f]\0)(?P<id>\x00\x10|\x13\x10|\x01\x37)....)(?P<size>....)"
)
_ATTACHMENT_ID_BYTES = b"\x01\x37"
_UTF16_TYPE_BYTES = b"\x1f\0"
_OBJECT_TYPE_BYTES = b"\x0d\0"
_OBJECT_CLASS_SIZE = 16


class Item(NamedTuple):
    """An `Item` is an attachment, a body or the Message-ID from one of Outlook's containers."""

    name: str  # an attachment's name, "" for a body, or MESSAGE_ID
    content: bytes


class _LimitedFile(io.BytesIO):
    """A `_LimitedFile` is a file in memory that fails once `bytes_left` have been read from it.

    Sectors can be chained in a loop, and olefile would follow it for as long as the file says.
    """

    bytes_left = 0

    def read(self, size: int | None = -1) -> bytes:
        self.bytes_left -= max(size or 0, 512)
        if self.bytes_left < 0:
            raise OSError("The sectors go round in a loop.")
        return super().read(size)


def items_in_msg(data: bytes) -> Iterator[Item]:
    """Yields the items of a .msg and of the messages embedded in it, as far as it can be read."""
    import olefile  # Slow to load, and a plain turn file has no need of it.

    if data[30:34] not in _SECTOR_SIZES:
        return
    file = _LimitedFile(data)
    with suppress(Exception):  # On a malformed file, olefile raises errors of all kinds.
        file.bytes_left = 2**19 + len(data) // 128  # for the directory and the table of sectors
        storage = olefile.OleFileIO(file)
        file.bytes_left = 2 * len(data)  # for the streams
        yield from _items_in_storage(storage)


def _items_in_storage(storage: Any) -> Iterator[Item]:
    """Yields the items of an opened .msg, or none if it has too many."""
    wanted = []
    for path in storage.listdir():
        if stream_name := _WANTED_STREAM.fullmatch(path[-1]):
            wanted.append((path, stream_name[1]))
    if len(wanted) > _MOST_ITEMS:
        return
    for path, property_id in wanted:
        folder = path[:-1]
        if property_id == _ATTACHMENT_PROPERTY:
            yield Item(_attachment_name(storage, folder), _read_stream(storage, path))
        elif property_id != _MESSAGE_ID_PROPERTY:
            yield _body(_read_stream(storage, path))
        elif not folder:  # A Message-ID in a folder is that of an embedded message.
            yield Item(MESSAGE_ID, _read_stream(storage, path).rstrip(b"\0"))


def _attachment_name(storage: Any, folder: list[str]) -> str:
    for stream_name in _ATTACHMENT_NAME_STREAMS:
        path = [*folder, stream_name]
        if storage.exists(path):
            return _read_stream(storage, path)[:_LONGEST_NAME].decode(errors="replace")
    return _DEFAULT_NAME


def _read_stream(storage: Any, path: list[str]) -> bytes:
    """Returns the content of one stream of a .msg, with UTF-16 turned into UTF-8."""
    content: bytes = storage.openstream(path).read()
    return _utf16_to_utf8(content) if path[-1].endswith(_UTF16_TYPE) else content


def items_in_winmail(data: bytes) -> Iterator[Item]:
    """Yields the attachments and bodies of a winmail.dat, as far as it can be read."""
    name = ""
    for attribute_id, value in _attributes(data):
        if attribute_id == _NEXT_ATTACHMENT:
            name = ""
        elif attribute_id == _ATTACHMENT_NAME:
            name = bytes(value[:_LONGEST_NAME]).rstrip(b"\0").decode(errors="replace")
        elif attribute_id == _ATTACHMENT:
            yield Item(name or _DEFAULT_NAME, bytes(value))
        elif attribute_id == _BODY:
            yield _body(bytes(value))
        elif attribute_id in _PROPERTY_LISTS:
            yield from _items_in_properties(value, name or _DEFAULT_NAME)


def _attributes(data: bytes) -> Iterator[tuple[int, memoryview]]:
    """Yields the id and the value of each attribute of a winmail.dat.

    The checksums are ignored, since a turn's signatures are a better check.
    """
    offset = _WINMAIL_HEADER_SIZE
    for _ in range(20 * _MOST_ITEMS):
        if offset + _ATTRIBUTE_HEADER.size > len(data):
            return
        attribute_id, size = _ATTRIBUTE_HEADER.unpack_from(data, offset)
        offset += _ATTRIBUTE_HEADER.size
        yield attribute_id, memoryview(data)[offset : offset + size]
        offset += size + _CHECKSUM_SIZE


def _items_in_properties(data: memoryview, attachment_name: str) -> Iterator[Item]:
    """Yields the bodies and attachments in a list of properties.

    They are picked out by their tags, which spares knowing the size of every other type.
    """
    end = 0
    while header := _WANTED_PROPERTY.search(data, end):
        start = header.end()
        end = start + int.from_bytes(header["size"], "little")
        if header["type"] == _OBJECT_TYPE_BYTES:  # An object starts with its class.
            start += _OBJECT_CLASS_SIZE
        value = bytes(data[start:end])
        if header["id"] == _ATTACHMENT_ID_BYTES:
            yield Item(attachment_name, value)
        elif header["type"] == _UTF16_TYPE_BYTES:
            yield _body(_utf16_to_utf8(value))
        else:
            yield _body(value)


def _body(text: bytes) -> Item:
    """Returns the item for a body, without the zero bytes that Outlook ends it with."""
    return Item("", text.rstrip(b"\0"))


def _utf16_to_utf8(text: bytes) -> bytes:
    return text.decode("utf-16-le", "replace").encode()
