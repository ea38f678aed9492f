"""This module words an email or a chat message, at full length and cut down. All of it comes from the public view."""

from collections.abc import Iterator
from typing import NamedTuple

from ..rules.position import View
from ..rules.values import other
from ..rules.words import counted
from ..story.headline import headline
from ..story.narration import as_text, tell_news
from ..story.teller import Line
from ..story.terms import name_and_length

_INSTALL_WARNING = (
    "It is not from an app store, so your computer warns you once. Windows: More info, Run anyway. "
    "Mac: System Settings, Privacy & Security, Open Anyway."
)


class Wording(NamedTuple):
    """A `Wording` holds the words that go with a turn, in the order in which they are read."""

    headline: str
    lead: str  # the opening sentences: which turn this is and whose move, or what the game is
    story: list[Line]
    next_step: str  # what the reader is to do
    footnote: str = ""

    def text(self) -> str:
        """Returns all the words as plain text, with a blank line between the parts."""
        parts = [self.headline, self.lead, as_text(self.story), self.next_step, self.footnote]
        return "\n\n".join(part for part in parts if part)

    def shorter_versions(self) -> Iterator["Wording"]:
        """Yields this wording, then fewer and fewer of its events with the comment, and then the same without it."""
        yield self
        comment = [line for line in self.story if _is_comment(line)]
        events = [line for line in self.story if not _is_comment(line) and line.style != "quiet"]
        if comment:
            for story in _ever_fewer(events):
                yield self._replace(story=[*story, *comment])
        for story in _ever_fewer(events):
            yield self._replace(story=story)


def _ever_fewer(events: list[Line]) -> Iterator[list[Line]]:
    """Yields ever shorter beginnings of a story, each with a line that says so, and at last no story at all."""
    for count in range(len(events), 0, -1):
        beginning = events[:count]
        if beginning[-1].style != "heading":
            yield [*beginning, Line("quiet", "(Open the turn for the rest.)")]
    yield []


def _is_comment(line: Line) -> bool:
    """Says whether the line is a part of a player's comment, or names who wrote one."""
    return line.style in ("speaker", "comment")


def turn_wording(view: View, how_to_open: str, score: str, is_reminder: bool) -> Wording:
    """Returns the words for any turn after the first. `score` is included only if the game has ended."""
    number = len(view.chapters)
    # `arrival/blocks.py` looks for these words, to tell when a turn is missing from a pasted text.
    announcement = f"Here is turn {number}, once more." if is_reminder else f"Here is turn {number}."
    lead = f"{announcement} {_standing(view, score)}".strip()
    return Wording(headline(view, number - 1), lead, tell_news(view, number - 1), how_to_open)


def _standing(view: View, score: str) -> str:
    """Returns the sentences that say whose move it is, or that the game has ended."""
    last_chapter = view.chapters[-1]
    if not (last_chapter.position and last_chapter.position.ending):
        return f"It is {other(last_chapter.side).title()}'s move."
    if view.audited:
        return f"The game is over. {score}"
    return f"Evil has yet to show the set-up, which confirms the result. {score}"


def known_opponent_wording(view: View, how_to_open: str, score: str, rematch: bool) -> Wording:
    """Returns the words of an invitation for someone who has played before, and so has the program."""
    challenge = "I challenge you to a rematch" if rematch else "I challenge you to another game of Citadel"
    return Wording(challenge, f"{score} {_offer(view)}".strip(), _invitation_comment(view), how_to_open)


def invitation_wording(view: View, how_to_open: str, app_link: str) -> Wording:
    """Returns the words of an invitation for someone who has never heard of the game."""
    lead = (
        "It is a board game by email. Evil hides a Talisman among monsters and traps, "
        f"and Good's heroes try to steal it. {_offer(view)}"
    )
    if app_link:
        how_to_get = f"To play, start the free Citadel program on a computer: {app_link}"
    else:
        how_to_get = (
            "To play, you need the free Citadel program on a computer. Reply, and I will send you a link to it."
        )
    next_step = f"{how_to_get}\n{how_to_open}"
    return Wording("I challenge you to Citadel", lead, _invitation_comment(view), next_step, _INSTALL_WARNING)


def _offer(view: View) -> str:
    """Returns the sentences that say which side the reader would play, in which kind of game, and for how long."""
    side = other(view.chapters[0].side).title()
    text = f"You would play {side} in {name_and_length(view.terms, view.position)}"
    if wakes := view.terms.wakes:
        text += f" By a house variant, Evil may wake {counted(wakes, 'minion')} a turn."
    return text


def _invitation_comment(view: View) -> list[Line]:
    return [line for line in tell_news(view, 0) if _is_comment(line)]
