"""This module sets an email's words as HTML for a phone.

Mail programs drop style sheets, so each element has its own style.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from ..picture.pen import GOLD, HERO, INK, IVORY, MINION, MIST, NIGHT
from ..story.names import SQUARE_IN_TEXT
from ..story.teller import Line
from .wording import Wording

_QUIET_COLOUR = "#655f58"
_SIDE_COLOURS = {"good": HERO, "evil": MINION, None: INK}
_BUBBLE_STYLES = {
    "good": "background:#e3edfb;margin:0 40px 0 0",
    "evil": "background:#fbe7e6;margin:0 0 0 40px",
}
_FONT = "font:16px/1.4 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif"
_SHEET_STYLE = f"max-width:480px;margin:0 auto;background:{IVORY};color:{INK};overflow-wrap:anywhere;{_FONT}"
_SQUARE_STYLE = "font:bold 15px Menlo,Consolas,monospace;white-space:nowrap"


def email_html(wording: Wording, scoreboard: Sequence[tuple[str, str]], picture_id: str) -> str:
    """Returns the HTML body of an email. An invitation has no scoreboard. `picture_id` is the board's Content-ID."""
    picture = f'<img src="cid:{picture_id}" alt="The board" width="390" style="display:block;width:100%">'
    sections = [_banner(wording)]
    if wording.story:
        sections.append(_div("padding:4px 18px 18px", *_story(wording.story)))
    if scoreboard:
        sections += [picture, _scoreboard_table(scoreboard), _small_print(wording.next_step)]
    else:  # It is an invitation, whose reader must be told first what to do.
        sections += [_next_step(wording.next_step), picture, _small_print(wording.footnote)]
    return (
        '<html><head><meta name="viewport" content="width=device-width,initial-scale=1"></head>\n'
        f'<body style="margin:0">{_div(_SHEET_STYLE, *sections)}</body></html>'
    )


def _div(style: str, *inner_html: str) -> str:
    return f'<div style="{style}">{"".join(inner_html)}</div>\n'


def _banner(wording: Wording) -> str:
    """Returns the top of the email. The headline is its first text, since an inbox shows that beside the subject."""
    headline = _div(f"color:{GOLD};font:bold 24px/1.2 Georgia,serif", escape(wording.headline))
    paragraphs = [_div(f"color:{IVORY};margin-top:8px", escape(text)) for text in wording.lead.split("\n\n")]
    return _div(f"background:{NIGHT};padding:20px 18px 16px", headline, *paragraphs)


def _story(lines: Sequence[Line]) -> Iterator[str]:
    """Yields the HTML of each line of the story. The lines of one comment share a speech bubble."""
    for is_comment, group in groupby(lines, lambda line: line.style == "comment"):
        if is_comment:
            yield _speech_bubble(list(group))
        else:
            yield from map(_story_line, group)


def _speech_bubble(comment: list[Line]) -> str:
    side = comment[0].side or "good"
    inner_html = "<br>".join(escape(line.text) for line in comment)
    return _div(f"{_BUBBLE_STYLES[side]};padding:8px 12px;border-radius:12px", inner_html)


def _story_line(line: Line) -> str:
    """Returns the HTML of one line of the story, with the names of squares in bold."""
    colour = _SIDE_COLOURS[line.side]
    speaker_indent = 52 if line.side == "evil" else 12  # above the text of that side's bubble
    styles = {
        "heading": f"margin-top:16px;color:{colour};font-size:13px;font-weight:bold",
        "speaker": f"margin:14px 0 3px {speaker_indent}px;color:{colour};font-size:13px",
        "big": f"margin-top:6px;color:{colour};font-weight:bold",
        "quiet": f"margin-top:6px;color:{_QUIET_COLOUR}",
    }
    inner_html = SQUARE_IN_TEXT.sub(rf'<b style="{_SQUARE_STYLE}">\g<0></b>', escape(line.text))
    return _div(styles.get(line.style, "margin-top:6px"), inner_html)


def _scoreboard_table(scoreboard: Sequence[tuple[str, str]]) -> str:
    rows = "".join(
        f'<tr><td style="color:{MIST};padding-right:12px;white-space:nowrap;vertical-align:top">{escape(label)}</td>'
        f'<td style="color:{IVORY};font-weight:bold">{escape(value)}</td></tr>\n'
        for label, value in scoreboard
    )
    return _div(f"background:{NIGHT};padding:10px 18px 14px", f'<table style="font-size:14px">{rows}</table>')


def _next_step(text: str) -> str:
    """Returns the HTML of what the reader of an invitation is to do, in bold and with a link to click."""
    # The one address here is the sender's own link to the program.
    linked = re.sub(r"https?://\S+", r'<a href="\g<0>">\g<0></a>', escape(text))
    return _div("padding:16px 18px;font-weight:bold", linked.replace("\n", "<br>"))


def _small_print(text: str) -> str:
    return _div(f"padding:14px 18px;color:{_QUIET_COLOUR};font-size:14px", escape(text)) if text else ""
