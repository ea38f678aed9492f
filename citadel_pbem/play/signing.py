"""The one way out: each turn is signed once, and is on the disk before anyone can see it.

Every condition on signing is checked here, under the profile's lock, so that no front end can forget one.
"""

import os
from collections.abc import Collection
from contextlib import suppress

from ..chain.game import Game
from ..chain.seat import Decision, Seat
from ..chain.turns import MAX_COMMENT, now
from ..errors import Caution, Illegal, Refusal
from ..mail.address import checked_address
from ..profile.home import Profile
from ..rules.orders import NO_ORDERS
from ..rules.setup import check_setup
from ..rules.values import Side
from ..rules.words import plain
from .cautions import layout_used_before, why_not_to_answer
from .changes import change_state
from .stored_game import SECRET_LOST, StoredGame, as_if_stored, check_not_moved_on, latest, load

CONFIRM_NEWEST, LAYOUT_USED = "confirm-newest", "layout-used"


def start(
    profile: Profile,
    side: Side,
    decision: Decision,
    address: str = "",
    confirmed: Collection[str] = (),
    friend: str = "",
) -> StoredGame:
    """Sign an invitation. `confirmed` holds the codes of the cautions that the player has accepted.

    `friend` is the name of the past opponent whom it is for, if any.
    """
    address = checked_address(address)
    with profile.locked():
        game = _with_next_turn(profile, Game(), side, decision, now(), confirmed)
        return _keep(profile, game, address=address, invited_friend=friend, arrived_at=now(), seen=1)


def sign(seen: StoredGame, decision: Decision, confirmed: Collection[str] = ()) -> StoredGame:
    """`seen` is the game as the player saw it when they decided."""
    with latest(seen) as stored:
        side = check_may_sign(stored, confirmed)
        check_not_moved_on(seen, stored)
        _check_decision(stored, decision)
        if stored.is_practice:  # The computer remembers no layout.
            confirmed = [*confirmed, LAYOUT_USED]
        game = _with_next_turn(stored.profile, stored.game, side, decision, _time_of(stored, decision), confirmed)
        signed = _keep(stored.profile, game)
        if stored.state.notices:  # The player has played on in spite of them.
            with suppress(Refusal):
                signed = change_state(signed, notices={})
        return signed


def resign(seen: StoredGame, confirmed: Collection[str] = ()) -> StoredGame:
    return sign(seen, Decision(resign=True), confirmed)


def answer_automatically(profile: Profile, game_id: str) -> StoredGame | None:
    """Sign the reply, if the player has turned that on and there is nothing to decide or to doubt."""
    with profile.locked():
        stored = load(profile, game_id)
        if not (
            stored.state.auto_reply
            and stored.due in ("reply", "closing")
            and stored.state.fetched == stored.game.hashes[-1]
            and stored.address
            and not why_not_to_answer(stored)
            and not stored.illegal_turn
            and stored.turns not in stored.forked_turns
        ):
            return None
        game = _with_next_turn(profile, stored.game, check_may_sign(stored), Decision(), _time_of(stored, Decision()))
        return _keep(profile, game, news_since=stored.news_since)  # The player has yet to read what is answered.


def check_may_sign(stored: StoredGame, confirmed: Collection[str] = ()) -> Side:
    game = stored.game
    if stored.secret_lost:
        raise Illegal("not-your-game", SECRET_LOST)
    if stored.side is None:
        raise Illegal("not-your-game", "You are only watching this game. If it is yours, restore your backup first.")
    if game.audit:
        raise Illegal("game-over", "This game is over, and no turn follows the audit.")
    if stored.behind:
        raise Illegal("already-signed", f"Your copy of this game stops at turn {stored.turns}. {stored.standing()}")
    if stored.illegal_turn:
        raise Illegal("forfeited", f"{stored.standing()} Nothing more is signed, unless you choose to play on.")
    if game.to_move != stored.side:
        message = f"It is not your move: you have signed turn {stored.turns}. Send it again if need be."
        raise Illegal("not-your-turn", message)
    if CONFIRM_NEWEST not in confirmed and (doubt := why_not_to_answer(stored)):
        raise Caution(CONFIRM_NEWEST, doubt)
    return stored.side


def _check_decision(stored: StoredGame, decision: Decision) -> None:
    if stored.due == "closing" and (decision.resign or decision.orders):
        raise Illegal("game-decided", "The game is decided already, so the closing turn is all that is left.")
    if decision.resign and not stored.may_resign:
        raise Illegal("unexpected-resign", "Nobody can resign before Good's first move. To decline, do not answer.")


def _time_of(stored: StoredGame, decision: Decision) -> str:
    """An empty reply takes the time of the turn that it answers.

    So it follows from the game alone, and is the very same bytes wherever and however it is signed again.
    """
    says_something = _tidy_comment(decision.comment) or decision.resign or decision.orders not in (None, NO_ORDERS)
    if stored.due in ("reply", "closing") and not says_something:
        return stored.game.turns[-1].turn.time
    return now()


def checked_name(name: str) -> str:
    name = plain(name).strip("\u200e")
    if not 1 <= len(name) <= 60:
        raise Refusal("bad-name", "A name has 1 to 60 characters. Type the one that your opponent knows you by.")
    return name


def _tidy_comment(comment: str) -> str:
    lines = comment.expandtabs(4).strip().splitlines()
    text = "\n".join("".join(c for c in line if c >= " " and not "\x7f" <= c <= "\x9f") for line in lines)
    # A console or Tk 8.6 can hand over surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if len(text) > MAX_COMMENT:
        raise Refusal("long-comment", f"The comment has {len(text)} characters. Cut it to {MAX_COMMENT}.")
    return text


def _with_next_turn(
    profile: Profile, game: Game, side: Side, decision: Decision, time: str, confirmed: Collection[str] = ()
) -> Game:
    """A copy of the game with the turn signed and checked. It is not on the disk yet."""
    decision = decision._replace(comment=_tidy_comment(decision.comment))
    if len(game.turns) < 2:
        settings = profile.settings()
        decision = decision._replace(
            name=checked_name(decision.name or settings.name or side.title()),
            email=checked_address(decision.email or settings.email),
        )
    if decision.setup and LAYOUT_USED not in confirmed:
        check_setup(decision.setup, decision.terms or game.terms)
        if warning := layout_used_before(profile, decision.setup):
            raise Caution(LAYOUT_USED, warning)
    game = game.copy()
    game.add(Seat(game, side, profile.secret_to_sign()).next_turn(decision, time, os.urandom(32)))
    return game


def _keep(profile: Profile, game: Game, **state: object) -> StoredGame:
    """The state goes first. It means nothing without the turn, so a kill between the two loses nothing."""
    folder = profile.folder(game.id)
    profile.note_computer()
    folder.change_state(signed_here=game.hashes[-1], **state)
    folder.keep_signed(game)
    with suppress(Refusal):  # The turn is signed, whatever happens here.
        _remember_name(profile, game)
    return as_if_stored(profile, game)


def _remember_name(profile: Profile, game: Game) -> None:
    """The next game need not ask again."""
    turn = game.turns[-1].turn
    settings = profile.settings()
    if turn.player and not settings.name and turn.player.name != turn.side.title():
        profile.change_settings(name=turn.player.name, email=settings.email or turn.player.email or "")
