"""All six levels in one picture, with a legend; and the program's emblem and icon."""

import io
import textwrap
from functools import cache

from PIL import Image, ImageDraw, ImageOps

from ..chain.verdict import Verdict, ending_text
from ..rules.events import Moved
from ..rules.levels import Level
from ..rules.units import Unit
from ..rules.view import View
from ..rules.words import counted
from ..story.broken_rules import rule_for, what_it_did
from . import counters, figures
from .breach import breach_picture
from .level import NO_MARKS, draw_level
from .pen import Pen
from .scene import Face, Scene, scene_of_view
from .stonework import margin_for, size_of
from .style import GOLD, IVORY, MIST, NIGHT, STONE, cut_to_fit, drawable, font

_ALARM = "#8f1226"
_LEGEND = (
    (Face("face-down"), "Face-down"),
    (Face("main"), "Main Entrance"),
    (Face("two-way", "2C7"), "Two-way"),
    (Face("one-way", "2C7"), "One-way"),
    (Face("arrival"), "Arrival"),
    (Face("pitfall"), "Pitfall"),
    (Face("sinkhole"), "Sinkhole"),
    (Face("talisman"), "Talisman"),
)


def legend(cell: int, hidden: str = "") -> list[tuple[Image.Image, str]]:
    """`hidden` names the cards that the viewer sees although they are face-down, if there are any."""
    return [
        (counters.counter("H1", 40, 5, False, cell), "Hero"),
        (counters.counter("M1", 35, 6, False, cell), "Minion"),
        *((counters.marker(face, cell), name) for face, name in _LEGEND),
        *([(counters.marker(Face("minion", "40", hidden=True), cell), hidden)] if hidden else []),
    ]


