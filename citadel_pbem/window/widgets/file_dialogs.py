"""Asking for a file, with the system's own dialogs."""

import os
from pathlib import Path
from tkinter import filedialog

import platformdirs


def secrets_folder() -> Path:
    """Backups and set-ups are offered a place apart from the turns, which get attached to emails."""
    return platformdirs.user_documents_path()


def ask_which(title: str, folder: Path) -> str:
    return filedialog.askopenfilename(title=title, initialdir=_nearest(folder)) or ""


def ask_where(title: str, name: str, folder: Path) -> Path | None:
    ending = Path(name).suffix
    chosen = filedialog.asksaveasfilename(
        title=title, initialdir=_nearest(folder), initialfile=name, defaultextension=ending
    )
    return Path(chosen) if chosen else None


def _nearest(folder: Path) -> Path:
    """A dialog that is given a missing folder starts wherever the program was started."""
    return next((place for place in (folder, *folder.parents) if os.path.isdir(place)), folder)
