"""The list of a profile's games, and the names by which the window knows them. The commands go by their ids.

A cache keeps the list quick, and is never trusted for anything else.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import msgspec

from .. import __version__
from ..chain.game import Game
from ..chain.turns import check_times
from ..errors import Refusal
from ..profile.game_folder import DAMAGED_COPY, HOW_TO_MEND
from ..profile.profile import Profile
from ..profile.records import File, newly_set_aside
from ..profile.state import Delivery, GameState, Notice, NoticeKind
from ..rules.terms import nearest_preset
from ..rules.values import Side
from ..rules.words import counted
from .game import Step, StoredGame, load

_EDITION = 6  # Raise it with any change to what a summary holds, so that older ones are made again.

# Anyone can send an invitation, so those stand below the player's own games that wait.
_ORDER = [
    (Step.SEND, Step.MOVE),
    (Step.INVITED,),
    (Step.MEND,),
    (Step.HANDED_OVER, Step.WAIT),
    (Step.WATCH,),
    (Step.OVER,),
]
_RANK = {step: rank for rank, steps in enumerate(_ORDER) for step in steps}


class Summary(msgspec.Struct, frozen=True):
    game: str  # its id
    status: Step
    stamp: str = ""  # changes when the game does. A summary with none is never taken from the cache
    side: Side | None = None
    title: str = "unknown"  # whom the game is with
    kind: str = ""  # the name of the nearest preset
    started: str = ""  # the time of its first turn
    opponent: str | None = None
    opponent_key: str = ""
    opponent_email: str = ""
    address: str = ""  # the one on record
    turns: int = 0
    newest: str = ""  # the start of the newest turn's hash
    to_move: Side | None = None
    winner: Side | None = None
    over: bool = False  # by the audit, or by a forfeit
    joined: bool = True  # this player has signed
    played: bool = False  # both have
    time: str = ""  # since when it has waited
    put_away: bool = False
    auto_reply: bool = False
    rematch_of: str = ""  # the start of the earlier game's id
    must_send_again: bool = False
    copied: bool = False  # The turn went to the clipboard, and nothing shows that it got further.
    secret_lost: bool = False
    unreadable: bool = False  # just now, though it may be sound
    trouble: Notice | None = None  # with the copy, or with sending
    set_aside: list[str] = []  # the game's files that were found damaged, until that notice is dismissed

    def __post_init__(self) -> None:
        check_times(self.time, self.started)

    @property
    def needs_me(self) -> bool:
        return self.status in (Step.SEND, Step.MOVE, Step.INVITED)

    @property
    def awaits_opponent(self) -> bool:
        return not self.over and self.to_move != self.side

    @property
    def days_without_reply(self) -> int:
        if self.over or self.status not in (Step.HANDED_OVER, Step.WAIT):
            return 0
        return (datetime.now(UTC) - datetime.fromisoformat(self.time)).days

    @property
    def wants_reminder(self) -> bool:
        return self.days_without_reply >= 7

    def words(self) -> str:
        match self.status:
            case Step.MEND if self.secret_lost:
                return "Secret lost: restore your backup"
            case Step.MEND:
                return "Stopped by an illegal turn" if self.over else "Damaged: needs the whole game"
            case Step.SEND:
                return "Needs sending again" if self.must_send_again else "Signed, not sent yet"
            case Step.MOVE:
                return "Your move"
            case Step.INVITED:
                return "Invitation to answer"
            case Step.WATCH:
                return f"Watching: {str(self.to_move).title()}'s move"
        if self.over and not self.side:
            return f"{str(self.winner).title()} won"
        if self.over:
            return "You won" if self.winner == self.side else "You lost"
        if self.wants_reminder:
            return "Their move: time for a reminder?"
        return "Copied for you to send" if self.copied else "Their move"

    def waited(self) -> str:
        if self.over or not self.time:
            return ""
        minutes = (datetime.now(UTC) - datetime.fromisoformat(self.time)) // timedelta(minutes=1)
        for unit, unit_minutes in (("day", 24 * 60), ("hour", 60), ("minute", 1)):
            if minutes >= unit_minutes:
                return counted(minutes // unit_minutes, unit)
        return "just now"


def summaries(
    profile: Profile, progress: Callable[[str], None] = lambda _: None, update_cache: bool = True
) -> list[Summary]:
    """Of the games that wait for the player the longest wait is first, and of the others the newest."""
    cache = {summary.game: summary for summary in profile.read_cache(File.INDEX, list[Summary]) or []}
    secret = profile.secret()
    # Besides its game, a summary depends on the player's key and on the program that made it.
    stamp_prefix = f"{secret.key[:16] if secret else ''} {__version__} {_EDITION}"
    game_ids = profile.game_ids()
    games = []
    for count, game_id in enumerate(game_ids, 1):
        folder_stamp = profile.stamp(game_id)
        stamp = f"{stamp_prefix} {folder_stamp}" if folder_stamp else ""
        cached = cache.get(game_id)
        if stamp and cached and cached.stamp == stamp:
            games.append(cached)
            continue
        progress(f"Checking game {count} of {len(game_ids)}…")
        try:
            if profile.folder(game_id).exists():
                games.append(summary_of(load(profile, game_id), stamp))
        except Refusal as refusal:  # One game's trouble hides no other.
            games.append(_damaged_summary(profile, game_id, refusal, stamp, cached))
    if update_cache and games != list(cache.values()):
        with suppress(Refusal):
            profile.write(File.INDEX, games)

    urgent = sorted((game for game in games if game.needs_me), key=lambda game: game.time)
    others = sorted((game for game in games if not game.needs_me), key=lambda game: game.time, reverse=True)
    return sorted(
        urgent + others, key=lambda game: _RANK[Step.OVER if game.over and not game.needs_me else game.status]
    )


def summary_named(profile: Profile, id_start: str) -> Summary | None:
    for game_id in profile.game_ids():
        if id_start and game_id.startswith(id_start) and profile.folder(game_id).exists():
            try:
                return summary_of(load(profile, game_id))
            except Refusal as refusal:
                if refusal.code == "cannot-read":  # The caller would act as if the game had no turns.
                    raise
                return _damaged_summary(profile, game_id, refusal, "", None)
    return None


def _damaged_summary(profile: Profile, game_id: str, why: Refusal, stamp: str, outdated: Summary | None) -> Summary:
    state = GameState()
    with suppress(Refusal):
        state = profile.folder(game_id).state()
    remembered = outdated or Summary(game_id, Step.MEND, title=state.address or "unknown")
    text = f"Your copy of this game is damaged. {HOW_TO_MEND}"
    if why.code != DAMAGED_COPY:
        text = why.message
        stamp = ""  # A file that cannot be read now may be readable in a moment, with no other change.
    return Summary(
        game=game_id,
        status=Step.MEND,
        stamp=stamp,
        title=remembered.title,
        kind=remembered.kind,
        started=remembered.started,
        address=state.address,
        put_away=state.put_away,
        auto_reply=state.auto_reply,
        unreadable=why.code == "cannot-read",
        trouble=Notice(NoticeKind.DAMAGED_COPY, text, may_dismiss=False),
    )


def summary_of(stored: StoredGame, stamp: str = "") -> Summary:
    game = stored.game
    opponent = stored.opponent
    signed_email = opponent.email if opponent else None
    trouble = None
    if stored.needs_mending:
        trouble = Notice(NoticeKind.DAMAGED_COPY, stored.standing(), may_dismiss=False)
    elif stored.delivery is Delivery.BOUNCED:
        trouble = Notice(NoticeKind.BOUNCED, stored.outgoing.reason, may_dismiss=False)
    elif stored.delivery is Delivery.FAILED:
        trouble = Notice(NoticeKind.NOT_SENT, f"Your turn is not sent. {stored.outgoing.reason}", may_dismiss=False)
    return Summary(
        game=game.id,
        status=stored.step,
        stamp=stamp,
        side=stored.side,
        title=stored.title(),
        kind=nearest_preset(game.terms),
        started=game.turns[0].turn.time,
        opponent=opponent.name if opponent else None,
        opponent_key=opponent.key if opponent else "",
        opponent_email=signed_email or stored.address,
        address=stored.address,
        turns=stored.turns,
        newest=game.newest,
        to_move=game.to_move,
        winner=stored.winner,
        over=stored.is_over,
        joined=stored.last_own > 0 or stored.secret_lost,
        played=stored.turns > 1,
        time=stored.waiting_since,
        put_away=stored.state.put_away,
        auto_reply=stored.state.auto_reply,
        rematch_of=rematch_of(game),
        must_send_again=stored.must_send_again,
        copied=stored.delivery is Delivery.HANDED_OVER and stored.outgoing.copied,
        secret_lost=stored.secret_lost,
        trouble=trouble,
        set_aside=newly_set_aside(stored.folder.path),
    )


def rematch_comment(of_game: str, own_words: str) -> str:
    """This line of an invitation's comment is the only link between two games, since the format has no other."""
    return f"A rematch of game {of_game[:8]}, with the sides swapped.\n{own_words}" if of_game else own_words


