"""Every command but `verify`. Each result that one yields is printed before it goes on."""

import getpass
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import SystemRandom
from typing import Any

from .. import bots
from ..chain.game import Game
from ..chain.keys import fingerprint
from ..chain.seat import Decision, Due
from ..chain.verdict import Verdict, last_good, progress, standing
from ..errors import Illegal, Refusal
from ..games import sending, signing
from ..games.briefing import Receipt, briefing, most_important, what_good_could_learn
from ..games.disputes import play_on, switch_version
from ..games.game import Step, StoredGame, load, mark_seen, put_away, reloaded, set_address, set_auto_reply
from ..games.listing import summaries, summary_named
from ..games.notices import all_notices, dismiss_all, notices_of
from ..games.practice import chosen_by, play_demo
from ..games.receiving import take_in
from ..games.saving import TURN, back_up, check_outside, export_board
from ..mail.account import Account, make_account, save_account, stored_account, stored_password
from ..mail.address import checked_address
from ..maps import maps_notice
from ..picture.scene import board_text, scene_of_view
from ..profile.backup import WHAT_A_BACKUP_DOES, restore
from ..profile.disk import make_folder
from ..profile.profile import Profile
from ..profile.state import AFTER_A_RESTORE
from ..rules.position import View
from ..rules.setup import check_setup
from ..rules.terms import PRESETS, TERMS, Terms
from ..rules.units import Unit
from ..rules.words import listed, quoted
from ..story.narration import as_text, tell
from ..typed import read_decision, read_setup
from .verifying import Exit, Result, judge_file, read_input, verdict_result

_PASSPHRASE_VARIABLE = "CITADEL_PBEM_PASSPHRASE"
_PASSWORD_VARIABLE = "CITADEL_PBEM_MAIL_PASSWORD"
_NOTHING_TO_DECIDE = "There is nothing to decide, so play --out FILE is all it takes."
_NEXT_STEP: dict[Due, str] = {
    "setup": "Give your set-up with play --setup FILE, or let play --auto make one.",
    "roster": "Give your heroes and first orders with play --orders FILE, or use play --auto.",
    "orders": "Give your orders with play --orders FILE, or use play --auto or play --resign.",
    "reply": _NOTHING_TO_DECIDE,
    "closing": _NOTHING_TO_DECIDE,
}


# The window


def open_window(args: Namespace) -> Iterator[Result]:
    arrived: bytes | Refusal | None
    try:
        arrived = read_input(args.file) if args.file else None
    except Refusal as unreadable:
        arrived = unreadable  # With no console, only the window can say so.
    try:
        _run_window(args.home, arrived)
    except Refusal as refusal:
        if refusal.code != "no-window":
            raise
        message = f"The window cannot open. {refusal.message} These commands work without it:\n{args.commands}"
        raise Refusal(refusal.code, message) from None
    if args.json:
        yield Result("The window is closed.", {})


def demo(args: Namespace) -> Iterator[Result]:
    folder = Path(args.out)
    make_folder(folder)
    game_file = folder / "demo-game.json"
    picture_file = folder / "demo-board.png"
    verdict = play_demo(game_file)
    view = verdict.game.public_view()
    export_board(picture_file, verdict.game)
    yield Result(
        f"{as_text(tell(view))}\n\n{verdict.message}\nThe game is in {game_file}, and its picture in {picture_file}.",
        verdict.report() | {"file": str(game_file), "picture": str(picture_file)},
    )
    try:
        if not args.json:
            _run_window(args.home, verdict)
    except Refusal as refusal:
        yield Result(f"The window stays shut. {refusal.message}", {})


def _run_window(home: str | None, arrived: bytes | Refusal | Verdict | None) -> None:
    try:
        from ..window.app import run_window
    except ImportError as error:
        if "tk" not in f"{error.name} {error}".lower():
            raise
        raise Refusal("no-window", "This Python has no Tk. On Debian or Ubuntu, install python3-tk.") from None
    run_window(home, arrived)


