"""One rule for reading a profile's files.

A missing file means the default, and one that cannot be read is a refusal. A damaged one is copied aside before
anything can replace it, and the program goes on with the careful reading. A cache is simply made again.
"""

from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TypeVar, cast

import msgspec

from ..chain.keys import digest
from ..errors import Refusal
from .disk import make_folder, names_in, read_if_there, write_file
from .upgrade import upgraded

T = TypeVar("T")
SET_ASIDE = "damaged"  # a folder, in the profile and in each game's
_DISMISSED = "dismissed.json"  # in it, the names of the files that the player has been told of


class File(StrEnum):
    FORMAT = "profile.json"
    LOCK = "profile.lock"
    MAIL_LOCK = "mail.lock"
    SECRET = "secret.json"
    SETTINGS = "settings.json"
    ACCOUNT = "account.json"
    MAILBOX = "mailbox.json"
    DOWNLOADS = "downloads.json"
    DOWNLOADS_PUT_OFF = "downloads-put-off.json"
    NOTICES = "notices.json"
    INDEX = "index.json"
    INVITATION = "new-game.json"
    PROBLEMS = "problems.log"


def read_record(path: Path, shape: type[T], careful: T | None = None) -> T | None:
    """What a JSON file holds, None if it is missing, or `careful` if it is damaged."""
    data = read_if_there(path)
    if data is not None and data != b"null\n":  # That is how a mail account is removed.
        try:
            return msgspec.convert(upgraded(path, msgspec.json.decode(data)), shape)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, msgspec.DecodeError):
            set_aside(path.parent, path.name, data)
        if careful:
            return careful
    return cast(T | None, upgraded(path, None))


def read_cache(path: Path, shape: type[T]) -> T | None:
    """None for any trouble. It writes nothing."""
    with suppress(Refusal, ValueError, RecursionError, msgspec.DecodeError):
        return msgspec.json.decode(read_if_there(path) or b"", type=shape)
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
    """The names that the damaged files had, less those whose notice has been dismissed."""
    dismissed = read_cache(folder / SET_ASIDE / _DISMISSED, list[str]) or []
    copies = [name for name in names_in(folder / SET_ASIDE) if name not in (_DISMISSED, *dismissed)]
    return sorted({name.rpartition(".")[0] for name in copies if not name.startswith(".")})


def dismiss_set_aside(folder: Path) -> None:
    write_record(folder / SET_ASIDE / _DISMISSED, names_in(folder / SET_ASIDE))
