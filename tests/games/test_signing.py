"""Each condition on signing, by itself, and what goes into a turn besides the decision."""

import errno
import shutil
from pathlib import Path
from random import Random

import pytest

from citadel_pbem import bots
from citadel_pbem.chain.turns import now
from citadel_pbem.editors.setup import move, remove, swap_levels
from citadel_pbem.rules.terms import PRESETS
from tests.helpers import doors
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import FIND_HUMAN, HOME, IN, TAKE, WAIT
from tests.helpers.doors import answered_by_itself, evil_who_answers, fetched, listed, new_citadel, opened, seat, signed
from tests.helpers.game_table import Table
from tests.helpers.mail_games import EVIL, at_turn
from tests.helpers.other_terms import QUICK_TERMS, terms_with
from tests.helpers.plain_citadel import SETUP, SHUT_IN, orders, played, ready


def refusal(code, words, result):
    assert result.code == code and words in result.message


def invite(cli, *flags, status=0):
    return signed(cli, "good", "new", "--side", "good", *flags, status=status)


def refused_in_a_window(seen, *confirmed, **decision):
    return doors.refusal_of(doors.sign_as_seen, seen, *confirmed, **decision)


@pytest.mark.parametrize(
    ("side", "table", "code", "words"),
    [
        ("good", played(IN).play(resign=True), "game-over", "is over"),
        ("good", played(IN), "not-your-turn", "signed turn 2"),
        ("good", ready(), "unexpected-resign", "before Good's first move"),
        ("evil", played(TAKE, None, HOME), "game-decided", "decided already"),
    ],
)
def test_nothing_is_signed_when_it_is_not_due_and_only_a_command_advises_a_command(cli, side, table, code, words):
    seat(cli, table, side)
    in_a_window = refused_in_a_window(doors.snapshot(side), resign=True)
    by_command = signed(cli, side, "play", "--resign", status=1)
    refusal(code, words, in_a_window)
    refusal(code, words, by_command)
    assert "export" not in in_a_window.message and ("export" in by_command.message) == (code == "not-your-turn")


def test_a_watcher_signs_nothing(cli):
    opened(cli, "watcher", played(IN).file())
    refusal("not-your-game", "only watching", signed(cli, "watcher", "play", status=1))


def test_nothing_is_signed_in_a_copy_that_lacks_a_signed_turn(cli):
    seat(cli, at_turn(5))
    (doors.game_folder("evil") / "game.json").write_bytes(played(IN).file())
    refusal("already-signed", "stops at turn 2", signed(cli, "evil", "play", status=1))


def test_a_window_signs_nothing_on_a_position_that_has_moved_on(cli):
    seat(cli, ready())
    seen = doors.snapshot("evil")
    opened(cli, "evil", played(IN).file())
    refusal("game-moved-on", "has changed", refused_in_a_window(seen, orders=WAIT))
    doors.sign_as_seen(doors.snapshot("evil"))
    opened(cli, "evil", at_turn(3).forged({}, orders=orders("H4 H5 H6")), status=1)
    refusal("forfeited", "Good has forfeited", refused_in_a_window(seen, orders=WAIT))


def test_a_game_from_another_computer_is_signed_only_once_that_is_confirmed(cli):
    seat(cli, played(IN))
    seen = doors.snapshot("evil")
    (doors.game_folder("evil") / "signed.json").unlink()
    refusal("confirm-newest", "turn 1 is the newest", refused_in_a_window(seen, "gives-citadel-away"))
    before = now()
    turn = signed(cli, "evil", "play", "--comment", "Hello", "--newest").turns[-1].turn
    assert (turn.number, turn.side) == (3, "evil") and before <= turn.time <= now()


# What a set-up gives away


def test_reordering_the_levels_hides_no_layout(cli):
    setup = bots.make_setup("strong", QUICK_TERMS, Random(0))
    new_citadel(cli, "evil", setup, terms=QUICK_TERMS)
    for level in (1, 2, 3):
        setup = swap_levels(setup, level, level + 3)
    refusal("gives-citadel-away", "much like it", new_citadel(cli, "evil", setup, terms=QUICK_TERMS, status=2))


