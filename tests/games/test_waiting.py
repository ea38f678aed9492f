"""What cannot be used yet is read again in each round of mail, and told of once."""

import json
from pathlib import Path

import pytest

from citadel_pbem.chain.verdict import check
from citadel_pbem.mail import inbox
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.terms import PRESETS
from tests.helpers.arrival_forms import mail
from tests.helpers.defective_files import IN, NEWER, WAIT
from tests.helpers.doors import email_of, fetched, opened, paste_of
from tests.helpers.game_table import Table
from tests.helpers.mail_games import EVIL, arrive, at_turn, attached, kinds, pasted, status, turns
from tests.helpers.mail_servers import DOWNLOAD
from tests.helpers.plain_citadel import orders, played

MAILBOX = Path("evil/mailbox.json")


def test_a_newer_turn_is_told_of_once_and_taken_after_an_update(cli, evil, post, monkeypatch):
    arrive(post, Table(1, PRESETS["Hunt"].terms).auto(1))
    with monkeypatch.context() as older:
        older.setattr("citadel_pbem.arrival.judge.check", lambda _: check(NEWER))
        assert cli("evil", "mail").received[0]["verdict"] == "newer"
        result = cli("evil", "mail")
        assert result.received == [] and kinds(result) == ["strangers"]
    result = cli("evil", "mail")
    assert turns(result) == [1] and result.notices == []


@pytest.mark.parametrize("trouble", ["newer", "gap", "other version", "stranger"])
def test_what_is_read_again_brings_back_no_notice_and_sends_nothing_again(cli, evil, post, trouble):
    other = played(IN).play(comment="Signed on the other computer")
    emails = {
        "newer": lambda: [attached(at_turn(4), NEWER)],
        "gap": lambda: [pasted(at_turn(6)), pasted(at_turn(8))],
        "other version": lambda: [pasted(other.play(orders=WAIT)), pasted(played(orders("H1"), None, WAIT))],
        "stranger": lambda: [pasted(Table(1).auto(3))],
    }
    post.deliver(EVIL, *emails[trouble]())
    assert cli("evil", "mail").notices and cli("evil", "games", "--dismiss").notices == []
    for _ in range(2):
        post.commands.clear()
        result = cli("evil", "mail")
        assert result.received == result.notices == result.sent == [] and post.count(DOWNLOAD)


def test_a_turn_that_was_early_and_proves_to_be_of_another_version_says_so(cli, evil, post):
    other = at_turn(4).play(comment="Signed on the other computer")
    post.deliver(EVIL, pasted(other.play(orders=WAIT)))
    assert kinds(cli("evil", "mail")) == ["earlier-turns-missing"]
    opened(cli, "evil", at_turn(5).file())
    assert "other-version" in kinds(cli("evil", "mail"))


