"""Markers, counters and other small pieces. No kind depends on colour. They are cached, so draw only on a copy."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image

from ..rules.units import CHAMPION_COST, full_wounds, side_of, strength_of
from ..story.names import unlike_digits
from . import DOOR, GOLD, GREEN, HERO, INK, IVORY, MINION, SECRET
from .pen import Pen, font, mix
from .scene import Face

# The art is shapes that `Pen.paint` reads. Whoever paints one gives its named colours, such as `hide`.
# The minions, by their points: a hooded human, a long-eared near-human, a horned monster and a winged great monster.
MINIONS = {
    25: """line #d8dbe4 6 88,66 88,16; shape #d8dbe4 85,16 88,4 91,16; line gold 5 79,52 97,52
        whole hide 50,2 38,10 29,24 26,40 29,50 16,58 11,76 11,84 50,84
        whole ink 50,18 41,25 36,38 40,51 50,59; twin shape gold 39,35 48,38 47,42 40,40""",
    35: """whole hide 50,14 37,17 28,27 3,15 9,35 25,47 30,58 20,68 18,84 50,84; whole hide 50,4 44,17 50,17
        twin shape shade 10,23 25,33 25,40 14,34; twin shape gold 31,31 46,37 44,42 34,40
        whole ink 50,51 33,48 39,60 50,62; twin shape ivory 37,57 38,45 44,58""",
    40: """twin shape ivory 30,32 13,28 5,16 9,3 15,14 34,17
        whole hide 50,12 34,13 21,25 17,42 5,52 3,84 50,84; twin shape gold 26,27 45,34 42,40 30,37
        whole ink 50,46 25,44 31,63 50,66; twin shape ivory 28,44 38,45 34,60; twin shape ivory 40,45 49,46 45,54""",
    50: """twin shape shade 42,50 28,20 4,3 2,32 3,62 11,53 17,66 25,58 32,84 50,84; twin line hide 3 6,7 12,52
        twin line hide 3 6,7 25,56; twin shape gold 36,24 28,2 45,15; whole gold 50,2 46,15 50,15
        whole ink 50,10 36,15 27,32 35,48 38,68 50,72; whole hide 50,13 38,17 30,32 38,47 41,62 50,66
        twin shape gold 34,29 47,35 45,40 37,37; twin disc ink 46,55 2; twin shape ivory 39,56 44,62 39,69""",
}

# A hero's number picks a colour and a device. There are 7 and 10, so no two of a party have both the same.
HERO_COLOURS = ("#1f5fbf", "#2e8540", "#c2620f", "#1288a8", "#39415e", "#7d7a12", "#b04a8c")
DEVICES = (
    "whole ivory 50,0 39,15 40,60 20,58 20,72 43,72 43,88 37,100 50,100",  # a sword
    "disc ivory 50,30 27; twin disc ivory 27,53 22; box ivory 42,50 58,98 0",  # a tree
    "whole ivory 50,2 37,35 2,37 29,60 20,96 50,76",  # a star
    "whole ivory 50,6 41,6 41,22 32,22 32,6 16,6 16,38 26,46 22,96 39,96 39,72 50,62",  # a tower
    "disc ivory 50,50 46; disc field 68,39 35",  # a moon
    "shape ivory 66,0 16,57 44,57 32,100 86,39 56,39",  # lightning
    "whole ivory 50,10 33,48 4,20 15,86 50,86",  # a crown
    "twin shape ivory 45,26 30,20 18,4 3,34 18,66 30,50 45,44; line ivory 12 50,4 50,100",  # an axe
    "twin disc ivory 29,34 25; whole ivory 50,34 8,48 50,96",  # a heart
    "whole ivory 50,8 41,18 42,34 0,14 10,48 38,64 28,94 50,84",  # a bird
)

SKINS = ("#b47b4e", "#f0c8a0", "#e2a97c", "#8d5c3b", "#d9a06c")
BUST = """whole cloth 50,64 30,67 14,78 9,100 50,100; box skin 42,54 58,72 6; box skin 33,22 67,64 16
    twin disc ink 43,43 2.2; line #8a3f30 1.6 44,54 47,56 53,56 56,54"""
