"""A notice stays until it is dealt with, and every command tells the same ones."""

import errno
import shutil
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import keyring
import pytest
from msgspec.structs import replace

from citadel_pbem.chain.writing import write_paste, write_short_turn
from citadel_pbem.cli import main
from citadel_pbem.errors import Refusal
from citadel_pbem.games.game import load
from citadel_pbem.mail import inbox
from citadel_pbem.profile.records import File
from tests.helpers import returned_emails
from tests.helpers.arrival_forms import mail
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.doors import account_of, fetched, mail_session, note_as_sent, opened, signed, subject_of
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.mail_games import (
    EVIL,
    GOOD,
    arrive,
    attached,
    codes,
    invitations,
    kinds,
    pasted,
    signed_turn_3,
    turns,
)
from tests.helpers.mail_servers import PASSWORD, MemoryKeyStore
from tests.helpers.plain_citadel import orders, played

evil = pytest.fixture(signed_turn_3, name="evil")
TURN_4 = played(IN, None, WAIT)
DAMAGED = attached(TURN_4, TURN_4.file()[:-400])
SIGN_IN = rb"^\S+ (LOGIN|AUTHENTICATE) "


def quiet(_):
    pass


def test_a_damaged_turn_stays_with_its_game_in_every_command_until_the_sound_one_comes(cli, evil, post, capsys):
    others = invitations([GOOD] * 3)
    post.deliver(EVIL, DAMAGED, DAMAGED + b"\n")
    for table in others:
        arrive(post, table.auto(1))
    (notice,) = cli("evil", "mail").notices
    assert (notice["kind"], notice["game"]) == ("damaged-turn", evil.game.id)
    assert all(words in notice["message"] for words in (evil.game.id[:8], "Dawn Company", "sent again"))
    for command in (["mail"], ["games"], ["board", evil.game.id]):
        result = cli("evil", *command)
        assert result.notices == [notice] and getattr(result, "problems", []) == []
        assert main([*command, "--home", "evil"]) == 0 and notice["message"] in capsys.readouterr().out
    assert cli("evil", "board", others[0].game.id).notices == []
    opened(cli, "evil", TURN_4.file())
    assert cli("evil", "games").notices == []


def test_a_damaged_copy_of_a_turn_that_is_held_leaves_no_notice(cli, evil, post):
    post.deliver(EVIL, attached(played(IN), played(IN).file()[:-400]))
    result = cli("evil", "mail")
    assert result.received[0]["verdict"] == "damaged" and result.notices == []


def test_a_damaged_paste_under_another_subject_goes_with_its_senders_only_game(cli, evil, post):
    post.deliver(EVIL, pasted(TURN_4, "Your move")[:-300])
    assert kinds(cli("evil", "mail")) == ["damaged-turn"]


def test_a_copy_of_the_players_own_email_leaves_no_notice(cli, evil, post):
    arrive(post, evil, sender=EVIL)
    assert cli("evil", "mail").notices == []


def test_a_short_turn_that_its_side_has_not_signed_stops_no_reply(cli, evil, post):
    cli("evil", "game", "--auto-reply", "on")
    newest = TURN_4.game.turns[-1]
    forged = replace(newest, turn=replace(newest.turn, number=4000, previous="0" * 64))
    post.deliver(EVIL, mail(write_paste(write_short_turn(evil.game.id, forged), 4000)))
    arrive(post, TURN_4)
    result = cli("evil", "mail")
    assert result.answered == [evil.game.id] and result.notices == []


def test_an_earlier_turn_does_not_end_the_notice_about_a_later_one(cli, evil, post):
    table = played(IN, None, WAIT, None, WAIT)
    post.deliver(EVIL, pasted(table)[:-300])
    cli("evil", "mail")
    opened(cli, "evil", played(IN, None, WAIT, None).file())
    assert kinds(cli("evil", "games")) == ["damaged-turn"]


def test_a_game_has_one_notice_of_each_kind_and_they_can_be_dismissed(cli, evil, post):
    chat = f"From: {GOOD}\nSubject: Re: {subject_of(evil.game)}\n\nSoon!".encode()
    post.deliver(EVIL, DAMAGED, chat, DAMAGED, chat)
    arrive(post, played(orders("H1")))
    assert sorted(kinds(cli("evil", "mail"))) == ["damaged-turn", "fork", "no-turn"]
    assert cli("evil", "games", "--dismiss").notices == cli("evil", "mail").notices == []


