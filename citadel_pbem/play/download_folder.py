"""This module chooses the files in Downloads that are worth reading."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..chain.turns import MAX_ARRIVAL
from ..profile.disk import disk_refusal

_MOST_FILES = 100
_TURN_ENDINGS = (".json", ".eml", ".txt", ".zip", ".msg", ".dat", ".gz")
_UNFINISHED_ENDINGS = (".crdownload", ".part", ".partial", ".download", ".tmp")
_CLOCK_TOLERANCE_NS = 60 * 10**9


class _ListedFile(NamedTuple):
    """A `_ListedFile` is a file's name, with the size and times that it had when its folder was listed."""

    name: str
    status: os.stat_result

    @property
    def mark(self) -> str:
        """Returns the text by which the profile knows the file. It changes when the file does."""
        return f"{self.status.st_mtime_ns} {self.status.st_size} {self.name!a}"


def likely_files(folder: Path) -> dict[str, Path]:
    """Returns the newest files that could hold a turn, oldest first, each under a mark that changes when it does.

    A date in the future says nothing of a file's age. Such files are counted apart, so that they hide no new one.
    """
    latest_true_date = time.time_ns() + _CLOCK_TOLERANCE_NS
    files = _list_likely_files(folder)
    past = [file for file in files if file.status.st_mtime_ns <= latest_true_date]
    future = [file for file in files if file.status.st_mtime_ns > latest_true_date]
    past.sort(key=_by_date)
    future.sort(key=_by_arrival)
    newest = future[-_MOST_FILES:] + past[-_MOST_FILES:]
    return {file.mark: folder / file.name for file in newest}


def _list_likely_files(folder: Path) -> list[_ListedFile]:
    """Returns all the folder's files whose name and size could be a turn's. Raises a Refusal if it cannot be read."""
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        raise disk_refusal("read", folder, error) from None
    files = []
    for entry in entries:
        with suppress(OSError):
            if _is_likely_name(entry.name) and entry.is_file() and entry.stat().st_size <= MAX_ARRIVAL:
                files.append(_ListedFile(entry.name, entry.stat()))
    return files


def _is_likely_name(file_name: str) -> bool:
    """Returns whether a file of that name is a finished download that could hold a turn."""
    name = file_name.lower()
    if name.endswith(_UNFINISHED_ENDINGS):
        return False
    return name.endswith(_TURN_ENDINGS) or "citadel" in name


def _by_date(file: _ListedFile) -> tuple[int, int, str]:
    """Returns the key that sorts files by the date that they bear."""
    return file.status.st_mtime_ns, file.status.st_size, file.name


def _by_arrival(file: _ListedFile) -> tuple[int, str]:
    """Returns the key that sorts files by when they came, whatever date they bear."""
    return file.status.st_ctime_ns, file.name
