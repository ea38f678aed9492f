"""The `citadel-pbem` command. Its flags and JSON keys are public; this module is internal."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..errors import Damaged, Illegal, Newer, Refusal
from ..rules.breach import Breach
from .arguments import parse
from .output import Result, emit

# Refusals are worded for the window too, so the flags that help are named here.
_ADVICE = {
    "confirm-newest": "To confirm, add --newest.",
    "forfeited": "To waive the win and play on, use game --play-on, or open a legal turn in its place.",
    "game-decided": "For that, play --out FILE is all it takes.",
    "not-your-turn": "The export command writes it again.",
    "other-secret": "Name one with --home FOLDER.",
    "orders-file": "Give them to play --orders FILE.",
}


def _command(name: str) -> Callable[[Namespace], Iterator[Result]]:
    """Only what the command needs is imported, so that `verify` works with no screen, and starts quickly."""
    if name == "verify":
        from .verifying import COMMANDS
    elif name == "show":
        from .showing import COMMANDS
    elif name in ("backup", "restore", "account", "mail"):
        from .backup_and_mail import COMMANDS
    elif name in ("", "demo"):
        from .window import COMMANDS
    else:
        from .playing import COMMANDS
    return COMMANDS[name]


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console may lack some characters of a name.
            stream.reconfigure(errors="replace")
    as_json, status, args = "--json" in words, 0, None
    try:
        args = parse(words)
        as_json = args.json
        for result in _command(args.command)(args):
            emit(result, as_json)
            status = max(status, result.status)
        return status
    except Refusal as refusal:
        status = {Illegal: 1, Breach: 1, Damaged: 3, Newer: 4}.get(type(refusal), 2)
        message = f"{refusal.message} {_ADVICE.get(refusal.code, '')}".strip()
        failure = Result(message, {"code": refusal.code}, status, failed=True)
    except KeyboardInterrupt:
        return 130
    except Exception as bug:
        from ..crash import log_crash
        from ..profile.places import default_home

        message = log_crash(bug, Path(getattr(args, "home", None) or default_home()))
        failure = Result(message, {"code": "our-fault"}, 2, failed=True)
    emit(failure, as_json)
    return failure.status
