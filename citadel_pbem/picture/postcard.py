"""This module draws the picture in an email: the places where something happened, large enough to read on a phone."""

import io
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..rules import events as happened
from ..rules.levels import Level, column_and_row, level_of
from ..rules.position import Position, View
from ..story.deeds import unseen_events
from . import counters
from .level import Marks, cell_to_fit, draw_level
from .pen import AIM, CHANGED, GOLD, IVORY, MIST, NIGHT, cut_to_fit, drawable_name, font
from .poster import emblem
from .scene import Face, Scene, scene_of_view
from .stonework import margin_for

WIDTH = 780  # pixels, which is twice a phone's width of 390 points
# An excerpt of a level is at least this large, so that a place can still be recognised.
_FEWEST_COLUMNS = 10
_FEWEST_ROWS = 4
_LARGEST_CELL = 80
_CELL_FOR_FULL_COUNTERS = 56  # In a smaller one, a phone could not show their plates.
_TITLE_HEIGHT = 60
_LEGEND_HEIGHT = 48
_BOTTOM_MARGIN = 12
_SIDE_MARGIN = 4


class MarkedNews(NamedTuple):
    """`MarkedNews` is the board, with all that a player has yet to see marked on it."""

    scene: Scene
    marks: Marks
    squares_to_show: set[str]


class _Strip(NamedTuple):
    """A `_Strip` is a range of pixels to copy, along one axis, from a level's picture to an excerpt of it."""

    start: int
    end: int
    destination: int


