"""This module says what a flag is, and holds the flags that several commands share."""

from argparse import ArgumentParser
from typing import Any

from ..rules.terms import PRESETS

PRESET_CHOICES = {name.lower(): preset for name, preset in PRESETS.items()}


class Flag:
    """A `Flag` is an option or a positional argument, given as argparse's `add_argument` takes it."""

    def __init__(self, name: str, **options: Any) -> None:
        self.name = name
        self.options = options

    def add_to(self, parser: ArgumentParser) -> None:
        parser.add_argument(self.name, **self.options)


class AtMostOneOf:
    """An `AtMostOneOf` is a group of flags that exclude each other."""

    def __init__(self, *flags: Flag) -> None:
        self.flags = flags

    def add_to(self, parser: ArgumentParser) -> None:
        group = parser.add_mutually_exclusive_group()
        for flag in self.flags:
            group.add_argument(flag.name, **flag.options)


FOR_EVERY_COMMAND = (
    Flag("--home", metavar="DIR", help="the profile folder (or set CITADEL_PBEM_HOME)"),
    Flag("--json", action="store_true", help="print one JSON object"),
)
FOR_SIGNING = (
    Flag("--name", default="", help="your name, for your first turn"),
    Flag("--email", default="", metavar="ADDRESS", help="your address, for your first turn"),
    Flag("--setup", metavar="FILE", help="Evil's set-up"),
    Flag("--sign-anyway", action="store_true", help="sign the set-up even if its layout would give it away"),
    Flag("--comment", default="", metavar="TEXT", help="a word for your opponent"),
)
FOR_TERMS = (
    Flag("--preset", default="classic", choices=PRESET_CHOICES),
    Flag("--terms", nargs="+", action="extend", default=[], metavar="KEY=VALUE", help="such as good_points=350"),
)
GAME = Flag("game", nargs="?", metavar="GAME", help="a game id or its start; not needed with one unfinished game")
FILE = Flag("file", metavar="FILE", help="- reads standard input")
OUT = Flag("--out", required=True, metavar="FILE", help="the file to write")
TO = Flag("--to", metavar="ADDRESS", help="your opponent's address")
SHORT = Flag("--short", action="store_true", help="write just the newest turn, for an opponent who has the rest")
ROLLS = Flag("--rolls", action="store_true", help="tell every roll")
