"""A fork is two versions of one turn. Both are kept as evidence, and the player may switch to the other."""

from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..profile.folder import EvidenceKind, unpadded_turn_file
from .noticeboard import post_notice
from .notices import NoticeKind, without
from .receipt import Receipt, Source
from .stored_game import StoredGame, locked_and_reloaded, reloaded


def first_difference(copy: Game, game: Game) -> int:
    """Returns the number of the first turn that the two games have in different versions, or 0 if there is none."""
    hash_pairs = zip(copy.hashes, game.hashes, strict=False)
    for number, (copy_hash, game_hash) in enumerate(hash_pairs, 1):
        if copy_hash != game_hash:
            return number
    return 0


def keep_fork(verdict: Verdict, stored: StoredGame, source: Source) -> Receipt:
    """Keeps both versions of a turn as evidence, and leaves the profile's copy as it is. The caller holds the lock."""
    number = first_difference(stored.game, verdict.game)
    may_switch = number == stored.turns
    if may_switch:
        choice = "You may switch to the other version."
    else:
        choice = "Your copy has gone past that turn, so you cannot switch. You can play on from it, or stop."
    explanation = _explain_fork(verdict.game, stored, number)
    message = f"{explanation} Your copy stays, and both are kept as evidence. {choice}"
    other_version = unpadded_turn_file(verdict.game.turns[:number])
    # One who plays on along the other version is news each time, since both players would wait for ever.
    is_news = not stored.folder.holds_evidence(other_version) or len(verdict.game.turns) > stored.turns
    if is_news and source is not Source.PLAYER:
        notice_text = message
        if may_switch:
            notice_text += " To do so, save that turn from its email, and open it."
        post_notice(stored.profile, stored.game.id, NoticeKind.FORK, notice_text)
    stored.folder.keep_evidence(EvidenceKind.FORK, number, unpadded_turn_file(stored.game.turns[:number]))
    stored.folder.keep_evidence(EvidenceKind.FORK, number, other_version)
    return Receipt(verdict, message, "fork", reloaded(stored), may_switch=may_switch, is_news=is_news)


def _explain_fork(other_game: Game, stored: StoredGame, number: int) -> str:
    """Returns the sentences that say who signed the two versions of that turn, and what to make of it."""
    side = other_game.turns[number - 1].turn.side
    stored_key = stored.game.players[side].key
    other_key = other_game.players[side].key
    if stored_key != other_key:
        return (
            f"Two people have accepted this invitation, with the keys {fingerprint(stored_key)} (in your copy) and "
            f"{fingerprint(other_key)}. Nobody is to blame, but only one can play: the other needs a new invitation."
        )
    if side == stored.side:
        return (
            f"Your own key signed two versions of turn {number}, probably on two computers. "
            "Play from one only, and agree with your opponent which version stands."
        )
    return (
        f"{side.title()} (key {fingerprint(stored_key)}) signed two versions of turn {number}, which is not allowed. "
        "It can happen after a restore, so ask why."
    )


def switch_version(receipt: Receipt) -> Receipt:
    """Takes the other version of the receipt's fork in place of the profile's copy, and returns a new receipt."""
    assert receipt.stored
    verdict = receipt.verdict
    with locked_and_reloaded(receipt.stored) as stored:
        if verdict.kind != "valid" or first_difference(stored.game, verdict.game) != stored.turns:
            raise Refusal("cannot-switch", "You can switch only when the turn that differs is your copy's last.")
        stored.folder.change_state(seen=0, reply_to="", auto_reply=False)
        stored.folder.keep(verdict.game.turns)
        stored.folder.change_state(notices=without(stored.state.notices, NoticeKind.FORK))
        switched = reloaded(stored)
    message = f"You have switched to this version. {switched.standing()}"
    return Receipt(verdict, message, "new", switched).with_briefing()
