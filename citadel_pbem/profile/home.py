"""A profile: the folder with one player's secret, settings and games."""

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
from .disk import make_folder, read_record, trouble, write_record
from .files import FORMAT, GAMES, PRACTICE, File
from .folder import GameFolder, stamp_of
from .places import default_home

T = TypeVar("T")

_GAME_ID = re.compile("[0-9a-f]{64}")


class _Format(msgspec.Struct):
    format: str = FORMAT
    version: int = 1


class _SecretFile(msgspec.Struct):
    secret: Hex32
    key: Hex32  # shows whether the secret is still whole


class Settings(msgspec.Struct, frozen=True):
    name: str = ""
    email: str = ""
    send_by: str = ""
    save_folder: str = ""
    app_link: str = ""  # where an invited friend can get the program
    backup_offered: bool = False
    restored_at: str = ""
    computer: str = ""  # the one on which this profile last signed, or made its secret
    moved_at: str = ""  # when it first signed there, if it had been on another
    playback: bool = True  # play each new turn on the board
    text_size: int = 100  # per cent
    watch_mail: bool = False  # while the window is open
    watch_downloads: bool = False


def _folder_named(home: str | Path | None) -> Path:
    return Path(os.path.abspath(os.path.expanduser(home or default_home())))


def copy_in(home: str | Path | None, game_id: str) -> Sequence[SignedTurn]:
    """A profile's copy of a game, or no turns. Nothing is made or written, even if there is no profile."""
    try:
        return GameFolder(_folder_named(home) / GAMES / game_id, nullcontext).game().turns
    except Refusal:
        return ()


class Profile:
    def __init__(self, home: str | Path | None = None) -> None:
        self.home = _folder_named(home)
        self._locks = {
            name: (threading.RLock(), filelock.FileLock(self.home / name, mode=0o600))
            for name in (File.LOCK, File.MAIL_LOCK)
        }

    @classmethod
    def open(cls, home: str | Path | None = None) -> Self:
        """Opens the profile in that folder, and makes it if there is none. Raises Newer if a later release made it."""
        profile = cls(home)
        if not profile.has(File.FORMAT):
            make_folder(profile.home)
            with suppress(OSError):
                if not os.listdir(profile.home):
                    profile.home.chmod(0o700)
            profile.write(File.FORMAT, _Format())
        elif (profile.read(File.FORMAT, _Format) or _Format()).version > 1:
            raise Newer("This profile")
        return profile

    @contextmanager
    def locked(self, name: File = File.LOCK, wait: float = 30) -> Iterator[None]:
        """Waits for our own threads, and `wait` seconds for other processes. A kill frees the lock."""
        thread_lock, file_lock = self._locks[name]
        with thread_lock:
            try:
                file_lock.acquire(wait)
            except filelock.Timeout:
                raise Refusal("busy", "Another copy of the program is busy here. Try again in a moment.") from None
            except OSError as error:
                raise trouble("write", self.home, error) from None
            try:
                yield
            finally:
                file_lock.release()

    def has(self, file: File) -> bool:
        return os.path.exists(self.home / file)

    def read(self, file: File, shape: type[T]) -> T | None:
        """What the file holds, or None if it is missing or corrupt."""
        return read_record(self.home / file, shape)

    def write(self, file: File, record: object) -> None:
        write_record(self.home / file, record)

    # Settings

    def settings(self) -> Settings:
        return self.read(File.SETTINGS, Settings) or Settings()

    def change_settings(self, **changes: Any) -> None:
        with self.locked():
            self.write(File.SETTINGS, msgspec.structs.replace(self.settings(), **changes))

    def has_moved(self) -> bool:
        """Whether this profile came from another computer, and has signed nothing on this one."""
        if computer := self.settings().computer:
            return not is_this_computer(computer)
        # Releases 1 and 2 noted the computer only with each game.
        signed = filter(None, (self.folder(game_id).last_signed() for game_id in self.game_ids()))
        return any(not is_this_computer(it.computer) for it in signed)

    def note_computer(self) -> None:
        """From now on this is the profile's computer."""
        if self.has_moved():
            self.change_settings(computer=this_computer(), moved_at=now())
        elif not self.settings().computer:
            self.change_settings(computer=this_computer())

    # The secret

    def secret(self) -> PlayerSecret | None:
        """There is none until it is needed, so that a new profile can take a restored one."""
        if not self.has(File.SECRET):
            return None
        if stored := self.read(File.SECRET, _SecretFile):
            secret = PlayerSecret(bytes.fromhex(stored.secret))
            if secret.key == stored.key:
                return secret
        raise Refusal("secret-damaged", f"Your secret in {self.home} cannot be read. Restore your backup.")

    def secret_to_sign(self) -> PlayerSecret:
        with self.locked():
            secret = self.secret()
            if secret is None:
                if self.has_signed():
                    raise Refusal(
                        "secret-missing",
                        f"Your secret is missing from {self.home}. Restore your backup, or use a new profile.",
                    )
                secret = PlayerSecret(os.urandom(32))
                self.adopt(secret)
            return secret

    def has_signed(self) -> bool:
        return any(self.folder(game_id).has_signed() for game_id in self.game_ids())

    def adopt(self, secret: PlayerSecret, set_unused_aside: bool = False, restored_at: str = "") -> None:
        """Never overwrites another secret. A damaged one is kept under another name."""
        path = self.home / File.SECRET
        with self.locked():
            try:
                own = self.secret()
            except Refusal:
                own = None
            if own and own.key == secret.key:
                return
            if own and (self.has_signed() or not set_unused_aside):
                raise Refusal(
                    "other-secret",
                    "This profile already has another secret, so nothing was changed. Restore into a new profile.",
                )
            if restored_at:  # First, since it guards what the secret may sign.
                self.change_settings(restored_at=restored_at)
            self.note_computer()
            try:
                path.rename(path.with_name(f"secret-old-{os.urandom(4).hex()}.json"))
            except FileNotFoundError:
                pass
            except OSError as error:
                raise trouble("write", path, error) from None
            write_record(path, _SecretFile(secret.raw.hex(), secret.key))

    # The games

    def folder(self, game_id: str) -> GameFolder:
        return GameFolder(self.home / GAMES / game_id, self.locked)

    def game_ids(self) -> list[str]:
        try:
            return sorted(filter(_GAME_ID.fullmatch, os.listdir(self.home / GAMES)))
        except FileNotFoundError:
            return []
        except OSError as error:
            raise trouble("read", self.home / GAMES, error) from None

    def stamp(self, game_id: str) -> int:
        return stamp_of(f"{self.home}/{GAMES}/{game_id}")  # Making a Path would take longer than the rest.

    def has_practised(self) -> bool:
        return (self.home / PRACTICE).is_dir()

    def practice_profiles(self) -> tuple["Profile", "Profile"]:
        """The player's and the computer's. They are made if need be."""
        return Profile.open(self.home / PRACTICE / "player"), Profile.open(self.home / PRACTICE / "computer")
