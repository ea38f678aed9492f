"""What cannot be used yet is tried again when it can be, from the inbox and from Downloads."""

import errno
import json
import os
import time
from pathlib import Path

import pytest

from citadel_pbem.chain.writing import write_turns
from citadel_pbem.mail import inbox
from citadel_pbem.mail.letter import Letter
from citadel_pbem.play import downloads as downloads_module
from citadel_pbem.play.changes import put_away
from citadel_pbem.play.downloads import Downloads
from citadel_pbem.play.receipt import Source
from citadel_pbem.play.receiving import take_in
from citadel_pbem.play.stored_game import load
from citadel_pbem.play.unusable import MOST_STRANGERS
from citadel_pbem.profile.home import Profile
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import IN, NEWER, WAIT
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.mail_games import EVIL, arrive, attached, kinds, pasted, signed_turn_3, status, turns
from tests.helpers.mail_servers import DOWNLOAD
from tests.helpers.plain_citadel import played

evil = pytest.fixture(signed_turn_3, name="evil")
MAILBOX = Path("evil/mailbox.json")


def at_turn(number):
    return played(*[IN, None, WAIT, None, WAIT, None, WAIT][: number - 1])


def stranger(seed, name="A stranger"):
    return Table(seed, first="good").play(name=name)


def fill_with_strangers(profile):
    invitations = [stranger(seed) for seed in range(100, 100 + MOST_STRANGERS)]
    for table in invitations:
        take_in(profile, table.file(), Source.MAIL)
    return invitations


# By mail


def test_a_newer_turn_is_fetched_again_after_an_update_and_not_before(cli, evil, post, monkeypatch):
    post.deliver(EVIL, attached(at_turn(4), NEWER))
    assert cli("evil", "mail").received[0]["verdict"] == "newer"
    assert kinds(cli("evil", "mail")) == ["newer-version"] and post.count(DOWNLOAD) == 1
    for module in ("waiting", "unusable"):
        monkeypatch.setattr(f"citadel_pbem.play.{module}.THIS_PROGRAM", "a later one")
    for _ in range(2):
        cli("evil", "mail")
        assert post.count(DOWNLOAD) == 2


def test_after_a_restore_a_short_turn_is_taken_once_the_turns_before_it_are_there(cli, post):
    Profile.open("evil").adopt(at_turn(6).secrets["evil"])
    cli("evil", "account", *post.account_flags("evil"))
    post.deliver(EVIL, pasted(at_turn(6)))
    assert kinds(cli("evil", "mail")) == ["strangers"]
    take_in(Profile.open("evil"), at_turn(3).file())
    result = cli("evil", "mail")
    assert kinds(result) == ["earlier-turns-missing"] and "stops at turn 3" in result.message
    assert post.count(DOWNLOAD) == 1
    take_in(Profile.open("evil"), at_turn(5).file())
    result = cli("evil", "mail")
    assert turns(result) == [6] and result.notices == [] and status(cli, at_turn(6)) == "your-move"


def test_short_turns_that_come_in_the_wrong_order_are_all_taken_in_one_round(cli, evil, post):
    post.deliver(EVIL, *(pasted(at_turn(number)) for number in (8, 6, 7, 5, 4)))
    result = cli("evil", "mail")
    assert turns(result) == [4, 5, 6, 7, 8]
    assert result.notices == [] and json.loads(MAILBOX.read_bytes())["put_off"] == {}


def test_a_turn_on_another_version_is_taken_after_a_switch_to_it(cli, evil, post):
    other = played(IN).play(comment="Signed on the other computer")
    Path("other.json").write_bytes(other.file())
    post.deliver(EVIL, pasted(other.play(orders=WAIT)))
    assert kinds(cli("evil", "mail")) == ["other-version"]
    cli("evil", "open", "other.json", "--switch")
    assert turns(cli("evil", "mail")) == [4]


