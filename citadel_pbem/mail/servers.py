"""This module signs in to the SMTP and IMAP servers, always over TLS with the certificate checked, and sends emails.

Every trouble comes out as a `Refusal` that says what to do.
"""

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
from email.utils import quote
from typing import Any, NamedTuple

import certifi
from imapclient import SEEN, IMAPClient
from imapclient.exceptions import CapabilityError, LoginError
from imapclient.imapclient import SENT

from .. import __version__
from ..errors import Refusal
from ..rules.words import plain, quoted
from .account import Account
from .certificates import why_untrusted
from .providers import Server, find_provider

PATIENCE = 30  # seconds of silence from a server
_OUR_HOST_NAME = "[127.0.0.1]"  # for the SMTP greeting. Looking up the real one can hang, and it is nobody's business.

# SMTP's reply codes (RFC 5321 and RFC 4954).
_SIGNED_IN = 235
_GO_ON = 334
_FIRST_PERMANENT_ERROR = 500  # A refusal with a lower code holds only for now.
_NO_SUCH_METHOD = 504
_PASSWORD_REFUSED = (534, 535)

# IMAP has no such codes, so these go by the server's words.
_BUSY = re.compile(r"(?i)\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|too many (simultaneous )?connections|try again later")
_NOT_THE_PASSWORD = re.compile(r"(?i)\[(ALERT|CONTACTADMIN|EXPIRED|PRIVACYREQUIRED|AUTHORIZATIONFAILED|WEBALERT)")
_IMAP_IS_OFF = re.compile(r"(?i)\benable IMAP|\bIMAP\b.*\b(disabled|not enabled|turned off)")
_BLAMES_THE_PASSWORD = re.compile(r"(?i)app.*password|invalid cred")
_MENTIONS_THE_PASSWORD = re.compile(r"(?i)password|credential")
# The IMAP library wraps the server's words, as in: select failed: b'No such folder'
_LIBRARY_PREFIX = re.compile(r"^[\w ]+ failed: ")
_BYTES_LITERAL = re.compile(r"""^b(?P<quote>['"])(?P<words>.*)(?P=quote)$""")


class _SmtpReply(NamedTuple):
    """An `_SmtpReply` is an SMTP server's answer to one command."""

    code: int
    reason: bytes = b""


def try_account(account: Account, password: str) -> None:
    """Signs in to both servers, and sends nothing. Raises `Refusal` if either fails."""
    with _open_smtp(account, password), open_inbox(account, password):
        pass


class Sender:
    """A `Sender` sends any number of emails on one sign-in, which is made when the first is ready to go."""

    def __init__(self, account: Account, password: str) -> None:
        self.account = account
        # Whether the last trouble was with the server or the account, so that the next email would meet it too.
        self.stopped = False
        self._password = password
        self._exit_stack = ExitStack()
        self._smtp: smtplib.SMTP | None = None
        self._sent: list[EmailMessage] = []

    def close(self) -> None:
        self._exit_stack.close()

    def send(self, message: EmailMessage, to: str) -> None:
        """Sends the email to that one address. Raises `Refusal` if it did not go, or may not have gone."""
        self.stopped = True  # until the email has gone, or the trouble proves to be with this email alone
        if self._smtp is None:
            self._smtp = self._exit_stack.enter_context(_open_smtp(self.account, self._password))
        smtp = self._smtp
        try:
            smtp.send_message(message, self.account.address, [to])
        except smtplib.SMTPRecipientsRefused as error:
            code, reason = error.recipients[to]
            self.stopped = _has_hung_up(smtp)
            raise _recipient_refused(to, code, reason) from None
        except smtplib.SMTPSenderRefused as error:
            raise _not_sent(f"email from {self.account.address}", error.smtp_code, error.smtp_error) from None
        except smtplib.SMTPResponseException as error:
            self.stopped = _has_hung_up(smtp)
            raise _not_sent("the email", error.smtp_code, error.smtp_error) from None
        except OSError as error:
            smtp.close()
            raise _perhaps_not_sent(error) from None
        self.stopped = False
        self._sent.append(message)

    def keep_copies(self, imap_has_failed: bool = False) -> str:
        """Puts each sent email in Sent, unless the provider has. Returns a note for the player if that fails."""
        if not self._sent:
            return ""
        if not imap_has_failed:
            with suppress(Refusal, OSError, imaplib.IMAP4.error), open_inbox(self.account, self._password) as (imap, _):
                folder = imap.find_special_folder(SENT)
                if folder is None:
                    folder = "Sent"
                    imap.create_folder(folder)
                imap.select_folder(folder, readonly=True)
                for message in self._sent:
                    if not search(imap, f'HEADER Message-ID "{message["Message-ID"]}"'):
                        imap.append(folder, message.as_bytes(), [SEEN])
                return ""
        return "The email has gone, but no copy could be put in your Sent folder."


