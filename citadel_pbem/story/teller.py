"""The story's lines for one turn's moves, deeds and ending."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ..chain.verdict import ending_text
from ..rules import events as happened
from ..rules.cards import GREAT_MONSTER, TALISMAN, runs_both_ways
from ..rules.levels import level_of
from ..rules.orders import Action
from ..rules.outcome import PER_WOUND
from ..rules.position import Chapter, Position
from ..rules.units import side_of
from ..rules.values import Side
from ..rules.words import counted
from .deeds import Deed, Moment, against_the_odds, events_of
from .names import capital, conjugated, level_name_at, place_name, square_name, unit_label, unit_name, unit_names

# A "big" line tells a death, the Talisman, a waking or the end. A "speaker" line stands before a comment's lines.
Style = Literal["heading", "event", "big", "quiet", "roll", "speaker", "comment"]


class Line(NamedTuple):
    style: Style
    text: str
    side: Side | None = None  # whose doing it is
    moment: Moment | None = None


class Teller:
    """It names a level only on coming to it, so make sentences in the order of their telling."""

    def __init__(self, position: Position, side: Side, turn: int) -> None:
        self.position = position  # after the turn, so that every unit in it has a name
        self.side = side
        self.turn = turn
        self._last_level: int | None = None

    def line(self, style: Style, text: str, index: int, square: str, side: Side | None = None) -> Line:
        """`index` is the event's in this turn, and `side` is the teller's unless given."""
        return Line(style, capital(text), side or self.side, Moment(self.turn, index, square))

    def name(self, unit_id: str) -> str:
        return unit_name(self.position, unit_id)

    def subject_and_verb(self, unit_ids: Sequence[str], verb: str) -> str:
        return f"{unit_names(self.position, unit_ids)} {conjugated(verb, unit_ids)}"

    def place(self, square: str) -> str:
        return square_name(square) + self._level_if_new(square)

    def forget_level(self) -> None:
        self._last_level = None

    def _level_if_new(self, square: str) -> str:
        if level_of(square) == self._last_level:
            return ""
        self._last_level = level_of(square)
        return f" in {level_name_at(self.position, square)}"

    def action_text(self, action: Action, square: str) -> str:
        if action.search:
            return capital(f"{self.subject_and_verb(action.by, 'search')} {self.place(square)}.")
        target = self.name(action.target) + self._level_if_new(square)
        return capital(f"{self.subject_and_verb(action.by, 'attack')} {target}.")

    def move_text(self, move: happened.Moved) -> str:
        text = f"{capital(self.name(move.unit))} goes to {place_name(self.position, move.path[-1])}"
        if self._takes_one_way_doorway(move):
            text += ", through a one-way doorway"
        return f"{text}."

    def _takes_one_way_doorway(self, move: happened.Moved) -> bool:
        return any(
            level_of(here) != level_of(there) and not runs_both_ways(self.position.found.cards, here)
            for here, there in pairwise((move.start, *move.path))
        )

    def notable_lines(self, events: Sequence[happened.Event]) -> list[Line]:
        """Wakings, entries, the Talisman picked up, and one-way doorways taken."""
        lines = []
        one_way_moves: dict[str, list[tuple[int, happened.Moved]]] = {}  # by the level reached
        end_of_last_move = ""
        for index, event in enumerate(events):
            match event:
                case happened.Woke(square, minion_id, card):
                    text = f"Evil wakes a {card.name} ({minion_id}) at {self.place(square)}."
                    lines.append(self.line("big", text, index, square))
                case happened.Entered(hero_ids):
                    text = f"{self.subject_and_verb(hero_ids, 'enter')} the citadel."
                    lines.append(self.line("event", text, index, self.position.layout.main_entrance))
                case happened.Moved():
                    end_of_last_move = event.path[-1]
                    if self._takes_one_way_doorway(event):
                        level = level_name_at(self.position, end_of_last_move)
                        one_way_moves.setdefault(level, []).append((index, event))
                case happened.TookTalisman(hero_id):
                    text = f"{self.name(hero_id)} picks up the Talisman."
                    lines.append(self.line("big", text, index, end_of_last_move))

        for level, moves in one_way_moves.items():
            unit_ids = [move.unit for _, move in moves]
            heroes_take = self.subject_and_verb(unit_ids, "take")
            text = f"{heroes_take} a one-way doorway, and {conjugated('reach', unit_ids)} {level}."
            index, last_move = moves[-1]
            lines.append(self.line("event", text, index, last_move.path[-1]))
        return lines

    def walking_lines(self, events: Sequence[happened.Event], acting_ids: set[str]) -> list[Line]:
        """Walking up to a target goes without saying, so `acting_ids` are left out."""
        position = self.position
        lines = []
        walkers: dict[tuple[str, str], list[str]] = {}  # ids, by verb and level
        for index, move in enumerate(events):
            if not isinstance(move, happened.Moved) or move.unit in acting_ids:
                continue
            end = move.path[-1]
            if move.unit == position.carrier:
                where = "the Main Entrance" if end == position.layout.main_entrance else place_name(position, end)
                text = f"{self.name(move.unit)} carries the Talisman to {where}."
                lines.append(self.line("big", text, index, end))
            elif not self._takes_one_way_doorway(move):
                verb = "prowl"
                if self.side == "good":
                    verb = "cross" if level_of(end) == level_of(move.start) else "reach"
                walkers.setdefault((verb, level_name_at(position, end)), []).append(move.unit)
                last_index = index
                last_square = end

        if walkers:
            clauses = [f"{self.subject_and_verb(ids, verb)} {level}" for (verb, level), ids in walkers.items()]
            lines.append(self.line("quiet", "; ".join(clauses) + ".", last_index, last_square))
        return lines

    def pending_lines(self, last_index: int) -> list[Line]:
        """These actions have no events yet, so they point at the turn's last one."""
        position = self.position

        def attacks_first_and_by_level(action: Action) -> tuple[bool, int]:
            return bool(action.search), level_of(position.target_square(action))

        lines = []
        for action in sorted(position.pending, key=attacks_first_and_by_level):
            square = position.target_square(action)
            lines.append(self.line("event", self.action_text(action, square), last_index, square))
        return lines

    def ending_lines(self, chapter: Chapter) -> list[Line]:
        for index, event in enumerate(events_of(chapter)):
            if isinstance(event, happened.Ended):
                moment = None
                if event.how == "talisman":
                    moment = Moment(self.turn, index, self.position.layout.main_entrance)
                return [Line("big", ending_text(event), event.winner, moment)]
        return []


