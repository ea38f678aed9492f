"""Kills, full disks, damage and copies lose nothing, and no turn is signed twice."""

import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from citadel_pbem import verify
from citadel_pbem.chain.form import write_turns
from citadel_pbem.errors import Refusal
from citadel_pbem.games.practice import new_practice_game, practice_games
from citadel_pbem.profile.profile import Profile
from citadel_pbem.profile.records import File
from tests.helpers.defective_files import FIND_HUMAN, IN, WAIT
from tests.helpers.doors import (
    answered_by_itself,
    copied,
    evil_who_answers,
    fetched,
    forks,
    game_folder,
    listed,
    opened,
    seat,
    sign_as_seen,
    snapshot,
    stored_json,
)
from tests.helpers.game_table import seat_profile
from tests.helpers.interrupted_command import interrupted
from tests.helpers.other_systems import move_to
from tests.helpers.other_terms import SLOW_TERMS
from tests.helpers.plain_citadel import played, ready

PLAY = [sys.executable, "-m", "citadel_pbem", "play", "--home", "evil"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and permissions")


@pytest.fixture
def evil_to_move(cli):
    table = played(IN, None, WAIT)
    seat(cli, table)
    return table


def last_comment(path):
    return stored_json(path)["turns"][-1]["turn"].get("comment")


@pytest.mark.slow
@pytest.mark.parametrize("how", ["kill", "full"])
def test_a_failure_at_each_write_step_leaves_the_turn_signed_once_or_not_at_all(cli, evil_to_move, how):
    outcomes = []
    for step in itertools.count(1):
        home, out = shutil.copytree("evil", f"evil {step}"), Path(f"out {step}.json")
        printed = interrupted(how, step, "play", "--comment", "first", "--out", out.name, "--home", home)
        if printed is None:
            break
        assert "Traceback" not in printed and "fault of its own" not in printed
        assert "saved as" not in printed or verify(out.read_bytes())["turns"] == 5
        signed = listed(cli, home).turns == 5
        assert signed or not (out.exists() or list(Path().glob(f".{out.name}*")))
        cli(home, "play", "--comment", "second", "--out", "retry.json", status=1 if signed else 0)
        cli(home, "export", "--out", "final.json")
        assert last_comment("final.json") == ("first" if signed else "second")
        assert not out.exists() or out.read_bytes() == Path("final.json").read_bytes()
        outcomes.append(signed)
    assert outcomes.count(False) >= 3 and outcomes.count(True) >= (7 if os.name == "nt" else 8)  # It flushes no folder.


@pytest.mark.slow
def test_a_kill_at_each_step_of_a_first_invitation(cli):
    for step in itertools.count(1):
        home, out = f"new {step}", Path(f"out {step}.json")
        if interrupted("kill", step, "new", "--side", "good", "--name", "G", "--out", out.name, "--home", home) is None:
            break
        games = cli(home, "games").games
        assert [game["side"] for game in games] in ([["good"]] if out.exists() else [[], ["good"]])
        cli(home, "new", "--side", "good", "--name", "G", "--out", "next.json")
    assert step > 15


def record_disk_steps(monkeypatch):
    """Returns a list that gains "flush", the start of an opened file's name, or a file's new name, as each happens."""
    steps = []

    def record(module, name, step_for):
        call = getattr(module, name)

        def recording(*args, **options):
            if step := step_for(*args):
                steps.append(step)
            return call(*args, **options)

        monkeypatch.setattr(module, name, recording)

    record(os, "open", lambda path, *_: Path(path).name[:9])
    record(os, "replace", lambda _, new: Path(new).name)
    record(os, "fsync", lambda _: "flush")
    if sys.platform == "darwin":
        import fcntl

        record(fcntl, "fcntl", lambda _, command, *__: "flush" if command == fcntl.F_FULLFSYNC else None)
    return steps


def test_the_turn_is_flushed_before_any_copy_is_begun(cli, evil_to_move, monkeypatch):
    steps = record_disk_steps(monkeypatch)
    cli("evil", "play", evil_to_move.game.id, "--out", "out.json")
    signed = steps.index("signed.json")
    assert steps[signed - 1] == "flush"
    assert os.name == "nt" or "flush" in steps[signed : min(steps.index(".game.jso"), steps.index(".out.json"))]


@pytest.mark.slow
def test_of_several_processes_at_once_only_one_signs(cli, evil_to_move):
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    runs = [subprocess.Popen([*PLAY, "--comment", str(n), "--out", f"{n}.out"], **quietly) for n in range(6)]
    assert sorted(run.wait() for run in runs) == [0, 1, 1, 1, 1, 1]
    (written,) = Path().glob("*.out")
    cli("evil", "export", "--out", "final.json")
    assert written.read_bytes() == Path("final.json").read_bytes()


def test_a_decision_made_on_an_older_position_is_not_signed(cli, evil_to_move):
    seen = snapshot("evil")
    opened(cli, "evil", evil_to_move.play().play(orders=WAIT).file())
    with pytest.raises(Refusal, match="changed meanwhile"):
        sign_as_seen(seen, "confirm-newest")


@pytest.mark.slow
@linux_only
def test_a_disk_with_no_room_and_a_read_only_folder(cli, evil_to_move):
    import ctypes
    import resource

    def play(prepare, out="out.json"):
        run = subprocess.run([*PLAY, "--out", out], capture_output=True, text=True, preexec_fn=prepare)
        assert run.returncode == 2 and "saved as" not in run.stdout and not Path(out).exists()
        return run.stderr

    def as_anyone():
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)  # Root gives up its right to ignore permissions.

    assert "disk is full" in play(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    folder = game_folder("evil")
    folder.chmod(0o500)
    assert "read-only" in play(as_anyone)
    folder.chmod(0o700)
    assert listed(cli, "evil").turns == 4
    Path("locked").mkdir(0o500)
    assert "safe in your profile" in play(as_anyone, "locked/out.json")
    assert cli("evil", "export", "--out", "out.json").turns == 5


@linux_only
def test_only_its_owner_can_read_a_profile(cli, evil_to_move):
    cli("evil", "play", "--out", "out.json")
    assert [path for path in [Path("evil"), *Path("evil").rglob("*")] if path.stat().st_mode & 0o077] == []


def test_a_newer_profile_is_left_alone(cli):
    cli("me", "games")
    Path("me/profile.json").write_text('{"format": "citadel-pbem-profile", "version": 2}')
    assert cli("me", "games", status=4).code == "newer-version"


@pytest.mark.parametrize("garbage", [b"", b"\0" * 500, b'{"format": "citadel-pbem", "vers'])
def test_a_corrupt_game_hides_no_other_and_its_newest_email_mends_it(cli, evil_to_move, garbage):
    game = evil_to_move.game
    cli("evil", "play", "--comment", "first", "--out", "out.json")
    other = cli("evil", "new", "--side", "good", "--out", "other.json").game
    Path("evil/games", game.id, "game.json").write_bytes(garbage)
    assert {it["game"]: it["status"] for it in cli("evil", "games").games} == {game.id: "damaged", other: "unsent"}
    assert "newest email" in cli("evil", "export", game.id, "--out", "x.json", status=2).message

    assert "mended" in opened(cli, "evil", write_turns(game.turns[:2])).message
    assert cli("evil", "play", game.id, "--newest", "--out", "x.json", status=1).code == "already-signed"
    opened(cli, "evil", evil_to_move.file())
    cli("evil", "export", game.id, "--out", "again.json")
    assert last_comment("again.json") == "first"


def test_the_list_of_games_is_cached_and_follows_every_change(cli, evil_to_move, monkeypatch):
    folder = game_folder("evil")

    def status(age):
        os.utime(folder, (age, age))
        return listed(cli, "evil").status

    assert status(1000) == "your-move"
    with monkeypatch.context() as patch:
        patch.delattr("citadel_pbem.profile.game_folder.GameFolder.game")
        assert status(1000) == "your-move"
    cli("evil", "play", "--out", "out.json")
    assert status(2000) == "unsent"
    (folder / "game.json").write_bytes(b"?")
    assert status(2000) == "damaged"


def test_every_other_file_of_a_profile_can_be_lost(cli, evil_to_move):
    cli("evil", "games")
    for path in [*Path("evil").rglob("*.json"), *(Path("evil", name) for name in File if name.endswith(".json"))]:
        if path.name not in ("secret.json", "game.json"):
            path.write_bytes(b"\xff[")
    assert cli("evil", "play", "--out", "out.json", status=2).code == "confirm-newest"
    assert cli("evil", "play", "--newest", "--out", "out.json").turns == 5


def test_a_profile_copied_to_a_new_computer_asks_once(cli, monkeypatch):
    table = played(FIND_HUMAN)
    seat_profile("evil", table, "evil")
    seat_profile("good", table, "good")
    move_to("new laptop", monkeypatch)
    Path("t.json").write_bytes(table.file())
    for side, flags in (("evil", ["--newest"]), ("good", ["--newest"]), ("evil", [])):
        cli(side, "open", "t.json")
        if flags:
            assert cli(side, "play", "--auto", "--out", "t.json", status=2).code == "confirm-newest"
        cli(side, "play", "--auto", *flags, "--out", "t.json")


@pytest.mark.parametrize("opens_the_email", [True, False])
def test_after_a_rollback_a_reply_with_a_comment_is_safe_only_once_its_email_is_opened(cli, opens_the_email):
    evil_who_answers(cli, ready())
    shutil.copytree("evil", "yesterday")
    opened(cli, "evil", played(IN).file())
    cli("evil", "play", "--comment", "Welcome", "--out", "t.json")
    sent = copied("evil", whole=True)
    if opens_the_email:
        opened(cli, "yesterday", sent)
    fetched("yesterday", played(IN).file())
    answered_by_itself("yesterday")
    opened(cli, "yesterday", sent, status=0 if opens_the_email else 5)
    assert forks("yesterday") == (set() if opens_the_email else {3})


def test_practice_lives_in_its_own_folder_and_can_be_lost():
    profile = Profile.open("me")
    new_practice_game(profile, "good", SLOW_TERMS, "easy")
    assert Path("me/practice/computer/secret.json").exists() and len(practice_games(profile)) == 1
    shutil.rmtree("me/practice")
    assert practice_games(profile) == [] and profile.secret() is None