def test_an_invitation_that_found_no_room_names_its_sender_and_comes_when_there_is_room(cli, evil, post):
    crowd = fill_with_strangers(Profile.open("evil"))
    for seed in (1, 2):
        arrive(post, stranger(seed, "Kim"), "kim@example.org")
    message = cli("evil", "mail").message
    assert "“Kim”" in message and "kim@example.org" in message and "Put some away" in message
    put_away(Profile.open("evil"), crowd[0].game.id)
    post.commands.clear()
    assert turns(cli("evil", "mail")) == [1] and post.count(DOWNLOAD) == 1  # There is room for only one.
    put_away(Profile.open("evil"), crowd[1].game.id)
    result = cli("evil", "mail")
    assert turns(result) == [1] and result.notices == []


def test_what_waits_is_a_bounded_list_of_references_and_costs_an_empty_round_nothing(cli, evil, post, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_PUT_OFF", 5)
    cli("evil", "mail")
    post.commands.clear()
    cli("evil", "mail")
    with_nothing_waiting = len(post.commands)
    post.deliver(EVIL, pasted(at_turn(6)), *(pasted(Table(seed).auto(3)) for seed in range(1, 9)))
    cli("evil", "mail")
    assert len(json.loads(MAILBOX.read_bytes())["put_off"]) == 5 and MAILBOX.stat().st_size < 1000
    post.commands.clear()
    written = MAILBOX.stat().st_mtime_ns
    cli("evil", "mail")
    assert len(post.commands) == with_nothing_waiting and MAILBOX.stat().st_mtime_ns == written
    take_in(Profile.open("evil"), at_turn(5).file())
    assert turns(cli("evil", "mail")) == [6]  # The strangers have not pushed it out.


def test_a_waiting_email_that_has_left_the_inbox_is_forgotten_and_its_notice_stays(cli, evil, post):
    post.deliver(EVIL, pasted(at_turn(6)))
    cli("evil", "mail")
    post.empty()
    take_in(Profile.open("evil"), at_turn(5).file())
    result = cli("evil", "mail")
    assert "Turn 6 came before you had turn 5" in result.message and json.loads(MAILBOX.read_bytes())["put_off"] == {}


@pytest.mark.parametrize("form", ["paste", "renamed file"])
def test_an_email_whose_spaces_became_plus_signs_is_fetched(cli, evil, post, form):
    table = at_turn(4)
    subject = Letter(table.game).subject.replace(" ", "+")
    if form == "paste":
        head, _, body = pasted(table, subject).partition(b"\n\n")
        post.deliver(EVIL, head + b"\n\n" + body.replace(b" ", b"+"))
    else:
        email = attached(table, table.file()).replace(Letter(table.game).file_name().encode(), b"my.move")
        post.deliver(EVIL, email.replace(Letter(table.game).subject.encode(), subject.encode()))
    assert turns(cli("evil", "mail")) == [4]


# From Downloads


@pytest.fixture
def downloads():
    Path("downloads").mkdir()
    return Downloads(seat_profile("evil", at_turn(3), "evil"), Path("downloads"))


def save(name, data, age=0):
    path = Path("downloads", name)
    path.write_bytes(data)
    os.utime(path, (time.time() - age,) * 2)


def taken(found):
    return [receipt.stored.turns for receipt in found.receipts if receipt.stored]


def test_a_download_on_a_full_disk_gets_a_notice_and_is_taken_once_there_is_space(downloads):
    save("turn.json", at_turn(4).file())
    with unwritable("evil", errno.ENOSPC):
        assert taken(downloads.take_or_offer_new()) == []
    assert "turn.json" in downloads.notice.text and "disk is full" in downloads.notice.text
    assert taken(downloads.take_or_offer_new()) == [4] and downloads.notice is None


def test_a_download_that_would_mend_a_damaged_game_is_offered(downloads):
    (downloads.profile.folder(at_turn(3).game.id).path / "game.json").write_bytes(b"{")
    save("turn.json", at_turn(4).file())
    assert downloads.take_or_offer_new() == ([], [], [Path("downloads/turn.json")])
    (receipt,) = downloads.open_unread().receipts
    assert "mended" in receipt.message and load(downloads.profile, at_turn(3).game.id).turns == 4


def test_a_short_download_waits_for_the_turn_before_it(downloads):
    save("six.json", Letter(at_turn(6).game).turn_file(short=True))
    assert taken(downloads.take_or_offer_new()) == [] and downloads.take_or_offer_new().receipts == []
    take_in(downloads.profile, at_turn(5).file())
    assert taken(downloads.take_or_offer_new()) == [6]


@pytest.mark.slow
@pytest.mark.parametrize("ask", [Downloads.take_or_offer_new, Downloads.open_unread])
@pytest.mark.parametrize("ages", [(1, 2, 3), (3, 2, 1), (2, 1, 3)])
def test_short_downloads_are_all_taken_whatever_their_order(downloads, ask, ages):
    for number, age in zip((4, 5, 6), ages, strict=True):
        save(f"{number}.json", Letter(at_turn(number).game).turn_file(short=True), age)
    found = ask(downloads)
    assert taken(found) == [4, 5, 6] and found.problems == []


def test_an_offer_goes_once_its_turn_has_been_opened_in_another_way(downloads):
    save("invitation.json", stranger(1).file())
    assert len(downloads.take_or_offer_new().offers) == 1
    take_in(downloads.profile, stranger(1).file())
    assert downloads.take_or_offer_new() == ([], [], [])


@pytest.mark.parametrize("age", [0, -(10**6)], ids=["dated now", "dated in the future too"])
def test_files_dated_in_the_future_hide_no_new_turn(downloads, age):
    for number in range(120):
        save(f"bill {number}.json", b"{}", age=-(10**7))
    time.sleep(0.05)  # A file's times are no finer than this everywhere.
    save("turn.json", at_turn(4).file(), age)
    if Path("downloads", "turn.json").stat().st_ctime > time.time() + 60:
        pytest.skip("Wine gives a file's date as the time of its creation, so nothing says which file came last")
    assert taken(downloads.take_or_offer_new()) == [4]


def test_many_old_files_hold_up_no_new_turn_and_are_read_once(downloads, monkeypatch):
    long = Table(1).auto(30)
    take_in(downloads.profile, long.file())
    for number in range(10, 30):
        save(f"old {number}.json", write_turns(long.game.turns[:number]), age=1000)
    monkeypatch.setattr(downloads_module, "MOST_BYTES_IN_ONE_LOOK", 3 * len(long.file()))
    read = []
    monkeypatch.setattr(downloads_module, "read_file", lambda path, _: read.append(path.name) or path.read_bytes())
    downloads.take_or_offer_new()
    assert 1 < len(read) < 8
    save("turn.json", at_turn(4).file())
    assert taken(downloads.take_or_offer_new()) == [4]
    for _ in range(10):
        Downloads(downloads.profile, downloads.folder).take_or_offer_new()
    assert len(read) == len(set(read)) == 21


def test_a_waiting_download_is_not_told_again_after_a_restart_and_is_still_taken(cli, downloads):
    save("six.json", Letter(at_turn(6).game).turn_file(short=True), age=10)
    save("three.json", at_turn(3).file())
    downloads.take_or_offer_new()
    assert kinds(cli("evil", "games")) == ["earlier-turns-missing"]
    cli("evil", "games", "--dismiss")
    restarted = Downloads(downloads.profile, downloads.folder)
    assert restarted.take_or_offer_new().receipts == [] and cli("evil", "games").notices == []
    assert [it.relation for it in restarted.open_unread().receipts] == ["known"]
    take_in(downloads.profile, at_turn(5).file())
    assert taken(restarted.take_or_offer_new()) == [6]


def test_a_cheat_in_downloads_is_offered_again_after_a_restart_until_it_is_opened(downloads):
    save("cheat.json", cheated(at_turn(3)))
    for _ in range(2):
        assert len(Downloads(downloads.profile, downloads.folder).take_or_offer_new().offers) == 1
    downloads.open_unread()
    assert Downloads(downloads.profile, downloads.folder).take_or_offer_new().offers == []
