"""Playing turns back as they happened. Events become beats, each on one level, and beats become frames."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import cos, pi, sin
from typing import NamedTuple

from ..rules import events as happened
from ..rules.levels import column_and_row, level_of
from ..rules.position import Chapter, View
from ..story.deeds import events_of, first_unseen
from ..story.narration import tell_chapter
from .level import NO_MARKS, Marks
from .pen import Point
from .scene import Replay, Scene, face_of

PER_SECOND = 30  # frames
LONGEST_TURN = 4.5  # seconds, with what came of the player's own turn before it; a busier one plays faster
_LONGEST_WALK = 2.0  # seconds, for all of a turn's moves together
_WIPE_FRAMES = 5  # A whole new level in one frame would take Tk too long on a dense screen.

# It takes the share of a beat that has passed, from 0 to 1, and returns what to draw then.
_Animation = Callable[[float], tuple[Scene, Marks]]


class Frame(NamedTuple):
    scene: Scene
    marks: Marks
    level: int
    turn: int
    event: int  # its index in the turn
    caption: str  # the story's sentence for it, if it has one
    wipe: float  # how much of the level shows yet, from the top, over the one before


class _Beat(NamedTuple):
    seconds: float
    level: int
    event_index: int
    picture_at: _Animation


def scene_at(view: View, turn: int, index: int | None = None) -> Scene:
    """The scene just after that event of the turn. No index means its end, and -1 its start."""
    replay = Replay(view, turn, index)
    return replay.scene(replay.events)


def frames(view: View, since: int) -> Iterator[Frame]:
    """All that a player who signed turn `since` has yet to see. What one email brought fits in `LONGEST_TURN`."""
    emails = defaultdict(list)
    for chapter, first_index in first_unseen(view, since):
        # The outcome of the player's own turn comes in one email with the turn after it.
        arrived_with_turn = max(chapter.number, since + 1)
        emails[arrived_with_turn].append((chapter, first_index))

    level = 0
    frames_on_level = 0
    for email in emails.values():
        turns = [(chapter, _beats_of(view, chapter, first_index)) for chapter, first_index in email]
        seconds = sum(beat.seconds for _chapter, beats in turns for beat in beats)
        speed = max(1.0, seconds / LONGEST_TURN)
        for chapter, beats in turns:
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


def _captions(view: View, chapter: Chapter) -> dict[int, str]:
    """By the event's index. A move has none, and blows keep the one that began the fight."""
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


def _beats_of(view: View, chapter: Chapter, first_index: int) -> list[_Beat]:
    replay = Replay(view, chapter.number, first_index - 1)
    events = events_of(chapter)
    beats = []
    moves: dict[int, happened.Moved] = {}  # by index. Those that follow one another play together.
    for index, event in enumerate(events[first_index:], first_index):
        if isinstance(event, happened.Moved):
            moves[index] = event
        else:
            beats += _play_moves(replay, moves)
            moves = {}
            beats += _play_event(replay, index, event)
    beats += _play_moves(replay, moves)

    # Last come the actions that are not resolved yet, a level at a time.
    aims = chapter.position.aims() if chapter.position else []
    scene = replay.scene()._replace(aims=aims)
    levels = [level_of(square) for square, _target in aims]
    for level in dict.fromkeys(levels):  # each once, in order
        beats.append(_still(0.6, level, len(events) - 1, scene))
    return beats


def _play_event(replay: Replay, index: int, event: happened.Event) -> Iterator[_Beat]:
    if isinstance(event, happened.Blow) and not event.wounds:
        return
    before = replay.scene()
    replay.play(event)
    after = replay.scene()

    match event:
        case happened.Entered():
            gate = replay.position.layout.main_entrance
            yield _still(0.4, level_of(gate), index, after, Marks(changed=[gate]))
        case happened.Woke(square):
            yield _turning_over(replay, index, before, square)
        case happened.Searched(square, searchers, card):
            yield _turning_over(replay, index, _with_aims(before, searchers, square), square)
            if card.to:
                yield _still(0.5, level_of(card.to), index, after, Marks(selected=card.to))
        case happened.Attacked(target_id, attackers):
            square = before.unit_squares()[target_id]
            yield _still(0.5, level_of(square), index, _with_aims(after, attackers, square))
        case happened.Blow():
            yield _lunging(index, before, after, event)
        case happened.Hurt(unit_id, wounds, wounds_left):
            square = after.unit_squares()[unit_id]
            if wounds_left:
                yield _still(0.45, level_of(square), index, after, Marks(wounds={square: wounds}))
            else:
                yield _still(0.7, level_of(square), index, after, Marks(changed=[square]))
        case happened.TookTalisman(hero_id):
            square = before.unit_squares()[hero_id]
            yield _still(0.9, level_of(square), index, after, Marks(selected=square))
        case happened.DroppedTalisman(square):
            yield _still(0.7, level_of(square), index, after, Marks(selected=square))


