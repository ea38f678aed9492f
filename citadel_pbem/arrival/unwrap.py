"""Unwrapping whatever arrived, layer by layer, and collecting all that looks like a turn. Nothing is checked here."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from email.errors import InvalidBase64LengthDefect, MissingHeaderBodySeparatorDefect
from email.message import Message
from email.parser import BytesFeedParser
from email.policy import Compat32
from typing import Any, NamedTuple, cast

from ..chain.form import from_base64
from ..chain.turns import MAX_ARRIVAL, MAX_BYTES
from ..errors import Damaged
from ..typed import decode_text
from . import outlook, prose
from .budget import MOST_PARTS, Budget, over_budget
from .pastes import Pastes

_ASK = "Look for the attachment whose name ends in .json, or ask for the turn as text to paste."

# The most telling come first: an email with a winmail.dat and a logo is about the first.
NOT_A_TURN = {
    "encrypted": "This email is encrypted, or sealed with S/MIME, so only your mail program can read it. "
    "Open it there, and save the attachment whose name ends in .json, or copy the text.",
    "winmail": "This is Outlook's winmail.dat, and no turn can be read from it. "
    "Ask the sender to send the turn again in a plain-text email, or as text to paste.",
    "outlook-msg": "This is an Outlook .msg file or an old Office document, and no turn can be read from it. "
    "If Outlook shows a turn in it, save the attachment or copy the text there. If not, ask for the turn again.",
    "backup-file": "This is a backup of a player's secret, not a turn. Use Restore for it, and never send it.",
    "setup-file": "This is Evil's secret set-up, not a turn. Load it when you set up, and never send it.",
    "orders-file": "These are orders, not a turn. Use them when you play your own turn.",
    "no-turn-in-email": "This email holds no turn. If your mail shows a file attached to it, save that file, and open "
    "it. If not, the attachment may have been left off. Ask for it again.",
    "no-turn-in-zip": f"This zip file holds no turn. {_ASK}",
    "locked-zip": "This zip file is damaged, or locked, or packed in a rare way. Unpack it, and open the turn.",
    "web-page": "This is a web page, saved in place of the attachment. "
    "Go back to the email, use the attachment's own download button, and open that file.",
    "picture": f"This is a picture, not a turn. {_ASK}",
    "empty-file": "This file is empty. The download may not have finished. Save the attachment again.",
    "not-a-turn-file": f"This is not a Citadel turn. {_ASK}",
}

_SMIME_ENVELOPE = bytes.fromhex("06092a864886f70d010703")
_PROTECTED_BY_OUTLOOK = bytes.fromhex("76e80460c411e386")
_ESCAPED_LETTER = b"\\u006"  # Any letter in JSON may be written as an escape, and this is how those of a to o start.
# Perhaps an mbox's first line, then any headers, and then one of the usual ones.
_EMAIL_HEADERS = re.compile(
    rb"(?i)(?:>?From [^\n]*+\n)?(?:[!-9;-z]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)*?"
    rb"(?:content-type|mime-version|from|received|message-id|subject):"
)


class Find(NamedTuple):
    """Something that looks like a turn file or a short turn."""

    readings: Sequence[bytes | Damaged]  # the bytes that it may have had when it was sent, or why it gives none
    number: int  # of its newest turn
    game_mark: bytes | None = None  # the start of a whole file's first signature, which tells games apart
    attached: bool = False  # it is a file of its own, and not a part of a text
    may_be_short: bool = False
    sent_as_text: bool = False  # it is JSON that has been through a mail or chat program as text


class Search:
    def __init__(self) -> None:
        self.finds: list[Find] = []
        self.other_things: set[str] = set()  # the keys of NOT_A_TURN that fit what else was there
        self.message_id = ""  # of the first email that has one
        self._budget = Budget()
        self.pastes = Pastes(self._budget)

    def look_in(self, data: bytes, name: str = "", depth: int = 0) -> None:
        """`name` is that of a file inside another, `depth` layers down. Raises Damaged if it would cost too much."""
        self._budget.count_part(len(data) if depth else 0, depth)
        self._look_by_kind(data, name, depth)

    def _look_by_kind(self, data: bytes, name: str, depth: int) -> None:
        if _SMIME_ENVELOPE in data[:20] or data.startswith(_PROTECTED_BY_OUTLOOK):
            self.other_things.add("encrypted")
        elif data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\0", b"MM\0*")):
            self.other_things.add("picture")
        elif data.startswith((b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh9")):
            self.other_things.add("locked-zip")
        elif data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b")):
            self._look_in_archive(data, name, depth)
        elif data.startswith(outlook.MSG_START):
            self._look_in_outlook("outlook-msg", outlook.properties_of_msg(data), depth)
        elif data.startswith(outlook.WINMAIL_START):
            self._look_in_outlook("winmail", outlook.properties_of_winmail(data), depth)
        else:
            self._look_in_text(data, name, depth)

    def _look_in_archive(self, data: bytes, name: str, depth: int) -> None:
        if data.count(b"PK\x01\x02") > MOST_PARTS:  # Each starts an entry of a zip's directory.
            raise over_budget()
        for inner_name, content in _unpacked(data, name, self._budget):
            if content is None:  # Each failure may have cost a whole unpacking, so one is enough.
                self.other_things.add("locked-zip")
                return
            if len(content) > MAX_ARRIVAL:
                raise over_budget()
            self.look_in(content, inner_name, depth + 1)
        self.other_things.add("no-turn-in-zip")

    def _look_in_outlook(self, code: str, properties: Iterable[tuple[int, bytes]], depth: int) -> None:
        self.other_things.add(code)
        for property_id, value in properties:
            if property_id == outlook.MESSAGE_ID:
                self.message_id = self.message_id or value[:1000].decode(errors="replace").strip()
            else:
                self.look_in(value, "attachment" if property_id == outlook.ATTACHMENT else "", depth + 1)

    def _look_in_text(self, text: bytes, name: str, depth: int) -> None:
        if b"\n" not in text:  # the line ends of old Macs
            text = text.replace(b"\r", b"\n")
        if not _EMAIL_HEADERS.match(text, 0, 100_000):  # Each part of an email has its own encoding.
            text = decode_text(text).encode()
        text = text.lstrip()
        if not text:
            self.other_things.add("empty-file")
        elif text.startswith(b"{") and not text.startswith(b"{\\rtf"):
            self._look_in_json(text, name, attached=bool(name) or depth == 0)
        elif _EMAIL_HEADERS.match(text, 0, 100_000):
            self._look_in_email(text, depth)
        else:
            self._look_in_prose(text, depth)

    def _look_in_email(self, data: bytes, depth: int) -> None:
        self.other_things.add("no-turn-in-email")
        finds_before = len(self.finds)
        emails = [data]
        if data.startswith(b"From "):  # an mbox
            emails = re.split(rb"\nFrom [^\n]{1,200}\n(?=[!-9;-z]{1,80}:)", data, maxsplit=MOST_PARTS)
        for email in emails:
            message = self._parsed(email, depth)
            self.message_id = self.message_id or str(message.get("message-id", "")).strip()
            for part in message.walk():
                if part.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
                    self.other_things.add("encrypted")
                if not part.is_multipart():
                    content = content_of(part)
                    self._budget.spend(len(content))
                    self._look_by_kind(content, part.get_filename(""), depth + 1)
        if len(self.finds) == finds_before and len(data) <= MAX_BYTES:
            self._look_in_prose(data)  # Its parts may not be as its headers say.

    def _parsed(self, email: bytes, depth: int) -> Message:
        self._budget.count_part(depth=depth)  # Parsing counts the parts inside it.
        email = re.sub(rb"(?i)\A>?From [^\n]*+\n", b"", email)  # `email` knows an mbox's line only as "From ".
        message = parse_email(email, self._budget, depth)
        defects = {type(defect) for part in message.walk() for defect in part.defects}
        if MissingHeaderBodySeparatorDefect in defects and len(email) <= prose.MOST_COPIED:
            return parse_email(prose.with_headers_mended(email, self._budget), self._budget, depth)
        return message

    def _look_in_json(self, text: bytes, name: str, attached: bool) -> None:
        may_be_signed = b'"signature"' in text or _ESCAPED_LETTER in text
        if b" CITADEL TURN " in text and not may_be_signed:  # It is a chat's export.
            self._look_in_prose(text)
            return
        if len(text) <= MAX_BYTES:  # Else its verdict will say that it is too large.
            if code := _other_file_of_ours(text):
                self.other_things.add(code)
                return
            if b"citadel-pbem" not in text and not may_be_signed:
                self._look_in_prose(text)
                return

        self._budget.spend(2 * min(len(text), MAX_BYTES))
        numbered = re.search(r"turn-([0-9]{1,4})\b", name)
        number = int(numbered[1]) if numbered else 0
        sent_as_text = not attached or not text.isascii()  # The program writes pure ASCII.
        if len(text) > prose.MOST_COPIED or prose.compact_json(text):
            self._add([text, *prose.without_added_links(text)], number, attached, sent_as_text)
            return
        # It may be a paste with words after it, or the top of a thread.
        pasted = prose.pasted_json_in(text, self._budget)
        self._add([text, *next(pasted, [])], number, attached, sent_as_text)
        for readings in pasted:
            self._add(readings, sent_as_text=True)
        self._add_blocks_in(text)

    def _look_in_prose(self, text: bytes, depth: int | None = None) -> None:
        """With a `depth`, it also searches the files that the text holds."""
        finds_before = len(self.finds)
        words = prose.plain_words(text) if b"citadel-pbem" in text or self.pastes.could_be_in(text) else text
        self._add_blocks_in(words)
        for version in dict.fromkeys([words, text]):  # What looked like tags may be a part of a turn's comment.
            for readings in prose.pasted_json_in(version, self._budget):
                self._add(readings, sent_as_text=True)
        if depth is not None:
            if source := prose.email_source_in(words):
                self._budget.count_part(len(source), depth)
                self._look_in_email(source, depth + 1)
            for name, content in prose.uuencoded_files(text, self._budget):
                self.look_in(content, name, depth + 1)
        if b"-BEGIN PGP MESSAGE-" in text:
            self.other_things.add("encrypted")
        if len(self.finds) == finds_before and prose.is_markup(text):
            self.other_things.add("web-page")

    def _add_blocks_in(self, text: bytes) -> None:
        for number, content in self.pastes.blocks_in(text):
            if isinstance(content, Damaged):
                self.finds.append(Find([content], number))
            else:
                self._add([content], number)

    def _add(self, readings: list[bytes], number: int = 0, attached: bool = False, sent_as_text: bool = False) -> None:
        """Guesses the turn and the game without decoding the JSON. `number` is what a marker or a file's name says."""
        readings = list(dict.fromkeys(readings))
        data = readings[-1]
        has_short_keys = any(sign in data for sign in (b'"game"', b'"turn"', _ESCAPED_LETTER))
        may_be_short = has_short_keys and not re.search(rb'"turns"\s*+:', data)
        game_mark = None
        if may_be_short:
            if inside := re.search(rb'"number"\s{0,200}:\s{0,200}([0-9]{1,4})', data):
                number = max(number, int(inside[1]))
        else:
            number = max(number, *(reading.count(b'"signature"') for reading in readings))
            if signature := re.search(rb'"signature"\s{0,200}:\s{0,200}"([0-9a-f]{16})', data):
                game_mark = signature[1]
        self.finds.append(Find(readings, number, game_mark, attached, may_be_short, sent_as_text))