def deed_lines(teller: Teller, deeds: list[Deed]) -> list[Line]:
    """No unit acts twice in a turn, so telling the chief deed first hides nothing."""
    lines = []
    for deed in sorted(deeds, key=_importance, reverse=True):
        start = deed.start
        if isinstance(start, happened.Attacked):
            text = teller.action_text(Action.against(start.target, start.by), deed.square)
            lines.append(teller.line("event", text, deed.start_index, deed.square))
        elif start.card == TALISMAN:
            # One line tells both the search and its only result, and points at the latter.
            text = f"{teller.name(start.by[0])} finds the Talisman at {teller.place(deed.square)}, and takes it."
            lines.append(teller.line("big", text, deed.start_index + 1, deed.square))
            continue
        else:
            style: Style = "event" if deed.results or start.card.to else "quiet"
            text = _search_text(teller, start)
            lines.append(teller.line(style, text, deed.start_index, start.card.to or deed.square))

        for index, event in _results_in_telling_order(deed):
            style, text, side = _tell_result(teller, deed, event)
            lines.append(teller.line(style, text, index, deed.square, side))
    return lines


def _importance(deed: Deed) -> tuple[bool, ...]:
    card = deed.start.card if isinstance(deed.start, happened.Searched) else None
    deaths = deed.deaths()
    return (
        any(isinstance(event, happened.TookTalisman | happened.DroppedTalisman) for event in deed.results),
        any(side_of(death.unit) == "good" for death in deaths),
        bool(deaths),
        card == GREAT_MONSTER,
        bool(deed.results),
        bool(card and card.to),  # a way through
    )


