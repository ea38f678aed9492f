"""This module reads and writes the files that a profile keeps for one game."""

import fnmatch
import os
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from enum import StrEnum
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
from .disk import make_folder, names_in, read_file, read_if_there, write_file
from .records import read_cache, read_record, set_aside, write_record
from .state import GameState, Version1Counters

DAMAGED_COPY = "stored-game-damaged"  # a refusal's code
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
_COARSEST_CLOCK_TICK = 2 * 10**9  # nanoseconds, on a FAT drive


class Signed(msgspec.Struct):
    """`Signed` records the newest turn that this profile signed, and on which computer.

    Writing this record is what makes a turn signed.
    """

    computer: str
    turn: SignedTurn


class EvidenceKind(StrEnum):
    """An `EvidenceKind` says why a file was kept as evidence. It begins the file's name."""

    ILLEGAL = "illegal"  # an illegal turn
    OFFERED = "offered"  # a legal turn that came in place of an illegal one
    FORK = "fork"  # one of two versions of a turn
    STRAY = "stray"  # an illegal turn that does not forfeit this copy of the game
    DAMAGED_COPY = "damaged-copy"


class Evidence(NamedTuple):
    """`Evidence` is a file that is kept beside a game, to show later what happened."""

    kind: str  # an `EvidenceKind`, unless someone else put the file there
    number: int  # of the turn that it is about, or 0
    path: Path

    def read(self) -> bytes:
        data = read_file(self.path, MAX_BYTES)
        if not self.path.stem.endswith(_evidence_digest(data)):
            set_aside(self.path.parents[1], self.path.name, data)
        return data


def unpadded_turn_file(turns: Sequence[SignedTurn]) -> bytes:
    """Returns a turn file as this program writes it, without the padding that the turns may have come with."""
    data = write_turns(turns)
    if len(data) > MAX_BYTES:
        return msgspec.json.encode(msgspec.json.decode(data))  # It is shorter without its white space.
    return data


@lru_cache(maxsize=4)
def _replayed(data: bytes) -> Game:
    """Returns the game that a turn file holds. The result is shared, so hand out only copies of it.

    It is cached because every change loads its game again, and the same bytes need no second replay.
    """
    return Game(read_turns(data))


def stamp_of(folder: str) -> int:
    """Returns a number that changes whenever a file in that folder does, or 0 if that is not sure yet."""
    try:
        changed = os.stat(folder).st_mtime_ns
        files = _file_stamps(folder)
    except OSError:
        return 0
    # Clocks tick coarsely, so a folder that has only just changed could change again unseen.
    if abs(time.time_ns() - changed) < _COARSEST_CLOCK_TICK:
        return 0
    return hash((changed, files))


def _file_stamps(folder: str) -> tuple[object, ...]:
    with os.scandir(folder) as entries:
        return tuple(
            _file_stamps(entry.path) if entry.is_dir() else (entry.stat().st_mtime_ns, entry.stat().st_size)
            for entry in entries
        )


