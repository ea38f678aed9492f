"""Writing a file where the player says, without destroying one that cannot be made again."""

import os
from contextlib import suppress
from pathlib import Path

from ..errors import Refusal
from .disk import read_file, trouble, write_file
from .files import is_part_of_a_profile

_PRECIOUS = {
    "a backup": b'"format": "citadel-pbem-backup"',
    "a player's secret": b'{"secret":"',
    "a set-up": b'{\n "levels"',
}


def _precious(data: bytes) -> str | None:
    return next((name for name, mark in _PRECIOUS.items() if mark in data[:50]), None)


def check_outside(path: Path, writing: bytes = b"") -> None:
    if is_part_of_a_profile(path):
        raise Refusal("cannot-write", f"{path} is a part of your profile. Choose another place.")
    if os.path.isdir(path):
        raise Refusal("cannot-write", f"Cannot write {path}. It is a folder. Name a file.")
    if not os.path.isdir(path.parent):
        raise Refusal("cannot-write", f"Cannot write {path}. There is no such folder. Check the name.")
    held = None
    with suppress(Refusal):
        held = _precious(read_file(path, 50)) if os.path.isfile(path) else None
    if held and held != _precious(writing):
        raise Refusal("cannot-write", f"{path} holds {held}, so it was left alone. Choose another name.")


def write_outside(path: Path, data: bytes, private: bool = False) -> None:
    check_outside(path, data)
    if os.path.isfile(path) or not os.path.exists(path):
        write_file(Path(os.path.realpath(path)) if path.is_symlink() else path, data, private)
        return
    try:
        path.write_bytes(data)  # A pipe or a device, which must not be replaced.
    except OSError as error:
        raise trouble("write", path, error) from None
