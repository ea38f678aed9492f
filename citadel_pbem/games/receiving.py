"""The one way in: whatever arrives is judged, compared with the profile's copy, and kept if it should be."""

from collections.abc import Collection
from dataclasses import dataclass

from msgspec.structs import replace

from ..arrival.judge import Arrival, read_arrival
from ..arrival.unwrap import NOT_A_TURN
from ..chain.form import read_turns
from ..chain.verdict import Verdict, last_good
from ..errors import Refusal, Unjoined
from ..mail.address import usable_address
from ..mail.envelope import Envelope
from ..profile.game_folder import HOW_TO_MEND, unpadded_turn_file
from ..profile.profile import Profile
from ..profile.state import Notice, NoticeKind
from ..rules.words import quoted
from . import disputes
from .briefing import Receipt
from .game import StoredGame, as_if_stored, change_state, drop_notice, keep_turns, load, load_if_sound, posted_notice
from .listing import Summary, summaries, summary_named

# Anyone can write to an inbox, so there is a limit to what is kept of games that the player has not joined.
MOST_STRANGERS = 20
MOST_STRANGER_BYTES = 256 * 1024


def take_in(
    profile: Profile, data: bytes | Arrival, envelope: Envelope | None = None, told: Collection[str] = ()
) -> list[Receipt]:
    """There is one receipt, unless the arrival is a thread with two games in it, or with two turns of one number.

    With an `envelope` the mail account has fetched it, and since nobody is looking, trouble leaves a notice.
    `told` has the reasons for which it was put off before. They get no second notice, so a dismissed one stays so.
    """
    arrival = read_arrival(data, profile.turns_of) if isinstance(data, bytes) else data
    receiver = _Receiver(profile, arrival, envelope, told)
    receipts = [receiver.receive(verdict).with_briefing() for verdict in arrival.verdicts]
    if any(receipt.stored and receipt.relation != "known" for receipt in receipts):
        # Reading it again would repeat whatever followed from that, such as the answer to a fork.
        receipts = [receipt._replace(put_off="") for receipt in receipts]
    return [receipt._replace(message=f"{receipt.message} {arrival.warning}".strip()) for receipt in receipts]


def holds_a_turn(profile: Profile, text: str) -> bool:
    """Whether pasted text is meant as a turn, even a damaged one. No turn has as few as 100 characters."""
    if len(text) <= 100:
        return False
    return read_arrival(text.encode(errors="replace"), profile.turns_of).verdicts[0].code not in NOT_A_TURN


def game_meant_by(profile: Profile, unusable: Verdict) -> StoredGame | None:
    if unusable.unjoined:
        return load_if_sound(profile, unusable.unjoined.game_id)
    readable_part = last_good(unusable)
    return load_if_sound(profile, readable_part.id) if readable_part.turns else None


def pasted_number(verdict: Verdict) -> int:
    """The turn that a damaged paste claims to be, or 0. In a damaged file, `turn` is only where the damage is."""
    is_paste = verdict.code in ("cut-off", "paste-changed") and not verdict.data
    return verdict.turn if is_paste and verdict.turn else 0


