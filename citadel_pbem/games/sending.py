"""Getting a signed turn out of the profile, in any of five ways or as a file, and recording how far it has got."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs

from .. import desktop
from ..chain.keys import sha256
from ..chain.turns import MAX_ARRIVAL
from ..errors import Refusal
from ..mail.account import Account, stored_account
from ..mail.letter import Letter
from ..profile.disk import make_folder, read_file
from ..profile.profile import Profile
from ..profile.records import File
from ..profile.state import CatchUp, NoticeKind, Outgoing
from ..rules.words import plain
from .game import StoredGame, change_state, check_not_moved_on, drop_notice, locked_and_reloaded, reloaded
from .listing import rematch_of
from .opponents import name_at, score_sentence
from .saving import TURN, write_outside

if TYPE_CHECKING:
    from ..mail.servers import Sender

_PASTE_SOON = "before you close this program"  # On Linux the clipboard empties then.


class Way(StrEnum):  # The values are stored in the settings.
    GMAIL = "gmail"
    OUTLOOK = "outlook"
    TEXT = "text"
    MAIL_PROGRAM = "eml"
    ACCOUNT = "account"


class WayWords(NamedTuple):
    choice: str  # in the question how the player sends email
    button: str
    verb: str  # as in "Sign and email turn 5". A turn that is only copied must not seem to be sent
    attaches_game: bool


WAYS = {
    Way.GMAIL: WayWords("Gmail, in my web browser", "Send it with Gmail", "email", False),
    Way.OUTLOOK: WayWords("Outlook.com or Hotmail, in my web browser", "Send it with Outlook", "email", False),
    Way.TEXT: WayWords("Yahoo, GMX, another website or a chat: I will paste the turn in", "Copy it", "copy", False),
    Way.MAIL_PROGRAM: WayWords(
        "A mail program on this computer, such as Apple Mail or Thunderbird", "Send it", "email", True
    ),
    Way.ACCOUNT: WayWords("Let this program send it for me (it needs an app password)", "Send it", "send", True),
}


class HandedOver(NamedTuple):
    note: str  # what is left for the player to do
    to_copy: str = ""  # for the clipboard


def usual_way(profile: Profile) -> Way | None:
    chosen = profile.settings().send_by
    if chosen not in WAYS or (chosen == Way.ACCOUNT and not stored_account(profile)):
        return None
    return Way(chosen)


def checked_link(typed: str) -> str:
    """The link to the program, as an invitation gives it. It may be empty."""
    link = plain(typed).strip()
    if not link:
        return ""
    if "://" not in link:
        link = f"https://{link}"
    if not re.fullmatch(r"https?://[\w-]+(\.[\w-]+)+(:\d+)?([/?#]\S*)?", link):
        raise Refusal("bad-link", "That is not a web link. Share the program's file, and copy its link from there.")
    if len(link) > 300:
        raise Refusal("bad-link", "That link has over 300 characters. Copy the short one, for sharing.")
    return link


def lacks_app_link(stored: StoredGame) -> bool:
    """Whether this invitation would leave a newcomer with no way to get the program."""
    if stored.turns != 1:
        return False
    letter = letter_for(stored)
    return not (letter.app_link or letter.rematch or letter.has_played)


def letter_for(stored: StoredGame, to: str = "") -> Letter:
    settings = stored.profile.settings()
    player = stored.game.players.get(stored.side) if stored.side else None
    signed_email = player.email if player else None
    has_new_address = signed_email in settings.old_emails and settings.email not in ("", signed_email)
    catch_up = stored.state.catch_up
    to = to or stored.address
    return Letter(
        stored.game,
        to=to,
        sender=signed_email if signed_email and not has_new_address else settings.email,
        sender_name=player.name if player else settings.name,
        reply_to=stored.state.reply_to,
        reminder=stored.outgoing.emails if stored.last_is_own or stored.must_send_again else 0,
        since=catch_up.since if catch_up and catch_up.carried_in in (0, stored.turns) else stored.turns,
        new_address=settings.email if has_new_address else "",
        app_link=settings.app_link,
        rematch=bool(rematch_of(stored.game)),
        has_played=stored.turns > 1 or bool(stored.state.invited_friend or name_at(stored.profile, to)),
        score=score_sentence(stored, to_opponent=True) if stored.game.ending else "",
    )


# As a file


def export(stored: StoredGame, path: Path, to: str = "", short: bool = False) -> None:
    letter = letter_for(stored, to)
    match path.suffix.lower():
        case ".eml":
            write_outside(path, letter.email(unsent=True).as_bytes(), TURN)
        case ".txt":
            write_outside(path, letter.paste(short).encode(), TURN)
        case _:
            write_outside(path, letter.turn_file(short), TURN)


def save_folder() -> Path:
    return platformdirs.user_documents_path() / "Citadel"


def save_copy(seen: StoredGame, suffix: str = ".json") -> Path:
    """Saves the whole game in place of last turn's copy. A file that the player has saved or changed is left alone."""
    stored = reloaded(seen)
    earlier = Path(stored.state.saved_as)
    is_unchanged = bool(stored.state.saved_digest) and _digest_of(earlier) == stored.state.saved_digest
    usual = (save_folder() / Letter(stored.game).file_name()).with_suffix(suffix)
    file = usual
    number = 1
    while os.path.lexists(file) and not (is_unchanged and file == earlier):
        number += 1
        file = usual.with_stem(f"{usual.stem} ({number})")
    make_folder(file.parent)
    export(stored, file)
    change_state(stored, saved_as=str(file), saved_digest=_digest_of(file))
    if is_unchanged and file != earlier:
        with suppress(OSError):
            earlier.unlink()
    return file


def _digest_of(file: Path) -> str:
    with suppress(Refusal):
        return sha256(read_file(file, MAX_ARRIVAL)).hex()
    return ""


