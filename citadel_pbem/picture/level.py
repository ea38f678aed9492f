"""One level of a scene, with any marks on top of it, such as those that show where a turn broke a rule."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from math import dist
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..rules.levels import Level, column_and_row, level_of
from ..rules.position import Breach, View
from ..rules.units import Unit, side_of
from . import AIM, CHANGED, DOOR, FAULT, GOLD, GREEN, HERO, INK, IVORY, MINION, counters
from .pen import Point, mix
from .scene import Face, Scene, face_of, scene_of_view
from .stonework import margin_for, size_of, stonework


class Marks(NamedTuple):
    """What is drawn on top of a scene. The strings are squares, unless a comment says otherwise."""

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


def breach_picture(view: View, breach: Breach) -> tuple[Scene, Marks]:
    """The scene just before a rule was broken, with the cards that the illegal turn opened face-up, and its marks.

    `view` is of the game before that turn, and must have a position.
    """
    position = breach.position or view.position
    assert position
    scene = scene_of_view(view, position, events=())._replace(aims=breach.aims)
    cards = position.found.cards | breach.cards
    for square in breach.cards:
        if square in position.found.unopened or square in breach.squares:
            scene.faces[square] = face_of(cards, square)

    def is_on_the_map(square: str) -> bool:
        rows = scene.levels[level_of(square) - 1].rows
        column, row = column_and_row(square)
        return row < len(rows) and column < len(rows[0])

    route = [square if is_on_the_map(square) else "" for square in breach.route]
    faults = [square for square in breach.squares if is_on_the_map(square)]
    if not faults:  # A step off the map is marked on the last square that is on it.
        walked = [square for square in route[: breach.step] if square]
        faults = walked[-1:]
    ringed = faults if len(faults) <= 5 else []  # More rings would hide each other.
    return scene, Marks(faults=faults, ringed=ringed, route=route, bad_step=breach.step)


def cell_to_fit(level: Level, width: int, height: int) -> int:
    """The largest size of a square, from 2 to 160 pixels, at which the level and its rim fit."""
    largest = min(width // len(level.rows[0]), height // len(level.rows), 160)
    for cell in range(largest, 2, -1):
        picture_width, picture_height = size_of(level, cell)
        if picture_width <= width and picture_height <= height:
            return cell
    return 2


def draw_level(scene: Scene, number: int, cell: int, marks: Marks = NO_MARKS, brief: bool = False) -> Image.Image:
    """A square is `cell` pixels wide. `brief` is for a picture that is seen small: counters have one large number."""
    canvas = _Canvas(scene.levels[number - 1], number, cell, brief)
    _draw_on_floor(canvas, scene, marks)
    _draw_ways(canvas, scene, marks)
    _draw_markers(canvas, scene, marks)
    _draw_units(canvas, scene, marks)
    _draw_aims(canvas, scene)
    _draw_frames(canvas, scene, marks)
    _draw_breach(canvas, scene, marks)
    if not canvas.is_thumbnail:
        for square in canvas.shown(marks.wounds):
            burst = counters.wound_burst(marks.wounds[square], round(cell * 0.66))
            canvas.paste(burst, square, shift=(0.38, -0.38))
    return canvas.image


class _Canvas:
    """The picture of a level while it is being drawn. It starts as bare floor and walls."""

    def __init__(self, level: Level, number: int, cell: int, brief: bool) -> None:
        self.image = stonework(level, number, cell).copy()
        self.draw = ImageDraw.Draw(self.image, "RGBA")
        self.cell = cell
        self.brief = brief
        self.line_width = max(1, round(cell / 13))
        # A thumbnail leaves out small details, and its pieces are larger than their squares so that they show.
        self.is_thumbnail = cell < (16 if brief else 12)
        self._level_digit = str(number)
        self._margin = margin_for(cell)

    def shows(self, square: str) -> bool:
        """Whether the square is on this level. The empty string, which stands for no square, is not."""
        return square[:1] == self._level_digit

    def shown(self, squares: Iterable[str]) -> list[str]:
        return [square for square in squares if self.shows(square)]

    def centre_of(self, square: str) -> Point:
        column, row = column_and_row(square)
        return self._margin + (column + 0.5) * self.cell, self._margin + (row + 0.5) * self.cell

    def box_of(self, square: str, grow: int = 0) -> tuple[int, int, int, int]:
        column, row = column_and_row(square)
        left = self._margin + column * self.cell
        top = self._margin + row * self.cell
        return left - grow, top - grow, left + self.cell - 1 + grow, top + self.cell - 1 + grow

    def paste(self, sprite: Image.Image, square: str, shift: Point = (0, 0)) -> None:
        """Paste on the middle of the square, or `shift` squares right and down from there."""
        x, y = self.centre_of(square)
        left = round(x + shift[0] * self.cell - sprite.width / 2)
        top = round(y + shift[1] * self.cell - sprite.height / 2)
        self.image.paste(sprite, (left, top), sprite)

    def badge(self, text: str, colour: str, square: str) -> None:
        if not self.is_thumbnail:
            self.paste(counters.badge(text, self.cell, colour), square)

    def arrow(self, points: Sequence[Point], colour: str, head_outline: str | None = None) -> None:
        from_x, from_y = points[-2]
        tip_x, tip_y = points[-1]
        # This is a step of one cell, in the direction in which the head points.
        scale = self.cell / dist(points[-2], points[-1])
        step_x = (tip_x - from_x) * scale
        step_y = (tip_y - from_y) * scale
        base_x = tip_x - step_x * 0.3
        base_y = tip_y - step_y * 0.3
        self.draw.line([*points[:-1], (base_x, base_y)], colour, max(1, round(self.cell / 11)), "curve")
        head = [
            (tip_x, tip_y),
            (base_x - step_y * 0.18, base_y + step_x * 0.18),
            (base_x + step_y * 0.18, base_y - step_x * 0.18),
        ]
        self.draw.polygon(head, colour, head_outline)


def _draw_on_floor(canvas: _Canvas, scene: Scene, marks: Marks) -> None:
    cell = canvas.cell
    width = canvas.line_width
    for square in canvas.shown(marks.reach):
        canvas.draw.rectangle(canvas.box_of(square), "#a8d4ff80")
        if not canvas.is_thumbnail:
            canvas.draw.ellipse(canvas.box_of(square, grow=-round(cell * 0.43)), HERO)
    for square in sorted(canvas.shown(marks.changed)):  # They overlap, and may come as a set.
        box = canvas.box_of(square, grow=width * 2)
        canvas.draw.rounded_rectangle(box, width * 3, CHANGED, "#8a5a00", width // 2)

    for square in canvas.shown(scene.sprung):
        canvas.paste(counters.symbol(counters.PITFALL, round(cell * 0.8), opacity=0.4), square)
    for unit in scene.fallen:
        if canvas.shows(unit.square) and not canvas.is_thumbnail:
            remains = counters.GRAVE if side_of(unit.id) == "good" else counters.BONES
            canvas.paste(counters.symbol(remains, round(cell * 0.72), opacity=0.7), unit.square)


def _draw_ways(canvas: _Canvas, scene: Scene, marks: Marks) -> None:
    """An arrow along each stretch of a move that lies on this level, and diamonds along the way home."""
    radius = canvas.line_width * 1.5
    for move in scene.trails:
        for _, squares in groupby((move.start, *move.path), level_of):
            points = [canvas.centre_of(square) for square in canvas.shown(squares)]
            if len(points) < 2:
                continue
            is_hero = side_of(move.unit) == "good"
            colour = mix(counters.hero_colour(int(move.unit[1:])) if is_hero else MINION, INK, 0.2)
            tip = _between(points[-2], points[-1], 0.58)  # It stops at the edge of the counter.
            canvas.arrow([*points[:-1], tip], colour)
            x, y = points[0]
            canvas.draw.ellipse((x - radius, y - radius, x + radius, y + radius), colour)

    radius = canvas.cell * 0.2
    for square in canvas.shown(marks.way_home):
        x, y = canvas.centre_of(square)
        diamond = [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)]
        canvas.draw.polygon(diamond, GOLD, INK)


def _draw_markers(canvas: _Canvas, scene: Scene, marks: Marks) -> None:
    cell = canvas.cell
    glowing = scene.hiding_place or scene.carried_out_at  # where the Talisman ended
    if canvas.shows(glowing):
        canvas.draw.ellipse(canvas.box_of(glowing, grow=round(cell * 0.5)), "#ffd23f50")
        canvas.draw.ellipse(canvas.box_of(glowing, grow=round(cell * 0.25)), "#ffd23fa0")

    size = cell + 2 if canvas.is_thumbnail else cell
    for square in canvas.shown(scene.faces):
        sprite = counters.marker(scene.faces[square], size)
        if square in marks.turning:
            width = max(1, round(size * marks.turning[square]))
            sprite = sprite.resize((width, size))
        canvas.paste(sprite, square)
    if canvas.shows(scene.dropped_at):
        canvas.paste(counters.marker(Face("talisman"), size), scene.dropped_at)


def _draw_units(canvas: _Canvas, scene: Scene, marks: Marks) -> None:
    units = [unit for unit in scene.units if canvas.shows(unit.square)]
    standing_at = Counter(unit.square for unit in units if unit.id not in marks.shifts)
    for square in standing_at:
        if square in scene.faces:  # It is a gate, whose colour should still show around a counter.
            colour = GREEN if scene.faces[square].kind == "main" else DOOR
            canvas.draw.rectangle(canvas.box_of(square), colour)

    def depth(unit: Unit) -> tuple[bool, bool, bool]:
        """Uppermost is a moving unit, then the marks' choice, then the scene's."""
        return unit.id not in marks.shifts, unit.id != marks.on_top, unit.id not in scene.on_top

    size = round(canvas.cell * 1.8) if canvas.is_thumbnail else canvas.cell
    units.sort(key=depth)
    for unit in reversed(units):
        has_talisman = unit.id == scene.carrier or unit.square == scene.dropped_at
        sprite = counters.counter(unit.id, unit.points, unit.wounds_left, has_talisman, size, canvas.brief)
        canvas.paste(sprite, unit.square, marks.shifts.get(unit.id, (0, 0)))
    for square, count in standing_at.items():
        if count > 1:
            canvas.badge(str(count), INK, square)


def _draw_aims(canvas: _Canvas, scene: Scene) -> None:
    for square, target in scene.aims:
        # An illegal action may have its target far away, on the unit's own square, or on another level.
        if square == target or not canvas.shows(square) or not canvas.shows(target):
            continue
        canvas.draw.rectangle(canvas.box_of(target), outline=AIM, width=canvas.line_width)
        start = canvas.centre_of(square)
        end = canvas.centre_of(target)
        squares_apart = dist(start, end) / canvas.cell
        tail = _between(start, end, 0.42 / squares_apart)
        tip = _between(start, end, 1 - 0.28 / squares_apart)
        canvas.arrow([tail, tip], AIM, head_outline=None if canvas.is_thumbnail else IVORY)


def _draw_frames(canvas: _Canvas, scene: Scene, marks: Marks) -> None:
    """Frames round what can be chosen, the faults that have no ring, and what is selected."""
    draw = canvas.draw
    width = canvas.line_width
    for square in canvas.shown(marks.wakeable):
        draw.rounded_rectangle(canvas.box_of(square), width * 2, outline=MINION, width=width)
        canvas.badge("z", MINION, square)
    for square in canvas.shown(marks.targets):
        draw.rounded_rectangle(canvas.box_of(square), width * 2, outline=HERO, width=width)

    for square in canvas.shown(marks.faults):
        if square in marks.ringed:
            continue
        left, top, right, bottom = canvas.box_of(square)
        draw.rectangle((left, top, right, bottom), "#e11d4838", FAULT, width)
        if _has_a_piece(scene, square):
            canvas.badge("!", INK, square)
        else:
            draw.line((left, top, right, bottom), FAULT, width)
            draw.line((left, bottom, right, top), FAULT, width)

    for square in canvas.shown([*marks.group, marks.selected]):
        colour = GOLD if square == marks.selected else IVORY
        draw.rounded_rectangle(canvas.box_of(square, width + 1), width * 3, outline=INK, width=width + 2)
        draw.rounded_rectangle(canvas.box_of(square, width), width * 3, outline=colour, width=width)


def _draw_breach(canvas: _Canvas, scene: Scene, marks: Marks) -> None:
    """The numbered steps of an illegal move, in red from the one that breaks the rule, and the rings."""
    cell = canvas.cell
    colours = {step: INK if step < marks.bad_step else FAULT for step in range(1, len(marks.route))}
    for step, (from_square, to_square) in enumerate(pairwise(marks.route), 1):
        if canvas.shows(from_square) and canvas.shows(to_square):
            start = canvas.centre_of(from_square)
            end = canvas.centre_of(to_square)
            if step == 1:  # It starts at the edge of the unit's counter.
                start = _between(start, end, 0.4)
            canvas.draw.line([start, end], colours[step], max(1, round(cell / 9)))

    # Where it comes to a square twice, the number drawn last shows: the bad step's, or else the earliest.
    for step in sorted(colours, key=lambda step: (step == marks.bad_step, -step)):
        square = marks.route[step]
        if canvas.shows(square) and not canvas.is_thumbnail:
            disc = counters.step_number(step, round(cell * 0.62), colours[step])
            shift = (0.34, 0.34) if _has_a_piece(scene, square) else (0, 0)
            canvas.paste(disc, square, shift)

    for square in canvas.shown(marks.ringed):
        if not _has_a_piece(scene, square) and square not in marks.route:
            canvas.badge("!", FAULT, square)
        ring = canvas.box_of(square, grow=round(cell * 0.3))
        canvas.draw.ellipse(ring, outline=IVORY, width=canvas.line_width * 2)
        canvas.draw.ellipse(ring, outline=FAULT, width=round(canvas.line_width * 1.4))


def _has_a_piece(scene: Scene, square: str) -> bool:
    return square in scene.faces or any(unit.square == square for unit in scene.units)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
