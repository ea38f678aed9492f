"""Telling a mail system's failure notice from other automatic mail, and from what a person wrote."""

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

from ..arrival.mime import Part

# "unclear" is from a mail system, and says neither that an email has failed nor that it has not.
Kind = Literal["bounce", "unclear", "automatic", "personal"]

_MOST_READ = 1024 * 1024  # A notice says what it has to say, and quotes our headers, well before this.
_OUR_ID = re.compile(r"([0-9a-f]{32})(?:\.([0-9]{1,6}))?@citadel-pbem\.invalid")
_THREAD_HEADERS = re.compile(r"(?:references|in-reply-to):(?:[\s>,]|<br>|(?:<|&lt;)[^\s<>]{1,300})*+")
_COPY_STARTS = re.compile(
    r"(?m)^[> ]*(?:received|return-path|dkim-signature|mime-version):|citadel[ +]game[ +][0-9a-f]{8}"
)
_ACTION = re.compile(r"(?m)^action: *(fail|expired|delayed|deliver|relayed|expanded)")

MAIL_SYSTEM = re.compile(r"mailer.?daemon|mail.deliver|post.?master|microsoftexchange|<>")
_ANSWER_OR_FORWARD = re.compile(r"\W*\w{1,4} ?:")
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
    kind: Kind
    subject: str  # in small letters, as is the text
    text: str
    quoted: set[tuple[str, int]]  # our emails that it is about: the start of the turn's hash, and the reminder number
    sender: str
    date: datetime | None
    file_names: list[str]


def read_email(data: bytes) -> Reading:
    """Who wrote it, and about which of our emails."""
    headers = BytesHeaderParser().parsebytes(data[:65536])
    whole = Part.parse(data[:_MOST_READ])
    parts = list(islice(_parts(whole), 50))
    text = "\n".join(text for _, text in parts)
    # A returned email names the earlier emails of its thread too, and those did arrive.
    about = _THREAD_HEADERS.sub("", text)
    if not _OUR_ID.search(about):
        about = header(headers, "in-reply-to") or header(headers, "references").rpartition("<")[2]
    quoted = {(turn, int(reminder or 0)) for turn, reminder in _OUR_ID.findall(about.lower())}
    return Reading(
        kind=_kind(headers, parts),
        subject=header(headers, "subject").lower(),
        text=text,
        quoted=quoted,
        sender=header(headers, "from"),
        date=_date(headers),
        file_names=[part.file_name for part in islice(whole.children(), 20)] if whole.has_children else [],
    )


def _date(headers: Message) -> datetime | None:
    try:
        date = parsedate_to_datetime(header(headers, "date"))
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def header(headers: Message, name: str) -> str:
    """Decoded, on one line, and empty if it is missing."""
    value = str(headers.get(name, ""))[:2000]
    with suppress(MessageError, LookupError, ValueError):
        value = str(make_header(decode_header(value)))
    return " ".join(value.split())


def _parts(part: Part, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Types and texts. An enclosed email stays in one piece, so that a forwarded notice is not the sender's own."""
    family = part.headers.get_content_maintype()
    children = list(islice(part.children(), 20)) if family == "multipart" and part.has_children and depth < 5 else []
    if depth and "message-id" in part.headers:  # Some mail systems return an email as a bare part.
        yield "text/rfc822-headers", f"message-id: {part.headers['message-id']}".lower()
    for child in children:
        yield from _parts(child, depth + 1)
    if not children and family != "image":
        yield part.headers.get_content_type(), part.content().decode(errors="replace").lower()


def _kind(headers: Message, parts: list[tuple[str, str]]) -> Kind:
    sender, subject, path, form, submitted = (
        header(headers, name).lower() for name in ("from", "subject", "return-path", "content-type", "auto-submitted")
    )
    if re.search("disposition-notification|feedback-report", form):
        return "automatic"
    system = bool(MAIL_SYSTEM.search(sender)) or "x-failed-recipients" in headers or "delivery-status" in form
    automatic = (
        bool(MAIL_SYSTEM.search(path))
        or bool(re.search(r"no.?reply@", sender))
        or submitted.startswith("auto")
        or any(name in headers for name in ("x-autoreply", "x-autorespond"))
        or header(headers, "precedence").lower() == "auto_reply"
    )
    # The words of the email that came back are ours, or a player's, and say nothing of its fate.
    own = "\n".join(_COPY_STARTS.split(text, 1)[0] for kind, text in parts if "rfc822" not in kind)
    report = "\n".join(text for kind, text in parts if kind.endswith("delivery-status"))
    if actions := set(_ACTION.findall(report or (own if system else ""))):  # RFC 3464
        return "bounce" if actions & {"fail", "expired"} else "automatic"
    own = " ".join(own.split())
    returned = any("rfc822" in kind or "message-id:" in text for kind, text in parts)
    if _FAILED.search(subject):
        system = system or (returned and not _ANSWER_OR_FORWARD.match(subject))
    elif _AUTOMATIC_REPLY.match(subject) or (automatic and _AWAY.search(subject if system else f"{subject} {own}")):
        return "automatic"
    if not system and not automatic:
        return "personal"
    if _ARRIVED.search(subject) or _DELAY_IN_SUBJECT.search(subject) or _STILL_TRYING.search(own):
        return "automatic"
    # A mail system may write in any language, so returning the email is enough. A postmaster may be a person.
    if returned or _FAILED.search(f"{subject} {own}") or "daemon" in sender or "x-failed-recipients" in headers:
        return "bounce"
    if system and automatic:
        return "unclear"
    return "automatic" if automatic else "personal"
