import sys

from citadel_pbem.cli import main


def run() -> None:
    sys.exit(main())


if __name__ == "__main__":
    run()
