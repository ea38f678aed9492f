"""Turns that the player has downloaded."""

import os
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..arrival.intake import Arrival
from ..arrival.not_a_turn import NOT_A_TURN
from ..chain.turns import MAX_ARRIVAL
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..profile.disk import read_file
from ..profile.files import File
from ..profile.home import Profile
from ..profile.waits import Cause, Wait
from ..rules.words import plain
from .download_folder import likely_files
from .forks import first_difference
from .labels import file_label
from .notices import Kind, Notice
from .receipt import Receipt, Source, first_wait
from .receiving import read, take_in
from .stored_game import load_if_sound
from .waiting import no_longer_waiting

_MOST_IN_ONE_LOOK = 500_000  # bytes of turns. Older files are left for the next look, so that they hold up no new one


class Downloaded(NamedTuple):
    receipts: list[Receipt]  # in the order of opening
    problems: list[str]  # each names its file
    offers: list[Path]  # all the turns that are left for the player to open, oldest first


class Downloads:
    """A file is known by its mark: its name, size and time. The profile keeps those that are finished with or wait."""

    def __init__(self, profile: Profile, folder: Path) -> None:
        self.profile = profile
        self.folder = folder
        self.notice: Notice | None = None  # what stopped the last look, and could not be stored
        self._finished: set[str] = set()
        self._waits: dict[str, Wait] = {}
        self._offers: dict[str, Wait] = {}  # These are offered afresh at each start.

    def open_unread(self) -> Downloaded:
        """Every turn that has not been opened yet. With none, the newest again."""
        files = likely_files(self.folder)
        results: dict[str, Downloaded] = {}
        for mark in chain(self._unread(files), no_longer_waiting(self.profile, self._waits)):
            results.pop(mark, None)  # It has waited for a later file, and only its last try counts.
            results[mark] = self._open(mark, files[mark])
        self._remember(files)
        receipts = [receipt for result in results.values() for receipt in result.receipts]
        problems = [problem for result in results.values() for problem in result.problems]
        if receipts or problems:
            return Downloaded(receipts, problems, [])
        for mark in reversed(files):
            newest = self._open(mark, files[mark])
            if newest.receipts or newest.problems:
                return newest
        message = f"There is no turn among the newest files in {self.folder}. Open its file yourself."
        raise Refusal("no-download", message)

    def notice_new(self) -> Downloaded:
        """With nobody asking, only a turn that extends a game already held is taken. Others are offered."""
        receipts: list[Receipt] = []
        troubles: list[str] = []
        files: dict[str, Path] = {}
        try:
            if os.path.lexists(self.folder):
                files = likely_files(self.folder)
            receipts = self._look_at(files, troubles)
        except Refusal as refusal:
            troubles.append(f"Downloads is not being watched. {refusal.message}")
        self.notice = Notice(Kind.DISK, troubles[0], may_dismiss=False) if troubles else None
        offers = [path for mark, path in files.items() if mark in self._offers]
        return Downloaded(receipts, [], offers)

    def _look_at(self, files: dict[str, Path], troubles: list[str]) -> list[Receipt]:
        fresh = [mark for mark in reversed(self._unread(files)) if mark not in self._offers]
        again = chain(no_longer_waiting(self.profile, self._offers), no_longer_waiting(self.profile, self._waits))
        receipts: list[Receipt] = []
        replayed = 0
        for mark in chain(fresh, again):
            path = files[mark]
            self._waits.pop(mark, None)
            self._offers.pop(mark, None)
            try:
                arrival = self._turn_in(path)
                receipts += self._take_or_offer(mark, path, arrival)
            except Refusal as refusal:  # It is tried again at the next look.
                if refusal.code != "cannot-read" or file_label(path.name).turn:
                    troubles.append(f"{file_label(path.name).name} has not been opened yet. {refusal.message}")
                continue
            replayed += sum(len(verdict.data) for verdict in arrival.verdicts) if arrival else 0
            if replayed > _MOST_IN_ONE_LOOK:
                break
        self._remember(files)
        return receipts

    def _take_or_offer(self, mark: str, path: Path, arrival: Arrival | None) -> list[Receipt]:
        if arrival is None:
            self._finished.add(mark)
            return []
        if arrival.verdicts[0].code == "empty-file":  # A browser makes an empty file first.
            return []
        for verdict in arrival.verdicts:
            if wait := self._left_to_the_player(verdict):
                self._offers[mark] = wait
                return []
        receipts = take_in(self.profile, arrival, Source.DOWNLOADS, file_label(path.name))
        self._finish_or_wait(mark, receipts)
        return [receipt for receipt in receipts if receipt.is_news]

    def _left_to_the_player(self, verdict: Verdict) -> Wait | None:
        """The wait for a new game, a fork, a cheat or a mending, and None for a turn that needs no asking.

        Such a file is read again when the copy changes, since the player may have opened it in another way.
        """
        if verdict.kind in ("damaged", "newer"):
            return None
        if not verdict.game.turns:
            return Wait(Cause.OTHER_COPY)  # It is of no game, so this wait never ends.
        game_id = verdict.game.id
        stored = load_if_sound(self.profile, game_id)
        if stored and verdict.kind == "valid" and not first_difference(stored.game, verdict.game):
            return None
        return Wait(Cause.OTHER_COPY, game_id, seen=stored.game.newest if stored else "")

    def _open(self, mark: str, path: Path) -> Downloaded:
        self._waits.pop(mark, None)
        try:
            arrival = self._turn_in(path)
            receipts = take_in(self.profile, arrival) if arrival else []
        except Refusal as refusal:
            return Downloaded([], [f"{plain(path.name)}: {refusal.message}"], [])
        self._finish_or_wait(mark, receipts)
        problems = [f"{plain(path.name)}: {it.message}" for it in receipts if not it.stored]
        return Downloaded([it for it in receipts if it.stored], problems, [])

    def _finish_or_wait(self, mark: str, receipts: list[Receipt]) -> None:
        if wait := first_wait(receipts):
            self._waits[mark] = wait
        else:
            self._finished.add(mark)

    def _turn_in(self, path: Path) -> Arrival | None:
        """A failed download of a turn counts as one, so that it is named and not passed over."""
        arrival = read(self.profile, read_file(path, MAX_ARRIVAL))
        code = arrival.verdicts[0].code
        if file_label(path.name).turn and code != "picture":
            return arrival
        return None if code in NOT_A_TURN or code == "too-large" else arrival

    def _unread(self, files: dict[str, Path]) -> list[str]:
        """This first catches up with the profile, which another window or another look may have changed."""
        self._finished = (self._finished | self._stored_finished()) & files.keys()
        unfinished = files.keys() - self._finished
        self._waits = {mark: wait for mark, wait in (self._waits | self._stored_waits()).items() if mark in unfinished}
        self._offers = {mark: wait for mark, wait in self._offers.items() if mark in unfinished}
        return [mark for mark in files if mark in unfinished and mark not in self._waits]

    def _remember(self, files: dict[str, Path]) -> None:
        with suppress(Refusal):  # At worst they are read again.
            if self._finished != self._stored_finished():
                with self.profile.locked():
                    finished = (self._finished | self._stored_finished()) & files.keys()
                    self.profile.write(File.DOWNLOADS, sorted(finished))
            if self._waits != self._stored_waits():
                self.profile.write(File.DOWNLOAD_WAITS, self._waits)

    def _stored_finished(self) -> set[str]:
        return self.profile.read(File.DOWNLOADS, set[str]) or set()

    def _stored_waits(self) -> dict[str, Wait]:
        return self.profile.read(File.DOWNLOAD_WAITS, dict[str, Wait]) or {}
