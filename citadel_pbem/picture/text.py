"""This module draws the board in plain characters, for the command line."""

from collections.abc import Iterable

from ..rules.levels import Level
from ..rules.squares import in_order, level_of, square_at
from ..rules.words import quoted
from .scene import FaceKind, Scene, describe_face, describe_unit

_SYMBOLS: dict[FaceKind, str] = {
    "main": "@",
    "face-down": "?",
    "talisman": "*",
    "pitfall": "^",
    "sinkhole": "O",
    "minion": "m",
    "two-way": "=",
    "one-way": ">",
    "arrival": "<",
}
_SPRUNG_PITFALL = "_"
_LEGEND = (
    "# wall  ? face-down  @ Main Entrance  = two-way doorway  > one-way doorway  < its arriving end\n"
    "* Talisman  O sinkhole  ^ pitfall  _ sprung pitfall  m minion that was never found"
)


def board_text(scene: Scene) -> str:
    """Returns each level as a grid with notes on its markers, then the legend, and then a line for each unit."""
    symbols = _symbols_by_square(scene)
    lines = []
    for number, level in enumerate(scene.levels, 1):
        lines.append(f"Level {number}: {quoted(level.name)}")
        lines += _grid_lines(level, number, symbols)
        lines += _marker_notes(scene, number)
        lines.append("")
    lines.append(_LEGEND)
    if scene.units:
        lines.append("")
    for unit in scene.units:
        lines.append(f"{unit.square}: {describe_unit(unit, scene.carrier)}.")
    return "\n".join(lines)


def _symbols_by_square(scene: Scene) -> dict[str, str]:
    """Returns the symbol of the uppermost thing on each square that has one. Of several units, the first shows."""
    symbols = dict.fromkeys(scene.sprung, _SPRUNG_PITFALL)
    for square, face in scene.faces.items():
        symbols[square] = _SYMBOLS[face.kind]
    if scene.dropped_at:
        symbols[scene.dropped_at] = _SYMBOLS["talisman"]
    for unit in reversed(scene.units):
        symbols[unit.square] = unit.id
    return symbols


def _grid_lines(level: Level, number: int, symbols: dict[str, str]) -> list[str]:
    column_letters = [chr(ord("A") + x) for x in range(len(level.rows[0]))]
    lines = [_in_columns(["", *column_letters])]
    for y, row in enumerate(level.rows):
        cells = [symbols.get(square_at(number, x, y), wall_or_floor) for x, wall_or_floor in enumerate(row)]
        lines.append(_in_columns([str(y + 1), *cells]))
    return lines


def _in_columns(cells: Iterable[str]) -> str:
    return "".join(cell.rjust(3) for cell in cells)


def _marker_notes(scene: Scene, number: int) -> list[str]:
    """Returns a line for each marker on the level whose symbol cannot tell all: a minion, or a doorway's far end."""
    notes = []
    for square in in_order(scene.faces):
        face = scene.faces[square]
        if level_of(square) == number and face.label:
            notes.append(f"    {square}: {describe_face(face)}.")
    return notes
