"""What happens in a game. The story, the replay and the emails all tell these events."""

from typing import Literal

import msgspec

from .cards import Card
from .values import Side

How = Literal["talisman", "no-heroes", "turn-limit", "resigned"]  # the ways in which a game ends


class Event(msgspec.Struct, frozen=True, gc=False):
    """One thing that happened. It names units by their ids."""


class Entered(Event, frozen=True):
    heroes: tuple[str, ...]


class Woke(Event, frozen=True):
    square: str
    minion: str
    card: Card


class Moved(Event, frozen=True):
    unit: str
    start: str
    path: tuple[str, ...]  # without the start


class Searched(Event, frozen=True):
    square: str
    by: tuple[str, ...]  # the leader first
    card: Card
    minion: str = ""  # the id of the minion that was found, if the card is one
    break_off: int = 0  # of the fight with that minion


class Attacked(Event, frozen=True):
    """The blows follow as events of their own."""

    target: str
    by: tuple[str, ...]
    break_off: int = 0


class Blow(Event, frozen=True):
    striker: str
    target: str
    roll: int
    target_sum: int
    wounds: int  # may be 0


class Hurt(Event, frozen=True):
    """All the wound points that a unit lost to one trap, or in one fight."""

    unit: str
    wounds: int
    wounds_left: int
    halved: bool  # by these very wounds


class NobodyHurt(Event, frozen=True):
    """A fight ended with no wound on either side."""


class BrokeOff(Event, frozen=True):
    unit: str  # an attacker who is alive, and down to the action's `break_off`


class TookTalisman(Event, frozen=True):
    hero: str  # who found it, or picked it up


class DroppedTalisman(Event, frozen=True):
    square: str  # where the carrier died


class Ended(Event, frozen=True):
    winner: Side
    how: How
