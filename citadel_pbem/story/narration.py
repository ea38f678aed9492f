"""The narration decides which lines of the story a turn, the news or unsigned orders get, and in what order."""

from collections.abc import Iterable, Sequence

from ..chain.verdict import ending_text
from ..rules import events as happened
from ..rules.clues import may_be_a_fight
from ..rules.orders import Action
from ..rules.position import Chapter, Position, View
from ..rules.words import comment_lines, counted, listed
from .deeds import BEFORE_ALL_EVENTS, Deed, Moment, deeds_of, events_of
from .ending import hiding_place_text, recap, talisman_hiding_place
from .names import capital, harmless, place_name, quoted_name, unit_name
from .teller import Line, Teller, deed_lines

__all__ = ["Line", "Moment", "as_text", "break_off_text", "tell", "tell_chapter", "tell_news", "tell_orders"]

_INDENTS = {"heading": "", "roll": "      "}
_USUAL_INDENT = "  "
_LAST_ROSTER_TURN = 3  # Good buys heroes on turn 2 if Evil invited, and on turn 3 if Good did.


def tell(view: View, since: int = 0, rolls: bool = False) -> list[Line]:
    """Returns the whole story, or just what a player who signed turn `since` has yet to learn.

    Only with `rolls` does it have a line for each blow.
    """
    lines: list[Line] = []
    if since:
        lines += _outcome_lines(view, view.chapters[since - 1])
    for chapter in view.chapters[since:]:
        lines += tell_chapter(view, chapter)
    return lines if rolls else [line for line in lines if line.style != "roll"]


def _outcome_lines(view: View, chapter: Chapter) -> list[Line]:
    """Returns what came of a turn, for the player who signed it and so knows its orders."""
    if not chapter.outcome:
        return []
    assert chapter.position
    teller = Teller(chapter.position, chapter.side, chapter.number)
    lines = [Line("heading", f"What came of turn {chapter.number} ({chapter.side.title()})", chapter.side)]
    lines += deed_lines(teller, deeds_of(view, chapter))
    if isinstance(chapter.outcome[-1], happened.Ended):
        lines += teller.ending_lines(chapter)
    return lines


def tell_news(view: View, since: int, rolls: bool = False) -> list[Line]:
    """Returns what a player who signed turn `since` has yet to learn, led by the recap if the game is over.

    A sentence that is in both is told only in the recap.
    """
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
    """Returns lines of the story as indented plain text, with each row of a player's comment marked as such."""
    rows = []
    for line in lines:
        indent = _INDENTS.get(line.style, _USUAL_INDENT)
        if line.style == "comment":
            marked_rows = comment_lines(line.text) or ["|"]
            rows += [indent + row for row in marked_rows]
        else:
            rows.append(indent + line.text)
    return "\n".join(rows)


def tell_chapter(view: View, chapter: Chapter) -> list[Line]:
    """Returns the story of one turn, with its heading, every roll, and the player's comment."""
    side = chapter.side
    position = chapter.position
    lines = _opening_lines(view, chapter)
    if position:
        lines += _play_lines(view, chapter, position)
    if not lines:
        does = "confirms the result" if position and position.ending else "waits"
        lines.append(Line("quiet", f"{side.title()} {does}.", side))
    if comment := chapter.comment.strip():
        lines.append(Line("speaker", f"{quoted_name(view.names[side])} says:", side))
        lines += [Line("comment", harmless(text), side) for text in comment.splitlines()]
    return [Line("heading", f"Turn {chapter.number}: {side.title()}", side), *lines]


def _opening_lines(view: View, chapter: Chapter) -> list[Line]:
    """Returns the lines that only the first turns have: who plays which side, the layout, and Good's party."""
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
        lines.append(Line("event", _party_text(position), side))
    return lines


def _party_text(position: Position) -> str:
    """Returns a sentence that lists all of Good's heroes by strength, the strongest first."""
    names_by_points: dict[int, list[str]] = {}
    for hero in sorted(position.heroes.values(), key=lambda hero: -hero.points):
        names_by_points.setdefault(hero.points, []).append(unit_name(position, hero.id, with_id=True))
    groups = [f"{listed(names, len(names))} of strength {points}" for points, names in names_by_points.items()]
    return f"Good's party is {'; '.join(groups)}."


def _play_lines(view: View, chapter: Chapter, position: Position) -> list[Line]:
    """Returns the lines for what happened on the board in a turn, and for the audit if this turn is that."""
    teller = Teller(position, chapter.side, chapter.number)
    deeds = deeds_of(view, chapter)
    lines = teller.notable_lines(chapter.events)
    lines += deed_lines(teller, deeds)
    lines += teller.pending_lines(last_index=len(chapter.events) - 1)
    lines += teller.walking_lines(chapter.events, _acting_ids(chapter, position, deeds))
    if position.pending:
        lines.append(Line("quiet", "The next turn shows what comes of it."))
    lines += teller.ending_lines(chapter)
    if view.audited and chapter.number == len(view.chapters):
        square = talisman_hiding_place(view)
        lines.append(Line("event", "Evil shows the whole set-up, and it is legal.", chapter.side))
        lines.append(teller.line("big", hiding_place_text(position, square), BEFORE_ALL_EVENTS, square))
    return lines


def _acting_ids(chapter: Chapter, position: Position, deeds: list[Deed]) -> set[str]:
    """Returns the ids of the units that search, attack or pick up the Talisman in a turn."""
    unit_ids = {event.hero for event in events_of(chapter) if isinstance(event, happened.TookTalisman)}
    for deed in deeds:
        unit_ids.update(deed.start.by)
    for action in position.pending:
        unit_ids.update(action.by)
    return unit_ids


def tell_orders(
    events: Sequence[happened.Event], actions: Sequence[Action], position: Position
) -> list[tuple[str, str]]:
    """Returns a style and a text for each part of some unsigned orders, with each move spelled out.

    `position` is the one after the moves.
    """
    lines: list[tuple[str, str]] = []
    teller = _orders_teller(position)
    for event in events:
        if isinstance(event, happened.Moved):
            lines.append(("event", teller.move_text(event)))
        elif isinstance(event, happened.Ended):
            lines.append(("big", ending_text(event)))
        else:
            lines += [(line.style, line.text) for line in teller.notable_lines([event])]
    lines += [("event", _unsigned_action_text(position, action)) for action in actions]
    return lines


def _orders_teller(position: Position) -> Teller:
    """Returns a teller for unsigned orders. Only its words are used, so its side and turn do not matter."""
    return Teller(position, "good", turn=0)


def _unsigned_action_text(position: Position, action: Action) -> str:
    """Returns the sentences for a search or an attack, with its leader and its break-off where those matter."""
    teller = _orders_teller(position)  # A new one names the level again.
    sentences = [teller.action_text(action, position.target_square(action))]
    if action.search and len(action.by) > 1:
        sentences.append(f"{capital(teller.name(action.by[0]))} leads.")
    if may_be_a_fight(position, action):
        sentences.append(f"Break off: {break_off_text(position, action, action.break_off)}.")
    return " ".join(sentences)


def break_off_text(position: Position, action: Action, break_off: int) -> str:
    """Returns the words for when this break-off would take the action's units out of a fight."""
    if not break_off:
        return "never"
    if all(position.unit(unit_id).wounds_left <= break_off for unit_id in action.by):
        return "after one round"
    return f"at {counted(break_off, 'wound point')}"
