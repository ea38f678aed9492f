"""Marks for tests that need one operating system, and a way to imitate another."""

import sys
from types import SimpleNamespace

import pytest

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' own files and libraries")
not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fcntl, and no links for everyone")


def pretend(monkeypatch, module, system, **more):
    """Makes one module of ours believe that it runs on that system."""
    monkeypatch.setattr(module, "sys", SimpleNamespace(platform=system, **more))


def move_to(name, monkeypatch):
    monkeypatch.setattr("citadel_pbem.profile.computer._machine_id", name.encode)
