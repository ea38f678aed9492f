"""The sentence for each thing that can happen in a turn."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ..chain.verdict import ending_text
from ..rules import events as happened
from ..rules.cards import GREAT_MONSTER, runs_both_ways
from ..rules.orders import Action
from ..rules.outcome import PER_WOUND
from ..rules.position import Position
from ..rules.squares import level_of
from ..rules.units import side_of
from ..rules.values import Side
from ..rules.view import Chapter
from ..rules.words import counted
from .deeds import Deed
from .moments import Moment, events_of
from .names import capital, level_name_at, place_name, square_name, unit_label, unit_name, unit_names, verb

# A "big" line tells a death, the Talisman, a waking or the end. A "speaker" line stands before a comment's lines.
Style = Literal["heading", "event", "big", "quiet", "roll", "speaker", "comment"]


class Line(NamedTuple):
    style: Style
    text: str
    side: Side | None = None  # whose doing it is
    moment: Moment | None = None


class Teller:
    """Tells one side's turn. Its position is the one after that turn, where every unit of the turn has a name."""

    def __init__(self, position: Position, side: Side, turn: int) -> None:
        self.position, self.side, self.turn = position, side, turn
        self.level = 0  # where the telling is

    def name(self, id: str) -> str:
        return unit_name(self.position, id)

    def line(self, style: Style, text: str, index: int, square: str) -> Line:
        return Line(style, capital(text), self.side, Moment(self.turn, index, square))

    def within(self, square: str) -> str:
        """A level is named when the telling moves to it."""
        moved, self.level = self.level != level_of(square), level_of(square)
        return f" in {level_name_at(self.position, square)}" if moved else ""

    def place(self, square: str) -> str:
        return square_name(square) + self.within(square)

    def action(self, action: Action, square: str) -> str:
        target = self.place(square) if action.search else self.name(action.target) + self.within(square)
        does = verb(action.by, "search" if action.search else "attack")
        return capital(f"{unit_names(self.position, action.by)} {does} {target}.")

    def goes_one_way(self, move: happened.Moved) -> bool:
        found = self.position.found
        return any(
            level_of(here) != level_of(there) and not runs_both_ways(found.cards, here)
            for here, there in pairwise((move.start, *move.path))
        )

    def notable_moves(self, events: Sequence[happened.Event]) -> Iterator[Line]:
        position = self.position
        for index, event in enumerate(events):
            match event:
                case happened.Woke(square, minion, card):
                    text = f"Evil wakes a {card.name} ({minion}) at {self.place(square)}."
                    yield self.line("big", text, index, square)
                case happened.Entered(heroes):
                    text = f"{unit_names(position, heroes)} {verb(heroes, 'enter')} the citadel."
                    yield self.line("event", text, index, position.layout.main_entrance)
                case happened.TookTalisman(hero):
                    moved = next((e.path[-1] for e in events[:index][::-1] if isinstance(e, happened.Moved)), "")
                    yield self.line("big", f"{self.name(hero)} picks up the Talisman.", index, moved)
        one_way: dict[str, list[tuple[int, happened.Moved]]] = {}
        for index, move in _moves(events):
            if self.goes_one_way(move):
                one_way.setdefault(level_name_at(position, move.path[-1]), []).append((index, move))
        for level, moves in one_way.items():
            ids, (index, last) = [move.unit for _, move in moves], moves[-1]
            text = (
                f"{unit_names(position, ids)} {verb(ids, 'take')} a one-way doorway, and {verb(ids, 'reach')} {level}."
            )
            yield self.line("event", text, index, last.path[-1])

    def walking(self, events: Sequence[happened.Event], acting: set[str]) -> Iterator[Line]:
        """The carrier has a line, and all other walking shares one. Walking up to a target goes without saying."""
        position, groups = self.position, dict[tuple[str, str], list[str]]()
        moves = [(index, move) for index, move in _moves(events) if move.unit not in acting]
        last = None
        for index, move in moves:
            end = move.path[-1]
            if move.unit == position.carrier:
                where = "the Main Entrance" if end == position.layout.main_entrance else place_name(position, end)
                yield self.line("big", f"{self.name(move.unit)} carries the Talisman to {where}.", index, end)
            elif not self.goes_one_way(move):
                does = "prowl" if self.side == "evil" else "cross" if level_of(end) == level_of(move.start) else "reach"
                groups.setdefault((does, level_name_at(position, end)), []).append(move.unit)
                last = index, end
        if last:
            parts = [f"{unit_names(position, ids)} {verb(ids, does)} {level}" for (does, level), ids in groups.items()]
            yield self.line("quiet", "; ".join(parts) + ".", *last)

    def pending(self, actions: Sequence[Action], index: int) -> Iterator[Line]:
        square_of = self.position.target_square
        for action in sorted(actions, key=lambda action: (not action.attack, level_of(square_of(action)))):
            yield self.line("event", self.action(action, square_of(action)), index, square_of(action))

    def deeds(self, deeds: list[Deed]) -> Iterator[Line]:
        """What matters most comes first. No unit acts twice in a turn, so the order of deeds hides nothing."""
        for deed in sorted(deeds, key=_weight, reverse=True):
            yield from self.deed(deed)

    def deed(self, deed: Deed) -> Iterator[Line]:
        start, square = deed.start, deed.square
        if isinstance(start, happened.Attacked):
            yield self.line("event", self.action(Action.against(start.target, start.by), square), deed.first, square)
        elif start.card.kind == "talisman":
            text = f"{self.name(start.by[0])} finds the Talisman at {self.place(square)}, and takes it."
            yield self.line("big", text, deed.first + 1, square)
            return
        else:
            style: Style = "event" if deed.after or start.card.to else "quiet"
            yield self.line(style, self.search(start), deed.first, start.card.to or square)
        for index, event in _in_order_of_telling(deed):
            style, text, side = self.result(deed, event)
            yield self.line(style, text, index, square)._replace(side=side)

    def search(self, event: happened.Searched) -> str:
        position, card, by = self.position, event.card, event.by
        who, where = unit_names(position, by), self.place(event.square)
        if card.to:
            self.level = 0
            kind = "two-way" if runs_both_ways(position.found.cards, event.square) else "one-way"
            through = f"{verb(by, 'go')} through to {level_name_at(position, card.to)}"
            return f"{who} {verb(by, 'find')} a {kind} doorway at {where}, and {through}."
        if event.minion:
            return f"{who} {verb(by, 'find')} a {card.name} ({event.minion}) at {where}, and {verb(by, 'attack')}."
        if card.kind == "entrance":
            return f"{who} {verb(by, 'find')} only the far end of a one-way doorway at {where}."
        return f"{self.name(by[0])} falls into a {card.name} at {where}."

    def result(self, deed: Deed, event: happened.Event) -> tuple[Style, str, Side]:
        def name(id: str) -> str:
            """A deed's first line has given the ids, and the kind is enough if no other minion has a part in it."""
            alone = id in self.position.minions and (self.side == "good" or len(deed.start.by) == 1)
            return f"the {unit_label(self.position.unit(id)).lower()}" if alone else self.name(id)

        match event:
            case happened.Blow(striker, target, roll, needed, wounds):
                result = counted(wounds, "wound") if wounds else f"needs {needed + PER_WOUND}"
                text = f"{name(striker)} strikes {name(target)}: roll {roll}, sum {needed}, {result}."
                return "roll", text, side_of(striker)
            case happened.Hurt(unit, _, 0):
                killer = dict(deed.deaths())[unit]
                return (
                    "big",
                    f"{name(killer) if killer else 'The fall'} kills {name(unit)}.",
                    side_of(killer) if killer else "evil",
                )
            case happened.Hurt(unit, wounds, left, halved):
                how = ", at half strength" * halved + ", and breaks off" * (happened.BrokeOff(unit) in deed.after)
                return (
                    "event",
                    f"{name(unit)} takes {counted(wounds, 'wound')} and has {left} left{how}.",
                    side_of(unit),
                )
            case happened.BrokeOff(unit):
                return "event", f"{name(unit)} breaks off.", side_of(unit)
            case happened.DroppedTalisman(square):
                return "big", f"The Talisman falls at {self.place(square)}.", "evil"
            case happened.TookTalisman(hero):
                return "big", f"{name(hero)} picks up the Talisman.", "good"
        assert isinstance(event, happened.NobodyHurt)
        return "event", "Nobody is hurt.", self.side

    def ending(self, chapter: Chapter) -> Iterator[Line]:
        for index, event in enumerate(events_of(chapter)):
            if isinstance(event, happened.Ended):
                moment = Moment(self.turn, index, self.position.layout.main_entrance)
                yield Line("big", ending_text(event), event.winner, moment if event.how == "talisman" else None)


