"""Which computer this is, so that a profile that has been moved can be noticed, and where it keeps its profile."""

import ctypes
import os
import platform
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs

from ..chain.keys import digest


def this_computer() -> str:
    try:
        return hashed(_machine_id() or host_name())
    except OSError:
        return hashed(host_name())


@cache
def _machine_id() -> bytes:
    """Unlike the host name, which on a Mac changes with the network, this lasts as long as the system does."""
    if sys.platform == "win32":
        import winreg

        access = winreg.KEY_READ | winreg.KEY_WOW64_64KEY  # A 32-bit Python must see the same key.
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Microsoft\Cryptography", 0, access) as key:
            guid, _ = winreg.QueryValueEx(key, "MachineGuid")
            return str(guid).encode()
    if sys.platform == "darwin":
        uuid = ctypes.create_string_buffer(16)
        timeout = (ctypes.c_long * 2)(5, 0)  # a timespec of five seconds
        status = ctypes.CDLL(None).gethostuuid(uuid, timeout)
        return uuid.raw if status == 0 else b""
    return Path("/etc/machine-id").read_bytes().strip()


def host_name() -> bytes:
    return platform.node().split(".")[0].encode()


def hashed(name: bytes) -> str:
    return digest("computer", name).hex()[:16]


_STORE_PYTHON = "PythonSoftwareFoundation.Python."


def default_home() -> Path:
    """On Windows this may first move the profile there."""
    if chosen := os.environ.get("CITADEL_PBEM_HOME"):
        return Path(chosen)
    usual = platformdirs.user_data_path("citadel-pbem", appauthor=False)
    if sys.platform == "darwin":
        return _home_on_a_mac(usual)
    return _home_on_windows(usual) if sys.platform == "win32" else usual


def _home_on_a_mac(by_environment: Path) -> Path:
    """Terminal may set XDG_DATA_HOME, which platformdirs follows and Finder never sees. So the Library's folder counts.

    It is linked to a profile that was made in the other place. Where both hold a secret, each keeps its own.
    """
    library = Path.home() / "Library" / "Application Support" / by_environment.name
    if not by_environment.is_dir():
        return library
    if not os.path.lexists(library):
        with suppress(OSError):
            library.parent.mkdir(parents=True, exist_ok=True)
            library.symlink_to(by_environment)
    is_one_folder = library.resolve() == by_environment.resolve()
    is_unused = (library / "secret.json").exists() and not (by_environment / "secret.json").exists()
    return library if is_one_folder or is_unused else by_environment


def _home_on_windows(usual: Path) -> Path:
    """Microsoft Store Python gets a private AppData, which is wiped when that Python is reset or removed.

    So its profile lives in the user's own folder, and one that is in a private AppData is moved there.
    """
    safe = Path.home() / ".citadel-pbem"
    is_store_python = _STORE_PYTHON in sys.base_prefix
    if usual.is_dir():  # Where there are two profiles, each Python keeps the one that it had.
        resolved = usual.resolve()
        if _STORE_PYTHON in str(resolved):
            return usual if safe.exists() else _move_profile(resolved, safe)
        return safe if is_store_python and safe.exists() else usual
    if safe.exists():
        return safe
    private_profiles = list(usual.parent.glob(f"Packages/{_STORE_PYTHON}*/LocalCache/Local/{usual.name}"))
    if private_profiles:
        newest = max(private_profiles, key=os.path.getmtime)
        return _move_profile(newest, safe)
    return safe if is_store_python else usual


def _move_profile(private: Path, safe: Path) -> Path:
    try:
        private.rename(safe)
    except OSError:  # It is in use, and the next start tries again. Or another start has just moved it.
        return private if private.exists() else safe
    return safe
