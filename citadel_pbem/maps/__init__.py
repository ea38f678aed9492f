"""Internal. This package holds the twelve standard maps, and reads the text in which a map is written."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..errors import Refusal
from ..rules.levels import Level, map_fault
from ..rules.words import plain


def read_map(text: str, name: str = "Own map") -> Level:
    """Returns the map that a text holds. Raises Refusal if the map has a fault.

    The text has lines of words, and then the rows. Its first line of words is the map's name, in place of `name`.
    """
    word_lines: list[str] = []
    rows: list[str] = []
    for raw_line in text.splitlines():
        line = plain(raw_line)
        if not line:
            continue
        # Word processors turn three dots into one character.
        row = unicodedata.normalize("NFKC", line).replace(" ", "")
        if rows or _is_mostly_squares(row):
            rows.append(row)
        else:
            word_lines.append(line)
    if word_lines:
        name = word_lines[0].lstrip("# ")
    level = Level(plain(name)[:40] or "Own map", tuple(rows))
    if fault := map_fault(level):
        raise Refusal("bad-map", f"This map {fault}. A map is a name, and then rows of # for wall and . for floor.")
    return level


def _is_mostly_squares(line: str) -> bool:
    """Says whether more than half of a line is walls and floor, so that it is meant as a row."""
    squares = line.count("#") + line.count(".")
    return squares * 2 > len(line)


@cache
def sheets() -> tuple[tuple[Level, Level], ...]:
    """Returns the front and the back of each of the six sheets."""
    return tuple((_read_face(f"{number}-front.txt"), _read_face(f"{number}-back.txt")) for number in range(1, 7))


def _read_face(file_name: str) -> Level:
    """Returns the map on one face of a sheet, from its file in this package."""
    return read_map(Path(__file__).with_name(file_name).read_text(encoding="utf-8"))


def standard_maps() -> list[Level]:
    """Returns all twelve maps, sheet by sheet."""
    return [level for sheet in sheets() for level in sheet]


def are_standard(levels: Sequence[Level]) -> bool:
    """Says whether the levels are one face of each sheet, in any order."""
    return all(any(level in sheet for level in levels) for sheet in sheets())


def maps_notice(levels: Sequence[Level]) -> str:
    """Returns the sentence that tells Good whether Evil has used the standard sheets."""
    if are_standard(levels):
        return "The maps are the standard sheets."
    return "The maps are not the six standard sheets: Evil has chosen others."
