"""A picture of every screen: python -m tests.measure.screenshots FOLDER [small|crowded|usual|laptop|large|dense]"""

import os
import sys
import tempfile
from pathlib import Path

from tests.helpers.screen_tour import Tour, cheats
from tests.helpers.window_driver import virtual_screen

SCREENS = {  # the size, the dots to an inch, and the size of text
    "small": ("1024x768", 96, 100),
    "crowded": ("1024x768", 96, 120),
    "usual": ("1280x720", 96, 100),
    "laptop": ("1280x800", 96, 100),
    "large": ("1920x1080", 96, 150),
    "dense": ("2560x1440", 192, 100),
}


def main(folder, screen="usual"):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)

    def photograph(player, name):
        player.screenshot().save(folder / f"{name}.png")
        for fault in player.cut_off():
            print(f"{name}: {fault}")

    size, dpi, text_size = SCREENS[screen]
    with virtual_screen(size, dpi), tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = os.environ["HOME"] = scratch
        tour = Tour(Path(scratch), photograph, text_size)
        tour.everything()
        table, side, illegal_move = cheats()["move"]
        tour.sit(table, side)
        tour.player.open(illegal_move)
        player = tour.player
        player.root.lift = lambda: None  # Help is a window of its own, in front.
        player.click_label("The rule")
        photograph(player, "33-help")
        player.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
