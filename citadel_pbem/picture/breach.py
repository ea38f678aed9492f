"""This module puts an illegal turn on the board: the position at that moment, and what the turn did there."""

from ..rules.breach import Breach
from ..rules.squares import column_and_row, level_of
from ..rules.view import View
from .level import Marks
from .scene import Scene, face_of, scene_of_view

_MOST_RINGED = 5  # More rings would hide each other.


def breach_picture(view: View, breach: Breach) -> tuple[Scene, Marks]:
    """Returns the scene in which a turn broke its rule, and the marks that show where.

    `view` is of the game before the illegal turn, and must have a position.
    """
    scene = _scene_at_breach(view, breach)
    route = [square if _is_on_the_map(scene, square) else "" for square in breach.route]
    faults = [square for square in breach.squares if _is_on_the_map(scene, square)]
    if not faults:  # A step off the map is marked on the last square that is on it.
        walked = [square for square in route[: breach.step] if square]
        faults = walked[-1:]
    ringed = faults if len(faults) <= _MOST_RINGED else []
    return scene, Marks(faults=faults, ringed=ringed, route=route, bad_step=breach.step)


def _scene_at_breach(view: View, breach: Breach) -> Scene:
    """Returns the scene just before the rule was broken, with the cards that the illegal turn opened face-up."""
    position = breach.position or view.position
    assert position
    scene = scene_of_view(view, position, events=())
    cards = position.found.cards | breach.cards
    for square in breach.cards:
        if square in position.found.unopened or square in breach.squares:
            scene.faces[square] = face_of(cards, square)
    return scene._replace(aims=breach.aims)


def _is_on_the_map(scene: Scene, square: str) -> bool:
    rows = scene.levels[level_of(square) - 1].rows
    column, row = column_and_row(square)
    return row < len(rows) and column < len(rows[0])
