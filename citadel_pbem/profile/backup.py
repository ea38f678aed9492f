"""A backup is the player's secret under a passphrase. With a game's emails, it restores that game."""

import os
import unicodedata
from typing import Annotated, Literal

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from ..chain.form import readable_json
from ..chain.keys import PlayerSecret, purpose_prefix
from ..chain.turns import Hex32, now
from ..errors import Damaged, Newer, Refusal
from ..rules.values import whole
from ..typed import typed_text
from .disk import names_in
from .profile import Profile
from .records import File
from .state import AFTER_A_RESTORE, Notice, NoticeKind

_VERSION = 1
_NONCE = bytes(12)  # Each backup has a fresh salt, and so a fresh key.
WHAT_A_BACKUP_DOES = (
    "One small file protects all your games, future ones too. With its passphrase and a game's emails, "
    "you can play on from any computer."
)


class _Header(msgspec.Struct):
    format: Literal["citadel-pbem-backup"]
    version: int


class _Backup(_Header):
    salt: Hex32
    sealed: Annotated[str, whole("([0-9a-f]{2})+")]


class _Contents(msgspec.Struct):
    secret: Hex32
    name: str
    email: str


def check_passphrase(passphrase: str) -> None:
    if len(unicodedata.normalize("NFKC", passphrase).strip()) < 10:
        raise Refusal(
            "no-passphrase",
            "A backup needs a passphrase of at least 10 characters, since whoever finds the file "
            "can try any number of guesses. Several unrelated words make a good one.",
        )


def make_backup(profile: Profile, passphrase: str) -> bytes:
    """It makes the secret if there is none yet."""
    check_passphrase(passphrase)
    settings = profile.settings()
    salt = os.urandom(32)
    secret = profile.secret() or profile.secret_to_sign()  # The first needs no lock, so a read-only profile will do.
    contents = msgspec.json.encode(_Contents(secret.raw.hex(), settings.name, settings.email))
    sealed = _cipher(passphrase, salt).encrypt(_NONCE, contents, purpose_prefix("backup"))
    return readable_json(_Backup("citadel-pbem-backup", _VERSION, salt.hex(), sealed.hex()))


def is_backup_of(secret: PlayerSecret | None, passphrase: str, data: bytes) -> bool:
    try:
        return secret is not None and _opened(data, passphrase).secret == secret.raw.hex()
    except Refusal:
        return False


def what_a_restore_sets_aside(profile: Profile) -> str:
    """What the player must be told before a restore with `set_unused_aside`, or "" if nothing is at stake."""
    if File.SECRET in names_in(profile.home) and not profile.has_signed():
        return "This profile's own secret has signed nothing. If the backup holds another, it is set aside."
    return ""


def restore(profile: Profile, data: bytes, passphrase: str, set_unused_aside: bool = False) -> PlayerSecret:
    contents = _opened(data, passphrase)
    secret = PlayerSecret(bytes.fromhex(contents.secret))
    profile.adopt(secret, set_unused_aside, now())
    settings = profile.settings()
    profile.change_settings(
        name=settings.name or contents.name,
        email=settings.email or contents.email,
        backup_offered=True,
        restored_at=now(),
    )
    if not profile.has_signed():  # Else only the secret was lost, and the games are here.
        profile.post(Notice(NoticeKind.RESTORED, f"A backup does not hold your games. {AFTER_A_RESTORE}"))
    return secret


def _cipher(passphrase: str, salt: bytes) -> ChaCha20Poly1305:
    # Keyboards differ in how they compose accents.
    normalized = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogatepass")
    return ChaCha20Poly1305(Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(normalized))


def _opened(data: bytes, passphrase: str) -> _Contents:
    text = typed_text(data, "a backup").replace("\N{NO-BREAK SPACE}", " ")
    try:
        if msgspec.json.decode(text, type=_Header).version > _VERSION:
            raise Newer("This backup")
        backup = msgspec.json.decode(text, type=_Backup)
    except (ValueError, msgspec.DecodeError, RecursionError):
        message = "That is not a whole Citadel backup. Choose the file that Backup wrote."
        raise Damaged("not-a-backup", message) from None
    try:
        cipher = _cipher(passphrase, bytes.fromhex(backup.salt))
        contents = cipher.decrypt(_NONCE, bytes.fromhex(backup.sealed), purpose_prefix("backup"))
        return msgspec.json.decode(contents, type=_Contents)
    except (InvalidTag, msgspec.DecodeError):
        message = "That passphrase does not open this backup. Try again, or try another copy."
        raise Refusal("wrong-passphrase", message) from None
