"""What a face-down marker can be."""

from typing import Literal, NamedTuple

Kind = Literal["talisman", "pitfall", "sinkhole", "minion", "exit", "entrance"]

MINION_NAMES = {25: "human", 35: "near-human", 40: "monster", 50: "great monster"}
_TRAP_COSTS = {"pitfall": 5, "sinkhole": 10}


class Card(NamedTuple):
    kind: Kind
    points: int = 0  # of a minion
    to: str | None = None  # the other end of a doorway; a one-way Entrance names none

    @property
    def cost(self) -> int:
        """Only minions and traps cost anything."""
        return self.points or _TRAP_COSTS.get(self.kind, 0)

    @property
    def is_doorway(self) -> bool:
        return self.kind in ("exit", "entrance")

    @property
    def name(self) -> str:
        if self.kind == "minion":
            return MINION_NAMES[self.points]
        return self.kind if self.cost else self.kind.title()


Cards = dict[str, Card]

TALISMAN = Card("talisman")
PITFALL = Card("pitfall")
SINKHOLE = Card("sinkhole")
HUMAN, NEAR_HUMAN, MONSTER, GREAT_MONSTER = (Card("minion", points) for points in MINION_NAMES)
TRAPS = (PITFALL, SINKHOLE)
DANGERS = (*TRAPS, HUMAN, NEAR_HUMAN, MONSTER, GREAT_MONSTER)  # cheapest first
MOST_ALLOWED = {TALISMAN: 1, GREAT_MONSTER: 1, SINKHOLE: 2, PITFALL: 3}


def doorway(exit: str, entrance: str, two_way: bool) -> Cards:
    return {exit: Card("exit", to=entrance), entrance: Card("entrance", to=exit if two_way else None)}


def far_end(cards: Cards, square: str) -> str | None:
    """The other end of the doorway on this square, whichever way it runs."""
    return cards[square].to or next((start for start, card in cards.items() if card.to == square), None)


def runs_both_ways(cards: Cards, square: str) -> bool:
    end = cards[square].to
    return end is not None and end in cards and cards[end].to == square
