"""This module searches whatever arrived for turn files, layer by layer, within fixed limits of work."""

import io
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from ..chain.turns import MAX_ARRIVAL, MAX_BYTES
from ..errors import Damaged
from ..input_files.text import DEFAULT_CHARSET, as_utf8
from . import outlook, prose
from .budget import MOST_PARTS, Budget, over_budget
from .finds import ESCAPED_LETTER, Find
from .mime import Part, uuencoded_files
from .not_a_turn import code_for_binary_file, code_for_json_file

if TYPE_CHECKING:
    from .blocks import BlockFinder

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")  # The second is that of an empty zip.
_ZIP_DIRECTORY_ENTRY = b"PK\x01\x02"
_GZIP_START = b"\x1f\x8b"
_GZIP_WBITS = 16 + zlib.MAX_WBITS  # This tells zlib to expect gzip's header.

# Perhaps an mbox's first line, then any headers, and then one of the usual ones.
_EMAIL_HEADERS = re.compile(
    rb"(?i)(?:>?From [^\n]*+\n)?(?:[!-9;-z]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)*?"
    rb"(?:content-type|mime-version|from|received|message-id|subject):"
)
_NEXT_IN_MBOX = re.compile(rb"\nFrom [^\n]{1,200}\n(?=[!-9;-z]{1,80}:)")
_NUMBER_IN_FILE_NAME = re.compile(r"turn-([0-9]{1,4})\b")


