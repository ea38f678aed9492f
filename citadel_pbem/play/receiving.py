"""The one way in: whatever arrives is judged, compared with the profile's copy, and kept if it should be."""

from functools import partial

from ..arrival.intake import Arrival, read_arrival
from ..arrival.not_a_turn import NOT_A_TURN
from ..chain.verdict import Verdict
from ..profile.home import Profile, copy_in
from .forfeits import forfeit_within, keep_illegal, keep_offer, play_on, signed_by
from .forks import first_difference, keep_fork, switch
from .keeping import keep_new, keep_turns
from .labels import Label
from .receipt import Receipt, Source
from .stored_game import StoredGame, as_if_stored, load_if_sound
from .unusable import after_mending, turned_away, unjoined, unreadable, without_a_game

_NO_LABEL = Label()
_SHORTEST_TURN = 100  # characters; no turn has so few


def read(profile: Profile, data: bytes) -> Arrival:
    """Judge it, with the profile's games at hand for a short turn. Nothing is kept."""
    return read_arrival(data, partial(copy_in, profile.home))


def holds_a_turn(profile: Profile, text: str) -> bool:
    """Whether pasted text is meant as a turn, even a damaged one."""
    return (
        len(text) > _SHORTEST_TURN and read(profile, text.encode(errors="replace")).verdicts[0].code not in NOT_A_TURN
    )


def take_in(
    profile: Profile, data: bytes | Arrival, source: Source = Source.PLAYER, label: Label = _NO_LABEL
) -> list[Receipt]:
    """There is one receipt, unless it is a thread with two games in it, or two turns of one number."""
    arrival = read(profile, data) if isinstance(data, bytes) else data
    receipts = [_receive(profile, verdict, arrival, source, label).with_briefing() for verdict in arrival.verdicts]
    return [receipt._replace(message=f"{receipt.message} {arrival.warning}".strip()) for receipt in receipts]


def take_in_and_play_on(profile: Profile, data: bytes, switch_at_a_fork: bool) -> list[Receipt]:
    """For a player who cannot be asked. Opening a legal turn in place of an illegal one is their choice to play on."""
    receipts = take_in(profile, data)
    came_with_the_cheat = any(receipt.verdict.kind == "illegal" for receipt in receipts)
    results = []
    for receipt in receipts:
        if receipt.may_switch and switch_at_a_fork:
            receipt = switch(receipt)
        if receipt.relation == "new" and receipt.stored and receipt.stored.illegal_turn and not came_with_the_cheat:
            receipt = play_on(receipt.stored, receipt.verdict)
        results.append(receipt)
    return results


def _receive(profile: Profile, verdict: Verdict, arrival: Arrival, source: Source, label: Label) -> Receipt:
    if verdict.unjoined:
        return unjoined(profile, verdict, verdict.unjoined, source, label)
    if verdict.kind in ("damaged", "newer"):
        return unreadable(profile, verdict, source, label)
    if not verdict.game.turns:
        return without_a_game(profile, verdict, "It starts no game. Ask for a new invitation.", source, label)
    with profile.locked():
        arrived = as_if_stored(profile, verdict.game)
        stored = load_if_sound(profile, verdict.game.id)
        is_joined = (stored or arrived).last_own or arrived.secret_lost
        if source is not Source.PLAYER and not is_joined and (receipt := turned_away(arrived, verdict, label)):
            return receipt
        if verdict.kind == "illegal" and not arrived.folder.exists():
            why = f"{signed_by(verdict)} You have no copy of this game, so nothing has changed."
            return without_a_game(profile, verdict, why, source, label)
        if verdict.kind == "illegal" and not stored and not arrived.has_last_signed:
            return after_mending(verdict)
        if verdict.kind == "illegal":
            return keep_illegal(profile, verdict, stored, source)
        if stored and first_difference(stored.game, verdict.game):
            return keep_fork(verdict, stored, source)
        if stored and arrived.turns <= stored.turns:
            return Receipt(verdict, _known(stored, arrived.turns), "known", stored, is_news=False)
        if stored and stored.illegal_turn:
            return keep_offer(verdict, stored)
        if forfeited := forfeit_within(arrived, stored.turns if stored else 0):
            return keep_offer(verdict, keep_turns(profile, forfeited, stored, source))
        return keep_new(profile, verdict, stored, source, arrival)


def _known(stored: StoredGame, number: int) -> str:
    if number < stored.turns:
        what = f"This is an old file, of turn {number}. You already have turn {stored.turns}."
    elif stored.last_is_own:
        what = f"This is your own turn {number}. Send it to your opponent, if you have not."
    elif stored.state.seen < number:
        what = f"Turn {number} is genuine and legal."
    else:
        what = f"You have opened turn {number} before, and nothing has changed."
    return f"{what} {stored.standing()}"
