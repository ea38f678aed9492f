"""These functions deal with arrivals that cannot be kept now.

Each leaves a notice if the player is not looking, and returns a receipt that names what the arrival waits for, if
waiting can help.
"""

from ..chain.form import read_turns
from ..chain.verdict import Verdict, last_good
from ..errors import Refusal, Unjoined
from ..profile.folder import HOW_TO_MEND, unpadded_turn_file
from ..profile.home import Profile
from ..profile.waits import Cause, Wait
from ..rules.words import quoted
from .changes import catch_up_other_copy
from .labels import Label
from .listing import Summary, count_not_joined, summaries, summary_named
from .noticeboard import post_notice, post_stranger_notice
from .notices import NoticeKind
from .receipt import Receipt, Source
from .stored_game import StoredGame, load, load_if_sound
from .waiting import THIS_PROGRAM

# Anyone can write to an inbox, so there is a limit to what is kept of games that the player has not joined.
MOST_STRANGERS = 20
MOST_STRANGER_BYTES = 256 * 1024


# Turns that cannot be read


def report_unreadable(profile: Profile, verdict: Verdict, source: Source, label: Label) -> Receipt:
    """Returns the receipt for a turn that is damaged, or that needs a newer program and so waits for an update."""
    if source is not Source.PLAYER:
        readable_part = last_good(verdict)
        if readable_part.turns:
            label = label._replace(game=readable_part.id)
    if number := pasted_number(verdict):
        label = label._replace(turn=number)
    if verdict.kind == "newer":
        kind = NoticeKind.NEWER_VERSION
        copy = summary_named(profile, label.game)
        wait = Wait(Cause.UPDATE, seen=THIS_PROGRAM, from_friend=copy is not None and copy.joined)
    else:
        kind = NoticeKind.DAMAGED_TURN
        wait = None
    if source is Source.PLAYER:
        return Receipt(verdict, verdict.message, wait=wait)
    was_posted = post_if_awaited(profile, label, kind, f"{label.name} could not be opened. {verdict.message}")
    return Receipt(verdict, verdict.message, wait=wait, is_news=was_posted)


def game_meant_by(profile: Profile, unusable: Verdict) -> StoredGame | None:
    """Returns the profile's copy of the game that a damaged turn belongs to, if enough of it can be read to tell."""
    if unusable.unjoined:
        return load_if_sound(profile, unusable.unjoined.game_id)
    readable_part = last_good(unusable)
    if readable_part.turns:
        return load_if_sound(profile, readable_part.id)
    return None


def pasted_number(verdict: Verdict) -> int:
    """Returns the turn number that a damaged paste claims to have, or 0 for anything else.

    In a damaged file, the verdict's `turn` is only where the damage is.
    """
    if verdict.code in ("cut-off", "paste-changed") and not verdict.data:
        return verdict.turn or 0
    return 0


def post_if_awaited(profile: Profile, label: Label, kind: NoticeKind, text: str) -> bool:
    """Posts a notice about the labelled turn, unless its game has no need of that turn. Returns whether it did."""
    copy = _game_for_label(profile, label)
    if copy is None:
        post_stranger_notice(profile, label.game, kind, text, until=label.turn or 1)
        return True
    if not _awaits_turn(copy, label):
        return False
    post_notice(profile, copy.game, kind, text, until=label.turn or copy.turns + 1)
    return True


def _game_for_label(profile: Profile, label: Label) -> Summary | None:
    """Returns the game that the label names. If it names none, returns the sender's only game under way, if any."""
    if label.game:
        return summary_named(profile, label.game)
    if not label.sender:
        return None
    # A pasted turn under another subject names no game.
    under_way = [summary for summary in summaries(profile) if summary.joined and not summary.over]
    with_sender = [summary for summary in under_way if summary.address.lower() == label.sender]
    return with_sender[0] if len(with_sender) == 1 else None


def _awaits_turn(copy: Summary, label: Label) -> bool:
    """Returns whether the labelled turn may be one that the profile's copy still lacks."""
    if label.turn:
        return label.turn > copy.turns
    return copy.awaits_opponent and not label.is_older_than(copy.time)


# Short turns that do not follow on from the copy


