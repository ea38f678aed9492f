"""Plays a turn on the board, by the clock."""

import time
from collections.abc import Callable
from itertools import islice

from ...picture.playback import PER_SECOND, frames
from ...rules.view import View
from .board import Board

_MOST_DROPPED = 3  # On a slow computer it falls behind, rather than jump over what happened.


class Playback:
    """`on_done` is called once, when it ends or is stopped, unless the board has gone by then."""

    def __init__(
        self,
        board: Board,
        view: View,
        since: int,
        on_done: Callable[[], object],
        on_moment: Callable[[int, int], object] | None = None,
    ) -> None:
        self._board, self._on_done, self._on_moment = board, on_done, on_moment
        self._frames = frames(view, since)
        self._moment: tuple[int, int] | None = None
        self._due = time.monotonic()
        self._timer: str | None = board.after(0, self._tick)
        board.bind("<Destroy>", lambda _: self._cancel(), add=True)

    @property
    def running(self) -> bool:
        return self._timer is not None

    def stop(self) -> None:
        if self.running:
            self._cancel()
            if self._moment:  # The last frame may have been caught half way.
                self._board.show(self._board.scene)
            self._on_done()

    def _cancel(self) -> None:
        if self._timer:
            self._board.after_cancel(self._timer)
        self._timer = None

    def _tick(self) -> None:
        now = time.monotonic()
        late = min(int((now - self._due) * PER_SECOND), _MOST_DROPPED)
        due = list(islice(self._frames, 1 + max(0, late)))
        if not due:
            self.stop()
            return
        self._due = max(self._due + len(due) / PER_SECOND, now)
        frame = due[-1]
        self._board.play(frame)
        # Never at once, or Tk would find no idle time in which to draw.
        self._timer = self._board.after(max(4, round((self._due - time.monotonic()) * 1000)), self._tick)
        if self._moment != (frame.turn, frame.event):
            self._moment = (frame.turn, frame.event)
            if self._on_moment:
                self._on_moment(*self._moment)
