"""A label is what the outside of an email or a file claims about the turn in it. None of that is proved."""

import re
from datetime import datetime, timedelta
from email.utils import parseaddr
from typing import NamedTuple

from ..mail.bounces import Reading
from ..rules.words import plain, quoted

# Outlook's sign-in page turns the spaces of a subject into plus signs.
_GAME_ID = re.compile(r"citadel[ +]game[ +](?P<in_subject>[0-9a-f]{8})|citadel-(?P<in_file_name>[0-9a-f]{8})-turn")
_TURN_NUMBER = re.compile(r"citadel-\w+-turn-([0-9]{1,4})")
_CLOCK_TOLERANCE = timedelta(days=1)
_LONGEST_SENDER = 80  # characters that are shown


class Label(NamedTuple):
    """A `Label` names an email or a file, and says which game and turn it claims to hold, if it claims any."""

    name: str = "A turn"  # for the start of a sentence
    game: str = ""  # the start of its id
    turn: int = 0
    written: datetime | None = None
    sender: str = ""  # an address, in small letters

    def is_older_than(self, time: str) -> bool:
        """Returns whether the email is dated before that time, by more than two clocks may differ."""
        if self.written is None:
            return False
        return datetime.fromisoformat(time) - self.written > _CLOCK_TOLERANCE


def file_label(file_name: str) -> Label:
    """Returns the label of a file in Downloads, which goes by its name alone."""
    return Label(
        name=f"The file {plain(file_name)} in Downloads",
        game=game_named_in(file_name),
        turn=_turn_named_in(file_name),
    )


def email_label(reading: Reading) -> Label:
    """Returns the label of an email, which goes by its headers, its text and the names of its attachments."""
    file_names = " ".join(reading.file_names)
    _, address = parseaddr(reading.sender)
    return Label(
        name=f"An email from {quoted(reading.sender[:_LONGEST_SENDER])}",
        game=game_named_in(f"{reading.subject}\n{file_names}\n{reading.text}"),
        turn=_turn_named_in(file_names),
        written=reading.date,
        sender=address.lower(),
    )


def game_named_in(text: str) -> str:
    """Returns the start of the game id that the first subject or file name of ours in the text gives, or ""."""
    match = _GAME_ID.search(text.lower())
    if match is None:
        return ""
    return match["in_subject"] or match["in_file_name"]


def _turn_named_in(file_names: str) -> int:
    """Returns the highest turn number that the file names give, or 0."""
    numbers = _TURN_NUMBER.findall(file_names.lower())
    return max(map(int, numbers), default=0)
