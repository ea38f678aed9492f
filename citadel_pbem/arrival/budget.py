"""The fixed amount of work that searching one arrival may cost."""

import zlib

from ..errors import Damaged

MOST_PARTS = 1000


def over_budget() -> Damaged:
    return Damaged("too-large", "There is too much packed in it. Save or copy the turn by itself, and open that.")


class Budget:
    def __init__(self) -> None:
        self._parts = 0
        self._bytes = 0

    def count_part(self, size: int = 0, depth: int = 0) -> None:
        self._parts += 1
        if self._parts > MOST_PARTS or depth > 24:
            raise over_budget()
        self.spend(size)

    def spend(self, size: int) -> None:
        """A byte counts again at each layer that it is taken out of, and several times for slow work."""
        self._bytes += size
        if self._bytes > 150 * 2**20:
            raise over_budget()

    def inflate(self, stream: "zlib._Decompress", data: bytes, limit: int) -> bytes:
        """Stops once it has more than `limit` bytes. It goes in steps, so that a stream that fails late is paid for."""
        pieces = []
        size = 0
        for offset in range(0, len(data), 256):
            if stream.eof or size > limit:
                break
            try:
                pieces.append(stream.decompress(data[offset : offset + 256]))
            except zlib.error:
                self.spend(2**15)  # for what the step may have made before it failed
                raise
            size += len(pieces[-1])
            self.spend(len(pieces[-1]))
        return b"".join(pieces)
