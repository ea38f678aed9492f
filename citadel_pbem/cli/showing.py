"""This module runs `show`, which gives the board and the story that a file alone proves."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..chain.game import Game
from ..chain.verdict import Verdict, last_good, standing
from ..errors import Refusal
from ..maps import maps_notice
from ..picture.scene import board_text, scene_of_view
from ..play.file_kinds import PICTURE
from ..profile.saving import write_outside
from ..rules.position import View
from ..story.narration import as_text, tell
from .output import Result, board_keys
from .verifying import judge_file, verdict_result


def show(args: Namespace) -> Iterator[Result]:
    """Prints or draws the public board of a file. For a bad file, that is the last good position."""
    verdict = judge_file(args.file, args.home)
    verified = verdict_result(verdict)
    game = last_good(verdict)
    if not game.turns:
        yield verified
        return
    if args.turn is not None:
        game = _up_to_turn(game, args.turn)
    view = game.public_view()

    if verdict.kind == "valid":
        closing = f"After turn {len(game.turns)}: {standing(game)}"
        keys = {"message": closing}
    else:
        closing = f"This shows the game up to turn {len(game.turns)}. {verified.text}"
        keys = verified.keys

    if args.png:
        shows_fault = verdict.kind == "illegal" and args.turn is None
        _write_poster(Path(args.png), view, verdict if shows_fault else None)
        body = f"The picture is in {args.png}."
    else:
        body = _board_and_story(view, args.rolls)
    yield Result(f"{body}\n\n{closing}", keys | board_keys(view), verified.status)


def _up_to_turn(game: Game, turn: int) -> Game:
    if not 1 <= turn <= len(game.turns):
        raise Refusal("no-such-turn", f"Choose a turn from 1 to {len(game.turns)}.")
    return Game(game.turns[:turn])


def _write_poster(path: Path, view: View, illegal: Verdict | None) -> None:
    from ..picture.poster import poster_png  # Only this needs Pillow.

    write_outside(path, poster_png(view, illegal), PICTURE)


def _board_and_story(view: View, with_rolls: bool) -> str:
    story = as_text(tell(view, rolls=with_rolls))
    if not view.position:
        return story
    return "\n\n".join([board_text(scene_of_view(view)), maps_notice(view.position.layout.levels), story])
