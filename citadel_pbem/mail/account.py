"""This module holds the optional mail account: its servers, and its password in the system's key store."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from ..errors import Refusal
from ..profile.files import File
from ..profile.home import Profile
from ..rules.words import quoted
from .address import checked_address
from .providers import PROVIDERS, SIGN_IN_WITHOUT_DOMAIN, Server, find_provider, provider_of

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_KEY_STORE_SERVICE = "citadel-pbem"


class Account(msgspec.Struct, frozen=True):
    """An `Account` is the player's address, with the servers that send and fetch its mail. It holds no password."""

    address: str
    smtp: Server
    imap: Server
    user: str = ""  # the name to sign in with, if the player gave one
    certificates: str = ""  # a file of more authorities to trust, for a server of one's own

    def sign_in_name(self, server: Server) -> str:
        """Returns the name to sign in to this server with: the one given, or else the address or its first part."""
        if self.user:
            return self.user
        if server.host in SIGN_IN_WITHOUT_DOMAIN:
            return self.address.partition("@")[0]
        return self.address

    def shares_password_with(self, other: "Account") -> bool:
        """Says whether both accounts have the same address and hosts, and so one entry in the key store."""
        return _key_store_entry(self) == _key_store_entry(other)


def refuses_password(refusal: Refusal) -> bool:
    """Says whether the same password would be refused again. Trying it again and again gets an account locked."""
    return refusal.code in ("wrong-password", "bad-password")


def make_account(address: str, smtp: str = "", imap: str = "", user: str = "", certificates: str = "") -> Account:
    """Makes an account from what the player typed, or raises `Refusal`.

    If both servers are left out, they come from the address's provider.
    """
    address = checked_address(address)
    if not address:
        raise Refusal("bad-address", "A mail account needs your email address.")
    if smtp and imap:
        smtp_server = _parse_server(smtp, usual_port=465, starttls_ports=(25, 587))
        imap_server = _parse_server(imap, usual_port=993, starttls_ports=(143,))
        return Account(address, smtp_server, imap_server, user, certificates)
    provider = find_provider(address)
    if provider is None or smtp or imap:
        raise Refusal("unknown-provider", "Give both servers, SMTP and IMAP. Your provider's help pages name them.")
    if not provider.smtp or not provider.imap:
        raise Refusal("oauth-only", provider.advice)
    return Account(address, provider.smtp, provider.imap, user, certificates)


def _parse_server(text: str, usual_port: int, starttls_ports: tuple[int, ...]) -> Server:
    """Reads HOST, HOST:PORT or HOST:PORT:SECURITY, or raises `Refusal`."""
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
    """Returns the profile's mail account, or None if it has none."""
    account = profile.read(File.ACCOUNT, Account)
    if account and provider_of(account.address) == "Yahoo Japan" and account.imap == PROVIDERS["Yahoo"].imap:
        return make_account(account.address, user=account.user)  # The first release took them for one company.
    return account


def store_account(profile: Profile, account: Account | None) -> None:
    """Stores the account, or removes it if given None. The old account's password goes, unless the new one uses it."""
    old = stored_account(profile)
    profile.write(File.ACCOUNT, account)
    if old and not (account and account.shares_password_with(old)):
        _delete_password(old)


def stored_password(account: Account) -> str | None:
    """Returns None if there is no key store, or it has no such password. Raises Refusal if it stays locked."""
    store = _key_store()
    try:
        return store.get_password(_KEY_STORE_SERVICE, _key_store_entry(account)) if store else None
    except Exception:  # Each key store has its own errors for a prompt that is cancelled or cannot be shown.
        message = "Your mail password is in the system's key store, which is locked. Unlock it, and check mail."
        raise Refusal("key-store-locked", message) from None


def store_password(account: Account, password: str) -> bool:
    """Puts the password in the key store, and says whether that worked."""
    with suppress(Exception):
        if store := _key_store():
            store.set_password(_KEY_STORE_SERVICE, _key_store_entry(account), password)
            return True
    return False


def _delete_password(account: Account) -> None:
    if store := _key_store():
        with suppress(Exception):
            store.delete_password(_KEY_STORE_SERVICE, _key_store_entry(account))


def _key_store_entry(account: Account) -> str:
    """Returns the name under which the account's password is kept.

    With the hosts in it, a password is never offered to a server that it was not meant for.
    """
    return f"{account.address} {account.smtp.host} {account.imap.host}"


def _key_store() -> "KeyringBackend | None":
    """Returns the system's key store, or None if there is no safe one."""
    import keyring

    with suppress(Exception):
        chosen = keyring.get_keyring()
        stores: list[KeyringBackend] = getattr(chosen, "backends", [chosen])  # It may be a chain of several.
        for store in stores:
            if store.priority >= 1:  # Those below are not recommended, and some of them write a plain file.
                return store
    return None
