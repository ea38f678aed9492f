"""A draft is a turn that is not signed yet. It is saved at every change, and holds no salt."""

from contextlib import suppress

import msgspec

from ..errors import Refusal
from ..rules.orders import Orders
from ..rules.terms import Terms
from ..rules.units import Hero
from ..typed import SetupFile, setup_from
from .profile import Profile
from .records import File, read_record, write_record


class Draft(msgspec.Struct, frozen=True, omit_defaults=True):
    after: str = ""  # hash of the turn that it answers

    # Only an invitation has these four.
    terms: Terms | None = None
    address: str = ""
    invited_friend: str = ""  # the opponent's name, if they have played before
    rematch_of: str = ""  # the id of the game before

    setup: SetupFile | None = None
    heroes: tuple[Hero, ...] | None = None
    roster_done: bool = False
    orders: Orders | None = None
    wake: tuple[str, ...] = ()  # the squares of the minions to wake
    comment: str = ""

    def __post_init__(self) -> None:
        try:
            if self.setup:
                setup_from(self.setup)
        except Refusal as refusal:  # So a citadel that the editor could not open counts as a damaged file.
            raise ValueError(refusal.code) from None


class DraftFile:
    """The draft of the turn that follows the hash `after`, or with no game, Evil's unsigned invitation."""

    def __init__(self, profile: Profile, game_id: str = "", after: str = "") -> None:
        self._profile = profile
        self._folder = profile.folder(game_id) if game_id else None
        self._path = self._folder.draft_path if self._folder else profile.home / File.INVITATION
        self._after = after
        self.draft = self._read()

    def change(self, **changes: object) -> None:
        """Refuses if the game has moved on, so that a window left on an earlier turn cannot touch a later draft."""
        changed = msgspec.structs.replace(self.draft, **changes)
        if changed == self.draft:
            return
        with self._profile.locked():
            if self._folder and self._folder.game().hashes[-1] != self._after:
                raise Refusal("game-moved-on", "This game has moved on, perhaps in another window. Open it again.")
            write_record(self._path, msgspec.structs.replace(self._read(), **changes))
        self.draft = changed

    def discard(self) -> None:
        self.draft = Draft(self._after)
        with suppress(OSError):
            self._path.unlink()

    def _read(self) -> Draft:
        stored = read_record(self._path, Draft)
        return stored if stored and stored.after == self._after else Draft(self._after)
