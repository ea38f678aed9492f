"""This module turns the events of one turn into beats: short stretches of playback, each on one level.

This module shows a turn as it happened: the board at any moment, and the frames that lead from one to the next.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import cos, pi, sin
from typing import NamedTuple

from ..rules import events as happened
from ..rules.levels import column_and_row, level_of
from ..rules.position import Chapter, View
from ..story.deeds import events_of, first_unseen
from ..story.ending import audited_hiding_place
from ..story.narration import tell_chapter
from .level import NO_MARKS, Marks
from .pen import Point
from .scene import Scene, events_up_to, face_of, fallen_before, replay_up_to, scene_of

_LONGEST_WALK = 2.0  # seconds, for all of a turn's moves together

# It takes the share of a beat that has passed, from 0 to 1, and returns what to draw then.
_Animation = Callable[[float], tuple[Scene, Marks]]
# A leg is the squares of a move that lie one after another on the same level.
_Leg = list[str]


class Beat(NamedTuple):
    """A `Beat` is a stretch of playback that shows one thing happen."""

    seconds: float
    level: int
    event_index: int
    picture_at: _Animation


def beats_of(view: View, chapter: Chapter, first_index: int) -> list[Beat]:
    """Returns the beats of a turn, from the event at `first_index` on."""
    return list(_BeatMaker(view, chapter, first_index).beats())


class _BeatMaker:
    """A `_BeatMaker` replays one turn, and makes the beats of each event from the scenes before and after it."""

    def __init__(self, view: View, chapter: Chapter, first_index: int) -> None:
        self._view = view
        self._chapter = chapter
        self._first_index = first_index
        self._replay = replay_up_to(view, chapter.number, first_index - 1)
        self._fallen_earlier = fallen_before(view, chapter.number)

    def beats(self) -> Iterator[Beat]:
        events = events_of(self._chapter)
        moves: dict[int, happened.Moved] = {}  # by index. Those that follow one another play together.
        for index in range(self._first_index, len(events)):
            event = events[index]
            if isinstance(event, happened.Moved):
                moves[index] = event
            else:
                yield from self._play_moves(moves)
                moves = {}
                yield from self._play_event(index, event)
        yield from self._play_moves(moves)
        yield from self._pending_actions(last_index=len(events) - 1)

    def _current_scene(self) -> Scene:
        scene = scene_of(self._replay.position, self._view.cards)
        fallen = [*self._fallen_earlier, *self._replay.fallen]
        return scene._replace(fallen=fallen, hiding_place=audited_hiding_place(self._view))

    def _play_event(self, index: int, event: happened.Event) -> Iterator[Beat]:
        """Replays an event other than a move, and yields its beats. Some have none, such as a blow that misses."""
        if isinstance(event, happened.Blow) and not event.wounds:
            return
        before = self._current_scene()
        self._replay.play(event)
        after = self._current_scene()
        match event:
            case happened.Entered():
                gate = self._replay.position.layout.main_entrance
                yield _still(0.4, level_of(gate), index, after, Marks(changed=[gate]))
            case happened.Woke(square):
                yield self._turning_over(index, before, square)
            case happened.Searched(square, searchers, card):
                yield self._turning_over(index, _with_aims(before, searchers, square), square)
                if card.to:
                    yield _still(0.5, level_of(card.to), index, after, Marks(selected=card.to))
            case happened.Attacked(target_id, attackers):
                square = _square_of(before, target_id)
                yield _still(0.5, level_of(square), index, _with_aims(after, attackers, square))
            case happened.Blow():
                yield _blow_beat(index, before, after, event)
            case happened.Hurt():
                yield _hurt_beat(index, after, event)
            case happened.TookTalisman(hero_id):
                square = _square_of(before, hero_id)
                yield _still(0.9, level_of(square), index, after, Marks(selected=square))
            case happened.DroppedTalisman(square):
                yield _still(0.7, level_of(square), index, after, Marks(selected=square))

    def _turning_over(self, index: int, before: Scene, square: str) -> Beat:
        """Returns a beat in which a marker turns over. Its card shows for a while, even if it then leaves the board."""
        known_cards = self._view.cards or self._replay.position.found.cards
        turned = before._replace(faces=before.faces | {square: face_of(known_cards, square)})

        def picture_at(share: float) -> tuple[Scene, Marks]:
            share_turned = min(1.0, max(0.0, (share - 0.15) / 0.4))  # It waits, turns, and then lies still.
            angle = share_turned * pi
            scene = before if angle < pi / 2 else turned
            return scene, Marks(turning={square: abs(cos(angle))})

        return Beat(0.9, level_of(square), index, picture_at)

    def _play_moves(self, moves: dict[int, happened.Moved]) -> list[Beat]:
        """Replays the moves, which are given by index, and returns their beats.

        All who are on one level walk at once. Then the view follows those who went through a doorway.
        """
        legs_left = {move.unit: _legs_of(move) for move in moves.values()}
        index_by_unit = {move.unit: index for index, move in moves.items()}
        beats = []
        while legs_left:
            level, legs = _next_legs_on_busiest_level(legs_left)
            longest_leg = max(len(leg) for leg in legs.values())
            seconds = min(1.1, 0.3 + 0.05 * longest_leg)
            first_index = min(index_by_unit[unit_id] for unit_id in legs)
            beats.append(Beat(seconds, level, first_index, _walking(self._current_scene(), legs)))
            for unit_id in legs:
                self._finish_leg(unit_id, legs_left)
        return _sped_up_to_fit(beats, _LONGEST_WALK)

    def _finish_leg(self, unit_id: str, legs_left: dict[str, list[_Leg]]) -> None:
        """Takes a unit's next leg out of `legs_left`, and moves it to the start of the one after, or else the end."""
        leg, *later_legs = legs_left[unit_id]
        if later_legs:
            legs_left[unit_id] = later_legs
            square = later_legs[0][0]
        else:
            del legs_left[unit_id]
            square = leg[-1]
        self._replay.play(happened.Moved(unit_id, leg[0], (square,)))

    def _pending_actions(self, last_index: int) -> Iterator[Beat]:
        """Yields a beat for each level on which the turn leaves actions that are not resolved yet."""
        aims = self._chapter.position.aims() if self._chapter.position else []
        scene = self._current_scene()._replace(aims=aims)
        levels = [level_of(square) for square, _target in aims]
        for level in dict.fromkeys(levels):  # each once, in order
            yield _still(0.6, level, last_index, scene)


