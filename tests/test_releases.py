"""What each release stored must open in every later one. Never make these fixtures again."""

import errno
import json
import re
import shutil
import tarfile
from functools import cache
from pathlib import Path

import msgspec
import pytest

import citadel_pbem
from citadel_pbem.chain.verdict import check
from citadel_pbem.editors.orders import OrdersDraft
from citadel_pbem.editors.roster import RosterDraft
from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.games.downloads import open_newest
from citadel_pbem.profile.profile import Profile
from citadel_pbem.typed import read_setup
from tests.helpers.bad_disks import unwritable
from tests.helpers.defective_files import FIND_HUMAN
from tests.helpers.doors import (
    draft_of,
    game_folder,
    kept_game,
    listed,
    opened,
    practise_on,
    sign_as_seen,
    snapshot,
    stored_json,
)
from tests.helpers.mail_games import EVIL, GOOD, kinds
from tests.helpers.mail_servers import PASSWORD, PostOffice
from tests.helpers.other_systems import move_to
from tests.helpers.other_terms import AMBUSH_TERMS
from tests.helpers.paths import FIXTURES, ROOT
from tests.helpers.plain_citadel import PARTY, orders

FIRST = FIXTURES / "version-1"
GAMES = [(version, f"{number:02}") for version, count in ((1, 40), (2, 8), (3, 8)) for number in range(1, count + 1)]


@cache
def frozen(version):
    """Whole games, conformance files and profiles by name, as the release of that format wrote and read them."""
    with tarfile.open(FIXTURES / f"version-{version}" / "frozen.tar.xz") as archive:
        return {entry.name: archive.extractfile(entry).read() for entry in archive if entry.isfile()}


def expected_of(version, folder):
    return json.loads(frozen(version)[f"{folder}/expected.json"])


def frozen_home(version, name):
    for file, data in frozen(version).items():
        if file.startswith(f"profiles/{name}/"):
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_bytes(data)
    return f"profiles/{name}"


@pytest.fixture(autouse=True)
def on_the_computer_that_stored_them(monkeypatch):
    monkeypatch.setattr("platform.node", lambda: "old-laptop")


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def signed_from_its_draft(seen):
    return sign_as_seen(seen, **OrdersDraft(seen).decision()._asdict()).game.turns[-1].turn


# Games


@pytest.mark.slow
@pytest.mark.parametrize(("version", "number"), GAMES)
def test_each_frozen_game_has_the_same_events_positions_and_rolls(cli, version, number):
    data = frozen(version)[f"games/{number}.json"]
    expected = json.loads(frozen(version)[f"games/{number}.expected"])
    assert citadel_pbem.verify(data).items() >= expected["verify"].items()
    game = check(data).game
    assert game.ending.how == expected["ending"]
    for chapter, told in zip(game.chapters, expected["events"], strict=True):
        for event, (kind, *facts) in zip([*chapter.events, *chapter.outcome], told, strict=True):
            assert (type(event).__name__, as_json(msgspec.structs.astuple(event))[: len(facts)]) == (kind, facts)
    Path("game.json").write_bytes(data)
    for turn in range(len(game.turns), 0, -5):  # `show` replays the game for each.
        assert vars(cli(None, "show", "game.json", "--turn", turn)).items() >= expected["positions"][turn - 1].items()


@pytest.mark.slow
@pytest.mark.parametrize("number", [number for version, number in GAMES if version == 2])
def test_frozen_short_turns_as_files_and_chat_messages_add_up_to_the_same_game(cli, number):
    for name in sorted(name for name in frozen(2) if name.startswith(f"short-turns/{number}/")):
        assert opened(cli, "watcher", frozen(2)[name]).relation == "new", name
    assert kept_game("watcher").turns == check(frozen(2)[f"games/{number}.json"]).game.turns


@pytest.mark.parametrize("name", ["game.json", "game.txt", "game.eml"])
def test_each_form_of_a_version_1_game_replays_to_the_same_end(cli, name):
    expected = stored_json(FIRST, "expected.json")
    assert citadel_pbem.verify((FIRST / name).read_bytes()).items() >= expected["verify"].items()
    assert vars(cli(None, "show", FIRST / name)).items() >= expected["show"].items()


