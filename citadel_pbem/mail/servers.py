"""Signing in to the SMTP and IMAP servers, always over TLS with the certificate checked, and sending emails.

Every trouble comes out as a `Refusal` that says what to do. An SMTP code under 500 refuses only for now.
"""

import base64
import imaplib
import re
import smtplib
import socket
import ssl
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from email.message import EmailMessage
from email.utils import quote
from typing import Any

import certifi
from imapclient import SEEN, IMAPClient
from imapclient.exceptions import CapabilityError, LoginError
from imapclient.imapclient import SENT

from .. import __version__
from ..errors import Refusal
from ..rules.words import plain, quoted
from .account import Account
from .providers import PROVIDERS, Server, provider_of

PATIENCE = 30  # seconds of silence from a server
_OUR_HOST_NAME = "[127.0.0.1]"  # for the SMTP greeting. Looking up the real one can hang, and it is nobody's business.

# IMAP has no codes, so these go by the server's words.
_BUSY = re.compile(r"(?i)\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|too many (simultaneous )?connections|try again later")
_NOT_THE_PASSWORD = re.compile(r"(?i)\[(ALERT|CONTACTADMIN|EXPIRED|PRIVACYREQUIRED|AUTHORIZATIONFAILED|WEBALERT)")
_IMAP_IS_OFF = re.compile(r"(?i)\benable IMAP|\bIMAP\b.*\b(disabled|not enabled|turned off)")


def try_account(account: Account, password: str) -> None:
    with _open_smtp(account, password), open_inbox(account, password):
        pass


class Sender(ExitStack):
    """Sends any number of emails on one sign-in, which is made when the first is ready to go."""

    def __init__(self, account: Account, password: str) -> None:
        super().__init__()
        self.account = account
        self.stopped = False  # The last trouble was with the server or the account, so the next email would meet it.
        self._password = password
        self._smtp: smtplib.SMTP | None = None
        self._sent: list[EmailMessage] = []

    def send(self, message: EmailMessage, to: str) -> None:
        self.stopped = True  # until the email has gone, or the trouble proves to be with this email alone
        if self._smtp is None:
            self._smtp = self.enter_context(_open_smtp(self.account, self._password))
        try:
            self._smtp.send_message(message, self.account.address, [to])
        except smtplib.SMTPRecipientsRefused as error:
            self.stopped = self._smtp.sock is None
            code, reason = error.recipients[to]
            if code < 500:
                raise _not_sent(f"email for {to}", code, reason) from None
            text = f"The server refused the address {to}{_and_says(reason, code)}. Check the address."
            raise Refusal("address-refused", text) from None
        except smtplib.SMTPSenderRefused as error:
            raise _not_sent(f"email from {self.account.address}", error.smtp_code, error.smtp_error) from None
        except smtplib.SMTPResponseException as error:
            self.stopped = self._smtp.sock is None
            raise _not_sent("the email", error.smtp_code, error.smtp_error) from None
        except OSError as error:
            self._smtp.close()
            cause = "The server stopped answering" if _timed_out(error) else "The connection dropped"
            text = f"{cause}, so the email may not have gone. Sending it twice does no harm."
            raise Refusal("send-doubtful", text) from None
        self.stopped = False
        self._sent.append(message)

    def keep_copies(self, imap_has_failed: bool = False) -> str:
        """Puts each sent email in Sent, unless the provider has. Returns a note for the player if that fails."""
        if not self._sent:
            return ""
        if not imap_has_failed:
            trouble = suppress(Refusal, OSError, ValueError, imaplib.IMAP4.error)
            with trouble, open_inbox(self.account, self._password) as (imap, _):
                folder = imap.find_special_folder(SENT)
                if folder is None:
                    folder = "Sent"
                    imap.create_folder(folder)
                imap.select_folder(folder, readonly=True)
                for message in self._sent:
                    if not imap.search(f'HEADER Message-ID "{message["Message-ID"]}"'):
                        imap.append(folder, message.as_bytes(), [SEEN])
                return ""
        return "The email has gone, but no copy could be put in your Sent folder."


