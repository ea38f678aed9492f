"""The board under a title and over a legend, at two sizes: to export, and for an email. Also the emblem and icon."""

import io
import textwrap
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from PIL import Image, ImageDraw, ImageOps

from ..chain.verdict import Verdict, ending_text
from ..rules import events as happened
from ..rules.levels import LEVELS, Level, level_of
from ..rules.position import View
from ..rules.units import Unit
from ..rules.words import counted
from ..story.broken_rules import rule_for, what_it_did
from ..story.deeds import unseen_events
from . import AIM, CHANGED, GOLD, IVORY, MIST, NIGHT, STONE, counters
from .level import NO_MARKS, Marks, breach_picture, cell_to_fit, draw_level
from .pen import Pen, cut_to_fit, drawable_name, font
from .scene import Face, Scene, scene_of_view
from .stonework import margin_for

_Entry = tuple[Image.Image, str]  # in a legend

EMAIL_WIDTH = 780  # pixels, which is twice a phone's width of 390 points
_BANNER_COLOUR = "#8f1226"
_MARKERS_IN_LEGEND = (
    (Face("face-down"), "Face-down"),
    (Face("main"), "Main Entrance"),
    (Face("two-way", "2C7"), "Two-way"),
    (Face("one-way", "2C7"), "One-way"),
    (Face("arrival"), "Arrival"),
    (Face("pitfall"), "Pitfall"),
    (Face("sinkhole"), "Sinkhole"),
    (Face("talisman"), "Talisman"),
)


def poster(view: View, cell: int = 36, illegal: Verdict | None = None) -> Image.Image:
    """All six levels. With `illegal`, the verdict on the turn after the view's last, it shows what that turn did."""
    if not view.position:
        image = Image.new("RGB", (20 * cell, 4 * cell), NIGHT)
        _write_title(image, cell, "Evil has not set up the citadel yet.")
    else:
        if illegal and illegal.breach:
            scene, marks = breach_picture(view, illegal.breach)
        else:
            scene = scene_of_view(view)
            marks = NO_MARKS
        subtitle = "   ·   ".join(_progress(view, "After turn" if illegal else "Turn"))
        image = _draw_board(scene, marks, LEVELS, subtitle, cell, with_cards=bool(view.cards))
    return _under_banner(image, cell, illegal) if illegal else image


def poster_png(view: View, illegal: Verdict | None = None) -> bytes:
    return _png(poster(view, illegal=illegal))


