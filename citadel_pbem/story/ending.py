"""Looking back on a game: where the Talisman was, how near Good came, and who fell."""

from collections import Counter

from ..rules.cards import TALISMAN
from ..rules.events import Moved, Searched
from ..rules.movement import Ground
from ..rules.position import Position
from ..rules.squares import spread
from ..rules.view import View
from ..rules.words import counted, listed
from .deeds import deaths_in
from .names import capital, level_name_at, place_name, unit_name


def talisman_hiding_place(view: View) -> str:
    """Its square, if this viewer may know it: Evil always, and Good once it is found or the set-up is shown."""
    cards = view.cards or (view.position.found.cards if view.position else {})
    return next((square for square, card in cards.items() if card == TALISMAN), "")


def audited_hiding_place(view: View) -> str:
    """Only once the set-up is shown, so both sides get the same."""
    return talisman_hiding_place(view) if view.audited else ""


def recap(view: View) -> list[str]:
    """A few sentences for a game that is over, and none before that."""
    position = view.position
    if not position or not position.ending:
        return []
    if square := talisman_hiding_place(view):
        hunt = [f"The Talisman was hidden at {place_name(position, square)}.", _how_near(view, position, square)]
    else:
        hunt = ["The Talisman was never found. Evil's closing turn will show where it lay."]
    return [*hunt, *_losses(view, position)]


def steps_from_home(position: Position) -> dict[str, int]:
    """From each square to the Main Entrance by the known doorways, with no minion in the way."""
    cleared = position.copy()
    cleared.minions = {}
    return Ground(cleared, "good").steps_to([position.layout.main_entrance])


def _how_near(view: View, position: Position, square: str) -> str:
    if square in position.found.unopened:
        return _nearest_miss(view, position, square)
    turn, finder = next(
        (chapter.number, event.by[0])
        for chapter in view.chapters
        for event in chapter.outcome
        if isinstance(event, Searched) and event.square == square
    )
    found = f"{unit_name(position, finder)} found it on turn {turn}"
    if position.talisman_is_out():
        carrier = "" if position.carrier == finder else f"{unit_name(position, position.carrier)} "
        return f"{found}, and {carrier}carried it out."
    steps = steps_from_home(position)
    since = [chapter.position for chapter in view.chapters[turn - 1 :] if chapter.position]
    stops = [then.dropped_at or then.heroes[then.carrier].square for then in since]
    if near := [steps[stop] for stop in stops if stop in steps]:
        return f"{found}, and it came within {counted(min(near), 'step')} of the Main Entrance."
    return f"{found}, but Good never found a way back with it."


def _nearest_miss(view: View, position: Position, square: str) -> str:
    steps = spread([square], position.layout.floor.__getitem__)
    visits: list[tuple[int, int, str]] = []
    for chapter in view.chapters:
        if chapter.side == "good" and chapter.position:
            stood = [(hero.square, hero.id) for hero in chapter.position.on_board("good")]
            moves = [event for event in chapter.events if isinstance(event, Moved)]
            passed = [(at, move.unit) for move in moves for at in (move.start, *move.path)]
            visits += [(steps[at], chapter.number, id) for at, id in (*stood, *passed) if at in steps]
    if not visits:
        return f"No hero ever set foot in {level_name_at(position, square)}."
    distance, turn, hero = min(visits)
    how = "was right beside it" if distance == 1 else f"came within {distance} steps of it"
    return f"{unit_name(position, hero)} {how} on turn {turn}."


def _losses(view: View, position: Position) -> list[str]:
    deaths = list(deaths_in(view, view.chapters))
    heroes = sum(death.unit in position.heroes for death in deaths)
    minions = sum(card.kind == "minion" for card in view.cards.values())  # Only the cards tell how many there were.
    good = _lost(heroes, len(position.heroes), "hero", "heroes")
    lines = [f"Good lost {good}, and Evil lost {_lost(len(deaths) - heroes, minions, 'minion', 'minions')}."]
    kills = Counter(death.killer for death in deaths if death.killer)
    if most := max(kills.values(), default=0):
        best = [unit_name(position, id) for id, count in kills.items() if count == most]
        lines.append(f"{capital(listed(best, 4))} had the most kills: {most}{' each' * (len(best) > 1)}.")
    return lines


def _lost(count: int, out_of: int, one: str, several: str) -> str:
    if not count:
        return f"no {one}"
    if count < out_of:
        return f"{count} of {out_of} {several}"
    return "all " * (count == out_of > 2) + counted(count, one, several)
