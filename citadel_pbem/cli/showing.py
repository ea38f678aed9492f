"""`show`: the board and the story that a file alone proves."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..chain.game import Game
from ..chain.salvage import last_good
from ..chain.verdict import standing
from ..errors import Refusal
from ..maps import maps_notice
from ..picture.scene import scene_of_view
from ..picture.text import board_text
from ..profile.saving import write_outside
from ..story.narration import as_text, tell
from .output import Result, board_keys
from .verifying import judge_file, verdict_result


def show(args: Namespace) -> Iterator[Result]:
    verdict = judge_file(args.file, args.home)
    result, game = verdict_result(verdict), last_good(verdict)
    if not game.turns:
        yield result
        return
    if args.turn is not None:
        if not 1 <= args.turn <= len(game.turns):
            raise Refusal("no-such-turn", f"Choose a turn from 1 to {len(game.turns)}.")
        game = Game(game.turns[: args.turn])
    view = game.public_view()
    closing = f"After turn {len(game.turns)}: {standing(game)}"
    if verdict.kind != "valid":
        closing = f"This shows the game up to turn {len(game.turns)}. {result.text}"
    parts = [as_text(tell(view, rolls=args.rolls)), closing]
    if args.png:
        from ..picture.poster import poster_png

        illegal = verdict if verdict.kind == "illegal" and args.turn is None else None
        write_outside(Path(args.png), poster_png(view, illegal))
        parts = [f"The picture is in {args.png}.", closing]
    elif view.position:
        parts[:0] = [board_text(scene_of_view(view)), maps_notice(view.position.layout.levels)]
    fault = {} if verdict.kind == "valid" else result.keys
    yield Result("\n\n".join(parts), {"message": closing} | fault | board_keys(view), result.status)


COMMANDS = {"show": show}