def test_a_version_2_email_opens():
    expected = json.loads(frozen(2)["games/01.expected"])["verify"]
    assert citadel_pbem.verify(frozen(2)["game.eml"]).items() >= expected.items()


@pytest.mark.parametrize(
    ("version", "count", "no_longer_newer"), [(1, 41, ["newer.json"]), (2, 66, ["newer-version-3.json"]), (3, 14, [])]
)
def test_each_frozen_conformance_file_has_the_same_verdict(version, count, no_longer_newer):
    expected = expected_of(version, "conformance") | {name: {"verdict": "damaged"} for name in no_longer_newer}
    assert len(expected) == count
    for name, verdict in expected.items():
        assert citadel_pbem.verify(frozen(version)[f"conformance/{name}"]).items() >= verdict.items(), name


@pytest.mark.parametrize(("name", "expected"), expected_of(2, "short-conformance").items())
def test_each_frozen_short_turn_has_the_same_verdict(cli, name, expected):
    opened(cli, "me", frozen(2)[f"short-conformance/{expected['copy']}"])
    Path(name).write_bytes(frozen(2)[f"short-conformance/{name}"])
    report = cli("me", "verify", name, status={"valid": 0, "illegal": 1, "damaged": 3}[expected["verdict"]])
    assert (vars(report) | {"copy": expected["copy"]}).items() >= expected.items()


def test_the_python_api_keeps_its_names():
    assert {"__version__", "verify"} <= set(citadel_pbem.__all__)
    assert citadel_pbem.verify(data=b"").keys() >= {"verdict", "message", "code"}


# The profiles of versions 1 and 2


def test_a_version_1_profile_opens_whole_and_plays_on(cli):
    shutil.copytree(FIRST / "profile", "profile")
    game, setup = stored_json(FIRST, "expected.json")["verify"]["game"], read_setup((FIRST / "setup.json").read_bytes())
    row = listed(cli, "profile")
    assert (row.game, row.side, row.opponent, row.to_move) == (game, "evil", "Dawn Company", "evil")
    kept, stored = cli("profile", "game"), snapshot("profile")
    assert stored.view.cards == setup.cards and SetupDraft.open(stored.profile).setup == setup
    assert (kept.address, kept.auto_reply, stored.folder.notes()) == ("good@example.org", True, "Guard the east")
    draft = draft_of("profile").draft
    assert draft.comment == "Not yet signed" and draft.orders.actions
    assert stored.profile.settings().name == "The Warlock" and ":993" in cli("profile", "account").message
    assert cli("profile", "play", "--auto", "--newest", "--out", "next.json").turns == row.turns + 1


@pytest.mark.slow
def test_a_version_1_backup_restores(cli, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "version one")
    cli("new", "restore", FIRST / "backup.json")
    cli("new", "open", FIRST / "game.eml")
    assert listed(cli, "new").side == "evil"


def test_the_host_name_that_version_1_stored_is_still_honoured(cli, monkeypatch):
    home = frozen_home(1, "played-on")
    move_to("another id", monkeypatch)
    monkeypatch.setattr("platform.node", lambda: "new-laptop")
    assert cli(home, "play", "--auto", "--out", "t.json", status=2).code == "confirm-newest"
    monkeypatch.setattr("platform.node", lambda: "old-laptop.local")
    assert cli(home, "play", "--auto", "--out", "t.json").file == "t.json"


def assert_holds(now, stored):
    """Fields may have been added since. Those of features that have gone are dropped, and two became notices."""
    gone = {"save_folder", "short_turns", "send_whole", "goals", "watch_downloads"}
    for key in stored.keys() - gone - {"untold", "silence_dismissed"}:
        if key == "outgoing" and stored[key]:
            assert_holds(now[key], stored[key])
        else:
            assert now[key] == stored[key], key


