"""The story of a game: which lines a turn, the news or unsigned orders get, and in what order."""

from collections.abc import Iterable, Iterator, Sequence

from ..chain.verdict import ending_text
from ..rules import events as happened
from ..rules.clues import may_be_a_fight
from ..rules.orders import Action
from ..rules.position import Position
from ..rules.view import Chapter, View
from ..rules.words import comment_lines, counted, listed
from .deeds import deeds_of
from .ending import recap, talisman_hiding_place
from .moments import Moment, events_of
from .names import capital, harmless, place_name, player_name, unit_name
from .teller import Line, Teller

__all__ = ["Line", "Moment", "as_text", "break_off_text", "tell", "tell_chapter", "tell_news", "tell_orders"]


def tell(view: View, since: int = 0, rolls: bool = False) -> list[Line]:
    """The whole story, or just what a player who signed turn `since` has yet to learn."""
    lines: list[Line] = []
    if since and (signed := view.chapters[since - 1]).outcome:
        assert signed.position
        teller = Teller(signed.position, signed.side, since)
        lines.append(Line("heading", f"What came of turn {since} ({signed.side.title()})", signed.side))
        lines += teller.deeds(deeds_of(view, signed))
        if isinstance(signed.outcome[-1], happened.Ended):
            lines += teller.ending(signed)
    for chapter in view.chapters[since:]:
        lines += tell_chapter(view, chapter)
    return lines if rolls else [line for line in lines if line.style != "roll"]


def tell_news(view: View, since: int, rolls: bool = False) -> list[Line]:
    """As `tell`, but a game that is over leads with its recap."""
    story, looking_back = tell(view, since, rolls), recap(view)
    moments = {line.text: line.moment for line in story}
    return [
        *([Line("heading", "Looking back")] if looking_back else []),
        *(Line("event", text, None, moments.get(text)) for text in looking_back),
        *(line for line in story if line.style == "comment" or line.text not in looking_back),
    ]


def as_text(lines: Iterable[Line]) -> str:
    indent = {"heading": "", "roll": "      "}
    return "\n".join(
        indent.get(line.style, "  ") + text
        for line in lines
        for text in ((comment_lines(line.text) or ["|"]) if line.style == "comment" else [line.text])
    )


def tell_chapter(view: View, chapter: Chapter) -> list[Line]:
    side, position = chapter.side, chapter.position
    lines = list(_opening(view, chapter))
    if position:
        teller, deeds = Teller(position, side, chapter.number), deeds_of(view, chapter)
        acting = {id for deed in deeds for id in deed.start.by} | {id for act in position.pending for id in act.by}
        acting |= {e.hero for e in events_of(chapter) if isinstance(e, happened.TookTalisman)}
        lines += teller.notable_moves(chapter.events)
        lines += teller.deeds(deeds)
        lines += teller.pending(position.pending, len(chapter.events) - 1)
        lines += teller.walking(chapter.events, acting)
        if position.pending:
            lines.append(Line("quiet", "The next turn shows what comes of it."))
        lines += teller.ending(chapter)
        if view.audited and chapter.number == len(view.chapters):
            square = talisman_hiding_place(view)
            lines.append(Line("event", "Evil shows the whole set-up, and it is legal.", side))
            lines.append(teller.line("big", f"The Talisman was hidden at {place_name(position, square)}.", -1, square))
    if not lines:
        over = position and position.ending
        lines.append(Line("quiet", f"{side.title()} {'confirms the result' if over else 'waits'}.", side))
    if comment := chapter.comment.strip():
        lines.append(Line("speaker", f"{player_name(view.names[side])} says:", side))
        lines += [Line("comment", harmless(text), side) for text in comment.splitlines()]
    return [Line("heading", f"Turn {chapter.number}: {side.title()}", side), *lines]


def tell_orders(
    events: Sequence[happened.Event], actions: Sequence[Action], position: Position
) -> list[tuple[str, str]]:
    """Unsigned orders, with each move spelled out, as a style and its words. `position` is after the moves."""
    lines: list[tuple[str, str]] = []
    teller = Teller(position, "good", 0)
    for event in events:
        if isinstance(event, happened.Moved):
            name, one_way = capital(teller.name(event.unit)), ", through a one-way doorway" * teller.goes_one_way(event)
            lines.append(("event", f"{name} goes to {place_name(position, event.path[-1])}{one_way}."))
        elif isinstance(event, happened.Ended):
            lines.append(("big", ending_text(event)))
        else:
            lines += [(line.style, line.text) for line in teller.notable_moves([event])]
    for action in actions:
        teller = Teller(position, "good", 0)  # A new one names the level again.
        sentences = [teller.action(action, position.target_square(action))]
        if action.search and len(action.by) > 1:
            sentences.append(f"{capital(teller.name(action.by[0]))} leads.")
        if may_be_a_fight(position, action):
            sentences.append(f"Break off: {break_off_text(position, action, action.break_off)}.")
        lines.append(("event", " ".join(sentences)))
    return lines


def break_off_text(position: Position, action: Action, break_off: int) -> str:
    """What that break-off would mean for the units of this action."""
    if not break_off:
        return "never"
    if all(position.unit(id).wounds_left <= break_off for id in action.by):
        return "after one round"
    return f"at {counted(break_off, 'wound point')}"


def _opening(view: View, chapter: Chapter) -> Iterator[Line]:
    side, position = chapter.side, chapter.position
    if chapter.number <= 2:
        does = "offers a game" if chapter.number == 1 else "accepts"
        yield Line("event", f"{player_name(view.names[side])} {does}, and plays {side.title()}.", side)
    if position and not position.heroes:
        gate = position.layout.main_entrance
        laid = f"Evil lays {len(position.layout.markers)} markers face-down."
        moment = Moment(chapter.number, -1, gate)
        yield Line("event", f"{laid} The Main Entrance is at {place_name(position, gate)}.", side, moment)
    elif position and side == "good" and chapter.number <= 3:
        by_points: dict[int, list[str]] = {}
        for hero in sorted(position.heroes.values(), key=lambda hero: -hero.points):
            by_points.setdefault(hero.points, []).append(unit_name(position, hero.id, with_id=True))
        party = "; ".join(f"{listed(names, len(names))} of strength {points}" for points, names in by_points.items())
        yield Line("event", f"Good's party is {party}.", side)
