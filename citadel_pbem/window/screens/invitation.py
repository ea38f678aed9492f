"""This screen says who is asking to play, what the game is, and on what terms."""

from functools import partial
from tkinter import ttk
from typing import Self

from ...games.briefing import briefing
from ...games.game import StoredGame, put_away, reloaded
from ...games.names import name_of
from ...games.notices import notices_of
from ...mail.address import usable_address
from ...profile.state import Notice
from ...rules.values import Side, other
from ...rules.words import quoted
from ..dialogs.starting import start_practice
from ..dialogs.terms import add_terms
from ..panels.notice_list import NoticeList
from ..panels.roles import Role, add_two_boxes
from ..panels.story_panel import StoryBox
from ..screen import Banner, Screen, Shell
from ..widgets.controls import button, label, row

_REASSURANCE = "Nothing is signed until your first turn is ready.\nWhile you practise, this game waits on Home."
_DECLINED = Banner("The invitation is put away. Nothing was sent, so you may want to tell them yourself.", "warn")


class InvitationScreen(Screen):
    """An `InvitationScreen` shows an invitation that has come, or greets a player whose own has been accepted."""

    def __init__(self, app: Shell, stored: StoredGame, banner: Banner | None) -> None:
        super().__init__(app)
        self.stored = stored
        self._banner = banner

    def prepare(self) -> Self:
        self._briefing = briefing(self.stored)
        return super().prepare()

    def build(self) -> None:
        px = self.px
        stored = self.stored
        assert stored.opponent and stored.side
        if stored.invited:
            title = "An invitation"
            headline = f"{stored.title()} invites you to play"
        else:
            title = "Your invitation is accepted"
            headline = f"{stored.title()} has accepted"
        self.add_header(title, name_of(stored))
        self.add_banner(self._banner)
        self._add_buttons(stored.side)
        form = self.add_form_column(820)
        label(form, headline, "Title.TLabel")
        for warning in self._briefing.warnings:
            label(form, self.app.with_names(warning), "bad.TLabel", pady=px(2))
        self._notice_list = NoticeList(form, self.app, 1)
        self._notice_list.show(notices_of(stored))
        self._notice_list.pack(fill="x")
        self._add_comments(form)
        self._add_roles(form, stored.side)
        add_terms(row(form, pady=(px(12), px(6))), self.theme, stored)
        if address := usable_address(stored.opponent.email or ""):
            label(form, f"Address: {quoted(address)}", "Quiet.TLabel")
        label(form, self._briefing.opponent, "Quiet.TLabel")

    def _add_buttons(self, side: Side) -> None:
        px = self.px
        foot = ttk.Frame(self)
        foot.pack(side="bottom", pady=px(12))
        accept_text = "Accept" if self.stored.invited else "Choose your heroes"
        self.first_focus = button(foot, accept_text, self._accept, "Main.TButton", side="left")
        practise = partial(start_practice, self.app, side, self.stored.game.terms, "easy")
        button(foot, "Practice first", practise, side="left", fill="y", padx=px(8))
        button(foot, "Decline", self._decline, side="left", fill="y")
        ttk.Label(foot, text=_REASSURANCE, style="Quiet.TLabel").pack(side="left", padx=(px(12), 0))

    def _add_comments(self, form: ttk.Frame) -> None:
        """Adds what the opponent has written with their turn, if anything."""
        lines = [line for line in self._briefing.news if line.style in ("speaker", "comment")]
        if not lines:
            return
        box = StoryBox(form, self.theme, with_names=self.app.with_names)
        box.text.configure(height=min(6, len(lines) + 3))
        box.pack(fill="x", pady=(self.px(4), 0))
        box.tell([line._replace(side="good") for line in lines])  # That side speaks from the left.

    def _add_roles(self, form: ttk.Frame, side: Side) -> None:
        """Adds the two boxes that say what each side is trying to do."""
        player_box, opponent_box = add_two_boxes(row(form, pady=(self.px(10), 0)), self.theme)
        Role(player_box, self.theme, side, f"You play {side.title()}")
        Role(opponent_box, self.theme, other(side), f"They play {other(side).title()}")

    def refresh(self) -> None:
        self._notice_list.show(notices_of(reloaded(self.stored)))

    def shows_notice(self, notice: Notice) -> bool:
        return notice.is_about(self.stored.game.id)

    def _accept(self) -> None:
        put_away(self.stored.profile, self.stored.game.id, away=False)  # It may have been declined before.
        self.app.begin_first_turn(self.stored)

    def _decline(self) -> None:
        put_away(self.stored.profile, self.stored.game.id)
        self.app.home(_DECLINED)
