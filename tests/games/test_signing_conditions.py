"""Each condition on signing, by itself, and what goes into a turn besides the decision."""

import errno

import pytest

from citadel_pbem.chain.seat import Decision
from citadel_pbem.chain.turns import now
from citadel_pbem.errors import Refusal
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import CHEATS, FIND_GREAT, FIND_HUMAN, IN, WAIT
from tests.helpers.doors import (
    answered_by_itself,
    change_settings,
    evil_who_answers,
    fetched,
    game_folder,
    listed,
    new_citadel,
    opened,
    seat,
    setup_file,
    sign_as_seen,
    signed,
    snapshot,
    stored_json,
)
from tests.helpers.game_table import Table
from tests.helpers.other_terms import terms_with
from tests.helpers.plain_citadel import SETUP, played, ready


def refusal(code, words, result):
    assert result.code == code and words in result.message


def refused_in_a_window(seen, *confirmed):
    with pytest.raises(Refusal) as refused:
        sign_as_seen(seen, *confirmed, orders=WAIT)
    return refused.value


def invite(cli, *flags, status=0):
    return signed(cli, "good", "new", "--side", "good", *flags, status=status)


def test_a_watcher_signs_nothing(cli):
    opened(cli, "watcher", played(IN).file())
    refusal("not-your-game", "only watching", signed(cli, "watcher", "play", status=1))


def test_nothing_is_signed_after_the_audit(cli):
    seat(cli, played(IN).play(resign=True), "good")
    refusal("game-over", "is over", signed(cli, "good", "play", status=1))


def test_nothing_is_signed_out_of_turn(cli):
    seat(cli, played(IN), "good")
    refusal("not-your-turn", "signed turn 2", signed(cli, "good", "play", status=1))


def test_nothing_is_signed_in_a_copy_that_lacks_a_signed_turn(cli):
    seat(cli, played(IN, None, WAIT, None))
    (game_folder("evil") / "game.json").write_bytes(played(IN).file())
    refusal("already-signed", "stops at turn 2", signed(cli, "evil", "play", status=1))


def test_nothing_is_signed_after_a_forfeit(cli):
    seat(cli, played(IN, None))
    seen = snapshot("evil")
    opened(cli, "evil", CHEATS["too-many-inside"][3](), status=1)
    refusal("forfeited", "Good has forfeited", refused_in_a_window(seen))


def test_nothing_is_signed_on_a_position_that_has_moved_on(cli):
    seat(cli, ready())
    seen = snapshot("evil")
    opened(cli, "evil", played(IN).file())
    refusal("game-moved-on", "has changed", refused_in_a_window(seen))


def test_a_game_from_another_computer_is_signed_only_once_that_is_confirmed(cli):
    seat(cli, played(IN))
    seen = snapshot("evil")
    (game_folder("evil") / "signed.json").unlink()
    refusal("confirm-newest", "turn 1 is the newest", refused_in_a_window(seen, "gives-citadel-away"))
    before = now()
    turn = signed(cli, "evil", "play", "--comment", "Hello", "--newest").turns[-1].turn
    assert (turn.number, turn.side) == (3, "evil") and before <= turn.time <= now()


def test_a_what_good_could_learn_is_signed_only_once_that_is_confirmed(cli):
    new_citadel(cli, "evil", SETUP)
    game = opened(cli, "evil", Table(1, terms_with(evil_points=90), "good").play().file()).game
    accept = ["play", game, "--setup", setup_file(SETUP)]
    refusal("gives-citadel-away", "much like it", signed(cli, "evil", *accept, status=2))
    assert len(signed(cli, "evil", *accept, "--sign-anyway").turns) == 2
    assert len(new_citadel(cli, "evil", SETUP, "--sign-anyway").turns) == 1
    # A broken rule comes first, since confirming would not help.
    refusal("over-budget", "is 89", new_citadel(cli, "evil", SETUP, terms=terms_with(evil_points=89), status=1))


def test_an_invitation_keeps_its_address_and_has_a_fresh_salt(cli):
    first, second = invite(cli, "--name", "G", "--to", "evil@example.org"), invite(cli)
    state = stored_json("good/games", first.id, "state.json")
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
    change_settings("good", email="kept@example.org")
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


@pytest.mark.parametrize("doubt", ["", "off", "a choice", "no address", "another computer", "a fork"])
def test_any_one_doubt_stops_an_automatic_reply(cli, doubt):
    evil_who_answers(cli, ready())
    fetched("evil", played(FIND_GREAT if doubt == "a choice" else IN).file())
    if doubt == "off":
        cli("evil", "game", "--auto-reply", "off")
    if doubt == "no address":
        cli("evil", "game", "--to", "")
    if doubt == "another computer":
        (game_folder("evil") / "signed.json").unlink()
    if doubt == "a fork":
        opened(cli, "evil", played(FIND_HUMAN).file(), status=5)
    assert (answered_by_itself("evil") is None, listed(cli, "evil").turns) == ((True, 2) if doubt else (False, 3))


def test_an_automatic_reply_has_the_time_of_the_turn_that_it_answers(cli):
    table = played(IN, None)
    evil_who_answers(cli, table)
    table.game.add(table.seat().next_turn(Decision(orders=WAIT), "2031-05-06T07:08:09Z", b""))
    fetched("evil", table.file())
    assert answered_by_itself("evil").turns[4].turn.time == "2031-05-06T07:08:09Z"


def test_a_signed_invitation_stands_when_what_follows_cannot_be_saved(cli):
    invite(cli, "--name", "Good")  # This makes the secret, and leaves the name still to be remembered.
    with unwritable("settings.json", errno.ENOSPC), unwritable("game.json", errno.ENOSPC):
        game = invite(cli, "--name", "Kim")
    assert game.players["good"].name == "Kim" and game.id in [it["game"] for it in cli("good", "games").games]
