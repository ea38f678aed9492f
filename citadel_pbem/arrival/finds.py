"""What a search turns up, and the verdict on one turn that may be read in several ways."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..chain.game import Game
from ..chain.turns import MAX_BYTES
from ..chain.verdict import Verdict, check
from ..errors import Damaged, Unjoined

MOST_REPLAYS = 8

_SIGNATURE = re.compile(rb'"signature"\s{0,200}:\s{0,200}"([0-9a-f]{16})')
_NUMBER = re.compile(rb'"number"\s{0,200}:\s{0,200}([0-9]{1,4})')
_TURNS = re.compile(rb'"turns"\s*+:')
_SHORT = (b'"game"', b'"turn"', b"\\u006")  # Any letter of a key may be written as an escape.


class Find(NamedTuple):
    """Something that looks like a turn. None of this is checked yet."""

    readings: Sequence[bytes | Damaged]
    number: int  # of its newest turn
    game: bytes | None = None  # the start of a whole file's first signature
    attached: bool = False
    short: bool = False  # it may be a short turn
    as_text: bool = False  # it is JSON that has been through a mail or chat program as text

    @classmethod
    def of(cls, readings: Sequence[bytes], number: int, attached: bool = False, as_text: bool = False) -> "Find":
        """`number` is what its first line or its file name says."""
        if not _TURNS.search(readings[-1]) and any(sign in readings[-1] for sign in _SHORT):
            own = _NUMBER.search(readings[-1])
            return cls(readings, max(number, int(own[1]) if own else 0), attached=attached, short=True, as_text=as_text)
        signature = _SIGNATURE.search(readings[-1])
        number = max(number, *(reading.count(b'"signature"') for reading in readings))
        return cls(readings, number, signature[1] if signature else None, attached, as_text=as_text)


def newest_whole(finds: Sequence[Find]) -> list[Find]:
    """Each find of the newest turn. An older one, quoted below a damaged new one, must not pass for it."""
    attached = {find.game for find in finds if find.attached and find.game}
    if len(attached) > 1:
        raise several_games(len(attached))
    game = next(iter(attached), finds[0].game)
    # A broken paste does not say which game it is from, so it cannot outweigh an attachment.
    finds = [it for it in finds if game in (None, it.game) or (it.game is None and (it.attached or not attached))]
    highest = max(find.number for find in finds)
    return [find for find in finds if find.number == highest]


def best_of(finds: Sequence[Find], check: Callable[[bytes], Verdict] = check) -> Verdict:
    verdicts: list[Verdict] = []
    replayed = 0
    different = {reading: find for find in finds for reading in find.readings}
    for reading, find in list(different.items())[:MOST_REPLAYS]:
        verdicts.append(refused(reading) if isinstance(reading, Damaged) else explained(check(reading), find))
        replayed += len(verdicts[-1].data)
        if verdicts[-1].kind == "valid" or replayed > MAX_BYTES // 2:
            break
    return min(verdicts, key=lambda it: ("valid", "illegal", "newer", "damaged").index(it.kind))


def explained(verdict: Verdict, find: Find) -> Verdict:
    """Sending it again in the same way would not help."""
    if not find.as_text or verdict.code not in ("bad-signature", "not-json"):
        return verdict
    return verdict._replace(
        message=f"This file is damaged. {f'Turn {verdict.turn}' if verdict.turn else 'It'} is not what was signed. "
        "Mail and chat programs rewrite smileys, links and quotation marks in a message, so nobody is to blame. "
        "Use the attachment, or ask for the turn as text to paste, which starts with a BEGIN line."
    )


def refused(damage: Damaged) -> Verdict:
    """These messages say for themselves what to do."""
    unjoined = damage if isinstance(damage, Unjoined) else None
    return Verdict("damaged", damage.message, Game(), damage.code, damage.turn, unjoined=unjoined)


def several_games(count: int) -> Damaged:
    return Damaged(
        "several-games", f"This holds turns of {count} games. Save each by itself, and open them one by one."
    )
