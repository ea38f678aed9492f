"""The files that a profile keeps for one game."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from ..chain.form import read_turns, write_turns
from ..chain.game import Game
from ..chain.keys import digest
from ..chain.turns import MAX_BYTES, SignedTurn
from ..errors import Newer, Refusal
from .computer import this_computer
from .disk import make_folder, names_in, read_file, read_if_there, write_file
from .records import read_cache, read_record, set_aside, write_record
from .state import GameState

DAMAGED_COPY = "stored-game-damaged"  # a refusal's code
HOW_TO_MEND = (
    "Open its newest email that has the whole game attached, and paste any later turns. "
    "Or ask your opponent to send the whole game."
)

_COPY = "game.json"
_SIGNED = "signed.json"

EvidenceKind = Literal[
    "illegal",
    "offered",  # a legal turn that came in place of an illegal one
    "fork",  # one of two versions of a turn
    "stray",  # an illegal turn that does not forfeit this copy of the game
    "damaged-copy",
]


class Signed(msgspec.Struct):
    """The newest turn that this profile signed. Writing this record is what makes a turn signed."""

    computer: str
    turn: SignedTurn


class Evidence(NamedTuple):
    number: int  # of the turn that it is about, or 0
    path: Path

    def read(self) -> bytes:
        data = read_file(self.path, MAX_BYTES)
        if not self.path.stem.endswith(_evidence_digest(data)):
            set_aside(self.path.parents[1], self.path.name, data)
        return data


def unpadded_turn_file(turns: Sequence[SignedTurn]) -> bytes:
    """As this program writes it, whatever padding the turns came with."""
    data = write_turns(turns)
    return data if len(data) <= MAX_BYTES else msgspec.json.format(data, indent=-1)


@lru_cache(maxsize=4)
def _replayed(data: bytes) -> Game:
    """Every change loads its game again, and the same bytes need no second replay. Hand out only copies."""
    return Game(read_turns(data))


def _evidence_digest(data: bytes) -> str:
    return digest("evidence", data).hex()[:12]


class GameFolder:
    def __init__(self, path: Path, locked: Callable[[], AbstractContextManager[None]]) -> None:
        self.path = path
        self._locked = locked
        self.evidence_path = path / "evidence"
        self.draft_path = path / "draft.json"

    def exists(self) -> bool:
        """Whether the profile holds this game, even if its copy is damaged."""
        return not {_COPY, _SIGNED}.isdisjoint(names_in(self.path))

    def game(self, read_only: bool = False) -> Game:
        """Replayed from turn 1, and with the last signed turn even if a kill kept that out of the copy."""
        signed = read_cache(self.path / _SIGNED, Signed) if read_only else self.last_signed()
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
        make_folder(self.path)
        write_file(self.path / _COPY, unpadded_turn_file(turns))

    def has_signed(self) -> bool:
        """True even if the record of it is damaged."""
        return _SIGNED in names_in(self.path)

    def last_signed(self) -> Signed | None:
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

    def evidence(self, kind: EvidenceKind | None = None) -> list[Evidence]:
        """The files are named KIND-NUMBER-DIGEST.json, or KIND-DIGEST.json if they are about no turn."""
        found = []
        for name in names_in(self.evidence_path):
            parts = re.fullmatch(r"(.*?)(?:-([0-9]+))?-[^-]*\.json", name)
            if parts and kind in (None, parts[1]):
                found.append(Evidence(int(parts[2] or 0), self.evidence_path / name))
        return found

    def holds_evidence(self, data: bytes) -> bool:
        name_ending = _evidence_digest(data)
        return any(evidence.path.stem.endswith(name_ending) for evidence in self.evidence())

    def keep_evidence(self, kind: EvidenceKind, number: int, data: bytes) -> None:
        name = f"{kind}-{number}" if number else kind
        path = self.evidence_path / f"{name}-{_evidence_digest(data)}.json"
        alike = [evidence for evidence in self.evidence(kind) if evidence.number == number]
        if any(evidence.path == path and evidence.read() == data for evidence in alike):
            return
        make_folder(self.evidence_path)
        write_file(path, data)
        if kind == "damaged-copy":
            return
        # More evidence of one thing proves no more, and anyone could send it without end. The first four stay too.
        earlier = [evidence.path for evidence in alike if evidence.path != path]
        with suppress(OSError):
            for surplus in sorted(earlier, key=os.path.getmtime)[4:]:
                surplus.unlink()

    def keep_damaged_copy(self) -> None:
        data = read_if_there(self.path / _COPY)
        if data is not None:
            self.keep_evidence("damaged-copy", 0, data)

    def state(self) -> GameState:
        return read_record(self.path / "state.json", GameState) or GameState()

    def change_state(self, **changes: Any) -> GameState:
        """Changes just those parts of the state as it is on the disk."""
        with self._locked():
            before = self.state()
            state = msgspec.structs.replace(before, **changes)
            if state != before:
                write_record(self.path / "state.json", state)
            return state

    def notes(self) -> str:
        return read_record(self.path / "notes.json", str) or ""

    def keep_notes(self, notes: str) -> None:
        self.notes()  # They may have been damaged since they were shown.
        write_record(self.path / "notes.json", notes)
