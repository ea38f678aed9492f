"""From whatever arrived to its verdicts. The window and every command read through here."""

from typing import NamedTuple

from ..chain.joining import CopyOf, no_copies
from ..chain.turns import MAX_ARRIVAL
from ..chain.verdict import Verdict
from ..errors import Damaged
from .finds import Find, best_of, newest_whole, refused
from .not_a_turn import not_a_turn
from .thread import Thread
from .unpack import Search


class Arrival(NamedTuple):
    verdicts: list[Verdict]  # One, unless it has short turns: two versions of the newest, or news of another game.
    message_id: str  # if it is an email
    short: bool = False  # The newest turn came as a short turn, so its sender's program knows them.
    warning: str = ""  # if the text announces a later turn than the one that opened


def judge(data: bytes, copy_of: CopyOf = no_copies) -> Verdict:
    """One verdict for it all, which never hides a cheat."""
    arrival = read_arrival(data, copy_of)
    verdict = min(arrival.verdicts, key=lambda it: ("illegal", "valid", "newer", "damaged").index(it.kind))
    return verdict._replace(message=f"{verdict.message} {arrival.warning}".strip())


def read_arrival(data: bytes, copy_of: CopyOf = no_copies) -> Arrival:
    search = Search()
    try:
        if len(data) > MAX_ARRIVAL:
            raise Damaged("too-large", "This is larger than 50 MiB. Save the turn by itself, and open that.")
        search.look(data)
        if not search.finds:
            raise _why_no_turn(search)
        arrival = _judged(search.finds, search.message_id, copy_of)
        if any(find.attached for find in search.finds):  # No words around a file outweigh it.
            return arrival
        return _with_doubts(arrival, search, copy_of)
    except Damaged as damage:
        return Arrival([refused(damage)], search.message_id)


def _why_no_turn(search: Search) -> Damaged:
    pastes = search.pastes
    if pastes.announced and (pastes.doubt or pastes.stray_lines or not search.others):
        return pastes.lacking()
    return pastes.doubt or not_a_turn(search.others)


def _with_doubts(arrival: Arrival, search: Search, copy_of: CopyOf) -> Arrival:
    """A sign of another turn may be of an old one, or of another game. So it holds up no turn that is new.

    But it is raised in place of a turn that the reader has, which cannot be what they came for.
    """
    pastes = search.pastes
    doubt = pastes.doubt or pastes.stray_lines
    if pastes.announced > max(find.number for find in search.finds):
        doubt = pastes.lacking()
        if all(verdict.code in ("cut-off", "paste-changed") for verdict in arrival.verdicts):
            raise doubt  # The damage to an older turn is beside the point.
        arrival = arrival._replace(warning=f"The text also announces turn {pastes.announced}, but lacks it.")
    if doubt and all(_is_held(verdict, copy_of) for verdict in arrival.verdicts):
        raise doubt
    return arrival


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
