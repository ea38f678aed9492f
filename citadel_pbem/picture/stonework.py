"""A level's floor and walls. Every floor is light and every wall dark, whatever their texture."""

from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..rules.levels import Level
from ..story.names import unlike_digits
from . import IVORY, MIST, NIGHT
from .pen import Pen, font, mix

_BRICKS = """line dark 3 0,1 100,1; line dark 3 0,34 100,34; line dark 3 0,67 100,67
    twin line dark 3 25,0 25,34; line dark 3 50,34 50,67; line dark 3 1,34 1,67; twin line dark 3 25,67 25,100;"""
_BLOCKS = "line dark 4 0,1 100,1; line dark 4 0,50 100,50; line dark 4 30,0 30,50; line dark 4 76,50 76,100;"
_ROCK = """shape light 6,10 40,4 52,26 30,44 8,36; shape dark 56,44 90,36 96,70 70,84 50,70
    shape light 14,62 36,58 42,86 12,92; line dark 3 62,0 70,18 100,24;"""
_SHELF = "box dark 3,6 97,44 0; box dark 3,54 97,92 0;"
_BOOKS = "line #6b3a34 12 14,14 14,44; line #3c5648 10 28,10 28,44; line #6a5a30 12 42,18 42,44;"
_WAVES = "line #35657f 4 8,28 20,21 32,28 44,21; line #2b566f 4 52,68 64,61 76,68 88,61"

# Each texture is a pair: the shapes of every tile, and an ornament that a few tiles have as well.
_FLOORS = {
    "flags": ("line dark 1.5 0,58 100,58; line dark 1.5 62,0 62,58; line dark 1.5 34,58 34,100", "disc dark 24,26 2"),
    "planks": ("line dark 2 0,33 100,33; line dark 2 0,66 100,66; twin disc dark 9,50 2", "line dark 2 56,0 56,33"),
    "tiles": ("whole light 50,8 8,50 50,92", ""),
    "cobbles": (
        "box light 7,8 52,45 14; box light 59,8 92,45 14; box light 7,54 38,91 14; box light 45,54 92,91 14",
        "",
    ),
    "earth": ("disc dark 22,30 2.5; disc dark 68,74 2; disc light 72,26 5; disc light 30,76 4", "disc dark 58,44 4"),
    "cracked": ("line light 3 5,92 5,5 92,5", "line dark 2 100,22 72,34 66,54 44,62; line dark 2 66,54 76,74"),
}
_WALLS = {
    "bricks": (_BRICKS, "box light 28,5 72,31 2"),
    "battlements": (_BLOCKS, "line #14151c 9 52,20 52,80; line #14151c 7 38,44 66,44"),
    "banners": (_BLOCKS, "whole #6e2430 50,8 30,8 30,84 50,68; whole #8f7030 50,24 40,38 50,52"),
    "windows": (_BLOCKS, "whole #34508c 50,10 32,32 32,84 50,84; line dark 4 50,10 50,84; line dark 4 32,50 68,50"),
    "barrels": (_BRICKS, "disc dark 50,50 40; disc #5e4429 50,50 34; twin line dark 3 38,18 38,82"),
    "books": (
        f"{_SHELF}{_BOOKS} line #3b4a68 12 66,62 66,92; line #6b3a34 12 82,58 82,92; line #6a5a30 10 20,62 20,92",
        "line #3b4a68 12 64,12 78,44; line #3c5648 14 40,60 40,92",
    ),
    "embers": (
        _BRICKS,
        "box #14100f 22,26 78,84 22; whole #a8400f 50,36 41,56 32,50 32,80 50,80; disc #d98a1c 50,71 8",
    ),
    "bars": (_BLOCKS, "box #101216 18,20 82,80 4; twin line light 5 32,20 32,80; line light 5 50,20 50,80"),
    "niches": (
        _BLOCKS,
        "box dark 18,14 82,86 26; disc #77738a 50,46 17; box #77738a 41,54 59,71 3; twin disc dark 43,47 5",
    ),
    "moss": (_ROCK, "disc #3f5c38 34,52 13; disc #3f5c38 52,42 10; disc #4b6b40 44,60 8"),
    "water": (_WAVES, "line #5b90a8 4 56,38 68,31 80,38"),
    "crystals": (_ROCK, "shape #4b7480 42,80 38,40 50,20 60,42 56,80; shape #3c5c68 56,80 64,50 78,44 74,66"),
}


class Look(NamedTuple):
    floor_texture: str
    floor_colour: str
    wall_texture: str
    wall_colour: str


