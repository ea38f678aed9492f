"""Markers, counters and other small pieces. No kind depends on colour. They are cached, so draw only on a copy."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image

from ..rules.units import CHAMPION_COST, full_wounds, side_of, strength_of
from ..story.names import unlike_digits
from . import figures
from .pen import DOOR, GOLD, GREEN, HERO, INK, IVORY, MINION, SECRET, Pen, font, mix
from .scene import Face

# The smallest cell, in pixels, in which each can be read. In a smaller one it would be only noise.
_CELL_FOR_WORDS = 24
_CELL_FOR_A_LARGE_SIGN = 12

_MINION_COLOURS = {25: "#c4452f", 35: "#c22f4a", 40: MINION, 50: "#d3222a"}  # by points
_PLATE_COLOURS = {"good": "#12305f", "evil": "#4f0d15"}


@lru_cache(maxsize=1024)
def marker(face: Face, cell: int, brief: bool = False) -> Image.Image:
    """A `brief` marker has no words on it."""
    if face.hidden:
        return _hidden_marker(face, cell)
    pen = Pen(cell)
    with_words = cell >= _CELL_FOR_WORDS and not brief
    match face.kind:
        case "face-down":
            pen.paint(figures.FACE_DOWN, fill=SECRET)
            if cell >= _CELL_FOR_A_LARGE_SIGN:
                pen.text(50, 47, "?", 62, IVORY)
        case "main":
            pen.paint(figures.ARCH, outline=3, fill=GREEN)
            pen.paint(figures.PORTCULLIS, centre=(50, 50 if with_words else 62))
            if with_words:
                pen.text(50, 76, "MAIN", 30, IVORY)
        case "talisman":
            pen.paint(figures.TALISMAN, outline=2, scale=0.94)
        case "pitfall":
            pen.paint(figures.PITFALL, outline=3)
        case "sinkhole":
            pen.paint(figures.SINKHOLE, outline=3)
        case "minion":
            _paint_minion(pen, int(face.label))
            if with_words:
                pen.paint("box ink 22,66 78,99 8")
                pen.text(50, 81, face.label, 38, IVORY)
        case _:
            _paint_doorway(pen, face.kind, face.label if with_words else "")
    return pen.finished_image()


def _paint_minion(pen: Pen, points: int) -> None:
    colour = _MINION_COLOURS[points]
    pen.paint(figures.MINIONS[points], outline=2.5, scale=0.97, hide=colour, shade=mix(colour, INK, 0.45))


def _paint_doorway(pen: Pen, kind: str, far_end: str) -> None:
    if kind == "arrival":
        arch_colour = "#d5e6e2"
        sign_colour = DOOR
        level_colour = "#8a4b00"
    else:
        arch_colour = DOOR
        sign_colour = IVORY
        level_colour = "#ffd873"
    pen.paint(figures.ARCH, outline=3, fill=arch_colour)
    pen.paint(figures.DOORWAYS[kind], centre=(50, 38 if far_end else 54), sign=sign_colour)
    if not far_end:
        return

    # The level stands apart, or 2O7 would read as a number. The two parts meet at the point that centres the whole.
    size = 35 if len(far_end) < 4 else 29
    level = far_end[0] + "·"
    column_and_row = unlike_digits(far_end[1:])
    level_is_wider_by = font(100).getlength(level) - font(100).getlength(column_and_row)
    meeting_x = 50 + level_is_wider_by * size / 200
    pen.text(meeting_x, 74, level, size, level_colour, "rm")
    pen.text(meeting_x, 74, column_and_row, size, sign_colour, "lm")


def _hidden_marker(face: Face, cell: int) -> Image.Image:
    """The card in a dashed frame with a question mark, since the other player sees only its back."""
    image = _dashed_frame(cell).copy()
    inset = round(cell * 0.08)
    card = marker(face._replace(hidden=False), cell - 2 * inset)
    image.alpha_composite(card, (inset, inset))
    if cell >= _CELL_FOR_WORDS:
        image.alpha_composite(badge("?", cell, SECRET))
    return image


@lru_cache(maxsize=16)
def _dashed_frame(cell: int) -> Image.Image:
    pen = Pen(cell)
    pen.paint("box #e9defa 1,1 99,99 8")
    for start in (1, 28, 55, 82):
        end = start + 17
        pen.paint(f"line {SECRET} 6 {start},3 {end},3")
        pen.paint(f"line {SECRET} 6 {start},97 {end},97")
        pen.paint(f"twin line {SECRET} 6 3,{start} 3,{end}")
    return pen.finished_image()


@lru_cache(maxsize=64)
def badge(text: str, cell: int, colour: str) -> Image.Image:
    """A clear square, with a character or two on a small disc in its top left corner."""
    pen = Pen(cell)
    pen.paint(f"disc ivory 16,16 16; disc {colour} 16,16 13.5")
    pen.text(16, 15, text, 27, IVORY)
    return pen.finished_image()


@lru_cache(maxsize=64)
def step_number(number: int, size: int, colour: str) -> Image.Image:
    pen = Pen(size)
    pen.paint(f"disc ivory 50,50 49; disc {colour} 50,50 43")
    pen.text(50, 48, str(number), 66 if number < 10 else 58, IVORY)
    return pen.finished_image()


@lru_cache(maxsize=64)
def symbol(shapes: str, size: int, opacity: float = 1) -> Image.Image:
    pen = Pen(size)
    pen.paint(shapes, outline=2.5, scale=0.94)
    image = pen.finished_image()
    faded = image.getchannel("A").point(lambda alpha: round(alpha * opacity))
    image.putalpha(faded)
    return image


@lru_cache(maxsize=64)
def wound_burst(wounds: int, size: int) -> Image.Image:
    pen = Pen(size)
    pen.paint(figures.BURST, outline=3, scale=0.94, fill="#ffe9a8")
    pen.text(49, 48, f"−{wounds}", 54, "#b3101f")
    return pen.finished_image()


@lru_cache(maxsize=64)
def tally(kind: str, count: int, size: int) -> Image.Image:
    pen = Pen(size)
    pen.paint(figures.TALLIES[kind], rim=IVORY, field=HERO, minion=MINION, secret=SECRET)
    pen.text(50, 50, str(count), 72 if count < 10 else 60, IVORY)
    return pen.finished_image()


@lru_cache(maxsize=512)
def counter(
    unit_id: str, points: int, wounds_left: int, has_talisman: bool, cell: int, brief: bool = False
) -> Image.Image:
    """A `brief` counter has only a large number, in place of its plate."""
    pen = Pen(cell)
    brief = brief or cell < _CELL_FOR_WORDS
    number = int(unit_id[1:])
    is_hero = side_of(unit_id) == "good"
    if is_hero:
        colour = hero_colour(number)
        rim = GOLD if points == CHAMPION_COST else IVORY
        pen.paint(figures.SHIELD, outline=3, scale=0.98, rim=rim, field=colour)
        if not brief:
            pen.paint(_pick(figures.DEVICES, number), centre=(50, 39), scale=0.44, field=colour)
    else:
        _paint_minion(pen, points)

    if not brief:
        _paint_plate(pen, unit_id, points, wounds_left)
    elif cell >= _CELL_FOR_A_LARGE_SIGN:
        if is_hero:
            pen.text(50, 51, str(number), 62 if number < 10 else 52, IVORY)
        else:
            pen.paint("box plate 20,50 80,98 14", plate=_PLATE_COLOURS["evil"])
            pen.text(50, 72, str(number), 52, IVORY)

    # The Talisman goes in the corner, where it hides no digit.
    if has_talisman and brief:
        pen.paint(figures.TALISMAN, outline=2, centre=(82, 17), scale=0.36)
    elif has_talisman:
        pen.paint(figures.TALISMAN, outline=2, centre=(77, 23), scale=0.46)
    return pen.finished_image()


def _paint_plate(pen: Pen, unit_id: str, points: int, wounds_left: int) -> None:
    """The id, the strength and a pip for each wound point. The last two turn gold when the unit is halved."""
    strength = strength_of(points, wounds_left)
    is_halved = strength != points
    pen.paint("box plate 3,65 97,98 6", outline=2, plate=_PLATE_COLOURS[side_of(unit_id)])
    pen.text(7, 76, unit_id, 28, IVORY, "lm")
    pen.text(94, 76, str(strength), 28, GOLD if is_halved else "#b9d4ff", "rm")

    pips = full_wounds(points)
    lit_colour = GOLD if is_halved else "#7ee08a"
    for pip in range(pips):
        left = 8 + pip * 87 / pips
        right = left + 87 / pips - 4
        colour = lit_colour if pip < wounds_left else "black"
        pen.paint(f"box {colour} {left},89 {right},95 0")


@lru_cache(maxsize=128)
def portrait(number: int, points: int, size: int) -> Image.Image:
    """A hero with their counter's arms, and the best headgear that their cost allows, or else the cheapest."""
    pen = Pen(size)
    colour = hero_colour(number)
    pen.paint(f"box {mix(colour, IVORY, 0.72)} 0,0 100,100 8")
    pen.paint(f"disc {mix(colour, IVORY, 0.86)} 50,44 38")

    affordable = [cost for cost in figures.HEADGEAR if cost <= points]
    best = max(affordable, default=min(figures.HEADGEAR))
    skin = _pick(figures.SKINS, number)
    for shapes in (figures.BUST, _pick(figures.HEADGEAR[best], number)):
        pen.paint(shapes, outline=1.2, cloth=colour, skin=skin, steel="#b9c0cf")

    field = mix(colour, INK, 0.2)
    pen.paint(figures.SHIELD, outline=1.2, centre=(76, 77), scale=0.44, rim=IVORY, field=field)
    pen.paint(_pick(figures.DEVICES, number), centre=(76, 75), scale=0.23, field=field)
    return pen.finished_image()


def hero_colour(number: int) -> str:
    return _pick(figures.HERO_COLOURS, number)


def _pick(choices: Sequence[str], hero_number: int) -> str:
    return choices[(hero_number - 1) % len(choices)]