def test_large_emails_are_read_again_only_up_to_a_total_size(cli, evil, post, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_ARRIVAL", 2 * 2**20)
    tables = [Table(seed).auto(3) for seed in (1, 2)]
    post.deliver(EVIL, *(mail(paste_of(table.game, short=True), bytes(2**20)) for table in tables))
    cli("evil", "mail")
    post.commands.clear()
    opened(cli, "evil", Table(2).auto(2).file())
    assert turns(cli("evil", "mail")) == [3] and post.count(DOWNLOAD) == 1


def test_a_fork_is_answered_once_though_its_email_also_has_a_turn_that_must_wait(cli, evil, post):
    opened(cli, "evil", at_turn(4).file())
    cli("evil", "play", "--out", "5.json")
    cli("evil", "mail")
    for comment in ("one version", "and another"):
        games = [at_turn(3).play(orders=WAIT, comment=comment).game, Table(2).auto(4).game]
        post.deliver(EVIL, mail("\n".join(paste_of(game, short=True) for game in games)))
    assert [len(cli("evil", "mail").sent) for _ in range(3)] == [1, 0, 0]


def test_damage_to_the_notices_does_not_lift_the_guard_of_a_later_turn(cli, evil, post):
    post.deliver(EVIL, pasted(at_turn(4)), pasted(at_turn(8)))
    cli("evil", "mail")
    Path("evil/notices.json").write_text("[{")
    assert kinds(cli("evil", "games")) == ["set-aside"]
    assert cli("evil", "play", "--out", "5.json", status=2).code == "confirm-newest"
    assert cli("evil", "play", "--newest", "--out", "5.json").turns == 5


def test_a_dismissed_notice_stays_away_after_the_player_has_signed_in_spite_of_it(cli, evil, post):
    post.deliver(EVIL, pasted(at_turn(4)), pasted(at_turn(8)))
    assert kinds(cli("evil", "mail")) == ["earlier-turns-missing"]
    cli("evil", "games", "--dismiss")
    cli("evil", "play", "--newest", "--out", "5.json")
    result = cli("evil", "mail")
    assert result.received == result.notices == []


def test_after_a_restore_a_short_turn_is_taken_once_the_turns_before_it_are_there(cli, post):
    Profile.open("evil").adopt(at_turn(6).secrets["evil"])
    cli("evil", "account", *post.account_flags("evil"))
    post.deliver(EVIL, pasted(at_turn(6)))
    assert kinds(cli("evil", "mail")) == ["strangers"]
    opened(cli, "evil", at_turn(3).file())
    result = cli("evil", "mail")
    assert kinds(result) == ["earlier-turns-missing"] and "stops at turn 3" in result.message
    opened(cli, "evil", at_turn(5).file())
    result = cli("evil", "mail")
    assert turns(result) == [6] and result.notices == [] and status(cli, at_turn(6)) == "your-move"


@pytest.mark.parametrize(
    ("emails", "taken"),
    [
        ([pasted(at_turn(number)) for number in (8, 6, 7, 5, 4)], [4, 5, 6, 7, 8]),
        ([pasted(at_turn(6)), email_of(at_turn(6).game).as_bytes()], [6]),
    ],
    ids=["by short turns", "by the whole game"],
)
def test_a_gap_that_the_same_round_fills_is_not_told_of(cli, evil, post, emails, taken):
    post.deliver(EVIL, *emails)
    result = cli("evil", "mail")
    assert turns(result) == taken and "missing" not in result.message
    assert result.notices == [] and json.loads(MAILBOX.read_bytes())["put_off"] == {}


def test_a_turn_on_another_version_is_taken_after_a_switch_to_it(cli, evil, post):
    other = played(IN).play(comment="Signed on the other computer")
    Path("other.json").write_bytes(other.file())
    post.deliver(EVIL, pasted(other.play(orders=WAIT)))
    assert kinds(cli("evil", "mail")) == ["other-version"]
    cli("evil", "open", "other.json", "--switch")
    assert turns(cli("evil", "mail")) == [4]


def test_an_invitation_that_found_no_room_names_its_sender_and_comes_when_there_is_room(cli, evil, post):
    crowd = [fetched("evil", Table(seed, first="good").play().file()) for seed in range(100, 120)]
    for seed in (1, 2):
        arrive(post, Table(seed, first="good").play(name="Kim"), "kim@example.org")
    message = cli("evil", "mail").message
    assert "“Kim”" in message and "kim@example.org" in message and "Put some away" in message
    for stranger in crowd[:2]:
        cli("evil", "game", stranger.game, "--put-away", "on")
        result = cli("evil", "mail")
        assert turns(result) == [1]  # There is room for only one.
    assert result.notices == []


def test_what_is_read_again_is_bounded_and_strangers_push_out_no_friend(cli, evil, post, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_PUT_OFF", 5)
    post.deliver(EVIL, pasted(at_turn(6)), *(pasted(Table(seed).auto(3)) for seed in range(1, 9)))
    cli("evil", "mail")
    post.commands.clear()
    written = MAILBOX.stat().st_mtime_ns
    cli("evil", "mail")
    assert post.count(DOWNLOAD) == 5 and MAILBOX.stat().st_mtime_ns == written
    opened(cli, "evil", at_turn(5).file())
    assert turns(cli("evil", "mail")) == [6]


def test_a_waiting_email_that_has_left_the_inbox_is_forgotten_and_its_notice_stays(cli, evil, post):
    post.deliver(EVIL, pasted(at_turn(6)))
    cli("evil", "mail")
    post.empty()
    opened(cli, "evil", at_turn(5).file())
    result = cli("evil", "mail")
    assert "Turn 6 came before you had turn 5" in result.message and json.loads(MAILBOX.read_bytes())["put_off"] == {}