class TurnSearch:
    """A `TurnSearch` unwraps one arrival, and collects all that looks like a turn in it."""

    def __init__(self) -> None:
        self.finds: list[Find] = []
        self.not_a_turn_codes: set[str] = set()  # the keys of NOT_A_TURN that fit what else was there
        self.message_id = ""  # of the first email that has one
        self._budget = Budget()

    @cached_property
    def block_finder(self) -> "BlockFinder":
        from .blocks import BlockFinder  # A plain turn file has no need of it.

        return BlockFinder(self._budget)

    def look_in(self, data: bytes, name: str = "", depth: int = 0, charset: str = DEFAULT_CHARSET) -> None:
        """Searches data of any kind, and all that is inside it. Raises `Damaged` if that would cost too much.

        `name` is its file name, if it came as a file inside another, and `depth` counts the layers around it.
        """
        self._budget.count_part(len(data) if depth else 0, depth)
        if code := code_for_binary_file(data):
            self.not_a_turn_codes.add(code)
        elif data.startswith(_ZIP_STARTS):
            self._look_in_zip(data, depth)
        elif data.startswith(_GZIP_START):
            self._look_in_gzip(data, name, depth)
        elif data.startswith(outlook.MSG_START):
            self.not_a_turn_codes.add("outlook-msg")
            self._look_in_outlook_items(outlook.items_in_msg(data), depth)
        elif data.startswith(outlook.WINMAIL_START):
            self.not_a_turn_codes.add("winmail")
            self._look_in_outlook_items(outlook.items_in_winmail(data), depth)
        else:
            if b"\n" not in data:  # The line ends of old Macs.
                data = data.replace(b"\r", b"\n")
            self._look_in_text(data, name, depth, charset)

    def _look_in_text(self, data: bytes, name: str, depth: int, charset: str) -> None:
        """Searches a text in any encoding, which may be JSON, an email or prose."""
        text = data if _is_email(data) else as_utf8(data, charset)  # Each part of an email has its own charset.
        trimmed = text.removeprefix(BOM_UTF8).lstrip()
        if not trimmed:
            self.not_a_turn_codes.add("empty-file")
        elif trimmed.startswith(b"{") and not trimmed.startswith(b"{\\rtf"):
            self._look_in_json(text, name, attached=bool(name) or depth == 0)
        elif _is_email(trimmed):
            self._look_in_email(trimmed, depth)
        else:
            self._look_in_prose(trimmed, depth)

    def _look_in_json(self, text: bytes, name: str, attached: bool) -> None:
        """Searches a text that starts like JSON: a turn file, another of our files, or a chat's export."""
        if b" CITADEL TURN " in text and not _may_have_signature(text):  # It is a chat's export.
            self._look_in_prose(text)
        elif len(text) > MAX_BYTES:
            self._add_turn_file(text, name, attached)  # Its verdict will say that it is too large.
        elif code := code_for_json_file(text):
            self.not_a_turn_codes.add(code)
        elif b"citadel-pbem" in text or _may_have_signature(text):
            self._add_turn_file(text, name, attached)
        else:
            self._look_in_prose(text)

    def _add_turn_file(self, text: bytes, name: str, attached: bool) -> None:
        """Adds the find for a text that starts with a turn file, and the finds for any turns below that."""
        self._budget.spend(2 * min(len(text), MAX_BYTES))
        without_bom = text.removeprefix(BOM_UTF8)
        sent_as_text = not attached or not without_bom.isascii()  # The program writes pure ASCII.

        def add_first_turn(other_readings: list[bytes]) -> None:
            readings = list(dict.fromkeys([text, *other_readings]))  # The text is tried as it stands first.
            self.finds.append(Find.from_readings(readings, _number_in_file_name(name), attached, sent_as_text))

        if len(text) > prose.MOST_PASTED_JSON or _is_json(without_bom):
            add_first_turn(prose.versions_without_links(without_bom))
            return
        # It may be a paste with words after it, or the top of a thread.
        pasted_turns = self._pasted_json_in(without_bom)
        add_first_turn(next(pasted_turns, []))
        self._add_pasted_json(pasted_turns)
        self._add_blocks_in(without_bom)

    def _look_in_prose(self, text: bytes, depth: int | None = None) -> None:
        """Searches running text for pasted turns. With a `depth`, it also searches the files that the text holds."""
        finds_before = len(self.finds)
        plain_text = b""
        if b"citadel-pbem" in text or self.block_finder.could_find_in(text):
            plain_text = prose.without_initials(prose.without_markup(text))
        self._add_blocks_in(plain_text)
        self._add_pasted_json(self._pasted_json_in(plain_text))
        if text != plain_text:  # What looked like tags may have been a part of a turn's comment.
            self._add_pasted_json(self._pasted_json_in(text))
        if depth is not None:
            self._look_in_email_source(plain_text or text, depth)
            for name, content in uuencoded_files(text, self._budget):
                self.look_in(content, name, depth + 1)
        if b"-BEGIN PGP MESSAGE-" in text:
            self.not_a_turn_codes.add("encrypted")
        if len(self.finds) == finds_before and prose.is_markup(text):
            self.not_a_turn_codes.add("web-page")

    def _add_blocks_in(self, text: bytes) -> None:
        """Adds a find for each block of base64 that was pasted in the text, even a damaged one."""
        for number, content in self.block_finder.find_in(text):
            if isinstance(content, Damaged):
                self.finds.append(Find([content], number))
            else:
                self.finds.append(Find.from_readings([content], number))

    def _add_pasted_json(self, pasted_turns: Iterable[list[bytes]]) -> None:
        for readings in pasted_turns:
            self.finds.append(Find.from_readings(readings, sent_as_text=True))

    def _pasted_json_in(self, text: bytes) -> Iterator[list[bytes]]:
        """Yields the readings of each turn that was pasted as JSON, and counts the work."""
        if b"citadel-pbem" in text:  # Mending is slow work, so it counts for more.
            self._budget.spend(16 * min(len(text), prose.MOST_PASTED_JSON))
        for readings in prose.pasted_json_in(text):
            self._budget.count_part()
            yield readings

    def _look_in_email_source(self, text: bytes, depth: int) -> None:
        """Searches the email whose source the text shows, if it shows one."""
        if source := prose.email_source_in(text):
            self._budget.count_part(len(source), depth)
            self._look_in_email(source, depth + 1)

    def _look_in_email(self, data: bytes, depth: int) -> None:
        """Searches one email, or each email of an mbox."""
        self.not_a_turn_codes.add("no-turn-in-email")
        finds_before = len(self.finds)
        emails = _NEXT_IN_MBOX.split(data, MOST_PARTS) if data.startswith(b"From ") else [data]
        for email in emails:
            whole = Part.parse(email)
            if not self.message_id:
                self.message_id = str(whole.headers.get("message-id", "")).strip()
            if _has_turn_among_headers(email, whole):
                self._look_in_prose(email)
            else:
                self._look_in_mime_part(whole, depth + 1)
        if len(self.finds) == finds_before and len(data) <= MAX_BYTES:
            self._look_in_prose(data)  # Its parts may not be as its headers say.

    def _look_in_mime_part(self, part: Part, depth: int) -> None:
        if part.is_encrypted:
            self.not_a_turn_codes.add("encrypted")
        if part.has_children:
            self._budget.count_part(len(part.body) // 4, depth)
            for child in part.children():
                self._look_in_mime_part(child, depth + 1)
        else:
            self.look_in(part.content(), part.file_name, depth, part.charset)

    def _look_in_zip(self, data: bytes, depth: int) -> None:
        if data.count(_ZIP_DIRECTORY_ENTRY) > MOST_PARTS:
            raise over_budget()
        for name, content in _files_in_zip(data):
            if content is None:
                self.not_a_turn_codes.add("locked-zip")
                return  # Each failure may have cost a whole unpacking, so one is enough.
            if len(content) > MAX_ARRIVAL:
                raise over_budget()
            self.look_in(content, name, depth + 1)
        self.not_a_turn_codes.add("no-turn-in-zip")

    def _look_in_gzip(self, data: bytes, name: str, depth: int) -> None:
        stream = zlib.decompressobj(wbits=_GZIP_WBITS)
        with suppress(zlib.error):
            content = self._budget.inflate(stream, data, MAX_ARRIVAL)
            if len(content) > MAX_ARRIVAL:
                raise over_budget()
            if stream.eof:
                self.look_in(content, name or "unpacked", depth + 1)
        self.not_a_turn_codes.add("no-turn-in-zip" if stream.eof else "locked-zip")

    def _look_in_outlook_items(self, items: Iterable[outlook.Item], depth: int) -> None:
        for item in items:
            if item.name != outlook.MESSAGE_ID:
                self.look_in(item.content, item.name, depth + 1)
            elif not self.message_id:
                self.message_id = item.content[:1000].decode(errors="replace").strip()


def _is_email(text: bytes) -> bool:
    return bool(_EMAIL_HEADERS.match(text, 0, 100_000))


def _has_turn_among_headers(email: bytes, whole: Part) -> bool:
    """Says whether an email was copied from a mail program, with no blank line between its headers and a turn."""
    head = email[: len(email) - len(whole.body)]
    return not whole.headers.keys() and (b"CITADEL" in head or b'"citadel-pbem"' in head)


def _is_json(text: bytes) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return False
    return True


def _may_have_signature(text: bytes) -> bool:
    """Says whether the JSON has the key "signature", or has escapes that may spell it."""
    return b'"signature"' in text or ESCAPED_LETTER in text


def _number_in_file_name(name: str) -> int:
    """Returns the turn number that a file's name gives, or 0."""
    number = _NUMBER_IN_FILE_NAME.search(name)
    return int(number[1]) if number else 0


def _files_in_zip(data: bytes) -> Iterator[tuple[str, bytes | None]]:
    """Yields the name and the content of each file in a zip. The content is None if it cannot be read."""
    import zipfile  # Slow to load, and a plain turn file has no need of it.

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception:  # On a malformed archive, zipfile raises errors of all kinds.
        yield "", None
        return
    for entry in archive.infolist():
        if entry.filename.endswith("/") or entry.filename.startswith("__MACOSX/"):
            continue
        content = None
        # The other methods are unpacked with no bound on their size.
        if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with suppress(Exception), archive.open(entry) as file:
                content = file.read(MAX_ARRIVAL + 1)
        yield entry.filename, content
