"""The story: the lines for a turn's moves, deeds and ending, and which of them the news or unsigned orders get."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ..chain.verdict import ending_text
from ..rules import events as happened
from ..rules.cards import GREAT_MONSTER, TALISMAN, runs_both_ways
from ..rules.clues import may_be_a_fight
from ..rules.levels import level_of
from ..rules.orders import Action
from ..rules.outcome import PER_WOUND
from ..rules.position import Chapter, Position, View
from ..rules.units import side_of
from ..rules.values import Side
from ..rules.words import comment_lines, counted, listed
from .deeds import BEFORE_ALL_EVENTS, Deed, Moment, against_the_odds, deeds_of, events_of
from .ending import hiding_place_text, recap, talisman_hiding_place
from .names import (
    capital,
    conjugated,
    harmless,
    level_name_at,
    place_name,
    quoted_name,
    square_name,
    unit_label,
    unit_name,
    unit_names,
)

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


_LAST_ROSTER_TURN = 3  # Good buys heroes on turn 2 if Evil invited, and on turn 3 if Good did.


def tell(view: View, since: int = 0, rolls: bool = False) -> list[Line]:
    """The whole story, or what a player who signed turn `since` has yet to learn."""
    lines = []
    if since and view.chapters[since - 1].outcome:
        signed = view.chapters[since - 1]  # They know its orders, but not what came of them.
        assert signed.position
        teller = Teller(signed.position, signed.side, signed.number)
        heading = f"What came of turn {signed.number} ({signed.side.title()})"
        lines.append(Line("heading", heading, signed.side))
        lines += deed_lines(teller, deeds_of(view, signed))
        if isinstance(signed.outcome[-1], happened.Ended):
            lines += teller.ending_lines(signed)
    for chapter in view.chapters[since:]:
        lines += tell_chapter(view, chapter)
    return lines if rolls else [line for line in lines if line.style != "roll"]


def tell_news(view: View, since: int, rolls: bool = False) -> list[Line]:
    """As `tell`, but led by any recap, whose sentences are not told again."""
    story = tell(view, since, rolls)
    recap_sentences = recap(view)
    if not recap_sentences:
        return story
    moment_of = {line.text: line.moment for line in story}
    lines = [Line("heading", "Looking back")]
    lines += [Line("event", sentence, moment=moment_of.get(sentence)) for sentence in recap_sentences]
    lines += [line for line in story if line.style == "comment" or line.text not in recap_sentences]
    return lines


def as_text(lines: Iterable[Line]) -> str:
    """Indented plain text, with each row of a player's comment marked as such."""
    rows = []
    for line in lines:
        indent = {"heading": "", "roll": "      "}.get(line.style, "  ")
        if line.style == "comment":
            marked_rows = comment_lines(line.text) or ["|"]
            rows += [indent + row for row in marked_rows]
        else:
            rows.append(indent + line.text)
    return "\n".join(rows)


def tell_chapter(view: View, chapter: Chapter) -> list[Line]:
    """The story of one turn, with its heading, every roll, and the player's comment."""
    side = chapter.side
    position = chapter.position
    lines = []
    if chapter.number <= 2:
        does = "offers a game" if chapter.number == 1 else "accepts"
        lines.append(Line("event", f"{quoted_name(view.names[side])} {does}, and plays {side.title()}.", side))
    if position and not position.heroes:
        main_entrance = position.layout.main_entrance
        text = (
            f"Evil lays {len(position.layout.markers)} markers face-down. "
            f"The Main Entrance is at {place_name(position, main_entrance)}."
        )
        lines.append(Line("event", text, side, Moment(chapter.number, BEFORE_ALL_EVENTS, main_entrance)))
    elif position and side == "good" and chapter.number <= _LAST_ROSTER_TURN:
        names_by_points: dict[int, list[str]] = {}
        for hero in sorted(position.heroes.values(), key=lambda hero: -hero.points):
            names_by_points.setdefault(hero.points, []).append(unit_name(position, hero.id, with_id=True))
        groups = [f"{listed(names, len(names))} of strength {points}" for points, names in names_by_points.items()]
        lines.append(Line("event", f"Good's party is {'; '.join(groups)}.", side))

    if position:
        lines += _play_lines(view, chapter, position)
    if not lines:
        does = "confirms the result" if position and position.ending else "waits"
        lines.append(Line("quiet", f"{side.title()} {does}.", side))

    if comment := chapter.comment.strip():
        lines.append(Line("speaker", f"{quoted_name(view.names[side])} says:", side))
        lines += [Line("comment", harmless(text), side) for text in comment.splitlines()]
    return [Line("heading", f"Turn {chapter.number}: {side.title()}", side), *lines]


def _play_lines(view: View, chapter: Chapter, position: Position) -> list[Line]:
    deeds = deeds_of(view, chapter)
    acting_ids = {event.hero for event in events_of(chapter) if isinstance(event, happened.TookTalisman)}
    for deed in deeds:
        acting_ids.update(deed.start.by)
    for action in position.pending:
        acting_ids.update(action.by)

    teller = Teller(position, chapter.side, chapter.number)
    lines = teller.notable_lines(chapter.events)
    lines += deed_lines(teller, deeds)
    lines += teller.pending_lines(last_index=len(chapter.events) - 1)
    lines += teller.walking_lines(chapter.events, acting_ids)
    if position.pending:
        lines.append(Line("quiet", "The next turn shows what comes of it."))
    lines += teller.ending_lines(chapter)
    if view.audited and chapter.number == len(view.chapters):
        square = talisman_hiding_place(view)
        lines.append(Line("event", "Evil shows the whole set-up, and it is legal.", chapter.side))
        lines.append(teller.line("big", hiding_place_text(position, square), BEFORE_ALL_EVENTS, square))
    return lines


def tell_orders(
    events: Sequence[happened.Event], actions: Sequence[Action], position: Position
) -> list[tuple[str, str]]:
    """Styles and texts for unsigned orders. `position` is the one after the moves."""
    lines: list[tuple[str, str]] = []
    teller = Teller(position, "good", turn=0)  # Its side and turn do not show in its words.
    for event in events:
        if isinstance(event, happened.Moved):
            lines.append(("event", teller.move_text(event)))
        elif isinstance(event, happened.Ended):
            lines.append(("big", ending_text(event)))
        else:
            lines += [(line.style, line.text) for line in teller.notable_lines([event])]

    for action in actions:
        teller.forget_level()
        text = teller.action_text(action, position.target_square(action))
        if action.search and len(action.by) > 1:
            text += f" {capital(teller.name(action.by[0]))} leads."
        if may_be_a_fight(position, action):
            text += f" Break off: {break_off_text(position, action, action.break_off)}."
        lines.append(("event", text))
    return lines


def break_off_text(position: Position, action: Action, break_off: int) -> str:
    if not break_off:
        return "never"
    if all(position.unit(unit_id).wounds_left <= break_off for unit_id in action.by):
        return "after one round"
    return f"at {counted(break_off, 'wound point')}"
