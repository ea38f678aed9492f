"""This module lists a profile's games. A cache keeps the list quick, and is never trusted for anything else."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Literal

import msgspec

from .. import __version__
from ..chain.game import Game
from ..chain.turns import check_times
from ..errors import Refusal
from ..profile.files import File
from ..profile.folder import DAMAGED_COPY, HOW_TO_MEND
from ..profile.home import Profile
from ..profile.state import Delivery, GameState
from ..rules.terms import nearest_preset
from ..rules.values import Side
from ..rules.words import counted
from .notices import Notice, NoticeKind, lasting_notices_of
from .stored_game import StoredGame, load

Status = Literal["unsent", "your-move", "invited", "damaged", "handed-over", "waiting", "watching", "finished"]

# The list is in this order. Anyone can send an invitation, so those stand below the player's own games that wait.
_RANK: dict[Status, int] = {
    "unsent": 0,
    "your-move": 0,
    "invited": 1,
    "damaged": 2,
    "handed-over": 3,
    "waiting": 3,
    "watching": 4,
    "finished": 5,
}
_STATUS_WORDS: dict[Status, str] = {
    "unsent": "Signed, not sent yet",
    "your-move": "Your move",
    "invited": "Invitation to answer",
    "damaged": "Damaged: needs the whole game",
}
_MINUTES_IN = {"day": 24 * 60, "hour": 60, "minute": 1}
_WAIT_BEFORE_A_NOTICE = timedelta(days=3)
_WAIT_BEFORE_A_REMINDER = timedelta(days=7)
_EDITION = 4  # Raise it with any change to what a summary holds, so that older ones are made again.


class Summary(msgspec.Struct, frozen=True):
    """A `Summary` holds what the list of games needs to know of one game, so that it need not be replayed.

    The cache stores summaries under these field names.
    """

    game: str  # its id
    status: Status
    stamp: str = ""  # changes when the game does. A summary with none is never taken from the cache
    side: Side | None = None
    title: str = "unknown"  # whom the game is with, as the list shows it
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
    silence_dismissed: bool = False  # the notice that no reply has come
    lasting_notices: tuple[Notice, ...] = ()  # those that do not depend on the clock

    def __post_init__(self) -> None:
        check_times(self.time, self.started)

    @property
    def needs_me(self) -> bool:
        """Returns whether the game waits for the player to move, to answer an invitation or to send their turn."""
        return self.status in ("unsent", "your-move", "invited")

    @property
    def awaits_opponent(self) -> bool:
        """Returns whether the game goes on, and its next turn is somebody else's."""
        return not self.over and self.to_move != self.side

    @property
    def wants_reminder(self) -> bool:
        """Returns whether the opponent has been silent for so long that a reminder is worth offering."""
        return self._has_had_no_reply_for(_WAIT_BEFORE_A_REMINDER)

    def notices(self) -> list[Notice]:
        """Returns the game's lasting notices or, if it has none, one that says that no reply has come for days."""
        if self.lasting_notices:
            return list(self.lasting_notices)
        if self.silence_dismissed or self.put_away or not self._has_had_no_reply_for(_WAIT_BEFORE_A_NOTICE):
            return []
        date = self.time[: len("YYYY-MM-DD")]
        text = f"No reply has come since {date}. Look in your spam folder, or send your turn again."
        return [Notice(NoticeKind.NO_REPLY, text, self.game, self.title)]

    def words(self) -> str:
        """Returns the game's status in the words that the list shows, such as "Your move"."""
        if self.secret_lost:
            return "Secret lost: restore your backup"
        if self.over and self.status in ("finished", "handed-over"):
            return self._result_words()
        if self.over and self.status == "damaged":
            return "Stopped by an illegal turn"
        if self.status == "unsent" and self.must_send_again:
            return "Needs sending again"
        if self.status in _STATUS_WORDS:
            return _STATUS_WORDS[self.status]
        if self.status == "watching":
            return f"Watching: {str(self.to_move).title()}'s move"
        if self.wants_reminder:
            return "Their move: time for a reminder?"
        return "Copied for you to send" if self.copied else "Their move"

    def waited(self) -> str:
        """Returns how long the game has waited, such as "3 days". It is empty if the game is over or unreadable."""
        if self.over or not self.time:
            return ""
        minutes = self._time_waited() // timedelta(minutes=1)
        for unit, unit_minutes in _MINUTES_IN.items():
            if minutes >= unit_minutes:
                return counted(minutes // unit_minutes, unit)
        return "just now"

    def _result_words(self) -> str:
        if not self.side:
            return f"{str(self.winner).title()} won"
        return "You won" if self.winner == self.side else "You lost"

    def _has_had_no_reply_for(self, duration: timedelta) -> bool:
        expects_a_reply = self.status in ("handed-over", "waiting") and not self.over
        return expects_a_reply and self._time_waited() >= duration

    def _time_waited(self) -> timedelta:
        return datetime.now(UTC) - datetime.fromisoformat(self.time)


def summaries(
    profile: Profile, progress: Callable[[str], None] = lambda _: None, update_cache: bool = True
) -> list[Summary]:
    """Returns the games by rank. Of those that wait for the player the longest wait is first, and else the newest."""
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
        urgent + others, key=lambda game: _RANK["finished" if game.over and not game.needs_me else game.status]
    )