# Looking


def show(args: Namespace) -> Iterator[Result]:
    verdict = judge_file(args.file, args.home)
    verified = verdict_result(verdict)
    game = last_good(verdict)
    if not game.turns:
        yield verified
        return
    if args.turn is not None:
        if not 1 <= args.turn <= len(game.turns):
            raise Refusal("no-such-turn", f"Choose a turn from 1 to {len(game.turns)}.")
        game = Game(game.turns[: args.turn])
    view = game.public_view()

    if verdict.kind == "valid":
        closing = f"After turn {len(game.turns)}: {standing(game)}"
        keys = {"message": closing}
    else:
        closing = f"This shows the game up to turn {len(game.turns)}. {verified.text}"
        keys = verified.keys
    if args.png:
        shows_fault = verdict.kind == "illegal" and args.turn is None
        export_board(Path(args.png), game, verdict if shows_fault else None)
        body = f"The picture is in {args.png}."
    else:
        body = as_text(tell(view, rolls=args.rolls))
        if view.position:
            body = _paragraphs(board_text(scene_of_view(view)), maps_notice(view.position.layout.levels), body)
    yield Result(f"{body}\n\n{closing}", keys | _board_keys(view), verified.status)


def open_turn(args: Namespace) -> Iterator[Result]:
    data = read_input(args.file)
    receipts = take_in(Profile.open(args.home), data)
    if args.switch:
        receipts = [switch_version(receipt) if receipt.relation == "fork" else receipt for receipt in receipts]
    texts = []
    for receipt in receipts:
        how_to_switch = "To switch, open it again with --switch." if receipt.offers_switch else ""
        texts += [receipt.message, how_to_switch, _news_and_next_step(receipt)]
    main = most_important(receipts)
    status = Exit.FORK if main.relation == "fork" else verdict_result(main.verdict).status
    yield Result(_paragraphs(*texts), main.report(), status)
    if main.stored and main.briefing:
        mark_seen(main.stored)


def show_board(args: Namespace) -> Iterator[Result]:
    stored = _load_game(args.home, args.game)
    view = stored.view
    news = briefing(stored, args.rolls).text()
    notices = notices_of(stored)
    closing = f"Turn {stored.turns}. {stored.standing()} {_next_step(stored)}".strip()
    board = board_text(scene_of_view(view)) if view.position else ""
    keys = {"message": closing, "briefing": news, "notices": [notice.report() for notice in notices]}
    text = _paragraphs(board, news, "\n".join(notice.message for notice in notices), closing)
    yield Result(text, keys | _board_keys(view))
    mark_seen(stored)


def list_games(args: Namespace) -> Iterator[Result]:
    profile = Profile.open(args.home)
    if args.dismiss:
        dismiss_all(profile)
    games = summaries(profile)
    notices = all_notices(profile, games)
    lines = []
    for game in games:
        status = f"{game.words()} (put away)" if game.put_away else game.words()
        lines.append(f"{game.game[:8]}  turn {game.turns:<4} {(game.side or '').title():<5}{status:<34}{game.title}")
    listing = "\n".join(lines) or "There are no games yet. Open a turn, or start one with the new command."
    documented = ("game", "side", "opponent", "turns", "to_move", "winner", "status", "put_away")
    keys = {
        "message": f"Games in this profile: {len(games)}.",
        "games": [{key: getattr(game, key) for key in documented} for game in games],
        "notices": [notice.report() for notice in notices],
    }
    yield Result(_paragraphs(listing, "\n".join(notice.message for notice in notices)), keys)


