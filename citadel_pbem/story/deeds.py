"""A chapter's outcome is gathered here into one deed for each action. The story, headline and recap all read these."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..rules.events import Attacked, Blow, Ended, Event, Hurt, Searched
from ..rules.view import Chapter, View


class Death(NamedTuple):
    """A `Death` holds the ids of a unit that died and of the unit that killed it."""

    unit: str
    killer: str  # "" for a trap


class Deed(NamedTuple):
    """A `Deed` is a search or an attack, and all that came of it."""

    start: Searched | Attacked
    start_index: int  # in `events_of` the chapter
    square: str  # of the target
    results: list[Event]

    def deaths(self) -> list[Death]:
        last_striker_of = {event.target: event.striker for event in self.results if isinstance(event, Blow)}
        dead_ids = [event.unit for event in self.results if isinstance(event, Hurt) and not event.wounds_left]
        return [Death(unit_id, last_striker_of.get(unit_id, "")) for unit_id in dead_ids]


def deeds_of(view: View, chapter: Chapter) -> list[Deed]:
    """Returns a deed for each action of the chapter whose outcome the viewer knows."""
    deeds: list[Deed] = []
    for index, event in enumerate(chapter.outcome, start=len(chapter.events)):
        if isinstance(event, Searched):
            deeds.append(Deed(event, index, event.square, []))
        elif isinstance(event, Attacked):
            # The target may be dead by now, but it stood still since the turn before.
            before = view.chapters[chapter.number - 2].position
            assert before
            deeds.append(Deed(event, index, before.unit(event.target).square, []))
        elif not isinstance(event, Ended):
            deeds[-1].results.append(event)
    return deeds


def deaths_in(view: View, chapters: Sequence[Chapter]) -> Iterator[Death]:
    """Yields the deaths of heroes and minions in these chapters of the view."""
    for chapter in chapters:
        for deed in deeds_of(view, chapter):
            yield from deed.deaths()
