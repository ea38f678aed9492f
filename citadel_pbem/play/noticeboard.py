"""These functions list, post and dismiss a profile's notices.

A stranger's notice is about a game that the player has not joined. All of those are shown as one.
"""

from msgspec.structs import replace

from ..errors import Refusal
from ..mail.account import refuses_password, stored_account
from ..profile.drafts import DraftFile
from ..profile.files import File
from ..profile.home import Profile
from ..profile.notices import ProfileNotices, StoredNotice, Stranger
from ..profile.records import dismiss_set_aside, newly_set_aside
from ..rules.words import counted
from .listing import Summary, summaries
from .notices import Notice, NoticeKind, dismissed, set_aside_text
from .stored_game import SECRET_LOST, load

MOST_STRANGERS_COUNTED = 50  # Anyone can write to an inbox.
AFTER_A_RESTORE = (
    "Now open each game's newest email that has the game attached, whether you sent or received it. If later turns "
    "came as text, paste the rest of that thread, or ask your opponent for the whole game."
)

# Putting a game away deals with these, though their cause remains.
_HIDDEN_WHEN_PUT_AWAY = (NoticeKind.BOUNCED, NoticeKind.NOT_SENT, NoticeKind.DAMAGED_COPY, NoticeKind.SET_ASIDE)


# Listing


def all_notices(profile: Profile, games: list[Summary]) -> list[Notice]:
    """Returns every notice to show: the profile's own, then those of the player's games, and then the strangers'."""
    posted = _read_profile_notices(profile)
    profile.settings()  # Reading these three sets them aside if they are damaged.
    stored_account(profile)
    DraftFile(profile)
    notices = []
    if not profile.secret() and profile.has_had_a_secret():
        notices.append(Notice(NoticeKind.SECRET_LOST, SECRET_LOST, may_dismiss=False))
    if names := newly_set_aside(profile.home):
        notices.append(Notice(NoticeKind.SET_ASIDE, set_aside_text(profile.home, names)))
    if posted.restored:
        notices.append(Notice(NoticeKind.RESTORED, f"A backup does not hold your games. {AFTER_A_RESTORE}"))
    if posted.mail_account:
        text = f"There is trouble with your mail account. {posted.mail_account}"
        notices.append(Notice(NoticeKind.MAIL_ACCOUNT, text, may_dismiss=not posted.password_refused))

    about_strangers = []
    for summary in games:
        for notice in summary.notices():
            if summary.put_away and notice.kind in _HIDDEN_WHEN_PUT_AWAY:
                continue
            if summary.joined or notice.kind == NoticeKind.SET_ASIDE:
                notices.append(notice)
            else:
                about_strangers.append(notice.message)
    notices.sort(key=lambda notice: notice.kind == NoticeKind.NO_REPLY)
    about_strangers += [stranger.notice.text for stranger in _strangers_not_held(posted.strangers, games)]
    if about_strangers:
        notices.append(Notice(NoticeKind.STRANGERS, _sum_up_strangers(about_strangers)))
    return notices


def _strangers_not_held(strangers: tuple[Stranger, ...], games: list[Summary]) -> list[Stranger]:
    """Returns the strangers' notices whose game the profile still does not hold."""
    short_ids = {summary.game[:8] for summary in games}
    return [stranger for stranger in strangers if stranger.game not in short_ids]


def _sum_up_strangers(messages: list[str]) -> str:
    """Returns the text of the one notice for all strangers, which counts their messages and gives the last."""
    if len(messages) == 1:
        return messages[0]
    how_many = counted(len(messages), "turn")
    if len(messages) >= MOST_STRANGERS_COUNTED:
        how_many = f"At least {how_many}"
    return f"{how_many} of games that you have not joined could not be taken. For one: {messages[-1]}"


# Posting


def post_notice(profile: Profile, game_id: str, kind: NoticeKind, text: str, until: int = 0) -> None:
    """Stores a notice with a game, in place of any earlier one of that kind.

    The notice goes once the game has `until` turns. With 0, no turn that arrives ends it.
    """
    folder = profile.folder(game_id)
    with profile.locked():
        folder.change_state(notices=folder.state().notices | {kind: StoredNotice(text, until)})


