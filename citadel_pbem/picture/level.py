"""One level as a picture."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from math import dist
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..rules.levels import Level
from ..rules.squares import column_and_row, level_of
from ..rules.units import side_of
from . import counters, figures
from .pen import Point
from .scene import Face, Scene
from .stonework import margin_for, size_of, stonework
from .style import AIM, CHANGED, DOOR, FAULT, GOLD, GREEN, HERO, INK, IVORY, MINION, mix


class Marks(NamedTuple):
    """What is drawn on top of a scene."""

    reach: Collection[str] = ()
    targets: Collection[str] = ()
    selected: str = ""  # a square
    on_top: str = ""  # a unit, where several share a gate
    faults: Collection[str] = ()
    way_home: Sequence[str] = ()
    wakeable: Collection[str] = ()
    group: Collection[str] = ()  # the squares of other selected units
    goals: Mapping[str, str] = {}  # from a unit's square to the far one that it is walking towards
    changed: Collection[str] = ()
    wounds: Mapping[str, int] = {}  # just dealt, by square
    shifts: Mapping[str, Point] = {}  # how many squares right and down a unit is from its own, while it moves
    turning: Mapping[str, float] = {}  # how much of a marker's width shows, while it turns over
    ringed: Collection[str] = ()  # where an illegal turn broke its rule
    route: Sequence[str] = ()  # an illegal move, from the unit's own square on. A step off the map is empty
    bad_step: int = 0  # the first of its steps that breaks the rule


NO_MARKS = Marks()
_FAINT = "#4a80d8a8"


def cell_to_fit(level: Level, width: int, height: int) -> int:
    cell = max(2, min(width // len(level.rows[0]), height // len(level.rows), 160))
    while cell > 2 and (size_of(level, cell)[0] > width or size_of(level, cell)[1] > height):
        cell -= 1
    return cell


def draw_level(scene: Scene, number: int, cell: int, marks: Marks = NO_MARKS, brief: bool = False) -> Image.Image:
    """`brief` is for a picture that will be seen small: its counters have one large number."""
    sheet = _Sheet(scene, number, cell, marks, brief)
    sheet.ground()
    sheet.markers()
    sheet.units()
    sheet.orders()
    sheet.breach()
    sheet.news()
    return sheet.image


class _Sheet:
    def __init__(self, scene: Scene, number: int, cell: int, marks: Marks, brief: bool) -> None:
        self.scene, self.number, self.cell, self.marks, self.brief = scene, number, cell, marks, brief
        self.image = stonework(scene.levels[number - 1], number, cell).copy()
        self.draw = ImageDraw.Draw(self.image, "RGBA")
        self.margin, self.thick = margin_for(cell), max(1, round(cell / 13))
        # On a thumbnail, pieces are drawn larger than their squares so that they can be made out.
        self.small = cell < (16 if brief else 12)

    def ground(self) -> None:
        scene, cell, draw = self.scene, self.cell, self.draw
        for square in self._here(self.marks.reach):
            draw.rectangle(self._box(square), "#a8d4ff80")
            if not self.small:
                draw.ellipse(self._box(square, -round(cell * 0.43)), HERO)
        for square in self._here(self.marks.changed):
            draw.rounded_rectangle(
                self._box(square, self.thick * 2), self.thick * 3, CHANGED, "#8a5a00", self.thick // 2
            )
        for square in self._here(scene.sprung):
            self._put(counters.sign(figures.PITFALL, round(cell * 0.8), 0.4), square)
        for unit in () if self.small else scene.fallen:
            if level_of(unit.square) == self.number:
                remains = figures.GRAVE if side_of(unit.id) == "good" else figures.BONES
                self._put(counters.sign(remains, round(cell * 0.72), 0.7), unit.square)
        for walk in scene.trails:
            colour = mix(counters.hero_colour(walk.unit) if side_of(walk.unit) == "good" else MINION, INK, 0.2)
            for level, squares in groupby((walk.start, *walk.path), level_of):
                if level == self.number and len(points := [self._centre(square) for square in squares]) > 1:
                    self._arrow([*points[:-1], _between(points[-2], points[-1], 0.58)], colour)
                    self._dot(points[0], self.thick * 1.5, colour)
        for square in self._here(self.marks.way_home):
            (x, y), reach = self._centre(square), cell * 0.2
            draw.polygon([(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)], GOLD, INK)
        for start, goal in self.marks.goals.items():
            if level_of(start) == level_of(goal) == self.number:
                a, b = self._centre(start), self._centre(goal)
                dots = round(dist(a, b) / cell * 3)
                for dot in range(dots):
                    self._dot(_between(a, b, dot / dots), self.thick * 0.7, _FAINT)

    def markers(self) -> None:
        scene, size = self.scene, self.cell + 2 * self.small
        for square in self._here([scene.hiding_place]):
            for grow, glow in ((0.5, "#ffd23f50"), (0.25, "#ffd23fa0")):
                self.draw.ellipse(self._box(square, round(self.cell * grow)), glow)
            self._put(counters.sign(figures.HIDING_PLACE, size), square)
        for square in self._here(scene.faces):
            sprite = counters.marker(scene.faces[square], size)
            if square in self.marks.turning:
                sprite = sprite.resize((max(1, round(size * self.marks.turning[square])), size))
            self._put(sprite, square)
        for square in self._here([scene.dropped_at]):
            self._put(counters.marker(Face("talisman"), size), square)

    def units(self) -> None:
        scene, marks, cell = self.scene, self.marks, self.cell
        size = round(cell * 1.8) if self.small else cell
        here = [unit for unit in scene.units if level_of(unit.square) == self.number]
        here.sort(key=lambda unit: (unit.id not in marks.shifts, unit.id != marks.on_top, unit.id not in scene.on_top))
        standing = [unit.square for unit in here if unit.id not in marks.shifts]
        for square in scene.faces.keys() & standing:  # A gate's colour still shows around the counter.
            self.draw.rectangle(self._box(square), GREEN if scene.faces[square].kind == "main" else DOOR)
        for unit in reversed(here):
            talisman = unit.id == scene.carrier or unit.square == scene.dropped_at
            sprite = counters.counter(unit.id, unit.points, unit.wounds_left, talisman, size, self.brief)
            self._put(sprite, unit.square, marks.shifts.get(unit.id, (0, 0)))
        for square in set(standing):
            if standing.count(square) > 1:
                self._badge(str(standing.count(square)), INK, square)

    def orders(self) -> None:
        marks, draw, thick = self.marks, self.draw, self.thick
        for start, target in self.scene.aims:
            if level_of(start) == self.number:
                self._aim(start, target)
        for square in self._here(marks.goals.values()):
            draw.ellipse(self._box(square, thick), outline=_FAINT, width=thick)
        for square in self._here(marks.wakeable):
            draw.rounded_rectangle(self._box(square), thick * 2, outline=MINION, width=thick)
            self._badge("z", MINION, square)
        for square in self._here(marks.targets):
            draw.rounded_rectangle(self._box(square), thick * 2, outline=HERO, width=thick)
        for square in self._here(at for at in marks.faults if at not in marks.ringed):
            left, top, right, bottom = self._box(square)
            draw.rectangle(self._box(square), "#e11d4838", FAULT, thick)
            if self._is_taken(square):
                self._badge("!", INK, square)
            else:
                draw.line((left, top, right, bottom), FAULT, thick)
                draw.line((left, bottom, right, top), FAULT, thick)
        for square in self._here([*marks.group, marks.selected]):
            colour = GOLD if square == marks.selected else IVORY
            draw.rounded_rectangle(self._box(square, thick + 1), thick * 3, outline=INK, width=thick + 2)
            draw.rounded_rectangle(self._box(square, thick), thick * 3, outline=colour, width=thick)

    def _aim(self, start: str, target: str) -> None:
        """An illegal action may have its target far away, on the unit's own square, or on another level."""
        if start == target or level_of(target) != self.number:
            return
        self.draw.rectangle(self._box(target), outline=AIM, width=self.thick)
        ends = self._centre(start), self._centre(target)
        squares = dist(*ends) / self.cell
        points = [_between(*ends, 0.42 / squares), _between(*ends, 1 - 0.28 / squares)]
        self._arrow(points, AIM, None if self.small else IVORY)

    def breach(self) -> None:
        """An illegal move has its steps numbered, in red from the one that breaks the rule."""
        marks, cell = self.marks, self.cell
        colours = [INK if number < marks.bad_step else FAULT for number in range(len(marks.route))]
        for number, ends in enumerate(pairwise(marks.route), 1):
            if len(self._here(ends)) == 2:
                points = [self._centre(square) for square in ends]
                if number == 1:  # It starts at the edge of the unit's counter.
                    points[0] = _between(points[0], points[1], 0.4)
                self.draw.line(points, colours[number], max(1, round(cell / 9)))
        # Where it comes to a square twice, the bad step's number shows, or else the first.
        for number in sorted(range(1, len(marks.route)), key=lambda number: (number == marks.bad_step, -number)):
            if not self.small and self._here([marks.route[number]]):
                self._step_number(marks.route[number], number, colours[number])
        for square in self._here(marks.ringed):
            if not self._is_taken(square) and square not in marks.route:
                self._badge("!", FAULT, square)
            ring = self._box(square, round(cell * 0.3))
            self.draw.ellipse(ring, outline=IVORY, width=self.thick * 2)
            self.draw.ellipse(ring, outline=FAULT, width=round(self.thick * 1.4))

    def _step_number(self, square: str, number: int, colour: str) -> None:
        shift = (0.34, 0.34) if self._is_taken(square) else (0, 0)
        self._put(counters.step_number(number, round(self.cell * 0.62), colour), square, shift)

    def news(self) -> None:
        for square in () if self.small else self._here(self.marks.wounds):
            self._put(counters.wound(self.marks.wounds[square], round(self.cell * 0.66)), square, (0.38, -0.38))

    def _is_taken(self, square: str) -> bool:
        return square in self.scene.faces or any(unit.square == square for unit in self.scene.units)

    def _here(self, squares: Iterable[str]) -> list[str]:
        digit = str(self.number)
        return [square for square in squares if square[:1] == digit]

    def _centre(self, square: str) -> Point:
        x, y = column_and_row(square)
        return self.margin + (x + 0.5) * self.cell, self.margin + (y + 0.5) * self.cell

    def _box(self, square: str, grow: int = 0) -> tuple[int, int, int, int]:
        x, y = (self.margin + index * self.cell for index in column_and_row(square))
        return x - grow, y - grow, x + self.cell - 1 + grow, y + self.cell - 1 + grow

    def _put(self, sprite: Image.Image, square: str, shift: Point = (0, 0)) -> None:
        x, y = self._centre(square)
        corner = round(x + shift[0] * self.cell - sprite.width / 2), round(y + shift[1] * self.cell - sprite.height / 2)
        self.image.paste(sprite, corner, sprite)

    def _badge(self, text: str, colour: str, square: str) -> None:
        if not self.small:
            self._put(counters.badge(text, self.cell, colour), square)

    def _dot(self, at: Point, radius: float, colour: str) -> None:
        self.draw.ellipse((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius), colour)

    def _arrow(self, points: list[Point], colour: str, edge: str | None = None) -> None:
        (x0, y0), (x1, y1) = points[-2:]
        scale = self.cell / dist((x0, y0), (x1, y1))
        dx, dy = (x1 - x0) * scale, (y1 - y0) * scale
        x, y = x1 - dx * 0.3, y1 - dy * 0.3
        self.draw.line([*points[:-1], (x, y)], colour, max(1, round(self.cell / 11)), "curve")
        self.draw.polygon([(x1, y1), (x - dy * 0.18, y + dx * 0.18), (x + dy * 0.18, y - dx * 0.18)], colour, edge)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
