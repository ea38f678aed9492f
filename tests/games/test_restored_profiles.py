"""A profile that was restored, copied or rolled back asks before it signs what it may have signed already."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import doors
from tests.helpers.bad_disks import FULL, failing_after, unwritable
from tests.helpers.defective_files import IN
from tests.helpers.doors import fetched, listed, opened, seat, signed, stored_json
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.mail_games import at_turn, kinds
from tests.helpers.other_systems import move_to
from tests.helpers.plain_citadel import played, ready

GAME = ready().game.id
LONG_AGO, FAR_AHEAD = "2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"


@pytest.fixture
def backup(cli, passphrase):
    """Of the profile "old". It holds Evil's secret."""
    seat_profile("old", Table(), "evil")
    return cli("old", "backup", "--out", "backup.json").file


def test_a_restore_leaves_a_notice_only_where_the_games_are_still_to_come(cli, backup):
    seat_profile("old", at_turn(4), "evil")
    for home in ("old", "new"):
        cli(home, "restore", backup)
    assert cli("old", "games").notices == [] and kinds(cli("new", "games")) == ["restored"]
    assert cli("new", "games", "--dismiss").notices == []


def test_a_restore_that_is_cut_short_is_still_known_as_one(cli, backup):
    with unwritable("new", errno.ENOSPC, when=Path("new/secret.json").exists):
        assert cli("new", "restore", backup, status=2).code == "cannot-write"
    assert stored_json("new/secret.json") == stored_json("old/secret.json")
    assert stored_json("new/settings.json")["restored_at"]


@pytest.mark.parametrize("table", [ready(), played(IN)], ids=["an invitation", "a game"])
def test_a_lost_secret_is_named_and_the_backup_brings_it_back(cli, backup, table):
    seat(cli, table)
    before = cli("evil", "games")
    Path("evil/secret.json").unlink()
    after = cli("evil", "games")
    assert after.games[0]["status"] == "damaged" and kinds(after) == ["secret-lost"]
    for result in (cli("evil", "board"), signed(cli, "evil", "play", "--auto", status=1)):
        assert "secret is lost" in result.message and "Restore your backup" in result.message
    cli("evil", "restore", backup)
    assert cli("evil", "games") == before


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's permissions")
def test_a_read_only_profile_can_be_backed_up(cli, monkeypatch):
    import ctypes

    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    seat_profile("evil", ready(), "evil")
    for path in [*Path("evil").rglob("*"), Path("evil")]:
        path.chmod(0o500)
    command = [sys.executable, "-m", "citadel_pbem", "backup", "--out", "b.json", "--home", "evil"]
    subprocess.run(command, check=True, preexec_fn=lambda: ctypes.CDLL(None).prctl(24, 1, 0, 0, 0))  # not even as root
    assert not stored_json("evil/settings.json")["backup_offered"]
    cli("new", "restore", "b.json")
    assert stored_json("new/secret.json")["key"] == ready().secrets["evil"].key


@pytest.mark.parametrize(("time", "words"), [(LONG_AGO, "older than your restore"), (FAR_AHEAD, "in the future")])
def test_after_a_restore_a_doubtful_invitation_needs_confirming_however_it_came(cli, backup, time, words):
    cli("good", "restore", backup)
    assert words in fetched("good", Table(1).forged(time=time)).briefing
    refusal = signed(cli, "good", "play", "--auto", status=2)
    assert refusal.code == "confirm-newest" and words in refusal.message and "--newest" in refusal.message
    assert len(signed(cli, "good", "play", "--auto", "--newest").turns) == 2


def test_after_a_restore_a_fresh_invitation_needs_nothing(cli, backup):
    cli("good", "restore", backup)
    doors.change_settings("good", restored_at=LONG_AGO)
    opened(cli, "good", Table(1).forged(time="2002-01-01T00:00:00Z"))
    assert len(signed(cli, "good", "play", "--auto").turns) == 2


def test_an_invitation_from_the_future_is_noticed_with_no_restore(cli):
    assert "dated in the future" in opened(cli, "good", Table().forged(time=FAR_AHEAD)).briefing


@pytest.mark.parametrize("comes", ["before the move", "after the move"])
@pytest.mark.parametrize("noted", [True, False], ids=["this build", "a release"])
def test_a_copied_profile_asks_before_it_accepts_an_invitation(cli, monkeypatch, comes, noted):
    profile = seat_profile("good", played(IN, table=ready(turn_limit=9)), "good")
    if comes == "before the move":
        opened(cli, "good", ready().file())
    if not noted:
        profile.change_settings(computer="")
    move_to("new laptop", monkeypatch)
    assert "another computer" in opened(cli, "good", ready().file()).message + cli("good", "board", GAME).briefing
    assert cli("good", "play", GAME, "--auto", "--out", "t.json", status=2).code == "confirm-newest"
    assert cli("good", "play", GAME, "--auto", "--newest", "--out", "t.json").turns == 2


def test_once_it_has_signed_there_it_asks_only_about_older_invitations(cli, monkeypatch):
    seat_profile("good", ready(), "good")
    move_to("new laptop", monkeypatch)
    monkeypatch.setattr("citadel_pbem.profile.profile.now", lambda: "2002-01-01T00:00:00Z")
    signed(cli, "good", "new", "--side", "good", "--name", "G")
    older = opened(cli, "good", Table().forged(time=LONG_AGO)).game
    newer = opened(cli, "good", Table().forged(time="2003-01-01T00:00:00Z")).game
    assert "older than your move" in signed(cli, "good", "play", older, "--auto", status=2).message
    assert len(signed(cli, "good", "play", newer, "--auto").turns) == 2


def test_an_unsent_turn_stays_in_the_outbox_when_the_computer_is_renamed(cli):
    seat_profile("evil", at_turn(3), "evil")
    record = doors.game_folder("evil") / "signed.json"
    record.write_text(json.dumps(stored_json(record) | {"computer": "another name"}))
    assert doors.snapshot("evil").from_elsewhere and listed(cli, "evil").status == "unsent"
    assert "Turn 3 is not known to be sent" in cli("evil", "board").message


@pytest.mark.parametrize("by_mail", [False, True])
def test_a_later_turn_shows_a_rollback_and_stops_a_second_answer(cli, by_mail):
    doors.evil_who_answers(cli, ready())
    fetched("evil", played(IN).file())
    later = doors.paste_of(at_turn(4).game, short=True)
    if by_mail:
        fetched("evil", later.encode())
    else:
        opened(cli, "evil", later, status=3)
    cli("evil", "games", "--dismiss")
    assert doors.answered_by_itself("evil") is None
    refusal = signed(cli, "evil", "play", status=2)
    assert refusal.code == "confirm-newest" and "Turn 4 of this game has come" in refusal.message
    signed(cli, "evil", "play", "--newest")
    assert stored_json("evil/notices.json") == []


def test_a_read_only_profile_still_says_which_turn_is_missing(cli):
    seat(cli, played(IN))
    with failing_after(0, FULL):
        assert opened(cli, "evil", doors.paste_of(at_turn(4).game, short=True), 3).code == "earlier-turns-missing"
