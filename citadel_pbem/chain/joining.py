"""Joining a short turn to the turns before it, so that it can be judged as a whole file."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache

import msgspec

from ..errors import Damaged, Unjoined
from ..rules.values import Side
from .keys import PublicKey, signed_bytes, turn_hash
from .turns import ShortTurn, SignedTurn, TurnFile

# A function from a game id to the reader's own copy of that game, which is empty if there is none.
CopyOf = Callable[[str], Sequence[SignedTurn]]

_MOST_SPARE_SIGNATURES = 200


def no_copies(game_id: str) -> Sequence[SignedTurn]:
    """The `CopyOf` of a reader who keeps no games."""
    return ()


class Links:
    """The turns that a short turn may follow: those that came with it, and those of the reader's copy."""

    def __init__(self, arrived: Iterable[SignedTurn], copy_of: CopyOf) -> None:
        self.copy_of = cache(copy_of)
        self._arrived_by_hash: dict[str, SignedTurn] = {}
        # A hash does not cover the signature, so a turn can arrive twice, and once with its signature damaged.
        self._spare_signatures: set[tuple[str, str]] = set()  # each a turn's hash, and another signature for it
        for signed in arrived:
            link_hash = turn_hash(signed.turn)
            first = self._arrived_by_hash.setdefault(link_hash, signed)
            if first.signature != signed.signature and len(self._spare_signatures) < _MOST_SPARE_SIGNATURES:
                self._spare_signatures.add((link_hash, signed.signature))

    def has_start_of(self, game_id: str) -> bool:
        return game_id in self._arrived_by_hash or bool(self.copy_of(game_id))

    def whole_file(self, short: ShortTurn) -> bytes:
        """The turn file that ends with the short turn. Its signatures and rules have yet to be checked.

        Raises Damaged if the turn does not lead back to the start of its game, and Unjoined if a link is missing.
        """
        copy = self.copy_of(short.game)
        copy_by_hash = {turn_hash(signed.turn): signed for signed in copy}
        turns = [short.signed]
        earliest = short.turn
        while earliest.previous and earliest.number > 1:
            link = copy_by_hash.get(earliest.previous) or self._arrived_by_hash.get(earliest.previous)
            if link is None:
                raise _unjoined(short, earliest.number - 1, copy)
            turns.append(link)
            earliest = link.turn
        turns.reverse()

        if earliest.number > 1:
            message = f"Turn {earliest.number} does not follow on from what is before it. Ask for the whole game."
            raise Damaged("broken-chain", message, earliest.number)
        if earliest.number == 1 and turn_hash(earliest) != short.game:
            raise Damaged(
                "wrong-game",
                f"Turn {short.turn.number} is marked as game {short.game[:8]}, but follows on from another game. "
                "That can happen on the way, so nobody is to blame. Ask for the whole game.",
            )

        self._use_spare_signatures(turns, copy_by_hash)
        return msgspec.json.encode(TurnFile.of(turns))

    def _use_spare_signatures(self, turns: list[SignedTurn], hashes_in_copy: Container[str]) -> None:
        """Replace a turn's signature with a spare one that is sound. A turn from the reader's copy keeps its own."""
        keys = _keys_of(turns)
        index_by_hash = {later.turn.previous: index for index, later in enumerate(turns[1:])}
        for link_hash, signature in sorted(self._spare_signatures):
            if link_hash not in index_by_hash or link_hash in hashes_in_copy:
                continue
            index = index_by_hash[link_hash]
            turn = turns[index].turn
            if turn.side in keys and keys[turn.side].signed(signed_bytes(turn), signature):
                turns[index] = SignedTurn(turn, signature)


def _keys_of(turns: Sequence[SignedTurn]) -> dict[Side, PublicKey]:
    """The first key that each side gives in the first two turns."""
    keys: dict[Side, PublicKey] = {}
    for signed in turns[:2]:
        turn = signed.turn
        if turn.player and turn.side not in keys:
            keys[turn.side] = PublicKey(turn.player.key)
    return keys


def _unjoined(short: ShortTurn, needed: int, copy: Sequence[SignedTurn]) -> Unjoined:
    """Nothing in a turn that does not join is proved, so neither message blames anybody."""
    opening = f"This is turn {short.turn.number} of game {short.game[:8]}"
    if needed <= len(copy):
        code = "other-version"
        message = (
            f"{opening}, but it follows a different turn {needed} from the one that you have. "
            "It may have been signed twice. The whole game will settle it, so ask for that, or send your turn again."
        )
    else:
        if copy:
            advice = f"The last turn that you have is turn {len(copy)}. Open the emails between"
        else:
            advice = "You have no turn of that game here. Open its earlier emails, from the invitation on"
        code = "earlier-turns-missing"
        message = (
            f"{opening}, and it needs turn {needed}, which is missing or damaged. {advice}, or ask for the whole game."
        )
    key = _keys_of(copy).get(short.turn.side)
    is_forged = key is not None and not key.signed(signed_bytes(short.turn), short.signature)
    return Unjoined(code, message, short.game, short.turn.number, is_forged, turn_hash(short.turn))
