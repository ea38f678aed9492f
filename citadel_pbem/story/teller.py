"""A `Teller` makes the lines of the story for one turn's wakings, moves and orders, and for the game's end.

These functions make the lines of the story for searches and attacks, and for all that came of them.
"""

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
    """A `Line` is one line of the story, with the moment that it tells of, if any."""

    style: Style
    text: str
    side: Side | None = None  # whose doing it is
    moment: Moment | None = None


class _IndexedMove(NamedTuple):
    """An `_IndexedMove` is a move, with its index in the turn's events."""

    event_index: int
    move: happened.Moved


class Teller:
    """A `Teller` tells one side's turn. Its position is the one after that turn, where every unit of it has a name.

    It names a level only when the story comes to it, so sentences must be made in the order of their telling.
    """

    def __init__(self, position: Position, side: Side, turn: int) -> None:
        self.position = position
        self.side = side
        self.turn = turn
        self._last_level: int | None = None

    def line(self, style: Style, text: str, index: int, square: str, side: Side | None = None) -> Line:
        """Returns a line about this turn's event at `index`. It is this side's doing, unless `side` says otherwise."""
        return Line(style, capital(text), side or self.side, Moment(self.turn, index, square))

    def name(self, unit_id: str) -> str:
        return unit_name(self.position, unit_id)

    def subject_and_verb(self, unit_ids: Sequence[str], verb: str) -> str:
        """Returns the units' names with the verb that agrees: "Kay and Ulf search"."""
        return f"{unit_names(self.position, unit_ids)} {conjugated(verb, unit_ids)}"

    def place(self, square: str) -> str:
        """Returns a square for a sentence, with its level if the story has just come to that."""
        return square_name(square) + self._level_if_new(square)

    def forget_level(self) -> None:
        """Has the next place named with its level, wherever it is."""
        self._last_level = None

    def _level_if_new(self, square: str) -> str:
        """Returns words such as " in the Crypt", or "" if the square is on the level that was named last."""
        if level_of(square) == self._last_level:
            return ""
        self._last_level = level_of(square)
        return f" in {level_name_at(self.position, square)}"

    def action_text(self, action: Action, square: str) -> str:
        """Returns the sentence that says who searches or attacks what. The target is on `square`."""
        if action.search:
            return capital(f"{self.subject_and_verb(action.by, 'search')} {self.place(square)}.")
        target = self.name(action.target) + self._level_if_new(square)
        return capital(f"{self.subject_and_verb(action.by, 'attack')} {target}.")

    def move_text(self, move: happened.Moved) -> str:
        """Returns the sentence that says exactly where one move ends."""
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
        """Returns the lines for wakings, heroes who enter, the Talisman picked up, and one-way doorways taken."""
        lines = []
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
                case happened.TookTalisman(hero_id):
                    text = f"{self.name(hero_id)} picks up the Talisman."
                    lines.append(self.line("big", text, index, end_of_last_move))
        return lines + self._one_way_lines(events)

    def _one_way_lines(self, events: Sequence[happened.Event]) -> list[Line]:
        """Returns a line for each level that heroes reach by way of a one-way doorway."""
        moves_by_level: dict[str, list[_IndexedMove]] = {}
        for indexed in _indexed_moves(events):
            if self._takes_one_way_doorway(indexed.move):
                level = level_name_at(self.position, indexed.move.path[-1])
                moves_by_level.setdefault(level, []).append(indexed)
        lines = []
        for level, moves in moves_by_level.items():
            hero_ids = [indexed.move.unit for indexed in moves]
            heroes_take = self.subject_and_verb(hero_ids, "take")
            text = f"{heroes_take} a one-way doorway, and {conjugated('reach', hero_ids)} {level}."
            last = moves[-1]
            lines.append(self.line("event", text, last.event_index, last.move.path[-1]))
        return lines

    def walking_lines(self, events: Sequence[happened.Event], acting_ids: set[str]) -> list[Line]:
        """Returns a line for the carrier's move, and one that all other walking shares.

        Walking up to a target goes without saying, so the units in `acting_ids` are left out.
        """
        lines = []
        plain_moves = []
        for indexed in _indexed_moves(events):
            move = indexed.move
            if move.unit in acting_ids:
                continue
            if move.unit == self.position.carrier:
                lines.append(self._carrier_line(indexed))
            elif not self._takes_one_way_doorway(move):
                plain_moves.append(indexed)
        if plain_moves:
            lines.append(self._shared_walking_line(plain_moves))
        return lines

    def _carrier_line(self, indexed: _IndexedMove) -> Line:
        end = indexed.move.path[-1]
        where = "the Main Entrance" if end == self.position.layout.main_entrance else place_name(self.position, end)
        text = f"{self.name(indexed.move.unit)} carries the Talisman to {where}."
        return self.line("big", text, indexed.event_index, end)

    def _shared_walking_line(self, moves: list[_IndexedMove]) -> Line:
        """Returns one line for all these moves, as in "Kay and Ulf cross the Crypt; Maud reaches the Forge"."""
        ids_by_verb_and_level: dict[tuple[str, str], list[str]] = {}
        for _, move in moves:
            level = level_name_at(self.position, move.path[-1])
            ids_by_verb_and_level.setdefault((self._walking_verb(move), level), []).append(move.unit)
        clauses = [
            f"{self.subject_and_verb(unit_ids, verb)} {level}"
            for (verb, level), unit_ids in ids_by_verb_and_level.items()
        ]
        last = moves[-1]
        return self.line("quiet", "; ".join(clauses) + ".", last.event_index, last.move.path[-1])

    def _walking_verb(self, move: happened.Moved) -> str:
        if self.side == "evil":
            return "prowl"
        return "cross" if level_of(move.path[-1]) == level_of(move.start) else "reach"

    def pending_lines(self, last_index: int) -> list[Line]:
        """Returns a line for each action whose outcome is not known yet: attacks first, and then by level.

        These have no events of their own, so they point at the turn's last one, at `last_index`.
        """
        position = self.position

        def telling_order(action: Action) -> tuple[bool, int]:
            return bool(action.search), level_of(position.target_square(action))

        lines = []
        for action in sorted(position.pending, key=telling_order):
            square = position.target_square(action)
            lines.append(self.line("event", self.action_text(action, square), last_index, square))
        return lines

    def ending_lines(self, chapter: Chapter) -> list[Line]:
        """Returns the line that says who has won, if the game ends in this chapter."""
        lines = []
        for index, event in enumerate(events_of(chapter)):
            if isinstance(event, happened.Ended):
                moment = None
                if event.how == "talisman":
                    moment = Moment(self.turn, index, self.position.layout.main_entrance)
                lines.append(Line("big", ending_text(event), event.winner, moment))
        return lines


