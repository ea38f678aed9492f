"""Illegal turns, and two versions of one turn. Unless it takes `seen` or a receipt, the caller holds the lock.

An illegal turn forfeits the game, and the forfeit stands until the wronged player chooses to play on.

A fork, as when a turn is answered on two computers, blames nobody. The copy keeps the version that came first, unless
the other has gone further. The opponent cannot make such a one alone, since it needs a turn that the player signed on
another copy. Taking it keeps this copy from answering a second version.
"""

from contextlib import suppress

from ..chain.form import read_turns
from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.verdict import Verdict, check
from ..errors import Refusal
from ..profile.game_folder import unpadded_turn_file
from ..profile.state import CatchUp, Notice, NoticeKind
from ..rules.values import other
from .briefing import Receipt
from .game import (
    StoredGame,
    change_state,
    check_not_moved_on,
    drop_notice,
    illegal_turns_after,
    keep_turns,
    locked_and_reloaded,
    reloaded,
)


def signed_by(illegal: Verdict) -> str:
    return f"It is signed by {str(illegal.blame).title()}'s key, {illegal.fingerprint}."


def keep_illegal_turn(verdict: Verdict, stored: StoredGame, by_mail: bool) -> Receipt:
    assert verdict.blame
    legal_part = verdict.game
    number = len(legal_part.turns) + 1
    folder = stored.folder
    evidence = unpadded_turn_file(read_turns(verdict.data)[:number])
    is_news = not folder.holds_evidence(evidence)
    accusation = f"{verdict.message} {signed_by(verdict)}"

    if outcome := _why_no_forfeit(legal_part, stored.game):
        if is_news and by_mail:
            stored.profile.post(Notice(NoticeKind.ILLEGAL_TURN, f"{accusation} {outcome}", legal_part.id))
        if is_news and _is_second_version(verdict, stored):
            folder.keep_evidence("fork", number, evidence)
        elif is_news:
            folder.keep_evidence("stray", 0, evidence)
    else:
        if is_news:  # A waiver holds for one cheat, and not the next.
            stored = change_state(stored, played_on=0)
        folder.keep_evidence("illegal", number, evidence)
        folder.keep(legal_part.turns)
        if stored.state.played_on == number - 1:
            outcome = "You have waived that forfeit, so the game goes on."
        else:
            outcome = (
                f"{verdict.blame.title()} forfeits, and {other(verdict.blame).title()} wins. Do not answer it. "
                "If you would rather play on, ask for a legal turn in its place."
            )
    message = f"{accusation} {outcome} The evidence is in {folder.evidence_path}."
    return Receipt(verdict, message, stored=reloaded(stored))


def _why_no_forfeit(legal_part: Game, copy: Game) -> str:
    if legal_part.audit:
        return "The game was already over, so the result stands."
    if len(copy.players) < 2:
        return "Nobody had joined the game yet, so nobody forfeits. The invitation is still open."
    if legal_part.hashes[: len(copy.turns)] != copy.hashes:
        return "It does not follow on from your copy under the same two keys, so your game has not changed."
    return ""


def _is_second_version(illegal: Verdict, stored: StoredGame) -> bool:
    """Whether one key signed both the illegal turn and the copy's, other than to replace a waived one."""
    copy = stored.game
    before = len(illegal.game.turns)
    if len(copy.turns) <= before or copy.hashes[:before] != illegal.game.hashes:
        return False
    if any(kept.number == before + 1 for kept in stored.folder.evidence("illegal")):
        return False
    return fingerprint(copy.players[copy.turns[before].turn.side].key) == illegal.fingerprint


def cut_at_forfeit(arrived: StoredGame, turns_held: int) -> Game | None:
    """The game as far as a forfeit that keeping the arrived turns would lose. A damaged copy holds no turns."""
    # The player has played on from any forfeit before the newest turn that they have signed or looked at.
    settled_up_to = max(turns_held, arrived.last_signed_number, arrived.state.seen, arrived.state.played_on + 1)
    for evidence in sorted(arrived.folder.evidence("illegal")):
        if evidence.number <= settled_up_to:
            continue
        proof = check(evidence.read())
        was_played_here = arrived.last_signed and arrived.last_signed.turn in proof.game.turns
        if not turns_held and proof.kind == "illegal" and was_played_here:  # The arrival may be of another version.
            return proof.game
        game_before = Game(arrived.game.turns[: evidence.number - 1])
        if evidence.number <= arrived.turns and illegal_turns_after(game_before, [evidence]):
            return game_before
    return None


def keep_offered_turn(verdict: Verdict, stored: StoredGame) -> Receipt:
    stored.folder.keep_evidence("offered", stored.turns + 1, unpadded_turn_file(verdict.game.turns))
    message = f"{stored.standing()} A legal turn in its place is kept as an offer."
    return Receipt(verdict, message, "new", reloaded(stored))