_ARMOUR = "twin shape steel 35,65 17,69 7,82 8,92 30,82;"
_CLOSED_HELM = "whole steel 50,16 36,19 30,30 30,60 50,71; whole ink 50,38 35,37 35,43 47,45 48,60 50,60;"
# The key is the least that a hero must cost to wear it. Most heroes cost 40, so those have several kinds.
HEADGEAR = {
    25: ["twin shape cloth 50,8 35,15 27,34 26,62 36,72 50,76 50,70 38,61 35,42 41,31 50,27"],
    30: [
        """shape ivory 60,22 72,6 84,3 78,16 64,27; twin shape #5a3a22 31,32 37,32 35,54 29,58
        whole cloth 50,13 38,17 31,28 25,36 50,34"""
    ],
    35: ["whole steel 50,6 37,17 30,33 30,60 38,64 37,37 48,37 48,50 50,50; line gold 3 30,34 70,34"],
    40: [
        f"shape cloth 46,20 44,8 56,2 72,5 80,20 66,13 55,20; {_ARMOUR}{_CLOSED_HELM}",
        f"""{_ARMOUR} twin shape ivory 34,32 21,26 16,8 26,18 37,21; whole steel 50,14 38,18 31,28 31,37 50,36
        whole #8a4a1e 50,59 43,58 33,48 34,64 50,79; line gold 3 31,35 69,35""",
        f"""{_ARMOUR} whole cloth 50,2 44,4 46,18 50,18; twin shape #e0b34a 30,36 37,36 35,56 33,78 26,70
        whole steel 50,14 37,18 30,30 29,46 35,48 37,36 50,33""",
        f"""{_ARMOUR} twin shape #8f97aa 31,34 37,34 37,56 50,66 50,75 30,66
        whole steel 50,12 38,16 32,28 19,37 50,35; line cloth 4 33,28 67,28""",
    ],
    50: [
        f"""twin shape ivory 33,40 18,32 9,8 22,17 33,24; twin shape gold 35,65 20,66 5,62 8,78 7,92 30,82
        {_CLOSED_HELM} whole gold 50,3 43,16 31,8 30,30 50,30"""
    ],
}
SHIELD = "whole rim 50,3 30,9 6,5 8,45 22,77 50,97; whole field 50,10 30,15 13,13 14,44 27,72 50,89"

_RAYS = "50,0 40,25 15,15 25,40 0,50 25,60 15,85 40,75 50,100"
TALISMAN = f"whole gold {_RAYS}; disc ivory 50,50 20; disc #c81e3a 50,50 16; disc #ff9aa8 45,45 4"
ARCH = "box fill 7,7 93,87 38; box fill 7,50 93,94 4"
PORTCULLIS = (
    "twin line ivory 4 28,26 28,60; twin line ivory 4 42.5,18 42.5,60; line ivory 4 20,33 80,33;"
    "line ivory 4 20,48 80,48"
)
FACE_DOWN = "box #2d1a4d 9,9 91,93 14; box fill 12,12 88,87 12; whole #6d4aa3 50,16 16,50 50,84"
PITFALL = "box #5a3b1e 11,11 89,89 5; twin shape ivory 16,84 27,22 38,84; whole ivory 50,22 39,84 50,84"
SINKHOLE = "disc #7a6a55 50,50 43; disc #4d4235 51,52 35; disc #2a241d 52,54 25; disc #000000 53,56 15"
DOORWAYS = {
    "one-way": "line sign 9 26,50 62,50; shape sign 58,34 58,66 80,50",
    "two-way": "line sign 9 30,50 70,50; twin shape sign 40,34 40,66 18,50",
    "arrival": "line sign 9 50,28 50,50; whole sign 50,44 34,44 50,62; line sign 5 28,66 72,66",
}
# The diagram writes how many a level has of each on these.
TALLIES = {
    "hero": SHIELD,
    "minion": "whole minion 50,18 28,18 4,2 8,40 8,80 24,96 50,96",
    "face-down": "box secret 6,8 94,94 14",
}
GRAVE = "box #8d93a3 26,16 74,82 22; box #8d93a3 18,72 82,86 3; line ivory 7 50,28 50,64; line ivory 7 37,40 63,40"
BONES = """twin line ivory 8 20,56 80,84; twin disc ivory 19,55 6; twin disc ivory 19,85 6; disc ivory 50,38 23
    box ivory 38,50 62,68 4; twin disc ink 40,40 6.5; whole ink 50,48 46,55 50,55"""
