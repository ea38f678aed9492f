"""The scoreboard says how the game stands. Its facts come from the position, so both sides see the same."""

from ..rules.cards import GREAT_MONSTER, MOST_ALLOWED, TRAPS
from ..rules.clues import face_down_on, fewest_doorways, points_found, times_found
from ..rules.levels import level_of
from ..rules.position import Position, View
from .ending import audited_hiding_place
from .names import capital, level_name_at, place_name, unit_name

_MOST_TURNS_LEFT_SHOWN = 20  # With more, the turn limit does not matter yet.


def scoreboard(game: View | Position) -> list[tuple[str, str]]:
    """Returns a label and a value for each fact about the game, or none before Evil has set up.

    Only a view can tell where an unfound Talisman lay, and only after the audit.
    """
    position = game.position if isinstance(game, View) else game
    if position is None:
        return []
    facts = [
        ("Heroes", _heroes_text(position)),
        ("Evil's points found", f"{points_found(position)} of {position.terms.evil_points}"),
        ("Traps found", _traps_text(position)),
        ("Great monster", _great_monster_text(position)),
    ]
    turns_left = position.terms.turn_limit - position.good_turns
    if turns_left <= _MOST_TURNS_LEFT_SHOWN and not position.ending:
        facts.append(("Turns left", str(turns_left)))
    hiding_place = audited_hiding_place(game) if isinstance(game, View) else ""
    return [*facts, ("Talisman", capital(_talisman_text(position, hiding_place)))]


def level_clue(position: Position, level: int) -> str:
    """Returns words that say how many of a level's markers are face-down, and how many of those must be doorways."""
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


def _heroes_text(position: Position) -> str:
    if not position.heroes:
        return "Not chosen yet"
    return f"{len(position.on_board('good'))} inside, {len(position.reserve())} in reserve"


def _traps_text(position: Position) -> str:
    found = sum(times_found(position, trap) for trap in TRAPS)
    most = sum(MOST_ALLOWED[trap] for trap in TRAPS)
    return f"{found} of at most {most}"


def _great_monster_text(position: Position) -> str:
    for minion in position.minions.values():
        if minion.points == GREAT_MONSTER.points:
            return f"On level {level_of(minion.square)}" if minion.square else "Dead"
    return "Not seen"


def _talisman_text(position: Position, hiding_place: str) -> str:
    """Returns where the Talisman is. `hiding_place` is "" until the audit has shown it."""
    if position.carrier:
        carrier = unit_name(position, position.carrier)
        if position.talisman_is_out():
            return f"carried out by {carrier}"
        return f"with {carrier} in {level_name_at(position, position.heroes[position.carrier].square)}"
    if position.dropped_at:
        return f"dropped at {place_name(position, position.dropped_at)}"
    return f"lay at {place_name(position, hiding_place)}" if hiding_place else "not found"
