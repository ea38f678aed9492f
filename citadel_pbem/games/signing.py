"""The one way out: each turn is signed once, and is on the disk before anyone can see it.

Every condition on signing is checked here, under the profile's lock, so that no front end can forget one.
A `Caution` stops it until the caller passes that code back in `confirmed`.
"""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress

import msgspec

from ..chain.game import Game
from ..chain.seat import Decision, Seat
from ..chain.turns import MAX_COMMENT, now
from ..errors import Caution, Illegal, Refusal
from ..mail.address import checked_address
from ..profile.drafts import DraftFile
from ..profile.profile import Profile
from ..profile.state import NoticeKind
from ..rules.orders import NO_ORDERS
from ..rules.setup import check_setup
from ..rules.terms import TERMS, Terms, changed_terms
from ..rules.values import Side
from ..rules.words import plain
from .briefing import what_good_could_learn, why_not_to_answer
from .game import SECRET_LOST, StoredGame, as_if_stored, check_not_moved_on, load, locked_and_reloaded
from .listing import rematch_comment
from .opponents import name_at

CONFIRM_NEWEST = "confirm-newest"
GIVES_CITADEL_AWAY = "gives-citadel-away"
UNSIGNED_INVITATION = "unsigned-invitation"


def typed_terms(base: Terms, typed: Mapping[str, str]) -> Terms:
    for name, text in typed.items():
        term = TERMS[name]
        if not (re.fullmatch(r"\d{1,6}", text.strip()) and term.least <= int(text) <= term.most):
            message = f"{term.label} ({name}) must be a number from {term.least} to {term.most}."
            raise Refusal("term-out-of-range", message)
    return changed_terms(base, **{name: int(text) for name, text in typed.items()})


def invite(
    profile: Profile,
    side: Side,
    terms: Terms,
    address: str,
    comment: str = "",
    rematch_of: str = "",
    confirmed: Collection[str] = (),
    friend: str = "",
) -> StoredGame | None:
    """Good's invitation is signed at once. Evil's is kept as a draft, for the citadel to be built."""
    friend = friend or name_at(profile, address)
    if side == "good":
        return start(
            profile, side, Decision(terms, comment=rematch_comment(rematch_of, comment)), address, friend=friend
        )
    wanted = {"terms": terms, "address": checked_address(address), "invited_friend": friend, "rematch_of": rematch_of}
    with profile.locked():
        file = DraftFile(profile)
        unsigned = file.draft
        if msgspec.structs.replace(unsigned, comment=comment or unsigned.comment, **wanted) == unsigned:
            return None
        if unsigned.terms and UNSIGNED_INVITATION not in confirmed:
            raise Caution(
                UNSIGNED_INVITATION,
                f"You have begun an invitation to {unsigned.address or 'someone'}, and have not signed it. "
                "This one would replace its terms, address and comment, and take over its citadel.",
            )
        file.change(comment=comment, **wanted)
    return None


def has_unsigned_citadel(profile: Profile) -> bool:
    return bool(DraftFile(profile).draft.terms)


def start(
    profile: Profile,
    side: Side,
    decision: Decision,
    address: str = "",
    confirmed: Collection[str] = (),
    friend: str = "",
) -> StoredGame:
    """Signs an invitation. `friend` is the name of the past opponent whom it is for, if any."""
    address = checked_address(address)
    with profile.locked():
        game = _with_next_turn(profile, Game(), side, decision, now(), confirmed)
        return _store(profile, game, address=address, invited_friend=friend, arrived_at=now(), seen=1)


def sign(seen: StoredGame, decision: Decision, confirmed: Collection[str] = ()) -> StoredGame:
    """Signs the player's next turn. `seen` is the game as they saw it when they decided."""
    with locked_and_reloaded(seen) as stored:
        side = check_may_sign(stored, confirmed)
        check_not_moved_on(seen, stored)
        if stored.due == "closing" and (decision.resign or decision.orders):
            raise Illegal("game-decided", "The game is decided already, so the closing turn is all that is left.")
        if decision.resign and not stored.may_resign:
            raise Illegal("unexpected-resign", "Nobody can resign before Good's first move. To decline, do not answer.")
        if stored.is_practice:  # Nothing is at stake.
            confirmed = [*confirmed, GIVES_CITADEL_AWAY]
        game = _with_next_turn(stored.profile, stored.game, side, decision, _time_to_sign(stored, decision), confirmed)
        signed = _store(stored.profile, game)
        # The player has played on in spite of the notices. But this turn has yet to go to the right address.
        with suppress(Refusal):
            stored.profile.drop_notices(lambda it: it.is_about(game.id) and it.kind != NoticeKind.NEW_ADDRESS)
        return signed