def post_stranger_notice(
    profile: Profile, id_start: str, kind: NoticeKind, text: str, until: int, from_friend: bool = False
) -> None:
    """Stores a notice about a game that the profile does not hold. `id_start` is empty if the game is not known."""
    new = Stranger(id_start[:8], kind, StoredNotice(text, until), from_friend)
    with profile.locked():
        earlier = _strangers_not_held(_read_profile_notices(profile).strangers, summaries(profile))
        strangers = [old for old in earlier if not _is_replaced_by(old, new)]
        strangers.append(new)
        strangers.sort(key=lambda stranger: stranger.from_friend)  # Friends come last, and are the last to be dropped.
        _change_profile_notices(profile, strangers=tuple(strangers[-MOST_STRANGERS_COUNTED:]))


def _is_replaced_by(old: Stranger, new: Stranger) -> bool:
    """Returns whether two strangers' notices are of one game and kind or, if they name no game, are the same."""
    if old.game:
        return old.game == new.game and old.kind == new.kind
    return old == new


def stranger_notices_for(profile: Profile, game_id: str) -> dict[str, StoredNotice]:
    """Returns, by kind, the notices that a game takes over from the strangers' when the profile first keeps it."""
    strangers = _read_profile_notices(profile).strangers
    return {stranger.kind: stranger.notice for stranger in strangers if stranger.game == game_id[:8]}


def post_restored(profile: Profile) -> None:
    """Posts the notice that a backup was restored, and that the games are still to be opened.

    Only the player can tell when all their games are back, so it stays until they dismiss it.
    """
    _change_profile_notices(profile, restored=True)


def post_mail_trouble(profile: Profile, trouble: Refusal) -> None:
    """Posts the notice about the mail account, in place of any earlier one."""
    _change_profile_notices(profile, mail_account=trouble.message, password_refused=refuses_password(trouble))


def clear_mail_trouble(profile: Profile) -> None:
    """Removes the notice about the mail account, if there is one."""
    _change_profile_notices(profile, mail_account="", password_refused=False)


# Dismissing


def dismiss(profile: Profile, notice: Notice) -> None:
    """Stops a notice from being shown, unless it is one that cannot be dismissed."""
    if not notice.may_dismiss:
        return
    with profile.locked():
        if notice.kind == NoticeKind.MAIL_ACCOUNT:
            clear_mail_trouble(profile)
        elif notice.kind == NoticeKind.RESTORED:
            _change_profile_notices(profile, restored=False)
        elif notice.kind == NoticeKind.STRANGERS:
            _change_profile_notices(profile, strangers=())
            for summary in summaries(profile):
                if not summary.joined:
                    _dismiss_in_game(profile, summary.game)
        elif notice.kind == NoticeKind.SET_ASIDE:
            dismiss_set_aside(profile.folder(notice.game).path if notice.game else profile.home)
        elif notice.kind == NoticeKind.NO_REPLY:
            waiting_since = load(profile, notice.game).waiting_since
            profile.folder(notice.game).change_state(silence_dismissed=waiting_since)
        else:
            _dismiss_in_game(profile, notice.game, only=notice.kind)


def dismiss_all(profile: Profile) -> None:
    """Dismisses every notice of the profile that can be dismissed."""
    for _ in range(2):  # A game says that no reply has come only once its other notices are gone.
        for notice in all_notices(profile, summaries(profile)):
            dismiss(profile, notice)


def _dismiss_in_game(profile: Profile, game_id: str, only: str = "") -> None:
    """Dismisses all the notices that are stored with a game, or `only` the one of that kind."""
    folder = profile.folder(game_id)
    folder.change_state(notices=dismissed(folder.state().notices, only))


# The notices that are stored with the profile, and not with a game


def _read_profile_notices(profile: Profile) -> ProfileNotices:
    return profile.read(File.NOTICES, ProfileNotices) or ProfileNotices()


def _change_profile_notices(profile: Profile, **changes: object) -> None:
    """Changes those fields of the profile's notices, and writes the file only if that makes a difference."""
    with profile.locked():
        before = _read_profile_notices(profile)
        after = replace(before, **changes)
        if after != before:
            profile.write(File.NOTICES, after)