def poster(view: View, cell: int = 36, illegal: Verdict | None = None) -> Image.Image:
    """With `illegal`, which is the verdict on the turn after these, it shows and tells what that turn did."""
    board = _six_levels(view, cell, illegal)
    if illegal is None:
        return board
    offence = what_it_did(illegal, with_names=False)  # The font may lack the letters of a name.
    lines = textwrap.wrap(offence, round(board.width / cell * 3.2), max_lines=4, placeholder=" …")
    lines.append(f"The rule: {rule_for(str(illegal.code)).name}.")
    band = round(cell * (1.9 + 0.85 * len(lines)))
    image = Image.new("RGB", (board.width, band + board.height), _ALARM)
    image.paste(board, (0, band))
    draw = ImageDraw.Draw(image)
    heading = f"Turn {illegal.turn}, by {str(illegal.blame).title()}, is illegal"
    draw.text((cell // 2, cell * 1.25), heading, IVORY, font(round(cell * 0.9)), "ls")
    for number, line in enumerate(lines):
        draw.text((cell // 2, cell * (2.2 + 0.85 * number)), line, IVORY, font(round(cell * 0.62), "Regular"), "ls")
    return image


def _six_levels(view: View, cell: int, illegal: Verdict | None) -> Image.Image:
    gap = cell // 2
    if view.position is None:
        image = Image.new("RGB", (20 * cell, 4 * cell), NIGHT)
        _title(ImageDraw.Draw(image), cell, "Evil has not set up the citadel yet.")
        return image
    scene = scene_of_view(view)
    marks = NO_MARKS
    if illegal and illegal.breach:
        scene, marks = breach_picture(view, illegal.breach)
    width = max(17 * cell, *(size_of(level, cell)[0] for level in scene.levels)) + gap
    height = max(size_of(level, cell)[1] for level in scene.levels) + cell + gap
    image = Image.new("RGB", (3 * width + gap, 2 * height + 4 * cell), NIGHT)
    draw = ImageDraw.Draw(image)

    position, last = view.position, view.chapters[-1]
    facts = [f"{'After turn' if illegal else 'Turn'} {last.number}, by {last.side.title()}"]
    if position.ending:
        facts.append(ending_text(position.ending))
    elif position.heroes:
        facts.append(f"{counted(len(position.reserve()), 'hero', 'heroes')} in reserve")
        facts.append(f"Good has had {position.good_turns} of {counted(view.terms.turn_limit, 'turn')}")
    _title(draw, cell, "   ·   ".join(facts))

    names = font(round(cell * 0.56), "Semibold")
    for index, level in enumerate(scene.levels):
        left, top = gap + index % 3 * width, 2 * cell + index // 3 * height
        name = cut_to_fit(drawable(level.name), width - 2 * cell, names.getlength)
        draw.text((left, top + cell * 0.72), str(index + 1), GOLD, font(round(cell * 0.7)), "ls")
        draw.text((left + cell * 0.6, top + cell * 0.72), name, IVORY, names, "ls")
        image.paste(draw_level(scene, index + 1, cell, marks), (left, top + cell))

    left, top, words = gap, image.height - round(cell * 1.6), font(round(cell * 0.46), "Regular")
    fallen = [
        (counters.sign(figures.GRAVE, cell), "Fallen hero"),
        (counters.sign(figures.BONES, cell), "Fallen minion"),
    ]
    for sprite, name in legend(cell, "Never opened" if view.cards else "") + fallen * bool(scene.fallen):
        image.paste(sprite, (left, top), sprite)
        draw.text((left + cell * 1.2, top + cell / 2), name, IVORY, words, "lm")
        left += round(cell * 1.6 + words.getlength(name))
    key = "Counters show strength, and a pip for each wound point"
    draw.text((image.width - gap, cell * 1.45), key, MIST, words, "rs")
    return image


def _title(draw: ImageDraw.ImageDraw, cell: int, facts: str) -> None:
    draw.text((cell // 2, cell * 1.45), "CITADEL", GOLD, font(round(cell * 1.2), "Black"), "ls")
    draw.text((cell * 5.7, cell * 1.45), facts, IVORY, font(round(cell * 0.6), "Regular"), "ls")


def poster_png(view: View, illegal: Verdict | None = None) -> bytes:
    file = io.BytesIO()
    poster(view, illegal=illegal).save(file, "PNG")
    return file.getvalue()


@cache
def emblem(cell: int) -> Image.Image:
    """The title, over a corner of a citadel."""
    corner = Level("Great Hall", ("..#...#", ".......", "..#.#.#", "#.#.#.#"))
    faces = {"1A1": Face("main"), "1F4": Face("talisman"), "1D4": Face("face-down"), "1E1": Face("face-down")}
    units = [Unit("H1", 50, 8, "1E2"), Unit("H2", 40, 5, "1B3"), Unit("M1", 40, 6, "1F3")]
    walk = Moved("H1", "1B1", ("1B2", "1C2", "1D2", "1E2"))
    picture = draw_level(Scene([corner], faces, units, trails=[walk]), 1, cell)
    picture = ImageOps.expand(ImageOps.crop(picture, margin_for(cell)), cell // 6, STONE)
    image = Image.new("RGB", (picture.width, picture.height + round(cell * 2.5)), NIGHT)
    image.paste(picture, (0, image.height - picture.height))
    draw = ImageDraw.Draw(image)
    draw.text((image.width / 2, cell * 1.25), "CITADEL", GOLD, font(round(cell * 1.6), "Black"), "ms")
    draw.text((image.width / 2, cell * 1.95), "b y   e m a i l", MIST, font(round(cell * 0.5), "Semibold"), "ms")
    return image


def app_icon(size: int) -> Image.Image:
    """The Talisman in the gate of a keep. At the smallest sizes there is room for the Talisman alone."""
    pen = Pen(size)
    if size < 32:
        pen.paint("box #2d1a4d 0,0 100,100 20")
        pen.paint(figures.TALISMAN, scale=0.9)
    else:
        pen.paint(figures.KEEP)
        pen.paint(figures.TALISMAN, 1, (50, 62), 0.5)
    return pen.done()
