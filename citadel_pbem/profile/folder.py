"""The files that a profile keeps for one game."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ..chain.form import read_turns
from ..chain.game import Game
from ..chain.keys import digest
from ..chain.turns import MAX_BYTES, SignedTurn
from ..chain.writing import write_turns
from ..errors import Newer, Refusal
from .computer import this_computer
from .disk import make_folder, read_file, read_record, write_file, write_record
from .state import GameState, Version1Counters

DAMAGED_COPY = "stored-game-damaged"
HOW_TO_MEND = (
    "Open its newest email that has the whole game attached, and paste any later turns. "
    "Or ask your opponent to send the whole game."
)

_COPY = "game.json"
_SIGNED = "signed.json"
_STATE = "state.json"
_DRAFT = "draft.json"
_NOTES = "notes.json"
_EVIDENCE = "evidence"
_MOST_OF_A_KIND = 4  # more evidence of one thing proves no more, and anyone could send it without end
_COARSEST_CLOCK = 2 * 10**9  # nanoseconds, on a FAT drive


class Signed(msgspec.Struct):
    """The newest turn that this profile signed. Writing this file is what makes a turn signed."""

    computer: str
    turn: SignedTurn


class Evidence(NamedTuple):
    kind: str  # such as "illegal" or "fork"
    number: int  # of the turn that it is about, or 0
    path: Path

    def read(self) -> bytes:
        return read_file(self.path, MAX_BYTES)


def own_spelling(turns: Sequence[SignedTurn]) -> bytes:
    """What was checked, without the padding that it may have come with."""
    data = write_turns(turns)
    return data if len(data) <= MAX_BYTES else msgspec.json.encode(msgspec.json.decode(data))


@lru_cache(maxsize=4)
def _replayed(data: bytes) -> Game:
    """Every change loads its game again, and the same bytes need no second replay. Hand out only copies."""
    return Game(read_turns(data))


def stamp_of(folder: str) -> int:
    """A number that changes with the game, or 0 if that is not sure yet.

    Each write renames a file into the folder, which changes the folder's time. Damage from outside may not.
    """
    try:
        changed = os.stat(folder).st_mtime_ns
    except OSError:
        return 0
    # Clocks tick coarsely, so a folder that has only just changed could change again unseen.
    if abs(time.time_ns() - changed) < _COARSEST_CLOCK:
        return 0
    return hash((changed, _file_stamp(f"{folder}/{_COPY}"), _file_stamp(f"{folder}/{_STATE}")))


def _file_stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


class GameFolder:
    def __init__(self, path: Path, locked: Callable[[], AbstractContextManager[None]]) -> None:
        self.path = path
        self._locked = locked
        self.evidence_path = path / _EVIDENCE
        self.draft_path = path / _DRAFT

    def exists(self) -> bool:
        return os.path.exists(self.path / _COPY) or self.has_signed()

    # The turns

    def game(self) -> Game:
        """Replayed from turn 1, with the last signed turn even if a kill kept it out of the copy."""
        return self.game_with(self.last_signed())

    def game_with(self, signed: Signed | None) -> Game:
        data = self._copy()
        try:
            game = Game() if data is None else _replayed(data).copy()
        except Newer:
            raise
        except Refusal:
            raise self._damaged() from None
        if signed and signed.turn.turn.number == len(game.turns) + 1:
            with suppress(Refusal):  # It may follow another version of the turn before.
                game.add(signed.turn)
        if not game.turns or game.id != self.path.name:
            raise self._damaged()
        return game

    def _copy(self) -> bytes | None:
        path = self.path / _COPY
        return read_file(path, MAX_BYTES) if os.path.exists(path) else None

    def _damaged(self) -> Refusal:
        return Refusal(DAMAGED_COPY, f"The stored copy of game {self.path.name[:8]} is damaged. {HOW_TO_MEND}")

    def keep(self, turns: Sequence[SignedTurn]) -> None:
        make_folder(self.path)
        write_file(self.path / _COPY, own_spelling(turns))

    def has_signed(self) -> bool:
        """Whether this profile has signed a turn of the game, even if the record of it cannot be read."""
        return os.path.exists(self.path / _SIGNED)

    def last_signed(self) -> Signed | None:
        return read_record(self.path / _SIGNED, Signed)

    def keep_signed(self, game: Game) -> None:
        data = write_turns(game.turns)
        if len(data) > MAX_BYTES:
            raise Refusal("too-large", "This turn would take the file past 20 MiB. Shorten the comment.")
        read_turns(data)
        for stray in self.path.glob(f".{_SIGNED}.*.tmp"):
            with suppress(OSError):
                stray.unlink()
        write_record(self.path / _SIGNED, Signed(this_computer(), game.turns[-1]))
        with suppress(Refusal, OSError):  # The turn is safe by now, and `game` finds it either way.
            self.keep(game.turns)
            self.draft_path.unlink(missing_ok=True)

    # Evidence

    def evidence(self) -> list[Evidence]:
        found = []
        for path in sorted(self.evidence_path.glob("*-*.json")):
            name = path.stem.rpartition("-")[0]
            kind, _, number = name.rpartition("-")
            if number.isdecimal():
                found.append(Evidence(kind, int(number), path))
            else:
                found.append(Evidence(name, 0, path))
        return found

    def holds_evidence(self, data: bytes) -> bool:
        ending = _digest(data)
        return any(it.path.stem.endswith(ending) for it in self.evidence())

    def keep_evidence(self, kind: str, number: int, data: bytes) -> None:
        alike = [it for it in self.evidence() if it.kind == kind and it.number == number]
        if len(alike) < _MOST_OF_A_KIND:
            name = f"{kind}-{number}" if number else kind
            make_folder(self.evidence_path)
            write_file(self.evidence_path / f"{name}-{_digest(data)}.json", data)
            with suppress(OSError):
                os.utime(self.path)  # The game's stamp goes by this folder, and not by the one inside it.

    def keep_damaged_copy(self) -> None:
        """It is kept as evidence, before a sound one takes its place."""
        data = self._copy()
        if data is not None:
            self.keep_evidence("damaged-copy", 0, data)

    # The state and the notes

    def state(self) -> GameState:
        path = self.path / _STATE
        state = read_record(path, GameState) or GameState()
        if state.outgoing is None and (counters := read_record(path, Version1Counters)):
            signed = self.last_signed()
            outgoing = counters.outgoing(signed.turn.turn.number if signed else 0)
            return msgspec.structs.replace(state, outgoing=outgoing)
        return state

    def change_state(self, **changes: Any) -> GameState:
        """Changes just those parts of the state as it is on the disk, and returns the result."""
        with self._locked():
            before = self.state()
            state = msgspec.structs.replace(before, **changes)
            if state != before:
                write_record(self.path / _STATE, state)
            return state

    def notes(self) -> str:
        return read_record(self.path / _NOTES, str) or ""

    def keep_notes(self, notes: str) -> None:
        write_record(self.path / _NOTES, notes)


def _digest(evidence: bytes) -> str:
    return digest("evidence", evidence).hex()[:12]
