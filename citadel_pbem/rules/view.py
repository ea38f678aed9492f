"""A view is all that one viewer may know of a game."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from .cards import Cards
from .events import Blow, Event
from .position import Position
from .terms import Terms
from .values import Side


class Chapter(msgspec.Struct, frozen=True, gc=False):
    """A `Chapter` is one turn: what was ordered, and what came of it as far as the viewer knows."""

    number: int
    side: Side
    comment: str
    events: Sequence[Event]  # of the waking, entries and moves, or the resignation
    position: Position | None  # after the events and the outcome. None until Evil has set up
    outcome: Sequence[Event] = ()  # of the actions, once they are resolved


class View(NamedTuple):
    """A `View` holds a game's chapters, and the cards that this viewer may see."""

    terms: Terms
    names: dict[Side, str]
    chapters: Sequence[Chapter]
    cards: Cards  # unopened ones too: Evil's own, or everyone's after the audit
    audited: bool

    @property
    def position(self) -> Position | None:
        """Returns the newest position that the viewer knows, or None until Evil has set up."""
        return self.chapters[-1].position

    @property
    def rolls(self) -> list[int]:
        """Returns every roll of the game so far, in order."""
        return [event.roll for chapter in self.chapters for event in chapter.outcome if isinstance(event, Blow)]
