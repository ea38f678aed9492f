"""This module tells a mail system's failure notice from other automatic mail, and from what a person wrote."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from itertools import islice
from typing import Literal, NamedTuple

from ..arrival.budget import Budget
from ..arrival.unwrap import content_of, parse_email

# "unclear" is from a mail system, and says neither that an email has failed nor that it has not.
EmailKind = Literal["bounce", "unclear", "automatic", "personal"]

_MOST_READ = 1024 * 1024  # A notice says what it has to say, and quotes our headers, well before this.
_MOST_HEADER_BYTES = 65536
_MOST_TEXTS = 50
_MOST_CHILDREN = 20  # of one part
_MOST_DEPTH = 5

_OUR_MESSAGE_ID = re.compile(r"([0-9a-f]{32})(?:\.([0-9]{1,6}))?@citadel-pbem\.invalid")
_THREAD_HEADERS = re.compile(r"(?:references|in-reply-to):(?:[\s>,]|<br>|(?:<|&lt;)[^\s<>]{1,300})*+")
_START_OF_RETURNED_COPY = re.compile(
    r"(?m)^[> ]*(?:received|return-path|dkim-signature|mime-version):|citadel[ +]game[ +][0-9a-f]{8}"
)
# What became of an email, in a delivery status report (RFC 3464).
_ACTION = re.compile(r"(?m)^action: *(fail|expired|delayed|deliver|relayed|expanded)")
_RECEIPT_OR_COMPLAINT = re.compile("disposition-notification|feedback-report")  # in a Content-Type

MAIL_SYSTEM = re.compile(r"mailer.?daemon|mail.deliver|post.?master|microsoftexchange|<>")
_NO_REPLY = re.compile(r"no.?reply@")
_ANSWER_OR_FORWARD = re.compile(r"\W*\w{1,4} ?:")  # "Re:" or "Fwd:", in any language
_AUTOMATIC_REPLY = re.compile(r"auto(?:matic|mated)?.?(?:reply|respon)|out of (?:the )?office")
_AWAY = re.compile(r"out of (?:the )?office|\baway\b|vacation|holiday|on leave|abwesen|absen[ct]")
_ARRIVED = re.compile(r"(?<!un)(?<!not )success|receipt|^(?:delivered|relayed|read|not read)\b")
_DELAY_IN_SUBJECT = re.compile(r"delay|warning(?!.*unknown)|verzöger|retard")
_STILL_TRYING = re.compile(
    r"warning (?:message )?only|only a (?:temporary|warning)|not need to re-?send|(?:has been|is) delayed"
    r"|not yet been delivered|will (?:be retried|retry|keep trying|continue to (?:be|try|attempt))|still being retried"
)
_FAILED = re.compile(
    r"undeliver|non.?deliver|returned mail|failure notice|(?:delivery|mail) (?:has )?(?:fail|error)|\(failure"
    r"|(?:not|n't|unable to) (?:be )?deliver|user unknown|unknown user|no such (?:user|mailbox)|invalid (?:user|recip)"
    r"|failed (?:delivery|mail|recipient)|recipients? failed|\b5[0-9][0-9][ -]#?5\.[0-9]\.[0-9]|\b55[0-4] "
    r"|unzustellbar|non remis|no se puede entregar|non recapitabile"
)


class Reading(NamedTuple):
    """A `Reading` says who wrote an email, what it says, and which of our emails it is about."""

    kind: EmailKind
    subject: str  # in small letters, as is the text
    text: str
    quoted: set[tuple[str, int]]  # our emails that it is about: the start of the turn's hash, and the reminder number
    sender: str
    date: datetime | None
    file_names: list[str]


class _PartText(NamedTuple):
    """A `_PartText` is the text of one part of an email, in small letters."""

    content_type: str
    text: str

    @property
    def is_enclosed_email(self) -> bool:
        """Says whether the part is another email, or the headers of one."""
        return "rfc822" in self.content_type


def read_email(data: bytes) -> Reading:
    """Returns what kind of email this is, and which of our emails it is about. It does not look for turns."""
    headers = BytesHeaderParser().parsebytes(data[:_MOST_HEADER_BYTES])
    whole = parse_email(data[:_MOST_READ], Budget(), keep_enclosed=True)
    parts = list(islice(_part_texts(whole), _MOST_TEXTS))
    text = "\n".join(part.text for part in parts)
    return Reading(
        kind=_kind(headers, parts),
        subject=header_text(headers, "subject").lower(),
        text=text,
        quoted=_our_emails_named(headers, text),
        sender=header_text(headers, "from"),
        date=_date(headers),
        file_names=[part.get_filename("") for part in whole.walk()],
    )


def header_text(headers: Message, name: str) -> str:
    """Returns a header's value, decoded and on one line, or "" if it is missing."""
    value = str(headers.get(name, ""))[:2000]
    with suppress(MessageError, LookupError, ValueError):
        value = str(make_header(decode_header(value)))
    return " ".join(value.split())


def _part_texts(whole: Message) -> Iterator[_PartText]:
    for part in whole.walk():
        if part is not whole and "message-id" in part:  # Some mail systems return an email as a bare part.
            yield _PartText("text/rfc822-headers", f"message-id: {part['message-id']}".lower())
        if not part.is_multipart() and part.get_content_maintype() != "image":
            yield _PartText(part.get_content_type(), content_of(part).decode(errors="replace").lower())


