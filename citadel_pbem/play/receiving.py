"""The one way in: whatever arrives is judged, compared with the profile's copy, and kept if it should be."""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import Any, Literal, NamedTuple

from ..chain.form import read_turns
from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.turns import MAX_BYTES, now
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..mail.intake import Arrival, read_arrival
from ..profile.disk import read_file
from ..profile.folder import GameFolder, own_spelling
from ..profile.home import Profile, copy_in
from ..rules.values import other
from .briefing import Briefing, briefing
from .listing import summaries
from .stored_game import StoredGame, load

# Anyone can write to an inbox, so there is a limit to what is kept of games that the player has not joined.
MOST_STRANGERS = 20
MOST_STRANGER_BYTES = 256 * 1024


class Source(Enum):
    PLAYER = auto()  # opened, pasted or dropped
    MAIL = auto()  # the only one that may be answered automatically
    DOWNLOADS = auto()  # noticed there, with nobody asking


class Receipt(NamedTuple):
    verdict: Verdict
    message: str
    relation: Literal["new", "known", "fork"] | None = None
    stored: StoredGame | None = None
    may_switch: bool = False
    briefing: Briefing | None = None

    def text(self) -> str:
        return f"{self.message}\n\n{self.briefing.text()}" if self.briefing else self.message

    def report(self) -> dict[str, Any]:
        """The documented JSON keys."""
        more = {"relation": self.relation, "briefing": self.briefing and self.briefing.text()}
        return self.verdict.report() | {"message": self.message} | {key: it for key, it in more.items() if it}


def read(profile: Profile, data: bytes) -> Arrival:
    """Judge it, with the profile's games at hand for a short turn. Nothing is kept."""
    return read_arrival(data, partial(copy_in, profile.home))


def take_in(profile: Profile, data: bytes | Arrival, source: Source = Source.PLAYER) -> list[Receipt]:
    """There is one receipt, unless it is a thread with two games in it, or two turns of one number."""
    arrival = read(profile, data) if isinstance(data, bytes) else data
    return [_told(_receive(profile, verdict, arrival, source), source) for verdict in arrival.verdicts]


def most_telling(receipts: Sequence[Receipt]) -> Receipt:
    """Of several, the one to report: a cheat, a fork, or else the last that changed anything or could not."""
    order = ("illegal", "fork", "new", "valid", "newer", "damaged", "known")
    return min(reversed(receipts), key=lambda receipt: order.index(receipt.relation or receipt.verdict.kind))


def switch(receipt: Receipt) -> Receipt:
    """Take the other version of a fork in place of the copy."""
    assert receipt.stored
    profile, verdict = receipt.stored.profile, receipt.verdict
    with profile.locked():
        stored = load(profile, verdict.game.id)
        if verdict.kind != "valid" or _first_difference(stored.game, verdict.game) != stored.turns:
            raise Refusal("cannot-switch", "You can switch only when the turn that differs is your copy's last.")
        stored.folder.keep(verdict.game.turns)
        with stored.folder.changing() as state:
            state.seen, state.reply_to, state.auto_reply = 0, "", False
        stored = load(profile, verdict.game.id)
    return _told(Receipt(verdict, f"You have switched to this version. {stored.standing()}", "new", stored))


def play_on(seen: StoredGame, legal_turn: Verdict | None = None) -> Receipt:
    """Waive a forfeit, and take the legal turn that has come in its place. Only the player's own choice leads here."""
    profile = seen.profile
    with profile.locked():
        stored = load(profile, seen.game.id)
        illegal = stored.illegal_turn
        if not illegal:
            raise Refusal("no-forfeit", "Nobody has forfeited this game, so there is nothing to waive.")
        waived = "You have waived your win by forfeit" if illegal.blame != stored.side else "The forfeit is set aside"
        message = f"{waived}, and the game goes on."
        if verdict := legal_turn or stored.offered_turn:  # Keeping it is what ends the forfeit.
            receipt = _new(verdict, StoredGame(profile, verdict.game), stored, Arrival([verdict], ""), Source.PLAYER)
            return _told(receipt._replace(message=f"{message} {receipt.message}"))
        with stored.folder.changing() as state:
            state.played_on = stored.turns
        return Receipt(illegal, f"{message} {stored.standing()}", None, stored)