def rematch_of(game: Game) -> str:
    line = re.search(r"rematch of game ([0-9a-f]{8})", game.turns[0].turn.comment or "")
    return line[1] if line else ""


def games_waiting(games: list[Summary]) -> int:
    return sum(summary.needs_me and not summary.put_away for summary in games)


# Not "Citadel game 3fa9c2d1": the player may have to look for that subject in their mail.
_MENTION = re.compile(r"(?<!Citadel )\b[Gg]ame ([0-9a-f]{8})\b")


class GameName(NamedTuple):
    kind: str
    opponent: str
    day: str

    def __str__(self) -> str:
        opponent = self.opponent
        if len(opponent) > 30:
            opponent = f"{opponent[:30]}…"
            if opponent.count("“") > opponent.count("”"):
                opponent += "”"
        return f"{self.kind} with {opponent} ({self.day})" if self.day else f"{self.kind} with {opponent}"


def game_names(games: Sequence[Summary]) -> dict[str, GameName]:
    """By id. Games that would share a name get the time of day too, and a number if that is not enough."""
    this_year = datetime.now(UTC).astimezone().year
    names = {game.game: GameName(game.kind or "A game", game.title, _day(game.started, this_year)) for game in games}
    games_per_name = Counter(names.values())
    namesakes = [game for game in games if games_per_name[names[game.game]] > 1 and game.started]
    times_used: Counter[GameName] = Counter()
    for game in sorted(namesakes, key=lambda game: (game.started, game.game)):
        name = names[game.game]
        name = name._replace(day=f"{name.day} {_local_time(game.started):%H:%M}")
        times_used[name] += 1
        if times_used[name] > 1:
            name = name._replace(day=f"{name.day} #{times_used[name]}")
        names[game.game] = name
    return names


