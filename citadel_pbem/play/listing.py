"""The list of a profile's games. A cache keeps it quick, and is never trusted for anything else."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Literal

import msgspec

from .. import __version__
from ..chain.game import Game
from ..errors import Refusal
from ..profile.files import File
from ..profile.folder import DAMAGED_COPY, HOW_TO_MEND
from ..profile.home import Profile
from ..profile.state import Delivery
from ..rules.presets import nearest_preset
from ..rules.values import Side
from ..rules.words import counted
from .notices import Kind, Notice, notices_in
from .stored_game import StoredGame, load

Status = Literal["unsent", "your-move", "invited", "damaged", "handed-over", "waiting", "watching", "finished"]
# Anyone can send an invitation, so those stand below the player's own games that are waiting.
_PLACES = (
    ("unsent", "your-move"),
    ("invited",),
    ("damaged",),
    ("handed-over", "waiting"),
    ("watching",),
    ("finished",),
)
_PLACE = {status: place for place, statuses in enumerate(_PLACES) for status in statuses}
_BEFORE_A_NOTICE = timedelta(days=3)
_BEFORE_A_REMINDER = timedelta(days=7)
_EDITION = 3  # Raise it with any change to what a summary holds, so that older ones are made again.


class Summary(msgspec.Struct, frozen=True):
    game: str
    status: Status
    stamp: str = ""
    side: Side | None = None
    title: str = "unknown"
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
    over: bool = False
    joined: bool = True  # this player has signed
    played: bool = False  # both have
    time: str = ""  # since when it has waited
    put_away: bool = False
    auto_reply: bool = False
    rematch_of: str = ""
    secret_lost: bool = False
    silence_dismissed: bool = False
    lasting_notices: tuple[Notice, ...] = ()  # those that do not depend on the clock

    @property
    def needs_me(self) -> bool:
        return self.status in ("unsent", "your-move", "invited")

    @property
    def wants_reminder(self) -> bool:
        return self._has_waited(_BEFORE_A_REMINDER)

    def notices(self) -> list[Notice]:
        notices = list(self.lasting_notices)
        if not (notices or self.silence_dismissed or self.put_away) and self._has_waited(_BEFORE_A_NOTICE):
            text = f"No reply has come since {self.time[:10]}. Look in your spam folder, or send your turn again."
            notices.append(Notice(Kind.NO_REPLY, text, self.game, self.title))
        return notices

    def _has_waited(self, long: timedelta) -> bool:
        theirs = self.status in ("handed-over", "waiting") and not self.over
        return theirs and datetime.now(UTC) - datetime.fromisoformat(self.time) >= long

    def words(self) -> str:
        if self.secret_lost:
            return "Secret lost: restore your backup"
        if self.over and self.status in ("finished", "handed-over"):
            if not self.side:
                return f"{str(self.winner).title()} won"
            return "You won" if self.winner == self.side else "You lost"
        return {
            "unsent": "Signed, not sent yet",
            "your-move": "Your move",
            "invited": "Invitation to answer",
            "damaged": "Damaged: needs the whole game",
            "watching": f"Watching: {str(self.to_move).title()}'s move",
        }.get(self.status, "Their move: time for a reminder?" if self.wants_reminder else "Their move")

    def waited(self) -> str:
        if self.over or not self.time:
            return ""
        minutes = int((datetime.now(UTC) - datetime.fromisoformat(self.time)).total_seconds() // 60)
        for size, unit in ((24 * 60, "day"), (60, "hour"), (1, "minute")):
            if minutes >= size:
                return counted(minutes // size, unit)
        return "just now"


def summaries(profile: Profile, progress: Callable[[str], None] = lambda _: None) -> list[Summary]:
    """Games that wait for the player come first, the longest wait on top. The rest are newest first."""
    secret = profile.secret()
    whose = f"{secret.key[:16] if secret else ''} {__version__} {_EDITION}"
    cached = {summary.game: summary for summary in profile.read(File.INDEX, list[Summary]) or []}
    ids = profile.game_ids()
    found = []
    for count, game_id in enumerate(ids, 1):
        stamp = f"{whose} {settled}" if (settled := profile.stamp(game_id)) else ""
        before = cached.get(game_id)
        if stamp and before and before.stamp == stamp:
            found.append(before)
        elif profile.folder(game_id).exists():
            progress(f"Checking game {count} of {len(ids)}…")
            found.append(_summary(profile, game_id, stamp, before))
    if found != list(cached.values()):
        with suppress(Refusal):
            profile.write(File.INDEX, found)
    urgent = sorted((summary for summary in found if summary.needs_me), key=lambda summary: summary.time)
    rest = sorted((summary for summary in found if not summary.needs_me), key=lambda it: it.time, reverse=True)
    return sorted(
        urgent + rest,
        key=lambda summary: _PLACE["finished" if summary.over and not summary.needs_me else summary.status],
    )


def summary_named(profile: Profile, start: str) -> Summary | None:
    """The game whose id starts so, if the profile holds one."""
    for game_id in profile.game_ids() if start else []:
        if game_id.startswith(start) and profile.folder(game_id).exists():
            return _summary(profile, game_id)
    return None


def _summary(profile: Profile, game_id: str, stamp: str = "", before: Summary | None = None) -> Summary:
    try:
        return summary_of(load(profile, game_id), stamp)
    except Refusal as refusal:
        state = profile.folder(game_id).state()
        title = before.title if before else state.address or "unknown"
        text = f"Your copy of this game is damaged. {HOW_TO_MEND}"
        if refusal.code != DAMAGED_COPY:
            text = refusal.message
            stamp = ""  # A file that cannot be read now may be readable in a moment, with no other change.
        notice = Notice(Kind.DAMAGED_COPY, text, game_id, title, may_dismiss=False)
        return Summary(
            game_id,
            "damaged",
            stamp,
            title=title,
            kind=before.kind if before else "",
            started=before.started if before else "",
            address=state.address,
            put_away=state.put_away,
            auto_reply=state.auto_reply,
            lasting_notices=(notice,),
        )


def summary_of(stored: StoredGame, stamp: str = "") -> Summary:
    game, opponent, state, delivery = stored.game, stored.opponent, stored.state, stored.delivery
    over = bool(game.audit or stored.illegal_turn)
    status: Status
    if stored.behind or stored.secret_lost:
        status = "damaged"
    elif delivery is Delivery.HANDED_OVER:
        status = "handed-over"
    elif delivery is not Delivery.SENT:
        status = "unsent"
    elif over:
        status = "finished"
    elif stored.side is None:
        status = "watching"
    elif game.to_move == stored.side:
        status = "invited" if stored.invited and not state.practice else "your-move"
    else:
        status = "waiting"
    return Summary(
        game=game.id,
        status=status,
        stamp=stamp,
        side=stored.side,
        title=stored.title(),
        kind=nearest_preset(game.terms),
        started=game.turns[0].turn.time,
        opponent=opponent.name if opponent else None,
        opponent_key=opponent.key if opponent else "",
        opponent_email=(opponent and opponent.email) or stored.address,
        address=stored.address,
        turns=stored.turns,
        newest=game.newest,
        to_move=game.to_move,
        winner=stored.winner,
        over=over,
        joined=bool(stored.last_own) or stored.secret_lost,
        played=stored.turns > 1,
        time=stored.waiting_since,
        put_away=state.put_away,
        auto_reply=state.auto_reply,
        rematch_of=rematch_of(game),
        secret_lost=stored.secret_lost,
        silence_dismissed=state.silence_dismissed == stored.waiting_since,
        lasting_notices=tuple(notices_in(stored)),
    )


def notices_of(stored: StoredGame) -> list[Notice]:
    return summary_of(stored).notices()


def rematch_of(game: Game) -> str:
    named = re.search(r"rematch of game ([0-9a-f]{8})", game.turns[0].turn.comment or "")
    return named[1] if named else ""


def games_waiting(games: list[Summary]) -> int:
    return sum(summary.needs_me and not summary.put_away for summary in games)


def games_not_joined(games: list[Summary]) -> int:
    return sum(not summary.joined and not summary.put_away for summary in games)