def _told(receipt: Receipt, source: Source = Source.PLAYER) -> Receipt:
    """Add the briefing. What cannot be worked out again is kept, if nobody may be reading."""
    stored = receipt.stored
    if not stored:
        return receipt
    if receipt.relation == "new" or (receipt.relation == "known" and stored.state.seen < stored.turns):
        return receipt._replace(briefing=briefing(stored))
    if source is not Source.PLAYER and receipt.relation != "known" and not stored.illegal_turn:
        with suppress(Refusal), stored.folder.changing() as state:
            state.untold = tuple(dict.fromkeys([*state.untold, receipt.message]))[-3:]
    return receipt


def _receive(profile: Profile, verdict: Verdict, arrival: Arrival, source: Source) -> Receipt:
    if verdict.kind not in ("valid", "illegal"):
        return Receipt(verdict, verdict.message)
    if not verdict.game.turns:
        return Receipt(verdict, f"{verdict.message} It starts no game. Ask for a new invitation.")
    with profile.locked():
        arrived = StoredGame(profile, verdict.game)
        copy = _own_copy(arrived.folder)
        stored = StoredGame(profile, copy) if copy else None
        if source is not Source.PLAYER and not (stored or arrived).last_own and (full := _no_room(arrived, verdict)):
            return Receipt(verdict, f"{verdict.message} {full} If you want it, open it yourself.")
        if verdict.kind == "illegal":
            return _illegal(verdict, stored)
        if stored and (number := _first_difference(stored.game, verdict.game)):
            return _fork(verdict, stored, number)
        if stored and arrived.turns <= stored.turns:
            return Receipt(verdict, _known(stored, arrived.turns), "known", stored)
        if stored and stored.illegal_turn:
            stored.folder.keep_evidence(f"offered-{stored.turns + 1}", own_spelling(verdict.game.turns))
            return Receipt(verdict, stored.standing(), "new", stored)
        return _new(verdict, arrived, stored, arrival, source)


def _new(verdict: Verdict, stored: StoredGame, before: StoredGame | None, arrival: Arrival, source: Source) -> Receipt:
    folder, game = stored.folder, verdict.game
    mended = not before and folder.exists()
    if mended and (folder.path / "game.json").is_file():
        folder.keep_evidence("damaged-copy", read_file(folder.path / "game.json", MAX_BYTES))
    folder.keep(game.turns)
    if mended:
        stored = load(stored.profile, game.id)
    with folder.changing() as state:
        state.put_away = state.put_away and not stored.last_own and source is not Source.PLAYER
        if not before and not mended:
            state.arrived_at = now()
        if not stored.last_is_own:
            state.short_turns |= arrival.short
            state.reply_to = arrival.message_id[:300] or state.reply_to
        state.fetched = game.hashes[-1] if source is Source.MAIL else ""
    notes = [f"Turn {len(game.turns)} is genuine and legal.", stored.standing()]
    if mended:
        notes.append("It has mended your damaged copy of the game.")
    if stored.side is None:
        notes.append("You are not a player in this game, but you can watch it.")
        if before and before.turns == 1:
            notes.append("Someone else has accepted the invitation.")
        elif stored.profile.secret() is None:
            notes.append("If it is yours, from another computer, restore your backup.")
    return Receipt(verdict, " ".join(notes), "new", stored)


def _no_room(arrived: StoredGame, verdict: Verdict) -> str:
    """Why a game that the player has not joined is not kept, if it is not."""
    evidence = sum(path.stat().st_size for path in arrived.folder.evidence_of("*"))
    if len(own_spelling(read_turns(verdict.data))) + evidence > MOST_STRANGER_BYTES:
        return "It is large, and you do not play in it, so it was not kept."
    games = summaries(arrived.profile)
    friend = arrived.opponent and any(it.played and it.opponent_key == arrived.opponent.key for it in games)
    waiting = sum(not it.joined and not it.put_away for it in games)
    if waiting >= MOST_STRANGERS * (2 if friend else 1) and not arrived.folder.exists():
        return f"It was not kept, since {waiting} games that you have not joined are waiting. Put some away."
    return ""