def test_a_near_copy_of_a_layout_is_caught_before_signing(cli):
    new_citadel(cli, "evil", SETUP)
    near = swap_levels(move(remove(SETUP, "1E1"), "1C1", "1D4"), 1, 4)
    refusal("gives-citadel-away", "much like it", new_citadel(cli, "evil", near, status=2))
    check = ["check-setup", doors.setup_file(near)]
    assert "much like it" in cli("evil", *check).warnings[0]
    assert cli("evil", *check, "--terms", "evil_points=10", status=1).code == "over-budget"
    # A broken rule comes first, since confirming would not help.
    refusal("over-budget", "is 89", new_citadel(cli, "evil", SETUP, terms=terms_with(evil_points=89), status=1))


@pytest.mark.parametrize("accepts", [False, True], ids=["inviting", "accepting"])
@pytest.mark.parametrize(("setup", "words"), [(SETUP, "much like it"), (SHUT_IN, "The Talisman stands out")])
def test_a_set_up_that_gives_the_citadel_away_needs_sign_anyway(cli, accepts, setup, words):
    if setup is SETUP:
        new_citadel(cli, "evil", SETUP)
    invitation = opened(cli, "evil", Table(first="good").play().file()).game
    before = cli("evil", "games").games
    command = ["play", invitation] if accepts else ["new", "--side", "evil", "--name", "E"]
    line = [*command, "--setup", doors.setup_file(setup), "--out", "t.json"]
    result = cli("evil", *line, status=2)
    assert result.code == "gives-citadel-away" and words in result.message and "--sign-anyway" in result.message
    assert cli("evil", "games").games == before and not Path("t.json").exists()
    assert cli("evil", *line, "--sign-anyway").to_move == "good"


@pytest.mark.slow
@pytest.mark.parametrize("skill", ["easy", "strong"])
def test_the_programs_own_citadels_never_stand_out(skill):
    for seed in range(150):
        assert bots.talisman_stands_out(bots.make_setup(skill, PRESETS["Classic"].terms, Random(seed))) == ""


@pytest.mark.slow
def test_fresh_citadels_are_not_taken_for_copies(cli):
    for seed in range(6):
        setup = bots.make_setup("strong", QUICK_TERMS, Random(seed))
        assert cli("evil", "check-setup", doors.setup_file(setup), "--terms", "evil_points=450").warnings == []
        new_citadel(cli, "evil", setup, terms=QUICK_TERMS)


# Names, addresses and comments


def test_an_invitation_keeps_its_address_and_has_a_fresh_salt(cli):
    first, second = invite(cli, "--name", "G", "--to", "evil@example.org"), invite(cli)
    state = doors.stored_json("good/games", first.id, "state.json")
    assert (state["address"], state["seen"]) == ("evil@example.org", 1) and state["arrived_at"]
    assert cli("good", "game", second.id).address == ""
    assert first.players["good"].salt != second.players["good"].salt
    refusal("bad-address", "address", invite(cli, "--to", "nobody", status=2))


def test_the_first_name_and_address_given_are_remembered(cli):
    opened(cli, "good", ready().file())
    assert signed(cli, "good", "play", "--auto").players["good"].name == "Good"
    refusal("wrong-use", "Add --name", invite(cli, status=2))
    invite(cli, "--name", " Kim\u202e ", "--email", "kim@example.org")
    assert invite(cli, "--name", "Other", "--email", "other@example.org").players["good"].email == "other@example.org"
    player = invite(cli).players["good"]
    assert (player.name, player.email) == ("Kim", "kim@example.org")


def test_a_name_given_on_accepting_is_remembered_beside_an_address_on_record(cli):
    doors.change_settings("good", email="kept@example.org")
    opened(cli, "good", ready().file())
    signed(cli, "good", "play", "--auto", "--name", "Kim", "--email", "new@example.org")
    player = invite(cli).players["good"]
    assert (player.name, player.email) == ("Kim", "kept@example.org")


def test_a_name_has_1_to_60_characters(cli):
    for name in ("K", "x" * 60, " שלום "):
        assert invite(cli, "--name", name).players["good"].name == name.strip()
    for name in (" \u200b", "x" * 61):
        refusal("bad-name", "1 to 60", invite(cli, "--name", name, status=2))


