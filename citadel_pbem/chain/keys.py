"""Hashes, signatures, dice, secrets and Evil's sealed cards. docs/turn-file.md gives each formula."""

import re
from collections.abc import Sequence
from itertools import count

import msgspec
from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256, Hash
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ..rules.cards import GREAT_MONSTER, HUMAN, MONSTER, NEAR_HUMAN, PITFALL, SINKHOLE, TALISMAN, Card, Cards
from ..rules.levels import in_order
from ..rules.outcome import Dice
from ..rules.position import Breach, Position
from ..rules.setup import Setup, check_opened
from ..rules.words import listed
from .turns import Citadel, Marker, Reveal, SignedTurn, Turn

# A value's canonical JSON. With ASCII keys and only integers, this is RFC 8785.
canon = msgspec.json.Encoder(order="sorted").encode

# Importing `hashlib` would load a second OpenSSL. Copying a hash is quicker than making one.
_EMPTY_HASH = Hash(SHA256())

# The curve's prime, and the y coordinates of its points of small order.
_PRIME = 2**255 - 19
_Y_OF_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_YS_OF_SMALL_ORDER = frozenset([0, 1, _PRIME - 1, _Y_OF_ORDER_8, _PRIME - _Y_OF_ORDER_8])


def sha256(data: bytes) -> bytes:
    hasher = _EMPTY_HASH.copy()
    hasher.update(data)
    return hasher.finalize()


def purpose_prefix(word: str) -> bytes:
    """It keeps bytes that are hashed or signed for one purpose from passing for those of another."""
    return f"citadel-pbem/1 {word}\n".encode()


def digest(word: str, data: bytes) -> bytes:
    return sha256(purpose_prefix(word) + data)


def derive(key: bytes, word: str, data: bytes = b"") -> bytes:
    return HKDF(SHA256(), length=32, salt=None, info=purpose_prefix(word) + data).derive(key)


def signed_bytes(turn: Turn) -> bytes:
    """What a turn's signature and hash cover."""
    return purpose_prefix("turn") + canon(turn)


def turn_hash(turn: Turn) -> str:
    return sha256(signed_bytes(turn)).hex()


def fingerprint(key: str) -> str:
    """The five groups of four hex digits by which players compare a public key."""
    return digest("key", bytes.fromhex(key))[:10].hex(" ", 2)


def _is_sound_point(point: bytes) -> bool:
    """Whether a point on the curve is written in the one right way, and is not of small order.

    Anyone can sign under a key of small order, and the library lets those by.
    """
    y = int.from_bytes(point, "little") % 2**255
    return y < _PRIME and y not in _YS_OF_SMALL_ORDER


class PublicKey:
    """Under a weak key, every signature fails."""

    def __init__(self, key: str) -> None:
        raw = bytes.fromhex(key)
        self._key = Ed25519PublicKey.from_public_bytes(raw) if _is_sound_point(raw) else None

    def signed(self, message: bytes, signature: str) -> bool:
        raw = bytes.fromhex(signature)
        if self._key is None or not _is_sound_point(raw[:32]):
            return False
        try:
            self._key.verify(raw, message)
        except InvalidSignature:
            return False
        return True


class PlayerSecret:
    """The 32 bytes that a player keeps. Their key, dice secrets and card keys follow from it."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self._private_key = Ed25519PrivateKey.from_private_bytes(derive(raw, "sign"))
        self.key = self._private_key.public_key().public_bytes_raw().hex()  # the public key

    def sign(self, turn: Turn) -> SignedTurn:
        return SignedTurn(turn, self._private_key.sign(signed_bytes(turn)).hex())

    def setup_key(self, salt: str) -> bytes:
        """The key from which every card key follows, in the game where the player has this salt."""
        return derive(self._game_secret(salt), "setup")

    def dice_secret(self, salt: str, previous: str) -> bytes:
        """The secret promised by the turn that follows the hash `previous`, which is empty for turn 1."""
        return derive(self._game_secret(salt), "secret", bytes.fromhex(previous))

    def _game_secret(self, salt: str) -> bytes:
        return derive(self.raw, "game", bytes.fromhex(salt))


def commit_to(secret: bytes) -> str:
    """The hash with which a turn promises a dice secret without showing it."""
    return digest("dice", secret).hex()


def dice_for(turn_hash: str, secret: bytes) -> Dice:
    """Neither player can choose these: one fixes the turn, and the other has already fixed the secret."""
    seed = bytes.fromhex(turn_hash) + secret
    roll_numbers = count()

    def roll() -> int:
        roll_hash = digest("roll", seed + next(roll_numbers).to_bytes(4))
        return 1 + int.from_bytes(roll_hash) % 100

    return roll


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
