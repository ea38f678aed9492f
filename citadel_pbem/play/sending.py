"""These functions get a signed turn out of the profile: as a file, a compose page, an email or text."""

import os
import re
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import platformdirs

from .. import desktop
from ..chain.keys import sha256
from ..chain.turns import MAX_ARRIVAL
from ..errors import Refusal
from ..mail.account import stored_account
from ..mail.letter import Letter
from ..profile.disk import make_folder, read_file
from ..profile.home import Profile
from ..profile.saving import write_outside
from ..rules.words import plain
from .changes import mark_handed_over, note_saved_copy
from .file_kinds import TURN
from .listing import rematch_of
from .opponents import name_at
from .rematch import score_sentence
from .stored_game import StoredGame, check_not_moved_on, reloaded

_LONGEST_LINK = 300
_WEB_LINK = re.compile(r"https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?")
_PASTE_SOON = "before you close this program"  # On Linux the clipboard empties then.


class Way(StrEnum):
    """A `Way` is one way of sending a turn. The values are stored in the settings."""

    GMAIL = "gmail"
    OUTLOOK = "outlook"
    MAIL_PROGRAM = "eml"
    TEXT = "text"
    ACCOUNT = "account"


class HandedOver(NamedTuple):
    """A `HandedOver` says what the window must show and copy, once a turn is ready for the player to send."""

    note: str  # what is left for the player to do
    to_copy: str = ""  # for the clipboard


def usual_way(profile: Profile) -> Way | None:
    """Returns the way of sending that the player has chosen, or None if the settings name none that is known."""
    stored = profile.settings().send_by
    if stored in ("mailto", "file"):  # Older releases had these.
        return Way.TEXT
    if stored == Way.ACCOUNT and not stored_account(profile):  # It has been removed.
        return None
    return Way(stored) if stored in list(Way) else None


def checked_link(typed: str) -> str:
    """Returns the typed link to the program, as an invitation gives it. It may be empty.

    Raises a Refusal if it is not a web link, or is too long.
    """
    link = plain(typed).strip()
    if not link:
        return ""
    if "://" not in link:
        link = f"https://{link}"
    if not _WEB_LINK.fullmatch(link):
        raise Refusal("bad-link", "That is not a web link. Share the program's file, and copy its link from there.")
    if len(link) > _LONGEST_LINK:
        raise Refusal("bad-link", f"That link has over {_LONGEST_LINK} characters. Copy the short one, for sharing.")
    return link


def lacks_app_link(stored: StoredGame) -> bool:
    """Returns whether the game is an invitation that would leave a newcomer with no way to get the program."""
    if stored.turns != 1:
        return False
    letter = letter_for(stored)
    return not (letter.app_link or letter.rematch or letter.has_played)


def save_folder() -> Path:
    return platformdirs.user_documents_path() / "Citadel"


def letter_for(stored: StoredGame, to: str = "") -> Letter:
    """Returns the letter that carries the game's newest turn, to that address or else to the one on record."""
    settings = stored.profile.settings()
    player = stored.game.players.get(stored.side) if stored.side else None
    signed_email = player.email if player else None
    has_new_address = signed_email in settings.old_emails and settings.email not in ("", signed_email)
    address = to or stored.address
    return Letter(
        stored.game,
        to=address,
        sender=signed_email if signed_email and not has_new_address else settings.email,
        sender_name=player.name if player else settings.name,
        reply_to=stored.state.reply_to,
        reminder=stored.outgoing.emails if stored.last_is_own or stored.must_send_again else 0,
        since=stored.first_turn_to_send,
        new_address=settings.email if has_new_address else "",
        app_link=settings.app_link,
        rematch=bool(rematch_of(stored.game)),
        has_played=stored.turns > 1 or bool(stored.state.invited_friend or name_at(stored.profile, address)),
        score=score_sentence(stored, to_opponent=True) if stored.game.ending else "",
    )


