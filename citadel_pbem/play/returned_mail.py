"""What a mail system's message means for the turns that wait for a reply."""

import re
from typing import NamedTuple

from ..chain.keys import digest
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..mail.bounces import Reading
from ..profile.home import Profile
from .changes import change_state
from .labels import Label
from .listing import Summary, summaries
from .noticeboard import post
from .notices import Kind
from .round import Round, about
from .stored_game import StoredGame, load

_CAME_BACK = "Your email came back undelivered. Correct the address, or send it again."
_PERHAPS = "An email came back from a mail system. See in your mail whether it was your turn, and if so send it again."
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}")
_MOST_ADDRESSES = 100


class Returned(NamedTuple):
    is_bounce: bool  # It surely says that an email has failed.
    emails: dict[str, int | None]  # by the start of a turn's hash: which of its emails is meant, if that is known
    addresses: list[str]
    label: Label
    digest: str


def returned(data: bytes, reading: Reading, label: Label, turn_in_it: Verdict) -> Returned:
    emails: dict[str, int | None] = dict(sorted(reading.quoted))
    if not emails and turn_in_it.kind == "valid":  # An email from webmail has an id of its own.
        emails[turn_in_it.game.newest] = None
    return Returned(
        is_bounce=reading.kind == "bounce",
        emails=emails,
        addresses=_ADDRESS.findall(reading.text)[:_MOST_ADDRESSES],
        label=label,
        digest=digest("notice", data).hex()[:16],
    )


def record_returned(profile: Profile, email: Returned, done: Round) -> None:
    for summary in summaries(profile):
        if summary.status != "damaged" and _may_be_about(email, summary):
            with profile.locked():
                _record(load(profile, summary.game), email, done)


def _may_be_about(email: Returned, game: Summary) -> bool:
    if email.emails:
        return game.newest in email.emails
    if email.label.is_older_than(game.time):
        return False
    if email.label.game:
        return game.game.startswith(email.label.game)
    return game.status in ("unsent", "handed-over", "waiting") and game.address.lower() in email.addresses


def _record(stored: StoredGame, email: Returned, done: Round) -> None:
    game_id = stored.game.id
    turn = stored.game.newest
    if not stored.last_is_own or stored.illegal_turn or (email.emails and turn not in email.emails):
        return
    which = email.emails.get(turn)
    outgoing = stored.outgoing.having_read(email.digest)
    if not stored.outgoing.is_news(email.digest, which):
        change_state(stored, outgoing=outgoing)
    elif not (email.is_bounce and email.emails):
        post(stored.profile, game_id, Kind.PERHAPS_BOUNCED, _PERHAPS, until=stored.turns + 1)
        change_state(stored, outgoing=outgoing)
    elif outgoing.tried_to in ("", stored.address):
        change_state(stored, outgoing=outgoing.bounced(_CAME_BACK, which))
        done.problems.append(Refusal("bounced", about(game_id, _CAME_BACK)))
    else:  # The player saw the bounce in their own mail first, and has corrected the address.
        change_state(stored, outgoing=outgoing.bounced(_CAME_BACK, which).readdressed())
        done.notes.append(about(game_id, "the email to the old address came back."))