@contextmanager
def _open_smtp(account: Account, password: str) -> Iterator[smtplib.SMTP]:
    server = account.smtp
    context = _tls_context(account)
    password = _cleaned(password)
    smtp: smtplib.SMTP
    with _errors_as_refusals(server):
        if server.security == "tls":
            smtp = smtplib.SMTP_SSL(server.host, server.port, _OUR_HOST_NAME, timeout=PATIENCE, context=context)
        else:
            smtp = smtplib.SMTP(server.host, server.port, _OUR_HOST_NAME, timeout=PATIENCE)
    with closing(smtp):
        with _errors_as_refusals(server):
            if server.security == "starttls":
                smtp.starttls(context=context)
            smtp.ehlo_or_helo_if_needed()
            _sign_in_to_smtp(smtp, account, password)
        yield smtp
        with suppress(OSError):  # The emails are accepted by now.
            smtp.quit()


def _sign_in_to_smtp(smtp: smtplib.SMTP, account: Account, password: str) -> None:
    server = account.smtp
    user = account.sign_in_name(server)
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    methods = [method for method in ("PLAIN", "LOGIN", "CRAM-MD5") if method in offered]
    if not methods:
        raise _no_password_taken(server, offered)
    smtp.esmtp_features["auth"] = methods[0]  # `login` would try the password with each, which gets an account locked.
    try:
        if (user + password).isascii():
            smtp.login(user, password)
        elif "PLAIN" in methods:  # `login` sends only ASCII.
            code, reason = smtp.docmd("AUTH PLAIN", _base64(f"\0{user}\0{password}"))
            if code != 235:
                raise smtplib.SMTPAuthenticationError(code, reason)
        else:
            raise _no_accents_taken(server)
    except smtplib.SMTPAuthenticationError as error:
        says = _and_says(error.smtp_error, error.smtp_code, user, password)
        if error.smtp_code in (534, 535):
            raise _wrong_password(account, server, password, says) from None
        raise _turned_away(server, says, error.smtp_code < 500, account) from None


@contextmanager
def open_inbox(account: Account, password: str) -> Iterator[tuple[Any, dict[bytes, Any]]]:
    """An IMAP connection with the inbox open read-only, and what the server says of the inbox."""
    server = account.imap
    context = _tls_context(account)
    password = _cleaned(password)
    with _errors_as_refusals(server):
        imap = IMAPClient(server.host, server.port, ssl=server.security == "tls", ssl_context=context, timeout=PATIENCE)
    try:
        with _errors_as_refusals(server, account):
            if server.security == "starttls":
                imap.starttls(context)
            _sign_in_to_imap(imap, account, password)
            if imap.has_capability("ID"):  # 163.com and 126.com open no folder without it.
                with suppress(imaplib.IMAP4.error):
                    imap.id_({"name": "citadel-pbem", "version": __version__})
            status = imap.select_folder("INBOX", readonly=True)
        yield imap, status
        with suppress(OSError, imaplib.IMAP4.error):
            imap.logout()
    finally:
        with suppress(OSError):
            imap.shutdown()


