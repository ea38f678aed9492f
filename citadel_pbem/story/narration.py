"""Which lines of the story a turn, the news or unsigned orders get, and in what order."""

from collections.abc import Iterable, Sequence

from ..chain.verdict import ending_text
from ..rules import events as happened
from ..rules.clues import may_be_a_fight
from ..rules.orders import Action
from ..rules.position import Chapter, Position, View
from ..rules.words import comment_lines, counted, listed
from .deeds import BEFORE_ALL_EVENTS, Moment, deeds_of, events_of
from .ending import hiding_place_text, recap, talisman_hiding_place
from .names import capital, harmless, place_name, quoted_name, unit_name
from .teller import Line, Teller, deed_lines

_LAST_ROSTER_TURN = 3  # Good buys heroes on turn 2 if Evil invited, and on turn 3 if Good did.


def tell(view: View, since: int = 0, rolls: bool = False) -> list[Line]:
    """The whole story, or what a player who signed turn `since` has yet to learn."""
    lines = []
    if since and view.chapters[since - 1].outcome:
        signed = view.chapters[since - 1]  # They know its orders, but not what came of them.
        assert signed.position
        teller = Teller(signed.position, signed.side, signed.number)
        heading = f"What came of turn {signed.number} ({signed.side.title()})"
        lines.append(Line("heading", heading, signed.side))
        lines += deed_lines(teller, deeds_of(view, signed))
        if isinstance(signed.outcome[-1], happened.Ended):
            lines += teller.ending_lines(signed)
    for chapter in view.chapters[since:]:
        lines += tell_chapter(view, chapter)
    return lines if rolls else [line for line in lines if line.style != "roll"]


def tell_news(view: View, since: int, rolls: bool = False) -> list[Line]:
    """As `tell`, but led by any recap, whose sentences are not told again."""
    story = tell(view, since, rolls)
    recap_sentences = recap(view)
    if not recap_sentences:
        return story
    moment_of = {line.text: line.moment for line in story}
    lines = [Line("heading", "Looking back")]
    lines += [Line("event", sentence, moment=moment_of.get(sentence)) for sentence in recap_sentences]
    lines += [line for line in story if line.style == "comment" or line.text not in recap_sentences]
    return lines


def as_text(lines: Iterable[Line]) -> str:
    """Indented plain text, with each row of a player's comment marked as such."""
    rows = []
    for line in lines:
        indent = {"heading": "", "roll": "      "}.get(line.style, "  ")
        if line.style == "comment":
            marked_rows = comment_lines(line.text) or ["|"]
            rows += [indent + row for row in marked_rows]
        else:
            rows.append(indent + line.text)
    return "\n".join(rows)


def tell_chapter(view: View, chapter: Chapter) -> list[Line]:
    """The story of one turn, with its heading, every roll, and the player's comment."""
    side = chapter.side
    position = chapter.position
    lines = []
    if chapter.number <= 2:
        does = "offers a game" if chapter.number == 1 else "accepts"
        lines.append(Line("event", f"{quoted_name(view.names[side])} {does}, and plays {side.title()}.", side))
    if position and not position.heroes:
        main_entrance = position.layout.main_entrance
        text = (
            f"Evil lays {len(position.layout.markers)} markers face-down. "
            f"The Main Entrance is at {place_name(position, main_entrance)}."
        )
        lines.append(Line("event", text, side, Moment(chapter.number, BEFORE_ALL_EVENTS, main_entrance)))
    elif position and side == "good" and chapter.number <= _LAST_ROSTER_TURN:
        names_by_points: dict[int, list[str]] = {}
        for hero in sorted(position.heroes.values(), key=lambda hero: -hero.points):
            names_by_points.setdefault(hero.points, []).append(unit_name(position, hero.id, with_id=True))
        groups = [f"{listed(names, len(names))} of strength {points}" for points, names in names_by_points.items()]
        lines.append(Line("event", f"Good's party is {'; '.join(groups)}.", side))

    if position:
        lines += _play_lines(view, chapter, position)
    if not lines:
        does = "confirms the result" if position and position.ending else "waits"
        lines.append(Line("quiet", f"{side.title()} {does}.", side))

    if comment := chapter.comment.strip():
        lines.append(Line("speaker", f"{quoted_name(view.names[side])} says:", side))
        lines += [Line("comment", harmless(text), side) for text in comment.splitlines()]
    return [Line("heading", f"Turn {chapter.number}: {side.title()}", side), *lines]


def _play_lines(view: View, chapter: Chapter, position: Position) -> list[Line]:
    deeds = deeds_of(view, chapter)
    acting_ids = {event.hero for event in events_of(chapter) if isinstance(event, happened.TookTalisman)}
    for deed in deeds:
        acting_ids.update(deed.start.by)
    for action in position.pending:
        acting_ids.update(action.by)

    teller = Teller(position, chapter.side, chapter.number)
    lines = teller.notable_lines(chapter.events)
    lines += deed_lines(teller, deeds)
    lines += teller.pending_lines(last_index=len(chapter.events) - 1)
    lines += teller.walking_lines(chapter.events, acting_ids)
    if position.pending:
        lines.append(Line("quiet", "The next turn shows what comes of it."))
    lines += teller.ending_lines(chapter)
    if view.audited and chapter.number == len(view.chapters):
        square = talisman_hiding_place(view)
        lines.append(Line("event", "Evil shows the whole set-up, and it is legal.", chapter.side))
        lines.append(teller.line("big", hiding_place_text(position, square), BEFORE_ALL_EVENTS, square))
    return lines


def tell_orders(
    events: Sequence[happened.Event], actions: Sequence[Action], position: Position
) -> list[tuple[str, str]]:
    """Styles and texts for unsigned orders. `position` is the one after the moves."""
    lines: list[tuple[str, str]] = []
    teller = Teller(position, "good", turn=0)  # Its side and turn do not show in its words.
    for event in events:
        if isinstance(event, happened.Moved):
            lines.append(("event", teller.move_text(event)))
        elif isinstance(event, happened.Ended):
            lines.append(("big", ending_text(event)))
        else:
            lines += [(line.style, line.text) for line in teller.notable_lines([event])]

    for action in actions:
        teller.forget_level()
        text = teller.action_text(action, position.target_square(action))
        if action.search and len(action.by) > 1:
            text += f" {capital(teller.name(action.by[0]))} leads."
        if may_be_a_fight(position, action):
            text += f" Break off: {break_off_text(position, action, action.break_off)}."
        lines.append(("event", text))
    return lines


def break_off_text(position: Position, action: Action, break_off: int) -> str:
    if not break_off:
        return "never"
    if all(position.unit(unit_id).wounds_left <= break_off for unit_id in action.by):
        return "after one round"
    return f"at {counted(break_off, 'wound point')}"
