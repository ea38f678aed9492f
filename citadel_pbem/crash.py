"""Internal. A log of our own bugs that can be shared: it says where, and never with what values."""

import os
import platform
import time
import traceback
from pathlib import Path

from . import __version__
from .profile.records import File


def log_crash(error: BaseException, home: Path) -> str:
    """Returns what to tell the player. The error's own message is left out, since it could quote a card."""
    lines = [f"{time.strftime('%Y-%m-%d %H:%M:%S')} version {__version__}, Python {platform.python_version()}"]
    for frame in traceback.extract_tb(error.__traceback__):
        lines.append(f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}")
    lines.append(f"  {type(error).__name__}")
    apology = "The program has run into a fault of its own. Whatever was signed or saved is safe."
    path = home / File.PROBLEMS
    try:
        with open(path, "a", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as log:
            log.write("\n".join(lines) + "\n")
    except OSError:
        return f"{apology} To report it, quote this: {' '.join(line.strip() for line in lines[-2:])}"
    return f"{apology} To report it, send the file {path}, which holds no secrets."
