"""This module works out what a mail system's email means for the turns that wait for a reply, and records that."""

import re
from typing import NamedTuple

from ..chain.keys import digest
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..mail.bounces import Reading
from ..profile.home import Profile
from .changes import change_state
from .labels import Label
from .listing import Summary, summaries, summary_of
from .noticeboard import post_notice
from .notices import NoticeKind
from .round import MailRound, about_game
from .stored_game import StoredGame, load

_CAME_BACK = "Your email came back undelivered. Correct the address, or send it again."
_PERHAPS_CAME_BACK = (
    "An email came back from a mail system. See in your mail whether it was your turn, and if so send it again."
)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}")
_MOST_ADDRESSES = 100


class ReturnedEmail(NamedTuple):
    """A `ReturnedEmail` holds what an email from a mail system says about which of the player's emails it concerns."""

    is_bounce: bool  # It surely says that an email has failed.
    # The turns that it names, by the start of their hash, each with which of its emails is meant, if that is known.
    quoted_turns: dict[str, int | None]
    addresses: list[str]  # those in its text
    label: Label
    digest: str  # by which it is known if it is read again


def read_returned_email(data: bytes, reading: Reading, label: Label, enclosed_turn: Verdict) -> ReturnedEmail:
    """Returns the turns and addresses that an email from a mail system names. It changes nothing."""
    quoted_turns: dict[str, int | None] = dict(sorted(reading.quoted))  # Of one turn's emails, the last counts.
    if not quoted_turns and enclosed_turn.kind == "valid":  # An email from webmail has an id of its own.
        quoted_turns[enclosed_turn.game.newest] = None
    return ReturnedEmail(
        is_bounce=reading.kind == "bounce",
        quoted_turns=quoted_turns,
        addresses=_ADDRESS.findall(reading.text)[:_MOST_ADDRESSES],
        label=label,
        digest=digest("notice", data).hex()[:16],
    )


def record_returned_email(profile: Profile, returned: ReturnedEmail, this_round: MailRound) -> None:
    """Records the returned email in every game that it may be about."""
    for summary in summaries(profile):
        # If a game is still unreadable, loading it refuses, and the email is read again in the next round.
        if summary.unreadable or (summary.status != "damaged" and _may_be_about(returned, summary)):
            with profile.locked():
                _record_in_game(load(profile, summary.game), returned, this_round)


def _may_be_about(returned: ReturnedEmail, summary: Summary) -> bool:
    """Returns whether the email may be about that game: by the turn that it names, else the game, else the address."""
    if returned.quoted_turns:
        return summary.newest in returned.quoted_turns
    if returned.label.is_older_than(summary.time):
        return False
    if returned.label.game:
        return summary.game.startswith(returned.label.game)
    return summary.status in ("unsent", "handed-over", "waiting") and summary.address.lower() in returned.addresses


def _record_in_game(stored: StoredGame, returned: ReturnedEmail, this_round: MailRound) -> None:
    """Marks the player's newest turn as bounced, or posts a notice if that is in doubt. The caller holds the lock.

    An email that was read before, or whose turn has been sent again since, is only noted as read.
    """
    game_id = stored.game.id
    newest_turn = stored.game.newest
    if not stored.last_is_own or stored.illegal_turn or not _may_be_about(returned, summary_of(stored)):
        return
    email_number = returned.quoted_turns.get(newest_turn)
    has_surely_bounced = returned.is_bounce and newest_turn in returned.quoted_turns
    outgoing = stored.outgoing.having_read(returned.digest)
    if not stored.outgoing.is_news(returned.digest, email_number):
        change_state(stored, outgoing=outgoing)
    elif not has_surely_bounced:
        post_notice(stored.profile, game_id, NoticeKind.PERHAPS_BOUNCED, _PERHAPS_CAME_BACK, until=stored.turns + 1)
        change_state(stored, outgoing=outgoing)
    elif outgoing.tried_to in ("", stored.address):
        change_state(stored, outgoing=outgoing.bounced(_CAME_BACK, email_number))
        this_round.problems.append(Refusal("bounced", about_game(game_id, _CAME_BACK)))
    else:  # The player saw the bounce in their own mail first, and has corrected the address.
        change_state(stored, outgoing=outgoing.bounced(_CAME_BACK, email_number).readdressed())
        this_round.notes.append(about_game(game_id, "the email to the old address came back."))
