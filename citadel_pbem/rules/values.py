"""The small values that everything is made of, with the form that they have in a file."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

Side = Literal["good", "evil"]
SIDES: tuple[Side, Side] = ("good", "evil")


def whole(pattern: str) -> Meta:
    """All of a string must match. Python's `$` lets a final line feed by, and JSON Schema has no `\\Z`."""
    return Meta(pattern=rf"^{pattern}$(?!\n)")


ONE_LINE = whole(r"[^\u0000-\u001f\u007f-\u009f]*")  # text with no control character
FEW = Meta(max_length=200)  # the limit on a list

SQUARE = whole("[1-6][A-Z][1-9][0-9]?")
Square = Annotated[str, SQUARE]
UnitId = Annotated[str, whole("[HM][1-9][0-9]?")]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
ShortName = Annotated[str, Meta(min_length=1, max_length=40), ONE_LINE]


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """An object in a file, which has its fields as keys, and no others."""


def other(side: Side) -> Side:
    return "evil" if side == "good" else "good"
