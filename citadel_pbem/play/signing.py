"""Signing is the one way out: each turn is signed once, and is on the disk before anyone can see it.

Every condition on signing is checked here, under the profile's lock, so that no front end can forget one.
"""

import os
import re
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
from .cautions import what_good_could_learn, why_not_to_answer
from .changes import change_state
from .notices import NoticeKind
from .stored_game import SECRET_LOST, StoredGame, as_if_stored, check_not_moved_on, load, locked_and_reloaded

# The codes of the cautions that signing can raise.
CONFIRM_NEWEST = "confirm-newest"
GIVES_CITADEL_AWAY = "gives-citadel-away"

_LONGEST_NAME = 60  # characters
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def start(
    profile: Profile,
    side: Side,
    decision: Decision,
    address: str = "",
    confirmed: Collection[str] = (),
    friend: str = "",
) -> StoredGame:
    """Signs an invitation, stores it, and returns the new game.

    `confirmed` holds the codes of the cautions that the player has accepted.
    `friend` is the name of the past opponent whom it is for, if any.
    """
    address = checked_address(address)
    with profile.locked():
        game = _with_next_turn(profile, Game(), side, decision, now(), confirmed)
        return _store_signed_turn(profile, game, address=address, invited_friend=friend, arrived_at=now(), seen=1)


def sign(seen: StoredGame, decision: Decision, confirmed: Collection[str] = ()) -> StoredGame:
    """Signs the player's next turn, stores it, and returns the game with that turn.

    `seen` is the game as the player saw it when they decided. Raises Illegal if it has changed since or the turn
    may not be signed, and a Caution whose code is not in `confirmed`.
    """
    with locked_and_reloaded(seen) as stored:
        side = check_may_sign(stored, confirmed)
        check_not_moved_on(seen, stored)
        if stored.due == "closing" and (decision.resign or decision.orders):
            raise Illegal("game-decided", "The game is decided already, so the closing turn is all that is left.")
        if decision.resign and not stored.may_resign:
            raise Illegal("unexpected-resign", "Nobody can resign before Good's first move. To decline, do not answer.")
        if stored.is_practice:  # Nothing is at stake.
            confirmed = [*confirmed, GIVES_CITADEL_AWAY]
        time = _time_to_sign(stored, decision)
        game = _with_next_turn(stored.profile, stored.game, side, decision, time, confirmed)
        signed = _store_signed_turn(stored.profile, game)
        # The player has played on in spite of the notices. But this turn has yet to go to the right address.
        notices = {kind: notice for kind, notice in stored.state.notices.items() if kind == NoticeKind.NEW_ADDRESS}
        with suppress(Refusal):
            signed = change_state(signed, notices=notices)
        return signed


def resign(seen: StoredGame, confirmed: Collection[str] = ()) -> StoredGame:
    """Signs a turn that gives up the game."""
    return sign(seen, Decision(resign=True), confirmed)


def answer_automatically(profile: Profile, game_id: str) -> StoredGame | None:
    """Signs an empty reply and returns the game, or returns None if the turn needs the player."""
    with profile.locked():
        stored = load(profile, game_id)
        is_wanted = stored.state.auto_reply and stored.due in ("reply", "closing")
        was_fetched = stored.state.fetched == stored.game.hashes[-1]
        is_in_doubt = stored.illegal_turn or stored.turns in stored.forked_turns or why_not_to_answer(stored)
        if not (is_wanted and was_fetched and stored.address) or is_in_doubt:
            return None
        side = check_may_sign(stored)
        empty_reply = Decision()
        game = _with_next_turn(profile, stored.game, side, empty_reply, _time_to_sign(stored, empty_reply))
        # The player has yet to read what is answered.
        return _store_signed_turn(profile, game, news_since=stored.news_since)


def check_may_sign(stored: StoredGame, confirmed: Collection[str] = ()) -> Side:
    """Returns the side for which the player may sign the next turn. Raises Illegal or a Caution if they may not."""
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


def _time_to_sign(stored: StoredGame, decision: Decision) -> str:
    """Returns the time to put in the turn: now, or for an empty reply the time of the turn that it answers.

    So an empty reply follows from the game alone, and is the very same bytes wherever and however it is signed again.
    """
    says_something = _tidy_comment(decision.comment) or decision.resign or decision.orders not in (None, NO_ORDERS)
    if stored.due in ("reply", "closing") and not says_something:
        return stored.game.turns[-1].turn.time
    return now()


def checked_name(name: str) -> str:
    """Returns a player's name as one plain line. Raises Refusal if it is empty or too long."""
    name = plain(name).strip("\N{LEFT-TO-RIGHT MARK}")
    if not 1 <= len(name) <= _LONGEST_NAME:
        message = f"A name has 1 to {_LONGEST_NAME} characters. Type the one that your opponent knows you by."
        raise Refusal("bad-name", message)
    return name


def _tidy_comment(comment: str) -> str:
    """Returns the comment with only the characters that a turn may hold. Raises Refusal if it is too long."""
    lines = comment.expandtabs(4).strip().splitlines()
    text = "\n".join(_CONTROL_CHARACTERS.sub("", line) for line in lines)
    # A console or Tk 8.6 can hand over surrogates. This joins the pairs, and replaces the lone ones.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if len(text) > MAX_COMMENT:
        raise Refusal("long-comment", f"The comment has {len(text)} characters. Cut it to {MAX_COMMENT}.")
    return text


def _with_next_turn(
    profile: Profile, game: Game, side: Side, decision: Decision, time: str, confirmed: Collection[str] = ()
) -> Game:
    """Returns a copy of the game with the next turn signed and checked. The turn is not on the disk yet."""
    decision = decision._replace(comment=_tidy_comment(decision.comment))
    is_players_first_turn = len(game.turns) < 2
    if is_players_first_turn:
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
    fresh_salt = os.urandom(32)
    game.add(seat.next_turn(decision, time, fresh_salt))
    return game


def _store_signed_turn(profile: Profile, game: Game, **state: object) -> StoredGame:
    """Stores the game's newest turn as signed, with those changes to its state, and returns the stored game.

    The state goes first. It means nothing without the turn, so a kill between the two loses nothing.
    """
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
