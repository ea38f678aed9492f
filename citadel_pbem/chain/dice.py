"""Rolls that neither player can choose: one fixes the orders, and the other has already fixed the secret."""

from itertools import count

from ..rules.outcome import Dice
from .keys import digest


def commit_to(secret: bytes) -> str:
    return digest("dice", secret).hex()


def dice_for(turn_hash: str, secret: bytes) -> Dice:
    seed, numbers = bytes.fromhex(turn_hash) + secret, count()
    return lambda: 1 + int.from_bytes(digest("roll", seed + next(numbers).to_bytes(4))) % 100
