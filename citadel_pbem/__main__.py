import atexit
import gc
import sys

from citadel_pbem.cli import main


def run() -> None:
    atexit.register(gc.freeze)  # Else Python's last look for garbage takes a fifth of a command's time.
    sys.exit(main())


if __name__ == "__main__":
    run()
