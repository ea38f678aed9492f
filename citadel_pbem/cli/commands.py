"""This module is the table of commands: each one's name, purpose and flags, and the function that runs it."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import NamedTuple

from .. import __version__
from .flags import FILE, FOR_SIGNING, FOR_TERMS, GAME, OUT, ROLLS, SHORT, TO, AtMostOneOf, Flag
from .output import Result


class CliCommand(NamedTuple):
    """A `CliCommand` is one row of the table."""

    name: str
    purpose: str
    flags: Sequence[Flag | AtMostOneOf]  # in the order of its help, after those that every command takes
    run: Callable[[Namespace], Iterator[Result]]  # Each result is printed before the function goes on.


COMMANDS = (
    CliCommand(
        name="demo",
        purpose="watch two practice players play a whole game",
        flags=[
            Flag("--out", default="citadel-demo", metavar="DIR", help="where to keep the last file and the picture"),
        ],
        run=lambda args: _window().demo(args),
    ),
    CliCommand(
        name="verify",
        purpose="replay turn files, and give a verdict on each",
        flags=[Flag("files", nargs="+", metavar="FILE", help="- reads standard input")],
        run=lambda args: _verifying().verify_files(args),
    ),
    CliCommand(
        name="show",
        purpose="print or draw the public board and the story",
        flags=[
            FILE,
            ROLLS,
            Flag("--turn", type=int, metavar="N", help="stop after this turn"),
            Flag("--png", metavar="OUT", help="draw the board to this file"),
        ],
        run=lambda args: _showing().show(args),
    ),
    CliCommand(
        name="new",
        purpose="start a game, and write the invitation",
        flags=[OUT, *FOR_SIGNING, TO, *FOR_TERMS, Flag("--side", required=True, choices=["good", "evil"])],
        run=lambda args: _playing().start_game(args),
    ),
    CliCommand(
        name="open",
        purpose="check a turn that has arrived, and keep it",
        flags=[
            FILE,
            Flag("--switch", action="store_true", help="after a fork, take this version in place of your copy"),
        ],
        run=lambda args: _games().open_turn(args),
    ),
    CliCommand(
        name="board",
        purpose="see a game as you may see it now: the news, the position and the next step",
        flags=[GAME, ROLLS],
        run=lambda args: _games().show_board(args),
    ),
    CliCommand(
        name="play",
        purpose="sign your next turn",
        flags=[
            GAME,
            OUT,
            *FOR_SIGNING,
            SHORT,
            AtMostOneOf(
                Flag("--orders", metavar="FILE", help="your orders, with the roster when it is due"),
                Flag("--auto", action="store_true", help="let the practice player choose"),
                Flag("--resign", action="store_true"),
            ),
            Flag("--skill", default="strong", choices=["easy", "strong"], help="the practice player for --auto"),
            Flag("--newest", action="store_true", help="after a move or restore: this is the newest turn that I sent"),
        ],
        run=lambda args: _playing().play_turn(args),
    ),
    CliCommand(
        name="check-setup",
        purpose="check a set-up, and hear any warning about it, without signing",
        flags=[FILE, *FOR_TERMS, Flag("--game", metavar="GAME", help="the invitation whose terms it must keep")],
        run=lambda args: _playing().check_setup_file(args),
    ),
    CliCommand(
        name="export",
        purpose="write a game again, as .json, .eml or .txt",
        flags=[GAME, OUT, TO, SHORT],
        run=lambda args: _playing().export_game(args),
    ),
    CliCommand(
        name="games",
        purpose="list your games",
        flags=[Flag("--dismiss", action="store_true", help="dismiss the notices that you have read")],
        run=lambda args: _games().list_games(args),
    ),
    CliCommand(
        name="game",
        purpose="change a game's address, answer by itself, or put it away",
        flags=[
            GAME,
            TO,
            Flag("--auto-reply", choices=["on", "off"], help="let `mail` answer when there is nothing to decide"),
            Flag("--play-on", action="store_true", help="waive your win by forfeit, and go on with the game"),
            Flag("--put-away", choices=["on", "off"]),
        ],
        run=lambda args: _games().change_game(args),
    ),
    CliCommand(
        name="backup",
        purpose="save your secret under a passphrase",
        flags=[OUT],
        run=lambda args: _backup_and_mail().back_up_secret(args),
    ),
    CliCommand(
        name="restore",
        purpose="bring your secret back from a backup",
        flags=[FILE],
        run=lambda args: _backup_and_mail().restore_secret(args),
    ),
    CliCommand(
        name="account",
        purpose="set up, test or remove a mail account",
        flags=[
            Flag("--address", help="your email address; known providers need nothing more"),
            Flag("--smtp", default="", metavar="HOST[:PORT[:tls|starttls]]"),
            Flag("--imap", default="", metavar="HOST[:PORT[:tls|starttls]]"),
            Flag("--user", default="", help="the sign-in name, if it is not the address"),
            Flag("--certificates", default="", metavar="FILE", help="another authority to trust, as PEM"),
            Flag("--test", action="store_true", help="sign in to both servers"),
            Flag("--remove", action="store_true"),
        ],
        run=lambda args: _backup_and_mail().manage_account(args),
    ),
    CliCommand(
        name="mail",
        purpose="fetch new turns, and send the unsent ones",
        flags=[],
        run=lambda args: _backup_and_mail().fetch_and_send(args),
    ),
)

# This runs when the line names no command.
OPEN_WINDOW = CliCommand(
    name="",
    purpose="Play Citadel by email. With no command, the window opens.",
    flags=[
        Flag("file", nargs="?", metavar="FILE", help="a turn to open"),
        Flag("--version", action="version", version=__version__),
    ],
    run=lambda args: _window().open_window(args, command_list()),
)


def command_list() -> str:
    """Returns a line for each command, with its name and purpose."""
    return "\n".join(f"  {command.name:<13}{command.purpose}" for command in COMMANDS)


# A command's module is imported only when it runs, so that `verify` starts quickly and needs no Tk.
# Each has an import statement of its own, since PyInstaller cannot follow a module's name in a string.


def _verifying() -> ModuleType:
    from . import verifying

    return verifying


def _showing() -> ModuleType:
    from . import showing

    return showing


def _playing() -> ModuleType:
    from . import playing

    return playing


def _games() -> ModuleType:
    from . import games

    return games


def _backup_and_mail() -> ModuleType:
    from . import backup_and_mail

    return backup_and_mail


def _window() -> ModuleType:
    from . import window

    return window