def test_a_comment_is_tidied_into_what_a_turn_may_hold(cli):
    untidy = " a\tb\r\nc\x07\x7f\x9f~\xa0d \ud83d\ude00\ud83d\n"
    for typed, comment in ((untidy, "a  b\nc~\xa0d 😀\ufffd"), ("x" * 2000, "x" * 2000)):
        assert invite(cli, "--name", "G", "--comment", typed).turns[0].turn.comment == comment
    refusal("long-comment", "2001 characters", invite(cli, "--comment", "x" * 2001, status=2))


def test_an_address_that_comes_too_late_to_be_signed_is_refused(cli):
    seat(cli, played(IN, table=Table().play(setup=SETUP, email=EVIL)))
    refusal("address-is-signed", "game --to", signed(cli, "evil", "play", "--email", "new@example.org", status=2))
    assert len(signed(cli, "evil", "play", "--email", EVIL.title()).turns) == 3


def test_a_new_game_is_classic_unless_it_is_hunt(cli):
    assert signed(cli, "good", "new", "--side", "good", "--name", "G").terms == PRESETS["Classic"].terms
    refusal = cli("good", "new", "--side", "good", "--preset", "standard", "--out", "t.json", status=2)
    assert "classic" in refusal.message and "hunt" in refusal.message


def test_a_signed_invitation_stands_when_what_follows_cannot_be_saved(cli):
    invite(cli, "--name", "Good")  # This makes the secret, and leaves the name still to be remembered.
    with unwritable("settings.json", errno.ENOSPC), unwritable("game.json", errno.ENOSPC):
        game = invite(cli, "--name", "Kim")
    assert game.players["good"].name == "Kim" and game.id in [it["game"] for it in cli("good", "games").games]


# Automatic replies

DOUBTS = {
    "off": lambda cli: cli("evil", "game", "--auto-reply", "off"),
    "no address": lambda cli: cli("evil", "game", "--to", ""),
    "another computer": lambda _: (doors.game_folder("evil") / "signed.json").unlink(),
    "a fork": lambda cli: opened(cli, "evil", played(FIND_HUMAN).file(), status=5),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_any_one_doubt_stops_an_automatic_reply(cli, doubt):
    evil_who_answers(cli, ready())
    fetched("evil", played(IN).file())
    DOUBTS[doubt](cli)
    assert answered_by_itself("evil") is None and listed(cli, "evil").turns == 2


def test_a_fork_of_an_earlier_turn_stops_no_automatic_reply(cli):
    evil_who_answers(cli, at_turn(3))
    DOUBTS["a fork"](cli)
    fetched("evil", at_turn(4).file())
    assert len(answered_by_itself("evil").turns) == 5


def test_only_a_fetched_turn_is_answered_automatically(cli):
    evil_who_answers(cli, ready())
    opened(cli, "evil", played(IN).file())
    fetched("evil", played(IN).file())  # Fetching it afterwards changes nothing.
    assert answered_by_itself("evil") is None


def test_with_waking_only_the_closing_turn_is_answered_automatically(cli):
    table = ready(wakes=1)
    evil_who_answers(cli, table)
    fetched("evil", played(TAKE, table=table).file())
    assert answered_by_itself("evil") is None
    assert cli("evil", "play", "--out", "t.json", status=2).code == "decision-needed"
    Path("pass.json").write_text("{}")
    table.game = signed(cli, "evil", "play", "--orders", "pass.json")
    fetched("evil", table.play(orders=HOME).file())
    assert answered_by_itself("evil").audit


@pytest.mark.parametrize("flags", [[], ["--orders", "wait.json", "--comment", " "]], ids=["nothing", "blanks"])
def test_an_empty_reply_has_the_time_of_its_turn_and_so_the_same_bytes_after_a_rollback(cli, flags):
    Path("wait.json").write_text("{}")
    evil_who_answers(cli, at_turn(3))
    shutil.copytree("evil", "yesterday")
    turn_4 = at_turn(3).forged({"orders": WAIT}, time="2031-05-06T07:08:09Z")
    opened(cli, "evil", turn_4)
    fetched("yesterday", turn_4)
    turns = answered_by_itself("yesterday").turns
    assert turns == signed(cli, "evil", "play", *flags).turns and turns[4].turn.time == "2031-05-06T07:08:09Z"
