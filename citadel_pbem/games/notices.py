"""Showing and dismissing notices. All those about games that the player has not joined are shown as one."""

from pathlib import Path

from msgspec.structs import replace

from ..mail.account import stored_account
from ..profile.drafts import DraftFile
from ..profile.profile import MOST_STRANGERS_NOTICES, Profile
from ..profile.records import SET_ASIDE, dismiss_set_aside, newly_set_aside
from ..profile.state import Notice, NoticeKind, no_reply
from ..rules.words import listed
from .game import SECRET_LOST, StoredGame
from .listing import Summary, summaries, summary_of


def all_notices(profile: Profile, games: list[Summary]) -> list[Notice]:
    """The profile's own notices, then those of the player's games, and then one for all strangers."""
    posted = profile.notices()
    undismissed = [notice for notice in posted if not notice.dismissed]
    profile.settings()  # Reading these three sets them aside if they are damaged.
    stored_account(profile)
    DraftFile(profile)
    notices = []
    if not profile.secret() and profile.has_had_a_secret():
        notices.append(Notice(NoticeKind.SECRET_LOST, SECRET_LOST, may_dismiss=False))
    if names := newly_set_aside(profile.home):
        notices.append(_set_aside_notice(profile.home, names))
    notices += [notice for notice in undismissed if not notice.is_about_a_turn]

    strangers = []
    for game in games:
        for notice in _notices_in(profile, game, posted):
            if game.put_away and (notice.kind == NoticeKind.SET_ASIDE or not notice.may_dismiss):
                continue
            if game.joined or notice.kind == NoticeKind.SET_ASIDE:
                notices.append(notice)
            else:
                strangers.append(notice)
    notices.sort(key=lambda notice: notice.kind == NoticeKind.NO_REPLY)

    strangers += profile.about_games_not_held(undismissed)
    if strangers:
        text = strangers[-1].message
        count = f"At least {len(strangers)}" if len(strangers) >= MOST_STRANGERS_NOTICES else len(strangers)
        if len(strangers) > 1:
            text = f"{count} turns of games that you have not joined could not be taken. For one: {text}"
        notices.append(Notice(NoticeKind.STRANGERS, text, strangers[-1].game))
    return notices


def notices_of(stored: StoredGame) -> list[Notice]:
    return _notices_in(stored.profile, summary_of(stored), stored.profile.notices())


def _notices_in(profile: Profile, game: Summary, posted: list[Notice]) -> list[Notice]:
    notices = [game.trouble] if game.trouble else []
    if game.set_aside:
        notices.append(_set_aside_notice(profile.folder(game.game).path, game.set_aside))
    for notice in posted:
        if notice.is_about(game.game) and game.turns and notice.lasts_at(game.turns) and not notice.dismissed:
            if notice.kind == NoticeKind.EARLIER_TURNS_MISSING:  # The copy grows as the player follows the advice.
                notice = replace(notice, text=_missing_turns_text(notice.until, game.turns))
            notices.append(notice)
    is_silent = game.days_without_reply >= 3 and not game.put_away
    if is_silent and not notices and no_reply(game.game, game.time, dismissed=True) not in posted:
        notices.append(no_reply(game.game, game.time))
    return [replace(notice, game=game.game, opponent=game.title) for notice in notices]


def _set_aside_notice(folder: Path, names: list[str]) -> Notice:
    return Notice(
        NoticeKind.SET_ASIDE,
        f"The program found damage in {listed(names)}, and goes on without what it could not read. Look over your "
        f"settings, drafts and notes. What was damaged is kept in {folder / SET_ASIDE}",
    )


def _missing_turns_text(number: int, turns_held: int) -> str:
    if number == turns_held + 1:
        return f"Turn {number} came before you had turn {turns_held}. Open it again, or check your mail."
    return (
        f"Turn {number} has come, but your copy stops at turn {turns_held}. "
        "Open the emails between, your own too, or ask for the whole game."
    )


def dismiss(profile: Profile, shown: Notice) -> None:
    if not shown.may_dismiss:
        return
    with profile.locked():
        match shown.kind:
            case NoticeKind.SET_ASIDE:
                dismiss_set_aside(profile.folder(shown.game).path if shown.game else profile.home)
            case NoticeKind.NO_REPLY:
                profile.post(replace(shown, dismissed=True, opponent=""))
            case NoticeKind.STRANGERS:
                joined = [game.game for game in summaries(profile) if game.joined]
                profile.dismiss_notices(lambda it: it.is_about_a_turn and not any(map(it.is_about, joined)))
            case _:
                profile.dismiss_notices(lambda it: it.kind == shown.kind and it.game in (shown.game, shown.game[:8]))


def dismiss_all(profile: Profile) -> None:
    for _ in range(2):  # A game says that no reply has come only once its other notices are gone.
        for notice in all_notices(profile, summaries(profile)):
            dismiss(profile, notice)