def report_unjoined(profile: Profile, verdict: Verdict, short_turn: Unjoined, source: Source, label: Label) -> Receipt:
    """Returns the receipt for a short turn that does not follow on from the profile's copy of its game."""
    game_id = short_turn.game_id
    if short_turn.is_forged:  # No earlier turn can make it good, and its number must guard no signing.
        return report_unreadable(profile, verdict, source, label._replace(game=game_id, turn=0))
    copy = summary_named(profile, game_id)
    if copy is None:
        if source is not Source.PLAYER:
            post_stranger_notice(
                profile, game_id, NoticeKind.EARLIER_TURNS_MISSING, verdict.message, until=short_turn.number
            )
        return Receipt(verdict, verdict.message, wait=Wait(Cause.EARLIER_TURNS, game_id, needs=short_turn.needs))
    try:
        _note_unjoined(profile, short_turn, copy)
    except Refusal:
        if source is not Source.PLAYER:  # The player gets the verdict even from a read-only profile.
            raise
    wait = None
    if short_turn.code == "earlier-turns-missing":
        wait = Wait(Cause.EARLIER_TURNS, game_id, needs=short_turn.needs, from_friend=copy.joined)
    elif short_turn.number > copy.turns:  # Once the copy has taken the other version, it may be the next turn.
        wait = Wait(Cause.OTHER_COPY, game_id, seen=copy.newest, from_friend=copy.joined)
    return Receipt(verdict, verdict.message, wait=wait)


def _note_unjoined(profile: Profile, short_turn: Unjoined, copy: Summary) -> None:
    """Posts a notice even if the player is looking, since it is what stops them from answering a turn twice."""
    with profile.locked():
        if short_turn.code == "earlier-turns-missing":
            earlier = profile.folder(copy.game).state().notices.get(NoticeKind.EARLIER_TURNS_MISSING)
            until = max(short_turn.number, earlier.until if earlier else 0)
            post_notice(profile, copy.game, NoticeKind.EARLIER_TURNS_MISSING, short_turn.message, until)
            return
        post_notice(profile, copy.game, NoticeKind.OTHER_VERSION, short_turn.message, until=copy.turns + 1)
        stored = load(profile, copy.game)
        is_opponents = (short_turn.number - stored.last_own) % 2 == 1
        if stored.seat and is_opponents:  # The two versions may have parted at any turn after the first.
            catch_up_other_copy(stored, 2, short_turn.turn_hash)


# Illegal turns with no copy to compare them with


def refuse_without_a_game(profile: Profile, verdict: Verdict, why: str, source: Source, label: Label) -> Receipt:
    """Returns the receipt for an illegal turn that belongs to none of the profile's games."""
    message = f"{verdict.message} {why}"
    if source is not Source.PLAYER:
        post_stranger_notice(profile, "", NoticeKind.ILLEGAL_TURN, f"{label.name} was refused. {message}", until=1)
    return Receipt(verdict, message)


def wait_for_mending(verdict: Verdict) -> Receipt:
    """Returns the receipt for an illegal turn that may or may not follow on from a damaged copy.

    It posts no notice, since the damaged copy has its own.
    """
    message = f"{verdict.message} Your copy of this game is damaged, so nothing has changed. {HOW_TO_MEND}"
    return Receipt(verdict, message, wait=Wait(Cause.OTHER_COPY, verdict.game.id, from_friend=True))


# Games that the player has not joined


def turn_away_if_no_room(arrived: StoredGame, verdict: Verdict, label: Label) -> Receipt | None:
    """Turns away a game that the player has not joined, if it is too large or too many such games are waiting.

    Returns the receipt that says so, or None if the game may be kept.
    """
    profile = arrived.profile
    games = summaries(profile)
    last_turn = arrived.game.turns[-1].turn
    signer = arrived.game.players[last_turn.side]
    from_friend = any(summary.played and summary.opponent_key == signer.key for summary in games)
    most_not_joined = 2 * MOST_STRANGERS if from_friend else MOST_STRANGERS
    not_joined = count_not_joined(games)
    evidence_bytes = sum(evidence.path.stat().st_size for evidence in arrived.folder.evidence())
    if len(unpadded_turn_file(read_turns(verdict.data))) + evidence_bytes > MOST_STRANGER_BYTES:
        why = "it is large, and you do not play in it. If you want it, open it yourself."
        wait = None
    elif not_joined >= most_not_joined and not arrived.folder.exists():
        why = f"{not_joined} games that you have not joined are waiting. Put some away, and check your mail again."
        wait = Wait(Cause.ROOM, arrived.game.id, needs=most_not_joined, from_friend=from_friend)
    else:
        return None
    contents = "an invitation" if arrived.turns == 1 else f"turn {arrived.turns}"
    message = f"{label.name} holds {contents}, signed by {quoted(signer.name)}. It was not kept, since {why}"
    label = label._replace(game=arrived.game.id, turn=arrived.turns)
    if arrived.folder.exists():
        was_posted = post_if_awaited(profile, label, NoticeKind.NOT_KEPT, message)
        return Receipt(verdict, message, is_news=was_posted)
    post_stranger_notice(profile, label.game, NoticeKind.NOT_KEPT, message, until=label.turn, from_friend=from_friend)
    return Receipt(verdict, message, wait=wait)
