"""How the disk, the computer's id and the profile's folder differ on Windows, macOS and Linux.

Where a system can be imitated, its tests run everywhere.
"""

import ctypes
import errno
import os
import platform
import string
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from platformdirs.macos import MacOS

from citadel_pbem.errors import Refusal
from citadel_pbem.profile import computer, disk, records
from tests.helpers.other_systems import not_on_windows, pretend, windows_only


def denied(*_):
    raise PermissionError(errno.EACCES, "denied")


@windows_only
def test_a_write_waits_for_a_file_that_is_open_for_a_moment():
    disk.write_file(Path("turn"), b"old")
    with open("turn", "rb") as scanner:
        threading.Timer(0.2, scanner.close).start()
        disk.write_file(Path("turn"), b"new")
    assert Path("turn").read_bytes() == b"new"


@windows_only
def test_a_file_that_stays_open_is_named_as_the_cause():
    disk.write_file(Path("turn"), b"old")
    with open("turn", "rb"), pytest.raises(Refusal, match="Another program has it open") as refusal:
        disk.write_file(Path("turn"), b"new")
    assert refusal.value.code == "cannot-write"
    assert Path("turn").read_bytes() == b"old" and os.listdir() == ["turn"]


@windows_only
def test_a_read_only_file_and_a_folder_are_not_blamed_on_another_program(monkeypatch):
    disk.write_file(Path("turn"), b"old")
    os.chmod("turn", 0o400)
    monkeypatch.setattr(os, "replace", denied)  # Windows does so by itself, and Wine does not.
    with pytest.raises(Refusal, match="read-only"):
        disk.write_file(Path("turn"), b"new")
    with pytest.raises(Refusal, match="It is a folder"):
        disk.read_file(".", 10)


def test_only_windows_tries_a_denied_record_again(monkeypatch):
    answers = [b"5", None, None, None]

    def read_bytes(_):
        return answers.pop() or denied()

    monkeypatch.setattr(Path, "read_bytes", read_bytes)
    pretend(monkeypatch, disk, "linux")
    with pytest.raises(Refusal, match="Cannot read"):
        records.read_record(Path("record"), int)
    pretend(monkeypatch, disk, "win32")
    assert records.read_record(Path("record"), int) == 5


@windows_only
def test_a_folder_on_a_missing_drive():
    drive = next(f"{letter}:/" for letter in string.ascii_uppercase[3:] if not os.path.exists(f"{letter}:/"))
    with pytest.raises(Refusal, match="drive is not connected"):
        disk.make_folder(Path(drive, "Turns", "Citadel"))


@not_on_windows
@pytest.mark.parametrize("supported", [True, False])
def test_a_mac_empties_the_drives_cache_before_and_after_the_rename(monkeypatch, supported):
    import fcntl

    steps, replace = [], os.replace

    def full_flush(file, command):
        assert command == fcntl.F_FULLFSYNC
        if not supported:
            raise OSError(errno.ENOTSUP, "not on this drive")
        steps.append("full")

    pretend(monkeypatch, disk, "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", full_flush)
    monkeypatch.setattr(os, "fsync", lambda _: steps.append("plain"))
    monkeypatch.setattr(os, "replace", lambda *names: (replace(*names), steps.append("rename")))
    records.write_record(Path("signed.json"), 1)
    flush = "full" if supported else "plain"
    assert steps == [flush, "rename", flush]


@pytest.fixture
def named(monkeypatch):
    """Renames the computer, and returns what it would store at its next start."""

    def rename(name):
        monkeypatch.setattr(platform, "node", lambda: name)
        computer._machine_id.cache_clear()
        return computer.this_computer()

    yield rename
    computer._machine_id.cache_clear()


def imitate_a_mac(monkeypatch, uuid, status=0):
    def gethostuuid(buffer, wait):
        buffer.raw = uuid
        return status

    pretend(monkeypatch, computer, "darwin")
    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace(gethostuuid=gethostuuid))


@pytest.mark.skipif(sys.platform == "linux" and not os.path.exists("/etc/machine-id"), reason="this Linux has no id")
def test_a_renamed_computer_is_the_same_computer(named):
    assert named("at-home") == named("at-the-cafe")


def test_a_mac_is_known_by_its_hardware_or_failing_that_by_its_name(monkeypatch, named):
    imitate_a_mac(monkeypatch, b"\0" + b"1" * 15)
    stored = named("at-home.local")
    assert named("dhcp-7.example.org") == stored
    imitate_a_mac(monkeypatch, b"\0" + b"2" * 15)
    assert named("at-home.local") != stored
    imitate_a_mac(monkeypatch, bytes(16), status=-1)
    assert named("one") != named("another")


