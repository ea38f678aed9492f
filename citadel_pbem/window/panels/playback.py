"""This module plays turns on the board, by the clock."""

from collections.abc import Callable
from itertools import islice

from ...picture.playback import PER_SECOND, Frame, frames
from ...rules.position import View
from ..widgets import clock
from .board import Board

_MOST_FRAMES_DROPPED = 3  # On a slow computer it falls behind, rather than jump over what happened.
_SHORTEST_WAIT_MILLISECONDS = 4  # With none, Tk would find no idle time in which to draw.


class Playback:
    """A `Playback` shows on the board what has happened since turn `since`. It starts as soon as it is made.

    `on_moment` is called with the number of the turn and the index of the event, whenever either changes.
    `on_done` is called once, when the playback ends or is stopped, unless the board has gone by then.
    """

    def __init__(
        self,
        board: Board,
        view: View,
        since: int,
        on_done: Callable[[], object],
        on_moment: Callable[[int, int], object] | None = None,
    ) -> None:
        self._board = board
        self._on_done = on_done
        self._on_moment = on_moment
        self._frames = frames(view, since)
        self._moment: tuple[int, int] | None = None  # the turn and the event of the frame that was shown last
        self._next_frame_at = clock.seconds()
        self._timer: str | None = clock.after(board, 0, self._show_next_frame)
        board.bind("<Destroy>", lambda _: self._cancel_timer(), add=True)

    @property
    def running(self) -> bool:
        return self._timer is not None

    def stop(self) -> None:
        """Ends the playback, if it is still running."""
        if not self.running:
            return
        self._cancel_timer()
        if self._moment:  # The last frame may have been caught half way.
            self._board.show(self._board.scene)
        self._on_done()

    def _cancel_timer(self) -> None:
        if self._timer:
            clock.cancel(self._board, self._timer)
        self._timer = None

    def _show_next_frame(self) -> None:
        """Shows the frame that is due, and sets the timer for the one after it. After the last frame, it stops."""
        frame = self._take_due_frame()
        if frame is None:
            self.stop()
            return
        self._board.play(frame)
        milliseconds_left = round((self._next_frame_at - clock.seconds()) * 1000)
        wait = max(_SHORTEST_WAIT_MILLISECONDS, milliseconds_left)
        self._timer = clock.after(self._board, wait, self._show_next_frame)
        self._report_moment(frame)

    def _take_due_frame(self) -> Frame | None:
        """Returns the frame to show now, or None after the last. If playback is late, it drops a few frames first."""
        now = clock.seconds()
        frames_late = max(0, int((now - self._next_frame_at) * PER_SECOND))
        to_drop = min(frames_late, _MOST_FRAMES_DROPPED)
        taken = list(islice(self._frames, to_drop + 1))
        if not taken:
            return None
        self._next_frame_at = max(self._next_frame_at + len(taken) / PER_SECOND, now)
        return taken[-1]

    def _report_moment(self, frame: Frame) -> None:
        """Calls `on_moment`, if the frame is the first that is shown of its event."""
        moment = (frame.turn, frame.event)
        if moment == self._moment:
            return
        self._moment = moment
        if self._on_moment:
            self._on_moment(frame.turn, frame.event)
