"""A game's events as they are told: moments, news, deeds and deaths."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..rules.events import Attacked, Blow, Ended, Event, Hurt, Searched
from ..rules.outcome import fight_odds
from ..rules.position import Chapter, Position, View
from ..rules.units import Unit
from .risks import percent

BEFORE_ALL_EVENTS = -1  # as the index of a moment
_LONG_ODDS = 0.1


class Moment(NamedTuple):
    turn: int
    index: int  # type: ignore[assignment]  # in `events_of` that turn, or `BEFORE_ALL_EVENTS`
    square: str  # to look at


def events_of(chapter: Chapter) -> list[Event]:
    return [*chapter.events, *chapter.outcome]


def first_unseen(view: View, since: int) -> list[tuple[Chapter, int]]:
    """The chapters with news for whoever signed turn `since`, each with its first unseen index."""
    unseen = []
    if 0 < since <= len(view.chapters):
        signed = view.chapters[since - 1]
        if signed.outcome:  # Of their own turn, only this is news.
            unseen.append((signed, len(signed.events)))
    return unseen + [(chapter, 0) for chapter in view.chapters[since:] if chapter.position]


def unseen_events(view: View, since: int) -> list[Event]:
    events = []
    for chapter, first_index in first_unseen(view, since):
        events += events_of(chapter)[first_index:]
    return events


class Death(NamedTuple):
    unit: str
    killer: str  # "" for a trap
    deed: "Deed"


class Deed(NamedTuple):
    """A search or an attack, and all that came of it."""

    start: Searched | Attacked
    start_index: int  # in `events_of` the chapter
    square: str  # of the target
    results: list[Event]
    after: Position  # the whole turn

    def deaths(self) -> list[Death]:
        last_striker_of = {event.target: event.striker for event in self.results if isinstance(event, Blow)}
        dead_ids = [event.unit for event in self.results if isinstance(event, Hurt) and not event.wounds_left]
        return [Death(unit_id, last_striker_of.get(unit_id, ""), self) for unit_id in dead_ids]


def against_the_odds(death: Death) -> str:
    """Words to follow the telling of an unlikely death in a fight, or "" for any other."""
    if not death.killer:
        return ""
    start, _, _, results, after = death.deed
    wounds = {event.unit: event.wounds for event in results if isinstance(event, Hurt)}

    def before_the_fight(unit_id: str) -> Unit:
        unit = after.unit(unit_id)
        return Unit(unit_id, unit.points, unit.wounds_left + wounds.get(unit_id, 0))

    target = before_the_fight(start.target if isinstance(start, Attacked) else start.minion)
    attackers = [before_the_fight(unit_id) for unit_id in start.by]
    odds = fight_odds(attackers, target, after.terms.fight_rounds, start.break_off)
    chance = odds.kill if death.unit == target.id else odds.loss
    return f", against the odds ({percent(chance)})" if chance < _LONG_ODDS else ""


def deeds_of(view: View, chapter: Chapter) -> list[Deed]:
    """A deed for each of the chapter's actions whose outcome the viewer knows."""
    deeds: list[Deed] = []
    after = chapter.position
    if after is None:
        return deeds
    for index, event in enumerate(chapter.outcome, start=len(chapter.events)):
        if isinstance(event, Searched):
            deeds.append(Deed(event, index, event.square, [], after))
        elif isinstance(event, Attacked):
            # The target may be dead by now, but it stood still since the turn before.
            before = view.chapters[chapter.number - 2].position
            assert before
            deeds.append(Deed(event, index, before.unit(event.target).square, [], after))
        elif not isinstance(event, Ended):
            deeds[-1].results.append(event)
    return deeds


def deaths_in(view: View, chapters: Sequence[Chapter]) -> Iterator[Death]:
    for chapter in chapters:
        for deed in deeds_of(view, chapter):
            yield from deed.deaths()
