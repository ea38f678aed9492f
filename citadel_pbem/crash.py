"""Internal. This module keeps a log of our own bugs that can be shared: it says where, and never with what values."""

import os
import platform
import time
import traceback
from pathlib import Path

from . import __version__
from .profile.files import File


def log_crash(error: BaseException, home: Path) -> str:
    """Adds the error to the log in the profile's folder, and returns what to tell the player."""
    lines = _log_lines(error)
    apology = "The program has run into a fault of its own. Whatever was signed or saved is safe."
    path = home / File.PROBLEMS
    try:
        with open(path, "a", encoding="utf-8", opener=_open_for_owner_only) as log:
            log.write("\n".join(lines) + "\n")
    except OSError:
        place_and_type = " ".join(line.strip() for line in lines[-2:])
        return f"{apology} To report it, quote this: {place_and_type}"
    return f"{apology} To report it, send the file {path}, which holds no secrets."


def _log_lines(error: BaseException) -> list[str]:
    """Returns the time and versions, each frame of the traceback, and the error's type.

    The error's own message is left out, since it could quote a card.
    """
    lines = [f"{time.strftime('%Y-%m-%d %H:%M:%S')} version {__version__}, Python {platform.python_version()}"]
    for frame in traceback.extract_tb(error.__traceback__):
        folder_and_file = "/".join(Path(frame.filename).parts[-2:])
        lines.append(f"  {folder_and_file}:{frame.lineno} in {frame.name}")
    lines.append(f"  {type(error).__name__}")
    return lines


def _open_for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
