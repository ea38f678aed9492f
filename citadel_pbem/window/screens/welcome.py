"""This screen greets a new player, and asks for their name."""

from ..command_ids import CommandId
from ..dialogs.settings import IdentityFields
from ..panels.sidebar import ScreenWithSidebar
from ..screen import Shell
from ..widgets.controls import Command, button, label

_THE_GAME = "Evil hides a Talisman among minions, traps and doorways. Good sends in heroes to carry it out."
_NO_SERVER = "There is no account and no server. Your games stay on this computer, and travel by your own email."


class WelcomeScreen(ScreenWithSidebar):
    """A `WelcomeScreen` takes the player's name and address, and goes on to Home.

    `open_turn` opens a turn that is waiting for the player's name, if there is one.
    """

    def __init__(self, app: Shell, open_turn: Command | None) -> None:
        super().__init__(app)
        self._identity = IdentityFields(app)
        self._open_turn = open_turn

    def hold_until_named(self, open_turn: Command) -> None:
        """Says that a turn is here, and keeps `open_turn` until the player has given their name."""
        self._open_turn = open_turn
        self.rebuild()
        self.first_focus.focus_set()

    def build(self) -> None:
        px = self.px
        label(self.sidebar(), _THE_GAME, "Night.TLabel")
        form = self.add_form_column(420)
        label(form, "Welcome", "Title.TLabel", pady=(px(90), px(6)))
        label(form, _NO_SERVER)
        if self._open_turn:
            label(form, "The turn is here. It opens once you have given your name.", "good.TLabel", pady=(px(10), 0))
        self.first_focus = self._identity.show_in(form)
        button(form, "Continue", self._save_and_go_home, "Main.TButton", anchor="w", pady=px(18))
        label(form, "Moving from another computer? Choose File, Restore.", "Quiet.TLabel")
        self.commands[CommandId.DEFAULT] = self._save_and_go_home

    def _save_and_go_home(self) -> None:
        self._identity.save()
        self.app.home(then=self._open_turn)
