"""A backup is the player's secret under a passphrase. With a game's emails, it restores that game."""

import os
import unicodedata
from typing import Annotated, Literal

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from ..chain.keys import PlayerSecret, purpose_prefix
from ..chain.turns import Hex32, now
from ..chain.writing import readable_json
from ..errors import Damaged, Newer, Refusal
from ..rules.values import whole
from ..typed import typed_text
from .home import Profile

_VERSION = 1
_SHORTEST_PASSPHRASE = 10
_NONCE = bytes(12)  # Each backup has a fresh salt, and so a fresh key.


class _Header(msgspec.Struct):
    """A `_Header` is the part of a backup that every version has."""

    format: Literal["citadel-pbem-backup"]
    version: int


class _Backup(_Header):
    """A `_Backup` is a whole backup file. `sealed` is its encrypted `_Contents`, in hex."""

    salt: Hex32
    sealed: Annotated[str, whole("([0-9a-f]{2})+")]


class _Contents(msgspec.Struct):
    """The `_Contents` of a backup are what its passphrase protects."""

    secret: Hex32
    name: str
    email: str


def _cipher(passphrase: str, salt: bytes) -> ChaCha20Poly1305:
    """Returns the cipher whose key follows from the passphrase and the salt."""
    # Keyboards differ in how they compose accents.
    normalized = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogatepass")
    key = Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(normalized)
    return ChaCha20Poly1305(key)


def check_passphrase(passphrase: str) -> None:
    if len(unicodedata.normalize("NFKC", passphrase).strip()) < _SHORTEST_PASSPHRASE:
        raise Refusal(
            "no-passphrase",
            f"A backup needs a passphrase of at least {_SHORTEST_PASSPHRASE} characters, since whoever finds the file "
            "can try any number of guesses. Several unrelated words make a good one.",
        )


def is_backup_of(secret: PlayerSecret | None, passphrase: str, data: bytes) -> bool:
    try:
        return secret is not None and _decrypt(_read_backup(data), passphrase).secret == secret.raw.hex()
    except Refusal:
        return False


def make_backup(profile: Profile, passphrase: str) -> bytes:
    """Returns a backup file of the profile's secret, name and address. It makes the secret if there is none yet."""
    check_passphrase(passphrase)
    settings = profile.settings()
    salt = os.urandom(32)
    # `secret` needs no lock, and so works on a read-only profile.
    secret = profile.secret() or profile.secret_to_sign()
    contents = msgspec.json.encode(_Contents(secret.raw.hex(), settings.name, settings.email))
    sealed = _cipher(passphrase, salt).encrypt(_NONCE, contents, purpose_prefix("backup"))
    return readable_json(_Backup("citadel-pbem-backup", _VERSION, salt.hex(), sealed.hex()))


def restore_backup(profile: Profile, data: bytes, passphrase: str, set_unused_aside: bool = False) -> PlayerSecret:
    """Makes the backup's secret the profile's, and returns it. The profile keeps any name and address that it has.

    Raises Refusal if the profile has another secret, unless that has signed nothing and `set_unused_aside` is true.
    """
    contents = _decrypt(_read_backup(data), passphrase)
    secret = PlayerSecret(bytes.fromhex(contents.secret))
    profile.adopt(secret, set_unused_aside, now())
    settings = profile.settings()
    profile.change_settings(
        name=settings.name or contents.name,
        email=settings.email or contents.email,
        backup_offered=True,
        restored_at=now(),
    )
    return secret


def _read_backup(data: bytes) -> _Backup:
    """Parses a backup file. Raises Damaged if it is not one, and Newer if a later release made it."""
    text = typed_text(data, "a backup").replace("\N{NO-BREAK SPACE}", " ")
    try:
        if msgspec.json.decode(text, type=_Header).version > _VERSION:
            raise Newer("This backup")
        return msgspec.json.decode(text, type=_Backup)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Damaged(
            "not-a-backup", "That is not a whole Citadel backup. Choose the file that Backup wrote."
        ) from None


def _decrypt(backup: _Backup, passphrase: str) -> _Contents:
    try:
        cipher = _cipher(passphrase, bytes.fromhex(backup.salt))
        decrypted = cipher.decrypt(_NONCE, bytes.fromhex(backup.sealed), purpose_prefix("backup"))
        return msgspec.json.decode(decrypted, type=_Contents)
    except (InvalidTag, msgspec.DecodeError):
        raise Refusal(
            "wrong-passphrase", "That passphrase does not open this backup. Try again, or try another copy."
        ) from None
