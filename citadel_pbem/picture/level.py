"""One level as a picture."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import groupby
from math import hypot
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..rules.levels import Level
from ..rules.squares import column_and_row, level_of
from . import counters
from .scene import Face, Scene
from .style import DOOR, FAULT, FLOORS, GOLD, GREEN, HERO, INK, IVORY, MIST, NIGHT, STONE, font

Point = tuple[float, float]


class Marks(NamedTuple):
    """What the window adds to a scene."""

    reach: Collection[str] = ()
    targets: Collection[str] = ()
    selected: str = ""  # a square
    on_top: str = ""  # a unit, where several share a gate
    faults: Collection[str] = ()
    way_home: Sequence[str] = ()


NO_MARKS = Marks()


def margin_for(cell: int) -> int:
    """Room for the coordinates, or for a plain rim where they would be too small to read."""
    return round(cell * 0.55) if cell >= 16 else max(2, cell // 3)


def size_of(level: Level, cell: int) -> tuple[int, int]:
    margin = margin_for(cell)
    return len(level.rows[0]) * cell + 2 * margin, len(level.rows) * cell + 2 * margin


def cell_to_fit(level: Level, width: int, height: int) -> int:
    cell = max(2, min(width // len(level.rows[0]), height // len(level.rows), 160))
    while cell > 2 and (size_of(level, cell)[0] > width or size_of(level, cell)[1] > height):
        cell -= 1
    return cell


@lru_cache(maxsize=32)
def _stonework(level: Level, number: int, cell: int) -> Image.Image:
    image = Image.new("RGB", size_of(level, cell), STONE)
    draw = ImageDraw.Draw(image, "RGBA")
    margin, hair, depth = margin_for(cell), max(1, cell // 40), max(1, cell // 9)
    rows = level.rows

    def wall(x: int, y: int) -> bool:
        return not (0 <= y < len(rows) and 0 <= x < len(rows[0])) or rows[y][x] == "#"

    for y, row in enumerate(rows):
        for x in range(len(row)):
            left, top = margin + x * cell, margin + y * cell
            right, bottom = left + cell - 1, top + cell - 1
            wear = (x * 7 + y * 13 + x * y * 5) % 5 * 3 - 6
            if wall(x, y):
                for course in range(3 if cell >= 16 else 0):
                    line, joint = top + course * cell // 3, left + cell // 4 + (y + course) % 2 * cell // 2
                    draw.line((left, line, right, line), "#00000030", hair)
                    draw.line((joint, line, joint, line + cell // 3), "#00000030", hair)
                if cell >= 16 and not wall(x, y + 1):
                    draw.rectangle((left, bottom - depth, right, bottom), "#565c70")
                continue
            draw.rectangle((left, top, right, bottom), tuple(part + wear for part in FLOORS[number - 1]))
            if cell >= 7:
                draw.line((left, bottom, right, bottom, right, top), "#3a2c1430", hair)
            if cell >= 16 and wall(x, y - 1):
                draw.rectangle((left, top, right, top + depth), "#00000030")
            if cell >= 16 and wall(x - 1, y):
                draw.rectangle((left, top, left + depth // 2, bottom), "#00000028")
    if cell >= 16:
        letters = font(round(cell * 0.2 + min(cell * 0.25, 5 + cell * 0.03)), "Semibold")
        for x in range(len(rows[0])):
            draw.text((margin + (x + 0.5) * cell, margin / 2), chr(65 + x), MIST, letters, "mm")
        for y in range(len(rows)):
            draw.text((margin / 2, margin + (y + 0.5) * cell), str(y + 1), MIST, letters, "mm")
    draw.rectangle((0, 0, image.width - 1, image.height - 1), outline=NIGHT)
    return image


def draw_level(scene: Scene, number: int, cell: int, marks: Marks = NO_MARKS) -> Image.Image:
    image = _stonework(scene.levels[number - 1], number, cell).copy()
    draw = ImageDraw.Draw(image, "RGBA")
    margin, thick = margin_for(cell), max(1, round(cell / 13))

    def here(squares: Collection[str]) -> list[str]:
        return [square for square in squares if square and level_of(square) == number]

    def corner(square: str) -> tuple[int, int]:
        x, y = column_and_row(square)
        return margin + x * cell, margin + y * cell

    def centre(square: str) -> Point:
        x, y = corner(square)
        return x + cell / 2, y + cell / 2

    def box(square: str, grow: int = 0) -> tuple[int, int, int, int]:
        x, y = corner(square)
        return x - grow, y - grow, x + cell - 1 + grow, y + cell - 1 + grow

    def put(sprite: Image.Image, square: str) -> None:
        (x, y), overhang = corner(square), (sprite.width - cell) // 2
        image.paste(sprite, (x - overhang, y - overhang), sprite)

    # On a thumbnail, pieces are drawn larger than their squares so that they can be made out.
    marker_size, counter_size = (cell + 2, 2 * cell) if cell < 12 else (cell, cell)

    for square in here(marks.reach):
        draw.rectangle(box(square), "#3b82f648")
        if cell >= 16:
            draw.ellipse(box(square, -round(cell * 0.42)), HERO)
    for trail in scene.trails:
        for level, squares in groupby(trail, level_of):
            if level == number:
                _arrow(image, [centre(square) for square in squares], cell, "#2b2f3dd0", shorten=0.42)
    for square in here(marks.way_home):
        (x, y), reach = centre(square), cell * 0.2
        draw.polygon([(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)], GOLD, INK)
    for square in here(scene.faces):
        put(counters.marker(scene.faces[square], marker_size), square)
    for square in here([scene.dropped_at]):
        put(counters.marker(Face("talisman"), cell), square)

    for square in here({unit.square for unit in scene.units}):
        stack = [unit for unit in scene.units if unit.square == square]
        top = min(stack, key=lambda unit: (unit.id != marks.on_top, unit.id != scene.carrier))
        if square in scene.faces:  # A gate's colour still shows around the counter.
            draw.rectangle(box(square), GREEN if scene.faces[square].kind == "main" else DOOR)
        talisman = top.id == scene.carrier or square == scene.dropped_at
        put(counters.counter(top.id, top.points, top.wounds_left, talisman, counter_size), square)
        if len(stack) > 1 and cell >= 16:
            put(counters.badge(str(len(stack)), cell, INK), square)
    for start, target in scene.aims:
        if level_of(start) == number:
            (x0, y0), (x1, y1) = centre(start), centre(target)
            draw.rectangle(box(target), outline="#ea580c", width=thick)
            ends = [(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in (0.42, 0.74)]
            _arrow(image, ends, cell, "#ea580c", shorten=0)
    for square in here(marks.targets):
        draw.rounded_rectangle(box(square), thick * 2, outline=HERO, width=thick)
    for square in here(marks.faults):
        left, top_edge, right, bottom = box(square)
        draw.rectangle(box(square), "#e11d4838", FAULT, thick)
        if square not in scene.faces:
            draw.line((left, top_edge, right, bottom), FAULT, thick)
            draw.line((left, bottom, right, top_edge), FAULT, thick)
        elif cell >= 16:
            draw.rectangle(box(square, -thick), outline=IVORY, width=thick // 2 + 1)
            put(counters.badge("!", cell, INK), square)
    for square in here([marks.selected]):
        draw.rounded_rectangle(box(square, thick + 1), thick * 3, outline=INK, width=thick + 2)
        draw.rounded_rectangle(box(square, thick), thick * 3, outline=GOLD, width=thick)
    return image


def _arrow(image: Image.Image, points: list[Point], cell: int, colour: str, shorten: float) -> None:
    """The tip stops `shorten` cells before the last point, to stay clear of the counter on it."""
    if len(points) < 2:
        return
    (x0, y0), (x1, y1) = points[-2:]
    length = hypot(x1 - x0, y1 - y0)
    dx, dy = (x1 - x0) / length * cell, (y1 - y0) / length * cell
    tip = (x1 - dx * shorten, y1 - dy * shorten)
    x, y = tip[0] - dx * 0.3, tip[1] - dy * 0.3
    draw, width = ImageDraw.Draw(image, "RGBA"), max(1, round(cell / 11))
    draw.line([*points[:-1], (x, y)], colour, width, "curve")
    head = [tip, (x - dy * 0.18, y + dx * 0.18), (x + dy * 0.18, y - dx * 0.18)]
    draw.polygon(head, colour, IVORY if cell >= 16 and not shorten else None)
    if shorten:
        sx, sy = points[0]
        draw.ellipse((sx - width * 1.3, sy - width * 1.3, sx + width * 1.3, sy + width * 1.3), colour)
