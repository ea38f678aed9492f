"""Sealing Evil's cards, and opening them one at a time or all at once."""

import re
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from ..rules.cards import GREAT_MONSTER, HUMAN, MONSTER, NEAR_HUMAN, PITFALL, SINKHOLE, TALISMAN, Card, Cards
from ..rules.levels import in_order
from ..rules.position import Breach, Position
from ..rules.setup import Setup, check_opened
from ..rules.words import listed
from .keys import canon, derive, digest
from .turns import Citadel, Marker, Reveal

_NONCE = bytes(12)  # A fixed one is safe, because each key seals once.
_CARD_LENGTH = 64  # Every card has this length, so that its length tells nothing.


def padded(card: Card) -> bytes:
    """The text that is sealed for a card."""
    fields = {name: value for name, value in card._asdict().items() if value}
    return canon(fields).ljust(_CARD_LENGTH)


_CARDS_THAT_NAME_NO_SQUARE = {
    padded(card): card
    for card in (TALISMAN, PITFALL, SINKHOLE, HUMAN, NEAR_HUMAN, MONSTER, GREAT_MONSTER, Card("entrance"))
}
_CARD_THAT_NAMES_A_SQUARE = re.compile(rb'\{"kind":"(?P<kind>exit|entrance)","to":"(?P<to>[1-6][A-Z][1-9][0-9]?)"\} +')


def card_key(setup_key: bytes, square: str) -> bytes:
    return derive(setup_key, "card", square.encode())


def keys_for(setup_key: bytes, squares: Sequence[str]) -> tuple[Reveal, ...]:
    return tuple(Reveal(square, card_key(setup_key, square).hex()) for square in squares)


def _lock_for(key: bytes) -> str:
    """It binds a marker to one card key, which the cipher alone does not do."""
    return digest("lock", key).hex()


def seal_card(setup_key: bytes, square: str, text: bytes) -> Marker:
    key = card_key(setup_key, square)
    sealed = ChaCha20Poly1305(key).encrypt(_NONCE, text, square.encode())
    return Marker(square, _lock_for(key), sealed.hex())


def seal(setup: Setup, setup_key: bytes) -> Citadel:
    assert setup.main_entrance
    markers = (seal_card(setup_key, square, padded(setup.cards[square])) for square in in_order(setup.cards))
    return Citadel(setup.levels, setup.main_entrance, tuple(markers))


def open_card(marker: Marker, key: bytes) -> Card:
    """Raises Breach if the key is false, or opens no card."""
    if _lock_for(key) != marker.lock:
        raise Breach("false-key", f"Evil's key for {marker.square} does not fit that marker's lock.", [marker.square])
    try:
        text = ChaCha20Poly1305(key).decrypt(_NONCE, bytes.fromhex(marker.sealed), marker.square.encode())
    except InvalidTag:
        text = b""
    if text in _CARDS_THAT_NAME_NO_SQUARE:
        return _CARDS_THAT_NAME_NO_SQUARE[text]
    if match := _CARD_THAT_NAMES_A_SQUARE.fullmatch(text):
        return Card("exit" if match["kind"] == b"exit" else "entrance", to=match["to"].decode())
    raise Breach("bad-card", f"The marker at {marker.square} does not open to a card of this game.", [marker.square])


def open_all(citadel: Citadel, setup_key: bytes) -> Cards:
    return {marker.square: open_card(marker, card_key(setup_key, marker.square)) for marker in citadel.markers}


def open_cards(citadel: Citadel, keys: Sequence[Reveal]) -> Cards:
    """In the order of the keys. A square with no marker gives no card."""
    markers = {marker.square: marker for marker in citadel.markers}
    cards: Cards = {}
    for reveal in keys:
        if reveal.square in markers:
            cards[reveal.square] = open_card(markers[reveal.square], bytes.fromhex(reveal.key))
    return cards


def squares_to_reveal(position: Position, cards: Cards) -> list[str]:
    """The unopened markers that the pending searches open, with the far ends that these cards name."""
    searched = [action.search for action in position.pending if action.search]
    far_ends = [cards[square].to for square in searched if square in cards]
    return in_order(position.found.unopened.intersection(searched + far_ends))


def open_revealed(citadel: Citadel, position: Position, reveals: Sequence[Reveal]) -> Cards:
    """Raises Breach unless the cards are just those due, and show no fault."""
    cards = open_cards(citadel, reveals)
    shown = [reveal.square for reveal in reveals]
    due = squares_to_reveal(position, cards)
    if shown != due:
        message = f"Evil had to turn over {listed(due)}, in that order, and turned over {listed(shown) or 'nothing'}."
        missing_or_extra = in_order(set(shown) ^ set(due))
        raise Breach("wrong-reveals", message, missing_or_extra or shown)
    check_opened(position.layout, position.terms, position.found.cards | cards, cards)
    return cards
