"""These records say what an unusable turn is waiting for. The turn itself stays in the inbox, or in Downloads."""

from enum import StrEnum

import msgspec


class Cause(StrEnum):
    """A `Cause` is the kind of thing that a turn waits for. `seen` and `needs` are fields of its `Wait`."""

    UPDATE = "update"  # a program other than `seen`
    EARLIER_TURNS = "earlier-turns"  # a copy of the game with `needs` turns
    OTHER_COPY = "other-copy"  # a copy of the game whose newest turn is not `seen`
    ROOM = "room"  # fewer than `needs` games that the player has not joined


class Wait(msgspec.Struct, frozen=True, omit_defaults=True):
    """A `Wait` says what must change before a turn that has arrived is worth trying again."""

    cause: Cause
    game: str = ""  # its id
    needs: int = 0  # a count of turns or of games, as the cause says
    seen: str = ""  # the program or the newest turn that would not do, as the cause says
    from_friend: bool = False  # A stranger's is the first to be forgotten.