def answer_automatically(profile: Profile, game_id: str) -> StoredGame | None:
    """Signs an empty reply, or returns None if the turn needs the player."""
    with profile.locked():
        stored = load(profile, game_id)
        is_wanted = stored.state.auto_reply and stored.due in ("reply", "closing")
        was_fetched = stored.state.fetched == stored.game.hashes[-1]
        is_forked = any(evidence.number == stored.turns for evidence in stored.folder.evidence("fork"))
        if not (is_wanted and was_fetched and stored.address) or is_forked or why_not_to_answer(stored):
            return None
        side = check_may_sign(stored)
        game = _with_next_turn(profile, stored.game, side, Decision(), _time_to_sign(stored, Decision()))
        return _store(profile, game, news_since=stored.news_since)  # The player has yet to read what is answered.


def check_may_sign(stored: StoredGame, confirmed: Collection[str] = ()) -> Side:
    if stored.secret_lost:
        raise Illegal("not-your-game", SECRET_LOST)
    if stored.side is None:
        raise Illegal("not-your-game", "You are only watching this game. If it is yours, restore your backup first.")
    if stored.game.audit:
        raise Illegal("game-over", "This game is over, and no turn follows the audit.")
    if stored.behind:
        raise Illegal("already-signed", f"Your copy of this game stops at turn {stored.turns}. {stored.standing()}")
    if stored.illegal_turn:
        raise Illegal("forfeited", f"{stored.standing()} Nothing more is signed, unless you choose to play on.")
    if stored.game.to_move != stored.side:
        message = f"It is not your move: you have signed turn {stored.turns}. Send it again if need be."
        raise Illegal("not-your-turn", message)
    if CONFIRM_NEWEST not in confirmed and (doubt := why_not_to_answer(stored)):
        raise Caution(CONFIRM_NEWEST, doubt)
    return stored.side


def _time_to_sign(stored: StoredGame, decision: Decision) -> str:
    """An empty reply has the time of the turn that it answers, and so is the same bytes wherever it is signed again."""
    says_something = _tidy_comment(decision.comment) or decision.resign or decision.orders not in (None, NO_ORDERS)
    if stored.due in ("reply", "closing") and not says_something:
        return stored.game.turns[-1].turn.time
    return now()


def checked_name(name: str) -> str:
    name = plain(name).strip("\N{LEFT-TO-RIGHT MARK}")
    if not 1 <= len(name) <= 60:
        raise Refusal("bad-name", "A name has 1 to 60 characters. Type the one that your opponent knows you by.")
    return name


def _tidy_comment(comment: str) -> str:
    lines = comment.expandtabs(4).strip().splitlines()
    text = "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", "", line) for line in lines)
    # A console or Tk 8.6 can hand over surrogates. This joins the pairs, and replaces the lone ones.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if len(text) > MAX_COMMENT:
        raise Refusal("long-comment", f"The comment has {len(text)} characters. Cut it to {MAX_COMMENT}.")
    return text


def _with_next_turn(
    profile: Profile, game: Game, side: Side, decision: Decision, time: str, confirmed: Collection[str] = ()
) -> Game:
    """A copy of the game with the next turn signed and checked. The turn is not on the disk yet."""
    decision = decision._replace(comment=_tidy_comment(decision.comment))
    if len(game.turns) < 2:
        settings = profile.settings()
        decision = decision._replace(
            name=checked_name(decision.name or settings.name or side.title()),
            email=checked_address(decision.email or settings.email),
        )
    elif decision.email and checked_address(decision.email).lower() != (game.players[side].email or "").lower():
        message = "Only your first turn can give your address, so nothing was signed. Tell your opponent the new one."
        raise Refusal("address-is-signed", message)
    if decision.setup and GIVES_CITADEL_AWAY not in confirmed:
        check_setup(decision.setup, decision.terms or game.terms)
        if warnings := what_good_could_learn(profile, decision.setup):
            raise Caution(GIVES_CITADEL_AWAY, " ".join(warnings))
    game = game.copy()
    seat = Seat(game, side, profile.secret_to_sign())
    game.add(seat.next_turn(decision, time, os.urandom(32)))
    return game


def _store(profile: Profile, game: Game, **state: object) -> StoredGame:
    """The state goes first. It means nothing without the turn, so a kill between the two loses nothing."""
    folder = profile.folder(game.id)
    profile.note_computer()
    folder.change_state(signed_here=game.hashes[-1], changed_at=now(), **state)
    folder.keep_signed(game)
    with suppress(Refusal):  # The turn is signed, whatever happens here.
        turn = game.turns[-1].turn
        settings = profile.settings()
        if turn.player and not settings.name and turn.player.name != turn.side.title():  # The next game need not ask.
            profile.change_settings(name=turn.player.name, email=settings.email or turn.player.email or "")
    return as_if_stored(profile, game)
