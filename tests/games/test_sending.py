"""A signed turn on its way out by the player's own email or chat, and what it tells an old or a new opponent."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from citadel_pbem import verify
from citadel_pbem.cli import main
from citadel_pbem.games.sending import Way, checked_link, hand_over, save_as, usual_way
from citadel_pbem.profile.profile import Profile
from citadel_pbem.rules.terms import PRESETS
from tests.helpers import doors
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.doors import change_settings, copied, file_name_of, judged, listed, opened, signed, snapshot
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.mail_games import EVIL, parsed
from tests.helpers.other_terms import RACE_TERMS, SLOW_TERMS
from tests.helpers.plain_citadel import SETUP, played, ready


@pytest.fixture
def links(monkeypatch):
    """Of the compose pages that are opened."""
    found = []
    monkeypatch.setattr("citadel_pbem.desktop.show_file", lambda _: True)
    monkeypatch.setattr("citadel_pbem.desktop.open_path", lambda _: True)
    monkeypatch.setattr("citadel_pbem.desktop.open_link", lambda link: found.append(link) or True)
    return found


def body_of(link):
    return parse_qs(urlsplit(link).query)["body"][0]


def evil_has_signed(table):
    seat_profile("evil", table, "evil")
    return snapshot("evil", table.game.id)


def saved_names():
    return sorted(path.name for path in Path("documents/Citadel").iterdir())


def test_a_turn_goes_short_by_link_whole_on_request_and_attached_if_it_does_not_fit(links):
    table = played(IN, None)
    stored = evil_has_signed(table)
    for _ in range(2):
        hand_over(stored, Way.GMAIL)
        (saved,) = Path("documents/Citadel").iterdir()
        assert verify(saved.read_bytes())["turns"] == 3
    hand_over(stored, Way.GMAIL, whole=True)
    assert ["BEGIN CITADEL TURN 3" in body_of(link) for link in links] == [True, True, False]
    assert verify(hand_over(stored, Way.TEXT, whole=True).to_copy.encode())["turns"] == 3
    wordy = evil_has_signed(table.play(orders=WAIT).play(comment=table.rng.randbytes(1000).hex()))
    assert "too long" in hand_over(wordy, Way.GMAIL).note and "too long" in hand_over(wordy, Way.TEXT).note


def test_each_game_keeps_one_whole_file_and_no_other_file_is_touched(links):
    table, other = played(IN, None), ready(turn_limit=7)
    hand_over(evil_has_signed(other), Way.TEXT)
    hand_over(evil_has_signed(table), Way.TEXT)
    save_as(evil_has_signed(table), Path("documents/Citadel", file_name_of(table.game)))  # as it is offered
    hand_over(evil_has_signed(table), Way.TEXT)
    theirs = saved_names()
    for way in (Way.GMAIL, Way.MAIL_PROGRAM, Way.TEXT):
        hand_over(evil_has_signed(table.play(orders=WAIT).play()), way)
        (own,) = set(saved_names()) - set(theirs)
        assert verify(Path("documents/Citadel", own).read_bytes())["turns"] == len(table.game.turns)
        assert len(saved_names()) == 3


@pytest.mark.parametrize("way", [way for way in Way if way is not Way.ACCOUNT])
@pytest.mark.parametrize("table", [ready(), played(IN, None, turn_limit=9)], ids=["too long for a link", "short"])
def test_a_turn_goes_whichever_way_although_documents_cannot_be_written(cli, links, way, table):
    stored = evil_has_signed(table)
    Path("documents").write_text("A file in the folder's place")
    done = hand_over(stored, way)
    text = done.to_copy or body_of(links[0])
    assert judged(text, table.game.turns[:-1]).data == table.file()
    assert "No copy of the game was saved" in done.note and listed(cli, "evil").status == "handed-over"
    assert len(links) == (way in (Way.GMAIL, Way.OUTLOOK))


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        (" https://example.org/a?b=c\n", "https://example.org/a?b=c"),
        ("example.org/citadel", "https://example.org/citadel"),
        ("https://example.org?id=7", "https://example.org?id=7"),
        ("", ""),
    ],
)
def test_the_link_to_the_program_is_a_web_link(typed, link):
    assert checked_link(typed) == link


@pytest.mark.parametrize("typed", ["ask me", "kim@example.org", "C:\\Citadel.exe", "file:///a.exe", "a.b/" + "c" * 300])
def test_any_other_link_is_refused(typed):
    assert doors.refusal_of(checked_link, typed).code == "bad-link"


@pytest.mark.parametrize("terms", [SLOW_TERMS, RACE_TERMS, PRESETS["Classic"].terms])
def test_a_turn_goes_short_on_any_terms(terms):
    table = Table(1, terms).auto(3)
    seat_profile("evil", table, "evil")
    text = copied("evil")
    assert len(text) < 2000 and verify(text.encode())["code"] == "earlier-turns-missing"


@pytest.mark.parametrize("stored_way", ["mailto", "file"])
def test_a_way_of_sending_that_has_gone_reads_as_copying(stored_way):
    profile = Profile.open("me")
    profile.change_settings(send_by=stored_way)
    assert usual_way(profile) is Way.TEXT


def test_the_reply_proves_the_sending_and_a_week_brings_a_reminder(cli, capsys, monkeypatch):
    def reminds():
        assert main(["games", "--home", "evil"]) == 0
        return "reminder" in capsys.readouterr().out

    table = played(IN, None)
    seat_profile("evil", table, "evil")
    copied("evil")
    assert listed(cli, "evil").status == "handed-over" and not reminds()
    with monkeypatch.context() as patch:
        patch.setattr("citadel_pbem.profile.state.now", lambda: "2001-01-01T00:00:00Z")
        copied("evil")
    assert reminds()
    opened(cli, "evil", table.play(orders=WAIT).file())
    assert listed(cli, "evil").status == "your-move"


def test_the_emails_of_a_game_under_way_tell_of_an_address_that_has_changed_in_the_settings(cli):
    change_settings("evil", email=EVIL)
    table = played()
    table.game = doors.new_citadel(cli, "evil", SETUP)
    opened(cli, "evil", played(IN, table=table).file())
    signed(cli, "evil", "play")
    assert "My address" not in copied("evil")
    change_settings("evil", email="new@example.org")
    cli("evil", "export", "--out", "t.eml")
    message = parsed(Path("t.eml").read_bytes())
    for text in (copied("evil"), message.get_body(("html",)).get_content()):
        assert "My address is now new@example.org" in text
    assert "new@example.org" in message["From"]
    invitation = signed(cli, "evil", "new", "--side", "good")
    change_settings("evil", email="newer@example.org")
    assert "My address is now newer@example.org" in copied("evil", invitation.id)
    assert "My address is now newer@example.org" in copied("evil", table.game.id)


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["classic", "hunt"])
def test_a_whole_game_is_played_by_commands_and_short_turns(cli, seeded, preset):
    last = cli("evil", "new", "--side", "evil", "--name", "E", "--preset", preset, "--out", "t1.json")
    while last.to_move:
        side, name = last.to_move, f"t{last.turns + 1}.{('json', 'txt')[last.turns // 2 % 2]}"
        assert cli(side, "verify", last.file).turns == cli(side, "open", last.file).turns == last.turns
        last = cli(side, "play", "--auto", "--short", "--out", name)
        assert Path(name).stat().st_size < 4000
    assert cli("good", "open", last.file).audited
    assert cli("nobody", "show", last.file, status=3).code == "earlier-turns-missing" and not Path("nobody").exists()
