"""This module holds what a search turns up, and judges one turn that may be read in several ways."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..chain.game import Game
from ..chain.turns import MAX_BYTES
from ..chain.verdict import Verdict, check
from ..errors import Damaged, Unjoined

MOST_REPLAYS = 8
ESCAPED_LETTER = b"\\u006"  # Any letter in JSON may be written as an escape, and this is how those of a to o start.

_SIGNATURE = re.compile(rb'"signature"\s{0,200}:\s{0,200}"([0-9a-f]{16})')
_NUMBER = re.compile(rb'"number"\s{0,200}:\s{0,200}([0-9]{1,4})')
_TURNS = re.compile(rb'"turns"\s*+:')
_SIGNS_OF_SHORT_TURN = (b'"game"', b'"turn"', ESCAPED_LETTER)
_BEST_FIRST = ("valid", "illegal", "newer", "damaged")


class Find(NamedTuple):
    """A `Find` is something that looks like a turn file or a short turn. None of it is checked yet."""

    readings: Sequence[bytes | Damaged]  # the bytes that it may have had when it was sent, or why it gives none
    number: int  # of its newest turn
    game_mark: bytes | None = None  # the start of a whole file's first signature, which tells games apart
    attached: bool = False  # it is a file of its own, and not a part of a text
    may_be_short: bool = False
    sent_as_text: bool = False  # it is JSON that has been through a mail or chat program as text

    @classmethod
    def from_readings(
        cls, readings: Sequence[bytes], labelled_number: int = 0, attached: bool = False, sent_as_text: bool = False
    ) -> "Find":
        """Makes a `Find`, and guesses its turn number and its game without decoding the JSON.

        `labelled_number` is what its marker lines or its file name say.
        """
        last_reading = readings[-1]
        if _may_be_short_turn(last_reading):
            number_inside = _NUMBER.search(last_reading)
            number = max(labelled_number, int(number_inside[1])) if number_inside else labelled_number
            return cls(readings, number, attached=attached, may_be_short=True, sent_as_text=sent_as_text)
        first_signature = _SIGNATURE.search(last_reading)
        game_mark = first_signature[1] if first_signature else None
        signature_count = max(reading.count(b'"signature"') for reading in readings)
        return cls(readings, max(labelled_number, signature_count), game_mark, attached, sent_as_text=sent_as_text)


def _may_be_short_turn(data: bytes) -> bool:
    return not _TURNS.search(data) and any(sign in data for sign in _SIGNS_OF_SHORT_TURN)


def newest_whole_files(finds: Sequence[Find]) -> list[Find]:
    """Returns each find of the newest turn, damaged or not, so that an older one quoted below cannot pass for it.

    Only one game counts: the attached one, or else the first. Raises `Damaged` if several games are attached.
    """
    attached_games = {find.game_mark for find in finds if find.attached and find.game_mark}
    if len(attached_games) > 1:
        raise several_games(len(attached_games))
    game_is_attached = bool(attached_games)
    game_mark = attached_games.pop() if game_is_attached else finds[0].game_mark

    def may_be_of_game(find: Find) -> bool:
        if game_mark is None or find.game_mark == game_mark:
            return True
        # A broken paste does not say which game it is from, so it cannot outweigh an attachment.
        return find.game_mark is None and (find.attached or not game_is_attached)

    finds_of_game = [find for find in finds if may_be_of_game(find)]
    highest = max(find.number for find in finds_of_game)
    return [find for find in finds_of_game if find.number == highest]


def best_verdict(finds: Sequence[Find], verdict_on: Callable[[bytes], Verdict] = check) -> Verdict:
    """Judges the readings of one turn until one is valid or the work is too much, and returns the best verdict."""
    find_by_reading = {reading: find for find in finds for reading in find.readings}
    verdicts = []
    bytes_replayed = 0
    for reading, find in list(find_by_reading.items())[:MOST_REPLAYS]:
        if isinstance(reading, Damaged):
            verdict = refusal_as_verdict(reading)
        else:
            verdict = with_advice_on_rewriting(verdict_on(reading), find)
        verdicts.append(verdict)
        bytes_replayed += len(verdict.data)
        if verdict.kind == "valid" or bytes_replayed > MAX_BYTES // 2:
            break
    return min(verdicts, key=lambda verdict: _BEST_FIRST.index(verdict.kind))


def with_advice_on_rewriting(verdict: Verdict, find: Find) -> Verdict:
    """Returns the verdict, with other advice if a mail or chat program seems to have rewritten the JSON.

    The usual advice is to send the turn again, which would not help if it went in the same way.
    """
    if not find.sent_as_text or verdict.code not in ("bad-signature", "not-json"):
        return verdict
    what = f"Turn {verdict.turn}" if verdict.turn else "It"
    return verdict._replace(
        message=f"This file is damaged. {what} is not what was signed. "
        "Mail and chat programs rewrite smileys, links and quotation marks in a message, so nobody is to blame. "
        "Use the attachment, or ask for the turn as text to paste, which starts with a BEGIN line."
    )


def refusal_as_verdict(damage: Damaged) -> Verdict:
    """Returns a "damaged" verdict with the refusal's message as it stands, since that already says what to do."""
    unjoined = damage if isinstance(damage, Unjoined) else None
    return Verdict("damaged", damage.message, Game(), damage.code, damage.turn, unjoined=unjoined)


def several_games(count: int) -> Damaged:
    """Returns the refusal for an arrival that has turns of several games attached."""
    return Damaged(
        "several-games", f"This holds turns of {count} games. Save each by itself, and open them one by one."
    )
