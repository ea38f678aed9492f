"""What the outside of an email or a file says of the turn in it. Nothing of this is proved."""

import re
from datetime import datetime, timedelta
from email.utils import parseaddr
from typing import NamedTuple

from ..mail.bounces import Reading
from ..rules.words import plain, quoted

_GAME = re.compile(r"citadel[ +]game[ +]([0-9a-f]{8})|citadel-([0-9a-f]{8})-turn")
_FILE_NAME = re.compile(r"citadel-\w+-turn-([0-9]{1,4})")
_CLOCKS_DIFFER = timedelta(days=1)


class Label(NamedTuple):
    name: str = "A turn"  # for the start of a sentence
    game: str = ""  # the start of its id
    turn: int = 0
    written: datetime | None = None
    sender: str = ""  # an address, in small letters
    read_before: bool = False  # by an earlier release, which told of any trouble then

    def is_older_than(self, time: str) -> bool:
        return self.written is not None and datetime.fromisoformat(time) - self.written > _CLOCKS_DIFFER


def file_label(name: str) -> Label:
    return Label(f"The file {plain(name)} in Downloads", game_named_in(name), _turn_named_in(name))


def email_label(reading: Reading) -> Label:
    names = " ".join(reading.file_names)
    return Label(
        f"An email from {quoted(reading.sender[:80])}",
        game_named_in(f"{reading.subject}\n{names}\n{reading.text}"),
        _turn_named_in(names),
        reading.date,
        parseaddr(reading.sender)[1].lower(),
    )


def game_named_in(text: str) -> str:
    """Outlook's sign-in page turns the spaces of a subject into plus signs."""
    named = _GAME.search(text.lower())
    return named[1] or named[2] if named else ""


def _turn_named_in(names: str) -> int:
    return max(map(int, _FILE_NAME.findall(names.lower())), default=0)
