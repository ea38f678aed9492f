"""Judging what arrived with a short turn in it: perhaps a whole thread, in any order, and with whole files too."""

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
from .budget import too_much
from .finds import MOST_REPLAYS, Find, best_of, explained, refused, several_games

_MOST_REPLAYED = 2**20  # bytes, after which no other replay is begun


class _Sent(NamedTuple):
    """A whole file or a short turn, in the right form."""

    find: Find
    data: bytes
    game: str
    number: int
    turns: Sequence[SignedTurn]
    short: ShortTurn | None


class Thread:
    def __init__(self, finds: Sequence[Find], copy_of: CopyOf) -> None:
        different = {reading: find for find in finds for reading in find.readings if isinstance(reading, bytes)}
        if sum(map(len, different)) > MAX_BYTES:
            raise too_much()
        self._sent: list[_Sent] = []
        self._faults: dict[bytes, Verdict] = {}
        for data, find in different.items():
            try:
                self._sent.append(_read(find, data))
            except Damaged as damage:
                self._faults[data] = damaged(damage)._replace(data=data)
            except Newer as newer:
                self._faults[data] = Verdict("newer", newer.message, Game(), newer.code)
        readable = {sent.data for sent in self._sent}
        self._unreadable = [find for find in finds if readable.isdisjoint(find.readings)]
        self._links = Links((signed for sent in self._sent for signed in sent.turns), copy_of)
        self._replays = self._replayed = 0

    @property
    def newest_is_short(self) -> bool:
        return any(sent.short for sent in _highest(self._sent))

    def verdicts(self) -> list[Verdict]:
        """On each different turn with the highest number, and then on the news of any other game."""
        # `game` is not signed, so an id that starts no game tells nothing.
        games = list(filter(self._links.has_start_of, dict.fromkeys(sent.game for sent in self._sent)))
        if len(attached := {sent.game for sent in self._sent if sent.find.attached}.intersection(games)) > 1:
            raise several_games(len(attached))
        newest = _highest(self._sent)
        # An older turn, quoted below a new one that cannot be read, must not pass for it.
        claimed = max((find.number for find in self._unreadable), default=0)
        if not newest or claimed > newest[0].number:
            return [best_of([find for find in self._unreadable if find.number == claimed], self._faults.__getitem__)]
        verdicts = self._judge_each(newest)
        if all(verdict.kind != "damaged" for verdict in verdicts):
            for game in games:
                others = _highest([sent for sent in self._sent if sent.game == game])
                if others[0].number < newest[0].number:
                    held = self._links.copy_of(game)
                    news = [sent for sent in others if sent.turns[-1] not in held[sent.number - 1 : sent.number]]
                    verdicts += [it for it in self._judge_each(news) if it.kind != "damaged" or it.code == "too-large"]
        return verdicts

    def _judge_each(self, all_sent: list[_Sent]) -> list[Verdict]:
        """One verdict for each different turn. A damaged copy has the hash or the signature of the sound one."""
        judged: list[tuple[set[str], Verdict]] = []
        for sent in all_sent:
            marks = {turn_hash(sent.turns[-1].turn), sent.turns[-1].signature}
            same = next((at for at, (others, _) in enumerate(judged) if marks & others), None)
            if same is not None and judged[same][1].kind != "damaged":
                continue
            if self._replays >= 2 * MOST_REPLAYS or self._replayed > _MOST_REPLAYED:
                return [*(verdict for _, verdict in judged), refused(too_much())]
            verdict = self._judge(sent)
            if same is None:
                judged.append((marks, verdict))
            elif verdict.kind != "damaged":
                judged[same] = (marks, verdict)
        return [verdict for _, verdict in judged]

    def _judge(self, sent: _Sent) -> Verdict:
        self._replays += 1
        try:
            data = self._links.whole_file(sent.short) if sent.short else sent.data
        except Damaged as damage:
            return refused(damage)
        self._replayed += len(data)
        verdict = check(data)
        if sent.short and verdict.kind == "valid":  # This is what the profile will keep.
            return verdict._replace(data=write_turns(verdict.game.turns))
        return explained(verdict, sent.find)


def _read(find: Find, data: bytes) -> _Sent:
    file = decode_file(data)
    if isinstance(file, ShortTurn):
        return _Sent(find, data, file.game, file.turn.number, [file.signed], file)
    return _Sent(find, data, turn_hash(file.turns[0].turn), len(file.turns), file.turns, None)


def _highest(all_sent: list[_Sent]) -> list[_Sent]:
    number = max((sent.number for sent in all_sent), default=0)
    return [sent for sent in all_sent if sent.number == number]
