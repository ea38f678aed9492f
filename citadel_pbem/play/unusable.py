"""Arrivals that cannot be kept now. Each leaves a notice if nobody is looking, and names what it waits for."""

from ..chain.form import read_turns
from ..chain.salvage import last_good
from ..chain.verdict import Verdict
from ..errors import Refusal, Unjoined
from ..profile.folder import HOW_TO_MEND, own_spelling
from ..profile.home import Profile
from ..profile.waits import Cause, Wait
from ..rules.words import quoted
from .labels import Label
from .listing import Summary, games_not_joined, summaries, summary_named
from .noticeboard import post, post_stranger
from .notices import Kind
from .receipt import Receipt, Source
from .stored_game import StoredGame, load_if_sound
from .waiting import THIS_PROGRAM

# Anyone can write to an inbox, so there is a limit to what is kept of games that the player has not joined.
MOST_STRANGERS = 20
MOST_STRANGER_BYTES = 256 * 1024


def unreadable(profile: Profile, verdict: Verdict, source: Source, label: Label) -> Receipt:
    """For a turn that is damaged, or of a newer version."""
    kind = Kind.DAMAGED_TURN
    wait = None
    if source is not Source.PLAYER and (sound := last_good(verdict)).turns:
        label = label._replace(game=sound.id)
    if number := pasted_number(verdict):
        label = label._replace(turn=number)
    if verdict.kind == "newer":
        kind = Kind.NEWER_VERSION
        copy = summary_named(profile, label.game)
        wait = Wait(Cause.UPDATE, seen=THIS_PROGRAM, from_friend=bool(copy and copy.joined))
    is_news = True
    if source is not Source.PLAYER:
        is_news = post_if_awaited(profile, label, kind, f"{label.name} could not be opened. {verdict.message}")
    return Receipt(verdict, verdict.message, wait=wait, is_news=is_news)


def game_meant_by(profile: Profile, unusable: Verdict) -> StoredGame | None:
    """The profile's copy of the game that a damaged turn belongs to, if enough of it can be read to tell."""
    if unusable.unjoined:
        game_id = unusable.unjoined.game_id
    elif (sound := last_good(unusable)).turns:
        game_id = sound.id
    else:
        return None
    return load_if_sound(profile, game_id)


def pasted_number(verdict: Verdict) -> int:
    """The number that a damaged paste claims to have, or 0. In a damaged file, `turn` is where the damage is."""
    if verdict.code in ("cut-off", "paste-changed") and not verdict.data:
        return verdict.turn or 0
    return 0


def post_if_awaited(profile: Profile, label: Label, kind: Kind, text: str) -> bool:
    """Posts the notice, unless its game has no need of that turn. Returns whether it did."""
    copy = summary_named(profile, label.game) if label.game else _only_game_with(profile, label.sender)
    if copy is None and label.read_before and kind is Kind.DAMAGED_TURN:
        return False
    if copy is None:
        post_stranger(profile, label.game, kind, text, until=label.turn or 1)
        return True
    if not _awaits(copy, label):
        return False
    post(profile, copy.game, kind, text, until=label.turn or copy.turns + 1)
    return True


def _only_game_with(profile: Profile, address: str) -> Summary | None:
    """A pasted turn under another subject names no game, but its sender may have just one under way."""
    if not address:
        return None
    games = [it for it in summaries(profile) if it.joined and not it.over and it.address.lower() == address]
    return games[0] if len(games) == 1 else None


def _awaits(copy: Summary, label: Label) -> bool:
    if label.turn:
        return label.turn > copy.turns
    return not copy.over and copy.to_move != copy.side and not label.is_older_than(copy.time)


