"""A profile is the folder with one player's secret, settings and games."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import filelock
import msgspec

from ..chain.keys import PlayerSecret
from ..chain.turns import Hex32, SignedTurn, now
from ..errors import Newer, Refusal
from .computer import is_this_computer, this_computer
from .disk import disk_refusal, make_folder, names_in, read_if_there, write_file
from .files import GAMES, PRACTICE, PROFILE_FORMAT, File
from .folder import DAMAGED_COPY, GameFolder, stamp_of
from .places import default_home
from .records import decoded, read_cache, read_record, set_aside, write_record

T = TypeVar("T")

_VERSION = 1
_GAME_ID = re.compile("[0-9a-f]{64}")


class _FormatFile(msgspec.Struct):
    """A `_FormatFile` marks a folder as a profile, and gives the version of its format."""

    format: str = PROFILE_FORMAT
    version: int = _VERSION


class _SecretFile(msgspec.Struct):
    """A `_SecretFile` holds the player's secret, and the public key that follows from it."""

    secret: Hex32
    key: Hex32  # shows whether the secret is still whole


class Settings(msgspec.Struct, frozen=True):
    """`Settings` are the player's choices, and what the profile remembers apart from its games."""

    name: str = ""
    email: str = ""
    old_emails: tuple[str, ...] = ()  # A game in which one of these was signed tells the opponent the new one.
    send_by: str = ""
    app_link: str = ""  # where an invited friend can get the program
    backup_offered: bool = False
    restored_at: str = ""
    damaged_at: str = ""  # when the settings were found damaged, and any restore or move was forgotten with them
    computer: str = ""  # the one on which this profile last signed, or made its secret
    moved_at: str = ""  # when it first signed there, if it had been on another
    playback: bool = True  # play each new turn on the board
    text_size: int = 100  # per cent
    watch_mail: bool = False  # while the window is open
    watch_downloads: bool = False


def _absolute(folder: str | Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(folder)))


def stored_turns_of(home: str | Path | None, game_id: str) -> Sequence[SignedTurn]:
    """Returns the turns of a profile's copy of a game, or none if it is missing or damaged.

    It writes nothing, and makes no profile where there is none.
    """
    path = _absolute(home or default_home()) / GAMES / game_id
    try:
        return GameFolder(path, nullcontext).game_without_writing().turns
    except Refusal as refusal:
        if refusal.code != DAMAGED_COPY:
            raise
        return ()


