"""Checks a built app: it plays a whole game, and opens that in its window. python tests/smoke.py PROGRAM

It needs only the standard library, and a screen.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def has_been_shown(home):
    """The window notes how many turns the player has seen once it has drawn a game."""
    return any(json.loads(state.read_bytes()).get("seen") for state in home.glob("games/*/state.json"))


def main(program):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, demo = Path(scratch, "profile"), Path(scratch, "demo")
        subprocess.run([*program, "demo", "--json", "--out", demo], check=True, stdout=subprocess.DEVNULL)
        if not (demo / "demo-board.png").stat().st_size:
            sys.exit("The demo drew no picture.")
        home.mkdir()
        (home / "settings.json").write_text('{"name": "Smoke"}')

        window = subprocess.Popen([*program, "--home", home, demo / "demo-game.json"])
        deadline = time.monotonic() + 120
        while window.poll() is None and time.monotonic() < deadline and not has_been_shown(home):
            time.sleep(0.2)
        time.sleep(1)  # for any fault in the first drawing to be logged
        is_open = window.poll() is None
        window.terminate()
        window.wait()
        if not (is_open and has_been_shown(home)):
            sys.exit("The window did not show the game.")
        if (home / "problems.log").exists():
            sys.exit((home / "problems.log").read_text())


if __name__ == "__main__":
    main(sys.argv[1:])