def _search_text(teller: Teller, search: happened.Searched) -> str:
    position = teller.position
    card = search.card
    heroes_find = teller.subject_and_verb(search.by, "find")
    where = teller.place(search.square)
    if card.to:
        teller.forget_level()  # The sentence ends on another level.
        kind = "two-way" if runs_both_ways(position.found.cards, search.square) else "one-way"
        go_through = f"{conjugated('go', search.by)} through to {level_name_at(position, card.to)}"
        return f"{heroes_find} a {kind} doorway at {where}, and {go_through}."
    if search.minion:
        return f"{heroes_find} a {card.name} ({search.minion}) at {where}, and {conjugated('attack', search.by)}."
    if card.kind == "entrance":
        return f"{heroes_find} only the far end of a one-way doorway at {where}."
    return f"{teller.name(search.by[0])} falls into a {card.name} at {where}."


def _results_in_telling_order(deed: Deed) -> list[tuple[int, happened.Event]]:
    """Each result comes with its index in the turn's events.

    The engine counts wounds when a fight is over. Here each count follows the unit's last wound, or takes the place
    of its breaking off.
    """
    results = list(enumerate(deed.results, start=deed.start_index + 1))
    last_index_of: dict[str, int] = {}  # each unit's last wound or its breaking off, by its id
    for index, event in results:
        if isinstance(event, happened.Blow) and event.wounds:
            last_index_of[event.target] = index
        elif isinstance(event, happened.BrokeOff):
            last_index_of[event.unit] = index

    def telling_order(result: tuple[int, happened.Event]) -> int:
        index, event = result
        return last_index_of.get(event.unit, index) if isinstance(event, happened.Hurt) else index

    told_with_wounds = [happened.BrokeOff(event.unit) for event in deed.results if isinstance(event, happened.Hurt)]
    to_tell = [(index, event) for index, event in results if event not in told_with_wounds]
    return sorted(to_tell, key=telling_order)


def _tell_result(teller: Teller, deed: Deed, event: happened.Event) -> tuple[Style, str, Side]:
    def name(unit_id: str) -> str:
        # The deed's first line has given the ids, so a lone minion's kind is enough.
        has_one_minion = teller.side == "good" or len(deed.start.by) == 1
        if has_one_minion and unit_id in teller.position.minions:
            return f"the {unit_label(teller.position.unit(unit_id)).lower()}"
        return teller.name(unit_id)

    match event:
        case happened.Blow(striker, target, roll, target_sum, wounds):
            result = counted(wounds, "wound") if wounds else f"needs {target_sum + PER_WOUND}"
            text = f"{name(striker)} strikes {name(target)}: roll {roll}, sum {target_sum}, {result}."
            return "roll", text, side_of(striker)
        case happened.Hurt(unit_id, wounds_left=0):
            (death,) = [death for death in deed.deaths() if death.unit == unit_id]
            if not death.killer:
                return "big", f"The fall kills {name(unit_id)}.", "evil"
            text = f"{name(death.killer)} kills {name(unit_id)}{against_the_odds(death)}."
            return "big", text, side_of(death.killer)
        case happened.Hurt(unit_id, wounds, wounds_left):
            text = f"{name(unit_id)} takes {counted(wounds, 'wound')} and has {wounds_left} left"
            if event.halved:
                text += ", at half strength"
            if happened.BrokeOff(unit_id) in deed.results:
                text += ", and breaks off"
            return "event", f"{text}.", side_of(unit_id)
        case happened.BrokeOff(unit_id):
            return "event", f"{name(unit_id)} breaks off.", side_of(unit_id)
        case happened.DroppedTalisman(square):
            return "big", f"The Talisman falls at {teller.place(square)}.", "evil"
        case happened.TookTalisman(hero_id):
            return "big", f"{name(hero_id)} picks up the Talisman.", "good"
    assert isinstance(event, happened.NobodyHurt)
    return "event", "Nobody is hurt.", teller.side
