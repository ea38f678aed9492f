"""The headline is the one thing to say about the news, at the top of an email or a screen."""

from collections.abc import Sequence

from ..rules import events as happened
from ..rules.cards import GREAT_MONSTER, TALISMAN, TRAPS
from ..rules.levels import level_of
from ..rules.position import Position, View
from ..rules.units import side_of
from ..rules.values import other
from ..rules.words import counted, listed, spelled
from .deeds import against_the_odds, deaths_in, unseen_events
from .ending import steps_to_main_entrance
from .names import capital, level_name_at, unit_label, unit_name


def headline(view: View, since: int) -> str:
    """Returns the most important news for a player who signed turn `since`, as a sentence with no full stop."""
    position = view.position
    if position is None:
        return "A party of heroes seeks a citadel to raid"
    if not position.heroes:
        return "The Talisman is hidden, and the citadel awaits its heroes"
    if position.ending:
        return capital(_ending_headline(position, position.ending))
    return capital(_News(view, position, since).most_important())


def _ending_headline(position: Position, ending: happened.Ended) -> str:
    if ending.how == "talisman":
        return f"{unit_name(position, position.carrier)} has carried the Talisman out: Good wins"
    reasons = {
        "no-heroes": "The last hero has fallen",
        "turn-limit": "Good has run out of turns",
        "resigned": f"{other(ending.winner).title()} has resigned",
    }
    return f"{reasons[ending.how]}: {ending.winner.title()} wins"