@pytest.mark.parametrize(("name", "expected"), expected_of(2, "profiles").items())
def test_each_version_2_profile_opens_whole(cli, name, expected):
    home = frozen_home(2, name)
    assert cli(home, "games").games == expected["games"]
    assert_holds(as_json(Profile.open(home).settings()), expected["settings"])
    for game_id, state in expected["states"].items():
        stored = snapshot(home, game_id)
        unsent = {"outgoing": as_json(stored.outgoing)} if state["outgoing"] and not stored.state.outgoing else {}
        assert_holds(as_json(stored.state) | unsent, state)


@pytest.mark.parametrize(("name", "games"), expected_of(1, "profiles").items())
def test_each_version_1_profile_lists_the_same_games_and_counts_the_same_emails(cli, name, games):
    home = frozen_home(1, name)
    emails = {"handed-over": 1, "sent": 3, "bounced": 1, "forfeited": 1, "forfeit-lifted": 1, "forked": 1}
    result = cli(home, "games")
    assert result.games == games and "set-aside" not in kinds(result)
    assert all(snapshot(home, game["game"]).outgoing.emails == emails.get(name, 0) for game in games)


def forfeit_of(stored):
    if stored.illegal_turn:
        return "offered" if stored.offered_turn else "stands"
    return "waived" if stored.illegal_turns else ""


MEANINGS = [  # the versions that stored it, its name, the last turn's delivery, the forfeit, and why `play` refuses
    ((1, 2), "unsent", "unsent", "", "not-your-turn"),
    ((1, 2), "handed-over", "handed-over", "", "not-your-turn"),
    ((1, 2), "sent", "sent", "", "not-your-turn"),
    ((1, 2), "failed", "failed", "", "not-your-turn"),
    ((1, 2), "bounced", "bounced", "", "not-your-turn"),
    ((1, 2), "forked", "sent", "", ""),
    ((1, 2), "invited", "sent", "", ""),
    ((1,), "forfeited", "sent", "stands", "forfeited"),
    ((1,), "played-on", "sent", "waived", ""),
    ((1,), "forfeit-lifted", "sent", "", ""),
    ((1,), "restored", "sent", "", "confirm-newest"),
    ((2,), "answered", "sent", "", "not-your-turn"),
    ((2,), "offered", "sent", "offered", "forfeited"),
    ((2,), "watching", "sent", "", ""),
    ((2,), "invited-to-other-terms", "sent", "", ""),
]


@pytest.mark.parametrize(
    ("version", "name", "delivery", "forfeit", "refusal"),
    [(version, *meaning) for versions, *meaning in MEANINGS for version in versions],
)
def test_each_frozen_profile_means_what_it_meant(cli, version, name, delivery, forfeit, refusal):
    home = frozen_home(version, name)
    seen = []
    for _ in range(2):  # and again once this build has written its state
        stored = snapshot(home)
        assert (stored.delivery, forfeit_of(stored)) == (delivery, forfeit)
        assert bool(stored.folder.evidence("fork")) == (name == "forked")
        assert bool(stored.outgoing.reason) == (name in ("failed", "bounced"))
        seen.append((listed(cli, home), stored.outgoing))
        cli(home, "game", "--auto-reply", "on")
    assert seen[0] == seen[1]
    status = {"": 0, "confirm-newest": 2}.get(refusal, 1)
    assert getattr(cli(home, "play", "--auto", "--out", "t.json", status=status), "code", "") == refusal


def test_what_came_unattended_is_still_told(cli):
    (notice,) = cli(frozen_home(2, "forked"), "board").notices
    assert notice["kind"] == "fork" and "You may switch to the other version." in notice["message"]
    assert "Turn 4: Good" in cli(frozen_home(2, "answered"), "board").briefing


@pytest.mark.parametrize(("dismissed", "shown"), [("2020-01-05", []), ("2020-01-01", ["no-reply"])])
def test_a_wait_whose_notice_was_dismissed_stays_dismissed(cli, dismissed, shown):
    home = frozen_home(2, "sent")
    file = game_folder(home) / "state.json"
    state = stored_json(file) | {"silence_dismissed": f"{dismissed}T10:00:00Z"}
    state["outgoing"]["left_at"] = "2020-01-05T10:00:00Z"
    file.write_text(json.dumps(state))
    for _ in range(2):  # and again once this build has written its state
        assert kinds(cli(home, "games")) == shown
        cli(home, "game", "--auto-reply", "on")


