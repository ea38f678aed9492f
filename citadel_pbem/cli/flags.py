"""The purpose and the flags of every command but `verify`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from typing import Any

from ..rules.terms import PRESETS
from . import commands
from .verifying import Result

_SHARED: dict[str, dict[str, Any]] = {
    "file": {"metavar": "FILE", "help": "- reads standard input"},
    "game": {"nargs": "?", "metavar": "GAME", "help": "a game id or its start; not needed with one unfinished game"},
    "--out": {"required": True, "metavar": "FILE", "help": "the file to write"},
    "--name": {"default": "", "help": "your name, for your first turn"},
    "--email": {"default": "", "metavar": "ADDRESS", "help": "your address, for your first turn"},
    "--setup": {"metavar": "FILE", "help": "Evil's set-up"},
    "--sign-anyway": {"action": "store_true", "help": "sign the set-up even if its layout would give it away"},
    "--comment": {"default": "", "metavar": "TEXT", "help": "a word for your opponent"},
    "--to": {"metavar": "ADDRESS", "help": "your opponent's address"},
    "--preset": {"default": "classic", "choices": [name.lower() for name in PRESETS]},
    "--terms": {
        "nargs": "+",
        "action": "extend",
        "default": [],
        "metavar": "KEY=VALUE",
        "help": "such as good_points=350",
    },
    "--short": {"action": "store_true", "help": "write just the newest turn, for an opponent who has the rest"},
    "--rolls": {"action": "store_true", "help": "tell every roll"},
}


def add_commands(add_parser: Callable[..., ArgumentParser]) -> None:
    def add(name: str, run: Callable[[Namespace], Iterator[Result]], purpose: str, shared: str = "") -> ArgumentParser:
        parser = add_parser(name, description=purpose)
        parser.set_defaults(run=run)
        for flag in shared.split():
            parser.add_argument(flag, **_SHARED[flag])
        return parser

    demo = add("demo", commands.demo, "watch two practice players play a whole game")
    demo.add_argument(
        "--out", default="citadel-demo", metavar="DIR", help="where to keep the last file and the picture"
    )

    show = add("show", commands.show, "print or draw the public board and the story", "file --rolls")
    show.add_argument("--turn", type=int, metavar="N", help="stop after this turn")
    show.add_argument("--png", metavar="OUT", help="draw the board to this file")

    signing = "--out --name --email --setup --sign-anyway --comment"
    new = add("new", commands.start_game, "start a game, and write the invitation", f"{signing} --to --preset --terms")
    new.add_argument("--side", required=True, choices=["good", "evil"])

    opening = add("open", commands.open_turn, "check a turn that has arrived, and keep it", "file")
    opening.add_argument("--switch", action="store_true", help="after a fork, take this version in place of your copy")

    purpose = "see a game as you may see it now: the news, the position and the next step"
    add("board", commands.show_board, purpose, "game --rolls")

    play = add("play", commands.play_turn, "sign your next turn", f"game {signing} --short")
    one_of = play.add_mutually_exclusive_group()
    one_of.add_argument("--orders", metavar="FILE", help="your orders, with the roster when it is due")
    one_of.add_argument("--auto", action="store_true", help="let the practice player choose")
    one_of.add_argument("--resign", action="store_true")
    play.add_argument("--skill", default="strong", choices=["easy", "strong"], help="the practice player for --auto")
    play.add_argument(
        "--newest", action="store_true", help="after a move or restore: this is the newest turn that I sent"
    )

    purpose = "check a set-up, and hear any warning about it, without signing"
    check = add("check-setup", commands.check_setup_file, purpose, "file --preset --terms")
    check.add_argument("--game", metavar="GAME", help="the invitation whose terms it must keep")

    add("export", commands.export_game, "write a game again, as .json, .eml or .txt", "game --out --to --short")

    games = add("games", commands.list_games, "list your games")
    games.add_argument("--dismiss", action="store_true", help="dismiss the notices that you have read")

    game = add("game", commands.change_game, "change a game's address, answer by itself, or put it away", "game --to")
    game.add_argument("--auto-reply", choices=["on", "off"], help="let `mail` answer when there is nothing to decide")
    game.add_argument("--play-on", action="store_true", help="waive your win by forfeit, and go on with the game")
    game.add_argument("--put-away", choices=["on", "off"])

    add("backup", commands.back_up_secret, "save your secret under a passphrase", "--out")
    add("restore", commands.restore_secret, "bring your secret back from a backup", "file")

    account = add("account", commands.manage_account, "set up, test or remove a mail account")
    account.add_argument("--address", help="your email address; known providers need nothing more")
    account.add_argument("--smtp", default="", metavar="HOST[:PORT[:tls|starttls]]")
    account.add_argument("--imap", default="", metavar="HOST[:PORT[:tls|starttls]]")
    account.add_argument("--user", default="", help="the sign-in name, if it is not the address")
    account.add_argument("--certificates", default="", metavar="FILE", help="another authority to trust, as PEM")
    account.add_argument("--test", action="store_true", help="sign in to both servers")
    account.add_argument("--remove", action="store_true")

    add("mail", commands.fetch_and_send, "fetch new turns, and send the unsent ones")