def test_what_is_said_in_a_notice_is_not_said_twice(cli, evil, post):
    cli("evil", "mail")
    post.deliver(EVIL, DAMAGED, returned_emails.bounces(post.delivered[0].content)["report"])
    message = cli("evil", "mail", status=2).message
    assert message.count("came back") == message.count("stops before its end") == 1
    post.deliver(EVIL, pasted(played(IN, None, WAIT, None, WAIT)))
    assert cli("evil", "mail").message.count("ask for the whole game") == 1


def test_strangers_share_one_counted_notice_which_pushes_out_nothing(cli, evil):
    fetched("evil", DAMAGED, game=evil.game.id[:8])
    for count in range(1, 70):
        fetched("evil", b'{"format": "citadel-pbem", "tur', game=f"{count:08}")
        if count == 3:
            assert cli("evil", "games").notices[1]["message"].startswith("3 turns of games that you have not joined")
    listed = cli("evil", "games")
    assert kinds(listed) == ["damaged-turn", "strangers"] and listed.notices[1]["game"] is None
    assert "At least 50" in listed.notices[1]["message"] and Path("evil/notices.json").stat().st_size < 30_000


def test_trouble_in_games_that_were_kept_but_not_joined_counts_among_the_strangers(cli):
    for seed in (1, 2):
        table = Table(seed).auto(2)
        fetched("me", table.file())
        fetched("me", table.auto(1).file()[:-99])
    assert kinds(cli("me", "games")) == ["strangers"] and cli("me", "games", "--dismiss").notices == []


def test_a_bounce_is_a_problem_once_and_a_notice_until_the_turn_goes_again(cli, evil, post):
    for _ in range(2):
        assert cli("evil", "mail").notices == []
        post.deliver(EVIL, returned_emails.bounces(post.delivered[-1].content)["report"])
        assert codes(cli("evil", "mail", status=2)) == ["bounced"]
        later = cli("evil", "mail")
        assert later.problems == [] and kinds(later) == kinds(cli("evil", "games", "--dismiss")) == ["bounced"]
        cli("evil", "game", "--to", GOOD)


def from_a_mail_system(post, form, date=""):
    sent = post.delivered[-1].content.decode()
    our_id = sent.partition("Message-ID:")[2].split()[0]
    forms = {
        "answer": f"From: <>\nAuto-Submitted: auto-replied\nIn-Reply-To: {our_id}\n\nThere is no such account here.",
        "address": f"From: mailer-daemon@example.org\nSubject: Sorry\n\nThe mailbox of <{GOOD.upper()}> is full.",
        "another address": f"From: mailer-daemon@example.org\nSubject: Sorry\n\nThe mailbox of no.{GOOD} is full.",
    }
    post.deliver(EVIL, f"{date}Return-Path: <>\n{forms[form]}".encode())


@pytest.mark.parametrize("form", ["answer", "address"])
def test_a_mail_systems_word_about_our_email_or_the_opponent_is_mentioned_until_the_turn_goes_again(
    cli, evil, post, form
):
    cli("evil", "mail")
    from_a_mail_system(post, form)
    result = cli("evil", "mail")
    assert kinds(result) == ["perhaps-bounced"] and result.sent == [] and "send it again" in result.message
    note_as_sent("evil")
    Path("evil/mailbox.json").unlink()
    assert cli("evil", "mail").notices == []


def test_a_mail_systems_word_about_the_last_turn_of_a_game_leaves_a_notice(cli, evil, post):
    opened(cli, "evil", TURN_4.file())
    signed(cli, "evil", "play", "--resign")
    cli("evil", "mail")
    post.deliver(EVIL, f"From: mailer-daemon@example.org\n\nSorry.\nSubject: {subject_of(evil.game)}".encode())
    assert kinds(cli("evil", "mail")) == ["perhaps-bounced"]


def test_a_mail_systems_word_about_another_address_or_from_long_ago_leaves_no_notice(cli, evil, post):
    cli("evil", "mail")
    from_a_mail_system(post, "another address")
    from_a_mail_system(post, "address", "Date: Mon, 1 Jan 2001 10:00:00 -0000\n")
    assert cli("evil", "mail").notices == []


