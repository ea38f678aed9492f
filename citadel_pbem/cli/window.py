"""This module runs the two commands that open the window: `demo`, and a line with no command."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..chain.verdict import Verdict
from ..errors import Refusal
from ..picture.poster import poster_png
from ..play.demo import play_demo
from ..play.file_kinds import PICTURE
from ..profile.disk import make_folder
from ..profile.saving import write_outside
from ..story.narration import as_text, tell
from .output import Result, read_input


def open_window(args: Namespace, command_list: str) -> Iterator[Result]:
    """Opens the window, on the file if one is given. With no screen or no Tk, the refusal lists the commands."""
    arrived: bytes | Refusal | None
    try:
        arrived = read_input(args.file) if args.file else None
    except Refusal as unreadable:
        arrived = unreadable  # With no console, only the window can say so.
    try:
        _run_until_closed(args.home, arrived)
    except Refusal as refusal:
        if refusal.code != "no-window":
            raise
        message = f"The window cannot open. {refusal.message} These commands work without it:\n{command_list}"
        raise Refusal(refusal.code, message) from None
    if args.json:
        yield Result("The window is closed.", {})


def demo(args: Namespace) -> Iterator[Result]:
    """Has two practice players play a game, and prints its story. Without `--json`, the window then shows it."""
    folder = Path(args.out)
    make_folder(folder)
    game_file = folder / "demo-game.json"
    picture_file = folder / "demo-board.png"
    verdict = play_demo(game_file)
    view = verdict.game.public_view()
    write_outside(picture_file, poster_png(view), PICTURE)
    yield Result(
        f"{as_text(tell(view))}\n\n{verdict.message}\nThe game is in {game_file}, and its picture in {picture_file}.",
        verdict.report() | {"file": str(game_file), "picture": str(picture_file)},
    )
    if args.json:
        return
    try:
        _run_until_closed(args.home, verdict)
    except Refusal as refusal:
        yield Result(f"The window stays shut. {refusal.message}", {})


def _run_until_closed(home: str | None, arrived: bytes | Refusal | Verdict | None) -> None:
    """Runs the window until it is closed. It raises the refusal `no-window` if there is no screen or no Tk."""
    try:
        from ..window.start import run_window
    except ImportError as error:
        if "tk" not in f"{error.name} {error}".lower():
            raise
        raise Refusal("no-window", "This Python has no Tk. On Debian or Ubuntu, install python3-tk.") from None
    run_window(home, arrived)