class _News:
    """`_News` holds what a player has yet to see of a game that goes on.

    It has a method for each kind of news, which returns a headline, or "" if there is no news of that kind.
    """

    def __init__(self, view: View, position: Position, since: int) -> None:
        self.position = position
        self.events = unseen_events(view, since)
        self.deaths = list(deaths_in(view, view.chapters[max(since - 1, 0) :]))
        self.searches = [event for event in self.events if isinstance(event, happened.Searched)]
        self.moves = [event for event in self.events if isinstance(event, happened.Moved)]

    def most_important(self) -> str:
        """Returns the headline for the first kind of news that there is."""
        return (
            self._talisman_changed_hands()
            or self._heroes_died()
            or self._carrier_on_the_way(only_if_news=True)
            or self._minions_died()
            or self._minions_woke(only_near_heroes=True)
            or self._danger_found()
            or self._attack_ordered()
            or self._unit_wounded()
            or self._doorway_found()
            or self._minions_woke(only_near_heroes=False)
            or self._carrier_on_the_way(only_if_news=False)
            or self._heroes_entered()
            or self._searches_ordered()
            or self._nobody_hurt()
            or self._dead_end_found()
            or self._units_moved()
            or "All is quiet in the citadel"
        )

    def _name(self, unit_id: str) -> str:
        """Returns a hero's name, or a minion's kind. A minion's id is left to the story."""
        if unit_id in self.position.heroes:
            return unit_name(self.position, unit_id)
        minion = self.position.unit(unit_id)
        if minion.points == GREAT_MONSTER.points:
            return "the great monster"
        return f"a {unit_label(minion).lower()}"

    def _subject_and_verb(self, unit_ids: Sequence[str], singular: str, plural: str) -> str:
        """Returns the units of one side with the verb that agrees: one unit or two heroes by name, more by number."""
        unit_ids = list(dict.fromkeys(unit_ids))
        if len(unit_ids) == 1:
            return f"{self._name(unit_ids[0])} {singular}"
        kind = "heroes" if unit_ids[0] in self.position.heroes else "minions"
        if kind == "heroes" and len(unit_ids) == 2:
            return f"{listed(map(self._name, unit_ids))} {plural}"
        return f"{spelled(len(unit_ids))} {kind} {plural}"

    def _talisman_changed_hands(self) -> str:
        position = self.position
        if position.dropped_at and any(isinstance(event, happened.DroppedTalisman) for event in self.events):
            return f"The Talisman has fallen in {level_name_at(position, position.dropped_at)}, and its bearer is dead"
        for search in self.searches:
            if search.card == TALISMAN:
                return f"{self._name(search.by[0])} has found the Talisman"
        if happened.TookTalisman(position.carrier) in self.events:
            return f"{self._name(position.carrier)} has picked up the Talisman"
        return ""

    def _heroes_died(self) -> str:
        deaths = [death for death in self.deaths if death.unit in self.position.heroes]
        if not deaths:
            return ""
        if len(deaths) > 1:
            return self._subject_and_verb([death.unit for death in deaths], "has fallen", "have fallen")
        death = deaths[0]
        killer = self._name(death.killer) if death.killer else "a trap"
        return f"{killer} has killed {self._name(death.unit)}{against_the_odds(death)}"

    def _carrier_on_the_way(self, only_if_news: bool) -> str:
        """It is news if the carrier has moved, or is one move from home."""
        position = self.position
        if not position.carrier:
            return ""
        carrier = position.heroes[position.carrier]
        steps = steps_to_main_entrance(position).get(carrier.square)
        is_nearly_home = steps and steps <= position.terms.hero_move
        has_moved = any(move.unit == carrier.id for move in self.moves)
        if only_if_news and not (is_nearly_home or has_moved):
            return ""
        progress = f"is {counted(steps, 'step')} from the Main Entrance" if steps else "seeks a way out"
        return f"{self._name(carrier.id)} {progress} with the Talisman"

    def _minions_died(self) -> str:
        deaths = [death for death in self.deaths if death.unit in self.position.minions]
        if not deaths:
            return ""
        for death in deaths:
            if len(deaths) == 1 or self.position.unit(death.unit).points == GREAT_MONSTER.points:
                return f"{self._name(death.killer)} has killed {self._name(death.unit)}{against_the_odds(death)}"
        killers_have = self._subject_and_verb([death.killer for death in deaths], "has", "have")
        return f"{killers_have} killed {spelled(len(deaths))} minions"

    def _minions_woke(self, only_near_heroes: bool) -> str:
        wakings = [event for event in self.events if isinstance(event, happened.Woke)]
        if only_near_heroes:
            hero_levels = {level_of(hero.square) for hero in self.position.on_board("good")}
            wakings = [waking for waking in wakings if level_of(waking.square) in hero_levels]
        if not wakings:
            return ""
        text = self._subject_and_verb([waking.minion for waking in wakings], "has woken", "have woken")
        levels = {level_name_at(self.position, waking.square) for waking in wakings}
        if len(levels) == 1:
            text += f" in {levels.pop()}"
        return text

    def _danger_found(self) -> str:
        for search in self.searches:
            if search.minion:
                return f"{self._subject_and_verb(search.by, 'has', 'have')} run into {self._name(search.minion)}"
        for search in self.searches:
            if search.card in TRAPS:
                return f"{self._name(search.by[0])} has fallen into a {search.card.name}"
        return ""

    def _attack_ordered(self) -> str:
        for action in self.position.pending:
            if action.attack:
                return f"{self._subject_and_verb(action.by, 'attacks', 'attack')} {self._name(action.attack)}"
        return ""

    def _unit_wounded(self) -> str:
        hurts = [event for event in self.events if isinstance(event, happened.Hurt)]
        if not hurts:
            return ""
        worst = min(hurts, key=lambda hurt: hurt.wounds_left)
        return f"{self._name(worst.unit)} is wounded"

    def _doorway_found(self) -> str:
        known_levels = self._levels_known_before()
        first_to_known_level = ""
        for search in self.searches:
            far_end = search.card.to
            if not far_end:
                continue
            heroes_have = self._subject_and_verb(search.by, "has", "have")
            level = level_name_at(self.position, far_end)
            if level_of(far_end) not in known_levels:
                return f"{heroes_have} found a way into {level}"
            if not first_to_known_level:
                first_to_known_level = f"{heroes_have} found another way into {level}"
        return first_to_known_level

    def _levels_known_before(self) -> set[int]:
        """Returns the levels that the heroes knew before this news. Finding a doorway opens its far end too."""
        new_far_ends = {search.card.to for search in self.searches}
        old_gates = [gate for gate in self.position.found.gates if gate not in new_far_ends]
        return {level_of(gate) for gate in (self.position.layout.main_entrance, *old_gates)}

    def _heroes_entered(self) -> str:
        for event in self.events:
            if isinstance(event, happened.Entered):
                return self._subject_and_verb(event.heroes, "enters the citadel", "enter the citadel")
        return ""

    def _searches_ordered(self) -> str:
        searches = [action for action in self.position.pending if action.search]
        if not searches:
            return ""
        hero_ids = [hero_id for search in searches for hero_id in search.by]
        levels = list(dict.fromkeys(level_name_at(self.position, search.target) for search in searches))
        where = listed(levels) if len(levels) <= 2 else f"{spelled(len(levels))} levels"
        return f"{self._subject_and_verb(hero_ids, 'searches', 'search')} {where}"

    def _nobody_hurt(self) -> str:
        if any(isinstance(event, happened.NobodyHurt) for event in self.events):
            return "Blows are traded, and nobody is hurt"
        return ""

    def _dead_end_found(self) -> str:
        for search in self.searches:
            if search.card.is_doorway and not search.card.to:
                heroes_have = self._subject_and_verb(search.by, "has", "have")
                return f"{heroes_have} found a doorway that will not open from this side"
        return ""

    def _units_moved(self) -> str:
        if not self.moves:
            return ""
        last_side = side_of(self.moves[-1].unit)
        unit_ids = [move.unit for move in self.moves if side_of(move.unit) == last_side]
        return self._subject_and_verb(unit_ids, "is on the move", "are on the move")
