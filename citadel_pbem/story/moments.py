"""The story and the pictures share these ways to point at an event, and to find those that a player has not seen."""

from typing import NamedTuple

from ..rules.events import Event
from ..rules.view import Chapter, View

BEFORE_ALL_EVENTS = -1  # as the index of a moment


class Moment(NamedTuple):
    """A `Moment` is a point in a game's events, with the square to look at."""

    turn: int
    index: int  # type: ignore[assignment]  # in `events_of` that turn, or `BEFORE_ALL_EVENTS`
    square: str


def events_of(chapter: Chapter) -> list[Event]:
    """Returns all of a chapter's events: those of its orders, and then those of their outcome."""
    return [*chapter.events, *chapter.outcome]


def first_unseen(view: View, since: int) -> list[tuple[Chapter, int]]:
    """Returns the chapters with news for a player who signed turn `since`, each with its first unseen event's index.

    Of their own turn, only the outcome is news.
    """
    unseen = []
    if 0 < since <= len(view.chapters):
        signed = view.chapters[since - 1]
        if signed.outcome:
            unseen.append((signed, len(signed.events)))
    return unseen + [(chapter, 0) for chapter in view.chapters[since:] if chapter.position]


def unseen_events(view: View, since: int) -> list[Event]:
    """Returns the events that are news to a player who signed turn `since`."""
    events = []
    for chapter, first_index in first_unseen(view, since):
        events += events_of(chapter)[first_index:]
    return events
