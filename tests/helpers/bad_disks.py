"""Disks that refuse to write, and programs that are killed as they write."""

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
