"""Two versions of one turn: keeping both as evidence, and switching to the other."""

from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..profile.folder import own_spelling
from .noticeboard import post
from .notices import Kind, without
from .receipt import Receipt, Source
from .stored_game import StoredGame, latest, reloaded


def first_difference(copy: Game, game: Game) -> int:
    """The number of the first turn that the two have in different versions, or 0."""
    pairs = zip(copy.hashes, game.hashes, strict=False)
    return next((number for number, (ours, theirs) in enumerate(pairs, 1) if ours != theirs), 0)


def keep_fork(verdict: Verdict, stored: StoredGame, source: Source) -> Receipt:
    """The caller holds the lock."""
    number = first_difference(stored.game, verdict.game)
    may_switch = number == stored.turns
    what = f"{_who_signed(verdict.game, stored, number)} Your copy stays, and both are kept as evidence."
    if may_switch:
        message = f"{what} You may switch to the other version."
    else:
        message = f"{what} Your copy has gone past that turn, so you cannot switch. You can play on from it, or stop."
    theirs = own_spelling(verdict.game.turns[:number])
    # One who plays on along the other version is news each time, since both players would wait for ever.
    is_news = not stored.folder.holds_evidence(theirs) or len(verdict.game.turns) > stored.turns
    if is_news and source is not Source.PLAYER:
        how = " To do so, save that turn from its email, and open it." if may_switch else ""
        post(stored.profile, stored.game.id, Kind.FORK, message + how)
    stored.folder.keep_evidence("fork", number, own_spelling(stored.game.turns[:number]))
    stored.folder.keep_evidence("fork", number, theirs)
    return Receipt(verdict, message, "fork", reloaded(stored), may_switch, is_news=is_news)


def _who_signed(game: Game, stored: StoredGame, number: int) -> str:
    side = game.turns[number - 1].turn.side
    ours = stored.game.players[side].key
    theirs = game.players[side].key
    if ours != theirs:
        return (
            f"Two people have accepted this invitation, with the keys {fingerprint(ours)} (in your copy) and "
            f"{fingerprint(theirs)}. Nobody is to blame, but only one can play: the other needs a new invitation."
        )
    if side == stored.side:
        return (
            f"Your own key signed two versions of turn {number}, probably on two computers. "
            "Play from one only, and agree with your opponent which version stands."
        )
    return (
        f"{side.title()} (key {fingerprint(ours)}) signed two versions of turn {number}, which is not allowed. "
        "It can happen after a restore, so ask why."
    )


def switch(receipt: Receipt) -> Receipt:
    """Take the other version of a fork in place of the copy."""
    assert receipt.stored
    verdict = receipt.verdict
    with latest(receipt.stored) as stored:
        if verdict.kind != "valid" or first_difference(stored.game, verdict.game) != stored.turns:
            raise Refusal("cannot-switch", "You can switch only when the turn that differs is your copy's last.")
        stored.folder.change_state(seen=0, reply_to="", auto_reply=False)
        stored.folder.keep(verdict.game.turns)
        stored.folder.change_state(notices=without(stored.state.notices, Kind.FORK))
        switched = reloaded(stored)
    message = f"You have switched to this version. {switched.standing()}"
    return Receipt(verdict, message, "new", switched).with_briefing()
