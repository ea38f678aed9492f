"""A missing file is the default, an unreadable one is a refusal, and a damaged one is set aside with a notice."""

import itertools
import json
import shutil
from pathlib import Path

import pytest

from citadel_pbem.cli import main
from citadel_pbem.editors.setup import SetupDraft
from citadel_pbem.games.signing import invite
from citadel_pbem.profile.drafts import DraftFile
from citadel_pbem.typed import write_setup
from tests.helpers.bad_disks import failing_read
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.doors import draft_of, paste_of
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.mail_games import GOOD, kinds
from tests.helpers.other_terms import SLOW_TERMS
from tests.helpers.plain_citadel import SETUP, played, ready

GAME = ready().game.id
IN_GAME = Path("evil", "games", GAME)


def add_a_byte(path):
    Path(path).write_bytes(Path(path).read_bytes() + b"x")
    return Path(path).read_bytes()


def is_kept(data, home="evil"):
    return any(path.is_file() and path.read_bytes() == data for path in Path(home).rglob("*"))


def files_of(home):
    paths = [path for path in Path(home).rglob("*.json") if path.name != "index.json"]
    return {path.relative_to(home).as_posix(): json.loads(path.read_bytes()) for path in paths}


@pytest.fixture
def evil(cli):
    """Evil is to move, and has one of each file."""
    table = played(IN, None)
    profile = seat_profile("evil", table, "evil")
    Path("illegal.json").write_bytes(cheated(table))
    Path("turn 4.json").write_bytes(table.play(orders=WAIT).file())
    Path("turn 4.txt").write_text(paste_of(table.game, short=True))
    cli("evil", "game", "--to", GOOD, "--auto-reply", "on")
    Path("evil/account.json").write_text(
        '{"address":"a@example.org","smtp":{"host":"a.invalid","port":1},"imap":{"host":"a.invalid","port":1}}'
    )
    Path("evil/notices.json").write_text('[{"kind":"restored","text":"Open your games."}]')
    profile.folder(GAME).keep_notes("Guard the east")
    draft_of("evil").change(comment="Hm")
    invite(profile, "evil", SLOW_TERMS, GOOD)
    SetupDraft.open(profile).replace(SETUP)
    return profile


@pytest.fixture
def restored(cli, monkeypatch):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "three plain words")
    seat_profile("old", played(IN), "good")
    cli("old", "backup", "--out", "backup.json")
    cli("good", "restore", "backup.json")


@pytest.mark.parametrize(
    ("before", "command"),
    [
        ([], "game --put-away on"),
        ([], "games --dismiss"),
        ([], "open|turn 4.txt"),
        (["illegal.json"], "open|turn 4.json"),
        (["illegal.json", "turn 4.json"], "game --play-on"),
        (["turn 4.json"], "play --out t.out"),
    ],
)
def test_any_one_read_that_fails_is_a_refusal_or_changes_nothing(evil, capsys, monkeypatch, before, command):
    for module in ("games.game", "games.signing"):
        monkeypatch.setattr(f"citadel_pbem.{module}.now", lambda: "2027-01-01T00:00:00Z")
    for name in before:
        main(["open", name, "--home", "evil"])
    words = command.split("|" if "|" in command else None)
    status = main([*words, "--home", str(shutil.copytree("evil", "sound"))])
    refused = 0
    for number in itertools.count():
        home = str(shutil.copytree("evil", f"evil {number}"))
        capsys.readouterr()
        with failing_read(number) as failed:
            result = main([*words, "--home", home])
        if not failed:
            break
        if result != status:
            assert result == 2 and "Cannot read" in capsys.readouterr().err, failed
            refused += 1
        if result != status or "--dismiss" in words:
            main([*words, "--home", home])
        now, sound = files_of(home), files_of("sound")
        for files in (now, sound):
            # A command does its job without these two: news is told again, and the legal turn shows the waiver.
            files[f"games/{GAME}/state.json"] |= {"seen": 0, "played_on": 0}
        assert now == sound, failed
    assert refused > 5


def test_a_state_that_cannot_be_read_is_not_written_over(cli, evil):
    before = files_of("evil")
    for number in itertools.count():
        with failing_read(number) as failed:
            status = main(["game", GAME, "--put-away", "on", "--home", "evil"])
        assert failed and files_of("evil") == before and status == 2
        if failed[0].endswith("state.json"):
            break


@pytest.mark.parametrize(
    "name",
    [
        *(f"evil/{name}.json" for name in ("new-game", "settings", "account", "notices", "profile", "secret")),
        *(f"evil/games/{GAME}/{name}.json" for name in ("notes", "state", "draft", "signed")),
    ],
    ids=lambda name: Path(name).name,
)
def test_a_damaged_file_is_set_aside_with_a_notice_and_the_game_goes_on(cli, evil, name):
    damaged = add_a_byte(name)
    cli("evil", "open", "turn 4.json")
    cli("evil", "play", "--newest", "--out", "t.json")
    evil.folder(GAME).keep_notes("New notes")
    DraftFile(evil).change(comment="Shall we?")
    (notice,) = [it for it in cli("evil", "games").notices if it["kind"] == "set-aside"]
    assert Path(name).name in notice["message"] and notice["game"] == (GAME if GAME in name else None)
    assert cli("evil", "games", "--dismiss").notices == [] and is_kept(damaged)