def _sign_in_to_imap(imap: Any, account: Account, password: str) -> None:
    server = account.imap
    user = account.sign_in_name(server)
    offered = [name.decode(errors="replace") for name in imap.capabilities()]
    try:
        if (user + password).isascii() and "LOGINDISABLED" not in offered:
            imap.login(f'"{quote(user)}"', password)  # Older Pythons quote only the password.
        elif "AUTH=PLAIN" in offered:
            imap.plain_login(user, password)
        elif "LOGINDISABLED" in offered:
            raise _no_password_taken(server, offered)
        else:
            raise _no_accents_taken(server)
    except LoginError as error:
        reason = str(error)
        says = _and_says(reason, 0, user, password)
        if "AUTHENTICATIONFAILED" not in reason.upper():
            if _BUSY.search(reason):
                raise _turned_away(server, says, for_now=True) from None
            if isinstance(error.__context__, imaplib.IMAP4.abort):  # The library calls a hang-up a failed login too.
                raise lost_connection(server, error) from None
            # An answer that may also mean a wrong password counts as one, so that it is not tried again.
            imap_is_off = _IMAP_IS_OFF.search(reason) and not re.search("(?i)password|credential", reason)
            blames_password = re.search("(?i)app.*password|invalid cred", reason)
            if (imap_is_off or _NOT_THE_PASSWORD.search(reason)) and not blames_password:
                raise _turned_away(server, says, for_now=False, account=account) from None
        raise _wrong_password(account, server, password, says) from None


def _cleaned(password: str) -> str:
    """Without what copying from a web page adds: special spaces, invisible marks and a line end (RFC 4013)."""
    if not password.isascii():
        visible = "".join(char for char in password if unicodedata.category(char) != "Cf").strip()
        password = unicodedata.normalize("NFC", re.sub(r"[^\S\r\n\t]", " ", visible))
    password = password.strip("\r\n\t")
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in password):  # a control character or a surrogate
        raise Refusal("bad-password", "The password has a line break or an unreadable character in it. Type it again.")
    return password


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _tls_context(account: Account) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python on macOS comes with no authorities.
    try:
        if account.certificates:
            context.load_verify_locations(account.certificates)
    except ssl.SSLError:
        raise Refusal("bad-certificate", f"{account.certificates} holds no certificate. Check it.") from None
    except OSError as error:
        message = f"The certificates in {account.certificates} cannot be read ({error.strerror}). Check that file."
        raise Refusal("bad-certificate", message) from None
    return context


@contextmanager
def _errors_as_refusals(server: Server, account: Account | None = None) -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise Refusal(
            "bad-certificate",
            f"The certificate of {plain(server.host)} cannot be trusted ({plain(error.verify_message).rstrip('.')}), "
            f"so your password was not sent. {_why_untrusted(error.verify_code)} "
            "Meanwhile you can send and open turns another way, such as with your webmail.",
        ) from None
    except (ssl.SSLEOFError, imaplib.IMAP4.abort) as error:
        raise lost_connection(server, error) from None
    except (smtplib.SMTPNotSupportedError, CapabilityError, ssl.SSLError):
        raise _no_password_taken(server, offered=[]) from None
    except smtplib.SMTPResponseException as error:
        raise _turned_away(server, _and_says(error.smtp_error, error.smtp_code), error.smtp_code < 500) from None
    except imaplib.IMAP4.error as error:
        raise _turned_away(server, _and_says(str(error)), bool(_BUSY.search(str(error))), account) from None
    except OSError as error:
        raise lost_connection(server, error) from None


def _why_untrusted(code: int) -> str:
    """`code` is one of OpenSSL's X509_V_ERR_*. It does not say who made the certificate, so that is only a guess."""
    scanner_off = (
        "If you have a virus scanner, turn off its checking of encrypted mail (SSL), and leave the rest on. "
        "Otherwise try another network, or ask your provider."
    )
    if code in (62, 64):  # a host name, an IP address
        return (
            "It is for a server of another name. Check the server's name against your provider's help pages. "
            "If the name is right, try another network."
        )
    if code == 10:
        return (
            "By this computer's clock, it has run out. Check the computer's date. "
            "If the date is right, your provider probably has to renew it, so try later."
        )
    if code == 9:
        return "By this computer's clock, it is not valid yet. Check the computer's date and time, which may be behind."
    if code in (2, 18, 19, 20, 21):  # The issuer is not found, or the chain is signed only by itself.
        return (
            "It comes from an authority that this program does not know. A virus scanner or a company's network may "
            f"have put it in place of the real one, and so may someone who is listening in. {scanner_off}"
        )
    if code == 78 or 80 <= code <= 93:  # These breaches of RFC 5280 count only from Python 3.13 on.
        return (
            "It breaks the rules for how certificates are made. Virus scanners such as Norton and Avast put such "
            f"certificates in place of the real one, as do some company networks. {scanner_off}"
        )
    return "Try another network. If it is the same there, tell your provider."