def _our_emails_named(headers: Message, text: str) -> set[tuple[str, int]]:
    """Returns the emails of ours whose Message-ID the text quotes, or else the one that this email answers."""
    # A returned email names the earlier emails of its thread too, and those did arrive.
    searched = _THREAD_HEADERS.sub("", text)
    if not _OUR_MESSAGE_ID.search(searched):
        searched = header_text(headers, "in-reply-to") or header_text(headers, "references").rpartition("<")[2]
    return {(turn_hash, int(reminder or 0)) for turn_hash, reminder in _OUR_MESSAGE_ID.findall(searched.lower())}


def _date(headers: Message) -> datetime | None:
    """Returns the email's date, in UTC if it names no time zone, or None if it cannot be read."""
    try:
        date = parsedate_to_datetime(header_text(headers, "date"))
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _kind(headers: Message, parts: list[_PartText]) -> EmailKind:
    """Returns what kind of email this is. A report in a standard form decides, and without one the wording does."""
    return _kind_by_report(headers, parts) or _kind_by_wording(headers, parts)


def _kind_by_report(headers: Message, parts: list[_PartText]) -> EmailKind | None:
    """Returns the kind of a read receipt, a spam complaint or a delivery status report, and None for other mail."""
    if _RECEIPT_OR_COMPLAINT.search(header_text(headers, "content-type").lower()):
        return "automatic"
    report = "\n".join(part.text for part in parts if part.content_type.endswith("delivery-status"))
    if not report and _is_from_mail_system(headers):  # Some put the report's lines in the body.
        report = _senders_words(parts)
    actions = set(_ACTION.findall(report))
    if not actions:
        return None
    return "bounce" if actions & {"fail", "expired"} else "automatic"


def _kind_by_wording(headers: Message, parts: list[_PartText]) -> EmailKind:
    """Returns the kind of an email that has no standard report, by who sent it and what it says."""
    subject = header_text(headers, "subject").lower()
    words = " ".join(_senders_words(parts).split())
    from_mail_system = _is_from_mail_system(headers)
    marked_automatic = _is_marked_automatic(headers)

    if _FAILED.search(subject):
        # Whoever returns an email under such a subject is a mail system, unless they answer or forward a notice.
        if _returns_an_email(parts) and not _ANSWER_OR_FORWARD.match(subject):
            from_mail_system = True
    elif _is_automatic_reply(subject, words, from_mail_system, marked_automatic):
        return "automatic"

    if not from_mail_system and not marked_automatic:
        return "personal"
    if _says_arrived_or_delayed(subject, words):
        return "automatic"
    if _shows_failure(headers, parts, f"{subject} {words}"):
        return "bounce"
    if not marked_automatic:  # A postmaster may be a person.
        return "personal"
    return "unclear" if from_mail_system else "automatic"


def _senders_words(parts: list[_PartText]) -> str:
    """Returns the email's text without the copy of any email that it returns.

    The words of the email that came back are ours, or a player's, and say nothing of its fate.
    """
    texts = [part.text for part in parts if not part.is_enclosed_email]
    return "\n".join(_START_OF_RETURNED_COPY.split(text, maxsplit=1)[0] for text in texts)


def _is_from_mail_system(headers: Message) -> bool:
    """Says whether the sender's name, or a header that only mail systems write, shows a mail system."""
    return (
        bool(MAIL_SYSTEM.search(header_text(headers, "from").lower()))
        or "x-failed-recipients" in headers
        or "delivery-status" in header_text(headers, "content-type").lower()
    )


def _is_marked_automatic(headers: Message) -> bool:
    """Says whether the headers show that a program sent the email."""
    return (
        bool(MAIL_SYSTEM.search(header_text(headers, "return-path").lower()))
        or bool(_NO_REPLY.search(header_text(headers, "from").lower()))
        or header_text(headers, "auto-submitted").lower().startswith("auto")
        or "x-autoreply" in headers
        or "x-autorespond" in headers
        or header_text(headers, "precedence").lower() == "auto_reply"
    )


def _is_automatic_reply(subject: str, words: str, from_mail_system: bool, marked_automatic: bool) -> bool:
    """Says whether the subject calls the email an automatic reply, or a program writes that somebody is away."""
    if _AUTOMATIC_REPLY.match(subject):
        return True
    searched = subject if from_mail_system else f"{subject} {words}"
    return marked_automatic and bool(_AWAY.search(searched))


def _says_arrived_or_delayed(subject: str, words: str) -> bool:
    return bool(_ARRIVED.search(subject) or _DELAY_IN_SUBJECT.search(subject) or _STILL_TRYING.search(words))


def _shows_failure(headers: Message, parts: list[_PartText], subject_and_words: str) -> bool:
    """Says whether an email from a mail system or a program shows that one of ours did not arrive.

    A mail system may write in any language, so returning the email is enough.
    """
    return (
        _returns_an_email(parts)
        or bool(_FAILED.search(subject_and_words))
        or "daemon" in header_text(headers, "from").lower()
        or "x-failed-recipients" in headers
    )


def _returns_an_email(parts: list[_PartText]) -> bool:
    """Says whether another email, or at least its Message-ID, is enclosed or quoted."""
    return any(part.is_enclosed_email or "message-id:" in part.text for part in parts)
