"""This module holds what an open window remembers about the two ways in which turns arrive by themselves."""

import platformdirs

from ..profile.home import Profile
from .downloads import Downloads
from .listing import Summary
from .mail_session import MailSession
from .noticeboard import all_notices
from .notices import Notice


class Watch:
    """A `Watch` holds a window's mail session and its Downloads folder, with the notices that those cannot store."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.mail = MailSession(profile)
        self.downloads = Downloads(profile, platformdirs.user_downloads_path())

    def notices(self, games: list[Summary]) -> list[Notice]:
        """Returns the notices that say why the watching itself has stopped, and then all the stored ones."""
        settings = self.profile.settings()
        # A background job may replace either notice at any moment, so each is read once.
        mail_notice = self.mail.notice
        downloads_notice = self.downloads.notice
        by_kind = {}  # One notice about the disk will do.
        if settings.watch_mail and mail_notice:
            by_kind[mail_notice.kind] = mail_notice
        if settings.watch_downloads and downloads_notice:
            by_kind[downloads_notice.kind] = downloads_notice
        return [*by_kind.values(), *all_notices(self.profile, games)]
