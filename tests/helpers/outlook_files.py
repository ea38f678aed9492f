"""Writes Outlook's containers, after [MS-CFB], [MS-OXMSG] and [MS-OXTNEF]."""

import struct
from random import Random

END, FREE, TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def message(body="", files=None, embedded=None, html=b"", message_id="", unicode=True):
    """The streams of a message, for `compound_file`."""

    def text(tag, value):
        kind, encoding = ("001F", "utf-16-le") if unicode else ("001E", "cp1252")
        return {f"__substg1.0_{tag}{kind}": value.encode(encoding)} if value else {}

    attached = [text("3707", name) | {"__substg1.0_37010102": data} for name, data in (files or {}).items()]
    attached += [{"__substg1.0_3701000D": embedded}] if embedded else []
    return {
        **text("1000", body),
        **text("1035", message_id),
        **({"__substg1.0_10130102": html} if html else {}),
        **{f"__attach_version1.0_#{number:08X}": streams for number, streams in enumerate(attached)},
    }


class Sectors:
    """Hands out its places in a shuffled order."""

    def __init__(self, size, count):
        self.size, self.free = size, Random(0).sample(range(count), count)
        self.data, self.table = [bytes(size)] * count, [FREE] * count

    def add(self, data):
        following = END
        for at in reversed(range(0, len(data), self.size)):
            place = self.free.pop()
            self.data[place], self.table[place] = data[at : at + self.size].ljust(self.size, b"\0"), following
            following = place
        return following


def compound_file(tree, shift=9):
    def leaves(node):
        return [leaf for item in node.values() for leaf in ([*leaves(item), b""] if isinstance(item, dict) else [item])]

    size, streams = 1 << shift, leaves(tree)
    small = Sectors(64, sum(-(-len(it) // 64) for it in streams if len(it) < 4096))
    needed = sum(len(it) // size + 1 for it in streams if len(it) >= 4096)
    needed += (68 * len(small.data) + 128 * len(streams)) // size + 5
    tables = needed // (size // 4 - 1) + 1
    large = Sectors(size, needed + tables)
    entries = [b""]

    def entry(name, kind, left=FREE, right=FREE, child=FREE, start=END, length=0):
        raw = name.encode("utf-16-le")
        return struct.pack("<64sHBBIII36xIQ", raw, len(raw) + 2, kind, 1, left, right, child, start, length)

    def branch(items):
        if not items:
            return FREE
        middle = len(items) // 2
        (name, item), sides = items[middle], (branch(items[:middle]), branch(items[middle + 1 :]))
        if isinstance(item, dict):
            entries.append(entry(name, 1, *sides, children(item)))
        else:
            entries.append(entry(name, 2, *sides, FREE, (small if len(item) < 4096 else large).add(item), len(item)))
        return len(entries) - 1

    def children(node):
        return branch(sorted(node.items(), key=lambda item: (len(item[0]), item[0].upper())))

    top = children(tree)
    entries[0] = entry("Root Entry", 5, child=top, start=large.add(b"".join(small.data)), length=64 * len(small.data))
    directory, small_table = large.add(b"".join(entries)), large.add(numbers(small.table))
    places = [large.free.pop() for _ in range(tables)]
    for place in places:
        large.table[place] = TABLE
    table = numbers(large.table).ljust(tables * size, b"\xff")
    for number, place in enumerate(places):
        large.data[place] = table[number * size : (number + 1) * size]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 62, 3 if shift == 9 else 4, 0xFFFE, shift, 6)
    header += numbers([0, tables, directory, 0, 4096, small_table, -(-4 * len(small.data) // size), END, 0, *places])
    assert len(header) <= 512
    return header.ljust(512, b"\xff").ljust(size, b"\0") + b"".join(large.data)


def numbers(values):
    return struct.pack(f"<{len(values)}I", *values)


def msg(*args, **options):
    return compound_file(message(*args, **options))


def attribute(level, kind, data):
    return struct.pack("<BII", level, kind, len(data)) + data + struct.pack("<H", sum(data) % 65536)


def properties(tag, value):
    """A number, and then the one property that matters."""
    return numbers([2, 0x0E070003, 1, tag, 1, len(value)]) + value + bytes(-len(value) % 4)


def winmail(body=b"", files=None, embedded=b"", html=b""):
    data = b"\x78\x9f\x3e\x22\x01\x00" + attribute(1, 0x00089006, numbers([0x10000]))
    data += attribute(1, 0x0002800C, body + b"\0") if body else b""
    data += attribute(1, 0x00069003, properties(0x10130102, html)) if html else b""
    for name, content in (files or {}).items():
        data += attribute(2, 0x00069002, bytes(14)) + attribute(2, 0x00018010, name.encode() + b"\0")
        data += attribute(2, 0x0006800F, content)
    if embedded:
        a_message = bytes.fromhex("0703020000000000c000000000000046")
        data += attribute(2, 0x00069002, bytes(14))
        data += attribute(2, 0x00069005, properties(0x3701000D, a_message + embedded))
    return data
