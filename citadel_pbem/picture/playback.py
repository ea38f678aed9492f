"""A turn as it happened: the board at any moment, and the frames that lead from one to the next."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import cos, pi, sin
from typing import NamedTuple

from ..rules import events as happened
from ..rules.squares import column_and_row, level_of
from ..rules.view import Chapter, View
from ..story.ending import audited_hiding_place
from ..story.moments import events_of, first_unseen
from ..story.narration import tell_chapter
from .history import fallen_before, replayed
from .level import NO_MARKS, Marks
from .pen import Point
from .scene import Scene, face_of, scene_of

PER_SECOND = 30
LONGEST_TURN = 4.5  # seconds, with what came of the player's own turn before it; a busier one plays faster
_LONGEST_WALK = 2.0  # for all of a turn's moves together
_WIPE = 5  # frames; a whole new level in one would take Tk too long on a dense screen

Picture = tuple[Scene, Marks]


class Frame(NamedTuple):
    scene: Scene
    marks: Marks
    level: int
    turn: int
    event: int  # its index in the turn
    caption: str  # the story's sentence for it, if it has one
    wipe: float  # how much of the level shows yet, from the top, over the one before


class _Beat(NamedTuple):
    """A stretch of playback. `draw` takes the share of it that has passed."""

    seconds: float
    level: int
    event: int
    draw: Callable[[float], Picture]


def scene_at(view: View, turn: int, index: int | None = None) -> Scene:
    """Just after that event of the turn, or with no index at its end."""
    replay, events = replayed(view, turn, index), events_of(view.chapters[turn - 1])
    scene = scene_of(replay.position, view.cards, events if index is None else events[: index + 1])
    return scene._replace(fallen=[*fallen_before(view, turn), *replay.fallen], hiding_place=audited_hiding_place(view))


def frames(view: View, since: int) -> Iterator[Frame]:
    """What a player who signed turn `since` has yet to see, PER_SECOND to a second."""
    level = frames_here = 0
    for chapter, beats, haste in _timed_turns(view, since):
        captions = _captions(view, chapter)
        for beat in beats:
            count = max(1, int(beat.seconds / haste * PER_SECOND))
            if beat.level != level:
                level, frames_here = beat.level, 0
            for frame in range(1, count + 1):
                frames_here += 1
                caption, wipe = captions.get(beat.event, ""), min(1.0, frames_here / _WIPE)
                yield Frame(*beat.draw(frame / count), level, chapter.number, beat.event, caption, wipe)


def _timed_turns(view: View, since: int) -> Iterator[tuple[Chapter, list[_Beat], float]]:
    """Each unseen turn with its beats, and how many times faster than usual they must play."""
    # The outcome of the player's own turn comes in one email with the turn after it, so the two share their time.
    for _, email in groupby(first_unseen(view, since), lambda unseen: max(unseen[0].number, since + 1)):
        turns = [(chapter, list(_Director(view, chapter, first).beats())) for chapter, first in email]
        seconds = sum(beat.seconds for _, beats in turns for beat in beats)
        for chapter, beats in turns:
            yield chapter, beats, max(1.0, seconds / LONGEST_TURN)


def _captions(view: View, chapter: Chapter) -> dict[int, str]:
    """By event. Walking has none, and the blows of a fight keep the one that began it."""
    lines = [line for line in tell_chapter(view, chapter) if line.style != "roll"]
    told = {line.moment.index: line.text for line in reversed(lines) if line.moment}
    captions: dict[int, str] = {}
    for index, event in enumerate(events_of(chapter)):
        if isinstance(event, happened.Blow | happened.BrokeOff):
            captions[index] = captions[index - 1]
        elif not isinstance(event, happened.Moved):
            captions[index] = told.get(index, "")
    return captions


class _Director:
    """Turns the events of one turn into beats."""

    def __init__(self, view: View, chapter: Chapter, first: int) -> None:
        self.view, self.chapter, self.first = view, chapter, first
        self.replay = replayed(view, chapter.number, first - 1)
        self.fallen = fallen_before(view, chapter.number)

    def beats(self) -> Iterator[_Beat]:
        events = list(enumerate(events_of(self.chapter)))[self.first :]
        for walking, run in groupby(events, lambda it: isinstance(it[1], happened.Moved)):
            if walking:
                yield from self._walks([(index, it) for index, it in run if isinstance(it, happened.Moved)])
            else:
                for index, event in run:
                    yield from self._event(index, event)
        last = self._scene()
        aims = scene_of(self.chapter.position, {}).aims if self.chapter.position else ()
        for level in dict.fromkeys(level_of(start) for start, _ in aims):  # These are not resolved yet.
            yield _still(0.6, level, len(events_of(self.chapter)) - 1, last._replace(aims=aims))

    def _scene(self) -> Scene:
        scene = scene_of(self.replay.position, self.view.cards)
        return scene._replace(fallen=[*self.fallen, *self.replay.fallen], hiding_place=audited_hiding_place(self.view))

    def _event(self, index: int, event: happened.Event) -> Iterator[_Beat]:
        if isinstance(event, happened.Blow) and not event.wounds:
            return
        before = self._scene()
        at = {unit.id: unit for unit in before.units}
        self.replay.play(event)
        after = self._scene()
        match event:
            case happened.Entered():
                gate = self.replay.position.layout.main_entrance
                yield _still(0.4, level_of(gate), index, after, Marks(changed=[gate]))
            case happened.Woke(square):
                yield self._turning(index, before, square)
            case happened.Searched(square, by, card):
                yield self._turning(index, before._replace(aims=[(at[id].square, square) for id in by]), square)
                if card.to:
                    yield _still(0.5, level_of(card.to), index, after, Marks(selected=card.to))
            case happened.Attacked(target, by):
                aims = [(at[id].square, at[target].square) for id in by]
                yield _still(0.5, level_of(at[target].square), index, after._replace(aims=aims))
            case happened.Blow(striker, target, _, _, wounds):
                yield _blow(index, before, after, striker, at[striker].square, at[target].square, wounds)
            case happened.Hurt(unit, wounds, left):
                square = next(it.square for it in (*after.units, *after.fallen) if it.id == unit)
                marks = Marks(wounds={square: wounds}) if left else Marks(changed=[square])
                yield _still(0.45 if left else 0.7, level_of(square), index, after, marks)
            case happened.TookTalisman(hero):
                yield _still(0.9, level_of(at[hero].square), index, after, Marks(selected=at[hero].square))
            case happened.DroppedTalisman(square):
                yield _still(0.7, level_of(square), index, after, Marks(selected=square))

    def _turning(self, index: int, before: Scene, square: str) -> _Beat:
        """The card shows for a while, even one that then leaves the board."""
        face = face_of(self.view.cards or self.replay.position.found.cards, square)
        turned = before._replace(faces=before.faces | {square: face})

        def draw(share: float) -> Picture:
            angle = min(1.0, max(0.0, (share - 0.15) / 0.4)) * pi
            return before if angle < pi / 2 else turned, Marks(turning={square: abs(cos(angle))})

        return _Beat(0.9, level_of(square), index, draw)

    def _walks(self, moves: Sequence[tuple[int, happened.Moved]]) -> Iterator[_Beat]:
        """All who are on one level walk at once. Then the view follows those who went through a doorway."""
        legs = {it.unit: [list(leg) for _, leg in groupby((it.start, *it.path), level_of)] for _, it in moves}
        indexes = {it.unit: index for index, it in moves}
        beats = []
        while legs:
            levels = [level_of(rest[0][0]) for rest in legs.values()]
            level = max(levels, key=levels.count)
            paths = {id: rest.pop(0) for id, rest in legs.items() if level_of(rest[0][0]) == level}
            seconds = min(1.1, 0.3 + 0.05 * max(map(len, paths.values())))
            beats.append(_Beat(seconds, level, min(indexes[id] for id in paths), _walking(self._scene(), paths)))
            for id, path in paths.items():
                self.replay.play(happened.Moved(id, path[0], (legs[id][0][0] if legs[id] else path[-1],)))
            legs = {id: rest for id, rest in legs.items() if rest}
        haste = max(1.0, sum(beat.seconds for beat in beats) / _LONGEST_WALK)
        return (beat._replace(seconds=beat.seconds / haste) for beat in beats)


def _still(seconds: float, level: int, index: int, scene: Scene, marks: Marks = NO_MARKS) -> _Beat:
    return _Beat(seconds, level, index, lambda _: (scene, marks))


def _towards(start: str, end: str, share: float) -> Point:
    (x0, y0), (x1, y1) = column_and_row(start), column_and_row(end)
    return (x1 - x0) * share, (y1 - y0) * share


def _walking(scene: Scene, paths: dict[str, list[str]]) -> Callable[[float], Picture]:
    def draw(share: float) -> Picture:
        share = (1 - cos(min(1.0, share / 0.85) * pi)) / 2  # They gather speed, slow down, and rest.
        squares, shifts, trails = {}, {}, []
        for id, path in paths.items():
            steps, part = divmod(share * (len(path) - 1), 1)
            done = path[: int(steps) + 1]
            squares[id] = done[-1]
            trails.append(happened.Moved(id, path[0], tuple(done[1:])))
            if part:
                shifts[id] = _towards(done[-1], path[len(done)], part)
        units = [unit.at(squares.get(unit.id, unit.square)) for unit in scene.units]
        return scene._replace(units=units, trails=trails), Marks(shifts=shifts)

    return draw


def _blow(index: int, before: Scene, after: Scene, striker: str, start: str, target: str, wounds: int) -> _Beat:
    def draw(share: float) -> Picture:
        lunge = Marks(shifts={striker: _towards(start, target, 0.4 * sin(min(1.0, share / 0.7) * pi))})
        return (before, lunge) if share < 0.35 else (after, lunge._replace(wounds={target: wounds}))

    return _Beat(0.32, level_of(target), index, draw)
