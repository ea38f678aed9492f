"""The one thing to say about the news, for the top of an email or a screen."""

from collections.abc import Iterator, Sequence

from ..rules import events as happened
from ..rules.cards import GREAT_MONSTER, TALISMAN
from ..rules.position import Position
from ..rules.squares import level_of
from ..rules.units import Unit, side_of
from ..rules.values import other
from ..rules.view import View
from ..rules.words import counted, listed, spelled
from .deeds import deaths_in
from .ending import steps_from_home
from .moments import unseen_events
from .names import capital, level_name_at, unit_label, unit_name


def headline(view: View, since: int) -> str:
    """For a player who signed turn `since`. It has no full stop."""
    position = view.position
    if position is None:
        return "A party of heroes seeks a citadel to raid"
    if not position.heroes:
        return "The Talisman is hidden, and the citadel awaits its heroes"
    if position.ending:
        return capital(_ending(position, position.ending))
    return capital(next(_News(view, position, since).by_weight(), "All is quiet in the citadel"))


def _ending(position: Position, ending: happened.Ended) -> str:
    if ending.how == "talisman":
        return f"{unit_name(position, position.carrier)} has carried the Talisman out: Good wins"
    why = {
        "no-heroes": "The last hero has fallen",
        "turn-limit": "Good has run out of turns",
        "resigned": f"{other(ending.winner).title()} has resigned",
    }
    return f"{why[ending.how]}: {ending.winner.title()} wins"


class _News:
    def __init__(self, view: View, position: Position, since: int) -> None:
        self.position = position
        self.events = unseen_events(view, since)
        self.deaths = list(deaths_in(view, view.chapters[max(since - 1, 0) :]))
        self.searches = [event for event in self.events if isinstance(event, happened.Searched)]
        self.moves = [event for event in self.events if isinstance(event, happened.Moved)]
        # The levels that heroes knew before this news: a doorway that was found has both its ends opened.
        ends = {search.card.to for search in self.searches}
        known = [position.layout.main_entrance, *(end for end in position.found.gates if end not in ends)]
        self.new_levels = [end for end in ends if end and level_of(end) not in map(level_of, known)]

    def who(self, ids: Sequence[str], one: str, several: str) -> str:
        """One or two by name, and more by their number. Ids are left to the story."""
        ids = list(dict.fromkeys(ids))
        kind = "heroes" if ids[0] in self.position.heroes else "minions"
        if len(ids) > 2 or (len(ids) == 2 and kind == "minions"):
            return f"{spelled(len(ids))} {kind} {several}"
        return f"{listed(map(self.name, ids))} {one if len(ids) == 1 else several}"

    def name(self, id: str) -> str:
        return unit_name(self.position, id) if id in self.position.heroes else _a_minion(self.position.unit(id))

    def by_weight(self) -> Iterator[str]:
        yield from self.talisman()
        yield from self.fallen()
        yield from self.dangers()
        yield from self.progress()

    def talisman(self) -> Iterator[str]:
        position = self.position
        finds = [search.by[0] for search in self.searches if search.card == TALISMAN]
        if position.dropped_at and any(isinstance(event, happened.DroppedTalisman) for event in self.events):
            yield f"The Talisman has fallen in {level_name_at(position, position.dropped_at)}, and its bearer is dead"
        if finds:
            yield f"{self.name(finds[0])} has found the Talisman"
        if happened.TookTalisman(position.carrier) in self.events:
            yield f"{self.name(position.carrier)} has picked up the Talisman"

    def fallen(self) -> Iterator[str]:
        position = self.position
        heroes = [death for death in self.deaths if death.unit in position.heroes]
        if len(heroes) == 1:
            killer = self.name(heroes[0].killer) if heroes[0].killer else "a trap"
            yield f"{killer} has killed {self.name(heroes[0].unit)}"
        if heroes:
            yield self.who([death.unit for death in heroes], "has fallen", "have fallen")
        if any(move.unit == position.carrier for move in self.moves):
            carrier = position.heroes[position.carrier]
            steps = steps_from_home(position).get(carrier.square)
            far = f"is {counted(steps, 'step')} from the Main Entrance" if steps else "seeks a way out"
            yield f"{self.name(carrier.id)} {far} with the Talisman"
        for unit, killer in self.deaths:
            if len(self.deaths) == 1 or position.unit(unit).points == GREAT_MONSTER.points:
                yield f"{self.name(killer)} has killed {self.name(unit)}"
        if self.deaths:
            killers = self.who([death.killer for death in self.deaths], "has", "have")
            yield f"{killers} killed {spelled(len(self.deaths))} minions"

    def dangers(self) -> Iterator[str]:
        position = self.position
        woken = [event for event in self.events if isinstance(event, happened.Woke)]
        if woken:
            levels = {level_name_at(position, event.square) for event in woken}
            where = f" in {levels.pop()}" if len(levels) == 1 else ""
            yield self.who([event.minion for event in woken], "has woken", "have woken") + where
        for search in self.searches:
            if search.minion:
                yield f"{self.who(search.by, 'has', 'have')} run into {self.name(search.minion)}"
        for search in self.searches:
            if search.card.kind in ("pitfall", "sinkhole"):
                yield f"{self.name(search.by[0])} has fallen into a {search.card.name}"
        for action in position.pending:
            if action.attack:
                yield f"{self.who(action.by, 'attacks', 'attack')} {self.name(action.attack)}"
        hurt = [event for event in self.events if isinstance(event, happened.Hurt)]
        if hurt:
            yield f"{self.name(min(hurt, key=lambda event: event.wounds_left).unit)} is wounded"

    def progress(self) -> Iterator[str]:
        position = self.position
        doorways = [search for search in self.searches if search.card.to]
        for search in sorted(doorways, key=lambda search: search.card.to not in self.new_levels):
            way = "a way" if search.card.to in self.new_levels else "another way"
            level = level_name_at(position, search.card.to or "")
            yield f"{self.who(search.by, 'has', 'have')} found {way} into {level}"
        for event in self.events:
            if isinstance(event, happened.Entered):
                yield self.who(event.heroes, "enters the citadel", "enter the citadel")
        if position.pending:
            levels = list(dict.fromkeys(level_name_at(position, action.target) for action in position.pending))
            where = listed(levels) if len(levels) < 3 else f"{spelled(len(levels))} levels"
            yield f"{self.who([id for action in position.pending for id in action.by], 'searches', 'search')} {where}"
        if any(isinstance(event, happened.NobodyHurt) for event in self.events):
            yield "Blows are traded, and nobody is hurt"
        for search in self.searches:
            yield f"{self.who(search.by, 'has', 'have')} found a doorway that will not open from this side"
        if self.moves:
            side = side_of(self.moves[-1].unit)
            walkers = [move.unit for move in self.moves if side_of(move.unit) == side]
            yield self.who(walkers, "is on the move", "are on the move")


def _a_minion(unit: Unit) -> str:
    return "the great monster" if unit.points == GREAT_MONSTER.points else f"a {unit_label(unit).lower()}"
