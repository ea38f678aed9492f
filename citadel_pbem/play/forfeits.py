"""An illegal turn forfeits the game, and the forfeit stands until the wronged player chooses to play on."""

from contextlib import suppress

from ..chain.form import read_turns
from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.verdict import Verdict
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
    legal_part = verdict.game
    folder = profile.folder(legal_part.id)
    if stored is None:  # The turns before it are sound, and damage to the copy must not excuse a cheat.
        stored = keep_turns(profile, legal_part, None, source)
    evidence = _evidence_of(verdict)
    is_news = not folder.holds_evidence(evidence)
    accusation = f"{verdict.message} {signed_by(verdict)}"
    outcome = _why_no_forfeit(legal_part, stored)
    if outcome is None:
        stored = _keep_forfeit(verdict, stored, evidence, is_news)
        outcome = _forfeit_message(verdict, stored)
    elif is_news:
        if source is not Source.PLAYER:
            post_notice(profile, legal_part.id, NoticeKind.ILLEGAL_TURN, f"{accusation} {outcome}")
        _keep_without_forfeit(verdict, stored, evidence)
    message = f"{accusation} {outcome} The evidence is in {folder.evidence_path}."
    return Receipt(verdict, message, stored=reloaded(stored), is_news=is_news)


def signed_by(illegal: Verdict) -> str:
    """Returns the sentence that names the side and the key that signed an illegal turn."""
    return f"It is signed by {str(illegal.blame).title()}'s key, {illegal.fingerprint}."


def _illegal_turn_number(illegal: Verdict) -> int:
    """Returns the illegal turn's place in its file. The verdict's game stops just before it."""
    return len(illegal.game.turns) + 1


def _evidence_of(illegal: Verdict) -> bytes:
    """Returns a turn file that ends with the illegal turn, whatever came after it."""
    turns = read_turns(illegal.data)
    return unpadded_turn_file(turns[: _illegal_turn_number(illegal)])


def _why_no_forfeit(legal_part: Game, stored: StoredGame) -> str | None:
    """Returns why an illegal turn that follows `legal_part` does not forfeit the stored game, or None if it does."""
    if legal_part.audit:
        return "The game was already over, so the result stands."
    if len(stored.game.players) < 2:
        return "Nobody had joined the game yet, so nobody forfeits. The invitation is still open."
    if legal_part.hashes[: stored.turns] != stored.game.hashes:
        return "It does not follow on from your copy under the same two keys, so your game has not changed."
    return None


def _keep_forfeit(illegal: Verdict, stored: StoredGame, evidence: bytes, is_news: bool) -> StoredGame:
    """Stores the evidence of a forfeit and the legal turns before it. Returns `stored`, with its state up to date."""
    if is_news:  # A waiver holds for one cheat, and not the next.
        stored = change_state(stored, played_on=0)
    stored.folder.keep_evidence(EvidenceKind.ILLEGAL, _illegal_turn_number(illegal), evidence)
    stored.folder.keep(illegal.game.turns)
    return stored


def _forfeit_message(illegal: Verdict, stored: StoredGame) -> str:
    """Returns the sentences that say who wins by the forfeit, or that the player has waived it."""
    assert illegal.blame
    if stored.state.played_on == len(illegal.game.turns):
        return "You have waived that forfeit, so the game goes on."
    return (
        f"{illegal.blame.title()} forfeits, and {other(illegal.blame).title()} wins. Do not answer it. "
        "If you would rather play on, ask for a legal turn in its place."
    )


def _keep_without_forfeit(illegal: Verdict, stored: StoredGame, evidence: bytes) -> None:
    """Stores an illegal turn that decides nothing: as a fork if its signer has signed twice, and else as a stray."""
    number = _illegal_turn_number(illegal)
    was_waived = any(kept.kind == EvidenceKind.ILLEGAL and kept.number == number for kept in stored.folder.evidence())
    if not was_waived and _is_second_version(illegal, stored.game):
        stored.folder.keep_evidence(EvidenceKind.FORK, number, evidence)
    else:
        stored.folder.keep_evidence(EvidenceKind.STRAY, 0, evidence)


def _is_second_version(illegal: Verdict, copy: Game) -> bool:
    """Returns whether one key has signed both the illegal turn and the legal turn that the copy has in its place."""
    turns_before = len(illegal.game.turns)
    if len(copy.turns) <= turns_before or copy.hashes[:turns_before] != illegal.game.hashes:
        return False
    legal_turn = copy.turns[turns_before].turn
    signer = copy.players[legal_turn.side]
    return fingerprint(signer.key) == illegal.fingerprint


def cut_at_forfeit(arrived: StoredGame, turns_held: int) -> Game | None:
    """Returns the arrived game as far as a forfeit that still stands, or None if its new turns pass no such forfeit.

    `turns_held` is how many turns the profile's copy has. A damaged copy has none, but its evidence is still there.
    """
    state = arrived.state
    last_signed_number = arrived.last_signed.turn.turn.number if arrived.last_signed else 0
    # The player has played on from any forfeit before the newest turn that they have signed or looked at.
    settled_up_to = max(turns_held, last_signed_number, state.seen, state.played_on + 1)
    for evidence in sorted(arrived.folder.evidence(), key=lambda evidence: evidence.number):
        if evidence.kind == EvidenceKind.ILLEGAL and settled_up_to < evidence.number <= arrived.turns:
            game_before = Game(arrived.game.turns[: evidence.number - 1])
            if illegal_turns_after(game_before, [evidence]):
                return game_before
    return None


def keep_offered_turn(verdict: Verdict, stored: StoredGame) -> Receipt:
    """Keeps a legal turn that has come in place of an illegal one beside the game, for the player to choose."""
    offer = unpadded_turn_file(verdict.game.turns)
    is_news = not stored.folder.holds_evidence(offer)
    stored.folder.keep_evidence(EvidenceKind.OFFERED, stored.turns + 1, offer)
    return Receipt(verdict, stored.standing(), "new", reloaded(stored), is_news=is_news)


def play_on(seen: StoredGame, legal_turn: Verdict | None = None) -> Receipt:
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
        legal_turn = legal_turn or stored.offered_turn
        if not legal_turn:
            stored = change_state(stored, played_on=stored.turns)
            return Receipt(illegal, f"{message} {stored.standing()}", stored=stored)
        receipt = keep_new_turns(stored.profile, legal_turn, stored, Source.PLAYER)  # This is what ends the forfeit.
        with suppress(Refusal):  # The waiver matters only if the copy is damaged before the player has looked at it.
            change_state(stored, played_on=stored.turns)
        return receipt._replace(message=f"{message} {receipt.message}").with_briefing()
