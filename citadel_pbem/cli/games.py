"""This module runs the commands that keep and show a profile's games: `open`, `board`, `games` and `game`."""

from argparse import Namespace
from collections.abc import Iterator

from ..picture.scene import board_text, scene_of_view
from ..play import changes
from ..play.briefing import briefing
from ..play.forfeits import play_on
from ..play.forks import switch_version
from ..play.listing import Summary, notices_of, summaries, summary_named
from ..play.noticeboard import all_notices, dismiss_all
from ..play.receipt import most_important
from ..play.receiving import take_in
from ..play.stored_game import load
from ..profile.home import Profile
from .exit_status import STATUS_BY_VERDICT, ExitStatus
from .output import Result, board_keys, paragraphs, read_input
from .reports import news_and_next_step, next_step, notices_keys, notices_text
from .which_game import find_game_id, load_game

_KEYS_OF_A_GAME = ("game", "side", "opponent", "turns", "to_move", "winner", "status", "put_away")


def open_turn(args: Namespace) -> Iterator[Result]:
    """Takes in a file that has arrived, and tells its news. The news counts as seen once it is printed."""
    data = read_input(args.file)
    profile = Profile.open(args.home)
    receipts = take_in(profile, data)
    if args.switch:
        receipts = [switch_version(receipt) if receipt.relation == "fork" else receipt for receipt in receipts]
    texts = []
    for receipt in receipts:
        texts.append(receipt.message)
        if receipt.offers_switch:
            texts.append("To switch, open it again with --switch.")
        texts.append(news_and_next_step(receipt))
    main_receipt = most_important(receipts)
    status = ExitStatus.FORK if main_receipt.relation == "fork" else STATUS_BY_VERDICT[main_receipt.verdict.kind]
    yield Result(paragraphs(*texts), main_receipt.report(), status)
    if main_receipt.stored and main_receipt.briefing:
        changes.mark_seen(main_receipt.stored)


def show_board(args: Namespace) -> Iterator[Result]:
    """Prints a game as this player may see it. Its news counts as seen once it is printed."""
    stored = load_game(Profile.open(args.home), args.game)
    view = stored.view
    briefing_text = briefing(stored, args.rolls).text()
    notices = notices_of(stored)
    closing = f"Turn {stored.turns}. {stored.standing()} {next_step(stored)}".strip()
    board = board_text(scene_of_view(view)) if view.position else ""
    keys = {"message": closing, "briefing": briefing_text} | notices_keys(notices) | board_keys(view)
    yield Result(paragraphs(board, briefing_text, notices_text(notices), closing), keys)
    changes.mark_seen(stored)


def list_games(args: Namespace) -> Iterator[Result]:
    """Lists the profile's games, and all its notices."""
    profile = Profile.open(args.home)
    if args.dismiss:
        dismiss_all(profile)
    games = summaries(profile)
    notices = all_notices(profile, games)
    if games:
        listing = "\n".join(_summary_line(summary) for summary in games)
    else:
        listing = "There are no games yet. Open a turn, or start one with the new command."
    keys = {
        "message": f"Games in this profile: {len(games)}.",
        "games": [{key: getattr(summary, key) for key in _KEYS_OF_A_GAME} for summary in games],
        **notices_keys(notices),
    }
    yield Result(paragraphs(listing, notices_text(notices)), keys)


def _summary_line(summary: Summary) -> str:
    side = (summary.side or "").title()
    status = summary.words()
    if summary.put_away:
        status += " (put away)"
    return f"{summary.game[:8]}  turn {summary.turns:<4} {side:<5}{status:<34}{summary.title}"


def change_game(args: Namespace) -> Iterator[Result]:
    """Changes what the profile keeps about a game, and prints how that stands now."""
    profile = Profile.open(args.home)
    game_id = find_game_id(profile, args.game)
    waiver = ""
    only_puts_away = args.put_away and args.to is None and not args.auto_reply and not args.play_on
    if not only_puts_away:  # That alone needs no loading, and so works for a damaged game too.
        stored = load(profile, game_id)
        if args.to is not None:
            changes.set_address(stored, args.to)
        if args.auto_reply:
            changes.set_auto_reply(stored, args.auto_reply == "on")
        if args.play_on and stored.illegal_turn:
            receipt = play_on(stored)
            waiver = paragraphs(receipt.message, news_and_next_step(receipt))
    if args.put_away:
        changes.put_away(profile, game_id, args.put_away == "on")
    summary = summary_named(profile, game_id)
    assert summary
    settings = (
        f"Game {game_id[:8]}: your opponent's address is {summary.address or 'not known'}, "
        f"and answering by itself is {'on' if summary.auto_reply else 'off'}."
    )
    keys = {"game": game_id, "address": summary.address, "auto_reply": summary.auto_reply, "put_away": summary.put_away}
    yield Result(paragraphs(waiver, settings), keys)