def _other_file_of_ours(text: bytes) -> str | None:
    if b'"signature"' in text:
        return None
    if b'"citadel-pbem-backup"' in text[:4000]:
        return "backup-file"
    if b'"format"' in text:
        return None
    if b'"levels"' in text:
        return "setup-file"
    return "orders-file" if any(key in text for key in (b'"moves"', b'"enter"', b'"actions"')) else None


def _unpacked(data: bytes, name: str, budget: Budget) -> Iterator[tuple[str, bytes | None]]:
    """The files in a zip or a gzip. A content is None if it cannot be read."""
    try:
        if not data.startswith(b"PK"):
            stream = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
            content = budget.inflate(stream, data, MAX_ARRIVAL)
            yield name or "unpacked", content if stream.eof or len(content) > MAX_ARRIVAL else None
            return
        archive = zipfile.ZipFile(io.BytesIO(data))
        for entry in archive.infolist():
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others unpack with no bound.
                yield entry.filename, None
            elif not entry.filename.endswith("/") and not entry.filename.startswith("__MACOSX/"):
                budget.spend(min(entry.file_size, MAX_ARRIVAL))  # `zipfile` unpacks no more than that.
                yield entry.filename, archive.open(entry).read(MAX_ARRIVAL + 1)
    except Damaged:
        raise
    except Exception:  # On a malformed archive, zipfile raises errors of all kinds.
        yield name, None


