"""Runs a command, and breaks its Nth step on the disk: python interrupted_command.py kill|full N COMMAND…

It exits with 99 if there was no such step.
"""

import errno
import os
import sys

import citadel_pbem.cli.flags  # noqa: F401 (so that importing is not counted)
from citadel_pbem.cli import main

how = sys.argv[1]
steps_left = int(sys.argv[2])


def count_step():
    """Counts one step on the disk. At the Nth it kills the process, or fails as a full disk would."""
    global steps_left
    steps_left -= 1
    if steps_left == 0:
        if how == "kill":
            os.kill(os.getpid(), 9)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def counted(call):
    """Returns the system call, made to count as a step unless it is about a lock file."""

    def wrapper(*args, **options):
        if ".lock" not in str(args[0]):
            count_step()
        return call(*args, **options)

    return wrapper


def refuse_full_flush():
    """Makes a Mac's drive one that has only fsync, so that each flush is one step that can fail, as elsewhere."""
    import fcntl

    real_fcntl = fcntl.fcntl

    def without_full_flush(descriptor, command, *rest):
        if command == fcntl.F_FULLFSYNC:
            raise OSError(errno.ENOTSUP, os.strerror(errno.ENOTSUP))
        return real_fcntl(descriptor, command, *rest)

    fcntl.fcntl = without_full_flush


if sys.platform == "darwin":
    refuse_full_flush()
for name in ("open", "replace", "mkdir", "unlink", "fsync"):
    setattr(os, name, counted(getattr(os, name)))
status = main(sys.argv[3:])
sys.exit(99 if steps_left > 0 else status)
