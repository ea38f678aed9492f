"""This module holds what every command needs to read a file and to print a result."""

import json
import os
import sys
from typing import Any, NamedTuple

from ..chain.turns import MAX_ARRIVAL
from ..profile.disk import read_file
from ..rules.position import View
from ..rules.units import Unit
from .exit_status import ExitStatus


class Result(NamedTuple):
    """A `Result` is one thing that a command prints, both as text and as the keys for `--json`."""

    text: str
    keys: dict[str, Any]  # The key `message` is the text, unless it is given here.
    status: ExitStatus = ExitStatus.DONE
    failed: bool = False  # The command could not do its job, so the text goes to standard error.


def print_result(result: Result, as_json: bool) -> None:
    if as_json:
        output = json.dumps({"message": result.text} | result.keys)
        stream = sys.stdout
    else:
        output = result.text
        stream = sys.stderr if result.failed else sys.stdout
    try:
        print(output, file=stream, flush=True)
    except OSError:  # Nobody is reading, as in `| true`.
        # The stream now goes to the null device, so that the work goes on, and the exit status still tells.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def paragraphs(*texts: str) -> str:
    """Joins the texts that are not empty, with a blank line between them."""
    return "\n\n".join(text for text in texts if text)


def read_input(file_name: str) -> bytes:
    """Returns the bytes of the file, or of standard input if the name is `-`, up to one more than `MAX_ARRIVAL`."""
    if file_name != "-":
        return read_file(file_name, MAX_ARRIVAL)
    if not sys.stdin:
        return b""
    return sys.stdin.buffer.read(MAX_ARRIVAL + 1)


def board_keys(view: View) -> dict[str, Any]:
    """Returns the JSON keys with which `show` and `board` describe the position."""
    position = view.position
    if position is None:
        return {"heroes": [], "minions": [], "unopened": [], "talisman": None, "rolls": []}
    return {
        "heroes": [_unit_keys(hero) for hero in position.heroes.values()],
        "minions": [_unit_keys(minion) for minion in position.minions.values()],
        "unopened": [square for square in position.layout.markers if square in position.found.unopened],
        "talisman": position.carrier or position.dropped_at or None,
        "rolls": view.rolls,
    }


def _unit_keys(unit: Unit) -> dict[str, Any]:
    return {"id": unit.id, "square": unit.square or None, "wounds_left": unit.wounds_left, "strength": unit.strength}
