"""Finding the last good position in a file that cannot be read as a whole."""

import json
import re

import msgspec

from .game import Game
from .turns import MAX_BYTES, MAX_TURNS, SignedTurn
from .verdict import Verdict, replay


def last_good(verdict: Verdict) -> Game:
    if verdict.game.turns or verdict.kind != "damaged":
        return verdict.game
    return replay(_readable_turns(verdict.data)).game


def _readable_turns(data: bytes) -> list[SignedTurn]:
    turns: list[SignedTurn] = []
    text = data[:MAX_BYTES].decode(errors="replace")
    gap = re.search(r'"turns"\s*:\s*\[\s*', text)
    while gap and len(turns) < MAX_TURNS:
        start = gap.end()
        try:
            # No honest turn is this long, and the cap bounds what the decoder builds.
            value, length = json.JSONDecoder().raw_decode(text[start : start + 200_000])
            turns.append(msgspec.json.decode(msgspec.json.encode(value), type=SignedTurn))
        except (ValueError, msgspec.DecodeError, RecursionError, OverflowError):
            break
        gap = re.compile(r"\s*,\s*").match(text, start + length)
    return turns
