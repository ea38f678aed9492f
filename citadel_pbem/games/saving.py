"""Writing a file where the player says. It replaces only an empty one, or one of the same kind.

So a command cannot replace its own input either, which is never of the kind that it writes.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ..chain.game import Game
from ..chain.turns import MAX_ARRIVAL
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..profile.backup import is_backup_of, make_backup
from ..profile.disk import disk_refusal, read_file, write_file
from ..profile.profile import Profile, is_part_of_a_profile
from ..story.narration import as_text, tell
from ..typed import read_setup


class FileKind(NamedTuple):
    name: str
    is_one: Callable[[bytes], object]
    private: bool = False  # Only its owner may read it.


def _is_setup(data: bytes) -> bool:
    try:
        read_setup(data)
    except Refusal:
        return False
    return True


_TURN_FORMS = (
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"format"\s*:\s*"citadel-pbem"',
    rb"(?:-----BEGIN CITADEL TURN \d+-----[\w+/\s]+-----END CITADEL TURN[ \w]*-----\s*)+\Z",  # with no other words
    rb"(?:(?:[\w-]+:|[ \t]).*\n)*?Message-ID:\s+<[\w.]+@citadel-pbem\.invalid>",  # among an email's own headers
)
TURN = FileKind("a turn", re.compile(b"|".join(_TURN_FORMS)).match)
SETUP = FileKind("a set-up", _is_setup, private=True)
STORY = FileKind("the story of a game", re.compile(rb"Turn 1: (Good|Evil)\s").match)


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
    """A link is followed, and a pipe or a device is written to. None of them is replaced."""
    check_outside(path, kind)
    if os.path.isfile(path) or not os.path.exists(path):
        write_file(Path(os.path.realpath(path)) if path.is_symlink() else path, data, kind.private)
        return
    try:
        path.write_bytes(data)
    except OSError as error:
        raise disk_refusal("write", path, error) from None


def export_board(path: Path, game: Game, illegal: Verdict | None = None) -> None:
    """Like the story, it shows only what the file proves, whoever exports it."""
    from ..picture.poster import is_poster, poster_png

    write_outside(path, poster_png(game.public_view(), illegal), FileKind("a picture of a board", is_poster))


def export_story(path: Path, game: Game) -> None:
    write_outside(path, f"{as_text(tell(game.public_view(), rolls=True))}\n".encode(), STORY)


def back_up(profile: Profile, path: Path, passphrase: str) -> None:
    is_own = cache(partial(is_backup_of, profile.secret(), passphrase))  # The key is slow to derive.
    kind = FileKind("a backup of this profile's secret under this passphrase", is_own, private=True)
    check_outside(path, kind)  # before a secret is made, which would stand in the way of restoring that file
    write_outside(path, make_backup(profile, passphrase), kind)
    with suppress(Refusal):  # A profile that has turned read-only needs a backup most of all.
        profile.change_settings(backup_offered=True)