@pytest.mark.parametrize("time", ["2026-13-01T00:00:00Z", "2026-12-01T00:00:00", "20x26"])
@pytest.mark.parametrize("key", ["left_at", "changed_at", "arrived_at"])
def test_a_time_that_is_no_time_makes_its_file_damaged(cli, evil, key, time):
    path = IN_GAME / "state.json"
    path.write_text(path.read_text().replace(f'"{key}":""', f'"{key}":"{time}"'))
    assert "set-aside" in kinds(cli("evil", "games"))


def test_a_citadel_that_is_sound_json_and_cannot_be_opened_is_set_aside(cli, evil):
    damaged = Path("evil/new-game.json").read_bytes().replace(b'"talisman":"1C3"', b'"talisman":"1C1"')
    Path("evil/new-game.json").write_bytes(damaged)
    assert not SetupDraft.open(evil).setup.taken and is_kept(damaged) and "set-aside" in kinds(cli("evil", "games"))


@pytest.mark.parametrize("name", ["index.json", "mailbox.json", "downloads.json", "downloads-put-off.json"])
def test_a_cache_is_made_again_with_no_notice(cli, evil, name):
    before = cli("evil", "games")
    Path("evil", name).write_bytes(b"{x")
    assert cli("evil", "games") == before


def test_a_removed_account_is_not_taken_for_damage(cli, evil):
    cli("evil", "account", "--remove")
    assert kinds(cli("evil", "games")) == ["restored"]


@pytest.mark.slow
def test_a_restored_profile_still_asks_when_its_settings_are_damaged(cli, restored):
    Path("t.json").write_bytes(Table().forged(time="2001-01-01T00:00:00Z"))
    add_a_byte("good/settings.json")
    cli("good", "open", "t.json")
    cli("good", "new", "--side", "good", "--name", "Kim", "--out", "own.json")  # This writes the settings afresh.
    game = cli(None, "verify", "t.json").game
    assert cli("good", "play", game, "--auto", "--out", "t.json", status=2).code == "confirm-newest"


@pytest.mark.parametrize("harm", [add_a_byte, lambda path: path.write_bytes(b"")], ids=["a byte more", "emptied"])
@pytest.mark.parametrize("way_out", ["open|illegal.json", "game|--play-on"])
def test_a_game_stays_stopped_when_the_evidence_is_damaged(cli, evil, harm, way_out):
    cli("evil", "open", "illegal.json", status=1)
    (evidence,) = IN_GAME.glob("evidence/illegal-*")
    harm(evidence)
    damaged = evidence.read_bytes()
    cli("evil", "open", "turn 4.json")
    listed = cli("evil", "games")
    assert (listed.games[0]["status"], listed.games[0]["turns"]) == ("damaged", 3)
    assert any("Open its email again" in notice["message"] for notice in listed.notices)
    assert cli("evil", "play", "--out", "t.json", status=1).code == "forfeited"
    cli("evil", *way_out.split("|"), status=int(way_out.startswith("open")))
    (game,) = cli("evil", "games").games
    assert (game["winner"], game["turns"]) == (("evil", 3) if way_out.startswith("open") else (None, 4))
    assert is_kept(damaged)


def test_damage_to_both_the_copy_and_the_evidence_lifts_no_forfeit(cli, evil):
    cli("evil", "open", "illegal.json", status=1)
    for path in (*IN_GAME.glob("evidence/illegal-*"), IN_GAME / "game.json"):
        add_a_byte(path)
    cli("evil", "open", "turn 4.json")
    assert cli("evil", "play", "--out", "t.json", status=1).code == "forfeited"


@pytest.mark.parametrize("part", ["key", "secret"])
def test_a_secret_that_matches_a_signed_turn_plays_on_whatever_its_key(cli, evil, part):
    stored = json.loads(Path("evil/secret.json").read_bytes())
    digit = "0" if stored[part][0] != "0" else "1"
    damaged = json.dumps(stored | {part: digit + stored[part][1:]}).encode()
    Path("evil/secret.json").write_bytes(damaged)
    if part == "secret":
        assert cli("evil", "open", "turn 4.json", status=2).code == "secret-damaged"
    else:
        cli("evil", "open", "turn 4.json")
        assert cli("evil", "play", "--out", "t.json").turns == 5
        assert json.loads(Path("evil/secret.json").read_bytes()) == stored
    assert is_kept(damaged)


@pytest.mark.slow
def test_a_secret_that_is_lost_after_a_restore_is_named_and_no_other_is_made(cli, restored):
    Path("t.json").write_bytes(played(IN, None).file())
    cli("good", "open", "t.json")
    Path("good/secret.json").unlink()
    listed = cli("good", "games")
    assert listed.games[0]["status"] == "damaged" and "secret-lost" in kinds(listed)
    assert cli("good", "backup", "--out", "new.json", status=2).code == "secret-missing"
    assert not Path("good/secret.json").exists()
    cli("good", "restore", "backup.json")
    assert cli("good", "games").games[0]["status"] == "your-move"


def test_a_layout_that_cannot_be_compared_is_not_signed_unasked(cli, evil):
    add_a_byte(IN_GAME / "game.json")
    Path("s.json").write_bytes(write_setup(SETUP))
    refusal = cli("evil", "new", "--side", "evil", "--setup", "s.json", "--out", "t.json", status=2)
    assert f"could not be compared with game {GAME[:8]}" in refusal.message
    cli("evil", "new", "--side", "evil", "--out", "t.json")  # The program's own citadel is new for sure.
    draft = SetupDraft.open(evil)
    draft.clear()
    draft.fill_in()
    assert draft.sign().turns == 1
