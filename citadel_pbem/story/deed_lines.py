"""These functions make the lines of the story for searches and attacks, and for all that came of them."""

from typing import NamedTuple

from ..rules import events as happened
from ..rules.cards import GREAT_MONSTER, TALISMAN, runs_both_ways
from ..rules.orders import Action
from ..rules.outcome import PER_WOUND
from ..rules.units import side_of
from ..rules.values import Side
from ..rules.words import counted
from .deeds import Deed, against_the_odds
from .names import conjugated, level_name_at, unit_label
from .teller import Line, Style, Teller


class _Importance(NamedTuple):
    """`_Importance` ranks deeds. Each field counts for more than all those after it."""

    talisman_changes_hands: bool
    hero_dies: bool
    anyone_dies: bool
    finds_great_monster: bool
    has_results: bool
    finds_way_through: bool


class _Sentence(NamedTuple):
    """A `_Sentence` tells one result of a deed, and says whose doing that is."""

    style: Style
    text: str
    side: Side


def deed_lines(teller: Teller, deeds: list[Deed]) -> list[Line]:
    """Returns the lines for a turn's deeds, the most important first.

    No unit acts twice in a turn, so the order of the deeds hides nothing.
    """
    lines = []
    for deed in sorted(deeds, key=_importance, reverse=True):
        lines += _lines_of_deed(teller, deed)
    return lines


def _importance(deed: Deed) -> _Importance:
    card = deed.start.card if isinstance(deed.start, happened.Searched) else None
    deaths = deed.deaths()
    return _Importance(
        talisman_changes_hands=any(
            isinstance(event, happened.TookTalisman | happened.DroppedTalisman) for event in deed.results
        ),
        hero_dies=any(side_of(death.unit) == "good" for death in deaths),
        anyone_dies=bool(deaths),
        finds_great_monster=card == GREAT_MONSTER,
        has_results=bool(deed.results),
        finds_way_through=bool(card and card.to),
    )


def _lines_of_deed(teller: Teller, deed: Deed) -> list[Line]:
    """Returns a line for the search or attack itself, and one for each of its results."""
    start = deed.start
    if isinstance(start, happened.Searched) and start.card == TALISMAN:
        # One line tells both the search and its only result, and points at the latter.
        text = f"{teller.name(start.by[0])} finds the Talisman at {teller.place(deed.square)}, and takes it."
        return [teller.line("big", text, deed.start_index + 1, deed.square)]
    lines = [_first_line(teller, deed)]
    for index, event in _results_in_telling_order(deed):
        sentence = _result_sentence(teller, deed, event)
        lines.append(teller.line(sentence.style, sentence.text, index, deed.square, sentence.side))
    return lines


def _first_line(teller: Teller, deed: Deed) -> Line:
    """Returns the line that says who attacks whom, or what a search finds."""
    start = deed.start
    if isinstance(start, happened.Attacked):
        text = teller.action_text(Action.against(start.target, start.by), deed.square)
        return teller.line("event", text, deed.start_index, deed.square)
    style: Style = "event" if deed.results or start.card.to else "quiet"
    return teller.line(style, _search_text(teller, start), deed.start_index, start.card.to or deed.square)


def _search_text(teller: Teller, search: happened.Searched) -> str:
    """Returns the sentence for a search that finds a doorway, a minion or a trap."""
    position = teller.position
    card = search.card
    heroes_find = teller.subject_and_verb(search.by, "find")
    where = teller.place(search.square)
    if card.to:
        teller.forget_level()  # The sentence ends on another level.
        kind = "two-way" if runs_both_ways(position.found.cards, search.square) else "one-way"
        go_through = f"{conjugated('go', search.by)} through to {level_name_at(position, card.to)}"
        return f"{heroes_find} a {kind} doorway at {where}, and {go_through}."
    if search.minion:
        return f"{heroes_find} a {card.name} ({search.minion}) at {where}, and {conjugated('attack', search.by)}."
    if card.kind == "entrance":
        return f"{heroes_find} only the far end of a one-way doorway at {where}."
    return f"{teller.name(search.by[0])} falls into a {card.name} at {where}."


