"""What an email or a chat message says, at full length and cut down. All of it comes from the public view."""

from collections.abc import Iterator
from typing import NamedTuple

from ..rules.presets import PRESETS, nearest_preset
from ..rules.terms import Terms
from ..rules.values import other
from ..rules.view import View
from ..rules.words import counted
from ..story.headline import headline
from ..story.narration import Line, as_text, tell_news

_WARNING = (
    "It is not from an app store, so your computer warns you once. Windows: More info, Run anyway. "
    "Mac: System Settings, Privacy & Security, Open Anyway."
)


class Wording(NamedTuple):
    headline: str
    lead: str
    story: list[Line]
    next_step: str
    footnote: str = ""

    def text(self) -> str:
        return "\n\n".join(filter(None, [self.headline, self.lead, as_text(self.story), self.next_step, self.footnote]))

    def shortened(self) -> Iterator["Wording"]:
        """Itself, and then with ever less story. The comment goes last, and what to do never does."""
        yield self
        comment = [line for line in self.story if line.style in ("speaker", "comment")]
        told = [line for line in self.story if line.style not in ("speaker", "comment", "quiet")]
        more = Line("quiet", "(Open the turn for the rest.)")
        for kept in [comment, []] if comment else [[]]:
            for count in range(len(told), 0, -1):
                if told[count - 1].style != "heading":
                    yield self._replace(story=[*told[:count], more, *kept])
            yield self._replace(story=kept)


def turn_wording(view: View, how: str, score: str, again: bool) -> Wording:
    number, last = len(view.chapters), view.chapters[-1]
    if not (last.position and last.position.ending):
        standing = f"It is {other(last.side).title()}'s move."
    elif view.audited:
        standing = f"The game is over. {score}"
    else:
        standing = f"Evil has yet to show the set-up, which confirms the result. {score}"
    lead = f"Here is turn {number}{', once more' * again}. {standing}"
    return Wording(headline(view, number - 1), lead.strip(), tell_news(view, number - 1), how)


def known_opponent_wording(view: View, how: str, score: str, rematch: bool) -> Wording:
    """An invitation for someone who has played before, and so has the program."""
    headline = "I challenge you to a rematch" if rematch else "I challenge you to another game of Citadel"
    return Wording(headline, f"{score} {_offer(view)}".strip(), _comment(view), how)


def invitation_wording(view: View, how: str, app_link: str) -> Wording:
    """For someone who has never heard of the game."""
    lead = (
        "It is a board game for two, played by email. Evil hides a Talisman among monsters and traps, "
        f"and Good sends in heroes to steal it. {_offer(view)}"
    )
    if app_link:
        get = f"To play, start the free Citadel program on a computer: {app_link}"
    else:
        get = "To play, you need the free Citadel program on a computer. Reply, and I will send you a link to it."
    return Wording("I challenge you to Citadel", lead, _comment(view), f"{get}\n{how}", _WARNING)


def _offer(view: View) -> str:
    sentences = [f"You would play {other(view.chapters[0].side).title()}.", _length(view.terms)]
    if wakes := view.terms.wakes:
        sentences.append(f"By a house variant, Evil may wake {counted(wakes, 'hidden minion')} a turn.")
    return " ".join(sentences)


def _length(terms: Terms) -> str:
    name = nearest_preset(terms)
    if PRESETS[name].terms == terms:
        return f"It takes {PRESETS[name].length} in all."
    return f"My terms are a change on {name}, which takes {PRESETS[name].length}."


def _comment(view: View) -> list[Line]:
    return [line for line in tell_news(view, 0) if line.style in ("speaker", "comment")]
