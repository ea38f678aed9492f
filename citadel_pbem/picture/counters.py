"""This module draws the markers, counters and other small pieces.

Each kind has a shape of its own, so that none depends on colour. The images are cached, so draw only on a copy.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from PIL import Image

from ..rules.units import CHAMPION_COST, full_wounds, side_of, strength_of
from ..story.names import unlike_digits
from . import figures
from .pen import DOOR, GOLD, GREEN, HERO, INK, IVORY, MINION, SECRET, Pen, font, mix
from .scene import Face

TallyKind = Literal["hero", "minion", "face-down"]

# The smallest cell, in pixels, in which each can be read. In a smaller one it would be only noise.
_CELL_FOR_WORDS = 24
_CELL_FOR_A_LARGE_SIGN = 12

_MINION_COLOURS = {25: "#c4452f", 35: "#c22f4a", 40: MINION, 50: "#d3222a"}  # by points
_MINION_PLATE = "#4f0d15"
_HERO_PLATE = "#12305f"


class _Arms(NamedTuple):
    """A hero's `_Arms` are the colour of their shield, and the device on it."""

    colour: str
    device: str


@lru_cache(maxsize=1024)
def marker(face: Face, cell: int, brief: bool = False) -> Image.Image:
    """Returns the picture of a marker, `cell` pixels square. A `brief` one has no words on it."""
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
            _paint_main_entrance(pen, with_words)
        case "talisman":
            pen.paint(figures.TALISMAN, outline=2, scale=0.94)
        case "pitfall":
            pen.paint(figures.PITFALL, outline=3)
        case "sinkhole":
            pen.paint(figures.SINKHOLE, outline=3)
        case "minion":
            _paint_minion_card(pen, face, with_words)
        case _:
            _paint_doorway(pen, face, with_words)
    return pen.finished_image()


def _paint_main_entrance(pen: Pen, with_words: bool) -> None:
    pen.paint(figures.ARCH, outline=3, fill=GREEN)
    pen.paint(figures.PORTCULLIS, centre=(50, 50 if with_words else 62))
    if with_words:
        pen.text(50, 76, "MAIN", 30, IVORY)


def _paint_minion_card(pen: Pen, face: Face, with_words: bool) -> None:
    _paint_minion(pen, int(face.label))
    if with_words:
        pen.paint("box ink 22,66 78,99 8")
        pen.text(50, 81, face.label, 38, IVORY)


def _paint_doorway(pen: Pen, face: Face, with_words: bool) -> None:
    if face.kind == "arrival":
        arch_colour = "#d5e6e2"
        sign_colour = DOOR
        level_colour = "#8a4b00"
    else:
        arch_colour = DOOR
        sign_colour = IVORY
        level_colour = "#ffd873"
    names_far_end = with_words and face.label != ""
    pen.paint(figures.ARCH, outline=3, fill=arch_colour)
    pen.paint(figures.DOORWAYS[face.kind], centre=(50, 38 if names_far_end else 54), sign=sign_colour)
    if names_far_end:
        _write_far_end(pen, face.label, level_colour, sign_colour)


def _write_far_end(pen: Pen, square: str, level_colour: str, colour: str) -> None:
    """Writes the square that a doorway leads to. Its level stands apart, or 2O7 would read as a number."""
    size = 35 if len(square) < 4 else 29
    level = square[0] + "·"
    column_and_row = unlike_digits(square[1:])
    # The two parts meet at the point that centres the whole.
    level_is_wider_by = font(100).getlength(level) - font(100).getlength(column_and_row)
    meeting_x = 50 + level_is_wider_by * size / 200
    pen.text(meeting_x, 74, level, size, level_colour, "rm")
    pen.text(meeting_x, 74, column_and_row, size, colour, "lm")


def _hidden_marker(face: Face, cell: int) -> Image.Image:
    """Returns the card in a dashed frame with a question mark, since the other player sees only its back."""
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
    """Returns a clear square, with a character or two on a small disc in its top left corner."""
    pen = Pen(cell)
    pen.paint(f"disc ivory 16,16 16; disc {colour} 16,16 13.5")
    pen.text(16, 15, text, 27, IVORY)
    return pen.finished_image()


@lru_cache(maxsize=64)
def step_number(number: int, size: int, colour: str) -> Image.Image:
    """Returns a disc with the number of one step of a move."""
    pen = Pen(size)
    pen.paint(f"disc ivory 50,50 49; disc {colour} 50,50 43")
    pen.text(50, 48, str(number), 66 if number < 10 else 58, IVORY)
    return pen.finished_image()


@lru_cache(maxsize=64)
def symbol(shapes: str, size: int, opacity: float = 1) -> Image.Image:
    """Returns a picture of any shapes, such as one of the `figures`, with an outline."""
    pen = Pen(size)
    pen.paint(shapes, outline=2.5, scale=0.94)
    image = pen.finished_image()
    faded = image.getchannel("A").point(lambda alpha: round(alpha * opacity))
    image.putalpha(faded)
    return image


@lru_cache(maxsize=64)
def wound_burst(wounds: int, size: int) -> Image.Image:
    """Returns a burst with the number of wound points that a unit has just lost."""
    pen = Pen(size)
    pen.paint(figures.BURST, outline=3, scale=0.94, fill="#ffe9a8")
    pen.text(49, 48, f"−{wounds}", 54, "#b3101f")
    return pen.finished_image()