def _results_in_telling_order(deed: Deed) -> list[tuple[int, happened.Event]]:
    """Returns a deed's results in the order of their telling, each with its index in the turn's events.

    The engine counts wounds when a fight is over. Here each count follows the unit's last wound, or takes the place
    of its breaking off.
    """
    results = list(enumerate(deed.results, start=deed.start_index + 1))
    last_index_of: dict[str, int] = {}  # each unit's last wound or its breaking off, by its id
    for index, event in results:
        if isinstance(event, happened.Blow) and event.wounds:
            last_index_of[event.target] = index
        elif isinstance(event, happened.BrokeOff):
            last_index_of[event.unit] = index

    def telling_order(result: tuple[int, happened.Event]) -> int:
        index, event = result
        return last_index_of.get(event.unit, index) if isinstance(event, happened.Hurt) else index

    told_with_wounds = [happened.BrokeOff(event.unit) for event in deed.results if isinstance(event, happened.Hurt)]
    to_tell = [(index, event) for index, event in results if event not in told_with_wounds]
    return sorted(to_tell, key=telling_order)


def _result_sentence(teller: Teller, deed: Deed, event: happened.Event) -> _Sentence:
    match event:
        case happened.Blow():
            return _blow_sentence(teller, deed, event)
        case happened.Hurt(wounds_left=0):
            return _death_sentence(teller, deed, event.unit)
        case happened.Hurt():
            return _wounds_sentence(teller, deed, event)
        case happened.BrokeOff(unit_id):
            return _Sentence("event", f"{_name_in_deed(teller, deed, unit_id)} breaks off.", side_of(unit_id))
        case happened.DroppedTalisman(square):
            return _Sentence("big", f"The Talisman falls at {teller.place(square)}.", "evil")
        case happened.TookTalisman(hero_id):
            return _Sentence("big", f"{teller.name(hero_id)} picks up the Talisman.", "good")
    assert isinstance(event, happened.NobodyHurt)
    return _Sentence("event", "Nobody is hurt.", teller.side)


def _blow_sentence(teller: Teller, deed: Deed, blow: happened.Blow) -> _Sentence:
    striker = _name_in_deed(teller, deed, blow.striker)
    target = _name_in_deed(teller, deed, blow.target)
    result = counted(blow.wounds, "wound") if blow.wounds else f"needs {blow.target_sum + PER_WOUND}"
    text = f"{striker} strikes {target}: roll {blow.roll}, sum {blow.target_sum}, {result}."
    return _Sentence("roll", text, side_of(blow.striker))


def _death_sentence(teller: Teller, deed: Deed, unit_id: str) -> _Sentence:
    victim = _name_in_deed(teller, deed, unit_id)
    (death,) = [death for death in deed.deaths() if death.unit == unit_id]
    if not death.killer:
        return _Sentence("big", f"The fall kills {victim}.", "evil")
    killer = _name_in_deed(teller, deed, death.killer)
    return _Sentence("big", f"{killer} kills {victim}{against_the_odds(death)}.", side_of(death.killer))


def _wounds_sentence(teller: Teller, deed: Deed, hurt: happened.Hurt) -> _Sentence:
    name = _name_in_deed(teller, deed, hurt.unit)
    text = f"{name} takes {counted(hurt.wounds, 'wound')} and has {hurt.wounds_left} left"
    if hurt.halved:
        text += ", at half strength"
    if happened.BrokeOff(hurt.unit) in deed.results:
        text += ", and breaks off"
    return _Sentence("event", f"{text}.", side_of(hurt.unit))


def _name_in_deed(teller: Teller, deed: Deed, unit_id: str) -> str:
    """Returns a unit's name for the results of a deed.

    The deed's first line has given the ids, so a minion's kind is enough if no other minion has a part in it.
    """
    has_one_minion = teller.side == "good" or len(deed.start.by) == 1
    if has_one_minion and unit_id in teller.position.minions:
        return f"the {unit_label(teller.position.unit(unit_id)).lower()}"
    return teller.name(unit_id)