def email_png(view: View, since: int) -> bytes:
    """Returns a PNG of what a player who signed turn `since` has yet to see. It never shows a card that is secret."""
    if not view.audited:
        view = view._replace(cards={})
    if view.position:
        news = marked_news(view, since)
        numbers = sorted({level_of(square) for square in news.squares_to_show})
        parts = [_excerpt(news, number) for number in numbers]
        parts.append(_legend(news))
    else:
        parts = [emblem(WIDTH // 8)]
    file = io.BytesIO()
    _stacked(parts).save(file, "PNG")
    return file.getvalue()


def _stacked(parts: Sequence[Image.Image]) -> Image.Image:
    """Returns one picture with the parts centred, each below the one before."""
    height = sum(part.height for part in parts) + _BOTTOM_MARGIN
    image = Image.new("RGB", (WIDTH, height), NIGHT)
    top = 0
    for part in parts:
        image.paste(part, ((WIDTH - part.width) // 2, top))
        top += part.height
    return image


def marked_news(view: View, since: int) -> MarkedNews:
    """Returns the board with all that has changed since that turn marked on it, and the squares worth showing."""
    position = view.position
    assert position
    events = unseen_events(view, since)
    scene = scene_of_view(view, events=events)
    for square in _opened_pitfalls(events):  # Their mark on the floor is too faint for the news.
        scene.faces[square] = Face("pitfall")
    unit_squares = {unit.id: unit.square for unit in (*scene.fallen, *scene.units)}
    changed = _changed_squares(events, unit_squares)
    marks = Marks(changed=changed, wounds=_wounds_of_survivors(events, scene, unit_squares))

    squares = changed | _ends_of_moves_and_aims(scene)
    if position.ending:
        talisman_squares = (scene.hiding_place, scene.dropped_at, unit_squares.get(scene.carrier))
        squares.update(square for square in talisman_squares if square)
    return MarkedNews(scene, marks, squares or _squares_for_no_news(position, scene))


def _opened_pitfalls(events: Sequence[happened.Event]) -> list[str]:
    openings = [event for event in events if isinstance(event, happened.Searched | happened.Woke)]
    return [opening.square for opening in openings if opening.card.kind == "pitfall"]


def _changed_squares(events: Sequence[happened.Event], unit_squares: Mapping[str, str]) -> set[str]:
    """Returns the squares of the markers that were opened, and of the units to which something happened."""
    changed = set()
    for event in events:
        match event:
            case happened.Searched() | happened.Woke():
                changed.add(event.square)
                if event.card.to:
                    changed.add(event.card.to)
            case happened.Attacked(unit_id) | happened.TookTalisman(unit_id) | happened.Hurt(unit_id):
                changed.add(unit_squares[unit_id])
            case happened.Entered(hero_ids):
                changed.update(unit_squares[hero_id] for hero_id in hero_ids)
    return changed


def _wounds_of_survivors(
    events: Sequence[happened.Event], scene: Scene, unit_squares: Mapping[str, str]
) -> dict[str, int]:
    """Returns the wound points that each unit that is still alive has lost in these events, by its square."""
    dead = {unit.id for unit in scene.fallen}
    lost: Counter[str] = Counter()
    for event in events:
        if isinstance(event, happened.Hurt) and event.unit not in dead:
            lost[event.unit] += event.wounds
    return {unit_squares[unit_id]: wounds for unit_id, wounds in lost.items()}


def _ends_of_moves_and_aims(scene: Scene) -> set[str]:
    squares = {move.path[-1] for move in scene.trails}
    for aim in scene.aims:
        squares.update(aim)
    return squares


def _squares_for_no_news(position: Position, scene: Scene) -> set[str]:
    """Returns the squares of the heroes, or if none is inside, of the markers on the level that they will enter."""
    heroes = position.on_board("good")
    if heroes:
        return {hero.square for hero in heroes}
    entrance_level = level_of(position.layout.main_entrance)
    return {square for square in scene.faces if level_of(square) == entrance_level}


def _excerpt(news: MarkedNews, number: int) -> Image.Image:
    """Returns the part of a level around its squares to show, with the level's name and coordinates."""
    level = news.scene.levels[number - 1]
    places = [column_and_row(square) for square in news.squares_to_show if level_of(square) == number]
    columns = _range_around([column for column, _row in places], _FEWEST_COLUMNS, len(level.rows[0]))
    rows = _range_around([row for _column, row in places], _FEWEST_ROWS, len(level.rows))
    cell = _cell_for_columns(len(columns))
    whole_level = draw_level(news.scene, number, cell, news.marks, brief=cell < _CELL_FOR_FULL_COUNTERS)

    margin = margin_for(cell)
    width = len(columns) * cell + 2 * margin
    height = _TITLE_HEIGHT + len(rows) * cell + 2 * margin
    image = Image.new("RGB", (width, height), NIGHT)
    for across in _strips(columns, cell, whole_level.width):
        for down in _strips(rows, cell, whole_level.height):
            piece = whole_level.crop((across.start, down.start, across.end, down.end))
            image.paste(piece, (across.destination, _TITLE_HEIGHT + down.destination))
    _write_title(image, number, level.name)
    return image


def _range_around(indexes: Collection[int], fewest: int, total: int) -> range:
    """Returns a range that holds those columns or rows, and at least one more on each side where the map has it.

    The map has `total` of them. The range is at least `fewest` long, if the map is.
    """
    first = min(indexes)
    last = max(indexes)
    with_one_more_each_side = last - first + 3
    length = min(total, max(fewest, with_one_more_each_side))
    centred_start = (first + last + 1 - length) // 2
    start = max(0, min(total - length, centred_start))
    return range(start, start + length)


def _cell_for_columns(count: int) -> int:
    """Returns the size of a square at which that many columns fit across the picture."""
    one_row = Level("", ("." * count,))
    cell = cell_to_fit(one_row, width=WIDTH - 2 * _SIDE_MARGIN, height=WIDTH)  # One row never runs out of height.
    return min(_LARGEST_CELL, cell)


def _strips(shown: range, cell: int, whole_length: int) -> list[_Strip]:
    """Returns the strips of an excerpt along one axis: the rim, the columns or rows shown, and the other rim."""
    margin = margin_for(cell)
    return [
        _Strip(0, margin, destination=0),
        _Strip(margin + shown.start * cell, margin + shown.stop * cell, destination=margin),
        _Strip(whole_length - margin, whole_length, destination=margin + len(shown) * cell),
    ]


def _write_title(image: Image.Image, number: int, level_name: str) -> None:
    draw = ImageDraw.Draw(image)
    baseline = _TITLE_HEIGHT - 12
    draw.text((8, baseline), f"Level {number}", GOLD, font(34), "ls")
    name_font = font(34, "Semibold")
    name = cut_to_fit(drawable_name(level_name), image.width - 140, name_font.getlength)
    draw.text((132, baseline), name, IVORY, name_font, "ls")


def _legend(news: MarkedNews) -> Image.Image:
    """Returns a row that explains the marks that are in use. With none in use, it has no height."""
    shapes_by_meaning = {}  # The shapes are written as `Pen.paint` reads them.
    if news.marks.changed:
        shapes_by_meaning["What changed"] = f"box {CHANGED} 8,8 92,92 16"
    if news.scene.aims:
        shapes_by_meaning["Not resolved yet"] = f"box {AIM} 8,8 92,92 4; box {NIGHT} 22,22 78,78 0"
    if news.scene.hiding_place:
        shapes_by_meaning["The hiding place"] = "disc #ffd23f 50,50 42"
    height = _LEGEND_HEIGHT if shapes_by_meaning else 0
    image = Image.new("RGB", (WIDTH, height), NIGHT)
    left = 16
    for meaning, shapes in shapes_by_meaning.items():
        sign = counters.symbol(shapes, 36)
        image.paste(sign, (left, 10), sign)
        ImageDraw.Draw(image).text((left + 44, 27), meaning, MIST, font(26, "Regular"), "lm")
        left += 250
    return image
