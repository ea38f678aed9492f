"""What a turn that cannot be used yet is waiting for. The turn itself stays in the inbox, or in Downloads."""

from enum import StrEnum

import msgspec


class Cause(StrEnum):
    UPDATE = "update"  # a program other than `seen`
    EARLIER_TURNS = "earlier-turns"  # a copy of the game with `needs` turns
    OTHER_COPY = "other-copy"  # a copy of the game whose newest turn is not `seen`
    ROOM = "room"  # fewer than `needs` games that the player has not joined


class Wait(msgspec.Struct, frozen=True, omit_defaults=True):
    cause: Cause
    game: str = ""
    needs: int = 0
    seen: str = ""
    from_friend: bool = False  # A stranger's is the first to be forgotten.
