"""A last look at orders or a citadel before they are signed."""

from collections.abc import Sequence

from ...profile.drafts import DraftFile
from ..screen import Shell
from ..widgets.controls import Command, TextBox, label
from ..widgets.dialog import Dialog

# The height of the summary, in lines:
_MOST_LINES = 12
_SPARE_LINES = 3  # for those that wrap


def show_review(
    app: Shell,
    title: str,
    lines: Sequence[tuple[str, str]],
    warnings: Sequence[str],
    file: DraftFile,
    sign_text: str,
    sign: Command,
) -> None:
    """Each line is a style and its words. The comment that the player types is kept in `file`."""
    px = app.theme.px
    dialog = Dialog(app, title, "A signed turn is final.", width=560)
    summary = TextBox(dialog.body, app.theme, min(_MOST_LINES, len(lines) + _SPARE_LINES))
    summary.pack(fill="x")
    summary.show(lines)
    if warnings:
        label(dialog.body, " ".join(warnings), "warn.TLabel", pady=(px(8), 0))

    label(dialog.body, "A comment for your opponent (optional)", "Quiet.TLabel", pady=(px(8), px(2)))
    comment = TextBox(dialog.body, app.theme, 2, lambda text: file.change(comment=text))
    comment.pack(fill="x")
    comment.show([("", file.draft.comment)])

    def keep_comment_and_sign() -> None:
        file.change(comment=comment.get())
        dialog.close()
        sign()

    dialog.add(sign_text, keep_comment_and_sign, main=True, stay=True)
    dialog.add("Go back")
    comment.text.focus_set()  # There, a stray Enter signs nothing.
