"""A turn that is not signed yet. It is saved at every change, and holds no salt."""

from contextlib import suppress

import msgspec

from ..errors import Refusal
from ..input_files.files import SetupFile
from ..rules.orders import Orders
from ..rules.terms import Terms
from ..rules.units import Hero
from .disk import read_record, write_record
from .files import File
from .home import Profile


class Draft(msgspec.Struct, frozen=True, omit_defaults=True):
    after: str = ""  # hash of the turn that it answers
    terms: Terms | None = None  # of an invitation
    address: str = ""  # likewise
    invited_friend: str = ""  # likewise: their name, if they have played before
    rematch_of: str = ""  # likewise: the id of the game before
    setup: SetupFile | None = None
    heroes: tuple[Hero, ...] | None = None
    roster_done: bool = False
    orders: Orders | None = None
    wake: tuple[str, ...] = ()
    comment: str = ""


class DraftFile:
    """The draft of the turn that follows the hash `after`. With no game, it holds Evil's invitation."""

    def __init__(self, profile: Profile, game_id: str = "", after: str = "") -> None:
        self._profile = profile
        self._folder = profile.folder(game_id) if game_id else None
        self._path = self._folder.draft_path if self._folder else profile.home / File.INVITATION
        self._after = after
        self.draft = self._on_disk()

    def change(self, **changes: object) -> None:
        """Changes just those parts. A window that was left on an earlier turn cannot touch a later one's draft."""
        changed = msgspec.structs.replace(self.draft, **changes)
        if changed == self.draft:
            return
        with self._profile.locked():
            if self._folder and self._folder.game().hashes[-1] != self._after:
                raise Refusal("game-moved-on", "This game has moved on, perhaps in another window. Open it again.")
            write_record(self._path, msgspec.structs.replace(self._on_disk(), **changes))
        self.draft = changed

    def discard(self) -> None:
        self.draft = Draft(self._after)
        with suppress(OSError):
            self._path.unlink()

    def _on_disk(self) -> Draft:
        stored = read_record(self._path, Draft)
        return stored if stored and stored.after == self._after else Draft(self._after)
