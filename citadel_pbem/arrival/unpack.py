"""Searching whatever arrived for turn files, within fixed limits of work."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from ..chain.turns import MAX_ARRIVAL, MAX_BYTES
from ..errors import Damaged
from ..input_files.text import as_utf8
from . import outlook, prose
from .budget import MOST_PARTS, Budget, too_much
from .finds import Find
from .mime import Part, uuencoded_in
from .not_a_turn import binary_kind, json_kind

if TYPE_CHECKING:
    from .blocks import Pastes

_EMAIL = re.compile(
    rb"(?i)(?:>?From [^\n]*+\n)?(?:[!-9;-z]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)*?"
    rb"(?:content-type|mime-version|from|received|message-id|subject):"
)
_NEXT_IN_MBOX = re.compile(rb"\nFrom [^\n]{1,200}\n(?=[!-9;-z]{1,80}:)")
_OUR_JSON = (b"citadel-pbem", b'"signature"', b"\\u006")  # Any letter may be written as an escape.


class Search:
    def __init__(self) -> None:
        self.finds: list[Find] = []
        self.others: set[str] = set()  # codes for what else was there
        self.message_id = ""
        self._budget = Budget()

    @cached_property
    def pastes(self) -> "Pastes":
        from .blocks import Pastes  # A plain turn file has no need of it.

        return Pastes(self._budget)

    def look(self, data: bytes, name: str = "", depth: int = 0, charset: str = "cp1252") -> None:
        self._budget.part(len(data) if depth else 0, depth)
        if kind := binary_kind(data):
            self.others.add(kind)
        elif data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            self._in_zip(data, depth)
        elif data.startswith(b"\x1f\x8b"):
            self._in_gzip(data, name, depth)
        elif data.startswith(outlook.MSG):
            self._in_outlook(outlook.in_msg(data), "outlook-msg", depth)
        elif data.startswith(outlook.WINMAIL):
            self._in_outlook(outlook.in_winmail(data), "winmail", depth)
        else:
            if b"\n" not in data:  # The line ends of old Macs.
                data = data.replace(b"\r", b"\n")
            text = data if _EMAIL.match(data, 0, 100_000) else as_utf8(data, charset)
            start = text.removeprefix(b"\xef\xbb\xbf").lstrip()
            if not start:
                self.others.add("empty-file")
            elif start.startswith(b"{") and not start.startswith(b"{\\rtf"):
                self._in_json(text, name, attached=bool(name) or not depth)
            elif _EMAIL.match(start, 0, 100_000):
                self._in_email(start, depth)
            else:
                self._in_text(start, depth)

    def _in_json(self, text: bytes, name: str, attached: bool) -> None:
        if b" CITADEL TURN " in text and not any(sign in text for sign in _OUR_JSON[1:]):
            self._in_text(text)  # It is a chat's export.
        elif len(text) <= MAX_BYTES and (kind := json_kind(text)):
            self.others.add(kind)
        elif len(text) > MAX_BYTES or any(sign in text for sign in _OUR_JSON):
            self._budget.spend(2 * min(len(text), MAX_BYTES))
            # It is taken as it stands first. The other readings serve a paste with text after it.
            start = text.removeprefix(b"\xef\xbb\xbf")
            alone = len(text) > prose.MOST_PASTED_JSON or _is_json(start)
            pieces = iter([prose.without_links(start)]) if alone else self._json_in(start)
            numbered = re.search(r"turn-([0-9]{1,4})\b", name)
            readings = list(dict.fromkeys([text, *next(pieces, [])]))
            as_text = not attached or not start.isascii()  # The program writes pure ASCII.
            self.finds.append(Find.of(readings, int(numbered[1]) if numbered else 0, attached, as_text))
            if not alone:  # It may be the top of a thread.
                self.finds += [Find.of(readings, 0, as_text=True) for readings in pieces]
                self._pastes_in(start)
        else:
            self._in_text(text)

    def _in_text(self, text: bytes, depth: int | None = None) -> None:
        """With no depth, it is not searched for the source of an email, nor for files."""
        count = len(self.finds)
        bare = b""
        if b"citadel-pbem" in text or self.pastes.may_be_in(text):
            bare = prose.without_initials(prose.without_markup(text))
        self._pastes_in(bare)
        for version in dict.fromkeys([bare, text]):  # The tags may have been inside a comment.
            self.finds += [Find.of(readings, 0, as_text=True) for readings in self._json_in(version)]
        if depth is not None:
            if source := prose.email_source_in(bare or text):
                self._budget.part(len(source), depth)
                self._in_email(source, depth + 1)
            for name, content in uuencoded_in(text, self._budget):
                self.look(content, name, depth + 1)
        if b"-BEGIN PGP MESSAGE-" in text:
            self.others.add("encrypted")
        if len(self.finds) == count and prose.is_markup(text):
            self.others.add("web-page")

    def _pastes_in(self, text: bytes) -> None:
        for number, pasted in self.pastes.search(text):
            self.finds.append(Find([pasted], number) if isinstance(pasted, Damaged) else Find.of([pasted], number))

    def _json_in(self, text: bytes) -> Iterator[list[bytes]]:
        if b"citadel-pbem" in text:  # Mending is slow work, so it counts for more.
            self._budget.spend(16 * min(len(text), prose.MOST_PASTED_JSON))
        for readings in prose.json_in(text):
            self._budget.part()
            yield readings

    def _in_email(self, data: bytes, depth: int) -> None:
        self.others.add("no-turn-in-email")
        count = len(self.finds)
        for message in _NEXT_IN_MBOX.split(data, MOST_PARTS) if data.startswith(b"From ") else [data]:
            part = Part.of(message)
            self.message_id = self.message_id or str(part.headers.get("message-id", "")).strip()
            head = message[: len(message) - len(part.body)]
            if not part.headers.keys() and (b"CITADEL" in head or b'"citadel-pbem"' in head):
                self._in_text(message)  # Copied from a mail program, with no blank line after the headers.
            else:
                self._in_part(part, depth + 1)
        if len(self.finds) == count and len(data) <= MAX_BYTES:
            self._in_text(data)  # Its parts may not be as its headers say.

    def _in_part(self, part: Part, depth: int) -> None:
        if part.is_encrypted:
            self.others.add("encrypted")
        if part.has_children:
            self._budget.part(len(part.body) // 4, depth)
            for child in part.children():
                self._in_part(child, depth + 1)
        else:
            self.look(part.content(), part.file_name, depth, part.charset)

    def _in_zip(self, data: bytes, depth: int) -> None:
        if data.count(b"PK\x01\x02") > MOST_PARTS:
            raise too_much()
        for name, content in _unzipped(data):
            if content is None:
                self.others.add("locked-zip")
                return  # Each failure may have cost a whole unpacking, so one is enough.
            if len(content) > MAX_ARRIVAL:
                raise too_much()
            self.look(content, name, depth + 1)
        self.others.add("no-turn-in-zip")

    def _in_gzip(self, data: bytes, name: str, depth: int) -> None:
        stream = zlib.decompressobj(wbits=31)
        with suppress(zlib.error):
            content = self._budget.inflate(stream, data, MAX_ARRIVAL)
            if len(content) > MAX_ARRIVAL:
                raise too_much()
            if stream.eof:
                self.look(content, name or "unpacked", depth + 1)
        self.others.add("no-turn-in-zip" if stream.eof else "locked-zip")

    def _in_outlook(self, items: Iterable[tuple[str, bytes]], code: str, depth: int) -> None:
        self.others.add(code)
        for name, content in items:
            if name == outlook.MESSAGE_ID:
                self.message_id = self.message_id or content[:1000].decode(errors="replace").strip()
            else:
                self.look(content, name, depth + 1)


def _is_json(text: bytes) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return False
    return True


def _unzipped(data: bytes) -> Iterator[tuple[str, bytes | None]]:
    """Each file, with None for what cannot be read. On a malformed archive, zipfile raises errors of all kinds."""
    import zipfile  # Slow to load, and a plain turn file has no need of it.

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception:
        yield "", None
        return
    for entry in archive.infolist():
        if not entry.filename.endswith("/") and not entry.filename.startswith("__MACOSX/"):
            content = None
            # The other methods are unpacked with no bound on their size.
            if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                with suppress(Exception), archive.open(entry) as file:
                    content = file.read(MAX_ARRIVAL + 1)
            yield entry.filename, content
