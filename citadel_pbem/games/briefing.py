"""What a player must be told: of a game, of what has arrived, and of a risk in signing."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, NamedTuple

from ..bots import talisman_stands_out
from ..chain.form import read_turns
from ..chain.keys import fingerprint
from ..chain.turns import now
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..maps import maps_notice
from ..profile.profile import Profile
from ..profile.state import NoticeKind
from ..rules.levels import Level, column_and_row, level_of
from ..rules.setup import Setup
from ..rules.words import listed
from ..story.narration import Line, as_text, tell_news
from ..story.terms import terms_text
from .game import Step, StoredGame, posted_notice
from .listing import summaries
from .opponents import acquaintance, crossed_offers

LEGAL_TURN_OFFER = "You may play on from the legal turn that has come in its place, but that waives your win."
_IF_TWICE = "Of two answers to one turn, your opponent keeps the first."


class Briefing(NamedTuple):
    opponent: str  # This and the terms are told only while the game is new.
    terms: str
    warnings: list[str]
    news: list[Line]

    def text(self) -> str:
        return "\n\n".join(filter(None, [self.opponent, *self.warnings, self.terms, as_text(self.news)]))


def briefing(stored: StoredGame, rolls: bool = False) -> Briefing:
    opponent = ""
    terms = ""
    warnings = []
    if stored.opponent and stored.turns <= 2 and not stored.last_is_own and not stored.is_practice:
        opponent = f"Your opponent's fingerprint is {fingerprint(stored.opponent.key)}."
        about_key, is_warning = acquaintance(stored)
        if is_warning:
            warnings.append(about_key)
        else:
            opponent += f" {about_key}"
        terms = terms_text(stored.game.terms, stored.game.position)
        if stored.game.position:
            terms += f" {maps_notice(stored.game.position.layout.levels)}"

    dated = datetime.fromisoformat(stored.game.turns[0].turn.time)
    if stored.due and (doubt := _answered_before(stored)):
        warnings.append(doubt)
    elif stored.invited and dated - datetime.now(UTC) > timedelta(hours=1):
        warnings.append(
            f"This invitation is dated in the future, on {dated:%Y-%m-%d}. Their clock may be wrong, or yours."
        )
    if crossed := crossed_offers(stored):
        warnings.append(crossed)
    if stored.offered_turn:
        warnings.append(LEGAL_TURN_OFFER)
    return Briefing(opponent, terms.strip(), warnings, tell_news(stored.view, stored.news_since, rolls))


class Receipt(NamedTuple):
    """What one verdict means for this profile."""

    verdict: Verdict
    message: str
    relation: Literal["new", "known", "fork"] | None = None  # of legal turns to the profile's copy
    stored: StoredGame | None = None  # the copy afterwards, unless the arrival could not be used
    offers_switch: bool = False  # It is another person's answer to the invitation, so the player must choose.
    briefing: Briefing | None = None
    put_off: str = ""  # why it cannot be used now, if it may be later
    from_friend: bool = False  # Of what is put off, a stranger's is the first to be forgotten.

    def with_briefing(self) -> "Receipt":
        stored = self.stored
        if stored and (self.relation == "new" or (self.relation == "known" and stored.state.seen < stored.turns)):
            return self._replace(briefing=briefing(stored))
        return self

    def report(self) -> dict[str, Any]:
        report = self.verdict.report() | {"message": self.message}
        if self.relation:
            report["relation"] = self.relation
        if self.briefing and (text := self.briefing.text()):
            report["briefing"] = text
        return report


def most_important(receipts: Sequence[Receipt]) -> Receipt:
    order = ("illegal", "fork", "new", "valid", "newer", "damaged", "known")
    return min(reversed(receipts), key=lambda receipt: order.index(receipt.relation or receipt.verdict.kind))


def why_not_to_answer(stored: StoredGame) -> str:
    """The doubt that the player must confirm before signing the next turn, if there is one."""
    advice = f"Open the last email that you sent, or ask for the whole game. {_IF_TWICE}"
    if later := posted_notice(stored, NoticeKind.EARLIER_TURNS_MISSING):
        return (
            f"Turn {later.until} of this game has come, and your copy stops at turn {stored.turns}. "
            f"So you have probably answered this turn already. {advice}"
        )
    if posted_notice(stored, NoticeKind.OTHER_VERSION):
        return (
            "A turn has come that follows another version of this game, "
            f"so you may have answered that version already. {advice}"
        )
    if posted_notice(stored, NoticeKind.LOST) and not stored.is_practice:
        return f"This game's notices could not be read, and one may have told of a later turn. {advice}"
    return _answered_before(stored)


def _answered_before(stored: StoredGame) -> str:
    if stored.is_practice:
        return ""
    if stored.from_elsewhere:
        return (
            "Your last turn in this game was signed on another computer, or before a restore. Check the turn number "
            f"in the last email that you sent. Go on only if turn {stored.last_own} is the newest that you sent. "
            f"{_IF_TWICE}"
        )
    if not stored.invited:
        return ""
    settings = stored.profile.settings()
    invited_at = stored.game.turns[0].turn.time
    has_started_afresh = settings.restored_at or settings.moved_at or settings.damaged_at
    if stored.profile.has_moved():
        why = "This profile has come from another computer, which may have this invitation too."
    elif invited_at <= settings.restored_at:
        why = "This invitation is older than your restore."
    elif invited_at <= settings.moved_at:
        why = "This invitation is older than your move to this computer."
    elif invited_at <= settings.damaged_at:
        why = "Your settings were damaged, so the program cannot tell whether it was restored since this invitation."
    elif has_started_afresh and invited_at > (stored.state.arrived_at or now()):
        why = "This invitation is dated in the future, so it may be an old one."
    else:
        return ""
    return (
        f"{why} If you accepted it on your old computer, do not accept it again: open that game's newest email "
        f"instead. {_IF_TWICE}"
    )


def what_good_could_learn(profile: Profile, setup: Setup) -> list[str]:
    """A warning for each way in which the set-up's public layout would give the citadel away."""
    places = _marker_places(setup.levels, setup.cards)
    similar = []
    unreadable = []
    for summary in summaries(profile):
        if summary.side != "evil" and summary.status is not Step.MEND:
            continue
        folder = profile.folder(summary.game)
        signed = folder.last_signed()
        if signed and signed.turn.turn.side == "good":
            continue
        try:
            turns = folder.game().turns
            for evidence in folder.evidence("fork"):
                if evidence.number == 2:  # A set-up that was signed twice may be only there.
                    turns += read_turns(evidence.read())
        except Refusal:
            unreadable.append(f"game {summary.game[:8]}")
            continue
        for citadel in {signed.turn.citadel for signed in turns if signed.turn.citadel}:
            old_places = _marker_places(citadel.levels, (marker.square for marker in citadel.markers))
            if len(places & old_places) >= 0.6 * min(len(places), len(old_places)):
                similar.append(f"game {summary.game[:8]}")
                break

    warnings = []
    if similar:
        warnings.append(
            f"You used this layout, or one much like it, in {listed(similar)}. "
            "Anyone who saw that game may know where everything is."
        )
    if unreadable:
        warnings.append(
            f"This layout could not be compared with {listed(unreadable)}, whose copy cannot be read. "
            "If you used it there, anyone who saw that game may know where everything is."
        )
    if stands_out := talisman_stands_out(setup):
        warnings.append(stands_out)
    return warnings


def _marker_places(levels: Sequence[Level], markers: Iterable[str]) -> set[object]:
    """By map and not by level, since reordering the levels hides nothing."""
    return {(levels[level_of(square) - 1].rows, column_and_row(square)) for square in markers}
