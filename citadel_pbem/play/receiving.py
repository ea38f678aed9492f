"""This is the one way in: whatever arrives is judged, compared with the profile's copy, and kept if it should be."""

from functools import partial

from ..arrival.judge import Arrival, read_arrival
from ..arrival.unwrap import NOT_A_TURN
from ..chain.verdict import Verdict
from ..profile.home import Profile, stored_turns_of
from .forfeits import cut_at_forfeit, keep_illegal_turn, keep_offered_turn, signed_by
from .forks import first_difference, give_up_version, is_overtaken, keep_fork
from .keeping import keep_new_turns, keep_turns
from .labels import Label
from .receipt import Receipt, Source
from .stored_game import StoredGame, as_if_stored, load_if_sound
from .unusable import (
    refuse_without_a_game,
    report_unjoined,
    report_unreadable,
    turn_away_if_no_room,
    wait_for_mending,
)

_NO_LABEL = Label()
_SHORTEST_TURN = 100  # characters; no turn has so few


def judge_arrival(profile: Profile, data: bytes) -> Arrival:
    """Finds and judges the turns in the data, and keeps nothing. A short turn is joined to the profile's copy."""
    return read_arrival(data, partial(stored_turns_of, profile.home))


def holds_a_turn(profile: Profile, text: str) -> bool:
    """Returns whether pasted text is meant as a turn, even a damaged one."""
    if len(text) <= _SHORTEST_TURN:
        return False
    arrival = judge_arrival(profile, text.encode(errors="replace"))
    return arrival.verdicts[0].code not in NOT_A_TURN


def take_in(
    profile: Profile, data: bytes | Arrival, source: Source = Source.PLAYER, label: Label = _NO_LABEL
) -> list[Receipt]:
    """Judges what has arrived, keeps what should be kept, and returns the receipts that say what became of it.

    There is one receipt, unless the arrival is a thread with two games in it, or with two turns of one number.
    """
    arrival = judge_arrival(profile, data) if isinstance(data, bytes) else data
    receipts = []
    for verdict in arrival.verdicts:
        receipt = _receive(profile, verdict, arrival, source, label).with_briefing()
        receipts.append(receipt._replace(message=f"{receipt.message} {arrival.warning}".strip()))
    return receipts


def _receive(profile: Profile, verdict: Verdict, arrival: Arrival, source: Source, label: Label) -> Receipt:
    """Deals with one verdict of an arrival, and returns its receipt."""
    if verdict.unjoined:
        return report_unjoined(profile, verdict, verdict.unjoined, source, label)
    if verdict.kind in ("damaged", "newer"):
        return report_unreadable(profile, verdict, source, label)
    if not verdict.game.turns:
        return refuse_without_a_game(profile, verdict, "It starts no game. Ask for a new invitation.", source, label)
    with profile.locked():
        arrived = as_if_stored(profile, verdict.game)
        stored = load_if_sound(profile, verdict.game.id)
        has_joined = (stored or arrived).last_own or arrived.secret_lost
        if source is not Source.PLAYER and not has_joined:
            turned_away = turn_away_if_no_room(arrived, verdict, label)
            if turned_away:
                return turned_away
        if verdict.kind == "illegal":
            return _receive_illegal(verdict, arrived, stored, source, label)
        return _receive_valid(verdict, arrived, stored, source, arrival)


def _receive_illegal(
    verdict: Verdict, arrived: StoredGame, stored: StoredGame | None, source: Source, label: Label
) -> Receipt:
    """Keeps an illegal turn as evidence, unless the profile has nothing to compare it with.

    `arrived` is the game as far as its last legal turn. `stored` is the profile's copy, or None if that is missing or
    damaged. The caller holds the lock.
    """
    profile = arrived.profile
    if not arrived.folder.exists():
        why = f"{signed_by(verdict)} You have no copy of this game, so nothing has changed."
        return refuse_without_a_game(profile, verdict, why, source, label)
    if not stored and not arrived.has_last_signed:
        return wait_for_mending(verdict)
    if stored and is_overtaken(stored, verdict.game, arrived.turns + 1):
        give_up_version(stored, verdict.game, source)
        stored = keep_turns(profile, verdict.game, stored, source)
    return keep_illegal_turn(profile, verdict, stored, source)


def _receive_valid(
    verdict: Verdict, arrived: StoredGame, stored: StoredGame | None, source: Source, arrival: Arrival
) -> Receipt:
    """Keeps legal turns as a fork, as an offer in place of an illegal turn, or as the game's new turns.

    Turns that the profile has already change nothing. `stored` is the profile's copy, or None if that is missing or
    damaged. The caller holds the lock.
    """
    profile = arrived.profile
    if stored:
        if is_overtaken(stored, verdict.game, arrived.turns):
            explanation = give_up_version(stored, verdict.game, source)
            receipt = keep_new_turns(profile, verdict, stored, source, arrival)
            return receipt._replace(message=f"{explanation} {receipt.message}")
        if first_difference(stored.game, verdict.game):
            return keep_fork(verdict, stored, source)
        if arrived.turns <= stored.turns:
            return Receipt(verdict, _known_turn_message(stored, arrived.turns), "known", stored, is_news=False)
        if stored.illegal_turn:
            return keep_offered_turn(verdict, stored)
    turns_held = stored.turns if stored else 0
    forfeited_game = cut_at_forfeit(arrived, turns_held)
    if forfeited_game:
        return _receive_valid(verdict, arrived, keep_turns(profile, forfeited_game, stored, source), source, arrival)
    return keep_new_turns(profile, verdict, stored, source, arrival)


def _known_turn_message(stored: StoredGame, number: int) -> str:
    """Returns what to tell a player who has opened a turn that the profile holds already."""
    if number < stored.turns:
        about_turn = f"This is an old file, of turn {number}. You already have turn {stored.turns}."
        if stored.last_is_own:
            about_turn += " If your opponent has just sent this, send them yours again."
    elif stored.last_is_own:
        about_turn = f"This is your own turn {number}. Send it to your opponent, if you have not."
        if number == 1:
            about_turn += " To play both sides, choose Practice, or open it in a second profile."
    elif stored.state.seen < number:
        about_turn = f"Turn {number} is genuine and legal."
    else:
        about_turn = f"You have opened turn {number} before, and nothing has changed."
    return f"{about_turn} {stored.standing()}"