def change_game(args: Namespace) -> Iterator[Result]:
    profile = Profile.open(args.home)
    game_id = _find_game_id(profile, args.game)
    waiver = ""
    only_puts_away = args.put_away and args.to is None and not args.auto_reply and not args.play_on
    if not only_puts_away:  # That alone needs no loading, and so works for a damaged game too.
        stored = load(profile, game_id)
        if args.to is not None:
            set_address(stored, args.to)
        if args.auto_reply:
            set_auto_reply(stored, args.auto_reply == "on")
        if args.play_on and stored.illegal_turn:
            receipt = play_on(stored)
            waiver = _paragraphs(receipt.message, _news_and_next_step(receipt))
    if args.put_away:
        put_away(profile, game_id, args.put_away == "on")
    game = summary_named(profile, game_id)
    assert game
    settings = (
        f"Game {game_id[:8]}: your opponent's address is {game.address or 'not known'}, "
        f"and answering by itself is {'on' if game.auto_reply else 'off'}."
    )
    keys = {"game": game_id, "address": game.address, "auto_reply": game.auto_reply, "put_away": game.put_away}
    yield Result(_paragraphs(waiver, settings), keys)


# Playing


def start_game(args: Namespace) -> Iterator[Result]:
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
    yield _write_signed_turn(signing.start(profile, args.side, decision, args.to or "", _confirmed(args)), args.out)


def check_setup_file(args: Namespace) -> Iterator[Result]:
    setup = read_setup(read_input(args.file))
    check_setup(setup, _load_game(args.home, args.game).game.terms if args.game else _chosen_terms(args))
    warnings = what_good_could_learn(Profile.open(args.home), setup)
    yield Result(" ".join(["This set-up keeps every rule. Nothing was signed.", *warnings]), {"warnings": warnings})


def play_turn(args: Namespace) -> Iterator[Result]:
    stored = _load_game(args.home, args.game)
    confirmed = [*_confirmed(args), signing.CONFIRM_NEWEST] if args.newest else _confirmed(args)
    signing.check_may_sign(stored, confirmed)
    check_outside(Path(args.out), TURN)
    if args.setup:
        if stored.due != "setup" or args.orders or args.resign:
            raise Refusal("wrong-use", f"--setup is only for Evil's first turn, by itself. {_next_step(stored)}")
        decision = Decision(setup=read_setup(read_input(args.setup)))
    elif args.auto:
        decision = chosen_by(args.skill, stored)
    elif args.orders and stored.due != "setup":
        decision = read_decision(read_input(args.orders))
    elif args.resign or stored.due in ("reply", "closing"):
        decision = Decision(resign=args.resign)
    else:
        raise Refusal("decision-needed", f"This turn needs a decision. {_next_step(stored)}")
    decision = decision._replace(comment=args.comment, name=args.name, email=args.email)
    try:
        stored = signing.sign(stored, decision, confirmed)
    except Illegal as illegal:
        raise Illegal(illegal.code, f"{illegal.message} Nothing was signed.") from None
    yield _write_signed_turn(stored, args.out, args.short)


def export_game(args: Namespace) -> Iterator[Result]:
    stored = _load_game(args.home, args.game)
    sending.export(stored, Path(args.out), checked_address(args.to or ""), args.short)
    with suppress(Refusal):  # A read-only profile can still export.
        sending.mark_caught_up(stored)
    message = f"Game {stored.game.id[:8]}, up to turn {stored.turns}, is saved as {args.out}. {standing(stored.game)}"
    yield Result(message, progress(stored.game) | {"file": args.out})


def _chosen_terms(args: Namespace) -> Terms:
    changes = {}
    for pair in args.terms:
        name, _, value = pair.partition("=")
        if name not in TERMS or not value.isdecimal() or len(value) > 6:
            raise Refusal("wrong-use", f"{quoted(pair)} is not KEY=NUMBER. The keys are {', '.join(TERMS)}.")
        changes[name] = value
    return signing.typed_terms(PRESETS[args.preset.title()].terms, changes)


def _confirmed(args: Namespace) -> list[str]:
    """Without `--setup` the builder makes a fresh citadel, which gives nothing away."""
    return [signing.GIVES_CITADEL_AWAY] if args.sign_anyway or not args.setup else []


