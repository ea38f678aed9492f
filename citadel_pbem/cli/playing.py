"""The commands that work on a profile's games."""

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
from ..picture.scene import scene_of_view
from ..picture.text import board_text
from ..play import changes, sending, signing
from ..play.briefing import briefing
from ..play.cautions import layout_used_before
from ..play.forfeits import play_on
from ..play.inviting import typed_terms
from ..play.listing import notices_of, summaries, summary_named
from ..play.noticeboard import all_notices, dismiss_all
from ..play.practice import chosen_by
from ..play.receipt import most_telling
from ..play.receiving import take_in_and_play_on
from ..play.stored_game import StoredGame, load
from ..profile.home import Profile
from ..profile.saving import check_outside
from ..rules.setup import check_setup
from ..rules.terms import TERMS, Terms
from ..rules.words import listed, quoted
from .arguments import PRESET_FLAGS
from .output import STATUS, Result, board_keys, read_input
from .telling import news_and_next_step, next_step, notices_keys, notices_text


def new(args: Namespace) -> Iterator[Result]:
    terms = _terms(args)
    if args.setup and args.side == "good":
        raise Refusal("wrong-use", "Only Evil has a set-up. Leave out --setup, or choose --side evil.")
    profile = Profile.open(args.home)
    if not args.name and not profile.settings().name:
        raise Refusal("wrong-use", "Your opponent needs to know who you are. Add --name NAME.")
    check_outside(Path(args.out))  # before signing, so that a slip in the name costs nothing
    setup = read_setup(read_input(args.setup)) if args.setup else None
    if args.side == "evil" and not setup:
        setup = bots.make_setup("strong", terms, SystemRandom())
    decision = Decision(terms, setup, comment=args.comment, name=args.name, email=args.email)
    yield _signed(lambda confirmed: signing.start(profile, args.side, decision, args.to or "", confirmed), args.out)


def _terms(args: Namespace) -> Terms:
    typed = {}
    for pair in args.terms:
        name, _, typed[name] = pair.partition("=")
        if name not in TERMS or not typed[name].isdecimal() or len(typed[name]) > 6:
            raise Refusal("wrong-use", f"{quoted(pair)} is not KEY=NUMBER. The keys are {', '.join(TERMS)}.")
    return typed_terms(PRESET_FLAGS[args.preset].terms, typed)


def check(args: Namespace) -> Iterator[Result]:
    setup, profile = read_setup(read_input(args.file)), Profile.open(args.home)
    check_setup(setup, _game(profile, args.game).game.terms if args.game else _terms(args))
    warnings = list(filter(None, [layout_used_before(profile, setup), bots.talisman_stands_out(setup)]))
    yield Result(" ".join(["This set-up keeps every rule. Nothing was signed.", *warnings]), {"warnings": warnings})


def open_turn(args: Namespace) -> Iterator[Result]:
    data, profile = read_input(args.file), Profile.open(args.home)
    receipts = take_in_and_play_on(profile, data, switch_at_a_fork=args.switch)
    texts = []
    for receipt in receipts:
        texts.append(receipt.message)
        if receipt.may_switch:
            texts.append("To switch, open it again with --switch.")
        texts.append(news_and_next_step(receipt))
    receipt = most_telling(receipts)
    status = 5 if receipt.relation == "fork" else STATUS[receipt.verdict.kind]
    yield Result("\n\n".join(filter(None, texts)), receipt.report(), status)
    if receipt.stored and receipt.briefing:
        changes.mark_seen(receipt.stored)


def board(args: Namespace) -> Iterator[Result]:
    stored = _game(Profile.open(args.home), args.game)
    view, told = stored.view, briefing(stored, args.rolls).text()
    notices = notices_of(stored)
    closing = f"Turn {stored.turns}. {stored.standing()} {next_step(stored)}".strip()
    parts = [board_text(scene_of_view(view)) if view.position else "", told, notices_text(notices), closing]
    keys = {"message": closing, "briefing": told} | notices_keys(notices) | board_keys(view)
    yield Result("\n\n".join(filter(None, parts)), keys)
    changes.mark_seen(stored)


def play(args: Namespace) -> Iterator[Result]:
    stored, newest = _game(Profile.open(args.home), args.game), [signing.CONFIRM_NEWEST] * args.newest
    signing.check_may_sign(stored, newest)
    check_outside(Path(args.out))
    decision = _decision(args, stored)._replace(comment=args.comment, name=args.name, email=args.email)
    try:
        yield _signed(lambda confirmed: signing.sign(stored, decision, newest + confirmed), args.out, args.short)
    except Illegal as illegal:
        raise Illegal(illegal.code, f"{illegal.message} Nothing was signed.") from None


def _decision(args: Namespace, stored: StoredGame) -> Decision:
    due, step = stored.due, next_step(stored)
    if args.setup:
        if due != "setup" or args.orders or args.resign:
            raise Refusal("wrong-use", f"--setup is only for Evil's first turn, by itself. {step}")
        return Decision(setup=read_setup(read_input(args.setup)))
    if args.auto:
        return chosen_by(args.skill, stored)
    if args.resign:
        return Decision(resign=True)
    if args.orders and due != "setup":
        return read_decision(read_input(args.orders))
    if due not in ("reply", "closing"):
        raise Refusal("decision-needed", f"This turn needs a decision. {step}")
    return Decision()


