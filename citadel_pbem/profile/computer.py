"""This module tells one computer from another, so that a profile that has been moved can be noticed."""

import ctypes
import platform
import sys
from functools import cache
from pathlib import Path

from ..chain.keys import digest


@cache
def this_computer() -> str:
    """Returns a short hash that stands for this computer: of its machine id, or else of its host name."""
    try:
        machine = _machine_id()
    except OSError:
        machine = b""
    return _hashed(machine or _host_name())


def is_this_computer(stored: str) -> bool:
    """Returns whether a stored hash stands for this computer.

    Release 1 stored a hash of the host name on Windows and macOS, so that counts too.
    """
    return stored == this_computer() or stored == _hashed(_host_name())


def _machine_id() -> bytes:
    """Returns the id that the system gives this computer, or empty bytes if a Mac does not answer.

    Unlike the host name, which on a Mac changes with the network, it lasts as long as the system does.
    """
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


def _host_name() -> bytes:
    return platform.node().split(".")[0].encode()


def _hashed(name: bytes) -> str:
    return digest("computer", name).hex()[:16]
