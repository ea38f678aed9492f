"""This module draws the poster, which is all six levels with a legend, and the program's emblem and icon."""

import io
import textwrap
from functools import cache

from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..chain.verdict import Verdict, ending_text
from ..rules.events import Moved
from ..rules.levels import Level
from ..rules.position import View
from ..rules.units import Unit
from ..rules.words import counted
from ..story.broken_rules import rule_for, what_it_did
from . import counters, figures
from .level import NO_MARKS, Marks, breach_picture, draw_level
from .pen import GOLD, IVORY, MIST, NIGHT, STONE, Pen, cut_to_fit, drawable_name, font
from .scene import Face, Scene, scene_of_view
from .stonework import margin_for, size_of

_BANNER_COLOUR = "#8f1226"
_LEVELS_ACROSS = 3
_LEVELS_DOWN = 2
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


def legend(cell: int, hidden_name: str = "") -> list[tuple[Image.Image, str]]:
    """Returns a picture and a name for each kind of piece.

    With `hidden_name`, the last entry has that name, and is for the face-down cards that the viewer can see.
    """
    entries = [
        (counters.counter("H1", points=40, wounds_left=5, has_talisman=False, cell=cell), "Hero"),
        (counters.counter("M1", points=35, wounds_left=6, has_talisman=False, cell=cell), "Minion"),
    ]
    for face, name in _MARKERS_IN_LEGEND:
        entries.append((counters.marker(face, cell), name))
    if hidden_name:
        entries.append((counters.marker(Face("minion", "40", hidden=True), cell), hidden_name))
    return entries


def poster_png(view: View, illegal: Verdict | None = None) -> bytes:
    """Returns the `poster`, in its usual size, as a PNG file."""
    file = io.BytesIO()
    poster(view, illegal=illegal).save(file, "PNG")
    return file.getvalue()


