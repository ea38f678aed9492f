"""The one thing to say about the news, at the top of an email or a screen."""

from collections.abc import Sequence

from ..rules import events as happened
from ..rules.cards import GREAT_MONSTER, TALISMAN, TRAPS
from ..rules.levels import level_of
from ..rules.movement import steps_to_main_entrance
from ..rules.position import Position, View
from ..rules.units import side_of
from ..rules.values import other
from ..rules.words import counted, listed, spelled
from .deeds import against_the_odds, deaths_in, unseen_events
from .names import capital, level_name_at, unit_label, unit_name


def headline(view: View, since: int) -> str:
    """The chief news for a player who signed turn `since`, with no full stop."""
    position = view.position
    if position is None:
        return "A party of heroes seeks a citadel to raid"
    if not position.heroes:
        return "The Talisman is hidden, and the citadel awaits its heroes"
    if ending := position.ending:
        if ending.how == "talisman":
            carrier = capital(unit_name(position, position.carrier))
            return f"{carrier} has carried the Talisman out: Good wins"
        reasons = {
            "no-heroes": "The last hero has fallen",
            "turn-limit": "Good has run out of turns",
            "resigned": f"{other(ending.winner).title()} has resigned",
        }
        return f"{reasons[ending.how]}: {ending.winner.title()} wins"

    news = _News(view, position, since)
    return capital(
        news.talisman_changed_hands()
        or news.heroes_died()
        or news.carrier_on_the_way(only_if_news=True)
        or news.minions_died()
        or news.minions_woke(only_near_heroes=True)
        or news.fighting()
        or news.doorway_found()
        or news.minions_woke(only_near_heroes=False)
        or news.carrier_on_the_way(only_if_news=False)
        or news.small_news()
    )


