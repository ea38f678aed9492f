"""Notices in real windows."""

import errno
import re

import pytest

from citadel_pbem.games.receiving import take_in
from citadel_pbem.mail.account import stored_account
from citadel_pbem.mail.envelope import Envelope
from citadel_pbem.profile.drafts import DraftFile
from citadel_pbem.profile.profile import Profile
from citadel_pbem.window import watching
from tests.helpers import returned_emails
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.mail_games import EVIL, GOOD, arrive, attached, invitations, signed_turn_3
from tests.helpers.mail_servers import PASSWORD
from tests.helpers.plain_citadel import played

evil = pytest.fixture(signed_turn_3, name="evil")
TURN_4 = played(IN, None, WAIT)


@pytest.fixture
def player(evil, windows, monkeypatch):
    """Evil's window, which watches the mail whenever the test says."""
    monkeypatch.setattr(watching, "TICK_MILLISECONDS", 10**6)
    monkeypatch.setattr(watching, "TICKS_BETWEEN_ROUNDS", 1)
    Profile.open("evil").change_settings(watch_mail=True, backup_offered=True, send_by="account")
    player = windows("evil")
    player.app.mail.use_password(stored_account(player.app.profile), PASSWORD)
    return player


def look(player):
    player.app.watcher.tick()
    player.settle()


def test_damage_among_good_turns_stays_on_home_and_in_its_game_over_a_restart(player, post, windows):
    post.deliver(EVIL, attached(TURN_4, TURN_4.file()[:-400]))
    for table in invitations([GOOD] * 3):
        arrive(post, table.auto(1))
    look(player)
    assert "Dawn Company" in player.text() and "stops before its end" in player.text()
    player.close()
    player = windows("evil")
    player.click("Look")
    assert "stops before its end" in player.text() and "Turn 3 is sent" in player.text()
    player.click("×")
    assert "stops before its end" not in player.text()
    player.click("‹ Home")
    assert "stops before its end" not in player.text()


def test_a_turn_that_bounces_twice_says_so_both_times(player, post):
    player.click("Open game")
    look(player)
    for _ in range(2):
        assert "Turn 3 is sent" in player.text() and "came back" not in player.text()
        post.deliver(EVIL, returned_emails.bounces(post.delivered[-1].content)["report"])
        look(player)
        assert "Turn 3 has bounced" in player.text() and "came back" in player.text() and player.news() == ""
        player.click("Check the address", "Send")


def test_on_another_screen_a_new_notice_is_announced_and_goes_with_its_cause(player, post):
    player.click("New game")
    arrive(post, TURN_4)
    with unwritable("evil", errno.EROFS):
        look(player)
    assert "read-only" in player.news() and "The game" in player.text()
    look(player)
    assert "read-only" not in player.news() and "Turn 4 is genuine" in player.news()


def test_every_notice_can_be_reached_on_home(player):
    tables = invitations([GOOD] * 5)
    for table in tables:
        take_in(player.app.profile, b'{"format": "citadel-pbem", "t', Envelope(game=table.game.id[:8]))
    player.root.geometry("980x600")
    player.app.refresh()
    player.settle()
    seen = player.text()
    for more in ("3 more notices", "3 more notices"):
        player.click(more)
        seen += player.text()
    assert len(set(re.findall(r"(\w[\w ]* with .*\(.*\)): An email from “” could not", seen))) == 5
    assert not any(table.game.id[:8] in seen for table in tables)
    player.click("Open game")


def test_check_mail_during_the_windows_own_round_waits_for_it(player, post):
    post.delay = 0.5
    player.app.watcher.tick()
    player.click("Check mail")
    assert player.app.dialogs[-1].title == "Mail" and "Another copy" not in player.text() and len(post.delivered) == 1


def test_a_second_invitation_as_evil_asks_first(windows):
    player = windows("me", "Kim")
    for address in ("lee@example.org", "zoe@example.org"):
        player.click("New game", "Classic")
        player.type(address)
        player.click("Play Evil")
        if not player.app.dialogs:
            player.click("‹ Home")
    assert "lee@example.org" in player.text() and DraftFile(player.app.profile).draft.address == "lee@example.org"
    player.click("Replace it")
    assert "Build your citadel" in player.text() and DraftFile(player.app.profile).draft.address == "zoe@example.org"
