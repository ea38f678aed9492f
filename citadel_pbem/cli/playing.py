"""This module runs the commands that prepare, sign and write turns: `new`, `check-setup`, `play` and `export`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import SystemRandom

from .. import bots
from ..chain.seat import Decision
from ..chain.verdict import progress, standing
from ..errors import Illegal, Refusal
from ..mail.address import checked_address
from ..play import sending, signing
from ..play.cautions import what_good_could_learn
from ..play.changes import mark_caught_up
from ..play.file_kinds import TURN
from ..play.inviting import typed_terms
from ..play.practice import chosen_by
from ..play.stored_game import StoredGame
from ..profile.home import Profile
from ..profile.saving import check_outside
from ..rules.setup import check_setup
from ..rules.terms import TERMS, Terms
from ..rules.words import quoted
from ..typed import read_decision, read_setup
from .flags import PRESET_CHOICES
from .output import Result, read_input
from .reports import next_step
from .which_game import load_game

_MOST_DIGITS_IN_A_TERM = 6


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
    stored = signing.start(profile, args.side, decision, args.to or "", _confirmed_about_setup(args))
    yield _write_signed_turn(stored, args.out)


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
    warnings = what_good_could_learn(profile, setup)
    yield Result(" ".join(["This set-up keeps every rule. Nothing was signed.", *warnings]), {"warnings": warnings})


def play_turn(args: Namespace) -> Iterator[Result]:
    """Signs this player's next turn, and writes it to a file."""
    stored = load_game(Profile.open(args.home), args.game)
    confirmed_by_flag = [signing.CONFIRM_NEWEST] if args.newest else []
    signing.check_may_sign(stored, confirmed_by_flag)
    check_outside(Path(args.out), TURN)
    decision = _chosen_decision(args, stored)._replace(comment=args.comment, name=args.name, email=args.email)
    try:
        stored = signing.sign(stored, decision, confirmed_by_flag + _confirmed_about_setup(args))
    except Illegal as illegal:
        raise Illegal(illegal.code, f"{illegal.message} Nothing was signed.") from None
    yield _write_signed_turn(stored, args.out, args.short)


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


def _confirmed_about_setup(args: Namespace) -> list[str]:
    """Without `--setup` the builder makes a fresh citadel, which gives nothing away."""
    return [signing.GIVES_CITADEL_AWAY] if args.sign_anyway or not args.setup else []


def _write_signed_turn(stored: StoredGame, file_name: str, short: bool = False) -> Result:
    try:
        sending.export(stored, Path(file_name), short=short)
    except Refusal as refusal:
        raise Refusal(
            refusal.code,
            f"{refusal.message} Turn {stored.turns} is signed, and safe in your profile. "
            f"Write it with: citadel-pbem export {stored.game.id[:8]} --out FILE",
        ) from None
    message = (
        f"Turn {stored.turns} of game {stored.game.id[:8]} is signed, and saved as {file_name}. "
        "Send it to your opponent."
    )
    with suppress(Refusal):  # The turn is signed and written, whatever happens here.
        mark_caught_up(stored)
        if stored.turns <= 2 and not stored.profile.settings().backup_offered:
            message += " One backup protects all your games: citadel-pbem backup --out FILE"
    return Result(message, progress(stored.game) | {"file": file_name})


def export_game(args: Namespace) -> Iterator[Result]:
    """Writes a game to a file again. It signs nothing."""
    stored = load_game(Profile.open(args.home), args.game)
    sending.export(stored, Path(args.out), checked_address(args.to or ""), args.short)
    with suppress(Refusal):  # A read-only profile can still export.
        mark_caught_up(stored)
    message = f"Game {stored.game.id[:8]}, up to turn {stored.turns}, is saved as {args.out}. {standing(stored.game)}"
    yield Result(message, progress(stored.game) | {"file": args.out})
