"""One rule for reading a profile's files.

A missing file means the default, and one that cannot be read is a refusal. A damaged one is copied aside before
anything can replace it, and the program goes on with the careful reading. A cache is simply made again.
"""

from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from ..chain.keys import digest
from ..errors import Refusal
from .disk import make_folder, names_in, read_if_there, write_file

T = TypeVar("T")
SET_ASIDE = "damaged"  # a folder, in the profile and in each game's
_DISMISSED = "dismissed.json"  # in it, the names of the files that the player has been told of


def decoded(data: bytes, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(data, type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None


def read_record(path: Path, shape: type[T], careful: T | None = None) -> T | None:
    """Returns what a JSON file holds, None if it is missing, or `careful` if it is damaged."""
    data = read_if_there(path)
    if data is None or data == b"null\n":  # That is how a mail account is removed.
        return None
    record = decoded(data, shape)
    if record is None:
        set_aside(path.parent, path.name, data)
        return careful
    return record


def read_cache(path: Path, shape: type[T]) -> T | None:
    """Returns None for any trouble, and writes nothing."""
    with suppress(Refusal):
        return decoded(read_if_there(path) or b"", shape)
    return None


def write_record(path: Path, record: object) -> None:
    """The caller must have read any file that this replaces, unless it is a cache."""
    make_folder(path.parent)
    write_file(path, msgspec.json.encode(record) + b"\n")


def set_aside(folder: Path, name: str, data: bytes) -> None:
    """Keeps the bytes of a damaged file, once however often they are read."""
    copy = folder / SET_ASIDE / f"{name}.{digest('damaged', data).hex()[:8]}"
    if copy.name not in names_in(copy.parent):
        make_folder(copy.parent)
        write_file(copy, data)


def newly_set_aside(folder: Path) -> list[str]:
    """Returns the names that the damaged files had, less those whose notice has been dismissed."""
    dismissed = read_cache(folder / SET_ASIDE / _DISMISSED, list[str]) or []
    copies = [name for name in names_in(folder / SET_ASIDE) if name not in (_DISMISSED, *dismissed)]
    return sorted({name.rpartition(".")[0] for name in copies if not name.startswith(".")})


def dismiss_set_aside(folder: Path) -> None:
    write_record(folder / SET_ASIDE / _DISMISSED, names_in(folder / SET_ASIDE))
