"""The six levels as the floors of a tower, with the doorways as stairs between them."""

from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..rules.squares import LEVELS, in_order, level_of
from ..rules.units import side_of
from . import counters
from .scene import Face, Scene
from .style import GOLD, IVORY, MIST, NIGHT, STONE, cut_to_fit, drawable, font, mix

_KNOWN, _HIDDEN, _NOTE = "#5fe0cf", "#c9a8ff", "#ffb3a7"
_ZOOM = 2  # It is drawn larger and then reduced, for smooth edges.


class Stair(NamedTuple):
    start: int  # a level, or 0 where the viewer does not know it
    end: int
    two_way: bool
    hidden: bool


def stairs(scene: Scene) -> list[Stair]:
    """Each doorway that the scene shows, once."""
    found = []
    for square in in_order(scene.faces):
        kind, far, hidden = scene.faces[square]
        if kind == "one-way" or (kind == "two-way" and (not far or square < far)):
            found.append(Stair(level_of(square), level_of(far) if far else 0, kind == "two-way", hidden))
        elif kind == "arrival" and not far:
            found.append(Stair(0, level_of(square), False, hidden))
    return found


def _columns(all_stairs: list[Stair]) -> list[list[Stair]]:
    """Stairs that touch no level in common share a column, so that none crosses another and few columns are needed."""

    def span(stair: Stair) -> list[int]:
        return sorted(filter(None, (stair.start, stair.end)))

    columns: list[list[Stair]] = []
    for stair in sorted(all_stairs, key=span):
        column = next((column for column in columns if span(column[-1])[-1] < span(stair)[0]), None)
        if column is None:
            columns.append(column := [])
        column.append(stair)
    return columns


def level_at_height(y: int, height: int) -> int:
    return min(6, max(1, y * 6 // height + 1))


def diagram(scene: Scene, width: int, height: int, level: int = 0, notes: Mapping[int, str] = {}) -> Image.Image:
    """`level` is the one in view, and `notes` are a few words under a level's name."""
    image = Image.new("RGB", (width * _ZOOM, height * _ZOOM), NIGHT)
    draw, row = ImageDraw.Draw(image), image.height / 6
    unit = min(row, image.width / 14)
    pieces = {number: _pieces(scene, number, round(unit * 0.78)) for number in LEVELS}
    names, small = font(round(unit * 0.52), "Semibold"), font(round(unit * 0.46), "Semibold")
    longest = max([unit * 2.6, *map(small.getlength, notes.values())])
    left = min(unit * 1.1 + longest, image.width * 0.45)
    right = image.width - unit * 0.3 - max(sum(piece.width for piece in them) for them in pieces.values())

    for number in LEVELS:
        top, middle, shown = (number - 1) * row, (number - 0.5) * row, number == level
        floor = (_ZOOM, top + _ZOOM, image.width - _ZOOM, top + row - _ZOOM)
        draw.rounded_rectangle(
            floor, unit // 8, STONE if shown else mix(STONE, NIGHT, 0.45), GOLD if shown else None, 2
        )
        draw.text((unit * 0.45, middle), str(number), GOLD if shown else MIST, font(round(unit * 0.62)), "mm")
        note = cut_to_fit(notes.get(number, ""), left - unit, small.getlength)
        name = cut_to_fit(drawable(scene.levels[number - 1].name), left - unit, names.getlength)
        draw.text((unit * 0.85, middle - unit * 0.22 * bool(note)), name, IVORY, small if note else names, "lm")
        draw.text((unit * 0.85, middle + unit * 0.2), note, _NOTE, small, "lm")
        x = image.width - round(unit * 0.15)
        for piece in reversed(pieces[number]):
            x -= piece.width
            image.paste(piece, (x, round(middle - piece.height / 2)), piece)

    columns = _columns(stairs(scene))
    pitch = min(unit * 0.8, max(right - left, unit) / max(1, len(columns)))
    for index, column in enumerate(columns):
        for stair in column:
            _stair(draw, stair, left + (index + 0.5) * pitch, row, min(pitch * 0.48, unit * 0.2))
    return image.reduce(_ZOOM)


def _stair(draw: ImageDraw.ImageDraw, stair: Stair, x: float, row: float, half: float) -> None:
    """An arrowhead where one can come out, and a dot where one can only go in. A face-down doorway is dashed."""
    colour, width = _HIDDEN if stair.hidden else _KNOWN, max(_ZOOM, round(half * 0.45))
    start, end = (stair.start - 0.5) * row, (stair.end - 0.5) * row
    if not (stair.start and stair.end):  # With one end unknown, it stays within its level.
        start, end = max(start, end) - row * 0.28, max(start, end) + row * 0.1
    dashes = round(abs(end - start) / row * 4) if stair.hidden else 1
    for dash in range(dashes):
        shares = (dash / dashes, (dash + (0.6 if stair.hidden else 1)) / dashes)
        draw.line([(x, start + (end - start) * share) for share in shares], colour, width)
    for y, other, head in ((start, end, stair.two_way), (end, start, True)):
        way = half if y > other else -half
        if head:
            draw.polygon([(x, y + way * 1.1), (x - half, y - way * 0.8), (x + half, y - way * 0.8)], colour)
        elif stair.start:
            draw.ellipse((x - half * 0.7, y - half * 0.7, x + half * 0.7, y + half * 0.7), NIGHT, colour, width)


def _pieces(scene: Scene, number: int, size: int) -> list[Image.Image]:
    """The Main Entrance, the Talisman, and how many heroes, minions and unopened markers a level has."""
    faces = [face for square, face in scene.faces.items() if level_of(square) == number]
    units = [unit for unit in scene.units if level_of(unit.square) == number]
    talisman = str(number) == scene.dropped_at[:1] or any(unit.id == scene.carrier for unit in units)
    kinds = {face.kind for face in faces} | ({"talisman"} if talisman else set())
    counts = {
        "hero": sum(side_of(unit.id) == "good" for unit in units),
        "minion": sum(side_of(unit.id) == "evil" for unit in units),
        "face-down": sum(face.hidden or face.kind == "face-down" for face in faces),
    }
    return [
        *(counters.marker(Face(kind), size, brief=True) for kind in ("main", "talisman") if kind in kinds),
        *(counters.tally(kind, count, size) for kind, count in counts.items() if count),
    ]
