"""A profile is the folder with one player's secret, settings, games and notices."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import filelock
import msgspec
from msgspec.structs import replace

from ..chain.keys import PlayerSecret
from ..chain.turns import Hex32, SignedTurn, now
from ..errors import Newer, Refusal
from .computer import default_home, this_computer
from .disk import disk_refusal, make_folder, names_in, read_if_there, write_file
from .game_folder import DAMAGED_COPY, GameFolder
from .records import SET_ASIDE, File, read_cache, read_record, set_aside, write_record
from .state import Notice, notices_lost
from .upgrade import has_scattered_notices

T = TypeVar("T")
MOST_STRANGERS_NOTICES = 50  # Anyone can write to an inbox.


class _FormatFile(msgspec.Struct):
    format: str
    version: int


_FORMAT = _FormatFile("citadel-pbem-profile", 1)


class _SecretFile(msgspec.Struct):
    secret: Hex32
    key: Hex32  # shows whether the secret is still whole


class Settings(msgspec.Struct, frozen=True):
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


class Profile:
    """Making one touches no file. `open` does."""

    def __init__(self, home: str | Path | None) -> None:
        self.home = Path(os.path.abspath(os.path.expanduser(home or default_home())))
        self._is_upgraded = False
        self._locks = {
            name: (threading.RLock(), filelock.FileLock(self.home / name, mode=0o600))
            for name in (File.LOCK, File.MAIL_LOCK)
        }

    @classmethod
    def open(cls, home: str | Path | None = None) -> Self:
        """Makes the profile if there is none. Raises Newer if a later release made it."""
        profile = cls(home)
        format_file = read_record(profile.home / File.FORMAT, _FormatFile, careful=_FORMAT)
        if format_file is None:
            make_folder(profile.home)
            with suppress(OSError):
                if not os.listdir(profile.home):  # A folder that already holds other files keeps its permissions.
                    profile.home.chmod(0o700)
            profile.write(File.FORMAT, _FORMAT)
        elif format_file.version > _FORMAT.version:
            raise Newer("This profile")
        return profile

    @contextmanager
    def locked(self, name: File = File.LOCK, wait: float = 30) -> Iterator[None]:
        """A thread may take a lock again, and a kill frees it. `wait` is the seconds to wait for other processes."""
        thread_lock, file_lock = self._locks[name]
        with thread_lock:
            try:
                file_lock.acquire(wait)
            except filelock.Timeout:
                raise Refusal("busy", "Another copy of the program is busy here. Try again in a moment.") from None
            except OSError as error:
                raise disk_refusal("write", self.home, error) from None
            try:
                if name is File.LOCK and not self._is_upgraded:
                    if has_scattered_notices(self.home):
                        self.write(File.NOTICES, self.notices())
                    self._is_upgraded = True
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
        with self.locked():
            before = self.settings()
            if before.email not in ("", changes.get("email", before.email)):
                changes["old_emails"] = (*before.old_emails, before.email)
            self.write(File.SETTINGS, replace(before, **changes))

    def has_moved(self) -> bool:
        """Whether this profile came from another computer, and has signed nothing on this one."""
        if computer := self.settings().computer:
            return computer != this_computer()
        last_turns = (self.folder(game_id).last_signed() for game_id in self.game_ids())
        return any(signed and signed.computer != this_computer() for signed in last_turns)

    def note_computer(self) -> None:
        if self.has_moved():
            self.change_settings(computer=this_computer(), moved_at=now())
        elif not self.settings().computer:
            self.change_settings(computer=this_computer())

    # The secret

    def secret(self) -> PlayerSecret | None:
        """None is made until it is needed, so that a new profile can take a restored one."""
        data = read_if_there(self.home / File.SECRET)
        if data is None:
            return None
        if digits := re.search(rb"[0-9a-f]{64}", data):  # The secret comes first, and may have outlasted the rest.
            secret = PlayerSecret(bytes.fromhex(digits[0].decode()))
            whole = _SecretFile(secret.raw.hex(), secret.key)
            with suppress(ValueError, RecursionError, msgspec.DecodeError):
                if msgspec.json.decode(data, type=_SecretFile) == whole:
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
        with self.locked():
            if secret := self.secret():
                return secret
            if self.has_had_a_secret():
                message = f"Your secret is missing from {self.home}. Restore your backup, or use a new profile."
                raise Refusal("secret-missing", message)
            secret = PlayerSecret(os.urandom(32))
            self.adopt(secret)
            return secret

    def has_signed(self) -> bool:
        return any(self.folder(game_id).has_signed() for game_id in self.game_ids())

    def has_had_a_secret(self) -> bool:
        return bool(self.settings().restored_at) or self.has_signed()

    def adopt(self, secret: PlayerSecret, set_unused_aside: bool = False, restored_at: str = "") -> None:
        """Never overwrites another secret. A damaged one is kept under another name, as one that is unused may be."""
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
                message = "This profile already has another secret, so nothing was changed. Restore into a new profile."
                raise Refusal("other-secret", message)
            if restored_at:  # This is written first, since it guards what the secret may sign.
                self.change_settings(restored_at=restored_at)
            self.note_computer()
            if old := read_if_there(self.home / File.SECRET):
                write_file(self.home / f"secret-old-{os.urandom(4).hex()}.json", old)
            self.write(File.SECRET, _SecretFile(secret.raw.hex(), secret.key))

    # The games

    def folder(self, game_id: str) -> GameFolder:
        return GameFolder(self.home / "games" / game_id, self.locked)

    def game_ids(self) -> list[str]:
        return list(filter(re.compile("[0-9a-f]{64}").fullmatch, names_in(self.home / "games")))

    def turns_of(self, game_id: str) -> Sequence[SignedTurn]:
        """Empty if the copy is missing or damaged. It writes nothing."""
        try:
            return self.folder(game_id).game(read_only=True).turns
        except Refusal as refusal:
            if refusal.code != DAMAGED_COPY:
                raise
            return ()

    def stamp(self, game_id: str) -> int:
        """A number that changes whenever that game does, or 0 if that is not sure yet."""
        folder = f"{self.home}/games/{game_id}"  # Making a Path would take longer than the rest.
        with suppress(OSError):
            changed = os.stat(folder).st_mtime_ns
            # A FAT drive's clock ticks every two seconds, so a folder that has just changed could change again unseen.
            if abs(time.time_ns() - changed) >= 2 * 10**9:
                return hash((changed, _file_stamps(folder)))
        return 0

    def practice_home(self, who: Literal["player", "computer"]) -> Path:
        return self.home / "practice" / who

    # Notices

    def notices(self) -> list[Notice]:
        careful = [notices_lost(game_id) for game_id in self.game_ids()]
        return read_record(self.home / File.NOTICES, list[Notice], careful) or []

    def post(self, new: Notice) -> None:
        """It takes the place of the game's notice of that kind. Of too many about games not held, the oldest go."""

        def is_replaced(old: Notice) -> bool:
            if not new.game and new.is_about_a_turn:  # Nothing tells whether the two are about one game.
                return old.text == new.text
            return old.kind == new.kind and (old.game == new.game or old.is_about(new.game))

        with self.locked():
            notices = [*(old for old in self.notices() if not is_replaced(old)), new]
            dropped = self.about_games_not_held(notices)[:-MOST_STRANGERS_NOTICES]
            self.change_notices(lambda _: [notice for notice in notices if notice not in dropped])

    def about_games_not_held(self, notices: list[Notice]) -> list[Notice]:
        """Those from friends come last."""
        held = {start for game_id in self.game_ids() for start in (game_id, game_id[:8])}
        found = [notice for notice in notices if notice.is_about_a_turn and notice.game not in held]
        return sorted(found, key=lambda notice: notice.from_friend)

    def drop_notices(self, is_dropped: Callable[[Notice], bool]) -> None:
        self.change_notices(lambda notices: [notice for notice in notices if not is_dropped(notice)])

    def dismiss_notices(self, is_meant: Callable[[Notice], bool]) -> None:
        self.change_notices(lambda notices: [replace(it, dismissed=True) if is_meant(it) else it for it in notices])

    def change_notices(self, change: Callable[[list[Notice]], list[Notice]]) -> None:
        with self.locked():
            before = self.notices()
            after = change(before)
            if after != before:
                self.write(File.NOTICES, after)


def _file_stamps(folder: str) -> tuple[object, ...]:
    with os.scandir(folder) as entries:
        return tuple(
            _file_stamps(entry.path) if entry.is_dir() else (entry.stat().st_mtime_ns, entry.stat().st_size)
            for entry in entries
        )


def is_part_of_a_profile(path: Path) -> bool:
    path = Path(os.path.realpath(path))
    # Some systems take a name in capitals for the same file.
    homes = [folder.parent for folder in path.parents if folder.name.lower() in ("games", "practice", SET_ASIDE)]
    if path.name.lower() in list(File):
        homes.append(path.parent)
    for home in homes:  # Other programs have a profile.json too. Ours names our format, or has a secret beside it.
        marked = read_cache(home / File.FORMAT, _FormatFile)
        if marked and marked.format == _FORMAT.format:
            return True
        if os.path.exists(home / File.FORMAT) and os.path.exists(home / File.SECRET):
            return True
    return False
