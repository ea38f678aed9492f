"""An illegal turn forfeits the game, and the forfeit stands until the wronged player chooses to play on."""

from contextlib import suppress

from ..chain.form import read_turns
from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.verdict import Verdict, check
from ..errors import Refusal
from ..profile.folder import EvidenceKind, unpadded_turn_file
from ..profile.home import Profile
from ..rules.values import other
from .changes import change_state
from .keeping import keep_new_turns, keep_turns
from .noticeboard import post_notice
from .notices import NoticeKind
from .receipt import Receipt, Source
from .stored_game import StoredGame, check_not_moved_on, illegal_turns_after, locked_and_reloaded, reloaded


def keep_illegal_turn(profile: Profile, verdict: Verdict, stored: StoredGame | None, source: Source) -> Receipt:
    """Keeps an illegal turn as evidence, and returns a receipt that says whether it forfeits the game.

    `stored` is the profile's copy, or None if that is damaged. The caller holds the lock.
    """
    assert verdict.blame
    legal_part = verdict.game
    number = len(legal_part.turns) + 1
    folder = profile.folder(legal_part.id)
    if stored is None:  # The turns before it are sound, and damage to the copy must not excuse a cheat.
        stored = keep_turns(profile, legal_part, None, source)
    evidence = unpadded_turn_file(read_turns(verdict.data)[:number])
    is_news = not folder.holds_evidence(evidence)
    accusation = f"{verdict.message} {signed_by(verdict)}"

    if outcome := _why_no_forfeit(legal_part, stored):
        if is_news and source is not Source.PLAYER:
            post_notice(profile, legal_part.id, NoticeKind.ILLEGAL_TURN, f"{accusation} {outcome}")
        if is_news and _is_second_version(verdict, stored):
            folder.keep_evidence(EvidenceKind.FORK, number, evidence)
        elif is_news:
            folder.keep_evidence(EvidenceKind.STRAY, 0, evidence)
    else:
        if is_news:  # A waiver holds for one cheat, and not the next.
            stored = change_state(stored, played_on=0)
        folder.keep_evidence(EvidenceKind.ILLEGAL, number, evidence)
        folder.keep(legal_part.turns)
        if stored.state.played_on == number - 1:
            outcome = "You have waived that forfeit, so the game goes on."
        else:
            outcome = (
                f"{verdict.blame.title()} forfeits, and {other(verdict.blame).title()} wins. Do not answer it. "
                "If you would rather play on, ask for a legal turn in its place."
            )
    message = f"{accusation} {outcome} The evidence is in {folder.evidence_path}."
    return Receipt(verdict, message, stored=reloaded(stored), is_news=is_news)


def _why_no_forfeit(legal_part: Game, stored: StoredGame) -> str:
    if legal_part.audit:
        return "The game was already over, so the result stands."
    if len(stored.game.players) < 2:
        return "Nobody had joined the game yet, so nobody forfeits. The invitation is still open."
    if legal_part.hashes[: stored.turns] != stored.game.hashes:
        return "It does not follow on from your copy under the same two keys, so your game has not changed."
    return ""


def _is_second_version(illegal: Verdict, stored: StoredGame) -> bool:
    """Says whether one key signed both the illegal turn and the copy's, other than to replace a waived one."""
    copy = stored.game
    before = len(illegal.game.turns)
    if len(copy.turns) <= before or copy.hashes[:before] != illegal.game.hashes:
        return False
    if any(kept.kind == EvidenceKind.ILLEGAL and kept.number == before + 1 for kept in stored.folder.evidence()):
        return False
    signer = copy.players[copy.turns[before].turn.side]
    return fingerprint(signer.key) == illegal.fingerprint


def signed_by(illegal: Verdict) -> str:
    """Returns the sentence that names the side and the key that signed an illegal turn."""
    return f"It is signed by {str(illegal.blame).title()}'s key, {illegal.fingerprint}."


def cut_at_forfeit(arrived: StoredGame, turns_held: int) -> Game | None:
    """Returns the game as far as a forfeit that still stands, if keeping the arrived turns would lose that.

    `turns_held` is how many turns the profile's copy has. A damaged copy has none, but its evidence is still there.
    """
    state = arrived.state
    last_signed_number = arrived.last_signed.turn.turn.number if arrived.last_signed else 0
    # The player has played on from any forfeit before the newest turn that they have signed or looked at.
    settled_up_to = max(turns_held, last_signed_number, state.seen, state.played_on + 1)
    for evidence in sorted(arrived.folder.evidence(), key=lambda evidence: evidence.number):
        if evidence.kind != EvidenceKind.ILLEGAL or evidence.number <= settled_up_to:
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
    """Keeps a legal turn that has come in place of an illegal one beside the game, for the player to choose."""
    offer = unpadded_turn_file(verdict.game.turns)
    is_news = not stored.folder.holds_evidence(offer)
    stored.folder.keep_evidence(EvidenceKind.OFFERED, stored.turns + 1, offer)
    return Receipt(
        verdict,
        f"{stored.standing()} A legal turn in its place is kept as an offer.",
        "new",
        reloaded(stored),
        is_news=is_news,
    )


def play_on(seen: StoredGame) -> Receipt:
    """Waives a forfeit, and takes the legal turn that has come in place of the illegal one, if any has.

    Only the player's own choice leads here. `seen` is the game as they saw it when they chose.
    """
    with locked_and_reloaded(seen) as stored:
        illegal = stored.illegal_turn
        if not illegal:
            raise Refusal("no-forfeit", "Nobody has forfeited this game, so there is nothing to waive.")
        check_not_moved_on(seen, stored)
        if illegal.blame == stored.side:
            message = "The forfeit is set aside, and the game goes on."
        else:
            message = "You have waived your win by forfeit, and the game goes on."
        legal_turn = stored.offered_turn
        if not legal_turn:
            stored = change_state(stored, played_on=stored.turns)
            return Receipt(illegal, f"{message} {stored.standing()}", stored=stored)
        receipt = keep_new_turns(stored.profile, legal_turn, stored, Source.PLAYER)  # This is what ends the forfeit.
        with suppress(Refusal):  # The waiver matters only if the copy is damaged before the player has looked at it.
            change_state(stored, played_on=stored.turns)
        return receipt._replace(message=f"{message} {receipt.message}").with_briefing()
