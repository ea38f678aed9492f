"""Packing the stand-alone app, and the smoke test that a built one must pass."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from citadel_pbem import freeze
from citadel_pbem.profile import records
from tests.helpers.other_systems import not_on_windows, pretend
from tests.helpers.paths import ROOT, TESTS


@not_on_windows
@pytest.mark.parametrize(("chip", "name"), [("arm64", "Citadel-Mac.tar.gz"), ("x86_64", "Citadel-Mac-Intel.tar.gz")])
def test_the_mac_download_keeps_its_links_and_can_run(monkeypatch, chip, name):
    contents = Path("built/Citadel.app/Contents")
    records.write_record(contents / "MacOS" / "Citadel", "program")
    (contents / "MacOS" / "Citadel").chmod(0o755)
    (contents / "Frameworks").symlink_to("MacOS")
    pretend(monkeypatch, freeze, "darwin")
    monkeypatch.setattr(platform, "machine", lambda: chip)
    download = freeze.pack(Path("built"), Path("dist"))
    assert os.listdir("dist") == [name]
    subprocess.run(["tar", "xf", download], check=True)
    assert os.readlink("Citadel.app/Contents/Frameworks") == "MacOS"
    assert os.access("Citadel.app/Contents/Frameworks/Citadel", os.X_OK)


def test_the_smoke_test_sees_a_window_and_fails_without_one(screen, monkeypatch):
    smoke = [sys.executable, str(TESTS / "smoke.py"), sys.executable, "-m", "citadel_pbem"]
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    assert subprocess.run(smoke).returncode == 0
    if sys.platform == "linux":
        monkeypatch.delenv("DISPLAY")
        assert b"window did not" in subprocess.run(smoke, capture_output=True).stderr
