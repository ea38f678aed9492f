"""The markers and counters. Each kind has a shape of its own, so that none depends on colour."""

from collections.abc import Iterable
from functools import lru_cache
from math import cos, pi, sin

from PIL import Image, ImageDraw

from ..rules.units import full_wounds, strength_of
from .scene import Face
from .style import DOOR, GOLD, GREEN, HERO, INK, IVORY, MINION, SECRET, font

Point = tuple[float, float]
_LEGIBLE = 24  # In a smaller cell, words are only noise.
_HORNED = [(4, 2), (26, 14), (74, 14), (96, 2), (94, 34), (94, 82), (80, 97), (20, 97), (6, 82), (6, 34)]


class _Pen:
    """Draws on a square of 100 by 100, larger than it will be shown, so that edges come out smooth."""

    def __init__(self, cell: int) -> None:
        self.cell = cell
        size = cell * (2 if cell > 56 else 3)
        self.image = Image.new("RGBA", (size, size))
        self.draw = ImageDraw.Draw(self.image)
        self.unit = size / 100

    def _points(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self.unit, y * self.unit) for x, y in points]

    def _width(self, width: float) -> int:
        return max(1, round(width * self.unit))

    def disc(self, x: float, y: float, radius: float, fill: str, edge: str | None = None, width: float = 3) -> None:
        box = self._points([(x - radius, y - radius), (x + radius, y + radius)])
        self.draw.ellipse(box, fill, edge, self._width(width))

    def tile(self, start: Point, end: Point, radius: float, fill: str | None, edge: str | None = None) -> None:
        self.draw.rounded_rectangle(self._points([start, end]), int(radius * self.unit), fill, edge, self._width(3))

    def shape(self, points: Iterable[Point], fill: str, edge: str | None = None) -> None:
        corners = self._points(points)
        self.draw.polygon(corners, fill)
        if edge:
            self.draw.line([*corners, *corners[:2]], edge, self._width(3), "curve")

    def line(self, points: Iterable[Point], colour: str, width: float) -> None:
        self.draw.line(self._points(points), colour, self._width(width))

    def text(self, x: float, y: float, text: str, size: float, colour: str) -> None:
        self.draw.text((x * self.unit, y * self.unit), text, colour, font(round(size * self.unit)), "mm")

    def star(self, x: float, y: float, radius: float) -> None:
        reaches = [radius, radius * 0.55] * 8
        self.shape(
            [(x + r * sin(k * pi / 8), y - r * cos(k * pi / 8)) for k, r in enumerate(reaches)],
            GOLD,
            "#6b4500",
        )
        self.disc(x, y, radius * 0.3, MINION, IVORY, radius / 14)

    def arch(self, fill: str) -> None:
        for inset, colour in ((4, INK), (7, fill)):
            self.tile((inset, inset), (100 - inset, 94 - inset), 38, colour)
            self.tile((inset, 50), (100 - inset, 101 - inset), 4, colour)

    def done(self) -> Image.Image:
        return self.image.resize((self.cell, self.cell), Image.Resampling.BOX)


@lru_cache(maxsize=1024)
def marker(face: Face, cell: int) -> Image.Image:
    if face.hidden:
        return _hidden(face, cell)
    pen, words = _Pen(cell), cell >= _LEGIBLE
    match face.kind:
        case "face-down":
            pen.tile((11, 14), (91, 94), 14, "#00000055")
            pen.tile((9, 9), (89, 89), 14, SECRET, "#2d1a4d")
            if words:
                pen.shape([(49, 15), (83, 49), (49, 83), (15, 49)], "#6d4aa3")
            if cell >= 12:
                pen.text(49, 47, "?", 62, IVORY)
        case "main":
            pen.arch(GREEN)
            for x in (28, 42.5, 57.5, 72):
                pen.line([(x, 18 if 30 < x < 70 else 26), (x, 60 if words else 90)], IVORY, 4)
            for y in (33, 48):
                pen.line([(20, y), (80, y)], IVORY, 4)
            if words:
                pen.text(50, 76, "MAIN", 30, IVORY)
        case "talisman":
            pen.star(50, 50, 46)
        case "pitfall":
            pen.tile((9, 9), (91, 91), 6, "#5a3b1e", INK)
            for x in (27, 50, 73):
                pen.shape([(x - 11, 84), (x, 22), (x + 11, 84)], IVORY)
        case "sinkhole":
            for step, colour in enumerate(("#7a6a55", "#4d4235", "#2a241d", "#000000")):
                pen.disc(50 + step, 50 + 2 * step, 45 - 10 * step, colour, None if step else INK)
        case "minion":
            pen.shape(_HORNED, MINION, INK)
            if words:
                pen.shape([(22, 28), (44, 36), (26, 42)], GOLD)
                pen.shape([(78, 28), (56, 36), (74, 42)], GOLD)
                pen.text(50, 67, face.label, 48, IVORY)
        case _:
            _doorway(pen, face, words)
    return pen.done()