class Profile:
    """A `Profile` reads, writes and locks one player's folder. Get one from `Profile.open`."""

    def __init__(self, home: str | Path) -> None:
        self.home = _absolute(home)
        self._locks = {
            name: (threading.RLock(), filelock.FileLock(self.home / name, mode=0o600))
            for name in (File.LOCK, File.MAIL_LOCK)
        }

    @classmethod
    def open(cls, home: str | Path | None = None) -> Self:
        """Opens the profile in that folder or the default one, and makes it if there is none.

        Raises Newer if a later release made it.
        """
        profile = cls(home or default_home())
        format_file = read_record(profile.home / File.FORMAT, _FormatFile, careful=_FormatFile())
        if format_file is None:
            make_folder(profile.home)
            with suppress(OSError):
                if not os.listdir(profile.home):  # A folder that already holds other files keeps its permissions.
                    profile.home.chmod(0o700)
            profile.write(File.FORMAT, _FormatFile())
        elif format_file.version > _VERSION:
            raise Newer("This profile")
        return profile

    @contextmanager
    def locked(self, name: File = File.LOCK, wait: float = 30) -> Iterator[None]:
        """Holds one of the profile's locks, which a thread may take again while it has it. A kill frees it.

        It waits for our own threads without limit, and `wait` seconds for other processes.
        """
        thread_lock, file_lock = self._locks[name]
        with thread_lock:
            try:
                file_lock.acquire(wait)
            except filelock.Timeout:
                raise Refusal("busy", "Another copy of the program is busy here. Try again in a moment.") from None
            except OSError as error:
                raise disk_refusal("write", self.home, error) from None
            try:
                yield
            finally:
                file_lock.release()

    def read(self, file: File, shape: type[T]) -> T | None:
        return read_record(self.home / file, shape)

    def read_cache(self, file: File, shape: type[T]) -> T | None:
        return read_cache(self.home / file, shape)

    def write(self, file: File, record: object) -> None:
        write_record(self.home / file, record)

    # Settings

    def settings(self) -> Settings:
        return read_record(self.home / File.SETTINGS, Settings, careful=Settings(damaged_at=now())) or Settings()

    def change_settings(self, **changes: Any) -> None:
        """Changes just those fields of the settings as they are on the disk."""
        with self.locked():
            before = self.settings()
            if before.email not in ("", changes.get("email", before.email)):
                changes["old_emails"] = (*before.old_emails, before.email)
            self.write(File.SETTINGS, msgspec.structs.replace(before, **changes))

    def has_moved(self) -> bool:
        """Returns whether this profile came from another computer, and has signed nothing on this one."""
        if computer := self.settings().computer:
            return not is_this_computer(computer)
        # Releases 1 and 2 noted the computer only with each game.
        for game_id in self.game_ids():
            signed = self.folder(game_id).last_signed()
            if signed and not is_this_computer(signed.computer):
                return True
        return False

    def note_computer(self) -> None:
        """Records this computer as the profile's own, and the time if the profile has come from another."""
        if self.has_moved():
            self.change_settings(computer=this_computer(), moved_at=now())
        elif not self.settings().computer:
            self.change_settings(computer=this_computer())

    # The secret

    def secret(self) -> PlayerSecret | None:
        """Returns the player's secret, or None if there is none. Raises Refusal if it is damaged.

        A secret is not made until it is needed, so that a new profile can take a restored one.
        """
        data = read_if_there(self.home / File.SECRET)
        if data is None:
            return None
        if digits := re.search(rb"[0-9a-f]{64}", data):  # The secret comes first, and may have outlasted the rest.
            secret = PlayerSecret(bytes.fromhex(digits[0].decode()))
            whole = _SecretFile(secret.raw.hex(), secret.key)
            if decoded(data, _SecretFile) == whole:
                return secret
            if secret.key.encode() in data or self._has_played_under(secret.key):
                with suppress(Refusal):  # A profile that cannot be mended can still be backed up.
                    set_aside(self.home, File.SECRET, data)
                    self.write(File.SECRET, whole)
                return secret
        raise Refusal("secret-damaged", f"Your secret in {self.home} cannot be read. Restore your backup.")

    def _has_played_under(self, key: str) -> bool:
        for game_id in self.game_ids():
            with suppress(Refusal):
                if self.folder(game_id).game().side_of(key):
                    return True
        return False

    def secret_to_sign(self) -> PlayerSecret:
        """Returns the player's secret, and makes it if there has never been one. Raises Refusal if it is lost."""
        with self.locked():
            secret = self.secret()
            if secret is not None:
                return secret
            if self.has_had_a_secret():
                raise Refusal(
                    "secret-missing",
                    f"Your secret is missing from {self.home}. Restore your backup, or use a new profile.",
                )
            secret = PlayerSecret(os.urandom(32))
            self.adopt(secret)
            return secret

    def has_signed(self) -> bool:
        """Returns whether this profile has signed a turn of any game."""
        return any(self.folder(game_id).has_signed() for game_id in self.game_ids())

    def has_had_a_secret(self) -> bool:
        """Returns whether games may depend on a secret that this profile has had, so that no other will do."""
        return bool(self.settings().restored_at) or self.has_signed()

    def adopt(self, secret: PlayerSecret, set_unused_aside: bool = False, restored_at: str = "") -> None:
        """Makes this the profile's secret, and never overwrites another.

        A damaged secret is kept under another name. With `set_unused_aside`, so is one that has signed nothing.
        Raises Refusal if the profile has any other.
        """
        with self.locked():
            try:
                current = self.secret()
            except Refusal as refusal:
                if refusal.code != "secret-damaged":
                    raise
                current = None
            if current and current.key == secret.key:
                return
            if current and (self.has_signed() or not set_unused_aside):
                raise Refusal(
                    "other-secret",
                    "This profile already has another secret, so nothing was changed. Restore into a new profile.",
                )
            if restored_at:  # This is written first, since it guards what the secret may sign.
                self.change_settings(restored_at=restored_at)
            self.note_computer()
            if old := read_if_there(self.home / File.SECRET):
                write_file(self.home / f"secret-old-{os.urandom(4).hex()}.json", old)
            self.write(File.SECRET, _SecretFile(secret.raw.hex(), secret.key))

    # The games

    def folder(self, game_id: str) -> GameFolder:
        """Returns the folder of that game, which need not exist yet."""
        return GameFolder(self.home / GAMES / game_id, self.locked)

    def game_ids(self) -> list[str]:
        return list(filter(_GAME_ID.fullmatch, names_in(self.home / GAMES)))

    def stamp(self, game_id: str) -> int:
        """Returns a number that changes whenever that game does, or 0 if that is not sure yet."""
        return stamp_of(f"{self.home}/{GAMES}/{game_id}")  # Making a Path would take longer than the rest.

    def has_practised(self) -> bool:
        return (self.home / PRACTICE).is_dir()

    def open_practice_profiles(self) -> tuple["Profile", "Profile"]:
        """Returns the player's and the computer's profiles for practice, and makes them if need be."""
        player = Profile.open(self.home / PRACTICE / "player")
        computer = Profile.open(self.home / PRACTICE / "computer")
        return player, computer
