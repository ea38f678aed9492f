"""This module names a profile's own files. Those of one game are named in `folder`."""

import os
from enum import StrEnum
from pathlib import Path

import msgspec

from .records import SET_ASIDE, read_cache

PROFILE_FORMAT = "citadel-pbem-profile"
GAMES = "games"
PRACTICE = "practice"


class File(StrEnum):
    """A `File` is the name of a file at the top of a profile."""

    FORMAT = "profile.json"
    LOCK = "profile.lock"
    MAIL_LOCK = "mail.lock"
    SECRET = "secret.json"
    SETTINGS = "settings.json"
    ACCOUNT = "account.json"
    MAILBOX = "mailbox.json"
    DOWNLOADS = "downloads.json"
    DOWNLOAD_WAITS = "download-waits.json"
    NOTICES = "notices.json"
    INDEX = "index.json"
    INVITATION = "new-game.json"
    PROBLEMS = "problems.log"


class _FormatName(msgspec.Struct):
    """A `_FormatName` is the part of profile.json that says which program wrote it."""

    format: str


def is_part_of_a_profile(path: Path) -> bool:
    """Returns whether writing to the path could destroy a part of any profile."""
    path = Path(os.path.realpath(path))
    # Some systems take a name in capitals for the same file.
    if path.name.lower() in list(File) and _is_profile(path.parent):
        return True
    own_folders = (GAMES, PRACTICE, SET_ASIDE)
    return any(folder.name.lower() in own_folders and _is_profile(folder.parent) for folder in path.parents)


def _is_profile(folder: Path) -> bool:
    """Returns whether the folder is a profile.

    Other programs have a profile.json too. Ours names our format, or has a secret beside it.
    """
    if read_cache(folder / File.FORMAT, _FormatName) == _FormatName(PROFILE_FORMAT):
        return True
    return os.path.exists(folder / File.FORMAT) and os.path.exists(folder / File.SECRET)
