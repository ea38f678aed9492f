"""This module draws one level of a scene, with any marks on top of it.

This module puts an illegal turn on the board: the position at that moment, and what the turn did there.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, pairwise
from math import dist
from typing import NamedTuple

from PIL import Image

from ..rules.levels import Level, column_and_row, level_of
from ..rules.position import Breach, View
from ..rules.units import Unit, side_of
from . import counters, figures
from .pen import AIM, CHANGED, DOOR, FAULT, GOLD, GREEN, HERO, INK, IVORY, MINION, Point, mix
from .scene import Face, Scene, face_of, scene_of_view
from .stonework import LevelCanvas, point_between, size_of


class Marks(NamedTuple):
    """`Marks` are what is drawn on top of a scene. Their strings are squares, unless a comment says otherwise."""

    reach: Collection[str] = ()  # where the selected unit can move to
    targets: Collection[str] = ()  # what a click can choose next, such as a marker to search
    selected: str = ""
    on_top: str = ""  # the id of the unit to show, where several share a gate
    faults: Collection[str] = ()  # where a rule is broken
    way_home: Sequence[str] = ()  # the Talisman's way to the Main Entrance
    wakeable: Collection[str] = ()
    group: Collection[str] = ()  # where the other selected units stand
    changed: Collection[str] = ()
    wounds: Mapping[str, int] = {}  # just dealt, by square
    shifts: Mapping[str, Point] = {}  # by a moving unit's id, how many squares right and down it is from its own
    turning: Mapping[str, float] = {}  # how much of a marker's width shows, while it turns over
    ringed: Collection[str] = ()  # where an illegal turn broke its rule
    route: Sequence[str] = ()  # an illegal move, from the unit's own square on. A step off the map is empty
    bad_step: int = 0  # the first of the route's steps that breaks the rule


NO_MARKS = Marks()
_SMALLEST_CELL = 2
_LARGEST_CELL = 160


def cell_to_fit(level: Level, width: int, height: int) -> int:
    """Returns the largest size of a square, in pixels, at which the level and its rim fit in that width and height."""
    largest = min(width // len(level.rows[0]), height // len(level.rows), _LARGEST_CELL)
    for cell in range(largest, _SMALLEST_CELL, -1):
        picture_width, picture_height = size_of(level, cell)
        if picture_width <= width and picture_height <= height:
            return cell
    return _SMALLEST_CELL


def draw_level(scene: Scene, number: int, cell: int, marks: Marks = NO_MARKS, brief: bool = False) -> Image.Image:
    """Returns a picture of the level of that number, in which a square is `cell` pixels wide.

    `brief` is for a picture that will be seen small: its counters have one large number.
    """
    return _LevelPainter(scene, number, cell, marks, brief).paint()


class _LevelPainter:
    """A `_LevelPainter` draws the layers of one level's picture."""

    def __init__(self, scene: Scene, number: int, cell: int, marks: Marks, brief: bool) -> None:
        self.scene = scene
        self.cell = cell
        self.marks = marks
        self.brief = brief
        self.canvas = LevelCanvas(scene.levels[number - 1], number, cell)
        self.draw = self.canvas.draw
        self.line_width = max(1, round(cell / 13))
        # A thumbnail leaves out small details, and its pieces are larger than their squares so that they show.
        self.is_thumbnail = cell < (16 if brief else 12)
        self.marker_size = cell + 2 if self.is_thumbnail else cell

    def paint(self) -> Image.Image:
        """Draws every layer, from the floor upwards, and returns the picture."""
        self._draw_reach()
        self._draw_changed_squares()
        self._draw_sprung_pitfalls()
        self._draw_fallen()
        self._draw_trails()
        self._draw_way_home()

        self._draw_talismans_glow()
        self._draw_markers()
        self._draw_units()

        self._draw_aims()
        self._draw_choices()
        self._draw_faults()
        self._draw_selection()
        self._draw_route()
        self._draw_step_numbers()
        self._draw_rings()
        self._draw_wounds()
        return self.canvas.image

    def _draw_reach(self) -> None:
        for square in self.canvas.shown(self.marks.reach):
            self.draw.rectangle(self.canvas.box_of(square), "#a8d4ff80")
            if not self.is_thumbnail:
                dot = self.canvas.box_of(square, grow=-round(self.cell * 0.43))
                self.draw.ellipse(dot, HERO)

    def _draw_changed_squares(self) -> None:
        width = self.line_width
        for square in sorted(self.canvas.shown(self.marks.changed)):  # They overlap, and may come as a set.
            box = self.canvas.box_of(square, grow=width * 2)
            self.draw.rounded_rectangle(box, width * 3, fill=CHANGED, outline="#8a5a00", width=width // 2)

    def _draw_sprung_pitfalls(self) -> None:
        for square in self.canvas.shown(self.scene.sprung):
            self.canvas.paste(counters.symbol(figures.PITFALL, round(self.cell * 0.8), opacity=0.4), square)

    def _draw_fallen(self) -> None:
        if self.is_thumbnail:
            return
        for unit in self.scene.fallen:
            if self.canvas.shows(unit.square):
                remains = figures.GRAVE if side_of(unit.id) == "good" else figures.BONES
                self.canvas.paste(counters.symbol(remains, round(self.cell * 0.72), opacity=0.7), unit.square)

    def _draw_trails(self) -> None:
        """Draws an arrow along each stretch of a move that lies on this level."""
        for move in self.scene.trails:
            for _, squares in groupby((move.start, *move.path), level_of):
                points = [self.canvas.centre_of(square) for square in self.canvas.shown(squares)]
                if len(points) > 1:
                    colour = _trail_colour(move.unit)
                    tip = point_between(points[-2], points[-1], 0.58)  # It stops at the edge of the counter.
                    self.canvas.draw_arrow([*points[:-1], tip], colour)
                    self.canvas.draw_dot(points[0], self.line_width * 1.5, colour)

    def _draw_way_home(self) -> None:
        radius = self.cell * 0.2
        for square in self.canvas.shown(self.marks.way_home):
            x, y = self.canvas.centre_of(square)
            diamond = [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)]
            self.draw.polygon(diamond, GOLD, INK)

    def _draw_talismans_glow(self) -> None:
        """Lights up where the Talisman ended: carried out by the Main Entrance, or never found."""
        square = self.scene.hiding_place or self.scene.carried_out_at
        if self.canvas.shows(square):
            self.draw.ellipse(self.canvas.box_of(square, grow=round(self.cell * 0.5)), "#ffd23f50")
            self.draw.ellipse(self.canvas.box_of(square, grow=round(self.cell * 0.25)), "#ffd23fa0")

    def _draw_markers(self) -> None:
        """Draws the markers, and the Talisman if it has been dropped."""
        size = self.marker_size
        for square in self.canvas.shown(self.scene.faces):
            sprite = counters.marker(self.scene.faces[square], size)
            if square in self.marks.turning:
                width = max(1, round(size * self.marks.turning[square]))
                sprite = sprite.resize((width, size))
            self.canvas.paste(sprite, square)
        if self.canvas.shows(self.scene.dropped_at):
            self.canvas.paste(counters.marker(Face("talisman"), size), self.scene.dropped_at)

    def _draw_units(self) -> None:
        """Draws the counters, with a count on each square that several share."""
        units = [unit for unit in self.scene.units if self.canvas.shows(unit.square)]
        standing_at = Counter(unit.square for unit in units if unit.id not in self.marks.shifts)
        for square in standing_at:
            self._fill_gate(square)
        uppermost_first = sorted(units, key=self._depth_in_stack)
        for unit in reversed(uppermost_first):
            self._draw_counter(unit)
        for square, count in standing_at.items():
            if count > 1:
                self._draw_badge(str(count), INK, square)

    def _depth_in_stack(self, unit: Unit) -> tuple[bool, bool, bool]:
        """Returns a sort key that puts the uppermost first: a moving unit, then the marks' choice, then the scene's."""
        return unit.id not in self.marks.shifts, unit.id != self.marks.on_top, unit.id not in self.scene.on_top

    def _fill_gate(self, square: str) -> None:
        """Fills the square with its gate's colour, if it has one, so that this still shows around a counter."""
        if square in self.scene.faces:
            colour = GREEN if self.scene.faces[square].kind == "main" else DOOR
            self.draw.rectangle(self.canvas.box_of(square), colour)

    def _draw_counter(self, unit: Unit) -> None:
        size = round(self.cell * 1.8) if self.is_thumbnail else self.cell
        has_talisman = unit.id == self.scene.carrier or unit.square == self.scene.dropped_at
        sprite = counters.counter(unit.id, unit.points, unit.wounds_left, has_talisman, size, self.brief)
        self.canvas.paste(sprite, unit.square, self.marks.shifts.get(unit.id, (0, 0)))

    def _draw_aims(self) -> None:
        """Draws an arrow from each unit that acts to its target, and a frame round the target."""
        for square, target in self.scene.aims:
            # An illegal action may have its target far away, on the unit's own square, or on another level.
            if square == target or not self.canvas.shows(square) or not self.canvas.shows(target):
                continue
            self.draw.rectangle(self.canvas.box_of(target), outline=AIM, width=self.line_width)
            start = self.canvas.centre_of(square)
            end = self.canvas.centre_of(target)
            squares_apart = dist(start, end) / self.cell
            tail = point_between(start, end, 0.42 / squares_apart)
            tip = point_between(start, end, 1 - 0.28 / squares_apart)
            self.canvas.draw_arrow([tail, tip], AIM, head_outline=None if self.is_thumbnail else IVORY)

    def _draw_choices(self) -> None:
        canvas = self.canvas
        width = self.line_width
        for square in canvas.shown(self.marks.wakeable):
            self.draw.rounded_rectangle(canvas.box_of(square), width * 2, outline=MINION, width=width)
            self._draw_badge("z", MINION, square)
        for square in canvas.shown(self.marks.targets):
            self.draw.rounded_rectangle(canvas.box_of(square), width * 2, outline=HERO, width=width)

    def _draw_faults(self) -> None:
        """Frames each fault that has no ring. An empty square is crossed out, and any other gets a badge."""
        for square in self.canvas.shown(self.marks.faults):
            if square in self.marks.ringed:
                continue
            left, top, right, bottom = self.canvas.box_of(square)
            self.draw.rectangle((left, top, right, bottom), "#e11d4838", FAULT, self.line_width)
            if self._has_a_piece(square):
                self._draw_badge("!", INK, square)
            else:
                self.draw.line((left, top, right, bottom), FAULT, self.line_width)
                self.draw.line((left, bottom, right, top), FAULT, self.line_width)

    def _draw_selection(self) -> None:
        width = self.line_width
        radius = width * 3
        for square in self.canvas.shown([*self.marks.group, self.marks.selected]):
            colour = GOLD if square == self.marks.selected else IVORY
            self.draw.rounded_rectangle(self.canvas.box_of(square, width + 1), radius, outline=INK, width=width + 2)
            self.draw.rounded_rectangle(self.canvas.box_of(square, width), radius, outline=colour, width=width)

    def _draw_route(self) -> None:
        """Draws a line along an illegal move."""
        for step, (from_square, to_square) in enumerate(pairwise(self.marks.route), 1):
            if self.canvas.shows(from_square) and self.canvas.shows(to_square):
                start = self.canvas.centre_of(from_square)
                end = self.canvas.centre_of(to_square)
                if step == 1:  # It starts at the edge of the unit's counter.
                    start = point_between(start, end, 0.4)
                self.draw.line([start, end], self._step_colour(step), max(1, round(self.cell / 9)))

    def _draw_step_numbers(self) -> None:
        """Numbers the steps of an illegal move."""
        if self.is_thumbnail:
            return
        # Where it comes to a square twice, the number drawn last shows: the bad step's, or else the earliest.
        steps = list(range(len(self.marks.route) - 1, 0, -1))
        if self.marks.bad_step in steps:
            steps.remove(self.marks.bad_step)
            steps.append(self.marks.bad_step)
        for step in steps:
            square = self.marks.route[step]
            if self.canvas.shows(square):
                disc = counters.step_number(step, round(self.cell * 0.62), self._step_colour(step))
                shift = (0.34, 0.34) if self._has_a_piece(square) else (0, 0)
                self.canvas.paste(disc, square, shift)

    def _step_colour(self, step: int) -> str:
        """Returns the colour of a step of an illegal move, which is red from the one that breaks the rule."""
        return INK if step < self.marks.bad_step else FAULT

    def _draw_rings(self) -> None:
        for square in self.canvas.shown(self.marks.ringed):
            if not self._has_a_piece(square) and square not in self.marks.route:
                self._draw_badge("!", FAULT, square)
            ring = self.canvas.box_of(square, grow=round(self.cell * 0.3))
            self.draw.ellipse(ring, outline=IVORY, width=self.line_width * 2)
            self.draw.ellipse(ring, outline=FAULT, width=round(self.line_width * 1.4))

    def _draw_wounds(self) -> None:
        if self.is_thumbnail:
            return
        for square in self.canvas.shown(self.marks.wounds):
            burst = counters.wound_burst(self.marks.wounds[square], round(self.cell * 0.66))
            self.canvas.paste(burst, square, shift=(0.38, -0.38))

    def _draw_badge(self, text: str, colour: str, square: str) -> None:
        if not self.is_thumbnail:
            self.canvas.paste(counters.badge(text, self.cell, colour), square)

    def _has_a_piece(self, square: str) -> bool:
        """Says whether a marker or a unit is on the square."""
        return square in self.scene.faces or any(unit.square == square for unit in self.scene.units)


