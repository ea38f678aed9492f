"""Opening the turns in the Downloads folder, when the player asks."""

import os
import re
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..arrival.judge import read_arrival
from ..arrival.unwrap import NOT_A_TURN
from ..chain.turns import MAX_ARRIVAL
from ..errors import Refusal
from ..profile.disk import disk_refusal, read_file
from ..profile.profile import Profile
from ..profile.records import File
from ..rules.words import plain
from .briefing import Receipt
from .receiving import take_in


class Downloaded(NamedTuple):
    receipts: list[Receipt]  # in the order of opening
    problems: list[str]  # each names its file


def open_newest(profile: Profile, folder: Path) -> Downloaded:
    """Opens every turn that has not been opened yet. If there is none, it opens the newest turn again."""
    files = _likely_files(folder)
    finished = (profile.read_cache(File.DOWNLOADS, set[str]) or set()) & files.keys()
    reasons = profile.read_cache(File.DOWNLOADS_PUT_OFF, dict[str, list[str]]) or {}
    results: dict[str, Downloaded] = {}

    def open_file(mark: str, told: Collection[str]) -> Downloaded:
        name = plain(files[mark].name)
        try:
            receipts = _take_in_file(profile, files[mark], told)
        except Refusal as refusal:
            return Downloaded([], [f"{name}: {refusal.message}"])
        reasons[mark] = [receipt.put_off for receipt in receipts if receipt.put_off]
        if not reasons[mark]:
            finished.add(mark)
        news = [it for it in receipts if it.put_off not in told and not (told and it.relation == "known")]
        return Downloaded([it for it in news if it.stored], [f"{name}: {it.message}" for it in news if not it.stored])

    unread = [mark for mark in files if mark not in finished]
    while unread:
        for mark in unread:
            result = open_file(mark, reasons.get(mark, ()))
            if any(result) or mark in finished:
                results.pop(mark, None)  # The last try counts, and comes last.
                results[mark] = result
        # Short turns may have been saved in any order, and any file that is finished with may have let others in.
        left = [mark for mark in unread if mark not in finished]
        unread = left if left != unread else []
    with suppress(Refusal):  # At worst they are read again.
        profile.write(File.DOWNLOADS, sorted(finished))
        profile.write(File.DOWNLOADS_PUT_OFF, {mark: reasons[mark] for mark in files if reasons.get(mark)})

    receipts = [receipt for result in results.values() for receipt in result.receipts]
    problems = [problem for result in results.values() for problem in result.problems]
    if receipts or problems:
        return Downloaded(receipts, problems)
    for mark in reversed(files):
        if any(result := open_file(mark, told=())):
            return result
    raise Refusal("no-download", f"There is no turn among the newest files in {folder}. Open its file yourself.")


def _take_in_file(profile: Profile, path: Path, told: Collection[str]) -> list[Receipt]:
    """A failed download that has a turn's name counts as a turn, so that it is named and not passed over."""
    arrival = read_arrival(read_file(path, MAX_ARRIVAL), profile.turns_of)
    code = arrival.verdicts[0].code
    has_turns_name = re.search(r"citadel-\w+-turn-[0-9]", path.name.lower()) and code != "picture"
    if not has_turns_name and (code in NOT_A_TURN or code == "too-large"):
        return []
    return take_in(profile, arrival, told=told)


def _likely_files(folder: Path) -> dict[str, Path]:
    """The 100 newest that could hold a turn, oldest first, each under a mark that changes when it does."""
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise disk_refusal("read", folder, error) from None
    files = {}
    for entry in entries:
        name = entry.name.lower()
        is_likely = name.endswith((".json", ".eml", ".txt", ".zip", ".msg", ".dat", ".gz")) or "citadel" in name
        is_unfinished = name.endswith((".crdownload", ".part", ".partial", ".download", ".tmp"))
        with suppress(OSError):
            if is_likely and not is_unfinished and entry.is_file() and entry.stat().st_size <= MAX_ARRIVAL:
                files[entry.name] = entry.stat()

    # A date in the future says nothing of a file's age. Such files are counted apart, so that they hide no new one.
    future = {name for name in files if files[name].st_mtime > time.time() + 60}
    by_arrival = sorted(future, key=lambda name: (files[name].st_ctime_ns, name))
    by_date = sorted(files.keys() - future, key=lambda name: (files[name].st_mtime_ns, files[name].st_size, name))
    newest = by_arrival[-100:] + by_date[-100:]
    return {f"{files[name].st_mtime_ns} {files[name].st_size} {name!a}": folder / name for name in newest}