STORE = r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.12_3.12.2800.0_x64__qbz5n2kfra8p0"
INSTALLED = r"C:\Program Files\Python312"


@pytest.fixture
def user(monkeypatch, tmp_path):
    """A Windows user's folders."""
    usual = tmp_path / "AppData" / "Local" / "citadel-pbem"
    package = usual.parent / "Packages" / "PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0"
    private, resolve = package / "LocalCache" / "Local" / usual.name, Path.resolve
    monkeypatch.delenv("CITADEL_PBEM_HOME")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: usual)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)

    def home_under(python):
        with monkeypatch.context() as patch:
            pretend(patch, computer, "win32", base_prefix=python)
            if python == STORE and private.exists():  # Windows shows it the private folder under the usual name.
                patch.setattr(Path, "is_dir", lambda path: path == usual or os.path.isdir(path))
                patch.setattr(Path, "resolve", lambda path: private if path == usual else resolve(path))
            return computer.default_home()

    return SimpleNamespace(usual=usual, private=private, safe=tmp_path / ".citadel-pbem", home_under=home_under)


def test_a_new_profile_avoids_appdata_only_under_store_python(user):
    assert (user.home_under(INSTALLED), user.home_under(STORE)) == (user.usual, user.safe)
    user.usual.mkdir(parents=True)
    assert user.home_under(STORE) == user.usual


@pytest.mark.parametrize("python", [STORE, INSTALLED], ids=["store", "installed"])
def test_a_profile_inside_store_python_is_moved_out_and_found_by_any_python(user, python):
    records.write_record(user.private / "secret.json", "mine")
    assert user.home_under(python) == user.safe and not user.private.exists()
    assert records.read_record(user.safe / "secret.json", str) == "mine"
    assert user.home_under(STORE) == user.home_under(INSTALLED) == user.safe


def test_with_two_profiles_each_python_keeps_its_own(user):
    records.write_record(user.private / "secret.json", "store")
    records.write_record(user.usual / "secret.json", "installed")
    for python, owner in [(INSTALLED, "installed"), (STORE, "store"), (INSTALLED, "installed"), (STORE, "store")]:
        assert records.read_record(user.home_under(python) / "secret.json", str) == owner


def test_a_profile_that_cannot_be_moved_yet_is_used_where_it_is(user, monkeypatch):
    user.private.mkdir(parents=True)
    monkeypatch.setattr(Path, "rename", denied)
    assert user.home_under(STORE) == user.private


def test_a_mac_that_keeps_the_program_out_of_a_folder_is_named_as_the_cause(monkeypatch):
    refused = PermissionError(errno.EPERM, "Operation not permitted")
    assert "Privacy" not in disk.disk_refusal("write", "Documents", refused).message or sys.platform == "darwin"
    pretend(monkeypatch, disk, "darwin")
    assert "Privacy & Security, Files & Folders" in disk.disk_refusal("write", "Documents", refused).message


@pytest.fixture
def mac(monkeypatch, tmp_path):
    """A Mac, whose Terminal sets XDG_DATA_HOME."""
    library, xdg = tmp_path / "Library/Application Support/citadel-pbem", tmp_path / "xdg/citadel-pbem"
    monkeypatch.delenv("CITADEL_PBEM_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("platformdirs.PlatformDirs", MacOS)
    pretend(monkeypatch, computer, "darwin")

    def homes():
        monkeypatch.setenv("XDG_DATA_HOME", str(xdg.parent))
        in_terminal = computer.default_home()
        monkeypatch.delenv("XDG_DATA_HOME")
        return in_terminal, computer.default_home()

    return SimpleNamespace(library=library, xdg=xdg, homes=homes)


@not_on_windows
@pytest.mark.parametrize("made_in", ["", "library", "xdg"])
def test_on_a_mac_terminal_and_finder_share_one_profile(mac, made_in):
    if made_in:
        records.write_record(getattr(mac, made_in) / "secret.json", "mine")
    assert mac.homes() == (mac.library, mac.library)
    assert records.read_record(mac.library / "secret.json", str) == ("mine" if made_in else None)


@not_on_windows
def test_on_a_mac_with_two_profiles_neither_is_lost(mac):
    records.write_record(mac.library / "secret.json", "Finder's")
    records.write_record(mac.xdg / "secret.json", "Terminal's")
    assert [records.read_record(home / "secret.json", str) for home in mac.homes()] == ["Terminal's", "Finder's"]