def save_copy(seen: StoredGame, suffix: str = ".json") -> Path:
    """Writes the whole game to the save folder, in place of the copy that was written last time, and returns the path.

    A file that the player has saved there, or has changed, is left alone.
    """
    stored = reloaded(seen)
    earlier = Path(stored.state.saved_as)
    is_unchanged = bool(stored.state.saved_digest) and _digest_of(earlier) == stored.state.saved_digest
    usual = (save_folder() / letter_for(stored).file_name()).with_suffix(suffix)
    file = usual
    number = 1
    while os.path.lexists(file) and not (is_unchanged and file == earlier):
        number += 1
        file = usual.with_stem(f"{usual.stem} ({number})")
    make_folder(file.parent)
    export(stored, file)
    note_saved_copy(stored, str(file), _digest_of(file))
    if is_unchanged and file != earlier:
        with suppress(OSError):
            earlier.unlink()
    return file


def _digest_of(file: Path) -> str:
    with suppress(Refusal):
        return sha256(read_file(file, MAX_ARRIVAL)).hex()
    return ""


def save_as(seen: StoredGame, file: Path) -> HandedOver:
    """Writes the game to a file that the player has named, and marks the turn as handed over.

    No later turn removes that file, even if it had been the program's own copy.
    """
    stored = reloaded(seen)
    check_not_moved_on(seen, stored)
    export(stored, file)
    with suppress(OSError):
        if file.samefile(stored.state.saved_as):
            note_saved_copy(stored, "", "")
    mark_handed_over(stored)
    return HandedOver(f"Saved as {file.name} in {file.parent}. Attach it to an email.")


def hand_over(seen: StoredGame, way: Way, whole: bool = False) -> HandedOver:
    """Puts the turn where the player can send it in that way, and marks it as handed over.

    `whole` sends the whole game and not a short turn, for a reminder or for an opponent who asks.
    """
    stored = reloaded(seen)
    check_not_moved_on(seen, stored)
    letter = letter_for(stored)
    if not whole:  # The first page may have been closed unsent, so this is no reminder.
        letter = letter._replace(reminder=0)
    try:
        file = save_copy(stored, ".eml" if way is Way.MAIL_PROGRAM else ".json")
        not_saved = ""
    except Refusal as refusal:
        file = None
        not_saved = f" No copy of the game was saved. {refusal.message}"

    if way in (Way.GMAIL, Way.OUTLOOK):
        note, to_copy = _open_compose_page(letter, way, not whole, file)
    elif way is Way.MAIL_PROGRAM and file:
        _check_opened(desktop.open_path(file))
        note = "Send it from your mail program. If it opens read-only, choose Message, Send Again."
        to_copy = ""
    else:
        to_copy, fits_a_chat = letter.chat_text(not whole)
        any_email = f"any email to {letter.to}" if letter.to else "any email"
        if fits_a_chat:
            note = f"It is copied. Paste it into {any_email}, or a chat, and send that {_PASTE_SOON}."
        else:
            note = f"It is copied. Paste it into {any_email}, and send that {_PASTE_SOON}. It is too long for a chat."
    mark_handed_over(
        stored, copied=bool(to_copy)
    )  # This comes last, so that a turn that met any trouble is still unsent.
    return HandedOver(note + not_saved, to_copy)


def _open_compose_page(letter: Letter, way: Way, short: bool, file: Path | None) -> HandedOver:
    """A turn that is too long for the link is to be attached as `file`, or to be pasted if that could not be saved."""
    link, needs_attachment = letter.compose(way, short)
    if not needs_attachment:
        _check_opened(desktop.open_link(link))
        return HandedOver("The email is opening, with the turn in it. Just press Send.")
    if file is None:
        _check_opened(desktop.open_link(letter.link(way, "")))
        note = f"It is copied. Paste it into the email that is opening, and press Send, {_PASTE_SOON}."
        return HandedOver(note, letter.chat_text(short).text)
    _check_opened(desktop.open_link(link))
    desktop.show_file(file)
    return HandedOver(f"It is too long for the email itself. Attach {file.name}, from {file.parent}, and press Send.")


def _check_opened(has_opened: bool) -> None:
    if not has_opened:
        raise Refusal("nothing-opened", "No mail program or browser opened, so the turn is not sent. Try another way.")


def export(stored: StoredGame, path: Path, to: str = "", short: bool = False) -> None:
    """Writes the game to a file: as an email if its name ends in .eml, as a paste for .txt, and else as a turn file."""
    letter = letter_for(stored, to)
    match path.suffix.lower():
        case ".eml":
            data = letter.email(unsent=True).as_bytes()
        case ".txt":
            data = letter.paste(short).encode()
        case _:
            data = letter.turn_file(short)
    write_outside(path, data, TURN)
