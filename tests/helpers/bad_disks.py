"""Disks that refuse to read or write, and programs that are killed as they write."""

import errno
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

FULL = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def unwritable(part, number, when=lambda: True):
    """Permissions do not bind root, nor a folder on Windows."""
    replace = os.replace

    def refuse(source, target):
        if part in str(Path(target).resolve()) and when():
            raise OSError(number, os.strerror(number))
        replace(source, target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", refuse)
        yield


class Killed(BaseException):
    pass


@contextmanager
def failing_after(writes, error):
    """Once one write has failed, all do: a killed program cannot tidy up, and a full disk stays full."""
    replace = os.replace
    left = [writes]

    def failing(source, target):
        left[0] -= 1
        if left[0] < 0:
            raise error
        replace(source, target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", failing)
        yield


@contextmanager
def failing_read(number):
    """Fails that read of a JSON file or listing of a folder, counted from 0. Yields a list that gains its path."""
    failed = []
    left = [number]

    def failing(call, is_read):
        def wrapper(path, *args, **options):
            if is_read(path, *args) and Path(str(path)).resolve().is_relative_to(Path.cwd()):
                left[0] -= 1
                if left[0] == -1:
                    failed.append(str(path))
                    raise OSError(errno.EIO, os.strerror(errno.EIO))
            return call(path, *args, **options)

        return wrapper

    def is_json_read(path, mode="r", *_):
        return str(path).endswith(".json") and "r" in mode

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("builtins.open", failing(open, is_json_read))
        patch.setattr(Path, "open", failing(Path.open, is_json_read))
        patch.setattr(os, "listdir", failing(os.listdir, lambda *_: True))
        patch.setattr(os, "scandir", failing(os.scandir, lambda *_: True))
        yield failed