def _moves(events: Sequence[happened.Event]) -> list[tuple[int, happened.Moved]]:
    return [(index, event) for index, event in enumerate(events) if isinstance(event, happened.Moved)]


def _weight(deed: Deed) -> tuple[bool, ...]:
    card = deed.start.card if isinstance(deed.start, happened.Searched) else None
    return (
        any(isinstance(event, happened.TookTalisman | happened.DroppedTalisman) for event in deed.after),
        any(side_of(death.unit) == "good" for death in deed.deaths()),
        bool(deed.deaths()),
        card == GREAT_MONSTER,
        bool(deed.after),
        bool(card and card.to),
    )


def _in_order_of_telling(deed: Deed) -> list[tuple[int, happened.Event]]:
    """The engine counts wounds when a fight is over. Here each count follows the unit's last wound, or its retreat."""
    events = list(enumerate(deed.after, deed.first + 1))
    hurt = {event.unit for event in deed.after if isinstance(event, happened.Hurt)}
    settled: dict[str, int] = {}
    for index, event in events:
        if isinstance(event, happened.Blow) and event.wounds:
            settled[event.target] = index
        elif isinstance(event, happened.BrokeOff):
            settled[event.unit] = index

    def when(numbered: tuple[int, happened.Event]) -> int:
        index, event = numbered
        return settled.get(event.unit, index) if isinstance(event, happened.Hurt) else index

    told = [(i, event) for i, event in events if not (isinstance(event, happened.BrokeOff) and event.unit in hurt)]
    return sorted(told, key=when)
