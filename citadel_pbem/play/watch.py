"""What an open window keeps in memory about the two ways in which turns arrive by themselves."""

import platformdirs

from ..profile.home import Profile
from .downloads import Downloads
from .listing import Summary
from .mail_session import MailSession
from .noticeboard import all_notices
from .notices import Notice


class Watch:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.mail = MailSession(profile)
        self.downloads = Downloads(profile, platformdirs.user_downloads_path())

    def notices(self, games: list[Summary]) -> list[Notice]:
        """The stored notices, after those that say why the watching itself has stopped. One about the disk will do."""
        settings = self.profile.settings()
        by_kind = {}
        if settings.watch_mail and (notice := self.mail.notice):
            by_kind[notice.kind] = notice
        if settings.watch_downloads and (notice := self.downloads.notice):
            by_kind[notice.kind] = notice
        return [*by_kind.values(), *all_notices(self.profile, games)]