def _write_signed_turn(stored: StoredGame, file_name: str, short: bool = False) -> Result:
    game_id = stored.game.id[:8]
    try:
        sending.export(stored, Path(file_name), short=short)
    except Refusal as refusal:
        raise Refusal(
            refusal.code,
            f"{refusal.message} Turn {stored.turns} is signed, and safe in your profile. "
            f"Write it with: citadel-pbem export {game_id} --out FILE",
        ) from None
    message = f"Turn {stored.turns} of game {game_id} is signed, and saved as {file_name}. Send it to your opponent."
    with suppress(Refusal):  # The turn is signed and written, whatever happens here.
        sending.mark_caught_up(stored)
        if stored.turns <= 2 and not stored.profile.settings().backup_offered:
            message += " One backup protects all your games: citadel-pbem backup --out FILE"
    return Result(message, progress(stored.game) | {"file": file_name})


# Backups and mail


def back_up_secret(args: Namespace) -> Iterator[Result]:
    back_up(Profile.open(args.home), Path(args.out), _ask_for("passphrase", _PASSPHRASE_VARIABLE, twice=True))
    message = f"The backup is saved as {args.out}. Keep it away from this computer. {WHAT_A_BACKUP_DOES}"
    yield Result(message, {"file": args.out})


def restore_secret(args: Namespace) -> Iterator[Result]:
    backup = read_input(args.file)
    secret = restore(Profile.open(args.home), backup, _ask_for("passphrase", _PASSPHRASE_VARIABLE))
    message = f"Your secret is restored, with the fingerprint {fingerprint(secret.key)}. {AFTER_A_RESTORE}"
    yield Result(message, {"fingerprint": fingerprint(secret.key)})


def manage_account(args: Namespace) -> Iterator[Result]:
    """An account that fails its test is not saved."""
    from ..mail.servers import try_account

    profile = Profile.open(args.home)
    if args.remove:
        save_account(profile, None, "")
        yield Result("The mail account is removed from this profile.", {"address": None})
        return

    certificates = os.path.abspath(args.certificates) if args.certificates else ""
    old = None if args.address else _required_account(profile)
    if old:
        servers = (args.smtp or str(old.smtp), args.imap or str(old.imap))
        account = make_account(old.address, *servers, args.user or old.user, certificates or old.certificates)
    else:
        account = make_account(args.address, args.smtp, args.imap, args.user, certificates)
    keeps_password = old and account.password_name == old.password_name
    new_password = "" if keeps_password else _ask_for("mail password", _PASSWORD_VARIABLE)

    sentences = [f"The mail account is {account.address}, with SMTP at {account.smtp} and IMAP at {account.imap}."]
    if account.user:
        sentences.append(f"It signs in as {account.user}.")
    if args.test:
        try_account(account, new_password or _password_of(account))
        sentences.append("Both servers accept it.")
    if account != old:
        if not save_account(profile, account, new_password):
            sentences.append(f"No key store is open, so `mail` asks for the password, or reads {_PASSWORD_VARIABLE}.")
        elif new_password:
            sentences.append("The password is in the system's key store.")
    yield Result(" ".join(sentences), {"address": account.address})


def fetch_and_send(args: Namespace) -> Iterator[Result]:
    from ..games.mailbox import about_game, mail_round

    profile = Profile.open(args.home)
    account = _required_account(profile)
    outcome = mail_round(profile, account, _password_of(account), lambda _progress: None)
    notices = all_notices(profile, summaries(profile))
    keys = {
        "received": [receipt.report() for receipt in outcome.received],
        "answered": outcome.answered,
        "sent": outcome.sent,
        "problems": [{"code": it.code, "message": about_game(game, it.message)} for game, it in outcome.problems],
        "notices": [notice.report() for notice in notices],
    }
    text = "\n".join(outcome.lines(notices))
    for receipt in outcome.received:
        if receipt.stored and receipt.briefing:
            text += f"\n\nGame {receipt.stored.game.id[:8]}\n{_news_and_next_step(receipt)}"
    yield Result(text, keys, Exit.TROUBLE if outcome.problems else Exit.DONE)


