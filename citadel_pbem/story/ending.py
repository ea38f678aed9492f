"""The recap looks back on a game: where the Talisman was, how near Good came, and who fell."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..rules.cards import TALISMAN
from ..rules.events import Moved, Searched
from ..rules.levels import spread
from ..rules.movement import Ground
from ..rules.position import Position, View
from ..rules.words import counted, listed
from .deeds import Death, deaths_in
from .names import capital, level_name_at, place_name, unit_name

_MOST_KILLERS_LISTED = 4


class _Visit(NamedTuple):
    """A `_Visit` says that a hero stood on a square, or passed over it, in a turn."""

    turn: int
    hero_id: str
    square: str


def talisman_hiding_place(view: View) -> str:
    """Returns the square where the Talisman was hidden, or "" if this viewer may not know it.

    Evil always may. Good may once it is found, or the set-up is shown.
    """
    cards = view.cards
    if not cards and view.position:
        cards = view.position.found.cards
    for square, card in cards.items():
        if card == TALISMAN:
            return square
    return ""


def audited_hiding_place(view: View) -> str:
    """Returns the square of a Talisman that was never found. Before the audit it is "", so both sides get the same."""
    if not (view.audited and view.position) or view.position.talisman_at():
        return ""
    return talisman_hiding_place(view)


def recap(view: View) -> list[str]:
    """Returns a few sentences that sum up a game that is over, and none before that."""
    position = view.position
    if not position or not position.ending:
        return []
    hiding_place = talisman_hiding_place(view)
    if not hiding_place:
        sentences = ["The Talisman was never found. Evil's closing turn will show where it lay."]
    elif hiding_place in position.found.unopened:
        sentences = [hiding_place_text(position, hiding_place), _nearest_miss(view, position, hiding_place)]
    else:
        sentences = [hiding_place_text(position, hiding_place), _how_far_carried(view, position, hiding_place)]
    deaths = list(deaths_in(view, view.chapters))
    sentences.append(_losses(view, position, deaths))
    if most_kills := _most_kills(position, deaths):
        sentences.append(most_kills)
    return sentences


def hiding_place_text(position: Position, hiding_place: str) -> str:
    """Returns the sentence that says where the Talisman was hidden. The story and the recap must say it alike."""
    return f"The Talisman was hidden at {place_name(position, hiding_place)}."


def steps_to_main_entrance(position: Position) -> dict[str, int]:
    """Returns the steps from each square to the Main Entrance by the known doorways, with no minion in the way."""
    cleared = position.copy()
    cleared.minions = {}
    return Ground(cleared, "good").steps_to([position.layout.main_entrance])


def _how_far_carried(view: View, position: Position, hiding_place: str) -> str:
    """Returns a sentence that says who found the Talisman, and how near it came to the Main Entrance."""
    turn, finder_id = _turn_and_leader_of_search(view, hiding_place)
    found = f"{unit_name(position, finder_id)} found it on turn {turn}"
    if position.talisman_is_out():
        if position.carrier == finder_id:
            return f"{found}, and carried it out."
        return f"{found}, and {unit_name(position, position.carrier)} carried it out."
    steps_home = steps_to_main_entrance(position)
    stops = [chapter.position.talisman_at() for chapter in view.chapters[turn - 1 :] if chapter.position]
    distances = [steps_home[stop] for stop in stops if stop in steps_home]
    if distances:
        return f"{found}, and it came within {counted(min(distances), 'step')} of the Main Entrance."
    return f"{found}, but Good never found a way back with it."


def _turn_and_leader_of_search(view: View, square: str) -> tuple[int, str]:
    """Returns the turn in which an opened marker was searched, and the id of the hero who led that search."""
    for chapter in view.chapters:
        for event in chapter.outcome:
            if isinstance(event, Searched) and event.square == square:
                return chapter.number, event.by[0]
    raise AssertionError(f"{square} was never searched")


def _nearest_miss(view: View, position: Position, hiding_place: str) -> str:
    """Returns a sentence that says which hero came nearest to the Talisman that was never found, and when."""
    steps = spread([hiding_place], position.layout.floor.__getitem__)
    on_its_level = [visit for visit in _visits(view) if visit.square in steps]
    if not on_its_level:
        return f"No hero ever set foot in {level_name_at(position, hiding_place)}."
    nearest = min(on_its_level, key=lambda visit: (steps[visit.square], visit.turn, visit.hero_id))
    distance = steps[nearest.square]
    how_near = "was right beside it" if distance == 1 else f"came within {distance} steps of it"
    return f"{unit_name(position, nearest.hero_id)} {how_near} on turn {nearest.turn}."


def _visits(view: View) -> Iterator[_Visit]:
    """Yields every square that a hero stood on or passed over, in all of Good's turns."""
    for chapter in view.chapters:
        if chapter.side != "good" or not chapter.position:
            continue
        for hero in chapter.position.on_board("good"):
            yield _Visit(chapter.number, hero.id, hero.square)
        for event in chapter.events:
            if isinstance(event, Moved):
                for square in (event.start, *event.path):
                    yield _Visit(chapter.number, event.unit, square)


def _losses(view: View, position: Position, deaths: list[Death]) -> str:
    """Returns a sentence that says how many units each side lost."""
    dead_heroes = sum(death.unit in position.heroes for death in deaths)
    dead_minions = len(deaths) - dead_heroes
    # Only the cards tell how many minions there were, so this is 0 for a viewer who has none.
    all_minions = sum(card.kind == "minion" for card in view.cards.values())
    good_lost = _share_lost(dead_heroes, len(position.heroes), "hero", "heroes")
    evil_lost = _share_lost(dead_minions, all_minions, "minion", "minions")
    return f"Good lost {good_lost}, and Evil lost {evil_lost}."


def _share_lost(count: int, out_of: int, singular: str, plural: str) -> str:
    """Returns words such as "no hero", "2 of 5 heroes" or "all 5 heroes"."""
    if not count:
        return f"no {singular}"
    if count < out_of:
        return f"{count} of {out_of} {plural}"
    if count == out_of and count > 2:
        return f"all {count} {plural}"
    return counted(count, singular, plural)


def _most_kills(position: Position, deaths: list[Death]) -> str:
    """Returns a sentence that names the units with the most kills, or "" if no unit killed any."""
    kills = Counter(death.killer for death in deaths if death.killer)
    if not kills:
        return ""
    most = max(kills.values())
    names = [unit_name(position, unit_id) for unit_id, count in kills.items() if count == most]
    score = f"{most} each" if len(names) > 1 else str(most)
    return f"{capital(listed(names, _MOST_KILLERS_LISTED))} had the most kills: {score}."