@dataclass
class _Receiver:
    profile: Profile
    arrival: Arrival
    envelope: Envelope | None
    told: Collection[str]

    @property
    def by_mail(self) -> bool:
        return self.envelope is not None

    def receive(self, verdict: Verdict) -> Receipt:
        # No earlier turn can make a forged one good, and its number must guard no signing.
        if verdict.unjoined and not verdict.unjoined.is_forged:
            return self._unjoined(verdict, verdict.unjoined)
        if verdict.kind in ("damaged", "newer"):
            return self._unreadable(verdict)
        if not verdict.game.turns:
            return self._refused(verdict, "It starts no game. Ask for a new invitation.")
        with self.profile.locked():
            arrived = as_if_stored(self.profile, verdict.game)
            stored = load_if_sound(self.profile, verdict.game.id)
            has_joined = (stored or arrived).last_own or arrived.secret_lost
            if self.envelope and not has_joined and (turned_away := self._no_room(verdict, arrived, self.envelope)):
                return turned_away
            if verdict.kind == "illegal":
                return self._illegal(verdict, arrived, stored)
            return self._valid(verdict, arrived, stored)

    # `arrived` is the game as far as its last legal turn. `stored` is None if the copy is missing or damaged.

    def _valid(self, verdict: Verdict, arrived: StoredGame, stored: StoredGame | None) -> Receipt:
        game = verdict.game
        sentences = []
        if stored and disputes.is_overtaken(stored, game, arrived.turns):
            sentences.append(disputes.give_up_version(stored, game, self.by_mail))
        elif stored and disputes.first_difference(stored.game, game):
            return disputes.keep_fork(verdict, stored, self.by_mail)
        elif stored and arrived.turns <= stored.turns:
            return Receipt(verdict, _known_turn_message(stored, arrived.turns), "known", stored)
        elif stored and stored.illegal_turn:
            return disputes.keep_offered_turn(verdict, stored)
        elif forfeited := disputes.cut_at_forfeit(arrived, stored.turns if stored else 0):
            return self._valid(verdict, arrived, keep_turns(self.profile, forfeited, stored, self.by_mail))

        mends_the_copy = not stored and arrived.folder.exists()
        if not arrived.last_is_own:
            self._note_how_to_reply(arrived)
        kept = keep_turns(self.profile, game, stored, self.by_mail)
        sentences += [f"Turn {kept.turns} is genuine and legal.", kept.standing()]
        if mends_the_copy:
            sentences.append("It has mended your damaged copy of the game.")
        if kept.side is None and not kept.secret_lost:
            sentences.append("You are not a player in this game, but you can watch it.")
            if stored and stored.turns == 1:
                sentences.append("Someone else has accepted the invitation.")
            elif self.profile.secret() is None:
                sentences.append("If it is yours, from another computer, restore your backup.")
        return Receipt(verdict, " ".join(sentences), "new", kept)

    def _note_how_to_reply(self, arrived: StoredGame) -> None:
        if self.arrival.message_id:
            change_state(arrived, reply_to=self.arrival.message_id[:300])
        sender = usable_address(self.envelope.sender) if self.envelope else ""
        if not (sender and arrived.seat and arrived.address):
            return
        offered = posted_notice(arrived, NoticeKind.NEW_ADDRESS)
        if sender == arrived.address.lower():
            drop_notice(arrived, NoticeKind.NEW_ADDRESS)
        elif not offered or offered.address != sender:  # It may have been dismissed.
            text = (
                f"Their turn came from {quoted(sender)}, but yours go to {quoted(arrived.address)}. "
                "If they have moved, make that the game's address."
            )
            self.profile.post(Notice(NoticeKind.NEW_ADDRESS, text, arrived.game.id, address=sender))

    def _illegal(self, verdict: Verdict, arrived: StoredGame, stored: StoredGame | None) -> Receipt:
        if not arrived.folder.exists():
            why = f"{disputes.signed_by(verdict)} You have no copy of this game, so nothing has changed."
            return self._refused(verdict, why)
        is_version_played = arrived.last_signed and arrived.last_signed.turn in arrived.game.turns
        if not stored and not is_version_played:  # The damaged copy has a notice of its own.
            message = f"{verdict.message} Your copy of this game is damaged, so nothing has changed. {HOW_TO_MEND}"
            return Receipt(verdict, message, put_off="damaged-copy", from_friend=True)
        if not stored:  # The turns before it are sound, and damage to the copy must not excuse a cheat.
            stored = keep_turns(self.profile, verdict.game, None, self.by_mail)
        elif disputes.is_overtaken(stored, verdict.game, arrived.turns + 1):
            disputes.give_up_version(stored, verdict.game, self.by_mail)
            stored = keep_turns(self.profile, verdict.game, stored, self.by_mail)
        return disputes.keep_illegal_turn(verdict, stored, self.by_mail)

    # What cannot be kept

    def _refused(self, verdict: Verdict, why: str) -> Receipt:
        message = f"{verdict.message} {why}"
        if self.envelope:
            self.profile.post(Notice(NoticeKind.ILLEGAL_TURN, f"{self.envelope.name} was refused. {message}"))
        return Receipt(verdict, message)

    def _unreadable(self, verdict: Verdict) -> Receipt:
        receipt = Receipt(verdict, verdict.message, put_off="newer" if verdict.kind == "newer" else "")
        if not self.envelope:
            return receipt
        envelope = self.envelope._replace(turn=pasted_number(verdict) or self.envelope.turn)
        if verdict.unjoined:
            envelope = envelope._replace(game=verdict.unjoined.game_id, turn=0)
        elif (readable_part := last_good(verdict)).turns:
            envelope = envelope._replace(game=readable_part.id)
        kind = NoticeKind.NEWER_VERSION if receipt.put_off else NoticeKind.DAMAGED_TURN
        notice = Notice(kind, f"{envelope.name} could not be opened. {verdict.message}")
        copy = _game_claimed(self.profile, envelope)
        if receipt.put_off not in self.told:
            _post_if_awaited(self.profile, notice, envelope, copy)
        return receipt._replace(from_friend=bool(copy and copy.joined))

    def _unjoined(self, verdict: Verdict, short: Unjoined) -> Receipt:
        """Its notice is posted even if the player is looking, since that is what stops them from answering twice."""
        copy = summary_named(self.profile, short.game_id)
        put_off = short.code if copy else "no-copy"
        try:
            if put_off not in self.told and (copy or self.envelope):
                self._tell_of_unjoined(verdict, short, copy)
        except Refusal:
            if self.envelope:  # The player gets the verdict even from a read-only profile.
                raise
        # Only a turn beyond the copy may be the next, once the copy has taken the other version.
        if copy and short.code == "other-version" and short.number <= copy.turns:
            put_off = ""
        return Receipt(verdict, verdict.message, put_off=put_off, from_friend=bool(copy and copy.joined))

    def _tell_of_unjoined(self, verdict: Verdict, short: Unjoined, copy: Summary | None) -> None:
        with self.profile.locked():
            if copy and short.code == "other-version":
                self.profile.post(Notice(NoticeKind.OTHER_VERSION, short.message, copy.game, until=copy.turns + 1))
                stored = load(self.profile, copy.game)
                is_opponents = (short.number - stored.last_own) % 2 == 1
                if stored.seat and is_opponents:  # The two versions may have parted at any turn after the first.
                    disputes.catch_up_other_copy(stored, 2, short.turn_hash)
            else:
                kind = NoticeKind.EARLIER_TURNS_MISSING
                earlier = [it.until for it in self.profile.notices() if it.kind == kind and it.is_about(short.game_id)]
                self.profile.post(Notice(kind, verdict.message, short.game_id, until=max([short.number, *earlier])))

    def _no_room(self, verdict: Verdict, arrived: StoredGame, envelope: Envelope) -> Receipt | None:
        """Turns away a game that the player has not joined, if it is too large or too many such games are waiting."""
        games = summaries(self.profile)
        signer = arrived.game.players[arrived.game.turns[-1].turn.side]
        from_friend = any(game.played and game.opponent_key == signer.key for game in games)
        room = 2 * MOST_STRANGERS if from_friend else MOST_STRANGERS
        not_joined = sum(not game.joined and not game.put_away for game in games)
        copy = next((game for game in games if game.game == arrived.game.id), None)
        evidence_bytes = sum(evidence.path.stat().st_size for evidence in arrived.folder.evidence())
        is_large = len(unpadded_turn_file(read_turns(verdict.data))) + evidence_bytes > MOST_STRANGER_BYTES
        if is_large:
            why = "it is large, and you do not play in it. If you want it, open it yourself."
        elif not_joined >= room and not copy:
            why = f"{not_joined} games that you have not joined are waiting. Put some away, and check your mail again."
        else:
            return None
        contents = "an invitation" if arrived.turns == 1 else f"turn {arrived.turns}"
        message = f"{envelope.name} holds {contents}, signed by {quoted(signer.name)}. It was not kept, since {why}"
        put_off = "" if is_large else "no-room"
        if put_off not in self.told:
            claim = envelope._replace(game=arrived.game.id, turn=arrived.turns)
            _post_if_awaited(self.profile, Notice(NoticeKind.NOT_KEPT, message, from_friend=from_friend), claim, copy)
        return Receipt(verdict, message, put_off=put_off, from_friend=from_friend)