def _still(seconds: float, level: int, index: int, scene: Scene, marks: Marks = NO_MARKS) -> _Beat:
    return _Beat(seconds, level, index, lambda _share: (scene, marks))


def _with_aims(scene: Scene, unit_ids: Sequence[str], target: str) -> Scene:
    squares = scene.unit_squares()
    return scene._replace(aims=[(squares[unit_id], target) for unit_id in unit_ids])


def _turning_over(replay: Replay, index: int, before: Scene, square: str) -> _Beat:
    """The card shows for a while, even if it then leaves the board."""
    known_cards = replay.view.cards or replay.position.found.cards
    turned = before._replace(faces=before.faces | {square: face_of(known_cards, square)})

    def picture_at(share: float) -> tuple[Scene, Marks]:
        share_turned = min(1.0, max(0.0, (share - 0.15) / 0.4))  # It waits, turns, and then lies still.
        angle = share_turned * pi
        scene = before if angle < pi / 2 else turned
        return scene, Marks(turning={square: abs(cos(angle))})

    return _Beat(0.9, level_of(square), index, picture_at)


def _lunging(index: int, before: Scene, after: Scene, blow: happened.Blow) -> _Beat:
    """The striker lunges and draws back. The wounds show from the height of the lunge."""
    squares = before.unit_squares()
    target = squares[blow.target]

    def picture_at(share: float) -> tuple[Scene, Marks]:
        lunge = 0.4 * sin(min(1.0, share / 0.7) * pi)
        shifts = {blow.striker: _shift_towards(squares[blow.striker], target, lunge)}
        if share < 0.35:
            return before, Marks(shifts=shifts)
        return after, Marks(shifts=shifts, wounds={target: blow.wounds})

    return _Beat(0.32, level_of(target), index, picture_at)


def _play_moves(replay: Replay, moves: dict[int, happened.Moved]) -> list[_Beat]:
    """All who are on the busiest level walk at once. Then the view follows those who went through a doorway."""
    legs_left = {}  # by unit. A leg is the squares of a move that lie one after another on the same level.
    index_by_unit = {}
    for index, move in moves.items():
        legs_left[move.unit] = [list(leg) for _level, leg in groupby((move.start, *move.path), level_of)]
        index_by_unit[move.unit] = index

    beats = []
    while legs_left:
        next_legs = {unit_id: legs[0] for unit_id, legs in legs_left.items()}
        levels = [level_of(leg[0]) for leg in next_legs.values()]
        level = max(levels, key=levels.count)
        walkers = {unit_id: leg for unit_id, leg in next_legs.items() if level_of(leg[0]) == level}
        longest_leg = max(len(leg) for leg in walkers.values())
        seconds = min(1.1, 0.3 + 0.05 * longest_leg)
        first_index = min(index_by_unit[unit_id] for unit_id in walkers)
        beats.append(_Beat(seconds, level, first_index, _walking(replay.scene(), walkers)))

        for unit_id, leg in walkers.items():
            if later_legs := legs_left[unit_id][1:]:
                legs_left[unit_id] = later_legs
                replay.move([unit_id], later_legs[0][0])
            else:
                del legs_left[unit_id]
                replay.move([unit_id], leg[-1])

    speed = max(1.0, sum(beat.seconds for beat in beats) / _LONGEST_WALK)
    return [beat._replace(seconds=beat.seconds / speed) for beat in beats]


def _walking(scene: Scene, legs: dict[str, list[str]]) -> _Animation:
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
    """How many squares right and down it is to that share of the way from one square to another."""
    start_column, start_row = column_and_row(start)
    end_column, end_row = column_and_row(end)
    return (end_column - start_column) * share, (end_row - start_row) * share
