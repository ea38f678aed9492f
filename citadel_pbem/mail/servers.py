"""Signing in to the SMTP and IMAP servers, always over TLS with the certificate checked, and sending."""

import base64
import imaplib
import re
import smtplib
import socket
import ssl
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from email.message import EmailMessage
from typing import Any

import certifi
from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, LoginError

from ..errors import Refusal
from ..rules.words import plain, quoted
from .account import Account
from .certificates import why_untrusted
from .providers import PROVIDERS, Server, provider_of

PATIENCE = 30  # seconds of silence from a server
_BUSY = re.compile(r"(?i)\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|too many (simultaneous )?connections|try again later")
_NOT_THE_PASSWORD = re.compile(r"(?i)\[(ALERT|CONTACTADMIN|EXPIRED|PRIVACYREQUIRED|AUTHORIZATIONFAILED|WEBALERT)")
_IMAP_IS_OFF = re.compile(r"(?i)\benable IMAP|\bIMAP\b.*\b(disabled|not enabled|turned off)")


def try_account(account: Account, password: str) -> None:
    """Signs in to both servers, and sends nothing."""
    with _smtp(account, password), open_inbox(account, password):
        pass


class Sender:
    """Sends any number of emails on one sign-in, which is made when the first is ready to go."""

    def __init__(self, account: Account, password: str) -> None:
        self.account = account
        # Whether the last trouble was with the server or the account, so that the next email would meet it too.
        self.stopped = False
        self._password = password
        self._stack = ExitStack()
        self._smtp: smtplib.SMTP | None = None

    def close(self) -> None:
        self._stack.close()

    def send(self, message: EmailMessage, to: str) -> None:
        self.stopped = True
        smtp = self._smtp = self._smtp or self._stack.enter_context(_smtp(self.account, self._password))
        try:
            smtp.send_message(message, self.account.address, [to])
        except smtplib.SMTPRecipientsRefused as error:
            code, reason = error.recipients[to]
            self.stopped = smtp.sock is None
            if code < 500:
                raise _not_sent(f"email for {to}", code, reason) from None
            refused = f"The server refused the address {to}{_says(code, reason)}. Check the address."
            raise Refusal("address-refused", refused) from None
        except smtplib.SMTPSenderRefused as error:
            raise _not_sent(f"email from {self.account.address}", error.smtp_code, error.smtp_error) from None
        except smtplib.SMTPResponseException as error:
            self.stopped = smtp.sock is None
            raise _not_sent("the email", error.smtp_code, error.smtp_error) from None
        except OSError as error:
            smtp.close()
            what = "The server stopped answering" if _timed_out(error) else "The connection dropped"
            doubt = f"{what}, so the email may not have gone. Sending it twice does no harm."
            raise Refusal("send-doubtful", doubt) from None
        self.stopped = False


def _not_sent(what: str, code: int, reason: bytes | str) -> Refusal:
    if code < 500:
        return Refusal("send-refused", f"The server cannot take {what} just now{_says(code, reason)}. Try later.")
    then = "Waiting will not help: put that right, or send the turn another way."
    return Refusal("send-refused", f"The server refused {what}{_says(code, reason)}. {then}")


@contextmanager
def _smtp(account: Account, password: str) -> Iterator[smtplib.SMTP]:
    server, context, password = account.smtp, _tls(account), _as_meant(password)
    greeting = "[127.0.0.1]"  # Looking up our own name can hang, and it is nobody's business.
    with _connecting(server):
        if server.security == "tls":
            smtp: smtplib.SMTP = smtplib.SMTP_SSL(server.host, server.port, greeting, timeout=PATIENCE, context=context)
        else:
            smtp = smtplib.SMTP(server.host, server.port, greeting, PATIENCE)
    try:
        with _connecting(server):
            if server.security == "starttls":
                smtp.starttls(context=context)
            smtp.ehlo_or_helo_if_needed()
            _sign_in_to_send(smtp, account, password)
        yield smtp
        with suppress(OSError):  # The emails are accepted by now.
            smtp.quit()
    finally:
        smtp.close()