def _indexed_moves(events: Sequence[happened.Event]) -> list[_IndexedMove]:
    return [_IndexedMove(index, event) for index, event in enumerate(events) if isinstance(event, happened.Moved)]


class _Importance(NamedTuple):
    """`_Importance` ranks deeds. Each field counts for more than all those after it."""

    talisman_changes_hands: bool
    hero_dies: bool
    anyone_dies: bool
    finds_great_monster: bool
    has_results: bool
    finds_way_through: bool


class _Sentence(NamedTuple):
    """A `_Sentence` tells one result of a deed, and says whose doing that is."""

    style: Style
    text: str
    side: Side


def deed_lines(teller: Teller, deeds: list[Deed]) -> list[Line]:
    """Returns the lines for a turn's deeds, the most important first.

    No unit acts twice in a turn, so the order of the deeds hides nothing.
    """
    lines = []
    for deed in sorted(deeds, key=_importance, reverse=True):
        lines += _lines_of_deed(teller, deed)
    return lines


def _importance(deed: Deed) -> _Importance:
    card = deed.start.card if isinstance(deed.start, happened.Searched) else None
    deaths = deed.deaths()
    return _Importance(
        talisman_changes_hands=any(
            isinstance(event, happened.TookTalisman | happened.DroppedTalisman) for event in deed.results
        ),
        hero_dies=any(side_of(death.unit) == "good" for death in deaths),
        anyone_dies=bool(deaths),
        finds_great_monster=card == GREAT_MONSTER,
        has_results=bool(deed.results),
        finds_way_through=bool(card and card.to),
    )


