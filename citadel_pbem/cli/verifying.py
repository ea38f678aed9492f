"""`verify`: what a file alone proves. It makes no profile, and only a short turn reads one."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from ..arrival.intake import judge
from ..chain.turns import SignedTurn
from ..chain.verdict import Verdict
from ..errors import Refusal
from ..rules.words import plain
from .output import STATUS, Result, read_input


def judge_file(name: str, home: str | None) -> Verdict:
    def copy_of(game_id: str) -> Sequence[SignedTurn]:
        from ..profile.home import copy_in

        return copy_in(home, game_id)

    return judge(read_input(name), copy_of)


def verdict_result(verdict: Verdict, lead: str = "") -> Result:
    signer = f" It is signed by the key {verdict.fingerprint}." if verdict.fingerprint else ""
    return Result(lead + verdict.message + signer, verdict.report(), STATUS[verdict.kind])


def verify(args: Namespace) -> Iterator[Result]:
    for name in args.files:
        try:
            yield verdict_result(judge_file(name, args.home), f"{plain(name)}: " if len(args.files) > 1 else "")
        except Refusal as refusal:
            yield Result(refusal.message, {"code": refusal.code}, 2, failed=True)


COMMANDS = {"verify": verify}