def test_frozen_drafts_go_on():
    turn = signed_from_its_draft(snapshot(frozen_home(1, "invited")))
    assert (turn.heroes, turn.orders, turn.comment) == (PARTY, FIND_HUMAN, "Here we come")

    turn = signed_from_its_draft(snapshot(frozen_home(2, "waking")))
    assert (turn.wake[0].square, turn.comment) == ("1C1", "Surprise")
    assert turn.orders.actions == orders(act={"H1": "M1"}, break_off=2).actions

    walking = OrdersDraft(snapshot(frozen_home(2, "walking")))
    assert walking.plan.move_of("H1") and walking.plan.orders.actions == orders(act={"1C1": "H2"}).actions

    invitation = SetupDraft.open(Profile.open(frozen_home(2, "unsigned"))).sign()
    assert (invitation.game.terms, invitation.address) == (AMBUSH_TERMS, "good@example.org")


@pytest.mark.parametrize("version", [1, 2])
def test_a_frozen_practice_game_goes_on(version):
    assert len(practise_on(frozen_home(version, "practice")).turns) == 5


# One profile with some of everything, as the last build of 2.0.0 stored it


@pytest.fixture
def expected():
    with tarfile.open(FIXTURES / "release-86f3278" / "frozen.tar.xz") as archive:
        archive.extractall(filter="data")
    return stored_json("expected.json")


@pytest.fixture
def game(expected):
    return lambda name: snapshot("profile", expected["ids"][name])


def test_the_games_and_notices_are_all_there(cli, expected):
    for _ in range(2):  # and again once this build has written each state
        result = cli("profile", "games")
        assert {it["game"]: it for it in result.games} == {it["game"]: it for it in expected["games"]}
        assert sorted([it["kind"], it["game"]] for it in result.notices) == sorted(expected["notices"])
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
        assert stored_json("t.json")["turns"][0]["turn"]["terms"] == expected["terms"][name]


def test_the_drafts_of_turns_go_on(game):
    turn = signed_from_its_draft(game("orders"))
    (action,) = turn.orders.actions
    assert (turn.comment, action.search, action.break_off, len(turn.orders.moves)) == ("Not yet signed", "1C1", 2, 2)

    turn = signed_from_its_draft(game("wake"))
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
    assert len(practise_on("profile").turns) == 3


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
    stored = stored_json("profile/notices.json")
    stored["strangers"].append(stored["strangers"][0] | {"game": expected["ids"]["waits-in-inbox"][:8]})
    stored["strangers"][-1]["notice"] = {"text": "Turn 4 has come.", "until": 4}
    Path("profile/notices.json").write_text(json.dumps(stored))
    assert len(cli("profile", "games").notices) == len(expected["notices"])


@pytest.mark.slow
def test_the_two_emails_that_waited_are_read_again_and_no_other(cli, expected, tmp_path_factory, monkeypatch):
    validity = stored_json("profile/mailbox.json")["mailbox"].split()[-1].encode()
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


@pytest.mark.parametrize(
    ("name", "frozen_game"),
    [("Standard", "orders"), ("Race", "roster"), ("Quick", "setup"), ("Blow by blow", "forfeit"), ("Ambush", "")],
)
def test_the_changelog_gives_the_terms_of_each_preset_that_has_gone(cli, expected, name, frozen_game):
    row = re.search(rf"\| {name} \| `(.*)`", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"))
    cli("new", "new", "--side", "good", "--name", "G", "--terms", *row[1].split(), "--out", "t.json")
    terms = stored_json("t.json")["turns"][0]["turn"]["terms"]
    assert terms == (expected["terms"][frozen_game] if frozen_game else stored_json("profile/new-game.json")["terms"])
