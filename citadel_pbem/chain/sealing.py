"""Sealing Evil's cards, and opening them one at a time or all at once."""

import re
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from ..rules.breach import Breach
from ..rules.cards import GREAT_MONSTER, HUMAN, MONSTER, NEAR_HUMAN, PITFALL, SINKHOLE, TALISMAN, Card, Cards
from ..rules.position import Position
from ..rules.setup import Setup, check_opened
from ..rules.squares import in_order
from ..rules.words import listed
from .keys import canon, derive, digest
from .turns import Citadel, Marker, Reveal

_NONCE = bytes(12)  # Safe because each key seals once.


def padded(card: Card) -> bytes:
    return canon({name: value for name, value in card._asdict().items() if value}).ljust(64)


_PLAIN_CARDS = {
    padded(card): card
    for card in (TALISMAN, PITFALL, SINKHOLE, HUMAN, NEAR_HUMAN, MONSTER, GREAT_MONSTER, Card("entrance"))
}
_DOORWAY_CARD = re.compile(rb'\{"kind":"(exit|entrance)","to":"([1-6][A-Z][1-9][0-9]?)"\} +')


def card_key(setup_key: bytes, square: str) -> bytes:
    return derive(setup_key, "card", square.encode())


def keys_for(setup_key: bytes, squares: Sequence[str]) -> tuple[Reveal, ...]:
    return tuple(Reveal(square, card_key(setup_key, square).hex()) for square in squares)


def seal_card(setup_key: bytes, square: str, text: bytes) -> Marker:
    key = card_key(setup_key, square)
    sealed = ChaCha20Poly1305(key).encrypt(_NONCE, text, square.encode())
    return Marker(square, digest("lock", key).hex(), sealed.hex())


def seal(setup: Setup, setup_key: bytes) -> Citadel:
    assert setup.main_entrance
    markers = (seal_card(setup_key, square, padded(setup.cards[square])) for square in in_order(setup.cards))
    return Citadel(setup.levels, setup.main_entrance, tuple(markers))


def open_card(marker: Marker, key: bytes) -> Card:
    if digest("lock", key).hex() != marker.lock:
        raise Breach("false-key", f"Evil's key for {marker.square} does not fit that marker's lock.", [marker.square])
    try:
        text = ChaCha20Poly1305(key).decrypt(_NONCE, bytes.fromhex(marker.sealed), marker.square.encode())
    except InvalidTag:
        text = b""
    if text in _PLAIN_CARDS:
        return _PLAIN_CARDS[text]
    if match := _DOORWAY_CARD.fullmatch(text):
        return Card("exit" if match[1] == b"exit" else "entrance", to=match[2].decode())
    raise Breach("bad-card", f"The marker at {marker.square} does not open to a card of this game.", [marker.square])


def open_all(citadel: Citadel, setup_key: bytes) -> Cards:
    return {marker.square: open_card(marker, card_key(setup_key, marker.square)) for marker in citadel.markers}


def squares_to_reveal(position: Position, cards: Cards) -> list[str]:
    """The markers that the pending searches open, as far as these cards tell."""
    searched = [action.search for action in position.pending if action.search]
    named = [cards[square].to for square in searched if square in cards]
    return in_order(position.found.unopened.intersection(searched + named))


def open_with(citadel: Citadel, keys: Sequence[Reveal]) -> Cards:
    """The cards in the order of their keys. A square with no marker gives none."""
    markers = {marker.square: marker for marker in citadel.markers}
    return {it.square: open_card(markers[it.square], bytes.fromhex(it.key)) for it in keys if it.square in markers}


def open_revealed(citadel: Citadel, position: Position, reveals: Sequence[Reveal]) -> Cards:
    """The cards of a turn's reveals, which must be just the right ones and show no fault."""
    cards = open_with(citadel, reveals)
    shown, due = [reveal.square for reveal in reveals], squares_to_reveal(position, cards)
    if shown != due:
        message = f"Evil had to turn over {listed(due)}, in that order, and turned over {listed(shown) or 'nothing'}."
        raise Breach("wrong-reveals", message, in_order(set(shown) ^ set(due)) or shown)
    check_opened(position.layout, position.terms, position.found.cards | cards, cards)
    return cards
