"""This module runs the commands that prepare, sign and write turns: `new`, `check-setup`, `play` and `export`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from random import SystemRandom

from .. import bots
from ..chain.seat import Decision
from ..chain.verdict import progress, standing
from ..errors import Caution, Illegal, Refusal
from ..input_files.files import read_decision, read_setup
from ..mail.address import checked_address
from ..play import sending, signing
from ..play.cautions import layout_used_before
from ..play.file_kinds import TURN
from ..play.inviting import typed_terms
from ..play.practice import chosen_by
from ..play.stored_game import StoredGame
from ..profile.home import Profile
from ..profile.saving import check_outside
from ..rules.setup import check_setup
from ..rules.terms import TERMS, Terms
from ..rules.words import quoted
from .flags import PRESET_CHOICES
from .output import Result, read_input
from .reports import next_step
from .which_game import load_game

_MOST_DIGITS_IN_A_TERM = 6

# It signs a turn, given the codes of the cautions that are confirmed.
_Signer = Callable[[list[str]], StoredGame]


def start_game(args: Namespace) -> Iterator[Result]:
    """Signs turn 1 of a new game, and writes it to a file."""
    terms = _chosen_terms(args)
    if args.setup and args.side == "good":
        raise Refusal("wrong-use", "Only Evil has a set-up. Leave out --setup, or choose --side evil.")
    profile = Profile.open(args.home)
    if not args.name and not profile.settings().name:
        raise Refusal("wrong-use", "Your opponent needs to know who you are. Add --name NAME.")
    check_outside(Path(args.out), TURN)  # before signing, so that a slip in the name costs nothing
    setup = None
    if args.setup:
        setup = read_setup(read_input(args.setup))
    elif args.side == "evil":
        setup = bots.make_setup("strong", terms, SystemRandom())
    decision = Decision(terms, setup, comment=args.comment, name=args.name, email=args.email)

    def sign(confirmed: list[str]) -> StoredGame:
        return signing.start(profile, args.side, decision, args.to or "", confirmed)

    yield _sign_and_write(sign, args.out)


def _chosen_terms(args: Namespace) -> Terms:
    """Returns the terms of `--preset`, with the changes that `--terms` makes."""
    changes = {}
    for pair in args.terms:
        name, _, value = pair.partition("=")
        if name not in TERMS or not value.isdecimal() or len(value) > _MOST_DIGITS_IN_A_TERM:
            raise Refusal("wrong-use", f"{quoted(pair)} is not KEY=NUMBER. The keys are {', '.join(TERMS)}.")
        changes[name] = value
    return typed_terms(PRESET_CHOICES[args.preset].terms, changes)


def check_setup_file(args: Namespace) -> Iterator[Result]:
    """Checks a set-up against the terms of a game or a preset, and prints any warnings. It signs nothing."""
    setup = read_setup(read_input(args.file))
    profile = Profile.open(args.home)
    terms = load_game(profile, args.game).game.terms if args.game else _chosen_terms(args)
    check_setup(setup, terms)
    possible_warnings = [layout_used_before(profile, setup), bots.talisman_stands_out(setup)]
    warnings = [warning for warning in possible_warnings if warning]
    yield Result(" ".join(["This set-up keeps every rule. Nothing was signed.", *warnings]), {"warnings": warnings})


def play_turn(args: Namespace) -> Iterator[Result]:
    """Signs this player's next turn, and writes it to a file."""
    stored = load_game(Profile.open(args.home), args.game)
    confirmed_by_flag = [signing.CONFIRM_NEWEST] if args.newest else []
    signing.check_may_sign(stored, confirmed_by_flag)
    check_outside(Path(args.out), TURN)
    decision = _chosen_decision(args, stored)._replace(comment=args.comment, name=args.name, email=args.email)

    def sign(confirmed: list[str]) -> StoredGame:
        return signing.sign(stored, decision, confirmed_by_flag + confirmed)

    try:
        yield _sign_and_write(sign, args.out, args.short)
    except Illegal as illegal:
        raise Illegal(illegal.code, f"{illegal.message} Nothing was signed.") from None


def _chosen_decision(args: Namespace, stored: StoredGame) -> Decision:
    """Returns the decision that the flags of `play` give, or raises a `Refusal` if they do not fit the turn."""
    if args.setup:
        if stored.due != "setup" or args.orders or args.resign:
            raise Refusal("wrong-use", f"--setup is only for Evil's first turn, by itself. {next_step(stored)}")
        return Decision(setup=read_setup(read_input(args.setup)))
    if args.auto:
        return chosen_by(args.skill, stored)
    if args.resign:
        return Decision(resign=True)
    if args.orders and stored.due != "setup":
        return read_decision(read_input(args.orders))
    if stored.due not in ("reply", "closing"):
        raise Refusal("decision-needed", f"This turn needs a decision. {next_step(stored)}")
    return Decision()


def _sign_and_write(sign: _Signer, file_name: str, short: bool = False) -> Result:
    """Signs a turn, writes it to the file, and returns the result that says so."""
    stored, warning = _sign_despite_a_used_layout(sign)
    _write_signed_turn(stored, Path(file_name), short)
    sentences = [
        f"Turn {stored.turns} of game {stored.game.id[:8]} is signed, and saved as {file_name}.",
        "Send it to your opponent.",
    ]
    is_players_first_turn = stored.turns <= 2
    if is_players_first_turn and not stored.profile.settings().backup_offered:
        sentences.append("One backup protects all your games: citadel-pbem backup --out FILE")
    if warning:
        sentences.append(warning)
    return Result(" ".join(sentences), progress(stored.game) | {"file": file_name})


def _sign_despite_a_used_layout(sign: _Signer) -> tuple[StoredGame, str]:
    """Signs a turn, and returns the game and any warning that its layout was used before.

    A script that reuses a set-up must still be able to sign, so that caution is printed and then confirmed.
    """
    try:
        return sign([]), ""
    except Caution as caution:
        if caution.code != signing.LAYOUT_USED:
            raise
        print(f"{caution.message} To hear this without signing, use check-setup.", file=sys.stderr, flush=True)
        return sign([caution.code]), caution.message


def _write_signed_turn(stored: StoredGame, path: Path, short: bool) -> None:
    """Writes the turn that was just signed. If that fails, the refusal says that the turn is safe."""
    try:
        sending.export(stored, path, short=short)
    except Refusal as refusal:
        raise Refusal(
            refusal.code,
            f"{refusal.message} Turn {stored.turns} is signed, and safe in your profile. "
            f"Write it with: citadel-pbem export {stored.game.id[:8]} --out FILE",
        ) from None


def export_game(args: Namespace) -> Iterator[Result]:
    """Writes a game to a file again. It signs nothing."""
    stored = load_game(Profile.open(args.home), args.game)
    sending.export(stored, Path(args.out), checked_address(args.to or ""), args.short)
    message = f"Game {stored.game.id[:8]}, up to turn {stored.turns}, is saved as {args.out}. {standing(stored.game)}"
    yield Result(message, progress(stored.game) | {"file": args.out})
