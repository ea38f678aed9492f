"""The picture in an email: the places where something happened, large enough to read on a phone."""

import io
from collections import Counter
from collections.abc import Collection

from PIL import Image, ImageDraw

from ..rules import events as happened
from ..rules.levels import Level
from ..rules.squares import column_and_row, level_of
from ..rules.view import View
from ..story.moments import unseen_events
from . import counters, figures
from .level import Marks, cell_to_fit, draw_level
from .poster import emblem
from .scene import Face, Scene, scene_of_view
from .stonework import margin_for
from .style import AIM, CHANGED, GOLD, IVORY, MIST, NIGHT, cut_to_fit, drawable, font

WIDTH = 780  # two dots for each of a phone's 390
_LEAST = (10, 4)  # columns and rows, so that a place can still be recognised
_TITLE = 60


def email_png(view: View, since: int) -> bytes:
    """What a player who signed turn `since` has yet to see. It never shows a card that is still secret."""
    parts = [emblem(WIDTH // 8)]
    if view.position:
        scene, marks, squares = news(view if view.audited else view._replace(cards={}), since)
        parts = [_part(scene, marks, number, squares) for number in sorted(set(map(level_of, squares)))]
        parts.append(_key(scene, marks))
    image, top = Image.new("RGB", (WIDTH, sum(part.height for part in parts) + 12), NIGHT), 0
    for part in parts:
        image.paste(part, ((WIDTH - part.width) // 2, top))
        top += part.height
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def news(view: View, since: int) -> tuple[Scene, Marks, set[str]]:
    """The board with all that has changed marked on it, and the squares that are worth showing."""
    position = view.position
    assert position
    events = unseen_events(view, since)
    changed: set[str] = set()
    lost: Counter[str] = Counter()
    scene = scene_of_view(view, events=events)
    where = {unit.id: unit.square for unit in (*scene.fallen, *scene.units)}
    for event in events:
        match event:
            case happened.Searched(square, _, card) | happened.Woke(square, _, card):
                changed |= {square, card.to or square}
                if card.kind == "pitfall":  # Its mark on the floor is too faint for the news.
                    scene.faces[square] = Face("pitfall")
            case happened.Attacked(unit) | happened.TookTalisman(unit):
                changed.add(where[unit])
            case happened.Entered(heroes):
                changed.update(where[hero] for hero in heroes)
            case happened.Hurt(unit, wounds):
                lost[unit] += wounds
    dead = {unit.id for unit in scene.fallen}
    changed.update(where[unit] for unit in lost)
    wounds_at = {where[unit]: wounds for unit, wounds in lost.items() if unit not in dead}
    squares = {*changed, *(walk.path[-1] for walk in scene.trails), *(end for aim in scene.aims for end in aim)}
    if position.ending:
        squares |= {scene.hiding_place, scene.dropped_at, where.get(scene.carrier, "")} - {""}
    # With no news it shows the heroes, or else the level that they will enter.
    entrance = level_of(position.layout.main_entrance)
    inside = {hero.square for hero in position.on_board("good")}
    first_level = {at for at in scene.faces if level_of(at) == entrance}
    return scene, Marks(changed=changed, wounds=wounds_at), squares or inside or first_level


def _part(scene: Scene, marks: Marks, number: int, squares: Collection[str]) -> Image.Image:
    """The part of a level around those squares, with its name and coordinates."""
    level = scene.levels[number - 1]
    xs, ys = zip(*(column_and_row(square) for square in squares if level_of(square) == number), strict=True)
    columns, rows = _around(xs, _LEAST[0], len(level.rows[0])), _around(ys, _LEAST[1], len(level.rows))
    cell = min(80, cell_to_fit(Level("", ("." * len(columns),)), WIDTH - 8, WIDTH))
    whole, margin = draw_level(scene, number, cell, marks, brief=cell < 56), margin_for(cell)

    def strips(shown: range, size: int) -> list[tuple[int, int, int]]:
        """The rim, the squares in view and the other rim: where each starts and ends, and where it goes."""
        middle = (margin + shown.start * cell, margin + shown.stop * cell, margin)
        return [(0, margin, 0), middle, (size - margin, size, margin + len(shown) * cell)]

    image = Image.new("RGB", (len(columns) * cell + 2 * margin, _TITLE + len(rows) * cell + 2 * margin), NIGHT)
    for left, right, x in strips(columns, whole.width):
        for top, bottom, y in strips(rows, whole.height):
            image.paste(whole.crop((left, top, right, bottom)), (x, _TITLE + y))
    draw, letters = ImageDraw.Draw(image), font(34, "Semibold")
    draw.text((8, _TITLE - 12), f"Level {number}", GOLD, font(34), "ls")
    name = cut_to_fit(drawable(level.name), image.width - 140, letters.getlength)
    draw.text((132, _TITLE - 12), name, IVORY, letters, "ls")
    return image


def _key(scene: Scene, marks: Marks) -> Image.Image:
    entries = {
        "What changed": marks.changed and f"box {CHANGED} 8,8 92,92 16",
        "Not resolved yet": scene.aims and f"box {AIM} 8,8 92,92 4; box {NIGHT} 22,22 78,78 0",
        "The hiding place": scene.hiding_place and figures.HIDING_PLACE,
    }
    image, left = Image.new("RGB", (WIDTH, 48 * any(entries.values())), NIGHT), 16
    for words, shapes in entries.items():
        if shapes:
            image.paste(sign := counters.sign(str(shapes), 36), (left, 10), sign)
            ImageDraw.Draw(image).text((left + 44, 27), words, MIST, font(26, "Regular"), "lm")
            left += 250
    return image


def _around(places: Collection[int], least: int, size: int) -> range:
    """Those columns or rows, with at least one more on each side where the map has it."""
    length = min(size, max(least, max(places) - min(places) + 3))
    start = max(0, min(size - length, (min(places) + max(places) + 1 - length) // 2))
    return range(start, start + length)
