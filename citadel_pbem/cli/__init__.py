"""This package is the `citadel-pbem` command. Its flags and JSON keys are public, but its modules are internal."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import Refusal
from .exit_status import ExitStatus, status_of_refusal
from .output import Result, print_result
from .parsing import parse

# Refusals are worded for the window too, so the flags that help are named here.
_ADVICE = {
    "confirm-newest": "To confirm, add --newest.",
    "forfeited": "To waive the win and play on, use game --play-on.",
    "game-decided": "For that, play --out FILE is all it takes.",
    "gives-citadel-away": "Nothing was signed. To sign it all the same, add --sign-anyway.",
    "address-is-signed": "Leave out --email, and add --comment TEXT. They can use game --to ADDRESS.",
    "not-your-turn": "The export command writes it again.",
    "other-secret": "Name one with --home FOLDER.",
    "orders-file": "Give them to play --orders FILE.",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command line, prints each of its results, and returns the highest of their exit statuses."""
    words = list(sys.argv[1:] if argv is None else argv)
    _replace_unprintable_characters()
    as_json = "--json" in words  # A line that does not parse is refused in JSON too.
    home = None
    try:
        command, args = parse(words)
        as_json = args.json
        home = args.home
        status = ExitStatus.DONE
        for result in command.run(args):
            print_result(result, as_json)
            status = max(status, result.status)
        return status
    except Refusal as refusal:
        failure = _refusal_result(refusal)
    except KeyboardInterrupt:
        return ExitStatus.INTERRUPTED
    except Exception as bug:
        failure = _log_bug(bug, home)
    print_result(failure, as_json)
    return failure.status


def _replace_unprintable_characters() -> None:
    """Makes the output streams print a stand-in for any character that the console lacks, as in a player's name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _refusal_result(refusal: Refusal) -> Result:
    advice = _ADVICE.get(refusal.code, "")
    message = f"{refusal.message} {advice}".strip()
    return Result(message, {"code": refusal.code}, status_of_refusal(refusal), failed=True)


def _log_bug(bug: Exception, home: str | None) -> Result:
    """Logs a bug of ours in the profile's folder, and returns the apology to print."""
    from ..crash import log_crash
    from ..profile.places import default_home

    message = log_crash(bug, Path(home or default_home()))
    return Result(message, {"code": "our-fault"}, ExitStatus.TROUBLE, failed=True)