def _still(seconds: float, level: int, index: int, scene: Scene, marks: Marks = NO_MARKS) -> Beat:
    """Returns a beat in which nothing moves."""
    return Beat(seconds, level, index, lambda _share: (scene, marks))


def _square_of(scene: Scene, unit_id: str) -> str:
    """Returns the square where the unit stands, or where it fell."""
    squares = {unit.id: unit.square for unit in (*scene.fallen, *scene.units)}
    return squares[unit_id]


def _with_aims(scene: Scene, unit_ids: Sequence[str], target_square: str) -> Scene:
    """Returns the scene with an arrow from each of those units to the square."""
    return scene._replace(aims=[(_square_of(scene, unit_id), target_square) for unit_id in unit_ids])


def _blow_beat(index: int, before: Scene, after: Scene, blow: happened.Blow) -> Beat:
    """Returns a beat in which the striker lunges and draws back. The wounds show from the height of the lunge."""
    striker_square = _square_of(before, blow.striker)
    target_square = _square_of(before, blow.target)

    def picture_at(share: float) -> tuple[Scene, Marks]:
        lunge = 0.4 * sin(min(1.0, share / 0.7) * pi)
        shifts = {blow.striker: _shift_towards(striker_square, target_square, lunge)}
        if share < 0.35:
            return before, Marks(shifts=shifts)
        return after, Marks(shifts=shifts, wounds={target_square: blow.wounds})

    return Beat(0.32, level_of(target_square), index, picture_at)


def _hurt_beat(index: int, after: Scene, hurt: happened.Hurt) -> Beat:
    """Returns a beat that shows all that a unit lost, or the square where it died."""
    square = _square_of(after, hurt.unit)
    if hurt.wounds_left:
        return _still(0.45, level_of(square), index, after, Marks(wounds={square: hurt.wounds}))
    return _still(0.7, level_of(square), index, after, Marks(changed=[square]))


def _legs_of(move: happened.Moved) -> list[_Leg]:
    return [list(leg) for _level, leg in groupby((move.start, *move.path), level_of)]


def _next_legs_on_busiest_level(legs_left: dict[str, list[_Leg]]) -> tuple[int, dict[str, _Leg]]:
    """Returns the level on which the most units walk next, and the legs that they walk there, by unit id."""
    next_legs = {unit_id: legs[0] for unit_id, legs in legs_left.items()}
    levels = [level_of(leg[0]) for leg in next_legs.values()]
    busiest = max(levels, key=levels.count)
    return busiest, {unit_id: leg for unit_id, leg in next_legs.items() if level_of(leg[0]) == busiest}


def _sped_up_to_fit(beats: Sequence[Beat], most_seconds: float) -> list[Beat]:
    speed = max(1.0, sum(beat.seconds for beat in beats) / most_seconds)
    return [beat._replace(seconds=beat.seconds / speed) for beat in beats]


