"""Colours and the font."""

from functools import lru_cache
from pathlib import Path

import font_source_sans_pro
from PIL import ImageFont

NIGHT = "#1b1d26"
STONE = "#343846"
IVORY = "#fbf6e9"
MIST = "#a9aec0"
INK = "#23202b"
GOLD = "#f2b632"
HERO = "#1f5fbf"
MINION = "#a81f2d"
SECRET = "#5b3a8c"
DOOR = "#0f766e"
GREEN = "#2f7d32"
FAULT = "#e11d48"

# Each level has its own, so that a glance tells them apart.
FLOORS = (
    (226, 211, 178),
    (208, 214, 190),
    (226, 200, 184),
    (198, 209, 218),
    (214, 201, 216),
    (216, 208, 196),
)


@lru_cache(maxsize=64)
def font(size: int, weight: str = "Bold") -> ImageFont.FreeTypeFont:
    path = Path(font_source_sans_pro.font_directory) / f"SourceSansPro-{weight}.ttf"
    return ImageFont.truetype(str(path), max(size, 4), layout_engine=ImageFont.Layout.BASIC)


def can_draw(text: str) -> bool:
    """The font has Latin, Greek and Cyrillic. Other scripts would come out as boxes."""
    return all(char < "\u0500" or char in "–—‘’“”" for char in text)
