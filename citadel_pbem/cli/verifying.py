"""This module runs `verify_files`, which tells what a file alone proves.

It makes no profile, and reads one only for a short turn.
"""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from ..arrival.judge import judge
from ..chain.turns import SignedTurn
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..rules.words import plain
from .exit_status import STATUS_BY_VERDICT, ExitStatus
from .output import Result, read_input


def verify_files(args: Namespace) -> Iterator[Result]:
    """Yields a result for each file: its verdict, or why it cannot be read."""
    for file_name in args.files:
        prefix = f"{plain(file_name)}: " if len(args.files) > 1 else ""
        try:
            yield verdict_result(judge_file(file_name, args.home), prefix)
        except Refusal as refusal:
            yield Result(refusal.message, {"code": refusal.code}, ExitStatus.TROUBLE, failed=True)


def judge_file(file_name: str, home: str | None) -> Verdict:
    """Returns the verdict on a file. A short turn is joined to the profile's copy of its game."""

    def stored_turns(game_id: str) -> Sequence[SignedTurn]:
        from ..profile.home import stored_turns_of

        return stored_turns_of(home, game_id)

    return judge(read_input(file_name), stored_turns)


def verdict_result(verdict: Verdict, prefix: str = "") -> Result:
    """Returns the verdict as a result to print. Its text starts with `prefix`, and names any key that is to blame."""
    text = prefix + verdict.message
    if verdict.fingerprint:
        text += f" It is signed by the key {verdict.fingerprint}."
    return Result(text, verdict.report(), STATUS_BY_VERDICT[verdict.kind])