def play_on(seen: StoredGame) -> Receipt:
    """Waives a forfeit, and takes any legal turn that is on offer. Only the player's own choice leads here."""
    with locked_and_reloaded(seen) as stored:
        illegal = stored.illegal_turn
        if not illegal:
            raise Refusal("no-forfeit", "Nobody has forfeited this game, so there is nothing to waive.")
        check_not_moved_on(seen, stored)
        message = "You have waived your win by forfeit, and the game goes on."
        if illegal.blame == stored.side:
            message = "The forfeit is set aside, and the game goes on."
        offer = stored.offered_turn
        if not offer:
            stored = change_state(stored, played_on=stored.turns)
            return Receipt(illegal, f"{message} {stored.standing()}", stored=stored)
        kept = keep_turns(stored.profile, offer.game, stored, by_mail=False)  # This is what ends the forfeit.
        with suppress(Refusal):  # The waiver matters only if the copy is damaged before the player has looked at it.
            change_state(stored, played_on=stored.turns)
        message += f" Turn {kept.turns} is genuine and legal. {kept.standing()}"
        return Receipt(offer, message, "new", kept).with_briefing()


def first_difference(copy: Game, game: Game) -> int:
    """The number of the first turn that the two have in different versions, or 0."""
    for number, (copy_hash, game_hash) in enumerate(zip(copy.hashes, game.hashes, strict=False), 1):
        if copy_hash != game_hash:
            return number
    return 0


def _has_same_players(copy: Game, game: Game) -> bool:
    return all(game.side_of(player.key) == side for side, player in copy.players.items())


def is_overtaken(stored: StoredGame, game: Game, turns: int) -> bool:
    """Whether the game, which goes on to so many turns, is another version that the copy must take."""
    is_other_version = first_difference(stored.game, game) > 0 and _has_same_players(stored.game, game)
    # Nobody can answer an audit, so the player's own goes further than another turn of theirs in its place.
    ends_the_game = turns == stored.turns and stored.last_is_own and bool(game.audit) and not stored.game.audit
    return is_other_version and (turns > stored.turns or ends_the_game) and not stored.illegal_turn


def give_up_version(stored: StoredGame, game: Game, by_mail: bool) -> str:
    """Prepares for the other version to replace the copy, and returns what to tell."""
    number = first_difference(stored.game, game)
    stored.folder.keep_evidence("fork", number, unpadded_turn_file(stored.game.turns))
    stored.folder.keep_evidence("fork", number, unpadded_turn_file(game.turns[:number]))
    # Any turn of the opponent's that is given up came from a copy that may still be on that version.
    theirs_too = stored.seat and (stored.turns > number or not stored.last_is_own)
    catch_up = CatchUp(number, stored.game.hashes[-1]) if theirs_too else None
    change_state(stored, catch_up=catch_up, news_since=min(stored.news_since, number - 1))
    explanation = (
        f"Turn {number} was signed in two versions, and the game has gone on from the other one. "
        "So this copy has taken that version."
    )
    if stored.turns > number or stored.game.ending:
        explanation += f" What it showed from turn {number} on, with any rolls and result, no longer stands."
    if by_mail:
        stored.profile.post(Notice(NoticeKind.FORK, explanation, game.id))
    else:
        drop_notice(stored, NoticeKind.FORK)
    return explanation


def keep_fork(verdict: Verdict, stored: StoredGame, by_mail: bool) -> Receipt:
    """Keeps both versions as evidence, and leaves the copy as it is."""
    game = verdict.game
    number = first_difference(stored.game, game)
    side = game.turns[number - 1].turn.side
    two_accepted = not _has_same_players(stored.game, game)
    if number == stored.turns == len(game.turns) and stored.game.audit and game.audit:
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
        is_from_opponent = stored.seat and game.turns[-1].turn.side != stored.side
        if is_from_opponent and catch_up_other_copy(stored, number, game.hashes[-1]):
            next_email = "Your next email" if stored.due else "Your turn needs sending again, and that email"
            message += f" {next_email} carries what their other copy lacks."

    other_version = unpadded_turn_file(game.turns[:number])
    # One who plays on along the other version is news each time, since both players would wait for ever.
    is_news = not stored.folder.holds_evidence(other_version) or len(game.turns) > stored.turns
    offers_switch = two_accepted and number == stored.turns and not stored.illegal_turn
    if is_news and by_mail:
        how = " To play the other, save that turn from its email, and open it." if offers_switch else ""
        stored.profile.post(Notice(NoticeKind.FORK, message + how, game.id))
    stored.folder.keep_evidence("fork", number, unpadded_turn_file(stored.game.turns[:number]))
    stored.folder.keep_evidence("fork", number, other_version)
    return Receipt(verdict, message, "fork", reloaded(stored), offers_switch)


def catch_up_other_copy(stored: StoredGame, since: int, cause: str) -> bool:
    """Has the next email carry the turns from `since` on. Returns False if the newest has done so for this cause."""
    earlier = stored.state.catch_up
    if earlier and earlier.cause == cause and earlier.carried_in == stored.turns:
        return False
    if earlier and not earlier.carried_in:
        since = min(since, earlier.since)
    change_state(stored, catch_up=CatchUp(since, cause), put_away=False)
    return True


def switch_version(receipt: Receipt) -> Receipt:
    assert receipt.stored
    verdict = receipt.verdict
    with locked_and_reloaded(receipt.stored) as stored:
        if stored.illegal_turn or first_difference(stored.game, verdict.game) != stored.turns:
            message = f"{receipt.message} Your copy has gone past that turn, so you cannot switch."
            return receipt._replace(message=message)
        change_state(stored, seen=0, reply_to="", auto_reply=False)
        stored.folder.keep(verdict.game.turns)
        drop_notice(stored, NoticeKind.FORK)
        switched = reloaded(stored)
    return Receipt(
        verdict, f"You have switched to this version. {switched.standing()}", "new", switched
    ).with_briefing()
