"""A fork is two versions of one turn, as when it is answered on two computers. It blames nobody.

The copy keeps the version that came first, unless the other has gone further. The opponent cannot make such a one
alone, since it needs a turn that the player signed on another copy. Taking it keeps this copy from answering a second
version. Both are kept as evidence.
"""

from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.verdict import Verdict
from ..profile.folder import EvidenceKind, unpadded_turn_file
from ..profile.state import CatchUp
from .changes import catch_up_other_copy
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


def _has_same_players(copy: Game, game: Game) -> bool:
    return all(game.side_of(player.key) == side for side, player in copy.players.items())


def is_overtaken(stored: StoredGame, game: Game, turns: int) -> bool:
    """Says whether the game, which goes on to so many turns, is another version that the copy must take."""
    is_other_version = first_difference(stored.game, game) > 0 and _has_same_players(stored.game, game)
    # Nobody can answer an audit, so the player's own goes further than another turn of theirs in its place.
    ends_the_game = turns == stored.turns and stored.last_is_own and bool(game.audit) and not stored.game.audit
    return is_other_version and (turns > stored.turns or ends_the_game) and not stored.illegal_turn


def give_up_version(stored: StoredGame, game: Game, source: Source) -> str:
    """Prepares for the other version to replace the copy, and returns what to tell. The caller holds the lock."""
    number = first_difference(stored.game, game)
    stored.folder.keep_evidence(EvidenceKind.FORK, number, unpadded_turn_file(stored.game.turns))
    stored.folder.keep_evidence(EvidenceKind.FORK, number, unpadded_turn_file(game.turns[:number]))
    notices = without(stored.state.notices, NoticeKind.FORK)
    # Any turn of the opponent's that is given up came from a copy that may still be on that version.
    theirs_too = stored.seat and (stored.turns > number or not stored.last_is_own)
    catch_up = CatchUp(number, stored.game.hashes[-1]) if theirs_too else None
    stored.folder.change_state(notices=notices, catch_up=catch_up, news_since=min(stored.news_since, number - 1))
    explanation = (
        f"Turn {number} was signed in two versions, and the game has gone on from the other one. "
        "So this copy has taken that version."
    )
    if stored.turns > number or stored.game.ending:
        explanation += f" What it showed from turn {number} on, with any rolls and result, no longer stands."
    if source is not Source.PLAYER:
        post_notice(stored.profile, game.id, NoticeKind.FORK, explanation)
    return explanation


def keep_fork(verdict: Verdict, stored: StoredGame, source: Source) -> Receipt:
    """Keeps both versions of a turn as evidence, and leaves the profile's copy as it is. The caller holds the lock."""
    game = verdict.game
    number = first_difference(stored.game, game)
    side = game.turns[number - 1].turn.side
    two_accepted = not _has_same_players(stored.game, game)
    two_closings = number == stored.turns and stored.game.audit and game.audit and len(game.turns) == number
    if two_closings:
        message = "The closing turn was signed in two versions. The result is the same in both, and your copy stays."
    elif two_accepted:
        message = (
            f"Two people have accepted this invitation, with the keys {fingerprint(stored.game.players[side].key)} "
            f"(in your copy) and {fingerprint(game.players[side].key)}. Nobody is to blame, but only one can play: "
            "the other needs a new invitation. Your copy stays."
        )
    else:
        message = (
            f"{'You' if side == stored.side else side.title()} signed two versions of turn {number}, as can happen "
            "with two computers or a restore. No harm is done: your copy stays, and the game goes on from the version "
            "that is answered."
        )
    is_from_opponent = stored.seat and not two_accepted and game.turns[-1].turn.side != stored.side
    if is_from_opponent and not two_closings and catch_up_other_copy(stored, number, game.hashes[-1]):
        next_email = "Your next email" if stored.due else "Your turn needs sending again, and that email"
        message += f" {next_email} carries what their other copy lacks."

    other_version = unpadded_turn_file(game.turns[:number])
    # One who plays on along the other version is news each time, since both players would wait for ever.
    is_news = not stored.folder.holds_evidence(other_version) or len(game.turns) > stored.turns
    offers_switch = two_accepted and number == stored.turns and not stored.illegal_turn
    if is_news and source is not Source.PLAYER:
        how = " To play the other, save that turn from its email, and open it." if offers_switch else ""
        post_notice(stored.profile, game.id, NoticeKind.FORK, message + how)
    stored.folder.keep_evidence(EvidenceKind.FORK, number, unpadded_turn_file(stored.game.turns[:number]))
    stored.folder.keep_evidence(EvidenceKind.FORK, number, other_version)
    return Receipt(verdict, message, "fork", reloaded(stored), offers_switch, is_news=is_news)


def switch_version(receipt: Receipt) -> Receipt:
    """Takes the other version of the receipt's fork in place of the profile's copy, if that is still unanswered."""
    assert receipt.stored
    verdict = receipt.verdict
    with locked_and_reloaded(receipt.stored) as stored:
        if stored.illegal_turn or first_difference(stored.game, verdict.game) != stored.turns:
            return receipt._replace(
                message=f"{receipt.message} Your copy has gone past that turn, so you cannot switch."
            )
        stored.folder.change_state(seen=0, reply_to="", auto_reply=False)
        stored.folder.keep(verdict.game.turns)
        stored.folder.change_state(notices=without(stored.state.notices, NoticeKind.FORK))
        switched = reloaded(stored)
    message = f"You have switched to this version. {switched.standing()}"
    return Receipt(verdict, message, "new", switched).with_briefing()
