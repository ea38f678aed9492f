"""This module holds the fixed amount of work that searching one arrival may cost."""

import zlib

from ..chain.turns import MAX_ARRIVAL
from ..errors import Damaged

MOST_PARTS = 1000
_MOST_DEPTH = 24
_MOST_BYTES = 3 * MAX_ARRIVAL  # counts a byte again at each layer that it is taken out of
_STEP = 256  # bytes inflated at a time
_MOST_GROWTH = 1032  # Deflate turns one byte into at most this many.


def over_budget() -> Damaged:
    """Returns the refusal for an arrival that would cost too much to search."""
    return Damaged("too-large", "There is too much packed in it. Save or copy the turn by itself, and open that.")


class Budget:
    """A `Budget` counts the parts and bytes of one search, and raises `over_budget()` when there are too many."""

    def __init__(self) -> None:
        self._parts = 0
        self._bytes = 0

    def count_part(self, size: int = 0, depth: int = 0) -> None:
        """Counts one more part of the arrival, which has `size` bytes and lies `depth` layers deep."""
        self._parts += 1
        if self._parts > MOST_PARTS or depth > _MOST_DEPTH:
            raise over_budget()
        self.spend(size)

    def spend(self, size: int) -> None:
        """Counts the work of reading `size` bytes. For slow work, the caller counts each byte several times."""
        self._bytes += size
        if self._bytes > _MOST_BYTES:
            raise over_budget()

    def inflate(self, stream: "zlib._Decompress", data: bytes, limit: int) -> bytes:
        """Decompresses `data` until the stream ends or has given more than `limit` bytes, and counts the work.

        It goes in steps, so that a stream that fails late is paid for too. Raises `zlib.error` for a broken stream.
        """
        pieces = []
        size = 0
        for offset in range(0, len(data), _STEP):
            if stream.eof or size > limit:
                break
            packed = data[offset : offset + _STEP]
            try:
                piece = stream.decompress(packed)
            except zlib.error:
                self.spend(len(packed) * _MOST_GROWTH // 8)
                raise
            pieces.append(piece)
            size += len(piece)
            self.spend(len(piece))
        return b"".join(pieces)
