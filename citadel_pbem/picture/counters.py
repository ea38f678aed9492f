"""The markers and counters. Each kind has a shape of its own, so that none depends on colour."""

from functools import lru_cache

from PIL import Image

from ..rules.units import full_wounds, side_of, strength_of
from . import figures
from .pen import Pen
from .scene import Face
from .style import DOOR, GOLD, GREEN, HERO, INK, IVORY, MINION, SECRET, font, mix

_LEGIBLE = 24  # In a smaller cell, words are only noise.
_HIDES = {25: "#c4452f", 35: "#c22f4a", 40: MINION, 50: "#d3222a"}


@lru_cache(maxsize=1024)
def marker(face: Face, cell: int, brief: bool = False) -> Image.Image:
    if face.hidden:
        return _hidden(face, cell)
    pen, words = Pen(cell), cell >= _LEGIBLE and not brief
    match face.kind:
        case "face-down":
            pen.paint(figures.FACE_DOWN, fill=SECRET)
            if cell >= 12:
                pen.text(50, 47, "?", 62, IVORY)
        case "main":
            pen.paint(figures.ARCH, 3, fill=GREEN)
            pen.paint(figures.PORTCULLIS, at=(50, 50 if words else 62))
            if words:
                pen.text(50, 76, "MAIN", 30, IVORY)
        case "talisman":
            pen.paint(figures.TALISMAN, 2, scale=0.94)
        case "pitfall":
            pen.paint(figures.PITFALL, 3)
        case "sinkhole":
            pen.paint(figures.SINKHOLE, 3)
        case "minion":
            _minion(pen, int(face.label))
            if words:
                pen.paint("box ink 22,66 78,99 8")
                pen.text(50, 81, face.label, 38, IVORY)
        case _:
            _doorway(pen, face, words)
    return pen.done()


def _doorway(pen: Pen, face: Face, words: bool) -> None:
    arrival, labelled = face.kind == "arrival", words and face.label
    colour = DOOR if arrival else IVORY
    pen.paint(figures.ARCH, 3, fill="#d5e6e2" if arrival else DOOR)
    pen.paint(figures.DOORWAYS[face.kind], at=(50, 38 if labelled else 54), sign=colour)
    if labelled:
        # The level stands apart, or 2O7 would read as a number.
        size = 35 if len(face.label) < 4 else 29
        level, rest = face.label[0] + "·", face.label[1:]
        split = 50 + (font(100).getlength(level) - font(100).getlength(rest)) * size / 200
        pen.text(split, 74, level, size, "#8a4b00" if arrival else "#ffd873", "rm")
        pen.text(split, 74, rest, size, colour, "lm")


