"""A breach is a broken rule that has a place on the board, so that it can be drawn as well as told."""

from collections.abc import Sequence

from ..errors import Illegal
from .cards import Cards
from .position import Position


class Breach(Illegal):
    """A `Breach` says where and how an illegal turn broke its rule.

    It holds only what that turn and those before it have made public.
    """

    def __init__(
        self,
        code: str,
        message: str,
        squares: Sequence[str],
        position: Position | None = None,
        *,
        route: Sequence[str] = (),
        step: int = 0,
        aims: Sequence[tuple[str, str]] = (),
        cards: Cards | None = None,
    ) -> None:
        super().__init__(code, message)
        self.squares = squares  # where the rule is broken. They need not be on the map
        self.position = position  # just before the rule is broken, if the turn had got as far as changing it
        self.route = route  # of a move: the unit's own square, and then each step
        self.step = step  # the first step that breaks the rule, counted from 1
        self.aims = aims  # of an action: from each unit's square to the target's
        self.cards = cards or {}  # those that the turn has opened
