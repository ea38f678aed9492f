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
from ..rules.setup import check_setup
from ..rules.values import Side
from ..rules.words import plain
from .cautions import answered_before, layout_used_before
from .stored_game import StoredGame, load

CONFIRM_NEWEST, LAYOUT_USED = "confirm-newest", "layout-used"


def start(
    profile: Profile, side: Side, decision: Decision, address: str = "", confirmed: Collection[str] = ()
) -> StoredGame:
    """Sign an invitation. `confirmed` holds the codes of the cautions that the player has accepted."""
    address = checked_address(address)
    with profile.locked():
        stored = _sign(profile, Game(), side, decision, now(), confirmed)
        with suppress(Refusal), stored.folder.changing() as state:  # The turn is signed, whatever happens here.
            state.address = address
            state.arrived_at = now()
            state.seen = 1
        return stored


def sign(seen: StoredGame, decision: Decision, confirmed: Collection[str] = ()) -> StoredGame:
    """`seen` is the game as the player saw it when they decided."""
    with seen.profile.locked():
        stored = load(seen.profile, seen.game.id)
        side = check_may_sign(stored, confirmed)
        if stored.game.hashes != seen.game.hashes:
            raise Illegal("game-moved-on", "The game has changed meanwhile, so nothing was signed. Look again.")
        return _sign(stored.profile, stored.game, side, decision, now(), confirmed)


def answer_automatically(profile: Profile, game_id: str) -> StoredGame | None:
    """Sign the reply, if the player has turned that on and there is nothing to decide or to doubt.

    It takes its time from the turn that it answers. So it follows from the game alone, and a profile that
    has been rolled back signs the very same bytes again.
    """
    with profile.locked():
        stored = load(profile, game_id)
        game, state = stored.game, stored.state
        if not (
            state.auto_reply
            and stored.due in ("reply", "closing")
            and state.fetched == game.hashes[-1]
            and stored.address
            and not stored.from_elsewhere
            and not stored.illegal_turn
            and not stored.folder.evidence_of(f"fork-{stored.turns}")
        ):
            return None
        with stored.folder.changing() as state:
            state.news_since = stored.news_since  # The player has yet to read what is being answered.
        return _sign(profile, game, check_may_sign(stored), Decision(), game.turns[-1].turn.time)


def check_may_sign(stored: StoredGame, confirmed: Collection[str] = ()) -> Side:
    game = stored.game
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
    if CONFIRM_NEWEST not in confirmed and (doubt := answered_before(stored)):
        raise Caution(CONFIRM_NEWEST, doubt)
    return stored.side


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


def _sign(
    profile: Profile, game: Game, side: Side, decision: Decision, time: str, confirmed: Collection[str] = ()
) -> StoredGame:
    decision = decision._replace(comment=_tidy_comment(decision.comment))
    settings = profile.settings()
    if len(game.turns) < 2:
        decision = decision._replace(
            name=checked_name(decision.name or settings.name or side.title()),
            email=checked_address(decision.email or settings.email),
        )
    if decision.setup and LAYOUT_USED not in confirmed:
        check_setup(decision.setup, decision.terms or game.terms)
        if warning := layout_used_before(profile, decision.setup):
            raise Caution(LAYOUT_USED, warning)
    game.add(Seat(game, side, profile.secret_to_sign()).next_turn(decision, time, os.urandom(32)))
    profile.folder(game.id).keep_signed(game)
    if not settings.name and len(game.turns) <= 2 and decision.name != side.title():
        with suppress(Refusal):  # The next game need not ask again.
            profile.change_settings(name=decision.name, email=settings.email or decision.email)
    return StoredGame(profile, game)