_LOOKS = {
    "Gatehouse": Look("cobbles", "#d3cdbf", "battlements", "#414656"),
    "Barracks": Look("planks", "#dfc9a0", "bricks", "#4a3b36"),
    "Great Hall": Look("tiles", "#e6d3ac", "banners", "#463d42"),
    "Cellars": Look("earth", "#d5c4a6", "barrels", "#3d342e"),
    "Library": Look("planks", "#e0c3a4", "books", "#45301f"),
    "Chapel": Look("tiles", "#dad8e2", "windows", "#3c3f58"),
    "Forge": Look("flags", "#e3bfa2", "embers", "#43282a"),
    "Dungeon": Look("cracked", "#c5c9c6", "bars", "#30363a"),
    "Crypt": Look("cracked", "#cfc8da", "niches", "#332d44"),
    "Labyrinth": Look("flags", "#cfd6b4", "moss", "#2d3d2e"),
    "Cistern": Look("cobbles", "#bfd2d6", "water", "#1c3c52"),
    "Caverns": Look("earth", "#cdc6b8", "crystals", "#38332f"),
}
# Any other map takes its level's colour, so that a glance still tells the six apart.
_FLOOR_COLOURS_BY_LEVEL = ("#e2d3b2", "#d0d6be", "#e2c8b8", "#c6d1da", "#d6c9d8", "#d8d0c4")

# The smallest cell, in pixels, that has each of these. In a smaller one they would be only noise.
_CELL_FOR_GRID = 7
_CELL_FOR_TEXTURE = 12
_CELL_FOR_DETAIL = 16  # coordinates, ornaments, ledges and shadows


def margin_for(cell: int) -> int:
    """The width of the rim round a level. It holds the coordinates, unless they would be too small to read."""
    return round(cell * 0.55) if cell >= _CELL_FOR_DETAIL else max(2, cell // 3)


def size_of(level: Level, cell: int) -> tuple[int, int]:
    margin = margin_for(cell)
    return len(level.rows[0]) * cell + 2 * margin, len(level.rows) * cell + 2 * margin


@lru_cache(maxsize=32)
def stonework(level: Level, number: int, cell: int) -> Image.Image:
    """The empty level. It is cached, so draw only on a copy."""
    look = _LOOKS.get(level.name) or Look("flags", _FLOOR_COLOURS_BY_LEVEL[number - 1], "bricks", "#343846")
    image = Image.new("RGB", size_of(level, cell), mix(look.wall_colour, NIGHT, 0.6))
    draw = ImageDraw.Draw(image, "RGBA")
    margin = margin_for(cell)
    ledge_colour = mix(look.wall_colour, IVORY, 0.2)
    detailed = cell >= _CELL_FOR_DETAIL
    grid_colour = "#3a2c1448" if detailed else "#3a2c1424"
    depth = cell // 9  # of a ledge or a shadow

    for y, row in enumerate(level.rows):
        for x in range(len(row)):
            left = margin + x * cell
            top = margin + y * cell
            right = left + cell - 1
            bottom = top + cell - 1
            is_wall = _is_wall(level, x, y)
            faces_floor = detailed and not _is_wall(level, x, y + 1)
            # About two squares in seven, which look scattered and are the same every time.
            has_ornament = faces_floor and (x * x * 3 + y * 5 + x * y * 2) % 7 < 2
            image.paste(_tile(look, is_wall, has_ornament, cell), (left, top))
            if is_wall:
                if faces_floor:
                    draw.rectangle((left, bottom - depth, right, bottom), ledge_colour)
                continue

            if cell >= _CELL_FOR_GRID:
                draw.line((left, bottom, right, bottom, right, top), grid_colour, max(1, cell // 40))
            if detailed and _is_wall(level, x, y - 1):  # Walls cast shadows down and to the right.
                draw.rectangle((left, top, right, top + depth), "#00000030")
            if detailed and _is_wall(level, x - 1, y):
                draw.rectangle((left, top, left + depth // 2, bottom), "#00000028")

    if detailed:
        _draw_coordinates(draw, level, cell)
    return image


def _is_wall(level: Level, x: int, y: int) -> bool:
    """Everything off the map counts as a wall."""
    rows = level.rows
    on_the_map = 0 <= y < len(rows) and 0 <= x < len(rows[0])
    return not on_the_map or rows[y][x] == "#"


@lru_cache(maxsize=256)
def _tile(look: Look, is_wall: bool, has_ornament: bool, cell: int) -> Image.Image:
    if is_wall:
        colour = look.wall_colour
        texture, ornament = _WALLS[look.wall_texture]
        dark = mix(colour, "black", 0.3)
        light = mix(colour, IVORY, 0.09)
    else:
        colour = look.floor_colour
        texture, ornament = _FLOORS[look.floor_texture]
        dark = mix(colour, "black", 0.1)
        light = mix(colour, IVORY, 0.26)
    pen = Pen(cell, colour)
    if cell >= _CELL_FOR_TEXTURE:
        pen.paint(texture, dark=dark, light=light)
        if has_ornament:
            pen.paint(ornament, dark=dark, light=light)
    return pen.finished_image().convert("RGB")


def _draw_coordinates(draw: ImageDraw.ImageDraw, level: Level, cell: int) -> None:
    margin = margin_for(cell)
    label_font = font(round(cell * 0.2 + min(cell * 0.25, 5 + cell * 0.05)), "Semibold")
    for x in range(len(level.rows[0])):
        draw.text((margin + (x + 0.5) * cell, margin / 2), unlike_digits(chr(ord("A") + x)), MIST, label_font, "mm")
    for y in range(len(level.rows)):
        draw.text((margin / 2, margin + (y + 0.5) * cell), str(y + 1), MIST, label_font, "mm")