def unjoined(profile: Profile, verdict: Verdict, short: Unjoined, source: Source, label: Label) -> Receipt:
    """For a short turn that does not follow on from the copy."""
    game_id = short.game_id
    if short.is_forged:  # No earlier turn can make it good, and its number must guard no signing.
        return unreadable(profile, verdict, source, label._replace(game=game_id, turn=0))
    copy = summary_named(profile, game_id)
    joined = bool(copy and copy.joined)
    if copy and label.read_before and short.number <= copy.turns:
        return Receipt(verdict, verdict.message, is_news=False)
    if copy and short.code == "other-version":
        if source is not Source.PLAYER:
            post(profile, game_id, Kind.OTHER_VERSION, verdict.message, until=copy.turns + 1)
        # After a switch to the other version, it may be the next turn.
        wait = Wait(Cause.OTHER_COPY, game_id, seen=copy.newest, from_friend=joined)
        return Receipt(verdict, verdict.message, wait=wait if short.number > copy.turns else None)
    if copy:  # Even if the player is looking, since this is what stops them from answering a turn twice.
        earlier = profile.folder(game_id).state().notices.get(Kind.EARLIER_TURNS_MISSING)
        until = max(short.number, earlier.until if earlier else 0)
        try:
            post(profile, game_id, Kind.EARLIER_TURNS_MISSING, verdict.message, until)
        except Refusal:
            if source is not Source.PLAYER:  # The player gets the verdict even from a read-only profile.
                raise
    elif source is not Source.PLAYER:
        post_stranger(profile, game_id, Kind.EARLIER_TURNS_MISSING, verdict.message, until=short.number)
    return Receipt(verdict, verdict.message, wait=Wait(Cause.EARLIER_TURNS, game_id, short.needs, from_friend=joined))


def without_a_game(profile: Profile, verdict: Verdict, why: str, source: Source, label: Label) -> Receipt:
    """For an illegal turn that belongs to no game here."""
    message = f"{verdict.message} {why}"
    if source is not Source.PLAYER and not label.read_before:
        post_stranger(profile, "", Kind.ILLEGAL_TURN, f"{label.name} was refused. {message}", until=1)
    return Receipt(verdict, message, is_news=not label.read_before)


def after_mending(verdict: Verdict) -> Receipt:
    """For an illegal turn that may or may not follow on from a damaged copy, which has its own notice."""
    message = f"{verdict.message} Your copy of this game is damaged, so nothing has changed. {HOW_TO_MEND}"
    return Receipt(verdict, message, wait=Wait(Cause.OTHER_COPY, verdict.game.id, from_friend=True))


def turned_away(arrived: StoredGame, verdict: Verdict, label: Label) -> Receipt | None:
    """The receipt for a game that the player has not joined, if there is no room for it."""
    profile = arrived.profile
    games = summaries(profile)
    sender = arrived.game.players[arrived.game.turns[-1].turn.side]
    from_friend = any(it.played and it.opponent_key == sender.key for it in games)
    most = 2 * MOST_STRANGERS if from_friend else MOST_STRANGERS
    waiting = games_not_joined(games)
    evidence = sum(it.path.stat().st_size for it in arrived.folder.evidence())
    wait = None
    if len(own_spelling(read_turns(verdict.data))) + evidence > MOST_STRANGER_BYTES:
        why = "it is large, and you do not play in it. If you want it, open it yourself."
    elif waiting >= most and not arrived.folder.exists():
        why = f"{waiting} games that you have not joined are waiting. Put some away, and check your mail again."
        wait = Wait(Cause.ROOM, arrived.game.id, needs=most, from_friend=from_friend)
    else:
        return None
    what = "an invitation" if arrived.turns == 1 else f"turn {arrived.turns}"
    message = f"{label.name} holds {what}, signed by {quoted(sender.name)}. It was not kept, since {why}"
    label = label._replace(game=arrived.game.id, turn=arrived.turns)
    if arrived.folder.exists():
        is_news = post_if_awaited(profile, label, Kind.NOT_KEPT, message)
        return Receipt(verdict, message, is_news=is_news)
    post_stranger(profile, label.game, Kind.NOT_KEPT, message, label.turn, from_friend)
    return Receipt(verdict, message, wait=wait)