def _signed(sign: Callable[[list[str]], StoredGame], out: str, short: bool = False) -> Result:
    warning = ""
    try:
        stored = sign([])
    except Caution as caution:
        if caution.code != signing.LAYOUT_USED:
            raise
        # A script that reuses a set-up must still be able to sign.
        warning = caution.message
        print(f"{warning} To hear this without signing, use check-setup.", file=sys.stderr, flush=True)
        stored = sign([caution.code])
    name = stored.game.id[:8]
    try:
        sending.export(stored, Path(out), short=short)
    except Refusal as refusal:
        raise Refusal(
            refusal.code,
            f"{refusal.message} Turn {stored.turns} is signed, and safe in your profile. "
            f"Write it with: citadel-pbem export {name} --out FILE",
        ) from None
    lines = [f"Turn {stored.turns} of game {name} is signed, and saved as {out}. Send it to your opponent."]
    if stored.turns <= 2 and not stored.profile.settings().backup_offered:
        lines.append("One backup protects all your games: citadel-pbem backup --out FILE")
    return Result(" ".join(filter(None, [*lines, warning])), progress(stored.game) | {"file": out})


def export(args: Namespace) -> Iterator[Result]:
    stored = _game(Profile.open(args.home), args.game)
    sending.export(stored, Path(args.out), checked_address(args.to or ""), args.short)
    message = f"Game {stored.game.id[:8]}, up to turn {stored.turns}, is saved as {args.out}. {standing(stored.game)}"
    yield Result(message, progress(stored.game) | {"file": args.out})


def games(args: Namespace) -> Iterator[Result]:
    profile = Profile.open(args.home)
    if args.dismiss:
        dismiss_all(profile)
    found = summaries(profile)
    notices = all_notices(profile, found)
    lines = [
        f"{it.game[:8]}  turn {it.turns:<4} {(it.side or '').title():<5}"
        f"{it.words() + ' (put away)' * it.put_away:<34}{it.title}"
        for it in found
    ]
    keys = ("game", "side", "opponent", "turns", "to_move", "winner", "status", "put_away")
    listing = "\n".join(lines) or "There are no games yet. Open a turn, or start one with the new command."
    yield Result(
        "\n\n".join(filter(None, [listing, notices_text(notices)])),
        {
            "message": f"Games in this profile: {len(found)}.",
            "games": [{key: getattr(it, key) for key in keys} for it in found],
            **notices_keys(notices),
        },
    )


def game(args: Namespace) -> Iterator[Result]:
    profile = Profile.open(args.home)
    game_id = _find_game(profile, args.game)
    needs_the_game = args.to is not None or args.auto_reply or args.play_on or not args.put_away
    waived = _change_game(load(profile, game_id), args) if needs_the_game else []
    if args.put_away:  # Of all these, only this works for a damaged game too.
        changes.put_away(profile, game_id, args.put_away == "on")
    summary = summary_named(profile, game_id)
    assert summary
    settings = (
        f"Game {game_id[:8]}: your opponent's address is {summary.address or 'not known'}, "
        f"and answering by itself is {'on' if summary.auto_reply else 'off'}."
    )
    yield Result(
        "\n\n".join(filter(None, [*waived, settings])),
        {"game": game_id, "address": summary.address, "auto_reply": summary.auto_reply, "put_away": summary.put_away},
    )


def _change_game(stored: StoredGame, args: Namespace) -> list[str]:
    """Returns what there is to tell of a forfeit that was waived."""
    if args.to is not None:
        changes.set_address(stored, args.to)
    if args.auto_reply:
        changes.set_auto_reply(stored, args.auto_reply == "on")
    if args.play_on and stored.illegal_turn:
        receipt = play_on(stored)
        return [receipt.message, news_and_next_step(receipt)]
    return []


def _game(profile: Profile, start: str | None) -> StoredGame:
    return load(profile, _find_game(profile, start))


def _find_game(profile: Profile, start: str | None) -> str:
    """The game with that id or start of one, or else the only one that could be meant."""
    if start:
        matches = [id for id in profile.game_ids() if id.startswith(start.lower()) and profile.folder(id).exists()]
    else:
        games = summaries(profile)
        unfinished = [summary for summary in games if not summary.over and not summary.put_away]
        own = [summary for summary in unfinished if summary.status != "watching"]
        unsent = [summary for summary in games if summary.status == "unsent"]
        matches = [summary.game for summary in own or unfinished or unsent or games]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Refusal("which-game", f"Say which game you mean: {listed(id[:8] for id in matches)}.")
    if start:
        raise Refusal("no-such-game", f"No game here starts with {quoted(start)}. The games command lists them.")
    raise Refusal("no-such-game", "This profile has no game yet. Open a turn, or start one with the new command.")


COMMANDS = {
    "new": new,
    "check-setup": check,
    "open": open_turn,
    "board": board,
    "play": play,
    "export": export,
    "games": games,
    "game": game,
}
