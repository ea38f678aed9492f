"""The objects of a turn file. Their fields are a released format, and the schema quotes their docstrings."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from ..rules.levels import Level
from ..rules.orders import Orders
from ..rules.terms import Terms
from ..rules.units import Hero
from ..rules.values import FEW, ONE_LINE, Count, Record, Side, Square, whole

TURN_FORMAT = "citadel-pbem"
NEWEST_VERSION = 3
MAX_BYTES = 20 * 1024 * 1024
MAX_ARRIVAL = 35 * 1024 * 1024  # for an email or a zip, with the turn file in it
MAX_TURNS = 5000
MAX_COMMENT = 2000

# The number in each name counts bytes, each of which is two hex digits.
Hex32 = Annotated[str, whole("[0-9a-f]{64}")]
Hex64 = Annotated[str, whole("[0-9a-f]{128}")]
Hex80 = Annotated[str, whole("[0-9a-f]{160}")]
Time = Annotated[str, whole("[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]Z")]
Comment = Annotated[str, Meta(max_length=MAX_COMMENT), whole(r"[^\u0000-\u0009\u000b-\u001f\u007f-\u009f]*")]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def check_times(*times: str) -> None:
    """Each must be a time or empty. A ValueError makes the record that is being decoded damaged."""
    if any(time and datetime.fromisoformat(time).tzinfo is None for time in times):
        raise ValueError("A time lacks its zone")


class Player(Record, frozen=True):
    """A player introduces themselves in their first turn, with their public key and a salt for this game."""

    name: Annotated[str, Meta(min_length=1, max_length=60), ONE_LINE]
    key: Hex32
    salt: Hex32
    email: Annotated[str, Meta(max_length=254), ONE_LINE] | UnsetType = UNSET


class Marker(Record, frozen=True):
    """A marker holds a sealed card, and a lock that only that card's key fits."""

    square: Square
    lock: Hex32
    sealed: Hex80


class Citadel(Record, frozen=True):
    """A citadel is Evil's set-up with every card sealed."""

    levels: Annotated[tuple[Level, ...], FEW]
    main_entrance: Square
    markers: Annotated[tuple[Marker, ...], FEW]


class Reveal(Record, frozen=True):
    """A reveal gives the key that opens the card on one square."""

    square: Square
    key: Hex32


class Turn(Record, frozen=True):
    """A turn is all that one player signs at a time. Which of its optional parts are due follows from the game."""

    number: Count
    side: Side
    time: Time
    commit: Hex32  # the promise of the dice secret that this side's next turn shows
    comment: Comment | UnsetType = UNSET
    previous: Hex32 | UnsetType = UNSET  # the hash of the turn before
    secret: Hex32 | UnsetType = UNSET  # the dice secret that this side's last turn promised
    terms: Terms | UnsetType = UNSET
    player: Player | UnsetType = UNSET
    citadel: Citadel | UnsetType = UNSET
    heroes: Annotated[tuple[Hero, ...], FEW] | UnsetType = UNSET
    reveals: Annotated[tuple[Reveal, ...], FEW] | UnsetType = UNSET
    wake: Annotated[tuple[Reveal, ...], FEW] | UnsetType = UNSET
    orders: Orders | UnsetType = UNSET
    resign: bool | UnsetType = UNSET
    audit: Hex32 | UnsetType = UNSET  # the set-up key, which opens every card

    def __post_init__(self) -> None:
        if self.resign is False:
            raise ValueError("`resign` can only be true")
        datetime.fromisoformat(self.time)  # The pattern lets 30 February by.


class SignedTurn(Record, frozen=True):
    """A signed turn is a turn with its player's Ed25519 signature."""

    turn: Turn
    signature: Hex64


class TurnFile(Record, frozen=True):
    """A turn file holds a whole game so far."""

    format: Literal["citadel-pbem"]
    version: Literal[1, 2, 3]
    turns: Annotated[tuple[SignedTurn, ...], Meta(min_length=1, max_length=MAX_TURNS)]

    @classmethod
    def of(cls, turns: Sequence[SignedTurn]) -> "TurnFile":
        """The file of these turns, in the version that their terms call for."""
        terms = turns[0].turn.terms if turns else None
        return cls("citadel-pbem", terms.version if terms else 1, tuple(turns))


class ShortTurn(Record, frozen=True):
    """A short turn is one turn by itself, for an opponent who has the rest. `game` is not signed."""

    format: Literal["citadel-pbem"]
    version: Literal[2]  # whatever the game's own
    game: Hex32
    turn: Turn
    signature: Hex64

    def __post_init__(self) -> None:
        if self.turn.number < 2:
            raise ValueError("A short turn is turn 2 or later")

    @property
    def signed(self) -> SignedTurn:
        return SignedTurn(self.turn, self.signature)
