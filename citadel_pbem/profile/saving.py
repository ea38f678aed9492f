"""This module writes a file where the player says, and replaces only an empty one or one of the same kind.

So a command cannot replace its own input either, which is never of the kind that it writes.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..chain.turns import MAX_ARRIVAL
from ..errors import Refusal
from .disk import disk_refusal, read_file, write_file
from .files import is_part_of_a_profile


class FileKind(NamedTuple):
    name: str  # such as "a turn"
    is_one: Callable[[bytes], object]
    private: bool = False  # Only its owner may read it.


def check_outside(path: Path, kind: FileKind) -> None:
    if is_part_of_a_profile(path):
        raise Refusal("cannot-write", f"{path} is a part of your profile. Choose another place.")
    if os.path.isdir(path):
        raise Refusal("cannot-write", f"Cannot write {path}. It is a folder. Name a file.")
    if not os.path.isdir(path.parent):
        raise Refusal("cannot-write", f"Cannot write {path}. There is no such folder. Check the name.")
    held = read_file(path, MAX_ARRIVAL) if os.path.isfile(path) else b""
    if held and not kind.is_one(held):
        raise Refusal("cannot-write", f"{path} is not {kind.name}, so it was left alone. Choose another name.")


def write_outside(path: Path, data: bytes, kind: FileKind) -> None:
    """Writes a file outside the profile, if `check_outside` allows it. A link is followed, and not replaced."""
    check_outside(path, kind)
    if os.path.isfile(path) or not os.path.exists(path):
        target = Path(os.path.realpath(path)) if path.is_symlink() else path
        write_file(target, data, kind.private)
        return
    try:
        path.write_bytes(data)  # A pipe or a device, which must not be replaced.
    except OSError as error:
        raise disk_refusal("write", path, error) from None
