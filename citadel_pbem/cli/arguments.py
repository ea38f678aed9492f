"""The commands and their flags."""

import argparse
import os
from typing import NoReturn

from .. import __version__
from ..errors import Refusal
from ..rules.presets import PRESETS

COMMANDS = {
    "demo": "watch two practice players play a whole game",
    "verify": "replay turn files, and give a verdict on each",
    "show": "print or draw the public board and the story",
    "new": "start a game, and write the invitation",
    "open": "check a turn that has arrived, and keep it",
    "board": "see a game as you may see it now: the news, the position and the next step",
    "play": "sign your next turn",
    "check-setup": "check a set-up, and hear any warning about it, without signing",
    "export": "write a game again, as .json, .eml or .txt",
    "games": "list your games",
    "game": "change a game's address, answer by itself, or put it away",
    "backup": "save your secret under a passphrase",
    "restore": "bring your secret back from a backup",
    "account": "set up, test or remove a mail account",
    "mail": "fetch new turns, and send the unsent ones",
}
PRESET_FLAGS = {name.lower().replace(" ", "-"): preset for name, preset in PRESETS.items()}


def command_list() -> str:
    return "\n".join(f"  {name:<13}{purpose}" for name, purpose in COMMANDS.items())


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal("wrong-use", f"{message[:1].upper()}{message[1:]}. For help: {self.prog} --help")


def parse(words: list[str]) -> argparse.Namespace:
    """The command is the first word that is not a flag. With none, the window opens."""
    place = next(
        (at for at, word in enumerate(words) if word[:1] != "-" and words[at - 1 : at] != ["--home"]),
        len(words),
    )
    command = words[place] if place < len(words) and words[place] in COMMANDS else ""
    parser = _Parser(
        prog=f"citadel-pbem {command}".strip(),
        description=COMMANDS[command] if command else "Play Citadel by email. With no command, the window opens.",
        epilog=None if command else f"commands:\n{command_list()}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--home", metavar="DIR", help="the profile folder (or set CITADEL_PBEM_HOME)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(command=command)
    _add_flags(parser, command)
    if command:
        return parser.parse_args(words[:place] + words[place + 1 :])
    if place < len(words) and words[place].isalpha() and not os.path.exists(words[place]):
        raise Refusal("wrong-use", f"There is no command or file {words[place]}. The commands are:\n{command_list()}")
    return parser.parse_args(words)


def _add_flags(parser: argparse.ArgumentParser, command: str) -> None:
    add = parser.add_argument
    if command in ("play", "export", "game", "board"):
        add(
            "game",
            nargs="?",
            metavar="GAME",
            help="a game id or its start; not needed with one unfinished game",
        )
    if command in ("show", "open", "restore", "check-setup"):
        add("file", metavar="FILE", help="- reads standard input")
    if command in ("new", "play", "export", "backup"):
        add("--out", required=True, metavar="FILE", help="the file to write")
    if command in ("new", "play"):
        add("--name", default="", help="your name, for your first turn")
        add("--email", default="", metavar="ADDRESS", help="your address, for your first turn")
        add("--setup", metavar="FILE", help="Evil's set-up")
        add("--comment", default="", metavar="TEXT", help="a word for your opponent")
    if command in ("new", "export", "game"):
        add("--to", metavar="ADDRESS", help="your opponent's address")
    if command in ("new", "check-setup"):
        add("--preset", default="standard", choices=PRESET_FLAGS)
        add("--terms", nargs="+", action="extend", default=[], metavar="KEY=VALUE", help="such as good_points=350")
    if command in ("play", "export"):
        add("--short", action="store_true", help="write just the newest turn, for an opponent who has the rest")
    if command in ("show", "board"):
        add("--rolls", action="store_true", help="tell every roll")
    match command:
        case "":
            add("file", nargs="?", metavar="FILE", help="a turn to open")
            add("--version", action="version", version=__version__)
        case "demo":
            add(
                "--out",
                default="citadel-demo",
                metavar="DIR",
                help="where to keep the last file and the picture",
            )
        case "verify":
            add("files", nargs="+", metavar="FILE", help="- reads standard input")
        case "show":
            add("--turn", type=int, metavar="N", help="stop after this turn")
            add("--png", metavar="OUT", help="draw the board to this file")
        case "new":
            add("--side", required=True, choices=["good", "evil"])
        case "check-setup":
            add("--game", metavar="GAME", help="the invitation whose terms it must keep")
        case "open":
            add("--switch", action="store_true", help="after a fork, take this version in place of your copy")
        case "play":
            choose = parser.add_mutually_exclusive_group().add_argument
            choose("--orders", metavar="FILE", help="your orders, with the roster when it is due")
            choose("--auto", action="store_true", help="let the practice player choose")
            choose("--resign", action="store_true")
            add("--skill", default="strong", choices=["easy", "strong"], help="the practice player for --auto")
            add(
                "--newest",
                action="store_true",
                help="after a move or restore: this is the newest turn that I sent",
            )
        case "games":
            add("--dismiss", action="store_true", help="dismiss the notices that you have read")
        case "game":
            add(
                "--auto-reply",
                choices=["on", "off"],
                help="let `mail` answer when there is nothing to decide",
            )
            add("--play-on", action="store_true", help="waive your win by forfeit, and go on with the game")
            add("--put-away", choices=["on", "off"])
        case "account":
            add("--address", help="your email address; known providers need nothing more")
            add("--smtp", default="", metavar="HOST[:PORT[:tls|starttls]]")
            add("--imap", default="", metavar="HOST[:PORT[:tls|starttls]]")
            add("--user", default="", help="the sign-in name, if it is not the address")
            add("--certificates", default="", metavar="FILE", help="another authority to trust, as PEM")
            add("--test", action="store_true", help="sign in to both servers")
            add("--remove", action="store_true")
