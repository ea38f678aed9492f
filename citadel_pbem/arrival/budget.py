"""The fixed amount of work that searching one arrival may cost."""

import zlib

from ..chain.turns import MAX_ARRIVAL
from ..errors import Damaged

MOST_PARTS = 1000
_MOST_DEPTH = 24
_MOST_BYTES = 3 * MAX_ARRIVAL  # counts a byte again at each layer that it is taken out of
_STEP = 256  # bytes inflated at a time
_MOST_GROWTH = 1032  # Deflate turns one byte into at most this many.


def too_much() -> Damaged:
    return Damaged("too-large", "There is too much packed in it. Save or copy the turn by itself, and open that.")


class Budget:
    def __init__(self) -> None:
        self._parts = self._bytes = 0

    def part(self, size: int = 0, depth: int = 0) -> None:
        self._parts += 1
        if self._parts > MOST_PARTS or depth > _MOST_DEPTH:
            raise too_much()
        self.spend(size)

    def spend(self, size: int) -> None:
        """Slow work counts each byte several times."""
        self._bytes += size
        if self._bytes > _MOST_BYTES:
            raise too_much()

    def inflate(self, stream: "zlib._Decompress", data: bytes, most: int) -> bytes:
        """Stops once it has more than `most`. It goes in steps, so that a stream that fails late is paid for too."""
        pieces, size = [], 0
        for at in range(0, len(data), _STEP):
            if stream.eof or size > most:
                break
            step = data[at : at + _STEP]
            try:
                pieces.append(stream.decompress(step))
            except zlib.error:
                self.spend(len(step) * _MOST_GROWTH // 8)
                raise
            size += len(pieces[-1])
            self.spend(len(pieces[-1]))
        return b"".join(pieces)
