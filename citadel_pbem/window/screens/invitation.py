"""Who is asking to play, what the game is, and on what terms."""

from functools import partial
from tkinter import ttk

from ...mail.address import usable_address
from ...play.briefing import briefing
from ...play.changes import mark_seen, put_away
from ...play.game_names import name_of
from ...play.listing import notices_of
from ...play.stored_game import StoredGame, reloaded
from ...rules.values import Side, other
from ...rules.words import quoted
from ..panels.notice_list import NoticeList
from ..panels.roles import Role, two_cards
from ..panels.story_panel import StoryBox
from ..panels.terms import terms_facts
from ..screen import Banner, Screen, Shell
from ..widgets.controls import button, label, row
from .new_game import start_practice


class InvitationScreen(Screen):
    """It also greets the player whose own invitation has been accepted."""

    def __init__(self, app: Shell, stored: StoredGame, banner: Banner | None) -> None:
        super().__init__(app)
        self.stored = stored
        self._banner = banner
        self._briefing = briefing(stored)
        self.build()
        mark_seen(stored)

    def build(self) -> None:
        px, stored, told = self.px, self.stored, self._briefing
        assert stored.opponent and stored.side
        self.header("An invitation" if stored.invited else "Your invitation is accepted", name_of(stored))
        self.banner(self._banner)
        self._choices(stored.side)
        form = self.column(820)
        does = "invites you to play" if stored.invited else "has accepted"
        label(form, f"{stored.title()} {does}", "Title.TLabel")
        for warning in told.warnings:
            label(form, self.app.with_names(warning), "bad.TLabel", pady=px(2))
        self.notices = NoticeList(form, self.app, 1)
        self.notices.show(notices_of(stored))
        self.notices.pack(fill="x")
        if said := [line for line in told.news if line.style in ("speaker", "comment")]:
            box = StoryBox(form, self.theme, with_names=self.app.with_names)
            box.text.configure(height=min(6, len(said) + 3))
            box.pack(fill="x", pady=(px(4), 0))
            box.tell([line._replace(side="good") for line in said])  # That side speaks from the left.

        cards = two_cards(row(form, pady=(px(10), 0)), self.theme)
        Role(cards[0], self.theme, stored.side, f"You play {stored.side.title()}")
        Role(cards[1], self.theme, other(stored.side), f"They play {other(stored.side).title()}")
        terms_facts(row(form, pady=(px(12), px(6))), self.theme, stored)
        if address := usable_address(stored.opponent.email or ""):
            label(form, f"Address: {quoted(address)}", "Quiet.TLabel")
        label(form, told.opponent, "Quiet.TLabel")

    def _choices(self, side: Side) -> None:
        px, stored = self.px, self.stored
        foot = ttk.Frame(self)
        foot.pack(side="bottom", pady=px(12))
        go_on = "Accept" if stored.invited else "Choose your heroes"
        self.first_focus = button(foot, go_on, self._accept, "Main.TButton", side="left")
        practise = partial(start_practice, self.app, side, stored.game.terms, "easy")
        button(foot, "Practice first", practise, side="left", fill="y", padx=px(8))
        button(foot, "Decline", self._decline, side="left", fill="y")
        words = "Nothing is signed until your first turn is ready.\nWhile you practise, this game waits on Home."
        ttk.Label(foot, text=words, style="Quiet.TLabel").pack(side="left", padx=(px(12), 0))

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
