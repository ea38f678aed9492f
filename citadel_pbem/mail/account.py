"""The optional mail account: its servers, and its password in the system's key store."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from ..errors import Refusal
from ..profile.profile import Profile
from ..profile.records import File
from ..profile.state import Notice, NoticeKind
from ..rules.words import quoted
from .address import checked_address
from .providers import PROVIDERS, SIGN_IN_WITHOUT_DOMAIN, Server, provider_of

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "citadel-pbem"


class Account(msgspec.Struct, frozen=True):
    address: str
    smtp: Server
    imap: Server
    user: str = ""  # the name to sign in with, if the player gave one
    certificates: str = ""  # a file of more authorities to trust, for a server of one's own

    def sign_in_name(self, server: Server) -> str:
        if self.user:
            return self.user
        return self.address.partition("@")[0] if server.host in SIGN_IN_WITHOUT_DOMAIN else self.address

    @property
    def password_name(self) -> str:
        """With the hosts in it, a password is never offered to a server that it was not meant for."""
        return f"{self.address} {self.smtp.host} {self.imap.host}"


def refuses_password(refusal: Refusal) -> bool:
    """Whether the same password would be refused again. Trying it again and again gets an account locked."""
    return refusal.code in ("wrong-password", "bad-password")


def make_account(address: str, smtp: str = "", imap: str = "", user: str = "", certificates: str = "") -> Account:
    """From what the player typed. If both servers are left out, they come from the address's provider."""
    address = checked_address(address)
    if not address:
        raise Refusal("bad-address", "A mail account needs your email address.")
    if smtp and imap:
        smtp_server = _parse_server(smtp, usual_port=465, starttls_ports=(25, 587))
        imap_server = _parse_server(imap, usual_port=993, starttls_ports=(143,))
        return Account(address, smtp_server, imap_server, user, certificates)
    provider = PROVIDERS.get(provider_of(address))
    if provider is None or smtp or imap:
        raise Refusal("unknown-provider", "Give both servers, SMTP and IMAP. Your provider's help pages name them.")
    if not provider.smtp or not provider.imap:
        raise Refusal("oauth-only", provider.advice)
    return Account(address, provider.smtp, provider.imap, user, certificates)


def _parse_server(text: str, usual_port: int, starttls_ports: tuple[int, ...]) -> Server:
    host, _, after_host = text.strip().partition(":")
    typed_port, _, security = after_host.partition(":")
    with suppress(ValueError, msgspec.ValidationError):
        port = int(typed_port or usual_port)
        if not security:
            security = "starttls" if port in starttls_ports else "tls"
        if host.encode("idna") and host.isprintable():  # The encoding fails for a name that cannot be looked up.
            return msgspec.convert({"host": host, "port": port, "security": security}, Server)
    raise Refusal("bad-server", f"{quoted(text)} is not a server. Write HOST, HOST:PORT or HOST:PORT:starttls.")


def stored_account(profile: Profile) -> Account | None:
    return profile.read(File.ACCOUNT, Account)


def save_account(profile: Profile, account: Account | None, password: str) -> bool:
    """None removes the account. Returns False if there is a password, and no key store to keep it."""
    with profile.locked():
        old = stored_account(profile)
        profile.write(File.ACCOUNT, account)
        if old and not (account and account.password_name == old.password_name) and (store := _key_store()):
            with suppress(Exception):
                store.delete_password(_SERVICE, old.password_name)
        note_mail_trouble(profile, None)  # That was with the account as it was.
    if not (account and password):
        return True
    if store := _key_store():
        with suppress(Exception):
            store.set_password(_SERVICE, account.password_name, password)
            return True
    return False


def note_mail_trouble(profile: Profile, trouble: Refusal | None) -> None:
    if trouble:
        text = f"There is trouble with your mail account. {trouble.message}"
        profile.post(Notice(NoticeKind.MAIL_ACCOUNT, text, may_dismiss=not refuses_password(trouble)))
    else:
        profile.drop_notices(lambda notice: notice.kind == NoticeKind.MAIL_ACCOUNT)


def stored_password(account: Account) -> str | None:
    store = _key_store()
    try:
        return store.get_password(_SERVICE, account.password_name) if store else None
    except Exception:  # Each key store has its own errors for a prompt that is cancelled or cannot be shown.
        message = "Your mail password is in the system's key store, which is locked. Unlock it, and check mail."
        raise Refusal("key-store-locked", message) from None


def _key_store() -> "KeyringBackend | None":
    import keyring

    with suppress(Exception):
        chosen = keyring.get_keyring()
        stores: list[KeyringBackend] = getattr(chosen, "backends", [chosen])  # It may be a chain of several.
        for store in stores:
            if store.priority >= 1:  # Those below are not recommended, and some of them write a plain file.
                return store
    return None
