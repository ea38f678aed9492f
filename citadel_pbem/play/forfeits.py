"""Illegal turns. The forfeit stands until the wronged player chooses to play on."""

from contextlib import suppress

from ..chain.form import read_turns
from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.verdict import Verdict, check
from ..errors import Refusal
from ..profile.folder import own_spelling
from ..profile.home import Profile
from ..rules.values import other
from .changes import change_state
from .keeping import keep_new, keep_turns
from .noticeboard import post
from .notices import Kind
from .receipt import Receipt, Source
from .stored_game import StoredGame, check_not_moved_on, latest, reloaded


def keep_illegal(profile: Profile, verdict: Verdict, stored: StoredGame | None, source: Source) -> Receipt:
    """The caller holds the lock. `stored` is the copy, or None if that is damaged."""
    game = verdict.game
    folder = profile.folder(game.id)
    message = f"{verdict.message} {signed_by(verdict)}"
    if stored is None:  # The turns before it are sound, and damage to the copy must not excuse a cheat.
        stored = keep_turns(profile, game, None, source)
    evidence = own_spelling(read_turns(verdict.data)[: len(game.turns) + 1])
    is_news = not folder.holds_evidence(evidence)
    if len(stored.game.players) == 2 and game.hashes[: stored.turns] == stored.game.hashes and not game.audit:
        then = _forfeit(verdict, stored, evidence, is_news)
    else:
        then = _why_no_forfeit(game, stored)
        if is_news:
            if source is not Source.PLAYER:
                post(profile, game.id, Kind.ILLEGAL_TURN, f"{message} {then}")
            _keep_stray(verdict, stored, evidence)
    message = f"{message} {then} The evidence is in {folder.evidence_path}."
    return Receipt(verdict, message, None, reloaded(stored), is_news=is_news)


def signed_by(illegal: Verdict) -> str:
    return f"It is signed by {str(illegal.blame).title()}'s key, {illegal.fingerprint}."


def _forfeit(verdict: Verdict, stored: StoredGame, evidence: bytes, is_news: bool) -> str:
    assert verdict.blame
    turns = verdict.game.turns
    if is_news:  # A waiver holds for one cheat, and not the next.
        stored = change_state(stored, played_on=0)
    stored.folder.keep_evidence("illegal", len(turns) + 1, evidence)
    stored.folder.keep(turns)
    if stored.state.played_on == len(turns):
        return "You have waived that forfeit, so the game goes on."
    return (
        f"{verdict.blame.title()} forfeits, and {other(verdict.blame).title()} wins. Do not answer it. "
        "If you would rather play on, ask for a legal turn in its place."
    )


def _why_no_forfeit(game: Game, stored: StoredGame) -> str:
    if game.audit:
        return "The game was already over, so the result stands."
    if len(stored.game.players) < 2:
        return "Nobody had joined the game yet, so nobody forfeits. The invitation is still open."
    return "It does not follow on from your copy under the same two keys, so your game has not changed."


def _keep_stray(verdict: Verdict, stored: StoredGame, evidence: bytes) -> None:
    """It is a second version, if one key has signed both it and the legal turn that the copy has in its place."""
    copy = stored.game
    number = len(verdict.game.turns) + 1
    has_a_rival = number <= stored.turns and verdict.game.hashes == copy.hashes[: number - 1]
    was_waived = any(it.kind == "illegal" and it.number == number for it in stored.folder.evidence())
    if has_a_rival and not was_waived:
        signer = copy.players[copy.turns[number - 1].turn.side]
        if fingerprint(signer.key) == verdict.fingerprint:
            stored.folder.keep_evidence("fork", number, evidence)
            return
    stored.folder.keep_evidence("stray", 0, evidence)


def forfeit_within(arrived: StoredGame, turns_held: int) -> Game | None:
    """The game as far as a forfeit that still stands, if the turns that the copy lacks would pass one."""
    state = arrived.state
    signed = arrived.last_signed.turn.turn.number if arrived.last_signed else 0
    # The player has played on from any forfeit before the newest turn that they have signed or looked at.
    dealt_with = max(turns_held, signed, state.seen, state.played_on + 1)
    for evidence in sorted(arrived.folder.evidence(), key=lambda it: it.number):
        if evidence.kind == "illegal" and dealt_with < evidence.number <= arrived.turns:
            verdict = check(evidence.read())
            if verdict.kind == "illegal" and verdict.game.hashes == arrived.game.hashes[: evidence.number - 1]:
                return verdict.game
    return None


def keep_offer(verdict: Verdict, stored: StoredGame) -> Receipt:
    """A legal turn in place of an illegal one is kept beside the game, for the player to choose."""
    offer = own_spelling(verdict.game.turns)
    is_news = not stored.folder.holds_evidence(offer)
    stored.folder.keep_evidence("offered", stored.turns + 1, offer)
    return Receipt(verdict, stored.standing(), "new", reloaded(stored), is_news=is_news)


def play_on(seen: StoredGame, legal_turn: Verdict | None = None) -> Receipt:
    """Waive a forfeit, and take the legal turn that has come in its place. Only the player's own choice leads here."""
    with latest(seen) as stored:
        illegal = stored.illegal_turn
        if not illegal:
            raise Refusal("no-forfeit", "Nobody has forfeited this game, so there is nothing to waive.")
        check_not_moved_on(seen, stored)
        waived = "You have waived your win by forfeit" if illegal.blame != stored.side else "The forfeit is set aside"
        message = f"{waived}, and the game goes on."
        verdict = legal_turn or stored.offered_turn
        if not verdict:
            stored = change_state(stored, played_on=stored.turns)
            return Receipt(illegal, f"{message} {stored.standing()}", None, stored)
        receipt = keep_new(stored.profile, verdict, stored, Source.PLAYER)  # This is what ends the forfeit.
        with suppress(Refusal):  # It matters only if the copy is damaged before the player has looked at it.
            change_state(stored, played_on=stored.turns)
        return receipt._replace(message=f"{message} {receipt.message}").with_briefing()
