"""This module names the exit statuses. Their numbers are public, and docs/commands.md lists them."""

from enum import IntEnum

from ..errors import Damaged, Illegal, Newer, Refusal
from ..rules.position import Breach


class ExitStatus(IntEnum):
    """An `ExitStatus` tells a script how a command ended."""

    DONE = 0
    ILLEGAL = 1  # a turn, orders or a set-up, or signing out of turn
    TROUBLE = 2  # wrong use, trouble with a file, a passphrase or mail, or a bug of ours
    DAMAGED = 3
    NEWER = 4
    FORK = 5
    INTERRUPTED = 130  # by Ctrl+C, as shells report it


STATUS_BY_VERDICT = {
    "valid": ExitStatus.DONE,
    "illegal": ExitStatus.ILLEGAL,
    "damaged": ExitStatus.DAMAGED,
    "newer": ExitStatus.NEWER,
}
_STATUS_BY_REFUSAL: dict[type[Refusal], ExitStatus] = {
    Illegal: ExitStatus.ILLEGAL,
    Breach: ExitStatus.ILLEGAL,
    Damaged: ExitStatus.DAMAGED,
    Newer: ExitStatus.NEWER,
}


def status_of_refusal(refusal: Refusal) -> ExitStatus:
    """Returns the status for the refusal's own class. A subclass does not inherit its parent's status."""
    return _STATUS_BY_REFUSAL.get(type(refusal), ExitStatus.TROUBLE)
