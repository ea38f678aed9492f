"""This module shows a turn as it happened: the board at any moment, and the frames that lead from one to the next."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..rules import events as happened
from ..rules.view import Chapter, View
from ..story.ending import audited_hiding_place
from ..story.moments import events_of, first_unseen
from ..story.narration import tell_chapter
from .beats import Beat, beats_of
from .history import events_up_to, fallen_before, replay_up_to
from .level import Marks
from .scene import Scene, scene_of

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