def _lines_of_deed(teller: Teller, deed: Deed) -> list[Line]:
    """Returns a line for the search or attack itself, and one for each of its results."""
    start = deed.start
    if isinstance(start, happened.Searched) and start.card == TALISMAN:
        # One line tells both the search and its only result, and points at the latter.
        text = f"{teller.name(start.by[0])} finds the Talisman at {teller.place(deed.square)}, and takes it."
        return [teller.line("big", text, deed.start_index + 1, deed.square)]
    lines = [_first_line(teller, deed)]
    for index, event in _results_in_telling_order(deed):
        sentence = _result_sentence(teller, deed, event)
        lines.append(teller.line(sentence.style, sentence.text, index, deed.square, sentence.side))
    return lines


def _first_line(teller: Teller, deed: Deed) -> Line:
    """Returns the line that says who attacks whom, or what a search finds."""
    start = deed.start
    if isinstance(start, happened.Attacked):
        text = teller.action_text(Action.against(start.target, start.by), deed.square)
        return teller.line("event", text, deed.start_index, deed.square)
    style: Style = "event" if deed.results or start.card.to else "quiet"
    return teller.line(style, _search_text(teller, start), deed.start_index, start.card.to or deed.square)


def _search_text(teller: Teller, search: happened.Searched) -> str:
    """Returns the sentence for a search that finds a doorway, a minion or a trap."""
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
    """Returns a deed's results in the order of their telling, each with its index in the turn's events.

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


def _result_sentence(teller: Teller, deed: Deed, event: happened.Event) -> _Sentence:
    match event:
        case happened.Blow():
            return _blow_sentence(teller, deed, event)
        case happened.Hurt(wounds_left=0):
            return _death_sentence(teller, deed, event.unit)
        case happened.Hurt():
            return _wounds_sentence(teller, deed, event)
        case happened.BrokeOff(unit_id):
            return _Sentence("event", f"{_name_in_deed(teller, deed, unit_id)} breaks off.", side_of(unit_id))
        case happened.DroppedTalisman(square):
            return _Sentence("big", f"The Talisman falls at {teller.place(square)}.", "evil")
        case happened.TookTalisman(hero_id):
            return _Sentence("big", f"{teller.name(hero_id)} picks up the Talisman.", "good")
    assert isinstance(event, happened.NobodyHurt)
    return _Sentence("event", "Nobody is hurt.", teller.side)


def _blow_sentence(teller: Teller, deed: Deed, blow: happened.Blow) -> _Sentence:
    striker = _name_in_deed(teller, deed, blow.striker)
    target = _name_in_deed(teller, deed, blow.target)
    result = counted(blow.wounds, "wound") if blow.wounds else f"needs {blow.target_sum + PER_WOUND}"
    text = f"{striker} strikes {target}: roll {blow.roll}, sum {blow.target_sum}, {result}."
    return _Sentence("roll", text, side_of(blow.striker))


def _death_sentence(teller: Teller, deed: Deed, unit_id: str) -> _Sentence:
    victim = _name_in_deed(teller, deed, unit_id)
    (death,) = [death for death in deed.deaths() if death.unit == unit_id]
    if not death.killer:
        return _Sentence("big", f"The fall kills {victim}.", "evil")
    killer = _name_in_deed(teller, deed, death.killer)
    return _Sentence("big", f"{killer} kills {victim}{against_the_odds(death)}.", side_of(death.killer))


def _wounds_sentence(teller: Teller, deed: Deed, hurt: happened.Hurt) -> _Sentence:
    name = _name_in_deed(teller, deed, hurt.unit)
    text = f"{name} takes {counted(hurt.wounds, 'wound')} and has {hurt.wounds_left} left"
    if hurt.halved:
        text += ", at half strength"
    if happened.BrokeOff(hurt.unit) in deed.results:
        text += ", and breaks off"
    return _Sentence("event", f"{text}.", side_of(hurt.unit))


def _name_in_deed(teller: Teller, deed: Deed, unit_id: str) -> str:
    """Returns a unit's name for the results of a deed.

    The deed's first line has given the ids, so a minion's kind is enough if no other minion has a part in it.
    """
    has_one_minion = teller.side == "good" or len(deed.start.by) == 1
    if has_one_minion and unit_id in teller.position.minions:
        return f"the {unit_label(teller.position.unit(unit_id)).lower()}"
    return teller.name(unit_id)
