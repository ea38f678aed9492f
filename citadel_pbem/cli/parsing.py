"""This module reads a command line: which command it names, and with what flags."""

import os
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from typing import NoReturn

from ..errors import Refusal
from .commands import COMMANDS, OPEN_WINDOW, CliCommand, command_list
from .flags import FOR_EVERY_COMMAND


def parse(words: list[str]) -> tuple[CliCommand, Namespace]:
    """Returns the command that the words name, and the values of its flags. Wrong use raises a `Refusal`.

    The command is the first word that is not a flag, so flags may stand before it. With no command the window opens.
    """
    index = _index_of_first_operand(words)
    if index is not None:
        word = words[index]
        for command in COMMANDS:
            if command.name == word:
                other_words = words[:index] + words[index + 1 :]
                return command, _parser_for(command).parse_args(other_words)
        if word.isalpha() and not os.path.exists(word):  # It is more likely a mistyped command than a file.
            raise Refusal("wrong-use", f"There is no command or file {word}. The commands are:\n{command_list()}")
    return OPEN_WINDOW, _parser_for(OPEN_WINDOW).parse_args(words)


def _index_of_first_operand(words: list[str]) -> int | None:
    """Returns the index of the first word that is neither a flag nor the folder after `--home`, or None."""
    previous = ""
    for index, word in enumerate(words):
        if not word.startswith("-") and previous != "--home":
            return index
        previous = word
    return None


class _Parser(ArgumentParser):
    """A `_Parser` raises a `Refusal` where argparse would print an error and exit."""

    def error(self, message: str) -> NoReturn:
        sentence = message[:1].upper() + message[1:]
        raise Refusal("wrong-use", f"{sentence}. For help: {self.prog} --help")


def _parser_for(command: CliCommand) -> ArgumentParser:
    parser = _Parser(
        prog=f"citadel-pbem {command.name}".strip(),
        description=command.purpose,
        epilog=f"commands:\n{command_list()}" if command is OPEN_WINDOW else None,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    for flag in (*FOR_EVERY_COMMAND, *command.flags):
        flag.add_to(parser)
    return parser
