"""These are rolls that neither player can choose: one fixes the orders, and the other has already fixed the secret."""

from itertools import count

from ..rules.outcome import Dice
from .keys import digest


def commit_to(secret: bytes) -> str:
    """Returns the hash with which a turn promises a dice secret without showing it."""
    return digest("dice", secret).hex()


def dice_for(turn_hash: str, secret: bytes) -> Dice:
    """Returns the dice for a turn's actions, from that turn's hash and the opponent's dice secret."""
    seed = bytes.fromhex(turn_hash) + secret
    roll_numbers = count()

    def roll() -> int:
        roll_hash = digest("roll", seed + next(roll_numbers).to_bytes(4))
        return 1 + int.from_bytes(roll_hash) % 100

    return roll
