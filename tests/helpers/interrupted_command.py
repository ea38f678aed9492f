"""Runs a command, and breaks its Nth step on the disk: python interrupted_command.py kill|full N COMMAND…

It exits with 99 if there was no such step.
"""

import errno
import os
import sys

import citadel_pbem.cli.playing  # noqa: F401 (so that importing is not counted)
from citadel_pbem.cli import main
from citadel_pbem.profile import disk

how, left = sys.argv[1], int(sys.argv[2])


def step():
    global left
    left -= 1
    if left == 0:
        if how == "kill":
            os.kill(os.getpid(), 9)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def guarded(call):
    def wrapper(*args, **options):
        if ".lock" not in str(args[0]):
            step()
        return call(*args, **options)

    return wrapper


for name in ("open", "replace", "mkdir", "unlink"):
    setattr(os, name, guarded(getattr(os, name)))
disk._flush = guarded(disk._flush)
status = main(sys.argv[3:])
sys.exit(99 if left > 0 else status)
