"""The words of an email or a chat message: in full, cut down, and as HTML. All of it comes from the public view."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from ..picture import GOLD, HERO, INK, IVORY, MINION, MIST, NIGHT
from ..rules.position import View
from ..rules.values import other
from ..rules.words import counted
from ..story.headline import headline
from ..story.names import SQUARE_IN_TEXT
from ..story.narration import Line, as_text, tell_news
from ..story.terms import name_and_length

_QUIET_COLOUR = "#655f58"


class Wording(NamedTuple):
    headline: str
    lead: str  # the opening sentences: which turn this is and whose move, or what the game is
    story: list[Line]
    next_step: str  # what the reader is to do
    footnote: str = ""

    def text(self) -> str:
        parts = [self.headline, self.lead, as_text(self.story), self.next_step, self.footnote]
        return "\n\n".join(part for part in parts if part)

    def shorter_versions(self) -> Iterator["Wording"]:
        """This wording, then fewer and fewer of its events with the comment, and then the same without it."""
        yield self
        comment = _comment_in(self.story)
        events = [line for line in self.story if line not in comment and line.style != "quiet"]
        for ending in [comment, []] if comment else [[]]:
            for count in range(len(events), 0, -1):
                if events[count - 1].style != "heading":
                    yield self._replace(
                        story=[*events[:count], Line("quiet", "(Open the turn for the rest.)"), *ending]
                    )
            yield self._replace(story=ending)

    def html(self, scoreboard: Sequence[tuple[str, str]], picture_id: str) -> str:
        """For a phone. Mail programs drop style sheets, so each element has its own style."""
        # The headline is the first text, since an inbox shows that beside the subject.
        banner = [_div(f"color:{GOLD};font:bold 24px/1.2 Georgia,serif", escape(self.headline))]
        banner += [_div(f"color:{IVORY};margin-top:8px", escape(text)) for text in self.lead.split("\n\n")]
        sections = [_div(f"background:{NIGHT};padding:20px 18px 16px", *banner)]
        if self.story:
            sections.append(_div("padding:4px 18px 18px", *_story_html(self.story)))

        picture = f'<img src="cid:{picture_id}" alt="The board" width="390" style="display:block;width:100%">'
        if scoreboard:
            sections += [picture, _scoreboard_html(scoreboard)]
            small_print = self.next_step
        else:  # It is an invitation, whose reader must be told first what to do. The one link is the sender's own.
            linked = re.sub(r"https?://\S+", r'<a href="\g<0>">\g<0></a>', escape(self.next_step))
            sections += [_div("padding:16px 18px;font-weight:bold", linked.replace("\n", "<br>")), picture]
            small_print = self.footnote
        if small_print:
            sections.append(_div(f"padding:14px 18px;color:{_QUIET_COLOUR};font-size:14px", escape(small_print)))

        font = "font:16px/1.4 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif"
        sheet = f"max-width:480px;margin:0 auto;background:{IVORY};color:{INK};overflow-wrap:anywhere;{font}"
        return (
            '<html><head><meta name="viewport" content="width=device-width,initial-scale=1"></head>\n'
            f'<body style="margin:0">{_div(sheet, *sections)}</body></html>'
        )


def turn_wording(view: View, how_to_open: str, score: str, is_reminder: bool) -> Wording:
    number = len(view.chapters)
    last = view.chapters[-1]
    # `arrival/pastes.py` looks for these words, to tell when a turn is missing from a pasted text.
    announcement = f"Here is turn {number}, once more." if is_reminder else f"Here is turn {number}."
    if not (last.position and last.position.ending):
        standing = f"It is {other(last.side).title()}'s move."
    elif view.audited:
        standing = f"The game is over. {score}"
    else:
        standing = f"Evil has yet to show the set-up, which confirms the result. {score}"
    lead = f"{announcement} {standing}".strip()
    return Wording(headline(view, number - 1), lead, tell_news(view, number - 1), how_to_open)


def known_opponent_wording(view: View, how_to_open: str, score: str, rematch: bool) -> Wording:
    challenge = "I challenge you to a rematch" if rematch else "I challenge you to another game of Citadel"
    return Wording(challenge, f"{score} {_offer(view)}".strip(), _comment_in(tell_news(view, 0)), how_to_open)


def newcomer_wording(view: View, how_to_open: str, app_link: str) -> Wording:
    how_to_get = "To play, you need the free Citadel program on a computer. Reply, and I will send you a link to it."
    if app_link:
        how_to_get = f"To play, start the free Citadel program on a computer: {app_link}"
    return Wording(
        headline="I challenge you to Citadel",
        lead="It is a board game by email. Evil hides a Talisman among monsters and traps, "
        f"and Good's heroes try to steal it. {_offer(view)}",
        story=_comment_in(tell_news(view, 0)),
        next_step=f"{how_to_get}\n{how_to_open}",
        footnote="It is not from an app store, so your computer warns you once. Windows: More info, Run anyway. "
        "Mac: System Settings, Privacy & Security, Open Anyway.",
    )


def _offer(view: View) -> str:
    text = f"You would play {other(view.chapters[0].side).title()} in {name_and_length(view.terms, view.position)}"
    if wakes := view.terms.wakes:
        text += f" By a house variant, Evil may wake {counted(wakes, 'minion')} a turn."
    return text


def _comment_in(story: list[Line]) -> list[Line]:
    return [line for line in story if line.style in ("speaker", "comment")]


def _div(style: str, *inner_html: str) -> str:
    return f'<div style="{style}">{"".join(inner_html)}</div>\n'


def _story_html(story: Sequence[Line]) -> Iterator[str]:
    for is_comment, group in groupby(story, lambda line: line.style == "comment"):
        lines = list(group)
        if is_comment:  # Its lines share a speech bubble.
            bubble = "#fbe7e6;margin:0 0 0 40px" if lines[0].side == "evil" else "#e3edfb;margin:0 40px 0 0"
            words = "<br>".join(escape(line.text) for line in lines)
            yield _div(f"background:{bubble};padding:8px 12px;border-radius:12px", words)
            continue
        for line in lines:
            colour = {"good": HERO, "evil": MINION, None: INK}[line.side]
            speaker_indent = 52 if line.side == "evil" else 12  # above the text of that side's bubble
            styles = {
                "heading": f"margin-top:16px;color:{colour};font-size:13px;font-weight:bold",
                "speaker": f"margin:14px 0 3px {speaker_indent}px;color:{colour};font-size:13px",
                "big": f"margin-top:6px;color:{colour};font-weight:bold",
                "quiet": f"margin-top:6px;color:{_QUIET_COLOUR}",
            }
            square = r'<b style="font:bold 15px Menlo,Consolas,monospace;white-space:nowrap">\g<0></b>'
            yield _div(styles.get(line.style, "margin-top:6px"), SQUARE_IN_TEXT.sub(square, escape(line.text)))


def _scoreboard_html(scoreboard: Sequence[tuple[str, str]]) -> str:
    rows = "".join(
        f'<tr><td style="color:{MIST};padding-right:12px;white-space:nowrap;vertical-align:top">{escape(label)}</td>'
        f'<td style="color:{IVORY};font-weight:bold">{escape(value)}</td></tr>\n'
        for label, value in scoreboard
    )
    return _div(f"background:{NIGHT};padding:10px 18px 14px", f'<table style="font-size:14px">{rows}</table>')