def is_poster(data: bytes) -> bool:
    """Says whether a file is a PNG whose top edge is all in a colour that a poster has there."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            top_edge = image.crop((0, 0, image.width, 1))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False
    return any(top_edge.tobytes() == bytes.fromhex(colour[1:]) * image.width for colour in (NIGHT, _BANNER_COLOUR))


def poster(view: View, cell: int = 36, illegal: Verdict | None = None) -> Image.Image:
    """Returns a picture of all six levels as they stand, with a title and a legend.

    With `illegal`, which is the verdict on the turn after the view's last, it shows and tells what that turn did.
    """
    board = _board(view, cell, illegal) if view.position else _title_alone(cell)
    if illegal is None:
        return board
    return _with_banner(board, cell, illegal)


def _with_banner(board: Image.Image, cell: int, illegal: Verdict) -> Image.Image:
    """Returns the board under a red banner, which tells what the illegal turn did and names the rule."""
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


def _title_alone(cell: int) -> Image.Image:
    """Returns what stands in for the board before there is one."""
    image = Image.new("RGB", (20 * cell, 4 * cell), NIGHT)
    _write_title(image, cell, "Evil has not set up the citadel yet.")
    return image


def _board(view: View, cell: int, illegal: Verdict | None) -> Image.Image:
    """Returns the six levels between a title and a legend. The view must have a position."""
    if illegal and illegal.breach:
        scene, marks = breach_picture(view, illegal.breach)
    else:
        scene = scene_of_view(view)
        marks = NO_MARKS
    gap = cell // 2
    widths, heights = zip(*(size_of(level, cell) for level in scene.levels), strict=True)
    panel_width = max(17 * cell, *widths) + gap  # With small maps, the legend still needs this much room.
    panel_height = max(heights) + cell + gap
    title_height = 2 * cell
    legend_height = 2 * cell
    size = (_LEVELS_ACROSS * panel_width + gap, title_height + _LEVELS_DOWN * panel_height + legend_height)
    image = Image.new("RGB", size, NIGHT)

    _write_title(image, cell, _progress_text(view, before_illegal_turn=illegal is not None))
    for index in range(len(scene.levels)):
        row, column = divmod(index, _LEVELS_ACROSS)
        corner = (gap + column * panel_width, title_height + row * panel_height)
        _draw_panel(image, corner, panel_width, scene, index + 1, cell, marks)
    _draw_legend(image, cell, shows_hidden=bool(view.cards), shows_fallen=bool(scene.fallen))
    counters_note = "Counters show strength, and a pip for each wound point"
    ImageDraw.Draw(image).text((image.width - gap, cell * 1.45), counters_note, MIST, _legend_font(cell), "rs")
    return image


def _progress_text(view: View, before_illegal_turn: bool) -> str:
    """Returns the line beside the title, which names the last turn and says how the game stands."""
    position = view.position
    assert position
    last = view.chapters[-1]
    opening = "After turn" if before_illegal_turn else "Turn"
    facts = [f"{opening} {last.number}, by {last.side.title()}"]
    if position.ending:
        facts.append(ending_text(position.ending))
    elif position.heroes:
        facts.append(f"{counted(len(position.reserve()), 'hero', 'heroes')} in reserve")
        facts.append(f"Good has had {position.good_turns} of {counted(view.terms.turn_limit, 'turn')}")
    return "   ·   ".join(facts)


def _write_title(image: Image.Image, cell: int, subtitle: str) -> None:
    draw = ImageDraw.Draw(image)
    draw.text((cell // 2, cell * 1.45), "CITADEL", GOLD, font(round(cell * 1.2), "Black"), "ls")
    draw.text((cell * 5.7, cell * 1.45), subtitle, IVORY, font(round(cell * 0.6), "Regular"), "ls")


def _draw_panel(
    image: Image.Image, corner: tuple[int, int], width: int, scene: Scene, number: int, cell: int, marks: Marks
) -> None:
    """Draws one level under its number and name, with the top left of it all at `corner`."""
    left, top = corner
    draw = ImageDraw.Draw(image)
    baseline = top + cell * 0.72
    name_font = font(round(cell * 0.56), "Semibold")
    name = cut_to_fit(drawable_name(scene.levels[number - 1].name), width - 2 * cell, name_font.getlength)
    draw.text((left, baseline), str(number), GOLD, font(round(cell * 0.7)), "ls")
    draw.text((left + cell * 0.6, baseline), name, IVORY, name_font, "ls")
    image.paste(draw_level(scene, number, cell, marks), (left, top + cell))


def _draw_legend(image: Image.Image, cell: int, shows_hidden: bool, shows_fallen: bool) -> None:
    """Draws the legend in one row along the bottom of the poster."""
    entries = legend(cell, "Never opened" if shows_hidden else "")
    if shows_fallen:
        entries.append((counters.symbol(figures.GRAVE, cell), "Fallen hero"))
        entries.append((counters.symbol(figures.BONES, cell), "Fallen minion"))
    draw = ImageDraw.Draw(image)
    name_font = _legend_font(cell)
    left = cell // 2
    top = image.height - round(cell * 1.6)
    for sprite, name in entries:
        image.paste(sprite, (left, top), sprite)
        draw.text((left + cell * 1.2, top + cell / 2), name, IVORY, name_font, "lm")
        left += round(cell * 1.6 + name_font.getlength(name))


def _legend_font(cell: int) -> ImageFont.FreeTypeFont:
    return font(round(cell * 0.46), "Regular")


@cache
def emblem(cell: int) -> Image.Image:
    """Returns the program's emblem: its title, over a corner of a citadel whose squares are `cell` pixels wide."""
    corner = Level("Great Hall", ("..#...#", ".......", "..#.#.#", "#.#.#.#"))
    faces = {"1A1": Face("main"), "1F4": Face("talisman"), "1D4": Face("face-down"), "1E1": Face("face-down")}
    units = [Unit("H1", 50, 8, "1E2"), Unit("H2", 40, 5, "1B3"), Unit("M1", 40, 6, "1F3")]
    move = Moved("H1", "1B1", ("1B2", "1C2", "1D2", "1E2"))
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
    """Returns the program's icon: the Talisman in the gate of a keep, or at the smallest sizes the Talisman alone."""
    pen = Pen(size)
    if size < 32:
        pen.paint("box #2d1a4d 0,0 100,100 20")
        pen.paint(figures.TALISMAN, scale=0.9)
    else:
        pen.paint(figures.KEEP)
        pen.paint(figures.TALISMAN, outline=1, centre=(50, 62), scale=0.5)
    return pen.finished_image()