def name_of(stored: StoredGame) -> str:
    title = stored.title()
    same_opponent = [summary for summary in summaries(stored.profile) if summary.title == title]
    return str(game_names(same_opponent).get(stored.game.id, title))


def with_game_names(profile: Profile, text: str) -> str:
    mentioned = set(_MENTION.findall(text))
    names = {}
    if mentioned:
        with suppress(Refusal):  # The message may be about this very trouble.
            names = {game_id[:8]: name for game_id, name in game_names(summaries(profile, update_cache=False)).items()}
    for short_id in mentioned & names.keys():  # A notice gives the opponent after the id, as the name would again.
        text = text.replace(f"{short_id} with {names[short_id].opponent}:", f"{short_id}:")
    return _MENTION.sub(lambda mention: str(names.get(mention[1], mention[0])), text)


def _day(time: str, this_year: int) -> str:
    if not time:
        return ""
    day = _local_time(time)
    return f"{day.day} {day:%b}" if day.year == this_year else f"{day.day} {day:%b} {day.year}"


@lru_cache(maxsize=2048)  # Home asks twice for each game, at every visit.
def _local_time(time: str) -> datetime:
    moment = datetime.fromisoformat(time)
    with suppress(OverflowError, OSError, ValueError):  # A signed time can be of any year.
        return moment.astimezone()
    return moment
