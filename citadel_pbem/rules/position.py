"""Positions, one viewer's knowledge of a game, and broken rules that can be drawn."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from ..errors import Illegal
from .cards import SINKHOLE, Cards, squares_with
from .events import Blow, Ended, Event, How, TookTalisman
from .levels import Layout
from .orders import Action, Orders
from .terms import Terms
from .units import Hero, Unit, check_roster, full_wounds, side_of
from .values import Side

MOST_INSIDE = 5  # heroes
_MOST_ON_FIRST_TURN = 3


class Found(msgspec.Struct, frozen=True, gc=False):
    """The opened cards, and what follows from them. Positions share it until a card is opened."""

    cards: Cards
    unopened: frozenset[str]
    blocked: frozenset[str]  # unopened markers and sinkholes
    gates: frozenset[str]  # the Main Entrance, and opened Exits and Entrances
    doorways: dict[str, str]  # known doorways, in each direction that they run

    @classmethod
    def of(cls, layout: Layout, cards: Cards) -> "Found":
        unopened = frozenset(layout.markers).difference(cards)
        sinkholes = squares_with(cards, SINKHOLE)
        doorway_ends = [square for square, card in cards.items() if card.is_doorway]
        return cls(
            cards=cards,
            unopened=unopened,
            blocked=unopened.union(sinkholes),
            gates=frozenset([layout.main_entrance, *doorway_ends]),
            doorways={square: card.to for square, card in cards.items() if card.to},
        )


class Position(msgspec.Struct, gc=False):
    """The board at one moment, as both players may know it. No field could hold an unopened card.

    Some methods change it. The rules call those only on copies that they have just made, so a position can be kept.
    """

    terms: Terms
    layout: Layout
    found: Found
    heroes: dict[str, Unit]
    minions: dict[str, Unit]
    carrier: str = ""  # the id of the hero who has the Talisman
    dropped_at: str = ""  # the square where the Talisman lies, since its carrier died
    good_turns: int = 0  # how many turns of play Good has had
    pending: tuple[Action, ...] = ()  # the last turn's actions, which wait for the next turn's dice and cards
    ending: Ended | None = None

    @classmethod
    def start(cls, terms: Terms, layout: Layout) -> "Position":
        return cls(terms, layout, Found.of(layout, {}), heroes={}, minions={})

    def copy(self) -> "Position":
        return msgspec.structs.replace(self, heroes=self.heroes.copy(), minions=self.minions.copy())

    def with_roster(self, roster: Sequence[Hero]) -> "Position":
        """The heroes start in reserve, as H1, H2 and so on. Raises Illegal for a bad roster."""
        check_roster(roster, self.terms)
        heroes = {}
        for number, hero in enumerate(roster, 1):
            hero_id = f"H{number}"
            heroes[hero_id] = Unit(hero_id, hero.points, full_wounds(hero.points), name=hero.name or "")
        return msgspec.structs.replace(self, heroes=heroes)

    def units(self, side: Side) -> dict[str, Unit]:
        """By id, with the dead and those in reserve."""
        return self.heroes if side == "good" else self.minions

    def unit(self, unit_id: str) -> Unit:
        return self.units(side_of(unit_id))[unit_id]

    def put(self, unit: Unit) -> None:
        self.units(side_of(unit.id))[unit.id] = unit

    def turn_up(self, cards: Cards) -> None:
        self.found = Found.of(self.layout, self.found.cards | cards)

    def add_minion(self, square: str) -> str:
        """Stand the minion of the opened card on this square, and return its id."""
        points = self.found.cards[square].points
        minion_id = f"M{len(self.minions) + 1}"
        self.minions[minion_id] = Unit(minion_id, points, full_wounds(points), square)
        return minion_id

    def on_board(self, side: Side) -> list[Unit]:
        return [unit for unit in self.units(side).values() if unit.square]

    def units_at(self, square: str) -> list[Unit]:
        return [unit for unit in (*self.heroes.values(), *self.minions.values()) if unit.square == square]

    def stack_at(self, square: str) -> list[Unit]:
        """From the top: the carrier, a pending search's leader or attack's target, and then the strongest."""
        in_front = [action.attack or action.by[0] for action in self.pending]

        def depth(unit: Unit) -> tuple[bool, bool, int]:
            return unit.id != self.carrier, unit.id not in in_front, -unit.strength

        return sorted(self.units_at(square), key=depth)

    def reserve(self) -> list[Unit]:
        return [hero for hero in self.heroes.values() if hero.in_reserve]

    def room_inside(self) -> int:
        """How many heroes may enter now."""
        most = MOST_INSIDE if self.good_turns else _MOST_ON_FIRST_TURN
        return most - len(self.on_board("good"))

    def entering(self, reserve: Sequence[Unit]) -> Orders:
        """Orders that only send in the first of these heroes, as many as there is room for."""
        return Orders(tuple(hero.id for hero in reserve[: self.room_inside()]), (), ())

    def target_square(self, action: Action) -> str:
        return action.search or self.unit(action.target).square

    def aims(self) -> list[tuple[str, str]]:
        """For each unit in a pending action, its square and its target's."""
        aims = []
        for action in self.pending:
            for unit_id in action.by:
                aims.append((self.unit(unit_id).square, self.target_square(action)))
        return aims

    def talisman_at(self) -> str:
        """Where the Talisman is carried or has been dropped, or "" until it is found."""
        return self.heroes[self.carrier].square if self.carrier else self.dropped_at

    def talisman_is_out(self) -> bool:
        return bool(self.carrier) and self.heroes[self.carrier].square == self.layout.main_entrance

    def pick_up_talisman(self, events: list[Event]) -> None:
        """Give a dropped Talisman to the lowest-numbered hero on its square, if any."""
        if not self.dropped_at:
            return
        for hero in self.heroes.values():
            if hero.square == self.dropped_at:
                self.carrier = hero.id
                self.dropped_at = ""
                events.append(TookTalisman(hero.id))
                return

    def end(self, winner: Side, how: How, events: list[Event]) -> None:
        self.ending = Ended(winner, how)
        events.append(self.ending)


class Chapter(msgspec.Struct, frozen=True, gc=False):
    """One turn: what was ordered, and what came of it as far as the viewer knows."""

    number: int
    side: Side
    comment: str
    events: Sequence[Event]  # of the waking, entries and moves, or the resignation
    position: Position | None  # after the events and the outcome. None until Evil has set up
    outcome: Sequence[Event] = ()  # of the actions, once they are resolved


class View(NamedTuple):
    terms: Terms
    names: dict[Side, str]
    chapters: Sequence[Chapter]
    cards: Cards  # unopened ones too: Evil's own, or everyone's after the audit
    audited: bool

    @property
    def position(self) -> Position | None:
        """None until Evil has set up."""
        return self.chapters[-1].position

    @property
    def rolls(self) -> list[int]:
        return [event.roll for chapter in self.chapters for event in chapter.outcome if isinstance(event, Blow)]


class Breach(Illegal):
    """Where and how a turn broke its rule. It holds only what that turn and earlier ones made public."""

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
