"""Answering one turn twice by accident costs nothing. Good plays from a laptop and a desktop."""

import shutil
from pathlib import Path

import pytest

from citadel_pbem import verify
from citadel_pbem.chain.verdict import check
from tests.helpers.defective_files import IN
from tests.helpers.doors import copied, kept_game, listed, opened, setup_file, spoil
from tests.helpers.game_table import seat_profile
from tests.helpers.mail_games import EVIL, GOOD, kinds
from tests.helpers.plain_citadel import SETUP, orders, played, ready

GAME = ready().game.id


@pytest.fixture
def play(cli):
    """Signs a turn with no orders, and returns the name of its short turn."""
    Path("wait.json").write_text("{}")

    def sign(home, name, *flags):
        return cli(home, "play", "--orders", "wait.json", "--comment", name, "--short", "--out", name, *flags).file

    return sign


@pytest.fixture(autouse=True)
def two_answers(cli, play):
    """Turn 4 is a.txt on the laptop and b.txt on the desktop, and Evil has opened the first."""
    table = played(IN, None)
    for home, side in (("evil", "evil"), ("laptop", "good")):
        seat_profile(home, table, side)
        opened(cli, home, table.file())
    shutil.copytree("laptop", "desktop")
    shutil.copytree("evil", "evil before")
    play("laptop", "a.txt")
    play("desktop", "b.txt")
    cli("evil", "open", "a.txt")


def sent_again(cli, home):
    return cli(home, "export", "--short", "--out", "again.txt").file


def comments(home):
    return [signed.turn.comment for signed in kept_game(home).turns[3:]]


def evidence(home):
    return {check(path.read_bytes()).game.turns[3].turn.comment for path in Path(home).rglob("fork-4-*")}


def test_the_receiver_keeps_the_first_and_accuses_nobody(cli):
    second = cli("evil", "open", "b.txt", status=5)
    told = second.message + cli("evil", "board").briefing
    assert second.relation == "fork" and "No harm is done" in told
    assert not any(word in told for word in ("not allowed", "cheat", "ask why", "--switch", "evidence"))
    assert comments("evil") == ["a.txt"] and evidence("evil") == {"a.txt", "b.txt"}


@pytest.mark.parametrize("name", ["5.txt", "5.json", "5.eml"])
def test_the_next_turn_carries_what_the_other_copy_needs_and_the_one_after_is_short_again(cli, play, name):
    cli("evil", "open", "b.txt", status=5)
    play("evil", name)
    assert "signed in two versions" not in cli("laptop", "open", name).message
    taken = cli("desktop", "open", name)
    assert taken.relation == "new" and "has taken that version" in taken.message and "a.txt" in taken.briefing
    assert comments("desktop") == ["a.txt", name] and evidence("desktop") == {"a.txt", "b.txt"}
    cli("evil", "open", play("desktop", "6.txt"))
    assert Path("6.txt").read_text().count("BEGIN") == Path(play("evil", "7.txt")).read_text().count("BEGIN") == 1
    assert verify(Path("7.txt").read_bytes())["code"] == "earlier-turns-missing"


@pytest.mark.parametrize("turns_since", [0, 1, 2])
def test_a_turn_that_has_gone_needs_sending_again_once(cli, play, turns_since):
    play("evil", "5.txt")
    for number in range(turns_since):
        cli("laptop", "open", "5.txt")
        cli("evil", "open", play("laptop", f"good {number}.txt"))
        play("evil", "5.txt")
    copied("evil")
    assert "needs sending again" in cli("evil", "open", "b.txt", status=5).message
    assert listed(cli, "evil").status == "unsent" and "needs sending again" in cli("evil", "board").message
    again = copied("evil")
    cli("evil", "open", "b.txt", status=5)
    assert listed(cli, "evil").status == "handed-over"
    assert opened(cli, "desktop", again).relation == "new" and comments("desktop") == comments("evil")


def test_a_short_turn_that_follows_the_other_version_has_this_one_sent_again(cli, play):
    copied("desktop")  # and lost on the way
    assert cli("desktop", "open", play("evil", "5.txt"), status=3).code == "other-version"
    assert listed(cli, "desktop").status == "unsent"
    cli("evil", "open", sent_again(cli, "desktop"), status=5)
    cli("desktop", "open", sent_again(cli, "evil"))
    assert listed(cli, "desktop").status == "your-move" and cli("desktop", "games").notices == []


def test_the_mail_account_puts_it_right_by_itself(cli, post, play):
    for home, side, to in (("evil", "evil", GOOD), ("desktop", "good", EVIL)):
        cli(home, "account", *post.account_flags(side))
        cli(home, "game", "--to", to)
    play("evil", "5.txt")
    copied("evil")
    assert cli("desktop", "mail").sent == [GAME] and cli("evil", "mail").sent == [GAME]
    result = cli("desktop", "mail")
    assert comments("desktop") == ["a.txt", "5.txt"] and kinds(result) == ["fork"] and "has taken" in result.message
    assert cli("evil", "mail").sent == cli("desktop", "mail").sent == []


def test_an_old_copy_that_learns_of_its_answer_to_one_version_does_not_answer_the_other(cli, play):
    play("evil", "5.txt")
    cli("evil before", "open", "b.txt")
    cli("evil before", "open", "5.txt", status=3)
    assert cli("evil before", "play", "--out", "t.json", status=2).code == "confirm-newest"
    cli("evil", "export", "--out", "whole.json")
    cli("evil before", "open", "whole.json")
    assert cli("evil before", "play", "--newest", "--out", "t.json", status=1).code == "not-your-turn"
    assert comments("evil before") == ["a.txt", "5.txt"]


