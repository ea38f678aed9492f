"""Replaying a file from turn 1, with no secret, to one of four verdicts."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import msgspec

from ..errors import Damaged, Illegal, Newer, Unjoined
from ..rules.events import Ended
from ..rules.position import Breach
from ..rules.values import Side, other
from .form import read_turns
from .game import Game
from .keys import fingerprint
from .turns import MAX_BYTES, MAX_TURNS, SignedTurn

_LONGEST_TURN = 200_000  # characters. No honest turn is this long, and the cap bounds what the decoder builds.


class Verdict(NamedTuple):
    """What a file proves, whoever reads it."""

    kind: Literal["valid", "illegal", "damaged", "newer"]
    message: str
    game: Game  # as far as it replayed
    code: str | None = None
    turn: int | None = None  # the number of the turn at fault
    blame: Side | None = None
    fingerprint: str | None = None  # of the key that is to blame
    data: bytes = b""  # the turn file that was judged
    unjoined: Unjoined | None = None  # what a short turn lacks
    breach: Breach | None = None  # where an illegal turn broke its rule, if that has a place on the board

    def report(self) -> dict[str, Any]:
        """The keys are documented."""
        report: dict[str, Any] = {"verdict": self.kind, "message": self.message}
        if self.kind == "valid":
            return report | progress(self.game)
        fault = {"code": self.code, "turn": self.turn, "blame": self.blame, "fingerprint": self.fingerprint}
        return report | {key: value for key, value in fault.items() if value is not None}


def progress(game: Game) -> dict[str, Any]:
    """How far a game has got, under the documented JSON keys."""
    return {
        "game": game.id,
        "turns": len(game.turns),
        "to_move": game.to_move,
        "winner": game.ending.winner if game.ending else None,
        "audited": bool(game.audit),
    }


def check(data: bytes) -> Verdict:
    """Judge a whole turn file. Bad input is a verdict, never an exception."""
    try:
        verdict = replay(read_turns(data))
    except Newer as newer:
        verdict = Verdict("newer", newer.message, Game(), newer.code)
    except Damaged as damage:
        verdict = damaged(damage)
    return verdict._replace(data=data)


def replay(turns: Iterable[SignedTurn]) -> Verdict:
    """The first turn that is refused decides the verdict."""
    game = Game()
    for signed in turns:
        try:
            game.add(signed)
        except Damaged as damage:
            return damaged(damage, game)
        except Illegal as illegal:
            turn = signed.turn
            player = game.players.get(turn.side) or turn.player
            assert player
            return Verdict(
                kind="illegal",
                message=f"Turn {turn.number} is illegal: {illegal.message}",
                game=game,
                code=illegal.code,
                turn=turn.number,
                blame=turn.side,
                fingerprint=fingerprint(player.key),
                breach=illegal if isinstance(illegal, Breach) and game.position else None,
            )
    if not game.turns:
        return damaged(Damaged("wrong-form", "It holds no turn."))
    return Verdict("valid", f"Turn {len(game.turns)} is genuine and legal. {standing(game)}", game)


def damaged(damage: Damaged, game: Game | None = None) -> Verdict:
    """`game` holds the turns before the damage."""
    message = (
        f"This file is damaged. {damage.message} "
        "That can happen on the way, so nobody is to blame. Ask for the turn to be sent again."
    )
    return Verdict("damaged", message, game or Game(), damage.code, damage.turn)


def ending_text(ending: Ended) -> str:
    reasons = {
        "talisman": "The Talisman is carried out of the citadel.",
        "no-heroes": "The last hero has fallen.",
        "turn-limit": "Good has run out of turns.",
        "resigned": f"{other(ending.winner).title()} resigns.",
    }
    return f"{reasons[ending.how]} {ending.winner.title()} wins."


def standing(game: Game) -> str:
    """Whose move it is, or else who has won and whether the audit has come."""
    if not game.ending:
        return f"It is {str(game.to_move).title()}'s move."
    if game.audit:
        return f"{ending_text(game.ending)} The audit shows a legal set-up."
    if game.ending.winner == "good":
        return f"{ending_text(game.ending)} Evil has yet to show the set-up."
    return f"{ending_text(game.ending)} That is unconfirmed until Evil shows the set-up."


def last_good(verdict: Verdict) -> Game:
    """The verdict's game as far as its turns are sound, even if the file as a whole could not be read."""
    if verdict.game.turns or verdict.kind != "damaged":
        return verdict.game

    turns: list[SignedTurn] = []
    text = verdict.data[:MAX_BYTES].decode(errors="replace")
    before_turn = re.search(r'"turns"\s*:\s*\[\s*', text)
    while before_turn and len(turns) < MAX_TURNS:
        start = before_turn.end()
        try:
            value, length = json.JSONDecoder().raw_decode(text[start : start + _LONGEST_TURN])
            turns.append(msgspec.json.decode(msgspec.json.encode(value), type=SignedTurn))
        except (ValueError, msgspec.DecodeError, RecursionError, OverflowError):
            break
        before_turn = re.compile(r"\s*,\s*").match(text, start + length)
    return replay(turns).game