def _has_hung_up(smtp: smtplib.SMTP) -> bool:
    return smtp.sock is None


@contextmanager
def _open_smtp(account: Account, password: str) -> Iterator[smtplib.SMTP]:
    """Yields a connection to the SMTP server that is encrypted and signed in, and closes it afterwards."""
    server = account.smtp
    context = _tls_context(account)
    password = _cleaned_password(password)
    smtp: smtplib.SMTP
    with _errors_as_refusals(server):
        if server.security == "tls":
            smtp = smtplib.SMTP_SSL(server.host, server.port, _OUR_HOST_NAME, timeout=PATIENCE, context=context)
        else:
            smtp = smtplib.SMTP(server.host, server.port, _OUR_HOST_NAME, timeout=PATIENCE)
    try:
        with _errors_as_refusals(server):
            if server.security == "starttls":
                smtp.starttls(context=context)
            smtp.ehlo_or_helo_if_needed()
            _sign_in_to_smtp(smtp, account, password)
        yield smtp
        with suppress(OSError):  # The emails are accepted by now.
            smtp.quit()
    finally:
        smtp.close()


def _sign_in_to_smtp(smtp: smtplib.SMTP, account: Account, password: str) -> None:
    """Signs in with one try of the password, or raises `Refusal`.

    The library's own `login` would try every method in turn, and sends only ASCII.
    """
    server = account.smtp
    user = account.sign_in_name(server)
    methods = smtp.esmtp_features.get("auth", "").upper().split()
    reply = _try_first_usable_method(smtp, methods, user, password)
    if reply.code == _SIGNED_IN:
        return
    if reply.code == _NO_SUCH_METHOD:
        raise _no_password_taken(server, methods)
    reason = _unless_it_quotes_password(reply.reason.decode(errors="replace"), user, password)
    says = _and_says(reason, reply.code)
    if reply.code in _PASSWORD_REFUSED:
        raise _wrong_password(account, server, password, says)
    if reply.code < _FIRST_PERMANENT_ERROR:
        raise _server_unavailable(server, says)
    raise _account_refused(server, says, _advice_on_access(account))


def _try_first_usable_method(smtp: smtplib.SMTP, methods: list[str], user: str, password: str) -> _SmtpReply:
    """Returns the reply to a sign-in. The next method is tried only if the server lacks the one just tried."""
    reply = _SmtpReply(_NO_SUCH_METHOD)
    if "PLAIN" in methods:
        reply = _try_method(smtp, "PLAIN", [_plain_credentials(user, password)])
    if reply.code == _NO_SUCH_METHOD and "LOGIN" in methods:
        reply = _try_method(smtp, "LOGIN", [user, password])
    if reply.code == _NO_SUCH_METHOD and "CRAM-MD5" in methods and password.isascii():
        reply = _try_cram_md5(smtp, user, password)
    return reply


def _try_method(smtp: smtplib.SMTP, method: str, answers: list[str]) -> _SmtpReply:
    """Starts a sign-in, gives the answers for as long as the server asks for more, and returns its last reply."""
    code, reason = smtp.docmd("AUTH", method)
    for answer in answers:
        if code == _GO_ON:
            code, reason = smtp.docmd(_base64(answer))
    return _SmtpReply(code, reason)


