"""What commands read and print."""

import sys
from typing import Any, NamedTuple

from ..chain.turns import MAX_ARRIVAL

STATUS = {"valid": 0, "illegal": 1, "damaged": 3, "newer": 4}


class Result(NamedTuple):
    text: str
    keys: dict[str, Any]
    status: int = 0
    failed: bool = False  # The command could not do its job, so the text goes to standard error.


def emit(result: Result, as_json: bool) -> None:
    if as_json:
        import json

        print(json.dumps({"message": result.text} | result.keys), flush=True)
    else:
        print(result.text, file=sys.stderr if result.failed else sys.stdout, flush=True)


def read_input(name: str) -> bytes:
    try:
        if name == "-":
            return sys.stdin.buffer.read(MAX_ARRIVAL + 1) if sys.stdin else b""
        with open(name, "rb") as file:
            return file.read(MAX_ARRIVAL + 1)
    except OSError as error:
        from ..profile.disk import trouble

        raise trouble("read", name, error) from None
