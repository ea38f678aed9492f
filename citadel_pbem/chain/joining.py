"""Joining a short turn to the turns before it, to judge it as the whole file that they make."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

import msgspec

from ..errors import Damaged, Unjoined
from .keys import PublicKey, signed_bytes, turn_hash
from .turns import ShortTurn, SignedTurn, TurnFile

# From a game id to the reader's own copy of that game, which is empty if there is none.
CopyOf = Callable[[str], Sequence[SignedTurn]]

_MOST_SPARE_SIGNATURES = 200


def no_copies(game_id: str) -> Sequence[SignedTurn]:
    return ()


class Links:
    """The turns that a short turn may follow: those that came with it, and those of the reader's copy."""

    def __init__(self, arrived: Iterable[SignedTurn], copy_of: CopyOf) -> None:
        self.copy_of = cache(copy_of)
        self._arrived: dict[str, SignedTurn] = {}
        # A hash does not cover the signature, so a turn can arrive twice, and once with that damaged.
        self._spares: set[tuple[str, str]] = set()
        for signed in arrived:
            digest = turn_hash(signed.turn)
            first = self._arrived.setdefault(digest, signed)
            if first.signature != signed.signature and len(self._spares) < _MOST_SPARE_SIGNATURES:
                self._spares.add((digest, signed.signature))

    def has_start_of(self, game_id: str) -> bool:
        return game_id in self._arrived or bool(self.copy_of(game_id))

    def whole_file(self, short: ShortTurn) -> bytes:
        """Not yet checked. Raises Damaged if the turn does not lead back to the start of its game."""
        copy = self.copy_of(short.game)
        held = {turn_hash(signed.turn): signed for signed in copy}
        turns = [short.signed]
        while (turn := turns[-1].turn).previous and turn.number > 1:
            earlier = held.get(turn.previous) or self._arrived.get(turn.previous)
            if earlier is None:
                raise _missing(short, turn.number - 1, copy)
            turns.append(earlier)
        if turn.number > 1:
            message = f"Turn {turn.number} does not follow on from what is before it. Ask for the whole game."
            raise Damaged("broken-chain", message, turn.number)
        if turn.number == 1 and turn_hash(turn) != short.game:
            raise Damaged(
                "wrong-game",
                f"Turn {short.turn.number} is marked as game {short.game[:8]}, but follows on from another game. "
                "That can happen on the way, so nobody is to blame. Ask for the whole game.",
            )
        version = turn.terms.version if turn.terms else 1
        return msgspec.json.encode(TurnFile("citadel-pbem", version, self._best_signed(turns[::-1], held)))

    def _best_signed(self, turns: list[SignedTurn], held: dict[str, SignedTurn]) -> tuple[SignedTurn, ...]:
        keys = {it.turn.side: PublicKey(it.turn.player.key) for it in reversed(turns[:2]) if it.turn.player}
        places = {later.turn.previous: place for place, later in enumerate(turns[1:])}
        for digest, signature in sorted(self._spares):
            if digest in places and digest not in held:
                turn = turns[places[digest]].turn
                if turn.side in keys and keys[turn.side].signed(signed_bytes(turn), signature):
                    turns[places[digest]] = SignedTurn(turn, signature)
        return tuple(turns)


def _missing(short: ShortTurn, number: int, copy: Sequence[SignedTurn]) -> Unjoined:
    """Nothing in a turn that does not join is proved, so neither message blames anybody."""
    last = len(copy)
    player = next((it.turn.player for it in copy[:2] if it.turn.side == short.turn.side), None)
    is_forged = not PublicKey(player.key).signed(signed_bytes(short.turn), short.signature) if player else False
    what = f"This is turn {short.turn.number} of game {short.game[:8]}"
    if number <= last:
        message = (
            f"{what}, but it follows a different turn {number} from the one that you have. "
            "Ask for the whole game, which will show why."
        )
        return Unjoined("other-version", message, short.game, short.turn.number, number, is_forged)
    advice = (
        f"The last turn that you have is turn {last}. Open the emails between"
        if last
        else "You have no turn of that game here. Open its earlier emails, from the invitation on"
    )
    message = f"{what}, and it needs turn {number}, which is missing or damaged. {advice}, or ask for the whole game."
    return Unjoined("earlier-turns-missing", message, short.game, short.turn.number, number, is_forged)
