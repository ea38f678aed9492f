"""This module finds squares on the picture of a level, and draws simple things on them."""

from collections.abc import Iterable, Sequence
from math import dist

from PIL import Image, ImageDraw

from ..rules.levels import Level
from ..rules.squares import column_and_row
from .pen import Point
from .stonework import margin_for, stonework


class LevelCanvas:
    """A `LevelCanvas` is the picture of one level while it is being drawn. It starts as bare floor and walls."""

    def __init__(self, level: Level, number: int, cell: int) -> None:
        self.image = stonework(level, number, cell).copy()
        self.draw = ImageDraw.Draw(self.image, "RGBA")
        self._level_digit = str(number)
        self._cell = cell
        self._margin = margin_for(cell)

    def shows(self, square: str) -> bool:
        """Says whether the square is on this level. The empty string, which stands for no square, is not."""
        return square[:1] == self._level_digit

    def shown(self, squares: Iterable[str]) -> list[str]:
        """Returns those of the squares that are on this level."""
        return [square for square in squares if self.shows(square)]

    def centre_of(self, square: str) -> Point:
        column, row = column_and_row(square)
        return self._margin + (column + 0.5) * self._cell, self._margin + (row + 0.5) * self._cell

    def box_of(self, square: str, grow: int = 0) -> tuple[int, int, int, int]:
        """Returns the left, top, right and bottom pixel of the square, larger by `grow` on every side."""
        column, row = column_and_row(square)
        left = self._margin + column * self._cell
        top = self._margin + row * self._cell
        return left - grow, top - grow, left + self._cell - 1 + grow, top + self._cell - 1 + grow

    def paste(self, sprite: Image.Image, square: str, shift: Point = (0, 0)) -> None:
        """Pastes the sprite on the middle of the square, or `shift` squares right and down from there."""
        x, y = self.centre_of(square)
        left = round(x + shift[0] * self._cell - sprite.width / 2)
        top = round(y + shift[1] * self._cell - sprite.height / 2)
        self.image.paste(sprite, (left, top), sprite)

    def draw_dot(self, centre: Point, radius: float, colour: str) -> None:
        x, y = centre
        self.draw.ellipse((x - radius, y - radius, x + radius, y + radius), colour)

    def draw_arrow(self, points: Sequence[Point], colour: str, head_outline: str | None = None) -> None:
        """Draws a line through the points, with an arrowhead whose tip is the last of them."""
        from_x, from_y = points[-2]
        tip_x, tip_y = points[-1]
        # This is a step of one cell, in the direction in which the head points.
        scale = self._cell / dist(points[-2], points[-1])
        step_x = (tip_x - from_x) * scale
        step_y = (tip_y - from_y) * scale
        base_x = tip_x - step_x * 0.3
        base_y = tip_y - step_y * 0.3
        self.draw.line([*points[:-1], (base_x, base_y)], colour, max(1, round(self._cell / 11)), "curve")
        head = [
            (tip_x, tip_y),
            (base_x - step_y * 0.18, base_y + step_x * 0.18),
            (base_x + step_y * 0.18, base_y - step_x * 0.18),
        ]
        self.draw.polygon(head, colour, head_outline)


def point_between(start: Point, end: Point, share: float) -> Point:
    """Returns the point that lies that share of the way from `start` to `end`."""
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
