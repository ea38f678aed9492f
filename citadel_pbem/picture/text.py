"""The board in plain characters."""

from ..rules.squares import in_order, level_of, square_at
from ..rules.words import quoted
from .scene import Scene, describe_face, describe_unit

_SIGNS = {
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
_KEY = (
    "# wall  ? face-down  @ Main Entrance  = two-way doorway  > one-way doorway  < its arriving end\n"
    "* Talisman  O sinkhole  ^ pitfall  _ sprung pitfall  m minion that was never found"
)


def board_text(scene: Scene) -> str:
    signs = dict.fromkeys(scene.sprung, "_")
    signs |= {square: _SIGNS[face.kind] for square, face in scene.faces.items()}
    signs |= {scene.dropped_at: "*"} | {unit.square: unit.id for unit in reversed(scene.units)}
    lines = []
    for number, level in enumerate(scene.levels, 1):
        lines += [f"Level {number}: {quoted(level.name)}"]
        lines += ["   " + "".join(f"{chr(65 + x):>3}" for x in range(len(level.rows[0])))]
        for y, row in enumerate(level.rows):
            cells = (signs.get(square_at(number, x, y), letter) for x, letter in enumerate(row))
            lines.append(f"{y + 1:>3}" + "".join(f"{cell:>3}" for cell in cells))
        lines += [
            f"    {square}: {describe_face(scene.faces[square])}."
            for square in in_order(scene.faces)
            if level_of(square) == number and scene.faces[square].label
        ]
        lines.append("")
    units = [f"{unit.square}: {describe_unit(unit, scene.carrier)}." for unit in scene.units]
    return "\n".join([*lines, _KEY, *([""] if units else []), *units])
