"""This module shows a turn's orders for a last look before they are signed."""

from ...play.orders_draft import OrdersDraft
from ...story import hints
from ...story.narration import tell_orders
from ..dialogs.signing import sign_label
from ..screen import Shell
from ..widgets.controls import Command, TextBox, label
from ..widgets.dialog import Dialog

# The height of the summary, in lines:
_LEAST_LINES = 4
_MOST_LINES = 12
_SPARE_LINES = 3  # for orders that wrap


def show_review(app: Shell, draft: OrdersDraft, sign: Command) -> None:
    """Opens a dialog with the draft's orders, any warnings and a box for a comment. Its main button calls `sign`."""
    px = app.theme.px
    plan = draft.plan
    dialog = Dialog(app, f"Turn {draft.stored.turns + 1}", "A signed turn is final.", width=560)

    lines = tell_orders(plan.events, plan.orders.actions, plan.after)
    height = max(_LEAST_LINES, min(_MOST_LINES, len(lines) + _SPARE_LINES))
    summary = TextBox(dialog.body, app.theme, height)
    summary.pack(fill="x")
    summary.show(lines or [("event", "You give no orders.")])
    if warnings := hints.warnings(plan):
        label(dialog.body, " ".join(warnings), "warn.TLabel", pady=(px(8), 0))

    label(dialog.body, "A comment for your opponent (optional)", "Quiet.TLabel", pady=(px(8), px(2)))
    comment = TextBox(dialog.body, app.theme, 2, lambda text: draft.file.change(comment=text))
    comment.pack(fill="x")
    comment.show([("", draft.file.draft.comment)])

    def keep_comment_and_sign() -> None:
        draft.file.change(comment=comment.get())
        dialog.close()
        sign()

    dialog.add(sign_label(app, draft.stored), keep_comment_and_sign, main=True, stay=True)
    dialog.add("Go back")
    comment.text.focus_set()  # There, a stray Enter signs nothing.
