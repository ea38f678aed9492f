"""One profile with some of everything, as the last build of 2.0.0 stored it. Never make this fixture again."""

import errno
import json
import re
from pathlib import Path

import pytest

from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.editors.roster import RosterDraft
from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.games import signing
from citadel_pbem.games.downloads import open_newest
from citadel_pbem.games.game import load
from citadel_pbem.games.practice import Practice, chosen_by, practice_games
from citadel_pbem.profile.profile import Profile
from citadel_pbem.typed import read_setup
from tests.helpers.bad_disks import unwritable
from tests.helpers.mail_games import EVIL, GOOD
from tests.helpers.mail_servers import PASSWORD, PostOffice
from tests.helpers.released_files import unpack_release


@pytest.fixture
def expected(monkeypatch):
    return unpack_release("86f3278", monkeypatch)


@pytest.fixture
def game(expected):
    return lambda name: load(Profile.open("profile"), expected["ids"][name])


def test_the_games_and_notices_are_all_there(cli, expected):
    for _ in range(2):  # and again once this build has written each state
        listed = cli("profile", "games")
        assert {it["game"]: it for it in listed.games} == {it["game"]: it for it in expected["games"]}
        assert sorted([it["kind"], it["game"]] for it in listed.notices) == sorted(expected["notices"])
        for game_id in expected["ids"].values():
            assert cli("profile", "game", game_id, "--auto-reply", "on").address == GOOD


def test_the_settings_notes_and_account_are_there(cli, game):
    settings = Profile.open("profile").settings()
    assert (settings.email, settings.app_link, settings.text_size) == (EVIL, "https://example.org/citadel", 120)
    assert game("orders").folder.notes() == "Guard the east"
    assert cli("profile", "account").address == EVIL


def test_every_game_plays_on_under_its_own_terms(cli, expected):
    ids = expected["ids"]
    for name in ("reply.txt", "waits-in-inbox-turn-3.json", "waits-in-downloads-turn-3.json"):
        cli("profile", "open", name)
    assert cli("profile", "play", ids["forfeit"], "--out", "t.json", status=1).code == "forfeited"
    cli("profile", "game", ids["forfeit"], "--play-on")
    for name, game_id in ids.items():
        command = ["export", game_id] if name.startswith("waits") else ["play", game_id, "--auto"]
        cli("profile", *command, "--out", "t.json")
        assert cli(None, "verify", "t.json").game == game_id
        assert json.loads(Path("t.json").read_bytes())["turns"][0]["turn"]["terms"] == expected["terms"][name]


def test_the_drafts_of_turns_go_on(game):
    draft = OrdersDraft(game("orders"))
    turn = signing.sign(draft.stored, draft.decision()).game.turns[-1].turn
    (action,) = turn.orders.actions
    assert (turn.comment, action.search, action.break_off, len(turn.orders.moves)) == ("Not yet signed", "1C1", 2, 2)

    draft = OrdersDraft(game("wake"))
    turn = signing.sign(draft.stored, draft.decision()).game.turns[-1].turn
    assert (turn.wake[0].square, turn.orders.actions[0].attack) == ("1C1", "H1")

    heroes = RosterDraft.open(game("roster")).heroes
    assert (heroes[0].name, len(heroes)) == ("Oak", 10)


def test_the_drafts_of_citadels_go_on(game):
    profile = Profile.open("profile")
    answer = SetupDraft.open(profile, game("setup")).sign()
    assert answer.view.cards == read_setup(Path("setup-draft.json").read_bytes()).cards
    invitation = SetupDraft.open(profile).sign()
    assert invitation.view.cards == read_setup(Path("invitation-draft.json").read_bytes()).cards
    assert (invitation.address, invitation.game.turns[0].turn.comment) == ("kim@example.org", "Shall we?")
    assert (invitation.game.terms.turn_limit, invitation.game.terms.wakes) == (17, 1)


def test_the_practice_game_goes_on(expected):
    practice = Practice(Profile.open("profile"))
    (summary,) = practice_games(Profile.open("profile"))
    stored = load(practice.player, summary.game)
    assert practice.answer(signing.sign(stored, chosen_by("easy", stored))).turns == 3


def test_the_download_that_waited_is_taken(cli, expected):
    cli("profile", "open", "waits-in-downloads-turn-3.json")
    assert [receipt.stored.turns for receipt in open_newest(Profile.open("profile"), Path("downloads")).receipts] == [4]


def test_a_profile_that_cannot_be_written_shows_its_notices_and_loses_none(cli, expected):
    with unwritable("notices.json", errno.ENOSPC):
        assert len(cli("profile", "games").notices) == len(expected["notices"])
        for game_id in expected["ids"].values():
            cli("profile", "game", game_id, "--auto-reply", "on", status=2)
    assert len(cli("profile", "games").notices) == len(expected["notices"])


def test_a_game_that_cannot_be_read_holds_up_no_other_and_keeps_a_guard(cli, expected):
    ids = expected["ids"]
    state = Path("profile/games", ids["roster"], "state.json")
    state.rename("state.json")
    state.mkdir()
    cli("profile", "play", ids["orders"], "--auto", "--out", "t.json")
    state.rmdir()
    Path("state.json").rename(state)
    assert cli("profile", "play", ids["roster"], "--auto", "--out", "t.json", status=2).code == "confirm-newest"


def test_a_strangers_notice_that_a_game_took_over_is_not_shown_twice(cli, expected):
    stored = json.loads(Path("profile/notices.json").read_bytes())
    stored["strangers"].append(stored["strangers"][0] | {"game": expected["ids"]["waits-in-inbox"][:8]})
    stored["strangers"][-1]["notice"] = {"text": "Turn 4 has come.", "until": 4}
    Path("profile/notices.json").write_text(json.dumps(stored))
    assert len(cli("profile", "games").notices) == len(expected["notices"])


@pytest.mark.slow
def test_the_two_emails_that_waited_are_read_again_and_no_other(cli, expected, tmp_path_factory, monkeypatch):
    validity = json.loads(Path("profile/mailbox.json").read_bytes())["mailbox"].split()[-1].encode()
    monkeypatch.setenv("CITADEL_PBEM_MAIL_PASSWORD", PASSWORD)
    post = PostOffice(tmp_path_factory.mktemp("post"))  # A new one gives the emails the numbers that they had.
    try:
        post.rewrite = lambda data: re.sub(rb"UIDVALIDITY \d+", b"UIDVALIDITY " + validity, data)
        post.deliver(EVIL, *(path.read_bytes() for path in sorted(Path("inbox").iterdir())))
        cli("profile", "account", *post.account_flags("evil"))
        cli("profile", "open", "waits-in-inbox-turn-3.json")
        assert [it["turns"] for it in cli("profile", "mail").received if it["verdict"] == "valid"] == [4]
        assert post.count(rb"BODY\.PEEK\[\]") == 2 and cli("profile", "mail").received == []
    finally:
        post.stop()


@pytest.mark.slow
def test_the_backup_restores_under_its_short_passphrase(cli, expected, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "a")
    cli("new", "restore", "backup.json")
    assert Profile.open("new").secret().key == expected["key"]
