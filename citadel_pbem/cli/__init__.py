"""The `citadel-pbem` command: reading its line, running it, and printing. Only its flags and JSON keys are public."""

import io
import json
import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from .. import __version__
from ..errors import Damaged, Illegal, Newer, Refusal
from ..rules.position import Breach
from .verifying import Exit, Result, verify_files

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
    """Returns the highest exit status of the results."""
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console may lack the letters of a name.
    args = Namespace(json="--json" in words, home=None)  # A line that does not parse is refused in JSON too.
    try:
        args = parse(words)
        status = Exit.DONE
        for result in args.run(args):
            _print(result, args.json)
            status = max(status, result.status)
        return status
    except Refusal as refusal:
        message = f"{refusal.message} {_ADVICE.get(refusal.code, '')}".strip()
        statuses = {Illegal: Exit.ILLEGAL, Breach: Exit.ILLEGAL, Damaged: Exit.DAMAGED, Newer: Exit.NEWER}
        failure = Result(message, {"code": refusal.code}, statuses.get(type(refusal), Exit.TROUBLE), failed=True)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except Exception as bug:
        from ..crash import log_crash
        from ..profile.computer import default_home

        message = log_crash(bug, Path(args.home or default_home()))
        failure = Result(message, {"code": "our-fault"}, Exit.TROUBLE, failed=True)
    _print(failure, args.json)
    return failure.status


def _print(result: Result, as_json: bool) -> None:
    stream = sys.stderr if result.failed and not as_json else sys.stdout
    try:
        print(json.dumps({"message": result.text} | result.keys) if as_json else result.text, file=stream, flush=True)
    except OSError:  # Nobody is reading, as in `| true`. The work goes on, and the exit status still tells.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter, **options)
        self.add_argument("--home", metavar="DIR", help="the profile folder (or set CITADEL_PBEM_HOME)")
        self.add_argument("--json", action="store_true", help="print one JSON object")

    def error(self, message: str) -> NoReturn:
        raise Refusal("wrong-use", f"{message[:1].upper()}{message[1:]}. For help: {self.prog} --help")


def parse(words: list[str]) -> Namespace:
    """The command is the first word that is neither a flag nor the value of --home. With none the window opens."""
    operands = [at for at, word in enumerate(words) if not word.startswith("-") and words[:at][-1:] != ["--home"]]
    word = words[operands[0]] if operands else ""
    subparsers = _Parser(prog="citadel-pbem").add_subparsers(prog="citadel-pbem")
    verify = subparsers.add_parser("verify", description="replay turn files, and give a verdict on each")
    verify.add_argument("files", nargs="+", metavar="FILE", help="- reads standard input")
    verify.set_defaults(run=verify_files)
    if word != "verify":  # Importing the other commands would take longer than it does.
        from .commands import open_window
        from .flags import add_commands

        add_commands(subparsers.add_parser)
    if word in subparsers.choices:
        return subparsers.choices[word].parse_args(words[: operands[0]] + words[operands[0] + 1 :])

    commands = "\n".join(f"  {name:<13}{command.description}" for name, command in subparsers.choices.items())
    if word.isalpha() and not os.path.exists(word):  # It is more likely a mistyped command than a file.
        raise Refusal("wrong-use", f"There is no command or file {word}. The commands are:\n{commands}")
    description = "Play Citadel by email. With no command, the window opens."
    parser = _Parser(prog="citadel-pbem", description=description, epilog=f"commands:\n{commands}")
    parser.add_argument("file", nargs="?", metavar="FILE", help="a turn to open")
    parser.add_argument("--version", action="version", version=__version__)
    parser.set_defaults(run=open_window, commands=commands)
    return parser.parse_args(words)
