"""Looking back on a game: where the Talisman was, how near Good came, and who fell."""

from collections import Counter

from ..rules.cards import talisman_square
from ..rules.events import Moved, Searched
from ..rules.levels import spread
from ..rules.movement import steps_to_main_entrance
from ..rules.position import Position, View
from ..rules.words import counted, listed
from .deeds import deaths_in
from .names import capital, level_name_at, place_name, unit_name


def talisman_hiding_place(view: View) -> str:
    """The Talisman's square, or "" for Good until it is found or the set-up is shown."""
    cards = view.cards
    if not cards and view.position:
        cards = view.position.found.cards
    return talisman_square(cards)


def audited_hiding_place(view: View) -> str:
    """Of a Talisman that was never found. It is "" before the audit, for both sides alike."""
    if not (view.audited and view.position) or view.position.talisman_at():
        return ""
    return talisman_hiding_place(view)


def hiding_place_text(position: Position, square: str) -> str:
    """The story and the recap must say this alike."""
    return f"The Talisman was hidden at {place_name(position, square)}."


def recap(view: View) -> list[str]:
    """A few sentences that sum up a game that is over, and none before that."""
    position = view.position
    if not position or not position.ending:
        return []
    square = talisman_hiding_place(view)
    if not square:
        sentences = ["The Talisman was never found. Evil's closing turn will show where it lay."]
    elif square in position.found.unopened:
        sentences = [hiding_place_text(position, square), _nearest_miss(view, position, square)]
    else:
        sentences = [hiding_place_text(position, square), _how_far_carried(view, position, square)]

    deaths = list(deaths_in(view, view.chapters))
    dead_heroes = sum(death.unit in position.heroes for death in deaths)
    all_minions = sum(card.kind == "minion" for card in view.cards.values())  # 0 for a viewer with no cards
    good_lost = _share(dead_heroes, len(position.heroes), "hero", "heroes")
    evil_lost = _share(len(deaths) - dead_heroes, all_minions, "minion", "minions")
    sentences.append(f"Good lost {good_lost}, and Evil lost {evil_lost}.")

    if kills := Counter(death.killer for death in deaths if death.killer):
        most = max(kills.values())
        names = [unit_name(position, unit_id) for unit_id, count in kills.items() if count == most]
        score = f"{most} each" if len(names) > 1 else most
        sentences.append(f"{capital(listed(names, most=4))} had the most kills: {score}.")
    return sentences


def _how_far_carried(view: View, position: Position, square: str) -> str:
    turn, finder = next(
        (chapter.number, event.by[0])
        for chapter in view.chapters
        for event in chapter.outcome
        if isinstance(event, Searched) and event.square == square
    )
    found = f"{unit_name(position, finder)} found it on turn {turn}"
    if position.talisman_is_out():
        if position.carrier == finder:
            return f"{found}, and carried it out."
        return f"{found}, and {unit_name(position, position.carrier)} carried it out."

    steps_home = steps_to_main_entrance(position)
    stops = [chapter.position.talisman_at() for chapter in view.chapters[turn - 1 :] if chapter.position]
    if distances := [steps_home[stop] for stop in stops if stop in steps_home]:
        return f"{found}, and it came within {counted(min(distances), 'step')} of the Main Entrance."
    return f"{found}, but Good never found a way back with it."


def _nearest_miss(view: View, position: Position, hiding_place: str) -> str:
    steps = spread([hiding_place], position.layout.floor.__getitem__)
    visits = []
    for chapter in view.chapters:
        if chapter.side != "good" or not chapter.position:
            continue
        trodden = [(hero.id, hero.square) for hero in chapter.position.on_board("good")]
        for event in chapter.events:
            if isinstance(event, Moved):
                trodden += [(event.unit, square) for square in (event.start, *event.path)]
        visits += [(steps[square], chapter.number, hero_id) for hero_id, square in trodden if square in steps]
    if not visits:
        return f"No hero ever set foot in {level_name_at(position, hiding_place)}."

    distance, turn, hero_id = min(visits)
    how_near = "was right beside it" if distance == 1 else f"came within {distance} steps of it"
    return f"{unit_name(position, hero_id)} {how_near} on turn {turn}."


def _share(count: int, out_of: int, singular: str, plural: str) -> str:
    if not count:
        return f"no {singular}"
    if count < out_of:
        return f"{count} of {out_of} {plural}"
    if count == out_of and count > 2:
        return f"all {count} {plural}"
    return counted(count, singular, plural)
