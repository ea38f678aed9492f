"""The board as both players may know it. No field here could hold an unopened card."""

from collections.abc import Sequence

import msgspec

from .cards import Cards
from .events import Ended, Event, How, TookTalisman
from .layout import Layout
from .orders import Action
from .terms import Terms
from .units import Hero, Unit, check_roster, full_wounds, side_of
from .values import Side

MOST_INSIDE = 5  # heroes


class Found(msgspec.Struct, frozen=True, gc=False):
    """The opened cards, and what follows from them. Positions share it until the next card is opened."""

    cards: Cards
    unopened: frozenset[str]
    blocked: frozenset[str]  # unopened markers and sinkholes
    gates: frozenset[str]
    doorways: dict[str, str]  # known doorways, in each direction that they run

    @classmethod
    def of(cls, layout: Layout, cards: Cards) -> "Found":
        unopened = frozenset(layout.markers).difference(cards)
        return cls(
            cards,
            unopened,
            unopened.union(square for square, card in cards.items() if card.kind == "sinkhole"),
            frozenset([layout.main_entrance, *(square for square, card in cards.items() if card.is_doorway)]),
            {square: card.to for square, card in cards.items() if card.to},
        )


class Position(msgspec.Struct, gc=False):
    """The rules change only copies that they have just made, so a position can be kept."""

    terms: Terms
    layout: Layout
    found: Found
    heroes: dict[str, Unit]
    minions: dict[str, Unit]
    carrier: str = ""
    dropped_at: str = ""
    good_turns: int = 0
    pending: tuple[Action, ...] = ()
    ending: Ended | None = None

    @classmethod
    def start(cls, terms: Terms, layout: Layout) -> "Position":
        return cls(terms, layout, Found.of(layout, {}), {}, {})

    def copy(self) -> "Position":
        return msgspec.structs.replace(self, heroes=self.heroes.copy(), minions=self.minions.copy())

    def with_roster(self, roster: Sequence[Hero]) -> "Position":
        check_roster(roster, self.terms)
        heroes = {
            f"H{number}": Unit(f"H{number}", hero.points, full_wounds(hero.points), name=hero.name or "")
            for number, hero in enumerate(roster, 1)
        }
        return msgspec.structs.replace(self, heroes=heroes)

    def units(self, side: Side) -> dict[str, Unit]:
        return self.heroes if side == "good" else self.minions

    def unit(self, id: str) -> Unit:
        return self.units(side_of(id))[id]

    def put(self, unit: Unit) -> None:
        self.units(side_of(unit.id))[unit.id] = unit

    def turn_up(self, cards: Cards) -> None:
        self.found = Found.of(self.layout, self.found.cards | cards)

    def add_minion(self, square: str) -> str:
        """Stands the minion of this opened card on its square, and gives its number."""
        points = self.found.cards[square].points
        id = f"M{len(self.minions) + 1}"
        self.minions[id] = Unit(id, points, full_wounds(points), square)
        return id

    def on_board(self, side: Side) -> list[Unit]:
        return [unit for unit in self.units(side).values() if unit.square]

    def units_at(self, square: str) -> list[Unit]:
        return [unit for unit in (*self.heroes.values(), *self.minions.values()) if unit.square == square]

    def stack_at(self, square: str) -> list[Unit]:
        """The units on a square, from the top down: the carrier, a search's leader or a target, and the strongest."""
        in_front = [action.attack or action.by[0] for action in self.pending]
        return sorted(
            self.units_at(square), key=lambda unit: (unit.id != self.carrier, unit.id not in in_front, -unit.strength)
        )

    def reserve(self) -> list[Unit]:
        return [hero for hero in self.heroes.values() if hero.in_reserve]

    def room_inside(self) -> int:
        """How many heroes may enter now."""
        return (MOST_INSIDE if self.good_turns else 3) - len(self.on_board("good"))

    def target_square(self, action: Action) -> str:
        return action.search or self.unit(action.target).square

    def aims(self) -> list[tuple[str, str]]:
        """The pending actions, from the square of each unit that takes part to its target's."""
        return [(self.unit(id).square, self.target_square(action)) for action in self.pending for id in action.by]

    def talisman_is_out(self) -> bool:
        return bool(self.carrier) and self.heroes[self.carrier].square == self.layout.main_entrance

    def pick_up_talisman(self, events: list[Event]) -> None:
        if self.dropped_at:
            for hero in self.heroes.values():
                if hero.square == self.dropped_at:
                    self.carrier, self.dropped_at = hero.id, ""
                    events.append(TookTalisman(hero.id))
                    return

    def end(self, winner: Side, how: How, events: list[Event]) -> None:
        self.ending = Ended(winner, how)
        events.append(self.ending)
