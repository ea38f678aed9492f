"""This module draws the six levels as the floors of a tower, with the doorways as stairs between them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..rules.levels import LEVELS, in_order, level_of
from ..rules.units import side_of
from . import counters
from .pen import GOLD, IVORY, MIST, NIGHT, STONE, cut_to_fit, drawable_name, font, mix
from .scene import Face, Scene

_OPENED_STAIR_COLOUR = "#5fe0cf"
_HIDDEN_STAIR_COLOUR = "#c9a8ff"
_NOTE_COLOUR = "#ffb3a7"
_ZOOM = 2  # It is drawn larger and then reduced, for smooth edges.
_UNKNOWN_LEVEL = 0


class Stair(NamedTuple):
    """A `Stair` is a doorway, as the diagram shows it."""

    start: int  # a level, or 0 where the viewer does not know it
    end: int
    two_way: bool
    hidden: bool  # known to this viewer, and never opened

    def known_levels(self) -> list[int]:
        """Returns the levels of the one or two ends that the viewer knows, in order."""
        return sorted(level for level in (self.start, self.end) if level != _UNKNOWN_LEVEL)


def diagram(scene: Scene, width: int, height: int, level: int = 0, notes: Mapping[int, str] = {}) -> Image.Image:
    """Returns the diagram of a scene, in that size.

    `level` is the one in view, which is lit up. `notes` holds a few words to write under a level's name.
    """
    tower = _Tower(width, height, notes)
    pieces = {number: _pieces_on(scene, number, tower.piece_size) for number in LEVELS}
    for number in LEVELS:
        tower.draw_floor(number, in_view=number == level)
        tower.write_name_and_note(number, scene.levels[number - 1].name, notes.get(number, ""))
        tower.paste_pieces(number, pieces[number])
    widest_pieces = max(sum(piece.width for piece in row) for row in pieces.values())
    tower.draw_stairs(stairs(scene), widest_pieces)
    return tower.image.reduce(_ZOOM)


def level_at_height(y: int, height: int) -> int:
    """Returns the level whose floor is `y` pixels down a diagram of that height, or else the nearest one."""
    level = y * len(LEVELS) // height + 1
    return min(LEVELS[-1], max(LEVELS[0], level))


def stairs(scene: Scene) -> list[Stair]:
    """Returns one stair for each doorway that the scene shows."""
    found = []
    for square in in_order(scene.faces):
        kind, far_end, hidden = scene.faces[square]
        far_level = level_of(far_end) if far_end else _UNKNOWN_LEVEL
        if kind == "one-way":
            found.append(Stair(level_of(square), far_level, two_way=False, hidden=hidden))
        elif kind == "two-way" and (not far_end or square < far_end):  # Only one of its two ends counts.
            found.append(Stair(level_of(square), far_level, two_way=True, hidden=hidden))
        elif kind == "arrival" and not far_end:  # With a far end, it is counted there.
            found.append(Stair(_UNKNOWN_LEVEL, level_of(square), two_way=False, hidden=hidden))
    return found


def _in_columns(all_stairs: Sequence[Stair]) -> list[list[Stair]]:
    """Sorts the stairs into few columns. Those in one column touch no level in common, so none crosses another."""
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


def _pieces_on(scene: Scene, number: int, size: int) -> list[Image.Image]:
    """Returns pictures of what a level has: the Main Entrance, the Talisman, and tallies of units and markers."""
    faces = [face for square, face in scene.faces.items() if level_of(square) == number]
    units = [unit for unit in scene.units if level_of(unit.square) == number]
    kinds = {face.kind for face in faces}
    talisman_lies_here = scene.dropped_at != "" and level_of(scene.dropped_at) == number
    talisman_is_carried_here = scene.carrier in [unit.id for unit in units]
    sides = [side_of(unit.id) for unit in units]
    counts: dict[counters.TallyKind, int] = {
        "hero": sides.count("good"),
        "minion": sides.count("evil"),
        "face-down": sum(face.is_unopened for face in faces),
    }

    pieces = []
    if "main" in kinds:
        pieces.append(counters.marker(Face("main"), size, brief=True))
    if "talisman" in kinds or talisman_lies_here or talisman_is_carried_here:
        pieces.append(counters.marker(Face("talisman"), size, brief=True))
    for kind, count in counts.items():
        if count:
            pieces.append(counters.tally(kind, count, size))
    return pieces


class _Tower:
    """A `_Tower` is a diagram that is being drawn. Each floor has a name on the left, then stairs, then pieces."""

    def __init__(self, width: int, height: int, notes: Mapping[int, str]) -> None:
        self.image = Image.new("RGB", (width * _ZOOM, height * _ZOOM), NIGHT)
        self._draw = ImageDraw.Draw(self.image)
        self._floor_height = self.image.height / len(LEVELS)
        self._scale = min(self._floor_height, self.image.width / 14)  # Text and pieces are sized as shares of this.
        self.piece_size = round(self._scale * 0.78)
        self._name_font = font(round(self._scale * 0.52), "Semibold")
        self._small_font = font(round(self._scale * 0.46), "Semibold")
        note_widths = [self._small_font.getlength(note) for note in notes.values()]
        text_width = max([self._scale * 2.6, *note_widths])
        self._stairs_left = min(self._scale * 1.1 + text_width, self.image.width * 0.45)

    def draw_floor(self, number: int, in_view: bool) -> None:
        """Draws a level's bar and its number."""
        top = (number - 1) * self._floor_height
        box = (_ZOOM, top + _ZOOM, self.image.width - _ZOOM, top + self._floor_height - _ZOOM)
        fill = STONE if in_view else mix(STONE, NIGHT, 0.45)
        outline = GOLD if in_view else None
        self._draw.rounded_rectangle(box, self._scale // 8, fill, outline, width=2)
        number_colour = GOLD if in_view else MIST
        number_font = font(round(self._scale * 0.62))
        self._draw.text((self._scale * 0.45, self._middle_of(number)), str(number), number_colour, number_font, "mm")

    def write_name_and_note(self, number: int, name: str, note: str) -> None:
        room = self._stairs_left - self._scale
        name = cut_to_fit(drawable_name(name), room, self._name_font.getlength)
        note = cut_to_fit(note, room, self._small_font.getlength)
        left = self._scale * 0.85
        middle = self._middle_of(number)
        if note:
            self._draw.text((left, middle - self._scale * 0.22), name, IVORY, self._small_font, "lm")
            self._draw.text((left, middle + self._scale * 0.2), note, _NOTE_COLOUR, self._small_font, "lm")
        else:
            self._draw.text((left, middle), name, IVORY, self._name_font, "lm")

    def paste_pieces(self, number: int, pieces: Sequence[Image.Image]) -> None:
        """Pastes the pieces in a row that ends at the right of a level's floor."""
        left = self.image.width - round(self._scale * 0.15)
        for piece in reversed(pieces):
            left -= piece.width
            top = round(self._middle_of(number) - piece.height / 2)
            self.image.paste(piece, (left, top), piece)

    def draw_stairs(self, all_stairs: Sequence[Stair], pieces_width: int) -> None:
        """Draws the stairs in the room between the names and the pieces."""
        columns = _in_columns(all_stairs)
        right = self.image.width - self._scale * 0.3 - pieces_width
        room = max(right - self._stairs_left, self._scale)
        column_width = min(self._scale * 0.8, room / max(1, len(columns)))
        head_size = min(column_width * 0.48, self._scale * 0.2)
        for index, column in enumerate(columns):
            x = self._stairs_left + (index + 0.5) * column_width
            for stair in column:
                self._draw_stair(stair, x, head_size)

    def _draw_stair(self, stair: Stair, x: float, head_size: float) -> None:
        """Draws a stair, with an arrowhead where one can come out, and a ring where one can only go in.

        A face-down doorway is dashed.
        """
        colour = _HIDDEN_STAIR_COLOUR if stair.hidden else _OPENED_STAIR_COLOUR
        width = max(_ZOOM, round(head_size * 0.45))
        start_y, end_y = self._ends_of(stair)
        for from_share, to_share in self._strokes_of(stair):
            ends = [(x, start_y + (end_y - start_y) * share) for share in (from_share, to_share)]
            self._draw.line(ends, colour, width)
        if stair.two_way:
            self._draw_arrowhead(x, start_y, head_size, colour, points_down=start_y > end_y)
        elif stair.start != _UNKNOWN_LEVEL:
            radius = head_size * 0.7
            self._draw.ellipse((x - radius, start_y - radius, x + radius, start_y + radius), NIGHT, colour, width)
        self._draw_arrowhead(x, end_y, head_size, colour, points_down=end_y > start_y)

    def _ends_of(self, stair: Stair) -> tuple[float, float]:
        """Returns the y of a stair's start and of its end. With one end unknown, it stays within its level."""
        if _UNKNOWN_LEVEL in (stair.start, stair.end):
            middle = self._middle_of(stair.known_levels()[0])
            return middle - self._floor_height * 0.28, middle + self._floor_height * 0.1
        return self._middle_of(stair.start), self._middle_of(stair.end)

    def _strokes_of(self, stair: Stair) -> list[tuple[float, float]]:
        """Returns where each stroke of a stair's line starts and ends, as shares of its length."""
        if not stair.hidden:
            return [(0, 1)]
        start_y, end_y = self._ends_of(stair)
        dashes = round(abs(end_y - start_y) / self._floor_height * 4)
        return [(dash / dashes, (dash + 0.6) / dashes) for dash in range(dashes)]

    def _draw_arrowhead(self, x: float, y: float, size: float, colour: str, points_down: bool) -> None:
        forward = size if points_down else -size
        tip_y = y + forward * 1.1
        base_y = y - forward * 0.8
        self._draw.polygon([(x, tip_y), (x - size, base_y), (x + size, base_y)], colour)

    def _middle_of(self, number: int) -> float:
        """Returns the y of the middle of a level's floor."""
        return (number - 0.5) * self._floor_height
