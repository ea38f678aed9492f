"""What an email claims of itself: who wrote it, about which game, and whether it is a bounce. None of it is proved."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parseaddr, parsedate_to_datetime
from typing import Literal, NamedTuple

from ..arrival.budget import Budget
from ..arrival.unwrap import content_of, parse_email
from ..chain.keys import digest
from ..errors import Damaged
from ..rules.words import quoted

# Outlook's sign-in page turns the spaces of a subject into plus signs.
_GAME_ID = re.compile(r"citadel[ +]game[ +]([0-9a-f]{8})|citadel-([0-9a-f]{8})-turn")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}")
_OUR_MESSAGE_ID = re.compile(r"([0-9a-f]{32})(?:\.([0-9]{1,6}))?@citadel-pbem\.invalid")
_THREAD_HEADERS = re.compile(r"(?:references|in-reply-to):(?:[\s>,]|<br>|(?:<|&lt;)[^\s<>]{1,300})*+")
_START_OF_RETURNED_COPY = re.compile(
    r"(?m)^[> ]*(?:received|return-path|dkim-signature|mime-version):|citadel[ +]game[ +][0-9a-f]{8}"
)
# What became of an email, in a delivery status report (RFC 3464).
_ACTION = re.compile(r"(?m)^action: *(fail|expired|delayed|deliver|relayed|expanded)")

MAIL_SYSTEM = re.compile(r"mailer.?daemon|mail.deliver|post.?master|microsoftexchange|<>")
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

# "unclear" is from a mail system, and says neither that an email has failed nor that it has not.
EmailKind = Literal["bounce", "unclear", "automatic", "personal"]


class Envelope(NamedTuple):
    kind: EmailKind = "personal"
    writer: str = ""  # the From line
    sender: str = ""  # the address in it, in small letters
    subject: str = ""
    written: datetime | None = None
    game: str = ""  # the start of its id
    turn: int = 0  # by the names of the attachments
    # Our emails that it is about: by the start of the turn's hash, which of that turn's emails, counting from 0.
    quoted: Mapping[str, int | None] = {}
    addresses: Sequence[str] = ()  # in its text
    digest: str = ""  # by which it is known if it is read again

    @property
    def name(self) -> str:
        return f"An email from {quoted(self.writer[:80])}"

    def is_older_than(self, time: str) -> bool:
        """By more than two clocks may differ."""
        return self.written is not None and datetime.fromisoformat(time) - self.written > timedelta(days=1)


def read_envelope(data: bytes) -> Envelope:
    headers = BytesHeaderParser().parsebytes(data[:65536])
    parts = []
    with suppress(Damaged):  # A notice says what it has to say, and quotes our headers, well within the first MiB.
        # An enclosed email stays in one piece, so that a forwarded notice is not taken for the sender's own.
        parts = list(parse_email(data[: 2**20], Budget(), keep_enclosed=True).walk())
    texts = []  # each with its content type, in small letters
    for part in parts:
        if part is not parts[0] and "message-id" in part:  # Some mail systems return an email as a bare part.
            texts.append(("text/rfc822-headers", f"message-id: {part['message-id']}".lower()))
        if not part.is_multipart() and part.get_content_maintype() != "image":
            texts.append((part.get_content_type(), content_of(part).decode(errors="replace").lower()))
    all_text = "\n".join(text for _, text in texts)
    file_names = " ".join(part.get_filename("") for part in parts).lower()
    subject = _header(headers, "subject")
    game = _GAME_ID.search(f"{subject.lower()}\n{file_names}\n{all_text}")

    # A returned email names the earlier emails of its thread too, and those did arrive.
    ids = _OUR_MESSAGE_ID.findall(_THREAD_HEADERS.sub("", all_text))
    answered = _header(headers, "in-reply-to") or _header(headers, "references").rpartition("<")[2]
    our_emails = [(turn, int(email or 0)) for turn, email in ids or _OUR_MESSAGE_ID.findall(answered.lower())]

    written = None
    with suppress(ValueError, OverflowError):
        written = parsedate_to_datetime(_header(headers, "date"))
        written = written.replace(tzinfo=written.tzinfo or UTC)
    return Envelope(
        kind=_kind(headers, texts),
        writer=_header(headers, "from"),
        sender=parseaddr(_header(headers, "from")[:400])[1].lower(),
        subject=subject,
        written=written,
        game=game[1] or game[2] if game else "",
        turn=max(map(int, re.findall(r"citadel-\w+-turn-([0-9]{1,4})", file_names)), default=0),
        quoted=dict(sorted(our_emails)),  # Of one turn's emails, the last counts.
        addresses=_ADDRESS.findall(all_text)[:100],
        digest=digest("notice", data).hex()[:16],
    )


def _header(headers: Message, name: str) -> str:
    value = str(headers.get(name, ""))[:2000]
    with suppress(MessageError, LookupError, ValueError):
        value = str(make_header(decode_header(value)))
    return " ".join(value.split())


def _kind(headers: Message, texts: list[tuple[str, str]]) -> EmailKind:
    """A report in a standard form decides. Without one, the sender and the wording do."""
    subject = _header(headers, "subject").lower()
    writer = _header(headers, "from").lower()
    content_type = _header(headers, "content-type").lower()
    # The words of an email that came back are ours, or a player's, and say nothing of its fate.
    own_texts = [_START_OF_RETURNED_COPY.split(text, maxsplit=1)[0] for kind, text in texts if "rfc822" not in kind]
    words = " ".join(" ".join(own_texts).split())
    returns_an_email = any("rfc822" in kind or "message-id:" in text for kind, text in texts)
    names_failures = "x-failed-recipients" in headers
    from_mail_system = bool(MAIL_SYSTEM.search(writer)) or names_failures or "delivery-status" in content_type

    if "disposition-notification" in content_type or "feedback-report" in content_type:
        return "automatic"
    report = "\n".join(text for kind, text in texts if kind.endswith("delivery-status"))
    if not report and from_mail_system:  # Some put the report's lines in the body.
        report = "\n".join(own_texts)
    if actions := set(_ACTION.findall(report)):
        return "bounce" if actions & {"fail", "expired"} else "automatic"

    by_a_program = _is_marked_automatic(headers)
    is_away = _AWAY.search(subject if from_mail_system else f"{subject} {words}")
    if _FAILED.search(subject):
        # Whoever returns an email under such a subject is a mail system, unless they answer or forward a notice.
        if returns_an_email and not _ANSWER_OR_FORWARD.match(subject):
            from_mail_system = True
    elif _AUTOMATIC_REPLY.match(subject) or (by_a_program and is_away):
        return "automatic"
    if not from_mail_system and not by_a_program:
        return "personal"
    if _ARRIVED.search(subject) or _DELAY_IN_SUBJECT.search(subject) or _STILL_TRYING.search(words):
        return "automatic"
    # A mail system may write in any language, so returning the email is enough.
    if returns_an_email or names_failures or "daemon" in writer or _FAILED.search(f"{subject} {words}"):
        return "bounce"
    if not by_a_program:  # A postmaster may be a person.
        return "personal"
    return "unclear" if from_mail_system else "automatic"


def _is_marked_automatic(headers: Message) -> bool:
    return bool(
        MAIL_SYSTEM.search(_header(headers, "return-path").lower())
        or re.search(r"no.?reply@", _header(headers, "from").lower())
        or _header(headers, "auto-submitted").lower().startswith("auto")
        or "x-autoreply" in headers
        or "x-autorespond" in headers
        or _header(headers, "precedence").lower() == "auto_reply"
    )
