"""The first start."""

from ..dialogs.settings import Identity
from ..panels.sidebar import WithSidebar
from ..screen import Shell
from ..widgets.controls import Command, button, label

_NO_SERVER = "There is no account and no server. Your games stay on this computer, and travel by your own email."


class WelcomeScreen(WithSidebar):
    """`then` opens a turn that is waiting for the player's name, if there is one."""

    def __init__(self, app: Shell, then: Command | None) -> None:
        super().__init__(app)
        self._identity = Identity(app)
        self._then = then
        self.build()

    def hold(self, then: Command) -> None:
        self._then = then
        self.rebuild()
        self.first_focus.focus_set()

    def build(self) -> None:
        px = self.px
        story = "Evil hides a Talisman among minions, traps and doorways. Good sends in heroes to carry it out."
        label(self.sidebar(), story, "Night.TLabel")
        form = self.column(420)
        label(form, "Welcome", "Title.TLabel", pady=(px(90), px(6)))
        label(form, _NO_SERVER)
        if self._then:
            label(form, "The turn is here. It opens once you have given your name.", "good.TLabel", pady=(px(10), 0))
        self.first_focus = self._identity.show_in(form)
        button(form, "Continue", self._go_on, "Main.TButton", anchor="w", pady=px(18))
        label(form, "Moving from another computer? Choose File, Restore.", "Quiet.TLabel")
        self.commands["default"] = self._go_on

    def _go_on(self) -> None:
        self._identity.save()
        self.app.home(then=self._then)
