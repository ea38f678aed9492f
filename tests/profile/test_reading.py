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
from tests.helpers.bad_disks import failing_read
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.doors import draft_of, listed, new_citadel, note_as_sent, paste_of, snapshot, stored_json
from tests.helpers.game_table import cheated, seat_profile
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
    return {path.relative_to(home).as_posix(): stored_json(path) for path in paths}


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


@pytest.mark.parametrize(
    ("before", "command"),
    [
        ([], f"game {GAME[:8]} --put-away on"),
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


def test_a_state_that_cannot_be_read_is_not_written_over(evil):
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


def test_the_state_the_draft_and_the_notes_fall_back_to_nothing(cli, evil):
    note_as_sent("evil")
    for name in ("state.json", "draft.json", "notes.json"):
        add_a_byte(IN_GAME / name)
    assert cli("evil", "game").address == snapshot("evil").folder.notes() == draft_of("evil").draft.comment == ""
    assert "Turn 3 is not known to be sent" in cli("evil", "board").message


@pytest.mark.parametrize(
    ("key", "time"),
    [("left_at", "2026-13-01T00:00:00Z"), ("changed_at", "2026-12-01T00:00:00"), ("arrived_at", "20x26")],
)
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


@pytest.mark.parametrize("harm", [add_a_byte, lambda path: path.write_bytes(b"")], ids=["a byte more", "emptied"])
@pytest.mark.parametrize("way_out", ["open|illegal.json", "game|--play-on"])
def test_a_game_stays_stopped_when_the_evidence_is_damaged(cli, evil, harm, way_out):
    cli("evil", "open", "illegal.json", status=1)
    (evidence,) = IN_GAME.glob("evidence/illegal-*")
    harm(evidence)
    damaged = evidence.read_bytes()
    cli("evil", "open", "turn 4.json")
    assert (listed(cli, "evil").status, listed(cli, "evil").turns) == ("damaged", 3)
    assert any("Open its email again" in notice["message"] for notice in cli("evil", "games").notices)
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


def test_a_forfeit_goes_with_its_evidence(cli, evil):
    cli("evil", "open", "illegal.json", status=1)
    assert listed(cli, "evil").winner == "evil"
    shutil.rmtree(IN_GAME / "evidence")
    assert listed(cli, "evil").winner is None


@pytest.mark.parametrize("part", ["key", "secret"])
def test_a_secret_that_matches_a_signed_turn_plays_on_whatever_its_key(cli, evil, part):
    stored = stored_json("evil/secret.json")
    digit = "0" if stored[part][0] != "0" else "1"
    damaged = json.dumps(stored | {part: digit + stored[part][1:]}).encode()
    Path("evil/secret.json").write_bytes(damaged)
    if part == "secret":
        assert cli("evil", "open", "turn 4.json", status=2).code == "secret-damaged"
    else:
        cli("evil", "open", "turn 4.json")
        assert cli("evil", "play", "--out", "t.json").turns == 5
        assert stored_json("evil/secret.json") == stored
    assert is_kept(damaged)


def test_a_layout_that_cannot_be_compared_is_not_signed_unasked(cli, evil):
    add_a_byte(IN_GAME / "game.json")
    refusal = new_citadel(cli, "evil", SETUP, status=2)
    assert f"could not be compared with game {GAME[:8]}" in refusal.message
    cli("evil", "new", "--side", "evil", "--out", "t.json")  # The program's own citadel is new for sure.
    draft = SetupDraft.open(evil)
    draft.clear()
    draft.fill_in()
    assert draft.sign().turns == 1