class GameFolder:
    """A `GameFolder` holds one game's turns, evidence, state, draft and notes. `locked` locks its profile."""

    def __init__(self, path: Path, locked: Callable[[], AbstractContextManager[None]]) -> None:
        self.path = path
        self._locked = locked
        self.evidence_path = path / _EVIDENCE
        self.draft_path = path / _DRAFT

    def exists(self) -> bool:
        """Returns whether the profile holds this game, even if its copy is damaged."""
        return not {_COPY, _SIGNED}.isdisjoint(names_in(self.path))

    # The turns

    def game(self) -> Game:
        """Returns the stored game, replayed from turn 1. Raises Refusal if the copy is missing or damaged.

        It has the last signed turn even if a kill kept that out of the copy.
        """
        return self.game_with(self.last_signed())

    def game_without_writing(self) -> Game:
        return self.game_with(read_cache(self.path / _SIGNED, Signed))

    def game_with(self, signed: Signed | None) -> Game:
        """Returns the stored game as `game` does, for a caller that has already read `last_signed`."""
        data = read_if_there(self.path / _COPY)
        damaged = Refusal(DAMAGED_COPY, f"The stored copy of game {self.path.name[:8]} is damaged. {HOW_TO_MEND}")
        try:
            game = Game() if data is None else _replayed(data).copy()
        except Newer:
            raise
        except Refusal:
            raise damaged from None
        if signed and signed.turn.turn.number == len(game.turns) + 1:
            with suppress(Refusal):  # It may follow another version of the turn before.
                game.add(signed.turn)
        if not game.turns or game.id != self.path.name:
            raise damaged
        return game

    def keep(self, turns: Sequence[SignedTurn]) -> None:
        """Stores these turns as the profile's copy of the game."""
        make_folder(self.path)
        write_file(self.path / _COPY, unpadded_turn_file(turns))

    def has_signed(self) -> bool:
        """Returns whether this profile has signed a turn of the game, even if the record of it is corrupt."""
        return _SIGNED in names_in(self.path)

    def last_signed(self) -> Signed | None:
        """Returns the record of the newest turn that this profile signed, or None if it is missing or corrupt."""
        return read_record(self.path / _SIGNED, Signed)

    def keep_signed(self, game: Game) -> None:
        """Records the game's newest turn as signed. Then it updates the copy and deletes the draft, if it can."""
        data = write_turns(game.turns)
        if len(data) > MAX_BYTES:
            raise Refusal("too-large", "This turn would take the file past 20 MiB. Shorten the comment.")
        read_turns(data)  # It raises if the file could not be read back.
        with suppress(OSError):
            for half_written in self.path.glob(f".{_SIGNED}.*.tmp"):
                half_written.unlink()
        write_record(self.path / _SIGNED, Signed(this_computer(), game.turns[-1]))
        with suppress(Refusal, OSError):  # The turn is safe by now, and `game` finds it either way.
            self.keep(game.turns)
            self.draft_path.unlink(missing_ok=True)

    # Evidence

    def evidence(self) -> list[Evidence]:
        """Returns all the evidence that is kept for this game, in the order of the files' names."""
        return [
            _evidence_at(self.evidence_path / name) for name in fnmatch.filter(names_in(self.evidence_path), "*-*.json")
        ]

    def holds_evidence(self, data: bytes) -> bool:
        """Returns whether these very bytes are kept as evidence of any kind."""
        name_ending = _evidence_digest(data)
        return any(evidence.path.stem.endswith(name_ending) for evidence in self.evidence())

    def keep_evidence(self, kind: EvidenceKind, number: int, data: bytes) -> None:
        """Stores evidence about the turn with that number, or 0 for none, unless there is enough of its kind."""
        name = f"{kind}-{number}" if number else kind
        path = self.evidence_path / f"{name}-{_evidence_digest(data)}.json"
        alike = [evidence for evidence in self.evidence() if evidence.kind == kind and evidence.number == number]
        if any(evidence.path == path and evidence.read() == data for evidence in alike):
            return
        if sum(evidence.path != path for evidence in alike) < _MOST_OF_A_KIND or kind is EvidenceKind.DAMAGED_COPY:
            make_folder(self.evidence_path)
            write_file(path, data)

    def keep_damaged_copy(self) -> None:
        """Stores the damaged copy of the game as evidence, before a sound one takes its place."""
        data = read_if_there(self.path / _COPY)
        if data is not None:
            self.keep_evidence(EvidenceKind.DAMAGED_COPY, 0, data)

    # The state and the notes

    def state(self) -> GameState:
        """Returns the stored state, or the defaults if it is missing or corrupt. Release 1's counters are converted."""
        path = self.path / _STATE
        state = read_record(path, GameState) or GameState()
        if state.outgoing is not None:
            return state
        counters = read_record(path, Version1Counters)
        if counters is None:
            return state
        signed = self.last_signed()
        last_signed_number = signed.turn.turn.number if signed else 0
        return msgspec.structs.replace(state, outgoing=counters.outgoing(last_signed_number))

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
        self.notes()  # They may have been damaged since they were shown.
        write_record(self.path / _NOTES, notes)


def _evidence_at(path: Path) -> Evidence:
    """Returns the evidence in a file named KIND-NUMBER-DIGEST.json, or KIND-DIGEST.json if it is about no turn."""
    without_digest, _, _ = path.stem.rpartition("-")
    kind, _, number = without_digest.rpartition("-")
    if number.isdecimal():
        return Evidence(kind, int(number), path)
    return Evidence(without_digest, 0, path)


def _evidence_digest(data: bytes) -> str:
    return digest("evidence", data).hex()[:12]