def summary_named(profile: Profile, id_start: str) -> Summary | None:
    """Returns a fresh summary of the game whose id starts so, or None if the profile holds no such game."""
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
    """Returns the summary of a game that cannot be loaded, from its state and from what the cache remembers."""
    state = GameState()
    with suppress(Refusal):
        state = profile.folder(game_id).state()
    remembered = outdated or Summary(game_id, "damaged", title=state.address or "unknown")
    if why.code == DAMAGED_COPY:
        text = f"Your copy of this game is damaged. {HOW_TO_MEND}"
    else:
        text = why.message
        stamp = ""  # A file that cannot be read now may be readable in a moment, with no other change.
    notice = Notice(NoticeKind.DAMAGED_COPY, text, game_id, remembered.title, may_dismiss=False)
    return Summary(
        game=game_id,
        status="damaged",
        stamp=stamp,
        title=remembered.title,
        kind=remembered.kind,
        started=remembered.started,
        address=state.address,
        put_away=state.put_away,
        auto_reply=state.auto_reply,
        unreadable=why.code == "cannot-read",
        lasting_notices=(notice,),
    )


def summary_of(stored: StoredGame, stamp: str = "") -> Summary:
    """Returns the summary of a game that is loaded already."""
    game = stored.game
    state = stored.state
    opponent = stored.opponent
    signed_email = opponent.email if opponent else None
    return Summary(
        game=game.id,
        status=_status_of(stored),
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
        put_away=state.put_away,
        auto_reply=state.auto_reply,
        rematch_of=rematch_of(game),
        must_send_again=stored.must_send_again,
        copied=stored.delivery is Delivery.HANDED_OVER and stored.outgoing.copied,
        secret_lost=stored.secret_lost,
        silence_dismissed=state.silence_dismissed == stored.waiting_since,
        lasting_notices=tuple(lasting_notices_of(stored)),
    )


def _status_of(stored: StoredGame) -> Status:
    if stored.needs_mending or stored.secret_lost:
        return "damaged"
    if stored.delivery is Delivery.HANDED_OVER:
        return "handed-over"
    if stored.delivery is not Delivery.SENT:
        return "unsent"
    if stored.is_over:
        return "finished"
    if stored.side is None:
        return "watching"
    if stored.game.to_move != stored.side:
        return "waiting"
    if stored.invited and not stored.is_practice:
        return "invited"
    return "your-move"


def notices_of(stored: StoredGame) -> list[Notice]:
    """Returns all the notices to show in one game."""
    return summary_of(stored).notices()


def rematch_of(game: Game) -> str:
    """Returns the start of the id of the game that this one's invitation calls it a rematch of, or ""."""
    comment = game.turns[0].turn.comment or ""
    match = re.search(r"rematch of game ([0-9a-f]{8})", comment)
    return match[1] if match else ""


def games_waiting(games: list[Summary]) -> int:
    """Returns how many of the games wait for the player, and are not put away."""
    return sum(summary.needs_me and not summary.put_away for summary in games)


def count_not_joined(games: list[Summary]) -> int:
    """Returns how many of the games the player has neither joined nor put away."""
    return sum(not summary.joined and not summary.put_away for summary in games)