def _doorway(pen: _Pen, face: Face, words: bool) -> None:
    arrival = face.kind == "arrival"
    pen.arch("#d5e6e2" if arrival else DOOR)
    colour, y = DOOR if arrival else IVORY, 38 if words and face.label else 54
    if arrival:
        pen.line([(50, y - 22), (50, y)], colour, 9)
        pen.shape([(34, y - 6), (66, y - 6), (50, y + 12)], colour)
        pen.line([(28, y + 16), (72, y + 16)], colour, 5)
    else:
        pen.line([(30, y), (66, y)], colour, 9)
        pen.shape([(60, y - 16), (60, y + 16), (82, y)], colour)
        if face.kind == "two-way":
            pen.shape([(40, y - 16), (40, y + 16), (18, y)], colour)
    if words and face.label:
        # The level stands apart, or 2O7 would read as a number.
        size = 36 if len(face.label) < 4 else 31
        level, rest = (font(100).getlength(part) * size / 100 for part in (face.label[0], face.label[1:]))
        left = 50 - (level + 5 + rest) / 2
        pen.text(left + level / 2, 74, face.label[0], size, "#8a4b00" if arrival else "#ffd873")
        pen.text(left + level + 5 + rest / 2, 74, face.label[1:], size, colour)


def _hidden(face: Face, cell: int) -> Image.Image:
    """The card, in a dashed frame with a question mark: the other player sees only its back."""
    pen = _Pen(cell)
    pen.tile((1, 1), (99, 99), 8, "#e9defa")
    for start in (1, 28, 55, 82):
        for edge in (3, 97):
            pen.line([(start, edge), (start + 17, edge)], SECRET, 6)
            pen.line([(edge, start), (edge, start + 17)], SECRET, 6)
    image, inner = pen.done(), cell - 2 * round(cell * 0.08)
    image.alpha_composite(marker(face._replace(hidden=False), inner), ((cell - inner) // 2,) * 2)
    if cell >= _LEGIBLE:
        image.alpha_composite(badge("?", cell, SECRET))
    return image


@lru_cache(maxsize=64)
def badge(text: str, cell: int, colour: str) -> Image.Image:
    pen = _Pen(cell)
    pen.disc(17, 17, 17, colour, IVORY)
    pen.text(17, 16, text, 28, IVORY)
    return pen.done()


@lru_cache(maxsize=512)
def counter(id: str, points: int, wounds_left: int, carrier: bool, cell: int) -> Image.Image:
    """Heroes are round and minions are horned. The pips are wound points."""
    pen, hero = _Pen(cell), id[0] == "H"
    if hero:
        pen.disc(50, 50, 49, INK)
        pen.disc(50, 50, 46, HERO, IVORY, 4)
    else:
        pen.shape(_HORNED, MINION, INK)
    if cell >= _LEGIBLE:
        strength, full = strength_of(points, wounds_left), full_wounds(points)
        pen.text(50, 24 if hero else 27, id, 27, IVORY)
        pen.text(50, 50, str(strength), 39, IVORY if strength == points else GOLD)
        step = 62 / full
        for pip in range(full):
            x = 19 + pip * step
            pen.tile((x + 1, 69), (x + step - 1.5, 79), 0, IVORY if pip < wounds_left else "#00000099")
    elif cell >= 12:
        pen.text(50, 50, id[1:], 66, IVORY)
    if carrier:
        pen.star(*((80, 20, 20) if cell >= _LEGIBLE else (68, 32, 32)))
    return pen.done()
