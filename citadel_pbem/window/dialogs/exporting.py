"""This module saves a game's board as a picture, or its story as text, in a file that the player chooses."""

from ...chain.verdict import Verdict
from ...games.saving import PICTURE, STORY, write_outside
from ...games.sending import save_folder
from ...picture.poster import poster_png
from ...rules.position import View
from ...story.narration import as_text, tell
from ..screen import Shell
from ..widgets.file_dialogs import ask_where


def export_board(app: Shell, public_view: View, illegal: Verdict | None) -> None:
    """Saves a picture of the board, or of the illegal turn if there is one."""
    path = ask_where("Export the board, as both players may see it", "citadel-board.png", save_folder())
    if path:
        app.jobs.run(
            "Drawing…", lambda _: write_outside(path, poster_png(public_view, illegal), PICTURE), lambda _: None
        )


def export_story(app: Shell, public_view: View) -> None:
    """Saves the whole story, with every roll."""
    path = ask_where("Export the story", "citadel-story.txt", save_folder())
    if path:
        story = as_text(tell(public_view, rolls=True))
        write_outside(path, f"{story}\n".encode(), STORY)
