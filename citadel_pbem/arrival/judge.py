"""Choosing the newest among the turns that arrived, and judging it. The window and every command read through this."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..chain.form import decode_file, write_turns
from ..chain.game import Game
from ..chain.joining import CopyOf, Links, no_copies
from ..chain.keys import turn_hash
from ..chain.turns import MAX_ARRIVAL, MAX_BYTES, ShortTurn, SignedTurn, TurnFile
from ..chain.verdict import Verdict, check, damaged
from ..errors import Damaged, Newer, Unjoined
from .budget import over_budget

if TYPE_CHECKING:
    from .unwrap import Find, Search


class Arrival(NamedTuple):
    verdicts: list[Verdict]  # One, unless it has short turns: two versions of the newest, or news of another game.
    message_id: str = ""  # if it is an email
    warning: str = ""  # if the text announces a later turn than the one that opened


def judge(data: bytes, copy_of: CopyOf = no_copies) -> Verdict:
    """One verdict for all that arrived. An illegal turn comes before any other, so that no cheat is hidden."""
    arrival = read_arrival(data, copy_of)
    chosen = min(arrival.verdicts, key=lambda verdict: ("illegal", "valid", "newer", "damaged").index(verdict.kind))
    return chosen._replace(message=f"{chosen.message} {arrival.warning}".strip())


def read_arrival(data: bytes, copy_of: CopyOf = no_copies) -> Arrival:
    """`copy_of` gives the reader's own copy of a game, which a short turn may follow. Bad input is a verdict."""
    if len(data) < 2**20 and (verdict := check(data)).kind in ("valid", "illegal"):
        return Arrival([verdict])  # Importing the readers of all the other forms would take longer than this did.
    from .unwrap import Search

    search = Search()
    try:
        if len(data) > MAX_ARRIVAL:
            raise Damaged("too-large", "This is larger than 35 MiB. Save the turn by itself, and open that.")
        search.look_in(data)
        return _judge_finds(search, copy_of)
    except Damaged as damage:
        return Arrival([_as_verdict(damage)], search.message_id)


def _judge_finds(search: Search, copy_of: CopyOf) -> Arrival:
    from .pastes import turn_missing
    from .unwrap import NOT_A_TURN

    finds = search.finds
    pastes = search.pastes
    doubt = pastes.doubt or pastes.stray_lines
    if not finds:
        if pastes.announced and (doubt or not search.other_things):
            raise turn_missing(pastes.announced)
        code = next((code for code in NOT_A_TURN if code in search.other_things), "not-a-turn-file")
        raise pastes.doubt or Damaged(code, NOT_A_TURN[code])
    if any(find.may_be_short for find in finds):
        verdicts = _Thread(finds, copy_of).verdicts()
    else:
        verdicts = [_best_verdict(_newest_whole_files(finds), check)]
    if any(find.attached for find in finds):  # No words around a file outweigh it.
        return Arrival(verdicts, search.message_id)

    # A sign of another turn may be of an old one, or of another game. So it holds up no turn that is new.
    # But it is told in place of a turn that the reader has, which cannot be what they came for.
    warning = ""
    if pastes.announced > max(find.number for find in finds):
        doubt = turn_missing(pastes.announced)
        if all(verdict.code in ("cut-off", "paste-changed") for verdict in verdicts):
            raise doubt  # The damage to an older turn is beside the point.
        warning = f"The text also announces turn {pastes.announced}, but lacks it."
    if doubt and all(it.kind == "valid" and it.game.turns[-1] in copy_of(it.game.id) for it in verdicts):
        raise doubt
    return Arrival(verdicts, search.message_id, warning)


def _newest_whole_files(finds: list[Find]) -> list[Find]:
    """Damaged or not, so that an older turn cannot pass for it. One game counts: the attached one, or the first."""
    attached_games = {find.game_mark for find in finds if find.attached and find.game_mark}
    _refuse_several_games(len(attached_games))
    if attached_games:  # A broken paste does not say which game it is from, so it cannot outweigh an attachment.
        finds = [find for find in finds if find.game_mark in attached_games or find.attached]
    elif finds[0].game_mark:
        finds = [find for find in finds if find.game_mark in (finds[0].game_mark, None)]
    highest = max(find.number for find in finds)
    return [find for find in finds if find.number == highest]


def _best_verdict(finds: list[Find], verdict_on: Callable[[bytes], Verdict]) -> Verdict:
    """Judges the readings of one turn until one is valid, or the work is too much."""
    find_by_reading = {reading: find for find in finds for reading in find.readings}
    verdicts = []
    for reading, find in list(find_by_reading.items())[:8]:
        verdict = _as_verdict(reading) if isinstance(reading, Damaged) else _with_advice(verdict_on(reading), find)
        verdicts.append(verdict)
        if verdict.kind == "valid" or sum(len(tried.data) for tried in verdicts) > MAX_BYTES // 2:
            break
    return min(verdicts, key=lambda verdict: ("valid", "illegal", "newer", "damaged").index(verdict.kind))


class _Candidate(NamedTuple):
    """A whole file or a short turn that has the right form."""

    find: Find
    data: bytes
    game_id: str
    number: int  # of its newest turn
    turns: Sequence[SignedTurn]
    short: ShortTurn | None = None


