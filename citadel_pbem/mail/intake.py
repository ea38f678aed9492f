"""From whatever arrived to its verdicts. The window and every command read through here."""

from typing import NamedTuple

from ..chain.joining import CopyOf, no_copies
from ..chain.turns import MAX_ARRIVAL
from ..chain.verdict import Verdict
from ..errors import Damaged
from .blocks import lacking
from .finds import Find, best_of, newest_whole, refused
from .mending import cut_off
from .not_a_turn import not_a_turn
from .thread import Thread
from .unpack import Search

_MOST_AHEAD = 2  # One who copies only the opponent's messages gets every other turn.


class Arrival(NamedTuple):
    verdicts: list[Verdict]  # One, unless it has short turns: two versions of the newest, or news of another game.
    message_id: str  # if it is an email
    short: bool = False  # The newest turn came as a short turn, so its sender's program knows them.


def judge(data: bytes, copy_of: CopyOf = no_copies) -> Verdict:
    """One verdict for it all, which never hides a cheat."""
    verdicts = read_arrival(data, copy_of).verdicts
    return min(verdicts, key=lambda it: ("illegal", "valid", "newer", "damaged").index(it.kind))


def read_arrival(data: bytes, copy_of: CopyOf = no_copies) -> Arrival:
    search = Search()
    try:
        if len(data) > MAX_ARRIVAL:
            raise Damaged("too-large", "This is larger than 50 MiB. Save the turn by itself, and open that.")
        search.look(data)
        finds, doubt = _with_what_is_lacking(search)
        arrival = _judged(finds, search.message_id, copy_of)
        if doubt and all(_is_held(verdict, copy_of) for verdict in arrival.verdicts):
            raise doubt
        return arrival
    except Damaged as damage:
        return Arrival([refused(damage)], search.message_id)


def _with_what_is_lacking(search: Search) -> tuple[list[Find], Damaged | None]:
    """The finds, with any newer turn that is only announced. Raises if there is none.

    Beside them is a fault that may not be of the newest turn. It holds up no news, but is told in place of a turn
    that the reader has.
    """
    finds = search.finds
    if any(find.attached for find in finds):  # No words around a file outweigh it.
        return finds, None
    announced = max(search.pastes.announced, default=0)
    doubt = search.pastes.doubt
    if not finds:
        if announced and (doubt or search.pastes.has_stray_lines or not search.others):
            raise lacking(announced)
        raise doubt or not_a_turn(search.others)
    highest = max(find.number for find in finds)
    if announced <= highest:
        if search.pastes.has_stray_lines:
            doubt = doubt or cut_off()
        return finds, doubt
    if announced > highest + _MOST_AHEAD:  # It may be of the game before a rematch.
        return finds, lacking(announced)
    return [*finds, Find([lacking(announced)], announced)], None


def _judged(finds: list[Find], message_id: str, copy_of: CopyOf) -> Arrival:
    if any(find.short for find in finds):
        thread = Thread(finds, copy_of)
        return Arrival(thread.verdicts(), message_id, thread.newest_is_short)
    return Arrival([best_of(newest_whole(finds))], message_id)


def _is_held(verdict: Verdict, copy_of: CopyOf) -> bool:
    if verdict.kind != "valid":
        return False
    number = len(verdict.game.turns)
    return verdict.game.turns[-1] in copy_of(verdict.game.id)[number - 1 : number]
