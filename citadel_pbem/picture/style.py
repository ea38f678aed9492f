"""This module holds the colours and the font, and prepares text for drawing."""

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Literal

import font_source_sans_pro
from PIL import ImageColor, ImageFont

from ..rules.words import plain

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
CHANGED = "#ffd23f"
AIM = "#ea580c"

Weight = Literal["Regular", "Semibold", "Bold", "Black"]
_SMALLEST_FONT = 4
_END_OF_CYRILLIC = "\u0500"  # Latin and Greek come before it.
_DASHES_AND_QUOTES = "–—‘’“”"


def mix(colour: str, other: str, share: float) -> str:
    """Returns `colour` with that share of the other colour mixed in."""
    mixed = "#"
    for channel, other_channel in zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True):
        value = round(channel + (other_channel - channel) * share)
        mixed += f"{value:02x}"
    return mixed


@lru_cache(maxsize=64)
def font(size: int, weight: Weight = "Bold") -> ImageFont.FreeTypeFont:
    """Returns the pictures' font, with its size in pixels."""
    path = Path(font_source_sans_pro.font_directory) / f"SourceSansPro-{weight}.ttf"
    return ImageFont.truetype(str(path), max(size, _SMALLEST_FONT), layout_engine=ImageFont.Layout.BASIC)


def drawable_name(name: str) -> str:
    """Returns the name as one plain line, or "" if the font may lack one of its characters, and so draw a box.

    Only characters below U+0500 pass, with dashes and curly quotes. That is most Latin, Greek and Cyrillic,
    but not "…" or a Vietnamese letter such as "ầ".
    """
    if all(char < _END_OF_CYRILLIC or char in _DASHES_AND_QUOTES for char in name):
        return plain(name)
    return ""


def cut_to_fit(text: str, width: float, measure: Callable[[str], float]) -> str:
    """Returns the text, cut short with an ellipsis if `measure` finds it wider than `width`."""
    if measure(text) <= width:
        return text
    longest_that_fits = bisect(range(1, len(text)), width, key=lambda length: measure(text[:length] + "…"))
    return text[:longest_that_fits].rstrip() + "…"