def parse_email(data: bytes, budget: Budget, depth: int = 0, keep_enclosed: bool = False) -> Message:
    """Parses with `email`, and counts its work. With `keep_enclosed`, an enclosed email stays in one piece."""
    lines = data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
    budget.spend(100 * lines)

    class Policy(Compat32):
        def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
            name, value = super().header_source_parse(sourcelines)
            budget.spend(500)
            return name, value[:1000].strip()  # The time for its parameters grows with the square of its length.

    class Part(Message):
        layer = depth

        def attach(self, payload: Any) -> None:
            payload.layer = self.layer + 1
            # Each line is tried against the boundary of every part that it is inside.
            budget.count_part(0 if self.is_multipart() else 15 * lines, payload.layer)
            super().attach(payload)

        def get_content_type(self) -> str:
            content_type = super().get_content_type()
            encoding = str(self.get("content-transfer-encoding")).strip().lower()
            if keep_enclosed or encoding in ("base64", "quoted-printable"):  # `email` would not undo that.
                return content_type.replace("message/", "enclosed/")
            return content_type

        def get_param(self, param: str, failobj: Any = None, header: str = "content-type", unquote: bool = True) -> Any:
            """The raw value, since a malformed RFC 2231 one raises errors of several kinds."""
            with suppress(Exception):
                value = super().get_param(param, failobj, header, unquote)
                return value[2] if isinstance(value, tuple) else value
            return failobj

    parser = BytesFeedParser(Part, policy=Policy())
    for offset in range(0, len(data), 2**16):
        parser.feed(data[offset : offset + 2**16])
    return parser.close()


def content_of(part: Message) -> bytes:
    content = cast(bytes, part.get_payload(decode=True))
    if any(isinstance(defect, InvalidBase64LengthDefect) for defect in part.defects):  # It was cut off.
        return from_base64(content)
    return content