def _required_account(profile: Profile) -> Account:
    if account := stored_account(profile):
        return account
    raise Refusal("no-account", "No mail account is set up. Add one with: citadel-pbem account --address ADDRESS")


def _password_of(account: Account) -> str:
    try:
        if password := os.environ.get(_PASSWORD_VARIABLE) or stored_password(account):
            return password
    except Refusal:
        if not (sys.stdin and sys.stdin.isatty()):
            raise
    return _ask_for("mail password", _PASSWORD_VARIABLE)


def _ask_for(what: str, variable: str, twice: bool = False) -> str:
    if variable in os.environ:
        return os.environ[variable]
    if sys.stdin and sys.stdin.isatty():
        with suppress(EOFError):
            answer = getpass.getpass(f"{what.capitalize()}: ")
            if twice and getpass.getpass("Once more: ") != answer:
                raise Refusal("passphrases-differ", "The two passphrases differ, so nothing was written. Try again.")
            return answer
    raise Refusal("no-passphrase", f"This needs your {what}. Run it in a terminal, or set {variable}.")


# What several commands share


def _load_game(home: str | None, id_start: str | None) -> StoredGame:
    profile = Profile.open(home)
    return load(profile, _find_game_id(profile, id_start))


def _find_game_id(profile: Profile, id_start: str | None) -> str:
    if id_start:
        ids = [it for it in profile.game_ids() if it.startswith(id_start.lower()) and profile.folder(it).exists()]
    else:  # These are the games that a player who names none most likely means.
        games = summaries(profile)
        unfinished = [game for game in games if not game.over and not game.put_away]
        being_played = [game for game in unfinished if game.status is not Step.WATCH]
        unsent = [game for game in games if game.status is Step.SEND]
        ids = [game.game for game in being_played or unfinished or unsent or games]
    if len(ids) == 1:
        return ids[0]
    if ids:
        raise Refusal("which-game", f"Say which game you mean: {listed(game_id[:8] for game_id in ids)}.")
    if id_start:
        raise Refusal("no-such-game", f"No game here starts with {quoted(id_start)}. The games command lists them.")
    raise Refusal("no-such-game", "This profile has no game yet. Open a turn, or start one with the new command.")


def _next_step(stored: StoredGame) -> str:
    if stored.offered_turn:
        return "To play on, use game --play-on."
    if stored.must_send_again:
        return f"Turn {stored.turns} needs sending again. The export command writes it."
    if stored.in_outbox:
        return f"Turn {stored.turns} is not known to be sent. The export command writes it again."
    if stored.due == "orders" and stored.side == "evil" and stored.game.terms.wakes:
        return _NEXT_STEP["orders"] + ' Orders may hold "wake": [SQUARE], and {} is a pass.'
    return _NEXT_STEP[stored.due] if stored.due else ""


def _news_and_next_step(receipt: Receipt) -> str:
    if not (receipt.briefing and receipt.stored):
        return ""
    return _paragraphs(receipt.briefing.text(), _next_step(reloaded(receipt.stored)))  # It may be answered by now.


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def _board_keys(view: View) -> dict[str, Any]:
    def unit_keys(unit: Unit) -> dict[str, Any]:
        return {
            "id": unit.id,
            "square": unit.square or None,
            "wounds_left": unit.wounds_left,
            "strength": unit.strength,
        }

    position = view.position
    if position is None:
        return {"heroes": [], "minions": [], "unopened": [], "talisman": None, "rolls": []}
    return {
        "heroes": [unit_keys(hero) for hero in position.heroes.values()],
        "minions": [unit_keys(minion) for minion in position.minions.values()],
        "unopened": [square for square in position.layout.markers if square in position.found.unopened],
        "talisman": position.carrier or position.dropped_at or None,
        "rolls": view.rolls,
    }
