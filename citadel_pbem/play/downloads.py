"""This module takes in turns from the Downloads folder, when the player asks and while the window is watching."""

import os
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..arrival.judge import Arrival
from ..arrival.unwrap import NOT_A_TURN
from ..chain.turns import MAX_ARRIVAL
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..profile.disk import read_file
from ..profile.files import File
from ..profile.home import Profile
from ..profile.waits import Cause, Wait
from ..rules.words import plain
from .download_folder import likely_files
from .labels import file_label
from .notices import Notice, NoticeKind
from .receipt import Receipt, Source, first_wait
from .receiving import judge_arrival, take_in
from .stored_game import load_if_sound
from .waiting import no_longer_waiting

# Once a look has replayed this much, older files are left for the next look, so that they hold up no new one.
MOST_BYTES_IN_ONE_LOOK = 500_000


class Downloaded(NamedTuple):
    """A `Downloaded` holds what one look in Downloads has found."""

    receipts: list[Receipt]  # in the order of opening
    problems: list[str]  # each names its file
    offers: list[Path]  # all the turns that are left for the player to open, oldest first


class Downloads:
    """A `Downloads` opens the turns in one folder, and remembers which files are finished with, waiting or offered.

    It knows a file by its mark: its name, size and time. The profile stores the marks of the first two kinds.
    """

    def __init__(self, profile: Profile, folder: Path) -> None:
        self.profile = profile
        self.folder = folder
        self.notice: Notice | None = None  # what stopped the last look, and could not be stored
        self._finished: set[str] = set()
        self._waits: dict[str, Wait] = {}
        self._offers: dict[str, Wait] = {}  # These are offered afresh at each start.

    # When the player asks

    def open_unread(self) -> Downloaded:
        """Opens every turn that has not been opened yet. If there is none, it opens the newest turn again."""
        files = likely_files(self.folder)
        self._catch_up_with_profile(files)
        results: dict[str, Downloaded] = {}
        for mark in chain(self._unread_marks(files), no_longer_waiting(self.profile, self._waits)):
            results.pop(mark, None)  # It has waited for a later file, and only its last try counts.
            results[mark] = self._open_for_player(mark, files[mark])
        self._store_marks(files)
        receipts: list[Receipt] = []
        problems: list[str] = []
        for result in results.values():
            receipts += result.receipts
            problems += result.problems
        if receipts or problems:
            return Downloaded(receipts, problems, offers=[])
        return self._open_newest_again(files)

    def _open_newest_again(self, files: dict[str, Path]) -> Downloaded:
        """Opens the newest file that holds a turn, or raises a Refusal if none does."""
        for mark in reversed(files):
            result = self._open_for_player(mark, files[mark])
            if result.receipts or result.problems:
                return result
        message = f"There is no turn among the newest files in {self.folder}. Open its file yourself."
        raise Refusal("no-download", message)

    def _open_for_player(self, mark: str, path: Path) -> Downloaded:
        """Takes in one file as if the player had opened it. Whatever cannot be used comes back as a problem."""
        self._waits.pop(mark, None)
        file_name = plain(path.name)
        try:
            arrival = self._read_arrival(path)
            receipts = take_in(self.profile, arrival) if arrival else []
        except Refusal as refusal:
            return Downloaded(receipts=[], problems=[f"{file_name}: {refusal.message}"], offers=[])
        self._note_finished_or_waiting(mark, receipts)
        return Downloaded(
            receipts=[receipt for receipt in receipts if receipt.stored],
            problems=[f"{file_name}: {receipt.message}" for receipt in receipts if not receipt.stored],
            offers=[],
        )

    # While the window is watching

    def take_or_offer_new(self) -> Downloaded:
        """Looks for new turns with nobody asking. It takes those that extend a game already held, and offers the rest.

        Trouble is not raised, but left in `notice`.
        """
        receipts: list[Receipt] = []
        troubles: list[str] = []
        files: dict[str, Path] = {}
        try:
            if os.path.lexists(self.folder):
                files = likely_files(self.folder)
            receipts = self._take_or_offer_unread(files, troubles)
        except Refusal as refusal:
            troubles.append(f"Downloads is not being watched. {refusal.message}")
        self.notice = Notice(NoticeKind.DISK, troubles[0], may_dismiss=False) if troubles else None
        offers = [path for mark, path in files.items() if mark in self._offers]
        return Downloaded(receipts, problems=[], offers=offers)

    def _take_or_offer_unread(self, files: dict[str, Path], troubles: list[str]) -> list[Receipt]:
        """Takes or offers the unread files, newest first, and then those whose wait is over.

        Returns the receipts that are news, and adds to `troubles` why any turn could not be opened.
        """
        self._catch_up_with_profile(files)
        new_marks = [mark for mark in reversed(self._unread_marks(files)) if mark not in self._offers]
        offers_to_retry = no_longer_waiting(self.profile, self._offers)
        waits_to_retry = no_longer_waiting(self.profile, self._waits)
        receipts: list[Receipt] = []
        bytes_replayed = 0
        for mark in chain(new_marks, offers_to_retry, waits_to_retry):
            path = files[mark]
            self._waits.pop(mark, None)
            self._offers.pop(mark, None)
            try:
                arrival = self._read_arrival(path)
                receipts += self._take_or_offer(mark, path, arrival)
            except Refusal as refusal:  # It is tried again at the next look.
                label = file_label(path.name)
                if refusal.code != "cannot-read" or label.turn:  # Any other unreadable file may be none of ours.
                    troubles.append(f"{label.name} has not been opened yet. {refusal.message}")
                continue
            if arrival:
                bytes_replayed += sum(len(verdict.data) for verdict in arrival.verdicts)
            if bytes_replayed > MOST_BYTES_IN_ONE_LOOK:
                break
        self._store_marks(files)
        return receipts

    def _take_or_offer(self, mark: str, path: Path, arrival: Arrival | None) -> list[Receipt]:
        """Takes in one file, or notes it as an offer if the player must decide. Returns the receipts that are news."""
        if arrival is None:
            self._finished.add(mark)
            return []
        if arrival.verdicts[0].code == "empty-file":  # A browser makes an empty file first.
            return []
        for verdict in arrival.verdicts:
            if wait := self._wait_if_player_must_decide(verdict):
                self._offers[mark] = wait
                return []
        receipts = take_in(self.profile, arrival, Source.DOWNLOADS, file_label(path.name))
        self._note_finished_or_waiting(mark, receipts)
        return [receipt for receipt in receipts if receipt.is_news]

    def _wait_if_player_must_decide(self, verdict: Verdict) -> Wait | None:
        """Returns the wait for a new game, a cheat or a mending, and None for a turn that needs no asking.

        Such a file is read again when the copy changes, since the player may have opened it in another way.
        """
        if verdict.kind in ("damaged", "newer"):
            return None
        if not verdict.game.turns:
            return Wait(Cause.OTHER_COPY)  # It is of no game, so this wait never ends.
        game_id = verdict.game.id
        stored = load_if_sound(self.profile, game_id)
        if stored is None:
            return Wait(Cause.OTHER_COPY, game_id)
        if verdict.kind == "illegal":
            return Wait(Cause.OTHER_COPY, game_id, seen=stored.game.newest)
        return None

    # Reading a file, and remembering it

    def _read_arrival(self, path: Path) -> Arrival | None:
        """Reads and judges a file. Returns None if it is not meant as a turn.

        A failed download that has a turn's name counts as a turn, so that it is named and not passed over.
        """
        arrival = judge_arrival(self.profile, read_file(path, MAX_ARRIVAL))
        code = arrival.verdicts[0].code
        if file_label(path.name).turn and code != "picture":
            return arrival
        if code in NOT_A_TURN or code == "too-large":
            return None
        return arrival

    def _note_finished_or_waiting(self, mark: str, receipts: list[Receipt]) -> None:
        if wait := first_wait(receipts):
            self._waits[mark] = wait
        else:
            self._finished.add(mark)

    def _catch_up_with_profile(self, files: dict[str, Path]) -> None:
        """Adds the marks that another window or another look has stored, and forgets those of files that are gone."""
        self._finished = self._all_finished(files)
        unfinished = files.keys() - self._finished
        waits = self._waits | self._stored_waits()
        self._waits = {mark: wait for mark, wait in waits.items() if mark in unfinished}
        self._offers = {mark: wait for mark, wait in self._offers.items() if mark in unfinished}

    def _unread_marks(self, files: dict[str, Path]) -> list[str]:
        """Returns the marks of the files that are neither finished with nor waiting, oldest first."""
        return [mark for mark in files if mark not in self._finished and mark not in self._waits]

    def _store_marks(self, files: dict[str, Path]) -> None:
        """Writes to the profile which files are finished with and which wait, if that has changed."""
        with suppress(Refusal):  # At worst they are read again.
            if self._finished != self._stored_finished():
                with self.profile.locked():
                    self.profile.write(File.DOWNLOADS, sorted(self._all_finished(files)))
            if self._waits != self._stored_waits():
                self.profile.write(File.DOWNLOAD_WAITS, self._waits)

    def _all_finished(self, files: dict[str, Path]) -> set[str]:
        """Returns the marks of those files that are finished with, here or according to the profile."""
        return (self._finished | self._stored_finished()) & files.keys()

    def _stored_finished(self) -> set[str]:
        return self.profile.read_cache(File.DOWNLOADS, set[str]) or set()

    def _stored_waits(self) -> dict[str, Wait]:
        return self.profile.read_cache(File.DOWNLOAD_WAITS, dict[str, Wait]) or {}
