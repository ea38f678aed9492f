"""This module writes a turn file, and our other files, so that a person can read them."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from .turns import ShortTurn, SignedTurn, TurnFile

_LONGEST_ON_ONE_LINE = 100  # bytes of compact JSON


def write_turns(turns: Sequence[SignedTurn]) -> bytes:
    """Returns the turn file that holds these turns, in the version that their terms call for."""
    terms = turns[0].turn.terms if turns else None
    version = terms.version if terms else 1
    return readable_json(TurnFile("citadel-pbem", version, tuple(turns)))


def write_short_turn(game_id: str, signed: SignedTurn) -> bytes:
    """Returns the file that holds this one turn of a game."""
    return readable_json(ShortTurn("citadel-pbem", 2, game_id, signed.turn, signed.signature))


def readable_json(value: object) -> bytes:
    """Returns the value as indented JSON in pure ASCII, with whatever is short enough on one line."""
    return (_lay_out(msgspec.to_builtins(value), "") + "\n").encode()


def _lay_out(value: Any, indent: str) -> str:
    """Returns the value's JSON, with a line for each item if it is long. `indent` is that of its closing bracket."""
    if not isinstance(value, dict | list | tuple) or len(msgspec.json.encode(value)) <= _LONGEST_ON_ONE_LINE:
        return json.dumps(value)
    inner_indent = indent + " "
    if isinstance(value, dict):
        lines = [f"{inner_indent}{json.dumps(key)}: {_lay_out(item, inner_indent)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + "\n" + indent + "}"
    lines = [inner_indent + _lay_out(item, inner_indent) for item in value]
    return "[\n" + ",\n".join(lines) + "\n" + indent + "]"