def _sign_in_to_send(smtp: smtplib.SMTP, account: Account, password: str) -> None:
    """One try. The library's own would try every method in turn, and sends only ASCII."""
    server, user = account.smtp, account.login(account.smtp)
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    code, reason = 504, b""  # "no such method"
    for method, *answers in (("PLAIN", f"\0{user}\0{password}"), ("LOGIN", user, password)):
        if code == 504 and method in offered:
            code, reason = smtp.docmd("AUTH", method)
            for answer in answers:
                if code == 334:
                    code, reason = smtp.docmd(base64.b64encode(answer.encode()).decode())
    if code == 504 and "CRAM-MD5" in offered and password.isascii():
        smtp.user, smtp.password = user, password
        try:
            code, reason = smtp.auth("CRAM-MD5", smtp.auth_cram_md5)
        except smtplib.SMTPAuthenticationError as error:
            code, reason = error.smtp_code, b""
    if code == 235:
        return
    if code == 504:
        raise _no_password_taken(server, offered)
    says = _says(code, _without_password(reason.decode(errors="replace"), user, password))
    if code in (534, 535):
        raise _wrong_password(account, server, password, says)
    raise _turned_away(server, says, lasting=code >= 500, advice=_advice_on_access(account))


@contextmanager
def open_inbox(account: Account, password: str) -> Iterator[tuple[Any, dict[bytes, Any]]]:
    """The connection with the inbox open read-only, and what the server says of the inbox."""
    server, context, password = account.imap, _tls(account), _as_meant(password)
    with _connecting(server):
        imap = IMAPClient(server.host, server.port, ssl=server.security == "tls", ssl_context=context, timeout=PATIENCE)
    try:
        with _connecting(server, _advice_on_access(account)):
            if server.security == "starttls":
                imap.starttls(context)
            _sign_in_to_fetch(imap, account, password)
            facts = imap.select_folder("INBOX", readonly=True)
        yield imap, facts
        with suppress(OSError, imaplib.IMAP4.error):
            imap.logout()
    finally:
        with suppress(OSError):
            imap.shutdown()


def _sign_in_to_fetch(imap: Any, account: Account, password: str) -> None:
    server, user = account.imap, account.login(account.imap)
    offered = [name.decode(errors="replace") for name in imap.capabilities()]
    try:
        if (user + password).isascii() and "LOGINDISABLED" not in offered:
            imap.login(user, password)
        elif "AUTH=PLAIN" in offered:
            imap.plain_login(user, password)
        elif "LOGINDISABLED" in offered:
            raise _no_password_taken(server, offered)
        else:
            raise Refusal(
                "bad-password",
                f"{plain(server.host)} takes no accents or other special letters in a name or password, so yours was "
                "not sent. Make an app password, or change the password to one without them.",
            )
    except LoginError as error:
        reason = str(error)
        says = _says(0, _without_password(reason, user, password))
        if "AUTHENTICATIONFAILED" in reason.upper():
            raise _wrong_password(account, server, password, says) from None
        if _BUSY.search(reason):
            raise _turned_away(server, says, lasting=False) from None
        if isinstance(error.__context__, imaplib.IMAP4.abort):  # The library calls a hang-up a failed login too.
            raise lost_connection(server, error) from None
        if _blames_the_account(reason):
            raise _turned_away(server, says, lasting=True, advice=_advice_on_access(account)) from None
        raise _wrong_password(account, server, password, says) from None


def _blames_the_account(reason: str) -> bool:
    """An answer that may also mean a wrong password does not count, so that the password is not tried again."""
    if re.search("(?i)app.*password|invalid cred", reason):
        return False
    if _NOT_THE_PASSWORD.search(reason):
        return True
    return bool(_IMAP_IS_OFF.search(reason)) and not re.search("(?i)password|credential", reason)


def _as_meant(password: str) -> str:
    """Without what copying from a web page adds: special spaces, invisible marks and a line end (RFC 4013)."""
    if not password.isascii():
        visible = "".join(char for char in password if unicodedata.category(char) != "Cf").strip()
        password = unicodedata.normalize("NFC", re.sub(r"[^\S\r\n\t]", " ", visible))
    password = password.strip("\r\n\t")
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in password):
        raise Refusal("bad-password", "The password has a line break or an unreadable character in it. Type it again.")
    return password


