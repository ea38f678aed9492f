"""What a player tells their units to do in a turn, in the form that a turn file holds."""

from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from .levels import SQUARES, is_square
from .values import FEW, SQUARE, Count, Record, Square, UnitId

# Only the schema has the pattern. `Move` checks its steps in a quicker way.
_Step = Annotated[str, Meta(extra_json_schema={"pattern": SQUARE.pattern})]


class Move(Record, frozen=True):
    """A move takes one unit along a path: the squares stepped on, without the one that it starts from."""

    unit: UnitId
    path: Annotated[tuple[_Step, ...], FEW]

    def __post_init__(self) -> None:
        # Most of a long game is steps. Matching each against the pattern would add a tenth to its replay.
        if not SQUARES.issuperset(self.path):
            raise ValueError("A step in `path` that is not a square, such as 2C7")


class Action(Record, frozen=True, kw_only=True):
    """An action is a search of a square or an attack on a unit, by one or more units beside it."""

    search: Square | UnsetType = UNSET
    attack: UnitId | UnsetType = UNSET
    by: Annotated[tuple[UnitId, ...], FEW]
    break_off: Count  # A unit leaves the fight once it has no more wound points left than this.

    def __post_init__(self) -> None:
        if (self.search is UNSET) == (self.attack is UNSET):
            raise ValueError("An action needs exactly one of `search` and `attack`")

    @classmethod
    def against(cls, target: str, by: tuple[str, ...], break_off: int = 0) -> "Action":
        if is_square(target):
            return cls(search=target, by=by, break_off=break_off)
        return cls(attack=target, by=by, break_off=break_off)

    @property
    def target(self) -> str:
        return self.search or self.attack or ""


class Orders(Record, frozen=True):
    """Orders are one turn's entries, moves and actions, which are played in that order."""

    enter: Annotated[tuple[UnitId, ...], FEW]
    moves: Annotated[tuple[Move, ...], FEW]
    actions: Annotated[tuple[Action, ...], FEW]


NO_ORDERS = Orders((), (), ())
