"""This module works out the position at any moment of a turn, from the turn's events."""

from ..rules import events as happened
from ..rules.position import Found, Position
from ..rules.units import Unit, full_wounds
from ..rules.view import Chapter, View
from ..story.moments import events_of


class Replay:
    """A `Replay` plays one turn again, event by event, from the position that the turn before left."""

    def __init__(self, view: View, turn: int) -> None:
        after = view.chapters[turn - 1].position
        assert after
        before = view.chapters[turn - 2].position if turn > 1 else None
        self.position = (before or after).copy()
        self.position.pending = ()
        if not self.position.heroes:  # Good's first turn brings the roster.
            for hero in after.heroes.values():
                self.position.put(Unit(hero.id, hero.points, full_wounds(hero.points), name=hero.name))
        self.fallen: list[Unit] = []  # in this turn, each on the square where it died
        self._opened_cards = after.found.cards

    def play(self, event: happened.Event) -> None:
        """Changes `position` in place, as the event did."""
        position = self.position
        match event:
            case happened.Blow():
                self._wound(event.target, event.wounds)
            case happened.Entered(heroes):
                self._move(heroes, position.layout.main_entrance)
            case happened.Moved():
                self._move((event.unit,), event.path[-1])
            case happened.Searched(square, searchers, card, minion_id):
                self._open_card(square, minion_id)
                if card.to:
                    self._open_card(card.to)
                    self._move(searchers, card.to)
            case happened.Woke(square, minion_id):
                self._open_card(square, minion_id)
            case happened.Hurt():
                # After a fight this is 0, since the blows have dealt the wounds already.
                wounds_still_to_deal = position.unit(event.unit).wounds_left - event.wounds_left
                self._wound(event.unit, wounds_still_to_deal)
            case happened.TookTalisman(hero_id):
                position.carrier = hero_id
                position.dropped_at = ""
            case happened.Ended():
                position.ending = event

    def _move(self, unit_ids: tuple[str, ...], square: str) -> None:
        for unit_id in unit_ids:
            unit = self.position.unit(unit_id)
            self.position.put(unit.at(square))

    def _open_card(self, square: str, minion_id: str = "") -> None:
        """Turns a marker over. With `minion_id`, the minion on its card comes onto the board."""
        position = self.position
        card = self._opened_cards[square]
        position.found = Found.of(position.layout, position.found.cards | {square: card})
        if minion_id:
            position.put(Unit(minion_id, card.points, full_wounds(card.points), square))

    def _wound(self, unit_id: str, wounds: int) -> None:
        """Takes wound points from a unit. One that dies joins `fallen`, and drops the Talisman if it has it."""
        if not wounds:
            return
        position = self.position
        unit = position.unit(unit_id)
        wounded = unit.wounded(wounds)
        position.put(wounded)
        if wounded.wounds_left:
            return
        self.fallen.append(wounded.at(unit.square))
        if position.carrier == unit_id:
            position.carrier = ""
            position.dropped_at = unit.square


def events_up_to(chapter: Chapter, index: int | None) -> list[happened.Event]:
    """Returns a turn's events up to and including the one at `index`, or with no index all of them."""
    events = events_of(chapter)
    return events if index is None else events[: index + 1]


def replay_up_to(view: View, turn: int, index: int | None = None) -> Replay:
    """Returns a replay that stands just after that event of the turn. No index means its end, and -1 its start."""
    replay = Replay(view, turn)
    chapter = view.chapters[turn - 1]
    events = events_up_to(chapter, index)
    for event in events:
        replay.play(event)
    is_at_the_end = len(events) == len(events_of(chapter))
    if is_at_the_end and chapter.position:
        replay.position.pending = chapter.position.pending
    return replay


def position_at(view: View, turn: int, index: int | None = None) -> Position:
    """Returns the position just after that event of the turn. No index means its end, and -1 its start."""
    return replay_up_to(view, turn, index).position


def fallen_before(view: View, turn: int) -> list[Unit]:
    """Returns all who died in earlier turns, each on the square where it happened."""
    fallen = []
    for chapter in view.chapters[: turn - 1]:
        if _has_a_death(chapter):  # Only those turns are worth the time of a replay.
            fallen += replay_up_to(view, chapter.number).fallen
    return fallen


def _has_a_death(chapter: Chapter) -> bool:
    return any(isinstance(event, happened.Hurt) and not event.wounds_left for event in chapter.outcome)