def _tls(account: Account) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python on macOS comes with no authorities.
    if account.certificates:
        try:
            context.load_verify_locations(account.certificates)
        except ssl.SSLError:
            raise Refusal("bad-certificate", f"{account.certificates} holds no certificate. Check it.") from None
        except OSError as error:
            unread = f"The certificates in {account.certificates} cannot be read ({error.strerror}). Check that file."
            raise Refusal("bad-certificate", unread) from None
    return context


@contextmanager
def _connecting(server: Server, advice: str = "") -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise _bad_certificate(server, error) from None
    except (ssl.SSLEOFError, imaplib.IMAP4.abort) as error:
        raise lost_connection(server, error) from None
    except (smtplib.SMTPNotSupportedError, CapabilityError, ssl.SSLError):
        raise _no_tls(server) from None
    except smtplib.SMTPResponseException as error:
        raise _turned_away(server, _says(error.smtp_code, error.smtp_error), error.smtp_code >= 500) from None
    except imaplib.IMAP4.error as error:
        raise _turned_away(server, _says(0, str(error)), not _BUSY.search(str(error)), advice) from None
    except OSError as error:
        raise lost_connection(server, error) from None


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


def _bad_certificate(server: Server, error: ssl.SSLCertVerificationError) -> Refusal:
    detail = plain(error.verify_message).rstrip(".")
    return Refusal(
        "bad-certificate",
        f"The certificate of {plain(server.host)} cannot be trusted ({detail}), so your password was not sent. "
        f"{why_untrusted(error)} Meanwhile you can send and open turns another way, such as with your webmail.",
    )


def _no_tls(server: Server) -> Refusal:
    where = f"{plain(server.host)} offers no encrypted sign-in on port {server.port}"
    return Refusal("no-tls", f"{where}. Check the server and port.")


def _no_password_taken(server: Server, offered: list[str]) -> Refusal:
    if any("OAUTH" in name for name in offered):
        only = f"{plain(server.host)} allows only OAuth sign-in, which this program does not have"
        return Refusal("oauth-only", f"{only}. Send your turns another way.")
    return _no_tls(server)


def _wrong_password(account: Account, server: Server, password: str, says: str) -> Refusal:
    provider = PROVIDERS.get(provider_of(account.address) or "")
    advice = provider.advice if provider else "Most providers want an app password, not your usual one."
    accents = "" if password.isascii() else " Some servers refuse any password with accents."
    return Refusal("wrong-password", f"{plain(server.host)} refused the name or password{says}. {advice}{accents}")


def _advice_on_access(account: Account) -> str:
    """Other providers' advice is only about the password, and would mislead when the account is refused."""
    provider = PROVIDERS.get(provider_of(account.address) or "")
    if provider and provider.guarded:
        return provider.advice
    return ""


def _turned_away(server: Server, says: str, lasting: bool, advice: str = "") -> Refusal:
    host = plain(server.host)
    if not lasting:
        return Refusal("server-unavailable", f"{host} is not available just now{says}. Try later.")
    then = "Ask your provider about that."
    if advice:
        then = f"{advice} If the server still refuses, ask your provider."
    return Refusal("account-refused", f"{host} will not serve this account{says}. {then}")


def _without_password(reason: str, user: str, password: str) -> str:
    """A server may quote what it was sent, or a piece of it. Then nothing that it said is repeated."""
    sent = [password, *(base64.b64encode(text.encode()).decode() for text in (password, f"\0{user}\0{password}"))]
    pieces = (text[start : start + 4] for text in sent for start in range(max(1, len(text) - 3)))
    return "" if any(piece in reason for piece in pieces) else reason


def _says(code: int, reason: bytes | str) -> str:
    """The server's own words, to go inside a sentence."""
    text = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
    text = re.sub(r"""^(?:[\w ]+ failed: )?(?:b(['"])(.*)\1$)?""", r"\2", text)  # the IMAP library's wrapping
    words = f"{code or ''} {plain(text)[:300]}".strip()
    return f", and says {quoted(words)}" if text else f" (code {code})" if code else ""
