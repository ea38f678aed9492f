"""Which files in Downloads are worth reading."""

import os
import time
from contextlib import suppress
from pathlib import Path

from ..chain.turns import MAX_ARRIVAL
from ..profile.disk import trouble

_MOST_FILES = 100
_ENDINGS = (".json", ".eml", ".txt", ".zip", ".msg", ".dat", ".gz")
_UNFINISHED = (".crdownload", ".part", ".partial", ".download", ".tmp")
_CLOCKS_DIFFER = 60 * 10**9  # nanoseconds


def likely_files(folder: Path) -> dict[str, Path]:
    """The newest files that could hold a turn, oldest first, each by a mark that changes when it does.

    A date in the future says nothing of a file's age. Such files are counted apart, so that they hide no new one.
    """
    soon = time.time_ns() + _CLOCKS_DIFFER
    files = _likely(folder)
    past = sorted((file for file in files if file[1].st_mtime_ns <= soon), key=_by_date)
    future = sorted((file for file in files if file[1].st_mtime_ns > soon), key=_by_arrival)
    newest = [*future[-_MOST_FILES:], *past[-_MOST_FILES:]]
    return {f"{status.st_mtime_ns} {status.st_size} {name!a}": folder / name for name, status in newest}


def _likely(folder: Path) -> list[tuple[str, os.stat_result]]:
    likely = []
    try:
        for entry in list(os.scandir(folder)):
            name = entry.name.lower()
            if (name.endswith(_ENDINGS) or "citadel" in name) and not name.endswith(_UNFINISHED):
                with suppress(OSError):
                    if entry.is_file() and entry.stat().st_size <= MAX_ARRIVAL:
                        likely.append((entry.name, entry.stat()))
    except OSError as error:
        raise trouble("read", folder, error) from None
    return likely


def _by_date(file: tuple[str, os.stat_result]) -> tuple[int, int, str]:
    name, status = file
    return status.st_mtime_ns, status.st_size, name


def _by_arrival(file: tuple[str, os.stat_result]) -> tuple[int, str]:
    """No program can choose this time, so it is when the file came."""
    name, status = file
    return status.st_ctime_ns, name
