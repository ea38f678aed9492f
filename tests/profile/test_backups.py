"""A backup brings every game back, and costs the player no other secret."""

import json
import shutil
import unicodedata
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from citadel_pbem.errors import Refusal
from citadel_pbem.profile.backup import make_backup, restore, what_a_restore_sets_aside
from citadel_pbem.profile.profile import Profile
from tests.helpers.defective_files import IN
from tests.helpers.doors import listed, opened, seat, stored_json
from tests.helpers.game_table import Table, seat_profile
from tests.helpers.mail_games import kinds
from tests.helpers.plain_citadel import played

pytestmark = pytest.mark.usefixtures("passphrase")


@pytest.fixture
def restored(cli):
    seat_profile("old", played(IN), "good")
    cli("old", "backup", "--out", "backup.json")
    cli("good", "restore", "backup.json")


@pytest.mark.slow
def test_a_backup_opens_by_its_description_alone_and_holds_no_more(cli, monkeypatch):
    monkeypatch.setattr("citadel_pbem.profile.backup.Scrypt", Scrypt)
    table = played(IN)
    seat(cli, table)
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", unicodedata.normalize("NFD", "crème ﬁne"))
    backup = stored_json(cli("evil", "backup", "--out", "backup.json").file)
    assert (backup["format"], backup["version"], len(backup)) == ("citadel-pbem-backup", 1, 4)
    key = Scrypt(bytes.fromhex(backup["salt"]), 32, n=2**17, r=8, p=1).derive("crème fine".encode())
    contents = ChaCha20Poly1305(key).decrypt(bytes(12), bytes.fromhex(backup["sealed"]), b"citadel-pbem/1 backup\n")
    assert json.loads(contents) == {"secret": table.secrets["evil"].raw.hex(), "name": "The Warlock", "email": ""}


@pytest.mark.parametrize(
    ("words", "status"), [("a", 2), ("nine char", 2), ("  a        ", 2), ("e\u0301" * 5, 2), ("ten chars.", 0)]
)
def test_a_passphrase_under_ten_characters_is_refused(cli, monkeypatch, words, status):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", words)
    assert ("at least 10" in cli("me", "backup", "--out", "b.json", status=status).message) == bool(status)
    assert Path("b.json").exists() != bool(status)


def test_a_backup_replaces_only_a_backup_of_the_same_secret(cli):
    for _ in range(2):
        cli("evil", "backup", "--out", "b.json")
    backup = Path("b.json").read_bytes()
    cli("other", "backup", "--out", "other.json")
    for home in ("other", "new"):
        cli(home, "backup", "--out", "b.json", status=2)
    assert Path("b.json").read_bytes() == backup
    cli("new", "restore", "b.json")  # The slip has made no secret that would stand in its way.


@pytest.mark.slow
def test_evil_loses_its_profile_in_mid_game_and_plays_on_to_a_clean_audit(cli, monkeypatch, seeded):
    monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "crème brûlée at noon")
    cli("evil", "backup", "--out", "backup.json")  # before the game exists
    terms = ["--terms", "evil_points=105", "hero_move=30", "turn_limit=12"]
    last = cli("evil", "new", "--side", "evil", "--name", "E", *terms, "--out", "t.eml")
    while last.to_move:
        side, flags = last.to_move, []
        if last.turns == 6:
            shutil.rmtree("evil")
            assert "restore" in cli("evil", "open", "t.eml").message
            monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", "wrong")
            assert cli("evil", "restore", "backup.json", status=2).code == "wrong-passphrase"
            monkeypatch.setenv("CITADEL_PBEM_PASSPHRASE", unicodedata.normalize("NFD", "crème brûlée at noon"))
            cli("evil", "restore", "backup.json")
            assert cli("evil", "play", "--auto", "--out", "t.eml", status=2).code == "confirm-newest"
            flags = ["--newest"]
        cli(side, "open", "t.eml")
        last = cli(side, "play", "--auto", *flags, "--out", "t.eml")
    assert last.turns > 7 and cli("good", "open", "t.eml").audited


def test_restoring_never_overwrites_another_secret(cli):
    seat(cli, played(IN))
    cli("other", "backup", "--out", "other.json")
    cli("evil", "backup", "--out", "own.json")
    secret = Path("evil/secret.json").read_bytes()
    assert cli("evil", "restore", "other.json", status=2).code == "other-secret"
    assert cli("evil", "restore", "evil/profile.json", status=3).code == "not-a-backup"
    assert Path("evil/secret.json").read_bytes() == secret

    Path("evil/secret.json").write_bytes(secret[:15] + b"0000" + secret[19:])
    assert cli("evil", "games", status=2).code == "secret-damaged"
    Path("own.json").write_bytes(Path("own.json").read_text().encode("utf-16"))
    cli("evil", "restore", "own.json")
    assert Path("evil/secret.json").read_bytes() == secret
    assert len(list(Path("evil").glob("secret-old-*"))) == 1


def test_a_secret_is_set_aside_only_if_confirmed_and_unused():
    backup = make_backup(Profile.open("old"), "three plain words")
    unused = Profile.open("new")
    secret = unused.secret_to_sign()
    used = seat_profile("evil", played(IN), "evil")
    assert what_a_restore_sets_aside(unused) and not what_a_restore_sets_aside(used)
    for profile, confirmed in ((unused, False), (used, True)):
        with pytest.raises(Refusal, match="already has another secret"):
            restore(profile, backup, "three plain words", confirmed)
    restore(unused, backup, "three plain words", set_unused_aside=True)
    (aside,) = Path("new").glob("secret-old-*")
    assert secret.raw.hex() in aside.read_text() and unused.secret().key == Profile.open("old").secret().key


def test_after_a_restore_an_older_invitation_is_doubted_even_when_the_settings_are_damaged(cli, restored):
    invitation = Table().forged(time="2001-01-01T00:00:00Z")
    shutil.copytree("good", "sound")
    assert "older than your restore" in opened(cli, "sound", invitation).briefing
    Path("good/settings.json").write_bytes(b"{x")
    game = opened(cli, "good", invitation).game
    cli("good", "new", "--side", "good", "--name", "Kim", "--out", "own.json")  # This writes the settings afresh.
    assert cli("good", "play", game, "--auto", "--out", "t.json", status=2).code == "confirm-newest"


def test_a_secret_that_is_lost_after_a_restore_is_named_and_no_other_is_made(cli, restored):
    opened(cli, "good", played(IN, None).file())
    Path("good/secret.json").unlink()
    assert listed(cli, "good").status == "damaged" and "secret-lost" in kinds(cli("good", "games"))
    assert cli("good", "backup", "--out", "new.json", status=2).code == "secret-missing"
    assert not Path("good/secret.json").exists()
    cli("good", "restore", "backup.json")
    assert listed(cli, "good").status == "your-move"


def test_the_window_forgets_another_profile(cli, windows, choose_file):
    seat(cli, played(IN))
    player = windows(None, "Kim")
    choose_file(Path("evil").resolve())
    player.menu("Open another profile…")
    assert listed(cli, player.app.profile.home).side == "evil" and "Dawn Company" in player.text()
    player.close()
    assert "Dawn Company" not in windows(None).text()
