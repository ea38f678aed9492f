"""Runs a command in a process of its own, and breaks one of its steps on the disk."""

import errno
import itertools
import multiprocessing
import os
import sys
from pathlib import Path

from citadel_pbem.cli import main

NO_SUCH_STEP = 99


def interrupted(how, step, *words):
    """What the command printed, or None if it has fewer steps. `how` is "kill", or "full" for a full disk."""
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    if sys.platform == "linux":
        context.set_forkserver_preload(["citadel_pbem.cli.flags"])  # Importing takes most of a command's time.
    process = context.Process(target=_run, args=(how, step, words))
    process.start()
    process.join()
    return None if process.exitcode == NO_SUCH_STEP else Path("printed").read_text(encoding="utf-8")


def _run(how, step, words):
    import citadel_pbem.cli.flags  # noqa: F401 (so that importing is not counted)

    steps = itertools.count(1)

    def counted(call):
        def wrapper(*args, **options):
            if ".lock" not in str(args[0]) and next(steps) == step:
                if how == "kill":
                    os.kill(os.getpid(), 9)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return call(*args, **options)

        return wrapper

    sys.stdout = sys.stderr = Path("printed").open("w", encoding="utf-8", buffering=1)  # noqa: SIM115
    if sys.platform == "darwin":
        import fcntl

        fcntl.F_FULLFSYNC = -1  # As on a drive that has only fsync, so that each flush is a step that can fail.
    for name in ("open", "replace", "mkdir", "unlink", "fsync"):
        setattr(os, name, counted(getattr(os, name)))
    status = main(words)
    sys.exit(NO_SUCH_STEP if next(steps) <= step else status)
