"""How long playback lasts, and each of its frames takes: python -m tests.measure.playback [--dense] [--cpu]

With --cpu it counts this process's own time, for a machine that is busy. That leaves out the X server's.
"""

import sys
import time
from statistics import median, quantiles

from citadel_pbem.picture.playback import PER_SECOND, frames
from citadel_pbem.picture.scene import scene_of_view
from citadel_pbem.rules.terms import PRESETS
from citadel_pbem.window.app import make_root
from citadel_pbem.window.board import Board
from citadel_pbem.window.theme import px, use_text_size
from tests.helpers.game_table import Table
from tests.helpers.window_driver import virtual_screen


def openings(preset, seed):
    """What each player opens in one game between the strong players, with the turn that they signed last."""
    table = Table(seed, PRESETS[preset].terms, good="strong", evil="strong").auto(2)
    while not table.game.audit:
        yield table.seat().view(), len(table.game.turns) - 1
        table.auto(1)


def watch(root, view, since, clock):
    """Milliseconds for each frame, on a board that is new, as when a turn has just been opened."""
    board = Board(root)
    board.show(scene_of_view(view))
    root.update()
    times, start = [], clock()
    for frame in frames(view, since):
        board.play(frame)
        root.update()
        root.winfo_pointerx()  # A round trip, so that the server has drawn it.
        times.append((clock() - start) * 1e3)
        start = clock()
    board.destroy()
    return times


def main(clock):
    root = make_root()
    use_text_size(root, 100)
    root.geometry(f"{px(892)}x{px(570)}")  # the board's share of the window
    root.deiconify()
    for preset in ("Classic", "Hunt"):
        watched = [watch(root, *opening, clock) for opening in openings(preset, 1)]
        seconds = [len(times) / PER_SECOND for times in watched]
        times = [each for times in watched for each in times]
        print(
            f"{preset}: {len(watched)} turns opened, which play for a median of {median(seconds):.1f} s "
            f"and at most {max(seconds):.1f} s\n  {len(times)} frames: median {median(times):.1f} ms, "
            f"99 in 100 within {quantiles(times, n=100)[-1]:.0f} ms, worst {max(times):.0f} ms, "
            f"{sum(each > 33 for each in times)} over 33 ms"
        )


if __name__ == "__main__":
    with virtual_screen(*(("2560x1440", 192) if "--dense" in sys.argv else ("1280x720", 96))):
        main(time.process_time if "--cpu" in sys.argv else time.perf_counter)
