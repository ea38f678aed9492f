"""This module judges an arrival with a short turn in it: perhaps a whole thread, in any order, with whole files too."""

from collections.abc import Sequence
from typing import NamedTuple

from ..chain.form import decode_file
from ..chain.game import Game
from ..chain.joining import CopyOf, Links
from ..chain.keys import turn_hash
from ..chain.turns import MAX_BYTES, ShortTurn, SignedTurn
from ..chain.verdict import Verdict, check, damaged
from ..chain.writing import write_turns
from ..errors import Damaged, Newer
from .budget import over_budget
from .finds import MOST_REPLAYS, Find, best_verdict, refusal_as_verdict, several_games, with_advice_on_rewriting

_MOST_THREAD_REPLAYS = 2 * MOST_REPLAYS
_MOST_BYTES_REPLAYED = 2**20  # After that, no other replay is begun.


class _Candidate(NamedTuple):
    """A `_Candidate` is a whole file or a short turn that has the right form, and is not judged yet."""

    find: Find
    data: bytes
    game_id: str
    number: int  # of its newest turn
    turns: Sequence[SignedTurn]
    short: ShortTurn | None


class _Judged(NamedTuple):
    """A `_Judged` is the verdict on a turn, with the marks by which another copy of that turn is known."""

    marks: set[str]  # its hash and its signature. A damaged copy still has one of the two
    verdict: Verdict


class Thread:
    """A `Thread` holds the short turns and whole files of one arrival, and joins them to judge the newest."""

    def __init__(self, finds: Sequence[Find], copy_of: CopyOf) -> None:
        """Decodes every reading of the finds. Raises `Damaged` if together they are larger than a turn file may be."""
        self._candidates, self._verdicts_on_unreadable = _decode_all(finds)
        readable = {candidate.data for candidate in self._candidates}
        self._unreadable_finds = [find for find in finds if readable.isdisjoint(find.readings)]
        arrived_turns = (signed for candidate in self._candidates for signed in candidate.turns)
        self._links = Links(arrived_turns, copy_of)
        self._replay_count = 0
        self._bytes_replayed = 0

    def verdicts(self) -> list[Verdict]:
        """Returns a verdict on each different turn with the highest number, and then on the news of any other game.

        Raises `Damaged` if turns of several games are attached.
        """
        game_ids = self._known_game_ids()
        attached_ids = {candidate.game_id for candidate in self._candidates if candidate.find.attached}
        attached_ids.intersection_update(game_ids)
        if len(attached_ids) > 1:
            raise several_games(len(attached_ids))

        newest = _newest(self._candidates)
        # An older turn, quoted below a new one that cannot be read, must not pass for it.
        highest_unreadable = max((find.number for find in self._unreadable_finds), default=0)
        if not newest or highest_unreadable > newest[0].number:
            return [self._verdict_on_unreadable_turn(highest_unreadable)]

        verdicts = self._judge_different_turns(newest)
        if all(verdict.kind != "damaged" for verdict in verdicts):
            for game_id in game_ids:
                verdicts += self._judge_news_of_game(game_id, below=newest[0].number)
        return verdicts

    def _known_game_ids(self) -> list[str]:
        """Returns the games that the candidates name, and whose first turn arrived or is in the reader's copy.

        A short turn's `game` is not signed, so an id that starts no game tells nothing.
        """
        named = dict.fromkeys(candidate.game_id for candidate in self._candidates)
        return [game_id for game_id in named if self._links.has_start_of(game_id)]

    def _verdict_on_unreadable_turn(self, number: int) -> Verdict:
        finds = [find for find in self._unreadable_finds if find.number == number]
        return best_verdict(finds, lambda data: self._verdicts_on_unreadable[data])

    def _judge_news_of_game(self, game_id: str, below: int) -> list[Verdict]:
        """Returns the verdicts on a game's newest turn, if its number is under `below` and the reader lacks it.

        Damage is passed over, but running out of budget is reported.
        """
        newest = _newest([candidate for candidate in self._candidates if candidate.game_id == game_id])
        number = newest[0].number
        if number >= below:
            return []
        held = self._links.copy_of(game_id)[number - 1 : number]
        verdicts = self._judge_different_turns([candidate for candidate in newest if candidate.turns[-1] not in held])
        return [verdict for verdict in verdicts if verdict.kind != "damaged" or verdict.code == "too-large"]

    def _judge_different_turns(self, candidates: list[_Candidate]) -> list[Verdict]:
        """Returns one verdict for each different turn. A sound copy of a turn takes the place of a damaged one.

        If the replays run out first, the last verdict says so.
        """
        judged: list[_Judged] = []
        for candidate in candidates:
            signed = candidate.turns[-1]
            marks = {turn_hash(signed.turn), signed.signature}
            index = _index_of_same_turn(judged, marks)
            if index is not None and judged[index].verdict.kind != "damaged":
                continue
            if not self._may_replay():
                return [*(earlier.verdict for earlier in judged), refusal_as_verdict(over_budget())]
            verdict = self._replay(candidate)
            if index is None:
                judged.append(_Judged(marks, verdict))
            elif verdict.kind != "damaged":
                judged[index] = _Judged(marks, verdict)
        return [earlier.verdict for earlier in judged]

    def _may_replay(self) -> bool:
        return self._replay_count < _MOST_THREAD_REPLAYS and self._bytes_replayed <= _MOST_BYTES_REPLAYED

    def _replay(self, candidate: _Candidate) -> Verdict:
        """Returns the verdict on one candidate. A short turn is first joined to the turns before it."""
        self._replay_count += 1
        try:
            data = self._links.whole_file(candidate.short) if candidate.short else candidate.data
        except Damaged as damage:
            return refusal_as_verdict(damage)
        self._bytes_replayed += len(data)
        verdict = check(data)
        if candidate.short and verdict.kind == "valid":  # This is what the profile will keep.
            return verdict._replace(data=write_turns(verdict.game.turns))
        return with_advice_on_rewriting(verdict, candidate.find)


def _decode_all(finds: Sequence[Find]) -> tuple[list[_Candidate], dict[bytes, Verdict]]:
    """Returns a candidate for each different reading that has the right form, and the verdict on each other one."""
    find_by_reading = {reading: find for find in finds for reading in find.readings if isinstance(reading, bytes)}
    if sum(map(len, find_by_reading)) > MAX_BYTES:
        raise over_budget()
    candidates = []
    verdicts = {}
    for data, find in find_by_reading.items():
        try:
            candidates.append(_decode(find, data))
        except Damaged as damage:
            verdicts[data] = damaged(damage)._replace(data=data)
        except Newer as newer:
            verdicts[data] = Verdict("newer", newer.message, Game(), newer.code)
    return candidates, verdicts


def _decode(find: Find, data: bytes) -> _Candidate:
    file = decode_file(data)
    if isinstance(file, ShortTurn):
        return _Candidate(find, data, file.game, file.turn.number, [file.signed], short=file)
    return _Candidate(find, data, turn_hash(file.turns[0].turn), len(file.turns), file.turns, short=None)


def _newest(candidates: list[_Candidate]) -> list[_Candidate]:
    """Returns the candidates that have the highest turn number."""
    highest = max((candidate.number for candidate in candidates), default=0)
    return [candidate for candidate in candidates if candidate.number == highest]


def _index_of_same_turn(judged: list[_Judged], marks: set[str]) -> int | None:
    """Returns the index of the first judged turn that has one of these marks, or None."""
    for index, earlier in enumerate(judged):
        if earlier.marks & marks:
            return index
    return None
