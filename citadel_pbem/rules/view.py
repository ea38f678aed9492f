"""All that one viewer may know of a game."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from .cards import Cards
from .events import Blow, Event
from .position import Position
from .terms import Terms
from .values import Side


class Chapter(msgspec.Struct, frozen=True, gc=False):
    """One turn: what was ordered, and what came of it as far as the viewer knows."""

    number: int
    side: Side
    comment: str
    events: Sequence[Event]
    position: Position | None  # none until Evil has set up
    outcome: Sequence[Event] = ()


class View(NamedTuple):
    terms: Terms
    names: dict[Side, str]
    chapters: Sequence[Chapter]
    cards: Cards  # unopened ones too: Evil's own, or everyone's after the audit
    audited: bool

    @property
    def position(self) -> Position | None:
        return self.chapters[-1].position

    @property
    def rolls(self) -> list[int]:
        return [event.roll for chapter in self.chapters for event in chapter.outcome if isinstance(event, Blow)]
