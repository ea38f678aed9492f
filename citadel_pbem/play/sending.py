"""Getting a signed turn out of the profile: as a file, a compose page, an email or text."""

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
from .changes import mark_handed_over
from .listing import rematch_of
from .rematch import score
from .stored_game import StoredGame, check_not_moved_on, reloaded


class Way(StrEnum):
    """The values are stored in the settings."""

    GMAIL = "gmail"
    OUTLOOK = "outlook"
    OTHER_WEBMAIL = "mailto"
    MAIL_PROGRAM = "eml"
    FILE = "file"
    TEXT = "text"
    ACCOUNT = "account"


class HandedOver(NamedTuple):
    note: str  # what is left for the player to do
    file: Path  # the whole game, which is saved every time
    to_copy: str = ""  # for the clipboard
    short: bool = False


def usual_way(profile: Profile) -> Way | None:
    return next((way for way in Way if way == profile.settings().send_by), None)


def save_folder(profile: Profile) -> Path:
    return Path(profile.settings().save_folder or platformdirs.user_documents_path() / "Citadel")


def letter_for(stored: StoredGame, to: str = "") -> Letter:
    settings = stored.profile.settings()
    own = stored.game.players.get(stored.side) if stored.side else None
    return Letter(
        stored.game,
        to=to or stored.address,
        sender=(own and own.email) or settings.email,
        sender_name=own.name if own else settings.name,
        reply_to=stored.state.reply_to,
        reminder=stored.outgoing.emails if stored.last_is_own else 0,
        app_link=settings.app_link,
        rematch=bool(rematch_of(stored.game)),
        score=score(stored, to_opponent=True) if stored.game.ending else "",
    )


def hand_over(seen: StoredGame, way: Way, whole: bool = False, file: Path | None = None) -> HandedOver:
    """Save the turn, and put it where the player can send it. `whole` is for a reminder, or an opponent who asks."""
    stored = reloaded(seen)
    check_not_moved_on(seen, stored)
    profile, letter = stored.profile, letter_for(stored)
    if not (whole or way is Way.MAIL_PROGRAM):  # The first page may have been closed unsent, so this is no reminder.
        letter = letter._replace(reminder=0)
    short = not (whole or stored.sends_whole) and stored.turns > 1
    target = file or save_folder(profile) / letter.file_name()
    make_folder(target.parent)
    export(stored, target)
    done = HandedOver(f"Saved as {target.name} in {target.parent}. Attach it to an email.", target)
    if way is Way.TEXT:
        text, fits = letter.chat_text(short)
        where = "a chat or an email" if fits else f"an email (it is too long for a chat: there, attach {target.name})"
        done = HandedOver(f"It is copied. Paste it into {where} before you close this program.", target, text, short)
    elif way is Way.MAIL_PROGRAM:
        export(stored, email := target.with_suffix(".eml"))
        _check_opened(desktop.open_path(email), target)
        note = "Send it from your mail program. If it opens read-only, as in Apple Mail, choose Message, Send Again."
        done = done._replace(note=note)
    elif way is not Way.FILE:
        link, needs_attachment = letter.compose(way, short)
        _check_opened(desktop.open_link(link), target)
        if needs_attachment:
            desktop.show_file(target)
            lead = "This turn is too long to go in the email itself. " * short
            done = done._replace(note=f"{lead}Attach {target.name}, from {target.parent}, and press Send.")
        else:
            done = HandedOver("The email is opening, with the turn in it. Just press Send.", target, short=True)
    profile.change_settings(send_by=way, **({"save_folder": str(file.parent)} if file else {}))
    mark_handed_over(stored)  # This comes last, so that a turn that met any trouble is still unsent.
    return done


def _check_opened(opened: bool, file: Path) -> None:
    if not opened:
        message = f"The turn is saved as {file}, but no mail program or browser opened. Try another way."
        raise Refusal("nothing-opened", message)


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