def save_as(seen: StoredGame, file: Path) -> HandedOver:
    """No later turn removes that file, even if it had been the program's own copy."""
    stored = reloaded(seen)
    check_not_moved_on(seen, stored)
    export(stored, file)
    with suppress(OSError):
        if file.samefile(stored.state.saved_as):
            change_state(stored, saved_as="", saved_digest="")
    mark_handed_over(stored)
    return HandedOver(f"Saved as {file.name} in {file.parent}. Attach it to an email.")


# By the player's own email or chat


def hand_over(seen: StoredGame, way: Way, whole: bool = False) -> HandedOver:
    """Puts the turn where the player can send it. `whole` sends the whole game, as for a reminder."""
    stored = reloaded(seen)
    check_not_moved_on(seen, stored)
    letter = letter_for(stored)
    if not whole:  # The first page may have been closed unsent, so this is no reminder.
        letter = letter._replace(reminder=0)
    file = None
    trouble = ""
    try:
        file = save_copy(stored, ".eml" if way is Way.MAIL_PROGRAM else ".json")
    except Refusal as refusal:  # The turn still goes, by the clipboard if need be.
        trouble = f" No copy of the game was saved. {refusal.message}"

    if way in (Way.GMAIL, Way.OUTLOOK):
        note, to_copy = _in_compose_page(letter, way, not whole, file)
    elif way is Way.MAIL_PROGRAM and file:
        _check_opened(desktop.open_path(file))
        note, to_copy = HandedOver("Send it from your mail program. If it opens read-only, choose Message, Send Again.")
    else:
        note, to_copy = _as_text(letter, not whole)
    mark_handed_over(stored, copied=bool(to_copy))  # Last, so that a turn that met trouble is still unsent.
    return HandedOver(note + trouble, to_copy)


def _in_compose_page(letter: Letter, way: Way, short: bool, file: Path | None) -> HandedOver:
    link, too_long = letter.compose(way, short)
    _check_opened(desktop.open_link(letter.link(way, "") if too_long and not file else link))
    if not too_long:
        return HandedOver("The email is opening, with the turn in it. Just press Send.")
    if not file:
        note = f"It is copied. Paste it into the email that is opening, and press Send, {_PASTE_SOON}."
        return HandedOver(note, letter.chat_text(short).text)
    desktop.show_file(file)
    return HandedOver(f"It is too long for the email itself. Attach {file.name}, from {file.parent}, and press Send.")


def _as_text(letter: Letter, short: bool) -> HandedOver:
    text, fits_a_chat = letter.chat_text(short)
    where = f"any email to {letter.to}" if letter.to else "any email"
    if fits_a_chat:
        return HandedOver(f"It is copied. Paste it into {where}, or a chat, and send that {_PASTE_SOON}.", text)
    note = f"It is copied. Paste it into {where}, and send that {_PASTE_SOON}. It is too long for a chat."
    return HandedOver(note, text)


def _check_opened(has_opened: bool) -> None:
    if not has_opened:
        raise Refusal("nothing-opened", "No mail program or browser opened, so the turn is not sent. Try another way.")


# By the mail account


def send_turn(seen: StoredGame, account: Account, password: str) -> str:
    """As a reminder, if an email has gone before. Returns any note for the player."""
    from ..mail.servers import Sender

    with suppress(Refusal):  # The email holds the whole game too.
        save_copy(seen)
    with seen.profile.locked(File.MAIL_LOCK):
        if seen.in_outbox and not reloaded(seen).in_outbox:  # A round has sent it while this waited for the lock.
            return ""
        with Sender(account, password) as sender:
            mark_sent(try_sending(seen, sender))
    return sender.keep_copies()


def try_sending(seen: StoredGame, sender: "Sender") -> StoredGame:
    """Where the try cannot be noted on the disk, nothing is sent. Or the turn would go again in every round."""
    try:
        with locked_and_reloaded(seen) as stored:
            check_not_moved_on(seen, stored)
            stored = change_state(stored, outgoing=stored.outgoing.sending(stored.address))
    except Refusal as refusal:
        raise Refusal(refusal.code, f"Your turn was not sent. {refusal.message}") from None
    try:
        if not stored.address:
            raise Refusal("no-address", "There is no address for your opponent. Add one.")
        sender.send(letter_for(stored)._replace(sender=sender.account.address).email(), stored.address)
    except Refusal as refusal:
        reason = refusal.message
        with suppress(Refusal):
            _change_outgoing(stored, lambda outgoing: outgoing.failed(reason, stored.must_send_again))
        raise
    return stored


# How far it has got


def mark_caught_up(seen: StoredGame) -> None:
    """Records that the game has left as it was seen, with all that the opponent's other copy lacks."""
    catch_up = seen.state.catch_up
    if catch_up and seen.must_send_again:
        with seen.profile.locked():
            if seen.folder.state().catch_up == catch_up:
                change_state(seen, catch_up=CatchUp(catch_up.since, catch_up.cause, seen.turns))


def mark_handed_over(seen: StoredGame, copied: bool = False) -> None:
    mark_caught_up(seen)
    _change_outgoing(seen, lambda outgoing: outgoing.handed_over(copied))


def mark_sent(seen: StoredGame) -> None:
    mark_caught_up(seen)
    _change_outgoing(seen, Outgoing.sent)


def _change_outgoing(seen: StoredGame, change: Callable[[Outgoing], Outgoing]) -> None:
    with locked_and_reloaded(seen) as stored:
        if stored.last_own == seen.last_own:  # What became of an earlier turn no longer matters.
            change_state(stored, outgoing=change(stored.outgoing))
            drop_notice(stored, NoticeKind.PERHAPS_BOUNCED)  # That was about the email before this one.
