"""No file of the player's is destroyed."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image

from citadel_pbem import verify
from citadel_pbem.errors import Refusal
from citadel_pbem.games import saving
from citadel_pbem.games.saving import STORY, write_outside
from citadel_pbem.story.narration import as_text, tell
from citadel_pbem.typed import write_setup
from tests.helpers.defective_files import IN, WAIT
from tests.helpers.doors import copied, email_of, paste_of, seat
from tests.helpers.game_table import Table, cheated, seat_profile
from tests.helpers.paths import FIXTURES
from tests.helpers.plain_citadel import SETUP, played

GAME = played(IN, None).game


def photo():
    file = io.BytesIO()
    Image.linear_gradient("L").convert("RGB").save(file, "PNG")
    return file.getvalue()


PLAYERS_FILES = {
    "thesis.txt": b"Chapter 1\n",
    "notes.txt": b"Remember this turn:\n" + paste_of(GAME).encode(),
    "thread.txt": paste_of(GAME).encode() + b"and what I thought of it",
    "letter.eml": b"From: kim@example.org\r\nMessage-ID: <1@example.org>\r\n\r\n" + email_of(GAME).as_bytes(),
    "inbox.eml": b"From kim@example.org Thu Dec 24 09:00:00 2026\n" + email_of(GAME).as_bytes(),
    "setup.json": json.dumps(json.loads(write_setup(SETUP)), indent=2).encode(),
    "accounts.json": b'{"format": "citadel-pbem-accounts"}',
    "backup.json": (FIXTURES / "version-1" / "backup.json").read_bytes(),
    "secret.json": (FIXTURES / "version-1" / "profile" / "secret.json").read_bytes(),
    "holiday.png": photo(),
}


@pytest.fixture
def evil(cli, passphrase):
    seat(cli, played(IN))
    Path("in.json").write_bytes(played(IN).file())


@pytest.mark.parametrize(
    "command", ["export --out", "play --out", "new --side good --out", "backup --out", "show in.json --png"]
)
def test_no_command_replaces_a_file_of_another_kind(cli, evil, command):
    for name, data in PLAYERS_FILES.items():
        Path(name).write_bytes(data)
        assert "left alone" in cli("evil", *command.split(), name, status=2).message
        assert Path(name).read_bytes() == data
    assert [game["turns"] for game in cli("evil", "games").games] == [2]


@pytest.mark.parametrize(
    ("command", "data"),
    [
        ("new --side evil --setup F --out F", PLAYERS_FILES["setup.json"]),
        ("play --orders F --out F", b"{}"),
        ("show F --png F", played(IN).file()),
    ],
    ids=["new", "play", "show"],
)
def test_no_command_replaces_its_own_input(cli, evil, command, data):
    Path("F").write_bytes(data)
    cli("evil", *command.split(), status=2)
    assert Path("F").read_bytes() == data


@pytest.mark.parametrize("name", ["t.json", "t.txt", "t.eml"])
@pytest.mark.parametrize("short", [[], ["--short"]])
def test_a_turn_replaces_an_empty_file_or_a_turn(cli, evil, name, short):
    Path(name).touch()
    cli("evil", "export", *short, "--out", name)
    cli("evil", "play", "--out", name)
    assert verify(Path(name).read_bytes())["turns"] == 3


@pytest.mark.slow
def test_a_picture_replaces_a_picture_of_a_board(cli, evil):
    Path("illegal.json").write_bytes(cheated(played(IN, None)))
    pictures = set()
    for name, status in (("in.json", 0), ("illegal.json", 1), ("in.json", 0)):
        cli(None, "show", name, "--png", "board.png", status=status)
        pictures.add(Path("board.png").read_bytes())
    assert len(pictures) == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["demo-game.json", "demo-board.png"])
def test_the_demo_replaces_no_file_of_the_players(cli, seeded, name):
    Path(name).write_bytes(photo())
    cli(None, "demo", "--out", ".", status=2)
    assert Path(name).read_bytes() == photo()


@pytest.mark.parametrize("then", ["the same turn", "the next turn"])
def test_a_saved_game_that_the_player_has_edited_is_left(then):
    table = played(IN, None)
    seat_profile("evil", table, "evil")
    copied("evil")
    (saved,) = Path("documents/Citadel").iterdir()
    edited = saved.read_bytes() + b"My notes on this game"
    saved.write_bytes(edited)
    if then == "the next turn":
        table.play(orders=WAIT).play()
    seat_profile("evil", table, "evil")
    for _ in range(2):
        copied("evil")
    (new,) = set(saved.parent.iterdir()) - {saved}
    assert saved.read_bytes() == edited and new.read_bytes() == table.file()


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        (STORY, as_text(tell(played(IN, None).game.public_view(), rolls=True)).encode()),
        (saving.SETUP, write_setup(SETUP)),
    ],
    ids=["story", "set-up"],
)
def test_what_only_the_window_saves_replaces_only_its_own_kind(kind, data):
    path = Path("saved")
    path.write_bytes(data + b"\n")
    write_outside(path, data, kind)
    assert path.read_bytes() == data
    path.write_bytes(PLAYERS_FILES["thesis.txt"])
    with pytest.raises(Refusal, match="left alone"):
        write_outside(path, data, kind)
    assert path.read_bytes() == PLAYERS_FILES["thesis.txt"]


def test_the_opponents_text_reaches_no_path(cli):
    table = Table().play(setup=SETUP, name="../../marked", comment="/marked", email="marked@example.org")
    seat(cli, played(IN, table=table), "good")
    copied("good")
    assert list(Path("documents").rglob("*.json")) and not list(Path().rglob("*marked*"))