def _hidden(face: Face, cell: int) -> Image.Image:
    """The card, in a dashed frame with a question mark: the other player sees only its back."""
    image, inner = _dashed_frame(cell).copy(), cell - 2 * round(cell * 0.08)
    image.alpha_composite(marker(face._replace(hidden=False), inner), ((cell - inner) // 2,) * 2)
    if cell >= _LEGIBLE:
        image.alpha_composite(badge("?", cell, SECRET))
    return image


@lru_cache(maxsize=16)
def _dashed_frame(cell: int) -> Image.Image:
    pen = Pen(cell)
    pen.paint("box #e9defa 1,1 99,99 8")
    for a in (1, 28, 55, 82):
        b = a + 17
        pen.paint(f"line dash 6 {a},3 {b},3; line dash 6 {a},97 {b},97; twin line dash 6 3,{a} 3,{b}", dash=SECRET)
    return pen.done()


@lru_cache(maxsize=64)
def badge(text: str, cell: int, colour: str) -> Image.Image:
    pen = Pen(cell)
    pen.paint(f"disc ivory 16,16 16; disc {colour} 16,16 13.5")
    pen.text(16, 15, text, 27, IVORY)
    return pen.done()


@lru_cache(maxsize=64)
def step_number(number: int, size: int, colour: str) -> Image.Image:
    pen = Pen(size)
    pen.paint(f"disc ivory 50,50 49; disc {colour} 50,50 43")
    pen.text(50, 48, str(number), 66 if number < 10 else 58, IVORY)
    return pen.done()


@lru_cache(maxsize=64)
def sign(shapes: str, size: int, opacity: float = 1) -> Image.Image:
    """One of the figures, outlined."""
    pen = Pen(size)
    pen.paint(shapes, 2.5, scale=0.94)
    image = pen.done()
    image.putalpha(image.getchannel("A").point(lambda alpha: round(alpha * opacity)))
    return image


@lru_cache(maxsize=64)
def wound(wounds: int, size: int) -> Image.Image:
    pen = Pen(size)
    pen.paint(figures.BURST, 3, scale=0.94, fill="#ffe9a8")
    pen.text(49, 48, f"−{wounds}", 54, "#b3101f")
    return pen.done()


@lru_cache(maxsize=64)
def tally(kind: str, count: int, size: int) -> Image.Image:
    """How many there are of "hero", "minion" or "face-down", on the shape of one."""
    pen = Pen(size)
    pen.paint(figures.TALLIES[kind], rim=IVORY, field=HERO, minion=MINION, secret=SECRET)
    pen.text(50, 50, str(count), 72 if count < 10 else 60, IVORY)
    return pen.done()


def _minion(pen: Pen, points: int) -> None:
    pen.paint(figures.MINIONS[points], 2.5, scale=0.97, hide=_HIDES[points], shade=mix(_HIDES[points], INK, 0.45))


def _arms(number: int) -> tuple[str, str]:
    """A hero's colour and device."""
    colours, devices = figures.HERO_COLOURS, figures.DEVICES
    return colours[(number - 1) % len(colours)], devices[(number - 1) % len(devices)]


def hero_colour(id: str) -> str:
    return _arms(int(id[1:]))[0]


@lru_cache(maxsize=512)
def counter(id: str, points: int, wounds_left: int, carrier: bool, cell: int, brief: bool = False) -> Image.Image:
    """The plate has the id, the strength and a pip for each wound point. A `brief` counter has only a large number."""
    pen, hero, brief = Pen(cell), side_of(id) == "good", brief or cell < _LEGIBLE
    if hero:
        field, device = _arms(int(id[1:]))
        pen.paint(figures.SHIELD, 3, scale=0.98, rim=GOLD if points == 50 else IVORY, field=field)
        if not brief:
            pen.paint(device, at=(50, 39), scale=0.44, field=field)
    else:
        _minion(pen, points)
    if not brief:
        strength, full = strength_of(points, wounds_left), full_wounds(points)
        pen.paint(f"box {'#12305f' if hero else '#4f0d15'} 3,65 97,98 6", 2)
        pen.text(7, 76, id, 28, IVORY, "lm")
        pen.text(94, 76, str(strength), 28, "#b9d4ff" if strength == points else GOLD, "rm")
        for pip in range(full):
            left, colour = 8 + pip * 87 / full, "#7ee08a" if strength == points else "gold"
            pen.paint(f"box {colour if pip < wounds_left else 'black'} {left},89 {left + 87 / full - 4},95 0")
    elif cell >= 12:
        if not hero:
            pen.paint("box #4f0d15 20,50 80,98 14")
        pen.text(50, 51 if hero else 72, id[1:], 62 if hero and len(id) < 3 else 52, IVORY)
    if carrier:  # In the corner, where it hides no digit.
        pen.paint(figures.TALISMAN, 2, at=(82, 17) if brief else (77, 23), scale=0.36 if brief else 0.46)
    return pen.done()


@lru_cache(maxsize=128)
def portrait(number: int, points: int, size: int) -> Image.Image:
    """The hero of that number, with the arms that their counter has, and gear as good as their cost."""
    pen, (field, device) = Pen(size), _arms(number)
    gear = figures.HEADGEAR[max(cost for cost in figures.HEADGEAR if cost <= max(points, 25))]
    pen.paint(f"box {mix(field, IVORY, 0.72)} 0,0 100,100 8; disc {mix(field, IVORY, 0.86)} 50,44 38")
    colours = {"cloth": field, "skin": figures.SKINS[(number - 1) % len(figures.SKINS)], "steel": "#b9c0cf"}
    for shapes in (figures.BUST, gear[(number - 1) % len(gear)]):
        pen.paint(shapes, 1.2, (50, 50), 1, **colours)
    pen.paint(figures.SHIELD, 1.2, (76, 77), 0.44, rim=IVORY, field=mix(field, INK, 0.2))
    pen.paint(device, 0, (76, 75), 0.23, field=mix(field, INK, 0.2))
    return pen.done()