def lost_connection(server: Server, error: Exception) -> Refusal:
    if isinstance(error, socket.gaierror):
        why = "no server of that name was found. Check the connection and the name"
    elif _timed_out(error):
        why = f"it gave no answer for {PATIENCE} seconds. Check the connection and the port"
    elif isinstance(error, ConnectionRefusedError):
        why = f"nothing answers on port {server.port}. Check the server and port"
    else:
        why = f"{getattr(error, 'strerror', None) or 'the connection dropped'}. Check the connection"
    return Refusal("no-connection", f"Cannot talk to {plain(server.host)}: {why}, and try again.")


def _timed_out(error: Exception) -> bool:
    return isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError)


def _not_sent(what: str, code: int, reason: bytes | str) -> Refusal:
    says = _and_says(reason, code)
    if code < 500:
        return Refusal("send-refused", f"The server cannot take {what} just now{says}. Try later.")
    advice = "Waiting will not help: put that right, or send the turn another way."
    return Refusal("send-refused", f"The server refused {what}{says}. {advice}")


def _no_password_taken(server: Server, offered: list[str]) -> Refusal:
    host = plain(server.host)
    if any("OAUTH" in method for method in offered):
        message = f"{host} allows only OAuth sign-in, which this program does not have. Send your turns another way."
        return Refusal("oauth-only", message)
    return Refusal("no-tls", f"{host} offers no encrypted sign-in on port {server.port}. Check the server and port.")


def _no_accents_taken(server: Server) -> Refusal:
    return Refusal(
        "bad-password",
        f"{plain(server.host)} takes no accents or other special letters in a name or password, so yours was "
        "not sent. Make an app password, or change the password to one without them.",
    )


def _wrong_password(account: Account, server: Server, password: str, says: str) -> Refusal:
    provider = PROVIDERS.get(provider_of(account.address))
    advice = provider.advice if provider else "Most providers want an app password, not your usual one."
    if not password.isascii():
        advice += " Some servers refuse any password with accents."
    return Refusal("wrong-password", f"{plain(server.host)} refused the name or password{says}. {advice}")


def _turned_away(server: Server, says: str, for_now: bool, account: Account | None = None) -> Refusal:
    if for_now:
        return Refusal("server-unavailable", f"{plain(server.host)} is not available just now{says}. Try later.")
    advice = "Ask your provider about that."
    provider = PROVIDERS.get(provider_of(account.address)) if account else None
    if provider and provider.restricts_access:  # Other providers' advice is only about the password.
        advice = f"{provider.advice} If the server still refuses, ask your provider."
    return Refusal("account-refused", f"{plain(server.host)} will not serve this account{says}. {advice}")


def _and_says(reason: bytes | str, smtp_code: int = 0, user: str = "", password: str = "") -> str:
    """A clause that quotes the server, unless it repeats any four characters of the password, even in base64."""
    text = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
    if password:
        for sent in (password, _base64(password), _base64(f"\0{user}\0{password}")):
            if any(sent[start : start + 4] in text for start in range(max(1, len(sent) - 3))):
                text = ""
    # The IMAP library wraps the server's words, as in: select failed: b'No such folder'
    text = re.sub(r"^[\w ]+ failed: ", "", text)
    text = re.sub(r"""^b(['"])(.*)\1$""", r"\2", text)
    if not text:
        return f" (code {smtp_code})" if smtp_code else ""
    code_and_words = f"{smtp_code or ''} {plain(text)[:300]}".strip()
    return f", and says {quoted(code_and_words)}"
