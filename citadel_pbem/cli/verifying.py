"""`verify`, and the little that every command needs. It makes no profile, and reads one only for a short turn."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from ..arrival.judge import judge
from ..chain.turns import MAX_ARRIVAL, SignedTurn
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..profile.disk import read_file
from ..rules.words import plain


class Exit(IntEnum):  # docs/commands.md explains these.
    DONE = 0
    ILLEGAL = 1
    TROUBLE = 2
    DAMAGED = 3
    NEWER = 4
    FORK = 5
    INTERRUPTED = 130


class Result(NamedTuple):
    text: str
    keys: dict[str, Any]  # for --json. The key `message` is the text, unless it is given here.
    status: Exit = Exit.DONE
    failed: bool = False  # The command could not do its job, so the text goes to standard error.


def read_input(file_name: str) -> bytes:
    if file_name != "-":
        return read_file(file_name, MAX_ARRIVAL)
    return sys.stdin.buffer.read(MAX_ARRIVAL + 1) if sys.stdin else b""


def verify_files(args: Namespace) -> Iterator[Result]:
    for file_name in args.files:
        prefix = f"{plain(file_name)}: " if len(args.files) > 1 else ""
        try:
            yield verdict_result(judge_file(file_name, args.home), prefix)
        except Refusal as refusal:
            yield Result(refusal.message, {"code": refusal.code}, Exit.TROUBLE, failed=True)


def judge_file(file_name: str, home: str | None) -> Verdict:
    def turns_of(game_id: str) -> Sequence[SignedTurn]:
        from ..profile.profile import Profile

        return Profile(home).turns_of(game_id)

    return judge(read_input(file_name), turns_of)


def verdict_result(verdict: Verdict, prefix: str = "") -> Result:
    text = prefix + verdict.message
    if verdict.fingerprint:
        text += f" It is signed by the key {verdict.fingerprint}."
    statuses = {"valid": Exit.DONE, "illegal": Exit.ILLEGAL, "damaged": Exit.DAMAGED, "newer": Exit.NEWER}
    return Result(text, verdict.report(), statuses[verdict.kind])
