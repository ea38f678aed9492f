"""This module turns whatever arrived into verdicts. The window and every command read through it."""

from typing import NamedTuple

from ..chain.joining import CopyOf, no_copies
from ..chain.turns import MAX_ARRIVAL
from ..chain.verdict import Verdict
from ..errors import Damaged
from .finds import Find, best_verdict, newest_whole_files, refusal_as_verdict
from .not_a_turn import not_a_turn
from .search import TurnSearch
from .thread import Thread

_CHEATS_FIRST = ("illegal", "valid", "newer", "damaged")


class Arrival(NamedTuple):
    """An `Arrival` holds the verdicts on one file, email or pasted text, and what else it told."""

    verdicts: list[Verdict]  # One, unless it has short turns: two versions of the newest, or news of another game.
    message_id: str  # if it is an email
    warning: str = ""  # if the text announces a later turn than the one that opened
    sender: str = ""  # the address that the mail account had it from, which proves nothing


def judge(data: bytes, copy_of: CopyOf = no_copies) -> Verdict:
    """Returns one verdict for all that arrived. An illegal turn comes before any other, so no cheat is hidden."""
    arrival = read_arrival(data, copy_of)
    chosen = min(arrival.verdicts, key=lambda verdict: _CHEATS_FIRST.index(verdict.kind))
    return chosen._replace(message=f"{chosen.message} {arrival.warning}".strip())


def read_arrival(data: bytes, copy_of: CopyOf = no_copies) -> Arrival:
    """Finds the newest turn in a file, an email or a pasted text, and judges it.

    `copy_of` gives the reader's own copy of a game, which a short turn may follow.
    If no turn can be read, the one verdict is "damaged" and says why.
    """
    search = TurnSearch()
    try:
        if len(data) > MAX_ARRIVAL:
            raise Damaged("too-large", "This is larger than 50 MiB. Save the turn by itself, and open that.")
        search.look_in(data)
        if not search.finds:
            raise _why_no_turn(search)
        arrival = _judge_finds(search.finds, search.message_id, copy_of)
        if any(find.attached for find in search.finds):  # No words around a file outweigh it.
            return arrival
        return _weigh_signs_of_other_turns(arrival, search, copy_of)
    except Damaged as damage:
        return Arrival([refusal_as_verdict(damage)], search.message_id)


def _why_no_turn(search: TurnSearch) -> Damaged:
    """Returns the refusal for a search that found nothing: a turn is missing or cut off, or this is something else."""
    blocks = search.block_finder
    if blocks.announced and (blocks.doubt or blocks.stray_lines or not search.not_a_turn_codes):
        return blocks.announced_turn_missing()
    return blocks.doubt or not_a_turn(search.not_a_turn_codes)


def _judge_finds(finds: list[Find], message_id: str, copy_of: CopyOf) -> Arrival:
    if any(find.may_be_short for find in finds):
        return Arrival(Thread(finds, copy_of).verdicts(), message_id)
    return Arrival([best_verdict(newest_whole_files(finds))], message_id)


def _weigh_signs_of_other_turns(arrival: Arrival, search: TurnSearch, copy_of: CopyOf) -> Arrival:
    """Returns the arrival, with a warning if its text announces a later turn, or raises `Damaged` in its place.

    A sign of another turn may be of an old one, or of another game. So it holds up no turn that is new.
    But it is raised in place of a turn that the reader has, which cannot be what they came for.
    """
    blocks = search.block_finder
    doubt = blocks.doubt or blocks.stray_lines
    if blocks.announced > max(find.number for find in search.finds):
        doubt = blocks.announced_turn_missing()
        if all(verdict.code in ("cut-off", "paste-changed") for verdict in arrival.verdicts):
            raise doubt  # The damage to an older turn is beside the point.
        arrival = arrival._replace(warning=f"The text also announces turn {blocks.announced}, but lacks it.")
    if doubt and all(_reader_has_turn(verdict, copy_of) for verdict in arrival.verdicts):
        raise doubt
    return arrival


def _reader_has_turn(verdict: Verdict, copy_of: CopyOf) -> bool:
    """Says whether the verdict is on a valid turn that is in the reader's copy of the game already."""
    if verdict.kind != "valid":
        return False
    turns = verdict.game.turns
    copy = copy_of(verdict.game.id)
    return len(copy) >= len(turns) and copy[len(turns) - 1] == turns[-1]
