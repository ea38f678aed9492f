"""Reading and writing files so that a kill or a full disk leaves the old one or the new one, whole."""

import errno
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from ..errors import Refusal
from ..rules.words import plain

T = TypeVar("T")
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def trouble(doing: str, path: str | Path, error: OSError) -> Refusal:
    drive = Path(path).anchor
    if drive and not os.path.isdir(drive):
        advice = "That drive is not connected. Connect it, or choose another place."
    elif error.errno == errno.EBUSY:
        advice = "Another program has it open, such as a virus scanner or a mail program. Close that, and try again."
    elif error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        advice = "The disk is full. Free some space, and try again."
    elif error.errno == errno.EPERM and sys.platform == "darwin":  # It asks once about a folder, and remembers a no.
        advice = (
            "Your Mac may be keeping the program out of that folder. "
            "Allow it in System Settings, under Privacy & Security, Files & Folders."
        )
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        advice = "It is read-only or belongs to someone else. Change that, or choose another place."
    elif error.errno in (errno.ENOENT, errno.ENOTDIR):
        advice = "There is no such file or folder. Check the name."
    elif error.errno == errno.EISDIR:
        advice = "It is a folder. Name a file."
    else:
        advice = f"{error.strerror or 'The system refused'}. Check the place, and try again."
    return Refusal(f"cannot-{doing}", f"Cannot {doing} {plain(str(path))}. {advice}")


def _once_free(path: str | Path, action: Callable[[], T]) -> T:
    """Windows denies access to a file that another program has open, as a virus scanner will for a moment."""
    pauses = iter(_PAUSES)
    while True:
        try:
            return action()
        except PermissionError:
            if sys.platform != "win32":
                raise
            if os.path.isdir(path):
                raise OSError(errno.EISDIR, "It is a folder") from None
            if (pause := next(pauses, None)) is None:
                if os.path.exists(path) and not os.access(path, os.W_OK):
                    raise
                raise OSError(errno.EBUSY, "It is in use") from None
        time.sleep(pause)


def read_file(path: str | Path, most: int) -> bytes:
    """At most one byte more than `most`, so that a huge file costs nothing."""
    try:
        with _once_free(path, lambda: open(path, "rb")) as file:
            return file.read(most + 1)
    except OSError as error:
        raise trouble("read", path, error) from None


def write_file(path: Path, data: bytes, private: bool = True) -> None:
    """On return the file is on the disk, under its name."""
    temporary = path.parent / f".{path.name[:40]}.{os.urandom(4).hex()}.tmp"
    try:
        with open(temporary, "xb", opener=lambda at, how: os.open(at, how, 0o600 if private else 0o666)) as file:
            file.write(data)
            file.flush()
            _flush(file.fileno())
        _once_free(path, lambda: os.replace(temporary, path))
        _flush_folder(path.parent)
    except OSError as error:
        with suppress(OSError):
            temporary.unlink()
        raise trouble("write", path, error) from None


def make_folder(path: Path) -> None:
    try:
        if not path.is_dir():
            if path.parent != path:  # A missing drive is its own parent.
                make_folder(path.parent)
            path.mkdir(mode=0o700, exist_ok=True)
            _flush_folder(path.parent)
    except OSError as error:
        raise trouble("write", path, error) from None


def _flush(file: int) -> None:
    if sys.platform == "darwin":  # There, fsync leaves the data in the drive's own cache.
        import fcntl

        with suppress(OSError):  # Some kinds of drive have only fsync.
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
            return
    os.fsync(file)


def _flush_folder(path: Path) -> None:
    if os.name == "nt":  # It cannot open a folder.
        return
    try:
        folder = os.open(path, os.O_RDONLY)
    except PermissionError:  # A drop box: writable, and not readable.
        return
    try:
        _flush(folder)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # Some network drives have no such thing.
            raise
    finally:
        os.close(folder)


def read_record(path: Path, shape: type[T]) -> T | None:
    """None if it is missing or corrupt. Only for what can be done without."""
    try:
        return msgspec.json.decode(_once_free(path, path.read_bytes), type=shape)
    except (OSError, ValueError, msgspec.DecodeError, RecursionError):
        return None


def write_record(path: Path, record: object) -> None:
    make_folder(path.parent)
    write_file(path, msgspec.json.encode(record) + b"\n")
