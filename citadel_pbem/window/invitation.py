"""Who is asking to play, and on what terms."""

from ..mail.address import usable_address
from ..play.briefing import briefing
from ..play.changes import mark_seen, put_away
from ..play.listing import notices_of
from ..play.stored_game import StoredGame, reloaded
from ..rules.words import quoted
from .notice_list import NoticeList
from .screen import Banner, Screen, Shell
from .story_panel import StoryBox
from .terms import terms_facts
from .widgets import button, label, one_line, row


class InvitationScreen(Screen):
    """It also greets the player whose own invitation has been accepted."""

    def __init__(self, app: Shell, stored: StoredGame, banner: Banner | None) -> None:
        super().__init__(app)
        px, opponent, told = self.px, stored.opponent, briefing(stored)
        assert opponent
        self.stored = stored
        self.header("An invitation" if stored.invited else "Your invitation is accepted", f"game {stored.game.id[:8]}")
        self.banner(banner)
        form = self.column(820)
        buttons = row(form, side="bottom")
        go_on = "Accept" if stored.invited else "Choose your heroes"
        self.first_focus = button(buttons, go_on, self._accept, "Main.TButton", side="left")
        button(buttons, "Decline", self._decline, side="left", fill="y", padx=px(8))
        label(buttons, "Nothing is signed until your first turn is ready.", "Quiet.TLabel", side="left", expand=True)

        one_line(form, f"From {stored.title()}", "Title.TLabel", expand=False)
        if address := usable_address(opponent.email or ""):
            label(form, f"Address: {quoted(address)}")
        label(form, told.opponent, pady=px(4))
        for warning in told.warnings:
            label(form, warning, "bad.TLabel", pady=px(2))
        self.notices = NoticeList(form, app, 1)
        self.notices.show(notices_of(stored))
        self.notices.pack(fill="x")
        if said := [line for line in told.news if line.style in ("speaker", "comment")]:
            box = StoryBox(form, self.theme)
            box.text.configure(height=4)
            box.pack(fill="x", pady=(px(8), 0))
            box.tell(said)
        label(form, f"You play {str(stored.side).title()}, on these terms", "Heading.TLabel", pady=(px(16), px(6)))
        terms_facts(form, self.theme, stored)
        mark_seen(stored)

    def refresh(self) -> None:
        self.notices.show(notices_of(reloaded(self.stored)))

    def _accept(self) -> None:
        put_away(self.stored.profile, self.stored.game.id, False)
        self.app.begin_first_turn(self.stored)

    def _decline(self) -> None:
        put_away(self.stored.profile, self.stored.game.id)
        self.app.home(
            Banner("The invitation is put away. Nothing was sent, so you may want to tell them yourself.", "warn")
        )
