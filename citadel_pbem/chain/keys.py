"""Hashes, signatures, dice and secrets. docs/turn-file.md gives each formula."""

from itertools import count

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256, Hash
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ..rules.outcome import Dice
from .turns import SignedTurn, Turn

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
