"""Internal. The twelve standard maps, and the text in which a map is written."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..errors import Refusal
from ..rules.levels import Level, map_fault
from ..rules.words import plain


def read_map(text: str, name: str = "Own map") -> Level:
    """Read lines of words, the first of which replaces `name`, and then the rows. Raises Refusal for a fault."""
    word_lines: list[str] = []
    rows: list[str] = []
    for raw_line in text.splitlines():
        line = plain(raw_line)
        if not line:
            continue
        # Word processors turn three dots into one character.
        row = unicodedata.normalize("NFKC", line).replace(" ", "")
        squares = row.count("#") + row.count(".")
        if rows or squares > len(row) / 2:
            rows.append(row)
        else:
            word_lines.append(line)

    if word_lines:
        name = word_lines[0].lstrip("# ")
    level = Level(plain(name)[:40] or "Own map", tuple(rows))
    if fault := map_fault(level):
        raise Refusal("bad-map", f"This map {fault}. A map is a name, and then rows of # for wall and . for floor.")
    return level


@cache
def sheets() -> tuple[tuple[Level, Level], ...]:
    """The front and the back of each of the six sheets."""

    def face(file_name: str) -> Level:
        return read_map(Path(__file__).with_name(file_name).read_text(encoding="utf-8"))

    return tuple((face(f"{number}-front.txt"), face(f"{number}-back.txt")) for number in range(1, 7))


def standard_maps() -> list[Level]:
    return [level for sheet in sheets() for level in sheet]


def are_standard(levels: Sequence[Level]) -> bool:
    """Whether the levels are one face of each sheet, in any order."""
    return all(any(level in sheet for level in levels) for sheet in sheets())


def maps_notice(levels: Sequence[Level]) -> str:
    if are_standard(levels):
        return "The maps are the standard sheets."
    return "The maps are not the six standard sheets: Evil has chosen others."
