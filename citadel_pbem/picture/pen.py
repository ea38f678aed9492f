"""The font, and a pen that draws on a square of 100 by 100 from a short text of shapes."""

from bisect import bisect
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import font_source_sans_pro
from PIL import Image, ImageColor, ImageDraw, ImageFont

from ..rules.words import plain
from . import GOLD, INK, IVORY

Point = tuple[float, float]


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with that share of the other colour mixed in."""
    mixed = "#"
    for channel, other_channel in zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True):
        value = round(channel + (other_channel - channel) * share)
        mixed += f"{value:02x}"
    return mixed


@lru_cache(maxsize=64)
def font(size: int, weight: Literal["Regular", "Semibold", "Bold", "Black"] = "Bold") -> ImageFont.FreeTypeFont:
    """`size` is in pixels."""
    path = Path(font_source_sans_pro.font_directory) / f"SourceSansPro-{weight}.ttf"
    return ImageFont.truetype(str(path), max(size, 4), layout_engine=ImageFont.Layout.BASIC)


def drawable_name(name: str) -> str:
    """The name as one plain line, or "" if the font may lack one of its characters, and so draw a box.

    Most Latin, Greek and Cyrillic pass, but not "…" or a Vietnamese letter such as "ầ".
    """
    if all(char < "\u0500" or char in "–—‘’“”" for char in name):
        return plain(name)
    return ""


def cut_to_fit(text: str, width: float, measure: Callable[[str], float]) -> str:
    if measure(text) <= width:
        return text
    longest_that_fits = bisect(range(1, len(text)), width, key=lambda length: measure(text[:length] + "…"))
    return text[:longest_that_fits].rstrip() + "…"


class _Shape(NamedTuple):
    kind: str
    colour: str
    points: list[Point]
    length: float  # a radius, or a line's width


class Pen:
    """Draws one square image larger than `size` and then reduces it, so that edges come out smooth."""

    def __init__(self, size: int, background: str = "#00000000") -> None:
        self._zoom = 2 if size > 56 else 3
        zoomed_size = size * self._zoom
        self._image = Image.new("RGBA", (zoomed_size, zoomed_size), background)
        self._draw = ImageDraw.Draw(self._image)
        self._pixels_per_unit = zoomed_size / 100

    def paint(
        self, shapes: str, outline: float = 0, centre: Point = (50, 50), scale: float = 1, **colours: str
    ) -> None:
        """Paint the shapes, which stand one to a line or between semicolons.

        Each is a kind, a colour and some numbers. A point is written as `x,y`.

            shape   a polygon: its corners
            whole   a symmetrical polygon: the corners of its left half
            box     two opposite corners, and a radius to round them by
            disc    a centre and a radius
            line    a width, and the points that it runs through

        `twin` before a kind adds the shape's mirror image. A colour is one that Pillow knows, or `ink`, `ivory`,
        `gold` or a name that `colours` gives. With `outline`, a dark line that wide runs round all the shapes.
        """
        colours = {"ink": INK, "ivory": IVORY, "gold": GOLD} | colours
        pixels = self._pixels_per_unit * scale
        left = centre[0] * self._pixels_per_unit - 50 * pixels
        top = centre[1] * self._pixels_per_unit - 50 * pixels
        placed = []
        for kind, colour, points, length in _read_shapes(shapes):
            in_pixels = [(left + x * pixels, top + y * pixels) for x, y in points]
            placed.append(_Shape(kind, colours.get(colour, colour), in_pixels, length * pixels))

        if outline:
            for shape in placed:
                self._draw_shape(shape, INK, grow=outline * self._pixels_per_unit)
        for shape in placed:
            self._draw_shape(shape, shape.colour, grow=0)

    def text(self, x: float, y: float, text: str, size: float, colour: str, anchor: str = "mm") -> None:
        """`anchor` is Pillow's, and by default centres the text."""
        pixels = self._pixels_per_unit
        self._draw.text((x * pixels, y * pixels), text, colour, font(round(size * pixels)), anchor)

    def finished_image(self) -> Image.Image:
        return self._image.reduce(self._zoom)

    def _draw_shape(self, shape: _Shape, colour: str, grow: float) -> None:
        """The shape is in pixels, and is drawn larger by `grow` on every side."""
        points = shape.points
        match shape.kind:
            case "disc":
                self._draw.ellipse(_box_around(points, grow + shape.length), colour)
            case "box":
                box = [round(side) for side in _box_around(points, grow)]
                self._draw.rounded_rectangle(box, int(shape.length + grow), colour)
            case "line":
                self._draw.line(points, colour, max(1, round(shape.length + 2 * grow)), "curve")
            case _:
                self._draw.polygon(points, colour)
                if grow:  # The line runs on past its start, so that the first corner is rounded too.
                    self._draw.line([*points, *points[:2]], colour, round(2 * grow), "curve")


def _read_shapes(shapes: str) -> Iterator[_Shape]:
    for entry in shapes.replace("\n", ";").split(";"):
        words = entry.split()
        if not words:
            continue
        has_twin = words[0] == "twin"
        kind, colour, *numbers = words[1:] if has_twin else words

        points = []
        length = 0.0
        for number in numbers:
            if "," in number:
                x_text, y_text = number.split(",")
                points.append((float(x_text), float(y_text)))
            else:
                length = float(number)

        mirrored = [(100 - x, y) for x, y in reversed(points)]
        if kind == "whole":
            yield _Shape("shape", colour, points + mirrored, length)
            continue
        yield _Shape(kind, colour, points, length)
        if has_twin:
            yield _Shape(kind, colour, mirrored, length)


def _box_around(points: list[Point], margin: float) -> tuple[float, float, float, float]:
    xs, ys = zip(*points, strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
