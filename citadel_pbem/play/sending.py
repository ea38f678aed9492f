"""Getting a signed turn out of the profile: as a file, a compose page, an email or text."""

import os
import re
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import platformdirs

from .. import desktop
from ..errors import Refusal
from ..mail.letter import Letter
from ..profile.disk import make_folder
from ..profile.home import Profile
from ..profile.saving import write_outside
from ..rules.words import plain
from .changes import mark_handed_over, note_saved_copy
from .listing import rematch_of
from .opponents import name_at
from .rematch import score
from .stored_game import StoredGame, check_not_moved_on, reloaded

_LONGEST_LINK = 300
_PASTE_SOON = "before you close this program"  # On Linux the clipboard empties then.


class Way(StrEnum):
    """The values are stored in the settings."""

    GMAIL = "gmail"
    OUTLOOK = "outlook"
    MAIL_LINK = "mailto"  # whatever the system opens for an address
    MAIL_PROGRAM = "eml"
    FILE = "file"
    TEXT = "text"
    ACCOUNT = "account"


class HandedOver(NamedTuple):
    note: str  # what is left for the player to do
    to_copy: str = ""  # for the clipboard


def usual_way(profile: Profile) -> Way | None:
    return next((way for way in Way if way == profile.settings().send_by), None)


def checked_link(typed: str) -> str:
    """The link to the program that an invitation gives. It may be empty."""
    link = plain(typed).strip()
    if link and "://" not in link:
        link = f"https://{link}"
    if link and not re.fullmatch(r"https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?", link):
        raise Refusal("bad-link", "That is not a web link. Share the program's file, and copy its link from there.")
    if len(link) > _LONGEST_LINK:
        raise Refusal("bad-link", f"That link has over {_LONGEST_LINK} characters. Copy the short one, for sharing.")
    return link


def lacks_app_link(stored: StoredGame) -> bool:
    """Whether this is an invitation that would leave a newcomer with no way to get the program."""
    if stored.turns != 1:
        return False
    letter = letter_for(stored)
    return not (letter.app_link or letter.rematch or letter.has_played)


def save_folder(profile: Profile) -> Path:
    return Path(profile.settings().save_folder or platformdirs.user_documents_path() / "Citadel")


def letter_for(stored: StoredGame, to: str = "") -> Letter:
    settings = stored.profile.settings()
    own = stored.game.players.get(stored.side) if stored.side else None
    address = to or stored.address
    return Letter(
        stored.game,
        to=address,
        sender=(own and own.email) or settings.email,
        sender_name=own.name if own else settings.name,
        reply_to=stored.state.reply_to,
        reminder=stored.outgoing.emails if stored.last_is_own else 0,
        app_link=settings.app_link,
        rematch=bool(rematch_of(stored.game)),
        has_played=stored.turns > 1 or bool(stored.state.invited_friend or name_at(stored.profile, address)),
        score=score(stored, to_opponent=True) if stored.game.ending else "",
    )


def save_copy(seen: StoredGame, ending: str = ".json") -> Path:
    """Writes the whole game outside the profile, in place of the copy that was written there last time."""
    stored = reloaded(seen)
    earlier = stored.state.saved_as
    file = (save_folder(stored.profile) / letter_for(stored).file_name()).with_suffix(ending)
    is_the_players = os.path.lexists(file) and str(file) != earlier
    make_folder(file.parent)
    export(stored, file)
    note_saved_copy(stored, "" if is_the_players else str(file))
    if earlier and earlier != str(file):
        with suppress(OSError):
            os.unlink(earlier)
    return file


def save_as(seen: StoredGame, file: Path) -> HandedOver:
    """For a player who names the file. No later turn removes it, even if it had been the program's own copy."""
    stored = reloaded(seen)
    check_not_moved_on(seen, stored)
    export(stored, file)
    with suppress(OSError):
        if file.samefile(stored.state.saved_as):
            note_saved_copy(stored, "")
    mark_handed_over(stored)
    return _saved(file)


