"""Reading and writing files so that a kill or a full disk leaves the old file or the new one, whole."""

import errno
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

from ..errors import Refusal
from ..rules.words import plain

T = TypeVar("T")


def disk_refusal(doing: Literal["read", "write"], path: str | Path, error: OSError) -> Refusal:
    return Refusal(f"cannot-{doing}", f"Cannot {doing} {plain(str(path))}. {_advice(path, error)}")


def _advice(path: str | Path, error: OSError) -> str:
    drive = Path(path).anchor
    if drive and not os.path.isdir(drive):
        return "That drive is not connected. Connect it, or choose another place."
    if error.errno == errno.EBUSY:
        return "Another program has it open, such as a virus scanner or a mail program. Close that, and try again."
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "The disk is full. Free some space, and try again."
    if error.errno == errno.EPERM and sys.platform == "darwin":  # A Mac asks once about a folder, and remembers a no.
        return (
            "Your Mac may be keeping the program out of that folder. "
            "Allow it in System Settings, under Privacy & Security, Files & Folders."
        )
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "It is read-only or belongs to someone else. Change that, or choose another place."
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return "There is no such file or folder. Check the name."
    if error.errno == errno.EISDIR:
        return "It is a folder. Name a file."
    return f"{error.strerror or 'The system refused'}. Check the place, and try again."


def _retry_while_in_use(path: str | Path, action: Callable[[], T]) -> T:
    """Windows denies access to a file that another program has open, as a virus scanner will for a moment."""
    pauses = [0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8]
    while True:
        try:
            return action()
        except PermissionError:
            if sys.platform != "win32":
                raise
            if os.path.isdir(path):
                raise OSError(errno.EISDIR, "It is a folder") from None
            if not pauses:
                is_read_only = os.path.exists(path) and not os.access(path, os.W_OK)
                if is_read_only:
                    raise
                raise OSError(errno.EBUSY, "It is in use") from None
        time.sleep(pauses.pop(0))


def read_file(path: str | Path, most: int) -> bytes:
    """At most one byte more than `most`, so that a huge file costs nothing."""
    try:
        with _retry_while_in_use(path, lambda: open(path, "rb")) as file:
            return file.read(most + 1)
    except OSError as error:
        raise disk_refusal("read", path, error) from None


def read_if_there(path: Path) -> bytes | None:
    """None only if there is no such file. One that cannot be read is a Refusal."""
    try:
        return _retry_while_in_use(path, path.read_bytes)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise disk_refusal("read", path, error) from None


def names_in(folder: Path) -> list[str]:
    """Unlike `exists` and `glob`, this raises a Refusal for a folder that cannot be read. A missing one is empty."""
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise disk_refusal("read", folder, error) from None


def write_file(path: Path, data: bytes, private: bool = True) -> None:
    """On return it is on the disk, under its name. Only its owner can read a `private` file."""
    temporary = path.parent / f".{path.name[:40]}.{os.urandom(4).hex()}.tmp"
    mode = 0o600 if private else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            _flush(file.fileno())
        _retry_while_in_use(path, lambda: os.replace(temporary, path))
        _flush_folder(path.parent)
    except OSError as error:
        with suppress(OSError):
            temporary.unlink()
        raise disk_refusal("write", path, error) from None


def make_folder(path: Path) -> None:
    """Makes the folder and any missing parents, for their owner alone. On return they are on the disk."""
    try:
        if not path.is_dir():
            if path.parent != path:  # A missing drive is its own parent.
                make_folder(path.parent)
            path.mkdir(mode=0o700, exist_ok=True)
            _flush_folder(path.parent)
    except OSError as error:
        raise disk_refusal("write", path, error) from None


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":  # There, fsync leaves the data in the drive's own cache.
        import fcntl

        with suppress(OSError):  # Some kinds of drive have only fsync.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _flush_folder(path: Path) -> None:
    if os.name == "nt":  # Windows cannot open a folder.
        return
    try:
        folder = os.open(path, os.O_RDONLY)
    except PermissionError:  # A drop box: writable, and not readable.
        return
    try:
        _flush(folder)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # Some network drives cannot flush a folder.
            raise
    finally:
        os.close(folder)