def test_a_game_that_has_waited_for_days_suggests_the_spam_folder(cli, evil, monkeypatch):
    def sent_ago(days):
        time = (datetime.now(UTC) - timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%SZ")
        monkeypatch.setattr("citadel_pbem.profile.state.now", lambda: time)
        note_as_sent("evil")
        return cli("evil", "mail")

    assert sent_ago(2).notices == [] and "spam folder" in sent_ago(4).message
    assert cli("evil", "games", "--dismiss").notices == [] and kinds(sent_ago(5)) == ["no-reply"]
    cli("evil", "game", "--put-away", "on")
    assert cli("evil", "games").notices == []


def test_an_email_that_is_too_large_leaves_a_notice(cli, evil, post, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_ARRIVAL", 1000)
    arrive(post, TURN_4)
    cli("evil", "mail", status=2)
    assert kinds(cli("evil", "mail")) == ["not-kept"]


def test_trouble_with_the_account_is_a_notice_until_a_round_goes_well(cli, evil, post):
    post.imap_faults[SIGN_IN] = b"NO [UNAVAILABLE] Back soon"
    cli("evil", "mail", status=2)
    assert kinds(cli("evil", "games")) == ["mail-account"]
    post.imap_faults.clear()
    assert cli("evil", "mail").notices == []


@pytest.mark.slow
def test_a_restore_leaves_a_notice_only_where_the_games_are_still_to_come(cli, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    seat_profile("old", TURN_4, "evil")
    cli("old", "backup", "--out", "backup.json")
    for home in ("old", "new"):
        cli(home, "restore", "backup.json")
    assert cli("old", "games").notices == [] and kinds(cli("new", "games")) == ["restored"]
    assert cli("new", "games", "--dismiss").notices == []


# While the window is open


@pytest.fixture
def session(evil):
    session = mail_session("evil")
    session.use_password(account_of("evil"), PASSWORD)
    return session


@pytest.mark.parametrize("has_key_store", [True, False])
def test_a_refused_sign_in_is_not_tried_again_until_the_user_name_is_corrected(
    cli, evil, post, monkeypatch, has_key_store
):
    if has_key_store:
        store = MemoryKeyStore()
        monkeypatch.setattr(keyring, "get_keyring", lambda: store)
    session = mail_session("evil")
    right = account_of("evil")
    session.save_account(replace(right, user="wrong"), PASSWORD)
    arrive(post, TURN_4)
    for _ in range(3):
        session.check_unattended(quiet)
    assert post.count(SIGN_IN) == 1 and kinds(cli("evil", "games", "--dismiss")) == ["mail-account"]
    monkeypatch.delenv("CITADEL_PBEM_MAIL_PASSWORD")
    cli("evil", "account", "--user", EVIL)
    assert len(session.check_unattended(quiet).received) == 1 and cli("evil", "games").notices == []


def test_a_typed_password_that_was_refused_is_asked_for_again_and_never_goes_to_another_server(session):
    account = account_of("evil")
    assert session.password_for(account) == PASSWORD
    assert session.password_for(replace(account, imap=replace(account.imap, host="other.invalid"))) is None
    session.use_password(account, "wrong")
    session.check(account, "wrong", quiet)
    assert session.password_for(account) is None


def test_a_password_that_is_refused_in_sending_says_that_it_has_stopped_the_watching(cli, evil, session, post):
    note_as_sent("evil")
    stored, account = load(session.profile, evil.game.id), account_of("evil")
    post.password = "another"
    with pytest.raises(Refusal):
        session.send(stored, account, PASSWORD)
    assert kinds(cli("evil", "games")) == ["mail-account"]
    post.password = PASSWORD
    session.send(stored, account, PASSWORD)
    arrive(post, TURN_4)
    assert cli("evil", "games").notices == [] and session.check_unattended(quiet).received


def test_watching_with_no_password_says_so(evil):
    session = mail_session("evil")
    session.check_unattended(quiet)
    assert "no password" in session.notice.text


def test_a_disk_that_refuses_gets_a_notice_in_memory_until_it_is_mended(session, post):
    arrive(post, TURN_4)
    with unwritable("evil", errno.EROFS):
        session.check_unattended(quiet)
    assert session.notice.kind == "disk" and "read-only" in session.notice.text
    assert len(session.check_unattended(quiet).received) == 1 and session.notice is None


def test_a_profile_that_cannot_be_locked_gets_a_notice_in_memory_until_it_is_mended(session):
    Path("evil/mail.lock").mkdir()
    session.check_unattended(quiet)
    assert session.notice.kind == "disk"
    shutil.rmtree("evil/mail.lock")
    assert session.check_unattended(quiet).sent and session.notice is None


def test_a_round_waits_for_one_of_our_own_and_blames_only_another_program(cli, session, post):
    account = account_of("evil")
    arrive(post, TURN_4)
    rounds = []
    second = threading.Thread(target=lambda: rounds.append(session.check(account, PASSWORD, quiet)))
    with session.profile.locked(File.MAIL_LOCK):
        second.start()
        assert "Another copy" in cli("evil", "mail", status=2).message
        second.join(0.3)
        assert second.is_alive() and post.count(SIGN_IN) == 0
    second.join()
    assert len(rounds[0].received) == 1 and turns(cli("evil", "mail")) == []
