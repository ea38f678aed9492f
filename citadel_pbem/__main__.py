"""This is the entry point of the `citadel-pbem` command."""

import sys

from citadel_pbem.cli import main


def run() -> None:
    """Runs the command on the command line, and exits with its status."""
    sys.exit(main())


if __name__ == "__main__":
    run()
