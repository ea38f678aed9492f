"""The optional mail account: its servers, and its password in the system's key store."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from ..errors import Refusal
from ..profile.files import File
from ..profile.home import Profile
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
    user: str = ""
    certificates: str = ""  # a file of more authorities to trust, for a server of one's own

    def login(self, server: Server) -> str:
        if not self.user and server.host in SIGN_IN_WITHOUT_DOMAIN:
            return self.address.partition("@")[0]
        return self.user or self.address

    def shares_password_with(self, other: "Account") -> bool:
        return _entry(self) == _entry(other)


def refuses_password(refusal: Refusal) -> bool:
    """Whether the same password would be refused again. Trying it again and again gets an account locked."""
    return refusal.code in ("wrong-password", "bad-password")


def make_account(address: str, smtp: str = "", imap: str = "", user: str = "", certificates: str = "") -> Account:
    """Servers that are left out come from the address's provider."""
    address = checked_address(address)
    if not address:
        raise Refusal("bad-address", "A mail account needs your email address.")
    if smtp and imap:
        return Account(address, _server(smtp, 465, (25, 587)), _server(imap, 993, (143,)), user, certificates)
    provider = PROVIDERS.get(provider_of(address) or "")
    if provider is None or smtp or imap:
        raise Refusal("unknown-provider", "Give both servers, SMTP and IMAP. Your provider's help pages name them.")
    if not provider.smtp or not provider.imap:
        raise Refusal("oauth-only", provider.advice)
    return Account(address, provider.smtp, provider.imap, user, certificates)


def _server(text: str, usual_port: int, starttls_ports: tuple[int, ...]) -> Server:
    host, port, security = (*text.strip().split(":", 2), "", "")[:3]
    try:
        number = int(port or usual_port)
        security = security or ("starttls" if number in starttls_ports else "tls")
        if host.encode("idna") and host.isprintable():
            return msgspec.convert({"host": host, "port": number, "security": security}, Server)
    except (ValueError, msgspec.ValidationError):
        pass
    raise Refusal("bad-server", f"{quoted(text)} is not a server. Write HOST, HOST:PORT or HOST:PORT:starttls.")


def stored_account(profile: Profile) -> Account | None:
    account = profile.read(File.ACCOUNT, Account)
    if account and provider_of(account.address) == "Yahoo Japan" and account.imap == PROVIDERS["Yahoo"].imap:
        return make_account(account.address, user=account.user)  # The first release took them for one company.
    return account


def store_account(profile: Profile, account: Account | None) -> None:
    old = stored_account(profile)
    profile.write(File.ACCOUNT, account)
    if old and not (account and account.shares_password_with(old)) and (store := _key_store()):
        with suppress(Exception):
            store.delete_password(_SERVICE, _entry(old))


# Key stores fail in their own ways: locked, cancelled, or with no session bus. Each means "ask the player".
def stored_password(account: Account) -> str | None:
    with suppress(Exception):
        if store := _key_store():
            return store.get_password(_SERVICE, _entry(account))
    return None


def store_password(account: Account, password: str) -> bool:
    with suppress(Exception):
        if store := _key_store():
            store.set_password(_SERVICE, _entry(account), password)
            return True
    return False


def _entry(account: Account) -> str:
    """With the hosts in it, a password is never offered to a server that it was not meant for."""
    return f"{account.address} {account.smtp.host} {account.imap.host}"


def _key_store() -> "KeyringBackend | None":
    """Stores with a priority below 1 are not recommended, and some of them write a plain file."""
    import keyring

    with suppress(Exception):
        chosen = keyring.get_keyring()
        return next((store for store in getattr(chosen, "backends", [chosen]) if store.priority >= 1), None)
    return None