def _try_cram_md5(smtp: smtplib.SMTP, user: str, password: str) -> _SmtpReply:
    smtp.user = user
    smtp.password = password
    try:
        return _SmtpReply(*smtp.auth("CRAM-MD5", smtp.auth_cram_md5))
    except smtplib.SMTPAuthenticationError as error:
        return _SmtpReply(error.smtp_code)


def _plain_credentials(user: str, password: str) -> str:
    """Returns the name and the password as the method PLAIN sends them (RFC 4616)."""
    return f"\0{user}\0{password}"


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


@contextmanager
def open_inbox(account: Account, password: str) -> Iterator[tuple[Any, dict[bytes, Any]]]:
    """Yields an IMAP connection with the inbox open read-only, and what the server says of the inbox."""
    server = account.imap
    context = _tls_context(account)
    password = _cleaned_password(password)
    with _errors_as_refusals(server):
        imap = IMAPClient(server.host, server.port, ssl=server.security == "tls", ssl_context=context, timeout=PATIENCE)
    try:
        with _errors_as_refusals(server, _advice_on_access(account)):
            if server.security == "starttls":
                imap.starttls(context)
            _sign_in_to_imap(imap, account, password)
            if imap.has_capability("ID"):  # 163.com and 126.com open no folder without it.
                with suppress(imaplib.IMAP4.error):
                    imap.id_({"name": "citadel-pbem", "version": __version__})
            inbox_status = imap.select_folder("INBOX", readonly=True)
        yield imap, inbox_status
        with suppress(OSError, imaplib.IMAP4.error):
            imap.logout()
    finally:
        with suppress(OSError):
            imap.shutdown()


def search(imap: Any, criteria: str) -> set[int]:
    """Returns the UIDs that the server finds. Raises `IMAP4.error` if it refuses.

    IMAPClient's own `search` throws away an answer that comes in several lines, so this asks the connection inside it.
    """
    status, lines = imap._imap.uid("SEARCH", criteria)
    words = b" ".join(filter(None, lines)).decode(errors="replace")
    if status != "OK":
        raise imaplib.IMAP4.error(words)
    return {int(word) for word in words.split() if word.isdecimal()}


def _sign_in_to_imap(imap: Any, account: Account, password: str) -> None:
    """Signs in with one try of the password, or raises `Refusal`."""
    server = account.imap
    user = account.sign_in_name(server)
    capabilities = [name.decode(errors="replace") for name in imap.capabilities()]
    try:
        if (user + password).isascii() and "LOGINDISABLED" not in capabilities:
            imap.login(f'"{quote(user)}"', password)  # Older Pythons quote only the password.
        elif "AUTH=PLAIN" in capabilities:
            imap.plain_login(user, password)
        elif "LOGINDISABLED" in capabilities:
            raise _no_password_taken(server, capabilities)
        else:
            raise _no_accents_taken(server)
    except LoginError as error:
        raise _why_imap_refused(error, account, password) from None


def _why_imap_refused(error: Exception, account: Account, password: str) -> Refusal:
    """Returns the refusal for a failed IMAP sign-in. The password is blamed unless the server shows another cause."""
    server = account.imap
    reason = str(error)
    says = _and_says(_unless_it_quotes_password(reason, account.sign_in_name(server), password))
    if "AUTHENTICATIONFAILED" in reason.upper():
        return _wrong_password(account, server, password, says)
    if _BUSY.search(reason):
        return _server_unavailable(server, says)
    if isinstance(error.__context__, imaplib.IMAP4.abort):  # The library calls a hang-up a failed login too.
        return lost_connection(server, error)
    if _blames_the_account(reason):
        return _account_refused(server, says, _advice_on_access(account))
    return _wrong_password(account, server, password, says)