BURST = "whole fill 50,2 39,22 18,12 21,36 1,47 20,61 15,85 38,79 50,99"

# The battlements and gate behind the Talisman on the program's icon.
KEEP = """box #2d1a4d 2,2 98,98 20; whole #8f7bb8 50,17 44,17 44,27 35,27 35,12 17,12 17,36 22,42 20,88 50,88
    box #1b1d26 29,38 71,84 21; box #1b1d26 29,62 71,88 0"""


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
            pen.paint(FACE_DOWN, fill=SECRET)
            if cell >= _CELL_FOR_A_LARGE_SIGN:
                pen.text(50, 47, "?", 62, IVORY)
        case "main":
            pen.paint(ARCH, outline=3, fill=GREEN)
            pen.paint(PORTCULLIS, centre=(50, 50 if with_words else 62))
            if with_words:
                pen.text(50, 76, "MAIN", 30, IVORY)
        case "talisman":
            pen.paint(TALISMAN, outline=2, scale=0.94)
        case "pitfall":
            pen.paint(PITFALL, outline=3)
        case "sinkhole":
            pen.paint(SINKHOLE, outline=3)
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
    pen.paint(MINIONS[points], outline=2.5, scale=0.97, hide=colour, shade=mix(colour, INK, 0.45))


def _paint_doorway(pen: Pen, kind: str, far_end: str) -> None:
    if kind == "arrival":
        arch_colour = "#d5e6e2"
        sign_colour = DOOR
        level_colour = "#8a4b00"
    else:
        arch_colour = DOOR
        sign_colour = IVORY
        level_colour = "#ffd873"
    pen.paint(ARCH, outline=3, fill=arch_colour)
    pen.paint(DOORWAYS[kind], centre=(50, 38 if far_end else 54), sign=sign_colour)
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
    pen.paint(BURST, outline=3, scale=0.94, fill="#ffe9a8")
    pen.text(49, 48, f"−{wounds}", 54, "#b3101f")
    return pen.finished_image()


@lru_cache(maxsize=64)
def tally(kind: str, count: int, size: int) -> Image.Image:
    pen = Pen(size)
    pen.paint(TALLIES[kind], rim=IVORY, field=HERO, minion=MINION, secret=SECRET)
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
        pen.paint(SHIELD, outline=3, scale=0.98, rim=rim, field=colour)
        if not brief:
            pen.paint(_pick(DEVICES, number), centre=(50, 39), scale=0.44, field=colour)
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
        pen.paint(TALISMAN, outline=2, centre=(82, 17), scale=0.36)
    elif has_talisman:
        pen.paint(TALISMAN, outline=2, centre=(77, 23), scale=0.46)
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

    affordable = [cost for cost in HEADGEAR if cost <= points]
    best = max(affordable, default=min(HEADGEAR))
    skin = _pick(SKINS, number)
    for shapes in (BUST, _pick(HEADGEAR[best], number)):
        pen.paint(shapes, outline=1.2, cloth=colour, skin=skin, steel="#b9c0cf")

    field = mix(colour, INK, 0.2)
    pen.paint(SHIELD, outline=1.2, centre=(76, 77), scale=0.44, rim=IVORY, field=field)
    pen.paint(_pick(DEVICES, number), centre=(76, 75), scale=0.23, field=field)
    return pen.finished_image()


def hero_colour(number: int) -> str:
    return _pick(HERO_COLOURS, number)


def _pick(choices: Sequence[str], hero_number: int) -> str:
    return choices[(hero_number - 1) % len(choices)]
