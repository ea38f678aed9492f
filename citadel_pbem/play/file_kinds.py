"""How to tell each kind of file that the program saves for the player from any other file of theirs."""

import re

from ..errors import Refusal
from ..profile.saving import FileKind
from ..typed import read_setup

_TURN_FORMS = (
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"format"\s*:\s*"citadel-pbem"',
    rb"(?:-----BEGIN CITADEL TURN \d+-----[\w+/\s]+-----END CITADEL TURN[ \w]*-----\s*)+\Z",  # with no other words
    rb"(?:(?:[\w-]+:|[ \t]).*\n)*?Message-ID:\s+<[\w.]+@citadel-pbem\.invalid>",  # among an email's own headers
)


def _is_picture(data: bytes) -> bool:
    from ..picture.poster import is_poster  # Only this needs Pillow.

    return is_poster(data)


def _is_setup(data: bytes) -> bool:
    try:
        read_setup(data)
    except Refusal:
        return False
    return True


TURN = FileKind("a turn", re.compile(b"|".join(_TURN_FORMS)).match)
PICTURE = FileKind("a picture of a board", _is_picture)
SETUP = FileKind("a set-up", _is_setup, private=True)
STORY = FileKind("the story of a game", re.compile(rb"Turn 1: (Good|Evil)\s").match)
