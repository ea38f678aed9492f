"""This module saves the player's secret under a passphrase, and brings it back."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..chain.keys import PlayerSecret
from ..errors import Refusal
from ..profile.backup import is_backup_of, make_backup, restore_backup
from ..profile.disk import names_in
from ..profile.files import File
from ..profile.home import Profile
from ..profile.saving import FileKind, check_outside, write_outside
from .noticeboard import post_restored

SET_SECRET_ASIDE = "set-secret-aside"  # the code that the player confirms
WHAT_A_BACKUP_DOES = (
    "One small file protects all your games, future ones too. With its passphrase and a game's emails, "
    "you can play on from any computer."
)


def back_up(profile: Profile, path: Path, passphrase: str) -> None:
    """Writes a backup of the profile to that path, and notes that the player need not be offered one again."""
    is_own = partial(is_backup_of, profile.secret(), passphrase)
    kind = FileKind("a backup of this profile's secret under this passphrase", is_own, private=True)
    check_outside(path, kind)  # before a secret is made, which would stand in the way of restoring that file
    write_outside(path, make_backup(profile, passphrase), kind)
    with suppress(Refusal):  # A profile that has turned read-only needs a backup most of all.
        profile.change_settings(backup_offered=True)


def what_a_restore_sets_aside(profile: Profile) -> str:
    """Returns what the player must be told before they confirm `SET_SECRET_ASIDE`, or "" if nothing is at stake."""
    if File.SECRET in names_in(profile.home) and not profile.has_signed():
        return "This profile's own secret has signed nothing. If the backup holds another, it is set aside."
    return ""


def restore(profile: Profile, data: bytes, passphrase: str, confirmed: Collection[str] = ()) -> PlayerSecret:
    """Restores a backup into the profile, and returns its secret.

    Another secret is set aside only if that is confirmed, and it has still signed nothing.
    """
    secret = restore_backup(profile, data, passphrase, set_unused_aside=SET_SECRET_ASIDE in confirmed)
    if not profile.has_signed():  # Else only the secret was lost, and the games are here.
        post_restored(profile)
    return secret
