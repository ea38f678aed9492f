"""This module finds the last good position in a file that cannot be read as a whole."""

import json
import re

import msgspec

from .game import Game
from .turns import MAX_BYTES, MAX_TURNS, SignedTurn
from .verdict import Verdict, replay

_START_OF_TURNS = r'"turns"\s*:\s*\[\s*'
_BETWEEN_TURNS = r"\s*,\s*"
_LONGEST_TURN = 200_000  # characters. No honest turn is this long, and the cap bounds what the decoder builds.


def last_good(verdict: Verdict) -> Game:
    """Returns the verdict's game as far as its turns are sound, even if the file as a whole could not be read."""
    if verdict.game.turns or verdict.kind != "damaged":
        return verdict.game
    return replay(_readable_turns(verdict.data)).game


def _readable_turns(data: bytes) -> list[SignedTurn]:
    """Decodes the file's turns one at a time, and returns those before the first that cannot be read."""
    turns: list[SignedTurn] = []
    text = data[:MAX_BYTES].decode(errors="replace")
    before_turn = re.search(_START_OF_TURNS, text)
    while before_turn and len(turns) < MAX_TURNS:
        start = before_turn.end()
        try:
            value, length = json.JSONDecoder().raw_decode(text[start : start + _LONGEST_TURN])
            turns.append(msgspec.json.decode(msgspec.json.encode(value), type=SignedTurn))
        except (ValueError, msgspec.DecodeError, RecursionError, OverflowError):
            break
        before_turn = re.compile(_BETWEEN_TURNS).match(text, start + length)
    return turns