def _blames_the_account(reason: str) -> bool:
    """Says whether an IMAP server's words refuse the account itself, whatever the password.

    An answer that may also mean a wrong password does not count, so that the password is not tried again.
    """
    if _BLAMES_THE_PASSWORD.search(reason):
        return False
    if _NOT_THE_PASSWORD.search(reason):
        return True
    return bool(_IMAP_IS_OFF.search(reason)) and not _MENTIONS_THE_PASSWORD.search(reason)


def _cleaned_password(password: str) -> str:
    """Returns the password without what copying from a web page adds: special spaces, invisible marks and a line end.

    This follows RFC 4013. Raises `Refusal` if a character is left that cannot be sent.
    """
    if not password.isascii():
        visible = "".join(char for char in password if unicodedata.category(char) != "Cf").strip()
        with_plain_spaces = re.sub(r"[^\S\r\n\t]", " ", visible)
        password = unicodedata.normalize("NFC", with_plain_spaces)
    password = password.strip("\r\n\t")
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in password):  # a control character or a surrogate
        raise Refusal("bad-password", "The password has a line break or an unreadable character in it. Type it again.")
    return password


def _tls_context(account: Account) -> ssl.SSLContext:
    """Returns TLS settings that trust the system's authorities, certifi's, and any that the account adds."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Python on macOS comes with no authorities.
    if account.certificates:
        try:
            context.load_verify_locations(account.certificates)
        except ssl.SSLError:
            raise Refusal("bad-certificate", f"{account.certificates} holds no certificate. Check it.") from None
        except OSError as error:
            message = f"The certificates in {account.certificates} cannot be read ({error.strerror}). Check that file."
            raise Refusal("bad-certificate", message) from None
    return context


@contextmanager
def _errors_as_refusals(server: Server, advice: str = "") -> Iterator[None]:
    """Turns the errors of connecting and signing in into refusals. `advice` is for an account that IMAP refuses."""
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise _bad_certificate(server, error) from None
    except (ssl.SSLEOFError, imaplib.IMAP4.abort) as error:
        raise lost_connection(server, error) from None
    except (smtplib.SMTPNotSupportedError, CapabilityError, ssl.SSLError):
        raise _no_tls(server) from None
    except smtplib.SMTPResponseException as error:
        says = _and_says(error.smtp_error, error.smtp_code)
        if error.smtp_code < _FIRST_PERMANENT_ERROR:
            raise _server_unavailable(server, says) from None
        raise _account_refused(server, says) from None
    except imaplib.IMAP4.error as error:
        says = _and_says(str(error))
        if _BUSY.search(str(error)):
            raise _server_unavailable(server, says) from None
        raise _account_refused(server, says, advice) from None
    except OSError as error:
        raise lost_connection(server, error) from None


# The rest of this file words the refusals. Wherever `says` is passed, it comes from `_and_says`.


def lost_connection(server: Server, error: Exception) -> Refusal:
    """Returns the refusal for a connection that could not be made, or that broke."""
    if isinstance(error, socket.gaierror):
        why = "no server of that name was found. Check the connection and the name"
    elif _timed_out(error):
        why = f"it gave no answer for {PATIENCE} seconds. Check the connection and the port"
    elif isinstance(error, ConnectionRefusedError):
        why = f"nothing answers on port {server.port}. Check the server and port"
    else:
        cause = getattr(error, "strerror", None) or "the connection dropped"
        why = f"{cause}. Check the connection"
    return Refusal("no-connection", f"Cannot talk to {plain(server.host)}: {why}, and try again.")


def _timed_out(error: Exception) -> bool:
    return isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError)


def _recipient_refused(to: str, code: int, reason: bytes) -> Refusal:
    if code < _FIRST_PERMANENT_ERROR:
        return _not_sent(f"email for {to}", code, reason)
    says = _and_says(reason, code)
    return Refusal("address-refused", f"The server refused the address {to}{says}. Check the address.")


def _not_sent(what: str, code: int, reason: bytes | str) -> Refusal:
    """Returns the refusal for `what` the server would not take, such as "the email", for now or for good."""
    says = _and_says(reason, code)
    if code < _FIRST_PERMANENT_ERROR:
        return Refusal("send-refused", f"The server cannot take {what} just now{says}. Try later.")
    advice = "Waiting will not help: put that right, or send the turn another way."
    return Refusal("send-refused", f"The server refused {what}{says}. {advice}")


def _perhaps_not_sent(error: OSError) -> Refusal:
    """Returns the refusal for a connection that broke while an email was going."""
    cause = "The server stopped answering" if _timed_out(error) else "The connection dropped"
    return Refusal("send-doubtful", f"{cause}, so the email may not have gone. Sending it twice does no harm.")


def _bad_certificate(server: Server, error: ssl.SSLCertVerificationError) -> Refusal:
    detail = plain(error.verify_message).rstrip(".")
    return Refusal(
        "bad-certificate",
        f"The certificate of {plain(server.host)} cannot be trusted ({detail}), so your password was not sent. "
        f"{why_untrusted(error)} Meanwhile you can send and open turns another way, such as with your webmail.",
    )


def _no_tls(server: Server) -> Refusal:
    return Refusal(
        "no-tls", f"{plain(server.host)} offers no encrypted sign-in on port {server.port}. Check the server and port."
    )


def _no_password_taken(server: Server, offered: list[str]) -> Refusal:
    """Returns the refusal for a server whose `offered` ways of signing in include none by password."""
    if not any("OAUTH" in name for name in offered):
        return _no_tls(server)
    return Refusal(
        "oauth-only",
        f"{plain(server.host)} allows only OAuth sign-in, which this program does not have. "
        "Send your turns another way.",
    )


def _no_accents_taken(server: Server) -> Refusal:
    return Refusal(
        "bad-password",
        f"{plain(server.host)} takes no accents or other special letters in a name or password, so yours was "
        "not sent. Make an app password, or change the password to one without them.",
    )


def _wrong_password(account: Account, server: Server, password: str, says: str) -> Refusal:
    provider = find_provider(account.address)
    advice = provider.advice if provider else "Most providers want an app password, not your usual one."
    if not password.isascii():
        advice += " Some servers refuse any password with accents."
    return Refusal("wrong-password", f"{plain(server.host)} refused the name or password{says}. {advice}")


def _server_unavailable(server: Server, says: str) -> Refusal:
    return Refusal("server-unavailable", f"{plain(server.host)} is not available just now{says}. Try later.")


def _account_refused(server: Server, says: str, advice: str = "") -> Refusal:
    what_to_do = "Ask your provider about that."
    if advice:
        what_to_do = f"{advice} If the server still refuses, ask your provider."
    return Refusal("account-refused", f"{plain(server.host)} will not serve this account{says}. {what_to_do}")


def _advice_on_access(account: Account) -> str:
    """Returns the provider's advice if the provider restricts access by mail programs, or else "".

    Other providers' advice is only about the password, and would mislead when the account is refused.
    """
    provider = find_provider(account.address)
    if provider and provider.restricts_access:
        return provider.advice
    return ""


def _unless_it_quotes_password(reason: str, user: str, password: str) -> str:
    """Returns the server's words, or "" if they repeat any four characters of the password, even in base64."""
    for sent in (password, _base64(password), _base64(_plain_credentials(user, password))):
        pieces = [sent[start : start + 4] for start in range(max(1, len(sent) - 3))]
        if any(piece in reason for piece in pieces):
            return ""
    return reason


def _and_says(reason: bytes | str, smtp_code: int = 0) -> str:
    """Returns a clause that quotes the server, to end a sentence. With no words to quote, it gives only the code."""
    text = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
    text = _LIBRARY_PREFIX.sub("", text)
    text = _BYTES_LITERAL.sub(r"\g<words>", text)
    if text:
        code_and_words = f"{smtp_code or ''} {plain(text)[:300]}".strip()
        return f", and says {quoted(code_and_words)}"
    return f" (code {smtp_code})" if smtp_code else ""
