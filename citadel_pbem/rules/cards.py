"""The cards, which say what each face-down marker is."""

from typing import Literal, NamedTuple

CardKind = Literal["talisman", "pitfall", "sinkhole", "minion", "exit", "entrance"]

MINION_NAMES = {25: "human", 35: "near-human", 40: "monster", 50: "great monster"}  # by points
_TRAP_COSTS = {"pitfall": 5, "sinkhole": 10}


class Card(NamedTuple):
    kind: CardKind
    points: int = 0  # of a minion
    to: str | None = None  # the other end of a doorway; a one-way Entrance names none

    @property
    def cost(self) -> int:
        """In Evil's points. Only minions and traps cost anything."""
        return self.points or _TRAP_COSTS.get(self.kind, 0)

    @property
    def is_doorway(self) -> bool:
        return self.kind in ("exit", "entrance")

    @property
    def name(self) -> str:
        """As it stands in a sentence, such as "great monster" or "Exit"."""
        if self.kind == "minion":
            return MINION_NAMES[self.points]
        if self.kind in _TRAP_COSTS:
            return self.kind
        return self.kind.title()


Cards = dict[str, Card]  # by square

TALISMAN = Card("talisman")
PITFALL = Card("pitfall")
SINKHOLE = Card("sinkhole")
HUMAN = Card("minion", 25)
NEAR_HUMAN = Card("minion", 35)
MONSTER = Card("minion", 40)
GREAT_MONSTER = Card("minion", 50)
TRAPS = (PITFALL, SINKHOLE)
DANGERS = (*TRAPS, HUMAN, NEAR_HUMAN, MONSTER, GREAT_MONSTER)  # cheapest first
MOST_ALLOWED = {TALISMAN: 1, GREAT_MONSTER: 1, SINKHOLE: 2, PITFALL: 3}  # in one citadel


def doorway(exit: str, entrance: str, two_way: bool) -> Cards:
    return {exit: Card("exit", to=entrance), entrance: Card("entrance", to=exit if two_way else None)}


def far_end(cards: Cards, square: str) -> str | None:
    """The other end of the doorway on this square, whichever way it runs, or None if no card tells."""
    if cards[square].to:
        return cards[square].to
    for start, card in cards.items():
        if card.to == square:
            return start
    return None


def runs_both_ways(cards: Cards, square: str) -> bool:
    end = cards[square].to
    return end is not None and end in cards and cards[end].to == square


def squares_with(cards: Cards, wanted: Card) -> list[str]:
    return [square for square, card in cards.items() if card == wanted]


def talisman_square(cards: Cards) -> str:
    return next(iter(squares_with(cards, TALISMAN)), "")
