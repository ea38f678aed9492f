"""An illegal turn on the board: the position at that moment, and what the turn did there."""

from ..rules.breach import Breach
from ..rules.squares import column_and_row, level_of
from ..rules.view import View
from .level import Marks
from .scene import Scene, face_of, scene_of_view

_MOST_RINGED = 5  # More rings would hide each other.


def breach_picture(view: View, breach: Breach) -> tuple[Scene, Marks]:
    """`view` is of the game before the illegal turn, and must have a position."""
    position = breach.position or view.position
    assert position
    scene = scene_of_view(view, position, events=())
    cards = position.found.cards | breach.cards
    for square in breach.cards:
        if square in position.found.unopened or square in breach.squares:
            scene.faces[square] = face_of(cards, square)
    squares = [square for square in breach.squares if _is_on_the_map(scene, square)]
    route = [square if _is_on_the_map(scene, square) else "" for square in breach.route]
    if not squares:  # A step off the map is marked on the last square that is on it.
        squares = [square for square in route[: breach.step] if square][-1:]
    ringed = squares if len(squares) <= _MOST_RINGED else []
    return scene._replace(aims=breach.aims), Marks(faults=squares, ringed=ringed, route=route, bad_step=breach.step)


def _is_on_the_map(scene: Scene, square: str) -> bool:
    rows = scene.levels[level_of(square) - 1].rows
    column, row = column_and_row(square)
    return row < len(rows) and column < len(rows[0])
