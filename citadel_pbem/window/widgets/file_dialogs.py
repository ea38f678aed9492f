"""This module asks for a file, with the system's own dialogs."""

import os
from pathlib import Path
from tkinter import filedialog

import platformdirs


def secrets_folder() -> Path:
    """Returns the folder that is offered for backups and set-ups.

    It is not the folder of the turns, since those get attached to emails.
    """
    return platformdirs.user_documents_path()


def ask_which(title: str, folder: Path) -> str:
    """Asks which file to open. Returns its path, or an empty string if the player cancels."""
    return filedialog.askopenfilename(title=title, initialdir=_nearest_existing(folder)) or ""


def ask_where(title: str, name: str, folder: Path) -> Path | None:
    """Asks where to save a file, and suggests `name` for it. Returns the path, or None if the player cancels."""
    chosen = filedialog.asksaveasfilename(
        title=title, initialdir=_nearest_existing(folder), initialfile=name, defaultextension=Path(name).suffix
    )
    return Path(chosen) if chosen else None


def _nearest_existing(folder: Path) -> Path:
    """Returns the folder if it exists, or else its nearest parent that does.

    A dialog that is given a missing folder starts wherever the program was started.
    """
    for candidate in (folder, *folder.parents):
        if os.path.isdir(candidate):
            return candidate
    return folder