class _News:
    """What a player has yet to see. Each kind of news gives its headline, or ""."""

    def __init__(self, view: View, position: Position, since: int) -> None:
        self.position = position
        self.events = unseen_events(view, since)
        self.deaths = list(deaths_in(view, view.chapters[max(since - 1, 0) :]))
        self.searches = [event for event in self.events if isinstance(event, happened.Searched)]
        self.moves = [event for event in self.events if isinstance(event, happened.Moved)]

    def _name(self, unit_id: str) -> str:
        """A hero's name, or a minion's kind. A minion's id is left to the story."""
        if unit_id in self.position.heroes:
            return unit_name(self.position, unit_id)
        minion = self.position.unit(unit_id)
        if minion.points == GREAT_MONSTER.points:
            return "the great monster"
        return f"a {unit_label(minion).lower()}"

    def _subject_and_verb(self, unit_ids: Sequence[str], singular: str = "has", plural: str = "have") -> str:
        """One unit or two heroes go by name, and more by number. All are of one side."""
        unit_ids = list(dict.fromkeys(unit_ids))
        if len(unit_ids) == 1:
            return f"{self._name(unit_ids[0])} {singular}"
        kind = "heroes" if unit_ids[0] in self.position.heroes else "minions"
        if kind == "heroes" and len(unit_ids) == 2:
            return f"{listed(map(self._name, unit_ids))} {plural}"
        return f"{spelled(len(unit_ids))} {kind} {plural}"

    def talisman_changed_hands(self) -> str:
        position = self.position
        if position.dropped_at and any(isinstance(event, happened.DroppedTalisman) for event in self.events):
            return f"The Talisman has fallen in {level_name_at(position, position.dropped_at)}, and its bearer is dead"
        for search in self.searches:
            if search.card == TALISMAN:
                return f"{self._name(search.by[0])} has found the Talisman"
        if happened.TookTalisman(position.carrier) in self.events:
            return f"{self._name(position.carrier)} has picked up the Talisman"
        return ""

    def heroes_died(self) -> str:
        deaths = [death for death in self.deaths if death.unit in self.position.heroes]
        if not deaths:
            return ""
        if len(deaths) > 1:
            return f"{self._subject_and_verb([death.unit for death in deaths])} fallen"
        death = deaths[0]
        killer = self._name(death.killer) if death.killer else "a trap"
        return f"{killer} has killed {self._name(death.unit)}{against_the_odds(death)}"

    def carrier_on_the_way(self, only_if_news: bool) -> str:
        position = self.position
        if not position.carrier:
            return ""
        steps = steps_to_main_entrance(position).get(position.talisman_at())
        is_nearly_home = steps and steps <= position.terms.hero_move
        has_moved = any(move.unit == position.carrier for move in self.moves)
        if only_if_news and not (is_nearly_home or has_moved):
            return ""
        progress = f"is {counted(steps, 'step')} from the Main Entrance" if steps else "seeks a way out"
        return f"{self._name(position.carrier)} {progress} with the Talisman"

    def minions_died(self) -> str:
        deaths = [death for death in self.deaths if death.unit in self.position.minions]
        if not deaths:
            return ""
        for death in deaths:
            if len(deaths) == 1 or self.position.unit(death.unit).points == GREAT_MONSTER.points:
                return f"{self._name(death.killer)} has killed {self._name(death.unit)}{against_the_odds(death)}"
        killers_have = self._subject_and_verb([death.killer for death in deaths])
        return f"{killers_have} killed {spelled(len(deaths))} minions"

    def minions_woke(self, only_near_heroes: bool) -> str:
        wakings = [event for event in self.events if isinstance(event, happened.Woke)]
        if only_near_heroes:
            hero_levels = {level_of(hero.square) for hero in self.position.on_board("good")}
            wakings = [waking for waking in wakings if level_of(waking.square) in hero_levels]
        if not wakings:
            return ""
        text = f"{self._subject_and_verb([waking.minion for waking in wakings])} woken"
        levels = {level_name_at(self.position, waking.square) for waking in wakings}
        return f"{text} in {levels.pop()}" if len(levels) == 1 else text

    def fighting(self) -> str:
        for search in self.searches:
            if search.minion:
                return f"{self._subject_and_verb(search.by)} run into {self._name(search.minion)}"
        for search in self.searches:
            if search.card in TRAPS:
                return f"{self._name(search.by[0])} has fallen into a {search.card.name}"
        for action in self.position.pending:
            if action.attack:
                return f"{self._subject_and_verb(action.by, 'attacks', 'attack')} {self._name(action.attack)}"
        if hurts := [event for event in self.events if isinstance(event, happened.Hurt)]:
            worst = min(hurts, key=lambda hurt: hurt.wounds_left)
            return f"{self._name(worst.unit)} is wounded"
        return ""

    def doorway_found(self) -> str:
        position = self.position
        finds = [(search.by, search.card.to) for search in self.searches if search.card.to]
        if not finds:
            return ""
        old_gates = position.found.gates - {far_end for _, far_end in finds}  # A find opens the far end too.
        known_levels = {level_of(gate) for gate in (position.layout.main_entrance, *old_gates)}
        firsts = [(hero_ids, far_end) for hero_ids, far_end in finds if level_of(far_end) not in known_levels]
        hero_ids, far_end = (firsts or finds)[0]
        a_way = "a way" if firsts else "another way"
        return f"{self._subject_and_verb(hero_ids)} found {a_way} into {level_name_at(position, far_end)}"

    def small_news(self) -> str:
        for event in self.events:
            if isinstance(event, happened.Entered):
                return f"{self._subject_and_verb(event.heroes, 'enters', 'enter')} the citadel"
        if ordered := [action for action in self.position.pending if action.search]:
            hero_ids = [hero_id for search in ordered for hero_id in search.by]
            levels = list(dict.fromkeys(level_name_at(self.position, search.target) for search in ordered))
            where = listed(levels) if len(levels) <= 2 else f"{spelled(len(levels))} levels"
            return f"{self._subject_and_verb(hero_ids, 'searches', 'search')} {where}"
        if any(isinstance(event, happened.NobodyHurt) for event in self.events):
            return "Blows are traded, and nobody is hurt"
        for search in self.searches:
            if search.card.is_doorway and not search.card.to:
                heroes_have = self._subject_and_verb(search.by)
                return f"{heroes_have} found a doorway that will not open from this side"
        if self.moves:
            last_side = side_of(self.moves[-1].unit)
            unit_ids = [move.unit for move in self.moves if side_of(move.unit) == last_side]
            return f"{self._subject_and_verb(unit_ids, 'is', 'are')} on the move"
        return "All is quiet in the citadel"