def test_two_whole_branches_come_together_on_the_longer(cli, play):
    cli("evil before", "open", "b.txt")
    cli("desktop", "open", play("evil before", "b5.txt"))
    play("evil", "a5.txt")
    cli("evil", "open", play("desktop", "b6.txt"), status=3)
    cli("desktop", "open", sent_again(cli, "evil"), status=5)
    assert "no longer stands" in cli("evil", "open", sent_again(cli, "desktop")).message
    assert comments("evil") == comments("desktop") == ["b.txt", "b5.txt", "b6.txt"]


def test_a_copy_is_caught_up_with_a_game_that_has_ended_meanwhile(cli, play):
    cli("evil", "play", "--resign", "--out", "end.json")
    cli("evil before", "open", "b.txt")
    cli("laptop", "open", "end.json")
    cli("evil before", "play", "--out", "late.json")
    cli("laptop", "open", "late.json", status=5)
    assert listed(cli, "laptop").status == "unsent"
    cli("laptop", "export", "--out", "t.json")
    assert listed(cli, "laptop").status == "finished"


def illegal_turn_5():
    table = played(IN, None)
    table.game = kept_game("evil")
    return table.forged({}, orders=orders("H4"))


def test_an_illegal_answer_to_the_other_version_forfeits_here_too(cli):
    opened(cli, "desktop", illegal_turn_5(), status=1)
    assert listed(cli, "desktop").winner == "good" and comments("desktop") == ["a.txt"]


@pytest.mark.parametrize(("flags", "is_damaged"), [([], False), (["--switch"], False), ([], True)])
def test_another_version_gives_up_no_forfeit(cli, flags, is_damaged):
    opened(cli, "laptop", illegal_turn_5(), status=1)
    cli("evil before", "open", "b.txt")
    cli("evil before", "play", "--out", "t.json")
    if is_damaged:
        spoil("laptop", "game.json")
    cli("laptop", "open", "t.json", *flags, status=5)
    assert listed(cli, "laptop").winner == "good"


def test_a_copy_that_played_on_gives_way_to_its_own_resignation(cli, play):
    cli("evil before", "open", "a.txt")
    cli("evil", "play", "--resign", "--out", "end.json")
    cli("laptop", "open", "end.json")
    cli("laptop", "open", play("evil before", "5.txt"), status=5)
    cli("evil before", "open", sent_again(cli, "laptop"))
    assert kept_game("evil before").hashes == kept_game("laptop").hashes


def test_a_copy_that_missed_its_catching_up_gets_another(cli, play):
    cli("evil", "open", "b.txt", status=5)
    cli("laptop", "open", play("evil", "5.txt"))
    cli("evil", "open", play("laptop", "6.txt"))
    cli("desktop", "open", play("evil", "7.txt"), status=3)
    cli("evil", "open", "b.txt", status=5)
    assert cli("desktop", "open", sent_again(cli, "evil")).turns == 7


def test_a_game_that_was_put_away_is_sent_again_too_and_a_failure_is_told(cli, post, play):
    cli("evil", "account", *post.account_flags("evil"))
    play("evil", "5.txt")
    cli("evil", "game", "--to", GOOD)
    cli("evil", "mail")
    cli("evil", "game", "--put-away", "on")
    cli("evil", "open", "b.txt", status=5)
    post.smtp_faults["DATA"] = "451 Later"
    assert kinds(cli("evil", "mail", status=2)) == ["not-sent"]
    post.smtp_faults.clear()
    assert cli("evil", "mail").sent == [GAME] and cli("evil", "mail").sent == []


def test_a_layout_is_remembered_although_its_turn_gave_way_to_another(cli):
    cli("kim", "new", "--side", "good", "--name", "Kim", "--out", "1.json")
    seat_profile("one", ready(), "good")  # for its secret, since it has signed nothing
    cli("one", "open", "1.json")
    shutil.copytree("one", "two")
    cli("one", "play", "--setup", setup_file(SETUP), "--out", "lost.json")
    cli("two", "play", "--auto", "--out", "2.json")
    cli("kim", "open", "2.json")
    cli("one", "open", cli("kim", "play", "--auto", "--out", "third.json").file)
    assert "much like it" in cli("one", "check-setup", setup_file(SETUP)).warnings[0]


def test_a_copy_that_gives_up_the_opponents_turn_catches_up_the_copy_that_signed_it(cli, play):
    cli("laptop", "open", play("evil", "5.txt"))
    play("laptop", "6.txt")
    cli("laptop", "export", "--out", "6.json")
    cli("evil before", "open", "b.txt")
    cli("evil before", "open", "6.json")
    cli("desktop", "open", play("evil before", "7.txt", "--newest"))
    assert comments("desktop") == ["a.txt", "5.txt", "6.txt", "7.txt"]


def test_two_closing_turns_leave_nothing_to_send(cli):
    cli("evil before", "open", "a.txt")
    for home in ("evil", "evil before"):
        cli(home, "play", "--resign", "--comment", home, "--out", f"{home}.json")
    cli("laptop", "open", "evil.json")
    assert "result is the same" in cli("laptop", "open", "evil before.json", status=5).message
    assert listed(cli, "laptop").status == "finished"
