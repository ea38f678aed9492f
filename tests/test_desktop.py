"""The stand-alone app starts the system's programs without its own libraries."""

import ctypes
import os
import sys
from pathlib import Path

import pytest

from citadel_pbem import desktop
from citadel_pbem.profile import disk
from tests.helpers.other_systems import windows_only


@windows_only
@pytest.mark.parametrize(
    "start", [lambda: desktop.open_link("https://example.org"), lambda: desktop.open_path("turn.eml")]
)
def test_the_windows_app_starts_programs_without_its_own_dlls(monkeypatch, tmp_path, start):
    kernel, seen = ctypes.windll.kernel32, []

    def look(*_):
        folder = ctypes.create_unicode_buffer(1000)
        kernel.GetDllDirectoryW(len(folder), folder)
        seen.append(folder.value)

    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(os, "startfile", look)
    monkeypatch.setattr("webbrowser.open", look)
    kernel.SetDllDirectoryW(str(tmp_path))  # as PyInstaller does
    start()
    look()
    kernel.SetDllDirectoryW(None)
    assert seen == ["", str(tmp_path)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this library path")
@pytest.mark.parametrize(("frozen", "path"), [(True, "/mine"), (False, "/app:/mine")])
def test_the_linux_app_starts_programs_without_its_own_libraries(monkeypatch, tmp_path, frozen, path):
    disk.write_file(Path("xdg-open"), b'#!/bin/sh\necho "$LD_LIBRARY_PATH" > "$1"\n')
    os.chmod("xdg-open", 0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("LD_LIBRARY_PATH", "/app:/mine")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "/mine")
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    assert desktop.open_path("seen")
    assert Path("seen").read_text() == path + "\n"