def hand_over(seen: StoredGame, way: Way, whole: bool = False) -> HandedOver:
    """Put the turn where the player can send it. `whole` is for a reminder, or an opponent who asks."""
    stored = reloaded(seen)
    check_not_moved_on(seen, stored)
    letter = letter_for(stored)
    if not whole:  # The first page may have been closed unsent, so this is no reminder.
        letter = letter._replace(reminder=0)
    short = not (whole or stored.sends_whole)
    try:
        file = save_copy(stored, ".eml" if way is Way.MAIL_PROGRAM else ".json")
    except Refusal as refusal:
        done = _without_a_file(letter, way, short)
        done = done._replace(note=f"{done.note} No copy of the game was saved. {refusal.message}")
    else:
        done = _with_the_file(letter, way, short, file)
    mark_handed_over(stored)  # This comes last, so that a turn that met any trouble is still unsent.
    return done


def _with_the_file(letter: Letter, way: Way, short: bool, file: Path) -> HandedOver:
    if way is Way.FILE:
        return _saved(file)
    if way is Way.TEXT:
        return _as_text(letter, short)
    if way is Way.MAIL_PROGRAM:
        _check_opened(desktop.open_path(file))
        return HandedOver("Send it from your mail program. If it opens read-only, choose Message, Send Again.")
    link, needs_attachment = letter.compose(way, short)
    if not needs_attachment:
        return _in_the_body(letter, way, short, link)
    _check_opened(desktop.open_link(link))
    desktop.show_file(file)
    return HandedOver(f"It is too long for the email itself. Attach {file.name}, from {file.parent}, and press Send.")


def _without_a_file(letter: Letter, way: Way, short: bool) -> HandedOver:
    """What would have been attached goes by the clipboard."""
    if way in (Way.FILE, Way.TEXT):
        return _as_text(letter, short)
    if way is Way.MAIL_PROGRAM:
        way = Way.MAIL_LINK
    link, needs_attachment = letter.compose(way, short)
    if not needs_attachment:
        return _in_the_body(letter, way, short, link)
    _check_opened(desktop.open_link(letter.empty_page(way)))
    note = f"It is copied. Paste it into the email that is opening, and press Send, {_PASTE_SOON}."
    return HandedOver(note, letter.chat_text(short).text)


def _saved(file: Path) -> HandedOver:
    return HandedOver(f"Saved as {file.name} in {file.parent}. Attach it to an email.")


def _as_text(letter: Letter, short: bool) -> HandedOver:
    text, fits_a_chat = letter.chat_text(short)
    email = f"any email to {letter.to}" if letter.to else "any email"
    if fits_a_chat:
        return HandedOver(f"It is copied. Paste it into {email}, or a chat, and send that {_PASTE_SOON}.", text)
    return HandedOver(
        f"It is copied. Paste it into {email}, and send that {_PASTE_SOON}. It is too long for a chat.", text
    )


def _in_the_body(letter: Letter, way: Way, short: bool, link: str) -> HandedOver:
    _check_opened(desktop.open_link(link))
    note = "The email is opening, with the turn in it. Just press Send."
    if way is Way.MAIL_LINK:  # It may open a mail program that was never set up.
        return HandedOver(f"{note} It is copied too, to paste into webmail.", letter.chat_text(short).text)
    return HandedOver(note)


def _check_opened(opened: bool) -> None:
    if not opened:
        raise Refusal("nothing-opened", "No mail program or browser opened, so the turn is not sent. Try another way.")


def export(stored: StoredGame, path: Path, to: str = "", short: bool = False) -> None:
    """The name's ending chooses the form."""
    letter = letter_for(stored, to)
    match path.suffix.lower():
        case ".eml":
            data = letter.email(unsent=True).as_bytes()
        case ".txt":
            data = letter.paste(short).encode()
        case _:
            data = letter.turn_file(short)
    write_outside(path, data)