def _trail_colour(unit_id: str) -> str:
    colour = counters.hero_colour(unit_id) if side_of(unit_id) == "good" else MINION
    return mix(colour, INK, 0.2)


_MOST_RINGED = 5  # More rings would hide each other.


def breach_picture(view: View, breach: Breach) -> tuple[Scene, Marks]:
    """Returns the scene in which a turn broke its rule, and the marks that show where.

    `view` is of the game before the illegal turn, and must have a position.
    """
    scene = _scene_at_breach(view, breach)
    route = [square if _is_on_the_map(scene, square) else "" for square in breach.route]
    faults = [square for square in breach.squares if _is_on_the_map(scene, square)]
    if not faults:  # A step off the map is marked on the last square that is on it.
        walked = [square for square in route[: breach.step] if square]
        faults = walked[-1:]
    ringed = faults if len(faults) <= _MOST_RINGED else []
    return scene, Marks(faults=faults, ringed=ringed, route=route, bad_step=breach.step)


def _scene_at_breach(view: View, breach: Breach) -> Scene:
    """Returns the scene just before the rule was broken, with the cards that the illegal turn opened face-up."""
    position = breach.position or view.position
    assert position
    scene = scene_of_view(view, position, events=())
    cards = position.found.cards | breach.cards
    for square in breach.cards:
        if square in position.found.unopened or square in breach.squares:
            scene.faces[square] = face_of(cards, square)
    return scene._replace(aims=breach.aims)


def _is_on_the_map(scene: Scene, square: str) -> bool:
    rows = scene.levels[level_of(square) - 1].rows
    column, row = column_and_row(square)
    return row < len(rows) and column < len(rows[0])
