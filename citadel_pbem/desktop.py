"""Internal. Handing a link or a file to the rest of the computer."""

import ctypes
import os
import subprocess
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_dll_directory_lock = threading.Lock()


def open_link(link: str) -> bool:
    with _system_libraries():
        return webbrowser.open(link)


def open_path(path: Path) -> bool:
    """False if the system has no program for it. It may wait a second."""
    if sys.platform == "win32":
        try:
            with _system_libraries():
                os.startfile(path)
        except OSError:
            return False
        return True
    return _launch("open" if sys.platform == "darwin" else "xdg-open", str(path))


def show_file(path: Path) -> bool:
    """Or at least its folder, in the system's file manager."""
    if sys.platform == "win32":
        _launch("explorer", "/select,", str(path))  # It reports failure even when it works.
        return True
    if sys.platform == "darwin":
        return _launch("open", "-R", str(path))
    return open_path(path.parent)


def _launch(*command: str) -> bool:
    """False if the program cannot start, or fails within a second."""
    quiet = subprocess.DEVNULL
    try:
        with _system_libraries():
            program = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
        return program.wait(timeout=1) == 0
    except subprocess.TimeoutExpired:
        return True
    except OSError:
        return False


@contextmanager
def _system_libraries() -> Iterator[None]:
    """Makes a program that is started in this block load the system's libraries, and not the stand-alone app's."""
    frozen = getattr(sys, "frozen", False)
    if sys.platform == "win32" and frozen:
        kernel = ctypes.windll.kernel32
        app_directory = ctypes.create_unicode_buffer(32768)
        with _dll_directory_lock:
            kernel.GetDllDirectoryW(len(app_directory), app_directory)
            kernel.SetDllDirectoryW(None)
            try:
                yield
            finally:
                kernel.SetDllDirectoryW(app_directory.value or None)  # A later import may need it.
        return
    if sys.platform == "linux" and frozen:  # Our own process read this when it started, and never does again.
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    yield
