"""This module writes a file where the player says, without destroying one that cannot be made again."""

import os
from contextlib import suppress
from pathlib import Path

from ..errors import Refusal
from .disk import disk_refusal, read_file, write_file
from .files import is_part_of_a_profile

_HEAD_BYTES = 50
# The files that cannot be made again, each with the bytes in its head that give it away.
_IRREPLACEABLE = {
    "a backup": b'"format": "citadel-pbem-backup"',
    "a player's secret": b'{"secret":"',
    "a set-up": b'{\n "levels"',
}


def _irreplaceable_kind(data: bytes) -> str | None:
    """Returns what a file with these bytes is, such as "a backup", or None if it is not irreplaceable."""
    for kind, mark in _IRREPLACEABLE.items():
        if mark in data[:_HEAD_BYTES]:
            return kind
    return None


def _head_of(path: Path) -> bytes:
    """Returns the first bytes of the file, or none if it is not an ordinary file that can be read."""
    if os.path.isfile(path):
        with suppress(Refusal):
            return read_file(path, _HEAD_BYTES)
    return b""


def check_outside(path: Path, writing: bytes = b"") -> None:
    """Raises Refusal unless the path is a safe place, outside every profile, for the bytes in `writing`.

    A backup, a secret or a set-up may be replaced only by another of its kind.
    """
    if is_part_of_a_profile(path):
        raise Refusal("cannot-write", f"{path} is a part of your profile. Choose another place.")
    if os.path.isdir(path):
        raise Refusal("cannot-write", f"Cannot write {path}. It is a folder. Name a file.")
    if not os.path.isdir(path.parent):
        raise Refusal("cannot-write", f"Cannot write {path}. There is no such folder. Check the name.")
    held = _irreplaceable_kind(_head_of(path))
    if held and held != _irreplaceable_kind(writing):
        raise Refusal("cannot-write", f"{path} holds {held}, so it was left alone. Choose another name.")


def write_outside(path: Path, data: bytes, private: bool = False) -> None:
    """Writes a file outside the profile, if `check_outside` allows it. A link is followed, and not replaced."""
    check_outside(path, data)
    if os.path.isfile(path) or not os.path.exists(path):
        target = Path(os.path.realpath(path)) if path.is_symlink() else path
        write_file(target, data, private)
        return
    try:
        path.write_bytes(data)  # A pipe or a device, which must not be replaced.
    except OSError as error:
        raise disk_refusal("write", path, error) from None