@lru_cache(maxsize=64)
def tally(kind: TallyKind, count: int, size: int) -> Image.Image:
    """Returns the shape of a hero, a minion or a face-down marker, with how many there are written on it."""
    pen = Pen(size)
    pen.paint(figures.TALLIES[kind], rim=IVORY, field=HERO, minion=MINION, secret=SECRET)
    pen.text(50, 50, str(count), 72 if count < 10 else 60, IVORY)
    return pen.finished_image()


@lru_cache(maxsize=512)
def counter(
    unit_id: str, points: int, wounds_left: int, has_talisman: bool, cell: int, brief: bool = False
) -> Image.Image:
    """Returns the counter of a hero or a minion, `cell` pixels square.

    Its plate has the id, the strength and a pip for each wound point. A `brief` counter has only a large number.
    """
    pen = Pen(cell)
    brief = brief or cell < _CELL_FOR_WORDS
    if side_of(unit_id) == "good":
        _paint_shield(pen, _arms_of(_number_of(unit_id)), points, with_device=not brief)
    else:
        _paint_minion(pen, points)

    if not brief:
        _paint_plate(pen, unit_id, points, wounds_left)
    elif cell >= _CELL_FOR_A_LARGE_SIGN:
        _write_large_number(pen, unit_id)

    # The Talisman goes in the corner, where it hides no digit.
    if has_talisman and brief:
        pen.paint(figures.TALISMAN, outline=2, centre=(82, 17), scale=0.36)
    elif has_talisman:
        pen.paint(figures.TALISMAN, outline=2, centre=(77, 23), scale=0.46)
    return pen.finished_image()


def _paint_shield(pen: Pen, arms: _Arms, points: int, with_device: bool) -> None:
    rim = GOLD if points == CHAMPION_COST else IVORY
    pen.paint(figures.SHIELD, outline=3, scale=0.98, rim=rim, field=arms.colour)
    if with_device:
        pen.paint(arms.device, centre=(50, 39), scale=0.44, field=arms.colour)


def _paint_minion(pen: Pen, points: int) -> None:
    colour = _MINION_COLOURS[points]
    pen.paint(figures.MINIONS[points], outline=2.5, scale=0.97, hide=colour, shade=mix(colour, INK, 0.45))


def _paint_plate(pen: Pen, unit_id: str, points: int, wounds_left: int) -> None:
    """Paints the plate at the foot of a counter. The strength and the pips turn gold when the unit is halved."""
    strength = strength_of(points, wounds_left)
    is_halved = strength != points
    plate_colour = _HERO_PLATE if side_of(unit_id) == "good" else _MINION_PLATE
    pen.paint(f"box {plate_colour} 3,65 97,98 6", outline=2)
    pen.text(7, 76, unit_id, 28, IVORY, "lm")
    pen.text(94, 76, str(strength), 28, GOLD if is_halved else "#b9d4ff", "rm")
    pips = full_wounds(points)
    lit_colour = GOLD if is_halved else "#7ee08a"
    for pip in range(pips):
        left = 8 + pip * 87 / pips
        right = left + 87 / pips - 4
        colour = lit_colour if pip < wounds_left else "black"
        pen.paint(f"box {colour} {left},89 {right},95 0")


def _write_large_number(pen: Pen, unit_id: str) -> None:
    number = _number_of(unit_id)
    if side_of(unit_id) == "good":
        pen.text(50, 51, str(number), 62 if number < 10 else 52, IVORY)
    else:
        pen.paint(f"box {_MINION_PLATE} 20,50 80,98 14")
        pen.text(50, 72, str(number), 52, IVORY)


@lru_cache(maxsize=128)
def portrait(number: int, points: int, size: int) -> Image.Image:
    """Returns a portrait of the hero of that number, with their counter's arms, and gear as good as their cost."""
    pen = Pen(size)
    arms = _arms_of(number)
    pen.paint(f"box {mix(arms.colour, IVORY, 0.72)} 0,0 100,100 8")
    pen.paint(f"disc {mix(arms.colour, IVORY, 0.86)} 50,44 38")
    skin = _pick_for_hero(figures.SKINS, number)
    for shapes in (figures.BUST, _headgear_of(number, points)):
        pen.paint(shapes, outline=1.2, cloth=arms.colour, skin=skin, steel="#b9c0cf")
    shield_colour = mix(arms.colour, INK, 0.2)
    pen.paint(figures.SHIELD, outline=1.2, centre=(76, 77), scale=0.44, rim=IVORY, field=shield_colour)
    pen.paint(arms.device, centre=(76, 75), scale=0.23, field=shield_colour)
    return pen.finished_image()


def hero_colour(hero_id: str) -> str:
    return _arms_of(_number_of(hero_id)).colour


def _arms_of(number: int) -> _Arms:
    return _Arms(_pick_for_hero(figures.HERO_COLOURS, number), _pick_for_hero(figures.DEVICES, number))


def _headgear_of(number: int, points: int) -> str:
    """Returns the best headgear that a hero of that cost can wear, or the cheapest if there is none."""
    affordable = [cost for cost in figures.HEADGEAR if cost <= points]
    cost = max(affordable, default=min(figures.HEADGEAR))
    return _pick_for_hero(figures.HEADGEAR[cost], number)


def _pick_for_hero(choices: Sequence[str], number: int) -> str:
    """Returns the first choice for hero 1, the second for hero 2, and so on round and round."""
    return choices[(number - 1) % len(choices)]


def _number_of(unit_id: str) -> int:
    """Returns the number in a unit's id, such as 12 for H12."""
    return int(unit_id[1:])
