"""The entry point of the `citadel-pbem` command."""

import gc
import os
import sys


def run() -> None:
    # `verify` is over in a tenth of a second and writes no file, so tidying memory would only slow it.
    brief = sys.argv[1:2] == ["verify"] and len(sys.argv) <= 4
    if brief:
        gc.disable()
    from citadel_pbem.cli import main

    status = main()
    if brief:
        os._exit(status)  # All that it printed is flushed already.
    sys.exit(status)


if __name__ == "__main__":
    run()
