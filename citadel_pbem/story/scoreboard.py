"""How the game stands. The facts come from the position, so both sides see the same."""

from ..rules.cards import GREAT_MONSTER, MOST_ALLOWED, TRAPS
from ..rules.clues import face_down_on, fewest_doorways, points_found, times_found
from ..rules.levels import level_of
from ..rules.position import Position, View
from .ending import audited_hiding_place
from .names import level_name_at, place_name, unit_name

_MOST_TURNS_LEFT_SHOWN = 20  # With more, the turn limit does not matter yet.


def scoreboard(game: View | Position) -> list[tuple[str, str]]:
    """Labels and values. Only an audited view tells where an unfound Talisman lay."""
    position = game.position if isinstance(game, View) else game
    if position is None:
        return []
    heroes = f"{len(position.on_board('good'))} inside, {len(position.reserve())} in reserve"
    traps_found = sum(times_found(position, trap) for trap in TRAPS)
    most_traps = sum(MOST_ALLOWED[trap] for trap in TRAPS)
    facts = [
        ("Heroes", heroes if position.heroes else "Not chosen yet"),
        ("Evil's points found", f"{points_found(position)} of {position.terms.evil_points}"),
        ("Traps found", f"{traps_found} of at most {most_traps}"),
        ("Great monster", _great_monster_text(position)),
    ]
    turns_left = position.terms.turn_limit - position.good_turns
    if turns_left <= _MOST_TURNS_LEFT_SHOWN and not position.ending:
        facts.append(("Turns left", str(turns_left)))
    hiding_place = audited_hiding_place(game) if isinstance(game, View) else ""
    return [*facts, ("Talisman", _talisman_text(position, hiding_place))]


def level_clue(position: Position, level: int) -> str:
    face_down = len(face_down_on(position, level))
    doorways = fewest_doorways(position, level)
    if not face_down:
        return "Nothing is face-down"
    if not doorways:
        return f"{face_down} face-down"
    must_be = "1 must be a doorway" if doorways == 1 else f"{doorways} must be doorways"
    if doorways == face_down:
        return f"{face_down} face-down, and {must_be}"
    return f"{face_down} face-down, and at least {must_be}"


def _great_monster_text(position: Position) -> str:
    for minion in position.minions.values():
        if minion.points == GREAT_MONSTER.points:
            return f"On level {level_of(minion.square)}" if minion.square else "Dead"
    return "Not seen"


def _talisman_text(position: Position, hiding_place: str) -> str:
    if position.carrier:
        carrier = unit_name(position, position.carrier)
        if position.talisman_is_out():
            return f"Carried out by {carrier}"
        return f"With {carrier} in {level_name_at(position, position.talisman_at())}"
    if position.dropped_at:
        return f"Dropped at {place_name(position, position.dropped_at)}"
    return f"Lay at {place_name(position, hiding_place)}" if hiding_place else "Not found"
