"""Events are what happens in a game. The story, the replay and the emails all tell them."""

from typing import Literal

import msgspec

from .cards import Card
from .values import Side

How = Literal["talisman", "no-heroes", "turn-limit", "resigned"]  # the ways in which a game ends


class Event(msgspec.Struct, frozen=True, gc=False):
    """An `Event` is one thing that happened. It names units by their ids."""


class Entered(Event, frozen=True):
    """Heroes came in by the Main Entrance."""

    heroes: tuple[str, ...]


class Woke(Event, frozen=True):
    """Evil turned up the minion on a square."""

    square: str
    minion: str
    card: Card


class Moved(Event, frozen=True):
    """A unit moved. Its path holds each square that it stepped on, without the start."""

    unit: str
    start: str
    path: tuple[str, ...]


class Searched(Event, frozen=True):
    """Heroes searched a marker, and found its card. The first of them is the leader."""

    square: str
    by: tuple[str, ...]
    card: Card
    minion: str = ""  # the id of the minion that was found, if the card is one
    break_off: int = 0  # of the fight with that minion


class Attacked(Event, frozen=True):
    """Units attacked an enemy. The blows follow as events of their own."""

    target: str
    by: tuple[str, ...]
    break_off: int = 0


class Blow(Event, frozen=True):
    """One unit struck at another, and may have dealt no wound."""

    striker: str
    target: str
    roll: int
    target_sum: int
    wounds: int


class Hurt(Event, frozen=True):
    """A unit lost wound points. This is all that it lost to one trap, or in one fight."""

    unit: str
    wounds: int
    wounds_left: int
    halved: bool  # by these very wounds


class NobodyHurt(Event, frozen=True):
    """A fight ended with no wound on either side."""


class BrokeOff(Event, frozen=True):
    """An attacker left a fight alive, since it was down to its action's `break_off`."""

    unit: str


class TookTalisman(Event, frozen=True):
    """A hero found the Talisman, or picked it up."""

    hero: str


class DroppedTalisman(Event, frozen=True):
    """The carrier died, and the Talisman lies on their square."""

    square: str


class Ended(Event, frozen=True):
    """The game is decided."""

    winner: Side
    how: How