def _walking(scene: Scene, legs: dict[str, _Leg]) -> _Animation:
    """Returns an animation in which each of those units walks its leg, and leaves a trail."""

    def picture_at(share: float) -> tuple[Scene, Marks]:
        share_walked = (1 - cos(min(1.0, share / 0.85) * pi)) / 2  # They gather speed, slow down, and rest.
        squares = {}
        shifts = {}
        trails = []
        for unit_id, leg in legs.items():
            whole_steps, part_of_step = divmod(share_walked * (len(leg) - 1), 1)
            steps = int(whole_steps)
            squares[unit_id] = leg[steps]
            trails.append(happened.Moved(unit_id, leg[0], tuple(leg[1 : steps + 1])))
            if part_of_step:
                shifts[unit_id] = _shift_towards(leg[steps], leg[steps + 1], part_of_step)
        units = [unit.at(squares.get(unit.id, unit.square)) for unit in scene.units]
        return scene._replace(units=units, trails=trails), Marks(shifts=shifts)

    return picture_at


def _shift_towards(start: str, end: str, share: float) -> Point:
    """Returns how many squares right and down it is to that share of the way from one square to another."""
    start_column, start_row = column_and_row(start)
    end_column, end_row = column_and_row(end)
    return (end_column - start_column) * share, (end_row - start_row) * share


PER_SECOND = 30  # frames
LONGEST_TURN = 4.5  # seconds, with what came of the player's own turn before it; a busier one plays faster
_WIPE_FRAMES = 5  # A whole new level in one frame would take Tk too long on a dense screen.


class Frame(NamedTuple):
    """A `Frame` is one picture of playback, with the moment of the game that it shows."""

    scene: Scene
    marks: Marks
    level: int
    turn: int
    event: int  # its index in the turn
    caption: str  # the story's sentence for it, if it has one
    wipe: float  # how much of the level shows yet, from the top, over the one before


class _TimedTurn(NamedTuple):
    """A `_TimedTurn` is a turn that is ready to be played back."""

    chapter: Chapter
    beats: list[Beat]
    speed: float  # how many times faster than usual the beats must play


def scene_at(view: View, turn: int, index: int | None = None) -> Scene:
    """Returns the scene just after that event of the turn. No index means its end, and -1 its start."""
    replay = replay_up_to(view, turn, index)
    events = events_up_to(view.chapters[turn - 1], index)
    scene = scene_of(replay.position, view.cards, events)
    fallen = [*fallen_before(view, turn), *replay.fallen]
    return scene._replace(fallen=fallen, hiding_place=audited_hiding_place(view))


def frames(view: View, since: int) -> Iterator[Frame]:
    """Yields the frames of all that a player who signed turn `since` has yet to see, `PER_SECOND` to a second."""
    level = 0
    frames_on_level = 0
    for chapter, beats, speed in _timed_turns(view, since):
        captions = _captions(view, chapter)
        for beat in beats:
            if beat.level != level:
                level = beat.level
                frames_on_level = 0
            caption = captions.get(beat.event_index, "")
            frame_count = max(1, int(beat.seconds / speed * PER_SECOND))
            for frame_number in range(1, frame_count + 1):
                frames_on_level += 1
                wipe = min(1.0, frames_on_level / _WIPE_FRAMES)
                scene, marks = beat.picture_at(frame_number / frame_count)
                yield Frame(scene, marks, level, chapter.number, beat.event_index, caption, wipe)


def _timed_turns(view: View, since: int) -> Iterator[_TimedTurn]:
    """Yields each unseen turn, at a speed at which all that one email brought fits in `LONGEST_TURN`."""
    for email in _unseen_by_email(view, since):
        turns = [(chapter, beats_of(view, chapter, first_index)) for chapter, first_index in email]
        seconds = sum(beat.seconds for _chapter, beats in turns for beat in beats)
        speed = max(1.0, seconds / LONGEST_TURN)
        for chapter, beats in turns:
            yield _TimedTurn(chapter, beats, speed)


def _unseen_by_email(view: View, since: int) -> list[list[tuple[Chapter, int]]]:
    """Returns the unseen turns that each email brought, each turn with the index of its first unseen event."""
    emails = defaultdict(list)
    for chapter, first_index in first_unseen(view, since):
        # The outcome of the player's own turn comes in one email with the turn after it.
        arrived_with_turn = max(chapter.number, since + 1)
        emails[arrived_with_turn].append((chapter, first_index))
    return list(emails.values())


def _captions(view: View, chapter: Chapter) -> dict[int, str]:
    """Returns the caption of each event, by its index. A move has none, and blows keep the one that began the fight."""
    first_sentences: dict[int, str] = {}
    for line in tell_chapter(view, chapter):
        if line.moment and line.style != "roll":
            first_sentences.setdefault(line.moment.index, line.text)
    captions: dict[int, str] = {}
    for index, event in enumerate(events_of(chapter)):
        if isinstance(event, happened.Blow | happened.BrokeOff):
            captions[index] = captions[index - 1]
        elif not isinstance(event, happened.Moved):
            captions[index] = first_sentences.get(index, "")
    return captions