def is_poster(data: bytes) -> bool:
    """Whether a file is a PNG whose top edge is all in a colour that an export has there."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            top_edge = image.crop((0, 0, image.width, 1))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False
    return any(top_edge.tobytes() == bytes.fromhex(colour[1:]) * image.width for colour in (NIGHT, _BANNER_COLOUR))


def email_png(view: View, since: int) -> bytes:
    """The levels with news for a player who signed turn `since`. It never shows a card that is secret."""
    if not view.audited:
        view = view._replace(cards={})
    if view.position:
        scene, marks, numbers = marked_news(view, since)
        subtitle = _progress(view, "Turn")[0]  # The email's own words say the rest.
        image = _draw_board(scene, marks, numbers, subtitle, cell=48, with_cards=bool(view.cards), for_phone=True)
    else:
        logo = emblem(EMAIL_WIDTH // 8)
        image = Image.new("RGB", (EMAIL_WIDTH, logo.height + 12), NIGHT)
        image.paste(logo, ((EMAIL_WIDTH - logo.width) // 2, 0))
    return _png(image.quantize(method=Image.Quantize.FASTOCTREE))  # A palette halves the bytes.


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def marked_news(view: View, since: int) -> tuple[Scene, Marks, list[int]]:
    """The board with all that has changed since that turn marked on it, and the levels worth showing."""
    position = view.position
    assert position
    events = unseen_events(view, since)
    scene = scene_of_view(view, events=events)
    square_of = scene.unit_squares()
    dead = {unit.id for unit in scene.fallen}

    changed = set()
    lost: Counter[str] = Counter()
    for event in events:
        match event:
            case happened.Searched() | happened.Woke():
                changed.add(event.square)
                if event.card.to:
                    changed.add(event.card.to)
                if event.card.kind == "pitfall":  # Its mark on the floor is too faint for the news.
                    scene.faces[event.square] = Face("pitfall")
            case happened.Attacked(unit_id) | happened.TookTalisman(unit_id) | happened.Hurt(unit_id):
                changed.add(square_of[unit_id])
            case happened.Entered(hero_ids):
                changed.update(square_of[hero_id] for hero_id in hero_ids)
        if isinstance(event, happened.Hurt) and event.unit not in dead:
            lost[event.unit] += event.wounds
    marks = Marks(changed=changed, wounds={square_of[unit_id]: wounds for unit_id, wounds in lost.items()})

    squares = changed | {move.path[-1] for move in scene.trails}
    for aim in scene.aims:
        squares.update(aim)
    if position.ending:
        talisman_squares = (scene.hiding_place, scene.dropped_at, square_of.get(scene.carrier))
        squares.update(square for square in talisman_squares if square)
    if not squares:  # With no news, it shows where the heroes are, or else where they will enter.
        squares = {hero.square for hero in position.on_board("good")} or {position.layout.main_entrance}
    return scene, marks, sorted({level_of(square) for square in squares})


def _progress(view: View, opening: str) -> list[str]:
    """Which turn was the last, and then how the game stands."""
    position = view.position
    assert position
    last = view.chapters[-1]
    facts = [f"{opening} {last.number}, by {last.side.title()}"]
    if position.ending:
        facts.append(ending_text(position.ending))
    elif position.heroes:
        facts.append(f"{counted(len(position.reserve()), 'hero', 'heroes')} in reserve")
        facts.append(f"Good has had {position.good_turns} of {counted(view.terms.turn_limit, 'turn')}")
    return facts


def _draw_board(
    scene: Scene,
    marks: Marks,
    numbers: Sequence[int],
    subtitle: str,
    cell: int,
    with_cards: bool,
    for_phone: bool = False,
) -> Image.Image:
    """Those levels between a title and a legend. On a phone each fills the width, and `cell` sizes only the rest."""
    gap = cell // 2
    if for_phone:
        across = 1
        room = EMAIL_WIDTH - 2 * gap
        fitting = {number: min(80, cell_to_fit(scene.levels[number - 1], room, room)) for number in numbers}
        pictures = [draw_level(scene, number, fitting[number], marks, brief=True) for number in numbers]
        heights = [picture.height for picture in pictures]
    else:
        across = 3
        pictures = [draw_level(scene, number, cell, marks) for number in numbers]
        room = max(17 * cell, *(picture.width for picture in pictures))  # The least keeps the legend in one row.
        heights = [max(picture.height for picture in pictures)] * 2
    row_tops = list(accumulate((cell + height + gap for height in heights), initial=2 * cell))

    width = across * (room + gap) + gap
    entries = _legend_of(scene, marks, cell, with_cards, for_phone)
    footer = _wrapped(entries, cell, width)
    image = Image.new("RGB", (width, row_tops[-1] + footer.height), NIGHT)
    image.paste(footer, (0, row_tops[-1]))
    _write_title(image, cell, subtitle)
    draw = ImageDraw.Draw(image)
    if not for_phone:
        note = "Counters show strength, and a pip for each wound point"
        draw.text((width - gap, cell * 1.45), note, MIST, font(round(cell * 0.46), "Regular"), "rs")

    name_font = font(round(cell * 0.56), "Semibold")
    for index, number in enumerate(numbers):
        row, column = divmod(index, across)
        left = gap + column * (room + gap)
        baseline = row_tops[row] + cell * 0.72
        name = cut_to_fit(drawable_name(scene.levels[number - 1].name), room + gap - 2 * cell, name_font.getlength)
        draw.text((left, baseline), str(number), GOLD, font(round(cell * 0.7)), "ls")
        draw.text((left + cell * 0.6, baseline), name, IVORY, name_font, "ls")
        image.paste(pictures[index], (left, row_tops[row] + cell))
    return image


def _write_title(image: Image.Image, cell: int, subtitle: str) -> None:
    draw = ImageDraw.Draw(image)
    draw.text((cell // 2, cell * 1.45), "CITADEL", GOLD, font(round(cell * 1.2), "Black"), "ls")
    draw.text((cell * 5.7, cell * 1.45), subtitle, IVORY, font(round(cell * 0.6), "Regular"), "ls")


def _under_banner(board: Image.Image, cell: int, illegal: Verdict) -> Image.Image:
    offence = what_it_did(illegal, with_names=False)  # The font may lack the letters of a name.
    characters_per_line = round(board.width / cell * 3.2)
    lines = textwrap.wrap(offence, characters_per_line, max_lines=4, placeholder=" …")
    lines.append(f"The rule: {rule_for(str(illegal.code)).name}.")
    banner_height = round(cell * (1.9 + 0.85 * len(lines)))
    image = Image.new("RGB", (board.width, banner_height + board.height), _BANNER_COLOUR)
    image.paste(board, (0, banner_height))

    draw = ImageDraw.Draw(image)
    heading = f"Turn {illegal.turn}, by {str(illegal.blame).title()}, is illegal"
    draw.text((cell // 2, cell * 1.25), heading, IVORY, font(round(cell * 0.9)), "ls")
    line_font = font(round(cell * 0.62), "Regular")
    for index, line in enumerate(lines):
        draw.text((cell // 2, cell * (2.2 + 0.85 * index)), line, IVORY, line_font, "ls")
    return image


def legend(cell: int, hidden_name: str = "") -> list[_Entry]:
    """Each kind of piece. With `hidden_name`, the last is for the face-down cards that the viewer can see."""
    entries = _counters_in_legend(cell, brief=False)
    for face, name in _MARKERS_IN_LEGEND:
        entries.append((counters.marker(face, cell), name))
    if hidden_name:
        entries.append((counters.marker(Face("minion", "40", hidden=True), cell), hidden_name))
    return entries


def _counters_in_legend(cell: int, brief: bool) -> list[_Entry]:
    hero = counters.counter("H1", points=40, wounds_left=5, has_talisman=False, cell=cell, brief=brief)
    minion = counters.counter("M1", points=35, wounds_left=6, has_talisman=False, cell=cell, brief=brief)
    return [(hero, "Hero"), (minion, "Minion")]


def _legend_of(scene: Scene, marks: Marks, cell: int, with_cards: bool, for_phone: bool) -> list[_Entry]:
    entries = legend(cell, "Never opened" if with_cards else "")
    if scene.fallen:
        entries.append((counters.symbol(counters.GRAVE, cell), "Fallen hero"))
        entries.append((counters.symbol(counters.BONES, cell), "Fallen minion"))
    if for_phone:
        entries[:2] = _counters_in_legend(cell, brief=True)
        if marks.changed:
            entries.append((counters.symbol(f"box {CHANGED} 8,8 92,92 16", cell), "What changed"))
        if scene.aims:
            frame = f"box {AIM} 8,8 92,92 4; box {NIGHT} 22,22 78,78 0"
            entries.append((counters.symbol(frame, cell), "Not resolved yet"))
        if scene.hiding_place:
            entries.append((counters.symbol(f"disc {CHANGED} 50,50 42", cell), "The hiding place"))
    return entries


def _wrapped(entries: Sequence[_Entry], cell: int, width: int) -> Image.Image:
    """A legend, in as many rows as that width needs."""
    name_font = font(round(cell * 0.46), "Regular")
    corners = []
    left = cell // 2
    top = 2 * cell - round(cell * 1.6)
    for _sprite, name in entries:
        entry_width = round(cell * 1.6 + name_font.getlength(name))
        if left + entry_width > width:
            left = cell // 2
            top += round(cell * 1.2)
        corners.append((left, top))
        left += entry_width

    image = Image.new("RGB", (width, top + round(cell * 1.6)), NIGHT)
    draw = ImageDraw.Draw(image)
    for (sprite, name), (left, top) in zip(entries, corners, strict=True):
        image.paste(sprite, (left, top), sprite)
        draw.text((left + cell * 1.2, top + cell / 2), name, IVORY, name_font, "lm")
    return image


@cache
def emblem(cell: int) -> Image.Image:
    """The title, over a corner of a citadel whose squares are `cell` pixels wide."""
    corner = Level("Great Hall", ("..#...#", ".......", "..#.#.#", "#.#.#.#"))
    faces = {"1A1": Face("main"), "1F4": Face("talisman"), "1D4": Face("face-down"), "1E1": Face("face-down")}
    units = [Unit("H1", 50, 8, "1E2"), Unit("H2", 40, 5, "1B3"), Unit("M1", 40, 6, "1F3")]
    move = happened.Moved("H1", "1B1", ("1B2", "1C2", "1D2", "1E2"))
    with_coordinates = draw_level(Scene([corner], faces, units, trails=[move]), 1, cell)
    squares_alone = ImageOps.crop(with_coordinates, margin_for(cell))
    framed = ImageOps.expand(squares_alone, cell // 6, STONE)

    title_height = round(cell * 2.5)
    image = Image.new("RGB", (framed.width, title_height + framed.height), NIGHT)
    image.paste(framed, (0, title_height))
    draw = ImageDraw.Draw(image)
    draw.text((image.width / 2, cell * 1.25), "CITADEL", GOLD, font(round(cell * 1.6), "Black"), "ms")
    draw.text((image.width / 2, cell * 1.95), "b y   e m a i l", MIST, font(round(cell * 0.5), "Semibold"), "ms")
    return image


def app_icon(size: int) -> Image.Image:
    """The Talisman in the gate of a keep, or at the smallest sizes the Talisman alone."""
    pen = Pen(size)
    if size < 32:
        pen.paint("box #2d1a4d 0,0 100,100 20")
        pen.paint(counters.TALISMAN, scale=0.9)
    else:
        pen.paint(counters.KEEP)
        pen.paint(counters.TALISMAN, outline=1, centre=(50, 62), scale=0.5)
    return pen.finished_image()
