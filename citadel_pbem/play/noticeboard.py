"""All of a profile's notices: listing them, posting one, and dismissing one."""

from msgspec.structs import replace

from ..errors import Refusal
from ..mail.account import refuses_password
from ..profile.files import File
from ..profile.home import Profile
from ..profile.notices import ProfileNotices, StoredNotice, Stranger
from ..rules.words import counted
from .listing import Summary, summaries
from .notices import Kind, Notice, dismissed
from .stored_game import SECRET_LOST, load

MOST_STRANGERS_COUNTED = 50  # Anyone can write to an inbox.
AFTER_A_RESTORE = (
    "Now open each game's newest email that has the game attached, whether you sent or received it. If later turns "
    "came as text, paste the rest of that thread, or ask your opponent for the whole game."
)

# Putting a game away deals with these, though their cause remains.
_NOT_WHEN_PUT_AWAY = (Kind.BOUNCED, Kind.NOT_SENT, Kind.DAMAGED_COPY)


def all_notices(profile: Profile, games: list[Summary]) -> list[Notice]:
    """The profile's own come first. Then come the games', with mere silence last, and then the strangers'."""
    kept = _kept(profile)
    notices = []
    if any(summary.secret_lost for summary in games):
        notices.append(Notice(Kind.SECRET_LOST, SECRET_LOST, may_dismiss=False))
    if kept.restored:
        notices.append(Notice(Kind.RESTORED, f"A backup does not hold your games. {AFTER_A_RESTORE}"))
    if kept.mail_account:
        text = f"There is trouble with your mail account. {kept.mail_account}"
        notices.append(Notice(Kind.MAIL_ACCOUNT, text, may_dismiss=not kept.password_refused))
    own = [notice for summary in games if summary.joined for notice in _shown(summary)]
    notices += sorted(own, key=lambda notice: notice.kind == Kind.NO_REPLY)
    about_strangers = [notice.message for summary in games if not summary.joined for notice in _shown(summary)]
    about_strangers += [stranger.notice.text for stranger in _not_held(kept.strangers, games)]
    if about_strangers:
        notices.append(Notice(Kind.STRANGERS, _counted(about_strangers)))
    return notices


def _shown(summary: Summary) -> list[Notice]:
    return [notice for notice in summary.notices() if not (summary.put_away and notice.kind in _NOT_WHEN_PUT_AWAY)]


def _not_held(strangers: tuple[Stranger, ...], games: list[Summary]) -> list[Stranger]:
    held = {summary.game[:8] for summary in games}
    return [stranger for stranger in strangers if stranger.game not in held]


def _counted(texts: list[str]) -> str:
    if len(texts) == 1:
        return texts[0]
    count = counted(len(texts), "turn")
    if len(texts) >= MOST_STRANGERS_COUNTED:
        count = f"At least {count}"
    return f"{count} of games that you have not joined could not be taken. For one: {texts[-1]}"


# Posting


def post(profile: Profile, game_id: str, kind: Kind, text: str, until: int = 0) -> None:
    """A game has one notice of each kind, which is the newest. It goes once the game has `until` turns."""
    folder = profile.folder(game_id)
    with profile.locked():
        folder.change_state(notices=folder.state().notices | {kind: StoredNotice(text, until)})


def post_stranger(profile: Profile, game: str, kind: Kind, text: str, until: int, from_friend: bool = False) -> None:
    """For a game that the profile does not hold. `game` is the start of its id, if that is known."""
    new = Stranger(game[:8], kind, StoredNotice(text, until), from_friend)
    with profile.locked():
        others = [it for it in _not_held(_kept(profile).strangers, summaries(profile)) if not _is_alike(it, new)]
        strangers = sorted([*others, new], key=lambda it: it.from_friend)
        _change(profile, strangers=tuple(strangers[-MOST_STRANGERS_COUNTED:]))


def _is_alike(one: Stranger, other: Stranger) -> bool:
    if one.game:
        return one.game == other.game and one.kind == other.kind
    return one == other


def posted_before_it_came(profile: Profile, game_id: str) -> dict[str, StoredNotice]:
    """The notices that a game takes over from the strangers' when the profile first keeps it."""
    return {it.kind: it.notice for it in _kept(profile).strangers if it.game == game_id[:8]}


def post_restored(profile: Profile) -> None:
    """Only the player can tell when all their games are back, so it stays until they dismiss it."""
    _change(profile, restored=True)


def post_mail_trouble(profile: Profile, trouble: Refusal | None) -> None:
    """With no trouble, the notice goes."""
    if trouble:
        _change(profile, mail_account=trouble.message, password_refused=refuses_password(trouble))
    else:
        _change(profile, mail_account="", password_refused=False)


# Dismissing


def dismiss(profile: Profile, notice: Notice) -> None:
    if not notice.may_dismiss:
        return
    with profile.locked():
        if notice.kind == Kind.MAIL_ACCOUNT:
            post_mail_trouble(profile, None)
        elif notice.kind == Kind.RESTORED:
            _change(profile, restored=False)
        elif notice.kind == Kind.STRANGERS:
            _dismiss_strangers(profile)
        elif notice.kind == Kind.NO_REPLY:
            profile.folder(notice.game).change_state(silence_dismissed=load(profile, notice.game).waiting_since)
        else:
            _dismiss_in_game(profile, notice.game, only=notice.kind)


def dismiss_all(profile: Profile) -> None:
    for _ in range(2):  # A game tells of mere silence only once it has nothing else to tell.
        for notice in all_notices(profile, summaries(profile)):
            dismiss(profile, notice)


def _dismiss_strangers(profile: Profile) -> None:
    _change(profile, strangers=())
    for summary in summaries(profile):
        if not summary.joined:
            _dismiss_in_game(profile, summary.game)


def _dismiss_in_game(profile: Profile, game_id: str, only: str = "") -> None:
    folder = profile.folder(game_id)
    folder.change_state(notices=dismissed(folder.state().notices, only))


def _kept(profile: Profile) -> ProfileNotices:
    return profile.read(File.NOTICES, ProfileNotices) or ProfileNotices()


def _change(profile: Profile, **changes: object) -> None:
    with profile.locked():
        before = _kept(profile)
        after = replace(before, **changes)
        if after != before:
            profile.write(File.NOTICES, after)
