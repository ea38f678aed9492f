"""The six levels as the floors of a tower, with the doorways as stairs between them."""

from collections.abc import Mapping
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..rules.levels import LEVELS, in_order, level_of
from ..rules.units import side_of
from . import GOLD, IVORY, MIST, NIGHT, STONE, counters
from .pen import cut_to_fit, drawable_name, font, mix
from .scene import Face, Scene

_ZOOM = 2  # It is drawn larger and then reduced, for smooth edges.
_UNKNOWN = 0


class Stair(NamedTuple):
    start: int  # a level, or `_UNKNOWN` where the viewer does not know it
    end: int
    two_way: bool
    hidden: bool  # known to this viewer, and never opened

    def known_levels(self) -> list[int]:
        return sorted(level for level in (self.start, self.end) if level != _UNKNOWN)


def diagram(scene: Scene, width: int, height: int, level: int = 0, notes: Mapping[int, str] = {}) -> Image.Image:
    """Each floor has a name and any note on the left, then stairs, then pieces. `level` is lit up."""
    image = Image.new("RGB", (width * _ZOOM, height * _ZOOM), NIGHT)
    draw = ImageDraw.Draw(image)
    floor_height = image.height / len(LEVELS)
    scale = min(floor_height, image.width / 14)  # Text and pieces are sized as shares of this.
    name_font = font(round(scale * 0.52), "Semibold")
    small_font = font(round(scale * 0.46), "Semibold")
    note_widths = [small_font.getlength(note) for note in notes.values()]
    stairs_left = min(scale * 1.1 + max([scale * 2.6, *note_widths]), image.width * 0.45)

    widest_pieces = 0
    for number in LEVELS:
        top = (number - 1) * floor_height
        middle = (number - 0.5) * floor_height
        box = (_ZOOM, top + _ZOOM, image.width - _ZOOM, top + floor_height - _ZOOM)
        in_view = number == level
        fill = STONE if in_view else mix(STONE, NIGHT, 0.45)
        draw.rounded_rectangle(box, scale // 8, fill, GOLD if in_view else None, width=2)
        number_colour = GOLD if in_view else MIST
        draw.text((scale * 0.45, middle), str(number), number_colour, font(round(scale * 0.62)), "mm")

        room = stairs_left - scale
        name = cut_to_fit(drawable_name(scene.levels[number - 1].name), room, name_font.getlength)
        if note := cut_to_fit(notes.get(number, ""), room, small_font.getlength):
            draw.text((scale * 0.85, middle - scale * 0.22), name, IVORY, small_font, "lm")
            draw.text((scale * 0.85, middle + scale * 0.2), note, "#ffb3a7", small_font, "lm")
        else:
            draw.text((scale * 0.85, middle), name, IVORY, name_font, "lm")

        pieces = _pieces_on(scene, number, round(scale * 0.78))
        widest_pieces = max(widest_pieces, sum(piece.width for piece in pieces))
        left = image.width - round(scale * 0.15)
        for piece in reversed(pieces):
            left -= piece.width
            image.paste(piece, (left, round(middle - piece.height / 2)), piece)

    columns = _in_columns(stairs(scene))
    room = max(image.width - scale * 0.3 - widest_pieces - stairs_left, scale)
    column_width = min(scale * 0.8, room / max(1, len(columns)))
    head_size = min(column_width * 0.48, scale * 0.2)
    for index, column in enumerate(columns):
        for stair in column:
            _draw_stair(draw, stair, stairs_left + (index + 0.5) * column_width, floor_height, head_size)
    return image.reduce(_ZOOM)


def level_at_height(y: int, height: int) -> int:
    """The level whose floor is `y` pixels down a diagram of that height, or else the nearest one."""
    level = y * len(LEVELS) // height + 1
    return min(LEVELS[-1], max(LEVELS[0], level))


def _pieces_on(scene: Scene, number: int, size: int) -> list[Image.Image]:
    """What a level has: the Main Entrance, the Talisman, and tallies of units and markers."""
    faces = [face for square, face in scene.faces.items() if level_of(square) == number]
    units = [unit for unit in scene.units if level_of(unit.square) == number]
    kinds = {face.kind for face in faces}
    talisman_lies_here = scene.dropped_at != "" and level_of(scene.dropped_at) == number
    talisman_is_carried_here = scene.carrier in [unit.id for unit in units]
    sides = [side_of(unit.id) for unit in units]
    unopened = [face for face in faces if face.hidden or face.kind == "face-down"]
    counts = {"hero": sides.count("good"), "minion": sides.count("evil"), "face-down": len(unopened)}

    pieces = []
    if "main" in kinds:
        pieces.append(counters.marker(Face("main"), size, brief=True))
    if "talisman" in kinds or talisman_lies_here or talisman_is_carried_here:
        pieces.append(counters.marker(Face("talisman"), size, brief=True))
    for kind, count in counts.items():
        if count:
            pieces.append(counters.tally(kind, count, size))
    return pieces


def stairs(scene: Scene) -> list[Stair]:
    """One for each doorway that the scene shows."""
    found = []
    for square in in_order(scene.faces):
        kind, far_end, hidden = scene.faces[square]
        far_level = level_of(far_end) if far_end else _UNKNOWN
        if kind == "one-way":
            found.append(Stair(level_of(square), far_level, two_way=False, hidden=hidden))
        elif kind == "two-way" and (not far_end or square < far_end):  # Only one of its two ends counts.
            found.append(Stair(level_of(square), far_level, two_way=True, hidden=hidden))
        elif kind == "arrival" and not far_end:  # With a far end, it is counted there.
            found.append(Stair(_UNKNOWN, level_of(square), two_way=False, hidden=hidden))
    return found


def _in_columns(all_stairs: list[Stair]) -> list[list[Stair]]:
    """Few columns, in each of which the stairs touch no level in common, so that none crosses another."""
    columns: list[list[Stair]] = []
    for stair in sorted(all_stairs, key=Stair.known_levels):
        first_level = stair.known_levels()[0]
        for column in columns:
            last_level_taken = column[-1].known_levels()[-1]
            if last_level_taken < first_level:
                column.append(stair)
                break
        else:
            columns.append([stair])
    return columns


def _draw_stair(draw: ImageDraw.ImageDraw, stair: Stair, x: float, floor_height: float, head_size: float) -> None:
    """It has an arrowhead where one can come out, and a ring where one can only go in."""
    colour = "#c9a8ff" if stair.hidden else "#5fe0cf"
    width = max(_ZOOM, round(head_size * 0.45))
    if _UNKNOWN in (stair.start, stair.end):  # It stays within its level.
        middle = (stair.known_levels()[0] - 0.5) * floor_height
        start_y = middle - floor_height * 0.28
        end_y = middle + floor_height * 0.1
    else:
        start_y = (stair.start - 0.5) * floor_height
        end_y = (stair.end - 0.5) * floor_height

    strokes = [(0.0, 1.0)]  # as shares of its length
    if stair.hidden:
        dashes = round(abs(end_y - start_y) / floor_height * 4)
        strokes = [(dash / dashes, (dash + 0.6) / dashes) for dash in range(dashes)]
    for stroke in strokes:
        draw.line([(x, start_y + (end_y - start_y) * share) for share in stroke], colour, width)

    def draw_head(y: float, points_down: bool) -> None:
        forward = head_size if points_down else -head_size
        base_y = y - forward * 0.8
        draw.polygon([(x, y + forward * 1.1), (x - head_size, base_y), (x + head_size, base_y)], colour)

    if stair.two_way:
        draw_head(start_y, points_down=start_y > end_y)
    elif stair.start != _UNKNOWN:
        radius = head_size * 0.7
        draw.ellipse((x - radius, start_y - radius, x + radius, start_y + radius), NIGHT, colour, width)
    draw_head(end_y, points_down=end_y > start_y)