def tell_of_lost_email(profile: Profile, envelope: Envelope, text: str) -> None:
    _post_if_awaited(profile, Notice(NoticeKind.NOT_KEPT, text), envelope, _game_claimed(profile, envelope))


def _game_claimed(profile: Profile, envelope: Envelope) -> Summary | None:
    """A pasted turn under another subject names no game, so it goes with its sender's only game under way."""
    if envelope.game or not envelope.sender:
        return summary_named(profile, envelope.game)
    under_way = [game for game in summaries(profile) if game.joined and not game.over]
    with_sender = [game for game in under_way if game.address.lower() == envelope.sender]
    return with_sender[0] if len(with_sender) == 1 else None


def _post_if_awaited(profile: Profile, notice: Notice, envelope: Envelope, copy: Summary | None) -> None:
    """It lasts until the turn that the envelope claims has come, and is left out if the copy has no need of that."""
    if copy is None:
        profile.post(replace(notice, game=envelope.game, until=envelope.turn or 1))
    elif envelope.turn > copy.turns:
        profile.post(replace(notice, game=copy.game, until=envelope.turn))
    elif not envelope.turn and copy.awaits_opponent and not envelope.is_older_than(copy.time):
        profile.post(replace(notice, game=copy.game, until=copy.turns + 1))


def _known_turn_message(stored: StoredGame, number: int) -> str:
    if number < stored.turns:
        message = f"This is an old file, of turn {number}. You already have turn {stored.turns}."
        if stored.last_is_own:
            message += " If your opponent has just sent this, send them yours again."
    elif stored.last_is_own:
        message = f"This is your own turn {number}. Send it to your opponent, if you have not."
        if number == 1:
            message += " To play both sides, choose Practice, or open it in a second profile."
    elif stored.state.seen < number:
        message = f"Turn {number} is genuine and legal."
    else:
        message = f"You have opened turn {number} before, and nothing has changed."
    return f"{message} {stored.standing()}"