def _own_copy(folder: GameFolder) -> Game | None:
    """None too if it is damaged."""
    try:
        return folder.game() if folder.exists() else None
    except Refusal as refusal:
        if refusal.code != "stored-game-damaged":
            raise
        return None


def _first_difference(copy: Game, game: Game) -> int:
    pairs = zip(copy.hashes, game.hashes, strict=False)
    return next((number for number, (ours, theirs) in enumerate(pairs, 1) if ours != theirs), 0)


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


def _fork(verdict: Verdict, stored: StoredGame, number: int) -> Receipt:
    copy, side = stored.game, verdict.game.turns[number - 1].turn.side
    for version in (copy, verdict.game):
        stored.folder.keep_evidence(f"fork-{number}", own_spelling(version.turns[:number]))
    ours, theirs = copy.players[side].key, verdict.game.players[side].key
    if ours != theirs:
        what = (
            f"Two people have accepted this invitation, with the keys {fingerprint(ours)} (in your copy) and "
            f"{fingerprint(theirs)}. Nobody is to blame, but only one can play: the other needs a new invitation."
        )
    elif side == stored.side:
        what = (
            f"Your own key signed two versions of turn {number}, probably on two computers. "
            "Play from one only, and agree with your opponent which version stands."
        )
    else:
        what = (
            f"{side.title()} (key {fingerprint(ours)}) signed two versions of turn {number}, which is not allowed. "
            "It can happen after a restore, so ask why."
        )
    may_switch = number == stored.turns
    then = (
        "You may switch to the other version."
        if may_switch
        else "Your copy has gone past that turn, so you cannot switch. You can play on from it, or stop."
    )
    message = f"{what} Your copy stays, and both are kept as evidence. {then}"
    return Receipt(verdict, message, "fork", stored, may_switch)


def _illegal(verdict: Verdict, stored: StoredGame | None) -> Receipt:
    assert verdict.blame
    message = f"{verdict.message} It is signed by {verdict.blame.title()}'s key, {verdict.fingerprint}."
    if stored is None:
        return Receipt(verdict, f"{message} You have no copy of this game, so nothing has changed.")
    game, copy, folder = verdict.game, stored.game, stored.folder
    number = len(game.turns) + 1
    evidence = own_spelling(read_turns(verdict.data)[:number])
    known = folder.evidence_of(f"illegal-{number}")
    if len(copy.players) == 2 and game.hashes[: stored.turns] == copy.hashes and not game.audit:
        folder.keep_evidence(f"illegal-{number}", evidence)
        folder.keep(game.turns)
        with folder.changing() as state:
            if folder.evidence_of(f"illegal-{number}") != known:  # A waiver holds for one cheat, and not the next.
                state.played_on = 0
        then = (
            f"{verdict.blame.title()} forfeits, and {other(verdict.blame).title()} wins. Do not answer it. "
            "If you would rather play on, ask for a legal turn in its place."
        )
        if state.played_on == len(game.turns):
            then = "You have waived that forfeit, so the game goes on."
    else:
        # One key has signed both this and the legal turn that the copy has in its place.
        twice = game.hashes == copy.hashes[: number - 1] and number <= stored.turns and not known
        twice = twice and fingerprint(copy.players[copy.turns[number - 1].turn.side].key) == verdict.fingerprint
        folder.keep_evidence(f"fork-{number}" if twice else "stray", evidence)
        if game.audit:
            then = "The game was already over, so the result stands."
        elif len(copy.players) < 2:
            then = "Nobody had joined the game yet, so nobody forfeits. The invitation is still open."
        else:
            then = "It does not follow on from your copy under the same two keys, so your game has not changed."
    return Receipt(
        verdict, f"{message} {then} The evidence is in {folder.evidence}.", None, load(stored.profile, game.id)
    )