class _Thread:
    """An arrival with a short turn in it: perhaps a whole thread, in any order, with whole files too."""

    def __init__(self, finds: list[Find], copy_of: CopyOf) -> None:
        readings = {data: find for find in finds for data in find.readings if isinstance(data, bytes)}
        if sum(map(len, readings)) > MAX_BYTES:
            raise over_budget()
        self._candidates = []
        self._faults = {}  # Decoding a large one a second time would take seconds.
        for data, find in readings.items():
            try:
                file = decode_file(data)
            except Damaged as damage:
                self._faults[data] = damaged(damage)._replace(data=data)
            except Newer as newer:
                self._faults[data] = Verdict("newer", newer.message, Game(), newer.code)
            else:
                self._candidates.append(_candidate(find, data, file))
        readable = {candidate.data for candidate in self._candidates}
        self._unreadable = [find for find in finds if readable.isdisjoint(find.readings)]
        self._links = Links((signed for candidate in self._candidates for signed in candidate.turns), copy_of)
        self._replays = 0
        self._bytes_replayed = 0

    def verdicts(self) -> list[Verdict]:
        """One on each different turn with the highest number, and then on the news of any other game."""
        # A short turn's `game` is not signed, so an id that starts no game tells nothing.
        named = dict.fromkeys(candidate.game_id for candidate in self._candidates)
        game_ids = [game_id for game_id in named if self._links.has_start_of(game_id)]
        _refuse_several_games(len({it.game_id for it in self._candidates if it.find.attached} & set(game_ids)))

        newest = _newest(self._candidates)
        # An older turn, quoted below a new one that cannot be read, must not pass for it.
        unreadable = max((find.number for find in self._unreadable), default=0)
        if not newest or unreadable > newest[0].number:
            finds = [find for find in self._unreadable if find.number == unreadable]
            return [_best_verdict(finds, lambda data: self._faults[data])]
        verdicts = self._judge_each(newest)
        if any(verdict.kind == "damaged" for verdict in verdicts):
            return verdicts

        for game_id in game_ids:
            of_game = _newest([candidate for candidate in self._candidates if candidate.game_id == game_id])
            number = of_game[0].number
            if number < newest[0].number:
                held = self._links.copy_of(game_id)[number - 1 : number]
                news = self._judge_each([candidate for candidate in of_game if candidate.turns[-1] not in held])
                verdicts += [verdict for verdict in news if verdict.kind != "damaged" or verdict.code == "too-large"]
        return verdicts

    def _judge_each(self, candidates: list[_Candidate]) -> list[Verdict]:
        """One verdict for each different turn. A sound copy of a turn takes the place of a damaged one."""
        verdicts: dict[int, Verdict] = {}
        places: dict[str, int] = {}  # by hash and by signature, since a damaged copy still has one of the two
        for candidate in candidates:
            marks = (turn_hash(candidate.turns[-1].turn), candidate.turns[-1].signature)
            place = min(places.get(mark, len(verdicts)) for mark in marks)
            if place in verdicts and verdicts[place].kind != "damaged":
                continue
            if self._replays >= 16 or self._bytes_replayed > 2**20:
                return [*verdicts.values(), _as_verdict(over_budget())]
            verdict = self._replay(candidate)
            if place not in verdicts or verdict.kind != "damaged":
                verdicts[place] = verdict
                places |= dict.fromkeys(marks, place)
        return list(verdicts.values())

    def _replay(self, candidate: _Candidate) -> Verdict:
        self._replays += 1
        try:
            data = self._links.whole_file(candidate.short) if candidate.short else candidate.data
        except Damaged as damage:
            return _as_verdict(damage)
        self._bytes_replayed += len(data)
        verdict = check(data)
        if candidate.short and verdict.kind == "valid":  # This is what the profile will keep.
            return verdict._replace(data=write_turns(verdict.game.turns))
        return _with_advice(verdict, candidate.find)


def _candidate(find: Find, data: bytes, file: TurnFile | ShortTurn) -> _Candidate:
    if isinstance(file, ShortTurn):
        return _Candidate(find, data, file.game, file.turn.number, [file.signed], file)
    return _Candidate(find, data, turn_hash(file.turns[0].turn), len(file.turns), file.turns)


def _newest(candidates: list[_Candidate]) -> list[_Candidate]:
    highest = max((candidate.number for candidate in candidates), default=0)
    return [candidate for candidate in candidates if candidate.number == highest]


def _refuse_several_games(count: int) -> None:
    if count > 1:
        message = f"This holds turns of {count} games. Save each by itself, and open them one by one."
        raise Damaged("several-games", message)


def _with_advice(verdict: Verdict, find: Find) -> Verdict:
    """The usual advice is to send the turn again, which would not help if it is rewritten in the same way."""
    if not find.sent_as_text or verdict.code not in ("bad-signature", "not-json"):
        return verdict
    what = f"Turn {verdict.turn}" if verdict.turn else "It"
    return verdict._replace(
        message=f"This file is damaged. {what} is not what was signed. "
        "Mail and chat programs rewrite smileys, links and quotation marks in a message, so nobody is to blame. "
        "Use the attachment, or ask for the turn as text to paste, which starts with a BEGIN line."
    )


def _as_verdict(damage: Damaged) -> Verdict:
    """With the message as it stands, since that already says what to do."""
    unjoined = damage if isinstance(damage, Unjoined) else None
    return Verdict("damaged", damage.message, Game(), damage.code, damage.turn, unjoined=unjoined)
