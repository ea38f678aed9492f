"""An email's words as HTML for a phone. Mail programs drop style sheets, so each element has its own style."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from ..picture.style import GOLD, HERO, INK, IVORY, MINION, MIST, NIGHT
from ..story.names import SQUARE
from ..story.narration import Line
from .wording import Wording

_QUIET = "#655f58"
_COLOURS = {"good": HERO, "evil": MINION, None: INK}
_BUBBLES = {"good": "background:#e3edfb;margin:0 40px 0 0", "evil": "background:#fbe7e6;margin:0 0 0 40px"}
_FONT = "font:16px/1.4 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif"


def page(wording: Wording, facts: Sequence[tuple[str, str]], picture_id: str) -> str:
    """The headline is the first text, since that is what an inbox shows beside the subject."""
    top = _box(
        f"background:{NIGHT};padding:20px 18px 16px",
        _box(f"color:{GOLD};font:bold 24px/1.2 Georgia,serif", escape(wording.headline)),
        *(_box(f"color:{IVORY};margin-top:8px", escape(words)) for words in wording.lead.split("\n\n")),
    )
    picture = f'<img src="cid:{picture_id}" alt="The board" width="390" style="display:block;width:100%">'
    story = _box("padding:4px 18px 18px", *_story(wording.story)) if wording.story else ""
    sheet = f"max-width:480px;margin:0 auto;background:{IVORY};color:{INK};overflow-wrap:anywhere;{_FONT}"
    if facts:
        parts = [picture, _facts(facts), _small_print(wording.next_step)]
    else:  # It is an invitation, whose reader must be told first what to do.
        parts = [_next_step(wording.next_step), picture, _small_print(wording.footnote)]
    body = _box(sheet, top, story, *parts)
    return (
        '<html><head><meta name="viewport" content="width=device-width,initial-scale=1"></head>\n'
        f'<body style="margin:0">{body}</body></html>'
    )


def _box(style: str, *inside: str) -> str:
    return f'<div style="{style}">{"".join(inside)}</div>\n'


def _story(lines: Sequence[Line]) -> Iterator[str]:
    for is_comment, run in groupby(lines, lambda line: line.style == "comment"):
        group = list(run)
        if is_comment:
            words = "<br>".join(escape(line.text) for line in group)
            yield _box(f"{_BUBBLES[group[0].side or 'good']};padding:8px 12px;border-radius:12px", words)
        else:
            yield from map(_line, group)


def _line(line: Line) -> str:
    colour = _COLOURS[line.side]
    words = SQUARE.sub(
        r'<b style="font:bold 15px Menlo,Consolas,monospace;white-space:nowrap">\g<0></b>', escape(line.text)
    )
    style = {
        "heading": f"margin-top:16px;color:{colour};font-size:13px;font-weight:bold",
        "speaker": f"margin:14px 0 3px {52 if line.side == 'evil' else 12}px;color:{colour};font-size:13px",
        "big": f"margin-top:6px;color:{colour};font-weight:bold",
        "quiet": f"margin-top:6px;color:{_QUIET}",
    }
    return _box(style.get(line.style, "margin-top:6px"), words)


def _facts(facts: Sequence[tuple[str, str]]) -> str:
    rows = "".join(
        f'<tr><td style="color:{MIST};padding-right:12px;white-space:nowrap;vertical-align:top">{escape(label)}</td>'
        f'<td style="color:{IVORY};font-weight:bold">{escape(value)}</td></tr>\n'
        for label, value in facts
    )
    return _box(f"background:{NIGHT};padding:10px 18px 14px", f'<table style="font-size:14px">{rows}</table>')


def _next_step(words: str) -> str:
    # The one address here is the sender's own link to the program.
    linked = re.sub(r"https?://\S+", r'<a href="\g<0>">\g<0></a>', escape(words))
    return _box("padding:16px 18px;font-weight:bold", linked.replace("\n", "<br>"))


def _small_print(words: str) -> str:
    return _box(f"padding:14px 18px;color:{_QUIET};font-size:14px", escape(words)) if words else ""
