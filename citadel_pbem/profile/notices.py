"""These are notices as they are stored: with their game, or with the profile if they belong to none."""

import msgspec


class StoredNotice(msgspec.Struct, frozen=True):
    """A `StoredNotice` holds a notice's words, and says how long it lasts."""

    text: str
    until: int = 0  # It goes once the game has this many turns. With 0, no turn ends it.
    dismissed: bool = False  # It is no longer shown, but may still guard a signing.
    address: str = ""  # that it offers in place of the one on record


class Stranger(msgspec.Struct, frozen=True):
    """A `Stranger` is a notice of something that came for a game that the profile lacks, and was not kept."""

    game: str  # the start of its id, if that is known
    kind: str
    notice: StoredNotice
    from_friend: bool = False


class ProfileNotices(msgspec.Struct, frozen=True):
    """`ProfileNotices` holds the notices that belong to none of the profile's games."""

    strangers: tuple[Stranger, ...] = ()  # The one to name comes last.
    mail_account: str = ""  # why the last round could not fetch
    password_refused: bool = False
    restored: bool = False  # The games are still to be brought back from their emails.
